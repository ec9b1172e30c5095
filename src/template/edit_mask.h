/* The mask for a source that is to be edited. */
#ifndef TW_TEMPLATE_EDIT_MASK_H
#define TW_TEMPLATE_EDIT_MASK_H

#include "tagwise/parser.h"
#include "template/template.h"

/* A tag that the parser must not take for what its name says is "disguised": the first letter of
 * its name is masked by this one, with which no known name starts. */
#define TW_DISGUISE 'z'

/* Whether the name, as it is written, is that of a component and also of an element of HTML. */
bool tw_component_needs_disguise(tw_template_language language, tw_string name);

/* As tw_template_mask(), but code within a start tag stays readable as part of an attribute, and a
 * component such as `<Link>` is disguised, which sets `*has_disguises`. `masked` must be empty. */
tw_status tw_template_mask_for_edits(const tw_template *outline, const tw_parser_options *parser,
                                     tw_buffer *masked, bool *has_disguises);

#endif
