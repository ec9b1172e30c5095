/* The names of encodings. */
#include "base/ascii.h"
#include "encoding/label_table.h"

#include <stdlib.h>

static int compare_label(const void *text, const void *label)
{
    return memcmp(text, ((const struct label *)label)->text, LABEL_SIZE);
}

tw_encoding tw_encoding_from_label(const char *label, size_t len)
{
    while (len > 0 && tw_is_space(label[len - 1]))
        len--;
    for (; len > 0 && tw_is_space(*label); len--)
        label++;
    /* A final NUL would pass for the table's padding. */
    if (len == 0 || len >= LABEL_SIZE || label[len - 1] == '\0')
        return TW_ENCODING_NONE;

    char lower[LABEL_SIZE] = {0};
    for (size_t i = 0; i < len; i++)
        lower[i] = tw_to_lower(label[i]);
    const struct label *found = bsearch(lower, encoding_labels, TW_COUNT_OF(encoding_labels),
                                        sizeof *encoding_labels, compare_label);
    return found ? (tw_encoding)found->encoding : TW_ENCODING_NONE;
}

const char *tw_encoding_name(tw_encoding encoding)
{
#define ENCODING_NAME(id, name) name,
    static const char names[][16] = {"", TW_ENCODINGS(ENCODING_NAME)};
#undef ENCODING_NAME
    return (size_t)encoding < TW_COUNT_OF(names) ? names[encoding] : "";
}
