#include "text/roles.h"

#include "base/ascii.h"

/* These follow the default style sheet in the standard's "Rendering" section. */
// clang-format off
const uint8_t tw_html_roles[TW_TAG_COUNT] = {
    [TW_TAG_ADDRESS] = TW_ROLE_BLOCK, [TW_TAG_ARTICLE] = TW_ROLE_BLOCK,
    [TW_TAG_ASIDE] = TW_ROLE_BLOCK, [TW_TAG_BLOCKQUOTE] = TW_ROLE_BLOCK,
    [TW_TAG_BODY] = TW_ROLE_BLOCK, [TW_TAG_CENTER] = TW_ROLE_BLOCK, [TW_TAG_DD] = TW_ROLE_BLOCK,
    [TW_TAG_DETAILS] = TW_ROLE_BLOCK, [TW_TAG_DIALOG] = TW_ROLE_BLOCK, [TW_TAG_DIR] = TW_ROLE_BLOCK,
    [TW_TAG_DIV] = TW_ROLE_BLOCK, [TW_TAG_DL] = TW_ROLE_BLOCK, [TW_TAG_DT] = TW_ROLE_BLOCK,
    [TW_TAG_FIELDSET] = TW_ROLE_BLOCK, [TW_TAG_FIGCAPTION] = TW_ROLE_BLOCK,
    [TW_TAG_FIGURE] = TW_ROLE_BLOCK, [TW_TAG_FOOTER] = TW_ROLE_BLOCK, [TW_TAG_FORM] = TW_ROLE_BLOCK,
    [TW_TAG_H1] = TW_ROLE_BLOCK, [TW_TAG_H2] = TW_ROLE_BLOCK, [TW_TAG_H3] = TW_ROLE_BLOCK,
    [TW_TAG_H4] = TW_ROLE_BLOCK, [TW_TAG_H5] = TW_ROLE_BLOCK, [TW_TAG_H6] = TW_ROLE_BLOCK,
    [TW_TAG_HEADER] = TW_ROLE_BLOCK, [TW_TAG_HGROUP] = TW_ROLE_BLOCK, [TW_TAG_HR] = TW_ROLE_BLOCK,
    [TW_TAG_HTML] = TW_ROLE_BLOCK, [TW_TAG_LEGEND] = TW_ROLE_BLOCK, [TW_TAG_LI] = TW_ROLE_BLOCK,
    [TW_TAG_MAIN] = TW_ROLE_BLOCK, [TW_TAG_MENU] = TW_ROLE_BLOCK, [TW_TAG_NAV] = TW_ROLE_BLOCK,
    [TW_TAG_OL] = TW_ROLE_BLOCK, [TW_TAG_OPTGROUP] = TW_ROLE_BLOCK, [TW_TAG_OPTION] = TW_ROLE_BLOCK,
    [TW_TAG_P] = TW_ROLE_BLOCK, [TW_TAG_SEARCH] = TW_ROLE_BLOCK, [TW_TAG_SECTION] = TW_ROLE_BLOCK,
    [TW_TAG_SUMMARY] = TW_ROLE_BLOCK, [TW_TAG_UL] = TW_ROLE_BLOCK,
    [TW_TAG_LISTING] = TW_ROLE_PREFORMATTED, [TW_TAG_PLAINTEXT] = TW_ROLE_PREFORMATTED,
    [TW_TAG_PRE] = TW_ROLE_PREFORMATTED, [TW_TAG_TEXTAREA] = TW_ROLE_PREFORMATTED,
    [TW_TAG_XMP] = TW_ROLE_PREFORMATTED,
    [TW_TAG_AUDIO] = TW_ROLE_OMITTED, [TW_TAG_DATALIST] = TW_ROLE_OMITTED,
    [TW_TAG_HEAD] = TW_ROLE_OMITTED, [TW_TAG_IFRAME] = TW_ROLE_OMITTED,
    [TW_TAG_NOEMBED] = TW_ROLE_OMITTED, [TW_TAG_NOFRAMES] = TW_ROLE_OMITTED,
    [TW_TAG_RP] = TW_ROLE_OMITTED, [TW_TAG_SCRIPT] = TW_ROLE_OMITTED,
    [TW_TAG_STYLE] = TW_ROLE_OMITTED, [TW_TAG_TEMPLATE] = TW_ROLE_OMITTED,
    [TW_TAG_TITLE] = TW_ROLE_OMITTED, [TW_TAG_VIDEO] = TW_ROLE_OMITTED,
    [TW_TAG_THEAD] = TW_ROLE_SECTION, [TW_TAG_TBODY] = TW_ROLE_SECTION,
    [TW_TAG_TFOOT] = TW_ROLE_SECTION,
    [TW_TAG_TD] = TW_ROLE_CELL, [TW_TAG_TH] = TW_ROLE_CELL,
    [TW_TAG_TABLE] = TW_ROLE_TABLE, [TW_TAG_CAPTION] = TW_ROLE_CAPTION, [TW_TAG_TR] = TW_ROLE_ROW,
    [TW_TAG_A] = TW_ROLE_LINK, [TW_TAG_BR] = TW_ROLE_BREAK,
};

const bool tw_has_effects[TW_TAG_COUNT] = {
    [TW_TAG_UNKNOWN] = true, [TW_TAG_BUTTON] = true, [TW_TAG_IMG] = true,
    [TW_TAG_INPUT] = true, [TW_TAG_LISTING] = true, [TW_TAG_PLAINTEXT] = true, [TW_TAG_PRE] = true,
    [TW_TAG_RT] = true, [TW_TAG_SELECT] = true, [TW_TAG_SLOT] = true, [TW_TAG_SUB] = true,
    [TW_TAG_SUP] = true, [TW_TAG_TABLE] = true, [TW_TAG_TEXTAREA] = true, [TW_TAG_XMP] = true,
    [TW_TAG_MI] = true, [TW_TAG_MN] = true,
};
// clang-format on

tw_role tw_foreign_role(const tw_document *document, tw_node element)
{
    switch (tw_view_tag(document, element)) {
    case TW_TAG_TEXT:
    case TW_TAG_FOREIGNOBJECT:
        return TW_ROLE_BLOCK;
    case TW_TAG_ANNOTATION_XML:
    case TW_TAG_DEFS:
    case TW_TAG_DESC:
    case TW_TAG_SCRIPT:
    case TW_TAG_STYLE:
    case TW_TAG_SYMBOL:
    case TW_TAG_TITLE:
        return TW_ROLE_OMITTED;
    default:
        break;
    }
    tw_string name = tw_view_name(document, element);
    bool omitted =
        tw_equal(name, TW_LITERAL("annotation")) || tw_equal(name, TW_LITERAL("metadata"));
    return omitted ? TW_ROLE_OMITTED : TW_ROLE_INLINE;
}
