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

tw_element_id tw_element_id_of(const tw_document *document, tw_node element)
{
    tw_namespace space = tw_view_namespace(document, element);
    tw_tag tag = tw_view_tag(document, element);
    if (space != TW_NS_HTML)
        return space == TW_NS_SVG ? TW_TAG_SVG : TW_TAG_MATH;
    if (tag != TW_TAG_UNKNOWN && tag < TW_TAG_MATH)
        return (tw_element_id)tag;
    tw_string name = tw_view_name(document, element);
    return memchr(name.data, '-', name.len) ? TW_ELEMENT_CUSTOM : TW_TAG_UNKNOWN;
}

bool tw_is_framework_attribute(tw_string name)
{
    if (tw_is_one_of(name.data[0], "@#*[({._$%") || memchr(name.data, ':', name.len))
        return true;
    tw_string prefix = name;
    return tw_cut_at(&prefix, '-').data &&
           tw_is_listed(prefix, "v x ng hx asp astro up ko i18n on bind let");
}
