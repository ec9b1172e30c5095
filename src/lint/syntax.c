/* Turns the tokenizer's errors into findings. One typo in a tag can raise dozens of errors, so only
 * the first is reported, with its likely cause. */
#include "base/utf8.h"
#include "lint/diagnose.h"

enum { URL_REACH = 512, ATTRIBUTE_REACH = 2048 };

static tw_range character_at(tw_string text, uint32_t at)
{
    return (tw_range){at,
                      at < text.len ? at + tw_utf8_decode(text.data + at, text.len - at).len : at};
}

static bool ends_attribute_name(char c)
{
    return c == '\0' || tw_is_space(c) || tw_is_one_of(c, "=/>\"'");
}

/* ---- Character references ---- */

static bool is_reference_error(tw_lint_rule rule)
{
    return rule == TW_ERR_ABSENCE_OF_DIGITS_IN_NUMERIC_CHARACTER_REFERENCE ||
           rule == TW_ERR_CHARACTER_REFERENCE_OUTSIDE_UNICODE_RANGE ||
           rule == TW_ERR_CONTROL_CHARACTER_REFERENCE ||
           rule == TW_ERR_MISSING_SEMICOLON_AFTER_CHARACTER_REFERENCE ||
           rule == TW_ERR_NONCHARACTER_CHARACTER_REFERENCE ||
           rule == TW_ERR_NULL_CHARACTER_REFERENCE ||
           rule == TW_ERR_SURROGATE_CHARACTER_REFERENCE ||
           rule == TW_ERR_UNKNOWN_NAMED_CHARACTER_REFERENCE;
}

static bool is_url_parameter(tw_string text, tw_range reference)
{
    if (text.data[reference.start + 1] == '#' || tw_stands_at(text, reference.start, "&amp") ||
        !(tw_byte_at(text, reference.end) == '=' || tw_word_at(text, reference.end).len > 0))
        return false;
    for (size_t at = reference.start; at-- > 0 && reference.start - at < URL_REACH;) {
        char c = text.data[at];
        if (tw_is_space(c) || c == '>')
            break;
        if ((c == '?' && at + 1 < reference.start) || tw_stands_at(text, at, "://"))
            return true;
    }
    return false;
}

static bool describe_reference(const tw_lint_check *check, tw_lint_record *record, bool in_text)
{
    tw_string text = check->text;
    record->span.start = record->offset - 1;
    while (record->span.start > 0 && text.data[record->span.start] != '&')
        record->span.start--;
    record->span.end = record->offset + (record->rule == TW_ERR_UNKNOWN_NAMED_CHARACTER_REFERENCE);
    if (tw_lint_is_printed(check, (tw_range){record->span.start, record->offset + 1}))
        return false;
    if (record->rule == TW_ERR_MISSING_SEMICOLON_AFTER_CHARACTER_REFERENCE && in_text &&
        check->options.enabled[TW_RULE_REFERENCE_IN_URL] && is_url_parameter(text, record->span)) {
        record->rule = TW_RULE_REFERENCE_IN_URL;
        record->offset = record->span.start;
    }
    return true;
}

/* ---- Tags ---- */

/* The earlier attribute with the same name as `name`; empty if it is too far back. */
static tw_range find_first_attribute(tw_string text, uint32_t tag_start, tw_range name)
{
    tw_string wanted = tw_between(text, name.start, name.end);
    uint32_t from = name.start - (uint32_t)tw_min(name.start - tag_start - 1, ATTRIBUTE_REACH);
    char quote = '\0';
    for (uint32_t at = from; at + wanted.len < name.start; at++) {
        char c = text.data[at];
        uint32_t end = at + (uint32_t)wanted.len;
        if (quote || tw_is_quote(c))
            quote = c == quote ? '\0' : quote ? quote : c;
        else if (ends_attribute_name(text.data[at - 1]) && text.data[at - 1] != '=' &&
                 ends_attribute_name(text.data[end]) &&
                 tw_equal_ignoring_case(tw_between(text, at, end), wanted))
            return (tw_range){at, end};
    }
    return TW_NO_RANGE;
}

static bool describe_duplicate(const tw_lint_check *check, tw_lint_record *record, tw_range tag)
{
    tw_string text = check->text;
    record->span = (tw_range){record->offset - 1, record->offset};
    while (!ends_attribute_name(tw_byte_at(text, record->span.start - 1)))
        record->span.start--;
    record->related = find_first_attribute(text, tag.start, record->span);
    if (tw_lint_is_printed(check, record->span) || tw_lint_is_printed(check, record->related))
        return false;
    /* A compiler minds case, and adds each of several listeners. */
    tw_string name = tw_between(text, record->span.start, record->span.end);
    if (tw_language_of(check->language)->builds_nodes &&
        (name.data[0] == '(' || tw_stands_at(name, 0, "on:") || tw_stands_at(name, 0, "use:") ||
         !(tw_is_empty(record->related) || tw_has_at(text, record->related.start, name))))
        return false;
    /* Two conditions may never hold together. */
    return tw_is_empty(record->related) ||
           tw_template_renders_both(&check->outline, tw_lint_origin(check, record->span.start),
                                    tw_lint_origin(check, record->related.start));
}

/* The last `quote`, or quote of either kind if that is 0, in the range. Its start if none. */
static uint32_t find_last_quote(tw_string text, tw_range range, char quote)
{
    uint32_t at = range.end;
    while (at > range.start && (--at, quote ? text.data[at] != quote : !tw_is_quote(text.data[at])))
        continue;
    return at;
}

/* The opening quote of the last value before `offset`, if that value has run on into the next
 * attribute or past the end of its tag. Otherwise 0. */
static uint32_t find_runaway_quote(tw_string text, tw_range tag, uint32_t offset)
{
    uint32_t closing = find_last_quote(text, (tw_range){tag.start, offset}, '\0');
    uint32_t opening = find_last_quote(text, (tw_range){tag.start, closing}, text.data[closing]);
    if (opening == tag.start || text.data[opening - 1] != '=')
        return 0;
    tw_string value = tw_between(text, opening + 1, closing);
    if (text.data[closing - 1] == '=') {
        size_t at = value.len - 1;
        while (tw_is_alnum(tw_byte_at(value, at - 1)) ||
               tw_is_one_of(tw_byte_at(value, at - 1), "-:@."))
            at--;
        if (tw_is_space(tw_byte_at(value, at - 1)))
            return opening;
    }
    size_t bracket = tw_find_text(value, 0, ">");
    return bracket < tw_find_text(value, 0, "<") && tw_find_text(value, bracket, "<") < value.len
               ? opening
               : 0;
}

/* Whether what follows a value reads as more attributes, rather than as the rest of the value. */
static bool starts_attribute(tw_string tag, size_t at)
{
    size_t quote = at;
    while (quote < tag.len && !tw_is_quote(tag.data[quote]))
        quote++;
    size_t before = quote - 1;
    while (tw_is_space(tag.data[before]))
        before--;
    return quote > at && !tw_is_one_of(tag.data[at], ";,)") &&
           (quote == tag.len || tag.data[before] == '=');
}

/* An error in the shape of a tag. */
static void describe_error_in_tag(tw_lint_check *check, tw_lint_record *record, tw_markup *tag)
{
    tw_string text = check->text;
    char c = tw_byte_at(text, record->offset);
    uint32_t runaway = find_runaway_quote(text, tag->span, record->offset);
    if (runaway) {
        record->variant = TW_RUNAWAY_QUOTE;
        record->related = (tw_range){runaway, runaway + 1};
    } else if (c == '<') {
        record->variant = TW_TAG_RUNS_ON;
        record->related = tw_head_of_tag(text, tag->span.start);
    } else if (record->rule == TW_ERR_MISSING_WHITESPACE_BETWEEN_ATTRIBUTES) {
        if (starts_attribute(tw_between(text, 0, tag->span.end), record->offset))
            return; /* the rest of the tag is read as meant */
        record->variant = TW_INNER_QUOTE;
        record->span.start--;
    } else if (record->rule == TW_ERR_UNEXPECTED_CHARACTER_IN_UNQUOTED_ATTRIBUTE_VALUE) {
        if (c == '"' && ends_attribute_name(tw_byte_at(text, record->offset + 1)))
            record->variant = TW_UNOPENED_QUOTE;
    } else if (record->rule == TW_ERR_UNEXPECTED_SOLIDUS_IN_TAG) {
        record->span.start--;
    } else if (record->rule == TW_ERR_END_TAG_WITH_ATTRIBUTES ||
               record->rule == TW_ERR_END_TAG_WITH_TRAILING_SOLIDUS) {
        record->span = tag->span;
    }
    tag->explained = true;
    tag->damaged |= record->variant == TW_RUNAWAY_QUOTE || record->variant == TW_TAG_RUNS_ON;
}

/* ---- The end of the input ---- */

/* Finds the tag or processing instruction that the end of the input cut off, which gives no token.
 */
static tw_markup find_cut_markup(tw_string text, size_t at, tw_lint_rule rule)
{
    bool is_tag = rule == TW_ERR_EOF_IN_TAG;
    while ((at = tw_find_text(text, at, is_tag ? "<" : "<?")) < text.len && is_tag &&
           tw_written_name(text, at).len == 0)
        at++;
    return (tw_markup){{(uint32_t)at, (uint32_t)text.len}, TW_TOKEN_START_TAG};
}

static void describe_cut_tag(const tw_lint_check *check, tw_lint_record *record, tw_range tag)
{
    tw_string text = check->text;
    uint32_t quote = find_last_quote(text, tag, '"');
    record->related = tw_head_of_tag(text, tag.start);
    if (quote > tag.start && text.data[quote - 1] == '=') {
        record->variant = TW_RUNAWAY_QUOTE;
        record->related = (tw_range){quote, quote + 1};
    }
}

/* ---- Each error ---- */

static bool describe_in_comment(tw_lint_check *check, tw_lint_record *record, tw_markup *comment)
{
    tw_range opener = {comment->span.start, comment->span.start + (uint32_t)strlen("<!--")};
    switch (record->rule) {
    case TW_ERR_NESTED_COMMENT:
        record->span = (tw_range){record->offset - (uint32_t)strlen("<!--"), record->offset};
        record->related = opener;
        comment->explained = comment->damaged = true;
        break;
    case TW_ERR_INCORRECTLY_CLOSED_COMMENT:
        record->span.start -= (uint32_t)strlen("--!");
        break;
    case TW_ERR_INVALID_PROCESSING_INSTRUCTION_TARGET:
        break;
    default:
        record->span = comment->span;
        if (record->rule == TW_ERR_INVALID_FIRST_CHARACTER_OF_TAG_NAME)
            record->variant = TW_BAD_END_TAG_NAME;
        else if (tw_stands_at(check->text, opener.start, "<![if"))
            record->variant = TW_CONDITIONAL_COMMENT;
        if (record->rule != TW_ERR_ABRUPT_CLOSING_OF_EMPTY_COMMENT)
            comment->explained = comment->damaged = true;
        return !tw_stands_at(check->text, opener.start, "<![endif");
    }
    return true;
}

/* Returns whether the error should be reported. `around` is NULL in text. */
static bool describe(tw_lint_check *check, tw_lint_record *record, tw_markup *around)
{
    tw_lint_rule rule = record->rule;
    if (rule == TW_ERR_CONTROL_CHARACTER_IN_INPUT_STREAM ||
        rule == TW_ERR_NONCHARACTER_IN_INPUT_STREAM || rule == TW_ERR_UNEXPECTED_NULL_CHARACTER)
        return true;
    if (is_reference_error(rule))
        return describe_reference(check, record, !around);
    if (!around) {
        if (rule == TW_ERR_INVALID_FIRST_CHARACTER_OF_TAG_NAME)
            record->span = (tw_range){record->offset - 1, record->offset};
        else if (rule == TW_ERR_MISSING_END_TAG_NAME)
            record->span.start -= (uint32_t)strlen("</");
        else if (rule == TW_ERR_EOF_BEFORE_TAG_NAME)
            record->span.start -= check->text.data[record->offset - 1] == '/' ? 2 : 1;
        return true;
    }
    if (rule == TW_ERR_EOF_IN_COMMENT || rule == TW_ERR_EOF_IN_PROCESSING_INSTRUCTION) {
        record->related = (tw_range){around->span.start, around->span.start + 2};
        return true;
    }
    if (around->explained)
        return false;
    if (around->type == TW_TOKEN_COMMENT)
        return describe_in_comment(check, record, around);
    if (around->type == TW_TOKEN_DOCTYPE) {
        around->explained = around->damaged = true;
        return !tw_lint_is_printed(check, around->span);
    }
    if (rule == TW_ERR_DUPLICATE_ATTRIBUTE)
        return describe_duplicate(check, record, around->span);
    if (rule == TW_ERR_EOF_IN_TAG)
        describe_cut_tag(check, record, around->span);
    else
        describe_error_in_tag(check, record, around);
    return true;
}

/* A run of the same bad character, or the halves of a pair, make one finding. */
static bool continues(const tw_lint_record *previous, const tw_lint_record *record)
{
    bool comes_in_runs = record->rule == TW_ERR_CONTROL_CHARACTER_IN_INPUT_STREAM ||
                         record->rule == TW_ERR_UNEXPECTED_NULL_CHARACTER ||
                         record->rule == TW_ERR_INVALID_FIRST_CHARACTER_OF_TAG_NAME ||
                         record->rule == TW_ERR_SURROGATE_CHARACTER_REFERENCE;
    return comes_in_runs && record->rule == previous->rule &&
           record->span.start == previous->span.end;
}

static tw_range last_start_tag(const tw_document *document)
{
    tw_node node = (tw_node)tw_view_node_count(document) - 1;
    while (node > 0 && !tw_has_origin(document, node, TW_START_TAG_WRITTEN))
        node--;
    return tw_start_tag_of(document, node);
}

void tw_diagnose_syntax(tw_parse_notes *notes)
{
    if (notes->errors.count == 0)
        return;
    tw_lint_check *check = notes->check;
    const tw_lint_error *errors = notes->errors.items;
    tw_string text = check->text;
    tw_lint_rule last_rule = errors[notes->errors.count - 1].code;
    notes->page.runs_to_end = last_rule >= TW_ERR_EOF_IN_CDATA && last_rule <= TW_ERR_EOF_IN_TAG;
    tw_markup cut = {{UINT32_MAX}};
    if (last_rule == TW_ERR_EOF_IN_TAG || last_rule == TW_ERR_EOF_IN_PROCESSING_INSTRUCTION)
        cut = find_cut_markup(text, notes->page.cut_from, last_rule);

    tw_markup *markup = notes->markup.items;
    size_t next = 0;
    tw_lint_record previous = {.rule = TW_NO_RULE};
    for (size_t i = 0; i < notes->errors.count; i++) {
        uint32_t offset = errors[i].offset;
        tw_lint_record record = {
            .rule = errors[i].code, .offset = offset, .span = character_at(text, offset)};
        /* A comment or doctype that is cut off holds the end of the input. */
        while (next < notes->markup.count && markup[next].span.end <= offset &&
               !(markup[next].span.end == text.len && markup[next].type >= TW_TOKEN_COMMENT))
            next++;
        tw_markup *around = offset > cut.span.start ? &cut : NULL;
        if (next < notes->markup.count && markup[next].span.start <= offset &&
            markup[next].type != TW_TOKEN_CHARACTER)
            around = &markup[next];
        if (record.rule == TW_ERR_EOF_IN_SCRIPT_HTML_COMMENT_LIKE_TEXT)
            record.related = last_start_tag(notes->document);
        if (describe(check, &record, around) && !continues(&previous, &record))
            tw_lint_report(check, record);
        previous = record;
    }
}

/* The tokenizer never sees a surrogate, since UTF-8 has none: it reads the bytes as ill-formed. */
void tw_diagnose_surrogates(tw_lint_check *check)
{
    enum { SURROGATE_BYTES = 3 };
    tw_string text = check->source;
    for (size_t at = 0; (at = tw_find_text(text, at, "\xED")) < text.len; at++) {
        tw_range run = {(uint32_t)at, (uint32_t)at};
        while (tw_byte_at(text, run.end) == '\xED' &&
               (tw_byte_at(text, run.end + 1) & 0xE0) == 0xA0 &&
               tw_utf8_is_continuation(tw_byte_at(text, run.end + 2)))
            run.end += SURROGATE_BYTES;
        if (tw_is_empty(run))
            continue;
        tw_lint_report_in_source(check, tw_finding_at(TW_ERR_SURROGATE_IN_INPUT_STREAM,
                                                      TW_USUAL_WORDS, run, TW_NO_RANGE));
        at = run.end - 1;
    }
}
