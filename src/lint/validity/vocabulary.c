#include "lint/validity/vocabulary.h"

#include "base/search.h"

static tw_term find_lower_case_term(tw_string word)
{
    uint64_t first = tw_load_up_to_8(word.data, word.len);
    uint64_t key = first + (word.len > 8 ? 3 * tw_load64(word.data + word.len - 8) : 0);
    for (size_t slot = tw_term_slot(key);; slot++) {
        tw_term term = tw_term_slots[slot % TW_COUNT_OF(tw_term_slots)];
        const tw_term_facts *facts = &tw_terms[term];
        if (!term || (facts->len == word.len && tw_load64(facts->text) == first &&
                      (word.len <= 8 || memcmp(facts->text, word.data, word.len) == 0)))
            return term;
    }
}

tw_term tw_find_term(tw_string word)
{
    char lower[sizeof tw_terms->text];
    if (word.len == 0 || word.len >= sizeof lower)
        return 0;
    tw_term term = find_lower_case_term(word);
    if (term)
        return term;
    size_t first_capital = 0;
    while (first_capital < word.len && !tw_is_upper(word.data[first_capital]))
        first_capital++;
    if (first_capital == word.len)
        return 0;
    for (size_t i = 0; i < word.len; i++)
        lower[i] = tw_to_lower(word.data[i]);
    return find_lower_case_term((tw_string){lower, word.len});
}

size_t tw_place_in_list(uint16_t list, tw_term term)
{
    for (size_t i = 0; tw_term_lists[list + i]; i++)
        if (tw_term_lists[list + i] == term)
            return i + 1;
    return 0;
}

tw_string tw_take_word(tw_string *text)
{
    size_t start = 0;
    while (start < text->len && tw_is_space(text->data[start]))
        start++;
    size_t end = start;
    while (end < text->len && !tw_is_space(text->data[end]))
        end++;
    tw_string word = tw_between(*text, start, end);
    *text = tw_after(*text, end);
    return word;
}

bool tw_is_framework_attribute(tw_string name)
{
    if (tw_is_one_of(name.data[0], "@#*[({._$%") || memchr(name.data, ':', name.len))
        return true;
    bool is_data = tw_has_at(name, 0, TW_LITERAL("data-"));
    tw_string prefix = tw_after(name, is_data ? strlen("data-") : 0);
    return (tw_cut_at(&prefix, '-').data || is_data) &&
           tw_is_listed(prefix, is_data ? "th ng bind i18n l10n layout"
                                        : "v x ng hx asp astro up ko i18n on bind let");
}
