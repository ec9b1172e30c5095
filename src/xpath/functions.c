/* XPath's core function library, and has-class(). Each function evaluates its own arguments. */
#include "base/bytes.h"
#include "base/search.h"
#include "base/utf8.h"
#include "xpath/evaluator.h"

#include <math.h>

#define XPATH_FUNCTION(name)                                                                       \
    static tw_xvalue xpath_##name(__attribute__((unused)) tw_xpath_evaluator *e,                   \
                                  __attribute__((unused)) const tw_expr *arguments,                \
                                  __attribute__((unused)) const tw_xcontext *context)

static tw_xvalue boolean_result(bool boolean)
{
    return (tw_xvalue){TW_XPATH_BOOLEAN, .boolean = boolean};
}

static tw_xvalue number_result(double number)
{
    return (tw_xvalue){TW_XPATH_NUMBER, .number = number};
}

static tw_xvalue string_result(tw_xstring string)
{
    return (tw_xvalue){TW_XPATH_STRING, .string = string};
}

static tw_xvalue substring_result(tw_xstring string, size_t start, size_t end)
{
    return string_result((tw_xstring){string.borrowed, string.start + start, end - start});
}

/* What has been written on the text stack since `start`. */
static tw_xvalue written_result(const tw_xpath_evaluator *e, size_t start)
{
    return string_result((tw_xstring){NULL, start, e->text.len - start});
}

/* The next word between whitespace, which is empty after the last. */
static tw_string next_xpath_word(tw_string text, size_t *at)
{
    size_t start = *at = tw_skip_spaces(text, *at);
    while (*at < text.len && !tw_is_space(text.data[*at]))
        ++*at;
    return tw_between(text, start, *at);
}

static bool has_xpath_word(tw_xpath_evaluator *e, tw_string text, tw_string word)
{
    if (!tw_xpath_spend(e, 1 + text.len / TW_XPATH_BYTES_PER_WORK))
        return false;
    for (size_t at = 0; word.len > 0 && at < text.len;)
        if (tw_equal(next_xpath_word(text, &at), word))
            return true;
    return false;
}

/* False if `words` has none. */
static bool has_xpath_words(tw_xpath_evaluator *e, tw_string text, tw_string words)
{
    size_t at = 0;
    tw_xpath_spend(e, words.len / TW_XPATH_BYTES_PER_WORK);
    do {
        if (!has_xpath_word(e, text, next_xpath_word(words, &at)))
            return false;
    } while (tw_skip_spaces(words, at) < words.len);
    return true;
}

/* ---- Nodes ---- */

XPATH_FUNCTION(last)
{
    return number_result((double)context->size);
}

XPATH_FUNCTION(position)
{
    return number_result((double)context->position);
}

XPATH_FUNCTION(count)
{
    return number_result((double)tw_xpath_to_set(e, arguments, context, SIZE_MAX).count);
}

/* Pushes, for each word, the first element that has it as its id. */
static void push_elements_by_id(tw_xpath_evaluator *e, tw_string words)
{
    const tw_document *document = e->document;
    tw_node root = tw_xpath_root(e);
    size_t at = 0;
    for (tw_string id; (id = next_xpath_word(words, &at)).len > 0;) {
        tw_node node = root;
        while (node && tw_xpath_spend(e, 1) &&
               !(tw_view_type(document, node) == TW_NODE_ELEMENT &&
                 tw_equal(tw_view_get(document, node, TW_LITERAL("id")), id)))
            node = tw_view_following(document, node, root);
        if (node)
            tw_xpath_push(e, (tw_item){node});
    }
}

XPATH_FUNCTION(id)
{
    tw_xvalue ids = tw_xpath_to_value(e, arguments, context);
    size_t start = e->items.count;
    if (ids.type != TW_XPATH_NODES)
        push_elements_by_id(e, tw_xpath_chars(e, tw_xpath_as_string(e, ids)));
    for (size_t i = 0; ids.type == TW_XPATH_NODES && i < ids.set.count; i++) {
        tw_xstring words = tw_xpath_string_value(e, e->items.items[ids.set.start + i]);
        push_elements_by_id(e, tw_xpath_chars(e, words));
    }
    return (tw_xvalue){TW_XPATH_NODES, .set = tw_xpath_order(e, start)};
}

/* The name and the namespace of the argument's first node. */
static tw_string first_nodes_name(tw_xpath_evaluator *e, const tw_expr *argument,
                                  const tw_xcontext *context, tw_namespace *ns)
{
    tw_xset set = tw_xpath_to_set(e, argument, context, 1);
    tw_item item = set.count > 0 ? e->items.items[set.start] : (tw_item){0};
    *ns = item.attribute ? tw_view_attribute_namespace(e->document, item.node, item.attribute - 1)
                         : tw_node_namespace(e->document, item.node);
    return item.attribute ? tw_view_attribute_name(e->document, item.node, item.attribute - 1)
                          : tw_node_name(e->document, item.node);
}

XPATH_FUNCTION(name)
{
    tw_namespace ns;
    return string_result(tw_xpath_borrow(first_nodes_name(e, arguments, context, &ns)));
}

/* In HTML only the likes of `xlink:href` have a prefix. The colon of `o:p` is part of its name. */
XPATH_FUNCTION(local_name)
{
    tw_namespace ns;
    tw_string name = first_nodes_name(e, arguments, context, &ns);
    tw_string local = ns > TW_NS_NONE ? tw_cut_at(&name, ':') : name;
    return string_result(tw_xpath_borrow(local.data ? local : name));
}

XPATH_FUNCTION(namespace_uri)
{
    static const char *const uris[] = {
        [TW_NS_HTML] = "http://www.w3.org/1999/xhtml",
        [TW_NS_SVG] = "http://www.w3.org/2000/svg",
        [TW_NS_MATHML] = "http://www.w3.org/1998/Math/MathML",
        [TW_NS_NONE] = "",
        [TW_NS_XLINK] = "http://www.w3.org/1999/xlink",
        [TW_NS_XML] = "http://www.w3.org/XML/1998/namespace",
        [TW_NS_XMLNS] = "http://www.w3.org/2000/xmlns/",
    };
    tw_namespace ns;
    first_nodes_name(e, arguments, context, &ns);
    return string_result(tw_xpath_borrow(tw_string_of(uris[ns])));
}

XPATH_FUNCTION(has_class)
{
    tw_node element = context->item.attribute ? TW_NO_NODE : context->item.node;
    tw_string classes = tw_view_type(e->document, element) == TW_NODE_ELEMENT
                            ? tw_view_get(e->document, element, TW_LITERAL("class"))
                            : TW_LITERAL("");
    for (; arguments; arguments = arguments->next)
        if (!has_xpath_words(e, classes,
                             tw_xpath_chars(e, tw_xpath_to_string(e, arguments, context))))
            return boolean_result(false);
    return boolean_result(true);
}

XPATH_FUNCTION(lang)
{
    tw_string wanted = tw_xpath_chars(e, tw_xpath_to_string(e, arguments, context));
    tw_string language = {NULL, 0};
    for (tw_node node = context->item.node; node && !language.data && tw_xpath_spend(e, 1);
         node = tw_view_parent(e->document, node)) {
        language = tw_element_get(e->document, node, "xml:lang");
        language = language.data ? language : tw_element_get(e->document, node, "lang");
    }
    if (language.data && tw_byte_at(language, wanted.len) == '-')
        language.len = wanted.len;
    return boolean_result(language.data && tw_equal_ignoring_case(language, wanted));
}

/* ---- Strings ---- */

XPATH_FUNCTION(string)
{
    return string_result(tw_xpath_to_string(e, arguments, context));
}

XPATH_FUNCTION(concat)
{
    size_t start = e->text.len;
    for (size_t end = start; arguments; arguments = arguments->next) {
        /* Each part is moved down over whatever its evaluation left on the stack. */
        tw_xstring part = tw_xpath_to_string(e, arguments, context);
        if (!tw_xpath_reserve(e, part.len))
            return string_result((tw_xstring){0});
        memmove(e->text.data + end, tw_xpath_chars(e, part).data, part.len);
        e->text.len = end += part.len;
    }
    return written_result(e, start);
}

XPATH_FUNCTION(starts_with)
{
    tw_xstring text = tw_xpath_to_string(e, arguments, context);
    tw_string prefix = tw_xpath_chars(e, tw_xpath_to_string(e, arguments->next, context));
    return boolean_result(tw_has_at(tw_xpath_chars(e, text), 0, prefix));
}

typedef struct xpath_occurrence {
    tw_xstring text;
    bool is_found;
    size_t start;
    size_t end;
} xpath_occurrence;

/* Finds the second argument in the first. */
static xpath_occurrence find_second_argument(tw_xpath_evaluator *e, const tw_expr *arguments,
                                             const tw_xcontext *context)
{
    tw_xstring whole = tw_xpath_to_string(e, arguments, context);
    tw_string part = tw_xpath_chars(e, tw_xpath_to_string(e, arguments->next, context));
    tw_string text = tw_xpath_chars(e, whole);
    e->work += text.len / TW_XPATH_BYTES_PER_WORK;
    for (size_t at = 0; part.len > 0 && at + part.len <= text.len; at++) {
        const char *first = memchr(text.data + at, part.data[0], text.len - part.len - at + 1);
        if (!first)
            break;
        at = (size_t)(first - text.data);
        if (first[part.len - 1] != part.data[part.len - 1])
            continue;
        if (memcmp(first, part.data, part.len) == 0)
            return (xpath_occurrence){whole, true, at, at + part.len};
        if (!tw_xpath_spend(e, part.len / TW_XPATH_BYTES_PER_WORK))
            break;
    }
    return (xpath_occurrence){whole, part.len == 0, 0, 0};
}

XPATH_FUNCTION(contains)
{
    return boolean_result(find_second_argument(e, arguments, context).is_found);
}

XPATH_FUNCTION(substring_before)
{
    xpath_occurrence found = find_second_argument(e, arguments, context);
    return substring_result(found.text, 0, found.start);
}

XPATH_FUNCTION(substring_after)
{
    xpath_occurrence found = find_second_argument(e, arguments, context);
    return substring_result(found.text, found.end, found.is_found ? found.text.len : 0);
}

/* Halves go up, and what rounds to zero keeps its sign. */
static double round_half_up(double number)
{
    double below = tw_xpath_floor(number);
    double rounded = number - below >= 0.5 ? below + 1 : below;
    return rounded == 0 ? number * 0 : rounded;
}

/* The offset of the first character whose position, counted from 1, is at least `position`. */
static size_t offset_of_position(tw_string text, double position)
{
    size_t count = 0;
    for (size_t at = 0; at < text.len; at++)
        if (!tw_utf8_is_continuation(text.data[at]) && (double)++count >= position)
            return at;
    return text.len;
}

XPATH_FUNCTION(substring)
{
    tw_xstring whole = tw_xpath_to_string(e, arguments, context);
    double first = round_half_up(tw_xpath_to_number(e, arguments->next, context));
    const tw_expr *length = arguments->next->next;
    double end = length ? first + round_half_up(tw_xpath_to_number(e, length, context)) : INFINITY;
    if (!(first < end) || !tw_xpath_spend(e, whole.len / TW_XPATH_BYTES_PER_WORK))
        return substring_result(whole, 0, 0);
    tw_string text = tw_xpath_chars(e, whole);
    return substring_result(whole, offset_of_position(text, first), offset_of_position(text, end));
}

XPATH_FUNCTION(string_length)
{
    tw_string text = tw_xpath_chars(e, tw_xpath_to_string(e, arguments, context));
    size_t count = 0;
    for (size_t at = 0; at < text.len; at++)
        count += !tw_utf8_is_continuation(text.data[at]);
    e->work += text.len / TW_XPATH_BYTES_PER_WORK;
    return number_result((double)count);
}

XPATH_FUNCTION(normalize_space)
{
    tw_xstring whole = tw_xpath_to_string(e, arguments, context);
    size_t start = e->text.len;
    if (!tw_xpath_reserve(e, whole.len))
        return written_result(e, start);
    tw_string text = tw_xpath_chars(e, whole);
    char *out = e->text.data;
    size_t len = start;
    bool after_space = true;
    for (size_t at = 0; at < text.len; at++) {
        /* Unlike HTML, XML has no form feed among its whitespace. */
        bool is_space = tw_is_space(text.data[at]) && text.data[at] != '\f';
        out[len] = (char)(is_space ? ' ' : text.data[at]);
        len += !(is_space && after_space);
        after_space = is_space;
    }
    e->text.len = len - (after_space && len > start);
    return written_result(e, start);
}

static tw_string take_xpath_character(tw_string *text)
{
    size_t len = text->len > 0 ? tw_utf8_decode(text->data, text->len).len : 0;
    *text = tw_after(*text, len);
    return (tw_string){text->data - len, len};
}

XPATH_FUNCTION(translate)
{
    tw_xstring whole = tw_xpath_to_string(e, arguments, context);
    tw_xstring originals = tw_xpath_to_string(e, arguments->next, context);
    tw_xstring replacements = tw_xpath_to_string(e, arguments->next->next, context);
    size_t start = e->text.len;
    if (!tw_xpath_reserve(e, whole.len * TW_UTF8_MAX))
        return written_result(e, start);
    tw_string text = tw_xpath_chars(e, whole);
    tw_string from = tw_xpath_chars(e, originals);
    tw_string to = tw_xpath_chars(e, replacements);
    bool can_start_original[256] = {0};
    for (size_t i = 0; i < from.len; i++)
        can_start_original[(unsigned char)from.data[i]] = true;
    while (text.len > 0 && e->status == TW_OK) {
        tw_string character = take_xpath_character(&text);
        tw_string rest_from =
            can_start_original[(unsigned char)character.data[0]] ? from : TW_LITERAL("");
        tw_xpath_spend(e, rest_from.len / TW_XPATH_BYTES_PER_WORK);
        for (tw_string rest_to = to; rest_from.len > 0;) {
            tw_string replacement = take_xpath_character(&rest_to);
            if (tw_equal(take_xpath_character(&rest_from), character)) {
                character = replacement;
                break;
            }
        }
        tw_put(&e->text, character);
    }
    return written_result(e, start);
}

/* ---- Booleans and numbers ---- */

XPATH_FUNCTION(boolean)
{
    return boolean_result(tw_xpath_to_boolean(e, arguments, context));
}

XPATH_FUNCTION(negation)
{
    return boolean_result(!tw_xpath_to_boolean(e, arguments, context));
}

XPATH_FUNCTION(always)
{
    return boolean_result(true);
}

XPATH_FUNCTION(never)
{
    return boolean_result(false);
}

XPATH_FUNCTION(number)
{
    return number_result(tw_xpath_to_number(e, arguments, context));
}

XPATH_FUNCTION(sum)
{
    tw_xset set = tw_xpath_to_set(e, arguments, context, SIZE_MAX);
    size_t text = e->text.len;
    double sum = 0;
    for (size_t i = 0; i < set.count && e->status == TW_OK; i++) {
        sum += tw_xpath_as_number(e, (tw_xvalue){TW_XPATH_NODES, .set = {set.start + i, 1}});
        e->text.len = text;
    }
    return number_result(sum);
}

XPATH_FUNCTION(floor)
{
    return number_result(tw_xpath_floor(tw_xpath_to_number(e, arguments, context)));
}

XPATH_FUNCTION(ceiling)
{
    return number_result(-tw_xpath_floor(-tw_xpath_to_number(e, arguments, context)));
}

XPATH_FUNCTION(round)
{
    return number_result(round_half_up(tw_xpath_to_number(e, arguments, context)));
}

static const tw_builtin xpath_builtins[] = {
    {"last", 0, 0, TW_XPATH_NUMBER, xpath_last, TW_USES_POSITION},
    {"position", 0, 0, TW_XPATH_NUMBER, xpath_position, TW_USES_POSITION},
    {"count", 1, 1, TW_XPATH_NUMBER, xpath_count, .takes_nodes = true},
    {"id", 1, 1, TW_XPATH_NODES, xpath_id},
    {"name", 0, 1, TW_XPATH_STRING, xpath_name, .takes_nodes = true},
    {"local-name", 0, 1, TW_XPATH_STRING, xpath_local_name, .takes_nodes = true},
    {"namespace-uri", 0, 1, TW_XPATH_STRING, xpath_namespace_uri, .takes_nodes = true},
    {"has-class", 1, UINT8_MAX, TW_XPATH_BOOLEAN, xpath_has_class, TW_USES_NODE},
    {"lang", 1, 1, TW_XPATH_BOOLEAN, xpath_lang, TW_USES_NODE},
    {"string", 0, 1, TW_XPATH_STRING, xpath_string},
    {"concat", 2, UINT8_MAX, TW_XPATH_STRING, xpath_concat},
    {"starts-with", 2, 2, TW_XPATH_BOOLEAN, xpath_starts_with},
    {"contains", 2, 2, TW_XPATH_BOOLEAN, xpath_contains},
    {"substring-before", 2, 2, TW_XPATH_STRING, xpath_substring_before},
    {"substring-after", 2, 2, TW_XPATH_STRING, xpath_substring_after},
    {"substring", 2, 3, TW_XPATH_STRING, xpath_substring},
    {"string-length", 0, 1, TW_XPATH_NUMBER, xpath_string_length},
    {"normalize-space", 0, 1, TW_XPATH_STRING, xpath_normalize_space},
    {"translate", 3, 3, TW_XPATH_STRING, xpath_translate},
    {"boolean", 1, 1, TW_XPATH_BOOLEAN, xpath_boolean},
    {"not", 1, 1, TW_XPATH_BOOLEAN, xpath_negation},
    {"true", 0, 0, TW_XPATH_BOOLEAN, xpath_always},
    {"false", 0, 0, TW_XPATH_BOOLEAN, xpath_never},
    {"number", 0, 1, TW_XPATH_NUMBER, xpath_number},
    {"sum", 1, 1, TW_XPATH_NUMBER, xpath_sum, .takes_nodes = true},
    {"floor", 1, 1, TW_XPATH_NUMBER, xpath_floor},
    {"ceiling", 1, 1, TW_XPATH_NUMBER, xpath_ceiling},
    {"round", 1, 1, TW_XPATH_NUMBER, xpath_round},
};

const tw_builtin *tw_xpath_find_builtin(tw_string name)
{
    for (size_t i = 0; i < TW_COUNT_OF(xpath_builtins); i++)
        if (tw_string_is(name, xpath_builtins[i].name))
            return &xpath_builtins[i];
    return NULL;
}
