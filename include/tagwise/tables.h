/* Tables as the grids that a browser draws. Every value is a string, as text.h reads it.
 *
 *     tw_tables *tables;
 *     if (tw_tables_from_document(document, NULL, &tables) != TW_OK)
 *         return;
 *     const tw_table *table = tw_tables_get(tables, 0);
 *     tw_table_reader *reader;
 *     if (table && tw_table_reader_new(table, &reader) == TW_OK) {
 *         while (tw_table_reader_next_row(reader))
 *             for (size_t column = 0; column < tw_table_describe(table)->columns; column++)
 *                 use(tw_table_reader_cell(reader, column)->text);
 *         tw_table_reader_free(reader);
 *     }
 *     tw_tables_free(tables);
 *
 * Memory follows the cells that were written, however far they span or deeply they nest. */
#ifndef TAGWISE_TABLES_H
#define TAGWISE_TABLES_H

#include "parser.h"

/* All the tables of one document, in the order of their start tags, nested and hidden ones
 * included. It does not need the document or its source, and any number of threads may read it. */
typedef struct tw_tables tw_tables;
typedef struct tw_table tw_table;

enum { TW_TABLE_MAX_SLOTS = 100000000 };

/* Start from {0}. Wherever these options are asked for, NULL means the same. */
typedef struct tw_tables_options {
    bool keep_hidden; /* keep hidden rows, cells and text */
    bool links;       /* note each cell's first link */
    const tw_allocator *allocator;
} tw_tables_options;

/* ---- Extracting ----
 *
 * These set `*tables`, to NULL on failure: TW_NO_MEMORY, or TW_LIMIT past 1 GiB of text in one
 * cell or 4 GiB in all. */

TW_API tw_status tw_tables_from_document(const tw_document *document,
                                         const tw_tables_options *options, tw_tables **tables);

/* Most of a page has no bearing on its tables. This guesses, far quicker than parsing, how many of
 * its first bytes do. 0 is certain: there is no table. Any other guess short of `len` is right if
 * tw_tables_are_complete() holds for the document parsed from those bytes; if not, parse them all.
 */
TW_API size_t tw_tables_extent(const char *html, size_t len);
TW_API bool tw_tables_are_complete(const tw_document *document);

/* A parser that keeps each row only until it ends, so that a big table never becomes a tree. */
typedef struct tw_table_parser tw_table_parser;

/* Either options may be NULL. The parser's `observer`, `keep` and `collect_errors` are ignored, and
 * its input may be up to 4 GiB. Returns NULL when tw_parser_new() does. */
TW_API tw_table_parser *tw_table_parser_new(const tw_parser_options *parser_options,
                                            const tw_tables_options *options);

/* Accepts NULL. */
TW_API void tw_table_parser_free(tw_table_parser *parser);

/* Gives what tw_parse() and tw_tables_from_document() give, and can fail as either. */
TW_API tw_status tw_table_parser_parse(tw_table_parser *parser, const char *html, size_t len,
                                       tw_tables **tables);

/* The cause of the last failure, as from tw_parser_limit() and tw_parser_message(). */
TW_API tw_limit tw_table_parser_limit(const tw_table_parser *parser);
TW_API const char *tw_table_parser_message(tw_table_parser *parser);

/* The rest of the last document, such as its `base` element, valid until the parser is next used.
 * The source is missing from it, and so are rows that hold no `base`. */
TW_API const tw_document *tw_table_parser_document(tw_table_parser *parser);

/* Accepts NULL. */
TW_API void tw_tables_free(tw_tables *tables);

/* Replaces each link by what `change` appends to `out`, such as its absolute form. On a status
 * other than TW_OK it stops, leaves the links as they were, and returns that. */
typedef tw_status tw_link_changer(void *context, tw_string link, tw_buffer *out);
TW_API tw_status tw_tables_change_links(tw_tables *tables, tw_link_changer *change, void *context);

/* ---- One table ---- */

TW_API size_t tw_tables_count(const tw_tables *tables);

/* `index` is from 0; past the last it gives NULL. The table and its strings belong to `tables`. */
TW_API const tw_table *tw_tables_get(const tw_tables *tables, size_t index);

/* Sets `found[i]`, for each table, to whether `text` occurs in its caption or in one of its cells,
 * ignoring ASCII case. Any run of whitespace or no-break spaces equals any other. Returns TW_OK or
 * TW_NO_MEMORY. */
TW_API tw_status tw_tables_search(const tw_tables *tables, tw_string text, bool *found);

typedef struct tw_table_info {
    size_t rows;
    size_t columns;
    /* The rows above the body. The first `title_rows` of them are titles or blank, and the others
     * name the columns. */
    size_t header_rows;
    size_t title_rows;
    /* The grid cannot be read, and has at least `columns`. It has over TW_TABLE_MAX_SLOTS slots, or
     * the document's tables up to it have that many beyond 16 for each row and cell that is
     * written. */
    bool too_large;
    tw_string caption; /* empty if there is none */
    tw_string title;   /* the first text in the title rows, or empty */
    uint64_t offset;   /* of the start tag */
    tw_node element;   /* from tw_tables_from_document(); otherwise TW_NO_NODE */
} tw_table_info;

TW_API const tw_table_info *tw_table_describe(const tw_table *table);

/* A different name for each column. The header cells above it are joined, as in "Crates / In";
 * with none it is "column 3", and a repeated name becomes "Total 2". With `link_columns`, which
 * may be NULL, each column marked there is followed by one more name, such as "Site link".
 * Returns TW_OK, TW_NO_MEMORY, or TW_LIMIT if the table is too large. */
typedef struct tw_table_keys {
    tw_string *names;
    size_t count;
    tw_buffer storage;
} tw_table_keys;

TW_API tw_status tw_table_keys_make(const tw_table *table, const bool *link_columns,
                                    tw_table_keys *keys);

/* Call it after a failure too. */
TW_API void tw_table_keys_free(tw_table_keys *keys);

/* ---- The grid, row by row ---- */

/* A cell covers `rowspan` by `colspan` slots, from `row` and `column`, which start at 0. A slot
 * that no cell covers reads as an empty cell of its own. */
typedef struct tw_cell {
    tw_string text;
    tw_string link; /* the `href` of its first link, with the option `links`; or empty */
    size_t row;
    size_t column;
    size_t rowspan;
    size_t colspan;
    bool is_header; /* a `th` */
    bool overlaps;  /* it takes slots from a cell that spans down from an earlier row */
} tw_cell;

typedef struct tw_table_reader tw_table_reader;

/* Sets `*reader`, which stands before the first row, or NULL on failure: TW_NO_MEMORY, or TW_LIMIT
 * if the table is too large. */
TW_API tw_status tw_table_reader_new(const tw_table *table, tw_table_reader **reader);

/* Accepts NULL. */
TW_API void tw_table_reader_free(tw_table_reader *reader);

/* Returns false if there is no next row. */
TW_API bool tw_table_reader_next_row(tw_table_reader *reader);

/* Goes back to before the first row. */
TW_API void tw_table_reader_rewind(tw_table_reader *reader);

/* The cell in a slot of the current row, valid until the next call. Asking from left to right
 * takes constant time. */
TW_API const tw_cell *tw_table_reader_cell(tw_table_reader *reader, size_t column);

#endif
