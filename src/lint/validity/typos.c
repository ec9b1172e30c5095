#include "lint/validity/typos.h"

/* ---- Slips ---- */

static bool are_neighbours(char a, char b)
{
    static const char *const runs[] = {"qwertyuiop", "asdfghjkl", "zxcvbnm"};
    for (size_t i = 0; i < TW_COUNT_OF(runs); i++)
        for (const char *key = runs[i]; key[1]; key++)
            if ((key[0] == a && key[1] == b) || (key[0] == b && key[1] == a))
                return true;
    return false;
}

/* Short words lie close together, so the shorter the word, the fewer kinds of slip count. People
 * also make names of their own by adding a prefix, an ending or a digit to a standard one. */
bool tw_is_slip(tw_string written, tw_string meant)
{
    if (written.len + 1 < meant.len || meant.len + 1 < written.len)
        return false;
    size_t shorter = tw_min(written.len, meant.len);
    size_t at = 0;
    while (at < shorter && tw_to_lower(written.data[at]) == tw_to_lower(meant.data[at]))
        at++;
    size_t tail = 0;
    while (at + tail < shorter && tw_to_lower(written.data[written.len - 1 - tail]) ==
                                      tw_to_lower(meant.data[meant.len - 1 - tail]))
        tail++;
    size_t wrong = tw_max(written.len, meant.len) - at - tail;
    if (wrong == 0 || wrong > 2)
        return false;
    char typed = tw_to_lower(tw_byte_at(written, at));
    char wanted = tw_to_lower(tw_byte_at(meant, at));
    if (wrong == 2)
        return written.len == meant.len && typed == tw_to_lower(meant.data[at + 1]) &&
               wanted == tw_to_lower(written.data[at + 1]) && !tw_is_digit(typed);
    if (written.len < meant.len)
        return meant.len >= (at == 0 ? 6 : 4) && !tw_is_digit(wanted);
    if (!tw_is_alpha(typed) && !(at > 1 && tail > 1 && (typed == '-' || typed == '_')))
        return false;
    if (written.len > meant.len) {
        bool is_doubled = typed == tw_to_lower(tw_byte_at(written, at - 1));
        return is_doubled ? meant.len >= 3
                          : at > 0 && meant.len >= (tail > 0 ? 4 : 6) &&
                                (tail > 0 || !tw_is_one_of(typed, "sd"));
    }
    bool are_vowels = tw_is_one_of(typed, "aeiouy") && tw_is_one_of(wanted, "aeiouy");
    return (meant.len >= 7 && at > 0) || (meant.len >= 5 && are_vowels) ||
           (meant.len >= 4 && are_neighbours(typed, wanted));
}

static tw_term find_in_list(uint16_t list, tw_string written)
{
    for (const tw_term *term = &tw_term_lists[list]; *term; term++)
        if (tw_terms[*term].len + 1 - written.len <= 2 && tw_is_slip(written, tw_term_text(*term)))
            return *term;
    return 0;
}

static void report_typo(tw_lint_check *check, tw_lint_rule rule, tw_range word, tw_range related,
                        tw_term meant)
{
    tw_lint_record record = tw_finding_at(rule, TW_USUAL_WORDS, word, related);
    record.term = meant;
    if (meant && !tw_lint_is_generated(check, word))
        tw_lint_report(check, record);
}

/* Frameworks write the names of components and their properties with capitals inside. */
static bool has_mixed_case(tw_string name)
{
    bool has_upper = false;
    bool has_lower = false;
    for (size_t i = 0; i < name.len; i++) {
        has_upper |= tw_is_upper(name.data[i]);
        has_lower |= tw_is_alpha(name.data[i]) && !tw_is_upper(name.data[i]);
    }
    return has_upper && has_lower;
}

/* ---- Elements ---- */

static tw_term find_element_name(uint16_t list, tw_string name)
{
    /* A hyphen makes a custom element, and a colon one of some other vocabulary. */
    if (memchr(name.data, '-', name.len) || memchr(name.data, ':', name.len))
        return 0;
    tw_term term = tw_find_term(name);
    if (tw_terms[term].traits & (TW_IS_SVG_ELEMENT | TW_IS_OBSOLETE_ELEMENT) ||
        tw_is_listed(name, "date"))
        return 0;
    return find_in_list(list, name);
}

tw_term tw_element_meant(const tw_parse_notes *notes, tw_node element)
{
    const tw_document *document = notes->document;
    tw_namespace space = tw_view_namespace(document, element);
    tw_string written = tw_written_name(notes->check->text, tw_view_start(document, element));
    if (tw_view_tag(document, element) != TW_TAG_UNKNOWN || space == TW_NS_MATHML ||
        (space == TW_NS_HTML && has_mixed_case(written)))
        return 0;
    return find_element_name(space == TW_NS_SVG ? TW_SVG_ELEMENT_NAMES : TW_HTML_ELEMENT_NAMES,
                             tw_view_name(document, element));
}

void tw_diagnose_element_typos(const tw_parse_notes *notes)
{
    const tw_document *document = notes->document;
    tw_string text = notes->check->text;
    bool has_any = false;
    for (uint32_t id = TW_TAG_COUNT; id < tw_view_name_id_count(document) && !has_any; id++) {
        tw_string name = tw_view_name_of_id(document, id);
        has_any = find_element_name(TW_HTML_ELEMENT_NAMES, name) ||
                  find_element_name(TW_SVG_ELEMENT_NAMES, name);
    }
    for (tw_node node = TW_ROOT; has_any && node < tw_view_node_count(document); node++) {
        if (!tw_has_origin(document, node, TW_START_TAG_WRITTEN) ||
            tw_view_tag(document, node) != TW_TAG_UNKNOWN)
            continue;
        tw_range end_name = tw_has_origin(document, node, TW_END_TAG_WRITTEN)
                                ? tw_name_of_tag(text, tw_view_content_end(document, node))
                                : TW_NO_RANGE;
        report_typo(notes->check, TW_RULE_ELEMENT_TYPO,
                    tw_name_of_tag(text, tw_view_start(document, node)), end_name,
                    tw_element_meant(notes, node));
    }
}

/* ---- Attributes ---- */

enum { MOST_ATTRIBUTES = 64 };

/* Iterates over the attributes that `name` is one slip from. `*at` starts at 0. */
static tw_term next_similar_attribute(tw_string name, size_t *at)
{
    uint32_t letters = 0;
    for (size_t i = 0; i < name.len; i++)
        letters |= 1U << name.data[i] % 32U;
    size_t end = tw_attributes_shorter_than[name.len + 2];
    for (size_t i = tw_max(*at, tw_attributes_shorter_than[name.len - 1]); i < end; i++) {
        /* A slip takes away one letter at most, and brings one. That rules out nearly all. */
        uint32_t brought = letters & ~tw_attribute_letters[i];
        if (TW_LIKELY(brought & (brought - 1)))
            continue;
        uint32_t taken = tw_attribute_letters[i] & ~letters;
        tw_term term = tw_term_lists[TW_ATTRIBUTES_BY_LENGTH + i];
        if (!(taken & (taken - 1)) && tw_is_slip(name, tw_term_text(term))) {
            *at = i + 1;
            return term;
        }
    }
    return 0;
}

static bool may_be_misspelt(tw_string name)
{
    size_t at = 0;
    return name.len > 1 && name.len <= TW_LONGEST_TERM &&
           !tw_has_at(name, 0, TW_LITERAL("data-")) && next_similar_attribute(name, &at) &&
           !tw_is_framework_attribute(name) && !tw_is_listed(name, "key ref");
}

tw_term tw_attribute_meant(const tw_parse_notes *notes, tw_node element,
                           const tw_attribute *attribute)
{
    const tw_document *document = notes->document;
    const tw_lint_check *check = notes->check;
    tw_string name = attribute->name;
    tw_string written =
        tw_between(check->text, attribute->name_span.start, attribute->name_span.end);
    if (tw_terms[tw_find_term(name)].traits & TW_IS_ATTRIBUTE || !may_be_misspelt(name) ||
        tw_view_attribute_count(document, element) > MOST_ATTRIBUTES ||
        (tw_has_compiler(check) && has_mixed_case(written)))
        return 0;
    /* Whoever defines an element chooses its attributes, but ARIA's mean the same on any. */
    tw_element_id id = tw_element_id_of(document, element);
    bool takes_any = id == TW_TAG_EMBED || (id != TW_TAG_SVG && !tw_is_standard_tag(check, id));
    size_t at = 0;
    for (tw_term term; (term = next_similar_attribute(name, &at));) {
        const tw_term_facts *facts = &tw_terms[term];
        bool belongs = takes_any
                           ? term >= TW_FIRST_ARIA_TERM && term <= TW_LAST_ARIA_TERM
                           : tw_set_has(facts->allowed, id) || tw_set_has(facts->obsolete, id);
        /* A word with no value may be the rest of a value whose quotes went wrong. */
        if (belongs && (attribute->quote != TW_QUOTE_NO_VALUE || tw_may_lack_value(term)))
            return tw_view_get(document, element, tw_term_text(term)).data ? 0 : term;
    }
    return 0;
}

/* ---- Values ---- */

tw_term tw_keyword_meant(const tw_value_rule *rule, tw_string value, tw_string *word)
{
    /* A target without an underscore is the name of a window. */
    if (!tw_term_lists[rule->keywords] ||
        (rule->kind == TW_VALUE_TARGET && tw_byte_at(value, 0) != '_'))
        return 0;
    while ((*word = tw_take_word(&value)).len > 0) {
        /* Anyone may add to an open list, so a short word there is too likely to be a real one. */
        if ((rule->kind == TW_VALUE_OPEN && word->len < 5) || tw_find_term(*word))
            continue;
        tw_term meant = find_in_list(rule->keywords, *word);
        if (meant)
            return meant;
    }
    return 0;
}

static bool is_curly_quote(tw_string text, size_t at)
{
    return tw_has_at(text, at, TW_LITERAL("\xE2\x80")) &&
           tw_is_one_of(tw_byte_at(text, at + 2), "\x98\x99\x9A\x9C\x9D\x9E\xB3");
}

bool tw_has_curly_quotes(const tw_attribute *attribute)
{
    return attribute->quote == TW_QUOTE_UNQUOTED && is_curly_quote(attribute->value, 0);
}

/* The finding covers both quotes, if the tag has the second. */
static void report_curly_quotes(tw_lint_check *check, tw_range value, uint32_t tag_end)
{
    enum { QUOTE_BYTES = 3, REACH = 1024 };
    tw_string tag = tw_between(check->text, 0, tw_min(tag_end, (size_t)value.start + REACH));
    if (!is_curly_quote(tag, value.start)) /* it is written as a reference */
        return;
    uint32_t closer = value.start + QUOTE_BYTES;
    for (; closer < tag.len; closer++) {
        char next = tw_byte_at(tag, closer + QUOTE_BYTES);
        if (is_curly_quote(tag, closer) && (tw_is_space(next) || next == '>' || next == '/'))
            break;
    }
    value.end = (closer < tag.len ? closer : value.start) + QUOTE_BYTES;
    tw_lint_report_at(check, TW_RULE_CURLY_QUOTES, value);
}

bool tw_may_have_typo(tw_term name, const tw_attribute *attribute)
{
    const tw_term_facts *facts = &tw_terms[name];
    if (tw_has_curly_quotes(attribute))
        return true;
    if (!(facts->traits & TW_IS_ATTRIBUTE))
        return may_be_misspelt(attribute->name);
    tw_string word;
    if (facts->traits & TW_IS_QUIET || name == TW_TERM_ID || tw_find_term(attribute->value))
        return false;
    for (const tw_value_rule *rule = &tw_value_rules[facts->values]; rule->kind; rule++)
        if (tw_keyword_meant(rule, attribute->value, &word))
            return true;
    return false;
}

void tw_diagnose_attribute_typo(const tw_parse_notes *notes, tw_node element,
                                const tw_attribute *attribute)
{
    tw_lint_check *check = notes->check;
    tw_range value = tw_range_of(attribute->value_span);
    if (tw_has_curly_quotes(attribute))
        report_curly_quotes(check, value, tw_view_content_start(notes->document, element));
    report_typo(check, TW_RULE_ATTRIBUTE_TYPO, tw_range_of(attribute->name_span), TW_NO_RANGE,
                tw_attribute_meant(notes, element, attribute));

    tw_element_id id = tw_element_id_of(notes->document, element);
    tw_string written = tw_between(check->text, value.start, value.end);
    const tw_value_rule *rule = &tw_value_rules[tw_terms[tw_find_term(attribute->name)].values];
    for (tw_string word; rule->kind && !tw_lint_is_generated(check, value); rule++) {
        tw_term meant = tw_set_has(rule->elements, id) ? tw_keyword_meant(rule, written, &word) : 0;
        if (!meant || (id == TW_TAG_TEMPLATE && tw_has_components(check)))
            continue;
        uint32_t start = (uint32_t)(word.data - check->text.data);
        report_typo(check, TW_RULE_KEYWORD_TYPO, (tw_range){start, start + (uint32_t)word.len},
                    tw_range_of(attribute->name_span), meant);
        break;
    }
}
