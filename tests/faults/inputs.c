#include "inputs.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "tagwise/parser.h"

tw_string small_page(void)
{
    return TW_LITERAL(
        "<!DOCTYPE html PUBLIC 'p' 's'><title>a &amp; b</title><!--note--><?pi data?>"
        "<p class='x y' title='\"1\" &lt; 2&nbsp;'>caf&eacute;\r\n <b>\xFF</b><br>end<pre>\n\n "
        "a</pre>"
        "<svg viewbox=1><a xlink:href=u /></svg><template><i>t</i></template><script>a<b</script>"
        "<table><caption>C|*</caption><tr><th colspan=2>H<tr><td><a href=/l>=1</a><td>\"2\",<br>3"
        "</table>");
}

/* `head`, then `unit` many times with each `#` as its number, then `tail`. */
static const struct shape {
    const char *head;
    const char *unit;
    size_t times;
    const char *tail;
} shapes[] = {
    {"", "<div id=d# class='a b'>#", 150, "</div></span>"},
    {"", "<custom-element-# Data-#=#>", 90, "</custom-element-3>"},
    {"<p", " NAME#='&lt;#' name#", 90, ">x<p a=1 a=2>"},
    {"<body a=1><html b=2>", "<body c#=#><html d#=#>", 70, ""},
    {"<p>", "<b id=#><i>", 60, "</p>x<div></b>y</i></div>z"},
    {"", "<a href=#><b><div>#</a>", 40, ""},
    {"<p>", "text &amp; m\xC3\xB6re\r\n\xFF ", 300, "</x>joined"},
    {"<table>", "x#<tr> <td>#</td>&lt;<b>y</b>", 60, "</table>"},
    {"<table>", " &Tab;</x>", 200, "x</table>"},
    {"", "<table><tr><td>#", 50, ""},
    {"<table><caption>c</caption><thead><tr><th colspan=90>Title<tr>", "<th>Name", 90,
     "<tbody><tr><td rowspan=0>a<td colspan=3>b<tr><td><a href=x>c</a><tfoot><tr><td>f"},
    {"<table><tr>", "<td rowspan=#><a href='/page/#'>cell #</a>", 70, "<tr><td>a<tr><td>b"},
    {"", "<table><caption>#</caption><tr hidden><td>h<tbody><tr><td>#</table>", 40, ""},
    {"", "<template><tr>#", 80, ""},
    {"", "<svg><foreignObject><math><mi>", 40, "<svg><![CDATA[a]]><clippath/></p>"},
    {"<select><button>", "<selectedcontent></selectedcontent>", 70,
     "</button><option><b a=1 b=2>x</b><template>y</template><option selected>z</select>"},
    {"", "<select><option>#<table><td>", 30, ""},
    {"<!DOCTYPE ", "Na\xFFme", 80, " PUBLIC 'a\r\nb' 'c\r\nd'><p>"},
    {"<!--", "a\r\n-- ", 200, "--><?target a\r\nb?><!bogus\r\n>"},
    {"<script><!--<script>", "a\r\n</scrip ", 90,
     "</script>--></script><textarea>\n&lt;</textarea>"},
    {"<", "Long-Name", 90, "></p>"},
    {"<form id=f>", "<fieldset disabled><input type=radio name=r# checked form=f dir=auto>", 50,
     "<input type=radio name=r1 checked><button>go</button>"},
    {"<ul>", "<li id=same lang=en>#<span hidden>h</span></em>\n", 90, "</ul>"},
    {"", "<div><p>#</p>\n <div/>\n", 50, ""},
};

static const char *const ingredients[] = {
    "<div class=a>",
    "</div>",
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<i id=#>",
    "</i>",
    "<nobr>",
    "<a href='/x?a=#&amp;b'>",
    "</a>",
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "<th rowspan=2>",
    "<caption>",
    "<col>",
    "<ul><li>",
    "<li>",
    "</ul>",
    "<select>",
    "<option selected>",
    "</select>",
    "<selectedcontent>",
    "<template>",
    "</template>",
    "<svg>",
    "</svg>",
    "<math><mi>",
    "<x-#>",
    "<br/>",
    "</br>",
    "<img src=# ALT='a&lt;b'>",
    "<form>",
    "</form>",
    "<body k#=v>",
    "<pre>\n",
    "<!--#-->",
    "<?pi #?>",
    "<script>a<b</script>",
    "<title>&amp;</title>",
    "<span hidden>",
    "</span>",
    "<h1>",
    "<button>",
    "<object>",
    "</object>",
    "text # ",
    "\r\n  ",
    "&notit; &#x80;",
    "some longer text with a reference, &eacute;, so that it is copied to where text is kept",
};

static void put_numbered(tw_buffer *page, const char *text, size_t number)
{
    for (const char *at = text; *at; at++) {
        if (*at == '#' && (at == text || at[-1] != '&'))
            tw_put_number(page, number);
        else
            tw_put_byte(page, *at);
    }
}

void try_on_pages(trial_job *job, const void *context, size_t soups)
{
    try_each_allocation(job, small_page(), context);
    tw_buffer page = {0};
    for (size_t i = 0; i < TW_COUNT_OF(shapes); i++) {
        page.len = 0;
        tw_put_text(&page, shapes[i].head);
        for (size_t number = 0; number < shapes[i].times; number++)
            put_numbered(&page, shapes[i].unit, number);
        tw_put_text(&page, shapes[i].tail);
        try_each_allocation(job, tw_buffer_string(&page), context);
    }
    random_source random = {1};
    for (size_t i = 0; i < soups; i++) {
        page.len = 0;
        for (size_t left = 1 + random_below(&random, 120); left > 0; left--)
            put_numbered(&page, RANDOM_ITEM(&random, ingredients), left);
        try_each_allocation(job, tw_buffer_string(&page), context);
    }
    tw_buffer_free(&page);
}

tw_document *parse_amply(const trial *t)
{
    tw_parser_options options = tw_parser_defaults();
    options.allocator = &ample_memory;
    tw_document *document;
    assert_int_equal(tw_parse(t->input.data, t->input.len, &options, &document), TW_OK);
    return document;
}

tw_string take_chunk(tw_string *rest, size_t most)
{
    tw_string chunk = {rest->data, tw_min(rest->len, most)};
    *rest = (tw_string){rest->data + chunk.len, rest->len - chunk.len};
    return chunk;
}

void note_document(trial *t, const tw_document *document)
{
    tw_walk walk = tw_walk_from(tw_document_root(document));
    for (walk.into_templates = true; walk.node; tw_walk_next(document, &walk)) {
        if (!walk.leaving)
            tw_node_dump_one(document, walk.node, 0, &t->result);
        tw_span span = tw_node_span(document, walk.node);
        tw_put_number(&t->result, walk.leaving ? span.end : span.start);
    }
    size_t count;
    const tw_error *errors = tw_document_errors(document, &count);
    for (size_t i = 0; i < count; i++)
        tw_error_to_string(&errors[i], &t->result);
}
