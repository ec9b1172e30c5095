/* The functions here take the bytes that are still unread, and shorten them as they read. */
#include "encoding/prescan.h"

#include "base/bytes.h"
#include "base/search.h"
#include "encoding/converter.h"

static tw_string take_bytes(tw_string *in, size_t len)
{
    tw_string taken = {in->data, tw_min(len, in->len)};
    *in = tw_after(*in, taken.len);
    return taken;
}

static bool take_byte(tw_string *in, char byte)
{
    return take_bytes(in, tw_byte_at(*in, 0) == byte).len > 0;
}

static void take_spaces(tw_string *in)
{
    take_bytes(in, tw_skip_spaces(*in, 0));
}

/* Takes `least` bytes, and then those up to whitespace or a byte of `stops`. */
static tw_string take_until_stop(tw_string *in, size_t least, const char *stops)
{
    size_t len = least;
    while (len < in->len && !tw_is_space(in->data[len]) && !tw_is_one_of(in->data[len], stops))
        len++;
    return take_bytes(in, len);
}

/* Moves past the next `text`, which has no letters, or else to the end. */
static void skip_past(tw_string *in, const char *text)
{
    take_bytes(in, tw_find_text(*in, 0, text) + strlen(text));
}

/* Reads from an opening quote to its partner. False, with nothing left, if there is none. */
static bool read_quoted(tw_string *in, tw_string *inside)
{
    const char quote[] = {*take_bytes(in, 1).data, '\0'};
    *inside = take_bytes(in, tw_find_text(*in, 0, quote));
    return take_byte(in, quote[0]);
}

/* A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
static tw_encoding byte_wide_encoding(tw_string label)
{
    tw_encoding encoding = tw_encoding_from_label(label.data, label.len);
    return tw_is_utf16(encoding) ? TW_ENCODING_UTF_8 : encoding;
}

tw_encoding tw_meta_charset_encoding(tw_string label)
{
    tw_encoding encoding = byte_wide_encoding(label);
    return encoding == TW_ENCODING_X_USER_DEFINED ? TW_ENCODING_WINDOWS_1252 : encoding;
}

tw_encoding tw_meta_content_encoding(tw_string content)
{
    do {
        while (content.len > 0 && !tw_stands_at(content, 0, "charset"))
            take_bytes(&content, 1);
        if (content.len == 0)
            return TW_ENCODING_NONE;
        take_bytes(&content, strlen("charset"));
        take_spaces(&content);
    } while (!take_byte(&content, '='));
    take_spaces(&content);

    tw_string label;
    if (tw_is_quote(tw_byte_at(content, 0)))
        return read_quoted(&content, &label) ? tw_meta_charset_encoding(label) : TW_ENCODING_NONE;
    return tw_meta_charset_encoding(take_until_stop(&content, 0, ";"));
}

/* "Get an attribute". False at the end of the tag or of the bytes. */
static bool get_attribute(tw_string *in, tw_string *name, tw_string *value)
{
    do
        take_spaces(in);
    while (take_byte(in, '/'));
    if (in->len == 0 || in->data[0] == '>')
        return false;

    *name = take_until_stop(in, 1, "=/>"); /* even `=` may begin a name */
    *value = TW_LITERAL("");
    take_spaces(in);
    if (!take_byte(in, '='))
        return true;
    take_spaces(in);
    if (tw_is_quote(tw_byte_at(*in, 0)))
        return read_quoted(in, value);
    *value = take_until_stop(in, 0, ">");
    return true;
}

/* Reads any tag's attributes, and returns the encoding that they would declare in a `meta`. */
static tw_encoding read_declaration(tw_string *in)
{
    tw_string charset = {0};
    tw_string pragma = {0};
    tw_string content = {0};
    for (tw_string name, value; get_attribute(in, &name, &value);) {
        if (!charset.data && tw_equal_ignoring_case(name, TW_LITERAL("charset")))
            charset = value;
        if (!pragma.data && tw_equal_ignoring_case(name, TW_LITERAL("http-equiv")))
            pragma = value;
        if (!content.data && tw_equal_ignoring_case(name, TW_LITERAL("content")))
            content = value;
    }
    if (in->len == 0)
        return TW_ENCODING_NONE;
    if (charset.data)
        return tw_meta_charset_encoding(charset);
    if (content.data && tw_equal_ignoring_case(pragma, TW_LITERAL("content-type")))
        return tw_meta_content_encoding(content);
    return TW_ENCODING_NONE;
}

tw_encoding tw_prescan_meta(tw_string bytes)
{
    /* Most snippets have none, and this is far quicker than reading their tags. */
    if (tw_find_text(bytes, 0, "<meta") == bytes.len)
        return TW_ENCODING_NONE;
    while (bytes.len > 0) {
        skip_past(&bytes, "<");
        char first = tw_byte_at(bytes, 0);
        if (tw_stands_at(bytes, 0, "!--")) {
            skip_past(&bytes, "-->"); /* the dashes may be the opening ones */
        } else if (tw_is_alpha(tw_byte_at(bytes, first == '/'))) {
            char after = tw_byte_at(bytes, strlen("meta"));
            bool is_meta = tw_stands_at(bytes, 0, "meta") && (tw_is_space(after) || after == '/');
            take_until_stop(&bytes, 0, is_meta ? "/" : ">");
            tw_encoding encoding = read_declaration(&bytes);
            if (is_meta && encoding != TW_ENCODING_NONE)
                return encoding;
        } else if (tw_is_one_of(first, "!/?")) {
            skip_past(&bytes, ">");
        }
    }
    return TW_ENCODING_NONE;
}

static void skip_spaces_and_controls(tw_string *in)
{
    while (in->len > 0 && (unsigned char)in->data[0] <= ' ')
        take_bytes(in, 1);
}

tw_encoding tw_prescan_xml_declaration(tw_string bytes)
{
    if (!tw_has_at(bytes, 0, TW_LITERAL("<?xml")) || !tw_cut_at(&bytes, '>').data)
        return TW_ENCODING_NONE;
    while (bytes.len > 0 && !tw_has_at(bytes, 0, TW_LITERAL("encoding")))
        take_bytes(&bytes, 1);
    take_bytes(&bytes, strlen("encoding"));
    skip_spaces_and_controls(&bytes);
    if (!take_byte(&bytes, '='))
        return TW_ENCODING_NONE;
    skip_spaces_and_controls(&bytes);
    tw_string label;
    if (!tw_is_quote(tw_byte_at(bytes, 0)) || !read_quoted(&bytes, &label))
        return TW_ENCODING_NONE;
    for (size_t i = 0; i < label.len; i++)
        if ((unsigned char)label.data[i] <= ' ')
            return TW_ENCODING_NONE;
    return byte_wide_encoding(label);
}
