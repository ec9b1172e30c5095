/* The names that SVG and MathML do not spell in lower case, or that have a namespace. */
#ifndef TW_TREE_FOREIGN_NAMES_H
#define TW_TREE_FOREIGN_NAMES_H

#include "tagwise/document.h"

/* These return the standard's spelling of a lower-case name, or NULL if it is the same. */
const char *tw_svg_element_case(tw_string name);
const char *tw_foreign_attribute_case(tw_namespace element_ns, tw_string name);

/* The namespace of an attribute of an SVG or MathML element. */
tw_namespace tw_foreign_attribute_namespace(tw_string name);

#endif
