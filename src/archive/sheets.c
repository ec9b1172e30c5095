#include "archive/sheets.h"

#include "base/buffer.h"
#include "base/search.h"
#include "tagwise/archive.h"

/* What follows `opener` up to `closer`; empty if there is no `opener`. */
static tw_string text_after(tw_string text, const char *opener, char closer)
{
    size_t start = tw_min(tw_find_text(text, 0, opener) + strlen(opener), text.len);
    tw_string found = tw_between(text, start, text.len);
    tw_cut_at(&found, closer);
    return found;
}

bool tw_next_listed_sheet(tw_string frame, size_t *at, tw_listed_sheet *sheet)
{
    while ((*at = tw_find_text(frame, *at, "<x:excelworksheet>")) < frame.len) {
        size_t start = *at;
        *at = tw_find_text(frame, start, "</x:excelworksheet>");
        tw_string entry = tw_between(frame, start, *at);
        sheet->name = text_after(entry, "<x:name>", '<');
        sheet->href = text_after(entry, "<x:worksheetsource href=\"", '"');
        if (sheet->href.len > 0)
            return true;
    }
    return false;
}

bool tw_workbook_frame_warning(tw_string text, tw_buffer *out)
{
    enum { HEAD_BYTES = 1024, LONGEST_NAME = 1024 };
    if (TW_LIKELY(!tw_has_at(text, 0, TW_LITERAL("<html xmlns:"))))
        return false;
    tw_string head = {text.data, tw_min(text.len, HEAD_BYTES)};
    size_t at = 0;
    tw_listed_sheet first;
    if (tw_find_text(head, 0, "\"excel workbook frameset\"") == head.len ||
        !tw_next_listed_sheet(text, &at, &first) || first.href.len > LONGEST_NAME)
        return false;
    tw_put_text(out, "it is only the frame of an Excel workbook; read its sheets, which are ");
    for (size_t i = 0; i < first.href.len; i++) {
        bool is_space = tw_stands_at(first.href, i, "%20");
        tw_put_byte(out,
                    is_space || (unsigned char)first.href.data[i] < ' ' ? ' ' : first.href.data[i]);
        i += is_space ? 2 : 0;
    }
    tw_put_text(out, " and the files like it");
    return true;
}
