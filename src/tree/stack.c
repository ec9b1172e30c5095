/* The stack of open elements. The elements of each name form a linked list, so a scope check
 * compares slots and never searches the stack. */
#include "tree/builder.h"

void tw_push(tw_builder *b, tw_node node, uint32_t key, uint32_t classes)
{
    const tw_element_facts *facts = &tw_html_facts[key < TW_TAG_COUNT ? key : TW_TAG_UNKNOWN];
    tw_slot slot = ++b->top;
    tw_open_element *open = tw_at(b, slot);
    open->node = node;
    open->key = key;
    open->classes = classes;
    open->inside = tw_inside(open[-1].inside, facts);
    tw_link_open(b, slot);
    if (++b->depth > b->options.max_depth)
        tw_fail_at_limit(b, TW_LIMIT_DEPTH);
}

bool tw_any_above(tw_builder *b, tw_slot slot, uint32_t classes)
{
    enum { WORTH_WALKING = 16 };
    tw_slot at = b->top;
    for (int steps = 0; steps < WORTH_WALKING; steps++, at = tw_at(b, at)->below) {
        if (at == slot)
            return false;
        if (tw_at(b, at)->classes & classes)
            return true;
    }
    /* Only elements with a tag number have the classes that are asked about. */
    for (tw_namespace ns = TW_NS_HTML; ns <= TW_NS_MATHML; ns++) {
        for (uint32_t tag = 1; tag < TW_TAG_COUNT; tag++) {
            tw_slot topmost = tw_topmost(b, tw_key(ns, tag));
            if (topmost > slot && tw_at(b, topmost)->classes & classes)
                return true;
        }
    }
    return false;
}

static bool is_foreign_or_hole(const tw_open_element *open)
{
    return open->classes & TW_CLASS_FOREIGN || !open->node;
}

tw_slot tw_topmost_html(tw_builder *b)
{
    tw_slot found = b->top;
    for (; is_foreign_or_hole(tw_at(b, found)); b->work++)
        found = tw_at(b, found)->toward_html;
    for (tw_slot at = b->top; at != found;) { /* path compression */
        tw_slot next = tw_at(b, at)->toward_html;
        tw_at(b, at)->toward_html = found;
        at = next;
    }
    return found;
}

void tw_unlink_open(tw_builder *b, tw_slot slot)
{
    tw_open_element *open = tw_at(b, slot);
    if (tw_topmost(b, open->key) == slot) {
        b->topmost.items[open->key] = open->same_below;
    } else {
        tw_at(b, open->same_above)->same_below = open->same_below;
        tw_at(b, open->same_below)->same_above = open->same_above;
    }
    if (slot == b->top) {
        b->top = open->below;
    } else {
        tw_at(b, open->above)->below = open->below;
        tw_at(b, open->below)->above = open->above;
        open->node = TW_NO_NODE;
        open->toward_html = open->below;
    }
    b->depth--;
}

/* Where the content of an element ends when it has no end tag. What is still open at `</body>`
 * ends there, although the standard pops it only when the input ends. */
static uint32_t implied_end(const tw_builder *b, const tw_node_record *element)
{
    bool after_body = b->mode == TW_MODE_AFTER_BODY || b->mode == TW_MODE_AFTER_AFTER_BODY;
    if (after_body && b->body_end && !tw_is_html(element, TW_TAG_HTML) &&
        !(element->flags & TW_CLONED))
        return b->body_end;
    return (uint32_t)b->token->span.start;
}

void tw_end_element(tw_builder *b, tw_node element, tw_ending ending)
{
    tw_node_record *record = tw_record(b->document, element);
    record->flags &= ~TW_FLAG_OPEN;
    if (ending == TW_END_WRITTEN) {
        tw_record_end_tag(record, b->token);
    } else if (ending == TW_END_SELF) {
        tw_recover(b, TW_RECOVERY_VOID, element, TW_NO_NODE);
    } else if (!(record->flags & TW_END_TAG_WRITTEN)) {
        record->content_end = record->end = implied_end(b, record);
        tw_recover(b, TW_RECOVERY_CLOSED, element, TW_NO_NODE);
    }
    if (b->has_observer)
        tw_notify_closed(b, element);
}

void tw_remove_open(tw_builder *b, tw_slot slot, tw_ending ending)
{
    const tw_open_element *open = tw_at(b, slot);
    tw_node element = open->node;
    if (ending == TW_END_IMPLIED && !(open->classes & TW_CLASS_OPTIONAL_END)) {
        bool at_eof = b->token->type == TW_TOKEN_EOF;
        tw_report(b, at_eof ? TW_ERR_UNCLOSED_ELEMENT_AT_EOF : TW_ERR_UNCLOSED_ELEMENT, element);
    }
    if (open->formatting) {
        tw_entry(b, open->formatting)->slot = 0;
        tw_record(b->document, element)->flags |= TW_FLAG_LISTED;
    } else if (tw_is_select_part(open->key)) {
        tw_select_part_closing(b, slot);
    } else if (element == b->form) {
        b->form = TW_NO_NODE;
    }
    tw_unlink_open(b, slot);
    tw_end_element(b, element, ending);
}

void tw_pop_above(tw_builder *b, tw_slot slot, tw_ending ending)
{
    for (; b->top > slot; b->work++)
        tw_pop(b, ending);
}

void tw_pop_through(tw_builder *b, tw_slot slot, tw_ending ending)
{
    tw_pop_above(b, slot, TW_END_IMPLIED);
    tw_pop(b, ending);
}

/* Updates the list of elements with the same key after one has moved to a new slot. */
static void note_move(tw_builder *b, tw_slot from, tw_slot to)
{
    const tw_open_element *open = tw_at(b, to);
    tw_at(b, open->same_below)->same_above = to;
    if (tw_topmost(b, open->key) == from)
        b->topmost.items[open->key] = to;
    else
        tw_at(b, open->same_above)->same_below = to;
}

void tw_swap_upward(tw_builder *b, tw_slot slot)
{
    tw_slot upper_slot = tw_at(b, slot)->above;
    tw_open_element *lower = tw_at(b, slot);
    tw_open_element *upper = tw_at(b, upper_slot);
    tw_open_element rising = *lower;
    tw_open_element sinking = *upper;
    if (rising.key != sinking.key) {
        *lower = sinking;
        lower->below = rising.below;
        lower->above = rising.above;
        *upper = rising;
        upper->below = sinking.below;
        upper->above = sinking.above;
        note_move(b, upper_slot, slot);
        note_move(b, slot, upper_slot);
    }
    lower->inside = upper->inside = sinking.inside;
    lower->node = sinking.node;
    lower->formatting = sinking.formatting;
    upper->node = rising.node;
    upper->formatting = rising.formatting;
    if (sinking.formatting)
        tw_entry(b, sinking.formatting)->slot = slot;
    if (rising.formatting)
        tw_entry(b, rising.formatting)->slot = upper_slot;
}

void tw_generate_implied_end_tags(tw_builder *b, tw_tag except)
{
    while (tw_current(b)->classes & TW_CLASS_IMPLIED_END && tw_current(b)->key != except)
        tw_pop(b, TW_END_IMPLIED);
}

void tw_close_p_in_button_scope(tw_builder *b)
{
    tw_slot p = tw_in_button_scope(b, TW_TAG_P);
    if (p)
        tw_pop_through(b, p, TW_END_IMPLIED);
}

/* "Reset the insertion mode appropriately". */
static tw_mode appropriate_mode(const tw_builder *b)
{
    tw_slot slot =
        TW_TOPMOST_OF(b, TW_TAG_TD, TW_TAG_TH, TW_TAG_TR, TW_TAG_TBODY, TW_TAG_THEAD, TW_TAG_TFOOT,
                      TW_TAG_CAPTION, TW_TAG_COLGROUP, TW_TAG_TABLE, TW_TAG_TEMPLATE, TW_TAG_HEAD,
                      TW_TAG_BODY, TW_TAG_FRAMESET, TW_TAG_HTML);
    bool is_context = slot == TW_HTML_SLOT && b->context.is_set;
    switch (is_context ? b->context.html_tag : tw_at(b, slot)->key) {
    case TW_TAG_TD:
    case TW_TAG_TH:
        return is_context ? TW_MODE_IN_BODY : TW_MODE_IN_CELL;
    case TW_TAG_TR:
        return TW_MODE_IN_ROW;
    case TW_TAG_TBODY:
    case TW_TAG_THEAD:
    case TW_TAG_TFOOT:
        return TW_MODE_IN_TABLE_BODY;
    case TW_TAG_CAPTION:
        return TW_MODE_IN_CAPTION;
    case TW_TAG_COLGROUP:
        return TW_MODE_IN_COLUMN_GROUP;
    case TW_TAG_TABLE:
        return TW_MODE_IN_TABLE;
    case TW_TAG_TEMPLATE:
        return tw_at(b, slot)->template_mode;
    case TW_TAG_HEAD:
        return is_context ? TW_MODE_IN_BODY : TW_MODE_IN_HEAD;
    case TW_TAG_FRAMESET:
        return TW_MODE_IN_FRAMESET;
    case TW_TAG_HTML:
        return b->head ? TW_MODE_AFTER_HEAD : TW_MODE_BEFORE_HEAD;
    default:
        return TW_MODE_IN_BODY;
    }
}

void tw_reset_insertion_mode(tw_builder *b)
{
    b->mode = appropriate_mode(b);
}

tw_step tw_stop_parsing(tw_builder *b)
{
    tw_pop_above(b, b->context.is_set ? TW_HTML_SLOT : 0, TW_END_IMPLIED);
    if (b->top)
        tw_unlink_open(b, TW_HTML_SLOT);
    tw_record(b->document, TW_ROOT)->end = (uint32_t)b->token->span.end;
    return TW_DONE;
}
