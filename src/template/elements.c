/* Readers for tags that are written as markup, or whose meaning depends on the markup around them.
 */
#include "template/markup.h"
#include "template/scanner.h"

enum { ALTERNATIVE_REACH = 2048 };

/* ---- Alternatives that are blocks of their own, as `<c:when>` and `@case (a) { }` are ---- */

static bool is_alternative_role(tw_word_role role)
{
    return role == TW_WORD_ELSE_IF || role == TW_WORD_ELSE;
}

static void begin_sibling_block(tw_template_scanner *scanner, tw_word_role role, tw_string name)
{
    bool is_first = is_alternative_role(role) && !scanner->continues;
    tw_apply_role(scanner, is_first ? TW_WORD_CONDITION : role, name);
    scanner->continues = false;
}

/* Where the next thing after the tag being read is, not counting comments. */
static size_t find_next_sibling(const tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    text.len = tw_min(text.len, scanner->end + ALTERNATIVE_REACH);
    for (size_t at = scanner->end;;) {
        at = tw_skip_spaces(text, at);
        const char *closer = tw_stands_at(text, at, "<!--")   ? "-->"
                             : tw_stands_at(text, at, "<%--") ? "--%>"
                                                              : NULL;
        if (!closer)
            return at;
        at = tw_min(tw_find_text(text, at + strlen("<!--"), closer) + strlen(closer), text.len);
    }
}

/* ---- JSP ---- */

/* The `name` of `<prefix:name`. Empty if there is none, or the prefix is one that browsers and mail
 * programs are sent. */
static tw_string library_tag_name(tw_string text, size_t at)
{
    tw_string prefix = tw_written_name(text, at);
    tw_string name = tw_cut_at(&prefix, ':');
    return name.data && !tw_is_listed(prefix, "o v w svg fb") ? name : TW_LITERAL("");
}

/* A tag with no role may put markup of its own around its content, move it, or leave it out. */
bool tw_read_library_tag(tw_template_scanner *scanner)
{
    const char *const *words = scanner->language->tag_words;
    tw_string text = scanner->text;
    tw_string name = library_tag_name(text, scanner->start);
    if (name.len == 0 || !(scanner->end = tw_markup_end(scanner, scanner->start)))
        return false;
    tw_word_role role = tw_role_in(words, name);
    bool is_choice = role == TW_WORD_CONDITION || is_alternative_role(role);
    bool is_end = text.data[scanner->content] == '/';
    bool is_empty = text.data[scanner->end - 2] == '/';
    scanner->kind = role == TW_PLAIN_WORD && !is_end ? TW_PRINTS : TW_SILENT;
    name = is_choice ? TW_LITERAL("if") : name;
    if (is_empty && !is_choice) {
        if (role == TW_WORD_RAISE)
            tw_template_raise(scanner->outline);
        return true;
    }
    if (!is_end)
        begin_sibling_block(scanner, role && role != TW_WORD_RAISE ? role : TW_WORD_MACRO, name);
    if (!is_end && !is_empty)
        return true;
    size_t next = is_choice ? find_next_sibling(scanner) : text.len;
    scanner->continues = tw_byte_at(text, next + 1) != '/' &&
                         is_alternative_role(tw_role_in(words, library_tag_name(text, next)));
    if (!scanner->continues)
        tw_template_close_named(scanner->outline, name);
    return true;
}

/* ---- Angular, whose blocks stand only in text ---- */

bool tw_note_markup(tw_template_scanner *scanner)
{
    if (scanner->start >= scanner->markup_end &&
        tw_written_name(scanner->text, scanner->start).len > 0)
        scanner->markup_end = tw_markup_end(scanner, scanner->start);
    return false;
}

static void end_angular_block(tw_template_scanner *scanner)
{
    size_t next = find_next_sibling(scanner);
    tw_word_role role = tw_role_in(scanner->language->words, tw_word_at(scanner->text, next + 1));
    scanner->continues = tw_byte_at(scanner->text, next) == '@' && is_alternative_role(role);
    if (!scanner->continues)
        tw_template_close(scanner->outline);
}

static bool begin_angular_block(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    tw_string word = tw_word_at(text, scanner->content);
    tw_word_role role = tw_role_in(scanner->language->words, word);
    size_t at = tw_skip_spaces(text, tw_offset_after(text, word));
    if (role == TW_WORD_SILENT && at > tw_offset_after(text, word)) { /* `@let name = value;` */
        while (at < text.len && text.data[at] != ';')
            at = tw_is_one_of(text.data[at], scanner->language->quotes) ? tw_skip_string(text, at)
                                                                        : at + 1;
        scanner->end = tw_min(at + 1, text.len);
        return true;
    }
    if (role == TW_WORD_ELSE && tw_string_is(tw_word_at(text, at), "if")) {
        role = TW_WORD_ELSE_IF;
        at = tw_skip_spaces(text, at + strlen("if"));
    }
    if (role == TW_PLAIN_WORD)
        return false;
    scanner->end = tw_byte_at(text, at) == '(' ? tw_bracket_end(scanner, at) : 0;
    at = tw_skip_spaces(text, tw_max(at, scanner->end));
    if (tw_byte_at(text, at) != '{') /* several `@case` may share a block */
        return scanner->end > 0;
    scanner->end = at + 1;
    begin_sibling_block(scanner, role, word);
    return true;
}

bool tw_read_angular_block(tw_template_scanner *scanner)
{
    char opener = scanner->text.data[scanner->start];
    scanner->kind = TW_SILENT;
    if (scanner->start < scanner->markup_end)
        return false;
    if (opener == '@')
        return begin_angular_block(scanner);
    if (opener == '{') /* a plural or select message, or one of its cases */
        tw_template_open(scanner->outline, TW_BRANCH_LOOP);
    else
        end_angular_block(scanner);
    return true;
}

/* ---- Others ---- */

/* A script or style sheet in which the language does nothing. `<Style>` is a component. */
bool tw_read_text_element(tw_template_scanner *scanner)
{
    char after = tw_byte_at(scanner->text, scanner->content);
    scanner->is_text = true;
    return !tw_is_upper(scanner->text.data[scanner->start + 1]) &&
           (after == '>' || tw_is_space(after));
}

/* The sigil of Ember's `<@name>` or `<:name>` is a tag, so that the name begins with a letter once
 * it is masked. */
bool tw_read_name_sigil(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    scanner->start = scanner->content + (tw_byte_at(text, scanner->content) == '/');
    scanner->end = scanner->start + 1;
    return tw_is_one_of(tw_byte_at(text, scanner->start), "@:") &&
           tw_is_alpha(tw_byte_at(text, scanner->end));
}

/* So is the mark in Razor's `<!name>`, which keeps tag helpers away from an element. */
bool tw_read_opt_out(tw_template_scanner *scanner)
{
    tw_string text = scanner->text;
    size_t at = scanner->start;
    return tw_byte_at(text, at - 1 - (tw_byte_at(text, at - 1) == '/')) == '<' &&
           tw_is_alpha(tw_byte_at(text, at + 1)) && !tw_stands_at(text, at, "!doctype");
}

/* Thymeleaf's `[[${name}]]`, as opposed to a script's list of lists. */
bool tw_read_inlined_expression(tw_template_scanner *scanner)
{
    size_t at = tw_skip_spaces(scanner->text, scanner->content);
    return tw_is_one_of(tw_byte_at(scanner->text, at), "$*#@~") &&
           tw_byte_at(scanner->text, at + 1) == '{';
}
