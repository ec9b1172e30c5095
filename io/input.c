#include "tagwise/io/input.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/bytes.h"
#include "base/utf8.h"
#include "encoding/wide.h"
#include "source.h"
#include "tagwise/io/convert.h"
#include "tagwise/io/memory.h"
#include "tagwise/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 17, LONGEST_BOM = 3, NO_DESCRIPTOR = -1 };

/* Pages shrink 5 to 50 times, and deflate can do 1,032. */
enum { FREE_INFLATED_MIB = 256, MOST_INFLATION = 200 };

/* What starts afresh with each file. */
typedef struct progress {
    tw_input_info info;
    tw_sniffed sniffed;
    bool settled;     /* the encoding is final */
    size_t delivered; /* bytes at the start of the buffer that have been given out */
    uint64_t offset;  /* of the first byte after those */
    uint64_t sniffed_len;
    uint64_t inflated;
    tw_status status;
} progress;

struct tw_input {
    tw_input_options options;
    tw_source source;
    int own_descriptor;
    tw_sniffer *sniffer;
    /* Kept for the next file, if the last one was read to its end. */
    tw_decoder *decoder;
    tw_encoding decoder_encoding;
    bool decoder_busy;
    tw_buffer bytes;
    tw_buffer text;
    progress now;
    char bom[LONGEST_BOM];
    char error[160];
};

tw_input *tw_input_new(const tw_input_options *options)
{
    tw_input *input = calloc(1, sizeof *input);
    if (!input)
        return NULL;
    if (options)
        input->options = *options;
    input->own_descriptor = input->source.descriptor = NO_DESCRIPTOR;
    input->bytes.allocator = input->text.allocator = tw_large_page_allocator();
    input->sniffer = tw_sniffer_new(&(tw_sniffer_options){.encoding = input->options.encoding,
                                                          .scripting = input->options.scripting});
    if (!input->sniffer) {
        free(input);
        return NULL;
    }
    return input;
}

static void close_file(tw_input *input)
{
    if (input->own_descriptor != NO_DESCRIPTOR)
        close(input->own_descriptor);
    input->own_descriptor = NO_DESCRIPTOR;
}

void tw_input_free(tw_input *input)
{
    if (!input)
        return;
    close_file(input);
    tw_source_free(&input->source);
    tw_sniffer_free(input->sniffer);
    tw_decoder_free(input->decoder);
    tw_buffer_free(&input->bytes);
    tw_buffer_free(&input->text);
    free(input);
}

const tw_input_info *tw_input_describe(const tw_input *input)
{
    return &input->now.info;
}

const struct stat *tw_input_file(const tw_input *input)
{
    return S_ISREG(input->source.file.st_mode) ? &input->source.file : NULL;
}

const char *tw_input_error(const tw_input *input)
{
    return input->error[0] ? input->error : tw_status_message(input->now.status);
}

/* Keeps the first failure. Returns whether there has been none. */
static bool succeeded(tw_input *input, tw_status status)
{
    if (input->now.status == TW_OK)
        input->now.status = status;
    return input->now.status == TW_OK;
}

static bool fail(tw_input *input, const char *cause)
{
    (void)snprintf(input->error, sizeof input->error, "%s", cause);
    return succeeded(input, TW_IO_ERROR);
}

static bool within_limit(tw_input *input, uint64_t len)
{
    uint64_t limit = input->options.max_bytes;
    if (limit == 0 || len <= limit)
        return true;
    (void)snprintf(input->error, sizeof input->error,
                   "the input is longer than %" PRIu64 " bytes (the input limit)", limit);
    return succeeded(input, TW_LIMIT);
}

void tw_input_open_descriptor(tw_input *input, int descriptor)
{
    close_file(input);
    tw_source_start(&input->source, descriptor);
    tw_sniffer_reset(input->sniffer);
    input->now = (progress){.info = {.encoding = TW_ENCODING_UTF_8, .bom = {input->bom, 0}}};
    input->bytes.len = 0;
    input->bytes.status = input->text.status = TW_OK;
    input->error[0] = '\0';
}

tw_status tw_input_open(tw_input *input, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int error = errno;
    tw_input_open_descriptor(input, descriptor);
    input->own_descriptor = descriptor;
    if (descriptor < 0)
        fail(input, strerror(error));
    return input->now.status;
}

static tw_string undelivered(const tw_input *input)
{
    return tw_after(tw_buffer_string(&input->bytes), input->now.delivered);
}

static bool within_gzip_limit(tw_input *input)
{
    uint64_t allowed =
        ((uint64_t)FREE_INFLATED_MIB << 20) + input->source.unpacked * MOST_INFLATION;
    if (input->options.trust_gzip || input->now.inflated <= allowed)
        return true;
    input->now.info.is_gzip_bomb = true;
    (void)snprintf(
        input->error, sizeof input->error,
        "the gzip data inflates to more than %d MiB plus %d times its size (the gzip limit)",
        FREE_INFLATED_MIB, MOST_INFLATION);
    return succeeded(input, TW_LIMIT);
}

static bool read_more(tw_input *input, size_t most)
{
    tw_source *source = &input->source;
    size_t before = input->bytes.len;
    tw_status status = tw_source_read(source, most, &input->bytes);
    input->now.info.gzipped = source->gzipped;
    if (status == TW_IO_ERROR)
        return fail(input, source->fault ? source->fault : strerror(source->error_number));
    if (source->gzipped)
        input->now.inflated += input->bytes.len - before;
    return succeeded(input, status) && within_gzip_limit(input);
}

/* ---- Settling the encoding ---- */

/* Shows the sniffer the bytes that it has not seen. */
static bool sniff(tw_input *input)
{
    progress *now = &input->now;
    tw_string bytes = tw_after(undelivered(input), (size_t)(now->sniffed_len - now->offset));
    bool is_last = input->source.ended;
    if (input->options.plain_text) {
        /* Too few bytes for any declaration but a byte order mark. */
        size_t wanted = now->sniffed_len < LONGEST_BOM ? LONGEST_BOM - now->sniffed_len : 0;
        now->sniffed_len += bytes.len;
        is_last = is_last || bytes.len >= wanted;
        bytes.len = tw_min(bytes.len, wanted);
    } else {
        now->sniffed_len += bytes.len;
    }
    tw_status status =
        tw_sniffer_feed(input->sniffer, bytes.data, bytes.len, is_last, &now->sniffed);
    if (now->sniffed.encoding != TW_ENCODING_NONE) {
        now->info.encoding = now->sniffed.encoding;
        now->info.evidence = now->sniffed.evidence;
    }
    return succeeded(input, status);
}

static bool is_declared(const tw_input *input)
{
    return input->now.sniffed.certain && input->now.sniffed.encoding != TW_ENCODING_NONE;
}

/* Leaves off a last character that the next read may complete. */
static tw_string whole_characters(const tw_input *input, tw_string bytes)
{
    for (size_t back = 1; back < TW_UTF8_MAX && back <= bytes.len && !input->source.ended; back++) {
        unsigned char byte = (unsigned char)bytes.data[bytes.len - back];
        if (tw_utf8_is_continuation(byte))
            continue;
        size_t needed = byte >= 0xF0 ? 4 : byte >= 0xE0 ? 3 : byte >= 0xC0 ? 2 : 1;
        bytes.len -= needed > back ? back : 0;
        break;
    }
    return bytes;
}

static void doubt(tw_input *input, tw_doubt why, size_t at)
{
    tw_input_info *info = &input->now.info;
    if (info->doubt == TW_DOUBT_NONE) {
        info->doubt = why;
        info->doubt_offset = input->now.offset + at;
    }
}

/* Whether `bytes` are valid UTF-8. If not, that is recorded as `why`. */
static bool check_utf8(tw_input *input, tw_string bytes, tw_doubt why)
{
    size_t valid = tw_utf8_valid_prefix(bytes.data, bytes.len);
    if (valid < bytes.len)
        doubt(input, why, valid);
    return valid == bytes.len;
}

/* Text in a legacy encoding is almost never valid UTF-8 by chance, so the declaration is likely to
 * have outlived a conversion. It is obeyed all the same, as a browser would. */
static void check_for_stale_declaration(tw_input *input, tw_string bytes)
{
    size_t ascii = tw_ascii_prefix(bytes);
    tw_string rest = whole_characters(input, tw_after(bytes, ascii));
    if (rest.len > 0 && tw_utf8_valid_prefix(rest.data, rest.len) == rest.len)
        doubt(input, TW_DOUBT_LOOKS_UTF8, ascii);
}

static bool start_decoder(tw_input *input)
{
    tw_encoding encoding = input->now.info.encoding;
    if (encoding == TW_ENCODING_UTF_8)
        return true;
    if (!tw_encoding_is_supported(encoding)) {
        (void)snprintf(
            input->error, sizeof input->error,
            "the encoding %s is not supported; convert the file with iconv and read it as UTF-8",
            tw_encoding_name(encoding));
        return succeeded(input, TW_IO_ERROR);
    }
    if (!input->decoder || input->decoder_encoding != encoding || input->decoder_busy) {
        tw_decoder_free(input->decoder);
        input->decoder = tw_decoder_new(encoding);
        input->decoder_encoding = encoding;
    }
    return succeeded(input, input->decoder ? TW_OK : TW_NO_MEMORY);
}

/* Decides by the bytes at hand. Returns whether they have been found to be valid UTF-8. */
static bool settle(tw_input *input)
{
    progress *now = &input->now;
    now->settled = true;
    now->info.bom.len = now->sniffed.bom_len;
    memcpy(input->bom, undelivered(input).data, now->info.bom.len);
    now->delivered += now->info.bom.len;

    tw_string bytes = undelivered(input);
    bool valid = false;
    if (now->sniffed.encoding == TW_ENCODING_NONE) {
        valid = check_utf8(input, whole_characters(input, bytes), TW_DOUBT_UNDECLARED);
        now->info.encoding = valid ? TW_ENCODING_UTF_8 : TW_ENCODING_WINDOWS_1252;
    } else if (now->info.encoding == TW_ENCODING_REPLACEMENT) {
        doubt(input, TW_DOUBT_REPLACED, 0);
    } else if (now->info.encoding != TW_ENCODING_UTF_8 && now->info.evidence < TW_EVIDENCE_CALLER) {
        check_for_stale_declaration(input, bytes);
    }
    start_decoder(input);
    return valid;
}

/* ---- Reading ---- */

static void check_for_wide_text(tw_input *input, tw_string text)
{
    const tw_input_info *info = &input->now.info;
    if (tw_looks_wide(info->encoding, info->evidence, text)) {
        input->now.info.doubt = TW_DOUBT_NONE; /* this explains any other */
        doubt(input, TW_DOUBT_LOOKS_WIDE, 0);
    }
}

static tw_status deliver(tw_input *input, bool known_valid, tw_chunk *chunk)
{
    progress *now = &input->now;
    if (now->status != TW_OK)
        return now->status;
    tw_string bytes = undelivered(input);
    *chunk = (tw_chunk){bytes, bytes, input->source.ended};

    if (now->settled && now->info.encoding == TW_ENCODING_UTF_8) {
        chunk->text = chunk->original = whole_characters(input, bytes);
        if (!known_valid && now->info.doubt == TW_DOUBT_NONE)
            check_utf8(input, chunk->text, TW_DOUBT_MALFORMED);
    } else if (now->settled) {
        input->text.len = 0;
        succeeded(input, tw_decoder_feed(input->decoder, bytes.data, bytes.len, chunk->is_last,
                                         &input->text));
        input->decoder_busy = !chunk->is_last || now->status != TW_OK;
        chunk->text = tw_buffer_string(&input->text);
    }
    if (now->offset == 0)
        check_for_wide_text(input, chunk->text);
    now->delivered += chunk->original.len;
    now->offset += chunk->original.len;
    return now->status;
}

tw_status tw_input_read_all(tw_input *input, tw_chunk *chunk)
{
    *chunk = (tw_chunk){TW_LITERAL(""), TW_LITERAL(""), true};
    const tw_source *source = &input->source;
    if (input->now.status != TW_OK || !within_limit(input, source->size))
        return input->now.status;

    while (!source->ended) {
        /* Asking a file for more than it has shows its end without a second read. */
        uint64_t left = source->size > source->received ? source->size - source->received : 0;
        size_t most = left > 0 && !source->gzipped ? (size_t)left + 1 : CHUNK_BYTES;
        if (!read_more(input, most) || !within_limit(input, input->bytes.len))
            return input->now.status;
    }
    if (sniff(input) && deliver(input, settle(input), chunk) == TW_OK)
        within_limit(input, chunk->text.len);
    return input->now.status;
}

/* Whether the bytes mean the same whatever the page may yet declare. NUL is a sign of UTF-16, and
 * escape of ISO-2022-JP. */
static bool is_neutral(tw_string bytes)
{
    return tw_ascii_prefix(bytes) == bytes.len && !memchr(bytes.data, '\0', bytes.len) &&
           !memchr(bytes.data, '\x1B', bytes.len);
}

/* Reads on until the encoding is declared or has to be chosen. False if it can stay open. */
static bool look_ahead(tw_input *input)
{
    const tw_source *source = &input->source;
    if (is_declared(input) || source->ended)
        return true;
    /* A first byte alone may be half of a character of UTF-16. */
    if (is_neutral(undelivered(input)) && input->now.sniffed_len > 1)
        return false;
    /* Someone typing should not have to wait for an answer. */
    size_t wanted = isatty(source->descriptor) ? 0 : undelivered(input).len + TW_INPUT_LOOKAHEAD;
    while (!is_declared(input) && !source->ended && undelivered(input).len < wanted)
        if (!read_more(input, CHUNK_BYTES) || !sniff(input))
            return false;
    tw_string bytes = undelivered(input);
    return input->now.sniffed.encoding != TW_ENCODING_NONE || source->ended ||
           tw_ascii_prefix(bytes) < bytes.len;
}

tw_status tw_input_read(tw_input *input, tw_chunk *chunk)
{
    *chunk = (tw_chunk){TW_LITERAL(""), TW_LITERAL(""), true};
    progress *now = &input->now;
    if (now->status != TW_OK || input->source.ended)
        return now->status;

    tw_string left = undelivered(input);
    if (left.len > 0)
        memmove(input->bytes.data, left.data, left.len);
    input->bytes.len = left.len;
    now->delivered = 0;

    bool known_valid = false;
    if (read_more(input, CHUNK_BYTES) && !now->settled && sniff(input) && look_ahead(input))
        known_valid = settle(input);
    return deliver(input, known_valid, chunk);
}
