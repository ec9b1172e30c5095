/* The memory layout of a document. It is private to src/tree: jobs read nodes through view.h. */
#ifndef TW_TREE_RECORDS_H
#define TW_TREE_RECORDS_H

#include "base/ascii.h"
#include "base/hash_index.h"
#include "base/memory.h"
#include "tagwise/document.h"
#include "tokenizer/tags.h"

/* Node 0 is all zeros, so following a missing link is harmless. */
enum { TW_ROOT = 1 };

/* A string in the source, or in the document's pool. Both can move, so it is not a pointer. */
typedef struct tw_slice {
    uint32_t offset;
    uint32_t size; /* the length, plus TW_SLICE_POOLED */
} tw_slice;

#define TW_SLICE_POOLED 0x80000000U

/* The flags of a node: those of tw_origin, and these. */
enum {
    TW_ORIGIN_FLAGS = 0xFF,
    TW_FLAG_OPEN = 1 << 8,      /* on the stack of open elements */
    TW_FLAG_LISTED = 1 << 9,    /* closed, but in the list of active formatting elements */
    TW_FLAG_RELEASED = 1 << 10, /* to be recycled once the builder no longer needs it */
    TW_FLAG_GROWABLE = 1 << 11  /* its attributes have room up to the next power of two */
};

typedef struct tw_node_record {
    unsigned type : 4; /* a tw_node_kind; TW_NODE_NONE once recycled */
    unsigned ns : 4;   /* elements: a tw_namespace */
    uint8_t tag;       /* elements: a tw_tag, in any namespace; otherwise TW_TAG_UNKNOWN */
    uint16_t flags;
    tw_node parent;
    tw_node first_child;
    tw_node next;
    tw_node previous; /* in a first child, the last child: read it through view.h */
    uint32_t start;
    uint32_t end;
    union {
        struct { /* elements, and a doctype, whose three strings are kept as attribute values */
            uint32_t content_start; /* where the start tag ends */
            uint32_t content_end;   /* where the end tag starts */
            uint32_t first_attribute;
            uint32_t attribute_count;
            union {
                uint32_t name;    /* with TW_TAG_UNKNOWN: use tw_view_name_id() */
                tw_node contents; /* of an HTML template: use tw_contents() */
            };
        };
        struct { /* text, comments and processing instructions */
            tw_slice data;
            tw_slice target;
            uint32_t capacity; /* bytes of the pool that `data` may grow into, or 0 */
        };
        tw_node host; /* fragments: the template, if any */
    };
} tw_node_record;

enum { TW_DOCTYPE_NAME, TW_DOCTYPE_PUBLIC_ID, TW_DOCTYPE_SYSTEM_ID, TW_DOCTYPE_STRINGS };

typedef struct tw_attribute_record {
    tw_slice name; /* lower case, except for the likes of `viewBox` in SVG and MathML */
    tw_slice value;
    uint32_t name_start, name_end;
    uint32_t value_start, value_end;
    uint8_t quote;     /* a tw_quote */
    uint8_t ns;        /* a tw_namespace */
    uint8_t room_bits; /* if not 0, the value alone has 2 to this power bytes of the pool */
} tw_attribute_record;

/* An element name that has no tag number. Its id is TW_TAG_COUNT plus its index. */
typedef struct tw_name_record {
    tw_slice text;        /* lower case */
    const char *svg_case; /* how SVG spells it, or NULL if the same */
} tw_name_record;

typedef TW_ARRAY(tw_attribute_record) tw_attribute_array;

typedef enum tw_edit_kind {
    TW_EDITED_ELEMENTS = 1,
    TW_EDITED_TEXT = 2,
    TW_EDITED_FORMS_OR_META = 4 /* among those elements may be a form, a control or a `meta` */
} tw_edit_kind;

typedef struct tw_logged_edit {
    uint64_t number;
    uint32_t kinds;   /* a set of tw_edit_kind; empty for an attribute */
    uint32_t subject; /* the parent of the elements, or the hash of the attribute's name */
} tw_logged_edit;

/* The latest edits, in no order. They are numbered from 1. */
typedef struct tw_edit_log {
    uint64_t latest;
    uint64_t latest_lost;
    size_t count;
    tw_logged_edit entries[32];
} tw_edit_log;

struct tw_document {
    TW_ARRAY(tw_node_record) nodes;
    tw_attribute_array attributes;
    const char *bases[2]; /* where slices start from: the source, and the pool */
    size_t source_len;
    tw_buffer pool;
    tw_buffer source_copy; /* input that came in chunks */
    tw_node recycled;      /* the free list, linked through `next` */
    TW_ARRAY(tw_name_record) names;
    tw_hash_index name_index;
    uint32_t recycled_name; /* the free list of ids, linked through `text.offset` */
    TW_ARRAY(tw_error) errors;
    const tw_allocator *allocator;
    tw_status status; /* why the last call in tree/storage.h failed */
    tw_quirks quirks;
    bool scripting;
    bool xhtml;
    bool met_bad_utf8;
    bool drops_cdata;       /* a CDATA section was read as a comment */
    uint8_t swallowing_tag; /* of the first element like `<title/>` that took in what followed */
    bool keeps_source;      /* otherwise the source is only a window on a stream */
    bool in_tree_order;     /* see tw_view_in_tree_order() */
    tw_edit_log edits;
};

TW_INLINE tw_node_record *tw_record(const tw_document *document, tw_node node)
{
    return &document->nodes.items[node];
}

TW_INLINE size_t tw_slice_len(tw_slice slice)
{
    return slice.size & ~TW_SLICE_POOLED;
}

TW_INLINE tw_string tw_slice_string(const tw_document *document, tw_slice slice)
{
    return (tw_string){document->bases[slice.size >> 31] + slice.offset, tw_slice_len(slice)};
}

/* How many bytes may be read from the start of a slice, which is usually far past its end. */
TW_INLINE size_t tw_slice_readable(const tw_document *document, tw_slice slice)
{
    return (slice.size & TW_SLICE_POOLED ? document->pool.len : document->source_len) -
           slice.offset;
}

/* Whether the node is the HTML element with a known `tag`. */
TW_INLINE bool tw_is_html(const tw_node_record *node, tw_tag tag)
{
    return node->tag == tag && node->ns == TW_NS_HTML;
}

TW_INLINE bool tw_has_data(const tw_node_record *node)
{
    return node->type >= TW_NODE_TEXT && node->type <= TW_NODE_PROCESSING_INSTRUCTION;
}

/* The contents of an HTML template, and TW_NO_NODE for any other node. */
TW_INLINE tw_node tw_contents(const tw_node_record *node)
{
    return tw_is_html(node, TW_TAG_TEMPLATE) ? node->contents : TW_NO_NODE;
}

TW_INLINE tw_string tw_element_name(const tw_document *document, const tw_node_record *element)
{
    if (TW_LIKELY(element->tag)) {
        bool mixed_case = element->tag == TW_TAG_FOREIGNOBJECT && element->ns == TW_NS_SVG;
        return mixed_case ? TW_LITERAL("foreignObject") : tw_tag_name(element->tag);
    }
    const tw_name_record *record = &document->names.items[element->name - TW_TAG_COUNT];
    tw_string name = tw_slice_string(document, record->text);
    if (element->ns == TW_NS_SVG && record->svg_case)
        name.data = record->svg_case;
    return name;
}

/* The first of an element's `attribute_count` attributes. */
TW_INLINE tw_attribute_record *tw_attributes(const tw_document *document,
                                             const tw_node_record *element)
{
    return document->attributes.items + element->first_attribute;
}

TW_INLINE const tw_attribute_record *tw_attribute_at(const tw_document *document, tw_node element,
                                                     size_t index)
{
    return tw_attributes(document, tw_record(document, element)) + index;
}

/* The public form of an attribute. */
TW_INLINE tw_attribute tw_expand_attribute(const tw_document *document,
                                           const tw_attribute_record *attribute)
{
    return (tw_attribute){.name = tw_slice_string(document, attribute->name),
                          .value = tw_slice_string(document, attribute->value),
                          .name_span = {attribute->name_start, attribute->name_end},
                          .value_span = {attribute->value_start, attribute->value_end},
                          .quote = attribute->quote};
}

/* The attribute of that name, ignoring ASCII case, or NULL. Accepts any node. */
tw_attribute_record *tw_lookup_attribute(const tw_document *document, tw_node element,
                                         const char *name);

#endif
