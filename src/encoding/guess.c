/* Guessing an encoding from a sample of a page's text, with the help of the caller's detector. */
#include "encoding/guess.h"

#include "base/bytes.h"
#include "base/search.h"
#include "base/utf8.h"

/* Detectors read a few MB a second, and are no more often right on a whole page than on this. */
enum { SAMPLE_BYTES = 4096 };
/* On fewer bytes than this, a detector's answer is chance. */
enum { SHORTEST_WORD = 4 };

/* Copies the stretches from a byte past ASCII to the next tag or line, with a space between them.
 * No character of any encoding holds a byte that ends a stretch. */
static size_t take_sample(tw_string bytes, char sample[SAMPLE_BYTES])
{
    size_t len = 0;
    for (size_t at = tw_ascii_prefix(bytes); at < bytes.len && len < SAMPLE_BYTES;) {
        char byte = bytes.data[at++];
        if (tw_is_one_of(byte, "<>\n")) {
            byte = ' ';
            at += tw_ascii_prefix(tw_after(bytes, at));
        }
        sample[len++] = byte;
    }
    return len;
}

typedef struct sample_counts {
    size_t well_formed, ill_formed; /* characters past ASCII, if it is read as UTF-8 */
    size_t high, clustered;         /* bytes past ASCII; those with a different one just before */
    size_t below_a0;                /* bytes from 80 to 9F */
} sample_counts;

/* A run of one byte is a rule or an indent, not a word. */
static bool follows_another(tw_string sample, size_t at, size_t distance)
{
    char before = tw_byte_at(sample, at - distance);
    return before & 0x80 && before != sample.data[at];
}

static sample_counts count_sample(tw_string sample)
{
    sample_counts counts = {0};
    for (size_t at = 0; at < sample.len;) {
        tw_utf8_char c = tw_utf8_decode(sample.data + at, sample.len - at);
        at += c.len;
        counts.well_formed += c.valid && c.len > 1;
        counts.ill_formed += !c.valid;
    }
    for (size_t at = 0; at < sample.len; at++) {
        bool is_high = sample.data[at] & 0x80;
        counts.high += is_high;
        counts.below_a0 += (sample.data[at] & 0xE0) == 0x80;
        counts.clustered +=
            is_high && (follows_another(sample, at, 1) || follows_another(sample, at, 2));
    }
    return counts;
}

/* Detectors mistake up to a quarter of short Western pages for another Latin encoding, so only
 * another script is believed. Some also call legacy text UTF-8, so that is decided here. */
static tw_encoding believed(const char *name, sample_counts counts)
{
    tw_string text = tw_string_of(name);
    if (tw_is_listed(text, "uhc"))
        return TW_ENCODING_EUC_KR;
    /* These two share most small letters. The rare one needs its own capitals as proof. */
    if (tw_is_listed(text, "mac-cyrillic maccyrillic"))
        return counts.below_a0 > 0 ? TW_ENCODING_X_MAC_CYRILLIC : TW_ENCODING_WINDOWS_1251;
    tw_encoding encoding = tw_encoding_from_label(text.data, text.len);
    bool is_another_script = tw_is_listed(
        tw_string_of(tw_encoding_name(encoding)),
        "ibm866 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 koi8-r koi8-u windows-874 windows-1251 "
        "windows-1253 windows-1255 windows-1256 gbk gb18030 big5 euc-jp shift_jis euc-kr");
    return is_another_script ? encoding : TW_ENCODING_NONE;
}

tw_status tw_guess_encoding(const tw_codecs *codecs, tw_string bytes, tw_encoding *encoding)
{
    char room[SAMPLE_BYTES];
    tw_string sample = {room, take_sample(bytes, room)};
    sample_counts counts = count_sample(sample);

    /* By chance, at most about one character in four of legacy text is well-formed UTF-8. Other
     * scripts write whole words past ASCII, and Latin text a letter here and there. */
    bool is_utf8 = counts.well_formed >= 3 * counts.ill_formed;
    bool has_words = counts.clustered >= SHORTEST_WORD && 2 * counts.clustered > counts.high;
    char name[TW_DETECTED_NAME_SIZE] = "";
    tw_status status = TW_OK;
    if (!is_utf8 && has_words && codecs->detect)
        status = codecs->detect(codecs->context, sample, name);
    *encoding = believed(name, counts);
    if (*encoding == TW_ENCODING_NONE)
        *encoding =
            counts.well_formed >= counts.ill_formed ? TW_ENCODING_UTF_8 : TW_ENCODING_WINDOWS_1252;
    return status;
}
