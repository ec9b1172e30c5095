/* Reads code whose blocks are in braces: PHP, JavaScript, Java and C#. Just enough of it is read to
 * see where blocks open and close. PHP's blocks may also follow a colon. */
#include "template/scanner.h"

static size_t skip_heredoc(tw_string code, size_t at)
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

/* Blade's own words are those of its directives, and it may also hold PHP. */
static const tw_language *language_of_code(const tw_template_scanner *scanner)
{
    return scanner->language->library_opener ? tw_language_of(TW_TEMPLATE_PHP) : scanner->language;
}

static size_t look_past_comments(tw_template_scanner *scanner, tw_string code, size_t at)
{
    if (scanner->budget == 0)
        return at;
    return tw_looked_ahead(scanner, at, tw_skip_comments(language_of_code(scanner), code, at));
}

static char next_mark(tw_template_scanner *scanner, tw_string code, size_t at)
{
    return tw_byte_at(code, look_past_comments(scanner, code, at));
}

static void open_code_block(tw_template_scanner *scanner, char mark)
{
    const tw_statement *statement = &scanner->statement;
    tw_word_role role = statement->opening ? statement->opening : TW_WORD_GROUP;
    if (statement->is_alternative && role != TW_WORD_ELSE)
        role = TW_WORD_ELSE_IF;
    /* This `else` follows an `if` that had no braces, and so has no branch. */
    if (!statement->is_alternative && mark == '{' &&
        (role == TW_WORD_ELSE || role == TW_WORD_ELSE_IF))
        role = TW_WORD_CONDITION;
    tw_apply_role(scanner, role, TW_LITERAL(""));
    scanner->statement = (tw_statement){0};
}

static void close_code_block(tw_template_scanner *scanner, tw_string code, size_t at)
{
    tw_string next = tw_word_at(code, look_past_comments(scanner, code, at));
    tw_word_role role = tw_role_in(language_of_code(scanner)->words, next);
    /* An `else` with a colon belongs to an outer `if` with a colon. */
    scanner->statement = (tw_statement){
        .is_alternative =
            (role == TW_WORD_ELSE || role == TW_WORD_ELSE_IF) &&
            tw_byte_at(code, tw_skip_spaces(code, tw_offset_after(code, next))) != ':'};
    if (!scanner->statement.is_alternative)
        tw_template_close(scanner->outline);
}

/* Returns false for a word that is no keyword here. */
static bool read_keyword(tw_template_scanner *scanner, tw_string code, tw_string word)
{
    tw_statement *statement = &scanner->statement;
    tw_word_role role = tw_role_in(language_of_code(scanner)->words, word);
    switch (role) {
    case TW_WORD_CONDITION:
    case TW_WORD_LOOP:
    case TW_WORD_OPTIONAL:
    case TW_WORD_ELSE_IF:
    case TW_WORD_ELSE:
        statement->opening = role;
        /* Only `else:` opens a block with no parentheses before the colon. */
        statement->in_header =
            role != TW_WORD_ELSE || next_mark(scanner, code, tw_offset_after(code, word)) == ':';
        return true;
    case TW_WORD_MACRO:
        /* A callback among a header's arguments is a function, but a type there is not. */
        if (!statement->in_header || next_mark(scanner, code, tw_offset_after(code, word)) == '(')
            statement->opening = role;
        return true;
    case TW_WORD_CASE:
        statement->in_label = !statement->has_begun;
        if (statement->in_label)
            tw_template_alternative(scanner->outline, tw_is_listed(word, "default"));
        return statement->in_label;
    case TW_WORD_BREAK: /* it also ends each `case`, so it is no jump */
        tw_template_break(scanner->outline);
        return true;
    case TW_WORD_JUMP:
    case TW_WORD_RAISE:
        return !statement->has_begun && tw_apply_role(scanner, role, word);
    case TW_WORD_END:
        return tw_apply_role(scanner, role, word);
    default:
        return false;
    }
}

static void end_statement(tw_template_scanner *scanner)
{
    if (scanner->statement.is_alternative) /* an `else` without braces */
        tw_template_close(scanner->outline);
    scanner->statement = (tw_statement){0};
}

/* `at` is just past the mark. */
static void read_punctuation(tw_template_scanner *scanner, tw_string code, size_t at)
{
    tw_statement *statement = &scanner->statement;
    char c = code.data[at - 1];
    bool is_outermost = statement->parentheses == 0;
    statement->has_begun = true;
    if (c == '(') {
        statement->parentheses++;
    } else if (c == ')' && !is_outermost) {
        /* A colon further on belongs to the statement that this one governs. */
        if (--statement->parentheses == 0 && next_mark(scanner, code, at) != ':')
            statement->in_header = false;
    } else if (c == '{' || (c == ':' && statement->in_header && is_outermost)) {
        open_code_block(scanner, c);
    } else if (c == '}') {
        close_code_block(scanner, code, at);
    } else if (is_outermost && (c == ';' || (c == ':' && statement->in_label))) {
        end_statement(scanner);
    }
}

size_t tw_read_code_token(tw_template_scanner *scanner, tw_string code, size_t at)
{
    tw_string word = tw_word_at(code, at);
    if (word.len > 0) {
        bool is_member = tw_is_one_of(tw_byte_at(code, at - 1), "$>.") ||
                         tw_stands_at(code, at - strlen("::"), "::");
        if ((is_member || !read_keyword(scanner, code, word)) && !scanner->statement.in_header)
            scanner->calls = true;
        at += word.len;
    } else if (tw_is_one_of(code.data[at], language_of_code(scanner)->quotes)) {
        at = tw_skip_string(code, at);
    } else if (tw_stands_at(code, at, "<?php")) { /* within a script's template */
        at = tw_min(tw_find_text(code, at, "?>") + strlen("?>"), code.len);
    } else if (tw_stands_at(code, at, "<<<")) {
        at = skip_heredoc(code, at);
    } else {
        read_punctuation(scanner, code, ++at);
        return at;
    }
    scanner->statement.has_begun = true;
    return at;
}

/* Reads up to `?>` or the end of the code, and returns where that is. */
static size_t read_statements(tw_template_scanner *scanner, tw_string code, size_t at)
{
    while ((at = tw_skip_comments(language_of_code(scanner), code, at)) < code.len &&
           !tw_stands_at(code, at, "?>"))
        at = tw_read_code_token(scanner, code, at);
    end_statement(scanner);
    return at;
}

bool tw_read_code(tw_template_scanner *scanner)
{
    tw_string code = tw_between(scanner->text, 0, scanner->end - strlen("%>"));
    /* Java has `?>` in its types, so reading goes on past it. */
    for (size_t at = scanner->content; at < code.len;)
        at = read_statements(scanner, code, at) + 1;
    return true;
}

/* Any call of PHP may print. The last `?>` may be left out. */
bool tw_read_php(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    size_t at = scanner->content;
    scanner->calls = tw_byte_at(text, at) == '=';
    at = read_statements(scanner, text, at + (tw_stands_at(text, at, "php") ? strlen("php") : 0));
    scanner->end = tw_min(at + strlen("?>"), text.len);
    scanner->kind = scanner->calls ? TW_PRINTS : TW_SILENT;
    return true;
}
