/* Jinja and similar languages: Django, Twig, Nunjucks and Liquid. Go's templates print with the
 * same braces and have no extension of their own, so they are read here too. */
#include "template/languages.h"

enum { KEYWORD_REACH = 128, LONGEST_TIGHT_COMMENT = 1024, LONGEST_FRONT_MATTER = 1 << 16 };
enum { MOST_LIBRARY_BLOCKS = 16 };

typedef struct jinja_scan {
    tw_template *outline;
    bool extends;
    bool is_go;
    size_t comment_closer;
    size_t raw_end;
    /* The names that follow `end` somewhere, other than the language's own. */
    tw_string library_blocks[MOST_LIBRARY_BLOCKS];
    size_t library_block_count;
} jinja_scan;

static const char own_blocks[] =
    "if ifequal ifnotequal ifchanged unless case switch for blocktrans "
    "blocktranslate macro capture partialdef set call embed block";
static const char silent_statements[] = "load set with import from do assign autoescape spaceless";

static tw_string keyword_at(tw_string text, size_t start)
{
    return tw_word_at(text, tw_braced_content_start(text, start));
}

static size_t offset_after(tw_string text, tw_string word)
{
    return (size_t)(word.data - text.data) + word.len;
}

/* The `name` of `endname`; empty for any other word. */
static tw_string ended_name(tw_string word)
{
    return tw_between(word, tw_stands_at(word, 0, "end") ? strlen("end") : word.len, word.len);
}

/* Where the next statement that ends `name` starts, or the end of the text. */
static size_t find_end(tw_string text, size_t at, tw_string name)
{
    while ((at = tw_find_text(text, at, "{%")) < text.len &&
           !tw_equal(ended_name(keyword_at(text, at)), name))
        at += 2;
    return at;
}

/* ---- Blocks that libraries add ---- */

static bool is_library_block(const jinja_scan *scan, tw_string name)
{
    for (size_t i = 0; i < scan->library_block_count; i++)
        if (tw_equal(scan->library_blocks[i], name))
            return true;
    return false;
}

static void find_dialect(jinja_scan *scan)
{
    tw_string text = scan->outline->text;
    bool has_go_end = false;
    bool has_statements = false;
    for (size_t at = 0; (at = tw_find_text(text, at, "{")) < text.len; at++) {
        char opener = tw_byte_at(text, at + 1);
        if (opener != '%' && opener != '{')
            continue;
        tw_string word = keyword_at(text, at);
        tw_string name = ended_name(word);
        has_statements |= opener == '%' && word.len > 0;
        if (opener == '{')
            has_go_end |= tw_string_is(word, "end");
        else if (name.len > 0 && scan->library_block_count < MOST_LIBRARY_BLOCKS &&
                 !tw_is_listed(name, own_blocks) && !tw_is_listed(name, silent_statements) &&
                 !is_library_block(scan, name))
            scan->library_blocks[scan->library_block_count++] = name;
    }
    scan->is_go = has_go_end && !has_statements;
}

/* Some library tags also have a form with no end. A tag opens a block only if its `end` comes
 * before the next tag of that name. */
static bool opens_library_block(const jinja_scan *scan, tw_string word, size_t at)
{
    tw_string text = scan->outline->text;
    if (!is_library_block(scan, word))
        return false;
    for (; (at = tw_find_text(text, at, "{%")) < text.len; at += 2) {
        tw_string next = keyword_at(text, at);
        if (tw_equal(next, word) || tw_equal(ended_name(next), word))
            return next.len > word.len;
    }
    return false;
}

/* Whether the block's content is code, or is escaped before it reaches the page. */
static bool holds_no_html(tw_string text, tw_string word)
{
    tw_string filter = tw_word_at(text, tw_skip_spaces(text, offset_after(text, word)));
    return tw_is_listed(word, "highlight markdown schema javascript stylesheet style js css") ||
           (tw_is_listed(word, "filter apply") &&
            tw_is_listed(filter, "e escape escapejs force_escape forceescape markdown "
                                 "markdown_to_html striptags"));
}

/* ---- Statements ---- */

/* The keyword of the innermost block that is open. */
static tw_string open_keyword(const tw_template *outline)
{
    const tw_branch *branch = &outline->branches.items[outline->current];
    if (outline->current == 0)
        return TW_LITERAL("");
    uint32_t first_tag = outline->branches.items[branch->choice].first_tag;
    if (first_tag >= outline->tags.count) /* memory has run out */
        return TW_LITERAL("");
    tw_template_tag tag = outline->tags.items[first_tag];
    return keyword_at(tw_between(outline->text, 0, tw_min(tag.end, tag.start + KEYWORD_REACH)),
                      tag.start);
}

/* Twig's `{% block title page.title %}` has no end. */
static bool is_short_block(tw_string tag)
{
    size_t at = tw_skip_spaces(tag, offset_after(tag, keyword_at(tag, 0)));
    while (at < tag.len && !tw_is_space(tag.data[at]))
        at++;
    at = tw_skip_spaces(tag, at);
    tw_string next = tw_word_at(tag, at);
    return tw_is_quote(tw_byte_at(tag, at)) ||
           (next.len > 0 && !tw_is_listed(next, "scoped required"));
}

static bool opens_branch(const jinja_scan *scan, size_t start, size_t end, tw_branch_kind *kind)
{
    tw_string tag = tw_between(scan->outline->text, start, end);
    tw_string word = keyword_at(tag, 0);
    if (tw_is_listed(word, "if ifequal ifnotequal ifchanged unless case switch"))
        *kind = TW_BRANCH_CONDITION;
    else if (tw_is_listed(word, "for blocktrans blocktranslate"))
        *kind = TW_BRANCH_LOOP;
    else if (tw_is_listed(word, "macro capture partialdef") ||
             (tw_string_is(word, "set") && !memchr(tag.data, '=', tag.len)))
        *kind = TW_BRANCH_MACRO;
    else if (tw_is_listed(word, "call embed"))
        *kind = TW_BRANCH_PART;
    else if (tw_string_is(word, "block") && !is_short_block(tag))
        *kind = scan->extends && scan->outline->current == 0 ? TW_BRANCH_PART : TW_BRANCH_GROUP;
    else if (opens_library_block(scan, word, end))
        *kind = tw_stands_at(word, 0, "if")                 ? TW_BRANCH_CONDITION
                : tw_is_listed(word, "component fill slot") ? TW_BRANCH_PART
                                                            : TW_BRANCH_LOOP;
    else
        return false;
    return true;
}

/* Whether a loop is limited or filtered, so that it may run only once. */
static bool may_run_once(tw_string loop)
{
    static const char *const signs[] = {" if ", " limit", "|", "["};
    for (size_t i = 0; i < TW_COUNT_OF(signs); i++)
        if (tw_find_text(loop, 0, signs[i]) < loop.len)
            return true;
    return false;
}

static bool is_alternative(const tw_template *outline, tw_string word)
{
    return tw_is_listed(word, "else elif elseif elsif when empty plural pluralize") ||
           (tw_is_listed(word, "case default") && tw_string_is(open_keyword(outline), "switch"));
}

/* Adds the statement, and returns where the scan goes on. */
static size_t read_statement(jinja_scan *scan, size_t start, size_t end)
{
    tw_template *outline = scan->outline;
    tw_string text = outline->text;
    tw_string word = keyword_at(text, start);
    tw_string ended = ended_name(word);
    tw_template_tag_kind kind = TW_SILENT;
    tw_branch_kind branch;
    bool is_comment = tw_string_is(word, "comment");
    if (is_comment || (holds_no_html(text, word) && opens_library_block(scan, word, end))) {
        end = tw_min(tw_find_text(text, find_end(text, end, word), "%}") + 2, text.len);
        kind = is_comment ? TW_TEMPLATE_COMMENT : TW_PRINTS;
    } else if (tw_is_listed(word, "raw verbatim")) {
        scan->raw_end = find_end(text, end, word);
    } else if (is_alternative(outline, word)) {
        tw_template_alternative(outline);
    } else if (opens_branch(scan, start, end, &branch)) {
        tw_template_open(outline, branch);
        if (tw_string_is(word, "for") && !may_run_once(tw_between(text, start, end)))
            tw_template_repeat(outline);
        /* Another template may fill a block, and a library may wrap one. */
        if (branch == TW_BRANCH_GROUP || !tw_is_listed(word, own_blocks))
            kind = TW_PRINTS;
    } else if (ended.len > 0) {
        if (tw_is_listed(ended, own_blocks) || tw_equal(ended, open_keyword(outline)))
            tw_template_close(outline);
    } else if (tw_is_listed(word, "continue break")) {
        tw_template_jump(outline);
        if (tw_string_is(word, "break"))
            tw_template_break(outline);
    } else if (tw_string_is(word, "extends")) {
        scan->extends = true;
    } else if (!tw_is_listed(word, silent_statements)) {
        kind = TW_PRINTS;
    }
    tw_template_add(outline, start, end, kind);
    return end;
}

/* Reads a `{{ }}` of a Go template, and returns its kind. */
static tw_template_tag_kind read_go_action(tw_template *outline, size_t start)
{
    tw_string word = keyword_at(outline->text, start);
    if (tw_is_listed(word, "if with"))
        tw_template_open(outline, TW_BRANCH_CONDITION);
    else if (tw_is_listed(word, "range block"))
        tw_template_open(outline, TW_BRANCH_LOOP);
    else if (tw_string_is(word, "define"))
        tw_template_open(outline, TW_BRANCH_MACRO);
    else if (tw_string_is(word, "else"))
        tw_template_alternative(outline);
    else if (tw_string_is(word, "end"))
        tw_template_close(outline);
    else
        return TW_PRINTS;
    return tw_string_is(word, "block") ? TW_PRINTS : TW_SILENT;
}

/* ---- The scan ---- */

/* `{#name` is also how a style sheet nests a rule, so that form must close on its own line. */
static size_t jinja_comment_end(jinja_scan *scan, size_t start)
{
    tw_string text = scan->outline->text;
    size_t end = tw_end_of_next(text, start + 2, "#}", &scan->comment_closer);
    bool is_tight = tw_word_at(text, start + 2).len > 0;
    if (end && is_tight &&
        (end - start > LONGEST_TIGHT_COMMENT || memchr(text.data + start, '\n', end - start)))
        return 0;
    return end;
}

size_t tw_front_matter_end(tw_string text)
{
    size_t at = strlen("---");
    if (!tw_stands_at(text, 0, "---") || !tw_is_line_break(tw_byte_at(text, at)))
        return 0;
    text.len = tw_min(text.len, LONGEST_FRONT_MATTER);
    at = tw_find_text(text, at, "\n---");
    return at < text.len ? at + strlen("\n---") : 0;
}

void tw_scan_jinja(tw_template *outline)
{
    tw_string text = outline->text;
    jinja_scan scan = {.outline = outline};
    find_dialect(&scan);
    size_t at = tw_front_matter_end(text);
    if (at > 0)
        tw_template_add(outline, 0, at, TW_TEMPLATE_COMMENT);
    while ((at = tw_find_text(text, at, "{")) < text.len) {
        char opener = tw_byte_at(text, at + 1);
        /* A raw block mostly holds `{{ values }}` for a script to fill. */
        bool is_raw = at < scan.raw_end;
        tw_string reach = is_raw ? tw_between(text, 0, scan.raw_end) : text;
        size_t end = opener == '#' && !is_raw                      ? jinja_comment_end(&scan, at)
                     : opener == '{' || (opener == '%' && !is_raw) ? tw_braced_tag_end(reach, at)
                                                                   : 0;
        /* In `{{% if ...` the first brace belongs to a script. */
        if (end == 0 || (opener == '{' && text.data[at + 2] == '%')) {
            at++;
        } else if (opener == '%') {
            at = read_statement(&scan, at, end);
        } else {
            tw_template_add(outline, at, end,
                            opener == '#' ? TW_TEMPLATE_COMMENT
                            : scan.is_go  ? read_go_action(outline, at)
                                          : TW_PRINTS);
            at = end;
        }
    }
}
