/* Reads one cell's text as a figure, a date or a placeholder, without regard to its neighbours. */
#ifndef TW_TABLES_FIGURES_H
#define TW_TABLES_FIGURES_H

#include "tagwise/values.h"

/* Pages line figures up with wide spaces, which the calls below ignore in this way. */
tw_string tw_without_padding(tw_string text);

/* Digits with what stands around them, as in "$(1,200.50)". */
typedef struct tw_figure {
    tw_string before, digits, after; /* `digits` includes the separators among them */
    tw_string currency;
    bool has_minus, has_plus, has_brackets, has_percent;
} tw_figure;

bool tw_split_figure(tw_string text, tw_figure *figure);

/* Whether the figure is a number with `mark` as its decimal mark; if so, sets `*value`. */
bool tw_read_figure(const tw_figure *figure, char mark, tw_cell_value *value);

/* The decimal marks with which a figure is a number. */
typedef enum tw_marks {
    TW_MARKS_NONE,     /* a code, such as 007 or 1.2.3 */
    TW_MARKS_POINT,    /* 7.25 and 1,234,567 */
    TW_MARKS_COMMA,    /* 7,25 and 1.234.567 */
    TW_MARKS_ANY,      /* 725 and 1 234 */
    TW_MARKS_AMBIGUOUS /* 12.500, which has a different meaning with each */
} tw_marks;

/* Sets `*value` to one of its readings, if it has any. */
tw_marks tw_figure_marks(const tw_figure *figure, tw_cell_value *value);

/* The length of the currency sign or code at `at`, or 0. */
size_t tw_currency_length(tw_string text, size_t at);

/* A dash, "n/a" or the like, perhaps with a unit: "$—". */
bool tw_is_placeholder(tw_string text);

/* Four digits from 1000 to 2199. */
bool tw_is_year(tw_string text);

/* 2024-01-31, perhaps with a time and no zone. */
bool tw_read_iso_date(tw_string text, tw_cell_value *value);

typedef struct tw_date {
    int year, month, day;
} tw_date;

/* `days` is a date's `number`, and is positive. */
tw_date tw_date_of(double days);

#endif
