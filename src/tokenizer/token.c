/* The public calls that examine a token, and its short rendering. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "tokenizer/machine.h"

const char *tw_known_tag_name(uint8_t tag)
{
    return tag > 0 && tag < TW_TAG_COUNT ? tw_tag_name(tag).data : NULL;
}

tw_state tw_content_state(uint8_t tag, bool scripting)
{
    return tag < TW_TAG_COUNT ? tw_tag_content_state(tag, scripting) : TW_STATE_DATA;
}

bool tw_token_is_start(const tw_token *token, const char *name)
{
    return token->type == TW_TOKEN_START_TAG &&
           tw_equal_ignoring_case(token->name, tw_string_of(name));
}

bool tw_token_is_end(const tw_token *token, const char *name)
{
    return token->type == TW_TOKEN_END_TAG &&
           tw_equal_ignoring_case(token->name, tw_string_of(name));
}

const tw_attribute *tw_token_attribute(const tw_token *token, const char *name)
{
    tw_string wanted = tw_string_of(name);
    for (size_t i = 0; i < token->attribute_count; i++)
        if (tw_equal_ignoring_case(token->attributes[i].name, wanted))
            return &token->attributes[i];
    return NULL;
}

static tw_string identifier(const tw_token *token, size_t which)
{
    return token->type == TW_TOKEN_DOCTYPE ? token->attributes[which].value : (tw_string){NULL, 0};
}

tw_string tw_token_public_id(const tw_token *token)
{
    return identifier(token, TW_PUBLIC_ID);
}

tw_string tw_token_system_id(const tw_token *token)
{
    return identifier(token, TW_SYSTEM_ID);
}

const char *tw_token_type_name(tw_token_type type)
{
    static const char *const names[] = {
        "character", "start-tag", "end-tag", "comment", "processing-instruction", "doctype", "eof"};
    return (size_t)type < TW_COUNT_OF(names) ? names[type] : "unknown";
}

static void put_visible(tw_buffer *out, tw_string text)
{
    static const char hex[] = "0123456789abcdef";
    for (size_t at = 0; at < text.len;) {
        tw_utf8_char c = tw_utf8_decode(text.data + at, text.len - at);
        uint32_t point = c.code_point;
        if (point >= ' ' && point < 0x7F && point != '\'' && point != '\\') {
            tw_put_byte(out, (char)point);
        } else if (point == '\n' || point == '\t' || point == '\r') {
            tw_put_text(out, point == '\n' ? "\\n" : point == '\t' ? "\\t" : "\\r");
        } else if (tw_is_control(point)) {
            tw_put(out,
                   (tw_string){(const char[]){'\\', 'x', hex[point / 16], hex[point % 16]}, 4});
        } else {
            if (point == '\'' || point == '\\')
                tw_put_byte(out, '\\');
            tw_put_code_point(out, point);
        }
        at += c.len;
    }
}

tw_status tw_token_to_string(const tw_token *token, tw_buffer *out)
{
    tw_put_byte(out, '<');
    tw_put_text(out, tw_token_type_name(token->type));
    if (token->name.len > 0) {
        tw_put_byte(out, ' ');
        put_visible(out, token->name);
    }
    if (token->type == TW_TOKEN_CHARACTER || token->type == TW_TOKEN_COMMENT ||
        token->type == TW_TOKEN_PROCESSING_INSTRUCTION) {
        tw_put_text(out, " '");
        put_visible(out, token->data);
        tw_put_byte(out, '\'');
    }
    tw_put_byte(out, '>');
    return out->status;
}
