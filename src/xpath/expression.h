/* A compiled XPath expression. parser.c makes one, and evaluator.h says how it is run. */
#ifndef TW_XPATH_EXPRESSION_H
#define TW_XPATH_EXPRESSION_H

#include "base/arena.h"
#include "tagwise/xpath.h"
#include "tokenizer/tags.h"

typedef struct tw_expr tw_expr;

/* The reverse axes come last. "-or-self" is a flag of the step. */
typedef enum tw_axis {
    TW_AXIS_NONE, /* `self` with the flag, and without it `namespace`, which is empty in HTML */
    TW_AXIS_ATTRIBUTE,
    TW_AXIS_CHILD,
    TW_AXIS_DESCENDANT,
    TW_AXIS_FOLLOWING,
    TW_AXIS_FOLLOWING_SIBLING,
    TW_AXIS_PARENT,
    TW_AXIS_ANCESTOR,
    TW_AXIS_PRECEDING,
    TW_AXIS_PRECEDING_SIBLING
} tw_axis;

typedef enum tw_node_test {
    TW_NODE_TEST_NAME,
    TW_NODE_TEST_PREFIX, /* `*` and `prefix:*`: the name starts with the step's */
    TW_NODE_TEST_TYPES,  /* node(), text() and comment() */
    TW_NODE_TEST_TARGET  /* processing-instruction("target") */
} tw_node_test;

typedef struct tw_xstep {
    tw_axis axis;
    bool includes_self;
    tw_node_test test;
    unsigned types; /* a bit for each tw_node_kind that can match; TW_NODE_NONE's is attributes' */
    tw_string name; /* in lower case, unless it is a target */
    tw_tag tag;
    tw_expr *predicates;
    /* The first that may depend on a position. Those before it can be tested a node at a time. */
    tw_expr *positional;
    uint32_t slot;
    struct tw_xstep *next;
} tw_xstep;

/* The binary operators come first, from the loosest to the tightest. */
typedef enum tw_expr_kind {
    TW_EXPR_OR, /* `or`, `and` and `|` have any number of operands */
    TW_EXPR_AND,
    TW_EXPR_EQUAL,
    TW_EXPR_NOT_EQUAL,
    TW_EXPR_LESS_OR_EQUAL,
    TW_EXPR_LESS,
    TW_EXPR_GREATER_OR_EQUAL,
    TW_EXPR_GREATER,
    TW_EXPR_ADD,
    TW_EXPR_SUBTRACT,
    TW_EXPR_MULTIPLY,
    TW_EXPR_DIVIDE,
    TW_EXPR_MODULO,
    TW_EXPR_UNION,
    TW_EXPR_NEGATE,
    TW_EXPR_STRING,
    TW_EXPR_NUMBER,
    TW_EXPR_VARIABLE,
    TW_EXPR_BUILTIN,
    TW_EXPR_EXTENSION,
    TW_EXPR_ROOT,
    TW_EXPR_FILTER,   /* its operand, with predicates */
    TW_EXPR_PATH,     /* steps from its operand, or from the context node if it has none */
    TW_EXPR_ATTRIBUTE /* the path `@name`, which is most of what predicates read */
} tw_expr_kind;

/* What of the context an expression depends on. */
enum { TW_USES_NODE = 1, TW_USES_POSITION = 2 };

struct tw_expr {
    tw_expr_kind kind;
    tw_xpath_type type;
    uint8_t uses;
    /* It is in a predicate but uses no context, so its value is kept in its slot. */
    bool is_cached;
    uint32_t slot;
    uint32_t depth; /* how deeply evaluating it can recurse */
    tw_expr *operands;
    tw_expr *next; /* among operands or predicates */
    union {
        tw_string string; /* a literal, or a variable's name */
        double number;
        const struct tw_builtin *builtin;
        const tw_xpath_function *extension;
        tw_expr *predicates;
        tw_xstep *steps;
    };
};

typedef struct tw_variable_use {
    tw_string name;
    struct tw_variable_use *next;
} tw_variable_use;

struct tw_xpath {
    tw_arena arena;
    tw_expr *expr;
    tw_variable_use *variables;
    uint32_t slot_count;
};

#endif
