#include "spares.h"

enum { SMALLEST_CLASS_BYTES = 512, MOST_BYTES_KEPT = 64 << 20 };

/* Each class is four times the one before, so the last ends at 8 MiB. */
static size_t class_of(size_t input_len)
{
    size_t class = 0;
    for (size_t rest = input_len / SMALLEST_CLASS_BYTES; rest > 0; rest /= 4)
        class += 1;
    return class;
}

py_spare py_take_spare(py_spares *spares, size_t input_len)
{
    size_t class = class_of(input_len);
    if (class >= PY_SPARE_CLASSES || spares->counts[class] == 0)
        return (py_spare){0};
    py_spare spare = spares->items[class][--spares->counts[class]];
    spares->bytes -= spare.bytes;
    return spare;
}

bool py_keep_spare(py_spares *spares, size_t input_len, py_spare spare)
{
    /* Edits, or markup that makes the parser copy nodes, can leave far more than is usual. */
    enum { MOST_BYTES_PER_INPUT_BYTE = 32 };
    size_t class = class_of(input_len);
    if (class >= PY_SPARE_CLASSES || spares->counts[class] == PY_SPARES_PER_CLASS ||
        spare.bytes / MOST_BYTES_PER_INPUT_BYTE > (size_t)SMALLEST_CLASS_BYTES << 2 * class ||
        spare.bytes > MOST_BYTES_KEPT - spares->bytes)
        return false;
    spares->items[class][spares->counts[class]++] = spare;
    spares->bytes += spare.bytes;
    return true;
}
