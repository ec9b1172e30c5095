/* Whether the start of a decoded text suggests UTF-16 with no byte order mark, or UTF-32. */
#ifndef TW_ENCODING_WIDE_H
#define TW_ENCODING_WIDE_H

#include "base/compiler.h"
#include "tagwise/sniff.h"

/* Every other byte of ASCII in UTF-16 is NUL, and so is every other character of UTF-32 that is
 * taken for UTF-16. */
TW_INLINE bool tw_looks_wide(tw_encoding encoding, tw_evidence evidence, tw_string text)
{
    bool is_open_to_doubt = evidence == TW_EVIDENCE_NONE ||
                            (evidence == TW_EVIDENCE_BOM && encoding == TW_ENCODING_UTF_16LE);
    return is_open_to_doubt && text.len >= 4 &&
           ((!text.data[0] && !text.data[2]) || (!text.data[1] && !text.data[3]));
}

#endif
