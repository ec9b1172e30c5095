/* The core's URL parser, with Python's libraries behind its hooks. */
#ifndef TW_PYTHON_URL_H
#define TW_PYTHON_URL_H

#include "module.h"

/* Options for the links of a page in that encoding. The hooks take the GIL when they need it, and
 * give TW_STOPPED with an exception set. */
tw_url_options py_url_options(tw_encoding encoding);

/* Reads a page's address into a new URL. It leaves `*url` alone if `value` is NULL or None. */
bool py_read_url(PyObject *value, const char *parameter, tw_url **url);

/* As py_raise(), for a call that makes a base or resolves links against one. */
PyObject *py_raise_for_base(tw_status status);

#endif
