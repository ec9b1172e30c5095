#include "fix/trials.h"

#include "fix/draft.h"

/* To keep time linear, the trials of one rule may read TRIAL_BYTES in all, or else number
 * FEW_TRIALS. If they would need more, none of its edits is chosen. */
enum { FEW_TRIALS = 64, FEW_FAILURES = 3, TRIAL_BYTES = 16 << 20 };

static void watch_text(void *context, const tw_parse_notes *notes)
{
    tw_trials *trials = context;
    tw_fingerprint_pass(&trials->print, notes);
    trials->watcher(trials->watcher_context, notes);
}

/* An end tag that the builder ignores keeps the tree too, but mends nothing. */
static void watch_copy(void *context, const tw_parse_notes *notes)
{
    tw_trials *trials = context;
    tw_fingerprint_pass(&trials->print, notes);
    for (size_t i = 0; i < notes->events.count; i++) {
        const tw_lint_event *event = &notes->events.items[i];
        trials->adds_errors |=
            event->kind == TW_EVENT_ERROR && event->token_type == TW_TOKEN_END_TAG &&
            event->code != TW_ERR_TAG_IN_TABLE && event->code != TW_ERR_MISSING_DOCTYPE &&
            tw_is_added(&trials->copy, tw_lint_origin(notes->check, event->token.start));
    }
}

static tw_status take_fingerprint(tw_trials *trials, tw_string text, tw_pass_watcher *watcher)
{
    trials->print.hash = 0;
    trials->adds_errors = false;
    tw_linter_watch(trials->linter, watcher, trials);
    tw_status status = watcher == watch_copy
                           ? tw_linter_parse(trials->linter, text, trials->language)
                           : tw_linter_check(trials->linter, text.data, text.len, trials->language);
    tw_linter_watch(trials->linter, NULL, NULL);
    if (status != TW_OK)
        return status;
    return tw_fingerprint_source(&trials->print, tw_linter_last_check(trials->linter));
}

tw_status tw_start_trials(tw_trials *trials, tw_pass_watcher *watcher, void *context)
{
    const tw_lint_check *check = tw_linter_last_check(trials->linter);
    trials->text = check->source;
    trials->language = check->language;
    trials->watcher = watcher;
    trials->watcher_context = context;
    tw_status status = take_fingerprint(trials, trials->text, watch_text);
    trials->expected_hash = trials->print.hash;
    return status;
}

static void set_chosen(tw_candidates *candidates, const uint32_t *some, size_t count, bool value)
{
    for (size_t i = 0; i < count; i++)
        candidates->list.items[some[i]].is_chosen = value;
}

/* Tries some candidates along with those already chosen, and chooses them too if all goes well. */
static tw_status try_candidates(tw_trials *trials, tw_candidates *candidates, const uint32_t *some,
                                size_t count, bool *holds)
{
    set_chosen(candidates, some, count, true);
    tw_status status = tw_apply_candidates(candidates, trials->text, &trials->copy);
    if (status == TW_OK)
        status = take_fingerprint(trials, tw_buffer_string(&trials->copy.text), watch_copy);
    *holds = status == TW_OK && trials->print.hash == trials->expected_hash && !trials->adds_errors;
    set_chosen(candidates, some, count, *holds);
    return status == TW_LIMIT ? TW_OK : status;
}

/* Goes through the suspects in runs. A run is halved when it fails, and doubled when it holds. */
static tw_status sift_suspects(tw_trials *trials, tw_candidates *candidates)
{
    const uint32_t *suspects = trials->suspects.items;
    size_t count = trials->suspects.count;
    size_t trials_left = tw_max(FEW_TRIALS, TRIAL_BYTES / (trials->text.len + 1));
    for (size_t first = 0, run = count, failed = 0; first < count;) {
        /* Each failure takes two trials or more, so their rate so far can show that it is futile.
         */
        bool is_futile = failed >= FEW_FAILURES &&
                         (uint64_t)2 * failed * (count - first) > (uint64_t)trials_left * first;
        if (is_futile || trials_left-- == 0) {
            set_chosen(candidates, suspects, count, false);
            break;
        }
        bool holds;
        run = tw_min(run, count - first);
        tw_status status = try_candidates(trials, candidates, suspects + first, run, &holds);
        if (status != TW_OK)
            return status;
        failed += !holds && run == 1;
        if (holds || run == 1)
            first += run;
        run = holds ? run * 2 : (run + 1) / 2;
    }
    return TW_OK;
}

tw_status tw_run_trials(tw_trials *trials, tw_candidates *candidates)
{
    bool holds;
    tw_status status = try_candidates(trials, candidates, candidates->order.items,
                                      candidates->order.count, &holds);
    for (tw_lint_rule rule = 0; rule < TW_RULE_COUNT && status == TW_OK && !holds; rule++) {
        trials->suspects.count = 0;
        for (size_t i = 0; i < candidates->order.count; i++) {
            uint32_t index = candidates->order.items[i];
            if (candidates->list.items[index].rule == rule &&
                !TW_ARRAY_PUSH(trials->copy.text.allocator, &trials->suspects, index))
                return TW_NO_MEMORY;
        }
        status = sift_suspects(trials, candidates);
    }
    return status;
}

void tw_trials_free(tw_trials *trials)
{
    tw_release(trials->copy.text.allocator, trials->suspects.items);
    tw_release(trials->copy.text.allocator, trials->copy.pieces.items);
    tw_buffer_free(&trials->copy.text);
    tw_fingerprint_free(&trials->print);
}
