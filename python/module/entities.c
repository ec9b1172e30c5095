/* decode() and escape().
 *
 * Both change a few ASCII characters and leave the rest, so they work on the str as it is stored:
 * a round trip through UTF-8 would take longer than the job. The core says what each becomes. */
#include "base/buffer.h"
#include "base/utf8.h"
#include "entities/reference.h"
#include "str.h"

typedef struct characters {
    int kind;
    const char *data;
    size_t len;
} characters;

static characters characters_of(PyObject *string)
{
    return (characters){(int)PyUnicode_KIND(string), PyUnicode_DATA(string),
                        (size_t)PyUnicode_GET_LENGTH(string)};
}

TW_INLINE Py_UCS4 character_at(characters text, size_t at)
{
    return PyUnicode_READ(text.kind, text.data, at);
}

/* ---- Decoding ---- */

typedef struct replacement {
    size_t start;
    size_t end;
    size_t count;
    Py_UCS4 code_points[2];
} replacement;

TW_INLINE size_t find_ampersand(characters text, size_t at)
{
    /* In a wide string, the byte may also be part of another character. */
    while (at < text.len) {
        const char *found = memchr(text.data + at * text.kind, '&', (text.len - at) * text.kind);
        if (!found)
            break;
        at = (size_t)(found - text.data) / text.kind;
        if (character_at(text, at) == '&')
            return at;
        at++;
    }
    return text.len;
}

/* As bytes, all that could belong to the reference at `at`. */
TW_INLINE tw_string candidate_at(characters text, size_t at, tw_buffer *scratch)
{
    if (text.kind == PyUnicode_1BYTE_KIND)
        return (tw_string){text.data + at, text.len - at};
    scratch->len = 0;
    do
        tw_put_byte(scratch, (char)character_at(text, at++));
    while (at < text.len && character_at(text, at - 1) != ';' && character_at(text, at) > ' ' &&
           character_at(text, at) != '&' && character_at(text, at) < 0x80);
    return scratch->len > 0 ? tw_buffer_string(scratch) : (tw_string){"&", 1};
}

/* Appends a replacement for each reference. */
TW_INLINE void find_references(characters text, tw_context context, tw_buffer *replacements)
{
    tw_buffer scratch = {0};
    for (size_t at = 0; (at = find_ampersand(text, at)) < text.len;) {
        char decoded[8];
        tw_reference reference =
            tw_consume_reference(candidate_at(text, at, &scratch), context, decoded, NULL, 0);
        replacement found = {.start = at, .end = at + reference.consumed};
        at = found.end;
        if (reference.consumed == 1)
            continue;
        for (size_t i = 0; i < reference.written && found.count < 2;) {
            tw_utf8_char c = tw_utf8_decode(decoded + i, reference.written - i);
            found.code_points[found.count++] = c.code_point;
            i += c.len;
        }
        tw_put(replacements, (tw_string){(const char *)&found, sizeof found});
    }
    if (scratch.status != TW_OK)
        replacements->status = scratch.status;
    if (scratch.data)
        tw_buffer_free(&scratch);
}

/* Copies the characters of `string` from `start` to `end`, and moves `*at` past them. */
static void copy_part(PyObject *result, size_t *at, PyObject *string, size_t start, size_t end)
{
    /* It cannot fail, since the result is new, long enough and at least as wide. */
    (void)PyUnicode_CopyCharacters(result, (Py_ssize_t)*at, string, (Py_ssize_t)start,
                                   (Py_ssize_t)(end - start));
    *at += end - start;
}

static PyObject *replace(PyObject *string, const replacement *list, size_t count)
{
    characters text = characters_of(string);
    Py_UCS4 largest = PyUnicode_MAX_CHAR_VALUE(string);
    size_t len = text.len;
    for (const replacement *r = list; r < list + count; r++) {
        len -= r->end - r->start - r->count;
        largest = (Py_UCS4)tw_max(largest, tw_max(r->code_points[0], r->code_points[1]));
    }
    PyObject *result = PyUnicode_New((Py_ssize_t)len, largest);
    if (!result)
        return NULL;
    int kind = (int)PyUnicode_KIND(result);
    size_t done = 0, at = 0;
    for (const replacement *r = list; r < list + count; done = r++->end) {
        copy_part(result, &at, string, done, r->start);
        for (size_t i = 0; i < r->count; i++, at++)
            PyUnicode_WRITE(kind, PyUnicode_DATA(result), at, r->code_points[i]);
    }
    copy_part(result, &at, string, done, text.len);
    return result;
}

static PyObject *decode_string(PyObject *string, tw_context context)
{
    characters text = characters_of(string);
    if (!memchr(text.data, '&', text.len * text.kind))
        return PyUnicode_FromObject(string);
    tw_buffer found = py_borrow_buffer();
    if (text.kind == PyUnicode_1BYTE_KIND)
        find_references((characters){PyUnicode_1BYTE_KIND, text.data, text.len}, context, &found);
    else if (text.kind == PyUnicode_2BYTE_KIND)
        find_references((characters){PyUnicode_2BYTE_KIND, text.data, text.len}, context, &found);
    else
        find_references((characters){PyUnicode_4BYTE_KIND, text.data, text.len}, context, &found);
    PyObject *result = found.status != TW_OK ? PyErr_NoMemory()
                       : found.len == 0      ? PyUnicode_FromObject(string)
                                             : replace(string, (const void *)found.data,
                                                       found.len / sizeof(replacement));
    py_return_buffer(&found);
    return result;
}

/* ---- Escaping ---- */

enum { GROUP = 16, MOST_ESCAPED = 8, LONGEST_ESCAPE = 8 };

/* What tw_escape() does to each character, all of those that it changes being below 0xFF. */
typedef struct escapes {
    uint8_t index[0x100]; /* in the arrays below, plus 1; or 0 */
    uint8_t lengths[MOST_ESCAPED];
    Py_UCS4 texts[3][MOST_ESCAPED][LONGEST_ESCAPE]; /* in each kind of str, by kind / 2 */
} escapes;

static escapes escapes_in[TW_IN_ATTRIBUTE + 1];

static bool learn_escapes(tw_context context)
{
    escapes *table = &escapes_in[context];
    *table = (escapes){0};
    for (uint8_t c = 0, count = 0; c < 0xFF && count < MOST_ESCAPED; c++) {
        char utf8[TW_UTF8_MAX];
        tw_buffer out = py_borrow_buffer();
        tw_escape(utf8, tw_utf8_encode(c, utf8), context, &out);
        PyObject *string = py_finish_string(&out);
        if (!string)
            return false;
        characters text = characters_of(string);
        if (text.len > 1 || character_at(text, 0) != c) {
            for (int kind = 1; kind <= PyUnicode_4BYTE_KIND; kind *= 2)
                for (size_t i = 0; i < tw_min(text.len, LONGEST_ESCAPE); i++)
                    PyUnicode_WRITE(kind, table->texts[kind / 2][count], i,
                                    character_at(text, i) & (kind == 1 ? 0xFF : 0xFFFF));
            table->lengths[count] = (uint8_t)text.len;
            table->index[c] = ++count;
        }
        Py_DECREF(string);
    }
    return true;
}

/* A bit for each character to escape. Markup has too many for a branch on each to be predicted. */
TW_INLINE unsigned find_in_group(const escapes *table, int kind, const char *from)
{
    unsigned found = 0;
    for (int i = 0; i < GROUP; i++)
        found |= (unsigned)(table->index[tw_min(PyUnicode_READ(kind, from, i), 0xFF)] != 0) << i;
    return found;
}

/* Writes the first `len` characters of a group, of which `found` marks those to escape. It reads
 * two whole groups, and writes past its end. */
TW_INLINE char *escape_group(const escapes *table, int kind, const char *from, size_t len,
                             unsigned found, char *out)
{
    size_t done = 0;
    for (; found; found &= found - 1) {
        size_t at = (size_t)__builtin_ctz(found);
        size_t which = table->index[PyUnicode_READ(kind, from, at)] - 1U;
        memcpy(out, from + done * kind, (size_t)GROUP * kind);
        out += (at - done) * kind;
        memcpy(out, table->texts[kind / 2][which], (size_t)LONGEST_ESCAPE * kind);
        out += table->lengths[which] * kind;
        done = at + 1;
    }
    memcpy(out, from + done * kind, (size_t)GROUP * kind);
    return out + (len - done) * kind;
}

/* Returns whether anything changed. */
TW_INLINE bool escape_all(const escapes *table, characters text, tw_buffer *out)
{
    enum { STEP = 64 * GROUP };
    const int kind = text.kind;
    unsigned any = 0;
    for (size_t at = 0; at < text.len;) {
        if (!tw_buffer_room(out, (text.len - at + STEP * LONGEST_ESCAPE) * kind))
            break;
        char *end = out->data + out->len;
        for (size_t stop = tw_min(at + STEP, text.len); at < stop; at += GROUP) {
            const char *from = text.data + at * kind;
            size_t len = GROUP;
            Py_UCS4 padded[2 * GROUP];
            if (TW_UNLIKELY(text.len - at < 2 * GROUP)) {
                len = tw_min(text.len - at, GROUP);
                from = memcpy(memset(padded, ' ', 2 * GROUP * kind), from, len * kind);
            }
            unsigned found = find_in_group(table, kind, from);
            any |= found;
            end = escape_group(table, kind, from, len, found, end);
        }
        out->len = (size_t)(end - out->data);
    }
    return any != 0;
}

static PyObject *escape_string(PyObject *string, tw_context context)
{
    const escapes *table = &escapes_in[context];
    characters text = characters_of(string);
    Py_UCS4 *wide = NULL;
    if (text.kind == PyUnicode_1BYTE_KIND && memchr(text.data, '\0', text.len)) {
        wide = PyUnicode_AsUCS4Copy(string); /* its U+FFFD does not fit a byte */
        if (!wide)
            return NULL;
        text = (characters){PyUnicode_4BYTE_KIND, (const char *)wide, text.len};
    }
    tw_buffer out = py_borrow_buffer();
    bool is_changed;
    if (text.kind == PyUnicode_1BYTE_KIND)
        is_changed =
            escape_all(table, (characters){PyUnicode_1BYTE_KIND, text.data, text.len}, &out);
    else if (text.kind == PyUnicode_2BYTE_KIND)
        is_changed =
            escape_all(table, (characters){PyUnicode_2BYTE_KIND, text.data, text.len}, &out);
    else
        is_changed =
            escape_all(table, (characters){PyUnicode_4BYTE_KIND, text.data, text.len}, &out);
    PyObject *result =
        out.status != TW_OK ? PyErr_NoMemory()
        : is_changed
            ? PyUnicode_FromKindAndData(text.kind, out.data, (Py_ssize_t)(out.len >> text.kind / 2))
            : PyUnicode_FromObject(string);
    py_return_buffer(&out);
    if (wide)
        PyMem_Free(wide);
    return result;
}

/* ---- Functions ---- */

TW_INLINE PyObject *run(const py_signature *signature, PyObject *(*convert)(PyObject *, tw_context),
                        PyObject *const *args, Py_ssize_t count, PyObject *keywords)
{
    PyObject *values[2] = {0};
    bool in_attribute = false;
    if (count == 1 && !keywords)
        values[0] = args[0];
    else if (!py_bind(signature, args, count, keywords, values) ||
             !py_read_flag(values[1], &in_attribute))
        return NULL;
    if (!PyUnicode_Check(values[0]))
        return PyErr_Format(PyExc_TypeError, "text must be a str, not %s",
                            Py_TYPE(values[0])->tp_name);
    if (PyUnicode_GetLength(values[0]) < 0) /* before 3.12, this also readies the string */
        return NULL;
    return convert(values[0], in_attribute ? TW_IN_ATTRIBUTE : TW_IN_TEXT);
}

static PyObject *decode(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                        PyObject *keywords)
{
    static const py_signature signature = {"decode", 1, 1, {"text", "attribute"}};
    return run(&signature, decode_string, args, count, keywords);
}

static PyObject *escape(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                        PyObject *keywords)
{
    static const py_signature signature = {"escape", 1, 1, {"text", "attribute"}};
    return run(&signature, escape_string, args, count, keywords);
}

static PyMethodDef functions[] = {
    {"decode", PY_FUNCTION(decode), METH_FASTCALL | METH_KEYWORDS,
     "decode(text, *, attribute=False)\n--\n\n"
     "Replaces character references, as in text or as in an attribute's value.\n\n"
     ">>> tagwise.decode('1 &lt; 2 &amp; 3')\n"
     "'1 < 2 & 3'\n"
     ">>> tagwise.decode('?type=humidity&regcount=3', attribute=True)\n"
     "'?type=humidity&regcount=3'"},
    {"escape", PY_FUNCTION(escape), METH_FASTCALL | METH_KEYWORDS,
     "escape(text, *, attribute=False)\n--\n\n"
     "Gives markup that reads back as `text`. With `attribute` it is safe between either quote.\n\n"
     "No escaping makes text safe in a script, a style sheet, a comment or an unquoted value.\n\n"
     ">>> tagwise.escape('a < \"b\"', attribute=True)\n"
     "'a &lt; &quot;b&quot;'"},
    {0},
};

bool py_add_entities(PyObject *module)
{
    return learn_escapes(TW_IN_TEXT) && learn_escapes(TW_IN_ATTRIBUTE) &&
           PyModule_AddFunctions(module, functions) == 0;
}
