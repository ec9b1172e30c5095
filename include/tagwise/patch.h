/* Applying a rewriter's changes to a document as it was saved, in any encoding.
 *
 *     tw_reader_read(reader, bytes, true, &converted, &page, &used);
 *     tw_rewriter_rewrite(rewriter, page.text.data, page.text.len, NULL);
 *     tw_changes changes = tw_rewriter_changes(rewriter);
 *     tw_patcher_apply(patcher, tw_reader_describe(reader), &page, changes, &out);
 *
 * Only new text is encoded. The rest is copied, since decoding and encoding again would lose
 * malformed bytes and change some valid ones. Give the rewriter the option keep_bom, and not the
 * reader. */
#ifndef TAGWISE_PATCH_H
#define TAGWISE_PATCH_H

#include "reader.h"
#include "splice.h"

typedef struct tw_patcher tw_patcher;

/* Returns NULL if memory runs out. */
TW_API tw_patcher *tw_patcher_new_with(tw_converter *converter, const tw_allocator *allocator);

/* Accepts NULL. */
TW_API void tw_patcher_free(tw_patcher *patcher);

/* Starts another file. It clears a failure. */
TW_API void tw_patcher_reset(tw_patcher *patcher);

/* Takes the next chunk of the file, and the changes that the rewriter gave for its text, and
 * appends the bytes that are final, the byte order mark first. Call it once after each call to the
 * rewriter; after tw_rewriter_finish(), with an empty chunk, which alone is marked `is_last`.
 *
 * A character that the encoding lacks is written as a reference where it reads back as itself.
 * Returns TW_OK, TW_REFUSED if a change cannot be written, or a failure of the converter. */
TW_API tw_status tw_patcher_apply(tw_patcher *patcher, const tw_input_info *info,
                                  const tw_chunk *chunk, tw_changes changes, tw_buffer *out);

/* The cause of the last failure in words. */
TW_API const char *tw_patcher_error(const tw_patcher *patcher);

#endif
