#include "tree/elements.h"

#define C(name) TW_CLASS_##name
#define WITHIN(name) .parent = (C(NOT_FLOW) | C(name))
#define NOT_INSIDE(name) .conflicts = TW_INSIDE_##name
#define DOES_NOT_NEST(name) .inside = TW_INSIDE_##name, NOT_INSIDE(name)
#define CLEARS(name) .clears = TW_INSIDE_##name
#define NO_FAST_PATH .parent = C(NOTHING)

/* The facts that several elements share. */
#define HEADING_FACTS                                                                              \
    .classes = SPECIAL | C(CLOSES_P) | C(HEADING), .avoid = C(HEADING), NOT_INSIDE(P)
#define ITEM_FACTS                                                                                 \
    .classes = SPECIAL | C(CLOSES_P) | IMPLIED_END | C(ENDS_FRAMESET),                             \
    DOES_NOT_NEST(ITEM) | TW_INSIDE_P
#define SECTION_FACTS .classes = TABLE_GROUP | C(SECTION), WITHIN(TABLE)
#define CELL_FACTS .classes = TABLE_CONTAINER, CLEARS(ANY), .inside = TW_INSIDE_CELL, WITHIN(ROW)

enum {
    SPECIAL = C(SPECIAL) | C(ITEM_BOUNDARY),
    BLOCK = SPECIAL | C(CLOSES_P) | C(BLOCK_END),
    CONTAINER = SPECIAL | C(SCOPE) | C(MARKER) | C(COMPLEX_END),
    FORMATTING = C(FORMATTING) | C(COMPLEX_END),
    IMPLIED_END = C(IMPLIED_END) | C(OPTIONAL_END),
    TABLE_PART = C(NOT_FLOW) | C(COMPLEX_END),
    TABLE_GROUP = SPECIAL | C(OPTIONAL_END) | TABLE_PART | C(TABLE_STRUCTURE),
    TABLE_CONTAINER = CONTAINER | C(OPTIONAL_END) | C(TABLE_STRUCTURE),
    VOID = SPECIAL | C(VOID)
};

/* An element that is not listed is an ordinary one, as `span` is. */
const tw_element_facts tw_html_facts[TW_TAG_COUNT] = {
    [TW_TAG_A] = {.classes = FORMATTING, DOES_NOT_NEST(A)},
    [TW_TAG_ADDRESS] = {.classes = BLOCK & ~C(ITEM_BOUNDARY), NOT_INSIDE(P)},
    [TW_TAG_APPLET] = {.classes = CONTAINER | C(ENDS_FRAMESET), CLEARS(ANY), NO_FAST_PATH},
    [TW_TAG_AREA] = {.classes = VOID | C(ENDS_FRAMESET)},
    [TW_TAG_ARTICLE] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_ASIDE] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_B] = {.classes = FORMATTING, DOES_NOT_NEST(B)},
    [TW_TAG_BASE] = {.classes = VOID | C(HEAD_CONTENT)},
    [TW_TAG_BASEFONT] = {.classes = VOID | C(HEAD_CONTENT)},
    [TW_TAG_BGSOUND] = {.classes = VOID | C(HEAD_CONTENT)},
    [TW_TAG_BIG] = {.classes = FORMATTING, DOES_NOT_NEST(RARE_FORMATTING)},
    [TW_TAG_BLOCKQUOTE] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_BODY] = {.classes = SPECIAL | C(OPTIONAL_END) | C(COMPLEX_END), NO_FAST_PATH},
    [TW_TAG_BR] = {.classes = VOID | C(ENDS_FRAMESET)},
    [TW_TAG_BUTTON] = {.classes = SPECIAL | C(BUTTON_SCOPE) | C(BLOCK_END) | C(ENDS_FRAMESET),
                       DOES_NOT_NEST(BUTTON)},
    [TW_TAG_CAPTION] = {.classes = TABLE_CONTAINER, CLEARS(ANY), NO_FAST_PATH},
    [TW_TAG_CENTER] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_CODE] = {.classes = FORMATTING, DOES_NOT_NEST(CODE)},
    [TW_TAG_COL] = {.classes = VOID | C(TABLE_STRUCTURE), NO_FAST_PATH},
    [TW_TAG_COLGROUP] = {.classes = TABLE_GROUP, NO_FAST_PATH},
    [TW_TAG_DD] = {ITEM_FACTS},
    [TW_TAG_DETAILS] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_DIALOG] = {.classes = C(CLOSES_P) | C(BLOCK_END), NOT_INSIDE(P)},
    [TW_TAG_DIR] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_DIV] = {.classes = BLOCK & ~C(ITEM_BOUNDARY), NOT_INSIDE(P)},
    [TW_TAG_DL] = {.classes = BLOCK, CLEARS(ITEM), NOT_INSIDE(P)},
    [TW_TAG_DT] = {ITEM_FACTS},
    [TW_TAG_EM] = {.classes = FORMATTING, DOES_NOT_NEST(EM)},
    [TW_TAG_EMBED] = {.classes = VOID | C(ENDS_FRAMESET)},
    [TW_TAG_FIELDSET] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_FIGCAPTION] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_FIGURE] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_FONT] = {.classes = FORMATTING, DOES_NOT_NEST(FONT)},
    [TW_TAG_FOOTER] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_FORM] = {.classes = SPECIAL | C(CLOSES_P) | C(COMPLEX_END), NO_FAST_PATH},
    [TW_TAG_FRAME] = {.classes = VOID, NO_FAST_PATH},
    [TW_TAG_FRAMESET] = {.classes = SPECIAL | C(COMPLEX_END) | C(NOT_FLOW), NO_FAST_PATH},
    [TW_TAG_H1] = {HEADING_FACTS},
    [TW_TAG_H2] = {HEADING_FACTS},
    [TW_TAG_H3] = {HEADING_FACTS},
    [TW_TAG_H4] = {HEADING_FACTS},
    [TW_TAG_H5] = {HEADING_FACTS},
    [TW_TAG_H6] = {HEADING_FACTS},
    [TW_TAG_HEAD] = {.classes = SPECIAL | C(OPTIONAL_END) | C(COMPLEX_END) | C(NOT_FLOW) | C(HEAD),
                     NO_FAST_PATH},
    [TW_TAG_HEADER] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_HGROUP] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_HR] = {.classes = VOID | C(CLOSES_P) | C(ENDS_FRAMESET),
                   NOT_INSIDE(P) | TW_INSIDE_SELECT},
    [TW_TAG_HTML] = {.classes = SPECIAL | C(SCOPE) | C(OPTIONAL_END) | C(COMPLEX_END),
                     NO_FAST_PATH},
    [TW_TAG_I] = {.classes = FORMATTING, DOES_NOT_NEST(I)},
    [TW_TAG_IFRAME] = {.classes = SPECIAL | C(ENDS_FRAMESET), NO_FAST_PATH},
    [TW_TAG_IMAGE] = {NO_FAST_PATH},
    [TW_TAG_IMG] = {.classes = VOID | C(ENDS_FRAMESET)},
    [TW_TAG_INPUT] = {.classes = VOID | C(ENDS_FRAMESET), NOT_INSIDE(SELECT)},
    [TW_TAG_KEYGEN] = {.classes = VOID | C(ENDS_FRAMESET)},
    [TW_TAG_LI] = {ITEM_FACTS},
    [TW_TAG_LINK] = {.classes = VOID | C(HEAD_CONTENT)},
    [TW_TAG_LISTING] = {.classes = BLOCK | C(ENDS_FRAMESET), NO_FAST_PATH},
    [TW_TAG_MAIN] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_MARQUEE] = {.classes = CONTAINER | C(ENDS_FRAMESET), CLEARS(ANY), NO_FAST_PATH},
    [TW_TAG_MATH] = {NO_FAST_PATH},
    [TW_TAG_MENU] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_META] = {.classes = VOID | C(HEAD_CONTENT)},
    [TW_TAG_NAV] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_NOBR] = {.classes = FORMATTING, DOES_NOT_NEST(RARE_FORMATTING)},
    [TW_TAG_NOEMBED] = {.classes = SPECIAL, NO_FAST_PATH},
    [TW_TAG_NOFRAMES] = {.classes = SPECIAL | C(HEAD_CONTENT), NO_FAST_PATH},
    [TW_TAG_NOSCRIPT] = {.classes = SPECIAL, NO_FAST_PATH},
    [TW_TAG_OBJECT] = {.classes = CONTAINER | C(ENDS_FRAMESET), CLEARS(ANY), NO_FAST_PATH},
    [TW_TAG_OL] = {.classes = BLOCK | C(LIST_SCOPE), CLEARS(ITEM), NOT_INSIDE(P)},
    [TW_TAG_OPTGROUP] = {.classes = IMPLIED_END, NO_FAST_PATH},
    [TW_TAG_OPTION] = {.classes = IMPLIED_END | C(COMPLEX_END), NO_FAST_PATH},
    [TW_TAG_P] = {.classes = C(SPECIAL) | C(CLOSES_P) | IMPLIED_END, DOES_NOT_NEST(P)},
    [TW_TAG_PARAM] = {.classes = VOID},
    [TW_TAG_PLAINTEXT] = {.classes = SPECIAL | C(CLOSES_P), NO_FAST_PATH},
    [TW_TAG_PRE] = {.classes = BLOCK | C(ENDS_FRAMESET), NO_FAST_PATH},
    [TW_TAG_RB] = {.classes = IMPLIED_END, NO_FAST_PATH},
    [TW_TAG_RP] = {.classes = IMPLIED_END, NO_FAST_PATH},
    [TW_TAG_RT] = {.classes = IMPLIED_END, NO_FAST_PATH},
    [TW_TAG_RTC] = {.classes = IMPLIED_END, NO_FAST_PATH},
    [TW_TAG_S] = {.classes = FORMATTING, DOES_NOT_NEST(RARE_FORMATTING)},
    [TW_TAG_SCRIPT] = {.classes = SPECIAL | C(HEAD_CONTENT), NO_FAST_PATH},
    [TW_TAG_SEARCH] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_SECTION] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_SELECT] = {.classes =
                           SPECIAL | C(SCOPE) | C(BLOCK_END) | C(ENDS_FRAMESET) | C(COMPLEX_END),
                       .inside = TW_INSIDE_SELECT,
                       NO_FAST_PATH},
    [TW_TAG_SELECTEDCONTENT] = {.classes = C(COMPLEX_END) | C(NOT_FLOW), NO_FAST_PATH},
    [TW_TAG_SMALL] = {.classes = FORMATTING, DOES_NOT_NEST(SMALL)},
    [TW_TAG_SOURCE] = {.classes = VOID},
    [TW_TAG_STRIKE] = {.classes = FORMATTING, DOES_NOT_NEST(RARE_FORMATTING)},
    [TW_TAG_STRONG] = {.classes = FORMATTING, DOES_NOT_NEST(STRONG)},
    [TW_TAG_STYLE] = {.classes = SPECIAL | C(HEAD_CONTENT), NO_FAST_PATH},
    [TW_TAG_SUMMARY] = {.classes = BLOCK, NOT_INSIDE(P)},
    [TW_TAG_SVG] = {NO_FAST_PATH},
    [TW_TAG_TABLE] = {.classes = SPECIAL | C(SCOPE) | TABLE_PART | C(TABLE) | C(ENDS_FRAMESET),
                      NOT_INSIDE(P)},
    [TW_TAG_TBODY] = {SECTION_FACTS},
    [TW_TAG_TD] = {CELL_FACTS},
    [TW_TAG_TEMPLATE] = {.classes = CONTAINER | C(NOT_FLOW) | C(HEAD_CONTENT),
                         CLEARS(ANY),
                         NO_FAST_PATH},
    [TW_TAG_TEXTAREA] = {.classes = SPECIAL | C(ENDS_FRAMESET), NO_FAST_PATH},
    [TW_TAG_TFOOT] = {SECTION_FACTS},
    [TW_TAG_TH] = {CELL_FACTS},
    [TW_TAG_THEAD] = {SECTION_FACTS},
    [TW_TAG_TITLE] = {.classes = SPECIAL | C(HEAD_CONTENT), NO_FAST_PATH},
    [TW_TAG_TR] = {.classes = TABLE_GROUP | C(ROW), WITHIN(SECTION)},
    [TW_TAG_TRACK] = {.classes = VOID},
    [TW_TAG_TT] = {.classes = FORMATTING, DOES_NOT_NEST(TT)},
    [TW_TAG_U] = {.classes = FORMATTING, DOES_NOT_NEST(U)},
    [TW_TAG_UL] = {.classes = BLOCK | C(LIST_SCOPE), CLEARS(ITEM), NOT_INSIDE(P)},
    [TW_TAG_WBR] = {.classes = VOID | C(ENDS_FRAMESET)},
    [TW_TAG_XMP] = {.classes = SPECIAL | C(CLOSES_P) | C(ENDS_FRAMESET), NO_FAST_PATH},
};

uint32_t tw_element_classes(const tw_document *document, tw_node node)
{
    const tw_node_record *element = tw_record(document, node);
    const uint32_t svg = C(FOREIGN) | C(NOT_FLOW);
    const uint32_t mathml = svg | C(MATHML);
    const uint32_t boundary = SPECIAL | C(SCOPE);
    unsigned traits = tw_tag_traits[element->tag];
    if (element->ns == TW_NS_HTML)
        return tw_html_facts[element->tag].classes;
    if (element->ns == TW_NS_SVG)
        return traits & TW_TRAIT_SVG_INTEGRATION ? svg | boundary | C(HTML_POINT) : svg;
    if (traits & TW_TRAIT_MATHML_INTEGRATION)
        return mathml | boundary | C(TEXT_POINT);
    if (element->tag != TW_TAG_ANNOTATION_XML)
        return mathml;
    tw_string encoding = tw_view_get(document, node, TW_LITERAL("encoding"));
    return mathml | boundary | C(ANNOTATION) |
           (tw_is_html_annotation(encoding) ? C(HTML_POINT) : 0);
}
