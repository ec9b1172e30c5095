/* What every part of tagwise shares: statuses, strings, memory and source positions.
 *
 * The library takes and gives UTF-8. It has no mutable global state and never prints or aborts.
 * Separate objects may be used from separate threads. */
#ifndef TAGWISE_BASE_H
#define TAGWISE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TW_VERSION "0.3.0"

#ifdef __cplusplus
#define TW_API extern "C" __attribute__((visibility("default")))
#else
#define TW_API __attribute__((visibility("default")))
#endif

/* The TW_VERSION of the library that is running, which may be newer than these headers. */
TW_API const char *tw_version(void);

/* Why a call failed. Malformed HTML is never a failure: see errors.h. */
typedef enum tw_status {
    TW_OK,
    TW_NO_MEMORY,        /* the allocator returned NULL */
    TW_LIMIT,            /* the input is past a limit set in the options */
    TW_INVALID_ARGUMENT, /* the call broke a rule that its comment states */
    TW_STOPPED,          /* a callback asked to stop */
    TW_IO_ERROR,         /* libtagwise-io only: a read or a write failed */
    TW_REFUSED           /* an edit was not made, because its result would have been wrong */
} tw_status;

/* A short static message for a status, such as "out of memory". */
TW_API const char *tw_status_message(tw_status status);

/* Borrowed bytes. They are not terminated and may contain NUL. Print with "%.*s". */
typedef struct tw_string {
    const char *data;
    size_t len;
} tw_string;

/* Whether `string` holds exactly the bytes of the terminated `text`. */
TW_API bool tw_string_is(tw_string string, const char *text);

/* Where memory comes from. Wherever an allocator is asked for, NULL means the C library's.
 * It must outlive the objects that use it. */
typedef struct tw_allocator {
    /* As realloc: `block` may be NULL, and is left alone on failure. `size` is never 0. */
    void *(*reallocate)(void *context, void *block, size_t size);
    /* As free, but `block` is never NULL. */
    void (*release)(void *context, void *block);
    void *context;
} tw_allocator;

/* Growing output, not terminated. Start from {0} or {.allocator = ...}; calls append to it.
 * Set `len` to 0 to reuse it. Once an append has failed, `status` stays TW_NO_MEMORY and the
 * contents are incomplete, so one check at the end is enough. */
typedef struct tw_buffer {
    char *data;
    size_t len;
    size_t capacity;
    const tw_allocator *allocator;
    tw_status status;
} tw_buffer;

/* Makes room for `extra` bytes after `len`. Returns the buffer's status. */
TW_API tw_status tw_buffer_reserve(tw_buffer *buffer, size_t extra);

/* Appends bytes that lie outside the buffer. Returns the buffer's status. */
TW_API tw_status tw_buffer_append(tw_buffer *buffer, const void *bytes, size_t len);

/* Frees the contents and leaves an empty buffer with the same allocator. */
TW_API void tw_buffer_free(tw_buffer *buffer);

/* Byte offsets from the start of the input; `end` is exclusive. */
typedef struct tw_span {
    uint64_t start;
    uint64_t end;
} tw_span;

/* Lines and columns start at 1. Columns count code points; LF, CR and CRLF are one break each.
 * A byte order mark takes no column, and every byte of a character has that character's. */
typedef struct tw_position {
    uint64_t offset;
    uint64_t line;
    uint64_t column;
} tw_position;

/* The position of `offset` in `text`; an offset past the end means the end. Counting resumes from
 * `known`, an earlier result for the same text, so that asking in order is linear overall.
 * `known` may be NULL, and is ignored if it lies after `offset`. */
TW_API tw_position tw_locate(tw_string text, uint64_t offset, const tw_position *known);

/* For finding the positions of offsets that come in any order. Start from {.text = ...}, with
 * `checkpoints.allocator` set if it is not to be the C library's. */
typedef struct tw_line_index {
    tw_string text;
    tw_position last, furthest;       /* earlier answers */
    tw_buffer checkpoints;            /* free it with tw_buffer_free() */
    const struct tw_scanner *scanner; /* private; chosen once a look-up is far enough */
} tw_line_index;

/* As tw_locate(), in constant time after one pass over the text up to `offset`. It cannot fail: if
 * memory runs out, it is only slower. */
TW_API tw_position tw_line_index_locate(tw_line_index *index, uint64_t offset);

#endif
