#include "rewrite/template.h"

/* ---- Elements ---- */

void tw_guard_new_tag(tw_template_guard *t, uint64_t at)
{
    tw_tag tag = tw_edit_old_tag(&t->run->edit);
    if (tag == TW_TAG_HTML || tag == TW_TAG_HEAD || tag == TW_TAG_BODY)
        tw_run_refuse(t->run, "the template has no such start tag; it may be in another file", at);
    else if (tw_template_overlaps(&t->outline, t->run->edit.span))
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
    uint32_t first = tw_template_branch_at(&t->outline, start)->scope;
    uint32_t last = tw_template_branch_at(&t->outline, end)->scope;
    if (first != last && !tw_tag_has_class(tag, TW_CLASS_OPTIONAL_END) &&
        (has_alternative(&t->outline, first) || has_alternative(&t->outline, last)) &&
        start >= t->doubtful_before)
        t->doubtful_before = start + 1ULL;
    if (is_edited && (first != last || start < t->doubtful_before))
        tw_run_refuse(t->run, "where this element ends depends on the template's branches", start);
}

/* ---- Splices ---- */

/* The space before a removed attribute is cut with it, unless it masks code or code follows. */
static void keep_needed_space(const tw_template_guard *t, tw_queued_splice *cut)
{
    const tw_template *outline = &t->outline;
    tw_span *span = &cut->span;
    if (cut->in_text || span->start == span->end || !tw_is_space(t->masked.data[span->start]))
        return;
    if (outline->text.data[span->start] != t->masked.data[span->start] ||
        (cut->text_len == 0 && span->end < t->masked.len && t->masked.data[span->end] == ' ' &&
         outline->text.data[span->end] != ' '))
        span->start++;
}

static bool is_within(tw_template_tag code, uint64_t offset)
{
    return code.start < offset && offset < code.end;
}

static void refuse_change(tw_template_guard *t, tw_template_tag code)
{
    tw_run_refuse(t->run, "the edit would change the template's code", code.start);
}

/* A changed value is written anew from its first difference to its last. Says whether that repeats
 * the code, and then moves `*text` past it. Code must not come out masked or escaped. */
static bool repeats_code(tw_template_guard *t, tw_template_tag code, tw_string *text)
{
    tw_string source = {t->outline.text.data + code.start, code.end - code.start};
    char opener = (char)(source.data[0] == '<' ? ';' : source.data[0]); /* as in `&lt;?` */
    for (size_t at = 0; at + 1 < text->len; at++) {
        tw_string rest = {text->data + at, text->len - at};
        if (rest.len >= source.len && memcmp(rest.data, source.data, source.len) == 0) {
            *text = (tw_string){rest.data + source.len, rest.len - source.len};
            return true;
        }
        if (rest.data[0] == opener && rest.data[1] == source.data[1]) {
            refuse_change(t, code);
            break;
        }
    }
    text->len = 0;
    return false;
}

/* Numbers the unbroken cuts from 1, and records for each piece of code which cut removes it. */
static void number_cuts(tw_template_guard *t, size_t *cut_of)
{
    const tw_template *outline = &t->outline;
    size_t next = 0;
    size_t cut = 1;
    uint64_t reached = 0;
    for (size_t i = 0; i < t->run->splicer.queue.count; i++) {
        const tw_queued_splice *splice = &t->run->splicer.queue.items[i];
        tw_span span = splice->span;
        if (span.start < reached && span.end <= reached)
            continue;
        cut += span.start > reached;
        reached = span.end;
        tw_string text =
            splice->in_text ? TW_LITERAL("") : tw_splice_text(&t->run->splicer, splice);
        for (; next < outline->tags.count && outline->tags.items[next].start < span.end; next++) {
            tw_template_tag code = outline->tags.items[next];
            if (is_within(code, span.start) || is_within(code, span.end))
                refuse_change(t, code);
            else if (code.start >= span.start && !repeats_code(t, code, &text))
                cut_of[next] = cut;
        }
    }
}

/* PHP's last `?>` may be left out, and what follows would then be code. */
static void check_end_of_file(tw_template_guard *t, const size_t *cut_of)
{
    const tw_template *outline = &t->outline;
    tw_string text = outline->text;
    tw_template_tag code = outline->tags.items[outline->tags.count - 1];
    if (code.end < text.len || text.data[code.start] != '<' || cut_of[outline->tags.count - 1] ||
        (text.data[text.len - 1] == '>' && text.data[text.len - 2] == text.data[code.start + 1]))
        return;
    size_t count = t->run->splicer.queue.count;
    if (count > 0 && t->run->splicer.queue.items[count - 1].span.start == text.len)
        refuse_change(t, code);
}

void tw_guard_splices(tw_template_guard *t)
{
    const tw_template *outline = &t->outline;
    size_t *cut_of =
        tw_allocate_zeroed(t->run->options.allocator, outline->tags.count, sizeof *cut_of);
    if (!cut_of || tw_splicer_sort(&t->run->splicer) != TW_OK) {
        tw_run_fail(t->run, TW_NO_MEMORY, NULL);
        tw_release(t->run->options.allocator, cut_of);
        return;
    }
    for (size_t i = 0; i < t->run->splicer.queue.count; i++)
        keep_needed_space(t, &t->run->splicer.queue.items[i]);
    number_cuts(t, cut_of);
    check_end_of_file(t, cut_of);
    for (size_t i = 1; t->run->status == TW_OK && i < outline->branches.count; i++) {
        size_t first = outline->branches.items[i].first_tag;
        size_t last = outline->branches.items[i].last_tag;
        if (last < outline->tags.count && cut_of[first] != cut_of[last])
            tw_run_refuse(t->run, "the edit would remove one end of a block of the template",
                          outline->tags.items[cut_of[first] ? first : last].start);
    }
    tw_release(t->run->options.allocator, cut_of);
}
