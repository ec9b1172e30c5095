/* Observers, releasing nodes, and streams. */
#include <string.h>

#include "trees.h"

typedef struct watcher {
    tw_parser *parser;
    tw_buffer log;
    const char *release; /* the name of the elements to release */
    size_t calls;
    size_t stop_at;
} watcher;

static void log_name(watcher *w, const char *before, tw_node node)
{
    tw_string name = tw_node_name(tw_parser_document(w->parser), node);
    if (node)
        append_format(&w->log, "%s%.*s", before, (int)name.len, name.data);
}

static void start_watching(watcher *w, tw_observer observer, tw_parser_options options)
{
    observer.context = w;
    options.observer = &observer;
    w->parser = tw_parser_new(&options);
    assert_non_null(w->parser);
}

static void check_log(watcher *w, const char *html, const char *expected)
{
    w->log.len = 0;
    assert_int_equal(tw_parser_parse(w->parser, html, strlen(html)), TW_OK);
    assert_text(w->log, expected);
}

static void stop_watching(watcher *w)
{
    tw_parser_free(w->parser);
    tw_buffer_free(&w->log);
}

static void log_recovery(void *context, const tw_recovery *recovery, const tw_token *token)
{
    static const char *const names[] = {"implied",   "closed",   "void",    "ignored", "reopened",
                                        "forgotten", "fostered", "adopted", "merged",  "renamed",
                                        "slash",     "newline",  "kept",    "resumed", "removed",
                                        "quirks",    "filled"};
    watcher *w = context;
    append_format(&w->log, "%d %s", (int)token->span.start, names[recovery->type]);
    log_name(w, " ", recovery->node);
    log_name(w, " <", recovery->other);
    append_format(&w->log, "; ");
}

static void recoveries_are_reported(void **state)
{
    (void)state;
    watcher w = {0};
    start_watching(&w, (tw_observer){.recovery = log_recovery}, tw_parser_defaults());
    check_log(&w, "</body>a<html>",
              "0 quirks; 0 implied html; 0 implied head; 0 closed head; 0 implied body; "
              "0 kept body; 7 resumed body; 8 merged html; 14 closed html; ");
    assert_int_equal(tw_parser_set_context(w.parser, "div"), TW_OK);
    check_log(&w, "<p>Measurement <b>stopped</b></p>", "");
    check_log(&w, "<b><i>a</b></i>", "7 closed i; 11 forgotten i; ");
    check_log(&w, "<ul><li>a<li>b</ul>", "9 closed li; 14 closed li; ");
    check_log(&w, "<p>text</span></p>", "7 ignored; ");
    check_log(&w, "<p><b></p>a", "6 closed b; 10 reopened b <b; 11 closed b; ");
    check_log(&w, "<b><p></b></p>", "6 adopted p <b; 6 reopened b <b; 6 closed b; ");
    check_log(&w, "<table>a<br></table>", "7 fostered <table; 8 fostered br <table; 8 void br; ");
    check_log(&w, "<pre/>\n</pre></br>", "0 slash pre; 6 newline pre; 13 renamed; 13 implied br; ");
    check_log(&w, "<select><selectedcontent></selectedcontent><option></select>",
              "51 filled selectedcontent <option; 51 closed option; ");
    stop_watching(&w);
}

static void log_state(void *context, const tw_token *token)
{
    (void)token;
    watcher *w = context;
    tw_node innermost[2] = {0};
    size_t depth = tw_parser_open_elements(w->parser, innermost, 2);
    append_format(&w->log, "%s %zu", tw_parser_mode(w->parser), depth);
    log_name(w, " ", innermost[0]);
    log_name(w, " ", innermost[1]);
    append_format(&w->log, "; ");
}

static void mode_and_stack_follow_each_token(void **state)
{
    (void)state;
    watcher w = {0};
    start_watching(&w, (tw_observer){.token = log_state}, tw_parser_defaults());
    check_log(&w, "<html><body><table><tbody><tr><td><b></table>",
              "before head 1 html; in body 2 html body; in table 3 body table; "
              "in table body 4 table tbody; in row 5 tbody tr; in cell 6 tr td; in cell 7 td b; "
              "in body 2 html body; in body 0; ");
    stop_watching(&w);
}

static void count_call(watcher *w)
{
    if (++w->calls == w->stop_at)
        tw_parser_stop(w->parser);
}

static void log_opened(void *context, tw_node element, const tw_token *token)
{
    (void)token;
    watcher *w = context;
    log_name(w, " ", tw_node_parent(tw_parser_document(w->parser), element));
    log_name(w, ">", element);
    count_call(w);
}

static bool log_closed(void *context, tw_node element, const tw_token *token)
{
    (void)token;
    watcher *w = context;
    log_name(w, " /", element);
    count_call(w);
    return w->release && tw_node_is(tw_parser_document(w->parser), element, w->release);
}

static void log_leaf(void *context, tw_node parent, const tw_token *token)
{
    watcher *w = context;
    log_name(w, " ", parent);
    append_format(&w->log, ":%.*s", (int)token->data.len, token->data.data);
    count_call(w);
}

static const tw_observer node_logger = {
    .opened = log_opened, .closed = log_closed, .leaf = log_leaf};

static void nodes_are_announced_in_every_keeping(void **state)
{
    (void)state;
    tw_parser_options options = tw_parser_defaults();
    for (options.keep = TW_KEEP_ALL; options.keep <= TW_KEEP_OPEN_ELEMENTS; options.keep++) {
        watcher w = {0};
        start_watching(&w, node_logger, options);
        check_log(&w, "<head> a<br><form><p><q></form><!--c--></q>",
                  " >html html>head head:  /head html>body body:a body>br /br body>form form>p p>q"
                  " /form q:c /q /p /body /html");
        stop_watching(&w);
    }
}

static void an_observer_can_stop_the_parser(void **state)
{
    (void)state;
    const char *html = "<p>a<b>b<div>c</b><br>d</div><table>e<tr>";
    for (size_t stop_at = 1; stop_at <= 20; stop_at++) {
        watcher w = {.stop_at = stop_at};
        start_watching(&w, node_logger, tw_parser_defaults());
        assert_int_equal(tw_parser_parse(w.parser, html, strlen(html)), TW_STOPPED);
        assert_int_equal(tw_parser_finish(w.parser), TW_STOPPED);
        assert_int_equal(w.calls, stop_at);
        assert_well_linked(tw_parser_document(w.parser));
        assert_int_equal(tw_parser_parse(w.parser, html, strlen(html)), TW_OK);
        stop_watching(&w);
    }
}

static void released_elements_leave_the_tree(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"tr", "<table><tr><td>a<template>b</template><tr><td>c</table>d", "table(tbody) 'd'"},
        {"p", "<p><b x=1>a</p><i y=2></i>b", "b[x=1](i[y=2] 'b')"},
        {"form", "<form>a<div></form>b</div>c", "'c'"},
        {"b", "<b>a<div>b</b>c</div>", "div('c')"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        watcher w = {.release = cases[i][0]};
        start_watching(&w, node_logger, tw_parser_defaults());
        assert_int_equal(tw_parser_parse(w.parser, cases[i][1], strlen(cases[i][1])), TW_OK);
        const tw_document *d = tw_parser_document(w.parser);
        assert_well_linked(d);
        sketch_children(d, tw_document_body(d), &w.log);
        assert_text(w.log, cases[i][2]);
        stop_watching(&w);
    }
}

/* Checks that the ancestors' strings survive compaction, and releases rows. */
static bool release_row(void *context, tw_node element, const tw_token *token)
{
    (void)token;
    watcher *w = context;
    const tw_document *d = tw_parser_document(w->parser);
    if (!tw_node_is(d, element, "tr"))
        return false;
    tw_node wrapper = tw_node_parent(d, tw_node_parent(d, tw_node_parent(d, element)));
    assert_text(tw_node_name(d, wrapper), "x-wrapper");
    assert_text(tw_element_get(d, wrapper, "id"), "a&b");
    assert_text(tw_element_get(d, element, "class"), "row");
    w->calls++;
    return true;
}

static void streams_pass_in_bounded_memory(void **state)
{
    (void)state;
    enum { ROWS = 30000 };
    for (tw_keep keep = TW_KEEP_TREE; keep <= TW_KEEP_OPEN_ELEMENTS; keep++) {
        counting_allocator counter;
        tw_parser_options options = tw_parser_defaults();
        options.allocator = counting_allocator_init(&counter);
        options.keep = keep;
        options.max_input_bytes = 1; /* it limits only a source that is kept */
        watcher w = {0};
        start_watching(&w, (tw_observer){.closed = release_row}, options);
        append_format(&w.log, "<x-wrapper id='a&amp;b'><table>");
        uint64_t fed = 0;
        for (int row = 0; row < ROWS; row++) {
            append_format(
                &w.log,
                "<tr class=row><td><name-%d "
                "a='&lt;'>text</name-%d><b><i><p>x</b>y<form><q></form></q>"
                "<select><selectedcontent></selectedcontent><option>a<option selected>b</select>"
                "<template><u></template><!--c--></tr>",
                row, row);
            assert_int_equal(tw_parser_feed(w.parser, w.log.data, w.log.len), TW_OK);
            fed += w.log.len;
            w.log.len = 0;
        }
        assert_int_equal(tw_parser_finish(w.parser), TW_OK);
        assert_int_equal(w.calls, ROWS);
        assert_int_equal(tw_parser_offset(w.parser), fed);
        assert_int_equal(tw_document_source(tw_parser_document(w.parser)).len, 0);
        assert_in_range(counter.peak_bytes, 1, 512 * 1024);
        stop_watching(&w);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recoveries_are_reported),
        cmocka_unit_test(mode_and_stack_follow_each_token),
        cmocka_unit_test(nodes_are_announced_in_every_keeping),
        cmocka_unit_test(an_observer_can_stop_the_parser),
        cmocka_unit_test(released_elements_leave_the_tree),
        cmocka_unit_test(streams_pass_in_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
