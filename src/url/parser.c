/* The URL standard's "basic URL parser" and serializer, in one pass.
 *
 * The standard steps through the input a character at a time. We cut it into its parts instead,
 * and append each to the output. One scan first notes which classes of character occur, so a part
 * with nothing to encode is a plain copy. */
#include "base/buffer.h"
#include "base/bytes.h"
#include "base/memory.h"
#include "base/search.h"
#include "url/host.h"

/* ---- Percent-encoding ---- */

/* Classes of character. The standard's percent-encode sets are unions of them, less the ? and #
 * at which the input has been cut by then. */
enum {
    URL_CONTROL = 1, /* C0 controls, and everything past ~ */
    URL_SPACE_OR_MARKUP = 2,
    URL_BACKTICK = 4,
    URL_APOSTROPHE = 8,
    URL_BRACE = 16,
    URL_DELIMITER = 32,
    URL_BACKSLASH = 64,
    URL_HASH = 128,
    URL_QUESTION_MARK = 256,

    URL_FRAGMENT_SET = URL_CONTROL | URL_SPACE_OR_MARKUP | URL_BACKTICK,
    URL_QUERY_SET = URL_CONTROL | URL_SPACE_OR_MARKUP,
    URL_SPECIAL_QUERY_SET = URL_QUERY_SET | URL_APOSTROPHE,
    URL_PATH_SET = URL_QUERY_SET | URL_BACKTICK | URL_BRACE,
    URL_USERINFO_SET = URL_PATH_SET | URL_DELIMITER | URL_BACKSLASH
};

/* clang-format off */
#define URL_32_CONTROLS 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1
static const uint16_t url_classes[256] = {
    URL_32_CONTROLS,
    [' '] = URL_SPACE_OR_MARKUP, ['"'] = URL_SPACE_OR_MARKUP,
    ['<'] = URL_SPACE_OR_MARKUP, ['>'] = URL_SPACE_OR_MARKUP,
    ['`'] = URL_BACKTICK, ['\''] = URL_APOSTROPHE, ['\\'] = URL_BACKSLASH,
    ['^'] = URL_BRACE, ['{'] = URL_BRACE, ['}'] = URL_BRACE,
    ['/'] = URL_DELIMITER, [':'] = URL_DELIMITER, [';'] = URL_DELIMITER, ['='] = URL_DELIMITER,
    ['@'] = URL_DELIMITER, ['['] = URL_DELIMITER, [']'] = URL_DELIMITER, ['|'] = URL_DELIMITER,
    ['?'] = URL_QUESTION_MARK, ['#'] = URL_HASH,
    [0x7F] = URL_CONTROL, URL_32_CONTROLS, URL_32_CONTROLS, URL_32_CONTROLS, URL_32_CONTROLS};
/* clang-format on */

static unsigned url_classes_in(tw_string text)
{
    unsigned classes = 0;
    for (size_t i = 0; i < text.len; i++)
        classes |= url_classes[(unsigned char)text.data[i]];
    return classes;
}

static void put_url_encoded(tw_buffer *out, tw_string text, unsigned set)
{
    size_t copied = 0;
    for (size_t i = 0; set && i < text.len; i++) {
        if (url_classes[(unsigned char)text.data[i]] & set) {
            tw_put(out, (tw_string){text.data + copied, i - copied});
            tw_put_percent_encoded(out, (unsigned char)text.data[i]);
            copied = i + 1;
        }
    }
    tw_put(out, tw_after(text, copied));
}

/* ---- The parser's state ---- */

/* The special schemes, and then any other. Those up to file can have legacy queries. */
typedef enum url_scheme {
    URL_HTTPS,
    URL_HTTP,
    URL_FTP,
    URL_FILE,
    URL_WS,
    URL_WSS,
    URL_OTHER
} url_scheme;

static const struct {
    tw_string name;
    int port;
} special_schemes[] = {{{"https", 5}, 443}, {{"http", 4}, 80}, {{"ftp", 3}, 21}, {{"file", 4}, -1},
                       {{"ws", 2}, 80},     {{"wss", 3}, 443}, {{"", 0}, -1}};

/* Where the parts lie in a serialized URL. Each end is where the next delimiter would be. */
typedef struct url_layout {
    url_scheme scheme;
    bool has_opaque_path;
    size_t scheme_end;
    size_t host_start; /* 0 if there is no host */
    size_t host_end;
    size_t port_end;
    size_t path_start;
    size_t path_end;
    size_t query_end;
} url_layout;

struct tw_url {
    tw_buffer text;
    url_layout layout;
    tw_url_options options;
};

typedef struct url_parser {
    const tw_url *base;
    const tw_url_options *options;
    unsigned classes; /* those that occur in the input */
    tw_buffer *out;
    size_t start; /* where the URL begins in `out` */
    url_layout url;
} url_parser;

static size_t url_length(const url_parser *p)
{
    return p->out->len - p->start;
}

static bool is_url_slash(const url_parser *p, tw_string text, size_t at)
{
    return at < text.len &&
           (text.data[at] == '/' || (text.data[at] == '\\' && p->url.scheme != URL_OTHER));
}

/* ---- Paths ---- */

/* Whether a file URL's path, given without its first slash, begins with a segment such as C: */
static bool starts_with_drive(const url_parser *p, tw_string path)
{
    return p->url.scheme == URL_FILE && path.len >= 2 && tw_is_alpha(path.data[0]) &&
           (path.data[1] == ':' || path.data[1] == '|') &&
           (path.len == 2 || is_url_slash(p, path, 2));
}

/* 1 for "." and 2 for "..", where a dot may be written %2e. Otherwise 0. */
static int dot_segment(tw_string segment)
{
    int dots = 0;
    for (; segment.len > 0; dots++) {
        bool is_encoded = tw_stands_at(segment, 0, "%2e");
        if (dots == 2 || (segment.data[0] != '.' && !is_encoded))
            return 0;
        segment = tw_after(segment, is_encoded ? 3 : 1);
    }
    return dots;
}

/* Removes the last segment that was written, unless it is a drive letter. */
static void shorten_path(url_parser *p)
{
    tw_buffer *out = p->out;
    size_t start = p->start + p->url.path_start;
    if (out->len == start + 3 && starts_with_drive(p, (tw_string){out->data + start + 1, 2}))
        return;
    while (out->len > start && out->data[--out->len] != '/')
        continue;
}

/* The length of the path's tail that can be copied whole, since no segment in it can be a dot
 * segment or a drive letter, and no backslash divides them. */
static size_t plain_tail_length(const url_parser *p, tw_string path)
{
    if (p->url.scheme == URL_FILE || (p->classes & URL_BACKSLASH))
        return 0;
    for (size_t i = path.len; i-- > 0;)
        if ((path.data[i] == '.' || path.data[i] == '%') && (i == 0 || path.data[i - 1] == '/'))
            return path.len - i - 1;
    return path.len;
}

/* The "path state": appends the segments of `path`, which comes without its first slash. */
static void put_segments(url_parser *p, tw_string path)
{
    tw_buffer *out = p->out;
    size_t plain_len = plain_tail_length(p, path);
    for (bool is_last = false; !is_last;) {
        size_t len = path.len <= plain_len ? path.len : 0;
        while (len < path.len && !is_url_slash(p, path, len))
            len++;
        tw_string segment = {path.data, len};
        is_last = len == path.len;
        path = tw_after(path, is_last ? len : len + 1);

        int dots = dot_segment(segment);
        if (dots == 2)
            shorten_path(p);
        bool is_drive = url_length(p) == p->url.path_start && starts_with_drive(p, segment);
        if (dots == 0 || is_last)
            tw_put_byte(out, '/');
        if (is_drive)
            tw_put(out, (tw_string){(char[]){segment.data[0], ':'}, 2});
        else if (dots == 0)
            put_url_encoded(out, segment, p->classes & URL_PATH_SET);
    }
}

/* Without a host, a path that begins with two slashes would be read back as one, so "/." is put
 * before it. */
static void guard_hostless_path(url_parser *p)
{
    tw_buffer *out = p->out;
    size_t start = p->start + p->url.path_start;
    if (p->url.host_start || !tw_buffer_room(out, 2) || out->status != TW_OK ||
        !tw_has_at(tw_buffer_string(out), start, TW_LITERAL("//")))
        return;
    memmove(out->data + start + 2, out->data + start, out->len - start);
    out->data[start + 1] = '.';
    out->len += 2;
    p->url.path_start += 2;
}

/* A last space is encoded, or it would be trimmed once the query and fragment were taken off. */
static void put_opaque_path(url_parser *p, tw_string path)
{
    bool ends_in_space = path.len > 0 && path.data[path.len - 1] == ' ';
    p->url.has_opaque_path = true;
    put_url_encoded(p->out, (tw_string){path.data, path.len - ends_in_space},
                    p->classes & URL_CONTROL);
    tw_put_text(p->out, ends_in_space ? "%20" : "");
}

/* ---- Authorities ---- */

static void put_credentials(url_parser *p, tw_string username)
{
    tw_string password = tw_cut_at(&username, ':');
    put_url_encoded(p->out, username, URL_USERINFO_SET);
    if (password.len > 0) {
        tw_put_byte(p->out, ':');
        put_url_encoded(p->out, password, URL_USERINFO_SET);
    }
    tw_put_text(p->out, username.len + password.len > 0 ? "@" : "");
}

static tw_status put_port(url_parser *p, tw_string digits)
{
    int port = 0;
    for (size_t i = 0; i < digits.len; i++) {
        port = port * 10 + (digits.data[i] - '0');
        if (!tw_is_digit(digits.data[i]) || port > UINT16_MAX)
            return TW_INVALID_ARGUMENT;
    }
    if (digits.len > 0 && port != special_schemes[p->url.scheme].port) {
        tw_put_byte(p->out, ':');
        tw_put_number(p->out, (uint64_t)port);
    }
    return TW_OK;
}

/* The "authority state". The last @ ends the credentials, and a colon in brackets is the host's. */
static tw_status put_authority(url_parser *p, tw_string authority)
{
    size_t start = 0;
    size_t end = authority.len;
    for (size_t i = authority.len; i > 0 && start == 0; i--) {
        char c = authority.data[i - 1];
        start = c == '@' ? i : 0;
        if (c == ':' && end == authority.len && authority.data[authority.len - 1] != ']')
            end = i - 1;
    }
    if (start == end && authority.len > 0)
        return TW_INVALID_ARGUMENT;
    if (start > 0)
        put_credentials(p, (tw_string){authority.data, start - 1});
    p->url.host_start = url_length(p);
    tw_status status = tw_url_put_host((tw_string){authority.data + start, end - start},
                                       p->url.scheme == URL_OTHER, p->options, p->out);
    p->url.host_end = url_length(p);
    return status != TW_OK || end == authority.len ? status
                                                   : put_port(p, tw_after(authority, end + 1));
}

/* The "file host state". There are no credentials and no port, and "localhost" is left out. */
static tw_status put_file_host(url_parser *p, tw_string host)
{
    size_t start = p->out->len;
    p->url.host_start = url_length(p);
    tw_status status = host.len > 0 ? tw_url_put_host(host, false, p->options, p->out) : TW_OK;
    if (tw_string_is(tw_after(tw_buffer_string(p->out), start), "localhost"))
        p->out->len = start;
    p->url.host_end = url_length(p);
    return status;
}

/* Appends the authority and the path of what follows a scheme, when the base has no say in them. */
static tw_status put_absolute(url_parser *p, tw_string rest)
{
    bool is_file = p->url.scheme == URL_FILE;
    bool is_special = p->url.scheme != URL_OTHER;
    size_t start = is_url_slash(p, rest, 0) && is_url_slash(p, rest, 1) ? 2 : 0;
    while (is_special && !is_file && is_url_slash(p, rest, start))
        start++;
    /* Only a special scheme other than file has a host without two slashes before it. */
    bool has_host = start > 0 || (is_special && !is_file);
    rest = tw_after(rest, start);
    tw_string authority = {rest.data, 0};
    if (has_host && !starts_with_drive(p, rest))
        while (authority.len < rest.len && !is_url_slash(p, rest, authority.len))
            authority.len++;

    tw_status status = TW_OK;
    if (has_host || is_file) {
        tw_put_text(p->out, "//");
        status = is_file ? put_file_host(p, authority) : put_authority(p, authority);
    }
    p->url.port_end = p->url.path_start = url_length(p);
    tw_string path = tw_after(rest, authority.len);
    if (!is_special && !has_host && !is_url_slash(p, path, 0))
        put_opaque_path(p, path);
    else if (is_special || path.len > 0)
        put_segments(p, tw_after(path, is_url_slash(p, path, 0)));
    return status;
}

/* The "relative state" and the "file state": appends the base, with `path` resolved against its. */
static void put_relative(url_parser *p, tw_string path)
{
    tw_string base = tw_buffer_string(&p->base->text);
    p->url = p->base->layout;
    tw_string base_path = {base.data + p->url.path_start, p->url.path_end - p->url.path_start};
    bool from_root = is_url_slash(p, path, 0);
    bool replaces_all = from_root || starts_with_drive(p, path);
    tw_put(p->out, (tw_string){base.data, p->url.port_end});
    p->url.path_start = p->url.port_end;
    if (!replaces_all)
        tw_put(p->out, base_path);
    if (path.len == 0)
        return;
    shorten_path(p);
    path = tw_after(path, from_root);
    /* The root of a file URL is its drive. */
    if (from_root && base_path.len > 0 && starts_with_drive(p, tw_after(base_path, 1)) &&
        !starts_with_drive(p, path))
        tw_put(p->out, (tw_string){base_path.data, 3});
    put_segments(p, path);
}

/* ---- Whole URLs ---- */

/* The scheme that `text` begins with, which is empty if there is none. */
static tw_string scheme_at_start(tw_string text)
{
    size_t len = text.len > 0 && tw_is_alpha(text.data[0]) ? 1 : text.len;
    while (len < text.len && (tw_is_alnum(text.data[len]) || text.data[len] == '+' ||
                              text.data[len] == '-' || text.data[len] == '.'))
        len++;
    return (tw_string){text.data, len < text.len && text.data[len] == ':' ? len : 0};
}

static url_scheme classify_scheme(tw_string scheme)
{
    url_scheme kind = 0;
    while (kind != URL_OTHER && !tw_equal_ignoring_case(scheme, special_schemes[kind].name))
        kind++;
    return kind;
}

/* A query is in the page's encoding, unless its scheme or that encoding rules it out. */
static bool has_legacy_query(const url_parser *p)
{
    tw_encoding encoding = p->options->encoding;
    return p->url.scheme <= URL_FILE && p->options->encode_query && encoding != TW_ENCODING_NONE &&
           encoding != TW_ENCODING_UTF_8 && encoding != TW_ENCODING_UTF_16LE &&
           encoding != TW_ENCODING_UTF_16BE && encoding != TW_ENCODING_REPLACEMENT;
}

static tw_status put_url_query(url_parser *p, tw_string query)
{
    unsigned set = p->url.scheme == URL_OTHER ? URL_QUERY_SET : URL_SPECIAL_QUERY_SET;
    tw_put_byte(p->out, '?');
    if (!(p->classes & URL_CONTROL) || !has_legacy_query(p) ||
        !(url_classes_in(query) & URL_CONTROL)) {
        put_url_encoded(p->out, query, p->classes & set);
        return TW_OK;
    }
    tw_buffer bytes = {.allocator = p->options->allocator};
    tw_status status = p->options->encode_query(p->options->encoding, query, &bytes);
    /* In ISO-2022-JP, # can be half of a character. */
    put_url_encoded(p->out, tw_buffer_string(&bytes), set | URL_HASH);
    tw_buffer_free(&bytes);
    return status;
}

/* `text` has no tabs or newlines, and no spaces or controls at either end. */
static tw_status put_url(url_parser *p, tw_string text)
{
    const tw_string absent = {NULL, 0};
    tw_string fragment = p->classes & URL_HASH ? tw_cut_at(&text, '#') : absent;
    tw_string query = p->classes & URL_QUESTION_MARK ? tw_cut_at(&text, '?') : absent;
    const url_layout *base = p->base ? &p->base->layout : NULL;
    tw_string scheme = scheme_at_start(text);
    tw_string rest = tw_after(text, scheme.len > 0 ? scheme.len + 1 : 0);
    bool is_only_fragment = text.len == 0 && !query.data && fragment.data;
    if (scheme.len == 0 && (!base || (base->has_opaque_path && !is_only_fragment)))
        return TW_INVALID_ARGUMENT;
    p->url.scheme = scheme.len > 0 ? classify_scheme(scheme) : base->scheme;
    /* On an http page, "http:a" is relative too. */
    bool is_relative =
        scheme.len == 0 || (base && base->scheme == p->url.scheme && base->scheme != URL_OTHER);

    tw_status status = TW_OK;
    if (is_relative && !(is_url_slash(p, rest, 0) && is_url_slash(p, rest, 1))) {
        put_relative(p, rest);
    } else {
        scheme = is_relative ? (tw_string){p->base->text.data, base->scheme_end} : scheme;
        for (size_t i = 0; i < scheme.len; i++)
            tw_put_byte(p->out, tw_to_lower(scheme.data[i]));
        tw_put_byte(p->out, ':');
        p->url.scheme_end = scheme.len;
        status = put_absolute(p, rest);
    }
    guard_hostless_path(p);

    p->url.path_end = url_length(p);
    if (query.data && status == TW_OK)
        status = put_url_query(p, query);
    else if (is_relative && rest.len == 0)
        tw_put(p->out,
               (tw_string){p->base->text.data + base->path_end, base->query_end - base->path_end});
    p->url.query_end = url_length(p);
    if (fragment.data) {
        tw_put_byte(p->out, '#');
        put_url_encoded(p->out, fragment, p->classes & URL_FRAGMENT_SET);
    }
    return p->out->status != TW_OK ? p->out->status : status;
}

static const tw_url_options *url_options_of(const tw_url *base, const tw_url_options *options)
{
    static const tw_url_options defaults = {0};
    return options ? options : base ? &base->options : &defaults;
}

/* Takes off what the standard ignores, and parses the rest. On failure it appends nothing. */
static tw_status parse_url(url_parser *p, tw_string text)
{
    while (text.len > 0 && (unsigned char)text.data[0] <= ' ')
        text = tw_after(text, 1);
    while (text.len > 0 && (unsigned char)text.data[text.len - 1] <= ' ')
        text.len--;
    p->classes = url_classes_in(text);
    tw_buffer stripped = {.allocator = p->options->allocator};
    if (p->classes & URL_CONTROL) {
        for (size_t i = 0; i < text.len; i++)
            if (text.data[i] != '\t' && text.data[i] != '\n' && text.data[i] != '\r')
                tw_put_byte(&stripped, text.data[i]);
        text = tw_buffer_string(&stripped);
    }
    p->start = p->out->len;
    tw_status status = stripped.status;
    if (status == TW_OK)
        status = put_url(p, text.len > 0 ? text : TW_LITERAL(""));
    if (stripped.data)
        tw_buffer_free(&stripped);
    if (status != TW_OK)
        p->out->len = p->start;
    return status;
}

/* The part from `start` to `end`, which is absent if even its delimiter is missing. */
static tw_string url_part(const char *href, size_t start, size_t end)
{
    return start <= end ? (tw_string){href + start, end - start} : (tw_string){NULL, 0};
}

static tw_url_parts url_parts_of(tw_string href, const url_layout *url)
{
    tw_url_parts parts = {.href = href,
                          .scheme = url_part(href.data, 0, url->scheme_end),
                          .path = url_part(href.data, url->path_start, url->path_end),
                          .query = url_part(href.data, url->path_end + 1, url->query_end),
                          .fragment = url_part(href.data, url->query_end + 1, href.len),
                          .has_opaque_path = url->has_opaque_path};
    if (url->host_start) {
        parts.host = url_part(href.data, url->host_start, url->host_end);
        parts.port = url_part(href.data, url->host_end + 1, url->port_end);
    }
    return parts;
}

tw_status tw_url_write(tw_string text, const tw_url *base, const tw_url_options *options,
                       tw_buffer *out, tw_url_parts *parts)
{
    url_parser p = {.base = base, .options = url_options_of(base, options), .out = out};
    tw_status status = parse_url(&p, text);
    if (status == TW_OK && parts)
        *parts = url_parts_of(tw_after(tw_buffer_string(out), p.start), &p.url);
    return status;
}

tw_status tw_url_parse(tw_string text, const tw_url *base, const tw_url_options *options,
                       tw_url **url)
{
    options = url_options_of(base, options);
    tw_buffer out = {.allocator = options->allocator};
    url_parser p = {.base = base, .options = options, .out = &out};
    tw_status status = parse_url(&p, text);
    *url = status == TW_OK ? tw_allocate(options->allocator, sizeof **url) : NULL;
    if (!*url) {
        tw_buffer_free(&out);
        return status == TW_OK ? TW_NO_MEMORY : status;
    }
    **url = (tw_url){out, p.url, *options};
    return TW_OK;
}

tw_url_parts tw_url_get_parts(const tw_url *url)
{
    return url_parts_of(tw_buffer_string(&url->text), &url->layout);
}

void tw_url_free(tw_url *url)
{
    if (url) {
        tw_buffer_free(&url->text);
        tw_release(url->options.allocator, url);
    }
}
