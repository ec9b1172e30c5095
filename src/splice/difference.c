#include "splice/difference.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "entities/escape.h"
#include "tagwise/entities.h"

void tw_put_escaped(const tw_scanner *scanner, tw_buffer *out, tw_string text, tw_syntax syntax)
{
    static const unsigned quotes[] = {[TW_SYNTAX_TEXT] = 0,
                                      [TW_SYNTAX_DOUBLE_QUOTED] = TW_ESCAPE_DOUBLE_QUOTE,
                                      [TW_SYNTAX_SINGLE_QUOTED] = TW_ESCAPE_SINGLE_QUOTE};
    if (syntax == TW_SYNTAX_VERBATIM)
        tw_put(out, text);
    else
        tw_escape_valid(scanner, text, text.len, TW_ESCAPE_CR_AND_NUL | quotes[syntax], out);
}

/* The shortest piece of source that can be decoded by itself. */
typedef struct unit {
    size_t len;
    tw_string decoded;
    bool is_open; /* what is put after it could change its meaning */
} unit;

/* Everything that could belong to a reference, with the `=` that keeps one from being decoded. */
static unit reference_unit(tw_splicer *s, tw_string source, tw_syntax syntax)
{
    size_t len = 1;
    while (len < source.len && (tw_is_alnum(source.data[len]) || source.data[len] == '#'))
        len++;
    bool is_closed = len < source.len && (source.data[len] == ';' || source.data[len] == '=');
    len += is_closed;
    s->scratch.len = 0;
    tw_decode(source.data, len, syntax == TW_SYNTAX_TEXT ? TW_IN_TEXT : TW_IN_ATTRIBUTE,
              &s->scratch);
    return (unit){len, tw_buffer_string(&s->scratch), !is_closed};
}

/* Everything that could become a tag. */
static unit tag_unit(tw_string source)
{
    size_t len = 1 + (source.len > 1 && source.data[1] == '/');
    while (len < source.len && tw_is_alpha(source.data[len]))
        len++;
    return (unit){len, {source.data, len}, true};
}

static unit first_unit(tw_splicer *s, tw_string source, tw_syntax syntax)
{
    char first = source.data[0];
    if (first == '&' && syntax != TW_SYNTAX_VERBATIM)
        return reference_unit(s, source, syntax);
    if (first == '<' && syntax == TW_SYNTAX_TEXT)
        return tag_unit(source);
    if (first == '\r') {
        bool is_crlf = source.len > 1 && source.data[1] == '\n';
        return (unit){1U + is_crlf, TW_LITERAL("\n"), !is_crlf};
    }
    tw_utf8_char c = tw_utf8_decode(source.data, source.len);
    if (!c.valid || first == '\0')
        return (unit){c.len, TW_LITERAL("\xEF\xBF\xBD"), false};
    return (unit){c.len, {source.data, c.len}, false};
}

/* Lengths at the two ends of a string. */
typedef struct ends {
    size_t front;
    size_t back;
} ends;

/* A combining accent stays with its letter, since Big5 has single codes for such pairs. */
static bool can_cut(tw_string text, size_t at)
{
    return at == 0 || at == text.len ||
           (!tw_utf8_is_continuation(text.data[at]) && text.data[at] != '\xCC');
}

static ends common_ends(tw_string a, tw_string b)
{
    size_t most = tw_min(a.len, b.len);
    ends same = {0};
    while (same.front < most && a.data[same.front] == b.data[same.front])
        same.front++;
    while (!can_cut(a, same.front))
        same.front--;
    while (same.front + same.back < most &&
           a.data[a.len - 1 - same.back] == b.data[b.len - 1 - same.back])
        same.back++;
    while (!can_cut(a, a.len - same.back))
        same.back--;
    return same;
}

/* Shortens `*kept`, the ends of `old`, to whole units, and returns their lengths in the source.
 * Nothing is kept of a source that is more than its units, such as one with a CDATA section. */
static ends locate_ends(tw_splicer *s, tw_string source, tw_string old, tw_syntax syntax,
                        ends *kept)
{
    ends same = *kept;
    ends written = *kept = (ends){0};
    size_t read = 0;
    size_t at = 0;
    bool after_open = false;
    for (;;) {
        if (read <= same.front && !after_open && can_cut(old, read)) {
            kept->front = read;
            written.front = at;
        }
        if (at == source.len)
            break;
        if (written.back == 0 && old.len - read <= same.back && can_cut(old, read) &&
            !tw_utf8_is_continuation(source.data[at])) {
            kept->back = old.len - read;
            written.back = source.len - at;
        }
        unit next = first_unit(s, (tw_string){source.data + at, source.len - at}, syntax);
        if (next.decoded.len > old.len - read ||
            memcmp(next.decoded.data, old.data + read, next.decoded.len) != 0)
            break;
        at += next.len;
        read += next.decoded.len;
        after_open = next.is_open;
    }
    if (at < source.len || read < old.len)
        written = *kept = (ends){0};
    return written;
}

static bool is_plain(const tw_splicer *s, tw_string source, tw_string old)
{
    return tw_equal(source, old) &&
           s->scanner->find_either(source.data, source.len, '&', '<') == source.len;
}

void tw_splice_difference(tw_splicer *s, tw_span span, tw_string old, tw_string wanted,
                          tw_syntax syntax)
{
    if (tw_equal(old, wanted))
        return;
    tw_string source = tw_splicer_source(s, span);
    ends kept = common_ends(old, wanted);
    ends written = kept;
    if (!is_plain(s, source, old))
        written = locate_ends(s, source, old, syntax, &kept);

    tw_string middle = {wanted.data + kept.front, wanted.len - kept.front - kept.back};
    tw_put_escaped(s->scanner, &s->text, middle, syntax);
    span = (tw_span){span.start + written.front, span.end - written.back};
    if (syntax == TW_SYNTAX_TEXT)
        tw_splice_in_text(s, span, TW_SPLICE_ESCAPED);
    else
        tw_splice_markup(s, span,
                         syntax == TW_SYNTAX_VERBATIM ? TW_SPLICE_VERBATIM : TW_SPLICE_ESCAPED);
}
