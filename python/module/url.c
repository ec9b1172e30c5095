#include "url.h"

#include "source.h"
#include "str.h"

static tw_status domain_to_ascii(tw_string domain, tw_buffer *out)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *ascii = py_call_helper("tagwise._idna", "domain_to_ascii", "(N)", py_string(domain));
    tw_status status = !ascii             ? TW_STOPPED
                       : ascii == Py_None ? TW_INVALID_ARGUMENT
                                          : py_append_utf8(ascii, out);
    Py_XDECREF(ascii);
    PyGILState_Release(gil);
    return status;
}

static tw_status encode_query(tw_encoding encoding, tw_string query, tw_buffer *out)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    tw_status status = tw_converter_encode(py_converter, encoding, TW_ENCODE_URL, query, out, NULL);
    PyGILState_Release(gil);
    return status;
}

tw_url_options py_url_options(tw_encoding encoding)
{
    return (tw_url_options){
        .domain_to_ascii = domain_to_ascii, .encode_query = encode_query, .encoding = encoding};
}

bool py_read_url(PyObject *value, const char *parameter, tw_url **url)
{
    py_utf8 text;
    if (!py_is_given(value))
        return true;
    if (!py_utf8_from(value, parameter, &text))
        return false;
    const tw_url_options options = py_url_options(TW_ENCODING_UTF_8);
    tw_status status = tw_url_parse_address(text.text, &options, url);
    py_utf8_release(&text);
    if (status == TW_INVALID_ARGUMENT)
        return PyErr_Format(
            PyExc_ValueError,
            "%s must be the page's whole address, such as https://example.org/a/, not %R",
            parameter, value);
    return status == TW_OK || py_raise(status, NULL);
}

/* ---- _link_resolver(), for the crawl job ---- */

typedef struct link_resolver {
    tw_url *base;
    tw_url_options options;
} link_resolver;

static void free_resolver(PyObject *capsule)
{
    link_resolver *resolver = PyCapsule_GetPointer(capsule, NULL);
    tw_url_free(resolver->base);
    PyMem_Free(resolver);
}

static PyObject *resolve_link(PyObject *capsule, PyObject *link)
{
    const link_resolver *resolver = PyCapsule_GetPointer(capsule, NULL);
    py_utf8 text;
    if (!py_utf8_from(link, "link", &text))
        return NULL;
    tw_buffer out = py_borrow_buffer();
    tw_status status = tw_url_write(text.text, resolver->base, &resolver->options, &out, NULL);
    py_utf8_release(&text);
    if (status == TW_OK)
        return py_finish_string(&out);
    py_return_buffer(&out);
    return status == TW_INVALID_ARGUMENT ? Py_NewRef(Py_None) : py_raise(status, NULL);
}

/* A crawl's addresses are data, so one that is no URL only leaves the page without a base. */
static tw_status find_base(tw_string address, tw_string base_href, link_resolver *resolver)
{
    tw_status status = tw_url_parse(address, NULL, &resolver->options, &resolver->base);
    if (status != TW_OK && status != TW_INVALID_ARGUMENT)
        return status;
    if (!base_href.data)
        return TW_OK;
    tw_url *own = resolver->base;
    status = tw_url_for_page(own, base_href, &resolver->options, &resolver->base);
    tw_url_free(own);
    return status;
}

/* _link_resolver(address, base_href, encoding) gives a function from a link to its URL or None. */
static PyObject *new_link_resolver(PyObject *Py_UNUSED(module), PyObject *args)
{
    static PyMethodDef method = {"resolve", resolve_link, METH_O};
    PyObject *address;
    const char *href, *label;
    Py_ssize_t href_len;
    py_utf8 text;
    if (!PyArg_ParseTuple(args, "Oz#s", &address, &href, &href_len, &label) ||
        !py_utf8_from(address, "url", &text))
        return NULL;
    link_resolver *resolver = PyMem_Calloc(1, sizeof *resolver);
    PyObject *capsule = resolver ? PyCapsule_New(resolver, NULL, free_resolver) : NULL;
    tw_status status = TW_NO_MEMORY;
    if (capsule) {
        resolver->options = py_url_options(tw_encoding_from_label(label, strlen(label)));
        status = find_base(text.text, (tw_string){href, (size_t)href_len}, resolver);
    } else {
        PyMem_Free(resolver);
    }
    py_utf8_release(&text);
    PyObject *function = status == TW_OK ? PyCFunction_New(&method, capsule) : NULL;
    Py_XDECREF(capsule);
    if (status == TW_LIMIT)
        return PyErr_Format(py_limit_error, "the page's <base href> is longer than %d bytes",
                            TW_URL_MAX_BASE);
    return status == TW_OK ? function : py_raise(status, NULL);
}

bool py_add_urls(PyObject *module)
{
    static PyMethodDef functions[] = {{"_link_resolver", new_link_resolver, METH_VARARGS}, {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
