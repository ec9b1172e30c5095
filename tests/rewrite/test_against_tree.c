/* Parsing the output must equal making the same edits on the tree: for seeded random edits, on
 * generated markup and on real pages. TAGWISE_PAGES names another folder of pages to try. */
#include "script.h"
#include "tagwise/serialize.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static tw_document *parse(tw_string html)
{
    tw_document *document = NULL;
    assert_int_equal(tw_parse(html.data, html.len, NULL, &document), TW_OK);
    return document;
}

static tw_rewriter *rewriter_of(const char *text, tw_handler handler, void *context,
                                bool reads_tree, tw_selector **selector)
{
    tw_rewriter *rewriter = NULL;
    assert_int_equal(tw_selector_compile(text, strlen(text), NULL, selector, NULL), TW_OK);
    tw_rule rule = {
        .selector = *selector, .element = handler, .context = context, .reads_tree = reads_tree};
    assert_int_equal(tw_rewriter_new(&rule, 1, NULL, &rewriter), TW_OK);
    return rewriter;
}

static bool same_bytes(tw_buffer a, tw_buffer b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

/* ---- Attributes ---- */

typedef struct attribute_edit {
    char name[64];
    const char *value; /* NULL to remove it */
    bool extends;      /* the value goes after the old one */
} attribute_edit;

/* The edits of an element follow from where its tag is, so that clones get their original's. */
static random_source source_for(uint64_t seed, const tw_document *document, tw_node element)
{
    tw_string name = tw_node_name(document, element);
    return (random_source){seed * 1000003 + tw_element_start_tag(document, element).start * 31 +
                           (unsigned char)name.data[name.len - 1]};
}

static attribute_edit choose_edit(random_source *random, const tw_document *document, tw_node node)
{
    static const char *const names[] = {"href", "class", "x", "data-\xC3\xA9", "y"};
    static const char *const values[] = {NULL,
                                         NULL,
                                         "",
                                         "a b",
                                         "\"",
                                         "'",
                                         "amp;",
                                         "=",
                                         "&lt;",
                                         "<b>",
                                         "/",
                                         "\r\n",
                                         "\xC2\xA0\xCC\x81"};
    attribute_edit edit = {.value = RANDOM_ITEM(random, values),
                           .extends = random_below(random, 2)};
    size_t count = tw_element_attribute_count(document, node);
    tw_string name = string_of(RANDOM_ITEM(random, names));
    if (count > 0 && random_below(random, 2))
        name = tw_element_attribute(document, node, random_below(random, count)).name;
    (void)snprintf(edit.name, sizeof edit.name, "%.*s", (int)name.len, name.data);
    /* These steer the parser, and the tree's own calls take only regular names. */
    if (!tw_is_attribute_name(edit.name) || strstr("type encoding color face size", edit.name) ||
        strstr("selected multiple disabled", edit.name))
        (void)snprintf(edit.name, sizeof edit.name, "x");
    return edit;
}

static tw_string new_value(attribute_edit edit, tw_string old, tw_buffer *value)
{
    value->len = 0;
    tw_buffer_append(value, old.data, edit.extends ? old.len : 0);
    append_format(value, "%s", edit.value);
    return (tw_string){value->data ? value->data : "", value->len};
}

static tw_status edit_attributes(void *seed, tw_edit *element)
{
    const tw_document *document = tw_edit_document(element);
    random_source random = source_for(*(uint64_t *)seed, document, tw_edit_node(element));
    tw_buffer value = {0};
    for (size_t left = random_below(&random, 4); left > 0; left--) {
        attribute_edit edit = choose_edit(&random, document, tw_edit_node(element));
        tw_string old = tw_edit_attribute(element, edit.name);
        assert_int_equal(
            edit.value ? tw_edit_set_attribute(element, edit.name, new_value(edit, old, &value))
                       : tw_edit_remove_attribute(element, edit.name),
            TW_OK);
    }
    tw_buffer_free(&value);
    return TW_OK;
}

static void edit_tree_attributes(uint64_t seed, const tw_document *input, tw_document *edited)
{
    tw_buffer value = {0};
    for (tw_node node = tw_document_root(input); node < tw_document_node_count(input); node++) {
        if (tw_node_type(input, node) != TW_NODE_ELEMENT)
            continue;
        random_source random = source_for(seed, input, node);
        for (size_t left = random_below(&random, 4); left > 0; left--) {
            attribute_edit edit = choose_edit(&random, input, node);
            tw_string old = tw_element_get(edited, node, edit.name);
            if (edit.value)
                assert_int_equal(
                    tw_element_set(edited, node, edit.name, new_value(edit, old, &value)), TW_OK);
            else
                tw_element_unset(edited, node, edit.name);
        }
    }
    tw_buffer_free(&value);
}

typedef tw_status writer(const tw_document *document, tw_node node, tw_buffer *out);

/* The text alone, for edits that may take an implied element or a clone with them. */
static tw_status write_letters(const tw_document *document, tw_node node, tw_buffer *out)
{
    tw_status status = tw_node_text_content(document, node, out);
    size_t kept = 0;
    for (size_t i = 0; i < out->len; i++)
        if ((unsigned char)out->data[i] > ' ')
            out->data[kept++] = out->data[i];
    out->len = kept;
    return status;
}

static bool same_tree(const tw_document *a, const tw_document *b, writer *write)
{
    tw_buffer texts[2] = {{0}};
    write(a, tw_document_root(a), &texts[0]);
    write(b, tw_document_root(b), &texts[1]);
    bool same = same_bytes(texts[0], texts[1]);
    if (!same) {
        size_t at = 0;
        while (at < texts[0].len && at < texts[1].len && texts[0].data[at] == texts[1].data[at])
            at++;
        at -= at < 200 ? at : 200;
        for (size_t i = 0; i < 2; i++)
            print_bytes(
                i ? "parsed" : "edited",
                (tw_string){texts[i].data + at, texts[i].len - at < 400 ? texts[i].len - at : 400});
    }
    tw_buffer_free(&texts[0]);
    tw_buffer_free(&texts[1]);
    return same;
}

static bool attribute_edits_agree(tw_string html, uint64_t seed)
{
    tw_selector *all;
    tw_rewriter *rewriter = rewriter_of("*", edit_attributes, &seed, true, &all);
    tw_buffer out = {0};
    assert_int_equal(tw_rewriter_rewrite(rewriter, html.data, html.len, &out), TW_OK);
    tw_document *input = parse(html);
    tw_document *edited = parse(html);
    tw_document *output = parse((tw_string){out.data, out.len});
    edit_tree_attributes(seed, input, edited);
    bool same = same_tree(edited, output, tw_node_dump);
    if (!same && html.len < 1000) {
        print_bytes("input ", html);
        print_bytes("output", (tw_string){out.data, out.len});
    }
    tw_document_free(input);
    tw_document_free(edited);
    tw_document_free(output);
    tw_buffer_free(&out);
    tw_rewriter_free(rewriter);
    tw_selector_free(all);
    return same;
}

/* ---- Generated markup ---- */

static void generate(random_source *random, const char *const *parts, size_t part_count,
                     size_t most, tw_buffer *html)
{
    for (size_t left = 1 + random_below(random, most); left > 0; left--)
        append_format(html, "%s", parts[random_below(random, part_count)]);
}

static void attribute_edits_on_odd_tags(void **state)
{
    (void)state;
    static const char *const openers[] = {"<p", "<td", "<a", "<svg", "<g", "<body", "<html", "<br"};
    static const char *const parts[] = {
        " ", " ",  " x", " X",  " y",   " href", "=",      "=",       "\"",     "'",  "/",  "\r\n",
        "a", "b=", "&",  "&lt", "\xFF", "\xC3",  "=\"v\"", "='&#38'", " class", "<?", "{{", "}}"};
    static const char *const between[] = {"", "t", "</p>", "<table>", "</a>", "</br>", "<i>"};
    tw_buffer html = {0};
    size_t failures = 0;
    for (uint64_t seed = 0; seed < rounds(6000) && failures < 5; seed++) {
        random_source random = {seed};
        html.len = 0;
        for (size_t tags = 1 + random_below(&random, 4); tags > 0; tags--) {
            append_format(&html, "%s%s ", RANDOM_ITEM(&random, between),
                          RANDOM_ITEM(&random, openers));
            generate(&random, parts, COUNT(parts), 8, &html);
            append_format(&html, ">");
        }
        /* The parser reopens only three formatting elements whose attributes are alike. */
        char *first = memmem(html.data, html.len, "<i>", 3);
        if (first)
            first[1] = 'u';
        failures += !attribute_edits_agree((tw_string){html.data, html.len}, seed);
    }
    tw_buffer_free(&html);
    assert_int_equal(failures, 0);
}

/* ---- Structure ---- */

typedef enum operation {
    REMOVE,
    UNWRAP,
    EMPTY,
    BEFORE,
    PREPEND,
    APPEND,
    AFTER,
    OPERATIONS
} operation;

static const char *const scripts[OPERATIONS] = {
    "remove",           "unwrap",          "text ",         "before <!--n-->",
    "prepend <!--n-->", "append <!--n-->", "after <!--n-->"};

static void edit_node(tw_document *document, tw_node node, operation what)
{
    tw_node parent = tw_node_parent(document, node);
    tw_node note = TW_NO_NODE;
    if (what >= BEFORE) {
        bool is_inside = what == PREPEND || what == APPEND;
        tw_node before = what == BEFORE    ? node
                         : what == PREPEND ? tw_node_first_child(document, node)
                         : what == AFTER   ? tw_node_next_sibling(document, node)
                                           : TW_NO_NODE;
        tw_comment_new(document, string_of("n"), &note);
        tw_node_insert(document, is_inside ? node : parent, note, before);
        return;
    }
    for (tw_node child; what != REMOVE && (child = tw_node_first_child(document, node));) {
        if (what == UNWRAP)
            tw_node_insert(document, parent, child, node);
        else
            tw_node_remove(document, child);
    }
    if (what != EMPTY)
        tw_node_remove(document, node);
}

static bool structural_edit_agrees(tw_string html, const char *selector, operation what,
                                   writer *write)
{
    char text[200];
    (void)snprintf(text, sizeof text, "%s -> %s", selector, scripts[what]);
    script rules = script_new(text);
    tw_rewriter *rewriter = rewriter_for(&rules, NULL);
    tw_buffer out = {0};
    bool same = tw_rewriter_rewrite(rewriter, html.data, html.len, &out) == TW_OK;

    tw_document *edited = parse(html);
    tw_document *output = parse((tw_string){out.data, out.len});
    tw_query *query = tw_query_new(rules.rules[0].selector, NULL);
    tw_nodes matches;
    tw_query_use(query, edited);
    tw_query_all(query, tw_document_root(edited), &matches);
    for (size_t i = 0; i < matches.count; i++)
        edit_node(edited, matches.items[i], what);
    same = same && same_tree(edited, output, write);
    if (!same) {
        print_bytes(text, string_of(tw_rewriter_message(rewriter)));
        print_bytes("input ", html.len < 1000 ? html : string_of("a page"));
        print_bytes("output", (tw_string){out.data, out.len < 1000 ? out.len : 0});
    }
    tw_query_free(query);
    tw_document_free(edited);
    tw_document_free(output);
    tw_buffer_free(&out);
    tw_rewriter_free(rewriter);
    script_free(&rules);
    return same;
}

static void check_structural_edits(const char *const *parts, size_t part_count,
                                   const operation *operations, size_t operation_count,
                                   writer *write)
{
    tw_buffer html = {0};
    size_t failures = 0;
    for (uint64_t seed = 0; seed < rounds(6000) && failures < 8; seed++) {
        random_source random = {seed};
        html.len = 0;
        append_format(&html, "<!doctype html><body>");
        generate(&random, parts, part_count, 12, &html);
        failures +=
            !structural_edit_agrees((tw_string){html.data, html.len}, "[x]",
                                    operations[random_below(&random, operation_count)], write);
    }
    tw_buffer_free(&html);
    assert_int_equal(failures, 0);
}

static void edits_among_omitted_end_tags(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "<p>",    "<p x>",   "</p>",       "<div>",      "<div x>",  "</div>",  "<ul>",    "</ul>",
        "<li>",   "<li x>",  "</li>",      "<span>",     "<span x>", "</span>", "<dd x>",  "<dt>",
        "<pre>",  "<pre x>", "</pre>",     "<h1 x>",     "</h1>",    "<hr>",    "<svg x>", "<g x>",
        "</svg>", "<g x/>",  "<button x>", "<option x>", "<!--c-->", "a",       "\n",      "\r",
        "&",      "lt;",     "< ",         "<select x>", "</select>"};
    static const operation operations[] = {REMOVE, EMPTY, BEFORE, PREPEND, APPEND, AFTER};
    check_structural_edits(parts, COUNT(parts), operations, COUNT(operations), tw_node_outer_html);
}

static void removal_among_tables(void **state)
{
    (void)state;
    static const char *const parts[] = {"<table><tbody>", "<table x>", "</table>",   "<tbody x>",
                                        "<tbody>",        "<tr>",      "<tr><td>",   "<tr><td x>",
                                        "</td>",          "<p>",       "<p x>",      "<div x>",
                                        "</div>",         "a",         "<caption x>"};
    static const operation operations[] = {REMOVE, EMPTY};
    check_structural_edits(parts, COUNT(parts), operations, COUNT(operations), tw_node_outer_html);
}

static void unwrapping_among_text(void **state)
{
    (void)state;
    static const char *const parts[] = {"<span x>", "</span>", "<b x>", "</b>", "<pre>",  "<div>",
                                        "</div>",   "<p>",     "a",     "\n",   "\r",     "&",
                                        "#",        "lt",      "6",     ";",    "<<b x>", "\xC3",
                                        "\xA9",     "/",       "!--"};
    static const operation operations[] = {UNWRAP};
    check_structural_edits(parts, COUNT(parts), operations, COUNT(operations), tw_node_outer_html);
}

static void edits_among_misnested_tags(void **state)
{
    (void)state;
    static const char *const parts[] = {"<b>",     "<i x>",  "</b>",   "</i>",    "<a>",  "<u x>",
                                        "</a>",    "</u>",   "<p>",    "<p x>",   "</p>", "<div>",
                                        "<div x>", "</div>", "<span>", "</span>", "<li>", "1",
                                        "2",       "3",      "4",      "&",       "lt"};
    static const operation operations[] = {REMOVE, UNWRAP, BEFORE, PREPEND, APPEND, AFTER};
    check_structural_edits(parts, COUNT(parts), operations, COUNT(operations), write_letters);
}

/* ---- Real pages ---- */

static tw_status set_href_to_itself(void *count, tw_edit *element)
{
    ++*(size_t *)count;
    return tw_edit_set_attribute(element, "href", tw_edit_attribute(element, "href"));
}

/* With these selectors the parser passes over most of a page, unless the tree is wanted. */
static bool filtered_edits_agree(tw_string html)
{
    script rules = script_new("a[href], img, td -> set rel=x | class y ; h3 -> after <hr>");
    tw_rewriter *rewriter = rewriter_for(&rules, NULL);
    rules.rules[0].reads_tree = true;
    tw_rewriter *reference = rewriter_for(&rules, NULL);
    tw_buffer out[3] = {{0}};
    assert_int_equal(tw_rewriter_rewrite(reference, html.data, html.len, &out[0]), TW_OK);
    assert_int_equal(tw_rewriter_rewrite(rewriter, html.data, html.len, &out[1]), TW_OK);
    assert_int_equal(stream(rewriter, html, 16384, &out[2]), TW_OK);
    bool same = same_bytes(out[0], out[1]) && same_bytes(out[0], out[2]);
    for (size_t i = 0; i < COUNT(out); i++)
        tw_buffer_free(&out[i]);
    tw_rewriter_free(reference);
    tw_rewriter_free(rewriter);
    script_free(&rules);
    return same;
}

typedef struct page_totals {
    size_t pages;
    size_t links;
    size_t failures;
} page_totals;

static void check_page(const char *path, void *context)
{
    page_totals *totals = context;
    tw_buffer page = read_file(path);
    tw_string html = {page.data, page.len};
    tw_selector *links;
    tw_rewriter *rewriter =
        rewriter_of("[href]", set_href_to_itself, &totals->links, false, &links);
    tw_buffer out = {0};
    assert_int_equal(tw_rewriter_rewrite(rewriter, html.data, html.len, &out), TW_OK);
    assert_same_bytes(out, page);
    out.len = 0;
    assert_int_equal(stream(rewriter, html, 1000 + totals->pages, &out), TW_OK);
    assert_same_bytes(out, page);

    if (!attribute_edits_agree(html, totals->pages++) || !filtered_edits_agree(html) ||
        !structural_edit_agrees(html, "script, nav, li:nth-child(2), svg, p img", REMOVE,
                                write_letters)) {
        print_error("in %s\n", path);
        totals->failures++;
    }
    tw_buffer_free(&out);
    tw_buffer_free(&page);
    tw_rewriter_free(rewriter);
    tw_selector_free(links);
}

static void real_pages(void **state)
{
    (void)state;
    page_totals totals = {0};
    for_each_page(check_page, &totals);
    print_message("%zu pages\n", totals.pages);
    assert_true(totals.links > 0);
    assert_int_equal(totals.failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attribute_edits_on_odd_tags),
        cmocka_unit_test(edits_among_omitted_end_tags),
        cmocka_unit_test(removal_among_tables),
        cmocka_unit_test(unwrapping_among_text),
        cmocka_unit_test(edits_among_misnested_tags),
        cmocka_unit_test(real_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
