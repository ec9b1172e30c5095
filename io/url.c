#include "tagwise/io/url.h"

#include <limits.h>
#include <stdlib.h>
#include <uriparser/Uri.h>

#include "base/ascii.h"
#include "base/buffer.h"

struct tw_url {
    tw_buffer text;
    UriUriA parsed; /* points into `text` */
};

/* uriparser counts in `int`, and percent-encoding can triple a link. */
enum { MAX_LINK_BYTES = INT_MAX / 8 };

/* The schemes that browsers treat specially, with their default ports. */
static const char *default_port(tw_string scheme)
{
    static const char *const ports[][2] = {{"http", "80"}, {"https", "443"}, {"ws", "80"},
                                           {"wss", "443"}, {"ftp", "21"},    {"file", ""}};
    for (size_t i = 0; i < TW_COUNT_OF(ports); i++)
        if (tw_equal_ignoring_case(scheme, tw_string_of(ports[i][0])))
            return ports[i][1];
    return NULL;
}

static tw_string range_text(UriTextRangeA range)
{
    return (tw_string){range.first, range.first ? (size_t)(range.afterLast - range.first) : 0};
}

static tw_string trim(tw_string text)
{
    while (text.len > 0 && (unsigned char)text.data[0] <= ' ')
        text = (tw_string){text.data + 1, text.len - 1};
    while (text.len > 0 && (unsigned char)text.data[text.len - 1] <= ' ')
        text.len--;
    return text;
}

/* Without its colon; empty if there is none. */
static tw_string scheme_of(tw_string link)
{
    size_t len = 0;
    while (len < link.len && (tw_is_alnum(link.data[len]) || link.data[len] == '+' ||
                              link.data[len] == '-' || link.data[len] == '.'))
        len++;
    bool found = len > 0 && len < link.len && link.data[len] == ':' && tw_is_alpha(link.data[0]);
    return (tw_string){link.data, found ? len : 0};
}

static bool is_slash(tw_string text, size_t at)
{
    return at < text.len && (text.data[at] == '/' || text.data[at] == '\\');
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

/* Appends a trimmed link in the strict form that uriparser accepts. */
static void put_repaired(tw_buffer *out, tw_string link)
{
    size_t scheme_len = scheme_of(link).len;
    size_t at = scheme_len > 0 ? scheme_len + 1 : 0;
    tw_put(out, (tw_string){link.data, at});
    enum { HOST, PATH, QUERY, FRAGMENT } part = PATH;
    if (is_slash(link, at) && is_slash(link, at + 1)) {
        tw_put_text(out, "//");
        at += 2;
        part = HOST;
    } else if (at == 0 && link.len > 0 && !is_one_of(link.data[0], "/\\?#")) {
        tw_put_text(out, "./"); /* so that a colon in the first segment is allowed */
    }

    for (; at < link.len; at++) {
        char c = link.data[at];
        bool allowed = tw_is_alnum(c) || is_one_of(c, "-._~!$&'()*+,;=:@/?");
        if (c == '\t' || c == '\n' || c == '\r')
            continue;
        if (part < QUERY && is_slash(link, at)) {
            c = '/';
            allowed = true;
            part = PATH;
        } else if (part < FRAGMENT && (c == '?' || c == '#')) {
            allowed = true;
            part = c == '?' ? QUERY : FRAGMENT;
        } else if (c == '%') {
            allowed = at + 2 < link.len && tw_hex_value(link.data[at + 1]) >= 0 &&
                      tw_hex_value(link.data[at + 2]) >= 0;
        } else if (part == HOST && (c == '[' || c == ']')) {
            allowed = true;
        }
        if (allowed) {
            tw_put_byte(out, c);
        } else {
            const char *digits = "0123456789ABCDEF";
            const char escaped[] = {'%', digits[(unsigned char)c >> 4], digits[c & 15]};
            tw_put(out, (tw_string){escaped, sizeof escaped});
        }
    }
}

/* On success `*uri` points into `repaired`, and has members to free. */
static tw_status parse(tw_string link, tw_buffer *repaired, UriUriA *uri)
{
    if (link.len > MAX_LINK_BYTES)
        return TW_INVALID_ARGUMENT;
    put_repaired(repaired, link);
    if (repaired->status != TW_OK)
        return repaired->status;
    tw_string text = tw_buffer_string(repaired);
    int result = uriParseSingleUriExA(uri, text.data, text.data + text.len, NULL);
    if (result == URI_SUCCESS)
        return TW_OK;
    return result == URI_ERROR_MALLOC ? TW_NO_MEMORY : TW_INVALID_ARGUMENT;
}

tw_status tw_url_new(tw_string text, tw_url **url)
{
    *url = NULL;
    text = trim(text);
    size_t scheme_len = scheme_of(text).len;
    if (scheme_len == 0 || !is_slash(text, scheme_len + 1))
        return TW_INVALID_ARGUMENT;
    tw_url *made = calloc(1, sizeof *made);
    if (!made)
        return TW_NO_MEMORY;
    tw_status status = parse(text, &made->text, &made->parsed);
    if (status == TW_OK) {
        *url = made;
    } else {
        tw_buffer_free(&made->text);
        free(made);
    }
    return status;
}

void tw_url_free(tw_url *url)
{
    if (!url)
        return;
    uriFreeUriMembersA(&url->parsed);
    tw_buffer_free(&url->text);
    free(url);
}

static void put_lower_case(tw_buffer *out, tw_string text)
{
    size_t escape_ends = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] == '%')
            escape_ends = i + 3;
        tw_put_byte(out, i < escape_ends ? text.data[i] : tw_to_lower(text.data[i]));
    }
}

static void put_part(tw_buffer *out, const char *before, UriTextRangeA part, const char *after)
{
    if (part.first) {
        tw_put_text(out, before);
        tw_put(out, range_text(part));
        tw_put_text(out, after);
    }
}

/* As uriToStringA(), but as browsers write it: with no default port, an empty path as `/`, and an
 * IPv6 address in its short form. */
static void put_uri(tw_buffer *out, const UriUriA *uri)
{
    tw_string scheme = range_text(uri->scheme);
    put_lower_case(out, scheme);
    tw_put_byte(out, ':');
    if (uri->hostText.first) {
        bool bracketed = uri->hostData.ip6 || uri->hostData.ipFuture.first;
        tw_put_text(out, "//");
        put_part(out, "", uri->userInfo, "@");
        tw_put_text(out, bracketed ? "[" : "");
        put_lower_case(out, range_text(uri->hostText));
        tw_put_text(out, bracketed ? "]" : "");
        tw_string port = range_text(uri->portText);
        const char *usual_port = default_port(scheme);
        if (port.len > 0 && !(usual_port && tw_string_is(port, usual_port)))
            put_part(out, ":", uri->portText, "");
    }
    if (!uri->pathHead)
        tw_put_byte(out, '/');
    for (const UriPathSegmentA *segment = uri->pathHead; segment; segment = segment->next)
        put_part(out, "/", segment->text, "");
    put_part(out, "?", uri->query, "");
    put_part(out, "#", uri->fragment, "");
}

/* Appends nothing unless it succeeds. */
static tw_status put_resolved(const tw_url *base, tw_string link, tw_buffer *out)
{
    tw_string scheme = scheme_of(link);
    if (scheme.len > 0 && !default_port(scheme))
        return TW_INVALID_ARGUMENT;
    if (scheme.len > 0 && !(is_slash(link, scheme.len + 1) && is_slash(link, scheme.len + 2))) {
        /* On an http page, "http:a" is relative. */
        if (!tw_equal_ignoring_case(scheme, range_text(base->parsed.scheme)))
            return TW_INVALID_ARGUMENT;
        link = (tw_string){link.data + scheme.len + 1, link.len - scheme.len - 1};
    }

    tw_buffer repaired = {0};
    UriUriA relative;
    tw_status status = parse(link, &repaired, &relative);
    if (status == TW_OK) {
        UriUriA absolute;
        if (uriAddBaseUriA(&absolute, &relative, &base->parsed) == URI_SUCCESS) {
            put_uri(out, &absolute);
            uriFreeUriMembersA(&absolute);
        } else {
            status = TW_NO_MEMORY; /* the only failure, since the base is absolute */
        }
        uriFreeUriMembersA(&relative);
    }
    tw_buffer_free(&repaired);
    return status;
}

tw_status tw_url_resolve(const tw_url *base, tw_string link, tw_buffer *out)
{
    tw_status status = base ? put_resolved(base, trim(link), out) : TW_INVALID_ARGUMENT;
    if (status == TW_INVALID_ARGUMENT)
        tw_put(out, link);
    else if (status != TW_OK)
        out->status = status;
    return out->status;
}

/* `data` is NULL if there is none. */
static tw_string find_base_href(const tw_document *document)
{
    tw_node root = tw_document_root(document);
    for (tw_node node = root; node; node = tw_node_following(document, node, root)) {
        if (tw_node_namespace(document, node) == TW_NS_HTML && tw_node_is(document, node, "base")) {
            tw_string href = tw_element_get(document, node, "href");
            if (href.data)
                return href;
        }
    }
    return (tw_string){NULL, 0};
}

tw_status tw_url_of_document(const tw_url *address, const tw_document *document, tw_url **url)
{
    *url = NULL;
    tw_status status = TW_INVALID_ARGUMENT;
    tw_string href = find_base_href(document);
    if (href.data) {
        tw_buffer resolved = {0};
        status = tw_url_resolve(address, href, &resolved);
        if (status == TW_OK)
            status = tw_url_new(tw_buffer_string(&resolved), url);
        tw_buffer_free(&resolved);
    }
    if (status == TW_INVALID_ARGUMENT)
        status = tw_url_new(tw_buffer_string(&address->text), url);
    return status;
}

/* URLs between whitespace. In a `srcset` each has descriptors after it, up to a comma. */
static void put_resolved_list(const tw_url *base, tw_string list, bool is_srcset, tw_buffer *out)
{
    for (size_t at = 0; at < list.len;) {
        if (tw_is_space(list.data[at]) || (is_srcset && list.data[at] == ',')) {
            tw_put_byte(out, list.data[at++]);
            continue;
        }
        size_t start = at;
        while (at < list.len && !tw_is_space(list.data[at]))
            at++;
        while (is_srcset && list.data[at - 1] == ',')
            at--;
        tw_url_resolve(base, (tw_string){list.data + start, at - start}, out);
        while (is_srcset && at < list.len && list.data[at] != ',')
            tw_put_byte(out, list.data[at++]);
    }
}

static bool is_named(tw_string name, const char *const *names)
{
    for (; *names; names++)
        if (tw_equal_ignoring_case(name, tw_string_of(*names)))
            return true;
    return false;
}

tw_status tw_url_resolve_attribute(const tw_url *base, tw_string name, tw_string value,
                                   tw_buffer *out)
{
    /* The data- names are no standard, but are where pages that load images late keep them. */
    static const char *const links[] = {"href",     "src",        "action",     "formaction",
                                        "poster",   "cite",       "data",       "longdesc",
                                        "manifest", "background", "xlink:href", "data-href",
                                        "data-src", "data-url",   NULL};
    static const char *const image_sets[] = {"srcset", "imagesrcset", "data-srcset", NULL};
    bool is_srcset = is_named(name, image_sets);
    if (is_srcset || tw_equal_ignoring_case(name, TW_LITERAL("ping"))) {
        put_resolved_list(base, value, is_srcset, out);
        return out->status;
    }
    return tw_url_resolve(is_named(name, links) ? base : NULL, value, out);
}
