/* The calls with which handlers read and change attributes. */
#include "base/utf8.h"
#include "rewrite/edit.h"

#define NO_INDEX SIZE_MAX

static size_t own_count(const tw_edit *edit)
{
    return edit->subject == TW_SUBJECT_ELEMENT ? edit->record->attribute_count : 0;
}

static tw_attribute_slot own_attribute(const tw_edit *edit, size_t index)
{
    const tw_attribute_record *own = &tw_attributes(edit->document, edit->record)[index];
    tw_string value = tw_slice_string(edit->document, own->value);
    return (tw_attribute_slot){.name = tw_slice_string(edit->document, own->name),
                               .value = value.len > 0 ? value : TW_LITERAL("")};
}

/* The element's own attributes are numbered first, and then those that were added. */
static tw_attribute_slot slot_at(const tw_edit *edit, size_t index)
{
    if (index >= own_count(edit))
        return edit->added.items[index - own_count(edit)];
    return edit->own.count > 0 ? edit->own.items[index] : own_attribute(edit, index);
}

TW_INLINE size_t find_own(const tw_edit *edit, tw_string name, size_t from, size_t to)
{
    const tw_attribute_record *own = tw_attributes(edit->document, edit->record);
    for (size_t i = from; i < to; i++)
        if (tw_slice_len(own[i].name) == name.len &&
            tw_equal_ignoring_case(tw_slice_string(edit->document, own[i].name), name))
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
    if (index >= own_count(edit) + edit->added.count)
        return false;
    edit->last_read = tw_min(index, own_count(edit));
    *name = slot_at(edit, index).name;
    *value = slot_at(edit, index).value;
    return true;
}

tw_string tw_edit_attribute(tw_edit *edit, const char *name)
{
    size_t index = find_edited_attribute(edit, tw_string_of(name));
    return index == NO_INDEX ? (tw_string){NULL, 0} : slot_at(edit, index).value;
}

void tw_edit_move(tw_edit *edit, const tw_document *document, tw_node element)
{
    edit->document = document;
    edit->node = element;
    edit->record = tw_record(document, element);
    for (size_t i = 0; i < edit->own.count; i++) {
        tw_attribute_slot *slot = &edit->own.items[i];
        slot->name = own_attribute(edit, i).name;
        slot->value = slot->is_set ? slot->value : own_attribute(edit, i).value;
    }
}

bool tw_edit_changes_attributes(const tw_edit *edit)
{
    for (size_t i = 0; i < edit->added.count; i++)
        if (edit->added.items[i].value.data)
            return true;
    for (size_t i = 0; i < edit->own.count; i++) {
        const tw_attribute_slot *slot = &edit->own.items[i];
        if (slot->is_set &&
            (!slot->value.data || !tw_equal(slot->value, own_attribute(edit, i).value)))
            return true;
    }
    return false;
}

/* ---- Names ---- */

/* Sets of the first 64 characters. */
#define CONTROLS 0xFFFFFFFFULL
#define NOT_IN_NAMES                                                                               \
    (CONTROLS | 1ULL << ' ' | 1ULL << '"' | 1ULL << '\'' | 1ULL << '/' | 1ULL << '<' |             \
     1ULL << '=' | 1ULL << '>')

static bool is_name(tw_string name)
{
    for (size_t at = 0; at < name.len;) {
        tw_utf8_char c = tw_utf8_decode(name.data + at, name.len - at);
        if (!c.valid || tw_is_control(c.code_point) ||
            (c.code_point < 64 && NOT_IN_NAMES >> c.code_point & 1))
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

/* The slot at an index, or a new one for NO_INDEX. NULL if memory runs out. */
static tw_attribute_slot *slot_to_change(tw_edit *edit, size_t index, tw_string name)
{
    size_t count = own_count(edit);
    if (index == NO_INDEX) {
        name.data = tw_arena_copy(&edit->strings, name.data, name.len);
        if (!name.data ||
            !TW_ARRAY_PUSH(edit->allocator, &edit->added, (tw_attribute_slot){.name = name}))
            return NULL;
        return &edit->added.items[edit->added.count - 1];
    }
    if (index >= count)
        return &edit->added.items[index - count];
    if (!TW_ARRAY_RESERVE(edit->allocator, &edit->own, count - edit->own.count))
        return NULL;
    for (size_t i = edit->own.count; i < count; i++)
        edit->own.items[i] = own_attribute(edit, i);
    edit->own.count = count;
    return &edit->own.items[index];
}

/* `value` must last as long as the edit. */
static tw_status put_in_slot(tw_edit *edit, size_t index, tw_string name, tw_string value)
{
    tw_attribute_slot *slot = slot_to_change(edit, index, name);
    if (!slot)
        return edit->status = TW_NO_MEMORY;
    slot->value = value;
    slot->is_set = true;
    slot->is_written_out = false;
    return TW_OK;
}

/* Copies bytes, and says whether all are ASCII and none is among `barred`, a set of the first 64.
 */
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
    const uint64_t escaped = CONTROLS | 1ULL << '"' | 1ULL << '&' | 1ULL << '<' | 1ULL << '>';
    char *name_at = edit->first_added + 1;
    if (edit->added.count > 0 || edit->added.capacity == 0 || name.len == 0 ||
        name.len + value.len + TW_ATTRIBUTE_PUNCTUATION > sizeof edit->first_added)
        return false;
    char *value_at = name_at + name.len + 2;
    if (!copy_if_plain(name_at, name, NOT_IN_NAMES) || !copy_if_plain(value_at, value, escaped))
        return false;
    name_at[-1] = ' ';
    value_at[-2] = '=';
    value_at[-1] = value_at[value.len] = '"';
    edit->added.items[edit->added.count++] =
        (tw_attribute_slot){{name_at, name.len}, {value_at, value.len}, true, true};
    return true;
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
    size_t index = find_edited_attribute(edit, key);
    if (index == NO_INDEX && add_plain(edit, key, value))
        return TW_OK;
    if (index >= own_count(edit) && !is_name(key))
        return tw_edit_refuse(edit, "an attribute's name must not be empty, or hold a space, a "
                                    "quote, a control character, <, >, / or =");
    tw_status status = tw_edit_keep(edit, value, &value);
    return status == TW_OK ? put_in_slot(edit, index, key, value) : status;
}

tw_status tw_edit_remove_attribute(tw_edit *edit, const char *name)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return refuse_for_leaf(edit);
    tw_string key = tw_string_of(name);
    size_t index = find_edited_attribute(edit, key);
    /* A later <html> or <body> tag may yet bring the attribute. */
    bool may_gain = tw_is_html(edit->record, TW_TAG_HTML) || tw_is_html(edit->record, TW_TAG_BODY);
    if (index == NO_INDEX && (!may_gain || key.len == 0))
        return TW_OK;
    edit->removes_attributes = true;
    edit->is_structural |= may_gain;
    return put_in_slot(edit, index, key, (tw_string){NULL, 0});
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
