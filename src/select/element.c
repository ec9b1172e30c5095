#include "select/element.h"

#include "tree/slice_blocks.h"

/* Names and class names are short, so a loop beats a call. */
TW_INLINE bool same_bytes(const char *a, const char *b, size_t len, bool ignore_case)
{
    for (size_t i = 0; i < len; i++)
        if (a[i] != b[i] && !(ignore_case && tw_to_lower(a[i]) == tw_to_lower(b[i])))
            return false;
    return true;
}

/* The first place from `at` on where the word's first and last bytes both fit, give or take case.
 * A place too near the end for the word means that there is none. */
TW_INLINE size_t find_word_ends(tw_string list, size_t readable, size_t at, tw_string word)
{
    unsigned char first = word.data[0] | 0x20;
    unsigned char last = word.data[word.len - 1] | 0x20;
    for (; at + word.len <= list.len && at + word.len + TW_SLICE_BLOCK <= readable;
         at += TW_SLICE_BLOCK) {
        tw_slice_block starts = tw_slice_block_at(list.data + at) | 0x20;
        tw_slice_block ends = tw_slice_block_at(list.data + at + word.len - 1) | 0x20;
        size_t found = tw_slice_block_first((tw_slice_block)((starts == first) & (ends == last)));
        if (found < TW_SLICE_BLOCK)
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
TW_INLINE bool value_matches(const tw_document *document, tw_slice slice,
                             const tw_attribute_test *test, bool ignore_case)
{
    tw_string value = tw_slice_string(document, slice);
    tw_string wanted = test->value;
    size_t spare = value.len - wanted.len;
    switch (test->operation) {
    case TW_OPERATOR_WORD:
        return has_word(value, tw_slice_readable(document, slice), wanted, ignore_case);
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

TW_INLINE bool ignores_case(const tw_document *document, const tw_node_record *element,
                            tw_case_rule rule)
{
    return rule == TW_IGNORE_CASE_ALWAYS ||
           (rule == TW_IGNORE_CASE_IN_QUIRKS && document->quirks == TW_QUIRKS) ||
           (rule == TW_IGNORE_CASE_IN_HTML && element->ns == TW_NS_HTML);
}

/* Names ignore case in SVG too, as in browsers: [viewbox] finds `viewBox`. */
TW_INLINE bool name_matches(const tw_document *document, const tw_attribute_record *attribute,
                            const tw_attribute_test *test)
{
    tw_string name = tw_slice_string(document, attribute->name);
    if (TW_UNLIKELY(attribute->ns != TW_NS_NONE)) {
        if (!test->any_namespace)
            return false;
        const char *colon = memchr(name.data, ':', name.len);
        size_t prefix_len = colon ? (size_t)(colon + 1 - name.data) : 0;
        name = (tw_string){name.data + prefix_len, name.len - prefix_len};
    }
    if (name.len != test->name.len)
        return false;
    /* Most names fit in a word, and are lower case already. */
    if (TW_LIKELY(name.len <= sizeof(uint64_t) && attribute->ns == TW_NS_NONE &&
                  tw_slice_readable(document, attribute->name) >= sizeof(uint64_t)) &&
        tw_load64(name.data) << (64 - 8 * name.len) == test->name_word)
        return true;
    return same_bytes(name.data, test->name.data, name.len, true);
}

/* Rules out most attributes by their lengths, with no branch to mispredict. */
TW_INLINE bool lengths_fit(const tw_attribute_record *attribute, const tw_attribute_test *test)
{
    bool name_fits = tw_slice_len(attribute->name) == test->name.len;
    bool value_fits = tw_slice_len(attribute->value) - test->value.len <= test->most_spare_bytes;
    return (name_fits | test->any_namespace) & value_fits;
}

TW_INLINE bool attribute_matches(const tw_document *document, const tw_node_record *element,
                                 const tw_attribute_test *test)
{
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const tw_attribute_record *attribute = tw_attributes(document, element) + i;
        if (!lengths_fit(attribute, test) || !name_matches(document, attribute, test))
            continue;
        if (test->operation == TW_OPERATOR_PRESENT ||
            value_matches(document, attribute->value, test,
                          ignores_case(document, element, test->case_rule)))
            return true;
        if (!test->any_namespace)
            return false;
    }
    return false;
}

/* With no scripts, no custom element is ever defined. */
static bool is_defined(const tw_document *document, const tw_node_record *element)
{
    static const char reserved[][17] = {"annotation-xml", "color-profile", "font-face",
                                        "font-face-src",  "font-face-uri", "font-face-format",
                                        "font-face-name", "missing-glyph"};
    if (element->ns != TW_NS_HTML)
        return true;
    if (tw_find_attribute(document, element, TW_LITERAL("is")))
        return false;
    tw_string name = tw_element_name(document, element);
    if (!memchr(name.data, '-', name.len))
        return true;
    for (size_t i = 0; i < TW_COUNT_OF(reserved); i++)
        if (tw_string_is(name, reserved[i]))
            return true;
    return false;
}

TW_INLINE bool passes_alone(const tw_document *document, const tw_node_record *element,
                            const tw_test *test)
{
    if (TW_LIKELY(test->kind == TW_TEST_ATTRIBUTE))
        return attribute_matches(document, element, &test->attribute);
    switch (test->kind) {
    case TW_TEST_NAMESPACE:
        return element->ns == test->name_space;
    case TW_TEST_NAME:
        return !element->tag &&
               tw_equal_ignoring_case(tw_element_name(document, element), test->name);
    case TW_TEST_DEFINED:
        return is_defined(document, element);
    default:
        return false;
    }
}

bool tw_element_passes_tests(const tw_document *document, const tw_node_record *element,
                             const tw_compound *compound)
{
    for (uint32_t i = 0; i < compound->local_count; i++)
        if (!passes_alone(document, element, &compound->tests[i]))
            return false;
    return true;
}

/* Takes what comes before the next `separator`, and that too. `data` becomes NULL at the end. */
static tw_string take_until(tw_string *rest, char separator)
{
    tw_string all = *rest;
    const char *end = all.len > 0 ? memchr(all.data, separator, all.len) : NULL;
    if (!end) {
        *rest = (tw_string){NULL, 0};
        return all;
    }
    size_t len = (size_t)(end - all.data);
    *rest = (tw_string){end + 1, all.len - len - 1};
    return (tw_string){all.data, len};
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

static tw_verdict language_verdict(const tw_test *test, tw_string language)
{
    for (tw_string ranges = test->inherited.language_ranges; ranges.len > 0;)
        if (language_is_in_range(language, take_until(&ranges, '\0')))
            return TW_VERDICT_YES;
    return TW_VERDICT_NO;
}

static tw_verdict editable_verdict(const tw_document *document, const tw_node_record *element)
{
    tw_string value = tw_attribute_value(document, element, TW_LITERAL("contenteditable"));
    if (!value.data || element->ns != TW_NS_HTML)
        return TW_ASK_PARENT;
    if (value.len == 0 || tw_equal_ignoring_case(value, TW_LITERAL("true")) ||
        tw_equal_ignoring_case(value, TW_LITERAL("plaintext-only")))
        return TW_VERDICT_YES;
    return tw_equal_ignoring_case(value, TW_LITERAL("false")) ? TW_VERDICT_NO : TW_ASK_PARENT;
}

/* An option's search for its group, or its select, stops at any of these. */
static tw_verdict option_verdict(const tw_document *document, const tw_node_record *element,
                                 tw_inheritance property)
{
    if (tw_is_html(element, TW_TAG_SELECT))
        return TW_VERDICT_NO;
    if (tw_is_html(element, TW_TAG_DATALIST) || tw_is_html(element, TW_TAG_OPTION))
        return property == TW_INHERIT_OUTSIDE_SELECT ? TW_VERDICT_YES : TW_VERDICT_NO;
    if (property != TW_INHERIT_DISABLED_GROUP || !tw_is_html(element, TW_TAG_OPTGROUP))
        return TW_ASK_PARENT;
    return tw_find_attribute(document, element, TW_LITERAL("disabled")) ? TW_VERDICT_YES
                                                                        : TW_VERDICT_NO;
}

tw_verdict tw_element_verdict(const tw_document *document, const tw_node_record *element,
                              const tw_test *test)
{
    if (test->inherited.property == TW_INHERIT_EDITABLE)
        return editable_verdict(document, element);
    if (test->inherited.property != TW_INHERIT_LANGUAGE)
        return option_verdict(document, element, test->inherited.property);
    tw_string language = {NULL, 0};
    if (element->ns != TW_NS_HTML)
        language = tw_attribute_value(document, element, TW_LITERAL("xml:lang"));
    if (!language.data && element->ns != TW_NS_MATHML)
        language = tw_attribute_value(document, element, TW_LITERAL("lang"));
    return language.data ? language_verdict(test, language) : TW_ASK_PARENT;
}

tw_verdict tw_default_verdict(const tw_test *test, tw_string language)
{
    if (test->inherited.property != TW_INHERIT_LANGUAGE)
        return TW_VERDICT_NO;
    return language_verdict(test, language);
}

tw_string tw_element_default_language(const tw_document *document, const tw_node_record *element)
{
    const tw_string none = {"", 0};
    if (!tw_is_html(element, TW_TAG_META) ||
        !tw_equal_ignoring_case(tw_attribute_value(document, element, TW_LITERAL("http-equiv")),
                                TW_LITERAL("content-language")))
        return none;
    tw_string content = tw_attribute_value(document, element, TW_LITERAL("content"));
    if (content.len == 0 || memchr(content.data, ',', content.len))
        return none;
    size_t start = tw_leading_spaces(content);
    size_t end = start;
    while (end < content.len && !tw_is_space(content.data[end]))
        end++;
    return (tw_string){content.data + start, end - start};
}
