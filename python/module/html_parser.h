/* The engine of tagwise.HTMLParser: it turns text into calls of a parser's handle_* methods.
 *
 * A callback may do anything to its parser. Memory stays safe because only the outermost feed() or
 * close() touches the input and the tokenizer: a nested call only queues a request. */
#ifndef TW_PYTHON_HTML_PARSER_H
#define TW_PYTHON_HTML_PARSER_H

#include "html_parser_input.h"

/* The attributes of a parser that a subclass is expected to replace. */
typedef enum py_hook {
    PY_HANDLE_STARTTAG,
    PY_HANDLE_STARTENDTAG,
    PY_HANDLE_ENDTAG,
    PY_HANDLE_DATA,
    PY_HANDLE_CHARREF,
    PY_HANDLE_ENTITYREF,
    PY_HANDLE_COMMENT,
    PY_HANDLE_DECL,
    PY_HANDLE_PI,
    PY_UNKNOWN_DECL,
    PY_CDATA_CONTENT_ELEMENTS,
    PY_RCDATA_CONTENT_ELEMENTS,
    PY_HOOK_COUNT
} py_hook;

/* For `tokenized`, when the tokenizer must start afresh. */
#define PY_NOWHERE SIZE_MAX

typedef struct py_event_reader {
    PyObject ob_base;
    py_input input;
    /* The start of the event being reported. It moves on once the callback has returned, so
     * getpos() still names an event whose callback raised. */
    size_t at;
    size_t finished; /* text before this is no longer `rawdata`, and only waits to be dropped */
    size_t searched; /* the text from `at` is known not to end before this */

    tw_tokenizer *tokenizer; /* always in the data state */
    size_t origin;           /* the index of its offset 0; it wraps round as text is dropped */
    size_t tokenized;        /* the end of its last token */
    size_t fed;
    bool is_drained; /* it needs more input, and no longer points into the text */

    /* Each is exactly a str, or NULL for None. */
    PyObject *last_tag;
    PyObject *raw_element; /* whose content is being read as text */
    PyObject *start_tag_text;
    tw_span start_tag; /* unless empty, it overrules `start_tag_text` */
    char is_escapable; /* that content has character references */

    bool is_reading;
    bool is_closing;

    /* Requests from nested calls. */
    PyObject *queued; /* text to append */
    bool wants_close;
    bool is_abandoned; /* drop the input, and report no more of it */
} py_event_reader;

/* Reports the events that more input cannot change, or all of them if `is_closing`. It returns
 * false without an exception if a callback abandoned the input. */
bool py_report_events(py_event_reader *reader, PyObject *parser);

/* Makes the names that py_report_events() looks up. */
bool py_prepare_events(void);

/* Notes a class's hooks as the defaults: callbacks that need not be called, and the standard's
 * lists of elements. */
PyObject *py_note_default_hooks(PyObject *unused, PyObject *base_class);

#endif
