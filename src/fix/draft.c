#include "fix/draft.h"

#include "base/buffer.h"
#include "base/search.h"

void tw_start_draft(tw_draft *draft, tw_string input, const tw_allocator *allocator)
{
    draft->input = draft->text = input;
    draft->revisions = draft->changes.count = 0;
    for (size_t i = 0; i < TW_COUNT_OF(draft->versions); i++) {
        draft->versions[i].text.allocator = allocator;
        tw_rendering_clear(&draft->versions[i]);
    }
}

static const tw_rendering *latest_version(const tw_draft *draft)
{
    return &draft->versions[draft->revisions % 2];
}

static tw_string text_of_piece(const tw_rendering *rendering, size_t index)
{
    const tw_rendered_piece *pieces = rendering->pieces.items;
    size_t end =
        index + 1 < rendering->pieces.count ? pieces[index + 1].start : rendering->text.len;
    return tw_between(tw_buffer_string(&rendering->text), pieces[index].start, end);
}

/* Copies a part of `old`, whose pieces keep their origins. `*next` is the first that it may need.
 */
static void copy_pieces(tw_rendering *out, const tw_rendering *old, size_t *next, size_t start,
                        size_t end)
{
    while (start < end) {
        const tw_rendered_piece *piece = &old->pieces.items[*next];
        size_t piece_end = piece->start + text_of_piece(old, *next).len;
        if (piece_end <= start) {
            ++*next;
            continue;
        }
        tw_string part = tw_between(tw_buffer_string(&old->text), start, tw_min(end, piece_end));
        tw_rendering_add(out, part, piece->origin + (piece->inserted ? 0 : start - piece->start),
                         piece->inserted);
        start += part.len;
    }
}

tw_status tw_revise_draft(tw_draft *draft, const tw_rendering *revision)
{
    const tw_rendering *old = latest_version(draft);
    tw_rendering *out = &draft->versions[++draft->revisions % 2];
    tw_rendering_clear(out);
    size_t next = 0;
    for (size_t i = 0; i < revision->pieces.count; i++) {
        tw_rendered_piece piece = revision->pieces.items[i];
        tw_string text = text_of_piece(revision, i);
        if (piece.inserted || draft->revisions == 1)
            tw_rendering_add(out, text, tw_rendering_origin(old, piece.origin), piece.inserted);
        else
            copy_pieces(out, old, &next, piece.origin, piece.origin + text.len);
    }
    draft->text = tw_buffer_string(&out->text);
    return out->text.status;
}

/* All the bytes of an inserted piece have one origin. */
bool tw_is_added(const tw_rendering *revision, uint32_t offset)
{
    return tw_rendering_origin(revision, offset) == tw_rendering_origin(revision, offset + 1);
}

bool tw_draft_has_added(const tw_draft *draft, uint32_t offset)
{
    return tw_is_added(latest_version(draft), offset);
}

/* What lies between two copied pieces, in the input and in the text, makes one change. */
tw_status tw_finish_draft(tw_draft *draft)
{
    const tw_rendering *version = latest_version(draft);
    size_t read = 0;
    size_t written = 0;
    for (size_t i = 0; draft->revisions > 0 && i <= version->pieces.count; i++) {
        bool is_last = i == version->pieces.count;
        tw_rendered_piece piece =
            is_last ? (tw_rendered_piece){(uint32_t)draft->text.len, (uint32_t)draft->input.len}
                    : version->pieces.items[i];
        if (piece.inserted)
            continue;
        tw_splice change = {{read, piece.origin},
                            tw_between(draft->text, written, piece.start),
                            TW_SPLICE_VERBATIM};
        if ((read < piece.origin || change.text.len > 0) &&
            !TW_ARRAY_PUSH(version->text.allocator, &draft->changes, change))
            return TW_NO_MEMORY;
        size_t len = is_last ? 0 : text_of_piece(version, i).len;
        read = piece.origin + len;
        written = piece.start + len;
    }
    return TW_OK;
}

void tw_draft_free(tw_draft *draft)
{
    const tw_allocator *allocator = draft->versions[0].text.allocator;
    for (size_t i = 0; i < TW_COUNT_OF(draft->versions); i++) {
        tw_buffer_free(&draft->versions[i].text);
        tw_release(allocator, draft->versions[i].pieces.items);
    }
    tw_release(allocator, draft->changes.items);
}
