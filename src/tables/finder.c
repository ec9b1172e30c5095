#include "tables/finder.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "select/selector.h"
#include "tables/extract.h"

static tw_status note_base_href(const tw_document *document, const tw_table_request *request,
                                tw_found_tables *found)
{
    if (request->extraction.links)
        tw_put(&found->base_href, tw_document_base_href(document));
    return found->base_href.status;
}

static void note_table_limit(tw_found_tables *found, tw_limit limit, const char *message)
{
    size_t len = tw_min(strlen(message), sizeof found->message - 1);
    memcpy(found->message, message, len);
    found->message[len] = '\0';
    found->limit = limit;
}

/* ---- Choosing ---- */

/* A table that matches stands for itself. Any other match stands for the tables inside it. */
static tw_status keep_selected_tables(const tw_document *document, const tw_selector *selector,
                                      const tw_found_tables *found, bool *kept)
{
    enum { MATCHES = 1, INSIDE = 2 };
    tw_query *query = tw_query_new(selector, found->allocator);
    uint8_t *marks = tw_allocate_zeroed(found->allocator, tw_view_node_count(document), 1);
    tw_nodes matches = {0};
    tw_status status = TW_NO_MEMORY;
    if (query && marks) {
        tw_query_use(query, document);
        status = tw_query_all(query, TW_ROOT, &matches);
    }
    for (size_t i = 0; i < matches.count; i++) {
        tw_node match = matches.items[i];
        if (!marks[match] && !tw_node_is(document, match, "table"))
            for (tw_node node = match; node; node = tw_view_following(document, node, match))
                marks[node] = INSIDE;
        marks[match] |= MATCHES;
    }
    for (size_t i = 0; status == TW_OK && i < tw_tables_count(found->all); i++)
        kept[i] &= marks[tw_table_describe(tw_tables_get(found->all, i))->element] != 0;
    tw_release(found->allocator, marks);
    tw_query_free(query);
    return status;
}

static tw_status choose_tables(const tw_document *document, tw_string html,
                               const tw_table_request *request, tw_found_tables *found)
{
    size_t count = tw_tables_count(found->all);
    if (count == 0)
        return TW_OK;
    /* One block holds the list, and after it whether each table is kept. */
    found->items = tw_allocate(found->allocator, count * (sizeof *found->items + sizeof(bool)));
    if (!found->items)
        return TW_NO_MEMORY;
    bool *kept = (bool *)(found->items + count);
    tw_status status = tw_tables_search(found->all, request->match, kept);
    if (status == TW_OK && request->select)
        status = keep_selected_tables(document, request->select, found, kept);

    tw_position position = {0};
    for (size_t i = 0; status == TW_OK && i < count; i++) {
        if (!kept[i])
            continue;
        const tw_table *table = tw_tables_get(found->all, i);
        if (request->counts_lines)
            position = tw_locate(html, table->info.offset, &position);
        found->items[found->count++] = (tw_found_table){table, i + 1, position.line};
    }
    return status;
}

/* ---- From a tree ---- */

static tw_status drop_before_tables(tw_document *document, const tw_table_request *request)
{
    if (!request->drop)
        return TW_OK;
    tw_query *query = tw_query_new(request->drop, request->extraction.allocator);
    tw_status status = query ? tw_query_remove(query, document) : TW_NO_MEMORY;
    tw_query_free(query);
    return status;
}

/* `document` changes only if the request drops something. */
static tw_status find_tables_in_tree(tw_document *document, tw_node root,
                                     const tw_table_request *request, tw_found_tables *found)
{
    tw_status status = note_base_href(document, request, found);
    if (status == TW_OK)
        status = drop_before_tables(document, request);
    if (status == TW_OK)
        status = tw_tables_from_subtree(document, root, &request->extraction, &found->all);
    if (status == TW_LIMIT)
        note_table_limit(found, TW_LIMIT_STORAGE, TW_TABLE_STORAGE_MESSAGE);
    return status == TW_OK ? choose_tables(document, tw_document_source(document), request, found)
                           : status;
}

static void start_finding_tables(const tw_table_request *request, tw_found_tables *found)
{
    const tw_allocator *allocator = request->extraction.allocator;
    *found = (tw_found_tables){.allocator = allocator, .base_href.allocator = allocator};
}

tw_status tw_find_tables_below(const tw_document *document, tw_node root,
                               const tw_table_request *request, tw_found_tables *found)
{
    start_finding_tables(request, found);
    if (!request->drop)
        return find_tables_in_tree((tw_document *)document, root, request, found);
    tw_document *copy = tw_document_copy_nodes(document, found->allocator);
    tw_status status = copy ? find_tables_in_tree(copy, root, request, found) : TW_NO_MEMORY;
    tw_release(found->allocator, copy);
    return status;
}

/* ---- From text ---- */

/* A selector can depend on what follows the last table, and a `base` can stand there. */
static tw_status parse_enough_for_tables(tw_parser *parser, tw_string html, size_t extent,
                                         const tw_table_request *request)
{
    enum { SHORTEST_TAIL = 128 }; /* less is quicker to parse than to check for */
    if (html.len - extent >= SHORTEST_TAIL && !request->select && !request->drop &&
        !request->extraction.links) {
        tw_status status = tw_parser_parse(parser, html.data, extent);
        if (status != TW_OK || tw_tables_are_complete(tw_parser_document(parser)))
            return status;
    }
    return tw_parser_parse(parser, html.data, html.len);
}

static tw_status find_tables_by_rows(const tw_parser_options *options, tw_string html,
                                     const tw_table_request *request, tw_found_tables *found)
{
    tw_table_parser *parser = tw_table_parser_new(options, &request->extraction);
    bool ready = parser && tw_table_parser_keep_tables_only(parser, request->drop);
    tw_status status =
        ready ? tw_table_parser_parse(parser, html.data, html.len, &found->all) : TW_NO_MEMORY;
    if (status == TW_LIMIT)
        note_table_limit(found, tw_table_parser_limit(parser), tw_table_parser_message(parser));
    if (status == TW_OK)
        status = note_base_href(tw_table_parser_document(parser), request, found);
    tw_table_parser_free(parser);
    return status == TW_OK ? choose_tables(NULL, html, request, found) : status;
}

static tw_status find_tables_in_page(tw_parser *parser, const tw_parser_options *options,
                                     tw_string html, const tw_table_request *request,
                                     tw_found_tables *found)
{
    size_t extent = tw_tables_extent(html.data, html.len);
    if (extent == 0)
        return TW_OK;

    /* Most selectors need the whole tree, and for a small page it is the faster way. */
    enum { SMALL_PAGE = 1 << 20 };
    bool needs_tree = request->select || (request->drop && !tw_needs_no_context(request->drop));
    if (!needs_tree && extent > SMALL_PAGE)
        return find_tables_by_rows(options, html, request, found);
    tw_status status = parse_enough_for_tables(parser, html, extent, request);
    if (status == TW_LIMIT)
        note_table_limit(found, tw_parser_limit(parser), tw_parser_message(parser));
    return status == TW_OK
               ? find_tables_in_tree(tw_parser_document(parser), TW_ROOT, request, found)
               : status;
}

tw_status tw_find_tables(tw_parser *parser, const tw_parser_options *options, tw_string html,
                         const tw_table_request *request, tw_found_tables *found)
{
    start_finding_tables(request, found);
    if (!tw_begins_with_table_part(html))
        return find_tables_in_page(parser, options, html, request, found);

    /* Rows from `select tr`, or from a server's answer to a script. */
    tw_buffer table = {.allocator = found->allocator};
    tw_put_text(&table, "<table>");
    tw_put(&table, html);
    tw_status status = table.status;
    if (status == TW_OK)
        status = find_tables_in_page(parser, options, tw_buffer_string(&table), request, found);
    tw_buffer_free(&table);
    return status;
}

void tw_found_tables_free(tw_found_tables *found)
{
    tw_tables_free(found->all);
    tw_release(found->allocator, found->items);
    tw_buffer_free(&found->base_href);
}
