/* Lays text out in lines: collapses whitespace, and holds separators back until more text follows.
 *
 * A box is a table cell or caption. Separators at its two ends are dropped, so the text of a box is
 * a substring of the text of whatever contains it. Nested tables rely on that to share one copy. */
#ifndef TW_TEXT_FLOW_H
#define TW_TEXT_FLOW_H

#include "base/buffer.h"

#define TW_NO_TEXT SIZE_MAX

/* What stands between two texts that would otherwise touch, and fuse into another value. */
typedef enum tw_joint {
    TW_JOINT_NONE,
    TW_JOINT_RAISED,       /* 10^4 */
    TW_JOINT_LOWERED,      /* 101_2 */
    TW_JOINT_FRACTION,     /* 1/2 */
    TW_JOINT_DIGITS,       /* a space between digits */
    TW_JOINT_AFTER_RAISED, /* the same, even if the next text is raised too */
    TW_JOINT_WORDS,        /* a space between letters or digits */
    TW_JOINT_AFTER_CONTROL /* the same, and before any text of another control */
} tw_joint;

/* Start from {.out = ...}. */
typedef struct tw_flow {
    tw_buffer *out;
    /* The separators that the next text will follow, in this order. */
    size_t breaks;
    size_t tabs;
    bool space;
    uint8_t joint; /* a tw_joint, which counts only if there is no other separator */
    bool has_text;
    bool mid_line;
    bool follows_cell;  /* a cell of the current row has closed */
    size_t empty_boxes; /* the innermost open boxes that have no text yet */
    size_t first_text;  /* once set to TW_NO_TEXT, it becomes where the next text starts in `out` */
    size_t last_text;   /* where the latest text starts */
} tw_flow;

/* The next two leave out soft hyphens. */

/* Appends text, collapsing its whitespace. `readable` bytes may be loaded from `text.data`: at
 * least `text.len`, and more is faster. */
void tw_flow_words(tw_flow *flow, tw_string text, size_t readable);

/* Appends text, keeping its line breaks, and with `keeps_spaces` its other whitespace too. */
void tw_flow_lines(tw_flow *flow, tw_string text, bool keeps_spaces);

/* Repeats `len` bytes that `out` already holds. */
void tw_flow_repeat(tw_flow *flow, size_t start, size_t len);

TW_INLINE void tw_flow_space(tw_flow *flow)
{
    flow->space |= flow->mid_line & (flow->empty_boxes == 0);
}

TW_INLINE void tw_flow_break(tw_flow *flow)
{
    if (flow->empty_boxes > 0)
        return;
    flow->breaks += flow->has_text;
    flow->tabs = 0;
    flow->space = false;
    flow->mid_line = false;
}

TW_INLINE void tw_flow_block_edge(tw_flow *flow)
{
    if (flow->mid_line)
        tw_flow_break(flow);
    else if (flow->empty_boxes == 0)
        flow->tabs = 0;
}

TW_INLINE void tw_flow_open_box(tw_flow *flow)
{
    flow->space = false;
    flow->empty_boxes++;
}

/* Where in `out` the text of the box just opened will start, if it has any. */
TW_INLINE size_t tw_flow_box_start(const tw_flow *flow)
{
    return flow->out->len + flow->breaks + flow->tabs;
}

TW_INLINE void tw_flow_close_box(tw_flow *flow)
{
    if (flow->empty_boxes > 0) {
        flow->empty_boxes--;
        return;
    }
    flow->breaks = 0;
    flow->tabs = 0;
    flow->space = false;
    flow->mid_line = true;
}

TW_INLINE void tw_flow_open_cell(tw_flow *flow)
{
    flow->tabs += flow->follows_cell && flow->empty_boxes == 0;
    tw_flow_open_box(flow);
}

TW_INLINE void tw_flow_close_cell(tw_flow *flow)
{
    tw_flow_close_box(flow);
    flow->follows_cell = true;
}

#endif
