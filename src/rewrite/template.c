#include "rewrite/template.h"

/* ---- Elements ---- */

void tw_guard_new_tag(tw_template_guard *t, uint64_t at)
{
    tw_tag tag = tw_edit_old_tag(&t->run->edit);
    if (tag == TW_TAG_HTML || tag == TW_TAG_HEAD || tag == TW_TAG_BODY)
        tw_run_refuse(t->run, "the template has no such start tag; it may be in another file", at);
    else if (tw_template_overlaps(&t->reading->outline, t->run->edit.span))
        tw_run_refuse(t->run, "the template's code in this tag would have to be repeated",
                      t->run->edit.span.start);
}

static bool has_alternative(const tw_template *outline, uint32_t index)
{
    const tw_branch *branch = &outline->branches.items[index];
    return branch->next_alternative || branch->choice != index;
}

/* The parser reads all branches in a row. An element with a tag in each of two alternatives is thus
 * opened or closed twice, and those around it may seem to end in the wrong place. */
void tw_guard_end(tw_template_guard *t, tw_node element, uint64_t end, bool is_edited)
{
    tw_tag tag = tw_html_tag_of(t->run->tree, element);
    uint32_t start = tw_view_start(t->run->tree, element);
    if (tag == TW_TAG_HTML || tag == TW_TAG_BODY)
        return;
    uint32_t first = tw_template_branch_at(&t->reading->outline, start)->scope;
    uint32_t last = tw_template_branch_at(&t->reading->outline, end)->scope;
    if (first != last && !tw_tag_has_class(tag, TW_CLASS_OPTIONAL_END) &&
        (has_alternative(&t->reading->outline, first) ||
         has_alternative(&t->reading->outline, last)) &&
        start >= t->doubtful_before)
        t->doubtful_before = start + 1ULL;
    if (is_edited && (first != last || start < t->doubtful_before))
        tw_run_refuse(t->run, "where this element ends depends on the template's branches", start);
}

/* ---- Splices ---- */

/* The space before a removed attribute is cut with it, unless it masks code or code follows. */
static void keep_needed_space(const tw_template_guard *t, tw_queued_splice *cut)
{
    const tw_template *outline = &t->reading->outline;
    tw_span *span = &cut->span;
    if (cut->in_text || span->start == span->end ||
        !tw_is_space(t->reading->masked.data[span->start]))
        return;
    if (outline->text.data[span->start] != t->reading->masked.data[span->start] ||
        (cut->text_len == 0 && span->end < t->reading->masked.len &&
         t->reading->masked.data[span->end] == ' ' && outline->text.data[span->end] != ' '))
        span->start++;
}

void tw_guard_splices(tw_template_guard *t)
{
    for (size_t i = 0; i < t->run->splicer.queue.count; i++)
        keep_needed_space(t, &t->run->splicer.queue.items[i]);
    t->run->splicer.is_unsorted = t->run->splicer.queue.count > 0;
}
