/* The languages whose tags are in braces: Jinja and its kin, Handlebars and Vue. */
#include "lint/template.h"
#include "lint/text.h"

enum { LONGEST_STRING = 256, LONGEST_TIGHT_REMARK = 1024 };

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

/* Just past the next `closer`, or 0. `*found` keeps the answer, so that openers with no closer
 * do not each search the whole text. */
static size_t end_of_next(tw_string text, size_t from, const char *closer, size_t *found)
{
    if (*found < from)
        *found = tw_find_text(text, from, closer);
    return *found < text.len ? *found + strlen(closer) : 0;
}

/* Where the content of a tag starts, after any mark that trims white space. */
static size_t content_start(tw_string text, size_t start)
{
    return tw_skip_spaces(text, start + 2 + tw_is_one_of(tw_byte_at(text, start + 2), "-+~"));
}

/* ---- Jinja ---- */

typedef struct jinja_scan {
    tw_template *outline;
    bool extends;
    size_t remark_closer;
} jinja_scan;

/* Where the next statement called `keyword` starts, or the end of the text. */
static size_t find_statement(tw_string text, size_t at, const char *keyword)
{
    while ((at = tw_find_text(text, at, "{%")) < text.len &&
           !tw_string_is(tw_word_at(text, content_start(text, at)), keyword))
        at += 2;
    return at;
}

static bool opens_jinja_branch(const jinja_scan *scan, tw_string tag, tw_string word,
                               tw_branch_kind *kind)
{
    if (tw_stands_at(word, 0, "if") || tw_is_listed(word, "unless case switch"))
        *kind = TW_BRANCH_CONDITION;
    else if (tw_is_listed(word, "for blocktrans blocktranslate"))
        *kind = TW_BRANCH_LOOP;
    else if (tw_is_listed(word, "macro capture partialdef") ||
             (tw_string_is(word, "set") && !memchr(tag.data, '=', tag.len)))
        *kind = TW_BRANCH_MACRO;
    else if (tw_is_listed(word, "call embed"))
        *kind = TW_BRANCH_PART;
    else if (tw_string_is(word, "block"))
        *kind = scan->extends && scan->outline->current == 0 ? TW_BRANCH_PART : TW_BRANCH_GROUP;
    else
        return false;
    /* `{% iframe %}` is some library's tag, and has no end. */
    return !tw_string_is(word, "iframe");
}

static bool closes_jinja_branch(tw_string word)
{
    return tw_stands_at(word, 0, "endif") ||
           tw_is_listed(word, "endunless endcase endswitch endfor endblocktrans endblocktranslate "
                              "endmacro endcapture endpartialdef endset endcall endembed endblock");
}

/* Adds the statement, and returns where the scan goes on. */
static size_t read_jinja_statement(jinja_scan *scan, size_t start, size_t end)
{
    tw_template *outline = scan->outline;
    tw_string text = outline->text;
    tw_string word = tw_word_at(text, content_start(text, start));
    if (tw_string_is(word, "comment")) {
        end = tw_find_text(text, find_statement(text, end, "endcomment"), "%}");
        end = tw_min(end + 2, text.len);
        tw_template_add(outline, start, end, TW_REMARK);
        return end;
    }
    if (tw_is_listed(word, "raw verbatim")) {
        tw_template_add(outline, start, end, TW_SILENT);
        return find_statement(text, end, word.len == strlen("raw") ? "endraw" : "endverbatim");
    }

    tw_template_tag_kind kind = TW_SILENT;
    tw_branch_kind branch;
    if (opens_jinja_branch(scan, tw_between(text, start, end), word, &branch)) {
        tw_template_open(outline, branch);
        if (branch == TW_BRANCH_GROUP) /* another template may fill the block */
            kind = TW_PRINTS;
    } else if (tw_is_listed(word, "else elif elseif elsif when empty plural")) {
        tw_template_alternative(outline);
    } else if (closes_jinja_branch(word)) {
        tw_template_close(outline);
    } else if (tw_string_is(word, "extends")) {
        scan->extends = true;
    } else if (!tw_stands_at(word, 0, "end") &&
               !tw_is_listed(word, "load set with import from do assign autoescape spaceless")) {
        kind = TW_PRINTS;
    }
    tw_template_add(outline, start, end, kind);
    return end;
}

/* `{#name` is also how a style sheet nests a rule, so that form must close on its own line. */
static size_t jinja_remark_end(jinja_scan *scan, size_t start)
{
    tw_string text = scan->outline->text;
    size_t end = end_of_next(text, start + 2, "#}", &scan->remark_closer);
    bool is_tight = tw_word_at(text, start + 2).len > 0;
    if (end && is_tight &&
        (end - start > LONGEST_TIGHT_REMARK || memchr(text.data + start, '\n', end - start)))
        return 0;
    return end;
}

void tw_scan_jinja(tw_template *outline)
{
    tw_string text = outline->text;
    jinja_scan scan = {.outline = outline};
    for (size_t at = 0; (at = tw_find_text(text, at, "{")) < text.len;) {
        char opener = tw_byte_at(text, at + 1);
        size_t end = opener == '#'                    ? jinja_remark_end(&scan, at)
                     : opener == '{' || opener == '%' ? tw_braced_tag_end(text, at)
                                                      : 0;
        /* In `{{% if ...` the first brace belongs to a script. */
        if (end == 0 || (opener == '{' && text.data[at + 2] == '%')) {
            at++;
        } else if (opener == '%') {
            at = read_jinja_statement(&scan, at, end);
        } else {
            tw_template_add(outline, at, end, opener == '#' ? TW_REMARK : TW_PRINTS);
            at = end;
        }
    }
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

static void read_handlebars_tag(tw_template *outline, size_t start, size_t end)
{
    tw_string text = outline->text;
    size_t at = content_start(text, start);
    char sigil = text.data[at];
    bool is_bare = tw_is_one_of(tw_byte_at(text, tw_skip_spaces(text, at + 1)), "~}");
    tw_template_tag_kind kind = TW_SILENT;
    if ((sigil == '^' && is_bare) || tw_string_is(tw_word_at(text, at), "else"))
        tw_template_alternative(outline);
    else if (sigil == '#' || sigil == '^')
        tw_template_open(outline, handlebars_block_kind(text, at + 1));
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
        size_t content = content_start(text, at);
        bool is_remark = tw_byte_at(text, content) == '!';
        size_t end = is_remark ? end_of_next(text, content, "}}", &short_closer)
                               : tw_braced_tag_end(text, at);
        if (tw_stands_at(text, content, "!--")) /* this form may hold tags */
            while (end && !tw_stands_at(text, end - 4, "--") && !tw_stands_at(text, end - 5, "--~"))
                end = end_of_next(text, end - 1, "}}", &short_closer);
        if (end == 0 || tw_byte_at(text, at - 1) == '\\') {
            at += 2;
            continue;
        }
        if (is_remark)
            tw_template_add(outline, at, end, TW_REMARK);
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
