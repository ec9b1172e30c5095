#include "tagwise/io/url.h"

#include <limits.h>
#include <stdlib.h>
#include <uriparser/Uri.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "tree/document.h"

/* A link, cut where its query and its fragment begin. Only the first part needs resolving, and
 * uriparser would refuse the brackets and bars that the other two often have. */
typedef struct link_parts {
    tw_string location;
    tw_string query;    /* from its ?, or empty */
    tw_string fragment; /* from its #, or empty */
} link_parts;

struct tw_url {
    tw_buffer text;
    link_parts parts; /* they point into `text` */
    tw_buffer repaired;
    UriUriA parsed; /* points into `repaired` */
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

/* Copies the link to `storage` without the blanks around it, or any tab or line break. */
static link_parts clean_and_cut(tw_string link, tw_buffer *storage)
{
    while (link.len > 0 && (unsigned char)link.data[link.len - 1] <= ' ')
        link.len--;
    for (size_t i = 0; i < link.len; i++) {
        char c = link.data[i];
        if (c != '\t' && c != '\n' && c != '\r' && (storage->len > 0 || (unsigned char)c > ' '))
            tw_put_byte(storage, c);
    }
    tw_string text = tw_buffer_string(storage);
    const char *end = text.data + text.len;
    const char *fragment = memchr(text.data, '#', text.len);
    fragment = fragment ? fragment : end;
    const char *query = memchr(text.data, '?', (size_t)(fragment - text.data));
    query = query ? query : fragment;
    return (link_parts){{text.data, (size_t)(query - text.data)},
                        {query, (size_t)(fragment - query)},
                        {fragment, (size_t)(end - fragment)}};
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

/* Encodes what is not printable ASCII, and what is in `also`. */
static void put_encoded(tw_buffer *out, tw_string text, const char *also)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = text.data[i];
        if (c <= ' ' || c > '~' || is_one_of(text.data[i], also))
            tw_put_percent_encoded(out, c);
        else
            tw_put_byte(out, text.data[i]);
    }
}

/* Appends a location in the strict form that uriparser accepts. */
static void put_repaired(tw_buffer *out, tw_string location, bool is_file)
{
    size_t scheme_len = scheme_of(location).len;
    size_t at = scheme_len > 0 ? scheme_len + 1 : 0;
    tw_put(out, (tw_string){location.data, at});
    bool in_host = is_slash(location, at) && is_slash(location, at + 1);
    if (in_host) {
        tw_put_text(out, "//");
        for (at += 2; !is_file && is_slash(location, at);)
            at++;
    } else if (at == 0 && location.len > 0 && !is_slash(location, 0)) {
        tw_put_text(out, "./"); /* so that a colon in the first segment is allowed */
    }

    for (; at < location.len; at++) {
        char c = is_slash(location, at) ? '/' : location.data[at];
        in_host &= c != '/';
        bool is_escape = c == '%' && at + 2 < location.len &&
                         tw_hex_value(location.data[at + 1]) >= 0 &&
                         tw_hex_value(location.data[at + 2]) >= 0;
        if (tw_is_alnum(c) || is_one_of(c, "/-._~!$&'()*+,;=:@") || is_escape ||
            (in_host && is_one_of(c, "[]")))
            tw_put_byte(out, c);
        else
            tw_put_percent_encoded(out, c);
    }
}

/* On success `*uri` points into `repaired`, and has members to free. `scheme` is the one that the
 * location has or will inherit. */
static tw_status parse(tw_string location, tw_string scheme, tw_buffer *repaired, UriUriA *uri)
{
    if (location.len > MAX_LINK_BYTES)
        return TW_INVALID_ARGUMENT;
    bool is_file = tw_equal_ignoring_case(scheme, TW_LITERAL("file"));
    put_repaired(repaired, location, is_file);
    if (repaired->status != TW_OK)
        return repaired->status;
    tw_string text = tw_buffer_string(repaired);
    int result = uriParseSingleUriExA(uri, text.data, text.data + text.len, NULL);
    if (result != URI_SUCCESS)
        return result == URI_ERROR_MALLOC ? TW_NO_MEMORY : TW_INVALID_ARGUMENT;
    /* Resolved against "https://", a link's first segment would be read as its host. */
    bool needs_host =
        default_port(scheme) && !is_file && (uri->scheme.first || uri->hostText.first);
    if (needs_host && range_text(uri->hostText).len == 0) {
        uriFreeUriMembersA(uri);
        return TW_INVALID_ARGUMENT;
    }
    return TW_OK;
}

static void free_storage(tw_url *url)
{
    tw_buffer_free(&url->text);
    tw_buffer_free(&url->repaired);
    free(url);
}

tw_status tw_url_new(tw_string text, tw_url **url)
{
    *url = NULL;
    tw_url *made = calloc(1, sizeof *made);
    if (!made)
        return TW_NO_MEMORY;
    made->parts = clean_and_cut(text, &made->text);
    tw_string location = made->parts.location;
    tw_string scheme = scheme_of(location);
    tw_status status = made->text.status;
    if (status == TW_OK && (scheme.len == 0 || !is_slash(location, scheme.len + 1)))
        status = TW_INVALID_ARGUMENT;
    if (status == TW_OK)
        status = parse(location, scheme, &made->repaired, &made->parsed);
    if (status == TW_OK)
        *url = made;
    else
        free_storage(made);
    return status;
}

void tw_url_free(tw_url *url)
{
    if (url) {
        uriFreeUriMembersA(&url->parsed);
        free_storage(url);
    }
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
}

/* Appends nothing unless it succeeds. */
static tw_status put_resolved(const tw_url *base, link_parts link, tw_buffer *out)
{
    tw_string location = link.location;
    tw_string base_scheme = range_text(base->parsed.scheme);
    tw_string scheme = scheme_of(location);
    if (scheme.len > 0 && !default_port(scheme))
        return TW_INVALID_ARGUMENT;
    if (scheme.len > 0 &&
        !(is_slash(location, scheme.len + 1) && is_slash(location, scheme.len + 2))) {
        /* On an http page, "http:a" is relative. */
        if (!tw_equal_ignoring_case(scheme, base_scheme))
            return TW_INVALID_ARGUMENT;
        location = (tw_string){location.data + scheme.len + 1, location.len - scheme.len - 1};
    }

    tw_buffer repaired = {0};
    UriUriA relative;
    tw_status status = parse(location, scheme.len > 0 ? scheme : base_scheme, &repaired, &relative);
    if (status == TW_OK) {
        UriUriA absolute;
        if (uriAddBaseUriA(&absolute, &relative, &base->parsed) == URI_SUCCESS) {
            put_uri(out, &absolute);
            put_encoded(out, location.len + link.query.len > 0 ? link.query : base->parts.query,
                        "\"'<>");
            put_encoded(out, link.fragment, "\"<>`");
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
    tw_status status = TW_INVALID_ARGUMENT;
    if (base) {
        tw_buffer cleaned = {0};
        link_parts parts = clean_and_cut(link, &cleaned);
        status = cleaned.status == TW_OK ? put_resolved(base, parts, out) : cleaned.status;
        tw_buffer_free(&cleaned);
    }
    if (status == TW_INVALID_ARGUMENT)
        tw_put(out, link);
    else if (status != TW_OK)
        out->status = status;
    return out->status;
}

tw_status tw_url_of_document(const tw_url *address, const tw_document *document, tw_url **url)
{
    return tw_url_of_base(address, tw_document_base_href(document), url);
}

tw_status tw_url_of_base(const tw_url *address, tw_string href, tw_url **url)
{
    *url = NULL;
    if (href.len > TW_URL_MAX_BASE)
        return TW_LIMIT;
    tw_status status = TW_INVALID_ARGUMENT;
    if (href.len > 0) {
        tw_buffer resolved = {0};
        status = tw_url_resolve(address, href, &resolved);
        if (status == TW_OK)
            status = tw_url_new(tw_buffer_string(&resolved), url);
        tw_buffer_free(&resolved);
    }
    if (status == TW_INVALID_ARGUMENT)
        status = address ? tw_url_new(tw_buffer_string(&address->text), url) : TW_OK;
    return status;
}

/* URLs between whitespace. In a `srcset` each has descriptors after it, up to a comma. */
static void put_resolved_list(const tw_url *base, tw_string list, bool is_srcset, tw_buffer *out)
{
    size_t most = out->len + list.len + TW_URL_MAX_GROWTH;
    for (size_t at = 0; at < list.len && out->status == TW_OK;) {
        if (out->len > most)
            out->status = TW_LIMIT;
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

/* The data- names are no standard, but are where pages that load images late keep them. */
static const char *const single_links[] = {"href",     "src",        "action",     "formaction",
                                           "poster",   "cite",       "data",       "longdesc",
                                           "manifest", "background", "xlink:href", "data-href",
                                           "data-src", "data-url",   NULL};
static const char *const image_sets[] = {"srcset", "imagesrcset", "data-srcset", NULL};
static const char *const link_lists[] = {"ping", NULL};

bool tw_url_is_attribute(tw_string name)
{
    return is_named(name, single_links) || is_named(name, image_sets) || is_named(name, link_lists);
}

tw_status tw_url_resolve_attribute(const tw_url *base, tw_string name, tw_string value,
                                   tw_buffer *out)
{
    if (is_named(name, single_links))
        tw_url_resolve(base, value, out);
    else if (tw_url_is_attribute(name))
        put_resolved_list(base, value, is_named(name, image_sets), out);
    else
        tw_put(out, value);
    return out->status;
}
