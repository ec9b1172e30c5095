/* An edit's attributes by index, for the calls that change them. The element's own are numbered
 * first, and then those that were added. In a template the own ones include repeats, since each
 * branch of a condition may have one. */
#ifndef TW_REWRITE_ATTRIBUTES_H
#define TW_REWRITE_ATTRIBUTES_H

#include "rewrite/edit.h"

#define TW_NO_INDEX SIZE_MAX

/* The first attribute of that name, and the next after `index`; or TW_NO_INDEX. */
size_t tw_edit_find(const tw_edit *edit, tw_string name);
size_t tw_edit_find_repeat(const tw_edit *edit, tw_string name, size_t index);

/* The value as it is now. `data` is NULL if the attribute has been removed. */
tw_string tw_edit_value(const tw_edit *edit, size_t index);

/* Its shape, as reading.h defines that. It lasts until the next call for another value. */
tw_string tw_edit_shape(tw_edit *edit, size_t index);

/* Gives the attribute the value in `edit->scratch`, with no checks. */
tw_status tw_edit_store(tw_edit *edit, size_t index);

/* Whether an own attribute, or any attribute, differs from the input's. */
bool tw_edit_changes_own(const tw_edit *edit, uint32_t index);
bool tw_edit_changes_attributes(const tw_edit *edit);

/* ---- Checks ---- */

typedef enum tw_change_kind {
    TW_CHANGE_WITHIN,  /* it changes part of a value, wherever that is written */
    TW_CHANGE_REMOVES, /* afterwards no outcome has the attribute */
    TW_CHANGE_GIVES    /* afterwards every outcome has it */
} tw_change_kind;

/* Rejects a change to the attributes of that name, if it could not hold. */
tw_status tw_edit_check_change(tw_edit *edit, tw_string name, tw_change_kind kind);

/* Refuses new text for a value if the template would find code in it. */
tw_status tw_edit_check_value(tw_edit *edit, tw_string text);

/* tw_edit_check_label() for a `meta` element whose handlers have run. */
tw_status tw_edit_check_meta(tw_edit *edit);

/* ---- Only with a reading ---- */

/* Call this before the handlers of an element. */
tw_status tw_edit_read_values(tw_edit *edit);

/* Whether the attribute is written within a branch of the tag. */
bool tw_edit_is_conditional(const tw_edit *edit, size_t index);

#define TW_MATCH_IS_DOUBTFUL "the selector matches this in only some of the template's outcomes"

#endif
