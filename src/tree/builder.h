/* The state of tree construction, and the algorithms that the insertion modes share.
 *
 * Room for everything that one token can add is reserved beforehand, so the rules need no checks:
 * a failure sets the document's status, the token is seen through, and parsing stops after it. */
#ifndef TW_TREE_BUILDER_H
#define TW_TREE_BUILDER_H

#include "base/microsyntax.h"
#include "tagwise/parser.h"
#include "tree/elements.h"
#include "tree/faults.h"
#include "tree/storage.h"

typedef enum tw_mode {
    TW_MODE_INITIAL,
    TW_MODE_BEFORE_HTML,
    TW_MODE_BEFORE_HEAD,
    TW_MODE_IN_HEAD,
    TW_MODE_IN_HEAD_NOSCRIPT,
    TW_MODE_AFTER_HEAD,
    TW_MODE_IN_BODY,
    TW_MODE_TEXT,
    TW_MODE_IN_TABLE,
    TW_MODE_IN_TABLE_TEXT,
    TW_MODE_IN_CAPTION,
    TW_MODE_IN_COLUMN_GROUP,
    TW_MODE_IN_TABLE_BODY,
    TW_MODE_IN_ROW,
    TW_MODE_IN_CELL,
    TW_MODE_IN_TEMPLATE,
    TW_MODE_AFTER_BODY,
    TW_MODE_IN_FRAMESET,
    TW_MODE_AFTER_FRAMESET,
    TW_MODE_AFTER_AFTER_BODY,
    TW_MODE_AFTER_AFTER_FRAMESET,
    TW_MODE_COUNT
} tw_mode;

/* A place on the stack of open elements. A higher slot is nearer the current node; 0 is none.
 * Removing an element from the middle leaves a hole, so that no other has to move. */
typedef uint32_t tw_slot;
enum { TW_HTML_SLOT = 1 };

typedef struct tw_open_element {
    tw_node node; /* TW_NO_NODE in a hole */
    uint32_t key; /* see tw_key() */
    uint32_t classes;
    uint32_t inside; /* TW_INSIDE_ bits for its children; some may be set needlessly */

    /* The rest waits until the element is settled. */
    uint32_t formatting; /* its entry in the list of active formatting elements, or 0 */
    tw_slot below;
    tw_slot same_below; /* the next with the same key */
    tw_slot above;      /* stale in the current node */
    tw_slot same_above; /* stale in the topmost with its key */
    union {
        tw_slot toward_html;   /* foreign elements and holes: no HTML element lies in between */
        bool is_disabled;      /* optgroup */
        tw_mode template_mode; /* templates, and the root when the context is one */
    };
} tw_open_element;

/* An entry of the list of active formatting elements. Entries are numbered from 1. */
typedef struct tw_formatting_entry {
    tw_node node;
    tw_slot slot;     /* 0 once the element is closed */
    uint32_t markers; /* how many precede it; markers have no entries of their own */
    uint32_t previous, next;
    uint32_t same_previous, same_next; /* among those with the same tag */
    uint32_t hash;                     /* of tag and attributes; 0 until it is in the index */
    uint64_t serial;                   /* the order of addition */
} tw_formatting_entry;

typedef struct tw_formatting_list {
    TW_ARRAY(tw_formatting_entry) entries;
    uint32_t last;
    uint32_t unused; /* a list through `next` */
    uint32_t markers;
    uint64_t additions;
    uint32_t last_with_tag[TW_TAG_COUNT];
    tw_hash_index index;
} tw_formatting_list;

typedef struct tw_open_select {
    tw_node selected;
    tw_node fallback;           /* what is selected once `selected` is removed */
    tw_slot open_content;       /* the enabled selectedcontent that is open */
    size_t first_content;       /* in the builder's `contents` */
    size_t content_of_selected; /* the same, with selected_is_in_content */
    bool multiple;
    bool picks_first; /* its display size is 1 */
    bool selected_is_in_content;
} tw_open_select;

/* What the fragment parsing algorithm takes from its context element. */
typedef struct tw_fragment_context {
    bool is_set;
    bool in_form;
    tw_tag html_tag; /* TW_TAG_UNKNOWN for a foreign element */
    uint32_t classes;
    tw_quirks quirks;
} tw_fragment_context;

typedef struct tw_builder {
    tw_document *document;
    tw_tokenizer *tokenizer;
    tw_parser_options options;
    tw_observer observer;
    const struct tw_tag_filter *filter; /* see skim.h; or NULL */
    bool watched;                       /* there is a callback, or nodes are not all kept */
    bool fast_path_is_hidden;           /* from the observer */
    tw_syntax_watcher *syntax_watcher;
    tw_fragment_context context;

    const tw_token *token; /* the one being processed */
    uint32_t name;         /* the name id of a tag */
    bool slash_acknowledged;
    tw_token rest; /* where `token` points once its start is consumed, or it is renamed */
    tw_buffer filtered_text;

    tw_mode mode;
    tw_mode original_mode;
    bool frameset_ok;
    bool foster_parenting;
    bool skip_newline;
    tw_node head;
    uint32_t
        body_end;     /* where the last `</body>`, or the `</html>` that implied it, starts; or 0 */
    bool form_is_set; /* the standard's form element pointer is not null */
    tw_node form;     /* and, while it is open, the element */

    TW_ARRAY(tw_open_element) stack; /* its `count` is not used */
    tw_slot top;
    tw_slot settled; /* the fast path pushed the elements above this slot: see fast_path.c */
    size_t depth;
    TW_ARRAY(tw_slot) topmost; /* by key */
    tw_formatting_list formatting;

    /* Whitespace in a table, while more of its run is to come. */
    tw_buffer table_text;
    tw_span table_text_span;
    bool table_text_is_fostered;

    TW_ARRAY(tw_open_select) selects;
    TW_ARRAY(tw_node) contents; /* their enabled selectedcontent elements */

    tw_hash_index merged_attributes[2]; /* by name, of html and of body */
    tw_hash_index compared_attributes;

    size_t room; /* nodes and slots to keep in reserve during this batch */
    uint64_t copies;
    tw_limit limit;
    uint64_t work; /* steps of all loops whose length the input decides, for tests */
} tw_builder;

/* The most nodes that one token adds, copies that reserve their own room aside: the adoption
 * agency makes up to four in each of eight rounds. */
enum { TW_ROOM_FOR_A_TOKEN = 48 };

/* Whether a mode is done with the token, or has changed mode for it to be processed again. */
typedef enum tw_step { TW_DONE, TW_REPROCESS } tw_step;

#pragma GCC visibility push(hidden)

/* ---- builder.c ---- */

/* Readies a builder whose options are set, and its tokenizer and document, for a new input. */
void tw_builder_start(tw_builder *b);
void tw_builder_release(tw_builder *b);

/* Processes the tokens that the tokenizer has ready. Returns where the last ends, or `offset`. */
uint64_t tw_builder_run(tw_builder *b, uint64_t offset);

void tw_fail(tw_builder *b, tw_status status);
void tw_fail_at_limit(tw_builder *b, tw_limit limit);

/* Restores the reserve, with `nodes` more. False on failure, when what was left remains. */
bool tw_reserve(tw_builder *b, size_t nodes);

/* Counts a copy of a node towards the limit. False past it. */
bool tw_charge_copy(tw_builder *b, tw_node node);

/* The name id of a tag with no number, or 0 on failure. */
uint32_t tw_intern_tag(tw_builder *b, tw_string name);

TW_INLINE bool tw_failed(const tw_builder *b)
{
    return b->document->status != TW_OK;
}

TW_INLINE tw_step tw_reprocess_in(tw_builder *b, tw_mode mode)
{
    b->mode = mode;
    return TW_REPROCESS;
}

/* ---- fast_path.c ---- */

/* Takes tokens while their rules are simple. Returns the first that it leaves. */
const tw_token *tw_run_fast_path(tw_builder *b, const tw_token *token, const tw_token *end);

/* Brings the stack, the list of formatting elements and the mode up to date with the fast path's
 * work.
 */
void tw_settle(tw_builder *b);

/* The mode, whether or not the builder is settled. */
tw_mode tw_true_mode(const tw_builder *b);

/* ---- direct.c ---- */

/* Builds straight from the source for as long as it can, and moves `*offset` on. Returns how many
 * tokens are then worth reading before it is tried again. */
size_t tw_run_direct(tw_builder *b, uint64_t *offset);

/* ---- stack.c ---- */

enum { TW_KEYS_PER_NAMESPACE = 256, TW_NAMESPACES = 3 };
enum { TW_FIRST_INTERNED_KEY = TW_NAMESPACES * TW_KEYS_PER_NAMESPACE };

/* One number for a namespace and a name id. That of a known HTML element is its tag. */
TW_INLINE uint32_t tw_key(tw_namespace ns, uint32_t name)
{
    if (name < TW_TAG_COUNT)
        return ns * TW_KEYS_PER_NAMESPACE + name;
    return TW_FIRST_INTERNED_KEY + (name - TW_TAG_COUNT) * TW_NAMESPACES + ns;
}

TW_INLINE tw_open_element *tw_at(const tw_builder *b, tw_slot slot)
{
    return &b->stack.items[slot];
}

TW_INLINE tw_open_element *tw_current(const tw_builder *b)
{
    return tw_at(b, b->top);
}

TW_INLINE tw_node_record *tw_record_at(const tw_builder *b, tw_slot slot)
{
    return tw_record(b->document, tw_at(b, slot)->node);
}

/* The innermost open element with a key, or 0. */
TW_INLINE tw_slot tw_topmost(const tw_builder *b, uint32_t key)
{
    return b->topmost.items[key];
}

/* The same among the keys given. */
#define TW_TOPMOST_OF(b, ...)                                                                      \
    tw_topmost_of(b, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

TW_INLINE tw_slot tw_topmost_of(const tw_builder *b, const uint8_t *tags, size_t count)
{
    tw_slot best = 0;
    for (size_t i = 0; i < count; i++)
        best = tw_topmost(b, tags[i]) > best ? tw_topmost(b, tags[i]) : best;
    return best;
}

/* Chains the element in a slot to those below it, which must be settled. */
TW_INLINE void tw_chain_open(tw_builder *b, tw_slot slot)
{
    tw_open_element *open = tw_at(b, slot);
    tw_slot same = tw_topmost(b, open->key);
    open->formatting = 0;
    open->below = open->toward_html = slot - 1;
    open->same_below = same;
    b->topmost.items[open->key] = open[-1].above = tw_at(b, same)->same_above = slot;
}

void tw_push(tw_builder *b, tw_node node, uint32_t key, uint32_t classes);

/* Whether an element of any of the classes lies above the slot. Takes constant time. */
bool tw_any_above(tw_builder *b, tw_slot slot, uint32_t classes);

/* The slot, if it is not 0 and no element of the `boundaries` classes lies above it; else 0. */
TW_INLINE tw_slot tw_within(tw_builder *b, tw_slot slot, uint32_t boundaries)
{
    return slot && (slot == b->top || !tw_any_above(b, slot, boundaries)) ? slot : 0;
}

TW_INLINE tw_slot tw_in_scope(tw_builder *b, tw_tag tag)
{
    return tw_within(b, tw_topmost(b, tag), TW_CLASS_SCOPE);
}

TW_INLINE tw_slot tw_in_table_scope(tw_builder *b, tw_slot slot)
{
    return slot >= TW_TOPMOST_OF(b, TW_TAG_TABLE, TW_TAG_TEMPLATE) ? slot : 0;
}

/* The standard's "parsing template contents". */
TW_INLINE bool tw_in_template_contents(const tw_builder *b)
{
    return tw_topmost(b, TW_TAG_TEMPLATE) || b->context.html_tag == TW_TAG_TEMPLATE;
}

/* The innermost open HTML element. */
tw_slot tw_topmost_html(tw_builder *b);

/* Why an element leaves the stack. */
typedef enum tw_ending {
    TW_END_WRITTEN, /* the token is its end tag */
    TW_END_IMPLIED, /* an error, unless its end tag is optional */
    TW_END_EXCUSED, /* implied by a mistake that has an error of its own */
    TW_END_SELF     /* void or self-closed */
} tw_ending;

/* Takes any element off the stack. */
void tw_remove_open(tw_builder *b, tw_slot slot, tw_ending ending);

/* The two halves of that: leaving the stack, and recording and announcing the end. */
void tw_unlink_open(tw_builder *b, tw_slot slot);
void tw_end_element(tw_builder *b, tw_node element, tw_ending ending);

TW_INLINE void tw_pop(tw_builder *b, tw_ending ending)
{
    tw_remove_open(b, b->top, ending);
}

void tw_pop_above(tw_builder *b, tw_slot slot, tw_ending ending);

/* Pops through the slot, whose element ends as `ending` says. */
void tw_pop_through(tw_builder *b, tw_slot slot, tw_ending ending);

/* Exchanges an element with the next above it. Both must be HTML elements. */
void tw_swap_upward(tw_builder *b, tw_slot slot);

/* `except` may be TW_TAG_UNKNOWN. */
void tw_generate_implied_end_tags(tw_builder *b, tw_tag except);

/* Closes a p element, if one is in button scope. */
void tw_close_p(tw_builder *b);

void tw_reset_insertion_mode(tw_builder *b);
tw_step tw_stop_parsing(tw_builder *b);

/* ---- insert.c ---- */

/* Links an element in at "the appropriate place for inserting a node" for the target. */
void tw_put_element(tw_builder *b, tw_node element, tw_slot target);

/* Fills the record of an HTML element for a start tag, with no links. */
TW_INLINE void tw_describe_element(tw_node_record *element, const tw_token *tag, uint32_t name,
                                   size_t first_attribute, uint32_t attribute_count)
{
    *element = (tw_node_record){.type = TW_NODE_ELEMENT,
                                .tag = tag->tag,
                                .flags = TW_FLAG_OPEN | TW_START_TAG_WRITTEN |
                                         tag->self_closing * TW_SELF_CLOSING,
                                .start = (uint32_t)tag->span.start,
                                .end = (uint32_t)tag->span.end,
                                .content_start = (uint32_t)tag->span.end,
                                .content_end = (uint32_t)tag->span.end,
                                .first_attribute = (uint32_t)first_attribute,
                                .attribute_count = attribute_count,
                                .name = name};
}

/* These insert an element for the token and push it, with a marker if its class has one. */
tw_node tw_insert_element(tw_builder *b);
void tw_insert_foreign_element(tw_builder *b, tw_namespace ns);
void tw_insert_void_element(tw_builder *b);

/* Also switches the tokenizer's state, and the mode to "text". */
void tw_insert_raw_text_element(tw_builder *b);

/* Inserts a form for the token, and sets the form element pointer outside templates. */
void tw_insert_form(tw_builder *b);

tw_node tw_insert_implied(tw_builder *b, tw_tag tag);

/* A copy of an element alone, with no parent. Room for it must be reserved. */
tw_node tw_clone_element(tw_builder *b, tw_node original);

/* Fills the record of a node that holds data, with no links. */
TW_INLINE void tw_describe_data(tw_node_record *node, tw_node_kind type, tw_slice data,
                                tw_span span)
{
    *node = (tw_node_record){
        .type = type, .start = (uint32_t)span.start, .end = (uint32_t)span.end, .data = data};
}

/* In place: GCC builds a returned record on the stack, and stalls on reading it back. */
TW_INLINE void tw_describe_implied(tw_node_record *element, tw_tag tag, unsigned flags,
                                   uint32_t offset)
{
    *element = (tw_node_record){.type = TW_NODE_ELEMENT, .tag = tag, .flags = (uint16_t)flags};
    element->start = element->end = element->content_start = element->content_end = offset;
}

TW_INLINE void tw_join_text(tw_document *document, tw_node_record *node, const tw_token *text)
{
    tw_extend_text(document, node, text->data);
    node->end = (uint32_t)text->span.end;
}

/* Inserts a character token, or a part of one, at the appropriate place. */
void tw_insert_text(tw_builder *b, const tw_token *text);

/* Inserts the token, a comment or processing instruction: at the appropriate place, or last in
 * `parent`, which also takes a doctype. */
tw_step tw_insert_comment(tw_builder *b);
void tw_append_leaf(tw_builder *b, tw_node parent);

/* ---- attributes.c ---- */

TW_INLINE void tw_describe_attribute(tw_attribute_record *record, const tw_attribute *from,
                                     tw_slice name, tw_slice value)
{
    record->name = name;
    record->value = value;
    record->name_start = (uint32_t)from->name_span.start;
    record->name_end = (uint32_t)from->name_span.end;
    record->value_start = (uint32_t)from->value_span.start;
    record->value_end = (uint32_t)from->value_span.end;
    record->quote = (uint8_t)from->quote;
    record->ns = TW_NS_NONE;
}

void tw_keep_attributes(tw_document *document, tw_attribute_record *records,
                        const tw_attribute *from, size_t count);

/* Gives the html or body element in `slot` those attributes of the token that it lacks. */
void tw_merge_attributes(tw_builder *b, tw_slot slot);

/* Both disregard the order of the attributes. */
uint32_t tw_hash_attributes(tw_builder *b, const tw_node_record *element);
bool tw_same_attributes(tw_builder *b, const tw_node_record *x, const tw_node_record *y);

/* ---- characters.c ---- */

TW_INLINE bool tw_is_blank(tw_string text)
{
    return tw_leading_spaces(text) == text.len;
}

/* The offset in the source that follows the first `count` characters, all whitespace. */
uint64_t tw_offset_after_spaces(const tw_builder *b, const tw_token *text, size_t count);

/* Takes `count` whitespace characters from the start of the token, and returns them. */
tw_token tw_take_spaces(tw_builder *b, size_t count);

/* These handle the token's leading whitespace, and say whether that was all of it. */
bool tw_ignore_leading_spaces(tw_builder *b);
bool tw_insert_leading_spaces(tw_builder *b);

typedef enum tw_text_filter { TW_DROP_NULLS, TW_REPLACE_NULLS, TW_KEEP_SPACES } tw_text_filter;

/* The token with its text filtered, valid until the next call. It may be empty. */
tw_token tw_filter_text(tw_builder *b, tw_text_filter filter);

/* ---- formatting.c and adoption.c ---- */

TW_INLINE tw_formatting_entry *tw_entry(const tw_builder *b, uint32_t entry)
{
    return &b->formatting.entries.items[entry];
}

/* The entry, if it is not 0 and follows the last marker; else 0. */
TW_INLINE uint32_t tw_after_marker(const tw_builder *b, uint32_t entry)
{
    return tw_entry(b, entry)->markers == b->formatting.markers ? entry : 0;
}

TW_INLINE bool tw_needs_reconstruction(const tw_builder *b)
{
    uint32_t last = tw_after_marker(b, b->formatting.last);
    return last && !tw_entry(b, last)->slot;
}

void tw_reopen_formatting(tw_builder *b);

/* "Reconstruct the active formatting elements". */
TW_INLINE void tw_reconstruct_formatting(tw_builder *b)
{
    if (tw_needs_reconstruction(b))
        tw_reopen_formatting(b);
}

void tw_add_formatting(tw_builder *b, tw_slot slot);
void tw_remove_formatting(tw_builder *b, uint32_t entry);
void tw_move_formatting(tw_builder *b, uint32_t entry, uint32_t after);
void tw_clear_formatting_to_marker(tw_builder *b);

/* For the token's name. */
void tw_run_adoption_agency(tw_builder *b);

/* ---- selectedcontent.c ---- */

TW_INLINE bool tw_is_select_part(uint32_t key)
{
    return key == TW_TAG_SELECT || key == TW_TAG_OPTION || key == TW_TAG_SELECTEDCONTENT;
}

/* For one of those or an optgroup, once it is pushed; and for those, before it leaves the stack. */
void tw_select_part_opened(tw_builder *b);
void tw_select_part_closing(tw_builder *b, tw_slot slot);

/* Moving a block inserts again each selectedcontent inside it. */
void tw_select_block_moved(tw_builder *b, tw_node block);

/* ---- report.c ---- */

void tw_record_error(tw_builder *b, tw_error_code code, tw_node element);

/* A tree error at the token. */
TW_INLINE void tw_report(tw_builder *b, tw_error_code code, tw_node element)
{
    if (TW_UNLIKELY(b->options.collect_errors || b->observer.error))
        tw_record_error(b, code, element);
}

TW_INLINE void tw_recover(tw_builder *b, tw_recovery_type type, tw_node node, tw_node other)
{
    if (TW_UNLIKELY(b->observer.recovery) && !tw_failed(b))
        b->observer.recovery(b->observer.context, &(tw_recovery){type, node, other}, b->token);
}

TW_INLINE void tw_announce_opened(tw_builder *b, tw_node element)
{
    if (b->observer.opened && !tw_failed(b))
        b->observer.opened(b->observer.context, element, b->token);
}

TW_INLINE void tw_announce_leaf(tw_builder *b, tw_node parent, const tw_token *token)
{
    if (b->observer.leaf && !tw_failed(b))
        b->observer.leaf(b->observer.context, parent, token);
}

TW_INLINE void tw_announce_token(tw_builder *b, const tw_token *token)
{
    if (b->observer.token && !tw_failed(b))
        b->observer.token(b->observer.context, token);
}

/* Ignores the token with an error: the given one, or the usual one for its type. */
tw_step tw_ignore_as(tw_builder *b, tw_error_code code, tw_node element);
tw_step tw_ignore(tw_builder *b);

/* Adds the tokenizer's errors to the document's, and works out lines and columns. */
void tw_finish_errors(tw_builder *b);

/* ---- release.c ---- */

/* Tells the observer that an element has closed, and releases it if that is wanted. */
void tw_announce_closed(tw_builder *b, tw_node element);

/* Releases a closed node and its closed descendants. */
void tw_release_subtree(tw_builder *b, tw_node root);

/* Recycles a released node, and then its released ancestors, as far as nothing needs them. */
void tw_recycle_if_spare(tw_builder *b, tw_node node);

#pragma GCC visibility pop

#endif
