#include "lint/validity/references.h"

#include "base/hash.h"
#include "lint/validity/typos.h"

/* How many pairs of ids may be compared in looking for slips. This keeps time linear. */
enum { MOST_COMPARISONS = 1 << 18 };

typedef struct resolver {
    tw_lint_check *check;
    tw_references *references;
    tw_hash_index index;
    size_t comparisons;
} resolver;

static bool is_reference(tw_mention_kind kind)
{
    return kind >= TW_MENTION_LABEL && kind <= TW_MENTION_ARIA;
}

static tw_string text_of_mention(const resolver *r, const tw_mention *mention)
{
    return tw_between(r->check->source, mention->id.start, mention->id.end);
}

static uint32_t hash_mention(const resolver *r, tw_mention_kind kind, tw_string id)
{
    return (uint32_t)tw_hash((uintptr_t)r + kind, id);
}

static const tw_mention *find_mention(const resolver *r, tw_mention_kind kind, tw_string id)
{
    uint32_t hash = hash_mention(r, kind, id);
    for (uint32_t probes = 0, found; (found = tw_hash_index_next(&r->index, hash, &probes));) {
        const tw_mention *mention = &r->references->mentions.items[found - 1];
        if (mention->kind == kind && tw_equal(text_of_mention(r, mention), id))
            return mention;
    }
    return NULL;
}

/* An id that differs by a slip or by case, and that nothing refers to. */
static const tw_mention *find_similar_id(resolver *r, tw_string id)
{
    const tw_references *references = r->references;
    for (size_t i = 0; i < references->mentions.count && r->comparisons++ < MOST_COMPARISONS; i++) {
        const tw_mention *other = &references->mentions.items[i];
        tw_string text = text_of_mention(r, other);
        if (other->kind == TW_MENTION_ID &&
            (tw_is_slip(id, text) || tw_equal_ignoring_case(id, text)) &&
            !find_mention(r, TW_MENTION_LABEL, text) &&
            !find_mention(r, TW_MENTION_REFERENCE, text) && !find_mention(r, TW_MENTION_ARIA, text))
            return other;
    }
    return NULL;
}

/* In a partial or a template the id may be in another file, so only a slip shows it to be wrong. */
static void check_reference(resolver *r, const tw_mention *mention, bool is_whole)
{
    tw_string id = text_of_mention(r, mention);
    const tw_mention *other = find_mention(r, TW_MENTION_ID, id);
    tw_variant variant = TW_NOT_A_CONTROL;
    if (other && (mention->kind != TW_MENTION_LABEL || find_mention(r, TW_MENTION_CONTROL, id)))
        return;
    if (!other) {
        other = find_similar_id(r, id);
        variant = other ? TW_SIMILAR_ID : TW_USUAL_WORDS;
    }
    tw_lint_rule rule =
        mention->kind == TW_MENTION_ARIA ? TW_RULE_MISSING_ARIA_ID : TW_RULE_MISSING_ID;
    if (is_whole || variant == TW_SIMILAR_ID)
        tw_lint_report_in_source(
            r->check, tw_finding_at(rule, variant, mention->id, other ? other->id : TW_NO_RANGE));
}

static bool code_may_print_labels(const tw_lint_check *check)
{
    for (size_t i = 0; i < check->outline.tags.count; i++) {
        tw_template_tag tag = check->outline.tags.items[i];
        /* A printed value stands where a label's text would, so only calls are suspect. */
        for (uint32_t at = tag.start; tag.kind != TW_TEMPLATE_COMMENT && at < tag.end; at++)
            if (tw_stands_at(check->source, at, "label") &&
                !tw_is_quote(check->source.data[at - 1]))
                return true;
    }
    return false;
}

void tw_resolve_references(tw_lint_check *check, tw_references *references, const tw_lint_ids *ids)
{
    size_t count = references->mentions.count;
    if (count == 0)
        return;
    bool needs_ids = false;
    for (size_t i = 0; i < count; i++)
        needs_ids |= is_reference(references->mentions.items[i].kind);
    for (size_t i = 0; needs_ids && i < ids->list.count; i++)
        TW_LINT_PUSH(check, &references->mentions, (tw_mention){ids->list.items[i].value});

    resolver r = {check, references};
    for (uint32_t i = 0; i < references->mentions.count && check->status == TW_OK; i++) {
        const tw_mention *mention = &references->mentions.items[i];
        tw_string id = text_of_mention(&r, mention);
        if (!find_mention(&r, mention->kind, id))
            tw_lint_allocated(check, tw_hash_index_add(&r.index, check->allocator,
                                                       hash_mention(&r, mention->kind, id), i + 1));
    }
    bool is_whole = !references->is_partial && check->language == TW_TEMPLATE_NONE;
    bool knows_labels = !references->has_unknown_labels && !code_may_print_labels(check);
    for (size_t i = 0; i < count && check->status == TW_OK; i++) {
        const tw_mention *mention = &references->mentions.items[i];
        if (is_reference(mention->kind))
            check_reference(&r, mention, is_whole);
        else if (mention->kind == TW_MENTION_UNLABELLED && knows_labels &&
                 !find_mention(&r, TW_MENTION_LABEL, text_of_mention(&r, mention)))
            tw_lint_report_in_source(check, tw_finding_at(TW_RULE_MISSING_LABEL, TW_USUAL_WORDS,
                                                          mention->tag, TW_NO_RANGE));
    }
    tw_release(check->allocator, r.index.slots);
}
