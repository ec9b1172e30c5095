/* What any table of a document depends on outside itself: style sheets and the `base`. */
#ifndef TW_TABLES_CACHE_H
#define TW_TABLES_CACHE_H

#include "tables/excel.h"
#include "text/styles.h"

struct tw_tables_cache {
    const tw_allocator *allocator;
    bool is_checked; /* against the document as it is now */
    bool is_filled;
    size_t nodes_seen;
    TW_ARRAY(tw_node) sources; /* every `style` and `base` among those, attached or not */
    uint64_t fingerprint;      /* of them, when it was filled */

    tw_styles styles;
    tw_excel_styles excel;
    tw_buffer base_href;
};

/* Makes it true of the document. Returns TW_OK or TW_NO_MEMORY. */
tw_status tw_tables_cache_fill(tw_tables_cache *cache, const tw_document *document);

#endif
