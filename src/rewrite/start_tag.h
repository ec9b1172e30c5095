/* Turns an edit's changes of name and attributes into splices within a start tag. */
#ifndef TW_REWRITE_START_TAG_H
#define TW_REWRITE_START_TAG_H

#include "rewrite/attributes.h"

/* Start from {.splicer = ...}, and free the tokenizer at the end. */
typedef struct tw_tag_editor {
    tw_splicer *splicer; /* it also takes the failures */
    tw_tokenizer *tokenizer;
} tw_tag_editor;

/* Edits the element's start tag, which is at `tag`. `drops_slash` also cuts the `/` of its `/>`. */
void tw_splice_start_tag(tw_tag_editor *editor, const tw_edit *edit, tw_span tag, bool drops_slash);

/* Replaces the name in the start or end tag at `span`. */
void tw_splice_tag_name(tw_splicer *s, tw_span span, tw_string name);

/* Writes out a start tag for an element that has none in the output. */
void tw_write_start_tag(tw_splicer *s, tw_edit *edit, uint64_t at);

/* Appends the names of the removed attributes, each followed by NUL. */
void tw_list_removed_attributes(const tw_edit *edit, tw_buffer *names);

/* Cuts the attributes in such a list from the start tag at `tag`. */
void tw_cut_attributes(tw_tag_editor *editor, tw_span tag, tw_string names);

#endif
