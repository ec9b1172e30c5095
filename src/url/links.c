/* What HTML adds to the URL standard: a page's base, and the attributes that hold links. */
#include "base/buffer.h"
#include "base/bytes.h"
#include "base/search.h"
#include "tagwise/url.h"
#include "tree/view.h"

/* ---- A page's base ---- */

static tw_status refuse_url(tw_url **url)
{
    tw_url_free(*url);
    *url = NULL;
    return TW_INVALID_ARGUMENT;
}

tw_status tw_url_parse_address(tw_string text, const tw_url_options *options, tw_url **url)
{
    tw_status status = tw_url_parse(text, NULL, options, url);
    return status == TW_OK && tw_url_get_parts(*url).has_opaque_path ? refuse_url(url) : status;
}

tw_string tw_document_base_href(const tw_document *document)
{
    tw_string href = {NULL, 0};
    tw_node root = tw_document_root(document);
    for (tw_node node = root; node && !href.data; node = tw_view_following(document, node, root))
        if (tw_view_is_html(document, node, TW_TAG_BASE))
            href = tw_view_get(document, node, TW_LITERAL("href"));
    return href;
}

tw_status tw_url_for_page(const tw_url *address, tw_string base_href, const tw_url_options *options,
                          tw_url **base)
{
    *base = NULL;
    if (base_href.len > TW_URL_MAX_BASE)
        return TW_LIMIT;
    tw_status status = tw_url_parse(base_href, address, options, base);
    if (status == TW_OK) {
        tw_url_parts parts = tw_url_get_parts(*base);
        if (parts.has_opaque_path || tw_string_is(parts.scheme, "data") ||
            tw_string_is(parts.scheme, "javascript"))
            status = refuse_url(base);
    }
    if (status == TW_INVALID_ARGUMENT)
        status = tw_url_parse(TW_LITERAL(""), address, options, base);
    return status == TW_INVALID_ARGUMENT ? TW_OK : status;
}

tw_status tw_url_resolve(const tw_url *base, tw_string link, tw_buffer *out)
{
    size_t start = out->len;
    tw_url_parts parts;
    tw_status status = base ? tw_url_write(link, base, NULL, out, &parts) : TW_INVALID_ARGUMENT;
    if (status == TW_INVALID_ARGUMENT || (status == TW_OK && parts.has_opaque_path)) {
        out->len = start;
        tw_put(out, link);
    } else {
        out->status = status;
    }
    return out->status;
}

/* ---- Attributes ---- */

/* A name that pages also use for other things counts only on the elements that the standard gives
 * it to. The rest count anywhere, since custom elements copy them, as in <amp-img src>. The data-
 * names are no standard, but are where pages that load images late keep them. */
static const struct {
    const char *name;
    tw_url_syntax syntax;
    const char *elements;
} link_attributes[] = {
    {"href", TW_URL_SINGLE, NULL},
    {"src", TW_URL_SINGLE, NULL},
    {"srcset", TW_URL_SRCSET, NULL},
    {"imagesrcset", TW_URL_SRCSET, NULL},
    {"poster", TW_URL_SINGLE, NULL},
    {"formaction", TW_URL_SINGLE, NULL},
    {"longdesc", TW_URL_SINGLE, NULL},
    {"xlink:href", TW_URL_SINGLE, NULL},
    {"action", TW_URL_SINGLE, "form"},
    {"background", TW_URL_SINGLE, "body table thead tbody tfoot tr td th"},
    {"cite", TW_URL_SINGLE, "blockquote q del ins"},
    {"data", TW_URL_SINGLE, "object"},
    {"manifest", TW_URL_SINGLE, "html"},
    {"ping", TW_URL_LIST, "a area"},
    {"data-href", TW_URL_SINGLE, NULL},
    {"data-src", TW_URL_SINGLE, NULL},
    {"data-srcset", TW_URL_SRCSET, NULL},
    {"data-url", TW_URL_SINGLE, NULL},
};

tw_url_syntax tw_url_attribute_syntax(tw_string element, tw_string name)
{
    for (size_t i = 0; name.len > 0 && i < TW_COUNT_OF(link_attributes); i++) {
        const char *known = link_attributes[i].name;
        const char *elements = link_attributes[i].elements;
        if (tw_to_lower(name.data[0]) == known[0] &&
            tw_equal_ignoring_case(name, tw_string_of(known)) &&
            (!elements || element.len == 0 || tw_is_listed(element, elements)))
            return link_attributes[i].syntax;
    }
    return TW_URL_NONE;
}

/* Where a srcset candidate's descriptors end: at the first comma outside parentheses. */
static size_t end_of_descriptors(tw_string value, size_t at)
{
    for (bool in_parentheses = false; at < value.len && (in_parentheses || value.data[at] != ',');
         at++)
        in_parentheses = in_parentheses ? value.data[at] != ')' : value.data[at] == '(';
    return at;
}

bool tw_url_next_link(tw_url_syntax syntax, tw_string value, size_t *cursor, tw_span *link)
{
    bool is_srcset = syntax == TW_URL_SRCSET;
    size_t start = *cursor;
    while (start < value.len &&
           (tw_is_space(value.data[start]) || (is_srcset && value.data[start] == ',')))
        start++;
    if (syntax == TW_URL_NONE || start >= value.len + (syntax == TW_URL_SINGLE))
        return false;
    size_t end = syntax == TW_URL_SINGLE ? value.len : start;
    while (end < value.len && !tw_is_space(value.data[end]))
        end++;
    while (end > start &&
           (tw_is_space(value.data[end - 1]) || (is_srcset && value.data[end - 1] == ',')))
        end--;
    *link = (tw_span){start, end};
    if (syntax == TW_URL_SINGLE)
        *cursor = value.len + 1;
    else
        *cursor = is_srcset ? end_of_descriptors(value, end) : end;
    return true;
}

tw_status tw_url_resolve_links(const tw_url *base, tw_url_syntax syntax, tw_string value,
                               tw_buffer *out)
{
    if (syntax == TW_URL_SINGLE)
        return tw_url_resolve(base, value, out);
    size_t most = out->len + value.len + TW_URL_MAX_GROWTH;
    size_t copied = 0;
    tw_span link;
    for (size_t cursor = 0; tw_url_next_link(syntax, value, &cursor, &link); copied = link.end) {
        tw_put(out, (tw_string){value.data + copied, link.start - copied});
        tw_url_resolve(base, (tw_string){value.data + link.start, link.end - link.start}, out);
        if (out->len > most)
            out->status = TW_LIMIT;
        if (out->status != TW_OK)
            return out->status;
    }
    tw_put(out, copied > 0 ? tw_after(value, copied) : value);
    return out->status;
}

static tw_status resolve_in_place(tw_document *document, tw_node element, uint32_t index,
                                  const tw_url *base, uint64_t *room, tw_buffer *scratch)
{
    tw_string name = tw_view_attribute_name(document, element, index);
    tw_string value = tw_view_attribute_value(document, element, index);
    tw_url_syntax syntax = tw_url_attribute_syntax(tw_view_name(document, element), name);
    if (syntax == TW_URL_NONE)
        return TW_OK;
    /* The buffer holds the name, terminated, and then the new value. */
    scratch->len = 0;
    tw_put(scratch, name);
    tw_put_byte(scratch, '\0');
    if (tw_url_resolve_links(base, syntax, value, scratch) != TW_OK)
        return scratch->status;
    tw_string resolved = tw_after(tw_buffer_string(scratch), name.len + 1);
    bool fits = resolved.len <= *room;
    *room = fits ? *room - resolved.len : 0;
    if (!fits)
        return TW_LIMIT;
    /* Setting the same value again would keep another copy in memory. */
    return tw_equal(resolved, value) ? TW_OK
                                     : tw_element_set(document, element, scratch->data, resolved);
}

tw_status tw_node_resolve_links(tw_document *document, tw_node top, const tw_url *base,
                                uint64_t *room)
{
    tw_buffer scratch = {.allocator = tw_view_allocator(document)};
    tw_status status = TW_OK;
    for (tw_node node = top; node && status == TW_OK; node = tw_view_following(document, node, top))
        for (uint32_t i = 0; i < tw_element_attribute_count(document, node) && status == TW_OK; i++)
            status = resolve_in_place(document, node, i, base, room, &scratch);
    tw_buffer_free(&scratch);
    return status;
}

bool tw_url_is_attribute(tw_string name)
{
    return tw_url_attribute_syntax(TW_LITERAL(""), name) != TW_URL_NONE;
}

tw_status tw_url_resolve_attribute(const tw_url *base, tw_string name, tw_string value,
                                   tw_buffer *out)
{
    return tw_url_resolve_links(base, tw_url_attribute_syntax(TW_LITERAL(""), name), value, out);
}
