/* Watching the tree builder token by token, with its recoveries from mistakes in plain words. */
#ifndef TAGWISE_TRACE_H
#define TAGWISE_TRACE_H

#include "parser.h"

/* The parser's state after one token. It and all that it points to are valid until the callback
 * that received it returns. */
typedef struct tw_trace_step {
    const tw_token *token;
    tw_position position;        /* where the token starts */
    const char *mode;            /* the insertion mode, such as "in body"; a static string */
    const tw_document *document; /* the tree so far */

    size_t depth;         /* how many elements are open */
    const tw_node *stack; /* the innermost `stack_count` of them, outermost first */
    size_t stack_count;
    size_t stack_unchanged; /* how many at the start of `stack` are as in the previous step */

    /* What the parser did that the markup did not ask for, such as "closed <li>, because a sibling
     * <li> began". They hold no control characters. They are for people, and their wording may
     * change: programs should use tw_observer's `recovery`. */
    const tw_string *notes;
    size_t note_count;
} tw_trace_step;

/* Returns false to stop. It must not use the parser or change the document. */
typedef bool tw_trace_callback(void *context, const tw_trace_step *step);

/* As tw_parser_parse(), calling `on_step` after each token; the last is the end of the input. A
 * step lists at most `max_stack` elements. With 0 it lists all, which on deeply nested input takes
 * time that grows with the depth times the number of tokens.
 *
 * The parser supplies the options, the fragment context and the allocator. It must not have
 * TW_KEEP_OPEN_ELEMENTS, and is left with the tree and no observer. Returns TW_OK, TW_STOPPED,
 * TW_NO_MEMORY, or TW_LIMIT, which tw_parser_message() explains. */
TW_API tw_status tw_trace(tw_parser *parser, const char *html, size_t len, size_t max_stack,
                          tw_trace_callback *on_step, void *context);

/* The name of `stack[index]`. The root of a fragment is called "html", as in the standard. */
TW_API tw_string tw_trace_stack_name(const tw_trace_step *step, size_t index);

#endif
