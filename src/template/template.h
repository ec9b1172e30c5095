/* Finding a template's own tags, and hiding them from the HTML tokenizer.
 *
 *     tw_template outline = {.allocator = allocator};
 *     if (tw_template_scan(&outline, text, tw_template_detect(path, text.data, text.len)) == TW_OK)
 *         tw_template_mask(&outline, &masked);
 *     tw_template_free(&outline);
 *
 * The masked text is as long as the original, so an offset means the same in both. */
#ifndef TW_TEMPLATE_TEMPLATE_H
#define TW_TEMPLATE_TEMPLATE_H

#include "base/memory.h"
#include "tagwise/template.h"

typedef enum tw_template_tag_kind {
    TW_PRINTS,          /* it prints text that is not known */
    TW_SILENT,          /* it prints nothing */
    TW_TEMPLATE_COMMENT /* it is a comment */
} tw_template_tag_kind;

typedef struct tw_template_tag {
    uint32_t start, end;
    uint32_t branch; /* that the text after it is in */
    tw_template_tag_kind kind;
} tw_template_tag;

typedef enum tw_branch_kind {
    TW_BRANCH_GROUP,     /* always rendered, where it stands */
    TW_BRANCH_CONDITION, /* one of its alternatives is rendered; if it has none, perhaps nothing */
    TW_BRANCH_LOOP,      /* the same, but taken to run at least once if it has no alternative */
    TW_BRANCH_PART,      /* rendered inside markup that is not in this file */
    TW_BRANCH_MACRO,     /* the same, if at all */
    TW_BRANCH_CAPTURE    /* made into a string, which need not be markup */
} tw_branch_kind;

/* The text between a pair of template tags, such as `if` and `else`. Branch 0 is the whole file,
 * which counts as a part. A branch comes after its parent. */
typedef struct tw_branch {
    tw_branch_kind kind;
    uint32_t parent;
    uint32_t choice;           /* the first of the alternatives that it is one of */
    uint32_t next_alternative; /* or 0 */
    uint32_t first_tag;        /* the tag that opens it */
    uint32_t last_tag;         /* the tag that closes it, or the number of tags */
    uint32_t scope;            /* the nearest branch, itself included, that is not a group */
    uint32_t guard;            /* the nearest that may not be rendered, or 0 */
    uint32_t name;             /* a hash of the name that its end repeats */
    bool is_else;              /* it is an alternative with no condition of its own */
    bool is_unended;           /* its block is never ended */
    bool raises;               /* it ends in an exception, so that no page is made */
    bool repeats;              /* it is the body of a loop */
    bool jumps;                /* it ends in `return` or the like */
    bool is_implied;           /* it is what follows one that jumps, and ends with its parent */
} tw_branch;

/* Start from {.allocator = ...}. It can be used again for another text. */
typedef struct tw_template {
    const tw_allocator *allocator;
    tw_string text;
    tw_template_language language;
    TW_ARRAY(tw_template_tag) tags; /* in source order */
    TW_ARRAY(tw_branch) branches;
    uint32_t current; /* while scanning, the innermost open branch */
    bool has_loops;
    bool out_of_memory;
} tw_template;

/* `text` is borrowed. Returns TW_OK, TW_NO_MEMORY, TW_LIMIT at 4 GiB, or TW_REFUSED for a language
 * that is not understood. */
tw_status tw_template_scan(tw_template *outline, tw_string text, tw_template_language language);

/* Appends the text with each tag overwritten: by letters where it prints part of a name or of an
 * unquoted value, and otherwise by spaces. Returns the buffer's status. */
tw_status tw_template_mask(const tw_template *outline, tw_buffer *out);

/* Whether a template tag overlaps the span. */
bool tw_template_overlaps(const tw_template *outline, tw_span span);

/* The same for tags that print. */
bool tw_template_prints_in(const tw_template *outline, tw_span span);

/* The end of the template tag that holds `offset`, or `offset + 1` if none does. */
uint64_t tw_template_end_of(const tw_template *outline, uint64_t offset);

/* The innermost branch at an offset outside the tags. */
const tw_branch *tw_template_branch_at(const tw_template *outline, uint64_t offset);

/* Whether rendering the text at one of the offsets implies rendering that at the other. */
bool tw_template_renders_both(const tw_template *outline, uint64_t a, uint64_t b);

/* Whether code could begin at this byte, even if nothing closes it or the text ends too soon to
 * tell. */
bool tw_template_opens_code(tw_template_language language, tw_string text, size_t at);

/* Whether the language replaces elements of this name, as it is written, before a browser sees
 * them. */
bool tw_template_is_component(tw_template_language language, tw_string name);

/* Whether a start tag, given from its `<` to its `/>`, ends its element in the language. */
bool tw_template_closes_itself(tw_template_language language, tw_string start_tag);

void tw_template_free(tw_template *outline);

TW_INLINE bool tw_branch_stands_alone(const tw_branch *branch)
{
    return branch->kind >= TW_BRANCH_PART;
}

#endif
