/* With selectors that need no context the parser passes over most markup. That must not change
 * what matches, or what an edit makes of it. */
#include "script.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[] = {
    "a",      "b",       "i",        "p",      "div",     "span",          "ul",     "li",
    "dd",     "dt",      "h1",       "h2",     "table",   "tbody",         "tr",     "td",
    "th",     "caption", "colgroup", "col",    "br",      "img",           "image",  "input",
    "hr",     "form",    "button",   "select", "option",  "optgroup",      "nobr",   "pre",
    "svg",    "g",       "math",     "mi",     "x-y",     "foreignObject", "object", "template",
    "script", "style",   "textarea", "title",  "meta",    "noscript",      "ruby",   "rt",
    "body",   "html",    "head",     "font",   "frameset"};

static void add_selector(random_source *random, tw_buffer *text)
{
    static const char *const tests[] = {"",   "",          "",          "[x]",      ".k",
                                        "#i", "[x='<' i]", ":any-link", ":checked", ":not([x])"};
    const char *test = RANDOM_ITEM(random, tests);
    append_format(text, "%s%s", random_below(random, 8) ? RANDOM_ITEM(random, names) : "*", test);
}

/* Mostly well nested, as skimming needs, and mostly of the commoner elements. */
static void generate_page(random_source *random, tw_buffer *html)
{
    static const char *const attributes[] = {"", "", " x", " x=&lt; href", " class=K id=i", "/"};
    static const char *const leaves[] = {"t", " ", "\n", "<!--c-->", "<a href>l</a>", "<img x>"};
    const char *open[32];
    size_t depth = 0;
    html->len = 0;
    append_format(html, "%s", random_below(random, 2) ? "<!doctype html><body>" : "");
    for (size_t left = 1 + random_below(random, random_below(random, 20) ? 60 : 900); left > 0;
         left--) {
        size_t choice = random_below(random, 40);
        const char *name =
            random_below(random, 4) ? names[random_below(random, 16)] : RANDOM_ITEM(random, names);
        if (choice < 14 && depth < sizeof open / sizeof *open)
            append_format(html, "<%s%s>", open[depth++] = name, RANDOM_ITEM(random, attributes));
        else if (choice < 28 && depth > 0)
            append_format(html, "</%s>", open[--depth]);
        else if (choice == 28)
            append_format(html, "</%s>", name);
        else
            append_format(html, "%s", RANDOM_ITEM(random, leaves));
    }
}

static size_t count_matches(const tw_selector *selector, tw_string html)
{
    tw_document *document = NULL;
    assert_int_equal(tw_parse(html.data, html.len, NULL, &document), TW_OK);
    tw_query *query = tw_query_new(selector, NULL);
    tw_nodes matches;
    tw_query_enter_templates(query, true);
    tw_query_use(query, document);
    assert_int_equal(tw_query_all(query, tw_document_root(document), &matches), TW_OK);
    tw_query_free(query);
    tw_document_free(document);
    return matches.count;
}

static bool skimming_agrees(script *rules, tw_string html, size_t chunk_bytes, bool keeps_content)
{
    rules->rules[0].reads_tree = false;
    outcome skimmed = run_script(rules, NULL, html, chunk_bytes);
    rules->rules[0].reads_tree = true;
    outcome built = run_script(rules, NULL, html, chunk_bytes);
    bool same = skimmed.status == built.status;
    if (same && built.status == TW_OK)
        same =
            skimmed.matches == built.matches && skimmed.out.len == built.out.len &&
            (built.out.len == 0 || memcmp(skimmed.out.data, built.out.data, built.out.len) == 0) &&
            (chunk_bytes || !keeps_content ||
             skimmed.matches == count_matches(rules->rules[0].selector, html));
    if (!same) {
        print_error("chunks of %zu, %d matches against %d\n", chunk_bytes, (int)skimmed.matches,
                    (int)built.matches);
        print_bytes("skimmed", (tw_string){skimmed.out.data, skimmed.out.len});
        print_bytes("built  ", (tw_string){built.out.data, built.out.len});
    }
    tw_buffer_free(&skimmed.out);
    tw_buffer_free(&built.out);
    return same;
}

static void skimming_changes_nothing(void **state)
{
    (void)state;
    static const char *const edits[] = {"set y=1",       "unset x",  "class c",
                                        "after <!---->", "rename u", "remove"};
    tw_buffer text = {0};
    tw_buffer html = {0};
    size_t failures = 0;
    for (uint64_t seed = 0; seed < rounds(3000) && failures < 4; seed++) {
        random_source random = {seed};
        const char *edit = RANDOM_ITEM(&random, edits);
        text.len = 0;
        add_selector(&random, &text);
        append_format(&text, ", ");
        add_selector(&random, &text);
        append_format(&text, " -> %s%c", edit, 0);
        generate_page(&random, &html);
        script rules = script_new(text.data);
        tw_string page = {html.data, html.len};
        bool keeps_content = strcmp(edit, "remove") != 0;
        if (!skimming_agrees(&rules, page, 0, keeps_content) ||
            !skimming_agrees(&rules, page, 1 + random_below(&random, 2 * html.len),
                             keeps_content)) {
            print_bytes(text.data, page);
            failures++;
        }
        script_free(&rules);
    }
    tw_buffer_free(&text);
    tw_buffer_free(&html);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(skimming_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
