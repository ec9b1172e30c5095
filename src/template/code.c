/* The template languages whose tags hold program code: PHP, ERB and EJS. Just enough of it is read
 * to see where its blocks open and close. */
#include "template/languages.h"

/* What is known of the statement being read. It is kept from one tag to the next. */
typedef struct code_scan {
    tw_template *outline;
    tw_string code; /* the text, up to the end of the tag if that is known */
    size_t at;
    tw_branch_kind opening; /* what a `{` would open */
    bool repeats;           /* and whether that would be a loop over a list */
    bool in_header;         /* of a statement that PHP lets a colon open */
    bool is_alternative;    /* the block to come is an `else` of the current branch */
    size_t parentheses;
    bool prints;
} code_scan;

static size_t end_of_string(tw_string code, size_t at)
{
    char quote = code.data[at++];
    for (; at < code.len && code.data[at] != quote; at++)
        at += code.data[at] == '\\';
    return tw_min(at + 1, code.len);
}

/* `?>` ends a comment too. */
static size_t end_of_line_comment(tw_string code, size_t at)
{
    while (at < code.len && !tw_is_line_break(code.data[at]) && !tw_stands_at(code, at, "?>"))
        at++;
    return at;
}

/* ---- Blocks in braces, and PHP's blocks after a colon ---- */

static size_t end_of_heredoc(tw_string code, size_t at)
{
    at = tw_skip_spaces(code, at + strlen("<<<"));
    tw_string label = tw_word_at(code, at + tw_is_quote(tw_byte_at(code, at)));
    while (label.len > 0 && (at = tw_find_text(code, at, "\n")) < code.len) {
        at = tw_skip_spaces(code, at);
        if (tw_equal(tw_word_at(code, at), label))
            break;
    }
    return at;
}

static size_t skip_comments(tw_string code, size_t at)
{
    for (;;) {
        at = tw_skip_spaces(code, at);
        if (tw_stands_at(code, at, "/*"))
            at = tw_min(tw_find_text(code, at + 2, "*/") + 2, code.len);
        else if (tw_stands_at(code, at, "//") ||
                 (tw_byte_at(code, at) == '#' && tw_byte_at(code, at + 1) != '['))
            at = end_of_line_comment(code, at);
        else
            return at;
    }
}

static void start_statement(code_scan *scan)
{
    scan->opening = TW_BRANCH_GROUP;
    scan->in_header = scan->is_alternative = scan->repeats = false;
    scan->parentheses = 0;
}

static void open_block(code_scan *scan)
{
    if (scan->is_alternative)
        tw_template_alternative(scan->outline);
    else
        tw_template_open(scan->outline, scan->opening);
    if (scan->repeats)
        tw_template_repeat(scan->outline);
    start_statement(scan);
}

static void close_brace(code_scan *scan)
{
    tw_string next = tw_word_at(scan->code, skip_comments(scan->code, scan->at));
    start_statement(scan);
    /* An `else` with a colon belongs to an outer `if` with a colon. */
    size_t after = tw_skip_spaces(scan->code, (size_t)(next.data - scan->code.data) + next.len);
    scan->is_alternative =
        tw_is_listed(next, "else elseif catch") && tw_byte_at(scan->code, after) != ':';
    if (!scan->is_alternative)
        tw_template_close(scan->outline);
}

static bool starts_statement(const code_scan *scan)
{
    size_t at = scan->at;
    while (tw_is_space(tw_byte_at(scan->code, at - 1)))
        at--;
    return tw_is_one_of(tw_byte_at(scan->code, at - 1), ";{}%") ||
           tw_stands_at(scan->code, at - strlen("<?php"), "<?php");
}

/* Each `case` of a `switch` is an alternative. */
static void read_keyword(code_scan *scan, tw_string word)
{
    if (tw_is_listed(word, "if switch else elseif")) {
        scan->opening = TW_BRANCH_CONDITION;
        scan->in_header = true;
        scan->repeats = false;
        if (tw_stands_at(word, 0, "else") && !scan->is_alternative)
            scan->opening = TW_BRANCH_LOOP; /* marks an `else` that no brace came before */
    } else if (tw_is_listed(word, "try")) {
        scan->opening = TW_BRANCH_CONDITION;
    } else if (tw_is_listed(word, "return exit die continue throw") && starts_statement(scan)) {
        tw_template_jump(scan->outline);
    } else if (tw_is_listed(word, "for foreach while")) {
        scan->opening = TW_BRANCH_GROUP;
        scan->in_header = true;
        /* WordPress shows a single post in a `while`. */
        scan->repeats = !tw_is_listed(word, "while");
    } else if (tw_is_listed(word, "break")) {
        tw_template_break(scan->outline);
    } else if (tw_is_listed(word, "case default") && scan->parentheses == 0) {
        tw_template_alternative(scan->outline);
    } else if (tw_is_listed(word, "endif endswitch endfor endforeach endwhile")) {
        tw_template_close(scan->outline);
    } else if (tw_is_listed(word, "function")) {
        scan->opening = TW_BRANCH_MACRO;
    } else if (!scan->in_header) {
        scan->prints = true; /* any call may print */
    }
}

static void read_punctuation(code_scan *scan, char c)
{
    bool follows_no_brace = scan->opening == TW_BRANCH_LOOP;
    if (c == '(') {
        scan->parentheses++;
    } else if (c == ')' && scan->parentheses > 0) {
        /* A colon further on belongs to the statement that this one governs. */
        char next = tw_byte_at(scan->code, skip_comments(scan->code, scan->at));
        if (--scan->parentheses == 0 && next != ':')
            scan->in_header = false;
    } else if (c == '{') {
        if (follows_no_brace)
            scan->opening = TW_BRANCH_CONDITION;
        open_block(scan);
    } else if (c == '}') {
        close_brace(scan);
    } else if (c == ':' && scan->in_header && scan->parentheses == 0) {
        scan->is_alternative |= follows_no_brace;
        open_block(scan);
    } else if (c == ';' && scan->parentheses == 0) {
        if (scan->is_alternative) /* an `else` without braces */
            tw_template_close(scan->outline);
        start_statement(scan);
    }
}

/* Reads up to `?>` or the end of the code. */
static void read_braced_code(code_scan *scan)
{
    tw_string code = scan->code;
    while ((scan->at = skip_comments(code, scan->at)) < code.len &&
           !tw_stands_at(code, scan->at, "?>")) {
        char c = code.data[scan->at];
        tw_string word = tw_word_at(code, scan->at);
        if (word.len > 0) {
            if (!tw_is_one_of(tw_byte_at(code, scan->at - 1), "$>.") &&
                !tw_stands_at(code, scan->at - 2, "::"))
                read_keyword(scan, word);
            else if (!scan->in_header)
                scan->prints = true;
            scan->at += word.len;
            /* Only `else:` opens a block with no parentheses before the colon. */
            if (tw_string_is(word, "else"))
                scan->in_header = tw_byte_at(code, skip_comments(code, scan->at)) == ':';
        } else if (tw_is_quote(c) || c == '`') {
            scan->at = end_of_string(code, scan->at);
        } else if (tw_stands_at(code, scan->at, "<?php")) { /* within a script's template */
            scan->at = tw_min(tw_find_text(code, scan->at, "?>") + 2, code.len);
        } else if (tw_stands_at(code, scan->at, "<<<")) {
            scan->at = end_of_heredoc(code, scan->at);
        } else {
            scan->at++;
            read_punctuation(scan, c);
        }
    }
    read_punctuation(scan, ';');
}

/* PHP often writes templates for a script to fill, with `{{ values }}` and, in WordPress,
 * `<# code #>`. These lie between `at` and the end of `text`. */
static void scan_client_tags(tw_template *outline, tw_string text, size_t at)
{
    size_t closer = 0;
    for (; at + 1 < text.len; at++) {
        size_t end = 0;
        if (text.data[at] == '{' && text.data[at + 1] == '{') {
            end = tw_braced_tag_end(text, at);
        } else if (text.data[at] == '<' && text.data[at + 1] == '#') {
            closer = closer > at + 1 ? closer : tw_find_text(text, at + 2, "#>");
            if (closer < text.len) {
                code_scan scan = {.outline = outline, .code = {text.data, closer}, .at = at + 2};
                read_braced_code(&scan);
                end = closer + 2;
            }
        }
        if (end) {
            tw_template_add(outline, at, end, text.data[at] == '{' ? TW_PRINTS : TW_SILENT);
            at = end - 1;
        }
    }
}

/* Where PHP next begins. It may begin inside a `<# #>` tag, and is then taken as part of that. */
static size_t find_php(tw_string text, size_t at, size_t *client_closer)
{
    for (; (at = tw_find_text(text, at, "<")) < text.len; at++) {
        char next = tw_byte_at(text, at + 1);
        if (next == '?' && !tw_stands_at(text, at, "<?xml"))
            break;
        if (next == '#' && *client_closer < text.len) {
            *client_closer = tw_find_text(text, at + 2, "#>");
            at = *client_closer < text.len ? *client_closer : at;
        }
    }
    return at;
}

void tw_scan_php(tw_template *outline)
{
    tw_string text = outline->text;
    code_scan scan = {.outline = outline, .code = text};
    size_t client_closer = 0;
    for (size_t at = 0; at < text.len;) {
        size_t start = find_php(text, at, &client_closer);
        scan_client_tags(outline, tw_between(text, 0, start), at);
        if (start == text.len)
            break;
        scan.prints = tw_byte_at(text, start + 2) == '=';
        scan.at = start + strlen(tw_stands_at(text, start, "<?php") ? "<?php" : "<?");
        read_braced_code(&scan);
        at = tw_min(scan.at + 2, text.len);
        tw_template_add(outline, start, at, scan.prints ? TW_PRINTS : TW_SILENT);
    }
}

/* ---- Ruby ---- */

/* A Rails helper wraps its block's output in markup of its own, or puts it elsewhere. */
static tw_branch_kind ruby_block_kind(const code_scan *scan, tw_string first_word)
{
    size_t after = (size_t)(first_word.data - scan->code.data) + first_word.len;
    bool is_helper = scan->prints || tw_is_listed(first_word, "content_for provide capture") ||
                     tw_stands_at(scan->code, after, ".with_"); /* a slot of a component */
    return is_helper ? TW_BRANCH_PART : TW_BRANCH_GROUP;
}

static void read_ruby(code_scan *scan)
{
    tw_template *outline = scan->outline;
    tw_string code = scan->code;
    tw_string first_word = tw_word_at(code, tw_skip_spaces(code, scan->at));
    bool starts_expression = true; /* elsewhere `if` and `while` are modifiers, with no `end` */
    bool in_loop_header = false;   /* where `do` opens nothing more */
    while (scan->at < code.len) {
        char c = code.data[scan->at];
        tw_string word = tw_word_at(code, scan->at);
        if (word.len == 0) {
            scan->at = tw_is_quote(c) ? end_of_string(code, scan->at)
                       : c == '#'     ? end_of_line_comment(code, scan->at)
                                      : scan->at + 1;
            if (c == '{')
                tw_template_open(outline, ruby_block_kind(scan, first_word));
            else if (c == '}')
                tw_template_close(outline);
            if (c != ' ' && c != '\t')
                starts_expression = tw_is_one_of(c, "\n\r;=({|");
            in_loop_header &= c != '\n' && c != ';';
            continue;
        }
        bool is_keyword = !tw_is_one_of(tw_byte_at(code, scan->at - 1), ".:@$") &&
                          !tw_is_one_of(tw_byte_at(code, scan->at + word.len), ":?");
        scan->at += word.len;
        if (!is_keyword) {
            starts_expression = false;
            continue;
        }
        if (starts_expression && tw_is_listed(word, "if unless case")) {
            tw_template_open(outline, TW_BRANCH_CONDITION);
        } else if (starts_expression && tw_is_listed(word, "while until for begin def")) {
            tw_template_open(outline,
                             tw_string_is(word, "begin") ? TW_BRANCH_LOOP : TW_BRANCH_GROUP);
            in_loop_header = true;
        } else if (tw_is_listed(word, "else elsif when") ||
                   (starts_expression && tw_is_listed(word, "in rescue"))) {
            tw_template_alternative(outline);
        } else if (starts_expression && tw_is_listed(word, "return next") &&
                   tw_word_at(code, tw_skip_spaces(code, scan->at)).len == 0) {
            tw_template_jump(outline);
        } else if (tw_string_is(word, "do") && !in_loop_header) {
            tw_template_open(outline, ruby_block_kind(scan, first_word));
            if (tw_stands_at(code, scan->at - strlen(".each do"), ".each do"))
                tw_template_repeat(outline);
        } else if (tw_string_is(word, "break")) {
            tw_template_break(outline);
        } else if (tw_string_is(word, "end")) {
            tw_template_close(outline);
        }
        starts_expression = false;
    }
}

static size_t erb_code_start(tw_string text, size_t start)
{
    return start + 2 + tw_is_one_of(tw_byte_at(text, start + 2), "=-_");
}

/* Ruby is distinguished from JavaScript by an `end` that begins or ends a tag's statements. */
static bool is_ruby(tw_string text)
{
    for (size_t at = 0; (at = tw_find_text(text, at, "<%")) < text.len; at += 2) {
        size_t first = tw_skip_spaces(text, erb_code_start(text, at));
        size_t last = at = tw_find_text(text, at + 2, "%>");
        while (tw_is_space(text.data[last - 1]) || text.data[last - 1] == '-')
            last--;
        size_t before = last - strlen("end");
        bool ends_in_end = tw_stands_at(text, before, "end");
        while (ends_in_end && tw_is_one_of(tw_byte_at(text, before - 1), " \t"))
            before--;
        if (tw_string_is(tw_word_at(text, first), "end") ||
            (ends_in_end && tw_is_one_of(tw_byte_at(text, before - 1), ";\n")))
            return true;
    }
    return false;
}

void tw_scan_erb(tw_template *outline)
{
    tw_string text = outline->text;
    bool ruby = is_ruby(text);
    code_scan scan = {.outline = outline};
    for (size_t at = 0; (at = tw_find_text(text, at, "<%")) < text.len;) {
        size_t closer = tw_find_text(text, at + 2, "%>");
        if (closer == text.len)
            break;
        char sigil = text.data[at + 2];
        /* `<%%` prints a tag for a later round, and `<%-` prints in EJS alone. */
        bool prints = sigil == '=' || sigil == '%' || (sigil == '-' && !ruby);
        bool is_comment = sigil == '#' || tw_stands_at(text, at + 2, "--");
        scan.code = tw_between(text, 0, closer);
        scan.at = erb_code_start(text, at);
        scan.prints = prints;
        if (!is_comment)
            (ruby ? read_ruby : read_braced_code)(&scan);
        tw_template_add(outline, at, closer + 2,
                        is_comment ? TW_TEMPLATE_COMMENT
                        : prints   ? TW_PRINTS
                                   : TW_SILENT);
        at = closer + 2;
    }
}
