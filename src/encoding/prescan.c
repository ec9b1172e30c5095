#include "encoding/prescan.h"

#include "base/ascii.h"

typedef struct prescan_cursor {
    const char *at;
    const char *end;
} prescan_cursor;

static prescan_cursor cursor_over(tw_string bytes)
{
    return (prescan_cursor){bytes.data, bytes.data + bytes.len};
}

static tw_string since(const char *start, const prescan_cursor *in)
{
    return (tw_string){start, (size_t)(in->at - start)};
}

/* The byte `ahead` places on, or NUL past the end. */
static char peek_byte(const prescan_cursor *in, size_t ahead)
{
    return (char)((size_t)(in->end - in->at) > ahead ? in->at[ahead] : '\0');
}

static bool looking_at(const prescan_cursor *in, tw_string text)
{
    return (size_t)(in->end - in->at) >= text.len &&
           tw_equal_ignoring_case((tw_string){in->at, text.len}, text);
}

static bool take_byte(prescan_cursor *in, char byte)
{
    bool found = in->at < in->end && *in->at == byte;
    in->at += found;
    return found;
}

static void take_spaces(prescan_cursor *in)
{
    while (tw_is_space(peek_byte(in, 0)))
        in->at++;
}

/* Moves to the next whitespace or byte of `stops`. */
static void skip_word(prescan_cursor *in, const char *stops)
{
    while (in->at < in->end && !tw_is_space(*in->at) && !(*in->at && strchr(stops, *in->at)))
        in->at++;
}

/* Moves past the next `text`, matched exactly, or else to the end. */
static bool skip_past(prescan_cursor *in, tw_string text)
{
    for (; (size_t)(in->end - in->at) >= text.len; in->at++) {
        if (memcmp(in->at, text.data, text.len) == 0) {
            in->at += text.len;
            return true;
        }
    }
    in->at = in->end;
    return false;
}

static bool at_quote(const prescan_cursor *in)
{
    return peek_byte(in, 0) == '"' || peek_byte(in, 0) == '\'';
}

/* Reads from an opening quote to its partner. False if there is none. */
static bool read_quoted(prescan_cursor *in, tw_string *inside)
{
    const char *quote = in->at++;
    if (!skip_past(in, (tw_string){quote, 1}))
        return false;
    *inside = (tw_string){quote + 1, (size_t)(in->at - quote) - 2};
    return true;
}

/* A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
static tw_encoding byte_wide_encoding(tw_string label)
{
    tw_encoding encoding = tw_encoding_from_label(label.data, label.len);
    bool wide = encoding == TW_ENCODING_UTF_16BE || encoding == TW_ENCODING_UTF_16LE;
    return wide ? TW_ENCODING_UTF_8 : encoding;
}

tw_encoding tw_meta_charset_encoding(tw_string label)
{
    tw_encoding encoding = byte_wide_encoding(label);
    return encoding == TW_ENCODING_X_USER_DEFINED ? TW_ENCODING_WINDOWS_1252 : encoding;
}

tw_encoding tw_meta_content_encoding(tw_string content)
{
    const tw_string keyword = TW_LITERAL("charset");
    prescan_cursor in = cursor_over(content);
    do {
        while (in.at < in.end && !looking_at(&in, keyword))
            in.at++;
        if (in.at == in.end)
            return TW_ENCODING_NONE;
        in.at += keyword.len;
        take_spaces(&in);
    } while (!take_byte(&in, '='));
    take_spaces(&in);

    tw_string label;
    if (at_quote(&in))
        return read_quoted(&in, &label) ? tw_meta_charset_encoding(label) : TW_ENCODING_NONE;
    const char *start = in.at;
    skip_word(&in, ";");
    return tw_meta_charset_encoding(since(start, &in));
}

/* "Get an attribute". False at the end of the tag or of the bytes. */
static bool get_attribute(prescan_cursor *in, tw_string *name, tw_string *value)
{
    do
        take_spaces(in);
    while (take_byte(in, '/'));
    if (in->at == in->end || *in->at == '>')
        return false;

    const char *start = in->at++; /* even `=` may begin a name */
    skip_word(in, "=/>");
    *name = since(start, in);
    *value = TW_LITERAL("");
    take_spaces(in);
    if (!take_byte(in, '='))
        return true;
    take_spaces(in);
    if (at_quote(in))
        return read_quoted(in, value);
    start = in->at;
    skip_word(in, ">");
    *value = since(start, in);
    return true;
}

static void keep_first_value(tw_string *kept, tw_string name, tw_string wanted, tw_string value)
{
    if (!kept->data && tw_equal_ignoring_case(name, wanted))
        *kept = value;
}

static tw_encoding read_meta(prescan_cursor *in)
{
    tw_string charset = {0};
    tw_string pragma = {0};
    tw_string content = {0};
    for (tw_string name, value; get_attribute(in, &name, &value);) {
        keep_first_value(&charset, name, TW_LITERAL("charset"), value);
        keep_first_value(&pragma, name, TW_LITERAL("http-equiv"), value);
        keep_first_value(&content, name, TW_LITERAL("content"), value);
    }
    if (in->at == in->end)
        return TW_ENCODING_NONE;
    if (charset.data)
        return tw_meta_charset_encoding(charset);
    if (content.data && tw_equal_ignoring_case(pragma, TW_LITERAL("content-type")))
        return tw_meta_content_encoding(content);
    return TW_ENCODING_NONE;
}

static void skip_tag(prescan_cursor *in)
{
    tw_string name;
    tw_string value;
    skip_word(in, ">");
    while (get_attribute(in, &name, &value)) {
    }
}

/* Most snippets have none, and this is far quicker than reading their tags. */
static bool mentions_meta(tw_string bytes)
{
    prescan_cursor in = cursor_over(bytes);
    while (in.at < in.end && (in.at = memchr(in.at, '<', (size_t)(in.end - in.at)))) {
        in.at++;
        if (looking_at(&in, TW_LITERAL("meta")))
            return true;
    }
    return false;
}

tw_encoding tw_prescan_meta(tw_string bytes)
{
    if (!mentions_meta(bytes))
        return TW_ENCODING_NONE;
    prescan_cursor in = cursor_over(bytes);
    while (skip_past(&in, TW_LITERAL("<"))) {
        char first = peek_byte(&in, 0);
        if (looking_at(&in, TW_LITERAL("!--"))) {
            skip_past(&in, TW_LITERAL("-->")); /* the dashes may be the opening ones */
        } else if (looking_at(&in, TW_LITERAL("meta")) &&
                   (tw_is_space(peek_byte(&in, 4)) || peek_byte(&in, 4) == '/')) {
            in.at += 4;
            tw_encoding encoding = read_meta(&in);
            if (encoding != TW_ENCODING_NONE)
                return encoding;
        } else if (tw_is_alpha(peek_byte(&in, first == '/'))) {
            skip_tag(&in);
        } else if (first == '!' || first == '/' || first == '?') {
            skip_past(&in, TW_LITERAL(">"));
        }
    }
    return TW_ENCODING_NONE;
}

static void skip_spaces_and_controls(prescan_cursor *in)
{
    while (in->at < in->end && (unsigned char)*in->at <= ' ')
        in->at++;
}

tw_encoding tw_prescan_xml_declaration(tw_string bytes)
{
    prescan_cursor in = cursor_over(bytes);
    if (bytes.len < 5 || memcmp(bytes.data, "<?xml", 5) != 0 || !skip_past(&in, TW_LITERAL(">")))
        return TW_ENCODING_NONE;
    in = cursor_over(since(bytes.data, &in));

    skip_past(&in, TW_LITERAL("encoding"));
    skip_spaces_and_controls(&in);
    if (!take_byte(&in, '='))
        return TW_ENCODING_NONE;
    skip_spaces_and_controls(&in);
    tw_string label;
    if (!at_quote(&in) || !read_quoted(&in, &label))
        return TW_ENCODING_NONE;
    for (size_t i = 0; i < label.len; i++)
        if ((unsigned char)label.data[i] <= ' ')
            return TW_ENCODING_NONE;
    return byte_wide_encoding(label);
}
