/* The public calls that read a document. */
#include "tree/view.h"

#include "base/buffer.h"

/* The node's record if it has that type, and otherwise the empty one. */
static const tw_node_record *record_if(const tw_document *document, tw_node node, tw_node_kind type)
{
    return tw_record(document, tw_record(document, node)->type == type ? node : TW_NO_NODE);
}

static tw_node child_with_tag(const tw_document *document, tw_node parent, tw_tag tag,
                              tw_tag other_tag)
{
    tw_node child = tw_record(document, parent)->first_child;
    for (; child; child = tw_record(document, child)->next) {
        const tw_node_record *record = tw_record(document, child);
        if (tw_is_html(record, tag) || tw_is_html(record, other_tag))
            break;
    }
    return child;
}

tw_node tw_document_root(const tw_document *document)
{
    (void)document;
    return TW_ROOT;
}

tw_node tw_document_element(const tw_document *document)
{
    bool is_document = tw_record(document, TW_ROOT)->type == TW_NODE_DOCUMENT;
    return is_document ? child_with_tag(document, TW_ROOT, TW_TAG_HTML, TW_TAG_HTML) : TW_NO_NODE;
}

tw_node tw_document_head(const tw_document *document)
{
    return child_with_tag(document, tw_document_element(document), TW_TAG_HEAD, TW_TAG_HEAD);
}

tw_node tw_document_body(const tw_document *document)
{
    return child_with_tag(document, tw_document_element(document), TW_TAG_BODY, TW_TAG_FRAMESET);
}

tw_node tw_document_title(const tw_document *document)
{
    tw_node node = TW_ROOT;
    while (node && !tw_is_html(tw_record(document, node), TW_TAG_TITLE))
        node = tw_view_following(document, node, TW_ROOT);
    return node;
}

size_t tw_document_node_count(const tw_document *document)
{
    return document->nodes.count;
}

size_t tw_document_memory(const tw_document *document)
{
    return document->nodes.capacity * sizeof *document->nodes.items +
           document->attributes.capacity * sizeof *document->attributes.items +
           document->errors.capacity * sizeof *document->errors.items + document->pool.capacity +
           document->source_copy.capacity;
}

tw_quirks tw_document_quirks(const tw_document *document)
{
    return document->quirks;
}

bool tw_document_xhtml(const tw_document *document)
{
    return document->xhtml;
}

bool tw_document_met_bad_utf8(const tw_document *document)
{
    return document->met_bad_utf8;
}

bool tw_document_scripting(const tw_document *document)
{
    return document->scripting;
}

tw_string tw_document_source(const tw_document *document)
{
    return (tw_string){document->bases[0], document->keeps_source ? document->source_len : 0};
}

const tw_error *tw_document_errors(const tw_document *document, size_t *count)
{
    *count = document->errors.count;
    return document->errors.items;
}

/* ---- Navigation ---- */

tw_node tw_node_parent(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->parent;
}

tw_node tw_node_first_child(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->first_child;
}

tw_node tw_node_last_child(const tw_document *document, tw_node node)
{
    return tw_view_last_child(document, node);
}

tw_node tw_node_next_sibling(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->next;
}

tw_node tw_node_previous_sibling(const tw_document *document, tw_node node)
{
    return tw_view_previous(document, node);
}

tw_node tw_template_contents(const tw_document *document, tw_node element)
{
    return tw_contents(tw_record(document, element));
}

tw_node tw_template_host(const tw_document *document, tw_node contents)
{
    return record_if(document, contents, TW_NODE_FRAGMENT)->host;
}

tw_node tw_node_following(const tw_document *document, tw_node node, tw_node root)
{
    return tw_view_following(document, node, root);
}

tw_node tw_node_after_subtree(const tw_document *document, tw_node node, tw_node root)
{
    return tw_view_after_subtree(document, node, root);
}

tw_walk tw_walk_from(tw_node root)
{
    return (tw_walk){.root = root, .node = root};
}

void tw_walk_next(const tw_document *document, tw_walk *walk)
{
    const tw_node_record *record = tw_record(document, walk->node);
    if (!walk->leaving) {
        tw_node contents = walk->into_templates ? tw_contents(record) : TW_NO_NODE;
        tw_node child = contents ? contents : record->first_child;
        if (child)
            walk->node = child;
        else
            walk->leaving = true;
    } else if (walk->node == walk->root) {
        walk->node = TW_NO_NODE;
    } else if (record->next) {
        walk->node = record->next;
        walk->leaving = false;
    } else {
        walk->node = tw_view_parent_or_host(document, walk->node);
    }
}

/* ---- Reading ---- */

tw_node_kind tw_node_type(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->type;
}

tw_namespace tw_node_namespace(const tw_document *document, tw_node node)
{
    const tw_node_record *record = tw_record(document, node);
    return record->type == TW_NODE_ELEMENT ? record->ns : TW_NS_NONE;
}

static tw_string doctype_string(const tw_document *document, tw_node node, uint32_t which)
{
    const tw_node_record *doctype = record_if(document, node, TW_NODE_DOCTYPE);
    if (which >= doctype->attribute_count)
        return TW_LITERAL("");
    return tw_slice_string(document, tw_attributes(document, doctype)[which].value);
}

tw_string tw_doctype_public_id(const tw_document *document, tw_node doctype)
{
    return doctype_string(document, doctype, TW_DOCTYPE_PUBLIC_ID);
}

tw_string tw_doctype_system_id(const tw_document *document, tw_node doctype)
{
    return doctype_string(document, doctype, TW_DOCTYPE_SYSTEM_ID);
}

tw_string tw_node_name(const tw_document *document, tw_node node)
{
    const tw_node_record *record = tw_record(document, node);
    if (record->type == TW_NODE_ELEMENT)
        return tw_element_name(document, record);
    if (record->type == TW_NODE_PROCESSING_INSTRUCTION)
        return tw_slice_string(document, record->target);
    return doctype_string(document, node, TW_DOCTYPE_NAME);
}

uint8_t tw_node_tag(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->tag;
}

bool tw_node_is(const tw_document *document, tw_node node, const char *name)
{
    const tw_node_record *record = tw_record(document, node);
    return record->type == TW_NODE_ELEMENT &&
           tw_equal_ignoring_case(tw_element_name(document, record), tw_string_of(name));
}

tw_string tw_node_data(const tw_document *document, tw_node node)
{
    const tw_node_record *record = tw_record(document, node);
    return tw_has_data(record) ? tw_slice_string(document, record->data) : TW_LITERAL("");
}

tw_status tw_node_text_content(const tw_document *document, tw_node node, tw_buffer *out)
{
    tw_put(out, tw_node_data(document, node));
    for (tw_node at = node; (at = tw_view_following(document, at, node));)
        if (tw_record(document, at)->type == TW_NODE_TEXT)
            tw_put(out, tw_slice_string(document, tw_record(document, at)->data));
    return out->status;
}

size_t tw_element_attribute_count(const tw_document *document, tw_node element)
{
    return record_if(document, element, TW_NODE_ELEMENT)->attribute_count;
}

static const tw_attribute_record *attribute_at(const tw_document *document, tw_node element,
                                               size_t index)
{
    static const tw_attribute_record none = {.quote = TW_QUOTE_NO_VALUE, .ns = TW_NS_NONE};
    const tw_node_record *record = record_if(document, element, TW_NODE_ELEMENT);
    return index < record->attribute_count ? &tw_attributes(document, record)[index] : &none;
}

tw_attribute tw_element_attribute(const tw_document *document, tw_node element, size_t index)
{
    return tw_expand_attribute(document, attribute_at(document, element, index));
}

tw_namespace tw_element_attribute_namespace(const tw_document *document, tw_node element,
                                            size_t index)
{
    return attribute_at(document, element, index)->ns;
}

tw_attribute_record *tw_lookup_attribute(const tw_document *document, tw_node element,
                                         const char *name)
{
    const tw_node_record *record = record_if(document, element, TW_NODE_ELEMENT);
    tw_attribute_record *attributes = tw_attributes(document, record);
    tw_string wanted = tw_string_of(name);
    for (uint32_t i = 0; i < record->attribute_count; i++)
        if (tw_equal_ignoring_case(tw_slice_string(document, attributes[i].name), wanted))
            return &attributes[i];
    return NULL;
}

tw_string tw_element_get(const tw_document *document, tw_node element, const char *name)
{
    const tw_attribute_record *attribute = tw_lookup_attribute(document, element, name);
    return attribute ? tw_slice_string(document, attribute->value) : (tw_string){NULL, 0};
}

/* ---- Source positions ---- */

unsigned tw_node_origin(const tw_document *document, tw_node node)
{
    return tw_record(document, node)->flags & TW_ORIGIN_FLAGS;
}

tw_span tw_node_span(const tw_document *document, tw_node node)
{
    const tw_node_record *record = tw_record(document, node);
    const tw_node_record *host = tw_record(document, tw_template_host(document, node));
    if (host->type == TW_NODE_ELEMENT)
        return (tw_span){host->content_start, host->content_end};
    return (tw_span){record->start, record->end};
}

tw_span tw_element_start_tag(const tw_document *document, tw_node element)
{
    const tw_node_record *record = record_if(document, element, TW_NODE_ELEMENT);
    return (tw_span){record->start, record->content_start};
}

tw_span tw_element_end_tag(const tw_document *document, tw_node element)
{
    const tw_node_record *record = record_if(document, element, TW_NODE_ELEMENT);
    return (tw_span){record->content_end, record->end};
}

tw_document *tw_document_copy_nodes(const tw_document *document, const tw_allocator *allocator)
{
    size_t size = document->nodes.count * sizeof *document->nodes.items;
    tw_document *copy = tw_allocate(allocator, sizeof *copy + size);
    if (copy) {
        *copy = *document;
        copy->nodes.items = memcpy(copy + 1, document->nodes.items, size);
    }
    return copy;
}
