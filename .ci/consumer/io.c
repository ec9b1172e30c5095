/* Uses both installed libraries, and one of those that libtagwise-io depends on. */
#include <string.h>

#include <tagwise/io/url.h>

static tw_string string(const char *text)
{
    return (tw_string){text, strlen(text)};
}

int main(void)
{
    tw_url *base;
    tw_buffer out = {0};
    bool right = tw_url_new(string("https://example.org/a/b"), &base) == TW_OK &&
                 tw_url_resolve(base, string("../c"), &out) == TW_OK &&
                 tw_string_is((tw_string){out.data, out.len}, "https://example.org/c");
    tw_url_free(base);
    tw_buffer_free(&out);
    return !right;
}
