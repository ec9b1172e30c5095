#include "template/scanner.h"

enum { LONGEST_STRING = 256, LONGEST_FRONT_MATTER = 1 << 16 };

/* A template that its own compiler accepts needs a budget of about 3 for each byte. */
enum { BUDGET_PER_BYTE = 16, LEAST_BUDGET = 1 << 16 };

/* ---- Strings and comments of code ---- */

/* Where the byte at `at` comes again on its line, if that is near; otherwise `at`. A quote with no
 * partner is an apostrophe, and a slash divides. */
static size_t find_near_partner(tw_string text, size_t at)
{
    size_t limit = tw_min(text.len, at + LONGEST_STRING);
    for (size_t i = at + 1; i < limit && !tw_is_line_break(text.data[i]); i++) {
        if (text.data[i] == text.data[at])
            return i;
        i += text.data[i] == '\\';
    }
    return at;
}

/* A template literal holds code in `${ }`, which may hold more of them. */
static size_t skip_template_literal(tw_string code, size_t at)
{
    uint64_t levels = 1; /* a bit for each, set for a literal and clear for braces */
    for (at++; at < code.len && levels != 0; at++) {
        char c = code.data[at];
        bool in_literal = levels & 1;
        if (c == (in_literal ? '`' : '}'))
            levels >>= 1;
        else if (c == '`' || (c == '{' && (!in_literal || code.data[at - 1] == '$')))
            levels = levels << 1 | (c == '`');
        else if (tw_is_quote(c) && !in_literal)
            at = find_near_partner(code, at);
        at += c == '\\';
    }
    return tw_min(at, code.len);
}

size_t tw_skip_string(tw_string code, size_t at)
{
    char quote = code.data[at];
    if (quote == '`')
        return skip_template_literal(code, at);
    bool has_escapes = quote != '"' || tw_byte_at(code, at - 1) != '@'; /* C#'s verbatim form */
    for (at++; at < code.len && code.data[at] != quote; at++)
        at += code.data[at] == '\\' && has_escapes;
    return tw_min(at + 1, code.len);
}

size_t tw_skip_comments(const tw_language *language, tw_string code, size_t at)
{
    for (;;) {
        at = tw_skip_spaces(code, at);
        char c = tw_byte_at(code, at);
        char next = tw_byte_at(code, at + 1);
        bool is_slash = c == '/' && language->has_slash_comments;
        if (is_slash && next == '*') {
            at = tw_min(tw_find_text(code, at + 2, "*/") + 2, code.len);
        } else if ((is_slash && next == '/') ||
                   (c == '#' && next != '[' && language->has_hash_comments)) {
            /* PHP's `?>` ends a comment too. */
            while (at < code.len && !tw_is_line_break(code.data[at]) &&
                   !tw_stands_at(code, at, "?>"))
                at++;
        } else {
            return at;
        }
    }
}

/* ---- Ends ---- */

size_t tw_braced_tag_end(tw_string text, size_t start)
{
    char opener = text.data[start + 1];
    char closer = opener == '{' ? '}' : opener;
    size_t depth = 0;
    if (opener == '{' && tw_byte_at(text, start + 2) == '%') /* a script's brace, and then `{%` */
        return 0;
    for (size_t at = start + 2; at + 1 < text.len; at++) {
        char c = text.data[at];
        char next = text.data[at + 1];
        if (c == closer && next == '}' && (depth == 0 || opener != '{'))
            return at + 2;
        /* `{{a,b},{c,d}}` is some other language's list of lists. */
        if (c == '}' && opener == '{' && depth == 0)
            break;
        if ((c == '{' && next == opener) ||
            (c == '<' && (next == '?' || tw_stands_at(text, at, "</script"))))
            break;
        if (tw_is_quote(c))
            at = find_near_partner(text, at);
        else if (c == '{')
            depth++;
        else if (c == '}' && depth > 0)
            depth--;
    }
    return 0;
}

size_t tw_bracket_end(tw_template_scanner *scanner, size_t at)
{
    const tw_language *language = scanner->language;
    tw_string code = scanner->text;
    size_t start = at;
    char opener = code.data[at];
    char closer = opener == '(' ? ')' : '}';
    char last = '\0';
    size_t depth = 0;
    while (scanner->budget > 0 && (at = tw_skip_comments(language, code, at)) < code.len) {
        char c = code.data[at];
        if (tw_is_one_of(c, language->quotes))
            at = tw_skip_string(code, at);
        else if (c == '/' && language->has_regexes && tw_is_one_of(last, "(,=:[!&|?{"))
            at = find_near_partner(code, at) + 1;
        else /* In an attribute of JSP, the quotes of code may be escaped. */
            at = tw_min(at + 1 + (c == '\\'), code.len);
        depth += c == opener;
        if (c == closer && --depth == 0)
            break;
        last = c;
    }
    tw_looked_ahead(scanner, start, at);
    return depth == 0 && at > start ? at : 0;
}

static size_t closer_end(tw_template_scanner *scanner, size_t index, size_t from)
{
    const char *closer = scanner->language->delimiters[index].closer;
    size_t *found = &scanner->closers[index].found;
    if (from < scanner->closers[index].from || from > *found) {
        scanner->closers[index].from = from;
        *found = tw_find_text(scanner->text, from, closer);
    }
    return *found < scanner->text.len ? *found + strlen(closer) : 0;
}

/* The end of the tag that a delimiter opens at `at`, before any reader has seen it. */
static size_t delimited_end(tw_template_scanner *scanner, size_t index, size_t at)
{
    const tw_delimiter *delimiter = &scanner->language->delimiters[index];
    if (delimiter->opener[0] != scanner->text.data[at] ||
        !tw_stands_at(scanner->text, at, delimiter->opener))
        return 0;
    size_t content = at + strlen(delimiter->opener);
    if (delimiter->ending == TW_AFTER_STRINGS)
        return tw_braced_tag_end(scanner->text, at);
    if (delimiter->ending == TW_AT_PARTNER)
        return tw_bracket_end(scanner, content - 1);
    return delimiter->closer ? closer_end(scanner, index, content) : content;
}

/* The end of code that stands at `at` in an HTML tag, and may hold quotes or a `>`. */
static size_t embedded_code_end(tw_template_scanner *scanner, size_t at)
{
    const tw_delimiter *delimiters = scanner->language->delimiters;
    tw_string text = scanner->text;
    if (text.data[at] == '@') {
        while (tw_is_alnum(tw_byte_at(text, ++at)) || tw_is_one_of(tw_byte_at(text, at), "._"))
            continue;
        return tw_max(at, tw_byte_at(text, at) == '(' ? tw_bracket_end(scanner, at) : 0);
    }
    size_t end = 0;
    for (size_t i = 0; !end && i < TW_MOST_DELIMITERS && delimiters[i].opener; i++)
        if (delimiters[i].closer && !delimiters[i].is_markup)
            end = delimited_end(scanner, i, at);
    return end;
}

size_t tw_markup_end(tw_template_scanner *scanner, size_t start)
{
    tw_string text = scanner->text;
    char quote = '\0';
    char last = '\0';
    size_t at = start + 1;
    while (scanner->budget > 0 && at < text.len) {
        char c = text.data[at];
        size_t code_end = tw_is_one_of(c, "<{$#@") ? embedded_code_end(scanner, at) : 0;
        if (quote && c == '\\' && scanner->language->has_escapes_in_values)
            code_end = tw_min(at + 2, text.len);
        if (!quote && !code_end && (c == '>' || c == '<'))
            break;
        if (tw_is_quote(c) && (quote ? c == quote : last == '='))
            quote = quote ? '\0' : c;
        last = tw_is_space(c) ? last : c;
        at = code_end ? code_end : at + 1;
    }
    tw_looked_ahead(scanner, start, at);
    return at < text.len && scanner->budget > 0 ? at + (text.data[at] == '>') : 0;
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

/* ---- Finding openers ---- */

/* The openers that begin with one byte. memchr() finds that, and the next byte rules most out. */
typedef struct opener_group {
    char first;
    char seconds[TW_MOST_DELIMITERS + 1];
    bool is_whole; /* one of them is that byte alone */
    size_t next;   /* where one may next stand, plus 1; or 0 before the first search */
} opener_group;

/* Fills in zeroed groups, and returns their number. */
static size_t group_openers(const tw_delimiter *delimiters, opener_group *groups)
{
    size_t count = 0;
    for (size_t i = 0; i < TW_MOST_DELIMITERS && delimiters[i].opener; i++) {
        const char *opener = delimiters[i].opener;
        opener_group *group = groups;
        while (group->first && group->first != opener[0])
            group++;
        count += !group->first;
        group->first = opener[0];
        group->is_whole |= !opener[1];
        if (!tw_is_one_of(opener[1], group->seconds))
            group->seconds[strlen(group->seconds)] = opener[1];
    }
    return count;
}

/* The next offset from `at` on where an opener of the group may stand, or the end of the text. */
static size_t next_in_group(opener_group *group, tw_string text, size_t at)
{
    while (group->next <= at) {
        const char *found = at < text.len ? memchr(text.data + at, group->first, text.len - at) : 0;
        at = found ? (size_t)(found - text.data) : text.len;
        if (!found || group->is_whole || tw_is_one_of(tw_byte_at(text, at + 1), group->seconds))
            group->next = at + 1;
        else
            at++;
    }
    return group->next - 1;
}

/* ---- The scan ---- */

static bool read_delimited(tw_template_scanner *scanner, size_t index, size_t at)
{
    const tw_delimiter *delimiter = &scanner->language->delimiters[index];
    /* A raw block mostly holds `{{ values }}` for a script to fill. */
    bool is_raw = at < scanner->raw_end;
    if (is_raw && delimiter->kind != TW_PRINTS)
        return false;
    scanner->end = delimited_end(scanner, index, at);
    if (scanner->end == 0 || (is_raw && scanner->end > scanner->raw_end))
        return false;
    scanner->start = at;
    scanner->content = at + strlen(delimiter->opener);
    scanner->kind = delimiter->kind;
    scanner->is_text = delimiter->is_text;
    return !delimiter->read || delimiter->read(scanner);
}

static bool read_tag_at(tw_template_scanner *scanner, size_t at)
{
    const tw_delimiter *delimiters = scanner->language->delimiters;
    for (size_t i = 0; i < TW_MOST_DELIMITERS && delimiters[i].opener; i++)
        if (read_delimited(scanner, i, at))
            return true;
    return false;
}

/* Where Razor's code goes on with no delimiter, after the markup within it. */
static size_t region_end(const tw_template_scanner *scanner)
{
    size_t count = scanner->regions.count;
    return count > 0 ? scanner->regions.items[count - 1].end : SIZE_MAX;
}

void tw_scan_template(tw_template *outline, const tw_language *language)
{
    tw_string text = outline->text;
    size_t budget =
        LEAST_BUDGET + BUDGET_PER_BYTE * tw_min(text.len, SIZE_MAX / 2 / BUDGET_PER_BYTE);
    tw_template_scanner scanner = {outline, language, text, .budget = budget};
    opener_group groups[TW_MOST_DELIMITERS] = {0};
    size_t group_count = group_openers(language->delimiters, groups);
    if (language->library_opener)
        tw_find_library_blocks(&scanner);

    size_t at = language->has_front_matter ? tw_front_matter_end(text) : 0;
    if (at > 0)
        tw_template_add(outline, 0, at, TW_TEMPLATE_COMMENT);
    while (!outline->out_of_memory) {
        size_t limit = tw_min(region_end(&scanner), text.len);
        size_t next = tw_max(at, limit);
        for (size_t i = 0; i < group_count; i++)
            next = tw_min(next, next_in_group(&groups[i], text, at));
        at = next;
        if (at >= text.len)
            break;
        if (at >= limit) {
            scanner.start = at;
            tw_resume_razor(&scanner);
        } else if (!read_tag_at(&scanner, at)) {
            at++;
            continue;
        }
        if (!scanner.is_text)
            tw_template_add(outline, scanner.start, scanner.end, scanner.kind);
        at = scanner.end;
    }
    tw_release(outline->allocator, scanner.regions.items);
}
