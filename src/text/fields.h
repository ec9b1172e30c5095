/* What form fields and images show, for the cells of tables. */
#ifndef TW_TEXT_FIELDS_H
#define TW_TEXT_FIELDS_H

#include "text/flow.h"
#include "tree/view.h"

/* Writes the value of an `input`, or the chosen options of a `select`. */
void tw_read_field(tw_flow *flow, const tw_document *document, tw_node field);

/* The text that stands for an `img` or `input` where there is no other: an image's `alt`, or a tick
 * for a box that is checked. It may be empty. */
tw_string tw_stand_in_for(const tw_document *document, tw_node element);

#endif
