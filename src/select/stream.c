/* The stream matcher works from left to right. Each element gets a frame of bit sets, with a bit
 * for each compound that says whether the chain up to that compound matches. A combinator is then
 * one look at the parent's frame. */
#include "select/stream.h"

#include "select/counters.h"
#include "select/element.h"

/* The bit sets of a frame, named after the elements whose matches they record. */
enum { SELF, SELF_OR_ANCESTOR, SIBLING_BEFORE, ANY_SIBLING_BEFORE, LAST_CHILD, ANY_CHILD, SETS };

/* The state for one selector. After its sets a frame has a cell for each test that needs one: the
 * children counted so far, or a tw_answer. */
typedef struct selector_state {
    const tw_selector *selector;
    bool needs_frames; /* it has a combinator, or a test that is not local */
    size_t set_words;
    size_t frame_words;
    uint32_t *cell_of_slot; /* the cell's index in a frame */
    tw_answer *defaults;    /* per slot, the answer when no ancestor has one */
    TW_ARRAY(uint64_t) frames;
} selector_state;

struct tw_stream_matcher {
    const tw_allocator *allocator;
    bool counts_types;
    size_t *matches;
    size_t node_count; /* the frames and the counters have this many entries */
    TW_ARRAY(tw_counters) child_types;
    size_t state_count;
    selector_state states[];
};

/* An element being matched against one selector_state. */
typedef struct element_match {
    const selector_state *state;
    const tw_document *document;
    tw_node element;
    uint32_t number_of_type;
    uint64_t *frame;
    uint64_t *parent;
    uint64_t *later; /* its next sibling's frame: the table, if it was foster parented */
} element_match;

/* The parent, or the template among whose contents the element is. */
TW_INLINE tw_node written_parent(const tw_document *document, tw_node element)
{
    tw_node parent = tw_view_parent(document, element);
    bool is_contents = tw_view_type(document, parent) == TW_NODE_FRAGMENT && parent != TW_ROOT;
    return TW_UNLIKELY(is_contents) ? tw_view_parent_or_host(document, parent) : parent;
}

static bool needs_cell(const tw_test *test)
{
    return (test->kind == TW_TEST_POSITION && !test->position.of_type) ||
           test->kind == TW_TEST_INHERITED;
}

static void set_default_language(selector_state *t, tw_string language)
{
    for (size_t i = 0; i < t->selector->compounds.count; i++) {
        const tw_compound *compound = t->selector->compounds.items[i];
        for (uint32_t j = compound->local_count; j < compound->test_count; j++)
            if (compound->tests[j].kind == TW_TEST_INHERITED)
                t->defaults[compound->tests[j].slot] =
                    tw_default_answer(&compound->tests[j], language);
    }
}

static bool prepare_selector_state(tw_stream_matcher *matcher, selector_state *t)
{
    const tw_selector *selector = t->selector;
    size_t slots = selector->slots.count;
    t->cell_of_slot = tw_allocate_zeroed(matcher->allocator, slots, sizeof *t->cell_of_slot);
    t->defaults = tw_allocate_zeroed(matcher->allocator, slots, sizeof *t->defaults);
    if (!t->cell_of_slot || !t->defaults)
        return false;
    t->set_words = (selector->compounds.count + 63) / 64;
    t->frame_words = SETS * t->set_words;
    for (size_t i = 0; i < selector->compounds.count; i++) {
        const tw_compound *compound = selector->compounds.items[i];
        t->needs_frames |= compound->previous || compound->test_count > compound->local_count;
        for (uint32_t j = compound->local_count; j < compound->test_count; j++) {
            const tw_test *test = &compound->tests[j];
            matcher->counts_types |= test->kind == TW_TEST_POSITION && test->position.of_type;
            if (needs_cell(test))
                t->cell_of_slot[test->slot] = (uint32_t)t->frame_words++;
        }
    }
    return true;
}

tw_status tw_stream_matcher_new(const tw_selector *const *selectors, size_t count,
                                const tw_allocator *allocator, tw_stream_matcher **result)
{
    *result = NULL;
    for (size_t i = 0; i < count; i++)
        if (tw_selector_looks_ahead(selectors[i], NULL))
            return TW_INVALID_ARGUMENT;
    tw_stream_matcher *matcher =
        tw_allocate_zeroed(allocator, 1, sizeof *matcher + count * sizeof(selector_state));
    if (!matcher)
        return TW_NO_MEMORY;
    matcher->allocator = allocator;
    matcher->state_count = count;
    matcher->matches = tw_allocate_zeroed(allocator, count, sizeof *matcher->matches);
    bool ok = matcher->matches != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        matcher->states[i].selector = selectors[i];
        ok = prepare_selector_state(matcher, &matcher->states[i]);
    }
    if (!ok) {
        tw_stream_matcher_free(matcher);
        return TW_NO_MEMORY;
    }
    tw_stream_matcher_reset(matcher);
    *result = matcher;
    return TW_OK;
}

void tw_stream_matcher_free(tw_stream_matcher *matcher)
{
    if (!matcher)
        return;
    const tw_allocator *allocator = matcher->allocator;
    for (size_t i = 0; i < matcher->state_count; i++) {
        tw_release(allocator, matcher->states[i].cell_of_slot);
        tw_release(allocator, matcher->states[i].defaults);
        tw_release(allocator, matcher->states[i].frames.items);
    }
    for (size_t i = 0; i < matcher->child_types.count; i++)
        tw_counters_free(&matcher->child_types.items[i], allocator);
    tw_release(allocator, matcher->child_types.items);
    tw_release(allocator, matcher->matches);
    tw_release(allocator, matcher);
}

void tw_stream_matcher_reset(tw_stream_matcher *matcher)
{
    matcher->node_count = 0;
    for (size_t i = 0; i < matcher->state_count; i++) {
        matcher->states[i].frames.count = 0;
        set_default_language(&matcher->states[i], TW_LITERAL(""));
    }
    if (matcher->child_types.count > TW_ROOT)
        tw_counters_clear(&matcher->child_types.items[TW_ROOT], matcher->allocator);
}

/* Grows the per-node arrays, with zeros, to the document's node count and a little more. */
static TW_NOINLINE bool grow_node_state(tw_stream_matcher *matcher, const tw_document *document)
{
    enum { SPARE = 64 };
    const tw_allocator *allocator = matcher->allocator;
    size_t extra = tw_view_node_count(document) + SPARE - matcher->node_count;
    for (size_t i = 0; i < matcher->state_count; i++) {
        selector_state *t = &matcher->states[i];
        if (!t->needs_frames)
            continue;
        size_t words = extra * t->frame_words;
        if (!TW_ARRAY_RESERVE(allocator, &t->frames, words))
            return false;
        memset(t->frames.items + t->frames.count, 0, words * sizeof *t->frames.items);
        t->frames.count += words;
    }
    matcher->node_count += extra;
    while (matcher->counts_types && matcher->child_types.count < matcher->node_count)
        if (!TW_ARRAY_PUSH(allocator, &matcher->child_types, (tw_counters){0}))
            return false;
    return true;
}

TW_INLINE bool in_set(const selector_state *t, const uint64_t *frame, size_t set,
                      const tw_compound *compound)
{
    return frame[set * t->set_words + compound->index / 64] >> compound->index % 64 & 1;
}

static bool frame_matches_list(const selector_state *t, const uint64_t *frame,
                               const tw_complex *list)
{
    for (; list; list = list->next)
        if (in_set(t, frame, SELF, list->last))
            return true;
    return false;
}

static bool stream_position_matches(const element_match *v, const tw_test *test)
{
    const tw_position_test *position = &test->position;
    if (position->of_type)
        return tw_position_selects(position, v->number_of_type);
    size_t cell = v->state->cell_of_slot[test->slot];
    v->frame[cell] = 0;
    if (position->of && !frame_matches_list(v->state, v->frame, position->of))
        return false;
    bool later_counted = tw_view_next(v->document, v->element) &&
                         (!position->of || frame_matches_list(v->state, v->later, position->of));
    return tw_position_selects(position, (int64_t)++v->parent[cell] - later_counted);
}

static bool inherited_matches(const element_match *v, const tw_test *test)
{
    size_t cell = v->state->cell_of_slot[test->slot];
    tw_answer own = tw_own_answer(v->document, v->element, test);
    v->frame[cell] = own != TW_ANSWER_INHERIT ? own : v->parent[cell];
    return (v->frame[cell] ? v->frame[cell] : v->state->defaults[test->slot]) == TW_ANSWER_YES;
}

static bool stream_test_passes(const element_match *v, const tw_test *test)
{
    switch (test->kind) {
    case TW_TEST_POSITION:
        return stream_position_matches(v, test);
    case TW_TEST_INHERITED:
        return inherited_matches(v, test);
    case TW_TEST_IS:
        return frame_matches_list(v->state, v->frame, test->list);
    case TW_TEST_NOT:
        return !frame_matches_list(v->state, v->frame, test->list);
    default: /* :root and :scope; the rest were refused */
        return tw_view_type(v->document, tw_view_parent(v->document, v->element)) ==
               TW_NODE_DOCUMENT;
    }
}

TW_INLINE bool stream_combinator_matches(const element_match *v, const tw_compound *compound)
{
    switch (compound->combinator) {
    case TW_COMBINATOR_DESCENDANT:
        return in_set(v->state, v->parent, SELF_OR_ANCESTOR, compound->previous);
    case TW_COMBINATOR_CHILD:
        return in_set(v->state, v->parent, SELF, compound->previous);
    case TW_COMBINATOR_NEXT_SIBLING:
        return in_set(v->state, v->frame, SIBLING_BEFORE, compound->previous);
    default:
        return in_set(v->state, v->frame, ANY_SIBLING_BEFORE, compound->previous);
    }
}

TW_INLINE bool stream_chain_matches(const element_match *v, const tw_compound *compound)
{
    /* Every contextual test runs, since its cell must be updated whatever the outcome. */
    bool matches = true;
    for (uint32_t i = compound->local_count; i < compound->test_count; i++)
        matches &= stream_test_passes(v, &compound->tests[i]);
    return matches && tw_element_has_tag(v->document, v->element, compound) &&
           (!compound->previous || stream_combinator_matches(v, compound)) &&
           tw_matches_locally(v->document, v->element, compound);
}

static bool fill_frame(const element_match *v)
{
    const tw_selector *selector = v->state->selector;
    size_t words = v->state->set_words;
    /* The sets that describe this element's earlier siblings. They are updated below. */
    uint64_t *before = tw_view_next(v->document, v->element) ? v->later + SIBLING_BEFORE * words
                                                             : v->parent + LAST_CHILD * words;
    uint64_t *any_before = before + words;
    for (size_t i = 0; i < words; i++) {
        v->frame[SELF * words + i] = 0;
        v->frame[SIBLING_BEFORE * words + i] = before[i];
        v->frame[ANY_SIBLING_BEFORE * words + i] = any_before[i];
        v->frame[LAST_CHILD * words + i] = 0;
        v->frame[ANY_CHILD * words + i] = 0;
    }
    for (size_t i = 0; i < selector->compounds.count; i++)
        if (stream_chain_matches(v, selector->compounds.items[i]))
            v->frame[SELF * words + i / 64] |= 1ULL << i % 64;
    for (size_t i = 0; i < words; i++) {
        uint64_t self = v->frame[SELF * words + i];
        v->frame[SELF_OR_ANCESTOR * words + i] = self | v->parent[SELF_OR_ANCESTOR * words + i];
        before[i] = self;
        any_before[i] |= self;
        v->parent[ANY_CHILD * words + i] |= self;
    }
    return frame_matches_list(v->state, v->frame, selector->list);
}

static TW_NOINLINE bool match_in_context(selector_state *t, const tw_document *document,
                                         tw_node element, uint32_t number_of_type)
{
    if (TW_UNLIKELY(tw_view_tag(document, element) == TW_TAG_META)) {
        tw_string language = tw_element_default_language(document, element);
        if (language.len > 0)
            set_default_language(t, language);
    }
    uint64_t *frames = t->frames.items;
    const element_match v = {.state = t,
                             .document = document,
                             .element = element,
                             .number_of_type = number_of_type,
                             .frame = frames + element * t->frame_words,
                             .parent = frames + written_parent(document, element) * t->frame_words,
                             .later = frames + tw_view_next(document, element) * t->frame_words};
    return fill_frame(&v);
}

TW_INLINE bool match_locally(const selector_state *t, const tw_document *document, tw_node element)
{
    if (!tw_is_candidate(t->selector, document, element))
        return false;
    for (const tw_complex *list = t->selector->list; list; list = list->next)
        if (tw_matches_locally(document, element, list->last))
            return true;
    return false;
}

/* The element's number among the siblings of its type, or 0 if memory runs out. */
static TW_NOINLINE uint32_t count_type(tw_stream_matcher *matcher, const tw_document *document,
                                       tw_node element)
{
    tw_counters *counters = matcher->child_types.items;
    tw_counters_clear(&counters[element], matcher->allocator);
    uint32_t *count = tw_counter_for_type(&counters[written_parent(document, element)],
                                          matcher->allocator, document, element);
    if (!count)
        return 0;
    *count += *count < UINT32_MAX;
    return *count;
}

tw_status tw_stream_matcher_open(tw_stream_matcher *matcher, const tw_document *document,
                                 tw_node element, tw_stream_matches *matches)
{
    *matches = (tw_stream_matches){matcher->matches, 0};
    if (TW_UNLIKELY(tw_view_node_count(document) > matcher->node_count) &&
        !grow_node_state(matcher, document))
        return TW_NO_MEMORY;

    uint32_t number_of_type = 0;
    if (matcher->counts_types && !(number_of_type = count_type(matcher, document, element)))
        return TW_NO_MEMORY;
    for (size_t i = 0; i < matcher->state_count; i++) {
        selector_state *t = &matcher->states[i];
        if (t->needs_frames ? match_in_context(t, document, element, number_of_type)
                            : match_locally(t, document, element))
            matcher->matches[matches->count++] = i;
    }
    return TW_OK;
}
