/* Blocks of a template that are never ended. */
#include "lint/diagnose.h"

/* A page about a template language shows such tags in its code samples. Counts the `pre` and `code`
 * elements that are open at `to`, given the count at `from`. */
static size_t count_open_samples(tw_string text, size_t from, size_t to, size_t open)
{
    for (size_t at = from; (at = tw_find_text(tw_between(text, 0, to), at, "<")) < to; at++)
        if (tw_is_listed(tw_written_name(text, at), "pre code textarea"))
            open = text.data[at + 1] != '/' ? open + 1 : open - (open > 0);
    return open;
}

void tw_diagnose_blocks(tw_lint_check *check)
{
    const tw_template *outline = &check->outline;
    size_t searched = 0;
    size_t samples = 0;
    for (size_t i = 1; i < outline->branches.count; i++) {
        if (!outline->branches.items[i].is_unended)
            continue;
        tw_template_tag tag = outline->tags.items[outline->branches.items[i].first_tag];
        samples = count_open_samples(tw_lint_masked_source(check), searched, tag.start, samples);
        searched = tag.start;
        if (samples == 0)
            tw_lint_report_in_source(check,
                                     tw_finding_at(TW_RULE_UNENDED_BLOCK, TW_USUAL_WORDS,
                                                   (tw_range){tag.start, tag.end}, TW_NO_RANGE));
    }
}
