#include "url/host.h"

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/search.h"

/* ---- IPv4 ---- */

/* The "IPv4 number parser": decimal, octal after 0, or hexadecimal after 0x. Gives -1 on failure.
 * A value too large for an address stays too large, and does not overflow. */
static int64_t parse_ipv4_number(tw_string text)
{
    bool is_hex = tw_has_at(text, 0, TW_LITERAL("0x"));
    int radix = is_hex ? 16 : tw_has_at(text, 0, TW_LITERAL("0")) ? 8 : 10;
    int64_t value = 0;
    for (size_t i = is_hex ? 2 : 0; i < text.len; i++) {
        int digit = tw_hex_value(text.data[i]);
        if (digit < 0 || digit >= radix)
            return -1;
        value = value > UINT32_MAX ? value : value * radix + digit;
    }
    return text.len > 0 ? value : -1;
}

static bool ends_in_number(tw_string domain)
{
    size_t start = domain.len;
    bool all_digits = true;
    for (; start > 0 && domain.data[start - 1] != '.'; start--)
        all_digits &= tw_is_digit(domain.data[start - 1]);
    tw_string last = tw_after(domain, start);
    return last.len > 0 && (all_digits || parse_ipv4_number(last) >= 0);
}

/* Gives the address, or -1. The last number fills all the bytes that remain, so 127.1 is valid. */
static int64_t parse_ipv4(tw_string text)
{
    int64_t address = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        tw_string rest = tw_cut_at(&text, '.');
        int64_t number = parse_ipv4_number(text);
        if (number < 0 || number >> (rest.data ? 8 : shift + 8) != 0)
            return -1;
        if (!rest.data)
            return address | number;
        address |= number << shift;
        text = rest;
    }
    return -1;
}

static void put_ipv4(tw_buffer *out, int64_t address)
{
    for (int shift = 24; shift >= 0; shift -= 8) {
        tw_put_number(out, address >> shift & 0xFF);
        tw_put_text(out, shift > 0 ? "." : "");
    }
}

/* ---- IPv6 ---- */

enum { IPV6_PIECES = 8 };

/* At the end of an IPv6 address, an IPv4 address must be four plain decimal numbers. */
static int64_t parse_embedded_ipv4(tw_string text)
{
    size_t dots = 0;
    for (size_t i = 0; i + 1 < text.len; i++) {
        dots += text.data[i] == '.';
        if (text.data[i] == '0' && (i == 0 || text.data[i - 1] == '.') && text.data[i + 1] != '.')
            return -1;
    }
    return dots == 3 ? parse_ipv4(text) : -1;
}

/* Reads pieces between single colons. Gives their number, or -1. */
static int parse_ipv6_pieces(tw_string text, bool ends_address, uint16_t *pieces)
{
    int count = 0;
    for (bool more = text.len > 0; more;) {
        tw_string rest = tw_cut_at(&text, ':');
        more = rest.data != NULL;
        int64_t ipv4 = ends_address && !more ? parse_embedded_ipv4(text) : -1;
        if (ipv4 >= 0 && count + 2 <= IPV6_PIECES) {
            pieces[count] = (uint16_t)(ipv4 >> 16);
            pieces[count + 1] = (uint16_t)ipv4;
            return count + 2;
        }
        if (text.len == 0 || text.len > 4 || count == IPV6_PIECES)
            return -1;
        for (size_t i = 0; i < text.len; i++) {
            if (tw_hex_value(text.data[i]) < 0)
                return -1;
            pieces[count] = (uint16_t)(pieces[count] * 16 + tw_hex_value(text.data[i]));
        }
        count++;
        text = rest;
    }
    return count;
}

/* `pieces` starts as zeros, which a "::" stands for. */
static bool parse_ipv6(tw_string text, uint16_t *pieces)
{
    size_t gap = 0;
    while (gap < text.len && !tw_has_at(text, gap, TW_LITERAL("::")))
        gap++;
    if (gap == text.len)
        return parse_ipv6_pieces(text, true, pieces) == IPV6_PIECES;
    uint16_t last[IPV6_PIECES] = {0};
    int before = parse_ipv6_pieces((tw_string){text.data, gap}, false, pieces);
    int after = parse_ipv6_pieces(tw_after(text, gap + 2), true, last);
    if (before < 0 || after < 0 || before + after >= IPV6_PIECES)
        return false;
    memcpy(pieces + IPV6_PIECES - after, last, (size_t)after * sizeof *last);
    return true;
}

/* The first longest run of two or more zeros is written as "::". */
static void put_ipv6(tw_buffer *out, const uint16_t *pieces)
{
    int gap = -1;
    int gap_len = 1;
    for (int i = 0, run = 0; i < IPV6_PIECES; i++) {
        run = pieces[i] == 0 ? run + 1 : 0;
        if (run > gap_len) {
            gap = i + 1 - run;
            gap_len = run;
        }
    }
    tw_put_text(out, gap == 0 ? "[:" : "[");
    for (int i = 0; i < IPV6_PIECES; i += i == gap ? gap_len : 1) {
        for (int shift = 12; shift >= 0 && i != gap; shift -= 4)
            if (shift == 0 || pieces[i] >> shift != 0)
                tw_put_byte(out, "0123456789abcdef"[pieces[i] >> shift & 15]);
        tw_put_text(out, i < IPV6_PIECES - 1 ? ":" : "");
    }
    tw_put_byte(out, ']');
}

/* ---- Domains ---- */

static bool is_forbidden_in_host(unsigned char c)
{
    return c == 0 || strchr("\t\n\r #/:<>?@[\\]^|", c);
}

/* Appends the domain percent-decoded and in lower case. Returns whether that is ASCII. */
static bool put_decoded_domain(tw_buffer *out, tw_string domain)
{
    bool is_ascii = true;
    for (size_t i = 0; i < domain.len; i++) {
        int c = (unsigned char)domain.data[i];
        if (c == '%' && domain.len - i > 2 && tw_hex_value(domain.data[i + 1]) >= 0 &&
            tw_hex_value(domain.data[i + 2]) >= 0) {
            c = tw_hex_value(domain.data[i + 1]) * 16 + tw_hex_value(domain.data[i + 2]);
            i += 2;
        }
        is_ascii &= c < 0x80;
        tw_put_byte(out, tw_to_lower((char)c));
    }
    return is_ascii;
}

/* The "domain parser". An ASCII domain needs no library, even if it has punycode in it. */
static tw_status put_domain(tw_string host, const tw_url_options *options, tw_buffer *out)
{
    size_t start = out->len;
    if (!put_decoded_domain(out, host) && out->status == TW_OK) {
        char unicode[TW_URL_MAX_DOMAIN];
        size_t len = out->len - start;
        if (len > sizeof unicode || !options->domain_to_ascii)
            return TW_INVALID_ARGUMENT;
        memcpy(unicode, out->data + start, len);
        out->len = start;
        tw_status status = options->domain_to_ascii((tw_string){unicode, len}, out);
        if (status != TW_OK)
            return status;
    }
    for (size_t i = start; i < out->len; i++) {
        unsigned char c = (unsigned char)out->data[i];
        if (c < ' ' || c > '~' || c == '%' || is_forbidden_in_host(c))
            return TW_INVALID_ARGUMENT;
    }
    return out->status;
}

/* Whether the domain parser would change nothing, as with nearly every host. */
static bool is_plain_domain(tw_string host)
{
    for (size_t i = 0; i < host.len; i++) {
        unsigned char c = (unsigned char)host.data[i];
        if ((unsigned)(c - 'a') >= 26 && c != '.' && c != '-' && !tw_is_digit(c))
            return false;
    }
    return true;
}

static tw_status put_opaque_host(tw_string host, tw_buffer *out)
{
    for (size_t i = 0; i < host.len; i++) {
        unsigned char c = (unsigned char)host.data[i];
        if (is_forbidden_in_host(c))
            return TW_INVALID_ARGUMENT;
        if (c < ' ' || c > '~')
            tw_put_percent_encoded(out, c);
        else
            tw_put_byte(out, (char)c);
    }
    return out->status;
}

tw_status tw_url_put_host(tw_string host, bool is_opaque, const tw_url_options *options,
                          tw_buffer *out)
{
    if (host.len >= 2 && host.data[0] == '[' && host.data[host.len - 1] == ']') {
        uint16_t pieces[IPV6_PIECES] = {0};
        if (!parse_ipv6((tw_string){host.data + 1, host.len - 2}, pieces))
            return TW_INVALID_ARGUMENT;
        put_ipv6(out, pieces);
        return out->status;
    }
    if (is_opaque)
        return put_opaque_host(host, out);

    size_t start = out->len;
    tw_status status = is_plain_domain(host) ? tw_buffer_append(out, host.data, host.len)
                                             : put_domain(host, options, out);
    if (status != TW_OK || out->len == start)
        return status != TW_OK ? status : TW_INVALID_ARGUMENT;
    /* One final dot does not count in an IPv4 address. */
    tw_string domain = {out->data + start, out->len - start - (out->data[out->len - 1] == '.')};
    if (!ends_in_number(domain))
        return TW_OK;
    int64_t address = parse_ipv4(domain);
    if (address < 0)
        return TW_INVALID_ARGUMENT;
    out->len = start;
    put_ipv4(out, address);
    return out->status;
}
