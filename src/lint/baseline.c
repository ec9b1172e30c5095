/* Recording findings, and telling those of a later check from them. */
#include "lint/baseline.h"

#include "base/hash.h"
#include "base/sort.h"
#include "lint/check.h"

tw_baseline *tw_baseline_new(const tw_allocator *allocator)
{
    tw_baseline *baseline = tw_allocate_zeroed(allocator, 1, sizeof *baseline);
    if (baseline)
        baseline->allocator = baseline->strings.allocator = allocator;
    return baseline;
}

void tw_baseline_free(tw_baseline *baseline)
{
    if (!baseline)
        return;
    for (size_t i = 0; i < baseline->files.count; i++)
        tw_release(baseline->allocator, baseline->files.items[i].entries.items);
    tw_release(baseline->allocator, baseline->files.items);
    tw_release(baseline->allocator, baseline->index.slots);
    tw_arena_free(&baseline->strings);
    tw_release(baseline->allocator, baseline);
}

/* ---- Files ---- */

static uint32_t baseline_hash(const tw_baseline *baseline, const char *path)
{
    return (uint32_t)tw_hash((uintptr_t)baseline, tw_string_of(path));
}

static tw_baseline_file *baseline_find(const tw_baseline *baseline, const char *path)
{
    uint32_t hash = baseline_hash(baseline, path);
    for (uint32_t probes = 0, place; (place = tw_hash_index_next(&baseline->index, hash, &probes));)
        if (strcmp(baseline->files.items[place - 1].path, path) == 0)
            return &baseline->files.items[place - 1];
    return NULL;
}

tw_baseline_file *tw_baseline_file_for(tw_baseline *baseline, const char *path)
{
    tw_baseline_file *file = baseline_find(baseline, path);
    if (file)
        return file;
    const char *copy = tw_arena_copy(&baseline->strings, path, strlen(path) + 1);
    if (!copy || !TW_ARRAY_RESERVE(baseline->allocator, &baseline->files, 1) ||
        !tw_hash_index_add(&baseline->index, baseline->allocator, baseline_hash(baseline, path),
                           (uint32_t)baseline->files.count + 1))
        return NULL;
    file = &baseline->files.items[baseline->files.count++];
    *file = (tw_baseline_file){copy};
    return file;
}

void tw_baseline_prune(tw_baseline *baseline, bool (*is_gone)(void *context, const char *path),
                       void *context)
{
    for (size_t i = 0; i < baseline->files.count; i++)
        if (is_gone(context, baseline->files.items[i].path))
            baseline->files.items[i].entries.count = 0;
}

/* ---- Recording ---- */

static tw_finding_key baseline_key(tw_string source, const char *code, tw_span span)
{
    return (tw_finding_key){tw_fingerprint_of(source, code, span), tw_context_of(source, span)};
}

static bool baseline_list(tw_baseline *baseline, tw_linter *linter, tw_baseline_entries *entries)
{
    tw_string source = tw_linter_rewind(linter)->source;
    for (const tw_finding *finding; (finding = tw_linter_next(linter));) {
        tw_baseline_entry entry = {baseline_key(source, finding->code, finding->span),
                                   tw_string_of(finding->code), tw_string_of(finding->message)};
        entry.message.data = tw_arena_copy(&baseline->strings, finding->message, entry.message.len);
        if (!entry.message.data || !TW_ARRAY_PUSH(baseline->allocator, entries, entry))
            return false;
    }
    return true;
}

tw_status tw_baseline_record(tw_baseline *baseline, const char *path, tw_linter *linter)
{
    if (!*path)
        return TW_INVALID_ARGUMENT;
    tw_baseline_entries entries = {0};
    tw_baseline_file *file =
        baseline_list(baseline, linter, &entries) ? tw_baseline_file_for(baseline, path) : NULL;
    tw_linter_rewind(linter);
    tw_release(baseline->allocator, file ? file->entries.items : entries.items);
    if (file)
        file->entries = entries;
    return file ? TW_OK : TW_NO_MEMORY;
}

/* ---- Matching ---- */

typedef struct baseline_candidate {
    tw_finding_key key;
    bool is_paired;
} baseline_candidate;

typedef struct baseline_matching {
    baseline_candidate *candidates; /* the recorded findings, then the present ones */
    size_t recorded, count;
    uint32_t *order;
    uint32_t mask; /* the bits of the context that must agree */
} baseline_matching;

static int baseline_compare(const baseline_matching *m, uint32_t a, uint32_t b)
{
    tw_finding_key x = m->candidates[a].key;
    tw_finding_key y = m->candidates[b].key;
    if (x.fingerprint != y.fingerprint)
        return x.fingerprint < y.fingerprint ? -1 : 1;
    return ((x.context & m->mask) > (y.context & m->mask)) -
           ((x.context & m->mask) < (y.context & m->mask));
}

static bool baseline_precedes(const void *matching, uint32_t a, uint32_t b)
{
    int order = baseline_compare(matching, a, b);
    return order != 0 ? order < 0 : a < b;
}

/* Sorting puts equal candidates together, with the recorded ones first. Returns how many pairs it
 * made of them. */
static size_t baseline_pair(baseline_matching *m)
{
    size_t pairs = 0;
    tw_sort_indices(m->order, m->count, baseline_precedes, m);
    for (size_t i = 0, waiting = 0; i < m->count; i++) {
        uint32_t present = m->order[i];
        if (present < m->recorded || m->candidates[present].is_paired)
            continue;
        while (waiting < i && (m->candidates[m->order[waiting]].is_paired ||
                               baseline_compare(m, m->order[waiting], present) != 0))
            waiting++;
        if (m->order[waiting] < m->recorded) {
            m->candidates[m->order[waiting]].is_paired = m->candidates[present].is_paired = true;
            pairs++;
        }
    }
    return pairs;
}

static tw_baseline_counts baseline_match(baseline_matching *m, const tw_baseline_entry *entries,
                                         tw_lint_check *check)
{
    /* The likeliest pairs come first: with the same text on both sides, on one, and on neither. */
    static const uint32_t masks[] = {UINT32_MAX, 0xFFFF0000, 0xFFFF, 0};
    tw_lint_record *records = check->records.items;
    for (size_t i = 0; i < m->recorded; i++)
        m->candidates[i].key = entries[i].key;
    for (size_t i = 0; i < check->records.count; i++)
        m->candidates[m->recorded + i].key =
            baseline_key(check->source, tw_lint_rule_describe(records[i].rule).code,
                         tw_span_of(records[i].span));

    tw_baseline_counts counts = {0};
    size_t most = tw_min(m->recorded, check->records.count);
    for (size_t i = 0; i < TW_COUNT_OF(masks) && counts.known < most; i++) {
        m->mask = masks[i];
        counts.known += baseline_pair(m);
    }
    tw_lint_rule rule;
    for (size_t i = 0; i < m->recorded; i++)
        counts.fixed += !m->candidates[i].is_paired &&
                        tw_lint_rule_from_code(entries[i].code, &rule) &&
                        check->options.enabled[rule];
    size_t kept = 0;
    for (size_t i = 0; i < check->records.count; i++)
        if (!m->candidates[m->recorded + i].is_paired)
            records[kept++] = records[i];
    check->records.count = kept;
    return counts;
}

tw_status tw_baseline_filter(const tw_baseline *baseline, const char *path, tw_linter *linter,
                             tw_baseline_counts *counts)
{
    tw_lint_check *check = tw_linter_rewind(linter);
    const tw_baseline_file *file = baseline_find(baseline, path);
    tw_baseline_counts result = {0};
    bool ok = true;
    if (file && file->entries.count > 0) {
        baseline_matching m = {.recorded = file->entries.count,
                               .count = file->entries.count + check->records.count};
        m.candidates = tw_allocate_zeroed(check->allocator, m.count, sizeof *m.candidates);
        m.order = tw_allocate_zeroed(check->allocator, m.count, sizeof *m.order);
        ok = m.candidates && m.order;
        if (ok)
            result = baseline_match(&m, file->entries.items, check);
        tw_release(check->allocator, m.candidates);
        tw_release(check->allocator, m.order);
    }
    if (counts)
        *counts = result;
    return ok ? TW_OK : TW_NO_MEMORY;
}
