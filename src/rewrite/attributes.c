/* The calls with which handlers read and change attributes. */
#include "rewrite/edit.h"

#define NO_INDEX SIZE_MAX

static size_t own_count(const tw_edit *edit)
{
    return edit->subject == TW_SUBJECT_ELEMENT ? tw_view_attribute_count(edit->document, edit->node)
                                               : 0;
}

/* The element's own attributes are numbered first, and then those that were added. */
static tw_string value_at(const tw_edit *edit, size_t index)
{
    if (index >= own_count(edit))
        return edit->added.items[index - own_count(edit)].value;
    if (edit->own.count > 0 && edit->own.items[index].is_set)
        return edit->own.items[index].value;
    tw_string value = tw_view_attribute_value(edit->document, edit->node, (uint32_t)index);
    return value.len > 0 ? value : TW_LITERAL("");
}

TW_INLINE size_t find_own(const tw_edit *edit, tw_string name, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        if (tw_equal_ignoring_case(tw_view_attribute_name(edit->document, edit->node, (uint32_t)i),
                                   name))
            return i;
    return NO_INDEX;
}

TW_INLINE size_t find_edited_attribute(const tw_edit *edit, tw_string name)
{
    size_t count = own_count(edit);
    size_t index = count > 0 ? find_own(edit, name, edit->last_read, count) : NO_INDEX;
    if (TW_UNLIKELY(edit->last_read > 0) && index == NO_INDEX)
        index = find_own(edit, name, 0, edit->last_read);
    for (size_t i = 0; i < edit->added.count && index == NO_INDEX; i++)
        if (tw_equal_ignoring_case(edit->added.items[i].name, name))
            index = count + i;
    return index;
}

bool tw_edit_attribute_at(tw_edit *edit, size_t index, tw_string *name, tw_string *value)
{
    size_t count = own_count(edit);
    if (index >= count + edit->added.count)
        return false;
    edit->last_read = tw_min(index, count);
    *name = index < count ? tw_view_attribute_name(edit->document, edit->node, (uint32_t)index)
                          : edit->added.items[index - count].name;
    *value = value_at(edit, index);
    return true;
}

tw_string tw_edit_attribute(tw_edit *edit, const char *name)
{
    size_t index = find_edited_attribute(edit, tw_string_of(name));
    return index == NO_INDEX ? (tw_string){NULL, 0} : value_at(edit, index);
}

/* ---- Changing ---- */

/* Sets the attribute at an index, or adds one for NO_INDEX. `value` is not copied. */
static tw_status change_attribute(tw_edit *edit, size_t index, tw_string name, tw_string value)
{
    size_t count = own_count(edit);
    if (index == NO_INDEX) {
        name.data = tw_arena_copy(&edit->strings, name.data, name.len);
        if (!name.data ||
            !TW_ARRAY_PUSH(edit->allocator, &edit->added, (tw_attribute_change){name, value, true}))
            return edit->status = TW_NO_MEMORY;
        return TW_OK;
    }
    if (index < count && edit->own.count == 0) {
        if (!TW_ARRAY_RESERVE(edit->allocator, &edit->own, count))
            return edit->status = TW_NO_MEMORY;
        for (; edit->own.count < count; edit->own.count++)
            edit->own.items[edit->own.count].is_set = false;
    }
    tw_attribute_change *change =
        index < count ? &edit->own.items[index] : &edit->added.items[index - count];
    change->value = value;
    change->is_set = true;
    change->is_preformatted = false;
    return TW_OK;
}

/* Copies bytes. Returns whether all are ASCII and none is in `barred`, a set of the first 64. */
TW_INLINE bool copy_if_plain(char *to, tw_string from, uint64_t barred)
{
    unsigned faults = 0;
    for (size_t i = 0; i < from.len; i++) {
        unsigned char byte = (unsigned char)(to[i] = from.data[i]);
        faults |= byte < 64 ? barred >> byte & 1 : byte >= 0x7F;
    }
    return !faults;
}

/* The commonest edit adds one short attribute that needs no escaping. Checking it, keeping it and
 * writing it out in one pass takes half the time. */
TW_INLINE bool add_plain(tw_edit *edit, tw_string name, tw_string value)
{
    const uint64_t escaped =
        TW_CONTROL_CHARACTERS | 1ULL << '"' | 1ULL << '&' | 1ULL << '<' | 1ULL << '>';
    char *name_start = edit->first_added + 1;
    if (edit->added.count > 0 || edit->added.capacity == 0 || name.len == 0 ||
        name.len + value.len + TW_ATTRIBUTE_PUNCTUATION > sizeof edit->first_added)
        return false;
    char *value_start = name_start + name.len + 2;
    if (!copy_if_plain(name_start, name, TW_NOT_IN_NAMES) ||
        !copy_if_plain(value_start, value, escaped))
        return false;
    name_start[-1] = ' ';
    value_start[-2] = '=';
    value_start[-1] = value_start[value.len] = '"';
    edit->added.items[edit->added.count++] =
        (tw_attribute_change){{name_start, name.len}, {value_start, value.len}, true, true};
    return true;
}

static tw_status reject_for_leaf(tw_edit *edit)
{
    return tw_edit_reject(edit, TW_INVALID_ARGUMENT, "only an element has attributes");
}

tw_status tw_edit_set_attribute(tw_edit *edit, const char *name, tw_string value)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return reject_for_leaf(edit);
    tw_string key = tw_string_of(name);
    size_t index = find_edited_attribute(edit, key);
    if (index == NO_INDEX && add_plain(edit, key, value))
        return TW_OK;
    if (index >= own_count(edit) && !tw_is_attribute_name(name))
        return tw_edit_reject(edit, TW_REFUSED,
                              "an attribute's name must not be empty, or hold a space, a "
                              "quote, a control character, <, >, / or =");
    tw_status status = tw_edit_keep(edit, value, &value);
    return status == TW_OK ? change_attribute(edit, index, key, value) : status;
}

tw_status tw_edit_remove_attribute(tw_edit *edit, const char *name)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return reject_for_leaf(edit);
    tw_string key = tw_string_of(name);
    size_t index = find_edited_attribute(edit, key);
    /* A later <html> or <body> tag may yet bring the attribute. */
    bool may_gain = tw_edit_old_tag(edit) == TW_TAG_HTML || tw_edit_old_tag(edit) == TW_TAG_BODY;
    if (index == NO_INDEX && (!may_gain || key.len == 0))
        return TW_OK;
    edit->removes_attributes = true;
    edit->is_structural |= may_gain;
    return change_attribute(edit, index, key, (tw_string){NULL, 0});
}

static tw_status set_from_scratch(tw_edit *edit, const char *name)
{
    if (edit->scratch.status != TW_OK)
        return edit->status = TW_NO_MEMORY;
    return tw_edit_set_attribute(edit, name, tw_buffer_string(&edit->scratch));
}

tw_status tw_edit_replace_prefix(tw_edit *edit, const char *name, tw_string old,
                                 tw_string replacement)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return reject_for_leaf(edit);
    tw_string value = tw_edit_attribute(edit, name);
    if (!value.data || value.len < old.len || !tw_equal((tw_string){value.data, old.len}, old))
        return TW_OK;
    edit->scratch.len = 0;
    tw_put(&edit->scratch, replacement);
    tw_put(&edit->scratch, (tw_string){value.data + old.len, value.len - old.len});
    return set_from_scratch(edit, name);
}

/* ---- Classes ---- */

/* A word of a list, with the whitespace before it. The word is empty at the end of the list. */
typedef struct list_item {
    tw_string space;
    tw_string word;
} list_item;

static list_item take_item(tw_string *list)
{
    size_t start = 0;
    while (start < list->len && tw_is_space(list->data[start]))
        start++;
    size_t end = start;
    while (end < list->len && !tw_is_space(list->data[end]))
        end++;
    list_item item = {{list->data, start}, {list->data + start, end - start}};
    *list = (tw_string){list->data + end, list->len - end};
    return item;
}

static tw_status check_class(tw_edit *edit, tw_string name)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return reject_for_leaf(edit);
    size_t len = name.len;
    if (len == 0 || take_item(&name).word.len != len)
        return tw_edit_reject(edit, TW_INVALID_ARGUMENT,
                              "a class must not be empty or hold a space");
    return TW_OK;
}

static bool lists_class(tw_string list, tw_string word)
{
    while (list.len > 0)
        if (tw_equal(take_item(&list).word, word))
            return true;
    return false;
}

tw_status tw_edit_add_class(tw_edit *edit, const char *name)
{
    tw_string classes = tw_edit_attribute(edit, "class");
    tw_status status = check_class(edit, tw_string_of(name));
    if (status != TW_OK || lists_class(classes, tw_string_of(name)))
        return status;
    edit->scratch.len = 0;
    tw_put(&edit->scratch, classes);
    if (classes.len > 0 && !tw_is_space(classes.data[classes.len - 1]))
        tw_put_byte(&edit->scratch, ' ');
    tw_put_text(&edit->scratch, name);
    return set_from_scratch(edit, "class");
}

tw_status tw_edit_remove_class(tw_edit *edit, const char *name)
{
    tw_string classes = tw_edit_attribute(edit, "class");
    tw_status status = check_class(edit, tw_string_of(name));
    if (status != TW_OK || !lists_class(classes, tw_string_of(name)))
        return status;

    /* The space before a class is removed with it. For the first class, the space after it is. */
    tw_string indent = take_item(&(tw_string){classes.data, classes.len}).space;
    edit->scratch.len = 0;
    while (classes.len > 0) {
        list_item item = take_item(&classes);
        bool is_first = edit->scratch.len == 0;
        if (tw_string_is(item.word, name) || (is_first && item.word.len == 0))
            continue;
        tw_put(&edit->scratch, is_first ? indent : item.space);
        tw_put(&edit->scratch, item.word);
    }
    if (edit->scratch.len == 0 && edit->scratch.status == TW_OK)
        return tw_edit_remove_attribute(edit, "class");
    return set_from_scratch(edit, "class");
}
