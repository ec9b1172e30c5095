/* Copies a document into Beautiful Soup's objects.
 *
 * Their constructors take several times as long as all the rest. So tagwise/soup.py runs each once
 * and describes the result as a mould, and this file stamps out the others and links them. */
#include "document.h"

#include "str.h"

/* The attributes of Beautiful Soup's objects, then those of the recipe. */
typedef enum soup_word {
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

    FIRST_OF_RECIPE,
    TAG_MOULD = FIRST_OF_RECIPE,
    TEXT_MOULD,
    COMMENT_MOULD,
    MAKE_TAG,
    MAKE_DOCTYPE,
    MAKE_INSTRUCTION,
    FOREIGN_ATTRIBUTE,
    NAMESPACES,
    ATTRIBUTE_DICT,
    VALUE_LIST,
    HAS_LINES,
    ADMITS,
    WORD_COUNT
} soup_word;

static PyObject *words[WORD_COUNT];

/* A mould is a tuple. Those of strings have only the first two parts. */
enum { MAKE, CONSTANTS, MULTI_VALUED, INNER_TEXT_MOULD, TAG_MOULD_LEN, STRING_MOULD_LEN = 2 };

/* An open element. One that parse_only leaves out repeats the level above. */
typedef struct level {
    PyObject *tag;
    PyObject *contents; /* a list */
    PyObject *text_mould;
} level;

typedef struct copier {
    py_document *document;
    PyObject *recipe[WORD_COUNT];
    PyObject *tag_moulds; /* by name */
    PyObject *latest;     /* the last object made */
    TW_ARRAY(level) levels;
} copier;

/* ---- Objects ---- */

static bool set(PyObject *object, soup_word attribute, PyObject *value)
{
    return PyObject_SetAttr(object, words[attribute], value) == 0;
}

/* Takes the reference to `value`, which is NULL if it could not be made. */
static bool set_new(PyObject *object, soup_word attribute, PyObject *value)
{
    bool ok = value && set(object, attribute, value);
    Py_XDECREF(value);
    return ok;
}

static bool is_mould(PyObject *mould, Py_ssize_t len)
{
    if (PyTuple_Check(mould) && PyTuple_GET_SIZE(mould) == len &&
        PyDict_Check(PyTuple_GET_ITEM(mould, CONSTANTS)))
        return true;
    PyErr_SetString(PyExc_TypeError, "the recipe gave a malformed mould");
    return false;
}

/* `text` is NULL for a tag. */
static PyObject *stamp(PyObject *mould, PyObject *text)
{
    PyObject *object =
        PyObject_Vectorcall(PyTuple_GET_ITEM(mould, MAKE), &text, text != NULL, NULL);
    PyObject *name;
    PyObject *value;
    Py_ssize_t next = 0;
    while (object && PyDict_Next(PyTuple_GET_ITEM(mould, CONSTANTS), &next, &name, &value)) {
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
    if (!TW_ARRAY_PUSH(NULL, &c->levels, opened)) {
        PyErr_NoMemory();
        return false;
    }
    Py_INCREF(opened.tag);
    Py_INCREF(opened.contents);
    Py_INCREF(opened.text_mould);
    return true;
}

static void pop_level(copier *c)
{
    level closed = c->levels.items[--c->levels.count];
    Py_DECREF(closed.tag);
    Py_DECREF(closed.contents);
    Py_DECREF(closed.text_mould);
}

static bool open_tag(copier *c, PyObject *tag, PyObject *text_mould)
{
    PyObject *contents = PyObject_GetAttr(tag, words[CONTENTS]);
    bool is_list = contents && PyList_Check(contents);
    if (contents && !is_list)
        PyErr_SetString(PyExc_TypeError, "the contents of a Tag must be a list");
    bool ok = is_list && push_level(c, (level){tag, contents, text_mould});
    Py_XDECREF(contents);
    return ok;
}

/* ---- parse_only, which judges what would go directly into the soup ---- */

static bool is_filtered(const copier *c)
{
    return c->recipe[ADMITS] != Py_None && innermost(c)->tag == c->levels.items[0].tag;
}

/* For a tag's name and attributes, or a string and NULL. Returns -1 on failure. */
static int admits(const copier *c, PyObject *first, PyObject *attributes)
{
    PyObject *answer = PyObject_CallFunctionObjArgs(c->recipe[ADMITS], first, attributes, NULL);
    int is_admitted = answer ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(answer);
    return is_admitted;
}

/* ---- Elements ---- */

/* Replaces `*object` with what `function` makes of it, or with NULL. */
static bool convert(PyObject **object, PyObject *function)
{
    Py_SETREF(*object, PyObject_CallOneArg(function, *object));
    return *object != NULL;
}

static bool split_if_listed(const copier *c, PyObject *multi_valued, PyObject *name,
                            PyObject **value)
{
    int is_listed = multi_valued ? PySet_Contains(multi_valued, name) : 0;
    if (is_listed <= 0)
        return is_listed == 0;
    Py_SETREF(*value, PyUnicode_Split(*value, NULL, -1));
    return *value && convert(value, c->recipe[VALUE_LIST]);
}

/* With `multi_valued` NULL, every value stays a str. */
static PyObject *make_attributes(const copier *c, tw_node element, PyObject *multi_valued)
{
    const tw_document *tree = c->document->tree;
    bool is_foreign = tw_node_namespace(tree, element) != TW_NS_HTML;
    PyObject *attributes = PyObject_CallNoArgs(c->recipe[ATTRIBUTE_DICT]);
    for (size_t i = 0; attributes && i < tw_element_attribute_count(tree, element); i++) {
        tw_attribute attribute = tw_element_attribute(tree, element, i);
        bool has_namespace =
            is_foreign && tw_element_attribute_namespace(tree, element, i) != TW_NS_NONE;
        PyObject *name = py_name(attribute.name);
        PyObject *value = name ? py_string(attribute.value) : NULL;
        if (!value || !split_if_listed(c, multi_valued, name, &value) ||
            (has_namespace && !convert(&name, c->recipe[FOREIGN_ATTRIBUTE])) ||
            PyObject_SetItem(attributes, name, value) < 0)
            Py_CLEAR(attributes);
        Py_XDECREF(name);
        Py_XDECREF(value);
    }
    return attributes;
}

static PyObject *tag_mould(copier *c, PyObject *name)
{
    PyObject *mould = Py_XNewRef(PyDict_GetItemWithError(c->tag_moulds, name));
    if (!mould && !PyErr_Occurred()) {
        mould = PyObject_CallOneArg(c->recipe[TAG_MOULD], name);
        if (mould && PyDict_SetItem(c->tag_moulds, name, mould) < 0)
            Py_CLEAR(mould);
    }
    if (mould && !(is_mould(mould, TAG_MOULD_LEN) &&
                   (PyTuple_GET_ITEM(mould, INNER_TEXT_MOULD) == Py_None ||
                    is_mould(PyTuple_GET_ITEM(mould, INNER_TEXT_MOULD), STRING_MOULD_LEN))))
        Py_CLEAR(mould);
    return mould;
}

/* The parts of a tag that differ from one to the next, in the order that make_tag() takes. */
enum { TAG_NAME, TAG_NAMESPACE, TAG_LINE, TAG_COLUMN, TAG_ATTRIBUTES, TAG_PART_COUNT };

static bool locate_start_tag(const copier *c, tw_node element, PyObject **parts)
{
    const tw_document *tree = c->document->tree;
    if (c->recipe[HAS_LINES] != Py_True ||
        !(tw_node_origin(tree, element) & (TW_START_TAG_WRITTEN | TW_CLONED))) {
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

static PyObject *stamp_tag(PyObject *mould, PyObject *const *parts)
{
    PyObject *tag = stamp(mould, NULL);
    if (tag && !(set(tag, NAME, parts[TAG_NAME]) && set(tag, NAMESPACE, parts[TAG_NAMESPACE]) &&
                 set(tag, SOURCELINE, parts[TAG_LINE]) && set(tag, SOURCEPOS, parts[TAG_COLUMN]) &&
                 set(tag, ATTRS, parts[TAG_ATTRIBUTES]) && set_new(tag, PREFIXES, PyDict_New()) &&
                 set_new(tag, CONTENTS, PyList_New(0))))
        Py_CLEAR(tag);
    return tag;
}

/* A mould that cannot make anything leaves the tag, and its multi-valued attributes, to the
 * constructor. */
static PyObject *make_tag(const copier *c, tw_node element, PyObject *name, PyObject *mould)
{
    bool is_stamped = PyTuple_GET_ITEM(mould, MAKE) != Py_None;
    tw_namespace namespace = tw_node_namespace(c->document->tree, element);
    PyObject *parts[TAG_PART_COUNT] = {Py_NewRef(name),
                                       PySequence_GetItem(c->recipe[NAMESPACES], namespace)};
    if (parts[TAG_NAMESPACE] && locate_start_tag(c, element, parts))
        parts[TAG_ATTRIBUTES] =
            make_attributes(c, element, is_stamped ? PyTuple_GET_ITEM(mould, MULTI_VALUED) : NULL);
    PyObject *tag = NULL;
    if (parts[TAG_ATTRIBUTES] && is_stamped)
        tag = stamp_tag(mould, parts);
    else if (parts[TAG_ATTRIBUTES])
        tag = PyObject_CallFunctionObjArgs(
            c->recipe[MAKE_TAG], name, parts[TAG_NAMESPACE], parts[TAG_LINE], parts[TAG_COLUMN],
            parts[TAG_ATTRIBUTES], innermost(c)->tag, c->latest, NULL);
    for (int i = 0; i < TAG_PART_COUNT; i++)
        Py_XDECREF(parts[i]);
    return tag;
}

static bool copy_named_element(copier *c, tw_node element, PyObject *name)
{
    if (is_filtered(c)) {
        PyObject *attributes = make_attributes(c, element, NULL);
        int is_admitted = attributes ? admits(c, name, attributes) : -1;
        Py_XDECREF(attributes);
        if (is_admitted <= 0)
            return is_admitted == 0 && push_level(c, *innermost(c));
    }
    PyObject *mould = tag_mould(c, name);
    if (!mould)
        return false;
    PyObject *tag = make_tag(c, element, name, mould);
    PyObject *text_mould = PyTuple_GET_ITEM(mould, INNER_TEXT_MOULD);
    bool ok = tag && append(c, tag) &&
              open_tag(c, tag, text_mould == Py_None ? innermost(c)->text_mould : text_mould);
    Py_XDECREF(tag);
    Py_DECREF(mould);
    return ok;
}

static bool copy_element(copier *c, tw_node element)
{
    PyObject *name = py_name(tw_node_name(c->document->tree, element));
    bool ok = name && copy_named_element(c, element, name);
    Py_XDECREF(name);
    return ok;
}

/* ---- Strings ---- */

static PyObject *make_string(const copier *c, tw_node node, tw_node_kind kind)
{
    if (kind == TW_NODE_DOCTYPE || kind == TW_NODE_PROCESSING_INSTRUCTION) {
        PyObject *wrapper = py_wrap_node(c->document, node);
        if (wrapper)
            convert(&wrapper, c->recipe[kind == TW_NODE_DOCTYPE ? MAKE_DOCTYPE : MAKE_INSTRUCTION]);
        return wrapper;
    }
    PyObject *mould = kind == TW_NODE_TEXT ? innermost(c)->text_mould : c->recipe[COMMENT_MOULD];
    PyObject *text = py_string(tw_node_data(c->document->tree, node));
    PyObject *string = text ? stamp(mould, text) : NULL;
    Py_XDECREF(text);
    return string;
}

static bool copy_string(copier *c, tw_node node, tw_node_kind kind)
{
    PyObject *string = make_string(c, node, kind);
    if (!string)
        return false;
    int is_admitted = is_filtered(c) ? admits(c, string, NULL) : 1;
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
        if (kind == TW_NODE_ELEMENT) {
            if (!walk.leaving)
                ok = copy_element(c, walk.node);
            else if (c->levels.count > 1)
                pop_level(c);
        } else if (kind != TW_NODE_DOCUMENT && kind != TW_NODE_FRAGMENT) {
            ok = copy_string(c, walk.node, kind);
            walk.leaving = true;
        }
    }
    return ok;
}

static bool read_recipe(copier *c, PyObject *recipe)
{
    for (int word = FIRST_OF_RECIPE; word < WORD_COUNT; word++) {
        c->recipe[word] = PyObject_GetAttr(recipe, words[word]);
        if (!c->recipe[word])
            return false;
    }
    return is_mould(c->recipe[TEXT_MOULD], STRING_MOULD_LEN) &&
           is_mould(c->recipe[COMMENT_MOULD], STRING_MOULD_LEN);
}

static PyObject *fill_soup(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *soup;
    PyObject *document;
    PyObject *recipe;
    if (!PyArg_ParseTuple(args, "OO!O", &soup, &py_document_type, &document, &recipe))
        return NULL;
    copier c = {
        .document = (py_document *)document, .tag_moulds = PyDict_New(), .latest = Py_NewRef(soup)};

    /* Nearly every object made here stays alive, so looking for garbage among them is wasted. */
    int was_collecting = PyGC_Disable();
    bool ok = c.tag_moulds && read_recipe(&c, recipe) && open_tag(&c, soup, c.recipe[TEXT_MOULD]) &&
              copy_nodes(&c);
    if (was_collecting)
        PyGC_Enable();

    while (c.levels.count > 0)
        pop_level(&c);
    tw_release(NULL, c.levels.items);
    for (int word = FIRST_OF_RECIPE; word < WORD_COUNT; word++)
        Py_XDECREF(c.recipe[word]);
    Py_XDECREF(c.tag_moulds);
    Py_DECREF(c.latest);
    return ok ? Py_NewRef(Py_None) : NULL;
}

bool py_add_soup(PyObject *module)
{
    static const char *const spellings[WORD_COUNT] = {[NAME] = "name",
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
                                                      [TAG_MOULD] = "tag_mould",
                                                      [TEXT_MOULD] = "text_mould",
                                                      [COMMENT_MOULD] = "comment_mould",
                                                      [MAKE_TAG] = "make_tag",
                                                      [MAKE_DOCTYPE] = "make_doctype",
                                                      [MAKE_INSTRUCTION] = "make_instruction",
                                                      [FOREIGN_ATTRIBUTE] = "foreign_attribute",
                                                      [NAMESPACES] = "namespaces",
                                                      [ATTRIBUTE_DICT] = "attribute_dict",
                                                      [VALUE_LIST] = "value_list",
                                                      [HAS_LINES] = "has_lines",
                                                      [ADMITS] = "admits"};
    static PyMethodDef functions[] = {{"_fill_soup", fill_soup, METH_VARARGS, NULL}, {0}};
    return py_intern_all(spellings, WORD_COUNT, words) &&
           PyModule_AddFunctions(module, functions) == 0;
}
