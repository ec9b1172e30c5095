/* No selector blows up on any shape of tree: four times the page takes about four times the steps,
 * where a quadratic search would take sixteen. */
#include "helpers.h"
#include "select/query.h"

enum { SMALL = 500, LARGE = 4 * SMALL };

/* A page is `opening` many times, `middle`, and `closing` as many times. A %zu numbers them. */
typedef struct shape {
    const char *start, *opening, *middle, *closing;
} shape;

static const shape shapes[] = {
    {"", "<div>", "<b>needle</b>", ""},
    {"", "<div>aaaa ", "", "</div><div></div>"},
    {"<div lang=en>", "<div></div><!---->", "<b>needle</b>", ""},
    {"<div>", "<!---->", "", "<div></div>"},
    {"<div>", "<x-%zu></x-%zu>", "", ""},
    {"<div ", "a%zu ", ">", "<div></div>"},
    {"<fieldset disabled>", "<fieldset><input>", "", ""},
    {"<fieldset disabled>", "<input>", "", "<legend><input></legend>"},
    {"<form>", "<div><input type=radio name=r%zu checked><input type=radio name=r form=f>", "", ""},
    {"<select>", "<div>", "", "<option selected>"},
    {"", "<div><template><div></template>", "", "</div>"},
};

static void build(tw_buffer *page, const shape *s, size_t size)
{
    append_format(page, "<!doctype html>%s", s->start);
    for (size_t i = 0; i < size; i++)
        append_format(page, s->opening, i, i);
    append_format(page, "%s", s->middle);
    append_repeated(page, s->closing, size);
}

static void search_document(search s)
{
    search_all(s);
}

/* As --field does, for a selector that matches every element. */
static void search_from_each_element(search s)
{
    tw_node root = tw_document_root(s.document);
    for (tw_node node = root; node; node = tw_node_following(s.document, node, root)) {
        tw_node first;
        if (tw_node_type(s.document, node) == TW_NODE_ELEMENT)
            assert_int_equal(tw_query_first(s.query, node, &first), TW_OK);
    }
}

static void check_linear(const char *const *selectors, void (*run)(search))
{
    for (size_t i = 0; i < TW_COUNT_OF(shapes); i++) {
        tw_buffer pages[2] = {{0}};
        build(&pages[0], &shapes[i], SMALL);
        build(&pages[1], &shapes[i], LARGE);
        for (const char *const *selector = selectors; *selector; selector++) {
            uint64_t steps[2];
            for (size_t j = 0; j < 2; j++) {
                search s = search_begin((tw_string){pages[j].data, pages[j].len}, *selector, true);
                run(s);
                steps[j] = s.query->steps;
                search_end(s);
            }
            if (steps[0] == 0 || steps[1] > 5 * steps[0])
                fail_msg("%s on %s: %zu steps, then %zu", *selector, shapes[i].opening,
                         (size_t)steps[0], (size_t)steps[1]);
        }
        tw_buffer_free(&pages[0]);
        tw_buffer_free(&pages[1]);
    }
}

static void a_search_is_linear(void **state)
{
    (void)state;
    check_linear((const char *[]){"p * * * *",
                                  "p ~ * ~ * ~ *",
                                  "p > * * > * *",
                                  "p + * ~ * + * *",
                                  "[z] > *",
                                  "[z] *",
                                  ":not(:not(p *) ~ *) *",
                                  ":nth-child(3n)",
                                  ":nth-last-child(2 of :nth-child(odd of *)) *",
                                  ":nth-of-type(2)",
                                  ":only-of-type",
                                  ":only-child > *",
                                  ":empty > *",
                                  ":has(p)",
                                  ":has(b)",
                                  ":has(* * p)",
                                  ":has(p) b",
                                  ":has(~ p)",
                                  ":has(~ * ~ b)",
                                  ":has(> p) > *",
                                  ":has(> * ~ * p)",
                                  ":has(~ p) ~ b",
                                  ":contains(needle)",
                                  ":contains('aaaa aaaa b') *",
                                  ":lang(en)",
                                  ":dir(rtl)",
                                  ":lang(fr) b",
                                  ":disabled",
                                  ":enabled",
                                  ":checked",
                                  ":indeterminate",
                                  ":read-write",
                                  NULL},
                 search_document);
}

static void a_search_from_every_element_is_linear(void **state)
{
    (void)state;
    check_linear((const char *[]){"p", "b", "p *", "div > b", ":contains(needle):empty", "> p",
                                  "~ p", "~ b", "+ * b", "> * p", "~ * ~ p", ":scope * b",
                                  "> :nth-last-child(2)", "~ :has(p)", NULL},
                 search_from_each_element);
}

static void the_deepest_tree_needs_no_stack(void **state)
{
    (void)state;
    enum { DEPTH = 99000 };
    tw_buffer page = {0};
    build(&page, &shapes[0], DEPTH);
    search s = search_begin((tw_string){page.data, page.len},
                            "body div:has(b):contains(needle):lang(''):not(:checked)", false);
    assert_int_equal(search_all(s).count, DEPTH);
    search_end(s);
    tw_buffer_free(&page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_is_linear),
        cmocka_unit_test(a_search_from_every_element_is_linear),
        cmocka_unit_test(the_deepest_tree_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
