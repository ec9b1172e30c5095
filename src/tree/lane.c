/* The lane: a short way through the tokens whose rules come down to one insertion or one pop.
 * It decides from the table in elements.c, and leaves any token that is in doubt to the modes.
 *
 * What the modes record on opening an element, in the chains of the stack, the list of formatting
 * elements and the mode, they undo on closing it. The lane does neither. Only if it stops at a
 * token while elements of its own are open does tw_settle() catch up. */
#include "tree/builder.h"

/* Whether the mode is the one that the current node implies, with nothing waiting. */
static bool can_enter(const tw_builder *b)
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

/* The lane is compiled once for each of these, so that none pays for the needs of another. */
typedef enum variant {
    UNWATCHED,
    WATCHED,
    STREAMING /* TW_KEEP_OPEN_ELEMENTS */
} variant;

/* What the lane keeps in registers. Finding it through the builder again for each token took a
 * third of its time. */
typedef struct cursor {
    tw_node_record *nodes;
    tw_open_element *current;
    const tw_open_element *settled;
    const tw_open_element *deepest; /* that the depth limit allows */
    tw_node *link;                  /* where the number of the current node's next child goes */
    tw_node first, last;            /* its children */
    size_t node_count, attribute_count;
} cursor;

TW_INLINE void find_children(cursor *at)
{
    tw_node_record *parent = &at->nodes[at->current->node];
    at->first = parent->first_child;
    at->last = at->nodes[at->first].previous;
    at->link = at->last ? &at->nodes[at->last].next : &parent->first_child;
}

TW_INLINE void set_depth_limit(const tw_builder *b, cursor *at)
{
    at->deepest = at->current + tw_min(b->options.max_depth - b->depth, b->stack.capacity - b->top);
}

/* Writes the cursor back, for an observer or for the modes. */
TW_INLINE void publish(tw_builder *b, const cursor *at)
{
    tw_slot top = (tw_slot)(at->current - b->stack.items);
    b->depth = b->depth + top - b->top;
    b->top = top;
    b->document->nodes.count = at->node_count;
    b->document->attributes.count = at->attribute_count;
}

TW_INLINE tw_node new_node(tw_document *document, cursor *at, variant kind)
{
    /* Only an observer can have released any. */
    return kind != UNWATCHED && document->recycled ? tw_take_node(document)
                                                   : (tw_node)at->node_count++;
}

TW_INLINE void append(cursor *at, tw_node node, tw_node_record *record)
{
    record->parent = at->current->node;
    record->previous = at->last;
    *at->link = node;
    at->first |= node & -(tw_node)!at->first; /* no branch: a first child cannot be predicted */
    at->nodes[at->first].previous = at->last = node;
    at->link = &record->next;
}

TW_INLINE void announce_closed(tw_builder *b, cursor *at, tw_node element, variant kind)
{
    tw_node_record *record = &at->nodes[element];
    if (kind == STREAMING && !b->observer.closed &&
        TW_LIKELY(at->first == element && !record->next && !record->first_child)) {
        /* An only child with no children, as nearly every element of a stream is. */
        tw_free_node(b->document, element, &at->attribute_count);
        at->link = &at->nodes[at->current->node].first_child;
        *at->link = at->first = at->last = TW_NO_NODE;
    } else if (kind == STREAMING || b->observer.closed) {
        publish(b, at);
        tw_announce_closed(b, element);
        at->attribute_count = b->document->attributes.count;
        find_children(at);
    }
}

TW_INLINE bool take_text(tw_builder *b, tw_document *document, cursor *at, const tw_token *text,
                         variant kind)
{
    uint32_t classes = at->current->classes;
    if (TW_UNLIKELY(classes & TW_CLASS_NOT_FLOW)) {
        if (!(classes & (TW_CLASS_TABLE_PARTS | TW_CLASS_HEAD)) || text->continues ||
            !tw_is_blank(text->data))
            return false;
    } else if (TW_UNLIKELY(text->has_null)) {
        return false;
    } else if (TW_UNLIKELY(b->frameset_ok)) {
        b->frameset_ok = tw_is_blank(text->data);
    }
    if (kind != STREAMING) {
        if (TW_UNLIKELY(at->nodes[at->last].type == TW_NODE_TEXT))
            return false;
        tw_node node = new_node(document, at, kind);
        tw_describe_text(document, &at->nodes[node], text);
        append(at, node, &at->nodes[node]);
    }
    if (kind != UNWATCHED && b->observer.leaf) {
        publish(b, at);
        tw_announce_leaf(b, at->current->node, text);
    }
    return true;
}

TW_INLINE bool is_plain_start_tag(const tw_open_element *current, const tw_token *tag)
{
    const tw_element_facts *facts = &tw_html_facts[tag->tag];
    uint32_t asked = TW_CLASS_NOT_FLOW | facts->parent | facts->avoid;
    if (TW_UNLIKELY((current->classes & asked) != facts->parent)) {
        bool in_head = current->classes & TW_CLASS_HEAD;
        return in_head && (tag->tag == TW_TAG_META || tag->tag == TW_TAG_LINK);
    }
    if (TW_UNLIKELY(tag->self_closing > ((facts->classes & TW_CLASS_VOID) != 0)))
        return false;
    return TW_LIKELY(!(current->inside & facts->rivals));
}

TW_INLINE bool take_start_tag(tw_builder *b, tw_document *document, cursor *at, const tw_token *tag,
                              variant kind)
{
    if (TW_UNLIKELY(!is_plain_start_tag(at->current, tag) || at->current == at->deepest ||
                    at->attribute_count + tag->attribute_count > document->attributes.capacity))
        return false;
    uint32_t name = tag->tag;
    uint32_t key = name;
    const tw_element_facts *facts = &tw_html_facts[name];
    if (TW_UNLIKELY(b->frameset_ok) && facts->classes & TW_CLASS_ENDS_FRAMESET) {
        if (name == TW_TAG_INPUT)
            return false;
        b->frameset_ok = false;
    }
    if (TW_UNLIKELY(!name)) {
        name = tw_intern_tag(b, tag);
        if (!name)
            return false;
        key = tw_key(TW_NS_HTML, name);
    }

    tw_node element = new_node(document, at, kind);
    tw_node_record *record = &at->nodes[element];
    bool is_observed = kind != STREAMING || !b->observed_tags || b->observed_tags[tag->tag];
    uint32_t attributes =
        is_observed || facts->classes & TW_CLASS_FORMATTING ? tag->attribute_count : 0;
    size_t first_attribute = at->attribute_count;
    at->attribute_count += attributes;
    tw_open_element *open = at->current + 1;
    open->node = element;
    open->key = key;
    open->classes = facts->classes;
    open->inside = tw_inside(at->current->inside, facts);
    tw_describe_element(document, record, tag, name, first_attribute, attributes);
    append(at, element, record);
    open->first_sibling = at->first;

    if (kind != UNWATCHED && is_observed && b->observer.opened) {
        at->current++;
        publish(b, at);
        tw_announce_opened(b, element);
        at->current--;
    }
    if (TW_UNLIKELY(open->classes & TW_CLASS_VOID)) {
        record->flags &= ~TW_FLAG_OPEN;
        if (kind != UNWATCHED && b->observer.recovery) {
            publish(b, at);
            tw_recover(b, TW_RECOVERY_VOID, element, TW_NO_NODE);
        }
        if (kind != UNWATCHED)
            announce_closed(b, at, element, kind);
    } else {
        at->current = open;
        at->link = &record->first_child;
        at->first = at->last = TW_NO_NODE;
    }
    return true;
}

TW_INLINE bool take_end_tag(tw_builder *b, tw_document *document, cursor *at, const tw_token *tag,
                            variant kind)
{
    const tw_open_element *open = at->current;
    tw_node element = open->node;
    tw_node_record *record = &at->nodes[element];
    if (TW_UNLIKELY(open->key != tag->tag) &&
        (record->tag || open->classes || !tw_equal(tw_element_name(document, record), tag->name)))
        return false;
    if (TW_LIKELY(open != at->settled)) {
        at->current--;
        at->first = open->first_sibling;
        at->last = element;
        at->link = &record->next;
    } else if (open->classes & TW_CLASS_BUSY_END) {
        return false;
    } else {
        publish(b, at);
        tw_unlink_open(b, b->top);
        b->settled = b->top;
        at->settled = at->current = tw_current(b);
        set_depth_limit(b, at);
        find_children(at);
    }
    record->flags ^= TW_FLAG_OPEN | TW_END_TAG_WRITTEN;
    record->content_end = (uint32_t)tag->span.start;
    record->end = (uint32_t)tag->span.end;
    if (kind != UNWATCHED)
        announce_closed(b, at, element, kind);
    return true;
}

TW_INLINE const tw_token *run(tw_builder *b, const tw_token *token, const tw_token *end,
                              variant kind)
{
    tw_document *document = b->document;
    cursor at = {.nodes = document->nodes.items,
                 .current = tw_current(b),
                 .settled = tw_at(b, b->settled),
                 .node_count = document->nodes.count,
                 .attribute_count = document->attributes.count};
    set_depth_limit(b, &at);
    find_children(&at);
    for (; token < end; token++) {
        if (kind != UNWATCHED) {
            if (TW_UNLIKELY(document->status != TW_OK))
                break;
            b->token = token;
        }
        bool taken;
        if (token->type == TW_TOKEN_CHARACTER)
            taken = take_text(b, document, &at, token, kind);
        else if (token->type == TW_TOKEN_START_TAG)
            taken = take_start_tag(b, document, &at, token, kind);
        else
            taken = token->type == TW_TOKEN_END_TAG && take_end_tag(b, document, &at, token, kind);
        if (TW_UNLIKELY(!taken))
            break;
        if (kind != UNWATCHED && b->observer.token) {
            publish(b, &at);
            tw_announce_token(b, token);
        }
    }
    publish(b, &at);
    return token;
}

TW_NOINLINE static const tw_token *run_watched(tw_builder *b, const tw_token *token,
                                               const tw_token *end)
{
    return run(b, token, end, WATCHED);
}

TW_NOINLINE static const tw_token *run_unwatched(tw_builder *b, const tw_token *token,
                                                 const tw_token *end)
{
    return run(b, token, end, UNWATCHED);
}

TW_NOINLINE static const tw_token *run_streaming(tw_builder *b, const tw_token *token,
                                                 const tw_token *end)
{
    return run(b, token, end, STREAMING);
}

const tw_token *tw_run_lane(tw_builder *b, const tw_token *token, const tw_token *end)
{
    if (!can_enter(b))
        return token;
    if (!b->watched)
        return run_unwatched(b, token, end);
    return b->options.keep == TW_KEEP_OPEN_ELEMENTS ? run_streaming(b, token, end)
                                                    : run_watched(b, token, end);
}

static tw_mode mode_inside(uint32_t classes, tw_mode otherwise)
{
    if (classes & TW_CLASS_MARKER) /* of these, the lane opens cells alone */
        return TW_MODE_IN_CELL;
    if (classes & TW_CLASS_ROW)
        return TW_MODE_IN_ROW;
    if (classes & TW_CLASS_SECTION)
        return TW_MODE_IN_TABLE_BODY;
    return classes & TW_CLASS_TABLE ? TW_MODE_IN_TABLE : otherwise;
}

void tw_settle(tw_builder *b)
{
    while (b->settled < b->top) {
        uint32_t classes = tw_at(b, ++b->settled)->classes;
        tw_chain_open(b, b->settled);
        b->work++;
        if (!(classes & TW_CLASS_BUSY_END))
            continue;
        if (classes & TW_CLASS_FORMATTING)
            tw_add_formatting(b, b->settled);
        b->formatting.markers += (classes & TW_CLASS_MARKER) != 0;
        b->mode = mode_inside(classes, b->mode);
    }
}

tw_mode tw_true_mode(const tw_builder *b)
{
    if (b->settled >= b->top)
        return b->mode;
    const tw_open_element *current = tw_current(b);
    return mode_inside(current->classes,
                       current->inside & TW_INSIDE_CELL ? TW_MODE_IN_CELL : b->mode);
}
