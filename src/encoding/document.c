/* Writing a tree as bytes that declare their own encoding. */
#include "base/buffer.h"
#include "tagwise/convert.h"
#include "tagwise/serialize.h"
#include "tree/view.h"

/* Sets every declaration to the encoding, or adds one at the start of the head. */
static tw_status declare_encoding(tw_document *document, const char *name)
{
    tw_buffer content = {.allocator = tw_view_allocator(document)};
    tw_put_text(&content, "text/html; charset=");
    tw_put_text(&content, name);
    tw_status status = content.status;
    bool is_declared = false;
    for (tw_node node = TW_ROOT; node && status == TW_OK;
         node = tw_view_following(document, node, TW_ROOT)) {
        if (!tw_view_is_html(document, node, TW_TAG_META))
            continue;
        bool has_charset = tw_element_get(document, node, "charset").data;
        bool has_pragma = tw_equal_ignoring_case(tw_element_get(document, node, "http-equiv"),
                                                 TW_LITERAL("content-type"));
        if (has_charset)
            status = tw_element_set(document, node, "charset", tw_string_of(name));
        if (has_pragma && status == TW_OK)
            status = tw_element_set(document, node, "content", tw_buffer_string(&content));
        is_declared |= has_charset || has_pragma;
    }
    tw_buffer_free(&content);
    tw_node head = tw_document_head(document);
    tw_node parent = head ? head : tw_document_element(document);
    if (status != TW_OK || is_declared || !parent)
        return status;
    tw_node meta;
    if ((status = tw_element_new(document, TW_NS_HTML, "meta", &meta)) == TW_OK &&
        (status = tw_element_set(document, meta, "charset", tw_string_of(name))) == TW_OK)
        status = tw_node_insert(document, parent, meta, tw_view_first_child(document, parent));
    return status;
}

/* Appends the names, comments and raw text, in none of which a reference is read. */
static void put_unescapable_parts(const tw_document *document, tw_buffer *out)
{
    tw_walk walk = {.root = TW_ROOT, .node = TW_ROOT, .into_templates = true};
    for (; walk.node; tw_walk_next(document, &walk)) {
        tw_node node = walk.node;
        if (walk.leaving)
            continue;
        tw_put(out, tw_node_name(document, node));
        for (size_t i = 0; i < tw_element_attribute_count(document, node); i++)
            tw_put(out, tw_element_attribute(document, node, i).name);
        if (tw_view_type(document, node) != TW_NODE_TEXT ||
            tw_node_holds(document, tw_view_parent(document, node)) == TW_HOLDS_RAW_TEXT)
            tw_put(out, tw_node_data(document, node));
    }
}

tw_status tw_document_encode(const tw_document *document, tw_converter *converter,
                             tw_encoding encoding, tw_buffer *out)
{
    if (encoding <= TW_ENCODING_NONE || encoding >= TW_ENCODING_COUNT ||
        encoding == TW_ENCODING_REPLACEMENT || encoding == TW_ENCODING_X_USER_DEFINED)
        return TW_INVALID_ARGUMENT;
    tw_document *copy = NULL;
    tw_buffer text = {.allocator = out->allocator};
    size_t start = out->len;
    size_t lacking = 0;
    tw_status status = tw_document_copy(document, out->allocator, &copy);
    if (status == TW_OK)
        status = declare_encoding(copy, tw_encoding_name(encoding));
    if (encoding == TW_ENCODING_UTF_16LE || encoding == TW_ENCODING_UTF_16BE)
        tw_put_text(&text, "\xEF\xBB\xBF"); /* a `meta` cannot declare these */
    if (status == TW_OK && (status = tw_node_outer_html(copy, TW_ROOT, &text)) == TW_OK)
        status = tw_converter_encode(converter, encoding, TW_ENCODE_HTML, tw_buffer_string(&text),
                                     out, &lacking);
    if (status == TW_OK && lacking > 0) {
        size_t end = out->len;
        text.len = 0;
        put_unescapable_parts(copy, &text);
        status = text.status;
        if (status == TW_OK)
            status = tw_converter_encode(converter, encoding, TW_ENCODE_HTML,
                                         tw_buffer_string(&text), out, &lacking);
        status = status == TW_OK && lacking > 0 ? TW_REFUSED : status;
        out->len = end;
    }
    out->len = status == TW_OK ? out->len : start;
    tw_buffer_free(&text);
    tw_document_free(copy);
    return status;
}
