/* The body filter of a reverse proxy: it moves links from the origin to the public host, defers
 * images, drops comments and adds a script, passing on each chunk as soon as it is final.
 *
 *     build/example_proxy https://origin.example/ https://www.example/ < examples/station.html
 *
 * A server would keep one rewriter for each connection, and reset it for each response. The
 * selectors can be shared by all. The input must be UTF-8: see io/patch.h for other encodings. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <tagwise/rewrite.h>

typedef struct hosts {
    tw_string origin;
    tw_string public;
} hosts;

static tw_string text(const char *terminated)
{
    return (tw_string){terminated, strlen(terminated)};
}

static tw_status on_link(void *context, tw_edit *link)
{
    const hosts *site = context;
    tw_status status = tw_edit_replace_prefix(link, "href", site->origin, site->public);
    return status == TW_OK ? tw_edit_replace_prefix(link, "src", site->origin, site->public)
                           : status;
}

static tw_status on_image(void *context, tw_edit *image)
{
    (void)context;
    return tw_edit_set_attribute(image, "loading", text("lazy"));
}

static tw_status on_body(void *context, tw_edit *body)
{
    (void)context;
    return tw_edit_insert_html(body, TW_APPEND, text("<script src=\"/banner.js\"></script>"));
}

static tw_status on_comment(void *context, tw_edit *comment)
{
    (void)context;
    tw_edit_remove(comment);
    return TW_OK;
}

/* Returns the cause of a failure, or NULL. */
static const char *relay(tw_rewriter *rewriter, tw_buffer *out)
{
    char chunk[16 * 1024];
    for (ssize_t len = 1; len > 0;) {
        len = read(STDIN_FILENO, chunk, sizeof chunk);
        if (len < 0)
            return "cannot read the input";
        out->len = 0;
        if ((len > 0 ? tw_rewriter_feed(rewriter, chunk, (size_t)len, out)
                     : tw_rewriter_finish(rewriter, out)) != TW_OK)
            return tw_rewriter_message(rewriter);
        if (out->len > 0 && (fwrite(out->data, 1, out->len, stdout) < out->len || fflush(stdout)))
            return "cannot write the output";
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: example_proxy ORIGIN PUBLIC < page.html\n", stderr);
        return 2;
    }
    hosts site = {text(argv[1]), text(argv[2])};
    enum { SELECTORS = 3 };
    const char *const sources[SELECTORS] = {"[href], [src]", "img:not([loading])", "body"};
    tw_selector *selectors[SELECTORS] = {0};
    tw_status status = TW_OK;
    for (size_t i = 0; i < SELECTORS && status == TW_OK; i++)
        status = tw_selector_compile(sources[i], strlen(sources[i]), NULL, &selectors[i], NULL);

    const tw_rule rules[] = {
        {.selector = selectors[0], .element = on_link, .context = &site},
        {.selector = selectors[1], .element = on_image},
        {.selector = selectors[2], .element = on_body},
        {.comment = on_comment},
    };
    tw_rewriter *rewriter = NULL;
    tw_buffer out = {0};
    if (status == TW_OK)
        status = tw_rewriter_new(rules, sizeof rules / sizeof *rules, NULL, &rewriter);
    const char *failure = status == TW_OK ? relay(rewriter, &out) : tw_status_message(status);
    if (failure)
        (void)fprintf(stderr, "example_proxy: %s\n", failure);

    tw_buffer_free(&out);
    tw_rewriter_free(rewriter);
    for (size_t i = 0; i < SELECTORS; i++)
        tw_selector_free(selectors[i]);
    return failure ? 1 : 0;
}
