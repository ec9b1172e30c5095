/* Splitting and filtering character tokens. The standard takes one character at a time, while our
 * tokenizer emits whole runs, so a run is split where the rules for its characters differ. */
#include "base/buffer.h"
#include "tagwise/entities.h"
#include "tree/builder.h"

/* Passes over markup for which the tokenizer emits nothing. */
static size_t skip_silent_markup(tw_string source, size_t at)
{
    for (;;) {
        if (tw_has_at(source, at, TW_LITERAL("</>")) || tw_has_at(source, at, TW_LITERAL("]]>")))
            at += 3;
        else if (tw_has_at(source, at, TW_LITERAL("<![CDATA[")))
            at += 9;
        else
            return at;
    }
}

/* Passes over the source of one whitespace character: itself, CRLF or a reference. */
static size_t skip_space(tw_string source, size_t at)
{
    at = skip_silent_markup(source, at);
    if (!tw_has_at(source, at, TW_LITERAL("&")))
        return tw_min(source.len, at + 1 + tw_has_at(source, at, TW_LITERAL("\r\n")));
    return at + tw_decode_reference(source.data + at, source.len - at, TW_IN_TEXT).len;
}

uint64_t tw_offset_after_spaces(const tw_builder *b, const tw_token *text, size_t count)
{
    if (count == text->data.len)
        return text->span.end;
    tw_string source = tw_tokenizer_source(b->tokenizer, text->span);
    size_t at = 0;
    for (; count > 0 && source.data; count--)
        at = skip_space(source, at);
    return text->span.start + at;
}

tw_token tw_take_spaces(tw_builder *b, size_t count)
{
    tw_token spaces = *b->token;
    b->rest = spaces;
    b->token = &b->rest;
    spaces.span.end = b->rest.span.start = tw_offset_after_spaces(b, &spaces, count);
    spaces.data.len = count;
    b->rest.data.data += count;
    b->rest.data.len -= count;
    return spaces;
}

bool tw_consume_leading_spaces(tw_builder *b, tw_space_action action)
{
    size_t count = tw_skip_spaces(b->token->data, 0);
    bool is_all = count == b->token->data.len;
    if (count > 0) {
        tw_token spaces = is_all ? *b->token : tw_take_spaces(b, count);
        if (action == TW_INSERT_SPACES)
            tw_insert_text(b, &spaces);
    }
    return is_all;
}

tw_token tw_filter_text(tw_builder *b, tw_text_filter filter)
{
    tw_token text = *b->token;
    tw_buffer *kept = &b->filtered_text;
    kept->len = 0;
    for (size_t i = 0; i < text.data.len; i++) {
        char c = text.data.data[i];
        if (filter == TW_KEEP_SPACES ? tw_is_space(c) : c != '\0')
            tw_put_byte(kept, c);
        else if (filter == TW_REPLACE_NULLS)
            tw_put(kept, TW_LITERAL("\xEF\xBF\xBD"));
    }
    tw_fail(b, kept->status);
    if (kept->len < text.data.len)
        tw_recover(b, TW_RECOVERY_IGNORED, TW_NO_NODE, TW_NO_NODE);
    text.data = tw_buffer_string(kept);
    text.has_null = false;
    return text;
}
