/* Input for tables that is not a whole HTML page. */
#include "base/ascii.h"
#include "base/microsyntax.h"
#include "tables/finder.h"

bool tw_begins_with_table_part(tw_string text)
{
    static const char *const parts[] = {"<tr",    "<td",      "<th",  "<tbody",   "<thead",
                                        "<tfoot", "<caption", "<col", "<colgroup"};
    enum { LONGEST = sizeof "<colgroup" };
    size_t start = tw_leading_spaces(text);
    tw_string opening = {text.data + start, 0};
    while (opening.len < tw_min(text.len - start, LONGEST) && opening.data[opening.len] != '>' &&
           opening.data[opening.len] != '/' && !tw_is_space(opening.data[opening.len]))
        opening.len++;
    for (size_t i = 0; i < TW_COUNT_OF(parts); i++)
        if (tw_equal_ignoring_case(opening, tw_string_of(parts[i])))
            return true;
    return false;
}

static bool header_mentions(tw_string text, const char *words)
{
    tw_string wanted = tw_string_of(words);
    for (size_t at = 0; at + wanted.len <= text.len; at++)
        if (tw_equal_ignoring_case((tw_string){text.data + at, wanted.len}, wanted))
            return true;
    return false;
}

const char *tw_other_table_format(tw_string original, tw_string text)
{
    enum { HEADER_BYTES = 4096 };
    static const char *const signatures[] = {"PK\3\4", "\xD0\xCF\x11\xE0"};
    for (size_t i = 0; original.len >= 4 && i < TW_COUNT_OF(signatures); i++)
        if (memcmp(original.data, signatures[i], 4) == 0)
            return "a real workbook or another binary document";

    tw_string header = {text.data, tw_min(text.len, HEADER_BYTES)};
    size_t prolog = 0; /* what stands before the first start tag */
    while (prolog + 1 < header.len &&
           !(header.data[prolog] == '<' && tw_is_alpha(header.data[prolog + 1])))
        prolog++;
    tw_string first_tag = {header.data + prolog,
                           tw_min(header.len - prolog, strlen("<ss:Workbook"))};
    if (header_mentions(first_tag, "<Workbook") || header_mentions(first_tag, "<ss:Workbook"))
        return "an XML spreadsheet, which Excel opens as it is";
    bool starts_with_field = header.len > 0 && tw_is_alpha(header.data[0]);
    if (starts_with_field && header_mentions(header, "MIME-Version:") &&
        (header_mentions(header, "\nContent-Transfer-Encoding: quoted-printable") ||
         header_mentions(header, "\nContent-Transfer-Encoding: base64")))
        return "a web archive (MHTML) or an email; open it and save it as HTML";
    return NULL;
}
