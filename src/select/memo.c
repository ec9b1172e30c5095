#include "select/query.h"

tw_memo_page *tw_memo_open_page(tw_query *query, tw_memo *memo, tw_node node)
{
    size_t index = node >> TW_MEMO_PAGE_BITS;
    if (index >= memo->pages.count) {
        size_t extra = index + 1 - memo->pages.count;
        if (!TW_ARRAY_RESERVE(query->allocator, &memo->pages, extra)) {
            query->status = TW_NO_MEMORY;
            return NULL;
        }
        while (memo->pages.count <= index)
            memo->pages.items[memo->pages.count++] = NULL;
    }
    if (!memo->pages.items[index])
        memo->pages.items[index] = tw_allocate(query->allocator, sizeof(tw_memo_page));
    tw_memo_page *page = memo->pages.items[index];
    if (page)
        *page = (tw_memo_page){.generation = memo->generation};
    else
        query->status = TW_NO_MEMORY;
    return page;
}

void tw_memo_free(tw_memo *memo, const tw_allocator *allocator)
{
    for (size_t i = 0; i < memo->pages.count; i++)
        tw_release(allocator, memo->pages.items[i]);
    tw_release(allocator, (void *)memo->pages.items);
}
