/* The list of active formatting elements. Its entries are linked in order and by tag, and hashed
 * when a tag repeats, so no operation has to search the list. */
#include "tree/builder.h"

enum { MOST_ALIKE = 3 };

static const tw_node_record *element_of(const tw_builder *b, uint32_t entry)
{
    return tw_record(b->document, tw_entry(b, entry)->node);
}

static void unlink_entry(tw_builder *b, uint32_t entry)
{
    const tw_formatting_entry *removed = tw_entry(b, entry);
    tw_entry(b, removed->previous)->next = removed->next;
    if (removed->next)
        tw_entry(b, removed->next)->previous = removed->previous;
    else
        b->formatting.last = removed->previous;
}

static void link_entry(tw_builder *b, uint32_t entry, uint32_t after)
{
    uint32_t next = after == b->formatting.last ? 0 : tw_entry(b, after)->next;
    tw_entry(b, entry)->previous = after;
    tw_entry(b, entry)->next = next;
    tw_entry(b, after)->next = entry;
    if (next)
        tw_entry(b, next)->previous = entry;
    else
        b->formatting.last = entry;
}

/* Only a tag's last entry is ever moved, and only forward, so the tag's list stays in order. */
void tw_move_formatting(tw_builder *b, uint32_t entry, uint32_t after)
{
    unlink_entry(b, entry);
    link_entry(b, entry, after);
}

void tw_remove_formatting(tw_builder *b, uint32_t entry)
{
    tw_formatting_list *list = &b->formatting;
    tw_formatting_entry *removed = tw_entry(b, entry);
    tw_node_record *element = tw_record(b->document, removed->node);
    unlink_entry(b, entry);
    tw_entry(b, removed->same_previous)->same_next = removed->same_next;
    if (removed->same_next)
        tw_entry(b, removed->same_next)->same_previous = removed->same_previous;
    else
        list->last_with_tag[element->tag] = removed->same_previous;
    if (removed->hash)
        tw_hash_index_remove(&list->index, removed->hash, entry);
    removed->next = list->unused;
    list->unused = entry;

    tw_at(b, removed->slot)->formatting = 0;
    element->flags &= ~TW_FLAG_LISTED;
    if (element->flags & TW_FLAG_RELEASED)
        tw_recycle_if_unused(b, removed->node);
}

void tw_clear_formatting_to_marker(tw_builder *b)
{
    for (; tw_after_marker(b, b->formatting.last); b->work++)
        tw_remove_formatting(b, b->formatting.last);
    b->formatting.markers -= b->formatting.markers > 0;
}

/* Hashes an entry and the earlier ones with its tag, back to one that is hashed already. */
static void index_entries(tw_builder *b, uint32_t entry)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    for (; tw_after_marker(b, entry) && !tw_entry(b, entry)->hash;
         entry = tw_entry(b, entry)->same_previous) {
        const tw_node_record *element = element_of(b, entry);
        uint64_t kind = (uint64_t)b->formatting.markers << 8 | element->tag;
        uint32_t hash = (tw_hash_attributes(b, element) ^ (uint32_t)(kind * odd >> 32)) | 1U << 31;
        if (!tw_hash_index_add(&b->formatting.index, b->options.allocator, hash, entry)) {
            tw_fail(b, TW_NO_MEMORY);
            return;
        }
        tw_entry(b, entry)->hash = hash;
        b->work++;
    }
}

/* The "Noah's Ark clause": at most three entries may have the same tag and attributes. */
static void drop_earliest_alike(tw_builder *b, uint32_t added)
{
    uint32_t entry = added;
    for (int count = 0; count < MOST_ALIKE; count++)
        if (!(entry = tw_after_marker(b, tw_entry(b, entry)->same_previous)))
            return;

    index_entries(b, added);
    const tw_node_record *element = element_of(b, added);
    uint32_t earliest = added;
    uint32_t alike = 0;
    uint32_t probes = 0;
    while ((entry = tw_hash_index_next(&b->formatting.index, tw_entry(b, added)->hash, &probes))) {
        if (entry == added || !tw_after_marker(b, entry) ||
            element_of(b, entry)->tag != element->tag ||
            !tw_same_attributes(b, element_of(b, entry), element))
            continue;
        alike++;
        if (tw_entry(b, entry)->serial < tw_entry(b, earliest)->serial)
            earliest = entry;
    }
    b->work += probes;
    if (alike >= MOST_ALIKE) {
        tw_recover(b, TW_RECOVERY_FORGOTTEN, tw_entry(b, earliest)->node, TW_NO_NODE);
        tw_remove_formatting(b, earliest);
    }
}

void tw_add_formatting(tw_builder *b, tw_slot slot)
{
    tw_formatting_list *list = &b->formatting;
    uint32_t entry = list->unused;
    if (entry) {
        list->unused = tw_entry(b, entry)->next;
    } else if (TW_ARRAY_RESERVE(b->options.allocator, &list->entries, 1)) {
        entry = (uint32_t)list->entries.count++;
    } else {
        tw_fail(b, TW_NO_MEMORY);
        return;
    }
    tw_open_element *open = tw_at(b, slot);
    uint32_t same = list->last_with_tag[open->key];
    *tw_entry(b, entry) = (tw_formatting_entry){.node = open->node,
                                                .slot = slot,
                                                .markers = list->markers,
                                                .same_previous = same,
                                                .serial = list->additions++};
    link_entry(b, entry, list->last);
    tw_entry(b, same)->same_next = entry;
    list->last_with_tag[open->key] = entry;
    open->formatting = entry;
    if (same)
        drop_earliest_alike(b, entry);
}

void tw_reopen_formatting(tw_builder *b)
{
    uint32_t entry = b->formatting.last;
    for (uint32_t earlier; (earlier = tw_after_marker(b, tw_entry(b, entry)->previous)) &&
                           !tw_entry(b, earlier)->slot;)
        entry = earlier;

    for (; entry && tw_reserve(b, 1); entry = tw_entry(b, entry)->next) {
        tw_node original = tw_entry(b, entry)->node;
        tw_node clone = tw_clone_element(b, original);
        tw_tag tag = tw_record(b->document, clone)->tag;
        tw_insert_at_appropriate_place(b, clone, b->top);
        tw_push(b, clone, tag, tw_html_facts[tag].classes);
        tw_current(b)->formatting = entry;
        tw_entry(b, entry)->node = clone;
        tw_entry(b, entry)->slot = b->top;
        tw_notify_opened(b, clone);
        tw_recover(b, TW_RECOVERY_REOPENED, clone, original);
        tw_record(b->document, original)->flags &= ~TW_FLAG_LISTED;
        tw_recycle_if_unused(b, original);
    }
}
