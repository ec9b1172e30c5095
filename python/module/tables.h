/* Tables: tables.c finds them, tables_type.c is their class, and tables_grid.c and
 * tables_values.c read them. */
#ifndef TW_PYTHON_TABLES_H
#define TW_PYTHON_TABLES_H

#include "module.h"

#include "tagwise/format.h"
#include "tagwise/values.h"

/* The attributes that are made on first use, in the order in which a pickle holds them. */
typedef enum py_table_part {
    PY_TABLE_ROWS,
    PY_TABLE_LINKS,
    PY_TABLE_FIELDS, /* the keys, and the columns that a key for links follows */
    PY_TABLE_CAPTION,
    PY_TABLE_TITLE,
    PY_TABLE_HEADING,
    PY_TABLE_LAYOUT, /* the warnings about its header and its signs */
    PY_TABLE_TYPING, /* what its text does not say about its values; see tables_values.c */
    PY_TABLE_PARTS
} py_table_part;

/* What the tables of one call share. */
typedef struct py_found_tables {
    tw_tables *tables;
    uint64_t room; /* what is left of the output limit */
} py_found_tables;

typedef struct py_table {
    PyObject ob_base;
    PyObject *owner; /* a capsule of py_found_tables; NULL if it was unpickled, with every part */
    const tw_table *table;
    uint64_t output_bytes; /* what it has taken of that room */
    bool blank_spans, has_links;
    Py_ssize_t index, line, row_count, column_count, header_rows, title_rows;
    PyObject *parts[PY_TABLE_PARTS];
} py_table;

extern PyTypeObject py_table_type;

/* ---- tables_grid.c ---- */

PyObject *py_make_table_part(py_table *table, py_table_part part);

/* Counts the table against the output limit, as a grid or with keys of `key_bytes` in each row.
 * Past the limit it raises LimitError, and returns false. */
bool py_take_table_room(py_table *table, uint64_t key_bytes);

/* ---- tables_values.c ---- */

PyObject *py_make_table_typing(const py_table *table);

/* _values(texts, hints, notation, mark), for to_pandas(). */
PyObject *py_column_values(PyObject *module, PyObject *args);

#endif
