/* From an input to a tree, under the user's options and limits. */
#ifndef TW_CLI_PARSE_H
#define TW_CLI_PARSE_H

#include "batch.h"
#include "tagwise/lint.h"
#include "tagwise/parser.h"
#include "tagwise/rewrite.h"

/* Reads and parses the whole input with this thread's parser: as a document, or as a fragment if
 * `context` is not NULL. The tree is valid until `process` returns, and tw_document_source() gives
 * its text. On failure it fails the job and returns NULL. */
tw_document *cli_parse(cli_job *job, const char *context);

/* The same for text that has been read already. A second call replaces the first tree. */
tw_document *cli_parse_text(cli_job *job, tw_string text, const char *context);

/* Makes `job->parser` ready for an input. On failure it fails the job and returns false. */
bool cli_prepare_parser(cli_job *job, const char *context);

/* Whether --fragment may be given this value, which may be NULL. If not, it reports a usage error.
 */
bool cli_check_context(const cli_run *run, const char *context);

/* For a command that makes a parser of its own, with an observer or with errors. */
tw_parser_options cli_parser_options(const cli_run *run);

/* Whether `status`, which came from `parser`, is TW_OK. If not, it fails the job, naming the limit
 * and the option that raises it. */
bool cli_check_parser(cli_job *job, tw_parser *parser, tw_status status);

/* The same, where a library call owns the parser and passes on its limit and message. */
void cli_fail_at_limit(cli_job *job, tw_limit limit, const char *message);

#define CLI_TEMPLATE_OPTION                                                                        \
    {                                                                                              \
        "template", TW_TEMPLATE_NAMES,                                                             \
            "the template language; by default each file's extension or delimiters tell",          \
            .scope = CLI_EACH_FILE                                                                 \
    }

/* What the job's file name says, unless --template, whose id is `option`, names a language. */
tw_page_kind cli_page_kind(const cli_job *job, int option);

#endif
