/* From any file to UTF-8: plain or gzipped, in any encoding, whole or as a stream.
 *
 *     tw_input *input = tw_input_new(NULL);
 *     tw_chunk page;
 *     if (tw_input_open(input, path) == TW_OK && tw_input_read_all(input, &page) == TW_OK)
 *         ... page.text ...
 *     else
 *         puts(tw_input_error(input));
 *     tw_input_free(input);
 *
 * Input that declares no encoding is UTF-8 if it is valid as such, and otherwise windows-1252.
 * The text has no byte order mark, so give the tokenizer or parser the option keep_bom. */
#ifndef TAGWISE_IO_INPUT_H
#define TAGWISE_IO_INPUT_H

#include "../sniff.h"

struct stat;
typedef struct tw_input tw_input;

/* Start from {0}. */
typedef struct tw_input_options {
    tw_encoding encoding; /* from the user or an HTTP header; only a byte order mark beats it */
    bool scripting;       /* as for the sniffer */
    bool plain_text;      /* the input is not markup, so nothing in it declares an encoding */
    /* tw_input_read_all() fails with TW_LIMIT if the bytes, after gzip, or the text are longer.
     * 0 means no limit. */
    uint64_t max_bytes;
    /* Unless this is set, any read fails with TW_LIMIT once gzip data has inflated to over 256 MiB
     * plus 200 times its size. */
    bool trust_gzip;
} tw_input_options;

/* Its strings are valid until the next call that opens or reads. */
typedef struct tw_chunk {
    /* UTF-8 that ends between characters. If the input is in UTF-8, these are the original bytes,
     * not a copy, and may be ill-formed: the tokenizer replaces what is. */
    tw_string text;
    /* The bytes as saved, after gzip and after the byte order mark. In a stream, a character of
     * another encoding may begin in one chunk's bytes and be in the next one's text. */
    tw_string original;
    bool is_last;
} tw_chunk;

/* Why the text may not be what its author meant. It is worth telling the user. */
typedef enum tw_doubt {
    TW_DOUBT_NONE,
    TW_DOUBT_UNDECLARED, /* no encoding is declared and it is not UTF-8, so it is windows-1252 */
    TW_DOUBT_MALFORMED,  /* it is read as UTF-8, and some of it is not */
    TW_DOUBT_LOOKS_UTF8, /* it declares another encoding, but is valid UTF-8 and not all ASCII */
    TW_DOUBT_REPLACED,   /* it declares an encoding that the standard reads as a single U+FFFD */
    TW_DOUBT_LOOKS_WIDE  /* it begins like UTF-16 with no byte order mark, or like UTF-32 */
} tw_doubt;

typedef struct tw_input_info {
    /* Final once the whole input, or a chunk that is not all ASCII, has been read. Until then, the
     * best answer so far. */
    tw_encoding encoding;
    tw_evidence evidence;
    tw_string bom; /* the byte order mark as saved; empty if there is none */
    bool gzipped;
    tw_doubt doubt;
    uint64_t doubt_offset; /* of the first byte that gave cause, counted as `original` is */
    bool is_gzip_bomb;     /* that is why a read gave TW_LIMIT */
} tw_input_info;

/* `options` is copied; NULL means {0}. Returns NULL if memory runs out. One object reads any
 * number of files in turn, and keeps its memory between them. */
TW_API tw_input *tw_input_new(const tw_input_options *options);

/* Accepts NULL. */
TW_API void tw_input_free(tw_input *input);

/* Starts on a file, closing the one before. Returns TW_OK or TW_IO_ERROR. */
TW_API tw_status tw_input_open(tw_input *input, const char *path);

/* Starts on an open descriptor, which stays the caller's to close. */
TW_API void tw_input_open_descriptor(tw_input *input, int descriptor);

/* Reads everything as one chunk. It must be the first read since opening. Returns TW_OK,
 * TW_NO_MEMORY, TW_LIMIT or TW_IO_ERROR, which includes truncated or damaged gzip data and an
 * encoding that is not supported. */
TW_API tw_status tw_input_read_all(tw_input *input, tw_chunk *chunk);

/* Reads the next chunk, which may be empty, in bounded memory. Fails as tw_input_read_all().
 *
 * ASCII is passed on as it comes. If the encoding is still open at the first other byte, up to
 * TW_INPUT_LOOKAHEAD more bytes are read to settle it. */
TW_API tw_status tw_input_read(tw_input *input, tw_chunk *chunk);

enum { TW_INPUT_LOOKAHEAD = 1 << 20 };

/* What is known of the current input. The pointer is valid as long as `input`. */
TW_API const tw_input_info *tw_input_describe(const tw_input *input);

/* What fstat() said when the input was opened, or NULL unless it is a regular file. The pointer is
 * valid as long as `input`. */
TW_API const struct stat *tw_input_file(const tw_input *input);

/* The cause of the last failure in words, such as "the gzip data is cut short". */
TW_API const char *tw_input_error(const tw_input *input);

#endif
