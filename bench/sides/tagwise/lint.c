/* Our side of `c-lint`. */
#include "../side.h"

#include <tagwise/lint.h>

EXPORT job run_tagwise_lint;

bool run_tagwise_lint(const task *work, tally *out)
{
    tw_linter *linter = tw_linter_new(NULL);
    bool ok = linter != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        const page *html = &work->pages[p];
        ok = tw_linter_check(linter, html->data, html->len, TW_TEMPLATE_NONE) == TW_OK;
        while (tw_linter_next(linter))
            out->elements++;
    }
    tw_linter_free(linter);
    return ok;
}
