/* The first line is a selector and the rest a page. Every way of matching must agree. */
#include "agreement.h"
#include "base/buffer.h"
#include "fuzz/fuzz.h"

/* Returns NULL for a selector that is refused, which must be with a place and a reason. */
static tw_selector *try_compile(tw_string text, bool relative)
{
    tw_selector *selector;
    tw_selector_error error;
    tw_status status = tw_selector_compile(
        text.data, text.len, &(tw_selector_options){.relative = relative}, &selector, &error);
    assert_int_equal(selector != NULL, status == TW_OK);
    assert_true(status == TW_OK ||
                ((status == TW_INVALID_ARGUMENT || status == TW_LIMIT) && error.message));
    if (error.message)
        assert_in_range(error.offset, 0, text.len);
    if (selector && tw_selector_looks_ahead(selector, &error))
        assert_true(error.message && error.offset < text.len);
    return selector;
}

/* `function`, such as ":is", around the selector must match the same elements, or the others. */
static void check_within(search s, tw_string text, const char *function, bool is_negation)
{
    tw_buffer wrapped = {0};
    append_format(&wrapped, "%s(", function);
    tw_put(&wrapped, text);
    tw_put_byte(&wrapped, ')');
    tw_selector *selector = try_compile(tw_buffer_string(&wrapped), false);
    tw_buffer_free(&wrapped);
    if (!selector) /* one level too deep */
        return;
    tw_query *query = tw_query_new(selector, NULL);
    tw_query_use(query, s.document);
    tw_node root = tw_document_root(s.document);
    for (tw_node node = root; node; node = tw_node_following(s.document, node, root)) {
        bool alone, within;
        assert_int_equal(tw_query_matches(s.query, node, &alone), TW_OK);
        assert_int_equal(tw_query_matches(query, node, &within), TW_OK);
        if (tw_node_type(s.document, node) == TW_NODE_ELEMENT)
            assert_int_equal(within, alone != is_negation);
    }
    tw_query_free(query);
    tw_selector_free(selector);
}

static void check_matching(tw_selector *selector, tw_string text, bool relative, tw_string page,
                           random_source *random)
{
    unsigned recoveries = recoveries_in(page);
    if (recoveries & TOO_COSTLY)
        return;
    search s = {.selector = selector, .query = tw_query_new(selector, NULL)};
    assert_int_equal(tw_parse(page.data, page.len, NULL, &s.document), TW_OK);
    tw_query_use(s.query, s.document);

    check_first_from_each_scope(s, "page", 1 + page.len / 100);
    /* An escape can spell ":scope", or swallow the parenthesis put after it. */
    bool is_plain = !relative && !contains(text, "\\");
    if (is_plain && !contains(text, "scope"))
        check_matches_agree(s);
    if (is_plain && random_below(random, 2))
        check_within(s, text, ":is", false);
    else if (is_plain)
        check_within(s, text, ":not", true);
    if (!relative && !tw_selector_looks_ahead(selector, NULL) && !(recoveries & LATE_CHANGES) &&
        !contains(page, "content-language"))
        check_stream_agrees(s, "page");

    assert_int_equal(tw_query_remove(s.query, s.document), TW_OK);
    tw_query_free(s.query);
    tw_document_free(s.document);
}

void check_case(fuzz_case *fuzz)
{
    tw_string page = fuzz->input;
    tw_string text = take_line(&page);
    tw_selector *absolute = try_compile(text, false);
    tw_selector *relative = try_compile(text, true);
    if (absolute && (!relative || random_below(&fuzz->random, 4)))
        check_matching(absolute, text, false, page, &fuzz->random);
    else if (relative)
        check_matching(relative, text, true, page, &fuzz->random);
    tw_selector_free(absolute);
    tw_selector_free(relative);
}
