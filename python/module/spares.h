/* Memory kept from one call for the next. Fresh memory comes from the system a page at a time,
 * which on a large document takes about as long as parsing it.
 *
 * Spares are sorted by the size of the input that they served, so a short input whose result lives
 * long never holds on to the memory of a long one. */
#ifndef TW_PYTHON_SPARES_H
#define TW_PYTHON_SPARES_H

#include "module.h"

enum { PY_SPARE_CLASSES = 8, PY_SPARES_PER_CLASS = 4 };

typedef struct py_spare {
    void *object;
    size_t bytes;
} py_spare;

/* Start from {0}. */
typedef struct py_spares {
    py_spare items[PY_SPARE_CLASSES][PY_SPARES_PER_CLASS];
    uint8_t counts[PY_SPARE_CLASSES];
    size_t bytes;
} py_spares;

/* {0} if there is none. */
py_spare py_take_spare(py_spares *spares, size_t input_len);

/* False if it is not wanted, and so remains the caller's to free. */
bool py_keep_spare(py_spares *spares, size_t input_len, py_spare spare);

#endif
