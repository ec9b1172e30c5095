/* Comments that silence findings, in HTML or in the template's language:
 *
 *     <!-- tagwise-disable-next-line duplicate-id, stray-end-tag -- and a reason -->
 *
 * With no codes they apply to every rule. */
#include "lint/linter.h"

#define PREFIX "tagwise-"

typedef enum directive_kind {
    DISABLE_NEXT_LINE,
    DISABLE_LINE,
    DISABLE_FILE,
    DISABLE,
    ENABLE,
    DIRECTIVE_KINDS
} directive_kind;

static const char *const directive_names[DIRECTIVE_KINDS] = {
    PREFIX "disable-next-line", PREFIX "disable-line", PREFIX "disable-file", PREFIX "disable",
    PREFIX "enable"};

typedef struct directive {
    directive_kind kind;
    size_t start; /* the length of the text if there are no more */
    size_t codes;
} directive;

/* Letters and digits, with single hyphens between them. */
static tw_string code_at(tw_string text, size_t start)
{
    size_t end = start + tw_word_at(text, start).len;
    while (end > start && tw_byte_at(text, end) == '-' && tw_word_at(text, end + 1).len > 0)
        end += 1 + tw_word_at(text, end + 1).len;
    return tw_between(text, start, end);
}

static tw_string next_code(tw_string text, size_t *at)
{
    while (tw_is_space(tw_byte_at(text, *at)) || tw_byte_at(text, *at) == ',')
        ++*at;
    tw_string code = code_at(text, *at);
    *at += code.len;
    return code;
}

static bool follows_comment_opener(tw_string text, size_t at)
{
    static const char *const openers[] = {"<!--", "{#", "{#-", "{{!", "{{!--", "<%#", "/*", "//"};
    while (tw_is_space(tw_byte_at(text, at - 1)))
        at--;
    for (size_t i = 0; i < TW_COUNT_OF(openers); i++)
        if (tw_stands_at(text, at - strlen(openers[i]), openers[i]))
            return true;
    return false;
}

bool tw_is_directive(tw_string text, size_t at)
{
    return tw_stands_at(text, tw_skip_spaces(text, at), PREFIX);
}

static directive next_directive(const tw_linter *linter, size_t at)
{
    tw_string text = linter->source;
    /* The rarest pair of letters in the prefix. */
    for (; at < text.len; at++) {
        at += linter->scanner->find_pair(text.data + at, text.len - at, 'g', 'w', 'w');
        size_t start = at - strlen("ta");
        if (!tw_stands_at(text, start, PREFIX) || !follows_comment_opener(text, start))
            continue;
        tw_string name = code_at(text, start);
        for (directive_kind kind = 0; kind < DIRECTIVE_KINDS; kind++)
            if (tw_string_is(name, directive_names[kind]))
                return (directive){kind, start, start + name.len};
    }
    return (directive){.start = text.len};
}

void tw_lint_check_directives(tw_linter *linter)
{
    tw_string text = linter->source;
    for (directive each = next_directive(linter, 0); each.start < text.len;
         each = next_directive(linter, each.codes)) {
        linter->has_directives = true;
        tw_lint_rule rule;
        for (tw_string code; (code = next_code(text, &each.codes)).len > 0;) {
            tw_range span = {(uint32_t)(each.codes - code.len), (uint32_t)each.codes};
            if (!tw_lint_rule_from_code(code, &rule))
                TW_LINT_PUSH(linter, &linter->records,
                             (tw_lint_record){
                                 .rule = TW_RULE_UNKNOWN_RULE, .offset = span.start, .span = span});
        }
    }
}

/* Sets the rules that the directive names, and returns where its codes end. */
static size_t read_codes(tw_string text, size_t at, bool named[TW_RULE_COUNT])
{
    size_t end = at;
    tw_string code = next_code(text, &at);
    memset(named, code.len == 0, TW_RULE_COUNT);
    for (tw_lint_rule rule; code.len > 0; code = next_code(text, &at)) {
        if (tw_lint_rule_from_code(code, &rule))
            named[rule] = true;
        end = at;
    }
    return end;
}

typedef struct silence {
    bool in_file[TW_RULE_COUNT];
    bool from_here[TW_RULE_COUNT];
    /* For each rule, the last even and the last odd line that a comment silenced. */
    uint64_t lines[TW_RULE_COUNT][2];
} silence;

static void obey(tw_linter *linter, silence *silenced, directive each)
{
    bool named[TW_RULE_COUNT];
    size_t end = read_codes(linter->source, each.codes, named);
    uint64_t line = tw_linter_locate(linter, end).line + (each.kind == DISABLE_NEXT_LINE);
    for (tw_lint_rule rule = 0; rule < TW_RULE_COUNT; rule++) {
        uint64_t *lines = silenced->lines[rule];
        if (!named[rule])
            continue;
        if (each.kind == DISABLE_FILE)
            silenced->in_file[rule] = true;
        else if (each.kind == DISABLE || each.kind == ENABLE)
            silenced->from_here[rule] = each.kind == DISABLE;
        else
            lines[line % 2] = line;
    }
}

void tw_lint_obey_directives(tw_linter *linter)
{
    if (!linter->has_directives)
        return;
    silence silenced = {0};
    size_t len = linter->source.len;
    /* A comment about a line holds for all of it, and the others only from where they stand. */
    directive by_line = next_directive(linter, 0);
    directive by_offset = by_line;
    for (size_t i = 0; i < linter->records.count; i++) {
        tw_lint_record *record = &linter->records.items[i];
        uint64_t line = tw_linter_locate(linter, record->offset).line;
        for (; by_line.start < len && tw_linter_locate(linter, by_line.start).line <= line;
             by_line = next_directive(linter, by_line.codes))
            if (by_line.kind <= DISABLE_LINE)
                obey(linter, &silenced, by_line);
        for (; by_offset.start < record->offset;
             by_offset = next_directive(linter, by_offset.codes))
            if (by_offset.kind > DISABLE_LINE)
                obey(linter, &silenced, by_offset);
        record->dropped |=
            silenced.from_here[record->rule] || silenced.lines[record->rule][line % 2] == line;
    }
    for (; by_offset.start < len; by_offset = next_directive(linter, by_offset.codes))
        obey(linter, &silenced, by_offset);
    for (size_t i = 0; i < linter->records.count; i++)
        linter->records.items[i].dropped |= silenced.in_file[linter->records.items[i].rule];
}
