/* Tables: tables.c finds them, tables_type.c is their class, and tables_grid.c reads them. */
#ifndef TW_PYTHON_TABLES_H
#define TW_PYTHON_TABLES_H

#include "module.h"

#include "tables/finder.h"

/* What the tables of one call share. It never changes. */
typedef struct py_table_store {
    PyObject ob_base;
    tw_found_tables found;
    bool blank_spans;
    bool has_links;
    PyObject *base; /* exactly a str, or None */
} py_table_store;

/* Each is made on first use. */
typedef enum py_table_part {
    PY_TABLE_ROWS,
    PY_TABLE_LINKS,
    PY_TABLE_FIELDS, /* the keys, and the columns that a key for links follows */
    PY_TABLE_CAPTION,
    PY_TABLE_TITLE,
    PY_TABLE_PARTS
} py_table_part;

typedef struct py_table {
    PyObject ob_base;
    py_table_store *store; /* NULL if it was unpickled, and then it has every part */
    const tw_table *table;
    Py_ssize_t index, line, row_count, column_count, header_rows, title_rows;
    PyObject *parts[PY_TABLE_PARTS];
} py_table;

extern PyTypeObject py_table_type;

PyObject *py_table_new(py_table_store *store, const tw_found_table *found);

/* ---- tables_grid.c ---- */

PyObject *py_make_table_part(const py_table *table, py_table_part part);

/* _numbers(values, mark), for to_pandas(). */
PyObject *py_column_numbers(PyObject *module, PyObject *args);

#endif
