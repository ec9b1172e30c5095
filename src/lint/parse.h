/* Stage 2: parses a rendering, and takes notes on what the tokenizer and the tree builder did. The
 * notes are diagnosed afterwards, because only the end of the input shows whether an element was
 * left open or merely closed too late. */
#ifndef TW_LINT_PARSE_H
#define TW_LINT_PARSE_H

#include "lint/check.h"
#include "tree/elements.h"
#include "tree/view.h"

typedef struct tw_lint_error {
    uint32_t offset;
    uint8_t code;
} tw_lint_error;

/* A token other than text, or text that was meant as markup, such as `< b>`. */
typedef struct tw_markup {
    tw_range span;
    uint8_t type;
    uint8_t tag;
    bool damaged;   /* it has swallowed other tags, as an unclosed quote does */
    bool explained; /* it has a finding that accounts for its other errors */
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
    tw_node container; /* the innermost open element that needs an end tag */
    tw_node newest;    /* the last node made so far */
    uint8_t kind;
    uint8_t code;
    uint8_t token_type;
} tw_lint_event;

/* What the text is parsed as: a partial in one of these contexts, or a whole page. */
typedef enum tw_lint_context {
    TW_AS_CONTENT,
    TW_AS_ROWS,
    TW_AS_CELLS,
    TW_AS_SVG,
    TW_AS_MATHML,
    TW_AS_PAGE
} tw_lint_context;

typedef struct tw_page_facts {
    tw_lint_context context;
    bool context_is_known;
    tw_range doctype, html, head, body; /* the first of each, as written */
    tw_range body_end;                  /* the first `</body>` or `</html>` */
    uint32_t cut_from; /* the end of the last token, if the input ends in markup that gives none */
    size_t tree_errors;
    bool has_templates; /* elements of that name */
    bool has_tree_errors;
    bool runs_to_end; /* a mistake has swallowed the rest of the text */
} tw_page_facts;

typedef struct tw_parse_notes {
    tw_lint_check *check;
    tw_parser *parser;
    const tw_document *document;
    bool has_choices; /* the part being checked takes several passes */
    tw_page_facts page;
    TW_ARRAY(tw_lint_error) errors; /* the tokenizer's */
    TW_ARRAY(tw_markup) markup;     /* the markup that has such errors */
    TW_ARRAY(tw_markup) tags;       /* every tag, if the part has choices */
    TW_ARRAY(tw_lint_event) events;
} tw_parse_notes;

/* Makes the parser of zeroed notes, which must not move afterwards. Returns false on failure. */
bool tw_parse_notes_init(tw_parse_notes *notes, tw_lint_check *check);

/* Parses the check's text in place of the last one. */
tw_status tw_parse_with_notes(tw_parse_notes *notes);

/* ---- Elements as they were written ---- */

/* Whether a node has any of these tw_origin flags. */
TW_INLINE bool tw_has_origin(const tw_document *document, tw_node node, unsigned flags)
{
    return tw_view_origin(document, node) & flags;
}

TW_INLINE bool tw_has_both_tags(const tw_document *document, tw_node node)
{
    return !(~tw_view_origin(document, node) & (TW_START_TAG_WRITTEN | TW_END_TAG_WRITTEN));
}

TW_INLINE tw_range tw_start_tag_of(const tw_document *document, tw_node element)
{
    if (!tw_has_origin(document, element, TW_START_TAG_WRITTEN | TW_CLONED))
        return TW_NO_RANGE;
    return (tw_range){tw_view_start(document, element), tw_view_content_start(document, element)};
}

TW_INLINE tw_range tw_end_tag_of(const tw_document *document, tw_node element)
{
    return (tw_range){tw_view_content_end(document, element), tw_view_end(document, element)};
}

TW_INLINE bool tw_end_tag_is_optional(const tw_document *document, tw_node element)
{
    return tw_view_namespace(document, element) == TW_NS_HTML &&
           tw_html_facts[tw_view_tag(document, element)].classes & TW_CLASS_OPTIONAL_END;
}

TW_INLINE bool tw_is_table_tag(tw_tag tag)
{
    return tw_html_facts[tag].classes & TW_CLASS_TABLE_PARTS || tw_tag_is_cell(tag) ||
           tag == TW_TAG_CAPTION || tag == TW_TAG_COLGROUP || tag == TW_TAG_COL;
}

#endif
