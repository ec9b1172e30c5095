/* Templates: telling the language, masking, and findings in each. */
#include "marked.h"

#include "base/ascii.h"
#include "template/template.h"

static void the_language_is_detected(void **state)
{
    (void)state;
    static const struct {
        const char *path, *text;
        tw_template_language language;
    } cases[] = {
        {"a.html.ERB", "{% a %}", TW_TEMPLATE_ERB},
        {"a.php.gz", "", TW_TEMPLATE_PHP},
        {"a.vue", "", TW_TEMPLATE_VUE},
        {"a.html", "<p>{{ a }} {%- if b %}", TW_TEMPLATE_JINJA},
        {NULL, "---\r\na: b\r\n---\r\n<p>", TW_TEMPLATE_JINJA},
        {NULL, "<p>{{a}}", TW_TEMPLATE_JINJA},
        {NULL, "<p>{{a}} {{#if b}}", TW_TEMPLATE_HANDLEBARS},
        {NULL, "<?xml version='1.0'?><p><?= $a ?>", TW_TEMPLATE_PHP},
        {NULL, "<script>a</script><%= b %>", TW_TEMPLATE_ERB},
        {NULL, "<template><p v-if='a'/></template>", TW_TEMPLATE_VUE},
        {NULL, "<template><p></p></template>", TW_TEMPLATE_NONE},
        {NULL, "<script type=x><%= a %>{{#if b}}</script><STYLE>a{#b#}</STYLE>", TW_TEMPLATE_NONE},
        {NULL, "<pre>{{a,b},{c,d}}</pre>", TW_TEMPLATE_NONE},
        {NULL, "<pre>{{1,2},{3,4}} 5 <% 6 {</pre>", TW_TEMPLATE_NONE},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++)
        assert_int_equal(tw_template_detect(cases[i].path, cases[i].text, strlen(cases[i].text)),
                         cases[i].language);
}

static void masking_keeps_every_offset(void **state)
{
    (void)state;
    tw_template outline = {0};
    tw_buffer masked = {0};
    tw_string text = TW_LITERAL("<h{{n}} a={{ b }} {{c}}><p{{d}}>{%if e%}{{f}}g{{h}}");
    assert_int_equal(tw_template_scan(&outline, text, TW_TEMPLATE_JINJA), TW_OK);
    assert_int_equal(tw_template_mask(&outline, &masked), TW_OK);
    assert_text(masked, "<hxxxxx a=xxxxxxx      ><p     >             gxxxxx");
    assert_true(tw_template_overlaps(&outline, (tw_span){0, 3}));
    assert_false(tw_template_overlaps(&outline, (tw_span){7, 10}));
    tw_buffer_free(&masked);
    tw_template_free(&outline);
}

static void jinja_that_is_right(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"{% if a < b and c > \"}}\" %}{{ {\"a\": {\"b\": 1}} }}{{ \"%}<div>\"|e }}{% endif %}{# "
         "<div> #}"},
        {"{% if a %}<div class=\"a\">{% elif b %}<div class=\"b\">{% else %}<div>{% endif "
         "%}</div>"},
        {"<p {% if a %}class=\"a\" id=\"a\"{% else %}class=\"b\" id=\"a\"{% endif %}>"},
        {"{% if a %}<p id=a>{% endif %}{% if b %}<p id=a>{% endif %}<p {% if a %}b{% endif %} {% "
         "if c %}b{% endif %}>"},
        {"{% if a %}<a href=\"b\">{% endif %}c{% if a %}</a>{% endif %}"},
        {"{% if a %}<a>{% else %}<span>{% endif %}c{% if not a %}</span>{% else %}</a>{% endif %}"},
        {"{% if a == 1 %}<div>{% endif %}{% if a != 1 %}<div>{% endif %}</div>"},
        {"{% for a in b %}{% if loop.first %}<ul>{% endif %}<li>{% if loop.last %}</ul>{% endif "
         "%}{% endfor %}"},
        {"{% for a in b %}{% if a.opens %}<div>{% elif a.closes %}</div>{% endif %}{% endfor %}"},
        {"<h{{ n }}>a</h{{ n }}><{{ tag }} a>b</{{tag}}><div{{ attributes }}></div>"},
        {"<{% if a %}th{% else %}td{% endif %}>a</{% if a %}th{% else %}td{% endif %}>"},
        {"<a href={{ url }} {{ name }}=\"a\" data-{{ b }}=c title=\"{{ a|default:\"b\" }}\"{{ more "
         "}}>&{{ e }};&#{{ n }};</a>"},
        {"<table>{{ rows }}{% for a in b %}<tr>{% include \"cell\" %}</tr>{% empty %}<tr></tr>{% "
         "endfor %}</table>"},
        {"<p id=\"{{ a }}\"><p id=\"{{ a }}\"><input checked=\"{{ a }}\">"},
        {"{% comment %}<div>{% endcomment %}{% raw %}{% if %}{% endraw %}<style>@media "
         "print{#a{b:c}}</style>"},
        {"{% macro row() %}<tr><td></td></tr>{% endmacro %}<div>{{ row() }}</div>"},
        {"{% extends \"a\" %}{% block a %}<div>{% endblock %}{% block b %}<td></td>{% endblock "
         "%}{% block c %}</div>{% endblock %}"},
        {"{% extends \"a\" %}{% block script %}for (i = 0; i < 3; i++) f(){% endblock %}"},
        {"{% load static %}{{ banner }}\n<!DOCTYPE html><html><body><main>"},
        {"{% case a %} {% when 1 %}<div>{% when 2 %}<div>{% endcase %}</div>"},
        {"<script>{% if a %}b{% else %}c{% endif %}</script>{% if a %}<script a>{% else "
         "%}<script>{% endif %}</script>"},
        {"<script>{% if a %}</script><p id=a>{% else %}</script><p id=a>{% endif %}"},
        {"<rss><link>{{ a }}</link></rss>"},
        {"{# tagwise-disable-next-line #}\n</div>"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, cases);
}

static void jinja_with_mistakes(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"{% if a %}b{% elif c %}<p>^<b>d</p>{% else %}^</i>{% endif %}",
         "unclosed-element stray-end-tag"},
        {"{% if a %}{% if b %}c{% else %}{% if d %}e{% else %}&f^;{% endif %}{% endif %}{% endif "
         "%}",
         "unknown-named-character-reference"},
        {"{% if a %}<div>{% endif %}^</div>", "stray-end-tag"},
        {"<p>{% if a %}^<i>{% endif %}</p><p>{% if b %}^<i>{% endif %}</p>",
         "unclosed-element unclosed-element"},
        {"{% if a %}<div>{% endif %}{% if a %}</div>^</div>{% endif %}", "stray-end-tag"},
        {"<p class=\"a\" {% if b %}class^=\"c\"{% endif %}>", "duplicate-attribute"},
        {"<p id=a>{% if b %}<p id=^a>{% endif %}", "duplicate-id"},
        {"<p class=\"a\"{% if b %}^id=\"c\"{% endif %}>", "missing-whitespace-between-attributes"},
        {"<a href={{ url }}^\">a</a>", "unexpected-character-in-unquoted-attribute-value"},
        {"{% extends \"a\" %}{% block a %}^<div>{% endblock %}{% block b %}<div></div>{% endblock "
         "%}",
         "unclosed-element-at-eof"},
        {"<a href=a>b{% if c %}^<a href=c>d</a>{% else %}<a href=e>f</a>{% endif %}",
         "nested-link"},
        {"<p>{{ a }^<b></p><p>}}</p>", "unclosed-element"},
        {"{% load static %}^<html></html>", "missing-doctype"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, cases);
}

static void the_kin_of_jinja(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"---\ntitle: a < b\n---\n<!DOCTYPE html><html><body></body></html>"},
        {"{% extends \"a\" %}{% block title a.b %}{% block c %}<div></div>{% endblock %}{% block d "
         "scoped %}<tr></tr>{% endblock %}"},
        {"{% switch a %}{% case 1 %}<div a>{% case 2 %}<div b>{% default %}<div>{% endswitch "
         "%}</div>"},
        {"{% flag \"a\" %}<p id=a>{% else %}<p id=a>{% endflag %}"},
        {"{% if a %}<div>{% can \"b\" %}c{% else %}d{% endcan %}</div>{% endif %}{% iframe a %}"},
        {"{% trans \"a\" %}{% trans %}<p id=a>{% pluralize %}<p id=a>{% endtrans %}"},
        {"<div>{% component \"table\" %}<tr></tr>{% endcomponent %}<c-icon /><twig:Alert /></div>"},
        {"{% highlight html %}<b>{% endhighlight %}{% filter escape %}a < b{% endfilter %}"},
        {"{% verbatim %}{{ a < b }}{% endverbatim %}<p class=\n  {{ a }}>"},
        {"{{define \"a\"}}<tr></tr>{{end}}{{- if .A }}<div a>{{ else if .B }}<div "
         "b>{{else}}<div>{{ end }}</div>"},
        {"{% filter upper %}<p>^<b></p>{% endfilter %}", "unclosed-element"},
        {"{{ with .A }}<p>^<b></p>{{ end }}", "unclosed-element"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, cases);
}

static void loops(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"{% for a in b %}<p id=\"^c\">{% endfor %}", "duplicate-id",
         "id 'c' is the same in each round of a loop"},
        {"{% for a in b %}^<div>{% endfor %}</div>", "unclosed-element",
         "<div> opens in each round of a loop, but is closed only once"},
        {"<ul>{% for a in b %}<li>a</li>^</ul>{% endfor %}", "stray-end-tag",
         "</ul> comes in each round of a loop, but <ul> opens only once"},
        {"{% for a in b %}{% if loop.first %}<p id=a>{% endif %}<p id=\"b{{ a }}\">{% else %}<p "
         "id=c>{% endfor %}"},
        {"{% for a in b if a.c %}<p id=a>{% endfor %}{% for a in b %}<p id=b>{% break %}{% endfor "
         "%}"},
        {"<div>{% for a in b %}</div><div>{% endfor %}</div><ul>{% for a in b %}<li>{% endfor "
         "%}</li></ul>"},
        {"{% for a in b %}<ul>{% endfor %}{% for a in b %}</ul>{% endfor %}"},
        {"{% for a in b %}<div>{% if a %}</div>{% continue %}{% endif %}</div>{% endfor %}"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, cases);
}

static void php(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"<?php if ($a > 1): ?><div a><?php elseif ($b): ?><div b><?php else: ?><div><?php endif; "
         "?></div>"},
        {"<?php if ($a) { ?><div a><?php } else if ($b) { ?><div b><?php } /* } */ else { "
         "?><div><?php } ?></div>"},
        {"<?php switch ($a) { case 1: ?><div a><?php break; default: ?><div><?php } ?></div>"},
        {"<a href=\"<?= $a->b(\"?>\") ?>\" <?php if ($c) echo 'd'; ?>>e</a><?php // it's ?><p>"},
        {"<?php $a = <<<END\n it's ?> <div></div>\nEND;\n?><p>"},
        {"<!DOCTYPE html><body><?php if ($a) { ?>a</body></html><?php exit; } "
         "?><p>b</body></html>"},
        {"<?php if ($a): ?><p id=a><?php return; endif ?><p id=a>"},
        {"<?php try { ?><p id=a><?php } catch (E $e) { ?><p id=a><?php } ?>"},
        {"<?php while (have_posts()): ?><p id=a><?php endwhile ?>"},
        {"<?php # tagwise-disable-next-line ?>\n</a>"},
        {"<?php if ($a) { ?><p id=a><?php if ($b) return; f() or die(); } ?><p id=^a>",
         "duplicate-id"},
        {"<?php foreach ($a as $b) { ?><p id=^a><?php } ?>", "duplicate-id"},
        {"<?php echo '<div>'; ?></div>"},
        {"<?php class A { function row() { ?><tr><td></td></tr><?php } function box() { "
         "?><div></div><?php } }"},
        {"<?php f(); ?><# if (a < b) { #><div a id=\"{{ c }}\"><# } else { #><div id=\"{{ c "
         "}}\"><# } #></div>"},
        {"<?php foreach ($a as $b): ?><p>^<b><?= $b ?></p><?php endforeach ?>", "unclosed-element"},
        {"<?php if ($a) { ?>b<?php } else { ?>^</div><?php } ?>", "stray-end-tag"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_PHP, cases);
}

static void erb_and_ejs(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"<% if a < b %><div a><% elsif c %><div b><% else %><div><% end %></div><%# <b> %>"},
        {"<% case a %>\n<% when 1 %><div a><% else %><div><% end %></div>"},
        {"<% if a %><% b.each do |c| %><%= d if e.end %><% end %><div a><% else %><div><% end "
         "%></div>"},
        {"<div><%= content_tag :table do %><tr><td></td></tr><% end %></div>"},
        {"<% case a %><% in {b:} %><div a><% in {c:} %><div><% end %></div>"},
        {"<% begin %><p id=a><% rescue %><p id=a><% end %>"},
        {"<% if a %><p id=a><% return %><% end %><p id=a>"},
        {"<div><% c.with_row do %><td>a</td><% end %></div>"},
        {"<% if a %><div a><% else %><div><% b = 1; end %></div>"},
        {"<% a.each do |b| %><p id=^c><% end %>", "duplicate-id"},
        {"<%= javascript_tag do %>if (a) { b < c }<% end %>"},
        {"<% if (a) { %><div a><% } else { %><div><% } %><%- b %></div>"},
        {"<% a.each do |b| %><li>^<span><%= b %></li><% end %>", "unclosed-element"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_ERB, cases);
}

static void handlebars(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"{{#if a}}<div a>{{else if b}}<div b>{{else}}<div>{{/if}}{{{ c }}}</div>{{!-- }} <b> "
         "--}}{{! <i> }}"},
        {"{{#if a}}<div a>{{/if}}{{#unless a}}<div>{{/unless}}</div>"},
        {"<table>{{#each a as |b|}}<tr>{{> cell}}</tr>{{/each}}</table>"},
        {"<Ui::Card @a={{b}} class={{c}} ...attributes as |d|><:head><d.title /></:head><@label "
         "/></Ui::Card>"},
        {"{{#each a}}^<div>{{/each}}</div>", "unclosed-element"},
        {"{{#if a}}b{{else}}^<span/>{{/if}}",
         "non-void-html-element-start-tag-with-trailing-solidus"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_HANDLEBARS, cases);
}

static void vue(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"<template><div :a=\"b > c\" @click=\"d\"/><p>{{ a < b "
         "}}</p><textarea/></template><script>a < b</script>"},
        {"<template><table><Row/><tr><my-cell>a</my-cell><slot/></tr></table><Table><tr><td/></"
         "tr></Table></template>"},
        {"<template><p><Button "
         "disabled=\"false\"><div/></Button><Input></Input><Title>a</Title></p></template>"},
        {"<template><tr v-if=\"a\" id=\"b\"/><div v-else id=\"b\"/></template><docs>a < b "
         "<div></docs>"},
        {"<template><table><draggable><tr/></draggable></table></template><graphql>a < "
         "b</graphql>"},
        {"<template lang=\"pug\">p a < b</template>"},
        {"<template><div v-if=\"a\"><p id=\"b\"/><p id=\"^b\"/></div></template>", "duplicate-id"},
        {"<template><Card>^<Row></Card></template>", "unclosed-element", "<Row> is never closed"},
        {"<template><Card a=\"1\" a^=\"2\"/><div>^<span>{{ b }}</div></template>",
         "duplicate-attribute unclosed-element"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_VUE, cases);
}

static void blocks_that_stand_apart(void **state)
{
    (void)state;
    static const marked_case handlebars[] = {
        {"<p>{{#*inline \"row\"}}<tr><td></td></tr>{{/inline}}"},
        {"<p>{{#> layout}}<tr><td></td></tr>{{/layout}}</p>"},
        {"{{#> layout}}^<div>{{/layout}}", "unclosed-element-at-eof"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_HANDLEBARS, handlebars);
    static const marked_case jinja[] = {
        {"<p>{% call rows() %}<tr><td></td></tr>{% endcall %}</p>"},
        {"{% call box() %}^<div>{% endcall %}", "unclosed-element-at-eof"},
        {"{% block a %}{% macro b() %}{% if c %}<p>{% endif %}^</i>{% endmacro %}{% endblock %}",
         "stray-end-tag"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, jinja);
}

static void less_usual_control_flow(void **state)
{
    (void)state;
    static const marked_case jinja[] = {
        {"<ul>{{ range .Items }}<li>{{ .Name }}</li>{{ end }}</ul>"},
        {"{{ range .Items }}<p>^<b>{{ .Name }}</p>{{ end }}", "unclosed-element"},
        {"<style>@media print{#a{b:c}\n}</style>^</i>{# d #}", "stray-end-tag"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, jinja);
    static const marked_case php_cases[] = {
        {"<?php if ($a) { ?><p id=a><?php } else f(); ?><p id=^a>", "duplicate-id"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_PHP, php_cases);
    static const marked_case erb[] = {
        {"<% a.each do |b| %><p id=^a><% end %>", "duplicate-id"},
        {"<% a.each do |b| %><p id=a><% break %><% end %>"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_ERB, erb);
}

/* The linter passes over nodes in strides to reach an attribute's element. */
static void attributes_are_found_after_many_nodes(void **state)
{
    (void)state;
    tw_buffer text = {0};
    for (size_t nodes = 0; nodes < 150; nodes += 7) {
        text.len = 0;
        append_repeated(&text, "<p>a</p>", nodes);
        append_format(&text, "<input ^checked=false>");
        append_repeated(&text, "<!----> ", nodes);
        append_format(&text, "<p checked=false><br><br><option ^selected=false></option>");
        append_repeated(&text, "<br>", 70);
        append_format(&text, "%s", "");
        marked_case one[] = {{text.data, "false-boolean-attribute false-boolean-attribute"}};
        CHECK_MARKED(NULL, TW_TEMPLATE_NONE, one);
    }
    tw_buffer_free(&text);
}

static void files_are_told_apart_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *path, *text;
        bool is_page, is_template, makes_html;
    } files[] = {
        {"a.HTML.gz", "", true, false, true},
        {"a.html/b", "", false, false, true},
        {"a.gz", "", false, false, true},
        {"", "", false, false, true},
        {"a.html.erb", "", false, true, true},
        {"A.VUE", "", false, true, true},
        {"app.js.erb", "<p>", false, true, false},
        {"app.js.erb.gz", "<p>", false, true, false},
        {"app.js/a.erb", "<p>", false, true, true},
        {"Makefile.j2", "a <b_c> d", false, true, false},
    };
    for (size_t i = 0; i < TW_COUNT_OF(files); i++) {
        const char *path = files[i].path;
        assert_int_equal(tw_path_is_page(path), files[i].is_page);
        assert_int_equal(tw_path_is_template(path), files[i].is_template);
        assert_int_equal(tw_template_makes_html(path, files[i].text, strlen(files[i].text)),
                         files[i].makes_html);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_told_apart_by_name),
        cmocka_unit_test(the_language_is_detected),
        cmocka_unit_test(masking_keeps_every_offset),
        cmocka_unit_test(jinja_that_is_right),
        cmocka_unit_test(jinja_with_mistakes),
        cmocka_unit_test(the_kin_of_jinja),
        cmocka_unit_test(loops),
        cmocka_unit_test(php),
        cmocka_unit_test(erb_and_ejs),
        cmocka_unit_test(handlebars),
        cmocka_unit_test(vue),
        cmocka_unit_test(blocks_that_stand_apart),
        cmocka_unit_test(less_usual_control_flow),
        cmocka_unit_test(attributes_are_found_after_many_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
