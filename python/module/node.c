#include "document.h"

PyObject *py_wrap_node(py_document *document, tw_node id)
{
    if (id == TW_NO_NODE)
        Py_RETURN_NONE;
    if (id == document->root.id)
        return Py_NewRef(document);
    py_node *node = PyObject_New(py_node, &py_node_type);
    if (node) {
        node->document = (py_document *)Py_NewRef(document);
        node->id = id;
    }
    return (PyObject *)node;
}

static void node_dealloc(PyObject *self)
{
    Py_DECREF(((py_node *)self)->document);
    PyObject_Free(self);
}

static void document_dealloc(PyObject *self)
{
    py_document *document = (py_document *)self;
    py_free_tree(document->tree, document->source->text.len);
    Py_DECREF(document->source);
    Py_XDECREF(document->context);
    PyObject_Free(self);
}

PyTypeObject py_node_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tagwise.Node",
    .tp_basicsize = sizeof(py_node),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = node_dealloc,
};

PyTypeObject py_document_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tagwise.Document",
    .tp_base = &py_node_type,
    .tp_basicsize = sizeof(py_document),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = document_dealloc,
};

bool py_add_nodes(PyObject *module)
{
    return PyModule_AddType(module, &py_node_type) == 0 &&
           PyModule_AddType(module, &py_document_type) == 0;
}
