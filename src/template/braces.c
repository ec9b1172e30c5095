/* Tags in braces, and the two simpler languages that have them: Handlebars and Vue. */
#include "template/languages.h"

enum { LONGEST_STRING = 256 };

/* Where the string that opens at `at` closes. A quote with no partner nearby is an apostrophe. */
static size_t skip_string(tw_string text, size_t at)
{
    size_t limit = tw_min(text.len, at + LONGEST_STRING);
    for (size_t i = at + 1; i < limit && !tw_is_line_break(text.data[i]); i++) {
        if (text.data[i] == text.data[at])
            return i;
        i += text.data[i] == '\\';
    }
    return at;
}

size_t tw_braced_tag_end(tw_string text, size_t start)
{
    char opener = text.data[start + 1];
    char closer = opener == '{' ? '}' : opener;
    size_t depth = 0;
    for (size_t at = start + 2; at + 1 < text.len; at++) {
        char c = text.data[at];
        char next = text.data[at + 1];
        if (c == closer && next == '}' && (depth == 0 || opener != '{'))
            return at + 2;
        /* `{{a,b},{c,d}}` is some other language's list of lists. */
        if (c == '}' && opener == '{' && depth == 0)
            break;
        if ((c == '{' && next == opener) || (c == '<' && tw_stands_at(text, at, "</script")))
            break;
        if (tw_is_quote(c))
            at = skip_string(text, at);
        else if (c == '{')
            depth++;
        else if (c == '}' && depth > 0)
            depth--;
    }
    return 0;
}

size_t tw_end_of_next(tw_string text, size_t from, const char *closer, size_t *found)
{
    if (*found < from)
        *found = tw_find_text(text, from, closer);
    return *found < text.len ? *found + strlen(closer) : 0;
}

size_t tw_braced_content_start(tw_string text, size_t start)
{
    return tw_skip_spaces(text, start + 2 + tw_is_one_of(tw_byte_at(text, start + 2), "-+~"));
}

/* ---- Handlebars ---- */

static tw_branch_kind handlebars_block_kind(tw_string text, size_t at)
{
    if (tw_byte_at(text, at) == '*')
        return TW_BRANCH_MACRO;
    tw_string helper = tw_word_at(text, tw_skip_spaces(text, at));
    if (tw_byte_at(text, at) == '>' || tw_is_listed(helper, "contentfor content block"))
        return TW_BRANCH_PART;
    return tw_is_listed(helper, "each foreach with let") ? TW_BRANCH_LOOP : TW_BRANCH_CONDITION;
}

static void open_handlebars_block(tw_template *outline, size_t at)
{
    tw_template_open(outline, handlebars_block_kind(outline->text, at));
    if (tw_stands_at(outline->text, at, "each "))
        tw_template_repeat(outline);
}

static void read_handlebars_tag(tw_template *outline, size_t start, size_t end)
{
    tw_string text = outline->text;
    size_t at = tw_braced_content_start(text, start);
    char sigil = text.data[at];
    bool is_bare = tw_is_one_of(tw_byte_at(text, tw_skip_spaces(text, at + 1)), "~}");
    tw_template_tag_kind kind = TW_SILENT;
    if ((sigil == '^' && is_bare) || tw_string_is(tw_word_at(text, at), "else"))
        tw_template_alternative(outline);
    else if (sigil == '#' || sigil == '^')
        open_handlebars_block(outline, at + 1);
    else if (sigil == '/')
        tw_template_close(outline);
    else
        kind = TW_PRINTS;
    tw_template_add(outline, start, end, kind);
}

/* Where the next `{{` is. On the way, the sigils of Ember's `<@name>` and `<:name>` become tags. */
static size_t find_handlebars_tag(tw_template *outline, size_t at)
{
    tw_string text = outline->text;
    size_t found = tw_find_text(text, at, "{{");
    for (text.len = found; (at = tw_find_text(text, at, "<")) < found; at++) {
        size_t sigil = at + 1 + (tw_byte_at(text, at + 1) == '/');
        if (tw_is_one_of(tw_byte_at(text, sigil), "@:") && tw_is_alpha(tw_byte_at(text, sigil + 1)))
            tw_template_add(outline, sigil, sigil + 1, TW_PRINTS);
    }
    return found;
}

void tw_scan_handlebars(tw_template *outline)
{
    tw_string text = outline->text;
    size_t short_closer = 0;
    for (size_t at = 0; (at = find_handlebars_tag(outline, at)) < text.len;) {
        size_t content = tw_braced_content_start(text, at);
        bool is_comment = tw_byte_at(text, content) == '!';
        size_t end = is_comment ? tw_end_of_next(text, content, "}}", &short_closer)
                                : tw_braced_tag_end(text, at);
        if (tw_stands_at(text, content, "!--")) /* this form may hold tags */
            while (end && !tw_stands_at(text, end - 4, "--") && !tw_stands_at(text, end - 5, "--~"))
                end = tw_end_of_next(text, end - 1, "}}", &short_closer);
        if (end == 0 || tw_byte_at(text, at - 1) == '\\') {
            at += 2;
            continue;
        }
        if (is_comment)
            tw_template_add(outline, at, end, TW_TEMPLATE_COMMENT);
        else
            read_handlebars_tag(outline, at, end);
        at = end;
    }
}

/* ---- Vue ---- */

void tw_scan_vue(tw_template *outline)
{
    tw_string text = outline->text;
    for (size_t at = 0; (at = tw_find_text(text, at, "{{")) < text.len;) {
        size_t end = tw_braced_tag_end(text, at);
        if (end)
            tw_template_add(outline, at, end, TW_PRINTS);
        at = end ? end : at + 2;
    }
}
