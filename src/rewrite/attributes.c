/* The calls with which handlers read and change attributes. */
#include "base/utf8.h"
#include "rewrite/edit.h"

#define NO_INDEX SIZE_MAX

static size_t own_count(const tw_edit *edit)
{
    return edit->subject == TW_SUBJECT_ELEMENT ? edit->record->attribute_count : 0;
}

static size_t slot_count(const tw_edit *edit)
{
    return tw_max(edit->slots.count, own_count(edit));
}

static tw_attribute_slot own_attribute(const tw_edit *edit, size_t index)
{
    const tw_attribute_record *own = &tw_attributes(edit->document, edit->record)[index];
    tw_string value = tw_slice_string(edit->document, own->value);
    return (tw_attribute_slot){.name = tw_slice_string(edit->document, own->name),
                               .value = value.len > 0 ? value : TW_LITERAL("")};
}

TW_INLINE tw_attribute_slot slot_at(const tw_edit *edit, size_t index)
{
    return edit->slots.count > 0 ? edit->slots.items[index] : own_attribute(edit, index);
}

TW_INLINE size_t find(const tw_edit *edit, tw_string name)
{
    size_t count = slot_count(edit);
    for (size_t left = count, i = edit->last_read; left > 0; left--, i = i + 1 < count ? i + 1 : 0)
        if (tw_equal_ignoring_case(slot_at(edit, i).name, name))
            return i;
    return NO_INDEX;
}

bool tw_edit_attribute_at(tw_edit *edit, size_t index, tw_string *name, tw_string *value)
{
    if (index >= slot_count(edit))
        return false;
    edit->last_read = index;
    *name = slot_at(edit, index).name;
    *value = slot_at(edit, index).value;
    return true;
}

tw_string tw_edit_attribute(tw_edit *edit, const char *name)
{
    size_t index = find(edit, tw_string_of(name));
    return index == NO_INDEX ? (tw_string){NULL, 0} : slot_at(edit, index).value;
}

bool tw_edit_changes_attributes(const tw_edit *edit)
{
    for (size_t i = 0; i < edit->slots.count; i++) {
        const tw_attribute_slot *slot = &edit->slots.items[i];
        bool is_own = i < own_count(edit);
        if (is_own != (slot->value.data != NULL) ||
            (is_own && slot->is_set && !tw_equal(slot->value, own_attribute(edit, i).value)))
            return true;
    }
    return false;
}

/* ---- Names ---- */

static bool is_name(tw_string name)
{
    const uint64_t punctuation = 1ULL << ' ' | 1ULL << '"' | 1ULL << '\'' | 1ULL << '/' |
                                 1ULL << '<' | 1ULL << '=' | 1ULL << '>';
    for (size_t at = 0; at < name.len;) {
        tw_utf8_char c = tw_utf8_decode(name.data + at, name.len - at);
        if (!c.valid || tw_is_control(c.code_point) ||
            (c.code_point < 64 && punctuation >> c.code_point & 1))
            return false;
        at += c.len;
    }
    return name.len > 0;
}

bool tw_is_attribute_name(const char *name)
{
    return is_name(tw_string_of(name));
}

bool tw_is_element_name(const char *name)
{
    return tw_is_alpha(name[0]) && is_name(tw_string_of(name));
}

/* ---- Changing ---- */

/* `value` must last as long as the edit. */
static tw_status put(tw_edit *edit, size_t index, tw_string name, tw_string value)
{
    size_t count = slot_count(edit);
    if (!TW_ARRAY_RESERVE(edit->allocator, &edit->slots, count + 1 - edit->slots.count))
        return edit->status = TW_NO_MEMORY;
    if (index == NO_INDEX) {
        name.data = tw_arena_copy(&edit->strings, name.data, name.len);
        if (!name.data)
            return edit->status = TW_NO_MEMORY;
    }
    for (size_t i = edit->slots.count; i < count; i++)
        edit->slots.items[i] = own_attribute(edit, i);
    if (index == NO_INDEX) {
        index = count++;
        edit->slots.items[index].name = name;
    }
    edit->slots.count = count;
    edit->slots.items[index].value = value;
    edit->slots.items[index].is_set = true;
    return TW_OK;
}

static tw_status refuse_for_leaf(tw_edit *edit)
{
    return tw_edit_refuse(edit, "only an element has attributes");
}

tw_status tw_edit_set_attribute(tw_edit *edit, const char *name, tw_string value)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return refuse_for_leaf(edit);
    tw_string key = tw_string_of(name);
    size_t index = find(edit, key);
    if (index >= own_count(edit) && !is_name(key))
        return tw_edit_refuse(edit, "an attribute's name must not be empty, or hold a space, a "
                                    "quote, a control character, <, >, / or =");
    tw_status status = tw_edit_keep(edit, value, &value);
    return status == TW_OK ? put(edit, index, key, value) : status;
}

tw_status tw_edit_remove_attribute(tw_edit *edit, const char *name)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return refuse_for_leaf(edit);
    tw_string key = tw_string_of(name);
    size_t index = find(edit, key);
    /* A later <html> or <body> tag may yet bring the attribute. */
    bool may_gain = tw_is_html(edit->record, TW_TAG_HTML) || tw_is_html(edit->record, TW_TAG_BODY);
    if (index == NO_INDEX && (!may_gain || key.len == 0))
        return TW_OK;
    edit->removes_attributes = true;
    edit->is_structural |= may_gain;
    return put(edit, index, key, (tw_string){NULL, 0});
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
        return refuse_for_leaf(edit);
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

/* Gives the element's classes, and whether `name` is among them. */
static tw_status find_class(tw_edit *edit, tw_string name, tw_string *classes, bool *found)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return refuse_for_leaf(edit);
    tw_string rest = name;
    if (name.len == 0 || take_item(&rest).word.len != name.len)
        return tw_edit_refuse(edit, "a class must not be empty or hold a space");
    *classes = tw_edit_attribute(edit, "class");
    *found = false;
    for (rest = *classes; rest.len > 0 && !*found;)
        *found = tw_equal(take_item(&rest).word, name);
    return TW_OK;
}

tw_status tw_edit_add_class(tw_edit *edit, const char *name)
{
    tw_string classes = {0};
    bool found = false;
    tw_status status = find_class(edit, tw_string_of(name), &classes, &found);
    if (status != TW_OK || found)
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
    tw_string classes = {0};
    bool found = false;
    tw_status status = find_class(edit, tw_string_of(name), &classes, &found);
    if (status != TW_OK || !found)
        return status;

    /* A class takes the space before it along, and the first class the space after it. */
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
