/* Telling MHTML from a page by its MIME headers. */
#include "tagwise/archive.h"

#include "base/bytes.h"
#include "base/search.h"
#include "base/utf8.h"

/* The headers hold little but a title and an address. */
enum { MOST_HEADER_BYTES = 16384 };

bool tw_path_is_archive(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && tw_is_listed(tw_string_of(extension), ".mhtml .mht");
}

/* Whether `text` begins with `prefix`, or ends before that is known. */
static bool may_begin_with(tw_string text, const char *prefix)
{
    size_t len = tw_min(text.len, strlen(prefix));
    return tw_equal_ignoring_case((tw_string){text.data, len}, (tw_string){prefix, len});
}

static bool may_begin_with_header(tw_string text)
{
    static const char names[][16] = {"mime-version:", "from:",       "subject:", "date:",
                                     "content-",      "message-id:", "x-",       "snapshot-"};
    for (size_t i = 0; i < TW_COUNT_OF(names); i++)
        if (may_begin_with(text, names[i]))
            return true;
    return false;
}

/* A line that is no header does not end them, since Chromium has written titles of several lines.
 */
static tw_archive_answer read_headers(tw_string head, size_t *start)
{
    bool has_version = false, is_html = false;
    for (size_t at = *start, end; (end = tw_find_text(head, at, "\n")) < head.len; at = end + 1) {
        tw_string line = tw_between(head, at, end);
        if (line.len == 0 || tw_string_is(line, "\r"))
            return has_version && is_html ? TW_ARCHIVE : TW_NOT_ARCHIVE;
        has_version |= tw_stands_at(line, 0, "mime-version:");
        if (!tw_stands_at(line, 0, "content-type:"))
            continue;
        size_t type = tw_skip_spaces(head, at + strlen("content-type:"));
        is_html = tw_stands_at(head, type, "text/html");
        if (tw_stands_at(head, type, "multipart/")) {
            *start = at;
            return TW_ARCHIVE;
        }
    }
    return head.len < MOST_HEADER_BYTES ? TW_ARCHIVE_UNKNOWN : TW_NOT_ARCHIVE;
}

tw_archive_answer tw_archive_sniff(tw_string bytes, size_t *start)
{
    if (TW_LIKELY(tw_byte_at(bytes, 0) == '<'))
        return TW_NOT_ARCHIVE;
    tw_string head = {bytes.data, tw_min(bytes.len, MOST_HEADER_BYTES)};
    size_t bom = may_begin_with(head, TW_BOM) ? tw_min(head.len, TW_BOM_BYTES) : 0;
    *start = tw_skip_spaces(head, bom);
    return may_begin_with_header(tw_after(head, *start)) ? read_headers(head, start)
                                                         : TW_NOT_ARCHIVE;
}
