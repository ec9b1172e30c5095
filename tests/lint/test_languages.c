/* The syntax of each template language: where its tags are, and what the linter finds in it. */
#include "marked.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "template/template.h"

/* Each case has « and » around its tags. */
static void check_tags(tw_template_language language, const char *const *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tw_buffer plain = {0};
        for (const char *at = cases[i]; *at; at++)
            if (strncmp(at, "«", strlen("«")) == 0 || strncmp(at, "»", strlen("»")) == 0)
                at++;
            else
                tw_put_byte(&plain, *at);
        tw_template outline = {0};
        assert_int_equal(tw_template_scan(&outline, tw_buffer_string(&plain), language), TW_OK);
        tw_buffer found = {0};
        size_t copied = 0;
        for (size_t k = 0; k < outline.tags.count; k++) {
            tw_template_tag tag = outline.tags.items[k];
            append_format(&found, "%.*s«%.*s»", (int)(tag.start - copied), plain.data + copied,
                          (int)(tag.end - tag.start), plain.data + tag.start);
            copied = tag.end;
        }
        tw_put(&found, (tw_string){plain.data + copied, plain.len - copied});
        assert_text(found, cases[i]);
        for (size_t k = 0; k < outline.branches.count; k++)
            assert_false(outline.branches.items[k].is_unended);
        tw_template_free(&outline);
        tw_buffer_free(&found);
        tw_buffer_free(&plain);
    }
}

#define CHECK_TAGS(language, cases) check_tags(language, cases, TW_COUNT_OF(cases))

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long case is one string */

static void each_name_has_a_language(void **state)
{
    (void)state;
    size_t count = 0;
    tw_template_language language;
    for (const char *name = TW_TEMPLATE_NAMES "|"; *name; name = strchr(name, '|') + 1, count++)
        assert_true(tw_template_from_name((tw_string){name, strcspn(name, "|")}, &language));
    for (language = 0; language < TW_TEMPLATE_LANGUAGE_COUNT; language++)
        count += tw_template_refusal(language) != NULL;
    assert_int_equal(count, TW_TEMPLATE_LANGUAGE_COUNT);
}

static void a_name_or_a_sign_tells_the_language(void **state)
{
    (void)state;
    static const struct {
        const char *path, *text;
        tw_template_language language;
    } cases[] = {
        {"a.Blade.php", "", TW_TEMPLATE_BLADE},
        {"blade.php", "", TW_TEMPLATE_PHP},
        {"a.component.html", "", TW_TEMPLATE_ANGULAR},
        {"a.svelte", "", TW_TEMPLATE_SVELTE},
        {"a.cshtml", "", TW_TEMPLATE_RAZOR},
        {"a.razor", "", TW_TEMPLATE_BLAZOR},
        {"a.jspf", "", TW_TEMPLATE_JSP},
        {"a.tsx", "", TW_TEMPLATE_JSX},
        {"a.astro", "", TW_TEMPLATE_ASTRO},
        {"a.html", "<a (click)=\"b()\">{{ c }}</a>", TW_TEMPLATE_ANGULAR},
        {"a.html", "<p [a]=\"b\">{{!c}}</p>", TW_TEMPLATE_ANGULAR},
        {"a.html", "@if ($first) {\n<b></b>\n}", TW_TEMPLATE_ANGULAR},
        {"a.html", "<!DOCTYPE html><p th:text=\"${a}\">", TW_TEMPLATE_THYMELEAF},
        {"a.html", "<p data-th-text=\"${a}\">", TW_TEMPLATE_THYMELEAF},
        {NULL, "<!DOCTYPE html>@if ($a) {{ $b }} @endif", TW_TEMPLATE_BLADE},
        {NULL, "{#if a}<b/>{/if}", TW_TEMPLATE_SVELTE},
        {NULL, "@model A\n<p>", TW_TEMPLATE_RAZOR},
        {NULL, "<%@ page a=\"b\" %>", TW_TEMPLATE_JSP},
        {NULL, "{{/* a */}}", TW_TEMPLATE_JINJA},
        {NULL, "<p style='width:1px' data-width-a=b>on the 4 th: a@model.org", TW_TEMPLATE_NONE},
        {NULL, "<p><script>a[0]=\"b\"; c = ' th:d=1'</script>", TW_TEMPLATE_NONE},
        {NULL, "<p onclick='a[0]=\"b\"'><code>f(x)=\"y\"</code>", TW_TEMPLATE_NONE},
        {NULL, "<!DOCTYPE html><p [text]=\"a\">", TW_TEMPLATE_NONE},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++)
        assert_int_equal(tw_template_detect(cases[i].path, cases[i].text, strlen(cases[i].text)),
                         cases[i].language);
}

static void jsx_and_astro_are_refused_by_name(void **state)
{
    (void)state;
    tw_linter *linter = tw_linter_new(NULL);
    assert_int_equal(tw_linter_check(linter, "</a>", 4, TW_TEMPLATE_JSX), TW_REFUSED);
    assert_non_null(strstr(tw_linter_message(linter), "JSX"));
    assert_int_equal(tw_linter_check(linter, "</a>", 4, TW_TEMPLATE_ASTRO), TW_REFUSED);
    assert_non_null(strstr(tw_linter_message(linter), "Astro"));
    assert_int_equal(tw_linter_count(linter), 0);
    assert_false(tw_path_is_template("a.jsx"));
    tw_linter_free(linter);
}

static void the_start_of_code_is_known(void **state)
{
    (void)state;
    assert_true(tw_template_opens_code(TW_TEMPLATE_JINJA, TW_LITERAL("a{{"), 1));
    assert_true(tw_template_opens_code(TW_TEMPLATE_JINJA, TW_LITERAL("a{"), 1));
    assert_false(tw_template_opens_code(TW_TEMPLATE_JINJA, TW_LITERAL("a{b"), 1));
    assert_true(tw_template_opens_code(TW_TEMPLATE_SVELTE, TW_LITERAL("a{b"), 1));
    assert_false(tw_template_opens_code(TW_TEMPLATE_SVELTE, TW_LITERAL("<!--"), 0));
    assert_true(tw_template_opens_code(TW_TEMPLATE_RAZOR, TW_LITERAL("@a"), 0));
    assert_true(tw_template_opens_code(TW_TEMPLATE_JSP, TW_LITERAL("${a"), 0));
    assert_false(tw_template_opens_code(TW_TEMPLATE_NONE, TW_LITERAL("{{"), 0));
}

static void angular(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "«@if (a < b; as c) {»<p [d]=\"{e: f > 1}\" g=\"«{{ h }}»\">«}» «@else if (\")\") {»«}»",
        "«@let a = 'b;' + c;»«@for (d of e; track d) {»«}» «@empty {»«}» a@b.org",
        "«{»n, plural, =1 «{»one«}» other «{»«{{ n }}» more«}»«}»",
        "<!-- @if (a) { --><style>a { b: c }</style>",
        "«@switch (a) {»«@case (1)» «@case (2) {»«}» «@default {»«}»«}»",
    };
    CHECK_TAGS(TW_TEMPLATE_ANGULAR, tags);
    static const marked_case cases[] = {
        {"<app-card [a]=\"b\" (c)=\"d($event)\" #e /><ng-content /><router-outlet />"},
        {"<table>@for (a of b; track a) {<tr><td></td></tr>}<ng-container><tr></tr></ng-container>"
         "</table>"},
        {"@if (a) {<p id=a></p>} <!-- b --> @else {<p id=a></p>}"},
        {"@switch (a) { @case (1) {<p id=a></p>} @default {<p id=a></p>} }"},
        {"@defer (on idle) {<p id=a></p>} @placeholder {<p id=a></p>} @error {<p id=a></p>}"},
        {"<p *ngIf=\"a\" id=b></p><p *ngIf=\"!a\" id=b></p>"},
        {"<p *ngIf=\"a\" id=b></p><p *ngIf=\"!a\" id=b></p>@if (c) {d} @else {e}"},
        {"<input #name #Name (blur)=\"a()\" (blur)=\"b()\">"},
        {"@for (a of b; track a) {<p id=^c></p>}", "duplicate-id"},
        {"@if (a) {^<div/>}", "non-void-html-element-start-tag-with-trailing-solidus"},
        {"<app-card>^<b></app-card>", "unclosed-element"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_ANGULAR, cases);
}

static void blade(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "<img «@if($a->b(')'))» alt=\"«{{ $a->c }}»\" «@endif»>«{!! $d !!}»«{{-- {{ e }} --}}»",
        "a@b.org @@if @media (min-width: 1px) <a @click=\"b\" @error=\"c\" @keyup.enter=\"d\">",
        "«@php $a = '<b>'; @endphp» «@php($c = 1)»«@icon('d')»\n«@livewireStyles»\n",
        "«@verbatim» @if «{{ a }}»«@endverbatim»«<?php echo '?>' ?>»",
        "«@section('a', f(1))»«@section(f(1, 2))»«@stop» «@hasSection('a')»«@endif»",
        "«@role('a')»«@else» «@endrole» «@error('b')»«@empty($c)»«@endempty»",
    };
    CHECK_TAGS(TW_TEMPLATE_BLADE, tags);
    static const marked_case cases[] = {
        {"@if ($a) <div id=a> @elseif ($b) <div id=a> @else <div id=a> @endif </div>"},
        {"@livewireStyles\r\n<!DOCTYPE html>"},
        {"<table> @forelse ($a as $b) <tr></tr> @empty <tr id=a></tr> @endforelse </table>"},
        {"@switch($a) @case(1) <div> @break @default <div> @endswitch </div>"},
        {"@can('a') <p id=a> @elsecan('b') <p id=a> @endcan"},
        {"<p> @push('rows') <tr></tr> @endpush </p><input @checked($a->b) @class(['c' => $d])>"},
        {"<x-card :a=\"$b->c\"><x-slot:title>d</x-slot><x-icon /><livewire:e /></x-card>"},
        {"<?xml version=\"1.0\"?><OpenSearchDescription><Url a=\"{{ $b }}\"/>"},
        {"@foreach ($a as $b) <p id=^c> @endforeach", "duplicate-id"},
        {"@section('a') <p>^<b></p> @endsection", "unclosed-element"},
        {"^<my-icon />", "non-void-html-element-start-tag-with-trailing-solidus"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_BLADE, cases);
}

static void svelte(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "<script>let a = {b: 1}</script><!-- {c} --><style>p { d: e }</style>",
        "<Style a=«{b}»></Style>",
        "<a on:click=«{() => { b('}') /* } */ }}» «{...c}» d=\"e «{f ? \"g\" : `${`}`}`}»\">",
        "«{a.replace(/['}]/g, '')}»«{/* it's */ b}»«{c / d}» / «{\n// it's\ne}»",
        "«{#if a < b}»«{:else if c}»«{@const d = {}}»«{@html e}»«{/if}»",
    };
    CHECK_TAGS(TW_TEMPLATE_SVELTE, tags);
    static const marked_case cases[] = {
        {"<Card {a} b={c}/><div class={d} bind:this={e} bind:f /><svelte:head><title>g</title>"
         "</svelte:head>"},
        {"<Table.Root><tr><td/></tr></Table.Root><button on:click={a} on:click={b}></button>"},
        {"{#await a}<p id=b></p>{:then c}<p id=b></p>{:catch}<p id=b></p>{/await}"},
        {"<p>{#snippet row()}<tr></tr>{/snippet}</p>"},
        {"{#each a as b}<p id=\"^c\"></p>{:else}<p id=d></p>{/each}", "duplicate-id"},
        {"<p a={b} a^={c}>^<b></p>", "duplicate-attribute unclosed-element"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_SVELTE, cases);
}

static void razor(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "«@model List<Item>»\n«@using A.B»\n«@Model.Name». a@b.org @@c d«@(e < 1)» «@* <f> *@»",
        "<a href=\"«@Url.Action(\"b\", new { c = \")\" })»/«@d?.e[0].f»\">«@await G(@\"\\\")»!</a>",
        "«@if (a < b) { var c = new List<int>(); »<p>«@c» }</p> «} else { @:»d «@e»\n«}» or else",
        "«@foreach (var a in b) { <text>»it's «@a»«</text> »<br>\n«// it's\n»<i><i></i></i> «}»",
        "«@{ var a = \"<b>\"; }»«@do { »<hr/> «} while (c);»«@try { } finally { }»",
        "«@section A {»<script>if (b) { }</script>«}»«@functions { int C() { return 1; } }»",
        "«@A.B(1, @<text>»it's )«</text>, @»<b>c</b>«).D». e",
        "«@if (a) { @B.C(d) »<p></p> «@await E() @f.g if (h) { »<br> «} }»",
        "«@if (a) { @B(@<text>»c«</text>) »<p>d</p> «}»",
        "«@switch (a) { case 1: »<p>b</p> «break; default: »<!-- c --> «break; }»",
        "«@if (a) { »<script>if (b < c) { d('</div>') }</script> «}»",
    };
    CHECK_TAGS(TW_TEMPLATE_RAZOR, tags);
    static const marked_case cases[] = {
        {"@model A<B>\n<partial name=\"c\" /><vc:list /><p class=\"@(d ? \"e\" : \"f\")\"></p>"},
        {"@if (a) { <p id=b></p> } else if (c) { <p id=b></p> } else { <p id=b></p> }"},
        {"@if (a) {\n@:<div>\n} else {\n@:<div b>\n}\n</div>"},
        {"<table>@foreach (var a in b) { var c = a; <tr><td>@c</td></tr> }</table>"},
        {"@switch (a) { case 1: <p id=b></p> break; default: <p id=b></p> break; }"},
        {"@{ void Row() { <tr></tr> } async Task Box() { <div></div> } }<table>@{ Row(); "
         "}</table>"},
        {"<!DOCTYPE html><!div>a</!div>@if (b) { <!p>c</!p> }"},
        {"<p>@helper Row() { <tr></tr> }</p>"},
        {"@foreach (var a in b) { <p id=^c></p> }", "duplicate-id"},
        {"<main>\n@if (a)\n{\n  ^<div>\n}\n</main>", "unclosed-element"},
        {"^<span asp-validation-for=\"A\" />",
         "non-void-html-element-start-tag-with-trailing-solidus"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_RAZOR, cases);
    static const marked_case components[] = {
        {"<Input @bind-Value=\"a\" @bind-Value:after=\"() => B(\"c\")\" /><div "
         "@onclick:stopPropagation "
         "/>@code { List<int> d; }"},
        {"<Table Items=@a Sorted><tr></tr></Table><p class=@b hidden>"},
        {"<Card>^<b></Card>", "unclosed-element"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_BLAZOR, components);
}

static void jsp(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "«<%@ page a=\"b\" %>»«<%-- <% c %> --%>»«<%! List<?> d() { } %>»«${e['}'] < 1}» \\${f}",
        "<a href=\"«<c:url value=\"/b\"/>»\" «<c:if test=\"${c > \"d\"}\">»e«</c:if>»><o:p></o:p>",
        "«<c:out value=\"${a eq \\\"b\\\"}\"/>»«#{c}» \\#{d} <\\% \"e\"",
        "«<s:a b=\"<%= c(\">\") %>\">»«<fmt:param value=\"<a href=\\\"d\\\">\"/>»«</s:a>»",
    };
    CHECK_TAGS(TW_TEMPLATE_JSP, tags);
    static const marked_case cases[] = {
        {"<table><c:forEach items=\"${a}\"><tr><td><c:out value=\"${b}\"/></td></tr></c:forEach>"
         "</table>"},
        {"<c:choose> <c:when test=\"a\"><div></c:when> <%-- b --%> <c:otherwise><div "
         "c></c:otherwise>"
         " </c:choose></div>"},
        {"<s:if test=\"a\"><p id=b></s:if><s:elseif test=\"c\"><p id=b></s:elseif><s:else/>"},
        {"<c:if test=\"${a}\"><b></c:if>c<c:if test=\"${a}\"></b></c:if>"},
        {"<% if (a) { %><div><% } else { %><div b><% } %></div><c:set var=\"c\"><b></c:set>"},
        {"<a:page type=\"b\"><p id=c></a:page><a:page type=\"d\"><p id=c></a:page>"},
        {"<c:forEach items=\"${a}\"><p id=^b></c:forEach>", "duplicate-id"},
        {"<form:form><p>^<b></p></form:form>", "unclosed-element"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JSP, cases);
}

static void thymeleaf(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "«[[${a < b}]]» «[(#{c})]» [[1, 2], [3]] «<!--/*--><b><!--*/-->»",
        "«<!--/*/» <th:block> «/*/-->»",
    };
    CHECK_TAGS(TW_TEMPLATE_THYMELEAF, tags);
    static const marked_case cases[] = {
        {"<p><span th:text=\"${a}\" /><span data-th-replace=\"b\"/><theme:footer /></p>"},
        {"<table><th:block th:each=\"a : ${b}\"><tr></tr></th:block></table>"},
        {"<p th:if=\"${a}\" id=b></p><p th:unless=\"${a}\" id=b></p>"},
        {"<!DOCTYPE html><html><head></head><th:block layout:fragment=a></th:block></html>"},
        {"<div><thead th:fragment=\"head\"><tr><th>a</th></tr></thead></div>"},
        {"^<div th:if=\"${a}\" />", "non-void-html-element-start-tag-with-trailing-solidus"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_THYMELEAF, cases);
}

static void handlebars(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "«{{#> (concat \"a\" b)}}»«{{/undefined}}»\\{{c}}«{{!-- {{d}} --}}»«{{~!-- }} --~}}»",
        "«{{!-- a --~}}»<b>«{{~!-- }} --}}»<«@»c />",
    };
    CHECK_TAGS(TW_TEMPLATE_HANDLEBARS, tags);
}

static void go(void **state)
{
    (void)state;
    static const char *const tags[] = {
        "«{{/* a */ -}}»<b>«{{/**/}}»«{{- /* {{ if .A }} it's */}}»«{{ printf `{{` }}»",
    };
    CHECK_TAGS(TW_TEMPLATE_JINJA, tags);
    static const marked_case cases[] = {
        {"<img {{if .A}}src=\"b\"{{else}}{{/* c */}}src=\"d\"{{end}}>"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, cases);
}

/* NOLINTEND(bugprone-suspicious-missing-comma) */

static void what_is_never_output_is_not_reported(void **state)
{
    (void)state;
    static const marked_case jinja[] = {
        {"{% capture a %}<div class=\"{% endcapture %}{% set b %}</p>{% endset %}"},
        {"{{ form_start(a) }}<input></form>"},
        {"{{ form_start(a) }}^</form>{{ form_end(a) }}", "stray-end-tag"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_JINJA, jinja);
    static const marked_case erb[] = {
        {"<% case a\n when 1 %><div><% when 2 %><div b><% else\n raise C\n end %></div>"},
        {"<% if a %><div><% else raise B end %></div><% c = capture do %><b><% end %>"},
        {"<% if a %><div><% else %><% raise B if c %><% end %>^</div>", "stray-end-tag"},
        {"<ul><% a.each do |b| %><% if c %></li><% end %><li><% end %></li></ul>"},
        {"<main><% a.each_with_index do |b, c| %><% if c > 0 %></div><% end %><div><% end %></div>"
         "</main>"},
        {"<ul><% a.each do |b| %><% if c %>^</li><% end %><li></li><% end %></ul>",
         "stray-end-tag"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_ERB, erb);
    static const marked_case php[] = {
        {"<?php switch ($a) { case 1: ?><div><?php break; default: throw new B(); } ?></div>"},
        {"<?php if ($a) { ?><div><?php } else { $b = $c ?: throw new D(); } ?>^</div>",
         "stray-end-tag"},
        {"<ul><?php foreach ($a as $b): if ($c): ?></li><?php endif ?><li><?php endforeach "
         "?></ul>"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_PHP, php);
}

static void a_block_that_is_never_ended_is_reported(void **state)
{
    (void)state;
    static const struct {
        tw_template_language language;
        const char *text;
    } cases[] = {
        {TW_TEMPLATE_JINJA, "{% for a in b %}^{% if c %}{% else %}{% endfor %}"},
        {TW_TEMPLATE_JINJA, "{% if a %}^{% with b=c %}{% endif %}"},
        {TW_TEMPLATE_JINJA, "^{% comment %}<b>"},
        {TW_TEMPLATE_JINJA, "^{% if a %}{% if b %}{% continue %}{% endif %}"},
        {TW_TEMPLATE_JINJA, "<pre><code>{% if a %}</code></pre>^{% raw %}"},
        {TW_TEMPLATE_JINJA, "^{{ range .A }}{{ .B }}"},
        {TW_TEMPLATE_PHP, "^<?php if ($a): ?>b"},
        {TW_TEMPLATE_ERB, "^<% a.each do |b| %>c"},
        {TW_TEMPLATE_ERB, "^<% if (a) { %>b"},
        {TW_TEMPLATE_HANDLEBARS, "{{#if a}}^{{#unless b}}{{/if}}"},
        {TW_TEMPLATE_ANGULAR, "^@if (a) {b"},
        {TW_TEMPLATE_BLADE, "@section('a') ^@if ($b) c @endsection"},
        {TW_TEMPLATE_SVELTE, "{#each a as b}^{#if c}{/each}"},
        {TW_TEMPLATE_RAZOR, "^@if (a) { <p>b</p>"},
        {TW_TEMPLATE_JSP, "<c:forEach>^<c:if test=\"a\"></c:forEach>"},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++)
        check_marked(NULL, cases[i].language, &(marked_case){cases[i].text, "unended-block"}, 1);
}

static void the_doctypes_of_mail_are_let_be(void **state)
{
    (void)state;
    static const marked_case cases[] = {
        {"<!DOCTYPE html PUBLIC \"-//W3C//DTD XHTML 1.0 Transitional//EN\" \"a.dtd\">"},
        {"<!DOCTYPE html PUBLIC \"-//W3C//DTD XHTML 1.0 Strict//EN\" \"a.dtd\">"},
        {"<!DOCTYPE HTML PUBLIC \"-//W3C//DTD HTML 4.01 Transitional//EN\" \"a.dtd\">"},
        {"^<!DOCTYPE HTML PUBLIC \"-//W3C//DTD HTML 4.01 Transitional//EN\">", "obsolete-doctype"},
        {"^<!DOCTYPE html PUBLIC \"-//W3C//DTD XHTML 1.1//EN\" \"a.dtd\">", "obsolete-doctype"},
    };
    CHECK_MARKED(NULL, TW_TEMPLATE_NONE, cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_name_has_a_language),
        cmocka_unit_test(a_name_or_a_sign_tells_the_language),
        cmocka_unit_test(jsx_and_astro_are_refused_by_name),
        cmocka_unit_test(the_start_of_code_is_known),
        cmocka_unit_test(angular),
        cmocka_unit_test(blade),
        cmocka_unit_test(svelte),
        cmocka_unit_test(razor),
        cmocka_unit_test(jsp),
        cmocka_unit_test(thymeleaf),
        cmocka_unit_test(handlebars),
        cmocka_unit_test(go),
        cmocka_unit_test(what_is_never_output_is_not_reported),
        cmocka_unit_test(a_block_that_is_never_ended_is_reported),
        cmocka_unit_test(the_doctypes_of_mail_are_let_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
