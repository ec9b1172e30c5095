/* The state of a rewriter.
 *
 * An edit of attributes concerns one start tag, and is spliced as soon as its element is matched.
 * Every other edit is "structural": it depends on where the parser ends elements and puts their
 * content. From the first of those on, the rewriter follows all the parser's events. A stream just
 * listens to more of them. A whole document has been parsed already, to be matched, and is parsed
 * again for them. */
#ifndef TW_REWRITE_REWRITER_H
#define TW_REWRITE_REWRITER_H

#include "rewrite/edit.h"
#include "select/stream.h"
#include "template/template.h"

/* Indices in the rewriter's `selecting`, ascending. */
typedef tw_stream_matches tw_rule_list;

/* ---- Following the structure ---- */

/* What is left to do at the end of an element. */
typedef struct tw_plan {
    tw_buffer append;
    tw_buffer after;
    tw_buffer new_name;
    tw_buffer owed; /* end tags that its removed start tag stood for, and its successor may */
    tw_tag new_tag;
    uint32_t next_unused;
} tw_plan;

typedef struct tw_node_state {
    uint64_t listeners;     /* the content rules that apply within it, as bits */
    uint32_t plan;          /* its index plus one, or 0 */
    bool is_continued : 1;  /* a clone of the adoption agency has taken over its state */
    bool is_hidden : 1;     /* it is within content that is dropped, and has met no handler */
    bool drops_content : 1; /* for that reason, or by its own edit */
    bool lacks_tag : 1;     /* the output has no start tag for it */
    bool is_unwrapped : 1;
    bool has_new_tag : 1; /* its start tag was written out */
    bool unwraps_parts : 1;
} tw_node_state;

/* The end tags that one token stands for. They are written if that token goes or is displaced. */
typedef struct tw_closers {
    tw_buffer tags;
    uint64_t at;
    tw_tag outermost;
    bool are_optional;
} tw_closers;

/* The start of an element's content, while edits to it wait for what comes next: a newline that
 * the parser drops, or the very text that was set. */
typedef struct tw_opening {
    tw_node element; /* TW_NO_NODE if none waits */
    uint64_t at;
    tw_buffer prepend;
    tw_buffer text;
    size_t matched; /* bytes of `text` that the content has so far */
    bool has_text;
    bool follows_newline; /* the content starts at the next event */
    bool cuts_newline;
} tw_opening;

/* An element that is open and whose content is not read as markup. */
typedef struct tw_raw_element {
    tw_node element;
    tw_state state;
    uint64_t checked_from; /* its content's start, if edits may touch that; else TW_NOWHERE */
} tw_raw_element;

/* See broken_head.c. */
typedef struct tw_broken_head {
    bool is_open; /* the head has ended early, and no `<body>` has come */
    tw_node head; /* if its plan waits for `</head>` */
    tw_node body; /* if its `rules` wait for `<body>` */
    TW_ARRAY(size_t) rules;
} tw_broken_head;

typedef struct tw_structure {
    TW_ARRAY(tw_node_state) nodes;
    TW_ARRAY(tw_plan) plans;
    uint32_t unused_plan;
    size_t plans_in_use;

    uint64_t decided; /* the input before this is known to be kept or cut */
    size_t dropping;  /* open elements that drop their content; if any, stray tokens go too */
    tw_closers closers;
    tw_opening opening;
    tw_raw_element raw;
    tw_broken_head broken_head;
    tw_node adopted;                 /* the block that the adoption agency is moving */
    uint64_t delayed_text;           /* where text starts that the parser has not placed yet */
    tw_buffer removed_attributes[2]; /* of html and of body, to cut from their later tags */

    /* What is still open at `</body>` ends there, unless more content follows. */
    uint64_t epilogue;
    tw_span end_tags[2]; /* of html and of body; empty if not seen */

    /* Nothing can be put after a token that the end of the input cuts off. */
    uint64_t last_token_end;
    uint64_t unfinished;
    bool in_cdata;
    bool script_may_be_escaped;
    bool is_endless; /* the output is in text that no end tag would end */
} tw_structure;

/* ---- Matching ---- */

typedef struct tw_match {
    tw_node element;
    size_t first_rule; /* in `matched_rules` */
    uint32_t rule_count;
    bool is_handled; /* before the second parse */
    bool was_opened; /* during it */
} tw_match;

/* A start tag that handlers have seen, which clones may share. */
typedef struct tw_handled_tag {
    uint64_t start;
    uint64_t rules; /* as bits, modulo 64 */
    bool is_edited;
} tw_handled_tag;

typedef struct tw_rule_state {
    tw_rule rule;
    uint64_t listener; /* its bit, if it is a content rule */
    tw_query *query;
    tw_nodes matches;
} tw_rule_state;

/* See template.c. */
typedef struct tw_template_state {
    bool is_in_use;
    tw_template outline;
    tw_buffer masked;
    uint64_t doubtful_before; /* an open element that starts before this may end elsewhere */
} tw_template_state;

struct tw_rewriter {
    tw_parser_options options;
    tw_status status;
    const char *message;
    tw_rewrite_report report;
    uint64_t final;

    tw_splicer splicer;
    tw_edit edit;
    TW_ARRAY(tw_handled_tag) handled; /* in source order */
    bool follows_structure;
    tw_structure structure;

    struct tw_tag_filter *filter; /* the tags that can match; NULL if others have a say */
    tw_parser *parser;            /* the one that is running, or ran last */
    const tw_document *document;  /* that parser's */

    /* Whole documents. */
    tw_parser *tree_parser;
    tw_parser *second_parser;
    const tw_document *tree;    /* NULL in a stream */
    TW_ARRAY(tw_match) matches; /* by element */
    size_t next_match;
    TW_ARRAY(size_t) matched_rules;
    TW_ARRAY(uint32_t) match_of_node;
    tw_node waiting; /* the element with the first structural edit, until the second parse */
    tw_edit waiting_edit;
    bool expects_structure; /* as the last document did, so the filter would not pay */
    tw_template_state template;

    /* Streams. */
    tw_parser *stream_parser;
    tw_stream_matcher *matcher;
    bool has_offered_edit; /* `edit` is for the element that opens next */
    bool is_streaming;
    bool is_finished;

    /* Indices of the rules with a selector, and of the content rules. */
    size_t *selecting;
    size_t selecting_count;
    size_t content_rules[TW_MAX_CONTENT_RULES];
    uint64_t all_listeners;
    uint64_t document_listeners;
    bool reads_text;
    size_t rule_count;
    tw_rule_state rules[];
};

/* ---- rewriter.c ---- */

/* Stops the parser. The first failure is the one that counts. */
void tw_rewriter_fail(tw_rewriter *r, tw_status status);

/* The same for an edit of the node at `offset`. */
void tw_rewriter_refuse(tw_rewriter *r, const char *reason, uint64_t offset);

/* Takes the result of a handler or a check on `r->edit`. False on failure. */
bool tw_rewriter_check(tw_rewriter *r, tw_status status);

/* Makes `*parser` the running one, and first makes it if it is NULL. False on failure. */
bool tw_rewriter_use_parser(tw_rewriter *r, tw_parser **parser, tw_keep keep,
                            const tw_observer *observer);

/* Takes the running parser's result. False on failure. */
bool tw_rewriter_check_parser(tw_rewriter *r, tw_status status);

/* Writes the output for the input before `limit`. Returns the rewriter's status. */
tw_status tw_rewriter_flush(tw_rewriter *r, uint64_t limit, tw_buffer *out);

/* ---- handlers.c ---- */

/* Gives an element to the element handlers of its rules, in `r->edit`. `offset` is that of the
 * token that opened it. False on failure. */
bool tw_handle_element(tw_rewriter *r, tw_node element, uint64_t offset, tw_rule_list rules);

/* Notes that the edit's start tag has been dealt with. */
void tw_note_handled(tw_rewriter *r, tw_rule_list rules, bool is_edited);

/* Makes the edits of a clone's attributes in its original's tag, if that is still free for them.
 * `lost_structure` says that the clone has other edits, which cannot be made. */
void tw_edit_shared_tag(tw_rewriter *r, tw_rule_list rules, bool lost_structure);

/* Makes the edits if they concern attributes alone, and says whether it has. */
bool tw_try_simple_edit(tw_rewriter *r, tw_rule_list rules);

/* ---- document.c and stream.c ---- */

/* The two halves of tw_rewriter_rewrite(), after a reset. */
void tw_edit_document_text(tw_rewriter *r, tw_string html);
tw_status tw_write_document(tw_rewriter *r, tw_buffer *out);

/* In a handler: about how much input will be parsed before the next one runs, or 0 if that is not
 * known. A caller that holds a lock for its handlers can let go of it meanwhile. */
size_t tw_rewriter_bytes_before_handler(const tw_rewriter *r);

/* The rules that match an element, if it has not been handled. */
tw_rule_list tw_take_document_matches(tw_rewriter *r, tw_node element);

/* Moves the edit that has waited for the second parse to `r->edit`. */
void tw_resume_waiting_edit(tw_rewriter *r);

/* To be called for each element as it opens, and again for one that is moved. */
tw_rule_list tw_take_stream_matches(tw_rewriter *r, tw_node element);

/* ---- structure.c ---- */

void tw_structure_init(tw_structure *s, const tw_allocator *allocator);
void tw_structure_free(tw_structure *s, const tw_allocator *allocator);
void tw_structure_reset(tw_structure *s);

/* The callbacks that follow the structure. */
tw_observer tw_structure_observer(tw_rewriter *r);

/* Starts to follow the structure of a stream at an element whose edit is in `r->edit`, or at an
 * early body. */
void tw_structure_join(tw_rewriter *r, tw_node element, tw_rule_list rules, const tw_token *token);

/* The same between two tokens, with `current` as the current node. */
void tw_structure_join_at(tw_rewriter *r, tw_node current, uint64_t offset);

/* Whether it is a body that content in the head has implied. */
TW_INLINE bool tw_is_early_body(const tw_rewriter *r, tw_node element)
{
    return TW_UNLIKELY(r->structure.broken_head.is_open) &&
           tw_is_html(tw_record(r->document, element), TW_TAG_BODY);
}

/* What a stream must keep track of before that. */
void tw_structure_prepare(tw_rewriter *r, const tw_recovery *recovery, const tw_token *token);

/* How much of the input before `parsed` no later event can change. */
uint64_t tw_structure_settled(tw_rewriter *r, uint64_t parsed);

#endif
