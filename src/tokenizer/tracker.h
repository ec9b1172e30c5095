/* Implements auto_content_state: it chooses the state after each tag, as a tree builder would.
 *
 * `<title>` starts RCDATA in HTML and not in SVG, so the tracker keeps a stack of the elements that
 * are open inside the outermost `svg` or `math`. It keeps nothing for the HTML around them. */
#ifndef TW_TOKENIZER_TRACKER_H
#define TW_TOKENIZER_TRACKER_H

#include "base/memory.h"
#include "tokenizer/tags.h"

typedef struct tw_tracked_element {
    uint32_t name; /* a tw_tag, or a hash above them all */
    uint8_t space;
    uint8_t children; /* how its child elements are read */
} tw_tracked_element;

typedef struct tw_tracker {
    TW_ARRAY(tw_tracked_element) open;
    uint64_t tags;  /* noted so far */
    uint64_t steps; /* taken down the stack for end tags */
    const tw_allocator *allocator;
    bool scripting;
    bool xhtml;
    bool is_in_doubt; /* an end tag may have closed an HTML ancestor, and with it all of `open` */
} tw_tracker;

/* Notes a start or end tag, and sets how to read what follows. False if memory runs out. */
bool tw_tracker_note(tw_tracker *tracker, const tw_token *tag, tw_state *state, tw_cdata *cdata);

/* While this is false, only start tags with TW_TRAITS_OF_CONTENT need to be noted. */
TW_INLINE bool tw_tracker_needs_every_tag(const tw_tracker *tracker)
{
    return tracker->open.count > 0;
}

#endif
