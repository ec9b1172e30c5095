/* Readers for tags that hold one statement, which begins with a keyword or a sigil. */
#include "template/scanner.h"

enum { LONGEST_TIGHT_COMMENT = 1024 };

static tw_string tag_being_read(const tw_template_scanner *scanner)
{
    return tw_between(scanner->text, 0, scanner->end);
}

static tw_string keyword_of(const tw_template_scanner *scanner)
{
    return tw_word_at(scanner->text, tw_skip_trim_mark(scanner->text, scanner->content));
}

static tw_string word_after(tw_string text, tw_string word)
{
    return tw_word_at(text, tw_skip_spaces(text, tw_offset_after(text, word)));
}

/* The role of a keyword in a language that spells `else if` in two words. */
static tw_word_role role_with_else_if(const tw_template_scanner *scanner, tw_string word)
{
    tw_word_role role = tw_role_in(scanner->language->words, word);
    bool goes_on = role == TW_WORD_ELSE && word_after(tag_being_read(scanner), word).len > 0;
    return goes_on ? TW_WORD_ELSE_IF : role;
}

/* ---- Jinja, Django, Twig, Nunjucks and Liquid ---- */

/* `{#name` is also how a style sheet nests a rule, so that form must close on its own line. */
bool tw_read_jinja_comment(tw_template_scanner *scanner)
{
    size_t len = scanner->end - scanner->start;
    return !tw_is_alnum(tw_byte_at(scanner->text, scanner->content)) ||
           (len <= LONGEST_TIGHT_COMMENT &&
            !memchr(scanner->text.data + scanner->start, '\n', len));
}

/* Twig's `{% block title page.title %}` has no end. */
static bool is_short_block(tw_string tag, tw_string keyword)
{
    size_t at = tw_skip_spaces(tag, tw_offset_after(tag, keyword));
    while (at < tag.len && !tw_is_space(tag.data[at]))
        at++;
    at = tw_skip_spaces(tag, at);
    tw_string next = tw_word_at(tag, at);
    return tw_is_one_of(tw_byte_at(tag, at), "\"'([") ||
           (next.len > 0 && !tw_is_listed(next, "scoped required"));
}

/* Whether a loop is limited or filtered, so that it may run only once. */
static bool may_run_once(tw_string tag, size_t at)
{
    static const char *const signs[] = {" if ", " limit", "|", "["};
    for (size_t i = 0; i < TW_COUNT_OF(signs); i++)
        if (tw_find_text(tag, at, signs[i]) < tag.len)
            return true;
    return false;
}

static tw_word_role role_of_library_tag(tw_template_scanner *scanner, tw_string word,
                                        tw_word_role role)
{
    if (!tw_opens_library_block(scanner, word))
        return TW_WORD_PRINT;
    bool escapes = tw_is_listed(word, "filter apply") &&
                   tw_is_listed(word_after(scanner->text, word),
                                "e escape escapejs force_escape forceescape markdown "
                                "markdown_to_html striptags");
    if (role == TW_WORD_OPAQUE || escapes)
        return TW_WORD_OPAQUE;
    if (tw_stands_at(word, 0, "if"))
        return TW_WORD_CONDITION;
    return tw_is_listed(word, "component fill slot") ? TW_WORD_PART : TW_WORD_OPTIONAL;
}

/* The role of a statement, where the keyword alone does not tell. */
static tw_word_role role_of_statement(tw_template_scanner *scanner, tw_string word,
                                      tw_word_role role)
{
    const tw_template *outline = scanner->outline;
    tw_string tag = tag_being_read(scanner);
    if (tw_is_listed(word, "case default") && tw_template_is_in(outline, TW_LITERAL("switch")))
        return role == TW_WORD_CASE ? TW_WORD_ELSE : TW_WORD_ELSE_IF;
    if (role == TW_PLAIN_WORD || role == TW_WORD_OPAQUE)
        return role_of_library_tag(scanner, word, role);
    if (role == TW_WORD_LOOP && may_run_once(tag, scanner->content))
        return TW_WORD_OPTIONAL;
    if (role == TW_WORD_CAPTURE && tw_find_text(tag, scanner->content, "=") < tag.len)
        return TW_WORD_SILENT;
    if (tw_string_is(word, "block") && is_short_block(tag, word))
        return TW_WORD_PRINT;
    bool fills_parent = scanner->extends && outline->branches.items[outline->current].scope == 0;
    return tw_string_is(word, "block") && fills_parent ? TW_WORD_PART : role;
}

bool tw_read_jinja_statement(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    tw_string word = keyword_of(scanner);
    if (tw_ended_name(word).len > 0) {
        tw_template_close_named(scanner->outline, tw_ended_name(word));
        return true;
    }
    tw_word_role own = role_with_else_if(scanner, word);
    tw_word_role role = role_of_statement(scanner, word, own);
    scanner->extends |= tw_string_is(word, "extends");
    /* Another template may fill a block, and a library may wrap one. */
    if (role == TW_WORD_PRINT || own == TW_PLAIN_WORD ||
        (role == TW_WORD_GROUP && tw_string_is(word, "block")))
        scanner->kind = TW_PRINTS;
    if (role == TW_WORD_RAW)
        scanner->raw_end = tw_find_block_end(scanner, word);
    if (role == TW_WORD_COMMENT || role == TW_WORD_OPAQUE) {
        size_t closer = tw_find_text(text, tw_find_block_end(scanner, word), "%}");
        scanner->end = tw_min(closer + strlen("%}"), text.len);
        scanner->kind = role == TW_WORD_COMMENT ? TW_TEMPLATE_COMMENT : TW_PRINTS;
        if (closer < text.len)
            return true;
    }
    tw_apply_role(scanner, role, word);
    return true;
}

/* ---- Go ---- */

/* Go's templates print with Jinja's braces, and mostly have no extension of their own. */
const tw_language *tw_jinja_or_go(tw_string text)
{
    const tw_language *jinja = tw_language_of(TW_TEMPLATE_JINJA);
    bool is_go = false;
    for (size_t at = 0; (at = tw_find_text(text, at, "{")) < text.len; at++) {
        char opener = tw_byte_at(text, at + 1);
        if (opener != '%' && opener != '{')
            continue;
        size_t first = tw_skip_trim_mark(text, at + 2);
        tw_string word = tw_word_at(text, first);
        if (opener == '%' && word.len > 0 && tw_byte_at(text, at - 1) != '{')
            return jinja;
        char next = tw_byte_at(text, tw_skip_spaces(text, first + word.len));
        is_go |= tw_string_is(word, "end") || tw_stands_at(text, first, "/*") ||
                 (tw_is_listed(word, "if with range define") &&
                  tw_is_space(tw_byte_at(text, first + word.len)) &&
                  (tw_is_alpha(next) || tw_is_one_of(next, ".$(\"")));
    }
    return is_go ? &tw_go_language : jinja;
}

bool tw_read_go_action(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    tw_string word = keyword_of(scanner);
    size_t first = tw_offset_after(text, word) - word.len;
    if (tw_stands_at(text, first, "/*")) {
        size_t closer = tw_find_text(text, tw_find_text(text, first + 2, "*/"), "}}");
        scanner->end = tw_min(closer + strlen("}}"), text.len);
        scanner->kind = TW_TEMPLATE_COMMENT;
    } else if (tw_apply_role(scanner, role_with_else_if(scanner, word), word) &&
               !tw_string_is(word, "block")) {
        scanner->kind = TW_SILENT;
    }
    return true;
}

/* ---- Handlebars, Mustache and Svelte ---- */

bool tw_read_mustache(tw_template_scanner *scanner)
{
    tw_string tag = tag_being_read(scanner);
    size_t at = tw_skip_trim_mark(tag, scanner->content);
    char sigil = tw_byte_at(tag, at);
    char second = tw_byte_at(tag, at + 1);
    tw_string first_word = tw_word_at(tag, at);
    tw_string name = tw_word_at(tag, tw_skip_spaces(tag, at + 1 + tw_is_one_of(second, "*>")));
    bool is_bare = tw_is_one_of(tw_byte_at(tag, tw_skip_spaces(tag, at + 1)), "~}");
    if (tw_string_is(first_word, "else") || (sigil == '^' && is_bare)) {
        tw_template_alternative(scanner->outline, word_after(tag, first_word).len == 0);
    } else if (sigil == '#' || sigil == '^') {
        tw_word_role role = second == '*'   ? TW_WORD_MACRO
                            : second == '>' ? TW_WORD_PART
                                            : tw_role_in(scanner->language->words, name);
        tw_apply_role(scanner, role ? role : TW_WORD_CONDITION, name);
    } else if (sigil == '/') {
        /* A partial whose name is computed may be ended by any name. */
        bool is_nameless = tw_template_is_in(scanner->outline, TW_LITERAL(""));
        tw_template_close_named(scanner->outline, is_nameless ? TW_LITERAL("") : name);
    } else {
        scanner->kind = sigil == '!' ? TW_TEMPLATE_COMMENT : TW_PRINTS;
        return true;
    }
    scanner->kind = TW_SILENT;
    return true;
}

/* One that begins with two hyphens ends with two, and may hold tags. */
bool tw_read_mustache_comment(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    size_t closer = scanner->end - strlen("}}");
    while (tw_stands_at(text, scanner->content, "--") && closer < text.len &&
           !tw_stands_at(text, closer - strlen("--"), "--") &&
           !tw_stands_at(text, closer - strlen("--~"), "--~"))
        closer = tw_find_text(text, closer + 1, "}}");
    scanner->end = tw_min(closer + strlen("}}"), text.len);
    if (closer == text.len)
        tw_template_open(scanner->outline, TW_BRANCH_GROUP);
    return true;
}

bool tw_read_svelte_block(tw_template_scanner *scanner)
{
    size_t at = tw_skip_spaces(scanner->text, scanner->start + 1);
    char sigil = tw_byte_at(scanner->text, at);
    tw_string word = tw_word_at(scanner->text, at + 1);
    tw_word_role role =
        tw_is_one_of(sigil, "#:/@") ? role_with_else_if(scanner, word) : TW_PLAIN_WORD;
    if (role == TW_PLAIN_WORD) /* `{/` may also begin a comment or a regular expression */
        return scanner->kind == TW_PRINTS;
    if (sigil == '/')
        tw_template_close_named(scanner->outline, word);
    else
        tw_apply_role(scanner, role, word);
    scanner->kind = TW_SILENT;
    return true;
}

/* ---- Blade ---- */

/* Blade compiles the ends of all conditions to the same code, and people rely on that. The ends of
 * sections have several names too. */
static tw_string blade_block_name(tw_word_role role, tw_string word)
{
    if (role == TW_WORD_PART || role == TW_WORD_END)
        return TW_LITERAL("section");
    bool is_condition = role == TW_WORD_CONDITION || role == TW_PLAIN_WORD || role == TW_WORD_ELSE;
    return is_condition ? TW_LITERAL("if") : word;
}

static bool has_second_argument(const tw_template_scanner *scanner, size_t at)
{
    tw_string code = tag_being_read(scanner);
    for (size_t depth = 0; at < code.len;) {
        char c = code.data[at];
        if (c == ',' && depth == 1)
            return true;
        depth += tw_is_one_of(c, "([");
        depth -= tw_is_one_of(c, ")]");
        at = tw_is_quote(c) ? tw_skip_string(code, at) : at + 1;
    }
    return false;
}

/* `arguments` is where they start, or 0. */
static tw_word_role role_of_directive(tw_template_scanner *scanner, tw_string word,
                                      tw_word_role role, size_t arguments)
{
    if (role == TW_PLAIN_WORD && tw_stands_at(word, 0, "else"))
        return TW_WORD_ELSE_IF;
    if (role == TW_PLAIN_WORD)
        return tw_opens_library_block(scanner, word) ? TW_WORD_CONDITION : TW_PLAIN_WORD;
    if (!arguments)
        return role;
    if (tw_string_is(word, "empty"))
        return TW_WORD_CONDITION;
    if (role == TW_WORD_BREAK)
        tw_template_break(scanner->outline);
    bool is_whole = role == TW_WORD_OPAQUE || role == TW_WORD_JUMP || role == TW_WORD_BREAK ||
                    (tw_is_listed(word, "section push prepend slot") &&
                     has_second_argument(scanner, arguments));
    return is_whole ? TW_WORD_SILENT : role;
}

/* An application may add directives, while Blade leaves alone what it does not know: an address,
 * `@media` in a style sheet, Alpine's `@click`. */
static bool looks_like_directive(tw_string text, size_t start, size_t end)
{
    char after = tw_byte_at(text, end);
    while (tw_is_one_of(tw_byte_at(text, start - 1), " \t"))
        start--;
    return after == '(' || ((end == text.len || tw_is_line_break(after)) &&
                            (start == 0 || tw_is_line_break(text.data[start - 1])));
}

bool tw_read_blade_directive(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    tw_string word = tw_word_at(text, scanner->content);
    size_t word_end = scanner->end = tw_offset_after(text, word);
    tw_string ended = tw_ended_name(word);
    tw_word_role own = tw_role_in(scanner->language->words, ended.len > 0 ? ended : word);
    char after = tw_byte_at(text, word_end);
    bool is_event = after == '=' || (own == TW_PLAIN_WORD && tw_is_one_of(after, ".-:"));
    if (word.len == 0 || tw_is_alnum(tw_byte_at(text, scanner->start - 1)) || is_event)
        return false;
    if (ended.len > 0 || own == TW_WORD_END) {
        tw_template_close_named(scanner->outline, blade_block_name(own, ended));
        return true;
    }
    size_t arguments = word_end;
    while (tw_is_one_of(tw_byte_at(text, arguments), " \t"))
        arguments++;
    size_t end = tw_byte_at(text, arguments) == '(' ? tw_bracket_end(scanner, arguments) : 0;
    scanner->end = tw_max(end, word_end);
    tw_word_role role = role_of_directive(scanner, word, own, end ? arguments : 0);
    if (role == TW_PLAIN_WORD || role == TW_WORD_PRINT) {
        scanner->kind = TW_PRINTS;
        return role == TW_WORD_PRINT || looks_like_directive(text, scanner->start, word_end);
    }
    if (role == TW_WORD_RAW)
        scanner->raw_end = tw_find_block_end(scanner, word);
    if (role == TW_WORD_OPAQUE) {
        size_t closer = tw_find_block_end(scanner, word);
        scanner->end = tw_min(closer + strlen("@end") + word.len, text.len);
        scanner->kind = TW_PRINTS;
        if (closer < text.len)
            return true;
    }
    tw_apply_role(scanner, role, blade_block_name(role, word));
    return true;
}
