/* XPath 1.0 on the tree that a browser builds. docs/xpath.md describes the language.
 *
 *     tw_xpath *xpath;
 *     tw_xpath_compile("//a/@href", 9, NULL, &xpath, NULL);
 *     tw_xpath_evaluator *evaluator = tw_xpath_evaluator_new(NULL);
 *     tw_xpath_input input = {document, {tw_document_root(document)}};
 *     tw_xpath_value links;
 *     if (tw_xpath_evaluate(evaluator, xpath, &input, &links) == TW_OK)
 *         ... links.items[0] to links.items[links.count - 1] ...
 *     tw_xpath_evaluator_free(evaluator);
 *     tw_xpath_free(xpath);
 *
 * A compiled expression never changes, so any number of threads may share one. Each needs its own
 * evaluator. */
#ifndef TAGWISE_XPATH_H
#define TAGWISE_XPATH_H

#include "select.h"

/* ---- Values ---- */

typedef enum tw_xpath_type {
    TW_XPATH_ANY, /* not known until it is evaluated; no value has this type */
    TW_XPATH_NODES,
    TW_XPATH_STRING,
    TW_XPATH_NUMBER,
    TW_XPATH_BOOLEAN
} tw_xpath_type;

/* Only the fields of its type are set. */
typedef struct tw_xpath_value {
    tw_xpath_type type;
    bool boolean;
    double number;
    tw_string string;
    const tw_item *items; /* in document order; a caller may give them in any */
    size_t count;
} tw_xpath_value;

/* Appends what XPath's string() gives for the value. Returns the buffer's status. */
TW_API tw_status tw_xpath_value_string(const tw_document *document, const tw_xpath_value *value,
                                       tw_buffer *out);

/* ---- Compiling ---- */

typedef struct tw_xpath_call {
    const tw_document *document;
    tw_item context;
    const tw_xpath_value *arguments; /* whatever the type, `string` is set as by string() */
    size_t argument_count;
    /* The function sets one of these. They are copied as soon as it has returned. */
    tw_xpath_value result;
    const char *error; /* for tw_xpath_message() */
} tw_xpath_call;

/* A function of the caller's. It must give the same result for the same call, and must not use the
 * evaluator. A status other than TW_OK ends the evaluation, and is a must if the document changed.
 */
typedef struct tw_xpath_function {
    const char *name; /* with its prefix, if any: "re:test" */
    size_t min_arguments;
    size_t max_arguments;
    tw_xpath_type type; /* of its result */
    tw_status (*call)(void *context, tw_xpath_call *call);
    void *context;
} tw_xpath_function;

/* Start from {0}. */
typedef struct tw_xpath_options {
    const tw_xpath_function *functions; /* copied; they take precedence over those built in */
    size_t function_count;
    const tw_allocator *allocator;
} tw_xpath_options;

typedef struct tw_xpath tw_xpath;

/* Sets `*xpath`, to NULL on failure. `text` is not needed afterwards. `options` and `error` may be
 * NULL. Returns TW_OK, TW_INVALID_ARGUMENT for a bad expression or an unknown function,
 * TW_NO_MEMORY, or TW_LIMIT if steps and operations are nested more than 200 deep. */
TW_API tw_status tw_xpath_compile(const char *text, size_t len, const tw_xpath_options *options,
                                  tw_xpath **xpath, tw_selector_error *error);

/* Accepts NULL. */
TW_API void tw_xpath_free(tw_xpath *xpath);

/* The type that every result will have. */
TW_API tw_xpath_type tw_xpath_result_type(const tw_xpath *xpath);

/* ---- Evaluating ---- */

typedef struct tw_xpath_variable {
    tw_string name; /* without the $ */
    tw_xpath_value value;
} tw_xpath_variable;

/* Start from {0}, and set at least the document and the context. */
typedef struct tw_xpath_input {
    const tw_document *document;
    tw_item context;
    const tw_xpath_variable *variables; /* their nodes must be in the context's tree */
    size_t variable_count;
    size_t max_items; /* give only the first so many nodes, which may save time; 0 for all */
    /* The most nodes to visit, where 16 bytes of text count as one. The default is 250 million,
     * plus 100 for each node and 4 for each byte of the document. */
    uint64_t max_work;
    /* The evaluator last saw this same document, and it has not been edited since. That lets it
     * keep an index, of 5 bytes a node. */
    bool is_unchanged;
} tw_xpath_input;

/* Working memory. It holds nothing about a document between calls, so one evaluator serves any
 * expressions and documents, which may change in between. */
typedef struct tw_xpath_evaluator tw_xpath_evaluator;

/* Returns NULL if memory runs out. */
TW_API tw_xpath_evaluator *tw_xpath_evaluator_new(const tw_allocator *allocator);

/* Accepts NULL. */
TW_API void tw_xpath_evaluator_free(tw_xpath_evaluator *evaluator);

/* Sets `*result`, to no nodes on failure. Its items are valid until the evaluator is next used. Its
 * string may also lie in the document, the expression or a variable.
 *
 * Returns TW_OK, TW_NO_MEMORY, TW_LIMIT past `max_work`, a function's failure, or
 * TW_INVALID_ARGUMENT: a variable is missing, or a value is not nodes where nodes are needed. */
TW_API tw_status tw_xpath_evaluate(tw_xpath_evaluator *evaluator, const tw_xpath *xpath,
                                   const tw_xpath_input *input, tw_xpath_value *result);

/* The cause of the last failure in words. Valid until the evaluator is next used. */
TW_API const char *tw_xpath_message(const tw_xpath_evaluator *evaluator);

#endif
