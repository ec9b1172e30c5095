/* The rules of typos, which are on by default. */
#include "base/buffer.h"
#include "lint/validity/typos.h"
#include "marked.h"

static void slips_are_named(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"<^dvi>Rain</dvi>", "element-typo", "there is no element 'dvi'; did you mean 'div'?"},
        {"<^SAPN>Rain</SAPN><^secton></secton><^buttton></buttton>",
         "element-typo element-typo element-typo"},
        {"<svg><^circel/></svg>", "element-typo",
         "there is no element 'circel'; did you mean 'circle'?"},
        {"<a ^herf=\"a\">b</a>", "attribute-typo",
         "there is no attribute 'herf'; did you mean 'href'?"},
        {"<img ^scr=a ^heigth=1 ^CLAS='a'>", "attribute-typo attribute-typo attribute-typo"},
        {"<input ^requried>", "attribute-typo"},
        {"<p ^tab-index=\"0\">", "attribute-typo"},
        {"<x-card ^aria-lable=\"a\"></x-card>", "attribute-typo"},
        {"<p ^aria-labeledby=\"a\">", "attribute-typo"},
        {"<input type=^emial>", "keyword-typo",
         "'type' has no keyword 'emial'; did you mean 'email'?"},
        {"<a rel=\"noopener ^noreferer\" target=\"^_balnk\">a</a>", "keyword-typo keyword-typo"},
        {"<p role='^alret' aria-hidden='^ture'>", "keyword-typo keyword-typo"},
        {"<script type=\"^text/javascipt\"></script>", "keyword-typo"},
        {"<p class=^\xE2\x80\x9Cwet\xE2\x80\x9D>", "curly-quotes"},
        {"<p title=^\xE2\x80\x98heavy rain\xE2\x80\x99>", "curly-quotes"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_NONE, cases);
}

static void what_may_be_deliberate_draws_nothing(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"<my-dvi></my-dvi><o:dvi></o:dvi><Buton></Buton><links></links><date></date><bar></bar>"},
        {"<x-link herf=\"a\" type=\"emial\"></x-link><embed scr=\"a\">"},
        {"<a :href=\"a\" @click=\"b\" v-if=\"c\" x-data hx-get=\"d\" ng-href=\"e\" on-click=\"f\" "
         "(click)=\"g\" [href]=\"h\" th:href=\"i\" data-herf=\"j\" ref=\"k\">a</a>"},
        {"<img src2=\"a\" _src=\"b\" osrc=\"c\" styles=\"d\">"},
        /* The right name is there too, or is not one of this element's. */
        {"<a href=\"a\" herf=\"b\">a</a><p herf=\"a\">"},
        {"<a rel=\"dofollow\" target=\"blank\">a</a><p type=\"emial\"><input TYPE=\"EMAIL\">"},
        {"<svg viewBox=\"0\"><linearGradient gradientUnits=\"a\"/></svg>"},
        {"<math><mtable></mtable></math>"},
        {"<p title=\"\xE2\x80\x9Cwet\xE2\x80\x9D\" lang=&ldquo;a>"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_NONE, cases);
}

static void templates_have_typos_only_in_their_own_words(void **state)
{
    (void)state;
    static const marked_case jinja[] = {
        {"{% if a %}<a ^herf=\"{{ b }}\">c</a>{% endif %}", "attribute-typo"},
        {"<input type=\"{% if a %}text{% else %}^emial{% endif %}\">", "keyword-typo"},
        {"<input type=\"emai{{ a }}\" tex{{ b }}=\"c\"><bo{{ d }}y></bo{{ d }}y>"},
    };
    static const marked_case vue[] = {
        {"<template><Card herf=\"a\" type=\"emial\"/><a ^herf=\"b\">c</a></template>",
         "attribute-typo"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, jinja);
    CHECK_MARKED(NULL, TW_TEMPLATE_VUE, vue);
}

static void every_term_is_found_in_any_case(void **state)
{
    (void)state;
    for (tw_term term = 1; term != TW_TERM_COUNT; term++) {
        char upper[TW_LONGEST_TERM + 1] = {0};
        tw_string text = tw_term_text(term);
        for (size_t i = 0; i < text.len; i++)
            upper[i] = (char)(tw_is_alpha(text.data[i]) ? text.data[i] - ' ' : text.data[i]);
        assert_int_equal(tw_find_term(text), term);
        assert_int_equal(tw_find_term((tw_string){upper, text.len}), term);
        upper[text.len] = '?';
        assert_int_equal(tw_find_term((tw_string){upper, text.len + 1}), 0);
    }
}

/* The search by length and letters must not pass over any name. */
static void any_swap_in_a_global_attribute_is_found(void **state)
{
    (void)state;
    tw_linter *linter = tw_linter_new(NULL);
    tw_buffer page = {0};
    size_t tried = 0;
    for (tw_term term = 1; term != TW_TERM_COUNT; term++) {
        const tw_term_facts *facts = &tw_terms[term];
        if (!tw_set_has(facts->allowed, TW_TAG_P) || strchr(facts->text, ':'))
            continue;
        for (size_t at = 0; at + 1 < facts->len; at++) {
            tw_term_facts copy = *facts;
            copy.text[at] = facts->text[at + 1];
            copy.text[at + 1] = facts->text[at];
            if (tw_terms[tw_find_term(tw_string_of(copy.text))].traits & TW_IS_ATTRIBUTE)
                continue;
            page.len = 0;
            append_format(&page, "<p %s=\"a\">", copy.text);
            assert_int_equal(tw_linter_check(linter, page.data, page.len, TW_TEMPLATE_NONE), TW_OK);
            const tw_finding *finding = tw_linter_next(linter);
            assert_string_equal(finding ? finding->code : copy.text, "attribute-typo");
            tried++;
        }
    }
    assert_true(tried > 1000);
    tw_buffer_free(&page);
    tw_linter_free(linter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_are_named),
        cmocka_unit_test(what_may_be_deliberate_draws_nothing),
        cmocka_unit_test(templates_have_typos_only_in_their_own_words),
        cmocka_unit_test(every_term_is_found_in_any_case),
        cmocka_unit_test(any_swap_in_a_global_attribute_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
