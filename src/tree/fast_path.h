/* The fast path: a short way through the tokens whose rules come down to one insertion or one pop.
 * It decides from the table in elements.c, and leaves any token that is in doubt to the modes.
 *
 * What the modes record on opening an element, in the chains of the stack, the list of formatting
 * elements and the mode, they undo on closing it. The fast path does neither. Only if it stops at a
 * token while elements of its own are open does tw_settle() catch up.
 *
 * These are its steps. fast_path.c runs them over a batch of tokens, and direct.c over the source.
 */
#ifndef TW_TREE_FAST_PATH_H
#define TW_TREE_FAST_PATH_H

#include "tree/modes/modes.h"
#include "tree/skim.h"

enum { TW_BODY_SLOT = TW_HTML_SLOT + 1 };

/* Whether nobody would learn of an element that is implied or left open. */
TW_INLINE bool tw_is_unseen(const tw_builder *b)
{
    return (!b->watched || (b->filter && !b->filter->observes_frame)) && !b->observer.error &&
           !b->options.collect_errors;
}

/* Whether the mode is the one that the current node implies, with nothing waiting. */
TW_INLINE bool tw_fast_path_can_enter(const tw_builder *b)
{
    if (b->settled != b->top)
        return true; /* it was running when the last batch ended */
    uint32_t classes = tw_current(b)->classes;
    if (b->skip_newline || tw_needs_reconstruction(b))
        return false;
    switch (b->mode) {
    case TW_MODE_IN_HEAD:
        return classes & TW_CLASS_HEAD;
    case TW_MODE_IN_BODY:
    case TW_MODE_IN_CAPTION:
    case TW_MODE_IN_CELL:
        return !(classes & TW_CLASS_NOT_FLOW);
    case TW_MODE_IN_TABLE:
        return classes & TW_CLASS_TABLE;
    case TW_MODE_IN_TABLE_BODY:
        return classes & TW_CLASS_SECTION;
    case TW_MODE_IN_ROW:
        return classes & TW_CLASS_ROW;
    default:
        return false;
    }
}

/* The fast path is compiled once for each of these, so that none pays for the needs of another. */
typedef enum tw_fast_path_variant {
    TW_UNWATCHED,
    TW_DIRECT, /* unwatched too, and the caller writes the records of attributes */
    TW_WATCHED,
    TW_STREAMING /* TW_KEEP_OPEN_ELEMENTS */
} tw_fast_path_variant;

TW_INLINE bool is_watched(tw_fast_path_variant kind)
{
    return kind >= TW_WATCHED;
}

/* What the fast path keeps in registers, to spare each token a chain of loads through the builder.
 */
typedef struct tw_tree_cursor {
    tw_node_record *nodes;
    tw_open_element *current;
    const tw_open_element *floor; /* the innermost that is settled, or else the body */
    tw_node *link;                /* where the number of the current node's next child goes */
    tw_node last;                 /* its last child */
    size_t node_count, attribute_count;
    uintptr_t attributes_end; /* see keep_waiting_attributes() */
} tw_tree_cursor;

TW_INLINE void find_children(tw_tree_cursor *at)
{
    tw_node_record *parent = &at->nodes[at->current->node];
    at->last = at->nodes[parent->first_child].previous;
    at->link = at->last ? &at->nodes[at->last].next : &parent->first_child;
}

TW_INLINE tw_tree_cursor tw_enter_fast_path(const tw_builder *b)
{
    tw_tree_cursor at = {.nodes = b->document->nodes.items,
                         .current = tw_current(b),
                         .floor = tw_at(b, b->settled ? b->settled : TW_BODY_SLOT),
                         .node_count = b->document->nodes.count,
                         .attribute_count = b->document->attributes.count};
    find_children(&at);
    return at;
}

/* A batch's attributes mostly lie in one array. Unless an observer needs them sooner they wait,
 * and are taken in one loop: the end of a loop for each tag is hard to predict. */
TW_INLINE void keep_waiting_attributes(tw_document *document, const tw_tree_cursor *at)
{
    size_t count = at->attribute_count - document->attributes.count;
    if (count > 0)
        tw_keep_attributes(document, document->attributes.items + document->attributes.count,
                           (const tw_attribute *)at->attributes_end - count, count);
    document->attributes.count = at->attribute_count;
}

/* Appending leaves the first child's link to the last out of date. This mends it, and says whether
 * that was needed. */
TW_INLINE bool note_last_child(tw_node_record *nodes, tw_node parent, tw_node last)
{
    tw_node *link = &nodes[nodes[parent].first_child].previous;
    bool was_stale = *link != last;
    *link = last;
    return was_stale;
}

TW_INLINE void publish_stack(tw_builder *b, const tw_tree_cursor *at)
{
    tw_slot top = (tw_slot)(at->current - b->stack.items);
    b->depth = b->depth + top - b->top;
    b->top = top;
}

/* Writes the cursor back, for an observer or for the modes. */
TW_INLINE void publish_cursor(tw_builder *b, const tw_tree_cursor *at, tw_fast_path_variant kind)
{
    publish_stack(b, at);
    note_last_child(at->nodes, at->current->node, at->last);
    for (const tw_open_element *open = at->current; open > at->floor; open--)
        if (!note_last_child(at->nodes, open[-1].node, open->node))
            break; /* it was published before, and so were those below it */
    b->document->nodes.count = at->node_count;
    if (kind == TW_UNWATCHED)
        keep_waiting_attributes(b->document, at);
    else
        b->document->attributes.count = at->attribute_count;
}

TW_INLINE tw_node next_node(tw_document *document, tw_tree_cursor *at, tw_fast_path_variant kind)
{
    /* Only an observer can have released any. */
    return is_watched(kind) && document->recycled ? tw_take_node(document)
                                                  : (tw_node)at->node_count++;
}

TW_INLINE void append_child(tw_tree_cursor *at, tw_node node, tw_node_record *record)
{
    record->parent = at->current->node;
    record->previous = at->last;
    *at->link = node;
    at->last = node;
    at->link = &record->next;
}

/* Pops an element that the fast path pushed, and so put last in the one below it. */
TW_INLINE void step_out(tw_tree_cursor *at, tw_node element, tw_node_record *record)
{
    at->current--;
    at->last = element;
    at->link = &record->next;
}

TW_INLINE void announce_closed(tw_builder *b, tw_tree_cursor *at, tw_node element,
                               tw_fast_path_variant kind)
{
    tw_node_record *record = &at->nodes[element];
    if (kind == TW_STREAMING && !b->observer.closed &&
        TW_LIKELY(at->nodes[at->current->node].first_child == element && !record->next &&
                  !record->first_child)) {
        /* An only child with no children, as nearly every element of a stream is. */
        tw_free_node(b->document, element, &at->attribute_count);
        at->link = &at->nodes[at->current->node].first_child;
        *at->link = at->last = TW_NO_NODE;
    } else if (kind == TW_STREAMING || b->observer.closed) {
        publish_cursor(b, at, kind);
        tw_announce_closed(b, element);
        at->attribute_count = b->document->attributes.count;
        find_children(at);
    }
}

TW_INLINE void announce_leaf(tw_builder *b, tw_tree_cursor *at, const tw_token *token,
                             tw_fast_path_variant kind)
{
    if (is_watched(kind) && b->observer.leaf) {
        publish_cursor(b, at, kind);
        tw_announce_leaf(b, at->current->node, token);
    }
}

TW_INLINE bool follows_text(const tw_tree_cursor *at)
{
    return at->nodes[at->last].type == TW_NODE_TEXT;
}

TW_INLINE void add_data(tw_document *document, tw_tree_cursor *at, tw_node_kind type, tw_slice data,
                        tw_span span, tw_fast_path_variant kind)
{
    tw_node node = next_node(document, at, kind);
    tw_describe_data(&at->nodes[node], type, data, span);
    append_child(at, node, &at->nodes[node]);
}

/* Whether the text may simply be inserted. If so, it has had its effect on the frameset-ok flag. */
TW_INLINE bool admit_text(tw_builder *b, const tw_tree_cursor *at, const tw_token *text,
                          tw_fast_path_variant kind)
{
    uint32_t classes = at->current->classes;
    if (TW_UNLIKELY(classes & TW_CLASS_NOT_FLOW)) {
        if (!(classes & (TW_CLASS_TABLE_PARTS | TW_CLASS_HEAD)) || text->continues ||
            !tw_is_blank(text->data))
            return false;
    } else if (TW_UNLIKELY(text->has_null || (!is_watched(kind) && text->continues))) {
        return false;
    } else if (TW_UNLIKELY(b->frameset_ok)) {
        b->frameset_ok = tw_is_blank(text->data);
    }
    return true;
}

TW_INLINE bool take_text(tw_builder *b, tw_document *document, tw_tree_cursor *at,
                         const tw_token *text, tw_fast_path_variant kind)
{
    if (!admit_text(b, at, text, kind))
        return false;
    if (kind != TW_STREAMING) {
        if (kind == TW_WATCHED && follows_text(at)) /* what lay between has been released */
            return false;
        add_data(document, at, TW_NODE_TEXT, tw_keep_string(document, text->data), text->span,
                 kind);
    }
    announce_leaf(b, at, text, kind);
    return true;
}

TW_INLINE bool take_comment(tw_builder *b, tw_document *document, tw_tree_cursor *at,
                            const tw_token *comment, tw_fast_path_variant kind)
{
    if (at->current->key == TW_TAG_TEMPLATE)
        return false;
    if (kind != TW_STREAMING)
        add_data(document, at, TW_NODE_COMMENT, tw_keep_string(document, comment->data),
                 comment->span, kind);
    announce_leaf(b, at, comment, kind);
    return true;
}

TW_INLINE bool is_plain_start_tag(const tw_open_element *current, const tw_token *tag)
{
    const tw_element_facts *facts = &tw_html_facts[tag->tag];
    uint32_t asked = TW_CLASS_NOT_FLOW | facts->parent | facts->avoid;
    if (TW_UNLIKELY((current->classes & asked) != facts->parent)) {
        bool in_head = current->classes & TW_CLASS_HEAD;
        return in_head && facts->classes & TW_CLASS_HEAD_CONTENT && facts->classes & TW_CLASS_VOID;
    }
    if (TW_UNLIKELY(tag->self_closing > ((facts->classes & TW_CLASS_VOID) != 0)))
        return false;
    return TW_LIKELY(!(current->inside & facts->rivals));
}

/* Takes as many as the record says it has. */
TW_INLINE void take_attributes(tw_document *document, tw_tree_cursor *at,
                               const tw_node_record *record, const tw_token *tag,
                               tw_fast_path_variant kind)
{
    uint32_t count = record->attribute_count;
    if (kind == TW_UNWATCHED) {
        if (TW_UNLIKELY((uintptr_t)tag->attributes != at->attributes_end))
            keep_waiting_attributes(document, at);
        at->attributes_end = (uintptr_t)tag->attributes + count * sizeof(tw_attribute);
    } else if (kind != TW_DIRECT && count > 0) {
        tw_keep_attributes(document, tw_attributes(document, record), tag->attributes, count);
    }
    at->attribute_count += count;
}

TW_INLINE void take_element(tw_builder *b, tw_tree_cursor *at, const tw_token *tag, uint32_t name,
                            tw_fast_path_variant kind, bool announces)
{
    tw_document *document = b->document;
    const tw_element_facts *facts = &tw_html_facts[tag->tag];
    uint32_t key = TW_LIKELY(tag->tag) ? name : tw_key(TW_NS_HTML, name);
    tw_node element = next_node(document, at, kind);
    tw_node_record *record = &at->nodes[element];
    bool is_observed = kind != TW_STREAMING || !b->filter || b->filter->is_observed[tag->tag];
    uint32_t attributes =
        is_observed || facts->classes & TW_CLASS_FORMATTING ? tag->attribute_count : 0;
    tw_describe_element(record, tag, name, at->attribute_count, attributes);
    take_attributes(document, at, record, tag, kind);
    bool is_void = facts->classes & TW_CLASS_VOID;
    tw_open_element *open = at->current + 1;
    open->node = element;
    open->key = key;
    open->classes = facts->classes;
    open->inside = tw_inside(at->current->inside, facts);
    append_child(at, element, record);

    if (is_watched(kind) || TW_LIKELY(!is_void)) {
        at->current = open;
        at->link = &record->first_child;
        at->last = TW_NO_NODE;
    }
    if (is_watched(kind) && announces && is_observed && b->observer.opened) {
        publish_cursor(b, at, kind);
        tw_announce_opened(b, element);
    }
    if (TW_UNLIKELY(is_void)) {
        record->flags &= ~TW_FLAG_OPEN;
        if (is_watched(kind)) {
            step_out(at, element, record);
            if (is_observed && b->observer.recovery) {
                publish_cursor(b, at, kind);
                tw_recover(b, TW_RECOVERY_VOID, element, TW_NO_NODE);
            }
            announce_closed(b, at, element, kind);
        }
    }
}

/* Of a tag without a number, these two read the name at `spelling`. */
TW_INLINE bool take_start_tag(tw_builder *b, tw_document *document, tw_tree_cursor *at,
                              const tw_token *tag, const tw_string *spelling,
                              tw_fast_path_variant kind)
{
    if (TW_UNLIKELY(!is_plain_start_tag(at->current, tag) ||
                    (kind != TW_DIRECT &&
                     at->attribute_count + tag->attribute_count > document->attributes.capacity)))
        return false;
    uint32_t name = tag->tag;
    const tw_element_facts *facts = &tw_html_facts[name];
    if (TW_UNLIKELY(b->frameset_ok) && facts->classes & TW_CLASS_ENDS_FRAMESET) {
        if (name == TW_TAG_INPUT)
            return false;
        b->frameset_ok = false;
    }
    if (TW_UNLIKELY(!name)) {
        name = tw_intern_tag(b, *spelling);
        if (!name)
            return false;
    }

    take_element(b, at, tag, name, kind, true);
    return true;
}

TW_INLINE bool take_end_tag(tw_builder *b, tw_document *document, tw_tree_cursor *at,
                            const tw_token *tag, const tw_string *spelling,
                            tw_fast_path_variant kind)
{
    const tw_open_element *open = at->current;
    tw_node element = open->node;
    tw_node_record *record = &at->nodes[element];
    if (TW_UNLIKELY(open->key != tag->tag) &&
        (tag->tag || record->tag || open->classes ||
         !tw_equal(tw_element_name(document, record), *spelling)))
        return false;
    uint16_t flags = TW_START_TAG_WRITTEN | TW_END_TAG_WRITTEN;
    note_last_child(at->nodes, element, at->last);
    if (TW_LIKELY(open != at->floor)) {
        step_out(at, element, record);
    } else if (open->classes & TW_CLASS_BUSY_END) {
        return false;
    } else {
        flags = record->flags ^ (TW_FLAG_OPEN | TW_END_TAG_WRITTEN);
        publish_stack(b, at);
        tw_unlink_open(b, b->top);
        b->settled = b->top;
        at->floor = at->current = tw_current(b);
        find_children(at);
    }
    record->flags = flags;
    record->content_end = (uint32_t)tag->span.start;
    record->end = (uint32_t)tag->span.end;
    if (is_watched(kind))
        announce_closed(b, at, element, kind);
    return true;
}

#endif
