#include "tokenizer/raw_text.h"

#include "base/buffer.h"

tw_status tw_try_raw_text(tw_tokenizer **checker, tw_tag element, tw_buffer *content)
{
    size_t len = content->len;
    if (content->status == TW_OK &&
        (element == TW_TAG_PLAINTEXT || len == 0 || !memchr(content->data, '<', len)))
        return TW_OK;
    tw_put_text(content, "</");
    tw_put(content, tw_tag_name(element));
    tw_put_byte(content, '>');
    if (!*checker) {
        tw_tokenizer_options options = tw_tokenizer_defaults();
        options.auto_content_state = false;
        options.allocator = content->allocator;
        *checker = tw_tokenizer_new(&options);
    }
    tw_tokenizer *tokenizer = *checker;
    if (!tokenizer || content->status != TW_OK)
        return TW_NO_MEMORY;

    tw_tokenizer_reset(tokenizer);
    tw_tokenizer_set_state(tokenizer, tw_tag_content_state(element, true));
    tw_tokenizer_set_last_start_tag(tokenizer, tw_tag_name(element).data);
    tw_tokenizer_feed(tokenizer, content->data, content->len);
    tw_tokenizer_finish(tokenizer);
    const tw_token *token = tw_tokenizer_next_token(tokenizer);
    while (token && token->type == TW_TOKEN_CHARACTER)
        token = tw_tokenizer_next_token(tokenizer);
    if (!token)
        return tw_tokenizer_status(tokenizer);
    bool ends_there = token->type == TW_TOKEN_END_TAG && token->span.start == len;
    return ends_there ? TW_OK : TW_INVALID_ARGUMENT;
}
