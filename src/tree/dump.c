/* The tree in the format of the html5lib conformance data. */
#include "base/buffer.h"
#include "base/sort.h"
#include "tree/view.h"

typedef struct dumper {
    const tw_document *document;
    tw_buffer *out;
    const tw_attribute_record *attributes; /* those being sorted */
    TW_ARRAY(uint32_t) order;
} dumper;

static void begin_line(dumper *d, size_t depth)
{
    tw_put_text(d->out, "| ");
    if (tw_buffer_room(d->out, 2 * depth)) {
        memset(d->out->data + d->out->len, ' ', 2 * depth);
        d->out->len += 2 * depth;
    }
}

static void put_between(dumper *d, const char *before, tw_string string, const char *after)
{
    tw_put_text(d->out, before);
    tw_put(d->out, string);
    tw_put_text(d->out, after);
}

/* An attribute's name as dumped has a space after its prefix, and `xmlns` is its own prefix. */
static tw_string dumped_name(const dumper *d, const tw_attribute_record *attribute)
{
    tw_string name = tw_slice_string(d->document, attribute->name);
    bool is_bare = attribute->ns == TW_NS_XMLNS && tw_equal(name, TW_LITERAL("xmlns"));
    return is_bare ? TW_LITERAL("xmlns:xmlns") : name;
}

static unsigned char name_byte(const tw_attribute_record *attribute, tw_string name, size_t i)
{
    return attribute->ns != TW_NS_NONE && name.data[i] == ':' ? ' ' : (unsigned char)name.data[i];
}

/* UTF-16 puts U+E000 to U+FFFF after the higher planes. */
static unsigned utf16_rank(unsigned char byte)
{
    return byte == 0xEE || byte == 0xEF ? byte + 0x100U : byte;
}

static bool name_precedes(const void *context, uint32_t a, uint32_t b)
{
    const dumper *d = context;
    tw_string first = dumped_name(d, &d->attributes[a]);
    tw_string second = dumped_name(d, &d->attributes[b]);
    for (size_t i = 0; i < first.len && i < second.len; i++) {
        unsigned x = utf16_rank(name_byte(&d->attributes[a], first, i));
        unsigned y = utf16_rank(name_byte(&d->attributes[b], second, i));
        if (x != y)
            return x < y;
    }
    return first.len < second.len;
}

static void dump_element(dumper *d, const tw_node_record *element, size_t depth)
{
    static const char *const openings[] = {
        [TW_NS_HTML] = "<", [TW_NS_SVG] = "<svg ", [TW_NS_MATHML] = "<math "};
    put_between(d, openings[element->ns], tw_element_name(d->document, element), ">\n");

    if (!TW_ARRAY_RESERVE(d->out->allocator, &d->order, element->attribute_count)) {
        d->out->status = TW_NO_MEMORY;
        return;
    }
    d->attributes = tw_attributes(d->document, element);
    tw_sort_indices(d->order.items, element->attribute_count, name_precedes, d);
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const tw_attribute_record *attribute = &d->attributes[d->order.items[i]];
        tw_string name = dumped_name(d, attribute);
        begin_line(d, depth + 1);
        for (size_t k = 0; k < name.len; k++)
            tw_put_byte(d->out, (char)name_byte(attribute, name, k));
        put_between(d, "=\"", tw_slice_string(d->document, attribute->value), "\"\n");
    }
}

static void dump_doctype(dumper *d, tw_node doctype)
{
    tw_string public_id = tw_doctype_public_id(d->document, doctype);
    tw_string system_id = tw_doctype_system_id(d->document, doctype);
    put_between(d, "<!DOCTYPE ", tw_node_name(d->document, doctype), "");
    if (public_id.len > 0 || system_id.len > 0) {
        put_between(d, " \"", public_id, "\"");
        put_between(d, " \"", system_id, "\"");
    }
    tw_put_text(d->out, ">\n");
}

static void dump_node(dumper *d, tw_node node, size_t depth)
{
    const tw_node_record *record = tw_record(d->document, node);
    tw_string data = tw_node_data(d->document, node);
    begin_line(d, depth);
    switch (record->type) {
    case TW_NODE_ELEMENT:
        dump_element(d, record, depth);
        break;
    case TW_NODE_TEXT:
        put_between(d, "\"", data, "\"\n");
        break;
    case TW_NODE_COMMENT:
        put_between(d, "<!-- ", data, " -->\n");
        break;
    case TW_NODE_PROCESSING_INSTRUCTION:
        put_between(d, "<?", tw_node_name(d->document, node), " ");
        put_between(d, "", data, "?>\n");
        break;
    case TW_NODE_DOCTYPE:
        dump_doctype(d, node);
        break;
    default:
        tw_put_text(d->out, "content\n");
    }
}

tw_status tw_node_dump_one(const tw_document *document, tw_node node, size_t depth, tw_buffer *out)
{
    dumper d = {.document = document, .out = out};
    if (node)
        dump_node(&d, node, depth);
    tw_release(out->allocator, d.order.items);
    return out->status;
}

tw_status tw_node_dump(const tw_document *document, tw_node node, tw_buffer *out)
{
    dumper d = {.document = document, .out = out};
    tw_node_kind type = tw_node_type(document, node);
    bool children_only = type == TW_NODE_DOCUMENT || type == TW_NODE_FRAGMENT;
    size_t depth = 0;
    tw_walk walk = {.root = node, .node = node, .into_templates = true};
    for (; walk.node && out->status == TW_OK; tw_walk_next(document, &walk)) {
        if (children_only && walk.node == node)
            continue;
        if (walk.leaving)
            depth--;
        else
            dump_node(&d, walk.node, depth++);
    }
    tw_release(out->allocator, d.order.items);
    return out->status;
}
