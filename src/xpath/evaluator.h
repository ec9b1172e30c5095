/* The state of an evaluation, and what its files share:
 *
 *     evaluate.c    operators and conversions
 *     functions.c   the core function library
 *     steps.c       location steps, over the axes of axes.h
 *     order.c       document order
 *     numbers.c     numbers from and to text
 *
 * Node-sets and computed strings lie on two stacks, which are cut back after each predicate. A
 * failure is kept in `status`, and from then on every call gives an empty value at once. */
#ifndef TW_XPATH_EVALUATOR_H
#define TW_XPATH_EVALUATOR_H

#include "base/buffer.h"
#include "tree/view.h"
#include "xpath/expression.h"

enum { TW_XPATH_BYTES_PER_WORK = 16 };

/* A string is borrowed if it can be. Otherwise it is on the text stack, which may move. */
typedef struct tw_xstring {
    const char *borrowed;
    size_t start;
    size_t len;
} tw_xstring;

/* Items on the stack, in document order and without repeats. A new set is always at the top. */
typedef struct tw_xset {
    size_t start;
    size_t count;
} tw_xset;

typedef struct tw_xvalue {
    tw_xpath_type type;
    union {
        bool boolean;
        double number;
        tw_xstring string;
        tw_xset set;
    };
} tw_xvalue;

typedef struct tw_xcontext {
    tw_item item;
    size_t position;
    size_t size;
} tw_xcontext;

/* What one evaluation has learned about a step or a cached expression. */
typedef struct tw_xslot {
    tw_xpath_value value;
    uint64_t search_work;
    uint32_t *first_matches; /* for each node, its first match plus 1; 0 if that is not known */
} tw_xslot;

/* A note on a node, which counts only while its stamp is the evaluator's. */
typedef struct tw_xmark {
    uint32_t stamp;
    uint32_t item;     /* the place of its first item in the set that is being ordered, plus 1 */
    uint32_t children; /* how many are marked */
    tw_node child;     /* one of those */
} tw_xmark;

struct tw_xpath_evaluator {
    const tw_allocator *allocator;
    const tw_xpath_input *input;
    const tw_document *document;
    tw_node root; /* found on first use */
    tw_status status;
    uint64_t work;
    uint64_t max_work;
    TW_ARRAY(tw_item) items;
    tw_buffer text;
    TW_ARRAY(tw_xslot) slots;
    tw_arena slot_memory;
    TW_ARRAY(tw_xmark) marks;
    uint32_t stamp;
    /* The document's nodes in order, and their tags. They are listed for its second search. */
    TW_ARRAY(tw_node) nodes;
    TW_ARRAY(uint8_t) tags;
    char message[200];
};

/* ---- evaluate.c ---- */

void tw_xpath_fail(tw_xpath_evaluator *e, tw_status status, const char *message);

/* Counts work, and returns whether the evaluation goes on. */
TW_INLINE bool tw_xpath_spend(tw_xpath_evaluator *e, uint64_t work)
{
    if (TW_UNLIKELY((e->work += work) > e->max_work))
        tw_xpath_fail(e, TW_LIMIT, NULL);
    return e->status == TW_OK;
}

TW_INLINE void tw_xpath_push(tw_xpath_evaluator *e, tw_item item)
{
    if (!TW_ARRAY_PUSH(e->allocator, &e->items, item))
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
}

TW_INLINE tw_xstring tw_xpath_borrow(tw_string text)
{
    return (tw_xstring){text.data, 0, text.len};
}

/* Valid until the text stack next grows. After a failure it is empty, since a caller's function may
 * have failed because the document changed. */
TW_INLINE tw_string tw_xpath_chars(const tw_xpath_evaluator *e, tw_xstring text)
{
    if (text.len == 0 || e->status != TW_OK)
        return (tw_string){"", 0};
    return (tw_string){(text.borrowed ? text.borrowed : e->text.data) + text.start, text.len};
}

/* Makes room for `len` more bytes on the text stack, and counts them as work. */
bool tw_xpath_reserve(tw_xpath_evaluator *e, size_t len);

tw_xstring tw_xpath_string_value(tw_xpath_evaluator *e, tw_item item);
tw_node tw_xpath_root(tw_xpath_evaluator *e);

/* Evaluate an expression and convert it. Of a node-set, only the first `wanted` need be right. */
tw_xvalue tw_xpath_to_value(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context);
bool tw_xpath_to_boolean(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context);
double tw_xpath_to_number(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context);
tw_xstring tw_xpath_to_string(tw_xpath_evaluator *e, const tw_expr *expr,
                              const tw_xcontext *context);
tw_xset tw_xpath_to_set(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context,
                        size_t wanted);

bool tw_xpath_as_boolean(tw_xvalue value);
tw_xstring tw_xpath_as_string(tw_xpath_evaluator *e, tw_xvalue value);
double tw_xpath_as_number(tw_xpath_evaluator *e, tw_xvalue value);

/* ---- functions.c ---- */

typedef struct tw_builtin {
    const char *name;
    uint8_t min_arguments;
    uint8_t max_arguments; /* UINT8_MAX for any number. With 0 to 1, the default is `.` */
    tw_xpath_type type;
    tw_xvalue (*call)(tw_xpath_evaluator *e, const tw_expr *arguments, const tw_xcontext *context);
    uint8_t uses;
    bool takes_nodes;
} tw_builtin;

const tw_builtin *tw_xpath_find_builtin(tw_string name);

/* ---- steps.c ---- */

/* Each replaces the set, which is at the top of the stack. */
tw_xset tw_xpath_follow(tw_xpath_evaluator *e, const tw_xstep *steps, tw_xset set, size_t wanted);
tw_xset tw_xpath_filter(tw_xpath_evaluator *e, const tw_expr *predicates, tw_xset set);

/* Whether the steps lead anywhere from the item. */
bool tw_xpath_exists(tw_xpath_evaluator *e, const tw_xstep *steps, tw_item from);

/* How many items are enough for a list of predicates, as for `[2]`; otherwise SIZE_MAX. */
size_t tw_xpath_items_needed(const tw_expr *predicates);

/* ---- order.c ---- */

/* Unmarks every node. False if memory runs out. */
bool tw_xpath_clear_marks(tw_xpath_evaluator *e);

/* Marks a node, and returns whether it was not marked before. */
TW_INLINE bool tw_xpath_mark(tw_xpath_evaluator *e, tw_node node)
{
    if (e->marks.items[node].stamp == e->stamp)
        return false;
    e->marks.items[node] = (tw_xmark){.stamp = e->stamp};
    return true;
}

/* Makes a set of the items from `start` to the top of the stack. */
tw_xset tw_xpath_order(tw_xpath_evaluator *e, size_t start);

/* ---- numbers.c ---- */

/* NaN unless the text is a decimal number, with optional whitespace around it. */
double tw_xpath_parse_number(tw_string text);
void tw_xpath_put_number(tw_buffer *out, double number);

/* As floor() and fmod(), which would need the maths library. */
double tw_xpath_floor(double number);
double tw_xpath_modulo(double dividend, double divisor);

#endif
