#include "html_parser_input.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "str.h"

/* ---- The ASCII copy ---- */

/* Compilers turn this loop into vector instructions. */
TW_INLINE void narrow(int kind, const void *restrict characters, size_t count, char *restrict out)
{
    for (size_t i = 0; i < count; i++) {
        Py_UCS4 c = PyUnicode_READ(kind, characters, i);
        out[i] = (char)(c < PY_NOT_ASCII ? c : PY_NOT_ASCII);
    }
}

/* Brings the copy up to date with a text that is new, or has grown. */
static bool extend_ascii(py_input *input)
{
    input->len = (size_t)PyUnicode_GET_LENGTH(input->text);
    input->ascii = PyUnicode_DATA(input->text);
    if (PyUnicode_IS_ASCII(input->text))
        return true;

    tw_buffer *out = &input->narrowed;
    if (!out->data)
        *out = py_borrow_buffer();
    size_t count = input->len - out->len;
    if (tw_buffer_reserve(out, count) != TW_OK) {
        py_input_clear(input);
        PyErr_NoMemory();
        return false;
    }
    int kind = (int)PyUnicode_KIND(input->text);
    const char *characters = input->ascii + out->len * kind;
    if (kind == PyUnicode_1BYTE_KIND)
        narrow(PyUnicode_1BYTE_KIND, characters, count, out->data + out->len);
    else if (kind == PyUnicode_2BYTE_KIND)
        narrow(PyUnicode_2BYTE_KIND, characters, count, out->data + out->len);
    else
        narrow(PyUnicode_4BYTE_KIND, characters, count, out->data + out->len);
    out->len = input->len;
    input->ascii = out->data;
    return true;
}

void py_input_clear(py_input *input)
{
    Py_XDECREF(input->text);
    if (input->narrowed.data)
        py_return_buffer(&input->narrowed);
    *input = (py_input){.line = input->line, .column = input->column};
}

bool py_input_append(py_input *input, PyObject *more)
{
    if (input->text)
        PyUnicode_AppendAndDel(&input->text, more); /* in place, so a long token stays linear */
    else
        input->text = more;
    if (input->text)
        return extend_ascii(input);
    py_input_clear(input);
    return false;
}

bool py_input_drop(py_input *input, size_t count)
{
    py_input_count_to(input, count);
    bool has_rest = count < input->len;
    PyObject *rest = has_rest ? py_input_slice(input, count, input->len) : NULL;
    size_t counted = input->counted - count;
    py_input_clear(input);
    if (has_rest && !(rest && py_input_append(input, rest)))
        return false;
    input->counted = counted;
    return true;
}

/* ---- Positions ---- */

static size_t count_line_feeds(const char *bytes, size_t len)
{
    enum { STEP = 240 }; /* a count of one byte makes the widest vectors */
    size_t count = 0;
    for (size_t at = 0; at < len; at += STEP) {
        uint8_t found = 0;
        for (size_t i = at, end = tw_min(at + STEP, len); i < end; i++)
            found += bytes[i] == '\n';
        count += found;
    }
    return count;
}

/* A subclass may have set the line or column to anything, so they wrap round. */
static Py_ssize_t wrapping_add(Py_ssize_t number, size_t more)
{
    return (Py_ssize_t)((size_t)number + more);
}

void py_input_count_to(py_input *input, size_t index)
{
    if (index <= input->counted)
        return;
    size_t line_start = input->counted;
    size_t lines = count_line_feeds(input->ascii + line_start, index - line_start);
    if (lines > 0) {
        for (line_start = index; input->ascii[line_start - 1] != '\n';)
            line_start--;
        input->line = wrapping_add(input->line, lines);
        input->column = 0;
    }
    input->column = wrapping_add(input->column, index - line_start);
    input->counted = index;
}

/* ---- Strings ---- */

/* html.parser gives nothing for a reference to these, and programs that print text rely on it. */
static bool is_left_out(uint32_t c)
{
    return (c < ' ' && !tw_is_space((unsigned char)c)) || c == 0x7F || tw_is_noncharacter(c);
}

PyObject *py_input_decode(const py_input *input, size_t from, size_t to, tw_context context)
{
    PyObject *text = py_input_slice(input, from, to);
    if (text)
        Py_SETREF(text, py_decode_references(text, context, is_left_out));
    return text;
}

PyObject *py_input_name(const py_input *input, size_t from, tw_string name)
{
    bool is_ascii = true;
    for (size_t i = 0; i < name.len; i++)
        is_ascii &= (unsigned char)name.data[i] < PY_NOT_ASCII;
    if (is_ascii)
        return py_name(name);

    /* As in html.parser, every alphabet is put in lower case. */
    size_t to = from;
    for (size_t i = 0; i < name.len; i++)
        to += !tw_utf8_is_continuation(name.data[i]);       /* NUL has become U+FFFD */
    PyObject *method = PyUnicode_InternFromString("lower"); /* the type cache keeps each copy */
    PyObject *written = method ? py_input_slice(input, from, to) : NULL;
    PyObject *lower = written ? PyObject_CallMethodNoArgs(written, method) : NULL;
    Py_XDECREF(method);
    Py_XDECREF(written);
    return lower;
}
