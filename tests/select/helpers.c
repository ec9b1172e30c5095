#include "helpers.h"

search search_begin(tw_string html, const char *selector, bool relative)
{
    search s;
    tw_selector_error error;
    const tw_selector_options options = {.relative = relative};
    assert_int_equal(tw_parse(html.data, html.len, NULL, &s.document), TW_OK);
    if (tw_selector_compile(selector, strlen(selector), &options, &s.selector, &error) != TW_OK)
        fail_msg("%s: %s at %zu", selector, error.message, error.offset);
    s.query = tw_query_new(s.selector, NULL);
    assert_non_null(s.query);
    tw_query_use(s.query, s.document);
    return s;
}

void search_end(search s)
{
    tw_query_free(s.query);
    tw_selector_free(s.selector);
    tw_document_free(s.document);
}

tw_nodes search_all(search s)
{
    tw_nodes matches;
    assert_int_equal(tw_query_all(s.query, tw_document_root(s.document), &matches), TW_OK);
    return matches;
}

static void terminate(tw_buffer *out)
{
    assert_int_equal(tw_buffer_append(out, "", 1), TW_OK);
    out->len--;
}

void append_random_page(tw_buffer *out, random_source *random, size_t tags, bool nested)
{
    static const char *const plain[] = {"div",    "span", "x-a",  "x-b",     "fieldset",
                                        "legend", "div",  "span", "template"};
    static const char *const tricky[] = {"b", "i", "p", "table", "td", "li", "div", "span"};
    static const char *const attributes[] = {"",
                                             "",
                                             " class=a",
                                             " class='b a'",
                                             " class=b",
                                             " lang=en",
                                             " lang=de-CH",
                                             " disabled",
                                             " contenteditable"};
    static const char *const leaves[] = {"x", " ", "y z", "<!---->", "<input>", "<br class=a>"};
    const char *open[16];
    size_t depth = 0;
    append_format(out, "<!doctype html><body>");
    for (size_t i = 0; i < tags; i++) {
        size_t choice = random_below(random, 10);
        if (choice < 5 && depth < TW_COUNT_OF(open)) {
            open[depth] = nested ? RANDOM_ITEM(random, plain) : RANDOM_ITEM(random, tricky);
            append_format(out, "<%s%s>", open[depth++], RANDOM_ITEM(random, attributes));
        } else if (choice < 9 && depth > 0) {
            depth--;
            append_format(out, "</%s>", nested ? open[depth] : RANDOM_ITEM(random, tricky));
        } else {
            append_format(out, "%s", RANDOM_ITEM(random, leaves));
        }
    }
    terminate(out);
}

static void append_chain(tw_buffer *out, random_source *random, bool look_ahead, unsigned levels);

static void append_compound(tw_buffer *out, random_source *random, bool look_ahead, unsigned levels)
{
    static const char *const types[] = {"*", "*", "*", "*", "div", "span", "x-a"};
    static const char *const simple[] = {"",
                                         "",
                                         "",
                                         "",
                                         ".a",
                                         ".b",
                                         ":first-child",
                                         ":nth-child(odd)",
                                         ":nth-of-type(2n)",
                                         ":first-of-type",
                                         ":lang(de)",
                                         ":disabled",
                                         ":root",
                                         ":read-write",
                                         "[lang|=en]"};
    static const char *const later[] = {":last-child", ":nth-last-of-type(odd)", ":empty",
                                        ":contains(x)", ":only-child"};
    static const char *const functions[] = {":is(", ":not(", ":nth-child(odd of "};
    static const char *const relatives[] = {":has(", ":has(> ", ":has(+ ", ":has(~ "};
    append_format(out, "%s", RANDOM_ITEM(random, types));
    size_t choice = random_below(random, 8);
    if (choice < 2 && levels > 0) {
        bool has = look_ahead && choice == 0;
        append_format(out, "%s",
                      has ? RANDOM_ITEM(random, relatives) : RANDOM_ITEM(random, functions));
        append_chain(out, random, look_ahead && !has, levels - 1);
        append_format(out, ", ");
        append_chain(out, random, look_ahead && !has, levels - 1);
        append_format(out, ")");
    } else if (choice == 2 && look_ahead) {
        append_format(out, "%s", RANDOM_ITEM(random, later));
    } else {
        append_format(out, "%s", RANDOM_ITEM(random, simple));
    }
}

static void append_chain(tw_buffer *out, random_source *random, bool look_ahead, unsigned levels)
{
    static const char *const combinators[] = {" ", " > ", " + ", " ~ "};
    append_compound(out, random, look_ahead, levels);
    for (size_t more = random_below(random, 3); more > 0; more--) {
        append_format(out, "%s", RANDOM_ITEM(random, combinators));
        append_compound(out, random, look_ahead, levels);
    }
}

void append_random_selector(tw_buffer *out, random_source *random, bool look_ahead)
{
    append_chain(out, random, look_ahead, 2);
    terminate(out);
}
