/* Findings as a compiler shows them:
 *
 *     page.html:3:6: error: <span> is never closed [unclosed-element]
 *         3 | <div><span>Rain</div>
 *           |      ^~~~~~
 *           |                ------ it is still open at this </div>
 *           = a browser keeps it open until ...
 *           = fix: add the end tag where its content ends
 */
#include "base/buffer.h"
#include "base/search.h"
#include "base/utf8.h"
#include "lint/edits.h"
#include "terminal.h"

#define ELLIPSIS "..."

enum {
    WORD = 8,
    TAB_WIDTH = 4,
    NUMBER_WIDTH = 5,
    NARROWEST = 24,
    ELLIPSIS_WIDTH = sizeof ELLIPSIS - 1
};

/* The part of a source line that is shown. */
typedef struct window {
    size_t start, end;
    bool cut_before, cut_after;
} window;

/* Sets the top bit of each of eight bytes that is a control or not ASCII, and of none before the
 * first such. The others take a column each. */
TW_INLINE uint64_t unusual_bytes(tw_string text, size_t at)
{
    uint64_t word = tw_load64(text.data + at);
    return (word | (word - 0x2020202020202020)) & 0x8080808080808080;
}

/* Steps over bytes that take a column each, by `most` at most. It may stop early near the end. */
TW_INLINE size_t skip_plain(tw_string text, size_t at, size_t most, size_t *column)
{
    size_t end = at;
    uint64_t unusual = 0;
    while (end - at < most && text.len - end >= WORD && !(unusual = unusual_bytes(text, end)))
        end += WORD;
    size_t count = tw_min(end - at + (unusual ? (size_t)__builtin_ctzll(unusual) / 8 : 0), most);
    *column += count;
    return at + count;
}

/* Steps over one character, which stands at `*column`. */
TW_INLINE size_t advance(tw_string text, size_t at, size_t *column)
{
    if (TW_LIKELY((signed char)text.data[at] >= ' ')) {
        ++*column;
        return at + 1;
    }
    if (text.data[at] == '\t') {
        *column += TAB_WIDTH - *column % TAB_WIDTH;
        return at + 1;
    }
    /* Asking the C library is slow, and the Latin letters come before the first combining mark. */
    tw_utf8_char c = tw_utf8_decode(text.data + at, text.len - at);
    bool is_narrow = c.len == 1 || (c.code_point >= 0xA0 && c.code_point < 0x300);
    *column += is_narrow ? 1 : cli_display_width((tw_string){text.data + at, c.len});
    return at + c.len;
}

/* The column of `offset`, counted from the start of the window. */
static size_t column_of(tw_string text, window shown, size_t offset)
{
    size_t column = shown.cut_before ? ELLIPSIS_WIDTH : 0;
    size_t end = tw_max(shown.start, tw_min(offset, shown.end));
    for (size_t at = shown.start;
         (at = skip_plain(text, at, end - tw_min(at, end), &column)) < end;)
        at = advance(text, at, &column);
    return column;
}

/* Combining marks take no columns, so the number of bytes is limited too. */
static window window_from(tw_string text, size_t start, size_t columns)
{
    window shown = {start, start,
                    .cut_before = start > 0 && !tw_is_line_break(text.data[start - 1])};
    size_t column = shown.cut_before ? ELLIPSIS_WIDTH : 0;
    for (;;) {
        shown.end = skip_plain(text, shown.end, columns - ELLIPSIS_WIDTH - column, &column);
        if (shown.end == text.len || tw_is_line_break(text.data[shown.end]))
            break;
        size_t next = advance(text, shown.end, &column);
        shown.cut_after =
            column > columns - ELLIPSIS_WIDTH || next - start > 2 * TW_UTF8_MAX * columns;
        if (shown.cut_after)
            break;
        shown.end = next;
    }
    return shown;
}

/* A window that starts up to `reach` characters before `offset`. */
static window window_before(tw_string text, size_t offset, size_t reach, size_t columns)
{
    size_t start = offset;
    while (reach > 0 && start > 0 && !tw_is_line_break(text.data[start - 1])) {
        uint64_t unusual = start >= WORD ? unusual_bytes(text, start - WORD) : UINT64_MAX;
        size_t plain = tw_min(unusual ? (size_t)__builtin_clzll(unusual) / 8 : WORD, reach);
        reach -= tw_max(plain, 1);
        if (TW_LIKELY((signed char)text.data[start - 1] >= 0)) {
            start -= tw_max(plain, 1);
            continue;
        }
        size_t least = start - tw_min(start, TW_UTF8_MAX);
        while (--start > least && tw_utf8_is_continuation(text.data[start]))
            continue;
    }
    return window_from(text, start, columns);
}

/* The window starts at the start of the line, unless that shows too little after `place`. */
static window choose_window(const lint_input *input, tw_position place, size_t gutter)
{
    tw_string text = input->text;
    size_t offset = place.offset;
    size_t columns = tw_max(input->columns, NARROWEST + gutter) - gutter - strlen(" | ");
    window shown = {.cut_after = true};
    if (place.column <= columns)
        shown = window_before(text, offset, columns, columns);
    for (size_t reach = columns / 3;
         reach > 0 && shown.cut_after &&
         (offset >= shown.end || column_of(text, shown, offset) > columns * 3 / 4);
         reach /= 2)
        shown = window_before(text, offset, reach, columns);
    return shown;
}

static size_t digits_in(uint64_t number)
{
    size_t digits = 1;
    while ((number /= 10) > 0)
        digits++;
    return digits;
}

/* `line` is 0 for a row with no number. */
static void put_gutter(tw_buffer *out, const cli_run *run, size_t width, uint64_t line, char bar)
{
    cli_put_style(run, out, CLI_DIM);
    cli_put_repeated(out, ' ', width - (line ? digits_in(line) : 0));
    if (line)
        tw_put_number(out, line);
    tw_put(out, (tw_string){(char[]){' ', bar, ' '}, 3});
    cli_put_style(run, out, CLI_PLAIN);
}

static void put_source(tw_buffer *out, tw_string text, window shown)
{
    tw_put_text(out, shown.cut_before ? ELLIPSIS : "");
    for (size_t at = shown.start; at < shown.end;) {
        const char *tab = memchr(text.data + at, '\t', shown.end - at);
        size_t stop = tab ? (size_t)(tab - text.data) : shown.end;
        tw_put_visible(out, (tw_string){text.data + at, stop - at});
        if (tab)
            cli_put_repeated(out, ' ', TAB_WIDTH - column_of(text, shown, stop) % TAB_WIDTH);
        at = stop + 1;
    }
    tw_put_text(out, shown.cut_after ? ELLIPSIS "\n" : "\n");
}

static void put_marks(tw_buffer *out, tw_string text, window shown, tw_span span, size_t caret)
{
    size_t first = column_of(text, shown, span.start);
    size_t end = column_of(text, shown, span.end);
    size_t point = column_of(text, shown, caret);
    cli_put_repeated(out, ' ', first);
    cli_put_repeated(out, '~', point - first);
    tw_put_byte(out, '^');
    cli_put_repeated(out, '~', end - tw_min(end, point + 1));
}

static cli_style style_of(tw_severity severity)
{
    return severity == TW_SEVERITY_ERROR     ? CLI_RED
           : severity == TW_SEVERITY_WARNING ? CLI_YELLOW
                                             : CLI_CYAN;
}

void lint_put_gnu(tw_buffer *out, const lint_input *input, const tw_finding *finding)
{
    const cli_run *run = input->run;
    cli_put_style(run, out, CLI_BOLD);
    tw_put_visible(out, tw_string_of(input->path));
    tw_put_byte(out, ':');
    tw_put_number(out, finding->position.line);
    tw_put_byte(out, ':');
    tw_put_number(out, finding->position.column);
    tw_put_text(out, ": ");
    cli_put_styled(run, out, style_of(finding->severity),
                   tw_string_of(tw_severity_name(finding->severity)));
    tw_put_text(out, ": ");
    cli_put_styled(run, out, CLI_BOLD, tw_string_of(finding->message));
    tw_put_text(out, " [");
    tw_put_text(out, finding->code);
    tw_put_text(out, "]\n");
}

static void put_related(tw_buffer *out, const lint_input *input, const tw_finding *finding,
                        window shown, size_t gutter)
{
    tw_string text = input->text;
    size_t offset = finding->related.offset;
    if (offset < shown.start || offset >= shown.end) {
        shown = choose_window(input, finding->related, gutter);
        put_gutter(out, input->run, gutter, finding->related.line, '|');
        put_source(out, text, shown);
    }
    size_t first = column_of(text, shown, offset);
    put_gutter(out, input->run, gutter, 0, '|');
    cli_put_style(input->run, out, CLI_BLUE);
    cli_put_repeated(out, ' ', first);
    cli_put_repeated(out, '-',
                     tw_max(column_of(text, shown, finding->related_span.end) - first, 1));
    tw_put_byte(out, ' ');
    tw_put_text(out, finding->related_message);
    cli_put_style(input->run, out, CLI_PLAIN);
    tw_put_byte(out, '\n');
}

static void put_note(tw_buffer *out, const cli_run *run, size_t gutter, const char *lead,
                     const char *words)
{
    put_gutter(out, run, gutter, 0, '=');
    tw_put_text(out, lead);
    tw_put_text(out, words);
    tw_put_byte(out, '\n');
}

void lint_put_text(tw_buffer *out, const lint_input *input, const tw_finding *finding)
{
    const cli_run *run = input->run;
    size_t gutter =
        tw_max(NUMBER_WIDTH, digits_in(tw_max(finding->position.line, finding->related.line)));
    size_t offset = finding->position.offset;
    window shown = choose_window(input, finding->position, gutter);

    lint_put_gnu(out, input, finding);
    put_gutter(out, run, gutter, finding->position.line, '|');
    put_source(out, input->text, shown);
    put_gutter(out, run, gutter, 0, '|');
    cli_put_style(run, out, style_of(finding->severity));
    put_marks(out, input->text, shown, finding->span, offset);
    cli_put_style(run, out, CLI_PLAIN);
    tw_put_byte(out, '\n');
    if (finding->related.line)
        put_related(out, input, finding, shown, gutter);
    if (finding->conditional)
        put_note(out, run, gutter, "",
                 "this is so for only some outcomes of the template's conditions");
    put_note(out, run, gutter, "a browser ", finding->effect);
    put_note(out, run, gutter, "fix: ", finding->fix);
    tw_suggestion suggestion = lint_suggestion(out, input);
    if (suggestion.count > 0 && (!suggestion.is_certain || input->was_fixed)) {
        put_gutter(out, run, gutter, 0, '=');
        tw_put_text(out, "suggestion: ");
        lint_put_edits_in_words(out, input, suggestion);
        tw_put_byte(out, '\n');
    }
    tw_put_byte(out, '\n');
}

tw_status lint_put_explanation(tw_buffer *out, lint_input *input, tw_lint_rule rule)
{
    tw_lint_rule_info info = tw_lint_rule_describe(rule);
    cli_put_styled(input->run, out, CLI_BOLD, tw_string_of(info.code));
    tw_put_text(out, " (");
    tw_put_text(out, tw_severity_name(info.severity));
    tw_put_text(out,
                tw_lint_defaults().enabled[rule] ? ")\n" : "; off unless --enable names it)\n");
    tw_put_text(out, info.summary);
    tw_put_text(out, "\n\n");
    input->text = info.example;
    tw_status status =
        tw_linter_check(input->linter, info.example.data, info.example.len,
                        tw_template_detect(NULL, info.example.data, info.example.len));
    for (const tw_finding *finding; (finding = tw_linter_next(input->linter));)
        if (finding->rule == rule)
            lint_put_text(out, input, finding);
    return status;
}
