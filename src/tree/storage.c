#include "tree/storage.h"

#include "base/buffer.h"
#include "base/hash.h"

static bool fail_document(tw_document *document, tw_status status)
{
    if (document->status == TW_OK)
        document->status = status;
    return false;
}

tw_document *tw_document_new(const tw_allocator *allocator)
{
    tw_document *document = tw_allocate(allocator, sizeof *document);
    if (!document)
        return NULL;
    *document = (tw_document){
        .allocator = allocator, .pool.allocator = allocator, .source_copy.allocator = allocator};
    /* With room for one attribute, tw_attributes() never adds to a null pointer. */
    if (!tw_reserve_nodes(document, TW_ROOT + 1) || !tw_reserve_attributes(document, 1)) {
        tw_document_free(document);
        return NULL;
    }
    tw_document_clear(document, TW_NODE_DOCUMENT);
    return document;
}

void tw_document_free(tw_document *document)
{
    if (!document)
        return;
    const tw_allocator *allocator = document->allocator;
    tw_release(allocator, document->nodes.items);
    tw_release(allocator, document->attributes.items);
    tw_release(allocator, document->names.items);
    tw_release(allocator, document->name_index.slots);
    tw_release(allocator, document->errors.items);
    tw_buffer_free(&document->pool);
    tw_buffer_free(&document->source_copy);
    tw_release(allocator, document);
}

void tw_document_clear(tw_document *document, tw_node_kind root_type)
{
    *tw_record(document, TW_NO_NODE) = (tw_node_record){0};
    *tw_record(document, TW_ROOT) = (tw_node_record){.type = root_type};
    document->nodes.count = TW_ROOT + 1;
    document->attributes.count = document->names.count = document->errors.count = 0;
    document->source_len = document->pool.len = document->source_copy.len = 0;
    document->status = document->pool.status = document->source_copy.status = TW_OK;
    document->bases[0] = "";
    document->bases[1] = tw_buffer_string(&document->pool).data;
    document->recycled = TW_NO_NODE;
    document->recycled_name = 0;
    document->edits.latest_lost = ++document->edits.latest;
    document->edits.count = 0;
    tw_hash_index_clear(&document->name_index, document->allocator);
    document->quirks = TW_NO_QUIRKS;
    document->in_tree_order = true;
}

/* ---- Nodes ---- */

bool tw_grow_nodes(tw_document *document, size_t extra)
{
    /* An array at most doubles, so its indices stay within 32 bits. */
    if (document->nodes.count + extra > INT32_MAX)
        return fail_document(document, TW_LIMIT);
    return TW_ARRAY_RESERVE(document->allocator, &document->nodes, extra) ||
           fail_document(document, TW_NO_MEMORY);
}

void tw_add_contents(tw_document *document, tw_node template)
{
    tw_node contents = tw_take_node(document);
    *tw_record(document, contents) = (tw_node_record){.type = TW_NODE_FRAGMENT, .host = template};
    tw_record(document, template)->contents = contents;
}

tw_node tw_add_node(tw_document *document, const tw_node_record *record)
{
    tw_node node = tw_take_node(document);
    tw_node_record *added = tw_record(document, node);
    *added = *record;
    added->parent = added->first_child = added->next = added->previous = TW_NO_NODE;
    if (tw_is_html(added, TW_TAG_TEMPLATE))
        tw_add_contents(document, node);
    return node;
}

void tw_link(tw_document *document, tw_node parent, tw_node child, tw_node before)
{
    tw_node_record *nodes = document->nodes.items;
    if (!before) {
        tw_link_last(nodes, parent, child);
        return;
    }
    nodes[child].parent = parent;
    nodes[child].next = before;
    nodes[child].previous = nodes[before].previous;
    if (nodes[parent].first_child == before)
        nodes[parent].first_child = child;
    else
        nodes[nodes[before].previous].next = child;
    nodes[before].previous = child;
    if (nodes[child].type == TW_NODE_ELEMENT)
        document->in_tree_order = false;
}

void tw_unlink(tw_document *document, tw_node node)
{
    tw_node_record *nodes = document->nodes.items;
    tw_node_record *record = &nodes[node];
    if (!record->parent)
        return;
    tw_node_record *parent = &nodes[record->parent];
    nodes[record->next ? record->next : parent->first_child].previous = record->previous;
    if (parent->first_child == node)
        parent->first_child = record->next;
    else
        nodes[record->previous].next = record->next;
    record->parent = record->next = record->previous = TW_NO_NODE;
    document->in_tree_order = false;
}

static tw_slice copy_slice(tw_document *document, const tw_document *from, tw_slice slice)
{
    return document == from ? slice : tw_pool_string(document, tw_slice_string(from, slice));
}

static void forget_spans(tw_document *document, tw_node_record *node)
{
    node->flags = 0;
    node->start = node->end = 0;
    if (!tw_has_attributes(node))
        return;
    node->content_start = node->content_end = 0;
    tw_attribute_record *attributes = tw_attributes(document, node);
    for (uint32_t i = 0; i < node->attribute_count; i++)
        attributes[i].name_start = attributes[i].name_end = attributes[i].value_start =
            attributes[i].value_end = 0;
}

static tw_node copy_node(tw_document *document, const tw_document *from, tw_node node,
                         bool as_clone)
{
    tw_node_record copy = *tw_record(from, node);
    copy.flags = TW_CLONED;
    if (tw_has_attributes(&copy)) {
        if (copy.type == TW_NODE_ELEMENT && !copy.tag && document != from) {
            tw_slice name = from->names.items[copy.name - TW_TAG_COUNT].text;
            copy.name = tw_intern_name(document, tw_slice_string(from, name));
        }
        tw_copy_attributes(document, &copy, from);
    } else if (copy.type == TW_NODE_DOCUMENT || copy.type == TW_NODE_FRAGMENT) {
        copy = (tw_node_record){.type = TW_NODE_FRAGMENT};
    } else {
        copy.data = copy_slice(document, from, copy.data);
        copy.target = copy_slice(document, from, copy.target);
        copy.capacity = 0;
    }
    if (!as_clone)
        forget_spans(document, &copy);
    bool room = document->status == TW_OK && tw_reserve_nodes(document, 2);
    return room ? tw_add_node(document, &copy) : TW_NO_NODE;
}

tw_node tw_copy_tree(tw_document *document, const tw_document *from, tw_node root, bool as_clone)
{
    document->in_tree_order = false;
    tw_node copy = copy_node(document, from, root, as_clone);
    tw_node inside = copy;
    tw_walk walk = {.root = root, .node = root, .into_templates = true};
    for (tw_walk_next(from, &walk); inside && walk.node != root; tw_walk_next(from, &walk)) {
        if (walk.leaving) {
            inside = tw_view_parent_or_host(document, inside);
        } else if (tw_record(from, walk.node)->type == TW_NODE_FRAGMENT) {
            inside = tw_record(document, inside)->contents;
        } else {
            tw_node child = copy_node(document, from, walk.node, as_clone);
            if (child)
                tw_link_last(document->nodes.items, inside, child);
            inside = child;
        }
    }
    return inside ? copy : TW_NO_NODE;
}

/* ---- Strings ---- */

uint64_t tw_string_bytes(const tw_document *document, const tw_node_record *node)
{
    if (tw_has_data(node))
        return tw_slice_len(node->data) + tw_slice_len(node->target);
    uint64_t bytes = 0;
    for (uint32_t i = 0; tw_has_attributes(node) && i < node->attribute_count; i++) {
        const tw_attribute_record *attribute = tw_attributes(document, node) + i;
        bytes += tw_slice_len(attribute->name) + tw_slice_len(attribute->value);
    }
    return bytes;
}

/* Takes `room` bytes of the pool, and puts `string` at their start. */
static tw_slice pool_with_room(tw_document *document, tw_string string, size_t room)
{
    tw_buffer *pool = &document->pool;
    if (string.len >= TW_SLICE_POOLED || room > UINT32_MAX - pool->len) {
        fail_document(document, TW_LIMIT);
        return (tw_slice){0};
    }
    if (pool->capacity - pool->len <= room) {
        uintptr_t old_offset = (uintptr_t)string.data - (uintptr_t)pool->data;
        if (tw_buffer_reserve(pool, room) != TW_OK) {
            pool->status = TW_OK;
            fail_document(document, TW_NO_MEMORY);
            return (tw_slice){0};
        }
        document->bases[1] = pool->data;
        if (old_offset < pool->len)
            string.data = pool->data + old_offset;
    }
    tw_slice slice = {(uint32_t)pool->len, (uint32_t)string.len | TW_SLICE_POOLED};
    memcpy(pool->data + pool->len, string.data, string.len);
    pool->len += room;
    return slice;
}

tw_slice tw_pool_string(tw_document *document, tw_string string)
{
    return string.len > 0 ? pool_with_room(document, string, string.len) : (tw_slice){0};
}

void tw_replace_attribute_value(tw_document *document, tw_attribute_record *attribute,
                                tw_string value)
{
    if (attribute->room_bits > 0 && value.len <= (size_t)1 << attribute->room_bits) {
        if (value.len > 0)
            memmove(document->pool.data + attribute->value.offset, value.data, value.len);
        attribute->value.size = (uint32_t)value.len | TW_SLICE_POOLED;
        return;
    }
    uint8_t bits = 1;
    while (bits < 31 && (size_t)1 << bits < value.len)
        bits++;
    tw_slice slice =
        pool_with_room(document, value.len > 0 ? value : TW_LITERAL(""), (size_t)1 << bits);
    if (document->status == TW_OK) {
        attribute->value = slice;
        attribute->room_bits = bits;
    }
}

void tw_extend_text(tw_document *document, tw_node_record *text, tw_string more)
{
    tw_string old = tw_slice_string(document, text->data);
    size_t len = old.len + more.len;
    if (len >= TW_SLICE_POOLED) {
        fail_document(document, TW_LIMIT);
        return;
    }
    bool follows_in_source = !(text->data.size & TW_SLICE_POOLED) &&
                             more.data == old.data + old.len &&
                             text->data.offset + len <= document->source_len;
    if (!follows_in_source) {
        if (len > text->capacity) {
            size_t capacity = len + len / 2;
            tw_slice moved = pool_with_room(document, old, capacity);
            if (moved.size == 0)
                return;
            text->data = moved;
            text->capacity = (uint32_t)capacity;
        }
        memcpy(document->pool.data + text->data.offset + old.len, more.data, more.len);
    }
    text->data.size += (uint32_t)more.len;
}

static uint32_t hash_stored_name(const tw_document *document, tw_string name)
{
    return (uint32_t)tw_hash((uintptr_t)document, name);
}

static tw_name_record *name_record(const tw_document *document, uint32_t id)
{
    return &document->names.items[id - TW_TAG_COUNT];
}

static uint32_t find_interned(const tw_document *document, tw_string name, uint32_t hash)
{
    uint32_t id;
    for (uint32_t probes = 0; (id = tw_hash_index_next(&document->name_index, hash, &probes));)
        if (tw_equal(tw_slice_string(document, name_record(document, id)->text), name))
            break;
    return id;
}

uint32_t tw_find_name(const tw_document *document, tw_string name)
{
    tw_tag tag = tw_tag_lookup(name);
    return tag ? tag : find_interned(document, name, hash_stored_name(document, name));
}

uint32_t tw_intern_name(tw_document *document, tw_string name)
{
    uint32_t hash = hash_stored_name(document, name);
    uint32_t id = find_interned(document, name, hash);
    if (id)
        return id;

    const char *svg_case = tw_svg_element_case(name);
    tw_slice text = tw_keep_string(document, name);
    if (text.size == 0)
        return 0;
    uint32_t recycled = document->recycled_name;
    id = recycled ? recycled : (uint32_t)(TW_TAG_COUNT + document->names.count);
    if (!TW_ARRAY_RESERVE(document->allocator, &document->names, 1) ||
        !tw_hash_index_add(&document->name_index, document->allocator, hash, id))
        return fail_document(document, TW_NO_MEMORY);
    if (recycled)
        document->recycled_name = name_record(document, id)->text.offset;
    else
        document->names.count++;
    *name_record(document, id) = (tw_name_record){text, svg_case};
    return id;
}

void tw_forget_name(tw_document *document, uint32_t id)
{
    tw_name_record *record = name_record(document, id);
    uint32_t hash = hash_stored_name(document, tw_slice_string(document, record->text));
    tw_hash_index_remove(&document->name_index, hash, id);
    record->text = (tw_slice){.offset = document->recycled_name};
    document->recycled_name = id;
}

/* ---- Attributes ---- */

bool tw_grow_attributes(tw_document *document, size_t extra)
{
    if (document->attributes.count + extra > INT32_MAX)
        return fail_document(document, TW_LIMIT);
    return TW_ARRAY_RESERVE(document->allocator, &document->attributes, extra) ||
           fail_document(document, TW_NO_MEMORY);
}

static void copy_attribute_records(tw_document *document, tw_node_record *element,
                                   const tw_document *from, bool is_moving)
{
    if (!tw_reserve_attributes(document, element->attribute_count))
        element->attribute_count = 0;
    const tw_attribute_record *originals = tw_attributes(from, element);
    element->first_attribute = (uint32_t)document->attributes.count;
    element->flags &= ~TW_FLAG_GROWABLE;
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        tw_attribute_record copy = originals[i];
        copy.name = copy_slice(document, from, copy.name);
        /* A value that may be overwritten in place cannot be shared. */
        copy.value = copy.room_bits > 0 && !is_moving
                         ? tw_pool_string(document, tw_slice_string(from, copy.value))
                         : copy_slice(document, from, copy.value);
        copy.room_bits = is_moving ? copy.room_bits : 0;
        document->attributes.items[document->attributes.count++] = copy;
    }
}

void tw_copy_attributes(tw_document *document, tw_node_record *element, const tw_document *from)
{
    copy_attribute_records(document, element, from, false);
}

bool tw_append_attribute(tw_document *document, tw_node_record *element,
                         const tw_attribute_record *attribute)
{
    uint32_t count = element->attribute_count;
    bool is_power_of_two = (count & (count - 1)) == 0;
    if (!(element->flags & TW_FLAG_GROWABLE) || is_power_of_two) {
        size_t room = tw_room_for_attributes((size_t)count + 1);
        if (!tw_reserve_attributes(document, room))
            return false;
        copy_attribute_records(document, element, document, true);
        /* The linter reads the whole list, spare room included. */
        for (size_t i = count; i < room; i++)
            document->attributes.items[document->attributes.count++] = (tw_attribute_record){0};
        element->flags |= TW_FLAG_GROWABLE;
    }
    tw_attributes(document, element)[element->attribute_count++] = *attribute;
    return true;
}
