#include "text/style_index.h"

#include "base/hash.h"
#include "tagwise/select.h"

/* Specificity has a byte for each of its three counts. */
enum { WEIGHT_OF_TYPE = 1, WEIGHT_OF_CLASS = 1 << 8, WEIGHT_OF_ID = 1 << 16, MAX_STYLE_PARTS = 64 };

typedef struct selector_scan {
    tw_style_index *index;
    const tw_allocator *allocator;
    tw_string text;
    size_t at;
    bool wants_plain;
    bool failed; /* memory ran out */
    /* The selector being read. */
    tw_style_selector selector;
    uint64_t specificity;
    bool is_plain;
    bool is_pseudo_element;
} selector_scan;

/* ---- Keys ---- */

static uint32_t style_key_hash(const tw_style_index *index, tw_style_part_kind kind, tw_string name)
{
    return (uint32_t)tw_hash((uintptr_t)index + kind, name);
}

static tw_style_key *find_style_key(const tw_style_index *index, tw_style_part_kind kind,
                                    tw_string name)
{
    if (!(index->key_lengths[kind] >> name.len % 64 & 1))
        return NULL;
    uint32_t hash = style_key_hash(index, kind, name);
    for (uint32_t probes = 0, found;
         (found = tw_hash_index_next(&index->by_name, hash, &probes));) {
        tw_style_key *key = &index->keys.items[found - 1];
        if (key->part.kind == kind && tw_equal(tw_style_part_name(index, key->part), name))
            return key;
    }
    return NULL;
}

uint32_t tw_style_index_find(const tw_style_index *index, tw_style_part_kind kind, tw_string name)
{
    const tw_style_key *key = find_style_key(index, kind, name);
    return key ? key->newest : 0;
}

/* Files the newest selector. */
static bool file_under(tw_style_index *index, const tw_allocator *allocator, tw_style_part part)
{
    tw_string name = tw_style_part_name(index, part);
    tw_style_key *key = find_style_key(index, part.kind, name);
    if (!key) {
        if (!TW_ARRAY_PUSH(allocator, &index->keys, (tw_style_key){.part = part}) ||
            !tw_hash_index_add(&index->by_name, allocator, style_key_hash(index, part.kind, name),
                               (uint32_t)index->keys.count))
            return false;
        index->key_lengths[part.kind] |= (uint64_t)1 << name.len % 64;
        key = &index->keys.items[index->keys.count - 1];
    }
    tw_style_entry entry = {(uint32_t)index->selectors.count - 1, key->newest};
    if (!TW_ARRAY_PUSH(allocator, &index->entries, entry))
        return false;
    key->newest = (uint32_t)index->entries.count;
    return true;
}

/* A selector that must match needs only one key. One that may match is filed under every name of
 * its subject, since a script can add the others. */
static bool file_selector(tw_style_index *index, const tw_allocator *allocator,
                          tw_style_selector selector, bool under_one_key)
{
    if (!TW_ARRAY_PUSH(allocator, &index->selectors, selector))
        return false;
    if (selector.subject == selector.end)
        return file_under(index, allocator, (tw_style_part){.kind = TW_PART_ANY});
    for (uint32_t i = under_one_key ? selector.end - 1 : selector.subject; i < selector.end; i++)
        if ((!selector.is_named || index->parts.items[i].kind != TW_PART_TYPE) &&
            !file_under(index, allocator, index->parts.items[i]))
            return false;
    return true;
}

/* ---- Reading selectors ---- */

static void add_style_part(selector_scan *scan, tw_style_part_kind kind, tw_string name)
{
    tw_buffer *names = &scan->index->names;
    size_t start = names->len;
    tw_css_put_decoded(names, name);
    for (size_t i = start; kind != TW_PART_ID && kind != TW_PART_CLASS && i < names->len; i++)
        names->data[i] = tw_to_lower(names->data[i]);
    tw_style_part part = {kind, (uint32_t)(names->len - start), start};
    scan->failed |=
        names->status != TW_OK || !TW_ARRAY_PUSH(scan->allocator, &scan->index->parts, part);
    if (kind >= TW_PART_DESCENDANT) {
        scan->selector.subject = (uint32_t)scan->index->parts.count;
        scan->selector.is_named = false;
        return;
    }
    scan->selector.is_named |= kind != TW_PART_TYPE;
    scan->specificity += kind == TW_PART_ID     ? WEIGHT_OF_ID
                         : kind == TW_PART_TYPE ? WEIGHT_OF_TYPE
                                                : WEIGHT_OF_CLASS;
}

/* Passes over the rest of a bracket. Returns a specificity that is at least that of its content. */
static uint64_t skip_selector_bracket(selector_scan *scan)
{
    uint64_t specificity = 0;
    for (size_t depth = 1; depth > 0;) {
        tw_css_token token = tw_css_next_token(scan->text, &scan->at);
        if (token.kind == TW_CSS_END)
            break;
        depth += token.kind == TW_CSS_FUNCTION || tw_css_is_delimiter(token, '(') ||
                 tw_css_is_delimiter(token, '[');
        depth -= tw_css_is_delimiter(token, ')') || tw_css_is_delimiter(token, ']');
        specificity += token.kind == TW_CSS_HASH    ? WEIGHT_OF_ID
                       : token.kind == TW_CSS_IDENT ? WEIGHT_OF_CLASS
                                                    : 0;
    }
    return specificity;
}

static void read_pseudo(selector_scan *scan)
{
    tw_css_token name = tw_css_next_token(scan->text, &scan->at);
    bool is_element = tw_css_is_delimiter(name, ':');
    if (is_element)
        name = tw_css_next_token(scan->text, &scan->at);
    scan->is_pseudo_element |=
        is_element || tw_css_is_one_of(name.value, "before after first-line first-letter");
    uint64_t inner = name.kind == TW_CSS_FUNCTION ? skip_selector_bracket(scan) : 0;
    if (!tw_css_is_one_of(name.value, "where"))
        scan->specificity += WEIGHT_OF_CLASS + inner;
}

/* Whether a class says by its name that a script will take it off, as "show-on-load" does. */
static bool is_script_class(tw_string name)
{
    for (tw_string rest; name.data; name = rest) {
        rest = tw_cut_at(&name, '-');
        if (tw_is_listed(name, "cloak js lazy lazyload load loading nojs"))
            return true;
    }
    return false;
}

/* Reads the simple selector that begins with `token`. */
static void read_simple_selector(selector_scan *scan, tw_css_token token, bool starts_compound)
{
    size_t after = scan->at;
    tw_css_token next = tw_css_next_token(scan->text, &after);
    if (token.kind == TW_CSS_IDENT) {
        add_style_part(scan, TW_PART_TYPE, token.value);
        scan->is_plain &= starts_compound;
    } else if (token.kind == TW_CSS_HASH) {
        add_style_part(scan, TW_PART_ID, token.value);
        size_t at = 0;
        scan->is_plain &= tw_css_next_token(token.value, &at).kind == TW_CSS_IDENT;
    } else if (tw_css_is_delimiter(token, '.') && next.kind == TW_CSS_IDENT) {
        add_style_part(scan, TW_PART_CLASS, next.value);
        scan->is_plain &= !scan->wants_plain || !is_script_class(next.value);
        scan->at = after;
    } else {
        scan->is_plain &= starts_compound && tw_css_is_delimiter(token, '*');
        if (tw_css_is_delimiter(token, ':'))
            read_pseudo(scan);
        if (tw_css_is_delimiter(token, '[')) {
            after = scan->at;
            add_style_part(scan, TW_PART_ATTRIBUTE,
                           tw_css_next_solid_token(scan->text, &after).value);
            skip_selector_bracket(scan);
        }
    }
}

/* Reads up to the next comma. Returns whether there was one. */
static bool read_style_selector(selector_scan *scan)
{
    uint32_t first = (uint32_t)scan->index->parts.count;
    scan->selector = (tw_style_selector){.first = first, .subject = first};
    scan->specificity = 0;
    scan->is_plain = true;
    scan->is_pseudo_element = false;
    bool has_compound = false;
    tw_style_part_kind combinator = TW_PART_ANY; /* none since the last compound */
    tw_css_token token;
    while ((token = tw_css_next_token(scan->text, &scan->at)).kind != TW_CSS_END &&
           !tw_css_is_delimiter(token, ',')) {
        if (token.kind == TW_CSS_SPACE) {
            if (has_compound && !combinator)
                combinator = TW_PART_DESCENDANT;
        } else if (token.kind == TW_CSS_DELIMITER && tw_is_one_of(token.value.data[0], ">+~")) {
            scan->selector.has_siblings |= token.value.data[0] != '>';
            scan->is_plain &= has_compound && combinator != TW_PART_CHILD;
            combinator = TW_PART_CHILD;
        } else {
            if (combinator)
                add_style_part(scan, combinator, TW_LITERAL(""));
            read_simple_selector(scan, token, combinator || !has_compound);
            combinator = TW_PART_ANY;
            has_compound = true;
        }
    }
    scan->selector.end = (uint32_t)scan->index->parts.count;
    scan->is_plain &= has_compound && combinator != TW_PART_CHILD && !scan->selector.has_siblings &&
                      scan->selector.end - first <= MAX_STYLE_PARTS;
    return token.kind != TW_CSS_END;
}

/* One invalid selector voids its whole rule. So a list that is only partly plain counts if the
 * selector engine accepts it. */
static bool is_partly_plain_and_valid(selector_scan *scan)
{
    size_t parts = scan->index->parts.count;
    size_t names = scan->index->names.len;
    bool any = false;
    bool all = true;
    for (bool more = true; more;) {
        more = read_style_selector(scan);
        any |= scan->is_plain;
        all &= scan->is_plain;
    }
    scan->at = 0;
    scan->index->parts.count = parts;
    scan->index->names.len = names;
    if (all || !any)
        return any;
    tw_selector *compiled;
    tw_status status =
        tw_selector_compile(scan->text.data, scan->text.len,
                            &(tw_selector_options){.allocator = scan->allocator}, &compiled, NULL);
    tw_selector_free(compiled);
    scan->failed |= status == TW_NO_MEMORY;
    return status == TW_OK;
}

bool tw_style_index_add(tw_style_index *index, const tw_allocator *allocator, tw_string selectors,
                        const tw_style_rule *rule, bool plain_only)
{
    enum { SPECIFICITY_BITS = 30, ORDER_BITS = 32 };
    index->names.allocator = allocator;
    selector_scan scan = {
        .index = index, .allocator = allocator, .text = selectors, .wants_plain = plain_only};
    bool more = !plain_only || !memchr(selectors.data, ',', selectors.len) ||
                is_partly_plain_and_valid(&scan);
    while (more && !scan.failed) {
        more = read_style_selector(&scan);
        if (scan.is_pseudo_element || (plain_only && !scan.is_plain)) {
            index->parts.count = scan.selector.first;
            continue;
        }
        uint64_t rank = (uint64_t)rule->important << SPECIFICITY_BITS | scan.specificity;
        bool is_highest = rule->overrides_all || scan.specificity >> SPECIFICITY_BITS;
        scan.selector.priority = is_highest ? UINT64_MAX : rank << ORDER_BITS | rule->order;
        scan.selector.property = rule->property;
        scan.failed = scan.failed || !file_selector(index, allocator, scan.selector, plain_only);
    }
    return !scan.failed;
}

void tw_style_index_free(tw_style_index *index, const tw_allocator *allocator)
{
    tw_release(allocator, index->selectors.items);
    tw_release(allocator, index->parts.items);
    tw_release(allocator, index->entries.items);
    tw_release(allocator, index->keys.items);
    tw_release(allocator, index->by_name.slots);
    tw_buffer_free(&index->names);
}
