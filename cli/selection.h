/* The options that several commands share: selectors, --drop and --base.
 *
 * On a bad value these report it and return false. */
#ifndef TW_CLI_SELECTION_H
#define TW_CLI_SELECTION_H

#include "batch.h"
#include "tagwise/io/url.h"
#include "tagwise/select.h"

/* "LEAD: MESSAGE" on standard error, then the selector with a caret under the fault. */
void cli_show_selector_error(const char *lead, tw_string text, tw_selector_error error);

/* `options` may be NULL. It also warns of an alternative that :is() dropped. */
bool cli_compile_selector(tw_string text, const tw_selector_options *options,
                          tw_selector **selector);

/* One selector for all the uses of option `id`, such as --drop; NULL if there is none. */
bool cli_selector_option(const cli_run *run, int id, tw_selector **selector);

/* The value of --base. It frees an earlier `*url`. */
bool cli_url_option(const cli_run *run, const cli_argument *argument, tw_url **url);

/* ---- Inside `process` ----
 *
 * `*query` is in the thread's state: it starts as NULL, and `free_state` frees it. On failure these
 * fail the job. */

/* As cli_parse(), except that without a context, input that begins with a row, a cell or another
 * part of a table is read as a fragment. That is what `select tr` writes, and a document would
 * drop those tags. */
tw_document *cli_parse_piped(cli_job *job, const char *context);

/* Readies `*query` for a document that is new or has changed. */
bool cli_use_query(cli_job *job, const tw_selector *selector, tw_query **query,
                   const tw_document *document);

/* Every match in the document. */
bool cli_select(cli_job *job, const tw_selector *selector, tw_query **query,
                const tw_document *document, tw_nodes *matches);

/* Removes what `selector` matches, if it is not NULL. */
bool cli_drop(cli_job *job, const tw_selector *selector, tw_query **query, tw_document *document);

#endif
