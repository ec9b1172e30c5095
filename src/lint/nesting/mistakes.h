/* The state of the nesting diagnosis, which reports each mistake once.
 *
 * A mistake in nesting raises errors far from where it was made, always of two kinds. An element
 * that the builder closed early or never opened leaves a stray end tag; an end tag that went to
 * the wrong element leaves another open. So each mistake records the errors that it is expected to
 * cause, and such an error joins that mistake instead of making a new one.
 *
 * events.c goes through the builder's events, and asks end_tags.c about stray end tags. unclosed.c
 * then explains the elements that were left open. Both ask indentation.c what the author meant. */
#ifndef TW_LINT_NESTING_MISTAKES_H
#define TW_LINT_NESTING_MISTAKES_H

#include "lint/parse.h"

/* How an earlier mistake can explain an element that is left open. */
typedef enum tw_excuse {
    TW_NO_EXCUSE,
    TW_EXCUSE_REPORTED, /* its finding covers the element too */
    TW_EXCUSE_OUTER,    /* its end tag could not reach the element: the two overlap */
    TW_EXCUSE_INNER,    /* it is about an inner element, which is the one that lacks an end tag */
    TW_EXCUSE_TYPO      /* its end tag was meant for the element */
} tw_excuse;

/* Mistakes, and the items of the lists below, are numbered from 1. */
typedef struct tw_mistake {
    tw_lint_record record; /* its rule is TW_NO_RULE while there is nothing to report */
    const tw_lint_event *event;
    tw_node element; /* that was closed without its end tag, if the mistake is that */
    tw_node cause;   /* if this element lacks its end tag, the mistake is only a result of that */
} tw_mistake;

/* An end tag that may come although it has nothing to close, because a "closer" came first. */
typedef struct tw_expected_end {
    uint32_t previous; /* of the same name */
    uint32_t closer;   /* the mistake of the token that closed its element; 0 if already reported */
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
    bool hides_findings; /* it was open for too long, so the errors it caused are not reported */
    bool has_finding;    /* a finding explains its missing end tag */
    bool closed_without_slash;
    bool holds_table_parts; /* and a finding has said that it should not */
} tw_node_facts;

typedef struct tw_name_facts {
    uint32_t expected_end;
    uint32_t expected_open;
} tw_name_facts;

typedef struct tw_nesting {
    tw_lint_check *check;
    tw_parse_notes *notes;
    const tw_document *document;
    tw_node_facts *node_facts;
    tw_name_facts *name_facts;
    size_t search_budget; /* shared by all searches of indentation.c, to keep them linear */
    TW_ARRAY(tw_mistake) mistakes;
    TW_ARRAY(tw_expected_end) expected_ends;
    TW_ARRAY(tw_expected_open) expected_opens;
    size_t next_markup;

    tw_range first_content;    /* of a page that does not begin with a doctype */
    uint32_t outside_cell_end; /* of the last thing in a table and outside its cells, or 0 */
    bool table_is_damaged;     /* damaged markup has swallowed a tag of a table */
    bool form_is_nested;
    bool opening_reported; /* a finding has said that the page's first tags are out of order */
    bool ending_reported;
} tw_nesting;

TW_INLINE tw_mistake *tw_mistake_at(const tw_nesting *nesting, uint32_t number)
{
    return &nesting->mistakes.items[number - 1];
}

TW_INLINE void tw_set_finding(tw_mistake *mistake, tw_lint_rule rule, tw_variant variant,
                              tw_range span, tw_range related)
{
    mistake->record = tw_finding_at(rule, variant, span, related);
}

/* Whether the start tag of `inner` is the end tag of `outer` without its slash. */
TW_INLINE bool tw_looks_like_end_tag(const tw_document *document, tw_node inner, tw_node outer)
{
    return tw_view_attribute_count(document, inner) == 0 &&
           tw_view_name_id(document, inner) == tw_view_name_id(document, outer);
}

/* The id in the document of the name of the tag at `at`, or 0. */
uint32_t tw_name_at(const tw_nesting *nesting, size_t at);

/* Expects a stray end tag of this name. */
void tw_expect_end(tw_nesting *nesting, uint32_t name, tw_expected_end expected);

/* Expects the element to be left open. */
void tw_expect_open(tw_nesting *nesting, tw_node element, tw_excuse excuse, uint32_t mistake,
                    bool by_name);

/* Notes that mistake `number` explains why the element has no end tag. */
void tw_excuse_element(tw_nesting *nesting, tw_node element, uint32_t number);

/* The tags in the range never reached the builder, so their partners will raise errors. */
void tw_expect_partners(tw_nesting *nesting, tw_range range, uint32_t mistake);

/* Notes that elements whose start tags are damaged have a finding already. */
void tw_mark_damaged_elements(tw_nesting *nesting);

/* Expects the partners of tags swallowed up to `token`. Returns whether it is itself damaged. */
bool tw_note_damage_before(tw_nesting *nesting, tw_range token, uint32_t mistake);

/* Whether no table tag has come since the last thing that stood outside the cells of a table. */
bool tw_is_still_outside_cells(tw_nesting *nesting, const tw_lint_event *event);

#endif
