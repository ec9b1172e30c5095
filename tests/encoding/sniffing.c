#include "sniffing.h"

#include "base/compiler.h"

void check_same_answer(tw_sniffed actual, tw_sniffed expected, tw_string page)
{
    if (actual.encoding != expected.encoding)
        print_bytes("page", page);
    assert_int_equal(actual.encoding, expected.encoding);
    assert_int_equal(actual.evidence, expected.evidence);
    assert_int_equal(actual.bom_len, expected.bom_len);
}

tw_sniffed sniff_in_chunks(tw_sniffer *sniffer, tw_string page, size_t chunk_len)
{
    tw_sniffed result = {0};
    tw_sniffer_reset(sniffer);
    size_t at = 0;
    do {
        tw_sniffed before = result;
        size_t len = tw_min(chunk_len, page.len - at);
        bool is_last = at + len == page.len;
        assert_int_equal(tw_sniffer_feed(sniffer, page.data + at, len, is_last, &result), TW_OK);
        if (before.certain)
            check_same_answer(result, before, page);
        at += len;
    } while (at < page.len);
    assert_true(result.certain);
    return result;
}
