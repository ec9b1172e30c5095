/* What the caller passed, as UTF-8 for the core, and the way back from the core's offsets.
 *
 * A source is a Python object that never changes and refers to nothing that can refer back to it.
 * Whatever holds a reference may read `text`, with or without the GIL, and needs no GC support. */
#ifndef TW_PYTHON_SOURCE_H
#define TW_PYTHON_SOURCE_H

#include "module.h"

#include "base/arena.h"
#include "base/memory.h"

/* A parser, tokenizer or sniffer keeps room for the longest token that it saw, so it is not kept
 * for reuse after a longer input than this. */
enum { PY_LONGEST_FOR_REUSE = 8 << 20 };

/* What the caller's offsets count. */
typedef enum py_unit {
    PY_UNIT_BYTE,       /* bytes of `text`: an ASCII str, or bytes that needed no conversion */
    PY_UNIT_CODE_POINT, /* any other str, and the encodings of one byte a character */
    PY_UNIT_UTF16,
    PY_UNIT_MULTIBYTE /* only the codec can tell */
} py_unit;

typedef struct py_source {
    PyObject ob_base;
    /* A byte order mark stays at its start as U+FEFF, which the core skips unless told to keep it.
     * Bytes that declare UTF-8 are as they came, and may be ill-formed. */
    tw_string text;
    PyObject *original;   /* exactly a str or a bytes; anything else was copied to one */
    tw_encoding encoding; /* TW_ENCODING_NONE for a str */
    tw_evidence evidence;
    py_unit unit;

    /* For a part of a stream: where it starts, with `offset` as the caller counts, and the state
     * of the codec there, which may be NULL. */
    tw_position start;
    PyObject *codec_state;

    PyObject *converted; /* the bytes of `text`, or NULL if it lies in `original` */
    tw_arena decoded;    /* strings of tokens that differ from how they were written */

    /* Made when first needed: see offsets.c. */
    tw_line_index lines;
    TW_ARRAY(size_t) units;
    size_t *character_starts;
} py_source;

/* Start from {0}; NULL means the same. */
typedef struct py_source_options {
    tw_encoding encoding; /* of the transport; it means nothing for a str */
    bool scripting;       /* as for the sniffer */
} py_source_options;

/* From a str, anything with the buffer protocol, or a file object, which is read to its end.
 * It may run Python code, and release the GIL. */
py_source *py_source_from(PyObject *object, const py_source_options *options);

/* A source with no text, for the caller to fill. */
py_source *py_source_new(void);

/* Sets its text, taking the reference to `bytes`, which may be NULL after a failure. */
bool py_source_take_text(py_source *source, PyObject *bytes);

/* A new reference to exactly a str or a bytes with the content of `object`. Returns NULL with no
 * exception if it is neither a str nor bytes-like. */
PyObject *py_immutable_copy(PyObject *object);

/* The same for what a file's read() returned, raising TypeError if it is neither. */
PyObject *py_content_of_read(PyObject *result);

/* Gives a UnicodeWarning for bytes that start as something that no browser reads as markup. */
bool py_warn_if_not_text(tw_string bytes, const tw_sniffed *sniffed);

/* Raises the TypeError for an object that is no kind of source. Returns NULL. */
PyObject *py_refuse_source(PyObject *object);

/* ---- Places ----
 *
 * Asking in any order takes constant time, after one pass over the text. */

/* The index in the caller's object for an offset in `text`, or -1. It may run Python code. */
int64_t py_source_offset(py_source *source, uint64_t offset);

/* The line and column of an offset in `text`. */
tw_position py_source_locate(py_source *source, uint64_t offset);

/* The same, as ints. */
PyObject *py_offset_object(py_source *source, uint64_t offset);
PyObject *py_line_object(py_source *source, uint64_t offset);
PyObject *py_column_object(py_source *source, uint64_t offset);

/* ---- Encodings ---- */

/* Over Python's codecs. It needs the GIL, and may run Python code: TW_STOPPED means that an
 * exception is set. */
extern tw_converter *py_converter;

bool py_add_encodings(PyObject *module);

/* Reads the argument `encoding`: one of the standard's labels or a name of the matching Python
 * codec. Any other is a LookupError. Leaves `*result` alone if `value` is NULL or None. */
bool py_read_encoding(PyObject *value, tw_encoding *result);

/* The Python codec, which for UTF-16 adds and drops no byte order mark. NULL for "replacement"
 * and "x-user-defined", which Python lacks. */
const char *py_codec_name(tw_encoding encoding);

py_unit py_encoding_unit(tw_encoding encoding);

/* Whether bytes below 0x80 always stand for themselves. */
bool py_encoding_keeps_ascii(tw_encoding encoding);

/* A str, with U+FFFD for malformed bytes. */
PyObject *py_decode_bytes(tw_string bytes, tw_encoding encoding);

/* An incremental decoder that gives the same, for an encoding that has a codec. */
PyObject *py_new_decoder(tw_encoding encoding);

/* For bytes that declare none: UTF-8 if they are valid as such, and otherwise windows-1252. */
tw_encoding py_undeclared_encoding(tw_string bytes);

/* How many bytes an incremental decoder has taken without giving their text yet, or -1. If `rest`
 * is not NULL it gets the rest of the state, an int. */
Py_ssize_t py_decoder_state(PyObject *decoder, PyObject **rest);

enum { PY_ESCAPE = 0x1B };

/* Python's incremental decoder raises if it is left waiting inside a long escape sequence. This is
 * how many bytes of ISO-2022-JP to give it at once, or 0 if they end inside one. */
size_t py_iso_2022_step(tw_string bytes);

/* The standard's name, or None for TW_ENCODING_NONE. */
PyObject *py_encoding_object(tw_encoding encoding);

#endif
