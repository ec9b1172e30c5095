#include "rewrite/css_urls.h"

#include "base/buffer.h"
#include "base/search.h"

/* The offset after `closer`. A line break also ends a string, as an error. */
static size_t skip_css_until(tw_string css, size_t at, char closer)
{
    while (at < css.len && css.data[at] != closer && (closer == ')' || css.data[at] != '\n'))
        at += 1 + (css.data[at] == '\\');
    return at + 1;
}

static tw_string css_name_at(tw_string css, size_t at)
{
    size_t end = at;
    while (tw_is_alnum(tw_byte_at(css, end)) || tw_is_one_of(tw_byte_at(css, end), "-_@"))
        end++;
    return tw_between(css, at, end);
}

size_t tw_next_css_url(tw_css_urls *urls)
{
    tw_string css = urls->css;
    while (urls->at < css.len) {
        size_t at = urls->at;
        char byte = css.data[at];
        tw_string name = css_name_at(css, at);
        bool is_function = name.len > 0 && tw_byte_at(css, at + name.len) == '(';
        urls->at += name.len > 0 ? name.len + is_function : 1U + (byte == '\\');
        if (tw_stands_at(css, at, "/*")) {
            urls->at = tw_find_text(css, at + 2, "*/") + 2;
        } else if (tw_is_quote(byte)) {
            urls->at = skip_css_until(css, at + 1, byte);
            bool is_address = urls->follows_import || urls->image_set_depth == 1;
            urls->follows_import = false;
            if (is_address)
                return at + 1;
        } else if (is_function && tw_is_listed(name, "url")) {
            size_t start = tw_skip_spaces(css, urls->at);
            char quote = tw_byte_at(css, start);
            size_t end = tw_is_quote(quote) ? skip_css_until(css, ++start, quote) : start;
            urls->at = skip_css_until(css, end, ')');
            urls->follows_import = false;
            return start;
        } else if (is_function || byte == '(') {
            urls->image_set_depth +=
                urls->image_set_depth > 0 || tw_is_listed(name, "image-set -webkit-image-set");
        } else if (!tw_is_space(byte)) {
            urls->image_set_depth -= byte == ')' && urls->image_set_depth > 0;
            urls->follows_import = tw_is_listed(name, "@import");
        }
    }
    return SIZE_MAX;
}

void tw_put_css_url(tw_buffer *out, tw_string text)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte > ' ' && !tw_is_one_of((char)byte, "\"'()\\<>&"))
            tw_put_byte(out, (char)byte);
        else
            tw_put(out, (tw_string){(char[]){'\\', digits[byte >> 4], digits[byte & 15], ' '}, 4});
    }
}
