/* Splices within a start tag. Tokens leave out repeated attributes, which must go with the first
 * and may come last, so the tag's own bytes are walked where that matters. */
#include "base/utf8.h"
#include "rewrite/edit.h"

/* How the tag's name, or an attribute, ends. That decides what may follow it. */
typedef enum ending { ENDS_CLOSED, ENDS_IN_NAME, ENDS_UNQUOTED, ENDS_IN_EQUALS } ending;

typedef struct tag_part {
    tw_string name; /* empty past the last attribute */
    size_t end;
    ending ending;
} tag_part;

static bool ends_name(char c)
{
    return tw_is_space(c) || c == '/' || c == '>';
}

/* In these, `tag` is a whole tag. Its last byte is `>`, which ends every search but a quote's. */
static size_t after_spaces(tw_string tag, size_t at)
{
    while (tw_is_space(tag.data[at]))
        at++;
    return at;
}

static tag_part tag_name(tw_string tag)
{
    size_t start = 1 + (tag.data[1] == '/');
    size_t end = start;
    while (!ends_name(tag.data[end]))
        end++;
    return (tag_part){{tag.data + start, end - start}, end, ENDS_CLOSED};
}

static tag_part attribute_after(tw_string tag, size_t at)
{
    while (tw_is_space(tag.data[at]) || tag.data[at] == '/')
        at++;
    size_t start = at;
    while (!ends_name(tag.data[at]) && (tag.data[at] != '=' || at == start))
        at++;
    tag_part part = {{tag.data + start, at - start}, at, ENDS_IN_NAME};
    at = after_spaces(tag, at);
    if (tag.data[at] != '=')
        return part;

    at = after_spaces(tag, at + 1);
    char first = tag.data[at];
    if (first == '"' || first == '\'') {
        const char *closer = memchr(tag.data + at + 1, first, tag.len - at - 1);
        return (tag_part){part.name, (size_t)(closer + 1 - tag.data), ENDS_CLOSED};
    }
    while (!tw_is_space(tag.data[at]) && tag.data[at] != '>')
        at++;
    return (tag_part){part.name, at, first == '>' ? ENDS_IN_EQUALS : ENDS_UNQUOTED};
}

tw_span tw_tag_name_span(tw_splicer *s, tw_span tag)
{
    tw_string source = tw_splicer_source(s, tag);
    if (source.len == 0)
        return tw_point(tag.start);
    tag_part name = tag_name(source);
    return (tw_span){tag.start + name.end - name.name.len, tag.start + name.end};
}

/* ---- Removing attributes ---- */

/* The names to cut. They are listed in source order, so the search goes on from the last hit. */
typedef struct name_list {
    tw_string names;
    size_t next;
} name_list;

/* A name as written may hold NUL and invalid bytes, which both read as U+FFFD. */
static bool reads_as(tw_string written, const char *name)
{
    for (size_t at = 0; at < written.len;) {
        tw_utf8_char c = tw_utf8_decode(written.data + at, written.len - at);
        tw_string read = c.valid && c.code_point ? (tw_string){written.data + at, c.len}
                                                 : TW_LITERAL("\xEF\xBF\xBD");
        for (size_t i = 0; i < read.len; i++)
            if (tw_to_lower(*name++) != tw_to_lower(read.data[i]))
                return false;
        at += c.len;
    }
    return *name == '\0';
}

static bool is_listed(name_list *list, tw_string written)
{
    for (size_t tried = 0; tried < list->names.len;) {
        const char *name = list->names.data + list->next;
        size_t size = strlen(name) + 1;
        list->next = (list->next + size) % list->names.len;
        if (reads_as(written, name))
            return true;
        tried += size;
    }
    return false;
}

/* What must stand for attributes that were between `kept` and the byte at `end`. */
static const char *separator(tw_string tag, tag_part kept, size_t end, tag_part next)
{
    if (kept.ending == ENDS_IN_NAME && next.name.len > 0 && next.name.data[0] == '=')
        return " /";
    bool would_join = !ends_name(tag.data[end]);
    return would_join || (tag.data[end] == '/' && kept.ending == ENDS_UNQUOTED) ? " " : "";
}

/* Cuts each listed attribute with the space before it. Returns how the last part ends. */
static tag_part walk_attributes(tw_splicer *s, tw_span span, tw_string names)
{
    tw_string tag = tw_splicer_source(s, span);
    if (tag.len == 0)
        return (tag_part){0};
    name_list list = {names, 0};
    tag_part kept = tag_name(tag);
    for (size_t end = kept.end;;) {
        tag_part next = attribute_after(tag, end);
        if (next.name.len == 0 || !is_listed(&list, next.name)) {
            if (end > kept.end) {
                tw_put_text(&s->text, separator(tag, kept, end, next));
                tw_splice_markup(s, (tw_span){span.start + kept.end, span.start + end},
                                 TW_SPLICE_ESCAPED);
                kept = (tag_part){.end = end, .ending = ENDS_CLOSED};
            }
            if (next.name.len == 0)
                return kept;
            kept = next;
        }
        end = next.end;
    }
}

void tw_cut_attributes(tw_splicer *s, tw_span tag, tw_string names)
{
    walk_attributes(s, tag, names);
}

static void list_removed(const tw_attribute_slot *slots, size_t count, tw_buffer *names)
{
    for (size_t i = 0; i < count; i++) {
        if (!slots[i].value.data) {
            tw_put(names, slots[i].name);
            tw_put_byte(names, '\0');
        }
    }
}

void tw_list_removed_attributes(const tw_edit *edit, tw_buffer *names)
{
    list_removed(edit->own.items, edit->own.count, names);
    list_removed(edit->added.items, edit->added.count, names);
}

static tw_string removed_names(tw_splicer *s, const tw_edit *edit)
{
    s->scratch.len = 0;
    tw_list_removed_attributes(edit, &s->scratch);
    return s->scratch.status == TW_OK ? tw_buffer_string(&s->scratch) : TW_LITERAL("");
}

/* ---- Setting and adding attributes ---- */

static void put_quoted(tw_splicer *s, tw_string value)
{
    tw_put_byte(&s->text, '"');
    tw_put_escaped(s->scanner, &s->text, value, TW_SYNTAX_DOUBLE_QUOTED);
    tw_put_byte(&s->text, '"');
}

static void insert_quote(tw_splicer *s, uint64_t at)
{
    tw_put_byte(&s->text, '"');
    tw_splice_markup(s, tw_point(at), TW_SPLICE_ESCAPED);
}

/* Records keep the low 32 bits of offsets. */
static tw_span value_span(const tw_attribute_record *own, uint64_t tag_start)
{
    uint64_t start = tag_start + (uint32_t)(own->value_start - (uint32_t)tag_start);
    return (tw_span){start, start + (uint32_t)(own->value_end - own->value_start)};
}

static void splice_value(tw_splicer *s, const tw_attribute_record *own, tw_span span, tw_string old,
                         tw_string value)
{
    if (own->quote == TW_QUOTE_DOUBLE || own->quote == TW_QUOTE_SINGLE) {
        tw_splice_difference(s, span, old, value,
                             own->quote == TW_QUOTE_DOUBLE ? TW_SYNTAX_DOUBLE_QUOTED
                                                           : TW_SYNTAX_SINGLE_QUOTED);
    } else if (old.len > 0 && !memchr(old.data, '"', old.len)) {
        insert_quote(s, span.start);
        tw_splice_difference(s, span, old, value, TW_SYNTAX_DOUBLE_QUOTED);
        insert_quote(s, span.end);
    } else {
        if (own->quote == TW_QUOTE_NO_VALUE)
            tw_put_byte(&s->text, '=');
        put_quoted(s, value);
        tw_splice_markup(s, span, TW_SPLICE_ESCAPED);
    }
}

/* Returns whether it gave a value to an attribute that ended the tag with a bare `=`. */
static bool splice_values(tw_splicer *s, const tw_edit *edit, tw_span tag)
{
    bool filled_equals = false;
    for (size_t i = 0; i < edit->own.count; i++) {
        const tw_attribute_slot *slot = &edit->own.items[i];
        if (!slot->is_set || !slot->value.data)
            continue;
        const tw_attribute_record *own = &tw_attributes(edit->document, edit->record)[i];
        tw_string old = tw_slice_string(edit->document, own->value);
        if (tw_equal(old, slot->value))
            continue;
        tw_span span = value_span(own, tag.start);
        splice_value(s, own, span, old, slot->value);
        filled_equals |= own->quote == TW_QUOTE_UNQUOTED && old.len == 0 && span.end < tag.end;
    }
    return filled_equals;
}

TW_INLINE void insert_attribute(tw_splicer *s, const tw_attribute_slot *added, uint64_t at)
{
    tw_string name = added->name;
    tw_string value = added->value;
    tw_put_byte(&s->text, ' ');
    tw_put(&s->text, name);
    unsigned char bits = 0;
    for (size_t i = 0; i < name.len; i++)
        bits |= (unsigned char)name.data[i];
    if (TW_UNLIKELY(bits >= 0x80))
        tw_splice_markup(s, tw_point(at), TW_SPLICE_VERBATIM);
    tw_put_byte(&s->text, '=');
    put_quoted(s, value);
    tw_splice_markup(s, tw_point(at), TW_SPLICE_ESCAPED);
}

/* Where a template's tag opens that the tag's `>` is part of, as in `<a <?php f() ?>>`; or the
 * tag's length. */
static size_t unclosed_template_tag(tw_string tag)
{
    static const char pairs[][2][3] = {{"<?", "?>"}, {"<%", "%>"}, {"{%", "%}"}, {"{{", "}}"}};
    size_t opener = tag.len;
    const char *closer = NULL;
    for (size_t at = 1; at + 2 < tag.len; at++) {
        if (closer && memcmp(tag.data + at, closer, 2) == 0) {
            closer = NULL;
            opener = tag.len;
        }
        for (size_t i = 0; !closer && i < TW_COUNT_OF(pairs); i++) {
            if (memcmp(tag.data + at, pairs[i][0], 2) == 0) {
                closer = pairs[i][1];
                opener = at;
            }
        }
    }
    return opener;
}

/* A new attribute goes after `last`, unless it would then stand in a template's code. */
static tag_part place_for_attribute(tw_splicer *s, const tw_edit *edit, tw_span span, tag_part last)
{
    if (last.ending == ENDS_CLOSED)
        return last;
    tw_string tag = tw_splicer_source(s, span);
    size_t opener = unclosed_template_tag(tag);
    if (opener == tag.len)
        return last;
    tag_part before = tag_name(tag);
    name_list removed = {removed_names(s, edit), 0};
    for (tag_part next = attribute_after(tag, before.end); next.name.len > 0 && next.end <= opener;
         next = attribute_after(tag, next.end))
        if (!is_listed(&removed, next.name))
            before = next;
    return before;
}

/* Whether the `>` directly follows the closing quote of the last attribute. */
TW_INLINE bool ends_in_quote(const tw_edit *edit, tw_span tag)
{
    size_t count = edit->record->attribute_count;
    if (count == 0)
        return false;
    const tw_attribute_record *last = &tw_attributes(edit->document, edit->record)[count - 1];
    return last->quote <= TW_QUOTE_SINGLE && last->value_end + 2 == (uint32_t)tag.end;
}

/* Cuts the removed attributes, and returns the last part of the tag. */
static tag_part remove_attributes(tw_splicer *s, const tw_edit *edit, tw_span tag)
{
    if (!edit->removes_attributes && ends_in_quote(edit, tag))
        return (tag_part){.end = tag.end - tag.start - 1, .ending = ENDS_CLOSED};
    return walk_attributes(s, tag, removed_names(s, edit));
}

static TW_NOINLINE void splice_any(tw_splicer *s, const tw_edit *edit, tw_span tag,
                                   bool drops_slash)
{
    if (TW_UNLIKELY(edit->new_name.len > 0)) {
        tw_span name = tw_tag_name_span(s, tag);
        tw_put(&s->text, edit->new_name);
        tw_splice_markup(s, name, TW_SPLICE_VERBATIM);
    }
    bool filled_equals = splice_values(s, edit, tag);
    if (edit->added.count == 0 && !edit->removes_attributes && !drops_slash)
        return;

    tag_part last = remove_attributes(s, edit, tag);
    tag_part place = place_for_attribute(s, edit, tag, last);
    bool awaits_value = place.ending == ENDS_IN_EQUALS && !filled_equals;
    for (size_t i = 0; i < edit->added.count; i++) {
        const tw_attribute_slot *added = &edit->added.items[i];
        if (!added->value.data)
            continue;
        if (awaits_value) /* or the new attribute would be its value */
            tw_put_text(&s->text, "\"\"");
        awaits_value = false;
        insert_attribute(s, added, tag.start + place.end);
    }
    if (drops_slash)
        tw_splice_markup(s, (tw_span){tag.start + last.end, tag.end - 1}, TW_SPLICE_ESCAPED);
}

void tw_splice_start_tag(tw_splicer *s, const tw_edit *edit, tw_span tag, bool drops_slash)
{
    const tw_attribute_slot *added = edit->added.items;
    if (edit->added.count != 1 || !added->is_written_out || edit->own.count > 0 ||
        edit->is_structural || !ends_in_quote(edit, tag)) {
        splice_any(s, edit, tag, drops_slash);
    } else if (tw_buffer_room(&s->text, sizeof edit->first_added)) {
        /* A copy of a fixed size needs no call. */
        memcpy(s->text.data + s->text.len, edit->first_added, sizeof edit->first_added);
        s->text.len += added->name.len + added->value.len + TW_ATTRIBUTE_PUNCTUATION;
        tw_splice_markup(s, tw_point(tag.end - 1), TW_SPLICE_ESCAPED);
    }
}

void tw_write_start_tag(tw_splicer *s, tw_edit *edit, uint64_t at)
{
    tw_put_byte(&s->text, '<');
    tw_put(&s->text, tw_edit_name(edit));
    tw_splice_in_text(s, tw_point(at), TW_SPLICE_VERBATIM);
    tw_string name;
    tw_string value;
    for (size_t i = 0; tw_edit_attribute_at(edit, i, &name, &value); i++) {
        if (!value.data)
            continue;
        tw_put_byte(&s->text, ' ');
        tw_put(&s->text, name);
        tw_splice_in_text(s, tw_point(at), TW_SPLICE_VERBATIM);
        tw_put_byte(&s->text, '=');
        put_quoted(s, value);
        tw_splice_in_text(s, tw_point(at), TW_SPLICE_ESCAPED);
    }
    tw_put_byte(&s->text, '>');
    tw_splice_in_text(s, tw_point(at), TW_SPLICE_ESCAPED);
}
