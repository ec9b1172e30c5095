/* Applying a rewriter's changes to the bytes that its text was decoded from. Only new text is
 * encoded; the rest is copied. The conversions are the caller's: ICU's in io/patch.c, and Python's
 * codecs in the module. */
#ifndef TW_REWRITE_PATCHER_H
#define TW_REWRITE_PATCHER_H

#include "tagwise/rewrite.h"
#include "tagwise/sniff.h"

/* None of these is called for UTF-8. A status other than TW_OK fails the patch. */
typedef struct tw_patch_codec {
    /* As tw_offset_map_advance() and then tw_offset_map_follows_malformed(), in io/convert.h. */
    tw_status (*advance)(void *context, tw_string original, size_t text_len, size_t *original_len,
                         bool *follows_malformed);
    /* As tw_encode(). */
    tw_status (*encode)(void *context, tw_string text, tw_buffer *out, size_t *lacking);
    /* Appends the UTF-8 for what `encode` made. */
    tw_status (*decode)(void *context, tw_string bytes, tw_buffer *out);
} tw_patch_codec;

/* An escape sequence of ISO-2022-JP, which chooses a character set. */
enum { TW_SHIFT_LEN = 3 };
typedef struct tw_shift {
    char bytes[TW_SHIFT_LEN];
} tw_shift;

typedef struct tw_shift_states {
    tw_shift input;   /* in force at the place reached in the input */
    tw_shift output;  /* in force after the bytes written */
    tw_shift waiting; /* ended the last bytes, and is held back: two in a row are an error */
    bool is_waiting;
    bool is_input_unknown;
} tw_shift_states;

typedef struct tw_patch_progress {
    tw_status status;
    tw_encoding encoding;
    const char *refusal; /* with TW_INVALID_ARGUMENT: words to follow "it is in ENCODING, " */
    uint64_t offset;     /* in the text */
    bool has_begun;
    bool wrote_non_ascii;
    bool at_seam;         /* the next bytes did not follow the last in the input */
    bool after_malformed; /* the output ends in bytes that may begin a character */
    tw_shift_states shifts;
} tw_patch_progress;

/* Set `codec` and `context`, leave the rest zero, and call tw_patch_reset(). */
typedef struct tw_patch {
    const tw_patch_codec *codec;
    void *context;
    tw_patch_progress at;
    tw_buffer held; /* of the input, from the place reached */
    tw_string rest; /* the same with the current chunk */
    tw_buffer encoded;
    tw_buffer decoded;
} tw_patch;

typedef struct tw_patch_chunk {
    tw_encoding encoding; /* it may change while all that has been read is ASCII */
    tw_string bom;
    tw_string original; /* after the byte order mark */
    bool looks_wide;
    bool is_last;
} tw_patch_chunk;

/* Starts another file. It clears a failure. */
void tw_patch_reset(tw_patch *patch);

/* As tw_patcher_apply(), in io/patch.h. */
tw_status tw_patch_apply(tw_patch *patch, const tw_patch_chunk *chunk, tw_changes changes,
                         tw_buffer *out);

void tw_patch_free(tw_patch *patch);

#endif
