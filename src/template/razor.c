/* Reads Razor, where code has no closing delimiter. An expression ends where C# would not go on. In
 * a block of code, a statement that begins with `<` is markup, up to the end of that element.
 *
 * Such markup is a region. It may hold more code, so regions are kept on a stack, and the scanner
 * calls tw_resume_razor() where the innermost ends. */
#include "template/markup.h"
#include "template/scanner.h"

enum { INDENT_REACH = 256 };

static tw_razor_region *innermost_region(const tw_template_scanner *scanner)
{
    size_t count = scanner->regions.count;
    return count > 0 ? &scanner->regions.items[count - 1] : NULL;
}

static void push_region(tw_template_scanner *scanner, tw_razor_region region)
{
    if (!TW_ARRAY_PUSH(scanner->outline->allocator, &scanner->regions, region))
        scanner->outline->out_of_memory = true;
}

/* How far `at` is indented; 0 unless it is the first thing on its line. */
static size_t indent_at(tw_string text, size_t at)
{
    size_t start = at;
    while (at - start < INDENT_REACH && tw_is_one_of(tw_byte_at(text, start - 1), " \t"))
        start--;
    return tw_byte_at(text, start - 1) == '\n' ? 1 + at - start : 0;
}

static size_t razor_line_end(tw_template_scanner *scanner, size_t from)
{
    size_t at = scanner->budget > 0 ? from : scanner->text.len;
    while (at < scanner->text.len && !tw_is_line_break(scanner->text.data[at]))
        at++;
    return tw_looked_ahead(scanner, from, at);
}

static size_t look_ahead_for(tw_template_scanner *scanner, size_t from, const char *needle)
{
    size_t at = scanner->budget > 0 ? from : scanner->text.len;
    return tw_looked_ahead(scanner, from, tw_find_text(scanner->text, at, needle));
}

/* ---- Code ---- */

/* Where an expression goes on after `at`, with a member, a call or an index; otherwise 0. */
static size_t continue_expression(tw_string text, size_t at)
{
    at += tw_is_one_of(tw_byte_at(text, at), "?!") && tw_is_one_of(tw_byte_at(text, at + 1), ".[");
    char next = tw_byte_at(text, at + 1);
    if (tw_byte_at(text, at) == '.' && (tw_is_alpha(next) || next == '_'))
        return tw_offset_after(text, tw_word_at(text, at + 1));
    return tw_is_one_of(tw_byte_at(text, at), "([") ? at : 0;
}

/* Passes over the members of an expression. Returns whether a bracket comes next. */
static bool reach_bracket(tw_string text, size_t *at)
{
    for (size_t next; (next = continue_expression(text, *at));) {
        bool is_bracket = text.data[next - 1] == '?' || text.data[next - 1] == '!' || next == *at;
        *at = next;
        if (is_bracket)
            return true;
    }
    return false;
}

/* The end of the name that begins an expression, with any `await` before it. */
static size_t end_of_first_name(tw_string text, size_t at)
{
    tw_string word = tw_word_at(text, at);
    if (tw_string_is(word, "await") && tw_byte_at(text, at + word.len) == ' ')
        word = tw_word_at(text, tw_skip_spaces(text, at + word.len));
    return tw_offset_after(text, word);
}

/* If markup begins here, ends the tag before it and returns true. */
static bool enter_markup(tw_template_scanner *scanner, const tw_razor_code *code)
{
    tw_string text = scanner->text;
    size_t at = code->at;
    tw_razor_region region = {.end = SIZE_MAX,
                              .indent = indent_at(text, at),
                              .code = *code,
                              .is_value = tw_stands_at(text, at, "@<")};
    if (tw_stands_at(text, at, "@:")) {
        region.kind = TW_RAZOR_LINE;
        region.end = razor_line_end(scanner, at += strlen("@:"));
    } else if (region.is_value) {
        tw_template_open(scanner->outline, TW_BRANCH_PART);
        at++;
    } else if (text.data[at] != '<' || scanner->statement.has_begun) {
        return false;
    }
    if (region.kind != TW_RAZOR_LINE)
        region.name = tw_written_name(text, at);
    if (region.kind != TW_RAZOR_LINE && tw_stands_at(text, at, "<text>")) {
        region.kind = TW_RAZOR_TEXT;
        region.depth = 1;
        at += strlen("<text>");
    }
    push_region(scanner, region);
    scanner->end = at;
    return true;
}

/* Whether the statement goes on after its block. */
static bool has_another_clause(const tw_template_scanner *scanner, size_t at)
{
    tw_string word = tw_word_at(scanner->text, tw_skip_spaces(scanner->text, at));
    return scanner->statement.is_alternative || tw_string_is(word, "finally") ||
           (tw_string_is(word, "while") && scanner->continues);
}

/* An `@` in code: a comment, or an expression that prints and needs no semicolon. */
static void read_transition(tw_template_scanner *scanner, tw_razor_code *code)
{
    tw_string text = scanner->text;
    size_t at = code->at + 1;
    if (tw_byte_at(text, at) == '*') {
        code->at = tw_min(tw_find_text(text, at + 1, "*@") + strlen("*@"), text.len);
        return;
    }
    tw_word_role role = tw_role_in(scanner->language->words, tw_word_at(text, at));
    bool is_statement = role != TW_PLAIN_WORD && role < TW_WORD_PART && !tw_is_upper(text.data[at]);
    if (!scanner->statement.has_begun && !is_statement && tw_byte_at(text, at) != '{') {
        scanner->kind = TW_PRINTS;
        code->prints_in = code->brackets;
    }
    code->at = at;
}

/* Reads to the end of the statement or expression, or to the markup within it. */
static void read_razor_code(tw_template_scanner *scanner, tw_razor_code code)
{
    tw_string text = scanner->text;
    while ((code.at = tw_skip_comments(scanner->language, text, code.at)) < text.len) {
        char c = text.data[code.at];
        if ((c == '<' || c == '@') && enter_markup(scanner, &code))
            return;
        if (c == '@') {
            read_transition(scanner, &code);
            continue;
        }
        code.at = tw_read_code_token(scanner, text, code.at);
        code.brackets += tw_is_one_of(c, "([{");
        code.brackets -= tw_is_one_of(c, ")]}") && code.brackets > 0;
        /* Markup or a statement may follow an `@expression`. */
        if (code.prints_in == code.brackets && code.brackets > 0 &&
            !tw_is_one_of(tw_byte_at(text, code.at), ".([?!") && c != '.' &&
            !tw_stands_at(text, code.at - strlen("await"), "await ")) {
            scanner->statement = (tw_statement){0};
            code.prints_in = 0;
        }
        if (code.brackets > 0)
            continue;
        if (code.is_expression ? !reach_bracket(text, &code.at)
                               : c == ';' || (c == '}' && !has_another_clause(scanner, code.at)))
            break;
    }
    scanner->end = code.at;
}

void tw_resume_razor(tw_template_scanner *scanner)
{
    tw_razor_region region = scanner->regions.items[--scanner->regions.count];
    size_t at = scanner->start = tw_skip_spaces(scanner->text, scanner->start);
    if (region.kind == TW_RAZOR_TEXT && tw_stands_at(scanner->text, at, "</text>"))
        at += strlen("</text>");
    if (region.is_value)
        tw_template_close(scanner->outline);
    scanner->kind = TW_SILENT;
    scanner->statement = (tw_statement){.has_begun = region.is_value};
    region.code.at = at;
    read_razor_code(scanner, region.code);
    scanner->is_text = scanner->end == scanner->start;
}

/* ---- What follows an `@` in markup ---- */

/* The end of a component's directive, such as `@bind-Value:after="() => Save("a")"`; or 0. */
static size_t directive_attribute_end(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    size_t at = scanner->content;
    while (tw_is_alnum(tw_byte_at(text, at)) || tw_is_one_of(tw_byte_at(text, at), "-:"))
        at++;
    bool is_flag = tw_stands_at(text, scanner->content, "on") &&
                   memchr(text.data + scanner->content, ':', at - scanner->content);
    if (!scanner->language->binds_values || !tw_is_space(tw_byte_at(text, scanner->start - 1)) ||
        !(is_flag || tw_stands_at(text, at, "=\"")))
        return 0;
    if (!tw_stands_at(text, at, "=\""))
        return at;
    for (at += strlen("=\""); at < text.len && text.data[at] != '"';)
        at = tw_max(at + 1, text.data[at] == '(' ? tw_bracket_end(scanner, at) : 0);
    return tw_min(at + 1, text.len);
}

/* `@section name {`, `@helper name() {` or `@code {`. Returns false if it is only a name. */
static bool read_named_block(tw_template_scanner *scanner, tw_word_role role, size_t at)
{
    tw_string text = scanner->text;
    at = tw_skip_spaces(text, tw_offset_after(text, tw_word_at(text, tw_skip_spaces(text, at))));
    if (tw_byte_at(text, at) == '(')
        at = tw_skip_spaces(text, tw_max(at, tw_bracket_end(scanner, at)));
    if (tw_byte_at(text, at) != '{')
        return false;
    if (role == TW_WORD_PART) {
        tw_template_open(scanner->outline, TW_BRANCH_PART);
        push_region(scanner, (tw_razor_region){TW_RAZOR_SECTION, .depth = 1, .end = SIZE_MAX});
        scanner->end = at + 1;
    } else {
        scanner->statement.opening = TW_WORD_MACRO;
        read_razor_code(scanner, (tw_razor_code){at});
    }
    return true;
}

/* Returns false if the word begins no directive or statement. */
static bool read_razor_keyword(tw_template_scanner *scanner, tw_string word)
{
    tw_string text = scanner->text;
    size_t end = tw_offset_after(text, word);
    char next = tw_byte_at(text, tw_skip_spaces(text, end));
    tw_word_role role = tw_role_in(scanner->language->words, word);
    bool has_line = end == text.len || tw_is_space(text.data[end]);
    if (tw_is_upper(tw_byte_at(word, 0)))
        return false;
    if (role == TW_WORD_PART || role == TW_WORD_OPAQUE)
        return (has_line || next == '{') && read_named_block(scanner, role, end);
    if (role != TW_PLAIN_WORD && role <= TW_WORD_GROUP && (next == '(' || next == '{')) {
        scanner->continues = tw_string_is(word, "do");
        read_razor_code(scanner, (tw_razor_code){scanner->content});
        return true;
    }
    if (!has_line || (role != TW_WORD_SILENT && !tw_string_is(word, "using")))
        return false;
    scanner->end = razor_line_end(scanner, end);
    return true;
}

bool tw_read_razor(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    size_t at = scanner->content;
    char first = tw_byte_at(text, at);
    bool is_name = tw_is_alpha(first) || first == '_';
    /* An e-mail address is text. */
    if (is_name ? tw_is_alnum(tw_byte_at(text, scanner->start - 1)) : first != '(' && first != '{')
        return false;
    scanner->statement = (tw_statement){0};
    scanner->kind = TW_SILENT;
    if (first == '{') {
        read_razor_code(scanner, (tw_razor_code){at});
    } else if (!(scanner->end = directive_attribute_end(scanner)) &&
               !read_razor_keyword(scanner, tw_word_at(text, at))) {
        scanner->kind = TW_PRINTS;
        scanner->end = end_of_first_name(text, at);
        if (reach_bracket(text, &scanner->end))
            read_razor_code(scanner, (tw_razor_code){scanner->end, .is_expression = true});
    }
    return true;
}

/* ---- Finding the end of a region ---- */

bool tw_read_razor_markup(tw_template_scanner *scanner)
{
    tw_razor_region *region = innermost_region(scanner);
    tw_string text = scanner->text;
    size_t start = scanner->start;
    if (!region || region->kind > TW_RAZOR_TEXT || start < region->markup_end)
        return false;
    tw_string name = tw_written_name(text, start);
    bool is_end = tw_byte_at(text, start + 1) == '/';
    bool is_tag = name.len > 0 || (tw_is_one_of(tw_byte_at(text, start + 1 + is_end), "@!") &&
                                   !tw_stands_at(text, start, "<!--"));
    size_t end = tw_stands_at(text, start, "<!--")
                     ? look_ahead_for(scanner, start, "-->") + strlen("-->")
                 : is_tag ? tw_markup_end(scanner, start)
                          : 0;
    region->markup_end = end = tw_min(tw_max(end, start + 1), text.len);
    tw_tag tag = tw_written_tag(name);
    bool opens =
        is_tag && !is_end && text.data[end - 2] != '/' && !(tw_tag_traits[tag] & TW_TRAIT_VOID);
    if (opens && (tag == TW_TAG_SCRIPT || tag == TW_TAG_STYLE))
        region->markup_end =
            look_ahead_for(scanner, end, tag == TW_TAG_STYLE ? "</style" : "</script");
    if (is_tag && tw_equal_ignoring_case(name, region->name))
        region->depth += opens ? 1 : -(size_t)(is_end && region->depth > 0);
    if (region->depth == 0)
        region->end = region->kind == TW_RAZOR_TEXT ? start : end;
    scanner->is_text = true;
    scanner->end = region->end == start ? start : start + 1;
    return true;
}

bool tw_read_razor_brace(tw_template_scanner *scanner)
{
    tw_razor_region *region = innermost_region(scanner);
    bool closes = scanner->text.data[scanner->start] == '}';
    if (region && region->kind == TW_RAZOR_SECTION) {
        region->depth += closes ? SIZE_MAX : 1;
        if (region->depth > 0)
            return false;
        scanner->regions.count--;
        scanner->kind = TW_SILENT;
        tw_template_close(scanner->outline);
        return true;
    }
    /* A brace to the left of an element that is still open ends the block around it. The mistake is
     * then reported as the element's. */
    size_t indent = indent_at(scanner->text, scanner->start);
    if (!region || !closes || region->kind != TW_RAZOR_ELEMENT || indent == 0 ||
        indent >= region->indent || scanner->start < region->markup_end)
        return false;
    scanner->is_text = true;
    scanner->end = region->end = scanner->start;
    return true;
}
