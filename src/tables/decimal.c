/* Reads the numbers in cells. */
#include "base/ascii.h"
#include "base/utf8.h"
#include "tagwise/tables.h"

typedef struct decimal_scanner {
    const char *at;
    const char *end;
    uint64_t digits; /* as one number; it wraps only if there are too many to accept */
} decimal_scanner;

static size_t take_decimal_digits(decimal_scanner *in)
{
    const char *start = in->at;
    for (; in->at < in->end && tw_is_digit(*in->at); in->at++)
        in->digits = in->digits * 10 + (uint64_t)(*in->at - '0');
    return (size_t)(in->at - start);
}

static bool is_group_separator(uint32_t c, char mark)
{
    return c == (mark == '.' ? ',' : '.') || c == ' ' || c == 0xA0 || c == 0x2009 || c == 0x202F ||
           c == '\'' || c == 0x2019;
}

/* Reads groups of three digits, each after the same separator. Returns the number of digits, or
 * SIZE_MAX if the text is not such groups. */
static size_t take_digit_groups(decimal_scanner *in, char mark)
{
    size_t count = 0;
    uint32_t separator = 0;
    while (in->at < in->end && *in->at != mark) {
        tw_utf8_char c = tw_utf8_decode(in->at, (size_t)(in->end - in->at));
        in->at += c.len;
        bool fits = count == 0 ? is_group_separator(c.code_point, mark) : c.code_point == separator;
        if (!fits || take_decimal_digits(in) != 3)
            return SIZE_MAX;
        separator = c.code_point;
        count += 3;
    }
    return count;
}

bool tw_parse_decimal(tw_string text, char mark, tw_decimal *decimal)
{
    if (text.len == 0)
        return false;
    bool negative = text.data[0] == '-';
    decimal_scanner in = {text.data + negative, text.data + text.len, 0};
    bool starts_with_zero = in.at < in.end && *in.at == '0';
    size_t whole = take_decimal_digits(&in);
    size_t grouped = mark && whole >= 1 && whole <= 3 ? take_digit_groups(&in, mark) : 0;
    if (whole == 0 || grouped == SIZE_MAX || (starts_with_zero && whole + grouped > 1))
        return false;

    size_t places = 0;
    if (in.at < in.end) {
        if (*in.at++ != (mark ? mark : '.'))
            return false;
        places = take_decimal_digits(&in);
        if (places == 0 || in.at < in.end)
            return false;
    }
    size_t digits = whole + grouped + places - starts_with_zero;
    if (digits > TW_DECIMAL_MAX_DIGITS || (negative && in.digits == 0))
        return false;

    /* Both are exact, so the quotient is the nearest double. */
    double scale = 1;
    for (size_t i = 0; i < places; i++)
        scale *= 10;
    double value = (double)in.digits / scale;
    *decimal =
        (tw_decimal){negative ? -value : value, (unsigned)digits, (unsigned)places, grouped > 0};
    return true;
}
