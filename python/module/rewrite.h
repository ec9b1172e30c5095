/* Rewriting: rewrite.c has the function, rewrite_stream.c the class for streams, rewrite_engine.c
 * the callbacks, rewrite_edit.c what those are given, and rewrite_output.c the result. */
#ifndef TW_PYTHON_REWRITE_H
#define TW_PYTHON_REWRITE_H

#include "document.h"
#include "jobs.h"

#define PY_NO_TEMPLATE_OPTION "template='none'"

extern PyObject *py_rewrite_error, *py_rewrite_warning;

/* ---- rewrite_engine.c ---- */

typedef enum py_subject { PY_ELEMENTS, PY_TEXT, PY_COMMENTS, PY_SUBJECTS } py_subject;

typedef struct py_engine py_engine;

typedef struct py_rule {
    py_engine *engine;
    py_subject subject;
    py_selector *selector; /* NULL for the whole document */
    PyObject *callback;
} py_rule;

/* An element with the offset of its start tag, which implied elements may share. */
typedef struct py_placed_element {
    uint64_t start;
    tw_string name;
    tw_node node;
} py_placed_element;

/* The core's rewriter with Python's callbacks. One call uses it at a time. */
struct py_engine {
    tw_rewriter *rewriter;
    tw_parser_options options;
    PyThreadState *thread; /* while the GIL is released */

    /* For a whole document. The rewriter sees its text without the first `skipped` bytes. */
    py_source *source;
    size_t skipped;
    py_document *document; /* with `elements`, made when a callback first asks for a node */
    py_placed_element *elements;
    size_t element_count;

    size_t rule_count;
    py_rule rules[];
};

/* `mappings` has the caller's for each subject, or NULL or None. They are copied. */
py_engine *py_engine_take(PyObject *const *mappings, const tw_parser_options *options);

/* Drops the callbacks and the source. With `is_reusable`, the memory may serve a later call. */
void py_engine_release(py_engine *engine, bool is_reusable);

/* The first callback takes the GIL back by itself. */
void py_engine_release_gil(py_engine *engine, size_t bytes);
void py_engine_take_gil(py_engine *engine);

/* Raises the rewriter's failure, unless a callback has raised. `option` is as for
 * tw_rewriter_explain(). */
bool py_engine_check(py_engine *engine, tw_status status, const char *option);

/* Gives the rewriter's warnings. */
bool py_engine_warn(const py_engine *engine, const char *option);

/* Raises RewriteError for the rewriter's failure, or for a change that it has just rejected. */
PyObject *py_engine_raise(const py_engine *engine, const char *option);

/* The element of the unedited tree with this name and this offset of the rewriter's, or None. */
PyObject *py_engine_node(py_engine *engine, uint64_t offset, tw_string name);

/* ---- rewrite_edit.c ---- */

/* Calls a rule's callback with an object for `edit`, which is unusable afterwards. */
bool py_offer_edit(const py_rule *rule, tw_edit *edit);

bool py_add_edits(PyObject *module);

/* ---- rewrite_output.c ---- */

/* Raises for the failure of a patcher. */
bool py_check_patch(const tw_patcher *patcher, tw_status status);

/* A whole document with its changes, as a str or bytes like the source. */
PyObject *py_apply_changes(py_source *source, tw_changes changes);

/* ---- rewrite_stream.c ---- */

extern PyTypeObject py_rewriter_type;

#endif
