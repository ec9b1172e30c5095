/* The public calls that change a document. */
#include "base/search.h"
#include "tree/raw_text_context.h"
#include "tree/storage.h"

/* Returns and clears the document's status, so that the document stays usable after a failure. */
static tw_status outcome(tw_document *document)
{
    tw_status status = document->status;
    document->status = TW_OK;
    return status;
}

static bool contains_any(tw_string string, const char *bytes)
{
    for (size_t i = 0; i < string.len; i++)
        if (tw_is_one_of(string.data[i], bytes))
            return true;
    return false;
}

static bool is_element_name(tw_string name)
{
    return name.len > 0 && tw_is_alpha(name.data[0]) && !contains_any(name, "\t\n\f\r />");
}

static bool is_attribute_name(tw_string name)
{
    return name.len > 0 && !contains_any(name, "\t\n\f\r />=");
}

static bool is_instruction_target(tw_string target)
{
    for (size_t i = 0; i < target.len; i++) {
        char c = target.data[i];
        if (!tw_is_alpha(c) && c != '_' && !(i > 0 && (tw_is_digit(c) || c == '-')))
            return false;
    }
    return target.len > 0 && !tw_equal_ignoring_case(target, TW_LITERAL("xml")) &&
           !tw_equal_ignoring_case(target, TW_LITERAL("xml-stylesheet"));
}

bool tw_would_end_comment(tw_string data)
{
    return tw_stands_at(data, 0, ">") || tw_stands_at(data, 0, "->") ||
           tw_find_text(data, 0, "-->") < data.len || tw_find_text(data, 0, "--!>") < data.len;
}

/* Whether a node of this type can hold the data without ending early once it is serialized. */
static bool is_data_for(tw_node_kind type, tw_string data)
{
    if (type == TW_NODE_PROCESSING_INSTRUCTION)
        return !contains_any(data, ">");
    return type == TW_NODE_COMMENT ? !tw_would_end_comment(data) : type == TW_NODE_TEXT;
}

/* Copies two strings to the pool. Either may lie in it, and so move when the other is added. */
static void pool_both(tw_document *document, tw_string first, tw_slice *first_slice,
                      tw_string second, tw_slice *second_slice)
{
    uintptr_t offset = (uintptr_t)second.data - (uintptr_t)document->pool.data;
    bool second_is_pooled = offset < document->pool.len;
    *first_slice = tw_pool_string(document, first);
    if (second_is_pooled)
        second.data = document->pool.data + offset;
    *second_slice = tw_pool_string(document, second);
}

/* Only for a slice that was just added to the pool. */
static tw_string make_lower_case(tw_document *document, tw_slice slice)
{
    for (size_t i = slice.offset; i < slice.offset + tw_slice_len(slice); i++)
        document->pool.data[i] = tw_to_lower(document->pool.data[i]);
    return tw_slice_string(document, slice);
}

static tw_status add_detached(tw_document *document, const tw_node_record *record, tw_node *node)
{
    if (document->status == TW_OK && tw_reserve_nodes(document, 2)) {
        *node = tw_add_node(document, record);
        document->in_tree_order = false;
    }
    return outcome(document);
}

tw_status tw_element_new(tw_document *document, tw_namespace ns, const char *name, tw_node *element)
{
    *element = TW_NO_NODE;
    if ((unsigned)ns > TW_NS_MATHML || !is_element_name(tw_string_of(name)))
        return TW_INVALID_ARGUMENT;
    tw_string lower = make_lower_case(document, tw_pool_string(document, tw_string_of(name)));
    if (document->status != TW_OK)
        return outcome(document);

    tw_node_record record = {.type = TW_NODE_ELEMENT, .ns = ns};
    uint32_t id = tw_find_name(document, lower);
    if (id)
        document->pool.len -= lower.len;
    else
        id = tw_intern_name(document, lower);
    if (id < TW_TAG_COUNT)
        record.tag = (uint8_t)id;
    else
        record.name = id;
    return add_detached(document, &record, element);
}

static tw_status new_with_data(tw_document *document, tw_node_kind type, tw_string target,
                               tw_string data, tw_node *node)
{
    *node = TW_NO_NODE;
    if (!is_data_for(type, data) ||
        (type == TW_NODE_PROCESSING_INSTRUCTION && !is_instruction_target(target)))
        return TW_INVALID_ARGUMENT;
    tw_node_record record = {.type = type};
    pool_both(document, target, &record.target, data, &record.data);
    return add_detached(document, &record, node);
}

tw_status tw_text_new(tw_document *document, tw_string data, tw_node *text)
{
    return new_with_data(document, TW_NODE_TEXT, TW_LITERAL(""), data, text);
}

tw_status tw_comment_new(tw_document *document, tw_string data, tw_node *comment)
{
    return new_with_data(document, TW_NODE_COMMENT, TW_LITERAL(""), data, comment);
}

tw_status tw_processing_instruction_new(tw_document *document, const char *target, tw_string data,
                                        tw_node *instruction)
{
    return new_with_data(document, TW_NODE_PROCESSING_INSTRUCTION, tw_string_of(target), data,
                         instruction);
}

static bool exists(const tw_document *document, tw_node node)
{
    return node < document->nodes.count && tw_record(document, node)->type != TW_NODE_NONE;
}

tw_status tw_node_copy(tw_document *document, const tw_document *from, tw_node node, tw_node *copy)
{
    *copy = TW_NO_NODE;
    if (!exists(from, node))
        return TW_INVALID_ARGUMENT;
    *copy = tw_copy_tree(document, from, node, false);
    return outcome(document);
}

tw_status tw_document_copy(const tw_document *document, const tw_allocator *allocator,
                           tw_document **copy)
{
    tw_document *made = *copy = tw_document_new(allocator);
    if (!made)
        return TW_NO_MEMORY;
    tw_record(made, TW_ROOT)->type = tw_record(document, TW_ROOT)->type;
    made->quirks = document->quirks;
    made->scripting = document->scripting;
    made->xhtml = document->xhtml;
    tw_node fragment;
    tw_status status = tw_node_copy(made, document, TW_ROOT, &fragment);
    for (tw_node child; status == TW_OK && (child = tw_view_first_child(made, fragment));) {
        tw_unlink(made, child);
        tw_link(made, TW_ROOT, child, TW_NO_NODE);
    }
    if (status != TW_OK) {
        tw_document_free(made);
        *copy = NULL;
    }
    return status;
}

void tw_swap_names(tw_document *document, tw_node element, tw_node other)
{
    tw_log_child_edit(document, tw_view_parent(document, element), element);
    tw_node_record *ours = tw_record(document, element);
    tw_node_record *theirs = tw_record(document, other);
    tw_node holder = tw_contents(ours) ? ours->contents : element;
    tw_node_record before = *ours;
    ours->tag = theirs->tag;
    ours->name = theirs->name; /* for a template, this is its contents */
    theirs->tag = before.tag;
    theirs->name = before.name;
    if (tw_contents(theirs))
        tw_record(document, theirs->contents)->host = other;
    if (tw_contents(ours))
        tw_record(document, ours->contents)->host = element;
    tw_node new_holder = tw_contents(ours) ? ours->contents : element;
    for (tw_node child; holder != new_holder && (child = tw_view_first_child(document, holder));)
        tw_node_insert(document, new_holder, child, TW_NO_NODE);
    tw_log_child_edit(document, tw_view_parent(document, element), element);
}

bool tw_node_encloses(const tw_document *document, tw_node outer, tw_node node)
{
    /* Skipping the climb for a childless node keeps building a deep tree linear. */
    const tw_node_record *record = tw_record(document, outer);
    if (!record->first_child && !tw_contents(record))
        return outer == node;
    while (node && node != outer)
        node = tw_view_parent_or_host(document, node);
    return node == outer;
}

static bool can_insert(const tw_document *document, tw_node parent, tw_node node, tw_node before)
{
    if (!exists(document, parent) || !exists(document, node) || node == TW_ROOT)
        return false;
    if (before && (!exists(document, before) || tw_record(document, before)->parent != parent))
        return false;
    tw_node_kind type = tw_record(document, parent)->type;
    return (type == TW_NODE_ELEMENT || type == TW_NODE_DOCUMENT || type == TW_NODE_FRAGMENT) &&
           !tw_node_encloses(document, node, parent);
}

static void move_and_log(tw_document *document, tw_node parent, tw_node node, tw_node before)
{
    tw_node_remove(document, node);
    tw_link(document, parent, node, before);
    tw_log_child_edit(document, parent, node);
}

tw_status tw_node_insert(tw_document *document, tw_node parent, tw_node node, tw_node before)
{
    /* A child of the template itself would be missing from its serialization. */
    if (exists(document, parent) && tw_contents(tw_record(document, parent)))
        parent = tw_record(document, parent)->contents;
    if (!can_insert(document, parent, node, before))
        return TW_INVALID_ARGUMENT;
    document->in_tree_order = false;
    if (tw_record(document, node)->type == TW_NODE_FRAGMENT) {
        for (tw_node child; (child = tw_record(document, node)->first_child);)
            move_and_log(document, parent, child, before);
    } else if (node != before) {
        move_and_log(document, parent, node, before);
    }
    return TW_OK;
}

void tw_node_remove(tw_document *document, tw_node node)
{
    if (exists(document, node) && tw_view_parent(document, node)) {
        tw_log_child_edit(document, tw_view_parent(document, node), node);
        tw_unlink(document, node);
    }
}

tw_status tw_node_set_data(tw_document *document, tw_node node, tw_string data)
{
    if (!exists(document, node) || !is_data_for(tw_record(document, node)->type, data))
        return TW_INVALID_ARGUMENT;
    tw_slice slice = tw_pool_string(document, data);
    if (document->status == TW_OK) {
        tw_record(document, node)->data = slice;
        tw_record(document, node)->capacity = 0;
        tw_log_child_edit(document, tw_view_parent(document, node), node);
    }
    return outcome(document);
}

tw_status tw_element_set(tw_document *document, tw_node element, const char *name, tw_string value)
{
    if (!exists(document, element) || tw_record(document, element)->type != TW_NODE_ELEMENT)
        return TW_INVALID_ARGUMENT;
    tw_attribute_record *existing = tw_lookup_attribute(document, element, name);
    tw_log_attribute_edit(document, name);
    if (existing) {
        tw_replace_attribute_value(document, existing, value);
        return outcome(document);
    }
    if (!is_attribute_name(tw_string_of(name)))
        return TW_INVALID_ARGUMENT;

    tw_node_record *record = tw_record(document, element);
    tw_attribute_record added = {.quote = TW_QUOTE_DOUBLE, .ns = TW_NS_NONE};
    pool_both(document, tw_string_of(name), &added.name, value, &added.value);
    make_lower_case(document, added.name);
    if (record->ns != TW_NS_HTML)
        tw_adjust_attribute(document, record->ns, &added);
    if (document->status == TW_OK)
        tw_append_attribute(document, record, &added);
    return outcome(document);
}

bool tw_element_unset(tw_document *document, tw_node element, const char *name)
{
    tw_attribute_record *attribute =
        exists(document, element) ? tw_lookup_attribute(document, element, name) : NULL;
    if (!attribute)
        return false;
    tw_log_attribute_edit(document, name);
    tw_node_record *record = tw_record(document, element);
    const tw_attribute_record *last = tw_attributes(document, record) + --record->attribute_count;
    memmove(attribute, attribute + 1, (size_t)(last - attribute) * sizeof *attribute);
    return true;
}
