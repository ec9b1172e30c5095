/* What keywords do to a template's branches, and the blocks that libraries add to a language. */
#include "template/scanner.h"

static void open_named(tw_template *outline, tw_branch_kind kind, tw_string name)
{
    tw_template_open(outline, kind);
    tw_template_name(outline, name);
}

bool tw_apply_role(tw_template_scanner *scanner, tw_word_role role, tw_string name)
{
    tw_template *outline = scanner->outline;
    switch (role) {
    case TW_WORD_CONDITION:
        open_named(outline, TW_BRANCH_CONDITION, name);
        break;
    case TW_WORD_LOOP:
    case TW_WORD_OPTIONAL:
        open_named(outline, TW_BRANCH_LOOP, name);
        if (role == TW_WORD_LOOP)
            tw_template_repeat(outline);
        break;
    case TW_WORD_GROUP:
    case TW_WORD_RAW:
    case TW_WORD_COMMENT:
    case TW_WORD_OPAQUE:
        open_named(outline, TW_BRANCH_GROUP, name);
        break;
    case TW_WORD_PART:
        open_named(outline, TW_BRANCH_PART, name);
        break;
    case TW_WORD_MACRO:
        open_named(outline, TW_BRANCH_MACRO, name);
        break;
    case TW_WORD_CAPTURE:
        open_named(outline, TW_BRANCH_CAPTURE, name);
        break;
    case TW_WORD_ELSE_IF:
    case TW_WORD_ELSE:
        tw_template_alternative(outline, role == TW_WORD_ELSE);
        break;
    case TW_WORD_END:
        tw_template_close(outline);
        break;
    case TW_WORD_BREAK:
        tw_template_break(outline);
        /* fall through */
    case TW_WORD_JUMP:
        tw_template_jump(outline);
        break;
    case TW_WORD_RAISE:
        tw_template_raise(outline);
        break;
    default:
        return false;
    }
    return true;
}

/* ---- Blocks that end in `end` and their name ---- */

tw_string tw_ended_name(tw_string word)
{
    return tw_between(word, tw_stands_at(word, 0, "end") ? strlen("end") : word.len, word.len);
}

/* Moves `*at` to the next statement, and gives its keyword. */
static bool next_keyword(const tw_template_scanner *scanner, size_t *at, tw_string *word)
{
    const char *opener = scanner->language->library_opener;
    *at = tw_find_text(scanner->text, *at, opener);
    *word = tw_word_at(scanner->text, tw_skip_trim_mark(scanner->text, *at + strlen(opener)));
    return *at < scanner->text.len;
}

size_t tw_find_block_end(const tw_template_scanner *scanner, tw_string name)
{
    size_t at = scanner->end;
    tw_string word;
    while (next_keyword(scanner, &at, &word) && !tw_equal_ignoring_case(tw_ended_name(word), name))
        at++;
    return at;
}

static bool is_library_block(const tw_template_scanner *scanner, tw_string name)
{
    for (size_t i = 0; i < scanner->library_block_count; i++)
        if (tw_equal_ignoring_case(scanner->library_blocks[i], name))
            return true;
    return false;
}

void tw_find_library_blocks(tw_template_scanner *scanner)
{
    tw_string word;
    for (size_t at = 0; next_keyword(scanner, &at, &word); at++) {
        tw_string name = tw_ended_name(word);
        if (name.len == 0 || scanner->library_block_count == TW_MOST_LIBRARY_BLOCKS)
            continue;
        tw_word_role role = tw_role_in(scanner->language->words, name);
        if ((role == TW_PLAIN_WORD || role == TW_WORD_OPAQUE) && !is_library_block(scanner, name))
            scanner->library_blocks[scanner->library_block_count++] = name;
    }
}

/* Some library tags also have a form with no end. A tag opens a block only if its `end` comes
 * before the next tag of that name. */
bool tw_opens_library_block(tw_template_scanner *scanner, tw_string word)
{
    if (!is_library_block(scanner, word))
        return false;
    tw_string next;
    for (size_t at = scanner->end; next_keyword(scanner, &at, &next); at++)
        if (tw_equal_ignoring_case(next, word) || tw_equal_ignoring_case(tw_ended_name(next), word))
            return next.len > word.len;
    return false;
}
