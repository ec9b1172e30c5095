/* Which encoding some bytes are in, as the HTML standard decides it. Nothing is converted here:
 * see reader.h. */
#ifndef TAGWISE_SNIFF_H
#define TAGWISE_SNIFF_H

#include "base.h"

/* The encodings of the Encoding standard. */
#define TW_ENCODINGS(X)                                                                            \
    X(UTF_8, "UTF-8")                                                                              \
    X(IBM866, "IBM866")                                                                            \
    X(ISO_8859_2, "ISO-8859-2")                                                                    \
    X(ISO_8859_3, "ISO-8859-3")                                                                    \
    X(ISO_8859_4, "ISO-8859-4")                                                                    \
    X(ISO_8859_5, "ISO-8859-5")                                                                    \
    X(ISO_8859_6, "ISO-8859-6")                                                                    \
    X(ISO_8859_7, "ISO-8859-7")                                                                    \
    X(ISO_8859_8, "ISO-8859-8")                                                                    \
    X(ISO_8859_8_I, "ISO-8859-8-I")                                                                \
    X(ISO_8859_10, "ISO-8859-10")                                                                  \
    X(ISO_8859_13, "ISO-8859-13")                                                                  \
    X(ISO_8859_14, "ISO-8859-14")                                                                  \
    X(ISO_8859_15, "ISO-8859-15")                                                                  \
    X(ISO_8859_16, "ISO-8859-16")                                                                  \
    X(KOI8_R, "KOI8-R")                                                                            \
    X(KOI8_U, "KOI8-U")                                                                            \
    X(MACINTOSH, "macintosh")                                                                      \
    X(WINDOWS_874, "windows-874")                                                                  \
    X(WINDOWS_1250, "windows-1250")                                                                \
    X(WINDOWS_1251, "windows-1251")                                                                \
    X(WINDOWS_1252, "windows-1252")                                                                \
    X(WINDOWS_1253, "windows-1253")                                                                \
    X(WINDOWS_1254, "windows-1254")                                                                \
    X(WINDOWS_1255, "windows-1255")                                                                \
    X(WINDOWS_1256, "windows-1256")                                                                \
    X(WINDOWS_1257, "windows-1257")                                                                \
    X(WINDOWS_1258, "windows-1258")                                                                \
    X(X_MAC_CYRILLIC, "x-mac-cyrillic")                                                            \
    X(GBK, "GBK")                                                                                  \
    X(GB18030, "gb18030")                                                                          \
    X(BIG5, "Big5")                                                                                \
    X(EUC_JP, "EUC-JP")                                                                            \
    X(ISO_2022_JP, "ISO-2022-JP")                                                                  \
    X(SHIFT_JIS, "Shift_JIS")                                                                      \
    X(EUC_KR, "EUC-KR")                                                                            \
    X(REPLACEMENT, "replacement")                                                                  \
    X(UTF_16BE, "UTF-16BE")                                                                        \
    X(UTF_16LE, "UTF-16LE")                                                                        \
    X(X_USER_DEFINED, "x-user-defined")

typedef enum tw_encoding {
    TW_ENCODING_NONE,
#define TW_ENCODING_ENUMERATOR(id, name) TW_ENCODING_##id,
    TW_ENCODINGS(TW_ENCODING_ENUMERATOR)
#undef TW_ENCODING_ENUMERATOR
        TW_ENCODING_COUNT
} tw_encoding;

/* The encoding that one of the standard's labels names, or TW_ENCODING_NONE. Case and whitespace
 * around it do not matter. As in a browser, "latin1" and "ascii" mean windows-1252. */
TW_API tw_encoding tw_encoding_from_label(const char *label, size_t len);

/* The standard's static name, such as "Shift_JIS"; "" for TW_ENCODING_NONE. */
TW_API const char *tw_encoding_name(tw_encoding encoding);

/* What decided the encoding, weakest first. */
typedef enum tw_evidence {
    TW_EVIDENCE_NONE,
    TW_EVIDENCE_XML_DECLARATION,
    TW_EVIDENCE_META,
    TW_EVIDENCE_CALLER,
    TW_EVIDENCE_BOM
} tw_evidence;

typedef struct tw_sniffed {
    tw_encoding encoding; /* TW_ENCODING_NONE if nothing names one */
    tw_evidence evidence;
    size_t bom_len; /* 0, 2 or 3: bytes at the start that are not text */
    bool certain;   /* no later byte can change the answer */
} tw_sniffed;

typedef struct tw_sniffer tw_sniffer;

/* Start from {0}. */
typedef struct tw_sniffer_options {
    tw_encoding encoding; /* from the user or an HTTP header; only a byte order mark beats it */
    bool scripting;       /* `noscript` holds text, so a `meta` inside it is no element */
    const tw_allocator *allocator;
    bool xhtml; /* as for the tokenizer, and an XML declaration beats a `meta` */
} tw_sniffer_options;

/* `options` is copied; NULL means {0}. Returns NULL if memory runs out. */
TW_API tw_sniffer *tw_sniffer_new(const tw_sniffer_options *options);

/* Accepts NULL. */
TW_API void tw_sniffer_free(tw_sniffer *sniffer);

/* Starts another document with the same options and memory. */
TW_API void tw_sniffer_reset(tw_sniffer *sniffer);

/* Reads the next `len` bytes, which are borrowed for this call and may end anywhere, and sets
 * `*result` to the best answer so far. With `is_last` it is certain.
 *
 * The first `meta` element that declares an encoding counts wherever it stands. Text that only
 * looks like one, in a script or a textarea, counts within the first 1,024 bytes alone, and only
 * if there is no real one. Returns TW_OK, TW_NO_MEMORY or TW_LIMIT (a token of over 2 GiB). */
TW_API tw_status tw_sniffer_feed(tw_sniffer *sniffer, const char *bytes, size_t len, bool is_last,
                                 tw_sniffed *result);

#endif
