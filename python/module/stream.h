/* A file object, text or binary, as chunks of UTF-8 in bounded memory. */
#ifndef TW_PYTHON_STREAM_H
#define TW_PYTHON_STREAM_H

#include "source.h"

/* The end of a chunk: a place between characters that is known in both the text and the file. */
typedef struct py_stream_mark {
    uint64_t text;
    uint64_t file;
    PyObject *codec_state; /* may be NULL */
} py_stream_mark;

/* Start from {.file = ..., .options = ...}. The stream owns its references. */
typedef struct py_stream {
    PyObject *file;
    py_source_options options;
    enum { PY_STREAM_UNREAD, PY_STREAM_TEXT, PY_STREAM_BINARY } kind;
    bool file_has_ended;
    bool is_broken; /* input was lost, so reading on would give wrong tokens */

    tw_sniffer *sniffer;
    tw_sniffed sniffed;
    bool is_all_plain;    /* so far the encoding has not mattered */
    bool is_replaced;     /* the encoding "replacement" has given its one character */
    tw_encoding encoding; /* TW_ENCODING_NONE until it is settled */
    PyObject *decoder;    /* incremental, for the encodings that need one */
    size_t bytes_in_decoder;

    /* The chunks that tokens still to come can lie in. Both buffers begin at `start`. */
    py_stream_mark start;
    uint64_t lines_before, columns_before;
    TW_ARRAY(py_stream_mark) ends;
    tw_buffer text;
    tw_buffer bytes;
    size_t unconverted; /* at the end of `bytes` */
} py_stream;

/* Reads the next chunk, which may be empty and is valid until the next read. The text before the
 * offset `done` is no longer needed. If it was read() that raised, the call can be repeated. */
bool py_stream_read(py_stream *stream, uint64_t done, tw_string *chunk, bool *is_last);

/* A copy of the text from `start.text` to the end of the last chunk. */
py_source *py_stream_source(const py_stream *stream);

/* For a stream of bytes that has no file: takes more of them, and gives the part that can now be
 * converted, which may be empty. Until the encoding is settled, that of a part is provisional. */
py_source *py_stream_push(py_stream *stream, tw_string bytes, bool is_last);

/* Leaves it as {0}. It may run Python code. */
void py_stream_release(py_stream *stream);

#endif
