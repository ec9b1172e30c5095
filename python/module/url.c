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

PyObject *py_raise_for_base(tw_status status)
{
    if (status != TW_LIMIT)
        return py_raise(status, NULL);
    return PyErr_Format(py_limit_error,
                        "the page's <base href> is longer than %d bytes, or adds over %d MiB to "
                        "one list of links",
                        TW_URL_MAX_BASE, TW_URL_MAX_GROWTH >> 20);
}

/* ---- _resolve_links(), for the crawl job ---- */

static PyObject *resolve_link(const tw_url *base, const tw_url_options *options, PyObject *link)
{
    py_utf8 text;
    if (!py_utf8_from(link, "link", &text))
        return NULL;
    tw_buffer out = py_borrow_buffer();
    tw_status status = tw_url_write(text.text, base, options, &out, NULL);
    py_utf8_release(&text);
    if (status == TW_OK)
        return py_finish_string(&out);
    py_return_buffer(&out);
    return status == TW_INVALID_ARGUMENT ? Py_NewRef(Py_None) : py_raise(status, NULL);
}

/* _resolve_links(address, base_href, encoding, links) gives the URL of each link, or None. */
static PyObject *resolve_links(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *address, *links;
    const char *href, *label;
    Py_ssize_t href_len;
    py_utf8 text;
    if (!PyArg_ParseTuple(args, "Oz#sO!", &address, &href, &href_len, &label, &PyTuple_Type,
                          &links) ||
        !py_utf8_from(address, "url", &text))
        return NULL;
    tw_url_options options = py_url_options(tw_encoding_from_label(label, strlen(label)));
    /* A crawl's addresses are data, so one that is no URL only leaves the page without a base. */
    tw_url *own, *base = NULL;
    tw_status status = tw_url_parse(text.text, NULL, &options, &own);
    py_utf8_release(&text);
    if (status == TW_OK || status == TW_INVALID_ARGUMENT)
        status = tw_url_for_page(own, (tw_string){href, (size_t)href_len}, &options, &base);
    PyObject *urls = status == TW_OK ? PyList_New(0) : py_raise_for_base(status);
    for (Py_ssize_t i = 0; urls && i < PyTuple_GET_SIZE(links); i++)
        if (!py_list_add(urls,
                         resolve_link(base ? base : own, &options, PyTuple_GET_ITEM(links, i))))
            Py_CLEAR(urls);
    tw_url_free(base);
    tw_url_free(own);
    return urls;
}

bool py_add_urls(PyObject *module)
{
    static PyMethodDef functions[] = {{"_resolve_links", resolve_links, METH_VARARGS}, {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
