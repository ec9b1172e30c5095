/* The reader's slow path: what an element does beyond its role, by its style or because it is
 * raised, a control, a ruby reading or a shadow host. */
#ifndef TW_TEXT_EFFECTS_H
#define TW_TEXT_EFFECTS_H

#include "text/reader.h"

/* Returns `allocated`. If that is false, records that memory ran out. */
TW_INLINE bool tw_reader_has_memory(tw_text_reader *reader, bool allocated)
{
    if (!allocated)
        reader->flow.out->status = TW_NO_MEMORY;
    return allocated;
}

/* Applies the element's own whitespace, if it has any, to the context. */
void tw_set_white_space(tw_text_reader *reader, tw_node element, tw_role role,
                        tw_appearance appearance);

/* At the end of a cell, gives it the text of its images if it has no other. */
void tw_read_stand_ins(tw_text_reader *reader);

/* For the element in `framed`. Undoes its changes to the context, and writes its ending. */
void tw_leave_with_effects(tw_text_reader *reader, tw_node element);

/* For a slot or a host. Only a custom element is searched for its template. In another host, the
 * children before the template are read where they stand, which spares every `div` the search. */
void tw_start_any_detour(tw_text_reader *reader, tw_node element);

/* Enters an element that has a style or an effect. Returns false if its content is not to be read.
 */
bool tw_enter_with_effects(tw_text_reader *reader, tw_node element, tw_role role,
                           tw_appearance appearance);

/* The page's rules do not reach into shadow trees, and an element's own style beats them. What they
 * make invisible is mostly waiting for a script, unless it is a bare piece of a line. */
tw_appearance tw_apply_styles(tw_text_reader *reader, tw_node element, tw_role role,
                              tw_appearance appearance);

/* Whether a template that the walk has come to starts a shadow tree. A host has only one. */
bool tw_starts_shadow_tree(tw_text_reader *reader, tw_node template);

#endif
