/* Reads the Ruby in ERB's tags, just enough to see where its blocks open and close. */
#include "template/scanner.h"

/* Whether a tag's code, which ends at `last`, is Ruby and cannot be JavaScript. */
static bool is_ruby(tw_string text, size_t first, size_t last)
{
    while (last > first && (tw_is_space(text.data[last - 1]) || text.data[last - 1] == '-'))
        last--;
    tw_string word = tw_word_at(text, first);
    char final = text.data[last - 1];
    size_t before = last - strlen("end");
    bool ends_in_end = tw_stands_at(text, before, "end");
    while (ends_in_end && tw_is_one_of(tw_byte_at(text, before - 1), " \t"))
        before--;
    return tw_is_listed(word, "end unless elsif") || final == '|' ||
           tw_stands_at(text, last - strlen(" do"), " do") ||
           (tw_string_is(word, "if") &&
            tw_byte_at(text, tw_skip_spaces(text, first + word.len)) != '(') ||
           (ends_in_end && tw_is_one_of(tw_byte_at(text, before - 1), ";\n"));
}

const tw_language *tw_erb_or_ejs(tw_string text)
{
    for (size_t at = 0; (at = tw_find_text(text, at, "<%")) < text.len;) {
        size_t first = tw_skip_spaces(text, at + 2 + tw_is_one_of(tw_byte_at(text, at + 2), "=-_"));
        at = tw_find_text(text, at + 2, "%>");
        if (is_ruby(text, first, at))
            return tw_language_of(TW_TEMPLATE_ERB);
    }
    return &tw_ejs_language;
}

/* The role of the block that `do` or `{` opens at `at`. A Rails helper wraps its block's output in
 * markup of its own, or puts it elsewhere. */
static tw_word_role role_of_ruby_block(const tw_template_scanner *scanner, tw_string first_word,
                                       tw_string method)
{
    tw_string text = scanner->text;
    if (tw_string_is(first_word, "capture") || tw_string_is(method, "capture"))
        return scanner->kind == TW_PRINTS ? TW_WORD_PART : TW_WORD_CAPTURE;
    if (scanner->kind == TW_PRINTS || tw_is_listed(first_word, "content_for provide") ||
        tw_stands_at(text, tw_offset_after(text, first_word), ".with_")) /* a component's slot */
        return TW_WORD_PART;
    if (tw_string_is(method, "each"))
        return TW_WORD_LOOP;
    return tw_stands_at(method, 0, "each_") ? TW_WORD_OPTIONAL : TW_WORD_GROUP;
}

/* Whether the line goes on to an `if` or `unless` that governs its statement. */
static bool has_modifier(tw_string code, size_t at)
{
    enum { MODIFIER_REACH = 256 };
    code.len = tw_min(code.len, at + MODIFIER_REACH);
    code.len = tw_find_text(code, at, "\n");
    while (at < code.len && !tw_stands_at(code, at, " if ") && !tw_stands_at(code, at, " unless "))
        at = tw_is_quote(code.data[at]) ? tw_skip_string(code, at) : at + 1;
    return at < code.len;
}

/* Inside an expression, `if` and `while` are modifiers, with no `end`. */
static tw_word_role role_of_ruby_word(const tw_template_scanner *scanner, tw_string code,
                                      tw_string word, bool starts_expression)
{
    size_t end = tw_offset_after(code, word);
    if (tw_is_one_of(tw_byte_at(code, end - word.len - 1), ".:@$") ||
        tw_is_one_of(tw_byte_at(code, end), ":?") || tw_is_upper(word.data[0]))
        return TW_PLAIN_WORD;
    tw_word_role role = tw_role_in(scanner->language->words, word);
    if (role == TW_WORD_ELSE_IF || role == TW_WORD_ELSE || role == TW_WORD_END ||
        role == TW_WORD_BREAK)
        return role;
    if (!starts_expression ||
        ((role == TW_WORD_JUMP || role == TW_WORD_RAISE) && has_modifier(code, end)))
        return TW_PLAIN_WORD;
    return role == TW_WORD_CASE ? TW_WORD_ELSE_IF : role;
}

bool tw_read_ruby(tw_template_scanner *scanner)
{
    tw_string code = tw_between(scanner->text, 0, scanner->end - strlen("%>"));
    tw_string first_word = tw_word_at(code, tw_skip_spaces(code, scanner->content));
    tw_string last_word = first_word;
    bool starts_expression = true;
    bool in_loop_header = false; /* where `do` opens nothing more */
    for (size_t at = scanner->content; at < code.len;) {
        char c = code.data[at];
        tw_string word = tw_word_at(code, at);
        tw_word_role role = c == '}' ? TW_WORD_END : TW_PLAIN_WORD;
        if (c == '{' ||
            (tw_string_is(word, "do") && !in_loop_header && !tw_is_one_of(code.data[at - 1], ".:")))
            role = role_of_ruby_block(scanner, first_word, last_word);
        else if (word.len > 0)
            role = role_of_ruby_word(scanner, code, word, starts_expression);
        if (role == TW_WORD_BREAK)
            tw_template_break(scanner->outline);
        else
            tw_apply_role(scanner, role, TW_LITERAL(""));

        in_loop_header = (in_loop_header && c != '\n' && c != ';') ||
                         (role == TW_WORD_OPTIONAL && tw_is_listed(word, "while until for"));
        if (c != ' ' && c != '\t')
            starts_expression = tw_is_one_of(c, "\n\r;=({|#") || role == TW_WORD_ELSE;
        last_word = word.len > 0 ? word : last_word;
        at = tw_is_quote(c) ? tw_skip_string(code, at)
             : c == '#'     ? tw_max(at + 1, tw_skip_comments(scanner->language, code, at))
                            : at + tw_max(word.len, 1);
    }
    return true;
}
