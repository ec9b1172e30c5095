/* The html5lib tree construction cases, and the project's own in the same format. */
#include <stdio.h>
#include <string.h>

#include "trees.h"

typedef struct tree_case {
    tw_string html;
    char context[64]; /* empty for a document */
    bool with_scripting, without_scripting;
    tw_string tree;
} tree_case;

typedef struct tally {
    size_t cases;
    size_t failures;
} tally;

/* The start of the first line from `from` that is exactly `heading`, or `end`. */
static const char *find_heading(const char *from, const char *end, const char *heading)
{
    size_t len = strlen(heading);
    while (from < end) {
        const char *newline = memchr(from, '\n', (size_t)(end - from));
        if (!newline)
            break;
        if ((size_t)(newline - from) == len && memcmp(from, heading, len) == 0)
            return from;
        from = newline + 1;
    }
    return end;
}

/* Reads the case whose "#data" line is at `at`, and returns where the next one's is. */
static const char *read_case(const char *at, const char *end, tree_case *out)
{
    const char *html = at + strlen("#data\n");
    const char *errors = find_heading(html, end, "#errors");
    const char *document = find_heading(errors, end, "#document");
    assert_true(document < end);
    const char *tree = document + strlen("#document\n");
    const char *next = find_heading(tree, end, "#data");
    const char *tree_end = find_heading(tree, next, "#description");
    while (tree_end > tree && tree_end[-1] == '\n')
        tree_end--;
    *out =
        (tree_case){.html = {html, errors > html ? (size_t)(errors - html) - 1 : 0},
                    .with_scripting = find_heading(errors, document, "#script-off") == document,
                    .without_scripting = find_heading(errors, document, "#script-on") == document,
                    .tree = {tree, (size_t)(tree_end - tree)}};
    const char *fragment = find_heading(errors, document, "#document-fragment");
    if (fragment < document) {
        fragment += strlen("#document-fragment\n");
        (void)snprintf(out->context, sizeof out->context, "%.*s", (int)strcspn(fragment, "\n"),
                       fragment);
    }
    return next;
}

static bool gives_tree(tw_parser *parser, const tree_case *test, size_t chunk_size)
{
    tw_status status = chunk_size ? parse_in_chunks(parser, test->html, chunk_size)
                                  : tw_parser_parse(parser, test->html.data, test->html.len);
    assert_int_equal(status, TW_OK);
    assert_well_linked(tw_parser_document(parser));
    tw_buffer dump = {0};
    dump_document(tw_parser_document(parser), &dump);
    size_t len = dump.len > 0 ? dump.len - 1 : 0;
    bool same = len == test->tree.len && (len == 0 || memcmp(dump.data, test->tree.data, len) == 0);
    if (!same) {
        print_bytes("input", test->html);
        print_error("context '%s', chunks of %zu\nexpected:\n%.*s\nactual:\n%.*s\n", test->context,
                    chunk_size, (int)test->tree.len, test->tree.data, (int)len, dump.data);
    }
    tw_buffer_free(&dump);
    return same;
}

static bool passes(const tree_case *test, bool scripting)
{
    static const struct {
        bool fast_lane, collect_errors;
        tw_keep keep;
        size_t text_piece_bytes;
    } setups[] = {{true, false, TW_KEEP_ALL, 0},
                  {false, true, TW_KEEP_ALL, 0},
                  {true, false, TW_KEEP_TREE, 1}};
    static const size_t chunk_sizes[] = {0, 1, 2, 7, 64};

    bool passed = true;
    for (size_t i = 0; i < sizeof setups / sizeof *setups && passed; i++) {
        tw_parser_options options = tw_parser_defaults();
        options.scripting = scripting;
        options.fast_lane = setups[i].fast_lane;
        options.collect_errors = setups[i].collect_errors;
        options.keep = setups[i].keep;
        options.text_piece_bytes = setups[i].text_piece_bytes;
        options.keep_bom = true; /* the cases are characters, not bytes to be decoded */
        tw_parser *parser = tw_parser_new(&options);
        assert_int_equal(tw_parser_set_context(parser, *test->context ? test->context : NULL),
                         TW_OK);
        for (size_t k = 0; k < sizeof chunk_sizes / sizeof *chunk_sizes && passed; k++)
            passed = gives_tree(parser, test, chunk_sizes[k]);
        tw_parser_free(parser);
    }
    return passed;
}

static void run_file(const char *path, void *context)
{
    if (strstr(path, "template-for.dat")) /* left out by design: see docs/conformance.md */
        return;
    tally *totals = context;
    tw_buffer file = read_file(path);
    const char *end = file.data + file.len;
    size_t number = 0;
    for (const char *at = find_heading(file.data, end, "#data"); at < end; totals->cases++) {
        tree_case test;
        at = read_case(at, end, &test);
        number++;
        if ((test.without_scripting && !passes(&test, false)) ||
            (test.with_scripting && !passes(&test, true))) {
            print_error("failed: %s, case %zu\n\n", path, number);
            totals->failures++;
        }
    }
    tw_buffer_free(&file);
}

static void run_folder(const char *name, size_t at_least)
{
    char path[PATH_SIZE];
    tally totals = {0};
    for_each_file(conformance_path(name, path), "*.dat", run_file, &totals);
    print_message("%s: %zu of %zu cases pass\n", name, totals.cases - totals.failures,
                  totals.cases);
    assert_int_equal(totals.failures, 0);
    assert_true(totals.cases >= at_least);
}

static void upstream_cases(void **state)
{
    (void)state;
    run_folder("tree", 1947);
}

static void own_cases(void **state)
{
    (void)state;
    run_folder("tree-own", 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(upstream_cases),
                                       cmocka_unit_test(own_cases)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
