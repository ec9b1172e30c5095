/* What each kind of selector matches. */
#include "agreement.h"

typedef struct expectation {
    const char *selector;
    const char *ids; /* of the matches that have one, joined */
} expectation;

static void append_ids(tw_buffer *out, const tw_document *document, tw_nodes nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        tw_string id = tw_element_get(document, nodes.items[i], "id");
        tw_buffer_append(out, id.data, id.len);
    }
}

static tw_node by_id(const tw_document *document, const char *id)
{
    tw_node root = tw_document_root(document);
    tw_node node = root;
    while (node && !tw_string_is(tw_element_get(document, node, "id"), id))
        node = tw_node_following(document, node, root);
    return node;
}

/* With a `scope`, the selectors are relative. */
static void check(const char *html, const char *scope, const expectation *cases)
{
    for (; cases->selector; cases++) {
        search s = search_begin(tw_string_of(html), cases->selector, scope != NULL);
        tw_nodes matches;
        tw_node from = scope ? by_id(s.document, scope) : tw_document_root(s.document);
        assert_int_equal(tw_query_all(s.query, from, &matches), TW_OK);
        tw_buffer ids = {0};
        append_ids(&ids, s.document, matches);
        if (!tw_string_is((tw_string){ids.data, ids.len}, cases->ids))
            fail_msg("%s: %.*s, not %s", cases->selector, (int)ids.len, ids.data, cases->ids);
        tw_node expected_first = matches.count > 0 ? matches.items[0] : TW_NO_NODE;
        tw_node first;
        assert_int_equal(tw_query_first(s.query, from, &first), TW_OK);
        assert_int_equal(first, expected_first);
        tw_buffer_free(&ids);
        search_end(s);
    }
}

#define CHECK(html, ...) check(html, NULL, (const expectation[]){__VA_ARGS__, {NULL, NULL}})
#define CHECK_FROM(scope, html, ...)                                                               \
    check(html, scope, (const expectation[]){__VA_ARGS__, {NULL, NULL}})

static const char nested[] = "<html id=h><div id=a><p id=b><i id=c></i></p>text<p id=d></p><!---->"
                             "<x-y id=e><p id=f></p></x-y></div><p id=g>";

static void combinators(void **state)
{
    (void)state;
    CHECK(nested, {"*", "habcdefg"}, {"P", "bdfg"}, {"X-Y", "e"}, {"div p", "bdf"}, {"div>p", "bd"},
          {"p + p", "d"}, {"p ~ *", "de"}, {"p + x-y p", "f"}, {"#g, i, p", "bcdfg"},
          {"div > * > *", "cf"}, {"div /* c */ > /**/p", "bd"}, {"*|p", "bdfg"}, {"|p", ""},
          {"* html", ""}, {":root", "h"}, {":scope", "h"}, {":scope > * > p", "g"});
}

static void logic(void **state)
{
    (void)state;
    CHECK(nested, {":is(i, x-y)", "ce"}, {":where(div, x-y) > p", "bdf"}, {"p:not(div *)", "g"},
          {"p:not(#b, #d)", "fg"}, {":is(:bogus, i)", "c"}, {":is()", ""}, {"p:not(:is())", "bdfg"},
          {":has(i)", "hab"}, {":has(> p)", "ae"}, {":has(+ p)", "ab"}, {":has(~ x-y)", "bd"},
          {":has(> p + x-y p)", "a"}, {":has(+ x-y, > i)", "bd"}, {"div:has(div p)", ""},
          {"p:not(:has(*))", "dfg"}, {":has(:is(:has(i)))", ""}, {"p:hover", ""});
}

static void scopes(void **state)
{
    (void)state;
    CHECK_FROM("a", nested, {"p", "bdf"}, {"div p", "bdf"}, {"div", ""}, {"> p", "bd"},
               {":scope > p", "bd"}, {":scope", "a"}, {"+ p", "g"}, {":scope ~ *", "g"},
               {"> x-y p", "f"}, {":not(:scope) > p", "f"});
    CHECK_FROM("b", nested, {"~ * p", "f"}, {"+ p, i", "cd"}, {"+ x-y, p", ""});
    CHECK_FROM("s", "<b id=s><u><i><i><a id=a></a></i><a id=b></a></i></u></b>",
               {"> u i > a", "ab"});
}

static void attributes(void **state)
{
    (void)state;
    CHECK("<!doctype html><a id=a x='en-US' type=TEXT></a><a id=b x='one\ttwo  Three'></a>"
          "<a id=c x></a><a id=d x='aabaabaaab&amp;'></a><a id=e x=en></a>",
          {"[x]", "abcde"}, {"[ X ]", "abcde"}, {"[x='']", "c"}, {"[x=en]", "e"}, {"[x=EN]", ""},
          {"[x=EN i]", "e"}, {"[x='EN'I]", "e"}, {"[x|=en]", "ae"}, {"[x|=e]", ""},
          {"[x~=two]", "b"}, {"[x~=tw]", ""}, {"[x~=three i]", "b"}, {"[x~='two  Three']", ""},
          {"[x^=en]", "ae"}, {"[x$='b&']", "d"}, {"[x*=aabaaab]", "d"}, {"[x*='N-u' i]", "a"},
          {"[x*='N-u']", ""}, {"[x^=''], [x$=''], [x*=''], [x~='']", ""}, {"[type=text]", "a"},
          {"[type=text s]", ""}, {"[type*=ex]", "a"}, {"[|x=en]", "e"});
}

static void escapes(void **state)
{
    (void)state;
    CHECK("<a id=1 class='md:w-1/2'></a><o:p id=b class='caf\xC3\xA9 --x'></o:p><a id=c t='\"\n'>",
          {"#\\31", "1"}, {"#\\000031", "1"}, {".md\\:w-1\\/2", "1"}, {"o\\:p", "b"},
          {".caf\\e9 .--x", "b"}, {".caf\xC3\xA9", "b"}, {"[t=\"\\\"\\a\"]", "c"},
          {"[id='\\\nc']", "c"}, {"\\41:\\6eot(#c)", "1"});
}

static void quirks_mode_ignores_the_case_of_ids_and_classes(void **state)
{
    (void)state;
    CHECK("<p id=A class=Big>", {"#a", "A"}, {".BIG", "A"}, {"[id=a]", ""}, {"[class~=big]", ""});
    CHECK("<!doctype html><p id=A class=Big>", {"#a", ""}, {".BIG", ""}, {"#A.Big", "A"});
}

static void foreign_elements(void **state)
{
    (void)state;
    CHECK(
        "<svg id=a viewbox=1 type=X><lineargradient id=b /><a id=c xlink:href=x /><a id=d href=y />"
        "<foreignobject id=e></foreignobject><input id=f disabled /></svg><math><a id=g href=x>",
        {"linearGradient", "b"}, {"lineargradient", "b"}, {"foreignObject", "e"},
        {"[viewBox]", "a"}, {"[viewbox]", "a"}, {"[type=x]", ""}, {"[href]", "dg"},
        {"[*|href]", "cdg"}, {"[*|href=x]", "cg"}, {":any-link", "cd"}, {":disabled", ""});
}

static void positions(void **state)
{
    (void)state;
    CHECK("<p><a id=1 class=x></a> <b id=2></b><a id=3></a><!----><a id=4 class=x></a><x-y id=5 "
          "class=x></x-y> ",
          {":first-child", "1"}, {":last-child", "5"}, {":only-child", ""},
          {":nth-child(odd)", "135"}, {":nth-child( EVEN )", "24"}, {":nth-child(3)", "3"},
          {":nth-child(+3)", "3"}, {":nth-child(0)", ""}, {":nth-child(n)", "12345"},
          {":nth-child(-n+2)", "12"}, {":nth-child(3N - 1)", "25"}, {":nth-child(3n-1)", "25"},
          {":nth-child(n+ 4)", "45"}, {":nth-child(-2n+4)", "24"}, {":nth-child(0n+2)", "2"},
          {":nth-child(n-99999999999)", "12345"}, {":nth-last-child(2)", "4"},
          {":nth-child(2 of .x)", "4"}, {":nth-last-child(odd of.x,b)", "25"},
          {":first-of-type", "125"}, {":last-of-type", "245"}, {":only-of-type", "25"},
          {":nth-of-type(2)", "3"}, {":nth-last-of-type(3)", "1"});
}

static void text(void **state)
{
    (void)state;
    CHECK("<div id=a><p id=b>Total\n  <b id=c>due</b></p><p id=d> aaab&nbsp;c </p><p id=e> x</p>"
          "<p id=f><!--x--></p></div>",
          {":contains(Total)", "ab"}, {":contains(total)", ""}, {":contains('Total due')", "ab"},
          {":contains(\"l\\a d\")", "ab"}, {":contains('due aa')", "a"}, {":contains(aab)", "ad"},
          {":contains('b c')", "ad"}, {":contains(' x')", "ae"}, {":contains(' d')", "ab"},
          {":contains(' ')", "abde"}, {":contains('')", "abcdef"}, {":contains(due) + p", "d"},
          {":empty", "f"});
    CHECK("<p id=a>Ha&shy;fen <b id=b>&shy;</b> amt", {":contains('Hafen amt')", "a"},
          {":contains('Haf\\AD en')", "a"}, {":contains(Ha-fen)", ""});
}

static void languages(void **state)
{
    (void)state;
    CHECK("<meta http-equiv=Content-Language content=' fr'><p id=a><p id=b lang=de-Latn-CH><i "
          "id=c></i>"
          "<i id=d lang=''></i><svg id=e lang=es xml:lang=it></svg><i id=f lang=de-x-CH></i>"
          "<i id=g xml:lang=it></i>",
          {":lang(fr)", "a"}, {":lang(DE)", "bcfg"}, {":lang(d)", ""}, {":lang(de-CH)", "bcg"},
          {":lang('*-ch')", "bcg"}, {":lang(it, fr)", "ae"}, {":lang('')", "d"},
          {":lang(\\*)", "abcefg"});
}

static void directions(void **state)
{
    (void)state;
    CHECK("<p id=a><div id=b dir=RTL><i id=c dir=x></i><i id=d dir=ltr></i><input id=e type=tel>"
          "<bdi id=f>1</bdi><svg id=g dir=ltr>",
          {":dir(rtl)", "bcg"}, {":DIR( Ltr )", "adef"}, {":dir(up)", ""});
    CHECK("<p id=a dir=auto>1. <b id=b>\u05D0</b>x<p id=c dir=auto>x\u05D0"
          "<p id=d dir=auto><bdi id=e>\u0627</bdi><style>\u0627</style><i dir=rtl>\u0627</i>x"
          "<p id=f dir=auto><script>x</script>\U0001F600\u0661\U0001E900</p>"
          "<input id=g dir=auto value=1\u05D0><input id=h dir=auto type=radio value=\u05D0>"
          "<textarea id=i dir=auto>\u05D0</textarea>",
          {":dir(rtl)", "abefgi"});
}

static void disabled_controls(void **state)
{
    (void)state;
    CHECK("<fieldset id=a disabled><p id=b><input id=c></p><legend><input id=d></legend>"
          "<legend><input id=e></legend><select id=f><option id=g></select></fieldset>"
          "<select id=h><optgroup id=i disabled><option id=j></optgroup><option id=k>"
          "<option id=l disabled></select><p id=m disabled>",
          {":disabled", "acefgijl"}, {":enabled", "dhk"});
    CHECK("<optgroup disabled><p><option id=a></option><select><option id=b></select></optgroup>"
          "<select disabled><datalist><option id=c></datalist><p><option id=d>",
          {":disabled", "ad"});
}

static void checked_controls(void **state)
{
    (void)state;
    CHECK("<input id=a type=CHECKBOX checked><input id=b checked><input id=c type=radio name=r "
          "checked>"
          "<form id=F><input id=d type=radio name=r checked><input id=e type=radio name=r checked>"
          "<input id=f type=radio name=s checked><button id=g type=button></button><button "
          "id=h></button>"
          "<input id=i type=submit></form><input id=j type=radio name=s form=F checked>"
          "<input id=k type=radio name=t>",
          {":checked", "acej"}, {":indeterminate", "k"}, {":default", "acdefhj"});
    CHECK("<table><form><tr><td><input id=a type=radio name=r checked></td></tr></form>"
          "<form><tr><td><input id=b type=radio name=r checked></td></tr></form></table>",
          {":checked", "ab"});
    CHECK("<select><option id=a disabled><optgroup><option id=b></optgroup><option id=c></select>"
          "<select><option id=d selected><option id=e selected></select>"
          "<select multiple><option id=f selected><option id=g selected><option id=h></select>"
          "<select size=2><option id=i></select><datalist><option id=j selected></datalist>",
          {":checked", "befgj"});
}

static void other_states(void **state)
{
    (void)state;
    CHECK("<input id=a required placeholder=x><input id=b type=hidden required>"
          "<textarea id=c readonly placeholder=x>t</textarea><p id=d contenteditable><i id=e></i>"
          "<i id=f contenteditable=false></i></p><details id=g open></details><x-y id=h></x-y>"
          "<link id=i href=x><a id=j href></a><a id=k></a>",
          {":required", "a"}, {":optional", "bc"}, {":read-write", "ade"},
          {":read-only", "bcfghijk"}, {":placeholder-shown", "a"}, {":open", "g"},
          {":not(:defined)", "h"}, {":link", "j"}, {":visited", ""});
}

static void results_follow_the_tree_and_not_the_source(void **state)
{
    (void)state;
    CHECK("<table id=a><tr id=b><p id=c></table>", {"*", "cab"}, {"table > tbody > tr", "b"});
    CHECK("<p id=a><template id=b><p id=c></template> <i id=d></i><template id=e><i id=f>",
          {"*", "abde"}, {"template *", ""}, {"template:empty", "be"});
}

static void a_query_follows_changes_once_told(void **state)
{
    (void)state;
    search s = search_begin(TW_LITERAL("<p id=a><p id=b><p id=c>"), "p:nth-child(odd)", false);
    assert_int_equal(tw_query_remove(s.query, s.document), TW_OK);
    tw_buffer ids = {0};
    append_ids(&ids, s.document, search_all(s));
    assert_text(ids, "b");
    tw_nodes matches;
    assert_int_equal(tw_query_all(s.query, 1000, &matches), TW_INVALID_ARGUMENT);
    assert_int_equal(tw_query_all(s.query, TW_NO_NODE, &matches), TW_OK);
    assert_int_equal(matches.count, 0);
    tw_buffer_free(&ids);
    search_end(s);
}

/* Each way of asking uses the memos in another order, and relative selectors run the other way. */
static void the_ways_of_asking_agree(void **state)
{
    (void)state;
    static const char *const leads[] = {"", "", "> ", "+ ", "~ ", ":scope "};
    random_source random = {7};
    size_t found = 0;
    for (size_t round = 0; round < 1500; round++) {
        tw_buffer page = {0};
        tw_buffer selector = {0};
        append_random_page(&page, &random, 60, round % 2);
        const char *lead = RANDOM_ITEM(&random, leads);
        append_format(&selector, "%s", lead);
        append_random_selector(&selector, &random, true);
        search s = search_begin((tw_string){page.data, page.len}, selector.data, true);
        found += check_first_from_each_scope(s, selector.data, 1);
        if (!*lead)
            check_matches_agree(s);
        search_end(s);
        tw_buffer_free(&page);
        tw_buffer_free(&selector);
    }
    assert_true(found > 1000);
}

static tw_status compile_and_search(const tw_allocator *allocator, void *document)
{
    const char *text =
        "+ i, p:has(~ [a*=b]):nth-of-type(1):lang(en, ''), :is(:bogus, :checked), :contains(x) *";
    const tw_selector_options options = {.relative = true, .allocator = allocator};
    tw_selector *selector;
    tw_status status = tw_selector_compile(text, strlen(text), &options, &selector, NULL);
    if (status != TW_OK)
        return status;
    tw_query *query = tw_query_new(selector, allocator);
    status = TW_NO_MEMORY;
    if (query) {
        tw_nodes matches;
        tw_query_use(query, document);
        status = tw_query_all(query, tw_document_body(document), &matches);
        assert_int_equal(matches.count, status == TW_OK ? 3 : 0);
    }
    tw_query_free(query);
    tw_selector_free(selector);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    search s = search_begin(TW_LITERAL("<p>x<b></b></p><input a=b type=radio name=n checked>"), "p",
                            false);
    check_each_allocation_failing(compile_and_search, s.document);
    search_end(s);
}

static void namespaces_definitions_and_default_languages(void **state)
{
    (void)state;
    CHECK("<svg id=a><a id=b xlink:href=x /><a id=c href=x /><x-y id=d /></svg><p id=e is=x-y></p>"
          "<font-face id=f></font-face><x-y id=g></x-y>",
          {"[href]", "c"}, {"[*|href]", "bc"}, {":defined", "abcdf"}, {"#\\62\r\n, #\\63\r", "bc"});
    CHECK("<meta http-equiv=content-language content='en, de'><p id=a>", {":lang(en)", ""});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(combinators),
        cmocka_unit_test(logic),
        cmocka_unit_test(scopes),
        cmocka_unit_test(attributes),
        cmocka_unit_test(escapes),
        cmocka_unit_test(quirks_mode_ignores_the_case_of_ids_and_classes),
        cmocka_unit_test(foreign_elements),
        cmocka_unit_test(positions),
        cmocka_unit_test(text),
        cmocka_unit_test(languages),
        cmocka_unit_test(directions),
        cmocka_unit_test(disabled_controls),
        cmocka_unit_test(checked_controls),
        cmocka_unit_test(other_states),
        cmocka_unit_test(results_follow_the_tree_and_not_the_source),
        cmocka_unit_test(a_query_follows_changes_once_told),
        cmocka_unit_test(the_ways_of_asking_agree),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(namespaces_definitions_and_default_languages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
