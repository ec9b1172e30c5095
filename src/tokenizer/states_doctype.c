/* The states that read a doctype. The public and the system identifier share theirs. */
#include "tokenizer/states.h"

typedef struct identifier_errors {
    tw_error_code no_space_after_keyword, missing, no_quote, abrupt;
} identifier_errors;

static const identifier_errors errors_of[TW_IDENTIFIER_COUNT] = {
    [TW_PUBLIC_ID] = {TW_ERR_MISSING_WHITESPACE_AFTER_DOCTYPE_PUBLIC_KEYWORD,
                      TW_ERR_MISSING_DOCTYPE_PUBLIC_IDENTIFIER,
                      TW_ERR_MISSING_QUOTE_BEFORE_DOCTYPE_PUBLIC_IDENTIFIER,
                      TW_ERR_ABRUPT_DOCTYPE_PUBLIC_IDENTIFIER},
    [TW_SYSTEM_ID] = {TW_ERR_MISSING_WHITESPACE_AFTER_DOCTYPE_SYSTEM_KEYWORD,
                      TW_ERR_MISSING_DOCTYPE_SYSTEM_IDENTIFIER,
                      TW_ERR_MISSING_QUOTE_BEFORE_DOCTYPE_SYSTEM_IDENTIFIER,
                      TW_ERR_ABRUPT_DOCTYPE_SYSTEM_IDENTIFIER},
};

static state emit_doctype(tw_machine *m, size_t closer_len)
{
    m->token.name = tw_machine_name(m, m->name);
    for (size_t i = 0; i < TW_IDENTIFIER_COUNT; i++) {
        tw_attribute *identifier = &m->identifiers[i];
        if (identifier->quote != TW_QUOTE_NO_VALUE)
            identifier->value = tw_machine_string(m, identifier->value_span, TW_RULES_RAW);
    }
    m->token.attributes = m->identifiers;
    m->at += closer_len;
    return emit(m, TW_TOKEN_DOCTYPE);
}

/* The bogus doctype state then ends the token at the first `>`, which may be at the cursor. */
static state force_quirks(tw_machine *m, tw_error_code code)
{
    report(m, code);
    m->token.force_quirks = true;
    return IN_BOGUS_DOCTYPE;
}

/* "DOCTYPE state". */
static state in_doctype(tw_machine *m, int c)
{
    m->name = (tw_span){m->at, m->at};
    for (size_t i = 0; i < TW_IDENTIFIER_COUNT; i++)
        m->identifiers[i] = (tw_attribute){.quote = TW_QUOTE_NO_VALUE};
    if (!tw_is_space(c) && c != '>' && c != END_OF_INPUT)
        report(m, TW_ERR_MISSING_WHITESPACE_BEFORE_DOCTYPE_NAME);
    return BEFORE_DOCTYPE_NAME;
}

/* "Before DOCTYPE name state". */
static state before_doctype_name(tw_machine *m, int c)
{
    if (tw_is_space(c))
        return consume(m, 1, BEFORE_DOCTYPE_NAME);
    if (c == '>')
        return force_quirks(m, TW_ERR_MISSING_DOCTYPE_NAME);
    m->name = (tw_span){m->at, m->at};
    return IN_DOCTYPE_NAME;
}

/* "DOCTYPE name state". */
static state in_doctype_name(tw_machine *m, int c)
{
    if (tw_is_space(c) || c == '>')
        return AFTER_DOCTYPE_NAME;
    m->name.end = ++m->at;
    return IN_DOCTYPE_NAME;
}

/* "After DOCTYPE name state". */
static state after_doctype_name(tw_machine *m, int c)
{
    if (tw_is_space(c))
        return consume(m, 1, AFTER_DOCTYPE_NAME);
    if (c == '>')
        return emit_doctype(m, 1);
    m->identifier = tw_to_lower((char)c) == 'p' ? TW_PUBLIC_ID : TW_SYSTEM_ID;
    tw_string keyword = m->identifier == TW_PUBLIC_ID ? TW_LITERAL("public") : TW_LITERAL("system");
    match found = match_at(m, m->at, keyword, ANY_CASE);
    if (found == NO_MATCH)
        return force_quirks(m, TW_ERR_INVALID_CHARACTER_SEQUENCE_AFTER_DOCTYPE_NAME);
    return found == MATCH ? consume(m, keyword.len, AFTER_DOCTYPE_KEYWORD) : NEEDS_INPUT;
}

/* "After DOCTYPE public keyword state" and "after DOCTYPE system keyword state". */
static state after_doctype_keyword(tw_machine *m, int c)
{
    if (tw_is_quote((char)c))
        report(m, errors_of[m->identifier].no_space_after_keyword);
    return BEFORE_DOCTYPE_IDENTIFIER;
}

/* "Before DOCTYPE public identifier state" and "before DOCTYPE system identifier state". */
static state before_identifier(tw_machine *m, int c)
{
    const identifier_errors *errors = &errors_of[m->identifier];
    if (tw_is_space(c))
        return consume(m, 1, m->state);
    if (!tw_is_quote((char)c))
        return force_quirks(m, c == '>' ? errors->missing : errors->no_quote);
    m->quote = (char)c;
    m->at++;
    m->identifiers[m->identifier].quote = c == '"' ? TW_QUOTE_DOUBLE : TW_QUOTE_SINGLE;
    m->identifiers[m->identifier].value_span = (tw_span){m->at, m->at};
    return IN_DOCTYPE_IDENTIFIER;
}

/* The four "DOCTYPE identifier" states: public or system, in either quote. */
static state in_identifier(tw_machine *m, int c)
{
    if (c == '>')
        return force_quirks(m, errors_of[m->identifier].abrupt);
    if (c == m->quote)
        return consume(m, 1,
                       m->identifier == TW_PUBLIC_ID ? AFTER_PUBLIC_IDENTIFIER
                                                     : AFTER_SYSTEM_IDENTIFIER);
    tw_string rest = remaining(m);
    m->at += m->decoder.scanner->find_either(rest.data, rest.len, m->quote, '>');
    m->identifiers[m->identifier].value_span.end = m->at;
    return IN_DOCTYPE_IDENTIFIER;
}

/* "After DOCTYPE public identifier state". */
static state after_public_identifier(tw_machine *m, int c)
{
    if (tw_is_quote((char)c))
        report(m, TW_ERR_MISSING_WHITESPACE_BETWEEN_DOCTYPE_PUBLIC_AND_SYSTEM_IDENTIFIERS);
    m->identifier = TW_SYSTEM_ID;
    return BETWEEN_DOCTYPE_IDENTIFIERS;
}

/* "After DOCTYPE system identifier state". */
static state after_system_identifier(tw_machine *m, int c)
{
    if (tw_is_space(c))
        return consume(m, 1, AFTER_SYSTEM_IDENTIFIER);
    if (c != '>')
        report(m, TW_ERR_UNEXPECTED_CHARACTER_AFTER_DOCTYPE_SYSTEM_IDENTIFIER);
    return IN_BOGUS_DOCTYPE;
}

/* "Bogus DOCTYPE state". What it skips is in no string, so it reports NUL itself. */
static state in_bogus_doctype(tw_machine *m, int c)
{
    if (c == '>' || c == END_OF_INPUT)
        return emit_doctype(m, c == '>');
    if (c == '\0')
        report(m, TW_ERR_UNEXPECTED_NULL_CHARACTER);
    return consume(m, 1, IN_BOGUS_DOCTYPE);
}

/* In XHTML, declarations may follow in brackets. They hold `>`, which would end the doctype. */
static bool opens_internal_subset(const tw_machine *m, int c)
{
    return c == '[' && m->xhtml &&
           (m->state == AFTER_DOCTYPE_NAME || m->state == AFTER_SYSTEM_IDENTIFIER);
}

state tw_step_doctype(tw_machine *m, int c)
{
    if (c == END_OF_INPUT && m->state != IN_DOCTYPE && m->state != IN_BOGUS_DOCTYPE)
        return force_quirks(m, TW_ERR_EOF_IN_DOCTYPE);
    switch (opens_internal_subset(m, c) ? IN_INTERNAL_SUBSET : m->state) {
    case IN_INTERNAL_SUBSET:
        return consume(m, 1, c == ']' ? IN_BOGUS_DOCTYPE : IN_INTERNAL_SUBSET);
    case IN_DOCTYPE:
        return in_doctype(m, c);
    case BEFORE_DOCTYPE_NAME:
        return before_doctype_name(m, c);
    case IN_DOCTYPE_NAME:
        return in_doctype_name(m, c);
    case AFTER_DOCTYPE_NAME:
        return after_doctype_name(m, c);
    case AFTER_DOCTYPE_KEYWORD:
        return after_doctype_keyword(m, c);
    case BEFORE_DOCTYPE_IDENTIFIER:
        return before_identifier(m, c);
    case IN_DOCTYPE_IDENTIFIER:
        return in_identifier(m, c);
    case AFTER_PUBLIC_IDENTIFIER:
        return after_public_identifier(m, c);
    case BETWEEN_DOCTYPE_IDENTIFIERS: /* where the system identifier is optional */
        return c == '>' ? emit_doctype(m, 1) : before_identifier(m, c);
    case AFTER_SYSTEM_IDENTIFIER:
        return after_system_identifier(m, c);
    default:
        return in_bogus_doctype(m, c);
    }
}
