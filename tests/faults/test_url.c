/* Running out of memory in the URL parser. test_io.c has it with ICU behind the hooks. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "tagwise/parser.h"
#include "tagwise/url.h"
#include "trial.h"

static tw_status replace_domain(tw_string domain, tw_buffer *out)
{
    (void)domain;
    return tw_buffer_append(out, "xn--fhre-loa.example", 20);
}

static tw_status copy_query(tw_encoding encoding, tw_string query, tw_buffer *out)
{
    (void)encoding;
    return tw_buffer_append(out, query.data, query.len);
}

static void resolve_link(trial *t)
{
    const tw_url_options options = {.allocator = t->allocator,
                                    .domain_to_ascii = replace_domain,
                                    .encode_query = copy_query,
                                    .encoding = TW_ENCODING_BIG5};
    tw_url *address;
    tw_url *base = NULL;
    tw_url *url = NULL;
    if (succeeds(t, tw_url_parse_address(tw_string_of(t->context), &options, &address)) &&
        succeeds(t, tw_url_for_page(address, TW_LITERAL("x/y"), NULL, &base)) &&
        succeeds(t, tw_url_parse(t->input, base, NULL, &url))) {
        NOTE(t, "%.*s", SHOW(tw_url_get_parts(url).href));
        tw_url_parts parts;
        succeeds(t, tw_url_write(t->input, base, NULL, &t->out, &parts));
        succeeds(t, tw_url_resolve(base, t->input, &t->out));
        succeeds(t, tw_url_resolve_links(base, TW_URL_SRCSET, t->input, &t->out));
    }
    tw_url_free(url);
    tw_url_free(base);
    tw_url_free(address);
}

static void resolve_in_document(trial *t)
{
    const tw_url_options options = {.allocator = t->allocator};
    tw_url *base;
    tw_document *document = NULL;
    uint64_t room = UINT64_MAX;
    if (succeeds(t, tw_url_parse(TW_LITERAL("http://h/"), NULL, &options, &base)) &&
        succeeds(t, tw_parse(t->input.data, t->input.len,
                             &(tw_parser_options){.allocator = t->allocator}, &document)) &&
        succeeds(t, tw_node_resolve_links(document, tw_document_root(document), base, &room)))
        succeeds(t, tw_node_dump(document, tw_document_root(document), &t->out));
    tw_document_free(document);
    tw_url_free(base);
}

static void test_a_document(void **state)
{
    (void)state;
    try_each_allocation(resolve_in_document, TW_LITERAL("<a href=a><img srcset='b 1x, c'>"), NULL);
}

static void test_links(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"https://u:p@Example.org:444/a/b/c?q", " ../d é/\t./f?g é#h, i 2x"},
        {"https://example.org/", "//F%C3%A4hre.example/a"},
        {"https://example.org/", "//[::1.2.3.4]:8/a"},
        {"https://example.org/", "//0x7f.1/a"},
        {"https://example.org/", "mailto:a@example.org ?b"},
        {"file:///C:/a/", "/b/../../c"},
        {"file:///C:/a/", "//localhost/D|/b"},
        {"app:/a/", "/..//b"},
        {"app://h/", "//é/b"},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        try_each_allocation(resolve_link, tw_string_of(cases[i][1]), cases[i][0]);
        try_each_room(resolve_link, tw_string_of(cases[i][1]), cases[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TRIAL_TEST(test_links), TRIAL_TEST(test_a_document)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
