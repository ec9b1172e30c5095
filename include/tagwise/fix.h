/* The fixer: mends those of the linter's findings that have one right answer, and leaves the tree
 * that a browser builds exactly as it was.
 *
 *     tw_fixer *fixer = tw_fixer_new(NULL);
 *     if (fixer && tw_fixer_fix(fixer, html, len, TW_TEMPLATE_NONE) == TW_OK)
 *         ... tw_fixer_text(fixer) ...
 *     tw_fixer_free(fixer);
 *
 * For a file in its own encoding, give tw_fixer_changes() to a patcher (patch.h). docs/fix.md lists
 * what is mended. */
#ifndef TAGWISE_FIX_H
#define TAGWISE_FIX_H

#include "lint.h"

typedef struct tw_fixer tw_fixer;

/* As tw_linter_new(). Only findings that such a linter reports are mended. */
TW_API tw_fixer *tw_fixer_new(const tw_lint_options *options);

/* Accepts NULL. */
TW_API void tw_fixer_free(tw_fixer *fixer);

/* Mends an input in place of the last one. `text` is borrowed, and the results below are valid,
 * until the next of these calls.
 *
 * The result has the same tree as the input, with scripting off and on, and in each branch of a
 * template; an edit that would change it is left out. Mending the result changes nothing.
 *
 * Fails as tw_linter_check() does, and then there are no changes. */
TW_API tw_status tw_fixer_fix(tw_fixer *fixer, const char *text, size_t len,
                              tw_template_language language);

/* The mended text. It is not terminated. */
TW_API tw_string tw_fixer_text(const tw_fixer *fixer);

/* The same as changes to the input. All their text is ASCII. */
TW_API tw_changes tw_fixer_changes(const tw_fixer *fixer);

/* How many findings were mended, counting those that only came to light on the way. */
TW_API size_t tw_fixer_count(const tw_fixer *fixer);

/* The fixer's own linter, which has just checked the mended text: its findings are what is left.
 * After TW_LIMIT, it names the limit. It may be used for other checks, but not freed. */
TW_API tw_linter *tw_fixer_linter(tw_fixer *fixer);

#endif
