/* tokenize(): all the tokens at once. */
#include "base/buffer.h"
#include "str.h"
#include "token.h"

/* Appends a py_token_record for each token. It does not need the GIL. */
static tw_status record_all(tw_tokenizer *tokenizer, py_source *source, tw_buffer *records)
{
    tw_tokenizer_feed(tokenizer, source->text.data, source->text.len);
    tw_tokenizer_finish(tokenizer);
    const tw_token *tokens;
    for (size_t count; (count = tw_tokenizer_next_batch(tokenizer, &tokens)) > 0;) {
        if (!tw_buffer_room(records, count * sizeof(py_token_record)))
            return TW_NO_MEMORY;
        py_token_record *out = (void *)(records->data + records->len);
        for (size_t i = 0; i < count; i++)
            if (!py_record_token(source, 0, &tokens[i], &out[i]))
                return TW_NO_MEMORY;
        records->len += count * sizeof *out;
    }
    return tw_tokenizer_status(tokenizer);
}

static PyObject *tokenize_source(py_source *source, const py_source_options *reading)
{
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.scripting = reading->scripting;
    options.xhtml = reading->xhtml;
    tw_tokenizer *tokenizer = py_take_tokenizer(&options);
    if (!tokenizer)
        return PyErr_NoMemory();

    tw_buffer records = py_borrow_buffer();
    PyThreadState *thread = py_release_gil(source->text.len);
    tw_status status = record_all(tokenizer, source, &records);
    py_take_gil(thread);
    bool met_bad_utf8 = tw_tokenizer_met_bad_utf8(tokenizer);
    py_keep_tokenizer(tokenizer, &options, source->text.len);

    size_t count = records.len / sizeof(py_token_record);
    PyObject *list = status == TW_OK ? PyList_New((Py_ssize_t)count) : py_raise(status, NULL);
    if (list && !py_fill_with_tokens(list, source, (const void *)records.data, count))
        Py_CLEAR(list);
    py_return_buffer(&records);
    if (list && met_bad_utf8 && !py_warn_of_bad_utf8(source))
        Py_CLEAR(list);
    return list;
}

static PyObject *tokenize(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords)
{
    static const py_signature signature = {
        "tokenize", 1, 1, {"source", "scripting", "encoding", "xhtml"}};
    PyObject *values[4] = {0};
    py_source_options options = {.trusts_utf8 = true};
    if (!py_bind(&signature, args, count, keywords, values) ||
        !py_read_flag(values[1], &options.scripting) ||
        !py_read_encoding(values[2], &options.encoding) ||
        !py_read_xhtml(values[3], values[0], NULL, &options.xhtml))
        return NULL;
    py_source *source = py_source_from(values[0], &options);
    PyObject *list =
        source && py_check_token_source(source) ? tokenize_source(source, &options) : NULL;
    Py_XDECREF(source);
    return list;
}

static PyMethodDef functions[] = {
    {"tokenize", PY_FUNCTION(tokenize), METH_FASTCALL | METH_KEYWORDS,
     "tokenize(source, *, scripting=False, encoding=None, xhtml=None)\n--\n\n"
     "Lists the tokens of a str, bytes or a file object. The last is `eof`.\n\n"
     "The keywords are as for parse(). Tokenizer reads a file as it goes, and gives errors.\n\n"
     ">>> tagwise.tokenize('<b>hi</b>')\n"
     "[<start-tag b>, <character 'hi'>, <end-tag b>, <eof>]"},
    {0},
};

static bool add_name_set(PyObject *module, const char *name, const char *const *elements)
{
    PyObject *set = PyFrozenSet_New(NULL);
    bool ok = set != NULL;
    for (; ok && *elements; elements++) {
        PyObject *element = PyUnicode_InternFromString(*elements);
        ok = element && PySet_Add(set, element) == 0;
        Py_XDECREF(element);
    }
    ok = ok && PyModule_AddObjectRef(module, name, set) == 0;
    Py_XDECREF(set);
    return ok;
}

bool py_add_tokenize(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0 &&
           add_name_set(module, "RCDATA_ELEMENTS", tw_rcdata_elements()) &&
           add_name_set(module, "RAWTEXT_ELEMENTS", tw_rawtext_elements());
}
