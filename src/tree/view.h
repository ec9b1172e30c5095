/* How the jobs read a document: inline calls, with no checks, on the number of a node.
 *
 * Only src/tree knows the layout of nodes. TW_NO_NODE reads as a node of type TW_NODE_NONE without
 * relatives, so following a missing link is harmless. */
#ifndef TW_TREE_VIEW_H
#define TW_TREE_VIEW_H

#include "tree/records.h"

/* ---- The document ---- */

/* Every node's number is below this, so an array of this length can hold a fact for each. */
TW_INLINE size_t tw_view_node_count(const tw_document *document)
{
    return document->nodes.count;
}

TW_INLINE tw_quirks tw_view_quirks(const tw_document *document)
{
    return document->quirks;
}

/* Whether the numbers of elements ascend in tree order, with none detached, so that counting may
 * stand in for a walk. Those of template contents lie in between. */
TW_INLINE bool tw_view_in_tree_order(const tw_document *document)
{
    return document->in_tree_order;
}

TW_INLINE const tw_allocator *tw_view_allocator(const tw_document *document)
{
    return document->allocator;
}

/* Every name id is below this. Those from TW_TAG_COUNT on are of names with no tag number. */
TW_INLINE size_t tw_view_name_id_count(const tw_document *document)
{
    return TW_TAG_COUNT + document->names.count;
}

/* The lower-case name of an id from TW_TAG_COUNT on. */
TW_INLINE tw_string tw_view_name_of_id(const tw_document *document, uint32_t id)
{
    return tw_slice_string(document, document->names.items[id - TW_TAG_COUNT].text);
}

/* The attributes of all elements form one list, which is quicker to scan than the tree. After a
 * parse it is in source order, except for copies and unused entries. */
TW_INLINE size_t tw_view_stored_attribute_count(const tw_document *document)
{
    return document->attributes.count;
}

TW_INLINE tw_attribute tw_view_stored_attribute(const tw_document *document, size_t index)
{
    return tw_expand_attribute(document, &document->attributes.items[index]);
}

TW_INLINE size_t tw_view_stored_attribute_name_len(const tw_document *document, size_t index)
{
    return tw_slice_len(document->attributes.items[index].name);
}

/* The id of a lower-case name, or 0 if it has no tag number and no element has had it. While
 * parsing without TW_KEEP_ALL, the id of a name that no element has any longer is used again. */
uint32_t tw_find_name(const tw_document *document, tw_string name);

/* A copy from which nodes may be removed, but which allows no other change, since it borrows the
 * strings and attributes of `document`. Free it with tw_release(). NULL if memory runs out. */
tw_document *tw_document_copy_nodes(const tw_document *document, const tw_allocator *allocator);

/* ---- Edits ---- */

TW_INLINE const tw_edit_log *tw_view_edits(const tw_document *document)
{
    return &document->edits;
}

/* It ignores ASCII case. Names that collide only cost a cache its contents. */
static inline uint32_t tw_attribute_name_hash(tw_string name)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        hash = hash * 31 + (unsigned char)tw_to_lower(name.data[i]);
    return hash;
}

/* ---- Relatives ---- */

TW_INLINE tw_node tw_view_parent(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->parent;
}

/* The parent, or for a template's contents, the template. */
TW_INLINE tw_node tw_view_parent_or_host(const tw_document *document, tw_node node)
{
    const tw_node_record *record = tw_record(document, node);
    return record->type == TW_NODE_FRAGMENT ? record->host : record->parent;
}

TW_INLINE tw_node tw_view_first_child(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->first_child;
}

TW_INLINE tw_node tw_view_last_child(const tw_document *document, tw_node node)
{
    return tw_record(document, tw_record(document, node)->first_child)->previous;
}

TW_INLINE tw_node tw_view_next(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->next;
}

TW_INLINE tw_node tw_view_previous(const tw_document *document, tw_node node)
{
    tw_node previous = tw_record(document, node)->previous;
    return tw_record(document, previous)->next ? previous : TW_NO_NODE;
}

/* The contents of an HTML template, and TW_NO_NODE for any other node. */
TW_INLINE tw_node tw_view_contents(const tw_document *document, tw_node node)
{
    return tw_contents(tw_record(document, node));
}

/* As tw_node_after_subtree() and tw_node_following(). */
TW_INLINE tw_node tw_view_after_subtree(const tw_document *document, tw_node node, tw_node root)
{
    for (; node && node != root; node = tw_record(document, node)->parent)
        if (tw_record(document, node)->next)
            return tw_record(document, node)->next;
    return TW_NO_NODE;
}

TW_INLINE tw_node tw_view_following(const tw_document *document, tw_node node, tw_node root)
{
    tw_node child = tw_record(document, node)->first_child;
    return child ? child : tw_view_after_subtree(document, node, root);
}

/* ---- Any node ---- */

TW_INLINE tw_node_kind tw_view_type(const tw_document *document, tw_node node)
{
    return (tw_node_kind)tw_record(document, node)->type;
}

/* The number of an element's name, in any namespace. TW_TAG_UNKNOWN for other nodes. */
TW_INLINE tw_tag tw_view_tag(const tw_document *document, tw_node node)
{
    return (tw_tag)tw_record(document, node)->tag;
}

/* Whether the node is the HTML element with a known `tag`. */
TW_INLINE bool tw_view_is_html(const tw_document *document, tw_node node, tw_tag tag)
{
    return tw_is_html(tw_record(document, node), tag);
}

/* A set of tw_origin. */
TW_INLINE unsigned tw_view_origin(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->flags & TW_ORIGIN_FLAGS;
}

/* Whether it is closed, but still in a running parser's list of active formatting elements. */
TW_INLINE bool tw_view_may_be_reopened(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->flags & TW_FLAG_LISTED;
}

/* Where the node starts and ends in the source. */
TW_INLINE uint32_t tw_view_start(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->start;
}

TW_INLINE uint32_t tw_view_end(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->end;
}

/* ---- Text, comments and processing instructions ---- */

TW_INLINE tw_string tw_view_data(const tw_document *document, tw_node node)
{
    return tw_slice_string(document, tw_record(document, node)->data);
}

/* How many bytes may be loaded from the start of that data, which is usually far past its end. */
TW_INLINE size_t tw_view_data_readable(const tw_document *document, tw_node node)
{
    return tw_slice_readable(document, tw_record(document, node)->data);
}

/* ---- Elements ---- */

TW_INLINE tw_namespace tw_view_namespace(const tw_document *document, tw_node element)
{
    return (tw_namespace)tw_record(document, element)->ns;
}

TW_INLINE tw_string tw_view_name(const tw_document *document, tw_node element)
{
    return tw_element_name(document, tw_record(document, element));
}

/* Equal for the elements of a document whose names are equal in lower case. See tw_find_name(). */
TW_INLINE uint32_t tw_view_name_id(const tw_document *document, tw_node element)
{
    const tw_node_record *record = tw_record(document, element);
    return record->tag ? record->tag : record->name;
}

/* Where the start tag ends, and where the end tag starts. */
TW_INLINE uint32_t tw_view_content_start(const tw_document *document, tw_node element)
{
    return tw_record(document, element)->content_start;
}

TW_INLINE uint32_t tw_view_content_end(const tw_document *document, tw_node element)
{
    return tw_record(document, element)->content_end;
}

TW_INLINE uint32_t tw_view_attribute_count(const tw_document *document, tw_node element)
{
    return tw_record(document, element)->attribute_count;
}

/* `index` is below the count. tw_element_attribute() also gives the spans. */
TW_INLINE tw_string tw_view_attribute_name(const tw_document *document, tw_node element,
                                           uint32_t index)
{
    return tw_slice_string(document, tw_attribute_at(document, element, index)->name);
}

TW_INLINE tw_string tw_view_attribute_value(const tw_document *document, tw_node element,
                                            uint32_t index)
{
    return tw_slice_string(document, tw_attribute_at(document, element, index)->value);
}

/* The whole attribute. Its spans have only the low 32 bits of each offset. */
TW_INLINE tw_attribute tw_view_attribute(const tw_document *document, tw_node element,
                                         uint32_t index)
{
    return tw_expand_attribute(document, tw_attribute_at(document, element, index));
}

/* How and where the value is written. The span has only the low 32 bits of each offset. */
TW_INLINE tw_quote tw_view_attribute_quote(const tw_document *document, tw_node element,
                                           uint32_t index)
{
    return (tw_quote)tw_attribute_at(document, element, index)->quote;
}

TW_INLINE tw_span tw_view_attribute_value_span(const tw_document *document, tw_node element,
                                               uint32_t index)
{
    const tw_attribute_record *attribute = tw_attribute_at(document, element, index);
    return (tw_span){attribute->value_start, attribute->value_end};
}

/* The value of the attribute of exactly that name. `data` is NULL if there is none. */
TW_INLINE tw_string tw_view_get(const tw_document *document, tw_node element, tw_string name)
{
    for (uint32_t i = 0; i < tw_view_attribute_count(document, element); i++)
        if (tw_equal(tw_view_attribute_name(document, element, i), name))
            return tw_view_attribute_value(document, element, i);
    return (tw_string){NULL, 0};
}

TW_INLINE tw_namespace tw_view_attribute_namespace(const tw_document *document, tw_node element,
                                                   uint32_t index)
{
    return (tw_namespace)tw_attribute_at(document, element, index)->ns;
}

/* The lengths alone, for a filter that should not load the strings' addresses. */
TW_INLINE size_t tw_view_attribute_name_len(const tw_document *document, tw_node element,
                                            uint32_t index)
{
    return tw_slice_len(tw_attribute_at(document, element, index)->name);
}

TW_INLINE size_t tw_view_attribute_value_len(const tw_document *document, tw_node element,
                                             uint32_t index)
{
    return tw_slice_len(tw_attribute_at(document, element, index)->value);
}

/* As tw_view_data_readable(). */
TW_INLINE size_t tw_view_attribute_name_readable(const tw_document *document, tw_node element,
                                                 uint32_t index)
{
    return tw_slice_readable(document, tw_attribute_at(document, element, index)->name);
}

TW_INLINE size_t tw_view_attribute_value_readable(const tw_document *document, tw_node element,
                                                  uint32_t index)
{
    return tw_slice_readable(document, tw_attribute_at(document, element, index)->value);
}

#endif
