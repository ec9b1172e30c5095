/* The sniffer's answer depends on the bytes alone, and follows the order of evidence. */
#include "base/ascii.h"
#include "fuzz/fuzz.h"
#include "sniffing.h"

static void check_evidence(tw_sniffed found, tw_string page, tw_encoding given)
{
    bool is_marked_16 = page.len >= 2 && (memcmp(page.data, "\xFE\xFF", 2) == 0 ||
                                          memcmp(page.data, "\xFF\xFE", 2) == 0);
    bool is_marked_8 = page.len >= 3 && memcmp(page.data, "\xEF\xBB\xBF", 3) == 0;
    assert_int_equal(found.bom_len, 2 * is_marked_16 + 3 * is_marked_8);
    assert_int_equal(found.evidence == TW_EVIDENCE_BOM, found.bom_len > 0);
    assert_int_equal(found.evidence == TW_EVIDENCE_CALLER, given && found.bom_len == 0);
    assert_int_equal(found.evidence == TW_EVIDENCE_NONE, found.encoding == TW_ENCODING_NONE);
    const char *name = tw_encoding_name(found.encoding);
    assert_int_equal(tw_encoding_from_label(name, strlen(name)), found.encoding);
    /* A page that could be read as ASCII is in none of these, whatever it says. */
    if (found.evidence == TW_EVIDENCE_META)
        assert_true(found.encoding != TW_ENCODING_UTF_16BE &&
                    found.encoding != TW_ENCODING_UTF_16LE &&
                    found.encoding != TW_ENCODING_X_USER_DEFINED);
}

/* As from a pipe: the end is known only after the last byte. */
static tw_sniffed sniff_with_late_end(tw_sniffer *sniffer, tw_string page)
{
    tw_sniffed found;
    tw_sniffer_reset(sniffer);
    assert_int_equal(tw_sniffer_feed(sniffer, "", 0, false, &found), TW_OK);
    assert_int_equal(tw_sniffer_feed(sniffer, page.data, page.len, false, &found), TW_OK);
    assert_int_equal(tw_sniffer_feed(sniffer, "", 0, true, &found), TW_OK);
    assert_true(found.certain);
    return found;
}

void check_case(fuzz_case *fuzz)
{
    tw_string page = fuzz->input;
    tw_sniffer_options options = {.scripting = random_below(&fuzz->random, 2)};
    if (random_below(&fuzz->random, 16) == 0)
        options.encoding = (tw_encoding)random_below(&fuzz->random, TW_ENCODING_COUNT);
    tw_sniffer *sniffer = tw_sniffer_new(&options);
    tw_sniffed whole = sniff_in_chunks(sniffer, page, SIZE_MAX);
    check_evidence(whole, page, options.encoding);
    size_t chunk_len = random_chunk_len(&fuzz->random, page);
    check_same_answer(sniff_in_chunks(sniffer, page, chunk_len), whole, page);
    check_same_answer(sniff_with_late_end(sniffer, page), whole, page);
    tw_sniffer_free(sniffer);

    assert_in_range(tw_encoding_from_label(page.data, page.len), 0, TW_ENCODING_COUNT - 1);
}
