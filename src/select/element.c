#include "select/element.h"

#include "base/search.h"
#include "base/vector.h"

/* Names and class names are short, so a loop beats a call. */
TW_INLINE bool same_bytes(const char *a, const char *b, size_t len, bool ignore_case)
{
    for (size_t i = 0; i < len; i++)
        if (a[i] != b[i] && !(ignore_case && tw_to_lower(a[i]) == tw_to_lower(b[i])))
            return false;
    return true;
}

/* Skips to the first offset from `at` on where the word's first and last bytes may match, ignoring
 * case. If there is none, the result leaves too little room for the word. */
TW_INLINE size_t find_word_ends(tw_string list, size_t readable, size_t at, tw_string word)
{
    unsigned char first = word.data[0] | 0x20;
    unsigned char last = word.data[word.len - 1] | 0x20;
    for (; at + word.len <= list.len && at + word.len + TW_VECTOR_BYTES <= readable;
         at += TW_VECTOR_BYTES) {
        tw_vector starts = tw_vector_at(list.data + at) | 0x20;
        tw_vector ends = tw_vector_at(list.data + at + word.len - 1) | 0x20;
        size_t found = tw_vector_first((tw_vector)((starts == first) & (ends == last)));
        if (found < TW_VECTOR_BYTES)
            return at + found;
    }
    return at;
}

/* `word` has no whitespace, so a comparison never runs far past the word it began in. */
TW_INLINE bool has_word(tw_string list, size_t readable, tw_string word, bool ignore_case)
{
    for (size_t at = 0;; at++) {
        at = find_word_ends(list, readable, at, word);
        size_t end = at + word.len;
        if (end > list.len)
            return false;
        if ((at == 0 || tw_is_space(list.data[at - 1])) &&
            (end == list.len || tw_is_space(list.data[end])) &&
            same_bytes(list.data + at, word.data, word.len, ignore_case))
            return true;
    }
}

static bool has_substring(tw_string value, const tw_attribute_test *test, bool ignore_case)
{
    const tw_needle *needle = ignore_case ? &test->lower_case : &test->exact;
    size_t seen = 0;
    for (size_t at = 0; at < value.len; at++) {
        if (seen == 0 && !ignore_case) {
            const char *first = memchr(value.data + at, needle->text.data[0], value.len - at);
            if (!first)
                return false;
            at = (size_t)(first - value.data);
        }
        char c = ignore_case ? tw_to_lower(value.data[at]) : value.data[at];
        seen = tw_needle_advance(needle, seen, c);
        if (seen == needle->text.len)
            return true;
    }
    return false;
}

/* The value's length has passed lengths_fit(). */
TW_INLINE bool value_matches(const tw_document *document, tw_node element, uint32_t index,
                             const tw_attribute_test *test, bool ignore_case)
{
    tw_string value = tw_view_attribute_value(document, element, index);
    tw_string wanted = test->value;
    size_t spare = value.len - wanted.len;
    switch (test->operation) {
    case TW_OPERATOR_WORD:
        return has_word(value, tw_view_attribute_value_readable(document, element, index), wanted,
                        ignore_case);
    case TW_OPERATOR_DASH:
        return (spare == 0 || value.data[wanted.len] == '-') &&
               same_bytes(value.data, wanted.data, wanted.len, ignore_case);
    case TW_OPERATOR_EQUALS:
    case TW_OPERATOR_PREFIX:
        return same_bytes(value.data, wanted.data, wanted.len, ignore_case);
    case TW_OPERATOR_SUFFIX:
        return same_bytes(value.data + spare, wanted.data, wanted.len, ignore_case);
    case TW_OPERATOR_SUBSTRING:
        return has_substring(value, test, ignore_case);
    default:
        return true;
    }
}

TW_INLINE bool ignores_case(const tw_document *document, tw_node element, tw_case_rule rule)
{
    return rule == TW_IGNORE_CASE_ALWAYS ||
           (rule == TW_IGNORE_CASE_IN_QUIRKS && tw_view_quirks(document) == TW_QUIRKS) ||
           (rule == TW_IGNORE_CASE_IN_HTML && tw_view_namespace(document, element) == TW_NS_HTML);
}

/* Names ignore case in SVG too, as in browsers: [viewbox] finds `viewBox`. */
TW_INLINE bool name_matches(const tw_document *document, tw_node element, uint32_t index,
                            const tw_attribute_test *test)
{
    tw_string name = tw_view_attribute_name(document, element, index);
    bool has_namespace = tw_view_attribute_namespace(document, element, index) != TW_NS_NONE;
    if (TW_UNLIKELY(has_namespace)) {
        if (!test->any_namespace)
            return false;
        const char *colon = memchr(name.data, ':', name.len);
        size_t prefix_len = colon ? (size_t)(colon + 1 - name.data) : 0;
        name = (tw_string){name.data + prefix_len, name.len - prefix_len};
    }
    if (name.len != test->name.len)
        return false;
    /* Most names fit in a word, and are lower case already. */
    if (TW_LIKELY(name.len <= sizeof(uint64_t) && !has_namespace &&
                  tw_view_attribute_name_readable(document, element, index) >= sizeof(uint64_t)) &&
        tw_load64(name.data) << (64 - 8 * name.len) == test->name_word)
        return true;
    return same_bytes(name.data, test->name.data, name.len, true);
}

/* Rules out most attributes by their lengths, with no branch to mispredict. */
TW_INLINE bool lengths_fit(size_t name_len, size_t value_len, const tw_attribute_test *test)
{
    bool name_fits = name_len == test->name.len;
    bool value_fits = value_len - test->value.len <= test->max_extra_len;
    return (name_fits | test->any_namespace) & value_fits;
}

TW_INLINE bool attribute_matches(const tw_document *document, tw_node element,
                                 const tw_attribute_test *test)
{
    for (uint32_t i = 0; i < tw_view_attribute_count(document, element); i++) {
        if (!lengths_fit(tw_view_attribute_name_len(document, element, i),
                         tw_view_attribute_value_len(document, element, i), test) ||
            !name_matches(document, element, i, test))
            continue;
        if (test->operation == TW_OPERATOR_PRESENT ||
            value_matches(document, element, i, test,
                          ignores_case(document, element, test->case_rule)))
            return true;
        if (!test->any_namespace)
            return false;
    }
    return false;
}

/* With no scripts, no custom element is ever defined. */
static bool is_defined(const tw_document *document, tw_node element)
{
    if (tw_view_namespace(document, element) != TW_NS_HTML)
        return true;
    if (tw_view_get(document, element, TW_LITERAL("is")).data)
        return false;
    tw_string name = tw_view_name(document, element);
    return !memchr(name.data, '-', name.len) ||
           tw_is_listed(name, "annotation-xml color-profile font-face font-face-src font-face-uri "
                              "font-face-format font-face-name missing-glyph");
}

TW_INLINE bool passes_local_test(const tw_document *document, tw_node element, const tw_test *test)
{
    if (TW_LIKELY(test->kind == TW_TEST_ATTRIBUTE))
        return attribute_matches(document, element, &test->attribute);
    switch (test->kind) {
    case TW_TEST_NAMESPACE:
        return tw_view_namespace(document, element) == test->name_space;
    case TW_TEST_NAME:
        return !tw_view_tag(document, element) &&
               tw_equal_ignoring_case(tw_view_name(document, element), test->name);
    case TW_TEST_DEFINED:
        return is_defined(document, element);
    default:
        return false;
    }
}

bool tw_passes_local_tests(const tw_document *document, tw_node element,
                           const tw_compound *compound)
{
    for (uint32_t i = 0; i < compound->local_count; i++)
        if (!passes_local_test(document, element, &compound->tests[i]))
            return false;
    return true;
}

/* Removes the first part of `*rest` and returns it. After the last part, `rest->data` is NULL. */
static tw_string take_until(tw_string *rest, char separator)
{
    tw_string part = *rest;
    *rest = tw_cut_at(&part, separator);
    return part;
}

/* "Extended filtering" of RFC 4647: de-CH and *-CH both match de-Latn-CH. */
static bool language_is_in_range(tw_string language, tw_string range)
{
    if (language.len == 0 || range.len == 0)
        return language.len == range.len;
    tw_string wanted = take_until(&range, '-');
    tw_string subtag = take_until(&language, '-');
    if (!tw_string_is(wanted, "*") && !tw_equal_ignoring_case(wanted, subtag))
        return false;
    while (range.data) {
        wanted = take_until(&range, '-');
        for (bool found = tw_string_is(wanted, "*"); !found;) {
            if (!language.data)
                return false;
            subtag = take_until(&language, '-');
            found = tw_equal_ignoring_case(wanted, subtag);
            if (!found && subtag.len == 1) /* an extension begins */
                return false;
        }
    }
    return true;
}

static tw_answer language_answer(const tw_test *test, tw_string language)
{
    for (tw_string ranges = test->inherited.language_ranges; ranges.len > 0;)
        if (language_is_in_range(language, take_until(&ranges, '\0')))
            return TW_ANSWER_YES;
    return TW_ANSWER_NO;
}

static tw_answer editable_answer(const tw_document *document, tw_node element)
{
    tw_string value = tw_view_get(document, element, TW_LITERAL("contenteditable"));
    if (!value.data || tw_view_namespace(document, element) != TW_NS_HTML)
        return TW_ANSWER_INHERIT;
    if (value.len == 0 || tw_equal_ignoring_case(value, TW_LITERAL("true")) ||
        tw_equal_ignoring_case(value, TW_LITERAL("plaintext-only")))
        return TW_ANSWER_YES;
    return tw_equal_ignoring_case(value, TW_LITERAL("false")) ? TW_ANSWER_NO : TW_ANSWER_INHERIT;
}

/* Which ancestors end an option's search for its `optgroup` or its `select`. */
static tw_answer option_answer(const tw_document *document, tw_node element,
                               tw_inheritance property)
{
    if (tw_view_is_html(document, element, TW_TAG_SELECT))
        return TW_ANSWER_NO;
    if (tw_view_is_html(document, element, TW_TAG_DATALIST) ||
        tw_view_is_html(document, element, TW_TAG_OPTION))
        return property == TW_INHERIT_OUTSIDE_SELECT ? TW_ANSWER_YES : TW_ANSWER_NO;
    if (property != TW_INHERIT_DISABLED_GROUP ||
        !tw_view_is_html(document, element, TW_TAG_OPTGROUP))
        return TW_ANSWER_INHERIT;
    return tw_view_get(document, element, TW_LITERAL("disabled")).data ? TW_ANSWER_YES
                                                                       : TW_ANSWER_NO;
}

tw_answer tw_own_answer(const tw_document *document, tw_node element, const tw_test *test)
{
    if (test->inherited.property == TW_INHERIT_EDITABLE)
        return editable_answer(document, element);
    if (test->inherited.property != TW_INHERIT_LANGUAGE)
        return option_answer(document, element, test->inherited.property);
    tw_string language = {NULL, 0};
    if (tw_view_namespace(document, element) != TW_NS_HTML)
        language = tw_view_get(document, element, TW_LITERAL("xml:lang"));
    if (!language.data && tw_view_namespace(document, element) != TW_NS_MATHML)
        language = tw_view_get(document, element, TW_LITERAL("lang"));
    return language.data ? language_answer(test, language) : TW_ANSWER_INHERIT;
}

tw_answer tw_default_answer(const tw_test *test, tw_string language)
{
    if (test->inherited.property != TW_INHERIT_LANGUAGE)
        return TW_ANSWER_NO;
    return language_answer(test, language);
}

tw_string tw_element_default_language(const tw_document *document, tw_node element)
{
    const tw_string none = {"", 0};
    if (!tw_view_is_html(document, element, TW_TAG_META) ||
        !tw_equal_ignoring_case(tw_view_get(document, element, TW_LITERAL("http-equiv")),
                                TW_LITERAL("content-language")))
        return none;
    tw_string content = tw_view_get(document, element, TW_LITERAL("content"));
    if (content.len == 0 || memchr(content.data, ',', content.len))
        return none;
    size_t start = tw_skip_spaces(content, 0);
    size_t end = start;
    while (end < content.len && !tw_is_space(content.data[end]))
        end++;
    return (tw_string){content.data + start, end - start};
}
