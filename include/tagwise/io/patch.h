/* The patcher of ../patch.h, for files that a tw_input has read:
 *
 *     tw_input_read_all(input, &page);
 *     tw_rewriter_rewrite(rewriter, page.text.data, page.text.len, NULL);
 *     tw_changes changes = tw_rewriter_changes(rewriter);
 *     tw_patcher_apply(patcher, tw_input_describe(input), &page, changes, &out); */
#ifndef TAGWISE_IO_PATCH_H
#define TAGWISE_IO_PATCH_H

#include "../patch.h"
#include "../rewrite.h"
#include "input.h"

/* A patcher with a converter of its own over ICU. Returns NULL if memory runs out. */
TW_API tw_patcher *tw_patcher_new(void);

#endif
