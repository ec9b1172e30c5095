/* Prints the line, column and target of every link on standard input, in bounded memory.
 *
 *     build/example_links < examples/station.html */
#include <inttypes.h>
#include <stdio.h>

#include <tagwise/tokenizer.h>

static void print_links(tw_tokenizer *tokenizer)
{
    for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));) {
        if (!tw_token_is_start(token, "a"))
            continue;
        const tw_attribute *href = tw_token_attribute(token, "href");
        if (href) {
            tw_position at = tw_tokenizer_locate(tokenizer, href->value_span.start);
            printf("%" PRIu64 ":%" PRIu64 " %.*s\n", at.line, at.column, (int)href->value.len,
                   href->value.data);
        }
    }
}

int main(void)
{
    char chunk[64 * 1024];
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.track_lines = true;
    options.text_piece_bytes = sizeof chunk;
    tw_tokenizer *tokenizer = tw_tokenizer_new(&options);
    if (!tokenizer) {
        fprintf(stderr, "links: %s\n", tw_status_message(TW_NO_MEMORY));
        return 1;
    }

    size_t len;
    while ((len = fread(chunk, 1, sizeof chunk, stdin)) > 0 &&
           tw_tokenizer_feed(tokenizer, chunk, len) == TW_OK)
        print_links(tokenizer);
    tw_tokenizer_finish(tokenizer);
    print_links(tokenizer);

    tw_status status = ferror(stdin) ? TW_IO_ERROR : tw_tokenizer_status(tokenizer);
    tw_tokenizer_free(tokenizer);
    if (status != TW_OK)
        fprintf(stderr, "links: %s\n", tw_status_message(status));
    return status != TW_OK;
}
