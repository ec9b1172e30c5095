/* The selector parser's state, shared by its three parts: syntax.c reads CSS's tokens,
 * pseudo_classes.c what follows a colon, and parser.c the rest.
 *
 * A function that returns false or NULL has recorded why. */
#ifndef TW_SELECT_PARSER_H
#define TW_SELECT_PARSER_H

#include "select/selector.h"

enum { TW_END_OF_SELECTOR = -1 };

typedef struct tw_selector_parser {
    tw_string text;
    size_t at;
    tw_selector *selector;

    tw_status status;
    tw_selector_error error;
    bool is_fatal;                   /* :is() may not drop the alternative that failed */
    tw_selector_error dropped_error; /* the error of the first alternative that :is() dropped */

    TW_ARRAY(tw_test) tests; /* of the compounds still being read, innermost last */
    tw_buffer word;
    size_t scope_count; /* how often :scope has been read */
    size_t nesting;     /* the lists being read */
    size_t height;      /* the deepest recursion, in compounds, of a list in this chain */
    bool in_has;
    bool in_definition; /* `text` is a pseudo-class's definition, not the caller's selector */
    bool takes_pseudo_elements;
    bool anchor_all; /* every alternative of a relative selector starts from :scope */

    bool has_capitalized_type;
    tw_rename_type_fn *rename_type; /* or NULL */
    void *rename_context;
} tw_selector_parser;

typedef enum tw_list_kind {
    TW_LIST_PLAIN,
    TW_LIST_FORGIVING, /* of :is() and :where() */
    TW_LIST_HAS,
    TW_LIST_RELATIVE /* the whole selector, when it may begin with a combinator */
} tw_list_kind;

/* syntax.c */

/* Records a syntax error at `offset`, and returns false. */
bool tw_css_fail(tw_selector_parser *p, size_t offset, const char *message);
/* Returns `succeeded`; if that is false, records that memory ran out. */
bool tw_css_allocated(tw_selector_parser *p, bool succeeded);

/* The byte `ahead` bytes on, or TW_END_OF_SELECTOR. */
int tw_css_peek(const tw_selector_parser *p, size_t ahead);
/* Consumes `c` if it is next. */
bool tw_css_accept(tw_selector_parser *p, char c);
void tw_css_skip_comments(tw_selector_parser *p);
/* Skips whitespace and comments, and says whether there was whitespace. */
bool tw_css_skip_space(tw_selector_parser *p);
/* Skips the rest of the alternative that began at `start`, up to the next comma or closing
 * parenthesis outside brackets and strings. */
void tw_css_skip_alternative(tw_selector_parser *p, size_t start);

bool tw_css_at_identifier(const tw_selector_parser *p);
/* These decode escapes. Results live in the selector's arena. `missing` is the error to give. */
bool tw_css_identifier(tw_selector_parser *p, tw_string *out, const char *missing);
bool tw_css_lower_identifier(tw_selector_parser *p, tw_string *out, const char *missing);
bool tw_css_identifier_or_string(tw_selector_parser *p, tw_string *out, const char *missing);
/* The An+B notation. */
bool tw_css_step_and_offset(tw_selector_parser *p, tw_position_test *out);

typedef enum tw_needle_form {
    TW_NEEDLE_EXACT,
    TW_NEEDLE_LOWER_CASE,
    TW_NEEDLE_COLLAPSED
} tw_needle_form;
bool tw_css_needle(tw_selector_parser *p, tw_string text, tw_needle_form form, tw_needle *out);

/* parser.c */

/* Reads alternatives, up to a closing parenthesis or the end. */
bool tw_css_list(tw_selector_parser *p, tw_list_kind kind, const tw_complex **out);
/* Adds a test to the compound being read. */
bool tw_css_add_test(tw_selector_parser *p, tw_test test);

/* pseudo_classes.c */

/* Reads a pseudo-class, from its colon, into the compound being read. */
bool tw_css_pseudo_class(tw_selector_parser *p);

#endif
