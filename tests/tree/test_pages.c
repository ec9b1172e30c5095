/* On real pages, the stand-alone tokenizer gives the tokens that the driven one does.
 * TAGWISE_PAGES names a folder of pages to use in place of the shared ones. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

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

static void run_program(char *const arguments[])
{
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void remove_page(const char *path, void *context)
{
    (void)context;
    assert_int_equal(remove(path), 0);
}

static void tokens_agree(void **state)
{
    (void)state;
    const char *chosen = getenv("TAGWISE_PAGES");
    if (chosen) {
        assert_true(for_each_file(chosen, "*.html", check_page, NULL) > 0);
        return;
    }
    char archive[PATH_SIZE];
    shared_path("pages/modern.tar.xz", archive);
    char folder[] = P_tmpdir "/tagwise-pages-XXXXXX";
    assert_non_null(mkdtemp(folder));
    run_program((char *[]){"tar", "-xf", archive, "-C", folder, "--transform=s|.*/||",
                           "--wildcards", "*.html", NULL});
    assert_true(for_each_file(folder, "*.html", check_page, NULL) > 0);
    for_each_file(folder, "*.html", remove_page, NULL);
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tokens_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
