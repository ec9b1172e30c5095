#include "tokenizer/soup.h"

#include "base/buffer.h"

/* The empty string stands for NUL. */
/* clang-format off */
static const char *const fragments_of_syntax[] = {
    "<", "<", ">", ">", "</", "/>", "/", "=", "\"", "'", " ", " ", "\t", "\n", "\r", "\r\n", "\f",
    "", "a", "B", "div", "x-y", "1", "`", "\x01", "\x7F", ";", "#", "!", "-", "--", "?", "]", "]]",
    "<a ", "<p>", "</p>", "</>", " b=", " b='", " B=\"", " c", "<!", "<!--", "-->", "--!>", "<?",
    "<?php ", "<?xml", "?>", "<!DOCTYPE", " PUBLIC", " system ", "<![CDATA[", "]]>",
    "&", "&amp", "&amp;", "&not", "&notin;", "&#", "&#x", "&#13;", "&#x110000", "&nGt;",
    "&CounterClockwiseContourIntegral", "é", "€", "😀", "\xEF\xBB\xBF", "\xEF\xBF\xBF", "\xC2\x85",
    "\xC3", "\xE2\x82", "\xF0\x9F\x98", "\x80", "\xFF",
    "<script>", "<script", "</script>", "</script", "</SCRIPT ", "<title>", "</title>", "</titl",
    "<style>", "</style>", "<textarea>", "</textarea>", "<noscript>", "</noscript>", "<svg>",
    "</svg>", "<math>", "<mi>", "<foreignObject>", "</foreignObject>", "<title/>",
};

static const char *const fragments_of_text[] = {
    " ", "\n", "\r\n", "\r", "&amp;", "&nbsp;", "&#8217;", "&copy=", "&", "é", "日本語", "😀", ">",
    "=", "/", "-", "Z",
};

static const char *const tag_names[] = {
    "a", "b", "p", "td", "div", "DIV", "span", "h1", "table", "section", "textpath", "blockquote",
    "blockquotes", "figcaption", "my-custom-element", "Annotation-XML", "svg", "math", "desc",
    "a-name-that-is-longer-than-one-block-of-sixty-four-bytes-of-the-input",
};

static const char *const attribute_names[] = {
    "a", "id", "href", "class", "Class", "title", "data-id", "data-item", "data-item-1",
    "data-item-2", "aria-labelledby", "xlink:href", "@click", "onClick", "encoding", "é",
};
/* clang-format on */

void append_soup(tw_buffer *out, random_source *random, size_t fragments)
{
    for (size_t i = 0; i < fragments; i++) {
        const char *fragment = RANDOM_ITEM(random, fragments_of_syntax);
        tw_put(out, (tw_string){fragment, tw_max(strlen(fragment), 1)});
    }
}

static bool one_in(random_source *random, size_t n)
{
    return random_below(random, n) == 0;
}

static void append_letters(tw_buffer *out, random_source *random)
{
    size_t longest = one_in(random, 300) ? 9000 : one_in(random, 6) ? 140 : 12;
    for (size_t i = random_below(random, longest); i > 0; i--)
        tw_put_byte(out, (char)('a' + i % 26));
}

static void append_content(tw_buffer *out, random_source *random)
{
    append_letters(out, random);
    while (one_in(random, 3)) {
        if (one_in(random, 30))
            append_soup(out, random, 1);
        else
            tw_put_text(out, RANDOM_ITEM(random, fragments_of_text));
        append_letters(out, random);
    }
}

static void append_attribute(tw_buffer *out, random_source *random)
{
    static const char *const spaces[] = {" ", " ", " ", " ", "  ", "\n", "\r\n\t"};
    static const char *const quotes[] = {"\"", "\"", "\"", "'", ""};
    tw_put_text(out, RANDOM_ITEM(random, spaces));
    tw_put_text(out, RANDOM_ITEM(random, attribute_names));
    if (one_in(random, 8))
        return;
    const char *quote = RANDOM_ITEM(random, quotes);
    tw_put_text(out, one_in(random, 20) ? " = " : "=");
    tw_put_text(out, quote);
    append_content(out, random);
    tw_put_text(out, quote);
}

static void append_start_tag(tw_buffer *out, random_source *random, const char *name)
{
    static const char *const endings[] = {">", ">", ">", ">", ">", " >", "/>", " />"};
    append_format(out, "<%s", name);
    for (size_t i = random_below(random, one_in(random, 40) ? 40 : 4); i > 0; i--)
        append_attribute(out, random);
    tw_put_text(out, RANDOM_ITEM(random, endings));
}

static void append_text_element(tw_buffer *out, random_source *random)
{
    static const char *const names[] = {"script", "script", "style", "title", "textarea"};
    const char *name = RANDOM_ITEM(random, names);
    append_start_tag(out, random, name);
    append_content(out, random);
    append_soup(out, random, random_below(random, 3));
    append_content(out, random);
    append_format(out, "</%s>", name);
}

void append_page(tw_buffer *out, random_source *random, size_t len)
{
    for (size_t end = out->len + len; out->len < end;) {
        size_t percent = random_below(random, 100);
        if (percent < 35) {
            append_start_tag(out, random, RANDOM_ITEM(random, tag_names));
        } else if (percent < 60) {
            append_format(out, "</%s>", RANDOM_ITEM(random, tag_names));
        } else if (percent < 90) {
            append_content(out, random);
        } else if (percent < 94) {
            append_text_element(out, random);
        } else if (percent < 98) {
            tw_put_text(out, "<!--");
            append_content(out, random);
            tw_put_text(out, "-->");
        } else {
            append_soup(out, random, 1);
        }
    }
}

static setup random_meaning(random_source *random)
{
    setup how = default_setup();
    how.options.scripting = one_in(random, 2);
    how.options.keep_bom = one_in(random, 2);
    how.options.xhtml = one_in(random, 5);
    how.switch_one_in = one_in(random, 6) ? 1 + random_below(random, 30) : 0;
    if (one_in(random, 5)) {
        how.options.auto_content_state = false;
        how.state = (tw_state)random_below(random, TW_STATE_CDATA_SECTION + 1);
        how.last_start_tag = how.state == TW_STATE_SCRIPT_DATA ? "script" : "title";
        how.cdata = one_in(random, 2) ? TW_CDATA_ALWAYS : TW_CDATA_NEVER;
    }
    return how;
}

void check_random_variations(tw_string input, random_source *random, size_t tries)
{
    static const size_t chunk_sizes[] = {WHOLE, WHOLE, WHOLE, RANDOM_CHUNKS, RANDOM_CHUNKS,
                                         1,     3,     64,    4096};
    setup how = random_meaning(random);
    how.options.kernel = TW_KERNEL_PORTABLE;
    how.options.fast_lane = false;
    how.options.collect_errors = true;
    transcript expected = {0};
    transcribe(input, &how, &expected);
    assert_int_equal(expected.status, TW_OK);

    for (size_t i = 0; i < tries; i++) {
        do
            how.options.kernel = (tw_kernel)(1 + random_below(random, TW_KERNEL_COUNT - 1));
        while (!tw_kernel_available(how.options.kernel));
        how.options.fast_lane = !one_in(random, 4);
        how.options.collect_errors = one_in(random, 3);
        how.options.track_lines = one_in(random, 2);
        how.options.text_piece_bytes = one_in(random, 4) ? 1 + random_below(random, 100) : 0;
        how.chunk_bytes = RANDOM_ITEM(random, chunk_sizes);
        how.seed = random_next(random);
        check_agrees(input, &how, &expected);
    }
    transcript_free(&expected);
}
