/* On real pages, the stand-alone tokenizer gives the tokens that the driven one does. */
#include "base/ascii.h"
#include "tagwise/tokenizer.h"
#include "trees.h"

typedef struct comparison {
    const char *path;
    tw_tokenizer *alone;
} comparison;

static void compare_token(void *context, const tw_token *driven)
{
    const comparison *c = context;
    const tw_token *alone = tw_tokenizer_next_token(c->alone);
    if (!alone || alone->type != driven->type || alone->span.start != driven->span.start ||
        alone->span.end != driven->span.end || !tw_equal(alone->name, driven->name) ||
        !tw_equal(alone->data, driven->data) || alone->attribute_count != driven->attribute_count)
        fail_msg("%s: the tokens differ at byte %zu", c->path, (size_t)driven->span.start);
}

static void check_page(const char *path, void *context)
{
    (void)context;
    tw_buffer page = read_file(path);
    for (int scripting = 0; scripting < 2; scripting++) {
        tw_tokenizer_options alone = tw_tokenizer_defaults();
        alone.scripting = scripting;
        comparison c = {path, tw_tokenizer_new(&alone)};
        tw_tokenizer_feed(c.alone, page.data, page.len);
        tw_tokenizer_finish(c.alone);

        tw_observer observer = {.context = &c, .token = compare_token};
        tw_parser_options options = tw_parser_defaults();
        options.scripting = scripting;
        options.observer = &observer;
        options.max_copied_nodes = 1000; /* real pages stay far below the default */
        tw_document *document;
        assert_int_equal(tw_parse(page.data, page.len, &options, &document), TW_OK);
        assert_null(tw_tokenizer_next_token(c.alone));
        tw_document_free(document);
        tw_tokenizer_free(c.alone);
    }
    tw_buffer_free(&page);
}

static void tokens_agree(void **state)
{
    (void)state;
    for_each_page(check_page, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tokens_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
