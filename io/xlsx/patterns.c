#include "io/xlsx/patterns.h"

#include "base/search.h"
#include "base/utf8.h"

/* A value has at most one of each sign, and 15 places, so its pattern always fits. */
static void add(tw_number_pattern *pattern, tw_string text)
{
    size_t len = tw_min(text.len, sizeof pattern->text - 1 - pattern->len);
    memcpy(pattern->text + pattern->len, text.data, len);
    pattern->len += len;
    pattern->text[pattern->len] = '\0';
}

static bool is_negative_sign(uint32_t c)
{
    return c == '-' || c == '(' || c == ')' || c == 0x2212 || c == 0x2013;
}

/* Everything is quoted but the per cent sign, which scales the number. */
static void add_affix(tw_number_pattern *pattern, tw_string affix, bool with_negative_signs)
{
    bool in_quotes = false;
    for (size_t at = 0; at < affix.len;) {
        tw_utf8_char c = tw_utf8_decode(affix.data + at, affix.len - at);
        at += c.len;
        if (!with_negative_signs && is_negative_sign(c.code_point))
            continue;
        if (in_quotes != (c.code_point != '%'))
            add(pattern, TW_LITERAL("\""));
        in_quotes = c.code_point != '%';
        add(pattern, tw_between(affix, at - c.len, at));
    }
    if (in_quotes)
        add(pattern, TW_LITERAL("\""));
}

static void add_section(tw_number_pattern *pattern, const tw_cell_value *value,
                        bool with_negative_signs)
{
    add_affix(pattern, value->before, with_negative_signs);
    add(pattern, tw_string_of(value->grouped ? "#,##0" : value->starts_at_mark ? "#" : "0"));
    add(pattern, (tw_string){".000000000000000", value->places > 0 ? value->places + 1 : 0});
    add_affix(pattern, value->after, with_negative_signs);
}

/* Leaves it empty if the default will do. */
static void make_number_pattern(tw_number_pattern *pattern, tw_cell_value value)
{
    enum { GENERAL_DIGITS = 10 }; /* the default format shows longer numbers with an exponent */
    /* Excel writes a hyphen by itself. */
    if (value.number < 0 && tw_equal(value.before, TW_LITERAL("-")))
        value.before.len = 0;
    if (value.before.len + value.after.len + value.places == 0 && !value.grouped &&
        value.digits <= GENERAL_DIGITS)
        return;
    add_section(pattern, &value, value.number >= 0);
    size_t positive_len = pattern->len;
    if (value.number >= 0)
        return;
    add(pattern, TW_LITERAL(";"));
    add_section(pattern, &value, true);
    if (pattern->len == 2 * positive_len + 1) /* the sections are the same, so it was that hyphen */
        pattern->text[pattern->len = positive_len] = '\0';
}

bool tw_pattern_for(tw_number_patterns *patterns, const tw_cell_value *value, size_t *number)
{
    enum { FIRST_OF_MARCH_1900 = 61 }; /* before it, Excel's calendar is wrong or absent */
    tw_number_pattern wanted;
    wanted.len = 0;
    if (value->kind == TW_CELL_NUMBER)
        make_number_pattern(&wanted, *value);
    else if (value->kind == TW_CELL_DATE && value->number >= FIRST_OF_MARCH_1900)
        add(&wanted, (tw_string){"yyyy-mm-dd hh:mm:ss", 10 + 3 * (size_t)value->time_parts});
    else
        return false;

    *number = 0;
    if (wanted.len == 0)
        return true;
    while (*number < patterns->count) {
        const tw_number_pattern *known = &patterns->items[(*number)++];
        if (known->len == wanted.len && memcmp(known->text, wanted.text, wanted.len) == 0)
            return true;
    }
    if (patterns->count == TW_XLSX_MAX_PATTERNS)
        return false;
    patterns->items[patterns->count++] = wanted;
    *number = patterns->count;
    return true;
}
