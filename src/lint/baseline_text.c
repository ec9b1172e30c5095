/* A baseline's file. After the header each line is one finding, and needs no other line, so that a
 * diff reads well and two branches merge:
 *
 *     PATH CODE FINGERPRINT:CONTEXT MESSAGE */
#include "base/search.h"
#include "base/sort.h"
#include "base/visible.h"
#include "lint/baseline.h"

#define BASELINE_NAME "tagwise-baseline"
#define BASELINE_VERSION "1"

enum { FINGERPRINT_DIGITS = 16, CONTEXT_DIGITS = 8 };

/* ---- Reading ---- */

static tw_string baseline_take_word(tw_string *line)
{
    size_t end = 0;
    while (end < line->len && !tw_is_space(line->data[end]))
        end++;
    tw_string word = tw_between(*line, 0, end);
    *line = tw_between(*line, tw_skip_spaces(*line, end), line->len);
    return word;
}

static bool baseline_read_hex(tw_string text, size_t at, size_t digits, uint64_t *number)
{
    for (*number = 0; digits > 0; digits--) {
        int value = tw_hex_value(tw_byte_at(text, at++));
        if (value < 0)
            return false;
        *number = *number << 4 | (unsigned)value;
    }
    return true;
}

static bool baseline_read_key(tw_string word, tw_finding_key *key)
{
    uint64_t context;
    if (word.len != FINGERPRINT_DIGITS + 1 + CONTEXT_DIGITS ||
        word.data[FINGERPRINT_DIGITS] != ':' ||
        !baseline_read_hex(word, 0, FINGERPRINT_DIGITS, &key->fingerprint) ||
        !baseline_read_hex(word, FINGERPRINT_DIGITS + 1, CONTEXT_DIGITS, &context))
        return false;
    key->context = (uint32_t)context;
    return true;
}

/* Decodes a word where it stands, and terminates it over the space that follows. */
static bool baseline_decode_path(char *path, size_t len)
{
    tw_string word = {path, len};
    for (size_t at = 0; at < len; at++) {
        uint64_t byte = (unsigned char)word.data[at];
        if (byte == '%') {
            if (!baseline_read_hex(word, at + 1, 2, &byte))
                return false;
            at += 2;
        }
        if (byte == 0)
            return false;
        *path++ = (char)byte;
    }
    *path = '\0';
    return true;
}

/* These two return NULL, or what is wrong with the line. */
static const char *baseline_read_header(tw_string line)
{
    if (!tw_string_is(baseline_take_word(&line), BASELINE_NAME))
        return "this is no baseline, which begins with '" BASELINE_NAME " " BASELINE_VERSION "'";
    return tw_string_is(baseline_take_word(&line), BASELINE_VERSION)
               ? NULL
               : "this version of the format needs a later release of tagwise";
}

static const char *baseline_read_entry(char *start, size_t len, tw_baseline_entry *entry)
{
    tw_string line = {start, len};
    if (tw_stands_at(line, 0, "<<<<<<< "))
        return "a merge has left a conflict here";
    size_t path_len = baseline_take_word(&line).len;
    entry->code = baseline_take_word(&line);
    if (!baseline_read_key(baseline_take_word(&line), &entry->key))
        return "a line needs a path, a rule and a fingerprint";
    entry->message = line;
    return baseline_decode_path(start, path_len) ? NULL
                                                 : "the path has a NUL, or a % that is no escape";
}

/* The entries borrow from `copy`. */
static tw_status baseline_read_lines(tw_baseline *baseline, char *copy, size_t len,
                                     tw_baseline_error *error)
{
    tw_string text = {copy, len};
    bool has_header = false;
    size_t at = tw_has_at(text, 0, TW_LITERAL(TW_BOM)) ? TW_BOM_BYTES : 0;
    for (error->line = 1; at < len; error->line++) {
        size_t end = at;
        while (end < len && !tw_is_line_break(copy[end]))
            end++;
        size_t start = tw_skip_spaces(tw_between(text, 0, end), at);
        at = end + (tw_stands_at(text, end, "\r\n") ? 2 : 1);
        if (start == end || (has_header && copy[start] == '#'))
            continue;
        tw_baseline_entry entry;
        error->message = has_header ? baseline_read_entry(copy + start, end - start, &entry)
                                    : baseline_read_header(tw_between(text, start, end));
        if (error->message)
            return TW_INVALID_ARGUMENT;
        if (has_header) {
            tw_baseline_file *file = tw_baseline_file_for(baseline, copy + start);
            if (!file || !TW_ARRAY_PUSH(baseline->allocator, &file->entries, entry))
                return TW_NO_MEMORY;
        }
        has_header = true;
    }
    return TW_OK;
}

tw_status tw_baseline_read(tw_string text, const tw_allocator *allocator, tw_baseline **baseline,
                           tw_baseline_error *error)
{
    tw_baseline_error fault = {0};
    *baseline = tw_baseline_new(allocator);
    tw_status status = *baseline ? TW_OK : TW_NO_MEMORY;
    if (*baseline && text.len > 0) {
        char *copy = tw_arena_copy(&(*baseline)->strings, text.data, text.len);
        status = copy ? baseline_read_lines(*baseline, copy, text.len, &fault) : TW_NO_MEMORY;
    }
    if (status != TW_OK) {
        tw_baseline_free(*baseline);
        *baseline = NULL;
    }
    if (error)
        *error = status == TW_INVALID_ARGUMENT ? fault : (tw_baseline_error){0, ""};
    return status;
}

/* ---- Writing ---- */

static void baseline_put_hex(tw_buffer *out, uint64_t number, int digits)
{
    while (digits-- > 0)
        tw_put_byte(out, "0123456789abcdef"[number >> 4 * digits & 15]);
}

static void baseline_put_path(tw_buffer *out, tw_string path)
{
    for (size_t at = 0; at < path.len;) {
        size_t end = at;
        while (end < path.len && !tw_is_one_of(path.data[end], " %#<"))
            end++;
        while ((at += tw_put_printable(out, path.data + at, end - at)) < end)
            tw_put_percent_encoded(out, path.data[at++]);
        if (at < path.len)
            tw_put_percent_encoded(out, path.data[at++]);
    }
}

static bool baseline_path_precedes(const void *context, uint32_t a, uint32_t b)
{
    const tw_baseline_file *files = context;
    return strcmp(files[a].path, files[b].path) < 0;
}

tw_status tw_baseline_write(const tw_baseline *baseline, tw_buffer *out)
{
    size_t count = baseline->files.count;
    uint32_t *order = tw_allocate_zeroed(baseline->allocator, count + 1, sizeof *order);
    if (!order)
        return TW_NO_MEMORY;
    tw_sort_indices(order, count, baseline_path_precedes, baseline->files.items);
    tw_put_text(out, BASELINE_NAME " " BASELINE_VERSION "\n");
    tw_put_text(out, "# Findings that 'tagwise lint --baseline' does not report.\n");
    for (size_t i = 0; i < count; i++) {
        const tw_baseline_file *file = &baseline->files.items[order[i]];
        for (size_t k = 0; k < file->entries.count; k++) {
            const tw_baseline_entry *entry = &file->entries.items[k];
            baseline_put_path(out, tw_string_of(file->path));
            tw_put_byte(out, ' ');
            tw_put(out, entry->code);
            tw_put_byte(out, ' ');
            baseline_put_hex(out, entry->key.fingerprint, FINGERPRINT_DIGITS);
            tw_put_byte(out, ':');
            baseline_put_hex(out, entry->key.context, CONTEXT_DIGITS);
            tw_put_text(out, entry->message.len > 0 ? " " : "");
            tw_put(out, entry->message);
            tw_put_byte(out, '\n');
        }
    }
    tw_release(baseline->allocator, order);
    return out->status;
}
