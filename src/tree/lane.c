/* The lane: a short way through the tokens whose rules come down to one insertion or one pop.
 * It decides from the table in elements.c, and leaves any token that is in doubt to the modes.
 *
 * What the modes record on opening an element, in the chains of the stack, the list of formatting
 * elements and the mode, they undo on closing it. The lane does neither. Only if it stops at a
 * token while elements of its own are open does tw_settle() catch up. */
#include "tokenizer/lane.h"
#include "tree/modes/modes.h"
#include "tree/skim.h"

enum { BODY_SLOT = TW_HTML_SLOT + 1 };

/* Whether nobody would learn of an element that is implied or left open. */
static bool is_unseen(const tw_builder *b)
{
    return (!b->watched || (b->filter && !b->filter->observes_frame)) && !b->observer.error &&
           !b->options.collect_errors;
}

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

/* What the lane keeps in registers, to spare each token a chain of loads through the builder. */
typedef struct cursor {
    tw_node_record *nodes;
    tw_open_element *current;
    const tw_open_element *floor; /* the innermost that is settled, or else the body */
    tw_node *link;                /* where the number of the current node's next child goes */
    tw_node last;                 /* its last child */
    size_t node_count, attribute_count;
    uintptr_t attributes_end; /* see keep_waiting_attributes() */
} cursor;

TW_INLINE void find_children(cursor *at)
{
    tw_node_record *parent = &at->nodes[at->current->node];
    at->last = at->nodes[parent->first_child].previous;
    at->link = at->last ? &at->nodes[at->last].next : &parent->first_child;
}

/* A batch's attributes mostly lie in one array. Unless an observer needs them sooner they wait,
 * and are taken in one loop: the end of a loop for each tag is hard to predict. */
TW_INLINE void keep_waiting_attributes(tw_document *document, const cursor *at)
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

TW_INLINE void publish_stack(tw_builder *b, const cursor *at)
{
    tw_slot top = (tw_slot)(at->current - b->stack.items);
    b->depth = b->depth + top - b->top;
    b->top = top;
}

/* Writes the cursor back, for an observer or for the modes. */
TW_INLINE void publish(tw_builder *b, const cursor *at, variant kind)
{
    publish_stack(b, at);
    note_last_child(at->nodes, at->current->node, at->last);
    for (const tw_open_element *open = at->current; open > at->floor; open--)
        if (!note_last_child(at->nodes, open[-1].node, open->node))
            break; /* it was published before, and so were those below it */
    b->document->nodes.count = at->node_count;
    if (kind == UNWATCHED)
        keep_waiting_attributes(b->document, at);
    else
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
    at->last = node;
    at->link = &record->next;
}

/* Pops an element that the lane pushed, and so put last in the one below it. */
TW_INLINE void step_out(cursor *at, tw_node element, tw_node_record *record)
{
    at->current--;
    at->last = element;
    at->link = &record->next;
}

TW_INLINE void announce_closed(tw_builder *b, cursor *at, tw_node element, variant kind)
{
    tw_node_record *record = &at->nodes[element];
    if (kind == STREAMING && !b->observer.closed &&
        TW_LIKELY(at->nodes[at->current->node].first_child == element && !record->next &&
                  !record->first_child)) {
        /* An only child with no children, as nearly every element of a stream is. */
        tw_free_node(b->document, element, &at->attribute_count);
        at->link = &at->nodes[at->current->node].first_child;
        *at->link = at->last = TW_NO_NODE;
    } else if (kind == STREAMING || b->observer.closed) {
        publish(b, at, kind);
        tw_announce_closed(b, element);
        at->attribute_count = b->document->attributes.count;
        find_children(at);
    }
}

TW_INLINE void announce_leaf(tw_builder *b, cursor *at, const tw_token *token, variant kind)
{
    if (kind != UNWATCHED && b->observer.leaf) {
        publish(b, at, kind);
        tw_announce_leaf(b, at->current->node, token);
    }
}

TW_INLINE bool follows_text(const cursor *at)
{
    return at->nodes[at->last].type == TW_NODE_TEXT;
}

TW_INLINE bool take_text(tw_builder *b, tw_document *document, cursor *at, const tw_token *text,
                         variant kind)
{
    uint32_t classes = at->current->classes;
    if (TW_UNLIKELY(classes & TW_CLASS_NOT_FLOW)) {
        if (!(classes & (TW_CLASS_TABLE_PARTS | TW_CLASS_HEAD)) || text->continues ||
            !tw_is_blank(text->data))
            return false;
    } else if (TW_UNLIKELY(text->has_null || (kind == UNWATCHED && text->continues))) {
        return false;
    } else if (TW_UNLIKELY(b->frameset_ok)) {
        b->frameset_ok = tw_is_blank(text->data);
    }
    if (kind != STREAMING) {
        if (kind == WATCHED && follows_text(at)) /* what lay between has been released */
            return false;
        tw_node node = new_node(document, at, kind);
        tw_describe_data(document, &at->nodes[node], TW_NODE_TEXT, text);
        append(at, node, &at->nodes[node]);
    }
    announce_leaf(b, at, text, kind);
    return true;
}

TW_INLINE bool take_comment(tw_builder *b, tw_document *document, cursor *at,
                            const tw_token *comment, variant kind)
{
    if (at->current->key == TW_TAG_TEMPLATE)
        return false;
    if (kind != STREAMING) {
        tw_node node = new_node(document, at, kind);
        tw_describe_data(document, &at->nodes[node], TW_NODE_COMMENT, comment);
        append(at, node, &at->nodes[node]);
    }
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
TW_INLINE void take_attributes(tw_document *document, cursor *at, const tw_node_record *record,
                               const tw_token *tag, variant kind)
{
    uint32_t count = record->attribute_count;
    if (kind == UNWATCHED) {
        if (TW_UNLIKELY((uintptr_t)tag->attributes != at->attributes_end))
            keep_waiting_attributes(document, at);
        at->attributes_end = (uintptr_t)tag->attributes + count * sizeof(tw_attribute);
    } else if (count > 0) {
        tw_keep_attributes(document, tw_attributes(document, record), tag->attributes, count);
    }
    at->attribute_count += count;
}

TW_INLINE void open_element(tw_builder *b, cursor *at, const tw_token *tag, uint32_t name,
                            variant kind, bool announces)
{
    tw_document *document = b->document;
    const tw_element_facts *facts = &tw_html_facts[tag->tag];
    uint32_t key = TW_LIKELY(tag->tag) ? name : tw_key(TW_NS_HTML, name);
    tw_node element = new_node(document, at, kind);
    tw_node_record *record = &at->nodes[element];
    bool is_observed = kind != STREAMING || !b->filter || b->filter->is_observed[tag->tag];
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
    append(at, element, record);

    if (kind != UNWATCHED || TW_LIKELY(!is_void)) {
        at->current = open;
        at->link = &record->first_child;
        at->last = TW_NO_NODE;
    }
    if (kind != UNWATCHED && announces && is_observed && b->observer.opened) {
        publish(b, at, kind);
        tw_announce_opened(b, element);
    }
    if (TW_UNLIKELY(is_void)) {
        record->flags &= ~TW_FLAG_OPEN;
        if (kind != UNWATCHED) {
            step_out(at, element, record);
            if (is_observed && b->observer.recovery) {
                publish(b, at, kind);
                tw_recover(b, TW_RECOVERY_VOID, element, TW_NO_NODE);
            }
            announce_closed(b, at, element, kind);
        }
    }
}

TW_INLINE bool take_start_tag(tw_builder *b, tw_document *document, cursor *at, const tw_token *tag,
                              variant kind)
{
    if (TW_UNLIKELY(!is_plain_start_tag(at->current, tag) ||
                    at->attribute_count + tag->attribute_count > document->attributes.capacity))
        return false;
    uint32_t name = tag->tag;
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
    }

    open_element(b, at, tag, name, kind, true);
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
    if (kind != UNWATCHED)
        announce_closed(b, at, element, kind);
    return true;
}

/* ---- Skimming ---- */

/* With room for all the attributes of a batch, nothing that is passed over can fail to be taken. */
TW_INLINE bool can_skim(const tw_builder *b, const cursor *at, const tw_token *first)
{
    return b->filter && !b->frameset_ok &&
           at->attribute_count + first->attribute_count + TW_BATCH_ATTRIBUTES <=
               b->document->attributes.capacity;
}

/* Gives an observed element a node that is never open. False if it must be taken as usual. */
TW_INLINE bool take_alone(tw_builder *b, cursor *at, const tw_token *tag, variant kind)
{
    tw_document *document = b->document;
    tw_node element = new_node(document, at, kind);
    tw_node_record *record = &at->nodes[element];
    tw_describe_element(record, tag, tag->tag, at->attribute_count, tag->attribute_count);
    record->flags &= ~TW_FLAG_OPEN;
    take_attributes(document, at, record, tag, kind);
    if (kind == UNWATCHED) {
        append(at, element, record);
        return true;
    }
    record->parent = at->current->node;
    document->nodes.count = at->node_count;
    bool is_taken = b->filter->offer(b->observer.context, element, tag) && !tw_failed(b);
    tw_free_node(document, element, &at->attribute_count);
    return is_taken;
}

/* Moves `*token` past what the filter lets go, and opens the elements that are then left open.
 * False if the lane must stop there. */
TW_INLINE bool skim(tw_builder *b, cursor *at, const tw_token **token, const tw_token *end,
                    variant kind)
{
    const tw_token *first = *token;
    tw_skimmed passed;
    *token = tw_skim(b->filter, at->current, first, end, &passed);
    if (*token == first)
        return true;
    /* A stream's observer hears of each in turn, and may want one opened after all. */
    for (size_t i = 0; kind == STREAMING && i < passed.observed_count; i++)
        if (TW_UNLIKELY(!take_alone(b, at, passed.observed[i], kind)))
            *token = tw_skim(b->filter, at->current, first, passed.observed[i], &passed);

    passed.open[passed.open_count] = passed.observed[passed.observed_count] = *token;
    const tw_token *const *observed = passed.observed;
    for (const tw_token *const *open = passed.open;; open++) {
        for (; kind == UNWATCHED && *observed < *open; observed++)
            take_alone(b, at, *observed, kind);
        if (*open == *token)
            return *token < end && !tw_failed(b);
        observed += *observed == *open;
        open_element(b, at, *open, (*open)->tag, kind, false);
    }
}

TW_INLINE const tw_token *run(tw_builder *b, const tw_token *token, const tw_token *end,
                              variant kind, bool may_skim)
{
    tw_document *document = b->document;
    cursor at = {.nodes = document->nodes.items,
                 .current = tw_current(b),
                 .floor = tw_at(b, b->settled ? b->settled : BODY_SLOT),
                 .node_count = document->nodes.count,
                 .attribute_count = document->attributes.count};
    find_children(&at);
    /* A run of text is one token, so only the first can have to be joined to a node. */
    if (token->type == TW_TOKEN_CHARACTER && follows_text(&at))
        return token;
    for (; token < end; token++) {
        if (may_skim && can_skim(b, &at, token) && !skim(b, &at, &token, end, kind))
            break;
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
        else if (TW_LIKELY(token->type == TW_TOKEN_END_TAG))
            taken = take_end_tag(b, document, &at, token, kind);
        else
            taken = token->type == TW_TOKEN_COMMENT && take_comment(b, document, &at, token, kind);
        if (TW_UNLIKELY(!taken))
            break;
        if (kind != UNWATCHED && b->observer.token) {
            publish(b, &at, kind);
            tw_announce_token(b, token);
        }
    }
    publish(b, &at, kind);
    return token;
}

TW_NOINLINE static const tw_token *run_watched(tw_builder *b, const tw_token *token,
                                               const tw_token *end)
{
    return run(b, token, end, WATCHED, false);
}

TW_NOINLINE static const tw_token *run_unwatched(tw_builder *b, const tw_token *token,
                                                 const tw_token *end)
{
    return run(b, token, end, UNWATCHED, false);
}

TW_NOINLINE static const tw_token *run_filtered(tw_builder *b, const tw_token *token,
                                                const tw_token *end)
{
    return run(b, token, end, UNWATCHED, true);
}

TW_NOINLINE static const tw_token *run_streaming(tw_builder *b, const tw_token *token,
                                                 const tw_token *end)
{
    return run(b, token, end, STREAMING, true);
}

/* ---- The two ends of a snippet, which cost as much as its tokens in the modes ---- */

static bool implies_body(const tw_token *token)
{
    if (token->type == TW_TOKEN_CHARACTER)
        return token->data.len > 0 && !tw_is_space(token->data.data[0]);
    /* The lane's own tags, those of head aside, are a convenient part of the tags that do. */
    return token->type == TW_TOKEN_START_TAG && !tw_is_head_content(token->tag) &&
           tw_html_facts[token->tag].parent != TW_CLASS_NOTHING;
}

/* What the modes from "initial" to "after head" come to for such a token. */
static void imply_body(tw_builder *b, uint32_t offset)
{
    tw_node_record *nodes = b->document->nodes.items;
    tw_node html = (tw_node)b->document->nodes.count;
    tw_node head = html + 1;
    tw_node body = html + 2;
    b->document->nodes.count += 3;
    tw_describe_implied(&nodes[html], TW_TAG_HTML, TW_FLAG_OPEN, offset);
    tw_describe_implied(&nodes[head], TW_TAG_HEAD, 0, offset);
    tw_describe_implied(&nodes[body], TW_TAG_BODY, TW_FLAG_OPEN, offset);
    tw_link_last(nodes, TW_ROOT, html);
    nodes[head].parent = nodes[body].parent = html;
    nodes[html].first_child = nodes[body].previous = head;
    nodes[head].next = nodes[head].previous = body;
    *tw_at(b, TW_HTML_SLOT) = (tw_open_element){
        .node = html, .key = TW_TAG_HTML, .classes = tw_html_facts[TW_TAG_HTML].classes};
    *tw_at(b, BODY_SLOT) = (tw_open_element){
        .node = body, .key = TW_TAG_BODY, .classes = tw_html_facts[TW_TAG_BODY].classes};
    b->depth = b->top = BODY_SLOT;
    b->head = head;
    b->document->quirks = TW_QUIRKS;
    b->mode = TW_MODE_IN_BODY;
}

/* The lane's own elements need no settling only to be closed by the end of the input. Says whether
 * they were all that was open. */
static bool close_unsettled(tw_builder *b, uint32_t offset)
{
    for (tw_slot slot = b->top; slot > b->settled; slot--) {
        tw_node_record *record = tw_record_at(b, slot);
        record->flags &= ~TW_FLAG_OPEN;
        record->content_end = record->end = offset;
    }
    b->depth -= b->top - b->settled;
    b->top = b->settled;
    tw_record(b->document, TW_ROOT)->end = offset;
    return b->top == 0;
}

const tw_token *tw_run_lane(tw_builder *b, const tw_token *token, const tw_token *end)
{
    if (TW_UNLIKELY(b->mode == TW_MODE_INITIAL) && is_unseen(b) &&
        b->options.max_depth >= BODY_SLOT && implies_body(token))
        imply_body(b, (uint32_t)token->span.start);
    if (!can_enter(b) ||
        (b->filter && !tw_reserve_attributes(b->document, 2 * (size_t)TW_BATCH_ATTRIBUTES)))
        return token;
    /* A token opens one element at most, so this keeps the lane within the depth limit. */
    const tw_token *last = token + tw_min((size_t)(end - token), b->options.max_depth - b->depth);
    if (b->watched && !b->lane_is_hidden)
        token = b->options.keep == TW_KEEP_OPEN_ELEMENTS ? run_streaming(b, token, last)
                                                         : run_watched(b, token, last);
    else
        token = b->filter ? run_filtered(b, token, last) : run_unwatched(b, token, last);
    if (token == end || token->type != TW_TOKEN_EOF || !is_unseen(b))
        return token;
    /* A filtered stream leaves no tree to be read, so only a `closed` callback would notice. */
    if (b->filter && b->options.keep == TW_KEEP_OPEN_ELEMENTS && !b->observer.closed)
        return token + 1;
    return token + close_unsettled(b, (uint32_t)token->span.start);
}

/* ---- Catching up ---- */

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
