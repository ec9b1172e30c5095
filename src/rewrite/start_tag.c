#include "rewrite/start_tag.h"

#include "base/search.h"

/* ---- The tag as it is written ---- */

/* How the tag's name or an attribute ends, which decides what may follow it. */
typedef enum ending { ENDS_CLOSED, ENDS_IN_NAME, ENDS_UNQUOTED, ENDS_IN_EQUALS } ending;

typedef struct tag_part {
    size_t end; /* from the start of the tag */
    ending ending;
} tag_part;

static bool ends_name(char c)
{
    return tw_is_space(c) || c == '/' || c == '>';
}

TW_INLINE tag_part name_part(tw_string tag)
{
    size_t end = 2;
    while (end < tag.len && !ends_name(tag.data[end]))
        end++;
    return (tag_part){end, ENDS_CLOSED};
}

static tag_part attribute_part(tw_span value, tw_quote quote)
{
    if (quote == TW_QUOTE_UNQUOTED)
        return (tag_part){value.end, value.start == value.end ? ENDS_IN_EQUALS : ENDS_UNQUOTED};
    return quote == TW_QUOTE_NO_VALUE ? (tag_part){value.end, ENDS_IN_NAME}
                                      : (tag_part){value.end + 1, ENDS_CLOSED};
}

/* Where an own attribute's value is, from the start of the tag. Nodes keep 32 bits of offsets. */
static tw_span own_value_span(const tw_edit *edit, uint32_t index, tw_span tag)
{
    tw_span low = TW_UNLIKELY(edit->reading)
                      ? tw_written_value(edit->reading, edit->document, edit->node, index)
                      : tw_view_attribute_value_span(edit->document, edit->node, index);
    return (tw_span){(uint32_t)(low.start - tag.start), (uint32_t)(low.end - tag.start)};
}

TW_INLINE tag_part own_part(const tw_edit *edit, uint32_t index, tw_span tag)
{
    tag_part part = attribute_part(own_value_span(edit, index, tag),
                                   tw_view_attribute_quote(edit->document, edit->node, index));
    /* In Svelte, the brace of `name={code}` closes the value as a quote would. */
    if (TW_UNLIKELY(part.ending == ENDS_UNQUOTED && edit->reading) &&
        tw_language_of(edit->reading->outline.language)->binds_values &&
        edit->reading->outline.text.data[tag.start + part.end - 1] == '}')
        part.ending = ENDS_CLOSED;
    return part;
}

/* The last attribute that the tree has, or else the tag's name. */
TW_INLINE tag_part last_own_part(tw_splicer *s, const tw_edit *edit, tw_span tag)
{
    uint32_t count = tw_view_attribute_count(edit->document, edit->node);
    return count > 0 ? own_part(edit, count - 1, tag) : name_part(tw_splicer_source(s, tag));
}

/* Whether only spaces, slashes and the `>` lie between two offsets in the tag. */
TW_INLINE bool is_empty_between(tw_string tag, size_t at, size_t end)
{
    while (at < end && at < tag.len && ends_name(tag.data[at]))
        at++;
    return at == end;
}

/* Reads a start tag again, since the tree leaves out repeated attributes. NULL on failure. */
static const tw_token *tokenize_tag(tw_tag_editor *editor, tw_string tag)
{
    if (!editor->tokenizer) {
        tw_tokenizer_options options = tw_tokenizer_defaults();
        options.auto_content_state = false;
        options.keep_repeated_attributes = true;
        options.max_token_bytes = SIZE_MAX;
        options.allocator = editor->splicer->allocator;
        editor->tokenizer = tw_tokenizer_new(&options);
    }
    const tw_token *token = NULL;
    if (editor->tokenizer) {
        tw_tokenizer_reset(editor->tokenizer);
        tw_tokenizer_feed(editor->tokenizer, tag.data, tag.len);
        tw_tokenizer_finish(editor->tokenizer);
        token = tw_tokenizer_next_token(editor->tokenizer);
    }
    if (!token)
        editor->splicer->status = TW_NO_MEMORY;
    return token;
}

/* ---- Removing attributes ---- */

static bool is_removal(const tw_attribute_change *change)
{
    return change->is_set && !change->value.data;
}

/* The names to cut. They are listed in source order, so the search goes on from the last hit. */
typedef struct name_list {
    tw_string names;
    size_t next;
} name_list;

static bool is_listed(name_list *list, tw_string wanted)
{
    for (size_t tried = 0; tried < list->names.len;) {
        tw_string name = tw_string_of(list->names.data + list->next);
        list->next = (list->next + name.len + 1) % list->names.len;
        if (tw_equal_ignoring_case(name, wanted))
            return true;
        tried += name.len + 1;
    }
    return false;
}

/* Cuts the attributes between `kept` and `end`, and keeps what is on either side from joining. */
TW_INLINE tag_part cut_between(tw_splicer *s, tw_span span, tag_part kept, size_t end,
                               tw_string next_name)
{
    if (end == kept.end)
        return kept;
    char next = tw_splicer_source(s, span).data[end];
    if (kept.ending == ENDS_IN_NAME && tw_byte_at(next_name, 0) == '=')
        tw_put_text(&s->text, " /");
    else if (!ends_name(next) || (next == '/' && kept.ending == ENDS_UNQUOTED))
        tw_put_byte(&s->text, ' ');
    tw_splice_markup(s, (tw_span){span.start + kept.end, span.start + end}, TW_SPLICE_ESCAPED);
    return (tag_part){end, ENDS_CLOSED};
}

/* Cuts each listed attribute with the space before it. Returns the last part of the tag, and sets
 * `*before_limit` to the last that stays and ends by `limit`. */
static tag_part cut_listed(tw_tag_editor *editor, tw_span span, tw_string names, size_t limit,
                           tag_part *before_limit)
{
    tw_string tag = tw_splicer_source(editor->splicer, span);
    const tw_token *token = tokenize_tag(editor, tag);
    name_list list = {names, 0};
    tag_part kept = *before_limit = name_part(tag);
    size_t end = kept.end;
    for (uint32_t i = 0; token && i < token->attribute_count; i++) {
        const tw_attribute *attribute = &token->attributes[i];
        tag_part part = attribute_part(attribute->value_span, attribute->quote);
        if (!is_listed(&list, attribute->name)) {
            cut_between(editor->splicer, span, kept, end, attribute->name);
            kept = part;
            *before_limit = part.end <= limit ? part : *before_limit;
        }
        end = part.end;
    }
    return cut_between(editor->splicer, span, kept, end, TW_LITERAL(""));
}

void tw_cut_attributes(tw_tag_editor *editor, tw_span tag, tw_string names)
{
    cut_listed(editor, tag, names, 0, &(tag_part){0});
}

/* The same without tokenizing, for the usual tag whose attributes are all in the tree. Returns
 * false, and does nothing, if a repeat lies between them. */
static bool cut_own(tw_splicer *s, const tw_edit *edit, tw_span span, tag_part *last)
{
    tw_string tag = tw_splicer_source(s, span);
    tag_part kept = name_part(tag);
    size_t end = kept.end;
    for (uint32_t i = 1; i < edit->own.count; i++) {
        uint64_t next = tw_element_attribute(edit->document, edit->node, i).name_span.start;
        if (!is_empty_between(tag, own_part(edit, i - 1, span).end, (uint32_t)(next - span.start)))
            return false;
    }
    for (uint32_t i = 0; i < edit->own.count; i++) {
        tag_part part = own_part(edit, i, span);
        if (!is_removal(&edit->own.items[i])) {
            cut_between(s, span, kept, end, tw_view_attribute_name(edit->document, edit->node, i));
            kept = part;
        }
        end = part.end;
    }
    *last = cut_between(s, span, kept, end, TW_LITERAL(""));
    return true;
}

static void list_if_removed(const tw_attribute_change *change, tw_string name, tw_buffer *names)
{
    if (is_removal(change)) {
        tw_put(names, name);
        tw_put_byte(names, '\0');
    }
}

void tw_list_removed_attributes(const tw_edit *edit, tw_buffer *names)
{
    for (uint32_t i = 0; i < edit->own.count; i++)
        list_if_removed(&edit->own.items[i], tw_view_attribute_name(edit->document, edit->node, i),
                        names);
    for (size_t i = 0; i < edit->added.count; i++)
        list_if_removed(&edit->added.items[i], edit->added.items[i].name, names);
}

/* ---- Setting and adding attributes ---- */

/* Escapes new text, except for the code in it if the caller has allowed that. */
static void put_value(tw_splicer *s, const tw_reading *reading, tw_string value, tw_syntax syntax)
{
    size_t at = 0;
    if (TW_UNLIKELY(reading) && reading->allows_code) {
        tw_template outline = {.allocator = s->allocator};
        if (tw_template_scan(&outline, value, reading->outline.language) != TW_OK)
            s->status = TW_NO_MEMORY;
        for (size_t i = 0; i < outline.tags.count; i++) {
            tw_template_tag code = outline.tags.items[i];
            tw_put_escaped(s->scanner, &s->text, tw_between(value, at, code.start), syntax);
            tw_put(&s->text, tw_between(value, code.start, code.end));
            at = code.end;
        }
        tw_template_free(&outline);
    }
    tw_put_escaped(s->scanner, &s->text, tw_between(value, at, value.len), syntax);
}

static void put_quoted(tw_splicer *s, const tw_edit *edit, tw_string value)
{
    tw_put_byte(&s->text, '"');
    put_value(s, edit->reading, value, TW_SYNTAX_DOUBLE_QUOTED);
    tw_put_byte(&s->text, '"');
}

static void insert_quote(tw_splicer *s, uint64_t at)
{
    tw_put_byte(&s->text, '"');
    tw_splice_markup(s, tw_point(at), TW_SPLICE_ESCAPED);
}

/* Makes a span of a template's value read as `text`. */
static void splice_between_code(tw_splicer *s, const tw_reading *reading, tw_span span,
                                tw_string text, tw_syntax syntax)
{
    tw_buffer old = {.allocator = s->allocator};
    tw_read_value(reading, span, &old);
    if (old.status != TW_OK) {
        s->status = TW_NO_MEMORY;
    } else if (!reading->allows_code && !tw_template_overlaps(&reading->outline, span)) {
        tw_splice_difference(s, span, tw_buffer_string(&old), text, syntax);
    } else if (!tw_equal(tw_buffer_string(&old), text)) {
        put_value(s, reading, text, syntax);
        tw_splice_markup(s, span, TW_SPLICE_ESCAPED);
    }
    tw_buffer_free(&old);
}

/* In a template, the code that the new value repeats stays, and the text around it is changed. */
static void splice_quoted(tw_splicer *s, const tw_reading *reading, tw_span span, tw_string old,
                          tw_string value, tw_syntax syntax)
{
    if (TW_LIKELY(!reading)) {
        tw_splice_difference(s, span, old, value, syntax);
        return;
    }
    tw_code_range range = tw_code_within(reading, span);
    for (size_t i = range.first; i < range.end; i++) {
        tw_template_tag code = reading->outline.tags.items[i];
        size_t at = tw_find_code(value, 0, tw_code_text(reading, i));
        if (at == SIZE_MAX)
            continue;
        splice_between_code(s, reading, (tw_span){span.start, code.start}, tw_between(value, 0, at),
                            syntax);
        span.start = code.end;
        value = tw_between(value, at + code.end - code.start, value.len);
    }
    splice_between_code(s, reading, span, value, syntax);
}

static void splice_value(tw_splicer *s, const tw_edit *edit, uint32_t index, tw_span span)
{
    tw_string old = tw_view_attribute_value(edit->document, edit->node, index);
    tw_quote quote = tw_view_attribute_quote(edit->document, edit->node, index);
    tw_string value = edit->own.items[index].value;
    if (quote == TW_QUOTE_DOUBLE || quote == TW_QUOTE_SINGLE) {
        splice_quoted(s, edit->reading, span, old, value,
                      quote == TW_QUOTE_DOUBLE ? TW_SYNTAX_DOUBLE_QUOTED : TW_SYNTAX_SINGLE_QUOTED);
    } else if (old.len > 0 && !memchr(old.data, '"', old.len)) {
        insert_quote(s, span.start);
        splice_quoted(s, edit->reading, span, old, value, TW_SYNTAX_DOUBLE_QUOTED);
        insert_quote(s, span.end);
    } else {
        if (quote == TW_QUOTE_NO_VALUE)
            tw_put_byte(&s->text, '=');
        put_quoted(s, edit, value);
        tw_splice_markup(s, span, TW_SPLICE_ESCAPED);
    }
}

/* Returns whether it gave a value to an attribute that ended the tag with a bare `=`. */
static bool splice_values(tw_splicer *s, const tw_edit *edit, tw_span tag)
{
    bool filled_equals = false;
    for (uint32_t i = 0; i < edit->own.count; i++) {
        if (!tw_edit_changes_own(edit, i) || !edit->own.items[i].value.data)
            continue;
        tw_quote quote = tw_view_attribute_quote(edit->document, edit->node, i);
        tw_span span = own_value_span(edit, i, tag);
        span = (tw_span){tag.start + span.start, tag.start + span.end};
        splice_value(s, edit, i, span);
        filled_equals |= quote == TW_QUOTE_UNQUOTED && span.start == span.end && span.end < tag.end;
    }
    return filled_equals;
}

TW_INLINE void insert_attribute(tw_splicer *s, const tw_edit *edit,
                                const tw_attribute_change *added, uint64_t at)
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
    put_quoted(s, edit, value);
    tw_splice_markup(s, tw_point(at), TW_SPLICE_ESCAPED);
}

/* Where template code starts that holds the tag's `>`, as in `<a <?php f() ?>>`. Without such code,
 * the tag's length. */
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

/* ---- The whole tag ---- */

/* Cuts the removed attributes, and returns the last part of the tag. Sets `*place` to the part that
 * new attributes follow: the last one, unless they would then stand in a template's code. */
static tag_part remove_attributes(tw_tag_editor *editor, const tw_edit *edit, tw_span span,
                                  tag_part *place)
{
    tw_splicer *s = editor->splicer;
    tag_part last = *place = last_own_part(s, edit, span);
    tw_string tag = tw_splicer_source(s, span);
    /* It is not the last if a repeat follows, or if it comes from a later <html> or <body>. */
    bool is_last = is_empty_between(tag, last.end, tag.len);
    size_t code = (is_last && last.ending == ENDS_CLOSED) || edit->added.count == 0 || edit->reading
                      ? tag.len
                      : unclosed_template_tag(tag);
    if (is_last && code == tag.len &&
        (edit->own.count == 0 || !edit->removes_attributes || cut_own(s, edit, span, place)))
        return *place;

    s->scratch.len = 0;
    tw_list_removed_attributes(edit, &s->scratch);
    if (s->scratch.status == TW_OK)
        last = cut_listed(editor, span, tw_buffer_string(&s->scratch), code, place);
    if (last.ending == ENDS_CLOSED || code == tag.len)
        *place = last;
    return last;
}

void tw_splice_tag_name(tw_splicer *s, tw_span span, tw_string name)
{
    tw_string tag = tw_splicer_source(s, span);
    size_t start = 1 + (tw_byte_at(tag, 1) == '/');
    tw_put(&s->text, name);
    tw_splice_markup(s, (tw_span){span.start + start, span.start + name_part(tag).end},
                     TW_SPLICE_VERBATIM);
}

static TW_NOINLINE void splice_any(tw_tag_editor *editor, const tw_edit *edit, tw_span tag,
                                   bool drops_slash)
{
    tw_splicer *s = editor->splicer;
    if (TW_UNLIKELY(edit->new_name.len > 0))
        tw_splice_tag_name(s, tag, edit->new_name);
    bool filled_equals = splice_values(s, edit, tag);
    if (edit->added.count == 0 && !edit->removes_attributes && !drops_slash)
        return;

    tag_part place;
    tag_part last = remove_attributes(editor, edit, tag, &place);
    if (TW_UNLIKELY(edit->adds_first || (edit->reading && place.ending == ENDS_IN_EQUALS)))
        place = name_part(tw_splicer_source(s, tag));
    bool awaits_value = place.ending == ENDS_IN_EQUALS && !filled_equals;
    for (size_t i = 0; i < edit->added.count; i++) {
        const tw_attribute_change *added = &edit->added.items[i];
        if (!added->value.data)
            continue;
        if (awaits_value) /* or the new attribute would be its value */
            tw_put_text(&s->text, "\"\"");
        awaits_value = false;
        insert_attribute(s, edit, added, tag.start + place.end);
    }
    if (drops_slash)
        tw_splice_markup(s, (tw_span){tag.start + last.end, tag.end - 1}, TW_SPLICE_ESCAPED);
}

/* The fast path is for the commonest edit: one plain attribute, added just before the `>`. */
void tw_splice_start_tag(tw_tag_editor *editor, const tw_edit *edit, tw_span tag, bool drops_slash)
{
    tw_splicer *s = editor->splicer;
    const tw_attribute_change *added = edit->added.items;
    tag_part last = {0};
    if (edit->added.count == 1 && added->is_preformatted && edit->own.count == 0 &&
        !edit->is_structural)
        last = last_own_part(s, edit, tag);
    if (last.ending != ENDS_CLOSED || tag.start + last.end + 1 != tag.end) {
        splice_any(editor, edit, tag, drops_slash);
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
        put_quoted(s, edit, value);
        tw_splice_in_text(s, tw_point(at), TW_SPLICE_ESCAPED);
    }
    tw_put_byte(&s->text, '>');
    tw_splice_in_text(s, tw_point(at), TW_SPLICE_ESCAPED);
}
