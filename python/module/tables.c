/* tables(). */
#include "tables.h"

#include "base/buffer.h"
#include "document.h"
#include "jobs.h"
#include "str.h"

static void store_dealloc(PyObject *self)
{
    py_table_store *store = (py_table_store *)self;
    tw_found_tables_free(&store->found);
    Py_XDECREF(store->base);
    PyObject_Free(self);
}

static PyTypeObject store_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tagwise._TableStore",
    .tp_basicsize = sizeof(py_table_store),
    .tp_dealloc = store_dealloc,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
};

/* ---- Arguments ---- */

enum { SOURCE, SELECT, MATCH, DROP, KEEP_HIDDEN, SPANS, LINKS, BASE, PARSE_KEYWORDS };

typedef struct table_arguments {
    tw_table_request request;
    py_selector *select, *drop;
    py_utf8 match;
    py_parse_options options;
} table_arguments;

static bool read_selector(PyObject *value, py_selector **selector, const tw_selector **compiled)
{
    if (!py_is_given(value))
        return true;
    *selector = py_selector_from(value);
    *compiled = *selector ? (*selector)->compiled : NULL;
    return *selector != NULL;
}

static bool read_spans(PyObject *value, bool *blank)
{
    if (!value)
        return true;
    bool is_str = PyUnicode_Check(value);
    *blank = is_str && PyUnicode_CompareWithASCIIString(value, "blank") == 0;
    return *blank || (is_str && PyUnicode_CompareWithASCIIString(value, "repeat") == 0) ||
           PyErr_Format(PyExc_ValueError, "spans must be 'repeat' or 'blank', not %R", value);
}

static bool read_base(PyObject *value, py_table_store *store)
{
    if (!py_is_given(value)) {
        store->base = Py_NewRef(Py_None);
        return true;
    }
    PyObject *checked = py_call_helper("tagwise._tables", "check_base", "(O)", value);
    store->base = checked ? PyUnicode_FromObject(value) : NULL;
    store->has_links = true;
    Py_XDECREF(checked);
    return store->base != NULL;
}

static bool read_arguments(PyObject *const *values, table_arguments *read, py_table_store *store)
{
    tw_table_request *request = &read->request;
    bool ok = read_selector(values[SELECT], &read->select, &request->select) &&
              read_selector(values[DROP], &read->drop, &request->drop) &&
              (!py_is_given(values[MATCH]) || py_utf8_from(values[MATCH], "match", &read->match)) &&
              py_read_flag(values[KEEP_HIDDEN], &request->extraction.keep_hidden) &&
              read_spans(values[SPANS], &store->blank_spans) &&
              py_read_flag(values[LINKS], &store->has_links) && read_base(values[BASE], store) &&
              py_read_parse_options(values + PARSE_KEYWORDS, &read->options);
    request->match = read->match.text;
    request->extraction.links = store->has_links;
    request->counts_lines = true;
    return ok;
}

/* ---- Finding ---- */

static bool check_found(tw_status status, const tw_found_tables *found)
{
    if (status == TW_LIMIT)
        return py_raise_limit(found->limit, found->message);
    return status == TW_OK || py_raise(status, NULL);
}

static bool find_below(const py_node *node, PyObject *const *keywords, tw_table_request request,
                       tw_found_tables *found)
{
    for (size_t i = 0; i < PY_PARSE_KEYWORD_COUNT; i++)
        if (py_is_given(keywords[i]) && keywords[i] != Py_False)
            return PyErr_Format(PyExc_TypeError, "a node is already parsed: give encoding, "
                                                 "scripting and the limits to parse()");
    /* The source remembers its lines, which the core would count afresh for each node of a loop. */
    request.counts_lines = false;
    PyThreadState *thread = py_begin_reading(node);
    tw_status status = tw_find_tables_below(node->document->tree, node->id, &request, found);
    py_end_reading(node, thread);
    bool ok = check_found(status, found);
    for (size_t i = 0; ok && i < found->count; i++) {
        uint64_t offset = tw_table_describe(found->items[i].table)->offset;
        found->items[i].line = py_source_locate(node->document->source, offset).line;
        ok = found->items[i].line != 0;
    }
    return ok;
}

static bool find_in_text(const py_source *source, const table_arguments *read,
                         tw_found_tables *found)
{
    tw_string text = py_text_after_bom(source);
    tw_string original = source->encoding ? py_original_bytes(source) : text;
    const char *other_format = tw_other_table_format(original, text);
    if (other_format)
        return PyErr_Format(py_error, "this is not HTML, but %s", other_format);

    const tw_parser_options *options = &read->options.parser;
    tw_parser *parser = py_take_parser(options);
    if (!parser)
        return PyErr_NoMemory();
    PyThreadState *thread = py_release_gil(text.len);
    tw_status status = tw_find_tables(parser, options, text, &read->request, found);
    bool is_kept = status == TW_OK && text.len < PY_LONGEST_FOR_A_KEPT_JOB;
    if (!is_kept)
        tw_parser_free(parser);
    py_take_gil(thread);
    if (is_kept)
        py_keep_parser(parser, options);
    return check_found(status, found);
}

static bool find(PyObject *const *values, const table_arguments *read, tw_found_tables *found)
{
    if (py_is_node(values[SOURCE]))
        return find_below((py_node *)values[SOURCE], values + PARSE_KEYWORDS, read->request, found);
    py_source *source = py_source_from(values[SOURCE], &read->options.source);
    bool ok = source && find_in_text(source, read, found);
    Py_XDECREF(source);
    return ok;
}

static PyObject *list_tables(py_table_store *store)
{
    bool collects = PyGC_Disable(); /* Python code must not see the list half filled */
    PyObject *list = PyList_New((Py_ssize_t)store->found.count);
    for (size_t i = 0; list && i < store->found.count; i++)
        py_fill_list(&list, i, py_table_new(store, &store->found.items[i]));
    py_resume_collector(collects);
    return list;
}

static PyObject *tables(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                        PyObject *keywords)
{
    static const py_signature signature = {"tables",
                                           1,
                                           1,
                                           {"source", "select", "match", "drop", "keep_hidden",
                                            "spans", "links", "base", PY_PARSE_KEYWORDS}};
    PyObject *values[PARSE_KEYWORDS + PY_PARSE_KEYWORD_COUNT] = {0};
    if (!py_bind(&signature, args, count, keywords, values))
        return NULL;
    py_table_store *store = PyObject_New(py_table_store, &store_type);
    if (!store)
        return NULL;
    *store = (py_table_store){.ob_base = store->ob_base};
    table_arguments read = {.match.text = {"", 0}};
    bool ok = read_arguments(values, &read, store) && find(values, &read, &store->found);
    PyObject *list = ok ? list_tables(store) : NULL;
    Py_XDECREF(read.select);
    Py_XDECREF(read.drop);
    py_utf8_release(&read.match);
    Py_DECREF(store);
    return list;
}

static PyMethodDef functions[] = {
    {"tables", PY_FUNCTION(tables), METH_FASTCALL | METH_KEYWORDS,
     "tables(source, *, select=None, match=None, drop=None, keep_hidden=False, spans='repeat', "
     "links=False, base=None, " PY_PARSE_KEYWORDS_IN_DOC ")\n--\n\n"
     "The tables of a page, or at and below a node, as the grids that a browser draws.\n\n"
     "`select` keeps tables that match a selector or lie in a match, and `match` those with that\n"
     "text in a cell or the caption. `drop` leaves elements out, and `keep_hidden` keeps hidden\n"
     "rows and cells. With spans='blank' a spanning cell fills only its first slot. `links`\n"
     "keeps each cell's first link, as does `base`, the page's address. The other keywords are\n"
     "those of parse().\n\n"
     ">>> tagwise.tables('<table><tr><th colspan=2>Zip<tr><td>007<td>7,25')[0].rows\n"
     "[['Zip', 'Zip'], ['007', '7,25']]"},
    {"_numbers", py_column_numbers, METH_VARARGS},
    {0},
};

bool py_add_tables(PyObject *module)
{
    return PyType_Ready(&store_type) == 0 && PyModule_AddType(module, &py_table_type) == 0 &&
           PyModule_AddFunctions(module, functions) == 0;
}
