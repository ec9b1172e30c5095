#include "fix/fingerprint.h"

#include "base/hash.h"

static uint64_t hash_number(uint64_t hash, uint32_t number)
{
    return tw_hash(hash, (tw_string){(const char *)&number, sizeof number});
}

static uint64_t hash_node(uint64_t hash, const tw_document *document, tw_node node)
{
    tw_node_kind type = tw_view_type(document, node);
    hash = tw_hash(hash_number(hash, type), tw_node_name(document, node));
    if (type == TW_NODE_DOCTYPE)
        return tw_hash(tw_hash(hash, tw_doctype_public_id(document, node)),
                       tw_doctype_system_id(document, node));
    if (type != TW_NODE_ELEMENT)
        return tw_hash(hash, tw_node_data(document, node));
    uint32_t count = tw_view_attribute_count(document, node);
    hash = hash_number(hash_number(hash, tw_view_namespace(document, node)), count);
    for (uint32_t i = 0; i < count; i++)
        hash = tw_hash(tw_hash(hash, tw_view_attribute_name(document, node, i)),
                       tw_view_attribute_value(document, node, i));
    return hash;
}

/* The nodes in order, each with its depth, determine the tree. */
static uint64_t hash_tree(uint64_t hash, const tw_document *document)
{
    hash = hash_number(hash, tw_view_quirks(document));
    uint32_t depth = 0;
    for (tw_node node = TW_ROOT; node;) {
        hash = hash_node(hash_number(hash, depth), document, node);
        tw_node contents = tw_view_contents(document, node);
        tw_node next = contents ? contents : tw_view_first_child(document, node);
        depth += next != TW_NO_NODE;
        while (!next && node) {
            next = tw_view_next(document, node);
            depth -= !next;
            node = tw_view_parent_or_host(document, node);
        }
        node = next;
    }
    return hash;
}

void tw_fingerprint_pass(tw_fingerprint *print, const tw_parse_notes *notes)
{
    /* A plain page is read as tw_fingerprint_source() reads it. */
    if (notes->page.context != TW_AS_PAGE || notes->check->text.data != notes->check->source.data)
        print->hash = hash_tree(print->hash, notes->document);
}

static tw_status add_page(tw_fingerprint *print, const tw_lint_check *check, bool scripting)
{
    tw_parser **parser = &print->parsers[scripting];
    if (!*parser) {
        tw_parser_options options = check->options.parser;
        options.scripting = scripting;
        options.collect_errors = false;
        options.keep = TW_KEEP_ALL;
        options.observer = NULL;
        *parser = tw_parser_new(&options);
    }
    tw_status status =
        *parser ? tw_parser_parse(*parser, check->source.data, check->source.len) : TW_NO_MEMORY;
    if (status == TW_OK)
        print->hash = hash_tree(print->hash, tw_parser_document(*parser));
    return status;
}

tw_status tw_fingerprint_source(tw_fingerprint *print, const tw_lint_check *check)
{
    /* Deleting a tag could bring the halves of a delimiter together. */
    tw_string source = check->source;
    print->hash = hash_number(print->hash, tw_template_detect(NULL, source.data, source.len));
    for (size_t i = 0; i < check->outline.tags.count; i++) {
        tw_template_tag tag = check->outline.tags.items[i];
        print->hash = tw_hash(print->hash, tw_between(source, tag.start, tag.end));
    }
    tw_status status = add_page(print, check, false);
    /* Scripting changes only how that element is read. */
    if (status == TW_OK && tw_find_text(source, 0, "<noscript") < source.len)
        status = add_page(print, check, true);
    return status;
}

void tw_fingerprint_free(tw_fingerprint *print)
{
    tw_parser_free(print->parsers[0]);
    tw_parser_free(print->parsers[1]);
}
