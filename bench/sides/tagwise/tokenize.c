/* Our side of `tokenize`. */
#include "../side.h"

#include <tagwise/tokenizer.h>

EXPORT job run_tagwise_tokenize;

static inline void read_token(const tw_token *token, tally *seen)
{
    seen->elements += token->type == TW_TOKEN_START_TAG;
    seen->end_tags += token->type == TW_TOKEN_END_TAG;
    seen->attributes += token->attribute_count;
    seen->bytes += token->name.len + token->data.len;
    for (uint32_t i = 0; i < token->attribute_count; i++)
        seen->bytes += token->attributes[i].name.len + token->attributes[i].value.len;
}

bool run_tagwise_tokenize(const task *work, tally *out)
{
    tally seen = {0};
    tw_tokenizer *tokenizer = tw_tokenizer_new(NULL);
    bool ok = tokenizer != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        tw_tokenizer_reset(tokenizer);
        tw_tokenizer_feed(tokenizer, work->pages[p].data, work->pages[p].len);
        tw_tokenizer_finish(tokenizer);
        const tw_token *tokens;
        for (size_t count; (count = tw_tokenizer_next_batch(tokenizer, &tokens));)
            for (size_t i = 0; i < count; i++)
                read_token(&tokens[i], &seen);
        ok = tw_tokenizer_status(tokenizer) == TW_OK;
    }
    tw_tokenizer_free(tokenizer);
    *out = seen;
    return ok;
}
