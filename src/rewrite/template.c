/* Rewriting a template. Its code would mislead the parser, which reads a masked copy of the same
 * length. The splices are then checked against the code, and made in the original. */
#include "base/ascii.h"
#include "rewrite/structure.h"

/* ---- Masking ---- */

/* Where a byte of a start tag stands. A quote stands for being within that quote. */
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

/* The linter's mask blanks most code, and blanks in a tag would go with a removed attribute. So the
 * code is put back, but for the bytes that would split it. Between attributes it becomes one. */
static void show_code(tw_string text, tw_template_tag code, int place, char *masked)
{
    bool is_quoted = place == '"' || place == '\'';
    bool stands_apart = place <= AMONG_NAMES && masked[code.start] == ' ';
    if (place == WITHIN_TAG_NAME && !stands_apart)
        return;
    for (size_t at = code.start; at < code.end; at++) {
        char c = text.data[at];
        bool splits =
            is_quoted ? c == place : ends_attribute(c) || c == '=' || c == '"' || c == '\'';
        masked[at] = (char)(splits ? '_' : c);
    }
    if (!stands_apart)
        return;
    masked[code.start] = ' ';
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

static tw_status mask(tw_rewriter *r)
{
    tw_template_state *t = &r->template;
    tw_string text = t->outline.text;
    t->masked.len = 0;
    t->masked.status = TW_OK;
    if (tw_template_mask(&t->outline, &t->masked) != TW_OK)
        return TW_NO_MEMORY;

    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.allocator = r->options.allocator;
    options.scripting = r->options.scripting;
    tw_tokenizer *tokenizer = tw_tokenizer_new(&options);
    if (!tokenizer)
        return TW_NO_MEMORY;
    tw_tokenizer_feed(tokenizer, t->masked.data, text.len);
    tw_tokenizer_finish(tokenizer);
    /* The mask changes only in tags that the tokenizer has left behind. */
    size_t next = 0;
    const tw_token *token;
    while (next < t->outline.tags.count && (token = tw_tokenizer_next_token(tokenizer)))
        if (token->type == TW_TOKEN_START_TAG)
            show_code_in_tag(&t->outline, token->span, &next, t->masked.data);
    tw_status status = tw_tokenizer_status(tokenizer);
    tw_tokenizer_free(tokenizer);
    return status;
}

/* ---- Elements ---- */

void tw_check_new_tag(tw_rewriter *r, uint64_t at)
{
    const tw_node_record *element = r->edit.record;
    if (tw_is_html(element, TW_TAG_HTML) || tw_is_html(element, TW_TAG_HEAD) ||
        tw_is_html(element, TW_TAG_BODY))
        tw_rewriter_refuse(r, "the template has no such start tag; it may be in another file", at);
    else if (tw_template_overlaps(&r->template.outline, r->edit.span))
        tw_rewriter_refuse(r, "the template's code in this tag would have to be repeated",
                           r->edit.span.start);
}

static bool has_alternative(const tw_template *outline, uint32_t index)
{
    const tw_branch *branch = &outline->branches.items[index];
    return branch->next_alternative || branch->choice != index;
}

/* The parser reads all branches in a row. An element with a tag in each of two alternatives is thus
 * opened or closed twice, and those around it may seem to end in the wrong place. */
void tw_check_end_in_template(tw_rewriter *r, const tw_node_record *element, uint64_t end,
                              bool depends_on_end)
{
    tw_template_state *t = &r->template;
    if (tw_is_html(element, TW_TAG_HTML) || tw_is_html(element, TW_TAG_BODY))
        return;
    uint32_t first = tw_template_branch_at(&t->outline, element->start)->scope;
    uint32_t last = tw_template_branch_at(&t->outline, end)->scope;
    if (first != last && !tw_has_class(element, TW_CLASS_OPTIONAL_END) &&
        (has_alternative(&t->outline, first) || has_alternative(&t->outline, last)) &&
        element->start >= t->doubtful_before)
        t->doubtful_before = element->start + 1ULL;
    if (depends_on_end && (first != last || element->start < t->doubtful_before))
        tw_rewriter_refuse(r, "where this element ends depends on the template's branches",
                           element->start);
}

/* ---- Splices ---- */

/* The space before a removed attribute goes with it, unless code needs that space or is its mask.
 */
static void spare_spaces(const tw_template_state *t, tw_queued_splice *cut)
{
    const tw_template *outline = &t->outline;
    tw_span *span = &cut->span;
    if (cut->in_text || span->start == span->end || !tw_is_space(t->masked.data[span->start]))
        return;
    if (outline->text.data[span->start] != t->masked.data[span->start] ||
        (cut->text_len == 0 && span->end < t->masked.len && t->masked.data[span->end] == ' ' &&
         outline->text.data[span->end] != ' '))
        span->start++;
}

static bool is_within(tw_template_tag code, uint64_t offset)
{
    return code.start < offset && offset < code.end;
}

static void refuse_change(tw_rewriter *r, tw_template_tag code)
{
    tw_rewriter_refuse(r, "the edit would change the template's code", code.start);
}

/* A changed value is written anew from its first difference to its last. Says whether that repeats
 * the code, and then moves `*text` past it. Code must not come out masked or escaped. */
static bool repeats_code(tw_rewriter *r, tw_template_tag code, tw_string *text)
{
    tw_string source = {r->template.outline.text.data + code.start, code.end - code.start};
    char opener = (char)(source.data[0] == '<' ? ';' : source.data[0]); /* as in `&lt;?` */
    for (size_t at = 0; at + 1 < text->len; at++) {
        tw_string rest = {text->data + at, text->len - at};
        if (rest.len >= source.len && memcmp(rest.data, source.data, source.len) == 0) {
            *text = (tw_string){rest.data + source.len, rest.len - source.len};
            return true;
        }
        if (rest.data[0] == opener && rest.data[1] == source.data[1]) {
            refuse_change(r, code);
            break;
        }
    }
    text->len = 0;
    return false;
}

/* Gives each piece of code that goes the number of the unbroken cut that takes it. */
static void number_cuts(tw_rewriter *r, size_t *cut_of)
{
    const tw_template *outline = &r->template.outline;
    size_t next = 0;
    size_t cut = 1;
    uint64_t reached = 0;
    for (size_t i = 0; i < r->splicer.queue.count; i++) {
        const tw_queued_splice *splice = &r->splicer.queue.items[i];
        tw_span span = splice->span;
        if (span.start < reached && span.end <= reached)
            continue;
        cut += span.start > reached;
        reached = span.end;
        tw_string text = splice->in_text ? TW_LITERAL("") : tw_splice_text(&r->splicer, splice);
        for (; next < outline->tags.count && outline->tags.items[next].start < span.end; next++) {
            tw_template_tag code = outline->tags.items[next];
            if (is_within(code, span.start) || is_within(code, span.end))
                refuse_change(r, code);
            else if (code.start >= span.start && !repeats_code(r, code, &text))
                cut_of[next] = cut;
        }
    }
}

/* PHP's last `?>` may be left out, and what follows would then be code. */
static void check_end_of_file(tw_rewriter *r, const size_t *cut_of)
{
    const tw_template *outline = &r->template.outline;
    tw_string text = outline->text;
    tw_template_tag code = outline->tags.items[outline->tags.count - 1];
    if (code.end < text.len || text.data[code.start] != '<' || cut_of[outline->tags.count - 1] ||
        (text.data[text.len - 1] == '>' && text.data[text.len - 2] == text.data[code.start + 1]))
        return;
    size_t count = r->splicer.queue.count;
    if (count > 0 && r->splicer.queue.items[count - 1].span.start == text.len)
        refuse_change(r, code);
}

static void check_splices(tw_rewriter *r)
{
    const tw_template *outline = &r->template.outline;
    size_t *cut_of = tw_allocate_zeroed(r->options.allocator, outline->tags.count, sizeof *cut_of);
    if (!cut_of || tw_splicer_sort(&r->splicer) != TW_OK)
        tw_rewriter_fail(r, TW_NO_MEMORY);
    for (size_t i = 0; i < r->splicer.queue.count; i++)
        spare_spaces(&r->template, &r->splicer.queue.items[i]);
    if (r->status == TW_OK) {
        number_cuts(r, cut_of);
        check_end_of_file(r, cut_of);
    }
    for (size_t i = 1; r->status == TW_OK && i < outline->branches.count; i++) {
        size_t first = outline->branches.items[i].first_tag;
        size_t last = outline->branches.items[i].last_tag;
        if (last < outline->tags.count && cut_of[first] != cut_of[last])
            tw_rewriter_refuse(r, "the edit would remove one end of a block of the template",
                               outline->tags.items[cut_of[first] ? first : last].start);
    }
    tw_release(r->options.allocator, cut_of);
}

tw_status tw_rewriter_rewrite_template(tw_rewriter *rewriter, const char *text, size_t len,
                                       tw_template_language language, tw_buffer *out)
{
    tw_rewriter *r = rewriter;
    tw_template_state *t = &r->template;
    if (language == TW_TEMPLATE_NONE)
        return tw_rewriter_rewrite(r, text, len, out);
    tw_rewriter_reset(r);
    if (r->all_listeners) {
        r->message = "a template cannot be given to handlers of text or comments";
        return r->status = TW_INVALID_ARGUMENT;
    }
    r->status = tw_template_scan(&t->outline, (tw_string){text, len}, language);
    if (r->status == TW_OK && t->outline.tags.count == 0)
        return tw_rewriter_rewrite(r, text, len, out);
    if (r->status != TW_OK || (r->status = mask(r)) != TW_OK)
        return r->status;

    t->is_in_use = true;
    t->doubtful_before = 0;
    tw_edit_document_text(r, tw_buffer_string(&t->masked));
    if (r->status == TW_OK)
        check_splices(r);
    r->splicer.chunk = t->outline.text;
    return tw_write_document(r, out);
}
