/* What the files that make up Node and Document share. */
#ifndef TW_PYTHON_NODE_H
#define TW_PYTHON_NODE_H

#include "document.h"

static inline py_document *py_document_of(PyObject *node)
{
    return ((py_node *)node)->document;
}

static inline tw_document *py_tree_of(PyObject *node)
{
    return py_document_of(node)->tree;
}

static inline tw_node py_id_of(PyObject *node)
{
    return ((py_node *)node)->id;
}

/* Lets each file define its own part of a type that is ready. Either list may be NULL. */
bool py_extend_type(PyTypeObject *type, PyMethodDef *methods, PyGetSetDef *properties);

bool py_add_node_navigation(void);
bool py_add_node_content(void);
bool py_add_node_attributes(void);
bool py_add_node_edits(void);

/* Appends a node to a list. It cannot run Python code. */
bool py_append_node(PyObject *list, py_document *document, tw_node id);

/* Call it before looking at a tree that is about to change, and run no Python code between the two.
 * It waits for the threads that are reading the tree without the GIL. */
void py_begin_edit(py_document *document);

/* Those that it was parsed with. */
tw_parser_options py_options_of(const py_document *document);

/* Slots. */
PyObject *py_iterate_children(PyObject *self);
PyObject *py_get_html(PyObject *self, void *closure);
PyObject *py_get_attribute(PyObject *self, PyObject *name);
int py_set_attribute(PyObject *self, PyObject *name, PyObject *value);
int py_has_attribute(PyObject *self, PyObject *name);

/* Setters, for the properties of node_content.c. */
int py_set_text(PyObject *self, PyObject *value, void *closure);
int py_set_data(PyObject *self, PyObject *value, void *closure);
int py_set_html(PyObject *self, PyObject *value, void *closure);
int py_set_inner_html(PyObject *self, PyObject *value, void *closure);

#endif
