#include "agreement.h"

typedef struct listener {
    tw_parser *parser;
    tw_stream_matcher *matcher;
    tw_status status;
    tw_node adopted;
    tw_buffer *log; /* "selector@offset " for each match whose start tag was written */
} listener;

static void log_match(tw_buffer *log, const tw_document *document, size_t selector, tw_node node)
{
    if (log && (tw_node_origin(document, node) & TW_START_TAG_WRITTEN))
        append_format(log, "%zu@%zu ", selector,
                      (size_t)tw_element_start_tag(document, node).start);
}

static void opened(void *context, tw_node element, const tw_token *token)
{
    (void)token;
    listener *l = context;
    const tw_document *document = tw_parser_document(l->parser);
    tw_stream_matches matches = {0};
    if (l->status == TW_OK && l->adopted && tw_node_parent(document, element) == l->adopted) {
        l->status = tw_stream_matcher_open(l->matcher, document, l->adopted, &matches);
        l->adopted = TW_NO_NODE;
    }
    if (l->status == TW_OK)
        l->status = tw_stream_matcher_open(l->matcher, document, element, &matches);
    for (size_t i = 0; i < matches.count; i++)
        log_match(l->log, document, matches.items[i], element);
}

static void recovered(void *context, const tw_recovery *recovery, const tw_token *token)
{
    (void)token;
    if (recovery->type == TW_RECOVERY_ADOPTED)
        ((listener *)context)->adopted = recovery->node;
}

tw_status stream(tw_stream_matcher *matcher, tw_string html, tw_buffer *log)
{
    listener l = {.matcher = matcher, .log = log};
    const tw_observer observer = {.context = &l, .opened = opened, .recovery = recovered};
    tw_parser_options options = tw_parser_defaults();
    options.keep = TW_KEEP_OPEN_ELEMENTS;
    options.observer = &observer;
    l.parser = tw_parser_new(&options);
    tw_stream_matcher_reset(matcher);
    for (size_t at = 0; at < html.len; at += 100)
        assert_int_equal(tw_parser_feed(l.parser, html.data + at, tw_min(100, html.len - at)),
                         TW_OK);
    assert_int_equal(tw_parser_finish(l.parser), TW_OK);
    tw_parser_free(l.parser);
    return l.status;
}

tw_stream_matcher *matcher_for(const tw_selector *selector, const tw_allocator *allocator)
{
    tw_stream_matcher *matcher;
    assert_int_equal(tw_stream_matcher_new(&selector, 1, allocator, &matcher), TW_OK);
    return matcher;
}

size_t check_stream_agrees(search s, const char *selector)
{
    tw_string html = tw_document_source(s.document);
    tw_query_enter_templates(s.query, true);
    tw_query_use(s.query, s.document);
    tw_nodes matches = search_all(s);
    tw_query_enter_templates(s.query, false);
    tw_query_use(s.query, s.document);
    tw_buffer expected = {0};
    for (size_t i = 0; i < matches.count; i++)
        log_match(&expected, s.document, 0, matches.items[i]);
    tw_stream_matcher *matcher = matcher_for(s.selector, NULL);
    for (int use = 0; use < 2; use++) {
        tw_buffer actual = {0};
        assert_int_equal(stream(matcher, html, &actual), TW_OK);
        if (!tw_equal(bytes_of_buffer(actual), bytes_of_buffer(expected)))
            print_bytes(selector, html);
        assert_same_bytes(actual, expected);
        tw_buffer_free(&actual);
    }
    tw_stream_matcher_free(matcher);
    tw_buffer_free(&expected);
    return matches.count;
}

size_t check_first_from_each_scope(search s, const char *selector, size_t step)
{
    size_t found = 0, visited = 0;
    tw_query *fresh = tw_query_new(s.selector, NULL);
    tw_node root = tw_document_root(s.document);
    for (tw_node node = root; node; node = tw_node_following(s.document, node, root)) {
        if (visited++ % step != 0)
            continue;
        tw_nodes all;
        tw_node first;
        tw_query_use(fresh, s.document);
        assert_int_equal(tw_query_all(fresh, node, &all), TW_OK);
        assert_int_equal(tw_query_first(s.query, node, &first), TW_OK);
        if (first != (all.count > 0 ? all.items[0] : TW_NO_NODE)) {
            print_bytes(selector, tw_document_source(s.document));
            fail_msg("the first match from node %u differs", node);
        }
        found += first != TW_NO_NODE;
    }
    tw_query_free(fresh);
    return found;
}

void check_matches_agree(search s)
{
    tw_query *fresh = tw_query_new(s.selector, NULL);
    tw_query_use(fresh, s.document);
    tw_nodes all = search_all(s);
    size_t next = 0;
    tw_node root = tw_document_root(s.document);
    for (tw_node node = root; node; node = tw_node_following(s.document, node, root)) {
        bool matches;
        assert_int_equal(tw_query_matches(fresh, node, &matches), TW_OK);
        assert_int_equal(matches, next < all.count && all.items[next] == node);
        next += matches;
    }
    assert_int_equal(next, all.count);
    tw_query_free(fresh);
}
