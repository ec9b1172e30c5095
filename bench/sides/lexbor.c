/* lexbor, with one tokenizer or one document for a whole corpus. */
#include "side.h"

#include <lexbor/css/css.h>
#include <lexbor/html/html.h>
#include <lexbor/selectors/selectors.h>

EXPORT job run_lexbor_tokenize, run_lexbor_parse, run_lexbor_serialize, run_lexbor_select;

typedef struct token_reader {
    tally seen;
    unsigned foreign_depth; /* in SVG and MathML, `title` and `style` switch no state */
} token_reader;

static void read_start_tag(token_reader *reader, lxb_html_tokenizer_t *tokenizer,
                           lxb_html_token_t *token)
{
    reader->seen.elements++;
    for (lxb_html_token_attr_t *attribute = token->attr_first; attribute;
         attribute = attribute->next) {
        size_t len = 0;
        lxb_html_token_attr_name(attribute, &len);
        reader->seen.attributes++;
        reader->seen.bytes += len + attribute->value_size;
    }
    if (token->tag_id == LXB_TAG_SVG || token->tag_id == LXB_TAG_MATH)
        reader->foreign_depth += !(token->type & LXB_HTML_TOKEN_TYPE_CLOSE_SELF);
    else if (reader->foreign_depth == 0)
        lxb_html_tokenizer_set_state_by_tag(tokenizer, false, token->tag_id, LXB_NS_HTML);
}

static lxb_html_token_t *read_token(lxb_html_tokenizer_t *tokenizer, lxb_html_token_t *token,
                                    void *context)
{
    token_reader *reader = context;
    if (token->tag_id == LXB_TAG__TEXT || token->tag_id == LXB_TAG__EM_COMMENT) {
        reader->seen.bytes += (size_t)(token->text_end - token->text_start);
        return token;
    }
    if (token->tag_id < LXB_TAG_A) /* the other tokens that are not tags */
        return token;

    size_t len = 0;
    lxb_tag_name_by_id(token->tag_id, &len);
    reader->seen.bytes += len;
    if (token->type & LXB_HTML_TOKEN_TYPE_CLOSE) {
        reader->seen.end_tags++;
        if (reader->foreign_depth &&
            (token->tag_id == LXB_TAG_SVG || token->tag_id == LXB_TAG_MATH))
            reader->foreign_depth--;
    } else {
        read_start_tag(reader, tokenizer, token);
    }
    return token;
}

bool run_lexbor_tokenize(const task *work, tally *out)
{
    token_reader reader = {0};
    lxb_html_tokenizer_t *tokenizer = lxb_html_tokenizer_create();
    if (lxb_html_tokenizer_init(tokenizer) != LXB_STATUS_OK)
        return false;
    lxb_html_tokenizer_callback_token_done_set(tokenizer, read_token, &reader);
    bool ok = true;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        reader.foreign_depth = 0;
        ok = lxb_html_tokenizer_begin(tokenizer) == LXB_STATUS_OK &&
             lxb_html_tokenizer_chunk(tokenizer, (const lxb_char_t *)work->pages[p].data,
                                      work->pages[p].len) == LXB_STATUS_OK &&
             lxb_html_tokenizer_end(tokenizer) == LXB_STATUS_OK;
        lxb_html_tokenizer_clean(tokenizer);
    }
    lxb_html_tokenizer_destroy(tokenizer);
    *out = reader.seen;
    return ok;
}

/* Without DOM events, which is lexbor's faster way to parse. */
static lxb_html_document_t *new_document(void)
{
    lxb_html_document_t *document = lxb_html_document_create();
    if (document)
        lxb_html_document_dom_opt_set(document, LXB_DOM_DOCUMENT_OPT_WO_EVENTS);
    return document;
}

static bool parse(lxb_html_document_t *document, page html)
{
    return lxb_html_document_parse(document, (const lxb_char_t *)html.data, html.len) ==
           LXB_STATUS_OK;
}

static lexbor_action_t count_node(lxb_dom_node_t *node, void *context)
{
    tally *seen = context;
    seen->text_nodes += node->type == LXB_DOM_NODE_TYPE_TEXT;
    if (node->type == LXB_DOM_NODE_TYPE_ELEMENT) {
        seen->elements++;
        for (lxb_dom_attr_t *a = lxb_dom_interface_element(node)->first_attr; a; a = a->next)
            seen->attributes++;
    }
    return LEXBOR_ACTION_OK;
}

bool run_lexbor_parse(const task *work, tally *out)
{
    lxb_html_document_t *document = new_document();
    bool ok = document != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        ok = parse(document, work->pages[p]);
        if (ok && work->count_nodes)
            lxb_dom_node_simple_walk(lxb_dom_interface_node(document), count_node, out);
    }
    lxb_html_document_destroy(document);
    return ok;
}

/* A buffer that is kept between pages; lxb_html_serialize_tree_str() would grow a new one. */
typedef struct output {
    char *data;
    size_t len;
    size_t capacity;
} output;

static lxb_status_t append(const lxb_char_t *data, size_t len, void *context)
{
    output *html = context;
    if (len >= html->capacity - html->len) {
        size_t capacity = (2 * (html->len + len)) + 1;
        char *grown = realloc(html->data, capacity);
        if (!grown)
            return LXB_STATUS_ERROR_MEMORY_ALLOCATION;
        html->data = grown;
        html->capacity = capacity;
    }
    memcpy(html->data + html->len, data, len);
    html->len += len;
    return LXB_STATUS_OK;
}

bool run_lexbor_serialize(const task *work, tally *out)
{
    output html = {0};
    lxb_html_document_t *document = new_document();
    bool ok = document != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        html.len = 0;
        ok = parse(document, work->pages[p]);
        uint64_t start = now_nanoseconds();
        ok = ok && lxb_html_serialize_tree_cb(lxb_dom_interface_node(document), append, &html) ==
                       LXB_STATUS_OK;
        out->nanoseconds += now_nanoseconds() - start;
        out->bytes += html.len;
    }
    lxb_html_document_destroy(document);
    free(html.data);
    return ok;
}

static lxb_status_t count_match(lxb_dom_node_t *node, lxb_css_selector_specificity_t specificity,
                                void *context)
{
    (void)node;
    (void)specificity;
    ((tally *)context)->elements++;
    return LXB_STATUS_OK;
}

bool run_lexbor_select(const task *work, tally *out)
{
    lxb_html_document_t *document = new_document();
    lxb_css_parser_t *css = lxb_css_parser_create();
    lxb_selectors_t *engine = lxb_selectors_create();
    lxb_css_selector_list_t *lists[MAX_SELECTORS] = {0};
    bool ok = document && lxb_css_parser_init(css, NULL) == LXB_STATUS_OK &&
              lxb_selectors_init(engine) == LXB_STATUS_OK;
    for (size_t s = 0; ok && s < work->selector_count; s++) {
        const char *text = work->selectors[s];
        lists[s] = lxb_css_selectors_parse(css, (const lxb_char_t *)text, strlen(text));
        ok = lists[s] != NULL;
    }
    if (ok) /* an element that fits several members of a list is one match */
        lxb_selectors_opt_set(engine, LXB_SELECTORS_OPT_MATCH_FIRST);

    for (size_t p = 0; ok && p < work->page_count; p++) {
        ok = parse(document, work->pages[p]);
        for (size_t s = 0; ok && s < work->selector_count; s++)
            ok = lxb_selectors_find(engine, lxb_dom_interface_node(document), lists[s], count_match,
                                    out) == LXB_STATUS_OK;
    }
    lxb_selectors_destroy(engine, true);
    if (css) /* the lists all live in the parser's memory */
        lxb_css_memory_destroy(lxb_css_parser_memory(css), true);
    lxb_css_parser_destroy(css, true);
    lxb_html_document_destroy(document);
    return ok;
}
