/* Extraction while parsing: each row is taken when it closes, and its nodes are used again. */
#include "tree/parser.h"
#include "tables/extract.h"

struct tw_table_parser {
    tw_parser *parser;
    tw_extractor extractor;
    size_t base_end;  /* of the latest `base` element in the source, or 0 */
    size_t table_end; /* of the start tag of the latest table that closed, or 0 */
    bool drops_prose;
};

/* Whether a block that has closed has no bearing on any table. The descendants of such a block
 * have closed too, which misnesting does not promise for other elements. */
static bool is_mere_prose(const tw_table_parser *parser, const tw_node_record *element)
{
    return element->ns == TW_NS_HTML &&
           (tw_html_facts[element->tag].classes & TW_CLASS_BLOCK_END || element->tag == TW_TAG_P ||
            element->tag == TW_TAG_LI) &&
           element->start >= tw_max(parser->table_end, parser->base_end) &&
           !tw_parser_may_be_in_table(parser->parser);
}

static bool element_closed(void *context, tw_node element, const tw_token *token)
{
    (void)token;
    tw_table_parser *parser = context;
    tw_extractor *extractor = &parser->extractor;
    const tw_node_record *record = tw_record(extractor->reader.document, element);
    if (TW_UNLIKELY(tw_is_html(record, TW_TAG_BASE)))
        parser->base_end = record->content_start;
    if (tw_is_html(record, TW_TAG_TABLE))
        parser->table_end = tw_max(parser->table_end, record->content_start);
    if (!tw_is_html(record, TW_TAG_TR))
        return parser->drops_prose && is_mere_prose(parser, record);
    bool holds_base = record->start < parser->base_end; /* which bears on every link */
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
    if (!parser->parser) {
        tw_release(own.allocator, parser);
        return NULL;
    }
    return parser;
}

bool tw_table_parser_drop(tw_table_parser *parser, const tw_selector *selector)
{
    const tw_allocator *allocator = parser->extractor.options.allocator;
    tw_dropper *dropper = &parser->extractor.dropper;
    *dropper = (tw_dropper){tw_query_new(selector, allocator), tw_parser_document(parser->parser),
                            allocator};
    if (dropper->query)
        tw_query_use(dropper->query, dropper->document);
    return dropper->query != NULL;
}

void tw_table_parser_drop_prose(tw_table_parser *parser)
{
    parser->drops_prose = true;
}

void tw_table_parser_free(tw_table_parser *parser)
{
    if (!parser)
        return;
    tw_parser_free(parser->parser);
    tw_extractor_free(&parser->extractor);
    tw_release(parser->extractor.options.allocator, parser);
}

tw_status tw_table_parser_parse(tw_table_parser *parser, const char *html, size_t len,
                                tw_tables **tables)
{
    tw_extractor *extractor = &parser->extractor;
    *tables = NULL;
    parser->base_end = parser->table_end = 0;
    tw_extractor_start(extractor, tw_parser_document(parser->parser));
    if (len > UINT32_MAX)
        extractor->status = TW_LIMIT;
    tw_status status = extractor->status;
    if (status == TW_OK)
        status = tw_parser_parse(parser->parser, html, len);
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
