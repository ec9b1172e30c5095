/* Selectors are matched from their start here. Each element gets a frame of bit sets, with a bit
 * for each compound that says whether the chain up to that compound matches. A combinator is then
 * one look at the parent's frame. */
#include "select/stream.h"

#include "select/element.h"
#include "select/tally.h"

/* The sets of a frame, by which elements they speak of. */
enum { SELF, SELF_OR_ANCESTOR, SIBLING_BEFORE, ANY_SIBLING_BEFORE, LAST_CHILD, ANY_CHILD, SETS };

/* The state for one selector. After its sets a frame has a cell for each test that needs one: the
 * children counted so far, or a tw_verdict. */
typedef struct track {
    const tw_selector *selector;
    bool needs_frames; /* it is more than a list of compounds that the element alone decides */
    size_t set_words;
    size_t frame_words;
    uint32_t *cell_of_slot; /* the cell's index in a frame */
    tw_verdict *defaults;   /* per slot, the verdict when no ancestor has one */
    TW_ARRAY(uint64_t) frames;
} track;

struct tw_stream_matcher {
    const tw_allocator *allocator;
    bool counts_types;
    size_t *matches;
    /* Per node. The frames and tallies cover as many as this does. */
    TW_ARRAY(bool) in_template;
    TW_ARRAY(tw_tally) child_types;
    size_t track_count;
    track tracks[];
};

/* An element being matched against one track. */
typedef struct visit {
    const track *track;
    const tw_document *document;
    const tw_node_record *element;
    uint32_t number_of_type;
    uint64_t *frame;
    uint64_t *parent;
    uint64_t *later; /* the frame of the table that it was put before, if it has a next sibling */
} visit;

static bool needs_cell(const tw_test *test)
{
    return (test->kind == TW_TEST_POSITION && !test->position.of_type) ||
           test->kind == TW_TEST_INHERITED;
}

static void set_default_language(track *t, tw_string language)
{
    for (size_t i = 0; i < t->selector->compounds.count; i++) {
        const tw_compound *compound = t->selector->compounds.items[i];
        for (uint32_t j = compound->local_count; j < compound->test_count; j++)
            if (compound->tests[j].kind == TW_TEST_INHERITED)
                t->defaults[compound->tests[j].slot] =
                    tw_default_verdict(&compound->tests[j], language);
    }
}

static bool prepare_track(tw_stream_matcher *matcher, track *t)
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
        tw_allocate_zeroed(allocator, 1, sizeof *matcher + count * sizeof(track));
    if (!matcher)
        return TW_NO_MEMORY;
    matcher->allocator = allocator;
    matcher->track_count = count;
    matcher->matches = tw_allocate_zeroed(allocator, count, sizeof *matcher->matches);
    bool ok = matcher->matches != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        matcher->tracks[i].selector = selectors[i];
        ok = prepare_track(matcher, &matcher->tracks[i]);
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
    for (size_t i = 0; i < matcher->track_count; i++) {
        tw_release(allocator, matcher->tracks[i].cell_of_slot);
        tw_release(allocator, matcher->tracks[i].defaults);
        tw_release(allocator, matcher->tracks[i].frames.items);
    }
    for (size_t i = 0; i < matcher->child_types.count; i++)
        tw_tally_free(&matcher->child_types.items[i], allocator);
    tw_release(allocator, matcher->child_types.items);
    tw_release(allocator, matcher->in_template.items);
    tw_release(allocator, matcher->matches);
    tw_release(allocator, matcher);
}

void tw_stream_matcher_reset(tw_stream_matcher *matcher)
{
    matcher->in_template.count = 0;
    for (size_t i = 0; i < matcher->track_count; i++) {
        matcher->tracks[i].frames.count = 0;
        set_default_language(&matcher->tracks[i], TW_LITERAL(""));
    }
    if (matcher->child_types.count > TW_ROOT)
        tw_tally_clear(&matcher->child_types.items[TW_ROOT], matcher->allocator);
}

/* Extends the state of each node, with zeros, to every node of the document and some more. */
static TW_NOINLINE bool cover(tw_stream_matcher *matcher, const tw_document *document)
{
    enum { SPARE = 64 };
    const tw_allocator *allocator = matcher->allocator;
    size_t extra = document->nodes.count + SPARE - matcher->in_template.count;
    for (size_t i = 0; i < matcher->track_count; i++) {
        track *t = &matcher->tracks[i];
        if (!t->needs_frames)
            continue;
        size_t words = extra * t->frame_words;
        if (!TW_ARRAY_RESERVE(allocator, &t->frames, words))
            return false;
        memset(t->frames.items + t->frames.count, 0, words * sizeof *t->frames.items);
        t->frames.count += words;
    }
    if (!TW_ARRAY_RESERVE(allocator, &matcher->in_template, extra))
        return false;
    memset(matcher->in_template.items + matcher->in_template.count, 0, extra * sizeof(bool));
    matcher->in_template.count += extra;
    while (matcher->counts_types && matcher->child_types.count < matcher->in_template.count)
        if (!TW_ARRAY_PUSH(allocator, &matcher->child_types, (tw_tally){0}))
            return false;
    return true;
}

TW_INLINE bool in_set(const track *t, const uint64_t *frame, size_t set,
                      const tw_compound *compound)
{
    return frame[set * t->set_words + compound->index / 64] >> compound->index % 64 & 1;
}

static bool frame_matches_list(const track *t, const uint64_t *frame, const tw_complex *list)
{
    for (; list; list = list->next)
        if (in_set(t, frame, SELF, list->last))
            return true;
    return false;
}

static bool visit_matches_position(const visit *v, const tw_test *test)
{
    const tw_position_test *position = &test->position;
    if (position->of_type)
        return tw_position_selects(position, v->number_of_type);
    size_t cell = v->track->cell_of_slot[test->slot];
    v->frame[cell] = 0;
    if (position->of && !frame_matches_list(v->track, v->frame, position->of))
        return false;
    bool later_counted =
        v->element->next && (!position->of || frame_matches_list(v->track, v->later, position->of));
    return tw_position_selects(position, (int64_t)++v->parent[cell] - later_counted);
}

static bool inherited_matches(const visit *v, const tw_test *test)
{
    size_t cell = v->track->cell_of_slot[test->slot];
    tw_verdict own = tw_element_verdict(v->document, v->element, test);
    v->frame[cell] = own != TW_ASK_PARENT ? own : v->parent[cell];
    return (v->frame[cell] ? v->frame[cell] : v->track->defaults[test->slot]) == TW_VERDICT_YES;
}

static bool visit_passes(const visit *v, const tw_test *test)
{
    switch (test->kind) {
    case TW_TEST_POSITION:
        return visit_matches_position(v, test);
    case TW_TEST_INHERITED:
        return inherited_matches(v, test);
    case TW_TEST_IS:
        return frame_matches_list(v->track, v->frame, test->list);
    case TW_TEST_NOT:
        return !frame_matches_list(v->track, v->frame, test->list);
    default: /* :root and :scope; the rest were refused */
        return tw_record(v->document, v->element->parent)->type == TW_NODE_DOCUMENT;
    }
}

TW_INLINE bool visit_follows_previous(const visit *v, const tw_compound *compound)
{
    switch (compound->combinator) {
    case TW_COMBINATOR_DESCENDANT:
        return in_set(v->track, v->parent, SELF_OR_ANCESTOR, compound->previous);
    case TW_COMBINATOR_CHILD:
        return in_set(v->track, v->parent, SELF, compound->previous);
    case TW_COMBINATOR_NEXT_SIBLING:
        return in_set(v->track, v->frame, SIBLING_BEFORE, compound->previous);
    default:
        return in_set(v->track, v->frame, ANY_SIBLING_BEFORE, compound->previous);
    }
}

TW_INLINE bool visit_matches_chain(const visit *v, const tw_compound *compound)
{
    /* Every contextual test runs, since the cells must be kept up whatever the outcome. */
    bool matches = true;
    for (uint32_t i = compound->local_count; i < compound->test_count; i++)
        matches &= visit_passes(v, &compound->tests[i]);
    return matches && tw_element_has_tag(v->element, compound) &&
           (!compound->previous || visit_follows_previous(v, compound)) &&
           tw_element_fits(v->document, v->element, compound);
}

static bool fill_frame(const visit *v)
{
    const tw_selector *selector = v->track->selector;
    size_t words = v->track->set_words;
    /* Where the sets about the elements before this one are, and must be brought up to date. */
    uint64_t *before =
        v->element->next ? v->later + SIBLING_BEFORE * words : v->parent + LAST_CHILD * words;
    uint64_t *any_before = before + words;
    for (size_t i = 0; i < words; i++) {
        v->frame[SELF * words + i] = 0;
        v->frame[SIBLING_BEFORE * words + i] = before[i];
        v->frame[ANY_SIBLING_BEFORE * words + i] = any_before[i];
        v->frame[LAST_CHILD * words + i] = 0;
        v->frame[ANY_CHILD * words + i] = 0;
    }
    for (size_t i = 0; i < selector->compounds.count; i++)
        if (visit_matches_chain(v, selector->compounds.items[i]))
            v->frame[SELF * words + i / 64] |= 1ULL << i % 64;
    for (size_t i = 0; i < words; i++) {
        uint64_t self = v->frame[SELF * words + i];
        v->frame[SELF_OR_ANCESTOR * words + i] = self | v->parent[SELF_OR_ANCESTOR * words + i];
        before[i] = self;
        any_before[i] |= self;
        v->parent[ANY_CHILD * words + i] |= self;
    }
    return frame_matches_list(v->track, v->frame, selector->list);
}

static TW_NOINLINE bool match_in_context(track *t, const tw_document *document, tw_node node,
                                         uint32_t number_of_type)
{
    const tw_node_record *element = tw_record(document, node);
    if (TW_UNLIKELY(element->tag == TW_TAG_META)) {
        tw_string language = tw_element_default_language(document, element);
        if (language.len > 0)
            set_default_language(t, language);
    }
    uint64_t *frames = t->frames.items;
    const visit v = {.track = t,
                     .document = document,
                     .element = element,
                     .number_of_type = number_of_type,
                     .frame = frames + node * t->frame_words,
                     .parent = frames + element->parent * t->frame_words,
                     .later = frames + element->next * t->frame_words};
    return fill_frame(&v);
}

TW_INLINE bool match_alone(const track *t, const tw_document *document,
                           const tw_node_record *element)
{
    if (!tw_is_candidate(t->selector, element))
        return false;
    for (const tw_complex *list = t->selector->list; list; list = list->next)
        if (tw_element_fits(document, element, list->last))
            return true;
    return false;
}

/* The element's number among the siblings of its type, or 0 if memory runs out. */
static TW_NOINLINE uint32_t count_type(tw_stream_matcher *matcher, const tw_document *document,
                                       tw_node node)
{
    const tw_node_record *element = tw_record(document, node);
    tw_tally *tallies = matcher->child_types.items;
    tw_tally_clear(&tallies[node], matcher->allocator);
    uint32_t *count =
        tw_tally_of_type(&tallies[element->parent], matcher->allocator, document, element);
    if (!count)
        return 0;
    *count += *count < UINT32_MAX;
    return *count;
}

tw_status tw_stream_matcher_open(tw_stream_matcher *matcher, const tw_document *document,
                                 tw_node element, tw_stream_matches *matches)
{
    *matches = (tw_stream_matches){matcher->matches, 0};
    if (TW_UNLIKELY(document->nodes.count > matcher->in_template.count) &&
        !cover(matcher, document))
        return TW_NO_MEMORY;

    const tw_node_record *record = tw_record(document, element);
    const tw_node_record *parent = tw_record(document, record->parent);
    bool in_template = TW_UNLIKELY(parent->type == TW_NODE_FRAGMENT)
                           ? parent->host != TW_NO_NODE
                           : matcher->in_template.items[record->parent];
    matcher->in_template.items[element] = in_template;
    if (TW_UNLIKELY(in_template))
        return TW_OK;

    uint32_t number_of_type = 0;
    if (matcher->counts_types && !(number_of_type = count_type(matcher, document, element)))
        return TW_NO_MEMORY;
    for (size_t i = 0; i < matcher->track_count; i++) {
        track *t = &matcher->tracks[i];
        if (t->needs_frames ? match_in_context(t, document, element, number_of_type)
                            : match_alone(t, document, record))
            matcher->matches[matches->count++] = i;
    }
    return TW_OK;
}
