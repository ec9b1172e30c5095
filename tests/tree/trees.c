#include "trees.h"

#include <string.h>

#include "base/compiler.h"

tw_document *parse_text(const char *html)
{
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), NULL, &document), TW_OK);
    return document;
}

tw_status parse_in_chunks(tw_parser *parser, tw_string html, size_t size)
{
    tw_parser_reset(parser);
    for (size_t at = 0; at < html.len; at += size)
        tw_parser_feed(parser, html.data + at, html.len - at < size ? html.len - at : size);
    return tw_parser_finish(parser);
}

void dump_document(const tw_document *document, tw_buffer *out)
{
    out->len = 0;
    assert_int_equal(tw_node_dump(document, tw_document_root(document), out), TW_OK);
}

static void sketch_node(const tw_document *document, tw_node node, tw_buffer *out)
{
    tw_string name = tw_node_name(document, node);
    tw_string data = tw_node_data(document, node);
    tw_node_kind type = tw_node_type(document, node);
    if (type == TW_NODE_TEXT)
        append_format(out, "'%.*s'", (int)data.len, data.data);
    else if (type == TW_NODE_FRAGMENT)
        append_format(out, "contents");
    else
        append_format(out, "%s%.*s%.*s", type == TW_NODE_ELEMENT ? "" : "#", (int)name.len,
                      name.data, (int)data.len, data.data);
    for (size_t i = 0; i < tw_element_attribute_count(document, node); i++) {
        tw_attribute attribute = tw_element_attribute(document, node, i);
        append_format(out, "[%.*s=%.*s]", (int)attribute.name.len, attribute.name.data,
                      (int)attribute.value.len, attribute.value.data);
    }
}

void sketch_children(const tw_document *document, tw_node parent, tw_buffer *out)
{
    out->len = 0;
    tw_walk walk = {.root = parent, .node = parent, .into_templates = true};
    for (tw_walk_next(document, &walk); walk.node != parent; tw_walk_next(document, &walk)) {
        bool has_children =
            tw_node_first_child(document, walk.node) || tw_template_contents(document, walk.node);
        if (!walk.leaving) {
            append_format(out, "%s", tw_node_previous_sibling(document, walk.node) ? " " : "");
            sketch_node(document, walk.node, out);
        }
        if (has_children)
            append_format(out, walk.leaving ? ")" : "(");
    }
}

static tw_walk walk_everything(const tw_document *document)
{
    tw_walk walk = tw_walk_from(tw_document_root(document));
    walk.into_templates = true;
    return walk;
}

tw_node find_element(const tw_document *document, const char *name)
{
    tw_walk walk = walk_everything(document);
    while (walk.node && !tw_node_is(document, walk.node, name))
        tw_walk_next(document, &walk);
    assert_int_not_equal(walk.node, TW_NO_NODE);
    return walk.node;
}

void assert_well_linked(const tw_document *document)
{
    for (tw_walk walk = walk_everything(document); walk.node; tw_walk_next(document, &walk)) {
        if (walk.leaving)
            continue;
        assert_int_not_equal(tw_node_type(document, walk.node), TW_NODE_NONE);
        tw_node previous = TW_NO_NODE;
        for (tw_node child = tw_node_first_child(document, walk.node); child;
             child = tw_node_next_sibling(document, child)) {
            assert_int_equal(tw_node_parent(document, child), walk.node);
            assert_int_equal(tw_node_previous_sibling(document, child), previous);
            previous = child;
        }
        assert_int_equal(tw_node_last_child(document, walk.node), previous);
    }
}

/* clang-format off */
static const char *const soup_names[] = {
    "a", "b", "i", "nobr", "font", "p", "div", "span", "table", "tr", "td", "tbody", "li", "ul",
    "x-y", "form", "select", "option", "svg", "template", "button", "h1", "h2", "th", "caption",
    "colgroup", "col", "thead", "dl", "dd", "dt", "optgroup", "selectedcontent", "datalist",
    "object", "br", "hr", "img", "input", "meta", "pre", "math", "mi", "annotation-xml", "g",
    "path", "foreignObject", "clipPath", "desc", "ruby", "rt", "rtc", "body", "html", "head",
    "noscript", "frameset", "frame", "image", "title", "style", "textarea", "address", "dialog",
};
static const char *const soup_attributes[] = {
    " a=1", " a=2 b='&amp;'", " b='&amp;' a=2", " selected", " disabled", " type=hidden", " size=2",
    " encoding=text/html", " viewbox=0 xlink:href=x", "/",
};
static const char *const soup_texts[] = {
    "x", "some text", " ", "\n", "\r\n y", "&#32;&lt;", "                        ", "<!--c-->",
    "<?pi d?>", "<![CDATA[z]]>", "<!DOCTYPE html>", "<script>1<2</script>", "\xC3\xA9", "</>", "",
};
/* clang-format on */

static void put_soup_text(random_source *random, tw_buffer *out)
{
    const char *text = RANDOM_ITEM(random, soup_texts);
    tw_buffer_append(out, text, *text ? strlen(text) : 1); /* "" stands for NUL */
}

void make_tag_soup(random_source *random, size_t most_pieces, tw_buffer *out)
{
    /* A small vocabulary makes tags meet their like, so each soup takes a few names. */
    enum { MOST_NAMES = 12, COMMON_NAMES = 21 };
    const char *names[MOST_NAMES];
    size_t name_count = 2 + random_below(random, MOST_NAMES - 1);
    for (size_t i = 0; i < name_count; i++)
        names[i] = i % 2 ? RANDOM_ITEM(random, soup_names)
                         : soup_names[random_below(random, COMMON_NAMES)];
    const char *last_opened = names[0];
    out->len = 0;
    for (size_t pieces = 1 + random_below(random, most_pieces); pieces > 0; pieces--) {
        const char *name = names[random_below(random, name_count)];
        size_t kind = random_below(random, 10);
        if (kind < 5) {
            append_format(out, "<%s%s>", name, kind ? "" : RANDOM_ITEM(random, soup_attributes));
            last_opened = name;
        } else if (kind < 8) {
            append_format(out, "</%s>", kind == 5 ? last_opened : name);
        } else {
            put_soup_text(random, out);
        }
    }
}

void make_nested_soup(random_source *random, size_t most_pieces, tw_buffer *out)
{
    /* Each is what opens and what closes. */
    static const char *const wrappers[][2] = {
        {"<div>", "</div>"},
        {"<span a=\"1\">", "</span>"},
        {"<x-y>", "</x-y>"},
        {"<b>", "</b>"},
        {"<ul><li>", "</li></ul>"},
        {"<table><tbody><tr><td>", "</td></tr></tbody></table>"},
        {"<template><div>", "</div></template>"},
        {"<svg><foreignObject><div>", "</div><![CDATA[z]]></foreignObject></svg>"},
        {"<math><mi><span>", "</span></mi></math>"},
        {"<select><option>", "</option></select>"},
    };
    enum { MOST_OPEN = 8 };
    size_t open[MOST_OPEN];
    size_t depth = 0;
    out->len = 0;
    append_format(out, "<!DOCTYPE html><body>");
    for (size_t pieces = 1 + random_below(random, most_pieces); pieces > 0; pieces--) {
        size_t kind = random_below(random, 20);
        if (kind < 5 && depth < MOST_OPEN) {
            open[depth] = random_below(random, TW_COUNT_OF(wrappers));
            append_format(out, "%s", wrappers[open[depth++]][0]);
        } else if (kind < 10 && depth > 0) {
            append_format(out, "%s", wrappers[open[--depth]][1]);
        } else if (kind < 15) {
            append_repeated(out, "<i>x</i>", 4);
        } else if (kind < 19) {
            put_soup_text(random, out);
        } else {
            append_format(out, random_below(random, 2) ? "<%s>" : "</%s>",
                          RANDOM_ITEM(random, soup_names));
        }
    }
}

const char *random_context(random_source *random)
{
    static const char *const contexts[] = {
        "div",      "td",   "tr",       "tbody",   "table",    "caption", "colgroup", "select",
        "template", "html", "frameset", "svg svg", "svg desc", "math mi", "form",     "head"};
    return random_below(random, 4) ? NULL : RANDOM_ITEM(random, contexts);
}
