/* The table parser: it extracts each row as it closes, and releases its nodes for reuse. */
#include "tables/aria.h"
#include "tables/context.h"
#include "tree/elements.h"
#include "tree/observe.h"

struct tw_table_parser {
    tw_parser *parser;
    tw_extractor extractor;
    tw_styles styles;
    bool has_all_styles;  /* from a first parse */
    bool has_late_styles; /* that can change rows already taken */
    size_t base_end;      /* of the latest `base` element in the source, or 0 */
    size_t table_end;     /* of the start tag of the latest table that closed, or 0 */
    size_t heading_end;   /* of the start tag of the latest heading that closed, or 0 */
    bool keeps_tables_only;
};

static bool is_in_heading(const tw_document *document, tw_node node)
{
    enum { DEEPEST = 4 };
    for (int i = 0; i < DEEPEST && (node = tw_view_parent(document, node)); i++)
        if (tw_is_heading_tag(tw_view_tag(document, node)))
            return true;
    return false;
}

/* Whether a closed element is a block that no table depends on. Only blocks are released, because
 * misnested tags can close any other element while its descendants are open. */
static bool is_block_without_tables(const tw_table_parser *parser, tw_node element, tw_tag tag)
{
    const tw_document *document = parser->extractor.reader.document;
    return (tw_html_facts[tag].classes & TW_CLASS_BLOCK_END || tag == TW_TAG_P ||
            tag == TW_TAG_LI) &&
           tw_view_start(document, element) >= tw_max(parser->table_end, parser->base_end) &&
           tw_view_start(document, element) >= parser->heading_end &&
           !tw_parser_may_be_in_table(parser->parser) && !is_in_heading(document, element);
}

/* The bound keeps the time linear, and lies far past the depth of real pages. */
static bool is_template_content(const tw_document *document, tw_node node)
{
    enum { MAX_ANCESTORS = 512 };
    for (int i = 0; i < MAX_ANCESTORS && tw_view_parent(document, node); i++)
        node = tw_view_parent(document, node);
    return node != TW_ROOT && tw_view_type(document, node) == TW_NODE_FRAGMENT;
}

static void take_styles(tw_table_parser *parser, tw_node style)
{
    tw_styles *styles = &parser->styles;
    if (parser->has_all_styles || parser->extractor.options.keep_hidden ||
        is_template_content(parser->extractor.reader.document, style))
        return;
    uint32_t known = styles->rule_count;
    tw_styles_add(styles, parser->extractor.reader.document, style);
    parser->has_late_styles |= parser->extractor.store->groups.count > 0 &&
                               (styles->rule_count > known || styles->is_unreadable);
}

static bool element_closed(void *context, tw_node element, const tw_token *token)
{
    (void)token;
    tw_table_parser *parser = context;
    tw_extractor *extractor = &parser->extractor;
    const tw_document *document = extractor->reader.document;
    tw_tag tag = tw_view_tag(document, element);
    if (tag == TW_TAG_TD || tw_view_namespace(document, element) != TW_NS_HTML)
        return false;
    if (TW_UNLIKELY(tag == TW_TAG_STYLE))
        take_styles(parser, element);
    if (!extractor->lacks_aria_tables)
        return false;
    if (tw_is_heading_tag(tag))
        parser->heading_end = tw_max(parser->heading_end, tw_view_content_start(document, element));
    if (TW_UNLIKELY(tag == TW_TAG_BASE))
        parser->base_end = tw_view_content_start(document, element);
    if (tag == TW_TAG_TABLE)
        parser->table_end = tw_max(parser->table_end, tw_view_content_start(document, element));
    if (tag != TW_TAG_TR)
        return parser->keeps_tables_only && is_block_without_tables(parser, element, tag);
    /* A row that holds a `base` stays in the tree, since every link depends on that. */
    bool holds_base = tw_view_start(document, element) < parser->base_end;
    bool taken = tw_extractor_take_row(extractor, element);
    if (extractor->status != TW_OK)
        tw_parser_stop(parser->parser);
    return taken && !holds_base;
}

tw_table_parser *tw_table_parser_new(const tw_parser_options *parser_options,
                                     const tw_tables_options *options)
{
    tw_tables_options own = options ? *options : (tw_tables_options){0};
    tw_table_parser *parser = tw_allocate(own.allocator, sizeof *parser);
    if (!parser)
        return NULL;

    tw_observer observer = {.context = parser, .closed = element_closed};
    tw_parser_options parsing = parser_options ? *parser_options : tw_parser_defaults();
    parsing.observer = &observer;
    parsing.keep = TW_KEEP_TREE; /* so that attributes and decoded text are used again too */
    parsing.collect_errors = false;
    if (!parsing.allocator)
        parsing.allocator = own.allocator;
    *parser = (tw_table_parser){.parser = tw_parser_new(&parsing), .extractor.options = own};
    parser->styles.allocator = own.allocator;
    parser->extractor.styles = &parser->styles;
    if (!parser->parser) {
        tw_release(own.allocator, parser);
        return NULL;
    }
    return parser;
}

bool tw_table_parser_keep_tables_only(tw_table_parser *parser, const tw_selector *drop)
{
    tw_extractor *extractor = &parser->extractor;
    parser->keeps_tables_only = true;
    extractor->drop = drop ? tw_query_new(drop, extractor->options.allocator) : NULL;
    if (extractor->drop)
        tw_query_use(extractor->drop, tw_parser_document(parser->parser));
    return !drop || extractor->drop;
}

void tw_table_parser_free(tw_table_parser *parser)
{
    if (!parser)
        return;
    tw_parser_free(parser->parser);
    tw_extractor_free(&parser->extractor);
    tw_styles_free(&parser->styles);
    tw_release(parser->extractor.options.allocator, parser);
}

static tw_status stream_rows(tw_table_parser *parser, const char *html, size_t len)
{
    tw_extractor *extractor = &parser->extractor;
    parser->base_end = parser->table_end = parser->heading_end = 0;
    tw_extractor_start(extractor, tw_parser_document(parser->parser));
    if (len > UINT32_MAX)
        extractor->status = TW_LIMIT;
    return extractor->status == TW_OK ? tw_parser_parse(parser->parser, html, len)
                                      : extractor->status;
}

tw_status tw_table_parser_parse(tw_table_parser *parser, const char *html, size_t len,
                                tw_tables **tables)
{
    tw_extractor *extractor = &parser->extractor;
    *tables = NULL;
    /* Any element may be part of an ARIA table, so with one nothing is released. */
    extractor->lacks_aria_tables = !tw_may_have_aria_table((tw_string){html, len});
    tw_styles_free(&parser->styles);
    parser->has_all_styles = parser->has_late_styles = false;
    tw_status status = stream_rows(parser, html, len);
    if (status == TW_OK && parser->has_late_styles && parser->styles.hiding.selectors.count > 0) {
        parser->has_all_styles = true;
        status = stream_rows(parser, html, len);
    }
    if (status == TW_OK)
        status = tw_extractor_finish(extractor, TW_ROOT, tables);
    for (size_t i = 0; *tables && i < (*tables)->tables.count; i++)
        (*tables)->tables.items[i].info.element = TW_NO_NODE;
    return extractor->status != TW_OK ? extractor->status : status;
}

tw_limit tw_table_parser_limit(const tw_table_parser *parser)
{
    return parser->extractor.status == TW_LIMIT ? TW_LIMIT_STORAGE
                                                : tw_parser_limit(parser->parser);
}

const char *tw_table_parser_message(tw_table_parser *parser)
{
    tw_status status = parser->extractor.status;
    if (status == TW_LIMIT)
        return TW_TABLE_STORAGE_MESSAGE;
    return status == TW_OK ? tw_parser_message(parser->parser) : tw_status_message(status);
}

const tw_document *tw_table_parser_document(tw_table_parser *parser)
{
    return tw_parser_document(parser->parser);
}
