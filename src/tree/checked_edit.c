/* Edits that keep text as text. Where it could not be escaped, the edit is refused. */
#include "tagwise/serialize.h"
#include "tree/storage.h"

static const char exposes_text[] =
    "the text of a `script`, `style` or comment would be read as markup there";

static tw_status refuse_edit(const char **reason, const char *words)
{
    if (reason)
        *reason = words;
    return TW_REFUSED;
}

static tw_status refuse_if_invalid(tw_status status, const char **reason, const char *words)
{
    return status == TW_INVALID_ARGUMENT ? refuse_edit(reason, words) : status;
}

static tw_status check_parent(const tw_document *document, tw_node parent, const char **reason)
{
    if (!parent)
        return refuse_edit(reason, "the node has no parent");
    tw_holds holds = tw_node_holds(document, parent);
    if (holds == TW_HOLDS_RAW_TEXT)
        return refuse_edit(reason, "an element such as `script` or `style` holds one text; "
                                   "set its `text`");
    if (holds == TW_HOLDS_NOTHING)
        return refuse_edit(reason, "a void element, text or comment has no children");
    return TW_OK;
}

/* The first child, or for a template, the first node of its contents. */
static tw_node first_held(const tw_document *document, tw_node parent)
{
    tw_node contents = tw_template_contents(document, parent);
    return tw_node_first_child(document, contents ? contents : parent);
}

static tw_status replace_children(tw_document *document, tw_node parent, tw_node content)
{
    for (tw_node child; (child = first_held(document, parent));)
        tw_node_remove(document, child);
    return content ? tw_node_insert(document, parent, content, TW_NO_NODE) : TW_OK;
}

tw_status tw_node_check_insert(const tw_document *document, tw_node parent, tw_node node,
                               const char **reason)
{
    if (check_parent(document, parent, reason) != TW_OK)
        return TW_REFUSED;
    if (!tw_node_fits_under(document, parent, node))
        return refuse_edit(reason, exposes_text);
    if (node == TW_ROOT || tw_node_encloses(document, node, parent))
        return refuse_edit(reason, "a node cannot be put inside itself");
    return node ? TW_OK : TW_INVALID_ARGUMENT;
}

tw_status tw_node_insert_checked(tw_document *document, tw_node parent, tw_node node,
                                 tw_node before, const char **reason)
{
    tw_status status = tw_node_check_insert(document, parent, node, reason);
    return status == TW_OK ? tw_node_insert(document, parent, node, before) : status;
}

tw_status tw_node_wrap(tw_document *document, tw_node node, tw_node wrapper, const char **reason)
{
    if (tw_node_type(document, wrapper) != TW_NODE_ELEMENT)
        return refuse_edit(reason, "only an element can wrap a node");
    tw_node old_parent = tw_node_parent(document, wrapper);
    tw_node old_next = tw_node_next_sibling(document, wrapper);
    tw_status status =
        tw_node_insert_checked(document, tw_node_parent(document, node), wrapper, node, reason);
    if (status != TW_OK ||
        (status = tw_node_insert_checked(document, wrapper, node, TW_NO_NODE, reason)) == TW_OK)
        return status;
    tw_node_remove(document, wrapper);
    if (old_parent)
        tw_node_insert(document, old_parent, wrapper, old_next);
    return status;
}

/* Whether an element's children are still what they were, now that it has another name. */
static tw_status check_children(const tw_document *document, tw_node element, const char **reason)
{
    tw_node child = first_held(document, element);
    if (child && tw_node_holds(document, element) == TW_HOLDS_RAW_TEXT) {
        if (tw_node_type(document, child) != TW_NODE_TEXT || tw_node_next_sibling(document, child))
            return check_parent(document, element, reason);
        return refuse_if_invalid(
            tw_node_check_text(document, element, tw_node_data(document, child)), reason,
            "the text cannot be escaped in that element");
    }
    for (; child; child = tw_node_next_sibling(document, child))
        if (check_parent(document, element, reason) != TW_OK ||
            (!tw_node_fits_under(document, element, child) && refuse_edit(reason, exposes_text)))
            return TW_REFUSED;
    return TW_OK;
}

tw_status tw_element_rename(tw_document *document, tw_node element, const char *name,
                            const char **reason)
{
    if (tw_node_type(document, element) != TW_NODE_ELEMENT)
        return refuse_edit(reason, "only an element can be renamed");
    tw_node named;
    tw_status status = refuse_if_invalid(
        tw_element_new(document, tw_node_namespace(document, element), name, &named), reason,
        "an element's name must start with a letter, and have no space, / or >");
    if (status != TW_OK)
        return status;
    tw_swap_names(document, element, named);
    status = check_children(document, element, reason);
    if (status == TW_OK &&
        !tw_node_fits_under(document, tw_node_parent(document, element), element))
        status = refuse_edit(reason, exposes_text);
    if (status != TW_OK)
        tw_swap_names(document, element, named);
    return status;
}

tw_status tw_element_unwrap(tw_document *document, tw_node element, const char **reason)
{
    if (tw_node_type(document, element) != TW_NODE_ELEMENT)
        return refuse_edit(reason, "only an element can be unwrapped");
    tw_node parent = tw_node_parent(document, element);
    if (check_parent(document, parent, reason) != TW_OK)
        return TW_REFUSED;
    /* Only the likes of `foreignObject` change how their children are read. */
    bool is_foreign = tw_node_namespace(document, element) != TW_NS_HTML;
    for (tw_node child = first_held(document, element); is_foreign && child;
         child = tw_node_next_sibling(document, child))
        if (!tw_node_fits_under(document, parent, child))
            return refuse_edit(reason, exposes_text);
    for (tw_node child; (child = first_held(document, element));)
        tw_node_insert(document, parent, child, element);
    tw_node_remove(document, element);
    return TW_OK;
}

tw_status tw_node_set_text(tw_document *document, tw_node node, tw_string text, const char **reason)
{
    bool is_text = tw_node_type(document, node) == TW_NODE_TEXT;
    tw_status status = refuse_if_invalid(
        tw_node_check_text(document, is_text ? tw_node_parent(document, node) : node, text), reason,
        "the text cannot be escaped here, and would end an element early, keep it from ending, or "
        "be read as markup");
    if (status != TW_OK)
        return status;
    if (tw_has_data(tw_record(document, node)))
        return refuse_if_invalid(tw_node_set_data(document, node, text), reason,
                                 "the text would end the node early");
    if (text.len > 0 && tw_node_holds(document, node) == TW_HOLDS_NOTHING)
        return check_parent(document, node, reason);
    tw_node child = TW_NO_NODE;
    status = text.len > 0 ? tw_text_new(document, text, &child) : TW_OK;
    return status == TW_OK ? replace_children(document, node, child) : status;
}

/* Makes a fragment of `html`, read as the content of `parent`. */
static tw_status parse_under(tw_document *document, tw_node parent, tw_string html,
                             tw_parser *parser, tw_node *fragment, const char **reason)
{
    tw_status status = check_parent(document, parent, reason);
    if (status != TW_OK)
        return status;
    if (tw_template_host(document, parent))
        parent = tw_template_host(document, parent);
    if (tw_node_type(document, parent) == TW_NODE_ELEMENT)
        status = tw_parser_set_context_node(parser, document, parent);
    else if (parent != TW_ROOT)
        status = tw_parser_set_context(parser, "body");
    if (status == TW_OK)
        status = tw_parser_parse(parser, html.data, html.len);
    return status == TW_OK ? tw_node_copy(document, tw_parser_document(parser), TW_ROOT, fragment)
                           : status;
}

tw_status tw_node_set_inner_html(tw_document *document, tw_node node, tw_string html,
                                 tw_parser *parser, const char **reason)
{
    if (tw_node_holds(document, node) == TW_HOLDS_RAW_TEXT)
        return tw_node_set_text(document, node, html, reason);
    tw_node fragment = TW_NO_NODE;
    tw_status status = parse_under(document, node, html, parser, &fragment, reason);
    return status == TW_OK ? replace_children(document, node, fragment) : status;
}

tw_status tw_node_set_outer_html(tw_document *document, tw_node node, tw_string html,
                                 tw_parser *parser, const char **reason)
{
    if (node == TW_ROOT)
        return tw_node_set_inner_html(document, node, html, parser, reason);
    /* Markup read in `html` would imply a second `head` or `body` beside the remaining one. */
    if (node && (node == tw_document_head(document) || node == tw_document_body(document)))
        return refuse_edit(
            reason, "`head` and `body` cannot be replaced by markup; set their `inner_html`");
    tw_node parent = tw_node_parent(document, node), fragment = TW_NO_NODE;
    tw_status status = parse_under(document, parent, html, parser, &fragment, reason);
    if (status == TW_OK)
        status = tw_node_insert(document, parent, fragment, node);
    if (status == TW_OK)
        tw_node_remove(document, node);
    return status;
}
