/* Stage 5, on request: the edit that would mend a finding. */
#ifndef TW_LINT_EDITS_EDITS_H
#define TW_LINT_EDITS_EDITS_H

#include "lint/edits/editor.h"

/* Replaces the editor's splices with those for a finding. None of them touches a template's code.
 * Afterwards, see to `out_of_memory`. */
tw_confidence tw_lint_edits(tw_editor *editor, const tw_lint_record *record);

#endif
