#include "fuzz/fuzz.h"

#include "base/buffer.h"

tw_string take_line(tw_string *input)
{
    const char *end = memchr(input->data, '\n', input->len);
    tw_string line = {input->data, end ? (size_t)(end - input->data) : input->len};
    size_t taken = line.len + (end != NULL);
    *input = (tw_string){input->data + taken, input->len - taken};
    return line;
}

size_t random_chunk_len(random_source *random, tw_string input)
{
    size_t most = random_below(random, 4) == 0 ? input.len + 1 : 16;
    return 1 + input.len / 256 + random_below(random, most);
}

void check_utf8(tw_string text)
{
    assert_int_equal(tw_utf8_valid_prefix(text.data, text.len), text.len);
}

static void note_recovery(void *seen, const tw_recovery *recovery, const tw_token *token)
{
    (void)token;
    *(unsigned *)seen |= RECOVERY(recovery->type);
}

unsigned recoveries_in(tw_string html)
{
    unsigned seen = 0;
    tw_parser_options options = tw_parser_defaults();
    options.observer = &(tw_observer){.context = &seen, .recovery = note_recovery};
    options.max_copied_nodes = 1000;
    options.max_depth = 300;
    tw_document *document;
    tw_status status = tw_parse(html.data, html.len, &options, &document);
    tw_document_free(document);
    return status == TW_OK ? seen : TOO_COSTLY;
}
