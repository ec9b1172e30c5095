/* What the headers let threads share: a selector, a document and its tables. The results must be
 * those of one thread, and a build with TAGWISE_SANITIZE_THREADS must find no race. */
#include <pthread.h>

#include "base/buffer.h"
#include "inputs.h"
#include "tagwise/tagwise.h"

enum { THREADS = 4 };

typedef struct shared {
    tw_string html;
    tw_selector *anywhere;
    tw_selector *streaming;
    tw_document *document;
    tw_tables *tables;
} shared;

/* cmocka's assertions are for one thread, so statuses go into the result. */
typedef struct reader {
    const shared *shared;
    tw_buffer result;
    unsigned failures;
    pthread_t thread;
} reader;

static bool check(reader *r, tw_status status)
{
    r->failures += status != TW_OK;
    return status == TW_OK;
}

static void read_node(reader *r, tw_text_cache *cache, tw_node node)
{
    const tw_document *document = r->shared->document;
    check(r, tw_node_outer_html(document, node, &r->result));
    check(r, tw_node_text(document, node, NULL, &r->result));
    check(r, tw_node_text_content(document, node, &r->result));
    check(r, tw_text_cache_read(cache, node, &r->result));
    tw_put(&r->result, tw_element_get(document, node, "title"));
    tw_put_number(&r->result, tw_element_attribute(document, node, 0).value_span.end);
    tw_put_number(&r->result, tw_element_end_tag(document, node).start);
}

static void read_document(reader *r)
{
    const tw_document *document = r->shared->document;
    tw_node root = tw_document_root(document);
    tw_query *query = tw_query_new(r->shared->anywhere, NULL);
    tw_text_cache *cache = tw_text_cache_new(TW_TEXT_READABLE, NULL, NULL);
    tw_query_use(query, document);
    tw_text_cache_use(cache, document);
    tw_nodes matches;
    check(r, tw_query_all(query, root, &matches));
    r->failures += matches.count == 0;
    for (size_t i = 0; i < matches.count; i++)
        read_node(r, cache, matches.items[i]);
    tw_text_cache_free(cache);
    tw_query_free(query);

    size_t count;
    const tw_error *errors = tw_document_errors(document, &count);
    for (size_t i = 0; i < count; i++)
        check(r, tw_error_to_string(&errors[i], &r->result));
    tw_document *own = tw_document_new(NULL);
    tw_node copy;
    if (check(r, tw_node_copy(own, document, root, &copy)))
        check(r, tw_node_dump(own, copy, &r->result));
    tw_document_free(own);
}

static void read_table(reader *r, const tw_tables *tables)
{
    const tw_table *table = tw_tables_get(tables, 0);
    tw_table_keys keys;
    if (check(r, tw_table_keys_make(table, NULL, &keys)))
        tw_put(&r->result, keys.names[0]);
    tw_table_keys_free(&keys);
    tw_table_reader *rows;
    if (check(r, tw_table_reader_new(table, &rows)))
        while (tw_table_reader_next_row(rows))
            tw_put(&r->result, tw_table_reader_cell(rows, 1)->text);
    tw_table_reader_free(rows);
}

static tw_status mark(void *context, tw_edit *edit)
{
    (void)context;
    return tw_edit_add_class(edit, "marked");
}

static void rewrite_with(reader *r, const tw_selector *selector)
{
    tw_string html = r->shared->html;
    tw_rewriter *rewriter;
    if (check(r, tw_rewriter_new(&(tw_rule){selector, mark}, 1, NULL, &rewriter)))
        check(r, tw_rewriter_rewrite(rewriter, html.data, html.len, &r->result));
    tw_rewriter_free(rewriter);
}

static void *read_everything(void *argument)
{
    reader *r = argument;
    read_document(r);
    read_table(r, r->shared->tables);
    tw_tables *own;
    if (check(r, tw_tables_from_document(r->shared->document, NULL, &own)))
        read_table(r, own);
    tw_tables_free(own);
    rewrite_with(r, r->shared->anywhere);
    rewrite_with(r, r->shared->streaming);
    return NULL;
}

static tw_selector *compile(const char *text)
{
    tw_selector *selector;
    assert_int_equal(tw_selector_compile(text, strlen(text), NULL, &selector, NULL), TW_OK);
    return selector;
}

static void test_sharing(void **state)
{
    (void)state;
    tw_buffer html = {0};
    for (int i = 0; i < 10; i++) {
        tw_put(&html, small_page());
        tw_put_text(&html,
                    "<form dir=auto lang=en><input type=radio name=a checked><b><p></b></form>");
    }
    shared s = {tw_buffer_string(&html),
                compile("p.x:has(> b) ~ pre, td:nth-last-child(1 of :contains('3')), "
                        "form :checked:dir(ltr):lang(en), [title*='1' i], :is(svg a):only-of-type"),
                compile("table tr > :nth-child(2), p + pre, .y")};
    tw_parser_options options = tw_parser_defaults();
    options.collect_errors = true;
    assert_int_equal(tw_parse(html.data, html.len, &options, &s.document), TW_OK);
    assert_int_equal(tw_tables_from_document(s.document, NULL, &s.tables), TW_OK);

    /* The threads come first, so that they would meet anything that is made on first use. */
    reader readers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        readers[i] = (reader){&s};
        assert_int_equal(pthread_create(&readers[i].thread, NULL, read_everything, &readers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(readers[i].thread, NULL);
    reader alone = {&s};
    read_everything(&alone);
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(readers[i].failures, 0);
        assert_same_bytes(readers[i].result, alone.result);
        tw_buffer_free(&readers[i].result);
    }

    tw_buffer_free(&alone.result);
    tw_tables_free(s.tables);
    tw_document_free(s.document);
    tw_selector_free(s.streaming);
    tw_selector_free(s.anywhere);
    tw_buffer_free(&html);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_sharing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
