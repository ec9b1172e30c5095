/* From the tree builder's errors to findings, one for each mistake.
 *
 * A mistake in nesting raises errors far from where it was made, always of two kinds. An element
 * that the builder closed early or never opened leaves its end tag over; an end tag that went to
 * the wrong element leaves another open. So each mistake records what it has yet to cause, and an
 * error that was expected joins that mistake instead of making a new one.
 *
 * structure.c goes through the builder's events, with end_tags.c for end tags that are left over.
 * unclosed.c then accounts for elements that are left open. */
#ifndef TW_LINT_INQUIRY_H
#define TW_LINT_INQUIRY_H

#include "lint/indentation.h"

#define TW_NO_RANGE ((tw_range){0, 0})

enum { TW_NO_RULE = TW_RULE_COUNT };

/* How a mistake can account for an element that is left open. */
typedef enum tw_excuse {
    TW_NO_EXCUSE,
    TW_EXCUSE_TOLD,  /* its finding has said all there is to say */
    TW_EXCUSE_OUTER, /* its end tag could not reach the element: the two overlap */
    TW_EXCUSE_INNER, /* it is about an inner element, which is the one that lacks an end tag */
    TW_EXCUSE_TYPO   /* its end tag was meant for the element */
} tw_excuse;

/* Mistakes, and the items of the lists below, are numbered from 1. */
typedef struct tw_mistake {
    tw_lint_record record; /* its rule is TW_NO_RULE while there is nothing to tell */
    const tw_lint_event *event;
    tw_node element; /* that was closed without its end tag, if the mistake is that */
    tw_node cause;   /* if this element lacks its end tag, the mistake is a mere result of that */
} tw_mistake;

/* An end tag that may come although it has nothing to close. */
typedef struct tw_expected_end {
    uint32_t previous; /* of the same name */
    uint32_t closer;   /* the mistake of the token that closed its element; 0 if there is no more to
                          tell */
    uint32_t unclosed; /* the mistake that stands if it never comes, or 0 */
    tw_node element;   /* none for the end tag that the closer may have taken the place of */
} tw_expected_end;

/* An element that may be left open. */
typedef struct tw_expected_open {
    uint32_t previous; /* of the same name */
    uint32_t mistake;
    tw_node element;
    uint32_t name;
    uint8_t excuse; /* TW_NO_EXCUSE once used */
    bool by_name;   /* it holds for an outer element of the same name too */
} tw_expected_open;

typedef struct tw_node_facts {
    uint32_t expected_open;

    bool unclosed;       /* it is the one that lacks an end tag */
    bool hides_findings; /* it was open for too long, so those that it caused are not told */
    bool has_finding;    /* one says why it has no end tag of its own */
    bool closed_without_slash;
    bool holds_table_parts; /* and a finding has said that it should not */
} tw_node_facts;

typedef struct tw_name_facts {
    uint32_t expected_end;
    uint32_t expected_open;
} tw_name_facts;

typedef struct tw_inquiry {
    tw_linter *linter;
    const tw_node_record *nodes;
    tw_node_facts *node_facts;
    tw_name_facts *name_facts;
    tw_indentation_search search;
    TW_ARRAY(tw_mistake) mistakes;
    TW_ARRAY(tw_expected_end) expected_ends;
    TW_ARRAY(tw_expected_open) expected_opens;
    size_t next_damage;

    tw_range first_content;    /* of a page that does not begin with a doctype */
    uint32_t outside_cell_end; /* of the last thing in a table and outside its cells, or 0 */
    bool table_is_damaged;     /* a fault has swallowed a tag of a table */
    bool form_is_nested;
    bool opening_told; /* a finding has said that the page's first tags are out of order */
    bool ending_told;
} tw_inquiry;

TW_INLINE tw_mistake *tw_mistake_at(const tw_inquiry *inquiry, uint32_t number)
{
    return &inquiry->mistakes.items[number - 1];
}

TW_INLINE void tw_retell(tw_mistake *mistake, tw_lint_rule rule, tw_variant variant, tw_range span,
                         tw_range related)
{
    mistake->record = (tw_lint_record){.rule = (uint8_t)rule,
                                       .variant = (uint8_t)variant,
                                       .offset = span.start,
                                       .span = span,
                                       .related = related};
}

TW_INLINE tw_range tw_start_tag_at(const tw_inquiry *inquiry, tw_node element)
{
    return tw_start_tag_of(&inquiry->nodes[element]);
}

/* ---- expectations.c ---- */

/* The id in the document of the name of the tag at `at`, or 0. */
uint32_t tw_name_at(const tw_inquiry *inquiry, size_t at);

void tw_expect_end(tw_inquiry *inquiry, uint32_t name, tw_expected_end expected);

void tw_expect_open(tw_inquiry *inquiry, tw_node element, tw_excuse excuse, uint32_t mistake,
                    bool by_name);

/* The finding of `number` says why the element has no end tag of its own. */
void tw_excuse_element(tw_inquiry *inquiry, tw_node element, uint32_t number);

/* The tags in the range never reached the builder. */
void tw_expect_partners(tw_inquiry *inquiry, tw_range range, uint32_t mistake);

void tw_mark_damaged_elements(tw_inquiry *inquiry);

/* Returns whether the token is itself damaged. */
bool tw_note_damage_before(tw_inquiry *inquiry, tw_range token, uint32_t mistake);

/* Whether no table tag has come since the last thing that stood outside the cells of a table. */
bool tw_is_still_outside_cells(tw_inquiry *inquiry, const tw_lint_event *event);

/* ---- end_tags.c ---- */

/* Whether an earlier mistake accounts for this end tag. */
bool tw_was_expected(tw_inquiry *inquiry, const tw_lint_event *late, uint32_t name);

void tw_judge_stray_end_tag(tw_inquiry *inquiry, uint32_t number, uint32_t name);

/* ---- unclosed.c ---- */

void tw_account_for_unclosed(tw_inquiry *inquiry);

#endif
