/* From a page to the tables that a request asks for: extract them all by the quickest way, keep the
 * chosen ones, and resolve their links. */
#include <stdio.h>

#include "base/ascii.h"
#include "select/selector.h"
#include "tables/aria.h"
#include "tables/cache.h"
#include "tree/observe.h"

typedef struct table_finder {
    tw_tables_request request;
    const tw_allocator *allocator;
    tw_tables *tables;
    tw_buffer base_href; /* copied before `drop` can remove its element */
    tw_tables_error *error;
    tw_tables_cache *cache; /* the request's, once it is filled */
} table_finder;

/* Returns TW_LIMIT, the usual cause. */
static tw_status set_table_error(table_finder *finder, tw_limit limit, const char *message)
{
    finder->error->limit = limit;
    (void)snprintf(finder->error->message, sizeof finder->error->message, "%s", message);
    return TW_LIMIT;
}

static tw_status copy_base_href(table_finder *finder, const tw_document *document)
{
    if (finder->request.options.links)
        tw_put(&finder->base_href, tw_document_base_href(document));
    return finder->base_href.status;
}

/* ---- Choosing ---- */

/* The tables that `select` keeps, as a set of their elements. */
typedef struct selected_tables {
    const tw_document *document;
    const tw_allocator *allocator;
    tw_hash_index elements;
    bool failed;
} selected_tables;

static uint32_t hash_of_node(tw_node node)
{
    return (uint32_t)((node * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

static bool is_selected_table(const selected_tables *selected, tw_node element)
{
    uint32_t probes = 0;
    tw_node found;
    do {
        found = tw_hash_index_next(&selected->elements, hash_of_node(element), &probes);
    } while (found && found != element);
    return found != TW_NO_NODE;
}

static bool is_any_table(const tw_document *document, tw_node node)
{
    return tw_view_is_html(document, node, TW_TAG_TABLE) || tw_is_aria_table(document, node);
}

static void select_if_table(selected_tables *selected, tw_node node)
{
    if (is_any_table(selected->document, node) &&
        !tw_hash_index_add(&selected->elements, selected->allocator, hash_of_node(node), node))
        selected->failed = true;
}

/* A table that matches is kept itself. Any other match keeps the tables inside it. */
static tw_status select_tables_below(selected_tables *selected, tw_query *query, tw_node root)
{
    const tw_document *document = selected->document;
    tw_nodes matches;
    tw_status status = tw_query_all(query, root, &matches);
    for (size_t i = 0; i < matches.count;) {
        tw_node match = matches.items[i];
        bool is_table = is_any_table(document, match);
        for (tw_node node = match; node;) {
            i += i < matches.count && matches.items[i] == node; /* they are in the same order */
            select_if_table(selected, node);
            node = is_table ? TW_NO_NODE : tw_view_following(document, node, match);
        }
    }
    return status;
}

static tw_status keep_selected_tables(const table_finder *finder, const tw_document *document,
                                      tw_node root, bool *kept)
{
    tw_query *query = tw_query_new(finder->request.select, finder->allocator);
    if (!query)
        return TW_NO_MEMORY;
    tw_query_use(query, document);
    selected_tables selected = {document, finder->allocator};
    tw_status status = TW_OK;
    bool keeps_all = false;
    for (tw_node node = root; status == TW_OK && !keeps_all && node;
         node = tw_view_parent(document, node)) {
        bool matches;
        status = tw_query_matches(query, node, &matches);
        keeps_all = matches && !is_any_table(document, node);
        if (matches && node == root)
            select_if_table(&selected, node);
    }
    if (status == TW_OK && !keeps_all)
        status = select_tables_below(&selected, query, root);
    for (size_t i = 0; !keeps_all && i < finder->tables->total; i++)
        kept[i] &= is_selected_table(&selected, finder->tables->tables.items[i].info.element);
    tw_release(finder->allocator, selected.elements.slots);
    tw_query_free(query);
    return selected.failed ? TW_NO_MEMORY : status;
}

/* `document` and `root` are needed only for `select`. */
static tw_status choose_tables(table_finder *finder, const tw_document *document, tw_node root)
{
    tw_tables *all = finder->tables;
    if (all->total == 0 || (!finder->request.select && finder->request.match.len == 0))
        return TW_OK;
    bool *kept = tw_allocate(finder->allocator, all->total * sizeof *kept);
    tw_status status = kept ? tw_tables_search(all, finder->request.match, kept) : TW_NO_MEMORY;
    if (status == TW_OK && finder->request.select)
        status = keep_selected_tables(finder, document, root, kept);
    all->tables.count = 0;
    for (size_t i = 0; status == TW_OK && i < all->total; i++)
        if (kept[i])
            all->tables.items[all->tables.count++] = all->tables.items[i];
    tw_release(finder->allocator, kept);
    return status;
}

/* ---- Links ---- */

typedef struct link_resolver {
    tw_url *base;
    uint64_t max_bytes;
} link_resolver;

static tw_status resolve_cell_link(void *context, tw_string link, tw_buffer *out)
{
    const link_resolver *resolver = context;
    return out->len > resolver->max_bytes ? TW_LIMIT : tw_url_resolve(resolver->base, link, out);
}

static tw_status resolve_table_links(table_finder *finder, size_t page_len)
{
    const tw_tables_request *request = &finder->request;
    link_resolver resolver = {.max_bytes = request->max_link_bytes
                                               ? request->max_link_bytes
                                               : TW_TABLE_OUTPUT_BYTES +
                                                     TW_TABLE_OUTPUT_PER_BYTE * (uint64_t)page_len};
    tw_status status = tw_url_for_page(request->address, tw_buffer_string(&finder->base_href),
                                       &request->url, &resolver.base);
    if (status == TW_LIMIT)
        return set_table_error(finder, TW_LIMIT_NONE,
                               "its <base href> is longer than 4096 bytes (the base limit)");
    if (resolver.base)
        status = tw_tables_change_links(finder->tables, resolve_cell_link, &resolver);
    tw_url_free(resolver.base);
    return status != TW_LIMIT
               ? status
               : set_table_error(
                     finder, TW_LIMIT_OUTPUT,
                     "the links would be too long once made absolute (the output limit)");
}

/* ---- Extracting ---- */

/* For `drop`, `editable` is the same document, or NULL if there was no memory to copy it. */
static tw_status find_tables_in_tree(table_finder *finder, const tw_document *document,
                                     tw_document *editable, tw_node root)
{
    /* The styles and the base are read before `drop` can remove their elements. */
    tw_tables_cache *cache = finder->cache;
    tw_styles styles = {.allocator = finder->allocator};
    if (!cache)
        tw_read_styles_for_tables(&styles, document, &finder->request.options);
    tw_status status = cache ? finder->base_href.status : copy_base_href(finder, document);
    if (status == TW_OK && finder->request.drop) {
        tw_query *query = tw_query_new(finder->request.drop, finder->allocator);
        status = query && editable ? tw_query_remove(query, editable) : TW_NO_MEMORY;
        tw_query_free(query);
    }
    tw_tables_options options = finder->request.options;
    if (status == TW_OK)
        status = tw_tables_from_subtree(document, root,
                                        cache && !options.keep_hidden ? &cache->styles : &styles,
                                        cache ? &cache->excel : NULL, &options, &finder->tables);
    tw_styles_free(&styles);
    if (status == TW_LIMIT)
        return set_table_error(finder, TW_LIMIT_STORAGE, TW_TABLE_STORAGE_MESSAGE);
    return status == TW_OK ? choose_tables(finder, document, root) : status;
}

/* It finds nothing if XHTML lost content, since the warning about that needs the whole document. */
static tw_status find_tables_by_rows(table_finder *finder, const tw_parser_options *options,
                                     tw_string html)
{
    tw_table_parser *parser = tw_table_parser_new(options, &finder->request.options);
    tw_status status = parser && tw_table_parser_keep_tables_only(parser, finder->request.drop)
                           ? tw_table_parser_parse(parser, html.data, html.len, &finder->tables)
                           : TW_NO_MEMORY;
    if (status == TW_LIMIT)
        set_table_error(finder, tw_table_parser_limit(parser), tw_table_parser_message(parser));
    if (status == TW_OK && tw_lost_xhtml_content(tw_table_parser_document(parser), html)) {
        tw_tables_free(finder->tables);
        finder->tables = NULL;
    } else if (status == TW_OK) {
        status = copy_base_href(finder, tw_table_parser_document(parser));
    }
    tw_table_parser_free(parser);
    return status == TW_OK && finder->tables ? choose_tables(finder, NULL, TW_NO_NODE) : status;
}

/* Stops after the last table if it can. A selector may depend on the rest, as links do on a `base`.
 */
static tw_status parse_enough_for_tables(tw_parser *parser, tw_string html, size_t extent,
                                         const tw_tables_request *request)
{
    enum { SHORTEST_TAIL = 128 }; /* less is quicker to parse than to check for */
    if (html.len - extent >= SHORTEST_TAIL && !request->select && !request->drop &&
        !request->options.links) {
        tw_status status = tw_parser_parse(parser, html.data, extent);
        if (status != TW_OK || tw_tables_are_complete(tw_parser_document(parser)))
            return status;
    }
    return tw_parser_parse(parser, html.data, html.len);
}

static tw_status find_tables_in_page(table_finder *finder, tw_parser *kept_parser,
                                     const tw_parser_options *options, tw_string html)
{
    size_t extent = tw_tables_extent(html.data, html.len);
    if (extent == 0) {
        finder->tables = tw_tables_new(finder->allocator);
        return finder->tables ? TW_OK : TW_NO_MEMORY;
    }

    /* Most selectors need the whole tree, and for a small page it is the faster way. */
    enum { SMALL_PAGE = 1 << 20 };
    const tw_tables_request *request = &finder->request;
    bool needs_tree = request->select || (request->drop && !tw_needs_no_context(request->drop));
    if (!needs_tree && extent > SMALL_PAGE && !(request->drop && tw_may_have_aria_table(html))) {
        tw_status status = find_tables_by_rows(finder, options, html);
        if (status != TW_OK || finder->tables)
            return status;
    }

    tw_parser *parser = kept_parser ? kept_parser : tw_parser_new(options);
    tw_status status =
        parser ? parse_enough_for_tables(parser, html, extent, request) : TW_NO_MEMORY;
    if (status == TW_LIMIT)
        set_table_error(finder, tw_parser_limit(parser), tw_parser_message(parser));
    if (status == TW_OK)
        status = find_tables_in_tree(finder, tw_parser_document(parser), tw_parser_document(parser),
                                     TW_ROOT);
    for (size_t i = 0; status == TW_OK && i < finder->tables->tables.count; i++)
        finder->tables->tables.items[i].info.element =
            TW_NO_NODE; /* the tree is not the caller's */
    if (!kept_parser)
        tw_parser_free(parser);
    return status;
}

/* ---- The public calls ---- */

static table_finder start_finding_tables(const tw_tables_request *request, tw_tables_error *error)
{
    table_finder finder = {.error = error};
    if (request)
        finder.request = *request;
    finder.allocator = finder.base_href.allocator = finder.request.options.allocator;
    error->limit = TW_LIMIT_NONE;
    error->message[0] = '\0';
    return finder;
}

static tw_status finish_finding_tables(table_finder *finder, tw_status status, tw_string html,
                                       tw_tables **tables)
{
    if (status == TW_OK && finder->request.options.links && finder->tables->total > 0)
        status = resolve_table_links(finder, html.len);
    tw_buffer_free(&finder->base_href);
    *tables = status == TW_OK ? finder->tables : NULL;
    if (status != TW_OK) {
        tw_tables_free(finder->tables);
        if (!finder->error->message[0])
            set_table_error(finder, TW_LIMIT_NONE, tw_status_message(status));
        return status;
    }
    tw_position position = {0};
    for (size_t i = 0; finder->request.count_lines && i < (*tables)->tables.count; i++) {
        tw_table_info *info = &(*tables)->tables.items[i].info;
        position = tw_locate(html, info->offset, &position);
        info->line = position.line;
    }
    return TW_OK;
}

tw_status tw_tables_find(tw_parser *parser, const tw_parser_options *parser_options, tw_string html,
                         const tw_tables_request *request, tw_tables **tables,
                         tw_tables_error *error)
{
    table_finder finder = start_finding_tables(request, error);
    tw_string original = finder.request.original;
    const char *other_format = tw_other_table_format(original.data ? original : html, html);
    if (other_format) {
        (void)snprintf(error->message, sizeof error->message, "this is not HTML, but %s",
                       other_format);
        return finish_finding_tables(&finder, TW_INVALID_ARGUMENT, html, tables);
    }

    /* Bare rows come from `select tr`, or from a server's answer to a script. */
    tw_buffer wrapped = {.allocator = finder.allocator};
    if (tw_begins_with_table_part(html)) {
        tw_put_text(&wrapped, "<table>");
        tw_put(&wrapped, html);
        html = tw_buffer_string(&wrapped);
    }
    tw_status status = wrapped.status;
    if (status == TW_OK)
        status = find_tables_in_page(&finder, parser, parser_options, html);
    status = finish_finding_tables(&finder, status, html, tables);
    if (parser && wrapped.len > 0) /* its document must not outlive its source */
        tw_parser_reset(parser);
    tw_buffer_free(&wrapped);
    return status;
}

tw_status tw_tables_find_below(const tw_document *document, tw_node root,
                               const tw_tables_request *request, tw_tables **tables,
                               tw_tables_error *error)
{
    table_finder finder = start_finding_tables(request, error);
    finder.cache = finder.request.cache;
    if (finder.cache && tw_tables_cache_fill(finder.cache, document) != TW_OK)
        return finish_finding_tables(&finder, TW_NO_MEMORY, tw_document_source(document), tables);
    if (finder.cache && finder.request.options.links)
        tw_put(&finder.base_href, tw_buffer_string(&finder.cache->base_href));
    tw_document *copy =
        finder.request.drop ? tw_document_copy_nodes(document, finder.allocator) : NULL;
    tw_status status = find_tables_in_tree(&finder, copy ? copy : document, copy, root);
    tw_release(finder.allocator, copy);
    return finish_finding_tables(&finder, status, tw_document_source(document), tables);
}
