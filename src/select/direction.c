/* "The directionality of an element", for :dir(). An answer of yes means right-to-left. */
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

static bool has_value(const tw_document *document, tw_node element, const char *name,
                      const char *value)
{
    return tw_equal_ignoring_case(tw_view_get(document, element, tw_string_of(name)),
                                  tw_string_of(value));
}

static text_direction declared(const tw_document *document, tw_node element)
{
    if (tw_view_namespace(document, element) != TW_NS_HTML)
        return UNDECIDED;
    if (has_value(document, element, "dir", "ltr"))
        return LEFT_TO_RIGHT;
    if (has_value(document, element, "dir", "rtl"))
        return RIGHT_TO_LEFT;
    bool is_automatic = has_value(document, element, "dir", "auto") ||
                        tw_string_is(tw_view_name(document, element), "bdi");
    return is_automatic ? AUTOMATIC : UNDECIDED;
}

/* It skips elements with a direction of their own, so no node is searched twice. */
static text_direction of_contents(const tw_document *document, tw_node top)
{
    text_direction found = UNDECIDED;
    for (tw_node node = tw_view_first_child(document, top); node && found == UNDECIDED;) {
        if (tw_view_type(document, node) == TW_NODE_TEXT)
            found = of_text(tw_view_data(document, node));
        bool is_searched = tw_view_type(document, node) == TW_NODE_ELEMENT &&
                           !tw_view_is_html(document, node, TW_TAG_SCRIPT) &&
                           !tw_view_is_html(document, node, TW_TAG_STYLE) &&
                           !tw_view_is_html(document, node, TW_TAG_TEXTAREA) &&
                           declared(document, node) == UNDECIDED;
        node = is_searched ? tw_view_following(document, node, top)
                           : tw_view_after_subtree(document, node, top);
    }
    return found;
}

static text_direction of_input(const tw_document *document, tw_node input)
{
    if (tw_is_listed(
            tw_view_get(document, input, TW_LITERAL("type")),
            "checkbox color date datetime-local file image month number radio range time week"))
        return UNDECIDED;
    return of_text(tw_view_get(document, input, TW_LITERAL("value")));
}

tw_answer tw_direction_answer(const tw_document *document, tw_node element)
{
    bool is_input = tw_view_is_html(document, element, TW_TAG_INPUT);
    text_direction own = declared(document, element);
    if (own == UNDECIDED && !(is_input && has_value(document, element, "type", "tel")))
        return TW_ANSWER_INHERIT;
    if (own == AUTOMATIC)
        own = is_input ? of_input(document, element) : of_contents(document, element);
    return own == RIGHT_TO_LEFT ? TW_ANSWER_YES : TW_ANSWER_NO;
}
