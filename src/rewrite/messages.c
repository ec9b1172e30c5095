/* The rewriter's failures and warnings, in the words that the command and Python show. */
#include "rewrite/rewriter.h"

#include <stdio.h>

tw_rewrite_report tw_rewriter_report(const tw_rewriter *rewriter)
{
    return rewriter->run.report;
}

const char *tw_rewriter_message(tw_rewriter *rewriter)
{
    const tw_run *run = &rewriter->run;
    if (run->report.limit != TW_LIMIT_NONE)
        return tw_parser_message(run->parser);
    return run->message ? run->message : tw_status_message(run->status);
}

/* Joins a place and a reason, and then the way to override a guess unless `option` is NULL. */
static const char *compose(tw_rewriter *r, const char *place, const char *reason,
                           const char *option)
{
    (void)snprintf(r->explanation, sizeof r->explanation, "%s%s%s%s", place, reason,
                   option ? "; if it is not a template, give " : "", option ? option : "");
    return r->explanation;
}

const char *tw_rewriter_explain(tw_rewriter *rewriter, tw_string text, const char *option)
{
    tw_rewriter *r = rewriter;
    const tw_run *run = &r->run;
    bool in_handler = run->status == TW_OK && run->edit.reason;
    uint64_t offset = in_handler ? run->edit.span.start : run->report.offset;
    const char *verb = r->only_finds ? "read" : "edit";
    char place[80] = "";
    if ((in_handler || run->report.refused) && text.data) {
        r->located = tw_locate(text, offset, r->located.line ? &r->located : NULL);
        (void)snprintf(place, sizeof place, "cannot %s line %llu, column %llu: ", verb,
                       (unsigned long long)r->located.line, (unsigned long long)r->located.column);
    } else if (in_handler || run->report.refused) {
        (void)snprintf(place, sizeof place,
                       "cannot edit at byte %llu: ", (unsigned long long)offset);
    }
    return compose(r, place, in_handler ? run->edit.reason : tw_rewriter_message(r),
                   r->is_guessed && run->is_whole ? option : NULL);
}

const char *tw_rewriter_warning(tw_rewriter *rewriter, size_t index, const char *option)
{
    tw_rewriter *r = rewriter;
    tw_rewrite_report report = r->run.report;
    if (r->is_guessed && r->is_streaming && index-- == 0)
        return compose(r, "",
                       "it looks like a template, whose code a stream does not protect; name its "
                       "language to have it read whole",
                       option);
    if (r->is_partial && index-- == 0)
        return "it begins with a part of a table, whose tags a stream does not see; have it read "
               "whole";
    if (r->needs_xhtml && index-- == 0)
        return compose(r,
                       "it looks like XHTML but is read as HTML, so no rule saw some of it; use ",
                       option && strchr(option, '=') ? "xhtml=True" : "--xhtml", NULL);
    if (report.unended > 0 && index-- == 0)
        return "an end tag is missing, so an edit deleted all that a browser puts in that element";
    if (report.unclosed > 0 && index-- == 0)
        return "a browser leaves a tag such as <div/> open, so an edit took in what follows";
    if (report.skipped == 0 || index > 0)
        return NULL;
    (void)snprintf(r->explanation, sizeof r->explanation,
                   "%llu %s not edited: a browser copies unclosed or misnested formatting, and a "
                   "copy has no tags of its own",
                   (unsigned long long)report.skipped,
                   report.skipped == 1 ? "match was" : "matches were");
    return r->explanation;
}
