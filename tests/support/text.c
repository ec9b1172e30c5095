#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "base/ascii.h"
#include "base/buffer.h"

enum { SHOWN_BEFORE_DIFFERENCE = 200, SHOWN_AT_MOST = 2000 };

void print_bytes(const char *label, tw_string bytes)
{
    fprintf(stderr, "%s \"", label);
    for (size_t i = 0; i < tw_min(bytes.len, SHOWN_AT_MOST); i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte == '\n')
            fputs("\\n", stderr);
        else if (byte < ' ' || byte > '~' || byte == '\\')
            fprintf(stderr, "\\x%02X", byte);
        else
            fputc(byte, stderr);
    }
    fprintf(stderr, "\" (%zu bytes)\n", bytes.len);
}

static tw_string after(tw_string bytes, size_t count)
{
    return count ? (tw_string){bytes.data + count, bytes.len - count} : bytes;
}

void check_bytes(tw_string actual, tw_string expected, const char *file, int line)
{
    if (tw_equal(actual, expected))
        return;
    size_t same = 0;
    while (same < tw_min(actual.len, expected.len) && actual.data[same] == expected.data[same])
        same++;
    size_t from = same - tw_min(same, SHOWN_BEFORE_DIFFERENCE);
    fprintf(stderr, "They differ at byte %zu. From byte %zu:\n", same, from);
    print_bytes("  actual  ", after(actual, from));
    print_bytes("  expected", after(expected, from));
    _fail(file, line);
}

void check_text(tw_string actual, const char *expected, const char *file, int line)
{
    check_bytes(actual, tw_string_of(expected), file, line);
}

void append_format(tw_buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t len = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert_int_equal(tw_buffer_reserve(out, len + 1), TW_OK);
    va_start(arguments, format);
    vsnprintf(out->data + out->len, len + 1, format, arguments);
    va_end(arguments);
    out->len += len;
}

void append_repeated(tw_buffer *out, const char *text, size_t times)
{
    tw_string once = tw_string_of(text);
    for (size_t i = 0; i < times; i++)
        tw_put(out, once);
    assert_int_equal(out->status, TW_OK);
}

bool contains(tw_string text, const char *part)
{
    tw_string wanted = tw_string_of(part);
    for (size_t at = 0; at + wanted.len <= text.len; at++)
        if (tw_equal_ignoring_case((tw_string){text.data + at, wanted.len}, wanted))
            return true;
    return false;
}
