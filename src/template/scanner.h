/* The one scanner. It finds the delimiters of a language's row, and hands each tag to a reader,
 * which knows one style of statement and takes its keywords from the row. */
#ifndef TW_TEMPLATE_SCANNER_H
#define TW_TEMPLATE_SCANNER_H

#include "base/search.h"
#include "template/language.h"
#include "template/outline.h"

enum { TW_MOST_LIBRARY_BLOCKS = 16 };

/* What is known of the statement that code.c is reading. */
typedef struct tw_statement {
    tw_word_role opening; /* of the block that a `{` would open */
    bool has_begun;       /* some of it has been read */
    bool in_header;       /* of a statement that PHP lets a colon open */
    bool in_label;        /* between `case` and its colon */
    bool is_alternative;  /* the block to come is an `else` of the current branch */
    size_t parentheses;
} tw_statement;

/* The code that razor.c is reading. */
typedef struct tw_razor_code {
    size_t at;
    size_t brackets;  /* that are open, of any kind */
    size_t prints_in; /* the number of brackets around an `@expression` in code, or 0 */
    bool is_expression;
} tw_razor_code;

/* Markup within Razor's code, and the state of the code to go back to. */
typedef struct tw_razor_region {
    enum { TW_RAZOR_ELEMENT, TW_RAZOR_TEXT, TW_RAZOR_LINE, TW_RAZOR_SECTION } kind;
    tw_string name;    /* of its outermost element */
    size_t depth;      /* of elements of that name, or of a section's braces */
    size_t indent;     /* of the line where it begins */
    size_t markup_end; /* of the last HTML tag, comment or script in it */
    size_t end;        /* SIZE_MAX until it is known */
    bool is_value;     /* it is an argument, as in `@<b>` */
    tw_razor_code code;
} tw_razor_region;

struct tw_template_scanner {
    tw_template *outline;
    const tw_language *language;
    tw_string text;

    /* The tag being read. A reader may change its end and its kind. */
    size_t start, content, end;
    tw_template_tag_kind kind;
    bool is_text;

    /* The last search for each closer, so that openers without one do not each repeat it. */
    struct {
        size_t from, found;
    } closers[TW_MOST_DELIMITERS];
    size_t budget; /* of bytes for looking ahead, which keeps time linear */

    size_t markup_end; /* of the last HTML tag that a reader noted */
    size_t raw_end;
    bool extends;
    bool continues; /* the last block has not been closed, because its `else` comes next */
    tw_string library_blocks[TW_MOST_LIBRARY_BLOCKS];
    size_t library_block_count;
    tw_statement statement;
    bool calls; /* the code has more in it than keywords */
    TW_ARRAY(tw_razor_region) regions;
};

/* ---- scanner.c. An end is the offset just past something, or 0 if it has none. ---- */

void tw_scan_template(tw_template *outline, const tw_language *language);

/* Of the `{{` or `{%` tag at `start`. */
size_t tw_braced_tag_end(tw_string text, size_t start);

/* Of the code that the bracket at `at` opens. */
size_t tw_bracket_end(tw_template_scanner *scanner, size_t at);

/* Of the HTML tag at `start`, passing over the template's tags in it. */
size_t tw_markup_end(tw_template_scanner *scanner, size_t start);

/* Of the settings between `---` lines that a site generator's page begins with. */
size_t tw_front_matter_end(tw_string text);

/* These two stop at the end of the code. */
size_t tw_skip_string(tw_string code, size_t at);
size_t tw_skip_comments(const tw_language *language, tw_string code, size_t at);

/* Charges the budget for text that may be read again, and returns `to`. */
TW_INLINE size_t tw_looked_ahead(tw_template_scanner *scanner, size_t from, size_t to)
{
    scanner->budget -= tw_min(scanner->budget, to - from);
    return to;
}

/* Where a tag's first word is: past white space, and any mark that trims it. */
TW_INLINE size_t tw_skip_trim_mark(tw_string text, size_t content)
{
    return tw_skip_spaces(text, content + tw_is_one_of(tw_byte_at(text, content), "-+~"));
}

TW_INLINE size_t tw_offset_after(tw_string text, tw_string word)
{
    return (size_t)(word.data - text.data) + word.len;
}

/* ---- blocks.c ---- */

/* Does to the branches what a keyword of this role does. A block is given `name`, which may be
 * empty. Returns false for a role that has nothing to do with branches. */
bool tw_apply_role(tw_template_scanner *scanner, tw_word_role role, tw_string name);

/* The `name` of `endname`; empty for any other word. */
tw_string tw_ended_name(tw_string word);

void tw_find_library_blocks(tw_template_scanner *scanner);

/* Whether the tag being read, whose keyword has no block of the language's own, opens one. */
bool tw_opens_library_block(tw_template_scanner *scanner, tw_string word);

/* Where the next statement that ends `name` starts, or the end of the text. */
size_t tw_find_block_end(const tw_template_scanner *scanner, tw_string name);

/* ---- keywords.c: a tag holds one statement, which begins with a keyword or a sigil ---- */

bool tw_read_jinja_statement(tw_template_scanner *scanner);
bool tw_read_jinja_comment(tw_template_scanner *scanner);
bool tw_read_go_action(tw_template_scanner *scanner);
bool tw_read_mustache(tw_template_scanner *scanner);
bool tw_read_mustache_comment(tw_template_scanner *scanner);
bool tw_read_svelte_block(tw_template_scanner *scanner);
bool tw_read_blade_directive(tw_template_scanner *scanner);
const tw_language *tw_jinja_or_go(tw_string text);
extern const tw_language tw_go_language;

/* ---- elements.c: tags that are, or depend on, markup ---- */

bool tw_read_library_tag(tw_template_scanner *scanner);
bool tw_read_name_sigil(tw_template_scanner *scanner);
bool tw_read_opt_out(tw_template_scanner *scanner);
bool tw_read_text_element(tw_template_scanner *scanner);
bool tw_read_inlined_expression(tw_template_scanner *scanner);
bool tw_note_markup(tw_template_scanner *scanner);
bool tw_read_angular_block(tw_template_scanner *scanner);

/* ---- code.c, ruby.c and razor.c: tags that hold a program ---- */

/* Reads one word, string or mark of a language with braces, and returns where the next may be. */
size_t tw_read_code_token(tw_template_scanner *scanner, tw_string code, size_t at);
bool tw_read_code(tw_template_scanner *scanner);
bool tw_read_php(tw_template_scanner *scanner);

bool tw_read_ruby(tw_template_scanner *scanner);
const tw_language *tw_erb_or_ejs(tw_string text);
extern const tw_language tw_ejs_language;

bool tw_read_razor(tw_template_scanner *scanner);
bool tw_read_razor_markup(tw_template_scanner *scanner);
bool tw_read_razor_brace(tw_template_scanner *scanner);
/* Reads the code from the end of the innermost region on. */
void tw_resume_razor(tw_template_scanner *scanner);

#endif
