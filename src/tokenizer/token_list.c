/* tw_tokenize(): keeps every token of a document, copying only what does not lie in its source. */
#include "base/ascii.h"
#include "tokenizer/machine.h"

typedef struct list_storage {
    tw_token_list list; /* first, so that a pointer to it is a pointer to the whole */
    TW_ARRAY(tw_token) tokens;
    tw_arena arena;
    tw_string source;
} list_storage;

static bool keep_string(list_storage *storage, tw_string *string)
{
    if (string->len == 0) {
        string->data = string->data ? "" : NULL;
        return true;
    }
    if ((uintptr_t)string->data - (uintptr_t)storage->source.data >= storage->source.len)
        string->data = tw_arena_copy(&storage->arena, string->data, string->len);
    return string->data != NULL;
}

static bool keep_token(list_storage *storage, tw_token token)
{
    size_t count = token.type == TW_TOKEN_DOCTYPE ? TW_IDENTIFIER_COUNT : token.attribute_count;
    tw_attribute *attributes = NULL;
    if (count > 0) {
        attributes = tw_arena_copy(&storage->arena, token.attributes, count * sizeof *attributes);
        if (!attributes)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!keep_string(storage, &attributes[i].name) ||
            !keep_string(storage, &attributes[i].value))
            return false;
    token.attributes = attributes;
    return keep_string(storage, &token.name) && keep_string(storage, &token.data) &&
           TW_ARRAY_PUSH(storage->arena.allocator, &storage->tokens, token);
}

static tw_status keep_all(list_storage *storage, tw_tokenizer *tokenizer)
{
    tw_tokenizer_feed(tokenizer, storage->source.data, storage->source.len);
    tw_tokenizer_finish(tokenizer);
    for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));)
        if (!keep_token(storage, *token))
            return TW_NO_MEMORY;

    tw_token_list *list = &storage->list;
    list->tokens = storage->tokens.items;
    list->count = storage->tokens.count;
    const tw_error *errors = tw_tokenizer_errors(tokenizer, &list->error_count);
    if (list->error_count > 0) {
        list->errors = tw_arena_copy(&storage->arena, errors, list->error_count * sizeof *errors);
        if (!list->errors)
            return TW_NO_MEMORY;
    }
    return tw_tokenizer_status(tokenizer);
}

tw_status tw_tokenize(const char *html, size_t len, const tw_tokenizer_options *options,
                      tw_token_list **list)
{
    *list = NULL;
    if (options && !tw_kernel_available(options->kernel))
        return TW_INVALID_ARGUMENT;
    const tw_allocator *allocator = options ? options->allocator : NULL;
    list_storage *storage = tw_allocate(allocator, sizeof *storage);
    if (!storage)
        return TW_NO_MEMORY;
    *storage = (list_storage){.arena.allocator = allocator, .source = {html, len}};

    tw_tokenizer *tokenizer = tw_tokenizer_new(options);
    tw_status status = tokenizer ? keep_all(storage, tokenizer) : TW_NO_MEMORY;
    tw_tokenizer_free(tokenizer);
    if (status == TW_OK)
        *list = &storage->list;
    else
        tw_token_list_free(&storage->list);
    return status;
}

void tw_token_list_free(tw_token_list *list)
{
    if (!list)
        return;
    list_storage *storage = (list_storage *)list;
    tw_arena_free(&storage->arena);
    tw_release(storage->arena.allocator, storage->tokens.items);
    tw_release(storage->arena.allocator, storage);
}
