/* Copies a document into Beautiful Soup's objects.
 *
 * Their constructors take several times as long as all the rest. So tagwise/soup.py runs each once
 * and describes the result as a prototype, and this file makes the others from it and links them.
 */
#include "document.h"

#include "str.h"

/* The attributes that this file sets on Beautiful Soup's objects, then the methods of _Factory. */
typedef enum soup_attribute {
    NAME,
    NAMESPACE,
    PREFIXES,
    ATTRS,
    CONTENTS,
    SOURCELINE,
    SOURCEPOS,
    PARENT,
    PREVIOUS_ELEMENT,
    NEXT_ELEMENT,
    PREVIOUS_SIBLING,
    NEXT_SIBLING,
    TAG_PROTOTYPE,
    MAKE_TAG,
    MAKE_DECLARATION,
    FOREIGN_ATTRIBUTE,
    ATTRIBUTE_COUNT
} soup_attribute;

static PyObject *names[ATTRIBUTE_COUNT];

/* The items of a prototype, which is a tuple. That of a string has only the first two. */
enum { MAKE, CONSTANTS, MULTI_VALUED, INNER_TEXT_PROTOTYPE };

/* An open element. One that parse_only leaves out repeats the level above. */
typedef struct level {
    PyObject *tag;
    PyObject *contents; /* a list */
    PyObject *text_prototype;
} level;

typedef struct copier {
    py_document *document;
    /* These are borrowed from _Factory.fill() in soup.py. */
    PyObject *factory, *text_prototype, *comment_prototype;
    PyObject *namespaces, *attribute_dict, *value_list;
    PyObject *admits; /* None without parse_only */
    int has_lines;
    PyObject *tag_prototypes; /* by name */
    PyObject *latest;         /* the last object made */
    TW_ARRAY(level) levels;
} copier;

/* ---- Objects ---- */

static bool set(PyObject *object, soup_attribute attribute, PyObject *value)
{
    return PyObject_SetAttr(object, names[attribute], value) == 0;
}

/* Takes the reference to `value`, which is NULL if it could not be made. */
static bool set_new(PyObject *object, soup_attribute attribute, PyObject *value)
{
    bool ok = value && set(object, attribute, value);
    Py_XDECREF(value);
    return ok;
}

/* `text` is NULL for a tag. */
static PyObject *clone_of(PyObject *prototype, PyObject *text)
{
    PyObject *object =
        PyObject_Vectorcall(PyTuple_GET_ITEM(prototype, MAKE), &text, text != NULL, NULL);
    PyObject *name, *value;
    Py_ssize_t next = 0;
    while (object && PyDict_Next(PyTuple_GET_ITEM(prototype, CONSTANTS), &next, &name, &value)) {
        Py_INCREF(name);
        Py_INCREF(value);
        if (PyObject_SetAttr(object, name, value) < 0)
            Py_CLEAR(object);
        Py_DECREF(name);
        Py_DECREF(value);
    }
    return object;
}

static level *innermost(const copier *c)
{
    return &c->levels.items[c->levels.count - 1];
}

static bool append(copier *c, PyObject *object)
{
    const level *parent = innermost(c);
    Py_ssize_t count = PyList_GET_SIZE(parent->contents);
    PyObject *sibling = Py_NewRef(count ? PyList_GET_ITEM(parent->contents, count - 1) : Py_None);
    bool ok = set(object, PARENT, parent->tag) && set(object, PREVIOUS_ELEMENT, c->latest) &&
              set(object, PREVIOUS_SIBLING, sibling) && set(c->latest, NEXT_ELEMENT, object) &&
              (!count || set(sibling, NEXT_SIBLING, object)) &&
              PyList_Append(parent->contents, object) == 0;
    Py_DECREF(sibling);
    Py_SETREF(c->latest, Py_NewRef(object));
    return ok;
}

static bool push_level(copier *c, level opened)
{
    if (!TW_ARRAY_PUSH(NULL, &c->levels, opened))
        return PyErr_NoMemory();
    Py_INCREF(opened.tag);
    Py_INCREF(opened.contents);
    Py_INCREF(opened.text_prototype);
    return true;
}

static void pop_level(copier *c)
{
    level closed = c->levels.items[--c->levels.count];
    Py_DECREF(closed.tag);
    Py_DECREF(closed.contents);
    Py_DECREF(closed.text_prototype);
}

static bool open_tag(copier *c, PyObject *tag, PyObject *text_prototype)
{
    PyObject *contents = PyObject_GetAttr(tag, names[CONTENTS]);
    bool is_list = contents && PyList_Check(contents);
    if (contents && !is_list)
        PyErr_SetString(PyExc_TypeError, "the contents of a Tag must be a list");
    bool ok = is_list && push_level(c, (level){tag, contents, text_prototype});
    Py_XDECREF(contents);
    return ok;
}

/* ---- The parse_only filter, which applies to what would go directly into the soup ---- */

static bool is_filtered(const copier *c)
{
    return c->admits != Py_None && innermost(c)->tag == c->levels.items[0].tag;
}

/* For a tag's name and attributes, or a string and None. Returns -1 on failure. */
static int admits(const copier *c, PyObject *first, PyObject *attributes)
{
    PyObject *answer = PyObject_CallFunctionObjArgs(c->admits, first, attributes, NULL);
    int is_admitted = answer ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(answer);
    return is_admitted;
}

/* ---- Elements ---- */

static bool split_if_listed(const copier *c, PyObject *multi_valued, PyObject *name,
                            PyObject **value)
{
    int is_listed = multi_valued ? PySet_Contains(multi_valued, name) : 0;
    if (is_listed <= 0)
        return is_listed == 0;
    Py_SETREF(*value, PyUnicode_Split(*value, NULL, -1));
    if (*value)
        Py_SETREF(*value, PyObject_CallOneArg(c->value_list, *value));
    return *value != NULL;
}

/* With `multi_valued` NULL, every value stays a str. */
static PyObject *make_attributes(const copier *c, tw_node element, PyObject *multi_valued)
{
    const tw_document *tree = c->document->tree;
    bool is_foreign = tw_node_namespace(tree, element) != TW_NS_HTML;
    PyObject *attributes = PyObject_CallNoArgs(c->attribute_dict);
    for (size_t i = 0; attributes && i < tw_element_attribute_count(tree, element); i++) {
        tw_attribute attribute = tw_element_attribute(tree, element, i);
        PyObject *name = py_name(attribute.name);
        PyObject *value = name ? py_string(attribute.value) : NULL;
        if (value && is_foreign && tw_element_attribute_namespace(tree, element, i) != TW_NS_NONE)
            Py_SETREF(name, PyObject_CallMethodOneArg(c->factory, names[FOREIGN_ATTRIBUTE], name));
        if (!name || !value || !split_if_listed(c, multi_valued, name, &value) ||
            PyObject_SetItem(attributes, name, value) < 0)
            Py_CLEAR(attributes);
        Py_XDECREF(name);
        Py_XDECREF(value);
    }
    return attributes;
}

static PyObject *tag_prototype(copier *c, PyObject *name)
{
    PyObject *prototype = Py_XNewRef(PyDict_GetItemWithError(c->tag_prototypes, name));
    if (!prototype && !PyErr_Occurred()) {
        prototype = PyObject_CallMethodOneArg(c->factory, names[TAG_PROTOTYPE], name);
        if (prototype && PyDict_SetItem(c->tag_prototypes, name, prototype) < 0)
            Py_CLEAR(prototype);
    }
    return prototype;
}

/* The parts of a tag that differ from one to the next, in the order that make_tag() takes. */
enum { TAG_NAME, TAG_NAMESPACE, TAG_LINE, TAG_COLUMN, TAG_ATTRIBUTES, TAG_PART_COUNT };

static bool locate_start_tag(const copier *c, tw_node element, PyObject **parts)
{
    const tw_document *tree = c->document->tree;
    if (!c->has_lines || !(tw_node_origin(tree, element) & (TW_START_TAG_WRITTEN | TW_CLONED))) {
        parts[TAG_LINE] = Py_NewRef(Py_None);
        parts[TAG_COLUMN] = Py_NewRef(Py_None);
        return true;
    }
    uint64_t offset = tw_element_start_tag(tree, element).start;
    tw_position position = py_source_locate(c->document->source, offset);
    parts[TAG_LINE] = PyLong_FromUnsignedLongLong(position.line);
    parts[TAG_COLUMN] = parts[TAG_LINE] ? PyLong_FromUnsignedLongLong(position.column - 1) : NULL;
    return parts[TAG_COLUMN] != NULL;
}

static PyObject *clone_tag(PyObject *prototype, PyObject *const *parts)
{
    PyObject *tag = clone_of(prototype, NULL);
    if (tag && !(set(tag, NAME, parts[TAG_NAME]) && set(tag, NAMESPACE, parts[TAG_NAMESPACE]) &&
                 set(tag, SOURCELINE, parts[TAG_LINE]) && set(tag, SOURCEPOS, parts[TAG_COLUMN]) &&
                 set(tag, ATTRS, parts[TAG_ATTRIBUTES]) && set_new(tag, PREFIXES, PyDict_New()) &&
                 set_new(tag, CONTENTS, PyList_New(0))))
        Py_CLEAR(tag);
    return tag;
}

/* If the prototype has no MAKE, the real constructor makes the tag and splits its attributes. */
static PyObject *make_tag(const copier *c, tw_node element, PyObject *name, PyObject *prototype)
{
    bool is_cloned = PyTuple_GET_ITEM(prototype, MAKE) != Py_None;
    tw_namespace namespace = tw_node_namespace(c->document->tree, element);
    PyObject *parts[TAG_PART_COUNT] = {Py_NewRef(name),
                                       PySequence_GetItem(c->namespaces, namespace)};
    if (parts[TAG_NAMESPACE] && locate_start_tag(c, element, parts))
        parts[TAG_ATTRIBUTES] = make_attributes(
            c, element, is_cloned ? PyTuple_GET_ITEM(prototype, MULTI_VALUED) : NULL);
    PyObject *tag = NULL;
    if (parts[TAG_ATTRIBUTES] && is_cloned)
        tag = clone_tag(prototype, parts);
    else if (parts[TAG_ATTRIBUTES])
        tag = PyObject_CallMethodObjArgs(c->factory, names[MAKE_TAG], name, parts[TAG_NAMESPACE],
                                         parts[TAG_LINE], parts[TAG_COLUMN], parts[TAG_ATTRIBUTES],
                                         innermost(c)->tag, c->latest, NULL);
    for (int i = 0; i < TAG_PART_COUNT; i++)
        Py_XDECREF(parts[i]);
    return tag;
}

static bool copy_element(copier *c, tw_node element, PyObject *name)
{
    if (is_filtered(c)) {
        PyObject *attributes = make_attributes(c, element, NULL);
        int is_admitted = attributes ? admits(c, name, attributes) : -1;
        Py_XDECREF(attributes);
        if (is_admitted <= 0)
            return is_admitted == 0 && push_level(c, *innermost(c));
    }
    PyObject *prototype = tag_prototype(c, name);
    if (!prototype)
        return false;
    PyObject *tag = make_tag(c, element, name, prototype);
    PyObject *text_prototype = PyTuple_GET_ITEM(prototype, INNER_TEXT_PROTOTYPE);
    bool ok =
        tag && append(c, tag) &&
        open_tag(c, tag, text_prototype == Py_None ? innermost(c)->text_prototype : text_prototype);
    Py_XDECREF(tag);
    Py_DECREF(prototype);
    return ok;
}

/* ---- Strings ---- */

static PyObject *make_string(const copier *c, tw_node node, tw_node_kind kind)
{
    if (kind == TW_NODE_DOCTYPE || kind == TW_NODE_PROCESSING_INSTRUCTION) {
        PyObject *object = py_wrap_node(c->document, node);
        if (object)
            Py_SETREF(object,
                      PyObject_CallMethodOneArg(c->factory, names[MAKE_DECLARATION], object));
        return object;
    }
    PyObject *prototype =
        kind == TW_NODE_TEXT ? innermost(c)->text_prototype : c->comment_prototype;
    PyObject *text = py_string(tw_node_data(c->document->tree, node));
    PyObject *string = text ? clone_of(prototype, text) : NULL;
    Py_XDECREF(text);
    return string;
}

static bool copy_string(copier *c, tw_node node, tw_node_kind kind)
{
    PyObject *string = make_string(c, node, kind);
    if (!string)
        return false;
    int is_admitted = is_filtered(c) ? admits(c, string, Py_None) : 1;
    bool ok = is_admitted == 0 || (is_admitted > 0 && append(c, string));
    Py_DECREF(string);
    return ok;
}

/* ---- The walk ---- */

static bool copy_nodes(copier *c)
{
    const tw_document *tree = c->document->tree;
    tw_walk walk = tw_walk_from(tw_document_root(tree));
    walk.into_templates = true; /* Beautiful Soup has the contents as the template's children */
    bool ok = true;
    for (; ok && walk.node; tw_walk_next(tree, &walk)) {
        tw_node_kind kind = tw_node_type(tree, walk.node);
        if (kind == TW_NODE_ELEMENT && !walk.leaving) {
            PyObject *name = py_name(tw_node_name(tree, walk.node));
            ok = name && copy_element(c, walk.node, name);
            Py_XDECREF(name);
        } else if (kind == TW_NODE_ELEMENT) {
            if (c->levels.count > 1)
                pop_level(c);
        } else if (kind != TW_NODE_DOCUMENT && kind != TW_NODE_FRAGMENT) {
            ok = copy_string(c, walk.node, kind);
            walk.leaving = true;
        }
    }
    return ok;
}

static PyObject *fill_soup(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *soup;
    copier c = {0};
    if (!PyArg_ParseTuple(args, "OO!OOOOOOOp", &soup, &py_document_type, &c.document, &c.factory,
                          &c.text_prototype, &c.comment_prototype, &c.namespaces, &c.attribute_dict,
                          &c.value_list, &c.admits, &c.has_lines))
        return NULL;
    c.tag_prototypes = PyDict_New();
    c.latest = Py_NewRef(soup);

    /* Nearly every object made here stays alive, so looking for garbage among them is wasted. */
    int was_collecting = PyGC_Disable();
    bool ok = c.tag_prototypes && open_tag(&c, soup, c.text_prototype) && copy_nodes(&c);
    py_resume_collector(was_collecting);

    while (c.levels.count > 0)
        pop_level(&c);
    tw_release(NULL, c.levels.items);
    Py_XDECREF(c.tag_prototypes);
    Py_DECREF(c.latest);
    return ok ? Py_NewRef(Py_None) : NULL;
}

bool py_add_soup(PyObject *module)
{
    static const char *const spellings[ATTRIBUTE_COUNT] = {[NAME] = "name",
                                                           [NAMESPACE] = "namespace",
                                                           [PREFIXES] = "_namespaces",
                                                           [ATTRS] = "attrs",
                                                           [CONTENTS] = "contents",
                                                           [SOURCELINE] = "sourceline",
                                                           [SOURCEPOS] = "sourcepos",
                                                           [PARENT] = "parent",
                                                           [PREVIOUS_ELEMENT] = "previous_element",
                                                           [NEXT_ELEMENT] = "next_element",
                                                           [PREVIOUS_SIBLING] = "previous_sibling",
                                                           [NEXT_SIBLING] = "next_sibling",
                                                           [TAG_PROTOTYPE] = "tag_prototype",
                                                           [MAKE_TAG] = "make_tag",
                                                           [MAKE_DECLARATION] = "make_declaration",
                                                           [FOREIGN_ATTRIBUTE] =
                                                               "foreign_attribute"};
    static PyMethodDef functions[] = {{"_fill_soup", fill_soup, METH_VARARGS, NULL}, {0}};
    return py_intern_all(spellings, ATTRIBUTE_COUNT, names) &&
           PyModule_AddFunctions(module, functions) == 0;
}
