/* The states that read a start or end tag and its attributes. */
#include "base/hash.h"
#include "tokenizer/states.h"

/* Up to this many attributes are compared with each other; more go through a hash table. */
enum { FEW_ATTRIBUTES = 8 };

static tw_attribute *current_attribute(tw_machine *m)
{
    return &m->attributes.items[m->attributes.count - 1];
}

/* Whether one of the first `kept` attributes has this name. If not, it is added to them. */
static bool repeats_kept_name(tw_machine *m, tw_string name, uint32_t kept)
{
    const tw_attribute *attributes = m->attributes.items;
    if (m->attributes.count <= FEW_ATTRIBUTES) {
        for (size_t i = 0; i < kept; i++)
            if (tw_equal(attributes[i].name, name))
                return true;
        return false;
    }
    uint32_t hash = (uint32_t)tw_hash((uintptr_t)m, name);
    for (uint32_t probes = 0, number; (number = tw_hash_index_next(&m->names, hash, &probes));)
        if (tw_equal(attributes[number - 1].name, name))
            return true;
    if (!tw_hash_index_add(&m->names, m->allocator, hash, kept + 1))
        m->status = TW_NO_MEMORY;
    return false;
}

/* Turns the spans into strings, which also finds the errors inside them. */
static void read_strings(tw_machine *m)
{
    m->token.name = tw_machine_name(m, m->name);
    m->token.tag = (uint8_t)tw_tag_lookup(m->token.name);
    tw_hash_index_clear(&m->names, m->allocator);
    uint32_t kept = 0;
    for (size_t i = 0; i < m->attributes.count; i++) {
        tw_attribute attribute = m->attributes.items[i];
        attribute.name = tw_machine_name(m, attribute.name_span);
        bool repeated = !m->keeps_repeats && repeats_kept_name(m, attribute.name, kept);
        if (repeated)
            tw_log_error(m->decoder.log, TW_ERR_DUPLICATE_ATTRIBUTE, attribute.name_span.end);
        attribute.value = tw_machine_string(m, attribute.value_span, TW_RULES_ATTRIBUTE);
        if (!repeated)
            m->attributes.items[kept++] = attribute;
    }
    if (m->token.type == TW_TOKEN_START_TAG) {
        m->token.attributes = m->attributes.items;
        m->token.attribute_count = kept;
    }
}

/* The cursor is on the `>`. */
static state emit_tag(tw_machine *m, bool self_closing)
{
    read_strings(m);
    if (m->token.type == TW_TOKEN_START_TAG) {
        m->token.self_closing = self_closing;
    } else {
        if (m->attributes.count > 0)
            report(m, TW_ERR_END_TAG_WITH_ATTRIBUTES);
        if (self_closing)
            report(m, TW_ERR_END_TAG_WITH_TRAILING_SOLIDUS);
    }
    m->at++;
    return emit(m, m->token.type);
}

/* "Tag name state". */
static state in_tag_name(tw_machine *m, int c)
{
    while (c >= 0 && !ends_tag_name(c))
        c = byte_at(m, ++m->at);
    m->name.end = m->at;
    return c == NOT_YET_KNOWN ? NEEDS_INPUT : BEFORE_ATTRIBUTE_NAME;
}

static state start_attribute(tw_machine *m, size_t consumed)
{
    if (m->attributes.count == UINT32_MAX - 1)
        m->status = TW_LIMIT;
    else if (!TW_ARRAY_PUSH(m->allocator, &m->attributes,
                            (tw_attribute){.name_span = {m->at, m->at + consumed},
                                           .value_span = {m->at, m->at},
                                           .quote = TW_QUOTE_NO_VALUE}))
        m->status = TW_NO_MEMORY;
    return consume(m, consumed, IN_ATTRIBUTE_NAME);
}

/* "Before attribute name state" and "after attribute name state", which differ at `=` alone. */
static state between_attributes(tw_machine *m, int c)
{
    if (tw_is_space(c))
        return consume(m, 1, m->state);
    switch (c) {
    case '/':
        return consume(m, 1, IN_SELF_CLOSING_TAG);
    case '>':
        return emit_tag(m, false);
    case '=':
        if (m->state == AFTER_ATTRIBUTE_NAME)
            return consume(m, 1, BEFORE_ATTRIBUTE_VALUE);
        report(m, TW_ERR_UNEXPECTED_EQUALS_SIGN_BEFORE_ATTRIBUTE_NAME);
        return start_attribute(m, 1);
    default:
        return start_attribute(m, 0);
    }
}

/* "Attribute name state". */
static state in_attribute_name(tw_machine *m, int c)
{
    for (; c >= 0 && c != '=' && !ends_tag_name(c); c = byte_at(m, ++m->at))
        if (c == '"' || c == '\'' || c == '<')
            report(m, TW_ERR_UNEXPECTED_CHARACTER_IN_ATTRIBUTE_NAME);
    tw_attribute *attribute = current_attribute(m);
    attribute->name_span.end = m->at;
    attribute->value_span = (tw_span){m->at, m->at};
    return c == NOT_YET_KNOWN ? NEEDS_INPUT : AFTER_ATTRIBUTE_NAME;
}

/* "Before attribute value state". */
static state before_attribute_value(tw_machine *m, int c)
{
    if (tw_is_space(c))
        return consume(m, 1, BEFORE_ATTRIBUTE_VALUE);
    tw_attribute *attribute = current_attribute(m);
    bool is_quoted = tw_is_quote((char)c);
    m->quote = (char)c;
    m->at += is_quoted;
    attribute->quote = c == '"' ? TW_QUOTE_DOUBLE : c == '\'' ? TW_QUOTE_SINGLE : TW_QUOTE_UNQUOTED;
    attribute->value_span = (tw_span){m->at, m->at};
    if (c == '>')
        report(m, TW_ERR_MISSING_ATTRIBUTE_VALUE);
    return is_quoted ? IN_QUOTED_VALUE : IN_UNQUOTED_VALUE;
}

/* "Attribute value (double-quoted) state" and "attribute value (single-quoted) state". */
static state in_quoted_value(tw_machine *m)
{
    bool is_closed = skip_to(m, m->quote);
    current_attribute(m)->value_span.end = m->at;
    return is_closed ? consume(m, 1, AFTER_QUOTED_VALUE) : IN_QUOTED_VALUE;
}

/* "Attribute value (unquoted) state". */
static state in_unquoted_value(tw_machine *m, int c)
{
    for (; c >= 0 && c != '>' && !tw_is_space(c); c = byte_at(m, ++m->at))
        if (c == '"' || c == '\'' || c == '<' || c == '=' || c == '`')
            report(m, TW_ERR_UNEXPECTED_CHARACTER_IN_UNQUOTED_ATTRIBUTE_VALUE);
    current_attribute(m)->value_span.end = m->at;
    return c == NOT_YET_KNOWN ? NEEDS_INPUT : BEFORE_ATTRIBUTE_NAME;
}

/* "After attribute value (quoted) state". */
static state after_quoted_value(tw_machine *m, int c)
{
    if (!ends_tag_name(c))
        report(m, TW_ERR_MISSING_WHITESPACE_BETWEEN_ATTRIBUTES);
    return BEFORE_ATTRIBUTE_NAME;
}

/* "Self-closing start tag state". */
static state in_self_closing_tag(tw_machine *m, int c)
{
    if (c == '>')
        return emit_tag(m, true);
    report(m, TW_ERR_UNEXPECTED_SOLIDUS_IN_TAG);
    return BEFORE_ATTRIBUTE_NAME;
}

state tw_step_tag(tw_machine *m, int c)
{
    if (c == END_OF_INPUT) {
        if (m->log)
            read_strings(m);
        report(m, TW_ERR_EOF_IN_TAG);
        return tw_machine_emit_eof(m);
    }
    switch (m->state) {
    case IN_TAG_NAME:
        return in_tag_name(m, c);
    case IN_ATTRIBUTE_NAME:
        return in_attribute_name(m, c);
    case BEFORE_ATTRIBUTE_VALUE:
        return before_attribute_value(m, c);
    case IN_QUOTED_VALUE:
        return in_quoted_value(m);
    case IN_UNQUOTED_VALUE:
        return in_unquoted_value(m, c);
    case AFTER_QUOTED_VALUE:
        return after_quoted_value(m, c);
    case IN_SELF_CLOSING_TAG:
        return in_self_closing_tag(m, c);
    default:
        return between_attributes(m, c);
    }
}
