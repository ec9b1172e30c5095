#include "line_index.h"

#include "base/utf8.h"

enum { STEP = 1024 };

/* If memory runs out, there are fewer marks and the answers are only slower. */
static void extend_marks(cli_line_index *index, size_t wanted)
{
    tw_string text = index->text;
    while (index->marks.count < wanted && TW_ARRAY_RESERVE(NULL, &index->marks, 1)) {
        size_t count = index->marks.count++;
        size_t offset = count * STEP;
        for (int i = 1; i < TW_UTF8_MAX && count > 0 && offset < text.len; i++)
            offset += tw_utf8_is_continuation(text.data[offset]);
        tw_position *marks = index->marks.items;
        marks[count] = tw_locate(text, offset, count > 0 ? &marks[count - 1] : NULL);
    }
}

tw_position cli_locate(cli_line_index *index, uint64_t offset)
{
    const tw_position *known = &index->last;
    if (offset < known->offset || offset - known->offset > STEP) {
        /* A mark may lie a little after its step, to stand between characters. */
        size_t wanted = (size_t)(offset < TW_UTF8_MAX ? 0 : offset - TW_UTF8_MAX) / STEP + 1;
        extend_marks(index, wanted);
        size_t usable = tw_min(wanted, index->marks.count);
        known = usable > 0 ? &index->marks.items[usable - 1] : NULL;
    }
    index->last = tw_locate(index->text, offset, known);
    return index->last;
}

void cli_line_index_free(cli_line_index *index)
{
    tw_release(NULL, index->marks.items);
}
