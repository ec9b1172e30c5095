/* Input for tables that is not a whole HTML page. */
#include "base/search.h"
#include "tables/extract.h"

bool tw_begins_with_table_part(tw_string text)
{
    size_t start = tw_skip_spaces(text, 0);
    while (tw_stands_at(text, start, "<!--"))
        start = tw_skip_spaces(text, tw_find_text(text, start, "-->") + 3);
    if (tw_byte_at(text, start) != '<')
        return false;
    tw_string name = tw_word_at(text, start + 1);
    size_t end = start + 1 + name.len;
    return tw_is_listed(name, "tr td th tbody thead tfoot caption col colgroup") &&
           (end == text.len || tw_is_one_of(text.data[end], ">/ \t\n\f\r"));
}

static bool header_mentions(tw_string text, const char *words)
{
    for (size_t at = 0; at < text.len; at++)
        if (tw_stands_at(text, at, words))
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
    if (tw_stands_at(header, prolog, "<Workbook") || tw_stands_at(header, prolog, "<ss:Workbook"))
        return "an XML spreadsheet, which Excel opens as it is";
    bool starts_with_field = header.len > 0 && tw_is_alpha(header.data[0]);
    if (starts_with_field && header_mentions(header, "MIME-Version:") &&
        (header_mentions(header, "\nContent-Transfer-Encoding: quoted-printable") ||
         header_mentions(header, "\nContent-Transfer-Encoding: base64")))
        return "a web archive (MHTML) or an email; open it and save it as HTML";
    return NULL;
}
