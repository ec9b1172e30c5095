/* The rules that look at one token: traps in attributes, and style. */
#include "base/hash.h"
#include "lint/linter.h"

enum { CONDITION_REACH = 32 };

/* ---- Boolean attributes ---- */

typedef struct boolean_attribute {
    const char *names;
    const char *elements; /* NULL for any. Elsewhere a plug-in or a script may read the value. */
} boolean_attribute;

static const boolean_attribute booleans[] = {
    {"autofocus hidden inert itemscope", NULL},
    {"disabled", "button fieldset input link optgroup option select textarea"},
    {"checked multiple readonly required formnovalidate alpha", "button input select textarea"},
    {"selected", "option"},
    {"autoplay controls loop muted playsinline", "audio video"},
    {"async defer nomodule", "script"},
    {"open", "details dialog"},
    {"allowfullscreen", "iframe"},
    {"default", "track"},
    {"ismap", "img"},
    {"novalidate", "form"},
    {"reversed", "ol"},
    {"nowrap", "td th"},
    {"noshade", "hr"},
    {"noresize", "frame"},
    {"shadowrootclonable shadowrootdelegatesfocus shadowrootserializable", "template"},
};

static const boolean_attribute *find_boolean(tw_string name)
{
    for (size_t i = 0; i < TW_COUNT_OF(booleans); i++)
        if (tw_is_listed(name, booleans[i].names))
            return &booleans[i];
    return NULL;
}

TW_INLINE bool looks_false(tw_string value)
{
    if (value.len == 0 || value.len > strlen("undefined"))
        return false;
    char first = tw_to_lower(value.data[0]);
    return (first == 'f' || first == 'n' || first == 'o' || first == '0' || first == 'u') &&
           tw_is_listed(value, "0 false no off none null undefined");
}

/* A component stands in the view as a `template`, and takes what properties it likes. */
static bool is_standard_element(const tw_linter *linter, const tw_token *tag)
{
    return tag->tag != TW_TAG_UNKNOWN && tag->tag < TW_TAG_MATH &&
           (tag->tag != TW_TAG_TEMPLATE || linter->component_view.pieces.count == 0);
}

static void check_boolean(tw_linter *linter, const tw_token *tag, const tw_attribute *attribute)
{
    const boolean_attribute *boolean = find_boolean(attribute->name);
    if (!boolean || !is_standard_element(linter, tag) || tag->tag == TW_TAG_EMBED ||
        (boolean->elements && !tw_is_listed(tag->name, boolean->elements)))
        return;
    uint64_t end = attribute->value_span.end + (attribute->quote != TW_QUOTE_UNQUOTED);
    tw_lint_report_at(linter, TW_RULE_FALSE_BOOLEAN_ATTRIBUTE,
                      tw_range_of((tw_span){attribute->name_span.start, end}));
}

/* ---- Values cut at a space ---- */

/* Minifiers write these with no value, as do frameworks and people. */
static bool may_stand_alone(tw_string name)
{
    static const char *const prefixes[] = {"data-", "aria-", "v-", "x-", "ng-", "hx-", "astro-"};
    for (size_t i = 0; i < TW_COUNT_OF(prefixes); i++)
        if (tw_stands_at(name, 0, prefixes[i]))
            return true;
    return tw_is_one_of(name.data[0], "_#:@*[(<|.\"'") || find_boolean(name) ||
           tw_is_listed(name, "action alt amp autocomplete border capture class compact content "
                              "contenteditable credentialless crossorigin dir download draggable "
                              "for height href id integrity lang media mozallowfullscreen name "
                              "nonce pattern placeholder popover preload rel role sandbox scoped "
                              "seamless sizes slot spellcheck src srcset style switch target title "
                              "translate type value webkitallowfullscreen webkitdirectory width");
}

static bool check_cut_value(tw_linter *linter, const tw_token *tag, const tw_attribute *first)
{
    const tw_attribute *next = first + 1;
    bool takes_words = tw_is_listed(first->name, "class style title aria-label") ||
                       (is_standard_element(linter, tag) &&
                        tw_is_listed(first->name, "alt content href label name placeholder rel src "
                                                  "summary value onclick onchange onload"));
    tw_range rest = tw_range_of(next->name_span);
    if (!takes_words || may_stand_alone(next->name) || tw_lint_is_printed(linter, rest) ||
        !linter->options.enabled[TW_RULE_UNQUOTED_VALUE_WITH_SPACE])
        return false;
    tw_lint_report(linter, (tw_lint_record){.rule = TW_RULE_UNQUOTED_VALUE_WITH_SPACE,
                                            .offset = rest.start,
                                            .span = rest,
                                            .related = tw_range_of(first->value_span)});
    return true;
}

/* ---- Ids ---- */

static bool is_condition(tw_string attribute_name)
{
    return tw_stands_at(attribute_name, 0, "v-") &&
           tw_is_listed(attribute_name, "v-if v-else-if v-else");
}

/* Where in the source the innermost element starts that Vue may leave out; otherwise 0. */
static uint32_t find_condition(const tw_linter *linter, const tw_token *tag)
{
    for (size_t i = 0; i < tag->attribute_count; i++)
        if (is_condition(tag->attributes[i].name))
            return tw_lint_origin(linter, (uint32_t)tag->span.start);
    tw_node open[CONDITION_REACH];
    size_t depth = tw_parser_open_elements(linter->parser, open, CONDITION_REACH);
    for (size_t k = tw_min(depth, CONDITION_REACH); k-- > 0;) {
        const tw_node_record *element = tw_record(linter->document, open[k]);
        for (size_t i = 0; i < tw_min(element->attribute_count, CONDITION_REACH); i++)
            if (is_condition(tw_element_attribute(linter->document, open[k], i).name))
                return tw_lint_origin(linter, element->start);
    }
    return 0;
}

static tw_string id_text(const tw_linter *linter, tw_lint_id id)
{
    return tw_between(linter->source, id.value.start, id.value.end);
}

/* The ids are kept from pass to pass, so the one met first may be the later in the source. */
static void report_duplicate_id(tw_linter *linter, tw_range a, tw_range b)
{
    tw_range later = a.start > b.start ? a : b;
    TW_LINT_PUSH(linter, &linter->records,
                 (tw_lint_record){.rule = TW_RULE_DUPLICATE_ID,
                                  .offset = later.start,
                                  .span = later,
                                  .related = a.start > b.start ? b : a});
}

static void check_id(tw_linter *linter, const tw_token *tag, const tw_attribute *attribute)
{
    size_t scopes = linter->id_scopes.count;
    tw_lint_id id = {tw_lint_origin_of(linter, tw_range_of(attribute->value_span)),
                     scopes > 0 ? linter->id_scopes.items[scopes - 1] : 0};
    if (tw_is_empty(id.value) || tw_template_overlaps(&linter->outline, tw_span_of(id.value)))
        return;
    uint32_t hash = (uint32_t)tw_hash((uintptr_t)linter + id.scope, id_text(linter, id));
    uint32_t probes = 0;
    for (uint32_t found; (found = tw_hash_index_next(&linter->id_index, hash, &probes));) {
        tw_lint_id *first = &linter->ids.items[found - 1];
        if (first->scope != id.scope || !tw_equal(id_text(linter, *first), id_text(linter, id)))
            continue;
        /* One finding tells of all its uses. A view may be parsed twice. */
        if (first->value.start == id.value.start ||
            (first->repeat && first->repeat != id.value.start))
            return;
        if (tw_template_renders_both(&linter->outline, first->value.start, id.value.start) &&
            find_condition(linter, tag) <= first->value.start) {
            first->repeat = id.value.start;
            report_duplicate_id(linter, first->value, id.value);
        } else {
            *first = id;
        }
        return;
    }
    if (TW_LINT_PUSH(linter, &linter->ids, id))
        tw_lint_allocated(linter, tw_hash_index_add(&linter->id_index, linter->allocator, hash,
                                                    (uint32_t)linter->ids.count));
}

bool tw_lint_start_tag(tw_linter *linter, const tw_token *tag)
{
    bool is_cut = false;
    const tw_attribute *last = tag->attributes + tag->attribute_count - 1;
    for (const tw_attribute *attribute = tag->attributes; attribute <= last; attribute++) {
        if (tw_equal(attribute->name, TW_LITERAL("id")))
            check_id(linter, tag, attribute);
        else if (TW_UNLIKELY(looks_false(attribute->value)))
            check_boolean(linter, tag, attribute);
        if (TW_UNLIKELY(attribute->quote == TW_QUOTE_UNQUOTED) && attribute < last &&
            attribute[1].quote == TW_QUOTE_NO_VALUE && !is_cut)
            is_cut = check_cut_value(linter, tag, attribute);
    }
    return is_cut;
}

/* ---- Style ---- */

static void check_case(tw_linter *linter, tw_range name)
{
    for (size_t at = name.start; at < name.end; at++) {
        if (tw_is_upper(linter->pass.text.data[at])) {
            tw_lint_report_at(linter, TW_RULE_UPPER_CASE_NAME, name);
            return;
        }
    }
}

/* SVG spells some names with capitals, and so do components and their properties. */
static bool case_matters(const tw_linter *linter, const tw_token *tag)
{
    tw_node current = TW_NO_NODE;
    tw_parser_open_elements(linter->parser, &current, 1);
    return tw_record(linter->document, current)->ns != TW_NS_HTML || tag->tag >= TW_TAG_MATH ||
           linter->pass.reading == TW_AS_SVG ||
           (linter->component_view.pieces.count > 0 && !is_standard_element(linter, tag));
}

static void check_tag_style(tw_linter *linter, const tw_token *tag)
{
    bool wants_lower_case = !case_matters(linter, tag);
    uint32_t name_start = (uint32_t)tag->span.start + 1;
    if (wants_lower_case) {
        size_t len = tw_written_name(linter->pass.text, tag->span.start).len;
        name_start += tag->type == TW_TOKEN_END_TAG;
        check_case(linter, (tw_range){name_start, name_start + (uint32_t)len});
    }
    for (size_t i = 0; i < tag->attribute_count; i++) {
        const tw_attribute *attribute = &tag->attributes[i];
        if (wants_lower_case && tw_is_alpha(attribute->name.data[0]) &&
            !memchr(attribute->name.data, ':', attribute->name.len))
            check_case(linter, tw_range_of(attribute->name_span));
        /* Ember binds `name={{value}}`. */
        tw_range value = tw_range_of(attribute->value_span);
        bool is_bound = linter->language == TW_TEMPLATE_HANDLEBARS && attribute->value.len == 1 &&
                        tw_lint_is_printed(linter, value);
        if (attribute->quote == TW_QUOTE_UNQUOTED && !tw_is_empty(value) && !is_bound)
            tw_lint_report_at(linter, TW_RULE_UNQUOTED_VALUE, value);
    }
}

static void check_comment_style(tw_linter *linter, tw_range comment)
{
    tw_string text = tw_between(linter->pass.text, 0, comment.end);
    size_t content = comment.start + strlen("<!--");
    if (!tw_stands_at(text, comment.start, "<!--") || tw_is_directive(text, content))
        return;
    uint32_t hyphens = (uint32_t)tw_find_text(text, content, "--");
    if (hyphens + strlen("--!>") < comment.end)
        tw_lint_report_at(linter, TW_RULE_DOUBLE_HYPHEN_IN_COMMENT,
                          (tw_range){hyphens, hyphens + 2});
    bool is_meant_to_ship = tw_stands_at(text, content, "[if") ||
                            tw_stands_at(text, content, "<![endif") ||
                            tw_stands_at(text, content, "!");
    /* Vue's compiler strips comments. */
    if (!is_meant_to_ship && linter->language != TW_TEMPLATE_VUE)
        tw_lint_report_at(linter, TW_RULE_SHIPPED_COMMENT, comment);
}

void tw_lint_style(tw_linter *linter, const tw_token *token)
{
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG)
        check_tag_style(linter, token);
    else if (token->type == TW_TOKEN_COMMENT)
        check_comment_style(linter, tw_range_of(token->span));
}
