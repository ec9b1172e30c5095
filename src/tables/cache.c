/* After an edit, the cache is kept unless a `style` or `base` element has changed. Nodes are only
 * ever added to a document, so just the new ones are searched for more of those. */
#include "tables/cache.h"

#include "base/hash.h"

tw_tables_cache *tw_tables_cache_new(const tw_allocator *allocator)
{
    tw_tables_cache *cache = tw_allocate(allocator, sizeof *cache);
    if (cache)
        *cache = (tw_tables_cache){.allocator = allocator,
                                   .styles.allocator = allocator,
                                   .base_href.allocator = allocator};
    return cache;
}

static void empty_tables_cache(tw_tables_cache *cache)
{
    tw_styles_free(&cache->styles);
    tw_excel_styles_free(&cache->excel);
    tw_buffer_free(&cache->base_href);
    cache->base_href = (tw_buffer){.allocator = cache->allocator};
}

void tw_tables_cache_free(tw_tables_cache *cache)
{
    if (!cache)
        return;
    empty_tables_cache(cache);
    tw_release(cache->allocator, cache->sources.items);
    tw_release(cache->allocator, cache);
}

void tw_tables_cache_note_edit(tw_tables_cache *cache)
{
    cache->is_checked = false;
}

static uint64_t mix_number(uint64_t hash, uint64_t number)
{
    return tw_hash(hash, (tw_string){(const char *)&number, sizeof number});
}

/* An edit never writes over text, so its address stands for it. */
static uint64_t fingerprint_of_source(const tw_document *document, tw_node element, uint64_t hash)
{
    hash = mix_number(hash, tw_view_tag(document, element));
    hash = mix_number(hash, tw_view_previous(document, element));
    for (tw_node node = element; node; node = tw_view_parent(document, node))
        hash = mix_number(hash, node);
    for (uint32_t i = 0; i < tw_view_attribute_count(document, element); i++) {
        hash = tw_hash(hash, tw_view_attribute_name(document, element, i));
        hash = tw_hash(hash, tw_view_attribute_value(document, element, i));
    }
    for (tw_node node = tw_view_first_child(document, element); node;
         node = tw_view_next(document, node)) {
        if (tw_view_type(document, node) != TW_NODE_TEXT)
            continue;
        tw_string text = tw_view_data(document, node);
        hash = mix_number(mix_number(hash, (uintptr_t)text.data), text.len);
    }
    return hash;
}

tw_status tw_tables_cache_fill(tw_tables_cache *cache, const tw_document *document)
{
    cache->is_filled &= cache->styles.status == TW_OK;
    if (cache->is_checked && cache->is_filled)
        return TW_OK;
    for (; cache->nodes_seen < tw_view_node_count(document); cache->nodes_seen++) {
        tw_node node = (tw_node)cache->nodes_seen;
        tw_tag tag = tw_view_tag(document, node);
        if ((tag == TW_TAG_STYLE || tag == TW_TAG_BASE) &&
            !TW_ARRAY_PUSH(cache->allocator, &cache->sources, node))
            return TW_NO_MEMORY;
    }
    uint64_t fingerprint = (uintptr_t)cache;
    for (size_t i = 0; i < cache->sources.count; i++)
        fingerprint = fingerprint_of_source(document, cache->sources.items[i], fingerprint);

    if (!cache->is_filled || fingerprint != cache->fingerprint) {
        empty_tables_cache(cache);
        if (cache->sources.count > 0) {
            tw_styles_add_all(&cache->styles, document);
            tw_put(&cache->base_href, tw_document_base_href(document));
        }
        tw_excel_styles_read(&cache->excel, document, cache->allocator);
    }
    cache->fingerprint = fingerprint;
    cache->is_checked = true;
    cache->is_filled =
        cache->styles.status == TW_OK && cache->base_href.status == TW_OK && cache->excel.is_read;
    return cache->is_filled ? TW_OK : TW_NO_MEMORY;
}
