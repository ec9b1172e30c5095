/* Rewrites a whole document. Its finished tree is matched, so any selector can be used. */
#include "base/search.h"
#include "rewrite/events.h"
#include "rewrite/rewriter.h"

/* False on failure. */
static bool parse_and_match(tw_rewriter *r, tw_string html, const tw_tag_filter *filter)
{
    tw_run *run = &r->run;
    if (!tw_rewriter_use_parser(r, &r->tree_parser, TW_KEEP_ALL, NULL))
        return false;
    tw_parser_observe_tags(run->parser, filter);
    run->tree = r->structure.document;
    if (tw_rewriter_check_parser(r, tw_parser_parse(run->parser, html.data, html.len)) &&
        !tw_matches_find(&r->matches))
        tw_run_fail(run, TW_NO_MEMORY, NULL);
    return run->status == TW_OK;
}

static bool handle_match(tw_rewriter *r, const tw_match *match)
{
    return tw_run_handlers(&r->run, match->element, tw_view_start(r->run.tree, match->element),
                           tw_rules_of(&r->matches, match), false);
}

/* Makes edits until one is structural. Returns the index of that match, or else their count. */
static size_t make_simple_edits(tw_rewriter *r)
{
    const tw_matches *m = &r->matches;
    for (size_t i = 0; i < m->list.count && handle_match(r, &m->list.items[i]); i++)
        if (!tw_run_try_simple_edit(&r->run, tw_rules_of(m, &m->list.items[i])))
            return i;
    return m->list.count;
}

/* The copies that fill a `selectedcontent` are never opened, and have no place of their own. */
static void handle_copies(tw_rewriter *r, size_t first)
{
    const tw_matches *m = &r->matches;
    for (size_t i = first; i < m->list.count && r->run.status == TW_OK; i++) {
        const tw_match *match = &m->list.items[i];
        if (match->was_opened || !(tw_view_origin(r->run.tree, match->element) & TW_CLONED))
            continue;
        if (match->element == r->structure.waiting)
            tw_swap_waiting_edit(&r->structure, TW_NO_NODE);
        else if (!handle_match(r, match))
            return;
        tw_run_edit_shared_tag(&r->run, tw_rules_of(m, match), r->run.edit.is_structural);
    }
}

/* Parses again, for the matches from `first` on. The second parse keeps every node too, so that
 * each has the number that it had in the first. */
static void make_structural_edits(tw_rewriter *r, tw_string html, size_t first)
{
    tw_observer observer = tw_events_observer(&r->structure);
    r->structure.is_followed = true;
    if (!tw_matches_index(&r->matches, first)) {
        tw_run_fail(&r->run, TW_NO_MEMORY, NULL);
    } else if (tw_rewriter_use_parser(r, &r->second_parser, TW_KEEP_ALL, &observer) &&
               tw_rewriter_check_parser(r, tw_parser_parse(r->run.parser, html.data, html.len))) {
        tw_pass_final(&r->structure, html.len);
        handle_copies(r, first);
    }
}

static void queue_splices(tw_rewriter *r, tw_string html)
{
    tw_splicer_take(&r->run.splicer, html);
    const tw_tag_filter *filter = r->expects_structure ? NULL : r->filter;
    if (!parse_and_match(r, html, filter))
        return;
    size_t first = 0;
    if (!r->run.content_rules[0]) {
        first = make_simple_edits(r);
        r->expects_structure = first < r->matches.list.count;
        /* The unfiltered tree has the same matches in the same order, under other numbers. */
        if (!r->expects_structure || (filter && !parse_and_match(r, html, NULL)))
            return;
        r->run.edit.node = r->matches.list.items[first].element;
        tw_swap_waiting_edit(&r->structure, r->run.edit.node);
    }
    make_structural_edits(r, html, first);
}

/* Delimiters can mislead, so the user is warned if a guessed language hides a match. This counts
 * the matches without a mask. It returns 0 if the text is past a limit when it is read that way. */
static size_t count_unmasked_matches(tw_rewriter *r, tw_string text)
{
    if (parse_and_match(r, text, r->filter))
        return r->matches.list.count;
    if (r->run.status == TW_LIMIT) {
        r->run.status = TW_OK;
        r->run.report.limit = TW_LIMIT_NONE;
    }
    return 0;
}

static void queue_template_splices(tw_rewriter *r, tw_string text, tw_template_language language)
{
    tw_run *run = &r->run;
    tw_template_guard *t = &r->template;
    if (run->content_rules[0]) {
        tw_run_fail(run, TW_INVALID_ARGUMENT,
                    "a template cannot be given to handlers of text or comments");
        return;
    }
    run->status = tw_template_scan(&t->outline, text, language);
    if (run->status != TW_OK)
        return;
    if (t->outline.tags.count == 0) {
        queue_splices(r, text);
        return;
    }
    size_t unmasked_matches = r->is_guessed ? count_unmasked_matches(r, text) : 0;
    t->masked.len = t->doubtful_before = 0;
    t->masked.status = TW_OK;
    if (run->status == TW_OK)
        run->status = tw_template_mask_for_edits(&t->outline, run->options.scripting, &t->masked);
    if (run->status != TW_OK)
        return;
    r->structure.template = t;
    queue_splices(r, tw_buffer_string(&t->masked));
    r->has_hidden_match = unmasked_matches > r->matches.list.count;
    if (run->status == TW_OK)
        tw_guard_splices(t);
    run->splicer.chunk = text;
}

/* ---- The public calls ---- */

tw_page_kind tw_page_kind_of(const char *path)
{
    tw_string name = tw_string_of(path ? path : "");
    tw_page_kind kind = {.language = tw_template_detect(path, "", 0)};
    kind.is_known = kind.language != TW_TEMPLATE_NONE;
    for (size_t at = 0; at < name.len; at++)
        kind.is_xhtml |= tw_stands_at(name, at, ".xhtml");
    return kind;
}

tw_status tw_rewriter_rewrite_page(tw_rewriter *rewriter, const char *text, size_t len,
                                   tw_page_kind kind, tw_buffer *out)
{
    tw_rewriter *r = rewriter;
    if (!kind.is_known)
        kind.language = tw_template_detect(NULL, text, len);
    tw_rewriter_start(r, kind);
    r->is_finished = r->run.is_whole = true;
    r->is_guessed = !kind.is_known && kind.language != TW_TEMPLATE_NONE;
    if (kind.language == TW_TEMPLATE_NONE)
        queue_splices(r, (tw_string){text, len});
    else
        queue_template_splices(r, (tw_string){text, len}, kind.language);
    size_t len_before = out ? out->len : 0;
    if (tw_rewriter_flush(r, len, out) != TW_OK && out)
        out->len = len_before;
    return r->run.status;
}

tw_status tw_rewriter_rewrite_template(tw_rewriter *rewriter, const char *text, size_t len,
                                       tw_template_language language, tw_buffer *out)
{
    tw_page_kind kind = {.is_known = true, .language = language};
    return tw_rewriter_rewrite_page(rewriter, text, len, kind, out);
}

tw_status tw_rewriter_rewrite(tw_rewriter *rewriter, const char *html, size_t len, tw_buffer *out)
{
    return tw_rewriter_rewrite_template(rewriter, html, len, TW_TEMPLATE_NONE, out);
}

size_t tw_rewriter_bytes_before_handler(const tw_rewriter *rewriter)
{
    const tw_run *run = &rewriter->run;
    const tw_matches *m = &rewriter->matches;
    if (!run->is_whole || run->content_rules[0])
        return 0;
    size_t end = run->splicer.chunk.len;
    if (!rewriter->structure.is_followed) /* the first structural edit starts a second parse */
        return run->edit.is_structural ? end : 0;
    if (m->next < m->list.count)
        end = tw_view_start(run->tree, m->list.items[m->next].element);
    return end > run->edit.span.start ? end - (size_t)run->edit.span.start : 0;
}
