/* What lint() and fix() share. */
#ifndef TW_PYTHON_LINT_H
#define TW_PYTHON_LINT_H

#include "document.h"
#include "jobs.h"
#include "tagwise/lint.h"

#define PY_LINT_PARAMETERS                                                                         \
    "source", "template", "filename", "ignore", "enable", "max_errors", PY_PARSE_KEYWORDS
#define PY_LINT_PARAMETERS_IN_DOC                                                                  \
    "source, *, template=None, filename=None, ignore=None, enable=None, "                          \
    "max_errors=None, " PY_PARSE_KEYWORDS_IN_DOC

typedef PyObject *py_lint_job(py_source *source, py_template template,
                              const tw_lint_options *options);

/* Reads the arguments for a signature with those parameters, and runs the job. */
PyObject *py_run_lint_job(py_lint_job *job, const py_signature *signature, PyObject *const *args,
                          Py_ssize_t count, PyObject *keywords);

/* Raises for a failed check. Returns NULL. */
PyObject *py_raise_for_linter(tw_linter *linter, tw_status status);

#endif
