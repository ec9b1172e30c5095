/* What handlers have asked for one node. Nothing is spliced until all of them have run. */
#ifndef TW_REWRITE_EDIT_H
#define TW_REWRITE_EDIT_H

#include "splice/difference.h"
#include "tagwise/rewrite.h"
#include "tagwise/tokenizer.h"
#include "tree/document.h"

typedef enum tw_subject { TW_SUBJECT_ELEMENT, TW_SUBJECT_TEXT, TW_SUBJECT_COMMENT } tw_subject;

typedef struct tw_attribute_slot {
    tw_string name;
    tw_string value;     /* `data` is NULL once it is removed */
    bool is_set;         /* by a handler, if only to what it was */
    bool is_written_out; /* its strings lie in `first_added`, within ` name="value"` */
} tw_attribute_slot;

enum { TW_PLACES = TW_AFTER + 1, TW_ATTRIBUTE_PUNCTUATION = 4 };

struct tw_edit {
    const tw_allocator *allocator;
    const tw_scanner *scanner;
    tw_tokenizer *checker; /* of raw text; made when it is first needed */
    tw_buffer scratch;
    bool shows_tree;     /* a rule sets `reads_tree` */
    tw_status status;    /* a failure that stays even if a handler passes over it */
    const char *refusal; /* the reason for the latest TW_INVALID_ARGUMENT */

    tw_subject subject;
    const tw_document *document;
    tw_node node;
    const tw_node_record *record;
    tw_span span;
    tw_string old_text;  /* of text or a comment */
    tw_state text_state; /* the state in which text was read */
    bool in_unwrapped_table;

    TW_ARRAY(tw_attribute_slot) own; /* empty until one of them changes */
    TW_ARRAY(tw_attribute_slot) added;
    char first_added[64];
    size_t last_read; /* where a search by name begins, so that changing each in turn is linear */
    bool removes_attributes;
    tw_arena strings;

    /* Whether any of the rest is in use. These edits need structure.c. */
    bool is_structural;
    bool is_removed;
    bool is_unwrapped;
    bool has_text;
    tw_string text;
    tw_string new_name; /* empty if it keeps its own */
    tw_tag new_tag;
    tw_buffer insertions[TW_PLACES];
};

void tw_edit_init(tw_edit *edit, const tw_allocator *allocator, const tw_scanner *scanner);
void tw_edit_free(tw_edit *edit);

/* Forgets the structural edits. */
void tw_edit_clear_structure(tw_edit *edit);

TW_INLINE void tw_edit_begin(tw_edit *edit, tw_subject subject, const tw_document *document,
                             tw_node node, tw_span span)
{
    if (TW_UNLIKELY(edit->is_structural))
        tw_edit_clear_structure(edit);
    if (edit->strings.used > 0)
        tw_arena_reset(&edit->strings);
    edit->subject = subject;
    edit->document = document;
    edit->node = node;
    edit->record = tw_record(document, node);
    edit->span = span;
    edit->refusal = NULL;
    edit->own.count = edit->added.count = edit->last_read = 0;
    edit->removes_attributes = edit->in_unwrapped_table = false;
}

/* The element's tag after any renaming. */
TW_INLINE tw_tag tw_edit_tag(const tw_edit *edit)
{
    return edit->new_name.len > 0 ? edit->new_tag : (tw_tag)edit->record->tag;
}

TW_INLINE bool tw_edit_changes_content(const tw_edit *edit)
{
    return edit->has_text || edit->insertions[TW_PREPEND].len > 0 ||
           edit->insertions[TW_APPEND].len > 0;
}

TW_INLINE tw_syntax tw_syntax_in(tw_state state)
{
    return state == TW_STATE_DATA || state == TW_STATE_RCDATA ? TW_SYNTAX_TEXT : TW_SYNTAX_VERBATIM;
}

/* Records the reason, and returns TW_INVALID_ARGUMENT. */
tw_status tw_edit_refuse(tw_edit *edit, const char *reason);

/* Copies a string for as long as the edit lasts, unless it is not UTF-8. */
tw_status tw_edit_keep(tw_edit *edit, tw_string text, tw_string *copy);

/* Refuses raw text or a comment that would end `parent`, or an element around that. */
tw_status tw_check_within(tw_edit *edit, const tw_document *document, tw_node parent,
                          tw_string text);

/* Refuses what is in `edit->scratch`, unless it would be all the content of a raw text element. */
tw_status tw_check_raw_text(tw_edit *edit, tw_tag element);

/* Whether one name can stand for the other with no tags added, as `th` for `td`. */
bool tw_tags_are_alike(tw_tag a, tw_tag b);

/* Whether it is a part of a table other than `table` itself. */
bool tw_is_table_part(const tw_node_record *element);

/* ---- attributes.c ---- */

/* Moves the edit to a node that stands for the same start tag, in the same or another tree. */
void tw_edit_move(tw_edit *edit, const tw_document *document, tw_node element);

/* Whether any attribute differs from the input's. */
bool tw_edit_changes_attributes(const tw_edit *edit);

/* ---- start_tag.c ---- */

/* Splices the changes of name and attributes into the element's start tag, which is at `tag`.
 * `drops_slash` also takes away the `/` that closes the element. */
void tw_splice_start_tag(tw_splicer *s, const tw_edit *edit, tw_span tag, bool drops_slash);

/* Writes out a start tag for an element that has none in the output. */
void tw_write_start_tag(tw_splicer *s, tw_edit *edit, uint64_t at);

/* Cuts the attributes in `names`, each followed by NUL, from the start tag at `tag`. */
void tw_cut_attributes(tw_splicer *s, tw_span tag, tw_string names);

/* Appends the names of the removed attributes in that form. */
void tw_list_removed_attributes(const tw_edit *edit, tw_buffer *names);

/* The span of the name in the start or end tag at `tag`. */
tw_span tw_tag_name_span(tw_splicer *s, tw_span tag);

#endif
