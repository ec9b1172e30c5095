/* Keeping a query's caches across edits, so that a loop that matches and edits stays linear.
 *
 * Each cache slot has a set of what it depends on: the elements, the text, or attributes by name.
 * The document logs its edits, and only the slots that one concerns are cleared. */
#include "base/search.h"
#include "select/query.h"

/* The bits of a set, after those of tw_edit_kind: one for ids that controls name as their form, one
 * for each attribute that the selector tracks, and two more. */
enum { FORM_IDS_BIT = 3, FIRST_ATTRIBUTE_BIT, ANY_ATTRIBUTE_BIT = 62, UNTRACKED_ATTRIBUTE_BIT };
#define DEPENDENCY(bit) ((uint64_t)1 << (bit))

/* ---- What each slot depends on ---- */

static uint64_t attribute_dependency(const tw_selector *selector, uint32_t name_hash)
{
    size_t count = selector->attribute_count;
    for (size_t i = 0; i < count; i++)
        if (selector->attribute_hashes[i] == name_hash)
            return DEPENDENCY(FIRST_ATTRIBUTE_BIT + i);
    return count == TW_MOST_TRACKED_ATTRIBUTES ? DEPENDENCY(UNTRACKED_ATTRIBUTE_BIT) : 0;
}

static uint64_t depend_on_attribute(tw_selector *selector, tw_string name)
{
    uint32_t hash = tw_attribute_name_hash(name);
    if (!attribute_dependency(selector, hash))
        selector->attribute_hashes[selector->attribute_count++] = hash;
    return attribute_dependency(selector, hash);
}

static uint64_t depend_on_attributes(tw_selector *selector, const char *names)
{
    uint64_t all = 0;
    for (tw_string rest = tw_string_of(names), name; (name = rest).data;) {
        rest = tw_cut_at(&name, ' ');
        all |= depend_on_attribute(selector, name);
    }
    return all;
}

static uint64_t list_dependencies(tw_selector *selector, const tw_complex *list);

static uint64_t test_dependencies(tw_selector *selector, const tw_test *test)
{
    tw_slot_info *slots = selector->slots.items;
    switch (test->kind) {
    case TW_TEST_ATTRIBUTE:
        return depend_on_attribute(selector, test->attribute.name) |
               (test->attribute.any_namespace ? DEPENDENCY(ANY_ATTRIBUTE_BIT) : 0);
    case TW_TEST_DEFINED:
        return depend_on_attributes(selector, "is");
    case TW_TEST_IS:
    case TW_TEST_NOT:
    case TW_TEST_HAS:
        return list_dependencies(selector, test->list);
    case TW_TEST_EMPTY:
        return TW_EDITED_TEXT;
    case TW_TEST_CONTAINS:
        return slots[test->slot].depends = TW_EDITED_TEXT | TW_EDITED_ELEMENTS;
    case TW_TEST_POSITION:
        /* The second slot says which parents have their children numbered. */
        slots[test->slot + 1].is_numbering = true;
        return slots[test->slot + 1].depends =
                   test->position.of ? list_dependencies(selector, test->position.of) : 0;
    case TW_TEST_INHERITED:
        /* The second slot has the page's default language. */
        slots[test->slot + 1].depends =
            TW_EDITED_FORMS_OR_META | depend_on_attributes(selector, "http-equiv content");
        return slots[test->slot].depends =
                   TW_EDITED_ELEMENTS | TW_EDITED_TEXT | slots[test->slot + 1].depends |
                   depend_on_attributes(selector,
                                        "lang xml:lang dir contenteditable disabled type value");
    case TW_TEST_FORM_STATE:
        return slots[test->slot].depends =
                   TW_EDITED_FORMS_OR_META | DEPENDENCY(FORM_IDS_BIT) |
                   depend_on_attributes(selector, "checked selected disabled multiple size type "
                                                  "name form");
    default:
        return 0;
    }
}

/* The searches along a chain are cheap to repeat beside its tests, so they share one set. */
static uint64_t list_dependencies(tw_selector *selector, const tw_complex *list)
{
    uint64_t all = TW_EDITED_ELEMENTS;
    for (; list; list = list->next) {
        uint64_t depends = TW_EDITED_ELEMENTS;
        for (const tw_compound *compound = list->first; compound; compound = compound->next)
            for (size_t i = 0; i < compound->test_count; i++)
                depends |= test_dependencies(selector, &compound->tests[i]);
        for (const tw_compound *compound = list->first; compound; compound = compound->next)
            selector->slots.items[compound->slot].depends =
                selector->slots.items[compound->slot + 1].depends = depends;
        all |= depends;
    }
    return all;
}

void tw_find_dependencies(tw_selector *selector)
{
    selector->slots.items[0].depends = list_dependencies(selector, selector->list);
}

/* ---- Catching up ---- */

/* Forgets the numbering of the children of `parent`. */
static void forget_numbering(tw_query *query, tw_node parent)
{
    for (uint32_t i = 0; i < query->selector->slots.count; i++)
        if (query->selector->slots.items[i].is_numbering && tw_memo_get(query, i, parent))
            tw_memo_set(query, i, parent, 0);
}

void tw_query_refresh(tw_query *query)
{
    const tw_edit_log *log = query->document ? tw_view_edits(query->document) : NULL;
    if (!log || log->latest_lost > query->edits_seen || query->status != TW_OK) {
        tw_query_use(query, query->document);
        return;
    }
    if (log->latest == query->edits_seen)
        return;
    const tw_selector *selector = query->selector;
    uint64_t changed = query->follows_form_ids ? DEPENDENCY(FORM_IDS_BIT) : 0;
    for (const tw_logged_edit *edit = log->entries; edit < log->entries + log->count; edit++) {
        if (edit->number <= query->edits_seen)
            continue;
        changed |= edit->kinds ? edit->kinds
                               : attribute_dependency(selector, edit->subject) |
                                     DEPENDENCY(ANY_ATTRIBUTE_BIT);
        if (edit->kinds & TW_EDITED_ELEMENTS)
            forget_numbering(query, edit->subject);
    }
    for (size_t i = 0; i < selector->slots.count; i++)
        query->memos[i].generation += (selector->slots.items[i].depends & changed) != 0;
    query->edits_seen = log->latest;
    query->subtree_steps = 0;
}
