/* gumbo, which has nothing to reuse between pages. */
#include "side.h"

#include <gumbo.h>

EXPORT job run_gumbo_parse;

/* The children of an element or of the document. A template's content is left out, as the other
 * sides keep it outside the tree. */
static const GumboVector *children(const GumboNode *node)
{
    if (node->type == GUMBO_NODE_DOCUMENT)
        return &node->v.document.children;
    return node->type == GUMBO_NODE_ELEMENT ? &node->v.element.children : &kGumboEmptyVector;
}

static const GumboNode *following(const GumboNode *node)
{
    if (children(node)->length)
        return children(node)->data[0];
    for (; node->parent; node = node->parent)
        if (node->index_within_parent + 1 < children(node->parent)->length)
            return children(node->parent)->data[node->index_within_parent + 1];
    return NULL;
}

static void count_nodes(const GumboNode *node, tally *seen)
{
    for (; node; node = following(node)) {
        if (node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE) {
            seen->elements++;
            seen->attributes += node->v.element.attributes.length;
        } else if (node->type != GUMBO_NODE_DOCUMENT && node->type != GUMBO_NODE_COMMENT) {
            seen->text_nodes++;
        }
    }
}

bool run_gumbo_parse(const task *work, tally *out)
{
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0;
    for (size_t p = 0; p < work->page_count; p++) {
        GumboOutput *output =
            gumbo_parse_with_options(&options, work->pages[p].data, work->pages[p].len);
        if (work->count_nodes)
            count_nodes(output->document, out);
        gumbo_destroy_output(&options, output);
    }
    return true;
}
