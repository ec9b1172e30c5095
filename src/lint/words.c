/* Fills in the `$` letters of a finding's sentences: see rules.h. */
#include "base/utf8.h"
#include "entities/reference.h"
#include "lint/rules.h"
#include "lint/validity/vocabulary.h"
#include "template/markup.h"

#include <stdio.h>

enum { LONGEST_QUOTATION = 48 };

typedef struct sentence {
    char *text;
    size_t len;
} sentence;

static void put_plain(sentence *out, tw_string text)
{
    if (text.len < TW_SENTENCE_BYTES - out->len) {
        memcpy(out->text + out->len, text.data, text.len);
        out->len += text.len;
    }
}

/* The page's own text may be long, ill-formed or hold line breaks. */
static void put_quotation(sentence *out, tw_string text)
{
    size_t at = 0;
    while (at < tw_min(text.len, LONGEST_QUOTATION) && text.data[at] >= ' ' && text.data[at] <= '~')
        at++;
    put_plain(out, tw_between(text, 0, at));
    while (at < text.len && at < LONGEST_QUOTATION) {
        tw_utf8_char c = tw_utf8_decode(text.data + at, text.len - at);
        if (tw_is_space(text.data[at]))
            put_plain(out, TW_LITERAL(" "));
        else if (!c.valid || tw_is_control(c.code_point) || tw_is_bidi_control(c.code_point))
            put_plain(out, TW_LITERAL("\xEF\xBF\xBD"));
        else
            put_plain(out, tw_between(text, at, at + c.len));
        at += c.len;
    }
    if (at < text.len)
        put_plain(out, TW_LITERAL("..."));
}

static void put_tag(sentence *out, tw_string markup, char form)
{
    tw_string name = tw_written_name(markup, 0);
    if (name.len == 0) {
        bool is_markup = tw_byte_at(markup, 0) == '<';
        put_plain(out, is_markup ? TW_LITERAL("markup") : TW_LITERAL("text"));
        return;
    }
    bool is_end = form == 'e' || (form == 't' && markup.data[1] == '/');
    put_plain(out, is_end ? TW_LITERAL("</") : TW_LITERAL("<"));
    put_quotation(out, name);
    put_plain(out, TW_LITERAL(">"));
}

static void put_markup(sentence *out, tw_string markup, char form)
{
    char bytes[sizeof "U+10FFFF"];
    if (form == 's') {
        put_quotation(out, markup);
    } else if (form == 'd') {
        size_t len = tw_consume_reference(markup, TW_IN_TEXT, bytes, NULL, 0).written;
        put_quotation(out, (tw_string){bytes, len});
    } else if (form == 'u') {
        uint32_t number = tw_utf8_decode(markup.data, markup.len).code_point & 0x1FFFFF;
        put_plain(out, (tw_string){bytes, (size_t)snprintf(bytes, sizeof bytes, "U+%04X", number)});
    } else {
        put_tag(out, markup, form);
    }
}

static void put_keywords(sentence *out, const tw_term *list)
{
    for (const tw_term *term = list; *term; term++) {
        if (term > list)
            put_plain(out, term[1] ? TW_LITERAL(", ") : TW_LITERAL(" or "));
        put_plain(out, tw_term_text(*term));
    }
}

const char *tw_fill_words(const char *words, tw_string source, const tw_finding *finding,
                          uint16_t term, char out[TW_SENTENCE_BYTES])
{
    const char *mark = strchr(words, '$');
    if (!mark)
        return words;
    sentence filled = {out, 0};
    for (; mark; words = mark + 2, mark = strchr(words, '$')) {
        put_plain(&filled, (tw_string){words, (size_t)(mark - words)});
        tw_span span = tw_is_upper(mark[1]) ? finding->related_span : finding->span;
        if (mark[1] == 'w')
            put_plain(&filled, tw_term_text(term));
        else if (mark[1] == 'k')
            put_keywords(&filled, &tw_term_lists[term]);
        else if (span.end > span.start)
            put_markup(&filled, tw_between(source, span.start, span.end), tw_to_lower(mark[1]));
    }
    put_plain(&filled, tw_string_of(words));
    out[filled.len] = '\0';
    return out;
}
