/* Our side of `decode` and `escape`, which take each whole page as their text. */
#include "../side.h"

#include <tagwise/entities.h>

EXPORT job run_tagwise_decode;
EXPORT job run_tagwise_escape;

typedef tw_status converter(const char *text, size_t len, tw_context context, tw_buffer *out);

static bool convert_pages(converter *convert, const task *work, tally *out)
{
    tw_buffer text = {0};
    bool ok = true;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        text.len = 0;
        ok = convert(work->pages[p].data, work->pages[p].len, TW_IN_TEXT, &text) == TW_OK;
        out->bytes += text.len;
    }
    tw_buffer_free(&text);
    return ok;
}

bool run_tagwise_decode(const task *work, tally *out)
{
    return convert_pages(tw_decode, work, out);
}

bool run_tagwise_escape(const task *work, tally *out)
{
    return convert_pages(tw_escape, work, out);
}
