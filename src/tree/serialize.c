/* "Serializing HTML fragments". Most strings are short, so each is copied a whole block at a time,
 * past its end where the memory allows, and looked through for what to escape in the same step. */
#include "tagwise/serialize.h"

#include "tree/document.h"

/* The compiler's own vectors: every processor that we support has 16 bytes, with no dispatch. */
typedef unsigned char block __attribute__((vector_size(16)));

enum {
    BLOCK = sizeof(block),
    /* Room beyond a string: for the block that runs past it, a tag's name, and punctuation. */
    SLACK = 128,
    NO_BREAK_SPACE_LEAD = 0xC2,
    NO_BREAK_SPACE_TRAIL = 0xA0
};

typedef enum escaping { IN_TEXT, IN_ATTRIBUTE } escaping;

/* The end of the output is kept here, in registers, and stored in the buffer only to grow it. */
typedef struct writer {
    char *at;
    char *end;
    tw_buffer *out;
    const tw_document *document;
    size_t readable[2]; /* the lengths of the document's `bases` */
} writer;

/* Makes room for `len` bytes and the slack. */
TW_INLINE bool make_room(writer *w, size_t len)
{
    if (TW_LIKELY((size_t)(w->end - w->at) >= len + SLACK))
        return true;
    w->out->len = (size_t)(w->at - w->out->data);
    if (tw_buffer_reserve(w->out, len + SLACK) != TW_OK)
        return false;
    w->at = w->out->data + w->out->len;
    w->end = w->out->data + w->out->capacity;
    return true;
}

/* Without making room. */
TW_INLINE void put(writer *w, tw_string bytes)
{
    memcpy(w->at, bytes.data, bytes.len);
    w->at += bytes.len;
}

TW_INLINE bool put_string(writer *w, tw_string bytes)
{
    if (!make_room(w, bytes.len))
        return false;
    put(w, bytes);
    return true;
}

TW_INLINE bool may_read_past(const writer *w, tw_slice slice)
{
    return (size_t)slice.offset + tw_slice_len(slice) + BLOCK <= w->readable[slice.size >> 31];
}

TW_INLINE bool put_slice(writer *w, tw_slice slice)
{
    tw_string text = tw_slice_string(w->document, slice);
    if (!make_room(w, text.len))
        return false;
    if (TW_LIKELY(text.len <= BLOCK && may_read_past(w, slice)))
        memcpy(w->at, text.data, BLOCK);
    else
        memcpy(w->at, text.data, text.len);
    w->at += text.len;
    return true;
}

/* The index of the first byte that may need escaping, or BLOCK. */
TW_INLINE size_t find_special(block bytes, escaping context)
{
    /* `<` and `>` differ in one bit, and so do `"` and `&`. */
    block special = (block)((bytes | 2) == '>') | (block)(bytes == NO_BREAK_SPACE_LEAD) |
                    (context == IN_ATTRIBUTE ? (block)((bytes | 4) == '&') : (block)(bytes == '&'));
    uint64_t low = tw_load64(&special);
    uint64_t high = tw_load64((const char *)&special + 8);
    if (TW_LIKELY(!(low | high)))
        return BLOCK;
    return low ? (size_t)__builtin_ctzll(low) / 8 : 8 + (size_t)__builtin_ctzll(high) / 8;
}

/* Writes the character at the start of `rest`, and returns its length. */
TW_INLINE size_t put_special(writer *w, tw_string rest)
{
    switch (rest.data[0]) {
    case '&':
        put(w, TW_LITERAL("&amp;"));
        return 1;
    case '<':
        put(w, TW_LITERAL("&lt;"));
        return 1;
    case '>':
        put(w, TW_LITERAL("&gt;"));
        return 1;
    case '"':
        put(w, TW_LITERAL("&quot;"));
        return 1;
    default:
        if (rest.len > 1 && (unsigned char)rest.data[1] == NO_BREAK_SPACE_TRAIL) {
            put(w, TW_LITERAL("&nbsp;"));
            return 2;
        }
        *w->at++ = rest.data[0];
        return 1;
    }
}

TW_INLINE bool put_escaped(writer *w, tw_slice slice, escaping context)
{
    tw_string rest = tw_slice_string(w->document, slice);
    bool padded = may_read_past(w, slice);
    if (!make_room(w, rest.len))
        return false;
    for (;;) {
        block bytes;
        if (TW_LIKELY(padded || rest.len >= BLOCK)) {
            memcpy(&bytes, rest.data, BLOCK);
        } else {
            char tail[BLOCK] = {0};
            memcpy(tail, rest.data, rest.len);
            memcpy(&bytes, tail, BLOCK);
        }
        memcpy(w->at, &bytes, BLOCK);
        size_t plain = find_special(bytes, context);
        if (plain >= rest.len) {
            w->at += rest.len;
            return true;
        }
        w->at += plain;
        rest = (tw_string){rest.data + plain, rest.len - plain};
        if (plain < BLOCK) {
            size_t taken = put_special(w, rest);
            rest = (tw_string){rest.data + taken, rest.len - taken};
            if (!make_room(w, rest.len))
                return false;
        }
    }
}

/* Writes `opening` and the name. */
TW_INLINE bool put_tag_name(writer *w, tw_string opening, const tw_node_record *element)
{
    if (!make_room(w, 0))
        return false;
    put(w, opening);
    if (TW_UNLIKELY(!element->tag || element->tag == TW_TAG_FOREIGNOBJECT))
        return put_string(w, tw_element_name(w->document, element));
    const tw_tag_entry *entry = &tw_tag_entries[element->tag];
    memcpy(w->at, entry, sizeof *entry);
    w->at += entry->len;
    return true;
}

TW_INLINE bool put_start_tag(writer *w, const tw_node_record *element)
{
    if (!put_tag_name(w, TW_LITERAL("<"), element))
        return false;
    for (uint32_t i = 0, count = element->attribute_count; i < count; i++) {
        const tw_attribute_record *attribute = tw_attributes(w->document, element) + i;
        *w->at++ = ' ';
        if (!put_slice(w, attribute->name))
            return false;
        put(w, TW_LITERAL("=\""));
        if (!put_escaped(w, attribute->value, IN_ATTRIBUTE))
            return false;
        *w->at++ = '"';
    }
    *w->at++ = '>';
    return true;
}

TW_INLINE bool put_end_tag(writer *w, const tw_node_record *element)
{
    if (!put_tag_name(w, TW_LITERAL("</"), element))
        return false;
    *w->at++ = '>';
    return true;
}

TW_INLINE bool is_void(const tw_node_record *node)
{
    return (tw_tag_traits[node->tag] & TW_TRAIT_VOID) && node->ns == TW_NS_HTML;
}

TW_INLINE bool holds_raw_text(const tw_document *document, const tw_node_record *node)
{
    if (TW_LIKELY(!(tw_tag_traits[node->tag] & TW_TRAIT_TEXT_CONTENT)) || node->ns != TW_NS_HTML)
        return false;
    if (node->tag == TW_TAG_NOSCRIPT)
        return document->scripting;
    return node->tag != TW_TAG_TITLE && node->tag != TW_TAG_TEXTAREA;
}

TW_INLINE bool put_leaf(writer *w, tw_node node, const tw_node_record *record)
{
    if (TW_LIKELY(record->type == TW_NODE_TEXT)) {
        if (holds_raw_text(w->document, tw_record(w->document, record->parent)))
            return put_slice(w, record->data);
        return put_escaped(w, record->data, IN_TEXT);
    }
    switch (record->type) {
    case TW_NODE_COMMENT:
        return put_string(w, TW_LITERAL("<!--")) && put_slice(w, record->data) &&
               put_string(w, TW_LITERAL("-->"));
    case TW_NODE_PROCESSING_INSTRUCTION:
        return put_string(w, TW_LITERAL("<?")) && put_slice(w, record->target) &&
               put_string(w, TW_LITERAL(" ")) && put_slice(w, record->data) &&
               put_string(w, TW_LITERAL("?>"));
    case TW_NODE_DOCTYPE:
        return put_string(w, TW_LITERAL("<!DOCTYPE ")) &&
               put_string(w, tw_node_name(w->document, node)) && put_string(w, TW_LITERAL(">"));
    default:
        return true;
    }
}

/* The first node that is written inside this one. */
TW_INLINE tw_node first_inside(const tw_document *document, const tw_node_record *node)
{
    if (TW_UNLIKELY(tw_contents(node)))
        return tw_record(document, node->contents)->first_child;
    return is_void(node) ? TW_NO_NODE : node->first_child;
}

/* Writes `node` with its descendants, and then its later siblings if asked. */
TW_INLINE bool put_nodes(writer *w, tw_node node, bool with_siblings)
{
    const tw_node_record *nodes = w->document->nodes.items;
    for (size_t depth = 0; node;) {
        const tw_node_record *record = &nodes[node];
        if (record->type == TW_NODE_ELEMENT) {
            if (!put_start_tag(w, record))
                return false;
            tw_node child = first_inside(w->document, record);
            if (child) {
                node = child;
                depth++;
                continue;
            }
            if (!is_void(record) && !put_end_tag(w, record))
                return false;
        } else if (!put_leaf(w, node, record)) {
            return false;
        }

        for (; !record->next && depth > 0; depth--) {
            record = &nodes[record->parent];
            if (TW_UNLIKELY(record->type == TW_NODE_FRAGMENT))
                record = &nodes[record->host];
            if (!put_end_tag(w, record))
                return false;
        }
        node = depth > 0 || with_siblings ? record->next : TW_NO_NODE;
    }
    return true;
}

static tw_status serialize(const tw_document *document, tw_node first, bool with_siblings,
                           tw_buffer *out)
{
    if (tw_buffer_reserve(out, SLACK) != TW_OK)
        return out->status;
    writer w = {.at = out->data + out->len,
                .end = out->data + out->capacity,
                .out = out,
                .document = document,
                .readable = {document->source_len, document->pool.len}};
    if (put_nodes(&w, first, with_siblings))
        out->len = (size_t)(w.at - out->data);
    return out->status;
}

tw_status tw_node_inner_html(const tw_document *document, tw_node node, tw_buffer *out)
{
    if (tw_node_type(document, node) == TW_NODE_NONE)
        return out->status;
    return serialize(document, first_inside(document, tw_record(document, node)), true, out);
}

tw_status tw_node_outer_html(const tw_document *document, tw_node node, tw_buffer *out)
{
    tw_node_kind type = tw_node_type(document, node);
    if (type == TW_NODE_NONE || type == TW_NODE_DOCUMENT || type == TW_NODE_FRAGMENT)
        return tw_node_inner_html(document, node, out);
    return serialize(document, node, false, out);
}
