/* What lint(), fix() and Baseline share. */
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

typedef struct py_baseline_use {
    PyObject *baseline; /* NULL or None if there is none */
    bool records;       /* the findings, rather than removing those that are recorded */
    PyObject *filename;
} py_baseline_use;

typedef PyObject *py_lint_job(py_source *source, py_template template,
                              const tw_lint_options *options, py_baseline_use use);

/* Reads the arguments for a signature with those parameters, which "baseline" may follow, and runs
 * the job. `recorder` is NULL, or the Baseline that is to record the findings. */
PyObject *py_run_lint_job(py_lint_job *job, PyObject *recorder, const py_signature *signature,
                          PyObject *const *args, Py_ssize_t count, PyObject *keywords);

/* Raises for a failed check. Returns NULL. */
PyObject *py_raise_for_linter(tw_linter *linter, tw_status status);

py_lint_job py_list_findings;

/* baseline.c */
extern PyTypeObject py_baseline_type;
bool py_use_baseline(py_baseline_use use, tw_linter *linter);

#endif
