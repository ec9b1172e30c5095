/* The text cache. Nodes are read one by one until that has cost several readings of the document.
 * Then the whole document is read once, noting where each element's text lies in the result. */
#include "tagwise/text.h"
#include "text/reader.h"

enum { READINGS_BEFORE_INDEXING = 4, BYTES_PER_STEP = 16 };

/* An element's text is a range of the document's, after a tab for each leading empty cell. */
typedef struct text_place {
    size_t start; /* of its first text; NOT_READ until it is entered */
    size_t end;
    uint32_t tabs;
    uint32_t cells; /* its children that are cells, so far */
} text_place;

#define NOT_READ SIZE_MAX

struct tw_text_cache {
    const tw_document *document;
    bool keep_hidden;
    bool content;
    uint64_t steps_left;
    text_place *places; /* by node; NULL until indexed */
    tw_buffer text;
};

tw_text_cache *tw_text_cache_new(tw_text_kind kind, const tw_text_options *options,
                                 const tw_allocator *allocator)
{
    tw_text_cache *cache = tw_allocate(allocator, sizeof *cache);
    if (cache)
        *cache = (tw_text_cache){.keep_hidden = options && options->keep_hidden,
                                 .content = kind == TW_TEXT_CONTENT,
                                 .text.allocator = allocator};
    return cache;
}

static void forget(tw_text_cache *cache)
{
    tw_release(cache->text.allocator, cache->places);
    cache->places = NULL;
    tw_buffer_free(&cache->text);
}

void tw_text_cache_free(tw_text_cache *cache)
{
    if (!cache)
        return;
    forget(cache);
    tw_release(cache->text.allocator, cache);
}

void tw_text_cache_use(tw_text_cache *cache, const tw_document *document)
{
    forget(cache);
    cache->document = document;
    cache->steps_left =
        READINGS_BEFORE_INDEXING * ((uint64_t)tw_view_node_count(document) +
                                    tw_document_source(document).len / BYTES_PER_STEP);
}

static void index_content(tw_text_cache *cache)
{
    const tw_document *document = cache->document;
    for (tw_walk walk = {.root = TW_ROOT, .node = TW_ROOT}; walk.node;
         tw_walk_next(document, &walk)) {
        if (walk.leaving) {
            cache->places[walk.node].end = cache->text.len;
            continue;
        }
        cache->places[walk.node].start = cache->text.len;
        if (tw_view_type(document, walk.node) == TW_NODE_TEXT)
            tw_put(&cache->text, tw_view_data(document, walk.node));
    }
}

/* Records `start` as the first text of `node` and of its nearest ancestors, `count` in all. */
static void note_first_text(tw_text_cache *cache, tw_node node, size_t count, size_t start)
{
    const tw_document *document = cache->document;
    uint32_t tabs = 0;
    for (; count > 0; count--) {
        bool is_cell = tw_view_is_html(document, node, TW_TAG_TD) ||
                       tw_view_is_html(document, node, TW_TAG_TH);
        if (is_cell || tw_view_is_html(document, node, TW_TAG_CAPTION))
            tabs = 0;
        cache->places[node].start = start;
        cache->places[node].tabs = tabs;
        node = tw_view_parent(document, node);
        if (is_cell)
            tabs = cache->places[node].cells;
    }
}

/* Indexes `root` and its descendants, except for those that the reader leaves out. */
static void index_readable(tw_text_cache *cache, tw_text_reader *reader, tw_node root)
{
    tw_text_reader_start(reader, root, tw_is_in_pre(cache->document, root));
    size_t without_text = 0; /* of the open elements, innermost first */
    tw_node innermost = TW_NO_NODE;
    do {
        if (reader->flow.first_text != TW_NO_TEXT) {
            note_first_text(cache, innermost, without_text, reader->flow.first_text);
            reader->flow.first_text = TW_NO_TEXT;
            without_text = 0;
        }
        text_place *own = &cache->places[reader->node];
        if (!reader->leaving) {
            own->start = 0;
            innermost = reader->node;
            without_text++;
        } else if (reader->node == innermost) { /* and not one that was left out */
            innermost = tw_view_parent(cache->document, innermost);
            if (without_text > 0)
                without_text--;
            else
                own->end = cache->text.len;
            cache->places[innermost].cells += reader->role == TW_ROLE_CELL;
        }
    } while (tw_text_reader_next(reader));
}

static tw_status index_document(tw_text_cache *cache)
{
    const tw_document *document = cache->document;
    cache->places =
        tw_allocate_zeroed(cache->text.allocator, tw_view_node_count(document), sizeof(text_place));
    if (!cache->places)
        return TW_NO_MEMORY;
    for (size_t i = 0; i < tw_view_node_count(document); i++)
        cache->places[i].start = NOT_READ;

    if (cache->content) {
        index_content(cache);
    } else {
        tw_text_reader reader = {.document = document,
                                 .keep_hidden = cache->keep_hidden,
                                 .pauses_everywhere = true,
                                 .flow.out = &cache->text};
        for (tw_node node = TW_ROOT; node; node = tw_view_following(document, node, TW_ROOT))
            if (cache->places[node].start == NOT_READ &&
                tw_view_type(document, node) == TW_NODE_ELEMENT)
                index_readable(cache, &reader, node);
        tw_text_reader_free(&reader);
    }
    tw_status status = cache->text.status;
    if (status != TW_OK)
        forget(cache);
    return status;
}

/* Takes the cost of reading `top` directly from `steps_left`, if that is enough. */
static bool can_afford(tw_text_cache *cache, tw_node top)
{
    const tw_document *document = cache->document;
    uint64_t steps = 0;
    for (tw_node node = top; node; node = tw_view_following(document, node, top), steps++)
        if (tw_view_type(document, node) == TW_NODE_TEXT)
            steps += tw_view_data(document, node).len / BYTES_PER_STEP;
    bool affordable = steps <= cache->steps_left;
    cache->steps_left -= affordable ? steps : 0;
    return affordable;
}

tw_status tw_text_cache_read(tw_text_cache *cache, tw_node node, tw_buffer *out)
{
    if (!cache->places && !can_afford(cache, node) && index_document(cache) != TW_OK)
        return TW_NO_MEMORY;

    if (!cache->places || cache->places[node].start == NOT_READ ||
        tw_view_type(cache->document, node) != TW_NODE_ELEMENT ||
        tw_view_contents(cache->document, node))
        return cache->content ? tw_node_text_content(cache->document, node, out)
                              : tw_node_text(cache->document, node,
                                             &(tw_text_options){cache->keep_hidden}, out);
    const text_place *own = &cache->places[node];
    for (uint32_t i = 0; i < own->tabs; i++)
        tw_put_byte(out, '\t');
    if (own->end > own->start)
        tw_put(out, (tw_string){cache->text.data + own->start, own->end - own->start});
    return out->status;
}
