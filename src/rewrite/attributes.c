/* The calls with which handlers read and change attributes. */
#include "rewrite/attributes.h"

#include "base/search.h"
#include "tagwise/url.h"

static size_t own_count(const tw_edit *edit)
{
    return edit->subject == TW_SUBJECT_ELEMENT ? tw_view_attribute_count(edit->document, edit->node)
                                               : 0;
}

tw_string tw_edit_value(const tw_edit *edit, size_t index)
{
    if (index >= own_count(edit))
        return edit->added.items[index - own_count(edit)].value;
    if (edit->own.count > 0 && edit->own.items[index].is_set)
        return edit->own.items[index].value;
    tw_string value = tw_edit_old_value(edit, (uint32_t)index);
    return value.len > 0 || edit->reading ? value : TW_LITERAL("");
}

TW_INLINE size_t find_own(const tw_edit *edit, tw_string name, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        if (tw_equal_ignoring_case(tw_view_attribute_name(edit->document, edit->node, (uint32_t)i),
                                   name))
            return i;
    return TW_NO_INDEX;
}

TW_INLINE size_t find_edited_attribute(const tw_edit *edit, tw_string name)
{
    size_t count = own_count(edit);
    size_t index = count > 0 ? find_own(edit, name, edit->last_read, count) : TW_NO_INDEX;
    if (TW_UNLIKELY(edit->last_read > 0) && index == TW_NO_INDEX)
        index = find_own(edit, name, 0, edit->last_read);
    for (size_t i = 0; i < edit->added.count && index == TW_NO_INDEX; i++)
        if (tw_equal_ignoring_case(edit->added.items[i].name, name))
            index = count + i;
    return index;
}

size_t tw_edit_find(const tw_edit *edit, tw_string name)
{
    return find_edited_attribute(edit, name);
}

size_t tw_edit_find_repeat(const tw_edit *edit, tw_string name, size_t index)
{
    return edit->reading ? find_own(edit, name, index + 1, own_count(edit)) : TW_NO_INDEX;
}

/* ---- Templates ---- */

tw_status tw_edit_read_values(tw_edit *edit)
{
    const tw_reading *reading = edit->reading;
    uint32_t count = tw_view_attribute_count(edit->document, edit->node);
    edit->old_values.count = 0;
    if (count > 0 && !TW_ARRAY_RESERVE(edit->allocator, &edit->old_values, count))
        return edit->status = TW_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        tw_attribute attribute = tw_element_attribute(edit->document, edit->node, i);
        tw_string value = attribute.value.len > 0 ? attribute.value : TW_LITERAL("");
        uint64_t start = attribute.name_span.start;
        if (attribute.quote == TW_QUOTE_NO_VALUE) {
            if (tw_template_overlaps(&reading->outline, (tw_span){start, start + 1}))
                value = (tw_string){NULL, 0};
        } else if (tw_template_overlaps(&reading->outline, attribute.value_span)) {
            edit->scratch.len = 0;
            tw_read_value(reading, tw_written_value(reading, edit->document, edit->node, i),
                          &edit->scratch);
            value.len = edit->scratch.len;
            value.data = tw_arena_copy(&edit->strings, edit->scratch.data, value.len);
            if (!value.data || edit->scratch.status != TW_OK)
                return edit->status = TW_NO_MEMORY;
        }
        edit->old_values.items[edit->old_values.count++] = value;
    }

    /* The end of the tag may be in one branch, or not be where a browser sees it. */
    tw_node seen = reading->browser_tree ? reading->nodes.items[edit->node].in_browser : TW_NO_NODE;
    edit->adds_first =
        edit->span.end > edit->span.start &&
        (tw_is_in_branch_of_tag(reading, edit->span, edit->span.end - 1) ||
         (seen && tw_view_origin(reading->browser_tree, seen) & TW_START_TAG_WRITTEN &&
          tw_view_content_start(reading->browser_tree, seen) != edit->span.end));
    return TW_OK;
}

tw_string tw_edit_shape(tw_edit *edit, size_t index)
{
    tw_string value = tw_edit_value(edit, index);
    if (TW_LIKELY(!edit->reading) || index >= own_count(edit) || value.len == 0)
        return value;
    edit->shape.len = 0;
    if (tw_buffer_append(&edit->shape, value.data, value.len) != TW_OK) {
        edit->shape.status = TW_OK; /* the edit keeps the failure */
        edit->status = TW_NO_MEMORY;
        return value;
    }
    char *shape = edit->shape.data;
    tw_make_shape(edit->reading,
                  tw_written_value(edit->reading, edit->document, edit->node, (uint32_t)index),
                  shape, value.len);
    return (tw_string){shape, value.len};
}

bool tw_edit_is_conditional(const tw_edit *edit, size_t index)
{
    uint64_t start = tw_element_attribute(edit->document, edit->node, index).name_span.start;
    return index < own_count(edit) && tw_is_in_branch_of_tag(edit->reading, edit->span, start);
}

static bool is_named(tw_attribute attribute, tw_string name)
{
    return tw_equal_ignoring_case(attribute.name, name);
}

/* To a browser, a word of code such as the last in `{% if title %}` is an empty attribute. */
static bool is_named_with_value(tw_attribute attribute, tw_string name)
{
    return attribute.value.len > 0 && is_named(attribute, name);
}

/* A browser also sees attributes in code such as `{% url "x" id=1 %}`, which do nothing. */
static bool has_effect(tw_attribute attribute, tw_string element)
{
    return attribute.value.len > 0 &&
           (tw_stands_at(attribute.name, 0, "on") || tw_is_listed(attribute.name, "style srcdoc") ||
            tw_url_attribute_syntax(element, attribute.name) != TW_URL_NONE);
}

/* Reading has no status to return, so a hidden attribute makes the rewriter fail. */
static TW_NOINLINE void fail_if_hidden(tw_edit *edit, tw_attribute_test_fn *test, tw_string name)
{
    if (edit->subject == TW_SUBJECT_ELEMENT && edit->status == TW_OK &&
        tw_guess_hides(edit->reading, edit->document, edit->node, test, name))
        edit->status = tw_edit_reject(edit, TW_REFUSED, TW_HIDDEN_BY_GUESS);
}

/* Whether the tag runs on into other markup, because code prints its `>` or only builds a string.
 */
static bool is_unfinished_tag(const tw_edit *edit)
{
    const tw_template *outline = &edit->reading->outline;
    if (edit->span.start == edit->span.end || !tw_template_overlaps(outline, edit->span))
        return false;
    const tw_branch *scope =
        &outline->branches.items[tw_template_branch_at(outline, edit->span.start)->scope];
    for (uint32_t i = 0; i < own_count(edit); i++) {
        uint64_t end = tw_element_attribute(edit->document, edit->node, i).name_span.end;
        if (tw_stands_at(tw_buffer_string(&edit->reading->masked), end - 1, "</") &&
            !tw_template_overlaps(outline, (tw_span){end - 1, end}))
            return true;
    }
    return tw_branch_stands_alone(scope) &&
           scope->last_tag < tw_code_within(edit->reading, edit->span).end;
}

static const char *why_not_change(tw_edit *edit, tw_string name, tw_change_kind kind)
{
    tw_reading *reading = edit->reading;
    const tw_document *document = edit->document;
    if (tw_guess_hides(reading, document, edit->node,
                       kind == TW_CHANGE_GIVES ? is_named : is_named_with_value, name))
        return TW_HIDDEN_BY_GUESS;
    if (kind == TW_CHANGE_WITHIN)
        return NULL;
    if (tw_is_bound(reading, document, edit->node, name))
        return "the template's code also sets this attribute";
    size_t index = find_edited_attribute(edit, name);
    if (kind == TW_CHANGE_REMOVES && index == TW_NO_INDEX)
        return NULL;
    if (edit->is_doubtful && (index == TW_NO_INDEX || !tw_edit_is_conditional(edit, index)))
        return TW_MATCH_IS_DOUBTFUL;
    if (kind == TW_CHANGE_REMOVES)
        return NULL;
    if (is_unfinished_tag(edit))
        return "the template does not write the end of this tag";
    if (index < own_count(edit) && !edit->is_doubtful &&
        !tw_is_always_written(reading, document, edit->node, name))
        return "the attribute is written in only some of the template's branches";
    return NULL;
}

tw_status tw_edit_check_change(tw_edit *edit, tw_string name, tw_change_kind kind)
{
    if (edit->subject != TW_SUBJECT_ELEMENT)
        return tw_edit_reject(edit, TW_INVALID_ARGUMENT, "only an element has attributes");
    const char *reason = edit->reading ? why_not_change(edit, name, kind) : NULL;
    return reason ? tw_edit_reject(edit, TW_REFUSED, reason) : TW_OK;
}

tw_status tw_edit_check_value(tw_edit *edit, tw_string text)
{
    if (TW_LIKELY(!edit->reading))
        return TW_OK;
    /* A `<` is escaped, and the quote after the value opens nothing. */
    tw_buffer written = {.allocator = edit->allocator};
    tw_put_escaped(edit->scanner, &written, text, TW_SYNTAX_DOUBLE_QUOTED);
    tw_put_byte(&written, '"');
    tw_status status = written.status == TW_OK
                           ? tw_edit_check_code(edit, tw_buffer_string(&written), 0)
                           : (edit->status = TW_NO_MEMORY);
    tw_buffer_free(&written);
    return status;
}

/* ---- Reading ---- */

/* The change that has been made to an attribute, or NULL. */
static tw_attribute_change *change_at(tw_edit *edit, size_t index)
{
    if (index >= own_count(edit))
        return &edit->added.items[index - own_count(edit)];
    return edit->own.count > 0 && edit->own.items[index].is_set ? &edit->own.items[index] : NULL;
}

static tw_string lend_value(tw_edit *edit, size_t index)
{
    tw_string value = tw_edit_value(edit, index);
    tw_attribute_change *change = change_at(edit, index);
    if (change)
        change->room = 0;
    return value;
}

bool tw_edit_attribute_at(tw_edit *edit, size_t index, tw_string *name, tw_string *value)
{
    size_t count = own_count(edit);
    if (TW_UNLIKELY(edit->reading) && index == 0)
        fail_if_hidden(edit, has_effect, tw_edit_name(edit));
    if (index >= count + edit->added.count)
        return false;
    edit->last_read = edit->reading ? 0 : tw_min(index, count); /* a template keeps repeats */
    *name = index < count ? tw_view_attribute_name(edit->document, edit->node, (uint32_t)index)
                          : edit->added.items[index - count].name;
    *value = lend_value(edit, index);
    return true;
}

tw_string tw_edit_attribute(tw_edit *edit, const char *name)
{
    if (TW_UNLIKELY(edit->reading))
        fail_if_hidden(edit, is_named_with_value, tw_string_of(name));
    size_t index = find_edited_attribute(edit, tw_string_of(name));
    return index == TW_NO_INDEX ? (tw_string){NULL, 0} : lend_value(edit, index);
}

/* ---- Changing ---- */

/* Sets the attribute at an index, or adds one for TW_NO_INDEX. `value` is not copied. */
static tw_status change_attribute(tw_edit *edit, size_t index, tw_string name, tw_string value)
{
    size_t count = own_count(edit);
    if (index == TW_NO_INDEX) {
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
    change->room = 0;
    change->is_preformatted = false;
    return TW_OK;
}

/* The same with a copy of the value. A list that is changed word by word reuses one copy, and that
 * grows by doubling, so memory stays linear. */
static tw_status copy_value(tw_edit *edit, size_t index, tw_string value)
{
    const tw_attribute_change *last = change_at(edit, index);
    size_t room = last ? last->room : 0;
    char *copy = room > 0 ? (char *)last->value.data : NULL;
    if (!copy || value.len > room) {
        room = (last ? 2 * value.len : value.len) + 1;
        if (!(copy = tw_arena_allocate(&edit->strings, room)))
            return edit->status = TW_NO_MEMORY;
    }
    if (value.len > 0)
        memcpy(copy, value.data, value.len);
    tw_status status = change_attribute(edit, index, TW_LITERAL(""), (tw_string){copy, value.len});
    if (status == TW_OK)
        change_at(edit, index)->room = room;
    return status;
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

TW_INLINE bool needs_check(const tw_edit *edit)
{
    return TW_UNLIKELY(edit->subject != TW_SUBJECT_ELEMENT || edit->reading);
}

/* Changes the attribute at `index` and its repeats. `value` is not copied. */
TW_INLINE tw_status change_all(tw_edit *edit, size_t index, tw_string name, tw_string value)
{
    tw_status status = change_attribute(edit, index, name, value);
    while (TW_UNLIKELY(edit->reading) && status == TW_OK && index != TW_NO_INDEX &&
           (index = tw_edit_find_repeat(edit, name, index)) != TW_NO_INDEX)
        status = change_attribute(edit, index, name, value);
    return status;
}

/* The code that the old value has may stay in the new one, which is otherwise text. */
static tw_status check_new_value(tw_edit *edit, size_t index, tw_string value)
{
    tw_code_range code = {0};
    if (index < own_count(edit))
        code = tw_code_within(edit->reading, tw_written_value(edit->reading, edit->document,
                                                              edit->node, (uint32_t)index));
    tw_status status = TW_OK;
    for (size_t i = code.first; i < code.end && status == TW_OK; i++) {
        tw_string piece = tw_code_text(edit->reading, i);
        size_t at = tw_find_code(value, 0, piece);
        if (at == SIZE_MAX)
            continue;
        status = tw_edit_check_value(edit, tw_between(value, 0, at));
        value = tw_between(value, at + piece.len, value.len);
    }
    return status == TW_OK ? tw_edit_check_value(edit, value) : status;
}

tw_status tw_edit_set_attribute(tw_edit *edit, const char *name, tw_string value)
{
    tw_string key = tw_string_of(name);
    size_t index = find_edited_attribute(edit, key);
    tw_status status = TW_OK;
    if (needs_check(edit) &&
        ((status = tw_edit_check_change(edit, key, TW_CHANGE_GIVES)) != TW_OK ||
         (status = check_new_value(edit, index, value)) != TW_OK))
        return status;
    if (index == TW_NO_INDEX && !edit->reading && add_plain(edit, key, value))
        return TW_OK;
    if (index >= own_count(edit) && !tw_is_attribute_name(name))
        return tw_edit_reject(edit, TW_REFUSED,
                              "an attribute's name must not be empty, or hold a space, a "
                              "quote, a control character, <, >, / or =");
    if (index != TW_NO_INDEX &&
        (!edit->reading || tw_edit_find_repeat(edit, key, index) == TW_NO_INDEX))
        return (status = tw_edit_check_utf8(edit, value)) == TW_OK ? copy_value(edit, index, value)
                                                                   : status;
    status = tw_edit_keep(edit, value, &value);
    return status == TW_OK ? change_all(edit, index, key, value) : status;
}

tw_status tw_edit_remove_attribute(tw_edit *edit, const char *name)
{
    tw_string key = tw_string_of(name);
    tw_status status =
        needs_check(edit) ? tw_edit_check_change(edit, key, TW_CHANGE_REMOVES) : TW_OK;
    if (status != TW_OK)
        return status;
    size_t index = find_edited_attribute(edit, key);
    /* A later <html> or <body> tag may yet bring the attribute. */
    bool may_gain = tw_edit_old_tag(edit) == TW_TAG_HTML || tw_edit_old_tag(edit) == TW_TAG_BODY;
    if (index == TW_NO_INDEX && (!may_gain || key.len == 0 || edit->is_doubtful))
        return TW_OK;
    edit->removes_attributes = true;
    edit->is_structural |= may_gain && !edit->is_doubtful;
    return change_all(edit, index, key, (tw_string){NULL, 0});
}

tw_status tw_edit_store(tw_edit *edit, size_t index)
{
    if (edit->scratch.status != TW_OK)
        return edit->status = TW_NO_MEMORY;
    return copy_value(edit, index, tw_buffer_string(&edit->scratch));
}

tw_status tw_edit_check_meta(tw_edit *edit)
{
    if (!edit->page->encoding || !tw_edit_changes_attributes(edit) || edit->is_removed)
        return TW_OK;
    tw_buffer *tag = &edit->scratch;
    bool changes_label = false;
    tag->len = 0;
    tw_put_text(tag, "<meta");
    static const char *const names[] = {"charset", "http-equiv", "content"};
    for (size_t i = 0; i < TW_COUNT_OF(names); i++) {
        size_t index = find_edited_attribute(edit, tw_string_of(names[i]));
        tw_string value = index == TW_NO_INDEX ? (tw_string){NULL, 0} : tw_edit_value(edit, index);
        if (!value.data)
            continue;
        changes_label |=
            index >= own_count(edit) || !tw_equal(value, tw_edit_old_value(edit, (uint32_t)index));
        tw_put_byte(tag, ' ');
        tw_put_text(tag, names[i]);
        tw_put_text(tag, "='");
        tw_put_escaped(edit->scanner, tag, value, TW_SYNTAX_SINGLE_QUOTED);
        tw_put_byte(tag, '\'');
    }
    tw_put_byte(tag, '>');
    if (tag->status != TW_OK)
        return edit->status = TW_NO_MEMORY;
    return changes_label ? tw_edit_check_label(edit, tw_buffer_string(tag)) : TW_OK;
}

bool tw_edit_changes_own(const tw_edit *edit, uint32_t index)
{
    const tw_attribute_change *change = &edit->own.items[index];
    return change->is_set &&
           (!change->value.data || !tw_equal(change->value, tw_edit_old_value(edit, index)));
}

bool tw_edit_changes_attributes(const tw_edit *edit)
{
    for (size_t i = 0; i < edit->added.count; i++)
        if (edit->added.items[i].value.data)
            return true;
    for (uint32_t i = 0; i < edit->own.count; i++)
        if (tw_edit_changes_own(edit, i))
            return true;
    return false;
}
