/* What the command and the Python module tell a user about a tw_rewrite_report. */
#ifndef TW_REWRITE_ADVICE_H
#define TW_REWRITE_ADVICE_H

#include "base/ascii.h"
#include "base/search.h"

#define TW_WIDENED_EDIT_WORDS                                                                      \
    "a browser leaves a tag such as <div/> open, so an edit took in what follows"
#define TW_SKIPPED_EDIT_WORDS                                                                      \
    "a browser copies unclosed or misnested formatting, and a copy has no tags of its own"
#define TW_HIDDEN_MATCH_WORDS                                                                      \
    "it is read as a template, and more would match if its code were markup"

/* In XHTML and Vue `<div/>` is empty, and what follows it is not the user's to lose with it. So
 * there a widened edit is refused. */
#define TW_SELF_CLOSED_EDIT_WORDS                                                                  \
    "HTML leaves a tag such as <div/> open, so an edit would take in what follows; give it an "    \
    "end tag"

static inline bool tw_names_xhtml(const char *path)
{
    tw_string name = tw_string_of(path);
    for (size_t at = 0; at < name.len; at++)
        if (tw_stands_at(name, at, ".xhtml"))
            return true;
    return false;
}

#endif
