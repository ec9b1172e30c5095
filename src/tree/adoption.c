/* The adoption agency algorithm, which untangles misnested formatting elements. */
#include "tree/modes/modes.h"

enum { OUTER_ROUNDS = 8, INNER_ROUNDS = 3 };

static void mark_misnested(tw_builder *b, tw_slot slot)
{
    tw_record_at(b, slot)->flags |= TW_MISNESTED;
}

static void detach(tw_builder *b, tw_node node)
{
    tw_node parent = tw_record(b->document, node)->parent;
    tw_unlink(b->document, node);
    tw_recycle_if_unused(b, parent);
}

/* Puts a clone in place of an element on the stack and in the list. Returns the original. */
static tw_node replace_with_clone(tw_builder *b, tw_slot slot)
{
    tw_open_element *open = tw_at(b, slot);
    tw_node original = open->node;
    mark_misnested(b, slot);
    open->node = tw_entry(b, open->formatting)->node = tw_clone_element(b, original);
    mark_misnested(b, slot);
    return original;
}

static void move_children(tw_builder *b, tw_node from, tw_node to)
{
    tw_node_record *nodes = b->document->nodes.items;
    nodes[to].first_child = nodes[from].first_child;
    nodes[from].first_child = TW_NO_NODE;
    for (tw_node child = nodes[to].first_child; child; child = nodes[child].next, b->work++)
        nodes[child].parent = to;
}

typedef struct replacement {
    tw_node original;
    tw_node clone;
} replacement;

/* One round of the outer loop, when there is a furthest block. */
static void adopt(tw_builder *b, uint32_t entry, tw_slot block_slot)
{
    tw_slot slot = tw_entry(b, entry)->slot;
    tw_node block = tw_at(b, block_slot)->node;
    mark_misnested(b, block_slot);
    tw_recover(b, TW_RECOVERY_ADOPTED, block, tw_at(b, slot)->node);

    /* The inner loop. The replacements come innermost first. */
    replacement replaced[INNER_ROUNDS];
    size_t count = 0;
    tw_node last = block;
    tw_slot at = tw_at(b, block_slot)->below;
    for (size_t round = 1; at != slot; round++, b->work++) {
        tw_slot below = tw_at(b, at)->below;
        if (round > INNER_ROUNDS && tw_at(b, at)->formatting)
            tw_remove_formatting(b, tw_at(b, at)->formatting);
        if (tw_at(b, at)->formatting) {
            if (count == 0)
                tw_move_formatting(b, entry, tw_at(b, at)->formatting); /* the bookmark */
            tw_node original = replace_with_clone(b, at);
            tw_node clone = tw_at(b, at)->node;
            replaced[count++] = (replacement){original, clone};
            detach(b, last);
            tw_link(b->document, clone, last, TW_NO_NODE);
            last = clone;
        } else {
            mark_misnested(b, at);
            tw_remove_open(b, at, TW_END_REPORTED);
        }
        at = below;
    }
    detach(b, last);
    tw_insert_at_appropriate_place(b, last, tw_at(b, slot)->below);

    tw_node original = replace_with_clone(b, slot);
    tw_node clone = tw_at(b, slot)->node;
    move_children(b, block, clone);
    tw_link(b->document, block, clone, TW_NO_NODE);
    while (tw_entry(b, entry)->slot != block_slot)
        tw_swap_upward(b, tw_entry(b, entry)->slot);
    b->document->in_tree_order = false;

    /* The observer is told of the clones only once the tree is consistent again. */
    for (size_t i = count; i-- > 0;)
        tw_recover(b, TW_RECOVERY_REOPENED, replaced[i].clone, replaced[i].original);
    tw_recover(b, TW_RECOVERY_REOPENED, clone, original);
    for (size_t i = 0; i < count; i++)
        tw_end_element(b, replaced[i].original, TW_END_REPORTED);
    tw_end_element(b, original, TW_END_REPORTED);
    for (size_t i = count; i-- > 0;)
        tw_notify_opened(b, replaced[i].clone);
    tw_notify_opened(b, clone);
    tw_select_block_moved(b, block);
}

/* The search is linear overall, since the elements that it passes will leave the stack. */
static tw_slot furthest_block(tw_builder *b, tw_slot slot)
{
    for (; slot != b->top; b->work++) {
        slot = tw_at(b, slot)->above;
        if (tw_at(b, slot)->classes & TW_CLASS_SPECIAL)
            return slot;
    }
    return 0;
}

void tw_run_adoption_agency(tw_builder *b)
{
    tw_tag subject = b->token->tag;
    bool by_end_tag = b->token->type == TW_TOKEN_END_TAG;
    tw_ending ending = by_end_tag ? TW_END_WRITTEN : TW_END_REPORTED;
    if (tw_current(b)->key == subject && !tw_current(b)->formatting) {
        tw_pop(b, ending);
        return;
    }
    for (int round = 0; round < OUTER_ROUNDS; round++) {
        uint32_t entry = tw_after_marker(b, b->formatting.last_with_tag[subject]);
        if (!entry) {
            tw_in_body_other_end_tag(b);
            return;
        }
        tw_node element = tw_entry(b, entry)->node;
        tw_slot slot = tw_entry(b, entry)->slot;
        if (!slot) {
            if (by_end_tag)
                tw_report(b, TW_ERR_END_TAG_OF_CLOSED_ELEMENT, element);
            tw_recover(b, TW_RECOVERY_FORGOTTEN, element, TW_NO_NODE);
            tw_remove_formatting(b, entry);
            return;
        }
        if (!tw_in_specific_scope(b, slot, TW_CLASS_SCOPE)) {
            if (by_end_tag)
                tw_ignore_as(b, TW_ERR_STRAY_END_TAG, element);
            return;
        }
        if (slot != b->top && by_end_tag && round == 0)
            tw_report(b, TW_ERR_MISNESTED_END_TAG, tw_current(b)->node);

        tw_slot block = furthest_block(b, slot);
        if (!block) {
            tw_pop_above(b, slot, TW_END_REPORTED);
            tw_remove_formatting(b, entry);
            tw_pop(b, ending);
            return;
        }
        adopt(b, entry, block);
    }
}
