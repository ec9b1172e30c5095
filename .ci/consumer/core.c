/* Uses the core with every kernel that can run here, and prints the one chosen by default.
 * This is also valid C++. */
#include <stdio.h>
#include <string.h>

#include <tagwise/tagwise.h>

static size_t count_items(tw_kernel kernel)
{
    const char html[] = "<ul><li>caf&eacute;<li class=\"last\">a line that is longer than a block "
                        "of 64 bytes, with caf\xC3\xA9 in it</ul><p>caf&#233;";
    const char css[] = "li:contains(\"caf\xC3\xA9\")";
    tw_parser_options options = tw_parser_defaults();
    options.kernel = kernel;
    tw_document *document = NULL;
    tw_selector *selector = NULL;
    tw_query *query = NULL;
    tw_nodes found = {NULL, 0};
    if (tw_parse(html, strlen(html), &options, &document) == TW_OK &&
        tw_selector_compile(css, strlen(css), NULL, &selector, NULL) == TW_OK)
        query = tw_query_new(selector, NULL);
    if (query) {
        tw_query_use(query, document);
        tw_query_all(query, tw_document_root(document), &found);
    }
    tw_query_free(query);
    tw_selector_free(selector);
    tw_document_free(document);
    return found.count;
}

int main(void)
{
    for (int i = TW_KERNEL_AUTO; i < TW_KERNEL_COUNT; i++) {
        tw_kernel kernel = (tw_kernel)i;
        if (tw_kernel_available(kernel) && count_items(kernel) != 2) {
            fprintf(stderr, "wrong result with the kernel %s\n", tw_kernel_name(kernel));
            return 1;
        }
    }
    printf("tagwise %s (kernel: %s)\n", TW_VERSION, tw_kernel_name(tw_kernel_default()));
    return 0;
}
