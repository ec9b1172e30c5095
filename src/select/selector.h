/* A compiled selector. query.c matches it against a tree, and stream.c against start tags. */
#ifndef TW_SELECT_SELECTOR_H
#define TW_SELECT_SELECTOR_H

#include "base/arena.h"
#include "base/ascii.h"
#include "base/memory.h"
#include "base/microsyntax.h"
#include "tagwise/select.h"
#include "tokenizer/tag_ids.h"

/* A compound's tests run in this order, which is roughly that of their cost. */
typedef enum tw_test_kind {
    /* Local tests, which read only the element's name and attributes: see element.h. */
    TW_TEST_NEVER,
    TW_TEST_NAMESPACE,
    TW_TEST_NAME, /* a name that has no tag number */
    TW_TEST_ATTRIBUTE,
    TW_TEST_DEFINED,
    /* These need what comes before the start tag. */
    TW_TEST_ROOT,
    TW_TEST_SCOPE,
    TW_TEST_POSITION, /* unless counted from the end */
    TW_TEST_INHERITED,
    TW_TEST_IS,
    TW_TEST_NOT,
    /* These need what comes after it. */
    TW_TEST_EMPTY,
    TW_TEST_FORM_STATE,
    TW_TEST_HAS,
    TW_TEST_CONTAINS,
    TW_TEST_KIND_COUNT,
    TW_TEST_FIRST_CONTEXTUAL = TW_TEST_ROOT
} tw_test_kind;

typedef enum tw_operator {
    TW_OPERATOR_PRESENT,  /* [a] */
    TW_OPERATOR_EQUALS,   /* [a=b] and #b */
    TW_OPERATOR_WORD,     /* [a~=b] and .b */
    TW_OPERATOR_DASH,     /* [a|=b] */
    TW_OPERATOR_PREFIX,   /* [a^=b] */
    TW_OPERATOR_SUFFIX,   /* [a$=b] */
    TW_OPERATOR_SUBSTRING /* [a*=b] */
} tw_operator;

/* When an attribute's value is compared without regard to ASCII case. */
typedef enum tw_case_rule {
    TW_IGNORE_CASE_NEVER,
    TW_IGNORE_CASE_ALWAYS,
    TW_IGNORE_CASE_IN_HTML,  /* `type` and the like, on HTML elements */
    TW_IGNORE_CASE_IN_QUIRKS /* #id and .class, in quirks mode */
} tw_case_rule;

/* States of a control that depend on other controls. They combine as bits. */
typedef enum tw_form_state {
    TW_FORM_CHECKED = 1 << 0,       /* the checked radio button of its group; a selected option */
    TW_FORM_INDETERMINATE = 1 << 1, /* a radio button whose group has none checked */
    TW_FORM_DEFAULT_BUTTON = 1 << 2 /* the first submit button of its form */
} tw_form_state;

/* Text to search for in time linear in what is searched (Knuth, Morris and Pratt). */
typedef struct tw_needle {
    tw_string text;
    /* For each prefix length, the length of its longest proper prefix that is also its suffix. */
    const uint32_t *borders;
} tw_needle;

typedef struct tw_attribute_test {
    tw_string name; /* lower case */
    tw_string value;
    tw_operator operation;
    tw_case_rule case_rule;
    bool any_namespace;   /* [*|href] */
    uint64_t name_word;   /* a name of up to 8 bytes, as the high bytes of tw_load64() */
    size_t max_extra_len; /* how much longer than `value` an attribute's value may be */
    /* TW_OPERATOR_SUBSTRING only. */
    tw_needle exact;
    tw_needle lower_case;
} tw_attribute_test;

/* What an alternative gives for each element that it matches. */
typedef enum tw_selected { TW_SELECTS_ELEMENT, TW_SELECTS_TEXT, TW_SELECTS_ATTRIBUTE } tw_selected;

/* Alternatives, linked through `next`. */
typedef struct tw_complex {
    const struct tw_compound *first;
    const struct tw_compound *last;
    const struct tw_complex *next;
    tw_selected selects;
    tw_string attribute; /* the name, for TW_SELECTS_ATTRIBUTE */
} tw_complex;

/* The :nth-* family: the element is number step * n + offset among its siblings, for an n >= 0. */
typedef struct tw_position_test {
    int32_t step;
    int32_t offset;
    bool from_end;
    bool of_type;
    const tw_complex *of; /* NULL to count every element */
} tw_position_test;

/* Properties that an element inherits from its nearest ancestor unless it sets them itself. */
typedef enum tw_inheritance {
    TW_INHERIT_LANGUAGE,
    TW_INHERIT_EDITABLE,
    TW_INHERIT_RIGHT_TO_LEFT,  /* needs the whole tree */
    TW_INHERIT_DISABLED_GROUP, /* options here are in a disabled `optgroup` */
    TW_INHERIT_OUTSIDE_SELECT  /* options here belong to no `select` */
} tw_inheritance;

typedef struct tw_inherited_test {
    tw_inheritance property;
    tw_string language_ranges; /* each followed by NUL */
} tw_inherited_test;

typedef struct tw_test {
    tw_test_kind kind;
    bool uses_scope; /* the answer depends on which element :scope is */
    uint32_t slot;   /* the index of a matcher's cache for this test, if its kind needs one */
    union {
        tw_namespace name_space;
        tw_string name; /* lower case */
        tw_attribute_test attribute;
        tw_position_test position;
        tw_inherited_test inherited;
        const tw_complex *list; /* IS, NOT and HAS; NULL if empty */
        tw_form_state form_state;
        tw_needle needle; /* CONTAINS, with each run of whitespace as one space */
    };
} tw_test;

typedef enum tw_combinator {
    TW_COMBINATOR_DESCENDANT,
    TW_COMBINATOR_CHILD,
    TW_COMBINATOR_NEXT_SIBLING,
    TW_COMBINATOR_LATER_SIBLING
} tw_combinator;

/* Conditions on one element, such as a.external[href]. */
typedef struct tw_compound {
    tw_tag tag;           /* TW_TAG_UNKNOWN accepts any */
    uint32_t test_count;  /* sorted by kind */
    uint32_t local_count; /* how many of the first tests are local */
    const tw_test *tests;
    tw_combinator combinator; /* from `previous`, or in :has() from the element being tested */
    const struct tw_compound *previous;
    const struct tw_compound *next;
    uint32_t index; /* in the selector's `compounds` */
    /* The first of two cache slots: for searches that come from `next`, and from `previous`. */
    uint32_t slot;
} tw_compound;

/* Whether an element with a certain tag can match. */
typedef enum tw_tag_match {
    TW_CANNOT_MATCH,
    TW_MAY_MATCH_WITH_ATTRIBUTES,
    TW_MAY_MATCH
} tw_tag_match;

/* What makes the contents of a cache slot stale. */
typedef struct tw_slot_info {
    bool uses_scope;   /* another :scope */
    bool is_numbering; /* for a parent's entry, an edit of its children */
    uint64_t depends;  /* the edits of this set: see edits.c */
} tw_slot_info;

enum { TW_MOST_TRACKED_ATTRIBUTES = 58 };

struct tw_selector {
    const tw_complex *list;
    /* Every compound, each after its `previous` and after those nested in its tests. */
    TW_ARRAY(const tw_compound *) compounds;
    TW_ARRAY(tw_slot_info) slots; /* slot 0 is for the whole list */
    uint32_t attribute_hashes[TW_MOST_TRACKED_ATTRIBUTES];
    size_t attribute_count;
    uint8_t tag_filter[UINT8_MAX + 1]; /* for each tag, a tw_tag_match */
    /* A relative selector can match outside the scope's descendants. */
    bool reaches_scope;
    bool reaches_siblings;
    bool has_pseudo_elements;
    /* It is one chain from a bare :scope, and following that chain finds the first match. */
    bool follows_from_scope;
    /* The first part that a start tag cannot decide; `message` is NULL if there is none. */
    tw_selector_error looks_ahead;
    /* For tw_selector_rename_types(). `source` is kept only if a type starts with a capital. */
    tw_string source;
    tw_selector_options options;
    tw_arena arena;
};

/* May change the bytes of a type selector's name, which it gets as it is written. */
typedef void tw_rename_type_fn(void *context, char *name, size_t len);

/* Compiles the selector again, giving `rename_type` each type that starts with a capital. Sets
 * `*out` to NULL if there is none, and on failure. Returns TW_OK or TW_NO_MEMORY. */
tw_status tw_selector_rename_types(const tw_selector *selector, tw_rename_type_fn *rename_type,
                                   void *context, const tw_allocator *allocator, tw_selector **out);

/* Fills in the slots' `depends`, once the selector is whole. */
void tw_find_dependencies(tw_selector *selector);

static inline bool tw_combinator_is_sibling(tw_combinator combinator)
{
    return combinator == TW_COMBINATOR_NEXT_SIBLING || combinator == TW_COMBINATOR_LATER_SIBLING;
}

static inline bool tw_compound_is_bare_scope(const tw_compound *compound)
{
    return compound->tag == TW_TAG_UNKNOWN && compound->test_count == 1 &&
           compound->tests[0].kind == TW_TEST_SCOPE;
}

static inline bool tw_compound_is_universal(const tw_compound *compound)
{
    return compound->tag == TW_TAG_UNKNOWN && compound->test_count == 0;
}

/* Whether an element's own name and attributes decide if it matches. */
static inline bool tw_needs_no_context(const tw_selector *selector)
{
    for (size_t i = 0; i < selector->compounds.count; i++) {
        const tw_compound *compound = selector->compounds.items[i];
        if (compound->previous || compound->test_count > compound->local_count)
            return false;
    }
    return true;
}

/* Whether `number`, counted from 1, is one that the test selects. */
static inline bool tw_position_selects(const tw_position_test *test, int64_t number)
{
    int64_t distance = number - test->offset;
    if (test->step == 0)
        return distance == 0;
    return distance % test->step == 0 && distance / test->step >= 0;
}

/* The length of the needle's prefix that matches after `c`, if `seen` bytes matched before it. */
static inline size_t tw_needle_advance(const tw_needle *needle, size_t seen, char c)
{
    while (seen > 0 && (seen == needle->text.len || needle->text.data[seen] != c))
        seen = needle->borders[seen];
    return seen + (needle->text.data[seen] == c);
}

#endif
