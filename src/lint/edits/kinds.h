/* The edits for each kind of finding. edits.c says which rule takes which. */
#ifndef TW_LINT_EDITS_KINDS_H
#define TW_LINT_EDITS_KINDS_H

#include "lint/edits/editor.h"

/* ---- text.c ---- */

tw_confidence tw_add_semicolon(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_escape_ampersand(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_renumber_reference(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_escape_less_than(tw_editor *editor, const tw_lint_record *record);

/* ---- tags.c ---- */

tw_confidence tw_drop_repeated_attribute(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_separate_attributes(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_quote_value(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_quote_cut_value(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_tidy_slash(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_write_in_lower_case(tw_editor *editor, const tw_lint_record *record);

/* ---- end_tags.c ---- */

tw_confidence tw_add_end_tag(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_add_optional_end_tag(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_drop_stray_end_tag(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_rename_end_tag(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_swap_end_tags(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_end_self_closed_element(tw_editor *editor, const tw_lint_record *record);
tw_confidence tw_mend_br_end_tag(tw_editor *editor, const tw_lint_record *record);

#endif
