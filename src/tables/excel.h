/* What Excel, and programs that write for it, add to a table: true values and number formats. */
#ifndef TW_TABLES_EXCEL_H
#define TW_TABLES_EXCEL_H

#include "base/hash_index.h"
#include "tables/store.h"
#include "tagwise/values.h"
#include "tree/view.h"

typedef struct tw_class_format {
    tw_text_range name; /* in `names`; empty for the rule that applies to every `td` */
    tw_cell_format format;
} tw_class_format;

/* The page's `mso-number-format` rules. Start from {0}. */
typedef struct tw_excel_styles {
    bool is_read;
    char decimal_mark; /* with which Excel wrote the page, or 0 */
    tw_buffer names;
    TW_ARRAY(tw_class_format) classes;
    tw_hash_index index; /* of 1 + the index in `classes` */
} tw_excel_styles;

/* Reads the style sheets of the head. Returns false if memory runs out. */
bool tw_excel_styles_read(tw_excel_styles *styles, const tw_document *document,
                          const tw_allocator *allocator);

/* Leaves them as {0}. */
void tw_excel_styles_free(tw_excel_styles *styles);

/* The format that a cell's `style`, else its `class`, gives it. */
tw_cell_format tw_excel_format(const tw_excel_styles *styles, tw_string style, tw_string classes);

/* On such a page a hidden span is the part of a cell's text that did not fit its column. */
bool tw_is_excel_page(const tw_document *document);

/* Whether the cell's `number` agrees with its text; if so, sets `*value`. */
bool tw_read_stated_value(const tw_cell *cell, tw_cell_value *value);

/* Gives each cell that shows only ##### the text of its value. Returns false if memory runs out. */
bool tw_replace_overflow_marks(tw_tables *store);

#endif
