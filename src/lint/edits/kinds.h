/* The edits for each kind of finding. edits.c says which rule takes which. */
#ifndef TW_LINT_EDITS_KINDS_H
#define TW_LINT_EDITS_KINDS_H

#include "lint/edits/editor.h"

typedef tw_confidence tw_edit_maker(tw_editor *editor, const tw_lint_record *record);

/* ---- text.c ---- */

tw_edit_maker tw_add_semicolon, tw_escape_ampersand, tw_renumber_reference, tw_escape_less_than;

/* ---- tags.c ---- */

tw_edit_maker tw_drop_repeated_attribute, tw_separate_attributes, tw_quote_value,
    tw_quote_cut_value, tw_tidy_slash, tw_write_in_lower_case;

/* ---- end_tags.c ---- */

tw_edit_maker tw_add_end_tag, tw_add_optional_end_tag, tw_drop_stray_end_tag, tw_rename_end_tag,
    tw_swap_end_tags, tw_end_self_closed_element, tw_mend_br_end_tag;

#endif
