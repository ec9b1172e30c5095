/* "The directionality of an element", for :dir(). A verdict of yes means right-to-left. */
#include "base/utf8.h"
#include "select/direction_table.h"
#include "select/element.h"

typedef enum text_direction { UNDECIDED, LEFT_TO_RIGHT, RIGHT_TO_LEFT, AUTOMATIC } text_direction;

static text_direction of_character(uint32_t code_point)
{
    size_t low = 0;
    size_t high = TW_COUNT_OF(direction_runs);
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (direction_runs[middle] / 4 <= code_point)
            low = middle;
        else
            high = middle;
    }
    return (text_direction)(direction_runs[low] % 4);
}

static text_direction of_text(tw_string text)
{
    text_direction found = UNDECIDED;
    for (size_t at = 0; at < text.len && found == UNDECIDED;) {
        tw_utf8_char c = tw_utf8_decode(text.data + at, text.len - at);
        found = of_character(c.code_point);
        at += c.len;
    }
    return found;
}

static bool has_value(const tw_document *document, const tw_node_record *element, const char *name,
                      const char *value)
{
    return tw_equal_ignoring_case(tw_attribute_value(document, element, tw_string_of(name)),
                                  tw_string_of(value));
}

static text_direction declared(const tw_document *document, const tw_node_record *element)
{
    if (element->ns != TW_NS_HTML)
        return UNDECIDED;
    if (has_value(document, element, "dir", "ltr"))
        return LEFT_TO_RIGHT;
    if (has_value(document, element, "dir", "rtl"))
        return RIGHT_TO_LEFT;
    bool is_automatic = has_value(document, element, "dir", "auto") ||
                        tw_string_is(tw_element_name(document, element), "bdi");
    return is_automatic ? AUTOMATIC : UNDECIDED;
}

/* It passes over elements with a direction of their own, so no node is searched twice. */
static text_direction of_contents(const tw_document *document, tw_node top)
{
    text_direction found = UNDECIDED;
    for (tw_node node = tw_record(document, top)->first_child; node && found == UNDECIDED;) {
        const tw_node_record *record = tw_record(document, node);
        if (record->type == TW_NODE_TEXT)
            found = of_text(tw_slice_string(document, record->data));
        bool is_searched = record->type == TW_NODE_ELEMENT && !tw_is_html(record, TW_TAG_SCRIPT) &&
                           !tw_is_html(record, TW_TAG_STYLE) &&
                           !tw_is_html(record, TW_TAG_TEXTAREA) &&
                           declared(document, record) == UNDECIDED;
        node =
            is_searched ? tw_following(document, node, top) : tw_after_subtree(document, node, top);
    }
    return found;
}

static text_direction of_input(const tw_document *document, const tw_node_record *input)
{
    static const char not_text[][15] = {"checkbox", "color", "date",  "datetime-local",
                                        "file",     "image", "month", "number",
                                        "radio",    "range", "time",  "week"};
    for (size_t i = 0; i < TW_COUNT_OF(not_text); i++)
        if (has_value(document, input, "type", not_text[i]))
            return UNDECIDED;
    return of_text(tw_attribute_value(document, input, TW_LITERAL("value")));
}

tw_verdict tw_direction_verdict(const tw_document *document, tw_node node)
{
    const tw_node_record *element = tw_record(document, node);
    bool is_input = tw_is_html(element, TW_TAG_INPUT);
    text_direction own = declared(document, element);
    if (own == UNDECIDED && !(is_input && has_value(document, element, "type", "tel")))
        return TW_ASK_PARENT;
    if (own == AUTOMATIC)
        own = is_input ? of_input(document, element) : of_contents(document, node);
    return own == RIGHT_TO_LEFT ? TW_VERDICT_YES : TW_VERDICT_NO;
}
