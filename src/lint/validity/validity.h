/* A part of stage 3: checks a tree against the vocabulary, for the rules of validity and
 * accessibility. One walk (walk.c) visits each element, and checks its attributes, its place and
 * content, its role, and its use by people who cannot see it. element.h is what those share. */
#ifndef TW_LINT_VALIDITY_VALIDITY_H
#define TW_LINT_VALIDITY_VALIDITY_H

#include "lint/parse.h"
#include "lint/validity/references.h"

/* Call it after each pass's other diagnoses, and tw_resolve_references() after the last pass. */
void tw_diagnose_validity(const tw_parse_notes *notes, tw_references *references);

#endif
