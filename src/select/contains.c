/* :contains(), for every element in one pass over the text.
 *
 * The text of the whole tree is searched as one string, each run of whitespace being one space.
 * An element contains the needle if, when it ends, the latest occurrence began inside it. */
#include "select/query.h"

typedef struct search {
    const tw_needle *needle;
    size_t seen;       /* bytes of the needle that the text so far ends with */
    uint64_t position; /* of the next character, from 1 */
    uint64_t latest;   /* where the latest occurrence began, or 0 */
    bool after_space;
} search;

static void search_text(search *s, tw_string text)
{
    const tw_string needle = s->needle->text;
    for (size_t at = 0; at < text.len;) {
        if (s->seen == 0 && needle.data[0] != ' ' && text.data[at] != needle.data[0]) {
            /* Positions need only be exact within an occurrence. */
            const char *first = memchr(text.data + at, needle.data[0], text.len - at);
            at = first ? (size_t)(first - text.data) : text.len;
            s->position++;
            s->after_space = false;
            continue;
        }
        if (tw_has_at(text, at, TW_SOFT_HYPHEN)) {
            at += TW_SOFT_HYPHEN.len;
            continue;
        }
        size_t blank = tw_blank_length(text, at);
        char c = blank ? ' ' : text.data[at];
        at += blank ? blank : 1;
        if (blank && s->after_space)
            continue;
        s->after_space = blank;
        s->position++;
        s->seen = tw_needle_advance(s->needle, s->seen, c);
        if (s->seen == needle.len)
            s->latest = s->position - needle.len;
    }
}

/* `text_starts` has an entry for each open node, 0 until some text has come inside it. */
static void take_searched_text(tw_query *query, search *s, tw_string text)
{
    if (text.len == 0 || s->needle->text.len == 0)
        return;
    /* Leading whitespace belongs to the element even if it continues an earlier run. */
    uint64_t start = s->position - (s->after_space && tw_blank_length(text, 0) > 0);
    for (size_t i = query->text_starts.count; i > 0 && query->text_starts.items[i - 1] == 0; i--)
        query->text_starts.items[i - 1] = start;
    search_text(s, text);
    query->steps += text.len;
}

static void leave_searched_node(tw_query *query, const tw_test *test, const search *s, tw_node node)
{
    uint64_t start = query->text_starts.items[--query->text_starts.count];
    bool contains = test->needle.text.len == 0 || (start > 0 && s->latest >= start);
    tw_memo_set(query, test->slot, node, contains ? TW_ANSWER_YES : TW_ANSWER_NO);
}

void tw_compute_contains(tw_query *query, const tw_test *test, tw_node root)
{
    const tw_document *document = query->document;
    search s = {.needle = &test->needle, .position = 1};
    query->text_starts.count = 0;
    for (tw_node node = root;;) {
        query->steps++;
        if (tw_view_type(document, node) == TW_NODE_TEXT) {
            take_searched_text(query, &s, tw_view_data(document, node));
        } else {
            if (!TW_ARRAY_PUSH(query->allocator, &query->text_starts, 0)) {
                query->status = TW_NO_MEMORY;
                return;
            }
            if (tw_view_first_child(document, node)) {
                node = tw_view_first_child(document, node);
                continue;
            }
            leave_searched_node(query, test, &s, node);
        }
        while (node != root && !tw_view_next(document, node)) {
            node = tw_view_parent(document, node);
            leave_searched_node(query, test, &s, node);
        }
        if (node == root)
            return;
        node = tw_view_next(document, node);
    }
}
