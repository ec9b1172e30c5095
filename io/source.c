/* zlib's gzread() is not used because it waits for a full buffer, which stalls a slow pipe, costs
 * every plain file an allocation and a copy, and ignores whatever follows the last member. */
#include "source.h"

#include "base/buffer.h"
#include "tagwise/io/output.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW_BITS = 16 + MAX_WBITS, /* zlib's way to ask for a gzip wrapper */
    ZLIB_MEMORY_LEVEL = 8,             /* its default */
    BLOCK_BYTES = 1 << 16,
    MOST_AT_ONCE = 1 << 30 /* zlib counts in 32 bits */
};

struct tw_inflater {
    z_stream stream;
    tw_buffer compressed;
    size_t used;
    bool between_members;
};

void tw_source_start(tw_source *source, int descriptor)
{
    *source = (tw_source){.descriptor = descriptor, .inflater = source->inflater};
    if (fstat(descriptor, &source->file) == 0 && S_ISREG(source->file.st_mode))
        source->size = (uint64_t)source->file.st_size;
}

void tw_source_free(tw_source *source)
{
    if (!source->inflater)
        return;
    inflateEnd(&source->inflater->stream);
    tw_buffer_free(&source->inflater->compressed);
    free(source->inflater);
}

static tw_status receive(tw_source *source, size_t most, tw_buffer *out)
{
    if (tw_buffer_reserve(out, most) != TW_OK)
        return out->status;
    ssize_t len;
    while ((len = read(source->descriptor, out->data + out->len, most)) < 0) {
        if (errno == EAGAIN) { /* another program left the descriptor non-blocking */
            poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            source->error_number = errno;
            return TW_IO_ERROR;
        }
    }
    out->len += (size_t)len;
    source->received += (size_t)len;
    source->drained = len == 0 || ((size_t)len < most && source->received == source->size);
    return TW_OK;
}

static tw_status start_inflating(tw_source *source, tw_string first_bytes)
{
    if (!source->inflater) {
        struct tw_inflater *made = calloc(1, sizeof *made);
        if (!made || inflateInit2(&made->stream, GZIP_WINDOW_BITS) != Z_OK) {
            free(made);
            return TW_NO_MEMORY;
        }
        source->inflater = made;
    }
    struct tw_inflater *inflater = source->inflater;
    source->gzipped = true;
    inflater->between_members = true;
    inflater->used = inflater->compressed.len = 0;
    inflater->compressed.status = TW_OK;
    return tw_buffer_append(&inflater->compressed, first_bytes.data, first_bytes.len);
}

static tw_status fail(tw_source *source, const char *fault)
{
    source->fault = fault;
    return TW_IO_ERROR;
}

/* Inflates from the compressed bytes at hand, into room already made. */
static tw_status inflate_some(tw_source *source, size_t most, tw_buffer *out)
{
    struct tw_inflater *inflater = source->inflater;
    const tw_buffer *compressed = &inflater->compressed;
    if (inflater->between_members) {
        /* Archivers pad with zeros. */
        while (inflater->used < compressed->len && compressed->data[inflater->used] == '\0')
            inflater->used++;
        if (inflater->used == compressed->len)
            return TW_OK;
        inflateReset(&inflater->stream);
    }
    z_stream *stream = &inflater->stream;
    stream->next_in = (const Bytef *)compressed->data + inflater->used;
    stream->avail_in = (uInt)(compressed->len - inflater->used);
    stream->next_out = (Bytef *)out->data + out->len;
    stream->avail_out = (uInt)most;
    int result = inflate(stream, Z_NO_FLUSH);
    source->unpacked += compressed->len - stream->avail_in - inflater->used;
    inflater->used = compressed->len - stream->avail_in;
    out->len += most - stream->avail_out;
    inflater->between_members = result == Z_STREAM_END;

    if (result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR)
        return TW_OK;
    return result == Z_MEM_ERROR ? TW_NO_MEMORY : fail(source, "the gzip data is damaged");
}

static tw_status read_inflated(tw_source *source, size_t most, tw_buffer *out)
{
    struct tw_inflater *inflater = source->inflater;
    size_t before = out->len;
    tw_status status = tw_buffer_reserve(out, most);
    while (status == TW_OK) {
        status = inflate_some(source, most, out);
        bool starved = inflater->used == inflater->compressed.len;
        source->ended = starved && source->drained && inflater->between_members;
        if (status != TW_OK || out->len > before || source->ended)
            break;
        if (starved && source->drained)
            return fail(source, "the gzip data is cut short");
        if (starved) {
            inflater->used = inflater->compressed.len = 0;
            status = receive(source, BLOCK_BYTES, &inflater->compressed);
        }
    }
    return status;
}

tw_status tw_source_read(tw_source *source, size_t most, tw_buffer *out)
{
    most = tw_min(most, MOST_AT_ONCE);
    if (source->gzipped)
        return read_inflated(source, most, out);

    bool is_first = source->received == 0;
    size_t before = out->len;
    tw_status status = receive(source, most, out);
    if (status == TW_OK && is_first && source->received == 1 && !source->drained)
        status = receive(source, most - 1, out);
    if (status != TW_OK)
        return status;

    tw_string got = {out->data + before, out->len - before};
    if (is_first && got.len >= 2 && memcmp(got.data, "\x1F\x8B", 2) == 0) {
        out->len = before;
        status = start_inflating(source, got);
        return status == TW_OK ? read_inflated(source, most, out) : status;
    }
    source->ended = source->drained;
    return TW_OK;
}

tw_status tw_gzip(const void *bytes, size_t len, tw_buffer *out)
{
    z_stream stream = {.next_in = bytes};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     ZLIB_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        out->status = TW_NO_MEMORY;
        return out->status;
    }
    for (int result = Z_OK; result == Z_OK && tw_buffer_room(out, BLOCK_BYTES);) {
        size_t offered = tw_min(len, MOST_AT_ONCE);
        stream.avail_in = (uInt)offered;
        stream.next_out = (Bytef *)out->data + out->len;
        stream.avail_out = BLOCK_BYTES;
        result = deflate(&stream, offered == len ? Z_FINISH : Z_NO_FLUSH);
        len -= offered - stream.avail_in;
        out->len += BLOCK_BYTES - stream.avail_out;
    }
    deflateEnd(&stream);
    return out->status;
}
