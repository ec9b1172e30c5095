/* The mask for editing: the ordinary one, with the code inside start tags put back.
 *
 * The ordinary mask turns most code into spaces, and spaces in a tag would be cut along with a
 * removed attribute. An edited value must also keep the code that it holds. */
#include "template/edit_mask.h"

#include "template/markup.h"

/* Where a byte of a start tag stands. Within a quoted value, the place is the quote character. */
enum { WITHIN_TAG_NAME, AMONG_NAMES, BEFORE_VALUE, WITHIN_UNQUOTED_VALUE };

static int place_after(int place, char c)
{
    if (place == '"' || place == '\'')
        return c == place ? AMONG_NAMES : place;
    if (tw_is_space(c))
        return place == BEFORE_VALUE ? place : AMONG_NAMES;
    if (place == BEFORE_VALUE)
        return c == '"' || c == '\'' ? c : WITHIN_UNQUOTED_VALUE;
    return place == AMONG_NAMES && c == '=' ? BEFORE_VALUE : place;
}

static bool ends_attribute(char c)
{
    return tw_is_space(c) || c == '/' || c == '>';
}

/* Puts code back, except for the bytes that would split it. Code between attributes becomes an
 * attribute of its own. */
static void show_code(tw_string text, tw_template_tag code, int place, char *masked)
{
    bool is_quoted = place == '"' || place == '\'';
    bool stands_apart = place <= AMONG_NAMES && masked[code.start] == ' ';
    if (place == WITHIN_TAG_NAME && !stands_apart)
        return;
    /* The ordinary mask has a space there if the slash of `name={code}/>` is to close the tag. */
    size_t end = code.end - (masked[code.start] != ' ' && masked[code.end - 1] == ' ');
    for (size_t at = code.start; at < end; at++) {
        char c = text.data[at];
        bool splits =
            is_quoted ? c == place : ends_attribute(c) || c == '=' || c == '"' || c == '\'';
        masked[at] = (char)(splits ? '_' : c);
    }
    if (!stands_apart)
        return;
    masked[code.start] = ' ';
    if (code.end - code.start > 1) /* or `@checked` would be the attribute `checked` */
        masked[code.start + 1] = '_';
    if (!ends_attribute(text.data[code.end]))
        masked[code.end - 1] = ' ';
}

/* `*next` is the index of the first code that may be in the start tag, and is moved past it. */
static void show_code_in_tag(const tw_template *outline, tw_span tag, size_t *next, char *masked)
{
    int place = WITHIN_TAG_NAME;
    size_t at = tag.start;
    for (; *next < outline->tags.count && outline->tags.items[*next].end < tag.end; ++*next) {
        tw_template_tag code = outline->tags.items[*next];
        if (code.start < tag.start)
            continue;
        for (; at < code.start; at++)
            place = place_after(place, masked[at]);
        show_code(outline->text, code, place, masked);
    }
}

bool tw_component_needs_disguise(tw_template_language language, tw_string name)
{
    return name.len > 0 && tw_is_upper(name.data[0]) && tw_template_is_component(language, name) &&
           tw_written_tag(name) != TW_TAG_UNKNOWN;
}

tw_status tw_template_mask_for_edits(const tw_template *outline, const tw_parser_options *parser,
                                     tw_buffer *masked, bool *has_disguises)
{
    *has_disguises = false;
    if (tw_template_mask(outline, masked) != TW_OK)
        return TW_NO_MEMORY;
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.allocator = outline->allocator;
    options.scripting = parser->scripting;
    options.xhtml = parser->xhtml;
    options.auto_content_state = false;
    tw_tokenizer *tokenizer = tw_tokenizer_new(&options);
    if (!tokenizer)
        return TW_NO_MEMORY;
    tw_tokenizer_feed(tokenizer, masked->data, masked->len);
    tw_tokenizer_finish(tokenizer);
    /* The mask changes only in tags that the tokenizer has left behind. */
    size_t next = 0;
    for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));) {
        bool is_start = token->type == TW_TOKEN_START_TAG;
        if (!is_start && token->type != TW_TOKEN_END_TAG)
            continue;
        tw_span span = token->span;
        bool is_closed = token->self_closing &&
                         (options.xhtml ||
                          tw_template_closes_itself(
                              outline->language, tw_between(outline->text, span.start, span.end)));
        if (token->tag && tw_component_needs_disguise(outline->language,
                                                      tw_written_name(outline->text, span.start))) {
            masked->data[span.start + 1 + !is_start] = TW_DISGUISE;
            *has_disguises = true;
        } else if (is_start && !is_closed && tw_tag_traits[token->tag] & TW_TRAIT_TEXT_CONTENT) {
            tw_tokenizer_set_state(tokenizer, tw_tag_content_state(token->tag, options.scripting));
        }
        if (is_start)
            show_code_in_tag(outline, span, &next, masked->data);
    }
    tw_status status = tw_tokenizer_status(tokenizer);
    tw_tokenizer_free(tokenizer);
    return status;
}
