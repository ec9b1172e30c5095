/* The calls that change a list of words, such as `class` or `rel`. They find the words in a value's
 * shape, so a template's code is never one. */
#include "base/search.h"
#include "rewrite/attributes.h"

/* A value, and the word that is looked for in it. */
typedef struct word_search {
    tw_string value, shape;
    tw_string word;
    bool ignores_case;
    size_t at;      /* where the search goes on; after a hit, the end of the word */
    unsigned depth; /* of the template's blocks at that place */
} word_search;

static bool separates_words(char byte)
{
    return tw_is_space(byte) || tw_is_silent_shape(byte) || (unsigned char)byte == TW_SHAPE_PRINTS;
}

static word_search search_in(tw_edit *edit, const char *name, size_t index, const char *word)
{
    return (word_search){.value = tw_edit_value(edit, index),
                         .shape = tw_edit_shape(edit, index),
                         .word = tw_string_of(word),
                         .ignores_case = name[0] != 'c' &&
                                         tw_is_listed(tw_string_of(name), "rel sandbox blocking")};
}

static bool find_next_word(word_search *s)
{
    while (s->at < s->shape.len) {
        size_t start = s->at;
        while (s->at < s->shape.len && !separates_words(s->shape.data[s->at]))
            s->at++;
        tw_string word = tw_between(s->shape, start, s->at);
        if (s->ignores_case ? tw_equal_ignoring_case(word, s->word) : tw_equal(word, s->word))
            return true;
        if (s->at == s->shape.len)
            break;
        unsigned char byte = (unsigned char)s->shape.data[s->at++];
        s->depth += (byte == TW_SHAPE_OPENS) - (byte == TW_SHAPE_CLOSES && s->depth > 0);
    }
    return false;
}

/* Whether the template may render the word that was found as part of a longer one. */
static bool may_be_joined(const word_search *s)
{
    tw_neighbours sides[] = {{s->shape, s->at - s->word.len, true}, {s->shape, s->at, false}};
    for (size_t i = 0; i < TW_COUNT_OF(sides); i++)
        for (size_t at; (at = tw_next_neighbour(&sides[i])) != SIZE_MAX;)
            if (!tw_is_space(s->shape.data[at]))
                return true;
    return false;
}

static bool always_lists(word_search s)
{
    while (find_next_word(&s))
        if (s.depth == 0 && !may_be_joined(&s))
            return true;
    return false;
}

static tw_status check_word(tw_edit *edit, const char *word)
{
    size_t len = 0;
    unsigned char bits = 0;
    for (; word[len] && !tw_is_space(word[len]); len++)
        bits |= (unsigned char)word[len];
    if (len == 0 || word[len])
        return tw_edit_reject(edit, TW_INVALID_ARGUMENT,
                              "a class or a token must not be empty or hold a space");
    return bits < 0x80 ? TW_OK : tw_edit_check_utf8(edit, (tw_string){word, len});
}

static tw_status check_new_word(tw_edit *edit, const char *word)
{
    tw_status status = check_word(edit, word);
    return status == TW_OK && edit->reading ? tw_edit_check_value(edit, tw_string_of(word))
                                            : status;
}

/* ---- Adding ---- */

/* A changed value is put in quotes. That would break one whose branches bring their own, and would
 * make a string of a list or an object in Svelte. */
static bool can_be_quoted(tw_edit *edit, size_t index)
{
    if (index >= tw_view_attribute_count(edit->document, edit->node) ||
        tw_view_attribute_quote(edit->document, edit->node, (uint32_t)index) != TW_QUOTE_UNQUOTED)
        return true;
    tw_string shape = tw_edit_shape(edit, index);
    tw_string value = tw_edit_value(edit, index);
    if (edit->reading->outline.language == TW_TEMPLATE_SVELTE && tw_byte_at(value, 0) == '{' &&
        tw_is_one_of(tw_byte_at(value, tw_skip_spaces(value, 1)), "[{"))
        return false;
    return tw_equal(shape, value) ||
           (tw_find_text(shape, 0, "\"") == shape.len && tw_find_text(shape, 0, "'") == shape.len);
}

static tw_status check_quotes(tw_edit *edit, tw_string name)
{
    for (size_t i = edit->reading ? tw_edit_find(edit, name) : TW_NO_INDEX; i != TW_NO_INDEX;
         i = tw_edit_find_repeat(edit, name, i))
        if (!can_be_quoted(edit, i))
            return tw_edit_reject(edit, TW_REFUSED,
                                  "the template's code in this value cannot be put in quotes");
    return TW_OK;
}

tw_status tw_edit_add_token(tw_edit *edit, const char *name, const char *word)
{
    tw_string key = tw_string_of(name);
    tw_status status = tw_edit_check_change(edit, key, TW_CHANGE_GIVES);
    if (status != TW_OK || (status = check_new_word(edit, word)) != TW_OK ||
        (status = check_quotes(edit, key)) != TW_OK)
        return status;
    size_t index = tw_edit_find(edit, key);
    if (index == TW_NO_INDEX)
        return tw_edit_set_attribute(edit, name, tw_string_of(word));
    for (; index != TW_NO_INDEX && status == TW_OK; index = tw_edit_find_repeat(edit, key, index)) {
        word_search s = search_in(edit, name, index, word);
        if (always_lists(s))
            continue;
        edit->scratch.len = 0;
        tw_put(&edit->scratch, s.value);
        if (s.value.len > 0 && !tw_is_space(s.value.data[s.value.len - 1]))
            tw_put_byte(&edit->scratch, ' ');
        tw_put(&edit->scratch, s.word);
        status = tw_edit_store(edit, index);
    }
    return status;
}

tw_status tw_edit_add_class(tw_edit *edit, const char *name)
{
    return tw_edit_add_token(edit, "class", name);
}

/* ---- Removing and replacing ---- */

static tw_status check_occurrences(tw_edit *edit, const char *name, const char *word)
{
    tw_string key = tw_string_of(name);
    for (size_t i = tw_edit_find(edit, key); i != TW_NO_INDEX;
         i = tw_edit_find_repeat(edit, key, i)) {
        bool can_change = can_be_quoted(edit, i);
        for (word_search s = search_in(edit, name, i, word); find_next_word(&s);) {
            if (may_be_joined(&s))
                return tw_edit_reject(edit, TW_REFUSED,
                                      "the template's code may join this word to another");
            if (edit->is_doubtful && s.depth == 0 && !tw_edit_is_conditional(edit, i))
                return tw_edit_reject(edit, TW_REFUSED, TW_MATCH_IS_DOUBTFUL);
            if (!can_change)
                return check_quotes(edit, key);
        }
    }
    return TW_OK;
}

/* Writes the value to `out` with `replacement`, which may be empty, in the place of the word.
 * Returns whether the word was there. */
static bool put_replaced(word_search s, tw_string replacement, tw_buffer *out)
{
    size_t copied = 0;
    size_t indent = tw_skip_spaces(s.shape, 0);
    out->len = 0;
    while (find_next_word(&s)) {
        size_t start = s.at - s.word.len;
        size_t end = s.at;
        /* The space before a word is removed with it. For the first word, the space after it is. */
        if (replacement.len == 0 && out->len + start - copied == indent)
            end = tw_skip_spaces(s.shape, end);
        else
            while (replacement.len == 0 && start > copied && tw_is_space(s.shape.data[start - 1]))
                start--;
        tw_put(out, tw_between(s.value, copied, start));
        tw_put(out, replacement);
        replacement.len = s.depth == 0 ? 0 : replacement.len;
        copied = end;
    }
    if (copied > 0)
        tw_put(out, tw_between(s.value, copied, s.value.len));
    return copied > 0;
}

/* `replacement` is NULL to remove the word. */
static tw_status replace_word(tw_edit *edit, const char *name, const char *word,
                              const char *replacement)
{
    tw_string key = tw_string_of(name);
    tw_status status = tw_edit_check_change(edit, key, TW_CHANGE_WITHIN);
    if (status != TW_OK || (status = check_word(edit, word)) != TW_OK ||
        (replacement && (status = check_new_word(edit, replacement)) != TW_OK) ||
        (replacement && strcmp(word, replacement) == 0) ||
        (edit->reading && (status = check_occurrences(edit, name, word)) != TW_OK))
        return status;

    size_t first = tw_edit_find(edit, key);
    bool is_changed = false;
    bool is_empty = true;
    for (size_t i = first; i != TW_NO_INDEX && status == TW_OK;
         i = tw_edit_find_repeat(edit, key, i)) {
        bool replaces = replacement && !always_lists(search_in(edit, name, i, replacement));
        if (put_replaced(search_in(edit, name, i, word), tw_string_of(replaces ? replacement : ""),
                         &edit->scratch)) {
            is_changed = true;
            status = tw_edit_store(edit, i);
        }
        tw_string value = tw_edit_value(edit, i);
        is_empty &= tw_skip_spaces(value, 0) == value.len;
    }
    /* An empty `sandbox` allows nothing, while a frame without one is allowed everything. */
    if (status != TW_OK || !is_changed || !is_empty || tw_is_listed(key, "sandbox") ||
        tw_edit_check_change(edit, key, TW_CHANGE_REMOVES) != TW_OK)
        return status;
    return tw_edit_remove_attribute(edit, name);
}

tw_status tw_edit_remove_token(tw_edit *edit, const char *name, const char *word)
{
    return replace_word(edit, name, word, NULL);
}

tw_status tw_edit_remove_class(tw_edit *edit, const char *name)
{
    return replace_word(edit, "class", name, NULL);
}

tw_status tw_edit_replace_class(tw_edit *edit, const char *old, const char *replacement)
{
    return replace_word(edit, "class", old, replacement);
}
