#include "tables/figures.h"

#include "base/search.h"
#include "base/utf8.h"

static tw_utf8_char figure_character_at(tw_string text, size_t at)
{
    return at < text.len ? tw_utf8_decode(text.data + at, text.len - at) : (tw_utf8_char){0};
}

static bool is_figure_space(uint32_t c)
{
    return c == ' ' || c == 0xA0 || c == 0x2007 || c == 0x2009 || c == 0x202F;
}

/* Spaces of any width, and marks that have none. */
static bool is_padding(uint32_t c)
{
    return is_figure_space(c) || (c >= 0x2000 && c <= 0x200F) || c == 0x2060 || c == 0x3000 ||
           c == 0xFEFF || c == '\t' || c == '\n';
}

tw_string tw_without_padding(tw_string text)
{
    size_t start = 0;
    while (start < text.len && !tw_is_alnum(text.data[start]) &&
           is_padding(figure_character_at(text, start).code_point))
        start += figure_character_at(text, start).len;
    while (text.len > start && !tw_is_alnum(text.data[text.len - 1])) {
        size_t last = tw_utf8_start(text, text.len - 1);
        if (last < start || !is_padding(figure_character_at(text, last).code_point))
            break;
        text.len = last;
    }
    return tw_between(text, start, text.len);
}

/* ---- Signs and units ---- */

static bool is_currency_sign(uint32_t c)
{
    return c == '$' || (c >= 0xA2 && c <= 0xA5) || (c >= 0x20A0 && c <= 0x20CF) || c == 0x0E3F ||
           c == 0xFFE5 || c == 0x5186 || c == 0x5143 || c == 0xC6D0;
}

size_t tw_currency_length(tw_string text, size_t at)
{
    static const char *const words[] = {"zł", "Kč", "руб.", "руб", "грн", "kr.", "kr", "Ft", "lei"};
    static const char codes[] = "usd eur gbp chf jpy cny rmb cad aud nzd hkd sgd inr brl mxn sek "
                                "nok dkk pln czk huf ron rub zar krw";
    size_t capitals = 0;
    while (capitals < 4 && tw_is_upper(tw_byte_at(text, at + capitals)))
        capitals++;
    tw_utf8_char c = figure_character_at(text, at + capitals);
    if (capitals == 0 ? is_currency_sign(c.code_point) : capitals < 3 && c.code_point == '$')
        return capitals + c.len; /* as in US$ */
    if (capitals == 3)
        return tw_is_listed(tw_between(text, at, at + 3), codes) ? 3 : 0;
    for (size_t i = 0; i < TW_COUNT_OF(words); i++)
        if (tw_byte_at(text, at) == words[i][0] && tw_has_at(text, at, tw_string_of(words[i])))
            return strlen(words[i]);
    return 0;
}

/* Returns whether `flag` was still unset. */
static bool set_once(bool *flag)
{
    bool was_set = *flag;
    *flag = true;
    return !was_set;
}

/* Takes signs, units and one `bracket` from `at` on, each once, and returns where they end. */
static size_t take_affixes(tw_string text, size_t at, char bracket, bool *has_bracket,
                           tw_figure *figure)
{
    bool after_space = false;
    while (at < text.len && !tw_is_digit(text.data[at])) {
        tw_utf8_char c = figure_character_at(text, at);
        size_t len = c.len;
        bool is_space = is_figure_space(c.code_point);
        bool fits = true;
        if (is_space) {
            fits = !after_space;
        } else if (c.code_point == (uint32_t)bracket) {
            fits = set_once(has_bracket);
        } else if (c.code_point == '-' || c.code_point == 0x2212 || c.code_point == 0x2013) {
            fits = set_once(&figure->has_minus);
        } else if (c.code_point == '+') {
            fits = bracket == '(' && set_once(&figure->has_plus);
        } else if (c.code_point == '%') {
            fits = set_once(&figure->has_percent);
        } else {
            len = figure->currency.len > 0 ? 0 : tw_currency_length(text, at);
            fits = len > 0;
            if (fits)
                figure->currency = tw_between(text, at, at + len);
        }
        if (!fits)
            break;
        after_space = is_space;
        at += len;
    }
    return at;
}

static bool is_digit_separator(uint32_t c)
{
    return c == '.' || c == ',' || c == '\'' || c == 0x2019 || is_figure_space(c);
}

static size_t end_of_figure_digits(tw_string text, size_t at)
{
    while (at < text.len) {
        if (tw_is_digit(text.data[at])) {
            at++;
            continue;
        }
        tw_utf8_char c = figure_character_at(text, at);
        if (!is_digit_separator(c.code_point) || !tw_is_digit(tw_byte_at(text, at + c.len)))
            break;
        at += c.len;
    }
    return at;
}

bool tw_split_figure(tw_string text, tw_figure *figure)
{
    *figure = (tw_figure){0};
    text = tw_without_padding(text);
    size_t start = take_affixes(text, 0, '(', &figure->has_brackets, figure);
    size_t end = end_of_figure_digits(text, start);
    if (end == start)
        return false;
    bool minus_leads = figure->has_minus;
    bool closes = false;
    if (take_affixes(text, end, ')', &closes, figure) < text.len)
        return false;
    figure->before = tw_between(text, 0, start);
    figure->digits = tw_between(text, start, end);
    figure->after = tw_between(text, end, text.len);

    /* Banks write a debit as 12,50-. Other dashes after digits open a range, as in 1998–. */
    if (figure->has_minus && !minus_leads &&
        !(text.data[end] == '-' && tw_is_one_of(tw_byte_at(text, end - 3), ".,")))
        return false;
    /* A dash that stands apart is a bullet. */
    if (tw_equal(figure->before, TW_LITERAL("- ")) || tw_equal(figure->before, TW_LITERAL("– ")))
        return false;
    return closes == figure->has_brackets &&
           figure->has_minus + figure->has_plus + figure->has_brackets <= 1 &&
           !(figure->has_percent && figure->currency.len > 0);
}

bool tw_is_placeholder(tw_string text)
{
    enum { LONGEST = 16 };
    text = tw_without_padding(text);
    if (text.len > LONGEST || tw_is_digit(tw_byte_at(text, 0)) ||
        (text.len > strlen("n.a.") && tw_is_alpha(text.data[0])))
        return false;
    bool has_dash = false;
    size_t at = 0;
    while (at < text.len) {
        tw_utf8_char c = figure_character_at(text, at);
        uint32_t point = c.code_point;
        bool is_dash = point == '-' || point == 0x2212 || (point >= 0x2010 && point <= 0x2015) ||
                       point == 0xFF0D || point == 0x2026 || point == '?' || point == '*';
        if (!is_dash && point != '%' && !is_figure_space(point) && !is_currency_sign(point))
            break;
        has_dash |= is_dash;
        at += c.len;
    }
    return at == text.len ? has_dash
                          : tw_is_listed(text, "n/a na n.a. #n/a n/m nm n.m. n/d n.d. k.a. nan "
                                               "null tba tbd .. ...");
}

/* ---- Digits ---- */

typedef struct digit_scanner {
    tw_string text;
    size_t at;
    uint64_t digits; /* as one number; it wraps only if there are too many to accept */
} digit_scanner;

static size_t take_figure_digits(digit_scanner *in)
{
    size_t start = in->at;
    for (; in->at < in->text.len && tw_is_digit(in->text.data[in->at]); in->at++)
        in->digits = in->digits * 10 + (uint64_t)(in->text.data[in->at] - '0');
    return in->at - start;
}

/* Reads groups of three digits, each after the same separator. In India all but the last have two.
 * Returns the number of digits, or SIZE_MAX if the text is not such groups. */
static size_t take_digit_groups(digit_scanner *in, char mark, size_t leading_digits)
{
    size_t count = 0;
    size_t group = 3;
    uint32_t separator = figure_character_at(in->text, in->at).code_point;
    bool may_be_indian = separator == ',' && leading_digits <= 2;
    while (in->at < in->text.len && in->text.data[in->at] != mark) {
        tw_utf8_char c = figure_character_at(in->text, in->at);
        in->at += c.len;
        group = take_figure_digits(in);
        if (c.code_point != separator || (group != 3 && !(group == 2 && may_be_indian)))
            return SIZE_MAX;
        may_be_indian &= group == 2;
        count += group;
    }
    return group == 3 ? count : SIZE_MAX;
}

bool tw_read_figure(const tw_figure *figure, char mark, tw_cell_value *value)
{
    digit_scanner in = {figure->digits};
    bool starts_with_zero = in.text.data[0] == '0';
    size_t whole = take_figure_digits(&in);
    size_t grouped = whole >= 1 && whole <= 3 ? take_digit_groups(&in, mark, whole) : 0;
    if (grouped == SIZE_MAX || (starts_with_zero && whole + grouped > 1))
        return false;

    size_t places = 0;
    if (in.at < in.text.len) {
        if (in.text.data[in.at++] != mark)
            return false;
        places = take_figure_digits(&in);
    }
    size_t digits = whole + grouped + places - starts_with_zero;
    if (in.at < in.text.len || digits > TW_NUMBER_MAX_DIGITS)
        return false;

    /* Both are exact, so the quotient is the nearest double. */
    double scale = figure->has_percent ? 100 : 1;
    for (size_t i = 0; i < places; i++)
        scale *= 10;
    double number = (double)in.digits / scale;
    bool is_negative = (figure->has_minus || figure->has_brackets) && in.digits > 0;
    *value = (tw_cell_value){.kind = TW_CELL_NUMBER,
                             .number = is_negative ? -number : number,
                             .before = figure->before,
                             .after = figure->after,
                             .digits = (unsigned)digits,
                             .places = (unsigned)places,
                             .grouped = grouped > 0,
                             .starts_at_mark = whole == 0};
    return true;
}

/* As in 192.168.100.200. Addresses with shorter parts are no numbers anyway. */
static bool may_be_ip_address(const tw_figure *figure)
{
    tw_string digits = figure->digits;
    if (digits.len < strlen("1.100.100.100") || digits.len > strlen("100.100.100.100") ||
        figure->before.len + figure->after.len > 0)
        return false;
    for (size_t dot = digits.len - 12; dot < digits.len; dot += 4)
        if (digits.data[dot] != '.' || memcmp(digits.data + dot + 1, "255", 3) > 0)
            return false;
    return true;
}

tw_marks tw_figure_marks(const tw_figure *figure, tw_cell_value *value)
{
    tw_cell_value with_comma;
    if (!tw_read_figure(figure, '.', value))
        return !tw_read_figure(figure, ',', value) ? TW_MARKS_NONE
               : may_be_ip_address(figure)         ? TW_MARKS_AMBIGUOUS
                                                   : TW_MARKS_COMMA;
    if (!value->grouped && value->places == 0)
        return TW_MARKS_ANY;
    if (!tw_read_figure(figure, ',', &with_comma))
        return TW_MARKS_POINT;
    return with_comma.places == value->places ? TW_MARKS_ANY : TW_MARKS_AMBIGUOUS;
}

/* ---- Dates ---- */

/* The `count` digits at `at`, or -1. */
static int fixed_digits_at(tw_string text, size_t at, size_t count)
{
    int number = 0;
    for (size_t i = at; i < at + count; i++) {
        if (!tw_is_digit(tw_byte_at(text, i)))
            return -1;
        number = number * 10 + (text.data[i] - '0');
    }
    return number;
}

bool tw_is_year(tw_string text)
{
    int year = text.len == 4 ? fixed_digits_at(text, 0, 4) : -1;
    return year >= 1000 && year < 2200;
}

/* Years are counted from March, so that a leap day comes last. Month 13 is the next January. */
static int days_of_date(int year, int month, int day)
{
    enum { DAY_ZERO = 693900 }; /* 30 December 1899 */
    year -= month <= 2;
    month += month <= 2 ? 9 : -3;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - DAY_ZERO;
}

tw_date tw_date_of(double days)
{
    tw_date date = {1899 + (int)days / 366, 1, 1};
    while (days_of_date(date.year + 1, 1, 1) <= days)
        date.year++;
    while (days_of_date(date.year, date.month + 1, 1) <= days)
        date.month++;
    date.day += (int)days - days_of_date(date.year, date.month, 1);
    return date;
}

bool tw_read_iso_date(tw_string text, tw_cell_value *value)
{
    text = tw_without_padding(text);
    if ((text.len != 10 && text.len != 16 && text.len != 19) || text.data[4] != '-' ||
        text.data[7] != '-')
        return false;
    int year = fixed_digits_at(text, 0, 4);
    int month = fixed_digits_at(text, 5, 2);
    int day = fixed_digits_at(text, 8, 2);
    if (year < 1000 || month < 1 || month > 12 || day < 1 ||
        days_of_date(year, month, day) >= days_of_date(year, month + 1, 1))
        return false;

    unsigned parts = (unsigned)(text.len - 10) / 3;
    int seconds = 0;
    for (size_t i = 0; i < 3; i++) {
        int part = i < parts ? fixed_digits_at(text, 11 + 3 * i, 2) : 0;
        if (part < 0 || part >= (i == 0 ? 24 : 60) ||
            (i < parts && !tw_is_one_of(text.data[10 + 3 * i], i == 0 ? "T " : ":")))
            return false;
        seconds = seconds * 60 + part;
    }
    *value = (tw_cell_value){.kind = TW_CELL_DATE,
                             .number = days_of_date(year, month, day) + seconds / 86400.0,
                             .time_parts = parts};
    return true;
}
