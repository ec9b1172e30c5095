/* The lane: a short way through the tokens whose rules come down to one insertion or one pop.
 * It decides from the table in elements.c, and leaves any token that is in doubt to the modes.
 *
 * What the modes do on opening a formatting element or a part of a table, they undo on closing it.
 * The lane does neither. Only if it stops while such an element is open does tw_settle() catch
 * up, on the slots above `settled`. */
#include "tree/builder.h"

/* Whether the mode is the one that the current node implies, with nothing waiting. */
static bool can_enter(const tw_builder *b)
{
    if (b->settled != b->top)
        return true; /* it was running when the last batch ended */
    uint32_t classes = tw_current(b)->classes;
    if (b->skip_newline || tw_needs_reconstruction(b))
        return false;
    switch (b->mode) {
    case TW_MODE_IN_BODY:
    case TW_MODE_IN_CAPTION:
    case TW_MODE_IN_CELL:
        return !(classes & TW_CLASS_NOT_FLOW);
    case TW_MODE_IN_TABLE:
        return classes & TW_CLASS_TABLE;
    case TW_MODE_IN_TABLE_BODY:
        return classes & TW_CLASS_SECTION;
    case TW_MODE_IN_ROW:
        return classes & TW_CLASS_ROW;
    default:
        return false;
    }
}

TW_INLINE bool take_text(tw_builder *b, tw_document *document, const tw_token *text, bool watched)
{
    const tw_open_element *current = tw_current(b);
    if (TW_UNLIKELY(current->classes & TW_CLASS_NOT_FLOW)) {
        if (!(current->classes & TW_CLASS_TABLE_PARTS) || text->continues ||
            !tw_is_blank(text->data))
            return false;
    } else if (TW_UNLIKELY(text->has_null)) {
        return false;
    } else if (TW_UNLIKELY(b->frameset_ok)) {
        b->frameset_ok = tw_is_blank(text->data);
    }
    if (!watched || b->options.keep != TW_KEEP_OPEN_ELEMENTS)
        tw_append_text(document, current->node, text);
    if (watched)
        tw_announce_leaf(b, current->node, text);
    return true;
}

TW_INLINE bool take_start_tag(tw_builder *b, tw_document *document, const tw_token *tag,
                              bool watched)
{
    tw_element_facts facts = tw_html_facts[tag->tag];
    const tw_open_element *current = tw_current(b);
    uint32_t asked = TW_CLASS_NOT_FLOW | facts.parent | facts.avoid;
    bool is_void = facts.classes & TW_CLASS_VOID;
    if (TW_UNLIKELY(((current->classes & asked) ^ facts.parent) | tw_topmost(b, facts.rival) |
                    (tag->self_closing > is_void) | (b->depth >= b->options.max_depth)))
        return false;
    if (TW_UNLIKELY(b->frameset_ok) && facts.classes & TW_CLASS_ENDS_FRAMESET) {
        if (tag->tag == TW_TAG_INPUT)
            return false;
        b->frameset_ok = false;
    }
    uint32_t name = tag->tag;
    uint32_t key = name;
    if (TW_UNLIKELY(!name)) {
        name = tw_intern_tag(b, tag);
        if (!name)
            return false;
        key = tw_key(TW_NS_HTML, name);
    }

    tw_node element = tw_take_node(document);
    tw_node_record *record = tw_record(document, element);
    tw_describe_element(document, record, tag);
    record->name = name;
    tw_link_last(document->nodes.items, current->node, element);
    if (!is_void || watched) {
        tw_link_open(b->stack.items, b->topmost.items, b->top, element, key, facts.classes);
        b->top++;
        b->depth++;
    }
    if (watched)
        tw_announce_opened(b, element);
    if (is_void) {
        record->flags &= ~TW_FLAG_OPEN;
        if (watched) {
            tw_unlink_open(b, b->top);
            tw_announce_closed(b, element);
        }
    }
    return true;
}

TW_INLINE bool take_end_tag(tw_builder *b, tw_document *document, const tw_token *tag, bool watched)
{
    const tw_open_element *current = tw_current(b);
    tw_node_record *record = tw_record(document, current->node);
    if (TW_UNLIKELY(current->key != tag->tag) &&
        (record->tag || current->classes ||
         !tw_equal(tw_element_name(document, record), tag->name)))
        return false;
    if (TW_UNLIKELY(b->top == b->settled)) {
        if (current->classes & TW_CLASS_BUSY_END)
            return false;
        b->settled = current->below;
    }
    b->topmost.items[current->key] = current->same_below;
    b->top = current->below;
    b->depth--;
    record->flags ^= TW_FLAG_OPEN | TW_END_TAG_WRITTEN;
    record->content_end = (uint32_t)tag->span.start;
    record->end = (uint32_t)tag->span.end;
    if (watched)
        tw_announce_closed(b, current->node);
    return true;
}

/* Compiled twice, so that observers cost nothing when there are none. */
TW_INLINE const tw_token *run(tw_builder *b, const tw_token *token, const tw_token *end,
                              bool watched)
{
    tw_document *document = b->document;
    for (; token < end; token++) {
        if (watched) {
            if (TW_UNLIKELY(document->status != TW_OK))
                break;
            b->token = token;
        }
        bool taken;
        if (token->type == TW_TOKEN_CHARACTER)
            taken = take_text(b, document, token, watched);
        else if (token->type == TW_TOKEN_START_TAG)
            taken = take_start_tag(b, document, token, watched);
        else
            taken = token->type == TW_TOKEN_END_TAG && take_end_tag(b, document, token, watched);
        if (TW_UNLIKELY(!taken))
            break;
        if (watched)
            tw_announce_token(b, token);
    }
    return token;
}

const tw_token *tw_run_lane(tw_builder *b, const tw_token *token, const tw_token *end)
{
    if (!can_enter(b))
        return token;
    return b->watched ? run(b, token, end, true) : run(b, token, end, false);
}

static tw_mode mode_inside(uint32_t classes, tw_mode otherwise)
{
    if (classes & TW_CLASS_MARKER) /* of these, the lane opens cells alone */
        return TW_MODE_IN_CELL;
    if (classes & TW_CLASS_ROW)
        return TW_MODE_IN_ROW;
    if (classes & TW_CLASS_SECTION)
        return TW_MODE_IN_TABLE_BODY;
    return classes & TW_CLASS_TABLE ? TW_MODE_IN_TABLE : otherwise;
}

void tw_settle(tw_builder *b)
{
    while (b->settled < b->top) {
        uint32_t classes = tw_at(b, ++b->settled)->classes;
        b->work++;
        if (!(classes & TW_CLASS_BUSY_END))
            continue;
        if (classes & TW_CLASS_FORMATTING)
            tw_add_formatting(b, b->settled);
        b->formatting.markers += (classes & TW_CLASS_MARKER) != 0;
        b->mode = mode_inside(classes, b->mode);
    }
}

tw_mode tw_true_mode(const tw_builder *b)
{
    if (b->settled >= b->top)
        return b->mode;
    tw_slot part = TW_TOPMOST_OF(b, TW_TAG_TABLE, TW_TAG_TBODY, TW_TAG_TFOOT, TW_TAG_THEAD,
                                 TW_TAG_TR, TW_TAG_TD, TW_TAG_TH);
    return part > b->settled ? mode_inside(tw_at(b, part)->classes, b->mode) : b->mode;
}
