/* The tree builder's parse errors. They hold only offsets until the end, when lines are counted. */
#include "tree/builder.h"

void tw_record_error(tw_builder *b, tw_error_code code, tw_node element)
{
    if (tw_failed(b))
        return;
    const tw_token *token = b->token;
    const tw_node_record *record = tw_record(b->document, element);
    tw_tree_error found = {.code = code,
                           .offset = token->span.start,
                           .element = record->type == TW_NODE_ELEMENT ? element : TW_NO_NODE};
    if (token->type == TW_TOKEN_CHARACTER)
        found.offset = tw_offset_after_spaces(b, token, tw_skip_spaces(token->data, 0));
    if (b->observer.error)
        b->observer.error(b->observer.context, &found, token);
    if (!b->options.collect_errors)
        return;

    /* Until locate_errors() runs, `related.line` only says whether there is a related tag. */
    bool has_tag = record->flags & (TW_START_TAG_WRITTEN | TW_CLONED);
    tw_error error = {.code = code,
                      .position = {.offset = found.offset},
                      .related = {.offset = has_tag ? record->start : 0, .line = has_tag}};
    if (!TW_ARRAY_PUSH(b->options.allocator, &b->document->errors, error))
        tw_fail(b, TW_NO_MEMORY);
}

tw_step tw_ignore_as(tw_builder *b, tw_error_code code, tw_node element)
{
    tw_report(b, code, element);
    tw_recover(b, TW_RECOVERY_IGNORED, TW_NO_NODE, TW_NO_NODE);
    return TW_DONE;
}

tw_step tw_ignore(tw_builder *b)
{
    if (b->token->type == TW_TOKEN_DOCTYPE)
        return tw_ignore_as(b, TW_ERR_MISPLACED_DOCTYPE, TW_NO_NODE);
    if (b->token->type == TW_TOKEN_START_TAG)
        return tw_ignore_as(b, TW_ERR_MISPLACED_START_TAG, tw_current(b)->node);
    tw_slot same_name = tw_topmost(b, tw_key(TW_NS_HTML, b->name));
    return tw_ignore_as(b, TW_ERR_STRAY_END_TAG, tw_at(b, same_name)->node);
}

static bool locate_errors(tw_document *document)
{
    tw_line_index lines = {tw_document_source(document),
                           .checkpoints.allocator = document->allocator};
    for (size_t i = 0; i < document->errors.count; i++) {
        tw_error *error = &document->errors.items[i];
        error->position = tw_line_index_locate(&lines, error->position.offset);
        if (error->related.line)
            error->related = tw_line_index_locate(&lines, error->related.offset);
    }
    bool had_memory = lines.checkpoints.status == TW_OK;
    tw_buffer_free(&lines.checkpoints);
    return had_memory;
}

void tw_finish_errors(tw_builder *b)
{
    tw_document *document = b->document;
    size_t theirs;
    const tw_error *from_tokenizer = tw_tokenizer_errors(b->tokenizer, &theirs);
    if (tw_failed(b) || !locate_errors(document) ||
        !TW_ARRAY_RESERVE(document->allocator, &document->errors, theirs)) {
        document->errors.count = 0;
        tw_fail(b, TW_NO_MEMORY);
        return;
    }
    /* Merge from the back. At the same offset, the tokenizer's come first. */
    tw_error *errors = document->errors.items;
    size_t ours = document->errors.count;
    document->errors.count += theirs;
    for (size_t at = document->errors.count; theirs > 0;) {
        bool take_ours = ours > 0 && errors[ours - 1].position.offset >=
                                         from_tokenizer[theirs - 1].position.offset;
        errors[--at] = take_ours ? errors[--ours] : from_tokenizer[--theirs];
    }
}
