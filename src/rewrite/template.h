/* Refuses edits that would break a template.
 *
 * Template code would mislead the parser, so the parser reads a masked copy of the same length. The
 * splices are checked against the code here, and are then made in the original. */
#ifndef TW_REWRITE_TEMPLATE_H
#define TW_REWRITE_TEMPLATE_H

#include "rewrite/run.h"
#include "template/template.h"

typedef struct tw_template_guard {
    tw_run *run;
    tw_template outline;
    tw_buffer masked;
    uint64_t doubtful_before; /* an open element that starts before this may end elsewhere */
} tw_template_guard;

/* Call this before a start tag is written out at `at` for the element of the run's edit. */
void tw_guard_new_tag(tw_template_guard *t, uint64_t at);

/* Call this for each element that closes. `is_edited` says that an edit depends on its end. */
void tw_guard_end(tw_template_guard *t, tw_node element, uint64_t end, bool is_edited);

/* Call this once all the splices are queued. */
void tw_guard_splices(tw_template_guard *t);

#endif
