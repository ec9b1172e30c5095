#include "tables/excel.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/search.h"
#include "css/rules.h"
#include "tables/figures.h"

/* ---- Number formats ---- */

/* Exporters write these values with or without quotes, and with or without escapes. */
static tw_string mso_value(tw_string value)
{
    size_t at = 0;
    tw_css_token token = tw_css_next_solid_token(value, &at);
    return token.kind == TW_CSS_STRING ? token.value : tw_between(value, token.start, value.len);
}

static tw_cell_format format_of_pattern(tw_string value)
{
    tw_string pattern = mso_value(value);
    size_t start = tw_byte_at(pattern, 0) == '\\';
    if (tw_byte_at(pattern, start) == '@' && tw_skip_spaces(pattern, start + 1) == pattern.len)
        return TW_FORMAT_TEXT;
    /* Patterns for numbers have # or 0, and may quote any word. */
    bool is_date = false;
    for (size_t at = 0; at < pattern.len; at++) {
        if (pattern.data[at] == '#' || tw_stands_at(pattern, at, "0\\.0"))
            return TW_FORMAT_NONE;
        is_date |= tw_stands_at(pattern, at, "yy") || tw_stands_at(pattern, at, "mmm") ||
                   tw_stands_at(pattern, at, "dd") || tw_stands_at(pattern, at, " date");
    }
    return is_date ? TW_FORMAT_DATE : TW_FORMAT_NONE;
}

static tw_class_format *find_class_format(const tw_excel_styles *styles, tw_string name,
                                          uint32_t *hash)
{
    *hash = (uint32_t)tw_hash((uintptr_t)styles, name);
    uint32_t probes = 0;
    uint32_t found;
    while ((found = tw_hash_index_next(&styles->index, *hash, &probes)))
        if (tw_equal(tw_range_string(&styles->names, styles->classes.items[found - 1].name), name))
            return &styles->classes.items[found - 1];
    return NULL;
}

/* Takes the selectors that Excel itself reads: `td`, `.name` and `td.name`. */
static bool add_class_format(tw_excel_styles *styles, tw_string selector, tw_cell_format format)
{
    const tw_allocator *allocator = styles->names.allocator;
    tw_string name = tw_cut_at(&selector, '.');
    if (!tw_is_listed(selector, "td") && !(selector.len == 0 && name.len > 0))
        return true;
    name = name.data ? name : TW_LITERAL("");
    uint32_t hash;
    tw_class_format *known = find_class_format(styles, name, &hash);
    if (known) {
        known->format = format;
        return true;
    }
    tw_class_format added = {{(uint32_t)styles->names.len, (uint32_t)name.len}, format};
    tw_put(&styles->names, name);
    return styles->names.status == TW_OK && TW_ARRAY_PUSH(allocator, &styles->classes, added) &&
           tw_hash_index_add(&styles->index, allocator, hash, (uint32_t)styles->classes.count);
}

static bool add_rule_format(tw_excel_styles *styles, tw_string selectors, tw_cell_format format)
{
    while (selectors.data) {
        tw_string selector = selectors;
        selectors = tw_cut_at(&selector, ',');
        size_t at = 0;
        selector = tw_between(selector, tw_css_next_solid_token(selector, &at).start, selector.len);
        while (tw_is_space(tw_byte_at(selector, selector.len - 1)))
            selector.len--;
        if (!add_class_format(styles, selector, format))
            return false;
    }
    return true;
}

static bool read_excel_sheet(tw_excel_styles *styles, tw_string css)
{
    if (tw_find_word(css, 0, "mso-") == css.len)
        return true;
    tw_css_reader reader = {.css = css, .is_sheet = true};
    tw_string selectors = {0};
    for (tw_css_item item; tw_css_next_item(&reader, &item);) {
        if (item.kind != TW_CSS_DECLARATION) {
            selectors = item.kind == TW_CSS_RULE ? item.value : (tw_string){0};
        } else if (tw_is_listed(item.name, "mso-displayed-decimal-separator")) {
            tw_string value = mso_value(item.value);
            char mark = tw_byte_at(value, value.len - 1);
            styles->decimal_mark = (char)(tw_is_one_of(mark, ".,") ? mark : 0);
        } else if (tw_is_listed(item.name, "mso-number-format")) {
            if (!add_rule_format(styles, selectors, format_of_pattern(item.value)))
                return false;
            selectors = (tw_string){0}; /* or a long list could be read many times */
        }
    }
    return true;
}

bool tw_excel_styles_read(tw_excel_styles *styles, const tw_document *document,
                          const tw_allocator *allocator)
{
    tw_excel_styles_free(styles);
    styles->names.allocator = allocator;
    tw_node node = tw_view_first_child(document, tw_document_head(document));
    for (; node; node = tw_view_next(document, node)) {
        tw_node text = tw_view_first_child(document, node);
        if (tw_view_is_html(document, node, TW_TAG_STYLE) &&
            tw_view_type(document, text) == TW_NODE_TEXT &&
            !read_excel_sheet(styles, tw_view_data(document, text)))
            return false;
    }
    styles->is_read = true;
    return true;
}

void tw_excel_styles_free(tw_excel_styles *styles)
{
    const tw_allocator *allocator = styles->names.allocator;
    tw_buffer_free(&styles->names);
    tw_release(allocator, styles->classes.items);
    tw_release(allocator, styles->index.slots);
    *styles = (tw_excel_styles){0};
}

tw_cell_format tw_excel_format(const tw_excel_styles *styles, tw_string style, tw_string classes)
{
    if (tw_find_word(style, 0, "mso-n") < style.len) {
        tw_css_reader reader = {.css = style};
        for (tw_css_item item; tw_css_next_item(&reader, &item);)
            if (item.kind == TW_CSS_DECLARATION && tw_is_listed(item.name, "mso-number-format"))
                return format_of_pattern(item.value);
    }
    if (styles->classes.count == 0)
        return TW_FORMAT_NONE;
    uint32_t hash;
    const tw_class_format *found = NULL;
    while (!found && classes.data) {
        tw_string name = classes;
        classes = tw_cut_at(&name, ' ');
        found = name.len > 0 ? find_class_format(styles, name, &hash) : NULL;
    }
    found = found ? found : find_class_format(styles, TW_LITERAL(""), &hash);
    return found ? found->format : TW_FORMAT_NONE;
}

bool tw_is_excel_page(const tw_document *document)
{
    tw_node html = tw_document_element(document);
    return html && tw_equal(tw_view_get(document, html, TW_LITERAL("xmlns:x")),
                            TW_LITERAL("urn:schemas-microsoft-com:office:excel"));
}

/* ---- True values ---- */

/* strtod() follows the locale's decimal mark, so the point is moved into the exponent for it. */
static bool read_stated_number(tw_string text, double *number)
{
    enum { LONGEST = 40, LARGEST_EXPONENT = 250 };
    char plain[LONGEST + 16];
    size_t len = 0;
    size_t at = 0;
    int exponent = 0;
    bool in_fraction = false;
    for (; at < text.len && at < LONGEST && tw_to_lower(text.data[at]) != 'e'; at++) {
        char c = text.data[at];
        if (tw_is_digit(c) || (c == '-' && at == 0))
            plain[len++] = c;
        else if (c != '.' || in_fraction)
            return false;
        exponent -= in_fraction;
        in_fraction |= c == '.';
    }
    if (len == 0 || !tw_is_digit(plain[len - 1]) || at == LONGEST)
        return false;
    if (at++ < text.len) {
        int sign = tw_byte_at(text, at) == '-' ? -1 : 1;
        int power = 0;
        at += tw_is_one_of(tw_byte_at(text, at), "+-");
        for (; tw_is_digit(tw_byte_at(text, at)) && power <= LARGEST_EXPONENT; at++)
            power = power * 10 + (text.data[at] - '0');
        if (at < text.len || power > LARGEST_EXPONENT)
            return false;
        exponent += sign * power;
    }
    (void)snprintf(plain + len, sizeof plain - len, "e%d", exponent);
    *number = strtod(plain, NULL);
    return true;
}

static bool is_rounding_of(double number, const tw_cell_value *shown, bool is_percent)
{
    double unit = is_percent ? 0.01 : 1;
    for (unsigned i = 0; i < shown->places; i++)
        unit /= 10;
    double error = number > shown->number ? number - shown->number : shown->number - number;
    return error <= 0.51 * unit;
}

static bool shows_digits(tw_string text, int wanted, size_t least_digits)
{
    for (size_t at = 0; at < text.len; at++) {
        size_t start = at;
        int number = 0;
        for (; tw_is_digit(tw_byte_at(text, at)); at++)
            number = at - start < 5 ? number * 10 + (text.data[at] - '0') : number;
        if (at - start >= least_digits && at - start <= 4 && number == wanted)
            return true;
    }
    return false;
}

/* From 1 March 1900, before which Excel's calendar is wrong, to the end of 9999. */
static bool is_excel_date(double days)
{
    return days >= 61 && days < 2958466;
}

/* The text must bear the date out, since a workbook from a Mac may count its days from 1904. */
static bool shows_date(const tw_cell *cell, double days)
{
    if (!is_excel_date(days))
        return false;
    tw_date date = tw_date_of(days);
    bool has_day = shows_digits(cell->text, date.day, 1);
    bool has_short_year = shows_digits(cell->text, date.year % 100, 2);
    return shows_digits(cell->text, date.year, 4) ||
           (cell->format == TW_FORMAT_DATE ? has_day || has_short_year : has_day && has_short_year);
}

bool tw_read_stated_value(const tw_cell *cell, tw_cell_value *value)
{
    double number, shown;
    if (!read_stated_number(cell->number, &number))
        return false;
    tw_figure figure;
    bool is_figure = tw_split_figure(cell->text, &figure);
    for (const char *mark = ".,"; is_figure && *mark; mark++) {
        if (tw_read_figure(&figure, *mark, value) &&
            is_rounding_of(number, value, figure.has_percent)) {
            value->number = number;
            return true;
        }
    }
    /* Accountants' formats show zero as a dash, and narrow columns give 1.23E+11. */
    *value = (tw_cell_value){.kind = TW_CELL_NUMBER, .number = number};
    bool has_exponent = tw_find_word(cell->text, 0, "e+") < cell->text.len ||
                        tw_find_word(cell->text, 0, "e-") < cell->text.len;
    if ((number == 0 && tw_is_placeholder(cell->text)) || tw_equal(cell->text, cell->number) ||
        (has_exponent && read_stated_number(cell->text, &shown)))
        return !(is_figure && figure.digits.data[0] == '0' && number >= 1); /* 007 is a code */
    if ((is_figure && cell->format != TW_FORMAT_DATE && tw_figure_marks(&figure, value)) ||
        !shows_date(cell, number))
        return false;
    bool has_time = memchr(cell->text.data, ':', cell->text.len) != NULL;
    *value =
        (tw_cell_value){.kind = TW_CELL_DATE, .number = number, .time_parts = has_time ? 3 : 0};
    return true;
}

static bool is_only_overflow_marks(tw_string text)
{
    size_t at = 0;
    while (tw_byte_at(text, at) == '#')
        at++;
    return at > 0 && at == text.len;
}

bool tw_replace_overflow_marks(tw_tables *store)
{
    for (size_t i = 0; store->numbers.len > 0 && i < store->cells.count; i++) {
        tw_stored_cell *cell = &store->cells.items[i];
        tw_cell_details details = tw_details_of(store, *cell);
        tw_string stated = tw_range_string(&store->numbers, details.number);
        double number;
        if (!is_only_overflow_marks(tw_range_string(&store->text, tw_cell_range(store, *cell))) ||
            !read_stated_number(stated, &number))
            continue;
        char iso[40];
        if (details.format == TW_FORMAT_DATE && is_excel_date(number)) {
            tw_date date = tw_date_of(number);
            (void)snprintf(iso, sizeof iso, "%d-%02d-%02d", date.year, date.month, date.day);
            stated = tw_string_of(iso);
        }
        store->details.items[cell->place].start = (uint32_t)store->text.len;
        cell->size += (uint32_t)stated.len - tw_cell_len(*cell);
        tw_put(&store->text, stated);
    }
    return store->text.status == TW_OK;
}
