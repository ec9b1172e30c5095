/* How a check goes:
 *
 *   1. A template is scanned (template.c) and cut into views (passes.c, view.c).
 *      Plain HTML is its own view.
 *   2. The tree builder parses each view, while observer.c takes notes.
 *   3. attributes.c looks for traps in the tree. syntax.c turns the tokenizer's errors into
 *      findings, and structure.c the builder's. loops.c finds what a second round of a loop
 *      would show.
 *   4. The findings of all views are sorted and merged (linter.c). outcomes.c drops those that
 *      come of not knowing what a template does, and silence.c those that comments ask it to.
 *
 * Offsets are those of the view until a finding is reported, and those of the source after. */
#ifndef TW_LINT_LINTER_H
#define TW_LINT_LINTER_H

#include "base/buffer.h"
#include "lint/rules.h"
#include "lint/view.h"
#include "scan/scan.h"
#include "template/markup.h"
#include "tree/elements.h"
#include "tree/faults.h"

typedef struct tw_range {
    uint32_t start, end;
} tw_range;

/* A finding before it has words or lines. */
typedef struct tw_lint_record {
    tw_range span;
    tw_range related; /* empty if there is none */
    uint32_t offset;
    uint8_t rule;
    uint8_t variant;
    uint8_t repeats; /* how many later passes found it too */
    bool conditional : 1;
    bool dropped : 1;
} tw_lint_record;

typedef struct tw_lint_error {
    uint32_t offset;
    uint8_t code;
} tw_lint_error;

/* A token other than text, or text that was meant as markup. */
typedef struct tw_markup {
    tw_range span;
    uint8_t type;
    uint8_t tag;
    bool damaged;   /* a fault has made other markup part of it */
    bool explained; /* it has a finding that accounts for its other faults */
} tw_markup;

typedef enum tw_event_kind {
    TW_EVENT_ERROR,
    TW_EVENT_CLOSED,   /* `node` was closed without its end tag */
    TW_EVENT_LATE_END, /* the end tag closed reopened formatting */
} tw_event_kind;

/* Something that the builder did on a token. */
typedef struct tw_lint_event {
    tw_range token;
    tw_node node;
    tw_node holder; /* the innermost open element that needs an end tag */
    tw_node newest; /* the last node made so far */

    uint8_t kind;
    uint8_t code;
    uint8_t token_type;
} tw_lint_event;

/* Markup that a fault has made part of a tag, comment or script. */
typedef tw_range tw_damage;

typedef enum tw_reading {
    TW_AS_CONTENT,
    TW_AS_ROWS,
    TW_AS_CELLS,
    TW_AS_SVG,
    TW_AS_MATHML,
    TW_AS_PAGE
} tw_reading;

/* What is known of the view being checked. */
typedef struct tw_lint_pass {
    tw_string text;
    uint32_t number;
    tw_reading reading;
    bool reading_is_settled;
    tw_range doctype, html, head, body; /* the first of each, as written */
    tw_range body_end;                  /* the first `</body>` or `</html>` */
    uint32_t cut_from; /* the end of the last token, if the input ends in markup that gives none */

    size_t tree_errors;
    bool has_templates; /* the element of that name */
    bool has_tree_errors;
    bool runs_to_end; /* a fault has swallowed the rest of the text */
} tw_lint_pass;

typedef struct tw_lint_id {
    tw_range value; /* in the source */
    uint32_t scope; /* where the `template` around it starts, plus 1; or 0 */
    bool is_told;
} tw_lint_id;

/* Start tags less end tags of one name within one branch. */
typedef struct tw_lint_balance {
    uint32_t branch;
    int32_t surplus;
    uint8_t tag;
} tw_lint_balance;

struct tw_linter {
    tw_lint_options options;
    const tw_allocator *allocator;
    const tw_scanner *scanner;
    tw_parser *parser;
    tw_tokenizer *tokenizer; /* for components; made when first needed */
    const tw_document *document;
    bool checks_style;
    bool has_directives;
    tw_status status;
    size_t error_limit; /* for this input */

    tw_string source;
    tw_template_language language;
    tw_template outline;
    tw_buffer masked;
    tw_lint_view branch_view, component_view; /* the second is made from the first */

    bool has_choices; /* the part being checked takes several passes */
    tw_lint_pass pass;
    TW_ARRAY(tw_lint_error) errors; /* the tokenizer's */
    TW_ARRAY(tw_markup) markup;     /* that has any */
    TW_ARRAY(tw_markup) tags;       /* all of them, if the part has choices */
    TW_ARRAY(tw_lint_event) events;
    TW_ARRAY(tw_damage) damage;
    TW_ARRAY(tw_node) templates; /* those around the attribute being looked at */

    TW_ARRAY(tw_lint_id) ids;
    tw_hash_index id_index;
    TW_ARRAY(tw_lint_balance) balances;
    tw_hash_index balance_index;

    TW_ARRAY(tw_lint_record) records;
    size_t next_record;
    TW_ARRAY(tw_position) milestones; /* known positions, about evenly spread */
    tw_position recent[2];
    tw_finding finding;
    char sentences[4][TW_SENTENCE_BYTES];
};

/* Appends to an array. Failure stays in the linter's status. */
#define TW_LINT_PUSH(linter, array, ...)                                                           \
    tw_lint_allocated(linter, TW_ARRAY_PUSH((linter)->allocator, array, __VA_ARGS__))

TW_INLINE bool tw_lint_allocated(tw_linter *linter, bool succeeded)
{
    if (TW_UNLIKELY(!succeeded))
        linter->status = TW_NO_MEMORY;
    return succeeded;
}

TW_INLINE tw_range tw_range_of(tw_span span)
{
    return (tw_range){(uint32_t)span.start, (uint32_t)span.end};
}

TW_INLINE tw_span tw_span_of(tw_range range)
{
    return (tw_span){range.start, range.end};
}

TW_INLINE bool tw_is_empty(tw_range range)
{
    return range.end <= range.start;
}

TW_INLINE tw_range tw_start_tag_of(const tw_node_record *element)
{
    bool written = element->flags & (TW_START_TAG_WRITTEN | TW_CLONED);
    return written ? (tw_range){element->start, element->content_start} : (tw_range){0, 0};
}

TW_INLINE tw_range tw_end_tag_of(const tw_node_record *element)
{
    return (tw_range){element->content_end, element->end};
}

TW_INLINE bool tw_end_tag_is_optional(const tw_node_record *element)
{
    return element->ns == TW_NS_HTML && tw_html_facts[element->tag].classes & TW_CLASS_OPTIONAL_END;
}

TW_INLINE bool tw_is_table_tag(tw_tag tag)
{
    return tw_html_facts[tag].classes & TW_CLASS_TABLE_PARTS || tag == TW_TAG_TD ||
           tag == TW_TAG_TH || tag == TW_TAG_CAPTION || tag == TW_TAG_COLGROUP || tag == TW_TAG_COL;
}

TW_INLINE bool tw_is_outside_cell(tw_lint_rule rule)
{
    return rule == TW_ERR_TEXT_IN_TABLE || rule == TW_ERR_TAG_IN_TABLE ||
           rule == TW_ERR_FORM_IN_TABLE || rule == TW_ERR_HIDDEN_INPUT_IN_TABLE;
}

/* The builder raises its own errors and one of the standard's. */
TW_INLINE bool tw_is_tree_rule(tw_lint_rule rule)
{
    return (rule >= TW_ERR_MISSING_DOCTYPE && rule < TW_ERROR_CODE_COUNT) ||
           rule == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS;
}

/* A component stands in the view as a `template`, and takes what properties it likes. */
TW_INLINE bool tw_is_standard_tag(const tw_linter *linter, tw_tag tag)
{
    return tag != TW_TAG_UNKNOWN && tag < TW_TAG_MATH &&
           (tag != TW_TAG_TEMPLATE || linter->component_view.pieces.count == 0);
}

TW_INLINE tw_string tw_lint_masked_source(const tw_linter *linter)
{
    return linter->outline.tags.count > 0 ? tw_buffer_string(&linter->masked) : linter->source;
}

/* The `<`, any slash and the name of the tag at `start`. */
TW_INLINE tw_range tw_head_of_tag(tw_string text, uint32_t start)
{
    size_t len =
        strlen("<") + (tw_byte_at(text, start + 1) == '/') + tw_written_name(text, start).len;
    return (tw_range){start, start + (uint32_t)len};
}

/* ---- linter.c ---- */

uint32_t tw_lint_origin(const tw_linter *linter, uint32_t offset);
tw_range tw_lint_origin_of(const tw_linter *linter, tw_range range);

/* Whether one more may join `count` errors or findings. If not, the check fails. */
bool tw_lint_has_room(tw_linter *linter, size_t count);

/* Adds a finding whose offsets are already those of the source. False if the check has failed. */
bool tw_lint_keep(tw_linter *linter, tw_lint_record record);

/* Adds a finding. */
void tw_lint_report(tw_linter *linter, tw_lint_record record);

/* The same, for one that stands at the start of its span and has no more to it. */
void tw_lint_report_at(tw_linter *linter, tw_lint_rule rule, tw_range span);

/* Whether a template prints any of this range of the view. */
bool tw_lint_is_printed(const tw_linter *linter, tw_range range);

/* ---- The steps ---- */

tw_observer tw_lint_observer(tw_linter *linter);

tw_syntax_watcher tw_lint_note_errors;
void tw_lint_style(tw_linter *linter, const tw_token *token);

void tw_lint_attributes(tw_linter *linter);
void tw_lint_syntax(tw_linter *linter);
void tw_lint_surrogates(tw_linter *linter);
void tw_lint_structure(tw_linter *linter);

/* Reports the id, whose value is at this range of the source, if a loop repeats it. */
bool tw_lint_id_in_loop(tw_linter *linter, tw_range value);
void tw_lint_loops(tw_linter *linter);

/* After each pass, and after the last. */
void tw_lint_count_balances(tw_linter *linter);
void tw_lint_weigh_outcomes(tw_linter *linter);

/* Whether the content of a comment, from `at`, is addressed to the linter. */
bool tw_is_directive(tw_string text, size_t at);

/* Before the findings are sorted, and after. */
void tw_lint_check_directives(tw_linter *linter);
void tw_lint_obey_directives(tw_linter *linter);

#endif
