/* Tables: tables.c finds them, tables_type.c is their class, and tables_grid.c reads them. */
#ifndef TW_PYTHON_TABLES_H
#define TW_PYTHON_TABLES_H

#include "module.h"

#include "tagwise/tables.h"

/* The attributes that are made on first use, in the order in which a pickle holds them. */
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
    PyObject *owner; /* a capsule of the tw_tables; NULL if it was unpickled, with every part */
    const tw_table *table;
    bool blank_spans, has_links;
    Py_ssize_t index, line, row_count, column_count, header_rows, title_rows;
    PyObject *parts[PY_TABLE_PARTS];
} py_table;

extern PyTypeObject py_table_type;

/* ---- tables_grid.c ---- */

PyObject *py_make_table_part(const py_table *table, py_table_part part);

/* _numbers(values, mark), for to_pandas(). */
PyObject *py_column_numbers(PyObject *module, PyObject *args);

#endif
