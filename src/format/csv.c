/* CSV fields: quoting, and guarding against text that a spreadsheet would run as a formula. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "tagwise/format.h"

/* What may stand among the digits of a number without making it a calculation or a reference. */
static bool is_number_mark(uint32_t c)
{
    bool is_currency = c == '$' || (c >= 0xA2 && c <= 0xA5) || (c >= 0x20A0 && c <= 0x20CF);
    bool is_space = c == ' ' || c == 0xA0 || c == 0x2009 || c == 0x202F;
    return c == '.' || c == ',' || c == '\'' || c == 0x2019 || c == '%' || is_currency || is_space;
}

static bool is_exponent(const char *at, const char *end)
{
    if (tw_to_lower(*at++) != 'e')
        return false;
    at += at < end && (*at == '+' || *at == '-');
    const char *digits = at;
    while (at < end && tw_is_digit(*at))
        at++;
    return at > digits && at == end;
}

/* A unit such as "°C" or "km/h". It has nothing that could call a function, name a cell or start a
 * program: no brackets, digits, bars or exclamation marks, in any width. */
static bool is_unit_of_measure(const char *at, const char *end)
{
    for (const char *start = at; at < end;) {
        tw_utf8_char c = tw_utf8_decode(at, (size_t)(end - at));
        bool is_letter = tw_is_alpha(*at) || (c.code_point > 0xA0 && c.code_point < 0xFE00);
        if (!is_letter && (at == start || (*at != ' ' && *at != '.' && *at != '/')))
            return false;
        at += c.len;
    }
    return true;
}

static bool is_unsigned_number(const char *at, const char *end)
{
    bool has_digit = false;
    while (at < end) {
        tw_utf8_char c = tw_utf8_decode(at, (size_t)(end - at));
        if (tw_is_digit(*at))
            has_digit = true;
        else if (!is_number_mark(c.code_point))
            return has_digit &&
                   ((tw_is_digit(at[-1]) && is_exponent(at, end)) || is_unit_of_measure(at, end));
        at += c.len;
    }
    return has_digit;
}

static bool is_only_dashes(const char *at, const char *end)
{
    while (at < end && *at == '-')
        at++;
    return at == end;
}

bool tw_csv_is_formula(tw_string text)
{
    size_t blanks = 0;
    while (blanks < text.len && (unsigned char)text.data[blanks] <= ' ')
        blanks++;
    if (blanks == text.len)
        return false;

    const char *end = text.data + text.len;
    tw_utf8_char first = tw_utf8_decode(text.data + blanks, text.len - blanks);
    const char *rest = text.data + blanks + first.len;
    /* East Asian editions of Excel take the full-width signs too. */
    switch (first.code_point) {
    case '=':
    case '@':
    case 0xFF1D:
    case 0xFF20:
        return true;
    case '+':
    case '-':
    case 0xFF0B:
    case 0xFF0D:
        return !is_only_dashes(rest, end) && !is_unsigned_number(rest, end);
    default:
        return false;
    }
}

static const bool is_special[256] = {
    ['"'] = true, ['\n'] = true, ['\r'] = true, ['\t'] = true, [';'] = true, [','] = true};

/* A comma, semicolon or tab is the delimiter of some spreadsheets whatever ours is, and what
 * follows one would start a cell there. */
static bool needs_quotes(tw_string field, char delimiter)
{
    for (size_t i = 0; i < field.len; i++) {
        char c = field.data[i];
        if (TW_LIKELY(!is_special[(unsigned char)c] && c != delimiter))
            continue;
        if ((c != ';' && c != ',') || c == delimiter)
            return true;
        const char *next = field.data + i + 1;
        const char *stop = memchr(next, c, field.len - i - 1);
        if (tw_csv_is_formula((tw_string){next, stop ? (size_t)(stop - next) : field.len - i - 1}))
            return true;
    }
    return false;
}

static void put_doubling_quotes(tw_buffer *out, tw_string text)
{
    const char *quote;
    while (text.len > 0 && (quote = memchr(text.data, '"', text.len))) {
        size_t len = (size_t)(quote - text.data) + 1;
        tw_put(out, (tw_string){text.data, len});
        tw_put_byte(out, '"');
        text = (tw_string){text.data + len, text.len - len};
    }
    tw_put(out, text);
}

static TW_NOINLINE void put_any_field(tw_buffer *out, tw_string field, bool is_alone,
                                      char delimiter, bool verbatim)
{
    bool guarded = !verbatim && tw_csv_is_formula(field);
    /* Readers skip a blank line, so a record of one empty field is written as "". */
    bool quoted = needs_quotes(field, delimiter) || (is_alone && field.len == 0) ||
                  (guarded && delimiter == '\'');
    if (quoted)
        tw_put_byte(out, '"');
    if (guarded)
        tw_put_byte(out, '\'');
    if (quoted) {
        put_doubling_quotes(out, field);
        tw_put_byte(out, '"');
    } else {
        tw_put(out, field);
    }
}

/* Most fields are a few ordinary bytes, which one loop can check and copy. */
static bool put_plain_field(tw_buffer *out, tw_string field, char delimiter)
{
    if (field.len == 0 || !tw_is_alnum(field.data[0]) || !tw_buffer_room(out, field.len))
        return false;
    char *to = out->data + out->len;
    for (size_t i = 0; i < field.len; i++) {
        char c = field.data[i];
        if (is_special[(unsigned char)c] || c == delimiter)
            return false;
        to[i] = c;
    }
    out->len += field.len;
    return true;
}

tw_status tw_csv_write_field(tw_string field, size_t index, size_t count,
                             const tw_csv_options *options, tw_buffer *out)
{
    char delimiter = (char)(options && options->delimiter ? options->delimiter : ',');
    if (!put_plain_field(out, field, delimiter))
        put_any_field(out, field, count == 1, delimiter, options && options->verbatim);
    tw_put_byte(out, (char)(index + 1 < count ? delimiter : '\n'));
    return out->status;
}

tw_status tw_csv_write_record(const tw_string *fields, size_t count, const tw_csv_options *options,
                              tw_buffer *out)
{
    for (size_t i = 0; i < count; i++)
        tw_csv_write_field(fields[i], i, count, options, out);
    return out->status;
}
