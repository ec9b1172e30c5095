/* Changing the tree. Text stays text: where it could not be escaped, the edit is refused. */
#include "node.h"

#include "str.h"
#include "tree/document.h"

static bool fail(const char *message)
{
    PyErr_SetString(PyExc_ValueError, message);
    return false;
}

static bool succeeded(tw_status status, const char *if_invalid)
{
    return status == TW_OK || py_raise(status, status == TW_INVALID_ARGUMENT ? if_invalid : NULL);
}

static bool takes_nodes(const tw_document *tree, tw_node parent)
{
    if (!parent)
        return fail("the node has no parent");
    tw_holds holds = tw_node_holds(tree, parent);
    if (holds == TW_HOLDS_RAW_TEXT)
        return fail("an element such as `script` or `style` holds one text; set its `text`");
    return holds == TW_HOLDS_NODES || fail("a void element, text or comment has no children");
}

static bool takes_text(const tw_document *tree, tw_node node, tw_string text)
{
    return succeeded(tw_node_check_text(tree, node, text),
                     "the text cannot be escaped here, and would end an element early, keep it "
                     "from ending, or be read as markup");
}

static bool takes_node(const tw_document *tree, tw_node parent, tw_node node)
{
    return tw_node_fits_under(tree, parent, node) ||
           fail("the text of a `script`, `style` or comment would be read as markup there");
}

/* The first child, or for a template, the first of its contents. */
static tw_node first_held(const tw_document *tree, tw_node parent)
{
    tw_node contents = tw_template_contents(tree, parent);
    return tw_node_first_child(tree, contents ? contents : parent);
}

static void remove_children(tw_document *tree, tw_node parent)
{
    for (tw_node child; (child = first_held(tree, parent));)
        tw_node_remove(tree, child);
}

/* ---- Inserting ---- */

static const char cycle[] = "a node cannot be put inside itself";

/* The node of `document` that stands for a str or a Node. */
static bool adopt(py_document *document, PyObject *item, tw_node *node)
{
    if (py_is_node(item)) {
        *node = py_id_of(item);
        return py_document_of(item) == document ||
               succeeded(tw_node_copy(document->tree, py_tree_of(item), *node, node), NULL);
    }
    py_utf8 text;
    if (!py_utf8_from(item, "text", &text))
        return false;
    tw_status status = tw_text_new(document->tree, text.text, node);
    py_utf8_release(&text);
    return succeeded(status, NULL);
}

typedef enum place { BEFORE, AFTER, PREPEND, APPEND, INSTEAD } place;

/* The items go ahead of a marker, since any neighbour of the place may be among them. */
static bool set_marker(py_document *document, tw_node parent, tw_node id, place where)
{
    tw_document *tree = document->tree;
    tw_node before = id;
    if (where == AFTER)
        before = tw_node_next_sibling(tree, id);
    else if (where == APPEND)
        before = TW_NO_NODE;
    else if (where == PREPEND)
        before = first_held(tree, id);
    tw_status status =
        document->marker ? TW_OK : tw_text_new(tree, TW_LITERAL(""), &document->marker);
    if (status == TW_OK)
        status = tw_node_insert(tree, parent, document->marker, before);
    return succeeded(status, NULL);
}

static PyObject *insert(PyObject *self, PyObject *const *items, Py_ssize_t count, place where)
{
    for (Py_ssize_t i = 0; i < count; i++)
        if (!py_is_node(items[i]) && !PyUnicode_Check(items[i]))
            return PyErr_Format(PyExc_TypeError, "only a str or a Node can be inserted, not %s",
                                Py_TYPE(items[i])->tp_name);
    py_document *document = py_document_of(self);
    py_begin_edit(document);
    tw_document *tree = document->tree;
    tw_node id = py_id_of(self);
    tw_node parent = where == PREPEND || where == APPEND ? id : tw_node_parent(tree, id);
    if (!takes_nodes(tree, parent) || !set_marker(document, parent, id, where))
        return NULL;

    tw_status status = TW_OK;
    bool stays = where != INSTEAD;
    for (Py_ssize_t i = 0; status == TW_OK && i < count; i++) {
        tw_node node = TW_NO_NODE;
        status = adopt(document, items[i], &node) && takes_node(tree, parent, node)
                     ? tw_node_insert(tree, parent, node, document->marker)
                     : TW_STOPPED;
        stays |= node == id;
    }
    tw_node_remove(tree, document->marker);
    if (status == TW_OK && !stays)
        tw_node_remove(tree, id);
    return succeeded(status, cycle) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *node_before(PyObject *self, PyObject *const *items, Py_ssize_t count)
{
    return insert(self, items, count, BEFORE);
}

static PyObject *node_after(PyObject *self, PyObject *const *items, Py_ssize_t count)
{
    return insert(self, items, count, AFTER);
}

static PyObject *node_prepend(PyObject *self, PyObject *const *items, Py_ssize_t count)
{
    return insert(self, items, count, PREPEND);
}

static PyObject *node_append(PyObject *self, PyObject *const *items, Py_ssize_t count)
{
    return insert(self, items, count, APPEND);
}

static PyObject *node_replace_with(PyObject *self, PyObject *const *items, Py_ssize_t count)
{
    return insert(self, items, count, INSTEAD);
}

/* ---- Removing and copying ---- */

static PyObject *node_remove(PyObject *self, PyObject *Py_UNUSED(none))
{
    py_begin_edit(py_document_of(self));
    tw_node_remove(py_tree_of(self), py_id_of(self));
    Py_RETURN_NONE;
}

static PyObject *node_unwrap(PyObject *self, PyObject *Py_UNUSED(none))
{
    py_begin_edit(py_document_of(self));
    tw_document *tree = py_tree_of(self);
    tw_node id = py_id_of(self), parent = tw_node_parent(tree, id);
    if (tw_node_type(tree, id) != TW_NODE_ELEMENT)
        return PyErr_Format(PyExc_ValueError, "only an element can be unwrapped, not %R", self);
    if (!takes_nodes(tree, parent))
        return NULL;
    bool is_foreign = tw_node_namespace(tree, id) != TW_NS_HTML; /* as `foreignObject` is */
    for (tw_node child = first_held(tree, id); is_foreign && child;
         child = tw_node_next_sibling(tree, child))
        if (!takes_node(tree, parent, child))
            return NULL;
    for (tw_node child; (child = first_held(tree, id));)
        if (!succeeded(tw_node_insert(tree, parent, child, id), NULL))
            return NULL;
    tw_node_remove(tree, id);
    Py_RETURN_NONE;
}

static PyObject *node_copy(PyObject *self, PyObject *Py_UNUSED(argument))
{
    py_document *document = py_document_of(self);
    py_begin_edit(document);
    tw_node copy;
    if (!succeeded(tw_node_copy(document->tree, document->tree, py_id_of(self), &copy), NULL))
        return NULL;
    return py_wrap_node(document, copy);
}

/* ---- Setting text ---- */

static bool replace_data(py_document *document, tw_node id, tw_string text)
{
    tw_document *tree = document->tree;
    if (!tw_has_data(tw_record(tree, id)))
        return fail("only text, a comment or a processing instruction has data");
    bool is_text = tw_node_type(tree, id) == TW_NODE_TEXT;
    return takes_text(tree, is_text ? tw_node_parent(tree, id) : id, text) &&
           succeeded(tw_node_set_data(tree, id, text), "the text would end the node early");
}

static bool replace_text(py_document *document, tw_node id, tw_string text)
{
    tw_document *tree = document->tree;
    if (tw_has_data(tw_record(tree, id)))
        return replace_data(document, id, text);
    bool is_raw = tw_node_holds(tree, id) == TW_HOLDS_RAW_TEXT;
    if (is_raw ? !takes_text(tree, id, text) : text.len > 0 && !takes_nodes(tree, id))
        return false;
    tw_node node = TW_NO_NODE;
    if (text.len > 0 && !succeeded(tw_text_new(tree, text, &node), NULL))
        return false;
    remove_children(tree, id);
    return !node || succeeded(tw_node_insert(tree, id, node, TW_NO_NODE), NULL);
}

static int set_string(PyObject *self, PyObject *value,
                      bool (*replace)(py_document *, tw_node, tw_string))
{
    if (!value) {
        PyErr_SetString(PyExc_AttributeError, "it cannot be deleted; set it to ''");
        return -1;
    }
    py_utf8 text;
    if (!py_utf8_from(value, "the new content", &text))
        return -1;
    py_begin_edit(py_document_of(self));
    bool ok = replace(py_document_of(self), py_id_of(self), text.text);
    py_utf8_release(&text);
    return ok ? 0 : -1;
}

int py_set_text(PyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    return set_string(self, value, replace_text);
}

int py_set_data(PyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    return set_string(self, value, replace_data);
}

/* ---- Setting markup ---- */

static tw_status set_context(tw_parser *parser, const py_document *document, tw_node parent)
{
    const tw_document *tree = document->tree;
    if (tw_template_host(tree, parent))
        parent = tw_template_host(tree, parent);
    switch (tw_node_type(tree, parent)) {
    case TW_NODE_ELEMENT:
        return tw_parser_set_context_node(parser, tree, parent);
    case TW_NODE_DOCUMENT:
        return TW_OK;
    default:
        if (parent == TW_ROOT && document->context)
            return py_set_context(parser, document->context) ? TW_OK : TW_STOPPED;
        return tw_parser_set_context(parser, "body");
    }
}

/* Makes a fragment of `markup`, read as the content of `parent`. */
static bool parse_for(py_document *document, tw_node parent, tw_string markup, tw_node *fragment)
{
    *fragment = TW_NO_NODE;
    tw_parser_options options = py_options_of(document);
    tw_parser *parser = tw_parser_new(&options);
    if (!parser)
        return PyErr_NoMemory();
    tw_status status = set_context(parser, document, parent);
    if (status == TW_OK)
        status = tw_parser_parse(parser, markup.data, markup.len);
    if (status == TW_OK)
        status = tw_node_copy(document->tree, tw_parser_document(parser), TW_ROOT, fragment);
    if (status != TW_OK)
        py_raise_for_parser(parser, status);
    tw_parser_free(parser);
    return status == TW_OK;
}

static bool replace_children(py_document *document, tw_node id, tw_string markup)
{
    tw_document *tree = document->tree;
    if (tw_node_holds(tree, id) == TW_HOLDS_RAW_TEXT)
        return replace_text(document, id, markup);
    tw_node fragment;
    if (!takes_nodes(tree, id) || !parse_for(document, id, markup, &fragment))
        return false;
    remove_children(tree, id);
    return succeeded(tw_node_insert(tree, id, fragment, TW_NO_NODE), NULL);
}

static bool replace_node(py_document *document, tw_node id, tw_string markup)
{
    if (id == TW_ROOT)
        return replace_children(document, id, markup);
    tw_document *tree = document->tree;
    tw_node parent = tw_node_parent(tree, id), fragment;
    if (!takes_nodes(tree, parent))
        return false;
    /* Either context would imply a second `head` or `body` beside the one that is replaced. */
    if (id == tw_document_head(tree) || id == tw_document_body(tree))
        return fail("`head` and `body` cannot be replaced by markup; set their `inner_html`");
    if (!parse_for(document, parent, markup, &fragment) ||
        !succeeded(tw_node_insert(tree, parent, fragment, id), NULL))
        return false;
    tw_node_remove(tree, id);
    return true;
}

int py_set_inner_html(PyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    return set_string(self, value, replace_children);
}

int py_set_html(PyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    return set_string(self, value, replace_node);
}

static PyMethodDef methods[] = {
    {"append", PY_FUNCTION(node_append), METH_FASTCALL,
     "append($self, /, *items)\n--\n\n"
     "Adds children after its last.\n\n"
     "A str becomes text. A node of this document is moved, and one of another is copied, so\n"
     "parse_fragment() is the way to insert markup.\n\n"
     ">>> p = tagwise.parse('<p>').select_one('p')\n"
     ">>> p.append('1 < 2', tagwise.parse_fragment('<b>!</b>'))\n"
     ">>> p.html\n"
     "'<p>1 &lt; 2<b>!</b></p>'"},
    {"prepend", PY_FUNCTION(node_prepend), METH_FASTCALL,
     "prepend($self, /, *items)\n--\n\nAs append(), but ahead of its first child."},
    {"before", PY_FUNCTION(node_before), METH_FASTCALL,
     "before($self, /, *items)\n--\n\nAs append(), but ahead of the node."},
    {"after", PY_FUNCTION(node_after), METH_FASTCALL,
     "after($self, /, *items)\n--\n\nAs append(), but after the node."},
    {"replace_with", PY_FUNCTION(node_replace_with), METH_FASTCALL,
     "replace_with($self, /, *items)\n--\n\nAs append(), but in place of the node."},
    {"remove", node_remove, METH_NOARGS,
     "remove($self, /)\n--\n\nTakes it from its parent. It can be read, and inserted again."},
    {"unwrap", node_unwrap, METH_NOARGS,
     "unwrap($self, /)\n--\n\nReplaces an element with its children."},
    {"copy", node_copy, METH_NOARGS,
     "copy($self, /)\n--\n\nA copy with its descendants, in the same document but with no parent."},
    {"__copy__", node_copy, METH_NOARGS, "__copy__($self, /)\n--\n\n"},
    {"__deepcopy__", node_copy, METH_O, "__deepcopy__($self, memo, /)\n--\n\n"},
    {0},
};

bool py_add_node_edits(void)
{
    return py_extend_type(&py_node_type, methods, NULL);
}
