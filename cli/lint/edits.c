#include "lint/edits.h"

#include "base/buffer.h"
#include "base/search.h"
#include "base/utf8.h"
#include "records.h"
#include "terminal.h"

enum { LONGEST_QUOTE = 40, MOST_IN_WORDS = 4 };

tw_suggestion lint_suggestion(tw_buffer *out, const lint_input *input)
{
    tw_suggestion suggestion;
    if (tw_linter_suggest(input->linter, &suggestion) != TW_OK)
        out->status = TW_NO_MEMORY;
    return suggestion;
}

/* Line breaks and indentation at its ends are left out. */
static void put_quoted(tw_buffer *out, const char *lead, tw_string text)
{
    size_t start = tw_skip_spaces(text, 0);
    if (start == text.len || (start == 1 && text.data[0] == ' '))
        start = 0;
    size_t end = start;
    while (end < text.len && !tw_is_line_break(text.data[end]) &&
           (end - start < LONGEST_QUOTE || tw_utf8_is_continuation(text.data[end])))
        end++;
    tw_put_text(out, lead);
    tw_put_byte(out, '\'');
    tw_put_visible(out, tw_between(text, start, end));
    tw_put_text(out, tw_skip_spaces(text, end) < text.len ? "…'" : "'");
}

void lint_put_edits_in_words(tw_buffer *out, const lint_input *input, tw_suggestion suggestion)
{
    for (size_t i = 0; i < tw_min(suggestion.count, MOST_IN_WORDS); i++) {
        const tw_splice *splice = &suggestion.splices[i];
        tw_string old = tw_between(input->text, splice->span.start, splice->span.end);
        tw_put_text(out, i > 0 ? ", and " : "");
        if (old.len > 0)
            put_quoted(out, splice->text.len > 0 ? "replace " : "delete ", old);
        if (splice->text.len > 0)
            put_quoted(out, old.len > 0 ? " with " : "insert ", splice->text);
        tw_position place = tw_linter_locate(input->linter, splice->span.start);
        tw_put_text(out, " at ");
        tw_put_number(out, place.line);
        tw_put_byte(out, ':');
        tw_put_number(out, place.column);
    }
    tw_put_text(out, suggestion.count > MOST_IN_WORDS ? ", and so on" : "");
}

void lint_put_edits_jsonl(tw_buffer *out, const lint_input *input)
{
    tw_suggestion suggestion = lint_suggestion(out, input);
    for (size_t i = 0; i < suggestion.count; i++) {
        const tw_splice *splice = &suggestion.splices[i];
        tw_position place = tw_linter_locate(input->linter, splice->span.start);
        tw_put_text(out, i == 0 ? ",\"edits\":[{" : ",{");
        cli_put_number_member(out, "\"line\":", place.line);
        cli_put_number_member(out, ",\"column\":", place.column);
        cli_put_number_member(out, ",\"start\":", splice->span.start);
        cli_put_number_member(out, ",\"end\":", splice->span.end);
        cli_put_string_member(out, ",\"text\":", splice->text);
        tw_put_text(out, i + 1 < suggestion.count ? "}" : "}]");
    }
}
