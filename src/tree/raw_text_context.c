#include "tree/raw_text_context.h"

#include "base/buffer.h"
#include "base/search.h"
#include "tagwise/serialize.h"
#include "tree/view.h"

tw_status tw_try_raw_text(tw_tokenizer **checker, tw_tag element, tw_buffer *content)
{
    size_t len = content->len;
    if (content->status == TW_OK &&
        (element == TW_TAG_PLAINTEXT || len == 0 || !memchr(content->data, '<', len)))
        return TW_OK;
    tw_put_text(content, "</");
    tw_put(content, tw_tag_name(element));
    tw_put_byte(content, '>');
    if (!*checker) {
        tw_tokenizer_options options = tw_tokenizer_defaults();
        options.auto_content_state = false;
        options.allocator = content->allocator;
        *checker = tw_tokenizer_new(&options);
    }
    tw_tokenizer *tokenizer = *checker;
    if (!tokenizer || content->status != TW_OK)
        return TW_NO_MEMORY;

    tw_tokenizer_reset(tokenizer);
    tw_tokenizer_set_state(tokenizer, tw_tag_content_state(element, true));
    tw_tokenizer_set_last_start_tag(tokenizer, tw_tag_name(element).data);
    tw_tokenizer_feed(tokenizer, content->data, content->len);
    tw_tokenizer_finish(tokenizer);
    const tw_token *token = tw_tokenizer_next_token(tokenizer);
    while (token && token->type == TW_TOKEN_CHARACTER)
        token = tw_tokenizer_next_token(tokenizer);
    if (!token)
        return tw_tokenizer_status(tokenizer);
    bool ends_there = token->type == TW_TOKEN_END_TAG && token->span.start == len;
    return ends_there ? TW_OK : TW_INVALID_ARGUMENT;
}

/* The elements that can have child elements in our tree, while a browser may read their content as
 * text. The sets below have a bit for each. */
static const tw_tag text_holders[] = {TW_TAG_NOSCRIPT, TW_TAG_TEXTAREA, TW_TAG_TITLE};

static unsigned holders_ended_by(tw_string text)
{
    unsigned ended = 0;
    for (size_t at = 0; (at = tw_find_text(text, at, "</")) < text.len; at++)
        for (size_t i = 0; i < TW_COUNT_OF(text_holders); i++)
            ended |= (unsigned)tw_stands_at(text, at + 2, tw_tag_name(text_holders[i]).data) << i;
    return ended;
}

static unsigned holders_around(const tw_document *document, tw_node node)
{
    unsigned found = 0;
    for (; node; node = tw_view_parent_or_host(document, node))
        for (size_t i = 0; i < TW_COUNT_OF(text_holders); i++)
            found |= (unsigned)tw_is_html(tw_record(document, node), text_holders[i]) << i;
    return found;
}

static bool is_foreign_element(const tw_node_record *record)
{
    return record->type == TW_NODE_ELEMENT && record->ns != TW_NS_HTML;
}

static bool has_foreign_content(const tw_document *document, tw_node node)
{
    while (node && !is_foreign_element(tw_record(document, node)))
        node = tw_view_parent_or_host(document, node);
    const tw_node_record *record = tw_record(document, node);
    unsigned integration =
        record->ns == TW_NS_SVG ? TW_TRAIT_SVG_INTEGRATION : TW_TRAIT_MATHML_INTEGRATION;
    return node && !(tw_tag_traits[record->tag] & integration);
}

static bool may_open_markup(tw_string text)
{
    return text.len > 0 && memchr(text.data, '<', text.len);
}

bool tw_would_end_ancestor(const tw_document *document, tw_node node, tw_string text)
{
    unsigned ended = holders_ended_by(text);
    return ended && ended & holders_around(document, node);
}

static bool is_written_verbatim(tw_node_kind type)
{
    return type == TW_NODE_COMMENT || type == TW_NODE_PROCESSING_INSTRUCTION;
}

tw_status tw_node_check_text(const tw_document *document, tw_node node, tw_string text)
{
    bool is_raw = tw_node_holds(document, node) == TW_HOLDS_RAW_TEXT;
    if (!is_raw && !is_written_verbatim(tw_node_type(document, node)))
        return TW_OK;
    tw_node parent = tw_node_parent(document, node);
    if (tw_would_end_ancestor(document, parent, text) ||
        (is_raw && may_open_markup(text) && has_foreign_content(document, parent)))
        return TW_INVALID_ARGUMENT;
    if (!is_raw)
        return TW_OK;
    tw_tokenizer *checker = NULL;
    tw_buffer content = {.allocator = document->allocator};
    tw_buffer_append(&content, text.data, text.len);
    tw_status status = tw_try_raw_text(&checker, tw_record(document, node)->tag, &content);
    tw_tokenizer_free(checker);
    tw_buffer_free(&content);
    return status;
}

bool tw_node_fits_under(const tw_document *document, tw_node parent, tw_node node)
{
    const tw_node_record *top = tw_record(document, node);
    if (!top->first_child && !tw_contents(top) && !is_written_verbatim(top->type))
        return true;
    unsigned holders = holders_around(document, parent);
    bool is_foreign = has_foreign_content(document, parent);
    if (!holders && !is_foreign)
        return true;

    size_t open_foreign = 0; /* text inside the subtree's own SVG or MathML is unaffected */
    tw_walk walk = {.root = node, .node = node, .into_templates = true};
    for (; walk.node; tw_walk_next(document, &walk)) {
        const tw_node_record *record = tw_record(document, walk.node);
        if (is_foreign_element(record))
            open_foreign = walk.leaving ? open_foreign - 1 : open_foreign + 1;
        bool is_raw = record->type == TW_NODE_TEXT && walk.node != node &&
                      tw_node_holds(document, record->parent) == TW_HOLDS_RAW_TEXT;
        if (walk.leaving || !(is_raw || is_written_verbatim(record->type)))
            continue;
        tw_string text = tw_node_data(document, walk.node);
        if (holders & holders_ended_by(text) ||
            (is_raw && is_foreign && open_foreign == 0 && may_open_markup(text)))
            return false;
    }
    return true;
}
