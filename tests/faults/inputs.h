/* Markup that makes every array of the library grow. */
#ifndef TESTS_FAULTS_INPUTS_H
#define TESTS_FAULTS_INPUTS_H

#include "tagwise/document.h"
#include "trial.h"

/* A short page with a node of each kind, and text that needs decoding and escaping. */
tw_string small_page(void);

/* Calls try_each_allocation() with pages that each push one thing far, and with `soups` seeded
 * mixtures, in which growth falls on other steps each time. */
void try_on_pages(trial_job *job, const void *context, size_t soups);

/* The job's input as a tree that takes no memory from the trial. */
tw_document *parse_amply(const trial *t);

/* The next chunk of `*rest`, which it shortens. */
tw_string take_chunk(tw_string *rest, size_t most);

/* Notes the tree with its errors and spans. */
void note_document(trial *t, const tw_document *document);

#endif
