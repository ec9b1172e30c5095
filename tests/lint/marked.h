/* Cases in which a `^` stands before each place where a finding is expected. */
#ifndef TESTS_LINT_MARKED_H
#define TESTS_LINT_MARKED_H

#include "support/support.h"
#include "tagwise/lint.h"

typedef struct marked_case {
    const char *text;
    const char *codes;   /* of the findings, in order, with a space between them; NULL for none */
    const char *message; /* of the first, or NULL */
} marked_case;

void check_marked(const tw_lint_options *options, tw_template_language language,
                  const marked_case *cases, size_t count);

#define CHECK_MARKED(options, language, cases)                                                     \
    check_marked(options, language, cases, sizeof(cases) / sizeof *(cases))

#endif
