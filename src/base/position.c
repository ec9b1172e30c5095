#include "base/position.h"

#include "base/utf8.h"

/* A CR counts unless an LF follows. `text[len]` must be readable. */
static uint64_t count_breaks(const char *text, size_t len)
{
    enum { STRIDE = 128 }; /* fixed, with a sum that fits a byte, so that compilers vectorize it */
    uint64_t breaks = 0;
    size_t i = 0;
    for (; len - i >= STRIDE; i += STRIDE) {
        const char *part = text + i;
        uint8_t in_part = 0;
        for (size_t k = 0; k < STRIDE; k++)
            in_part += (part[k] == '\n') | ((part[k] == '\r') & (part[k + 1] != '\n'));
        breaks += in_part;
    }
    for (; i < len; i++)
        breaks += (text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n'));
    return breaks;
}

/* An ill-formed sequence counts as the one U+FFFD that it becomes. */
static uint64_t count_code_points(const char *text, size_t len)
{
    uint64_t count = 0;
    for (size_t i = 0; i < len;) {
        if (len - i >= 8 && (tw_load64(text + i) & 0x8080808080808080) == 0) {
            i += 8;
            count += 8;
        } else {
            i += tw_utf8_decode(text + i, len - i).len;
            count++;
        }
    }
    return count;
}

void tw_position_advance(tw_position *position, tw_string rest, size_t len)
{
    position->offset += len;
    const char *text = rest.data;
    if (len > 0 && len < rest.len && text[len - 1] == '\r' && text[len] == '\n')
        len--; /* the LF of a CRLF stands where the CR does */
    if (len == 0)
        return;

    bool ends_line = text[len - 1] == '\n' || text[len - 1] == '\r';
    uint64_t breaks = count_breaks(text, len - 1) + ends_line;
    size_t line_start = 0;
    if (breaks > 0) {
        line_start = len;
        while (text[line_start - 1] != '\n' && text[line_start - 1] != '\r')
            line_start--;
        position->line += breaks;
        position->column = 1;
    }
    position->column += count_code_points(text + line_start, len - line_start);
}

tw_position tw_locate(tw_string text, uint64_t offset, const tw_position *known)
{
    size_t target = offset < text.len ? (size_t)offset : text.len;
    bool usable = known && known->line > 0 && known->offset <= target;
    tw_position position = usable ? *known : TW_FIRST_POSITION;
    size_t from = tw_utf8_start(text, (size_t)position.offset);
    size_t to = tw_utf8_start(text, target);
    if (from == 0 && to >= TW_BOM_BYTES && memcmp(text.data, TW_BOM, TW_BOM_BYTES) == 0)
        from = TW_BOM_BYTES; /* editors do not count it as a column */
    if (to > from)
        tw_position_advance(&position, (tw_string){text.data + from, text.len - from}, to - from);
    position.offset = target;
    return position;
}
