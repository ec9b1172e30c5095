#include "tree/compact.h"

#include "base/buffer.h"

static size_t bytes_held(const tw_document *document)
{
    return document->source_len + document->pool.len +
           document->attributes.count * sizeof(tw_attribute_record);
}

/* The estimated cost of a compaction, in bytes copied. */
static size_t cost(const tw_compactor *compactor, const tw_document *document)
{
    enum { COST_OF_A_NODE = 16 };
    return 2 * compactor->live_bytes + document->nodes.count * COST_OF_A_NODE;
}

bool tw_compaction_is_due(const tw_compactor *compactor, const tw_document *document)
{
    /* This is large enough to make compactions rare, and small enough to stay in the cache. */
    enum { COMPACTION_SLACK = 32 * 1024 };
    return bytes_held(document) > cost(compactor, document) + COMPACTION_SLACK;
}

bool tw_borrowing_is_cheaper(const tw_compactor *compactor, const tw_document *document, size_t len)
{
    enum { FIXED_COST = 4096 };
    return len > cost(compactor, document) + FIXED_COST;
}

/* An element that is gaining attributes keeps its spare capacity, since growing again would trigger
 * the next compaction at once. */
static size_t attribute_room(const tw_node_record *node)
{
    return node->flags & TW_FLAG_GROWABLE ? tw_room_for_attributes(node->attribute_count)
                                          : node->attribute_count;
}

/* Forgets unused names and reserves all the room, so that moving cannot fail halfway. */
static tw_status prepare(tw_compactor *compactor, tw_document *document)
{
    if (!TW_ARRAY_RESERVE(document->allocator, &compactor->name_is_used, document->names.count + 1))
        return TW_NO_MEMORY;
    bool *name_is_used = memset(compactor->name_is_used.items, 0, document->names.count);
    uint64_t bytes = 0;
    size_t attribute_count = 0;
    for (tw_node node = TW_ROOT; node < document->nodes.count; node++) {
        const tw_node_record *record = tw_record(document, node);
        bytes += tw_string_bytes(document, record);
        if (tw_has_attributes(record))
            attribute_count += attribute_room(record);
        if (record->type == TW_NODE_ELEMENT && !record->tag)
            name_is_used[record->name - TW_TAG_COUNT] = true;
    }
    for (uint32_t i = 0; i < document->names.count; i++) {
        size_t len = tw_slice_len(document->names.items[i].text);
        if (name_is_used[i])
            bytes += len;
        else if (len > 0)
            tw_forget_name(document, TW_TAG_COUNT + i);
    }

    if (bytes > UINT32_MAX)
        return TW_LIMIT;
    compactor->pool.allocator = document->allocator;
    compactor->pool.status = TW_OK;
    compactor->pool.len = compactor->attributes.count = 0;
    if (!TW_ARRAY_RESERVE(document->allocator, &compactor->attributes, attribute_count + 1))
        return TW_NO_MEMORY;
    return tw_buffer_reserve(&compactor->pool, (size_t)bytes + 1);
}

static tw_slice move_slice(tw_compactor *compactor, const tw_document *document, tw_slice slice)
{
    tw_slice moved = {(uint32_t)compactor->pool.len, slice.size | TW_SLICE_POOLED};
    tw_put(&compactor->pool, tw_slice_string(document, slice));
    return moved;
}

static void move_node(tw_compactor *compactor, const tw_document *document, tw_node_record *node)
{
    if (tw_has_data(node)) {
        node->data = move_slice(compactor, document, node->data);
        node->target = move_slice(compactor, document, node->target);
        node->capacity = 0;
    } else if (tw_has_attributes(node)) {
        const tw_attribute_record *attributes = tw_attributes(document, node);
        node->first_attribute = (uint32_t)compactor->attributes.count;
        compactor->attributes.count += attribute_room(node);
        for (uint32_t i = 0; i < node->attribute_count; i++) {
            tw_attribute_record attribute = attributes[i];
            attribute.name = move_slice(compactor, document, attribute.name);
            attribute.value = move_slice(compactor, document, attribute.value);
            compactor->attributes.items[node->first_attribute + i] = attribute;
        }
    }
}

void tw_compact(tw_compactor *compactor, tw_document *document)
{
    document->status = prepare(compactor, document);
    if (document->status != TW_OK)
        return;
    for (tw_node node = TW_ROOT; node < document->nodes.count; node++)
        move_node(compactor, document, tw_record(document, node));
    for (size_t i = 0; i < document->names.count; i++) {
        tw_slice *text = &document->names.items[i].text;
        if (text->size > 0)
            *text = move_slice(compactor, document, *text);
    }

    tw_buffer old_pool = document->pool;
    document->pool = compactor->pool;
    compactor->pool = old_pool;
    tw_attribute_array old_attributes = document->attributes;
    document->attributes = compactor->attributes;
    compactor->attributes = old_attributes;
    document->bases[1] = document->pool.data;
    document->source_len = document->source_copy.len = 0;
    compactor->live_bytes = bytes_held(document);
    compactor->moved_bytes += compactor->live_bytes;
}

static void pool_if_borrowed(tw_document *document, tw_slice *slice)
{
    if (slice->size & TW_SLICE_POOLED)
        return;
    tw_slice pooled = tw_pool_string(document, tw_slice_string(document, *slice));
    if (document->status == TW_OK)
        *slice = pooled;
}

void tw_copy_borrowed_strings(tw_document *document)
{
    for (tw_node node = TW_ROOT; node < document->nodes.count; node++) {
        const tw_node_record *record = tw_record(document, node);
        if (!tw_has_attributes(record))
            continue;
        tw_attribute_record *attributes = tw_attributes(document, record);
        for (uint32_t i = 0; i < record->attribute_count; i++) {
            pool_if_borrowed(document, &attributes[i].name);
            pool_if_borrowed(document, &attributes[i].value);
        }
    }
    for (size_t i = 0; i < document->names.count; i++)
        if (document->names.items[i].text.size > 0)
            pool_if_borrowed(document, &document->names.items[i].text);
    if (document->status == TW_OK)
        document->source_len = 0;
}

void tw_compactor_release(tw_compactor *compactor, const tw_allocator *allocator)
{
    tw_buffer_free(&compactor->pool);
    tw_release(allocator, compactor->attributes.items);
    tw_release(allocator, compactor->name_is_used.items);
}
