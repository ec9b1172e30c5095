/* Attributes that an element must have, and those that need or exclude each other. The standard
 * gives these in the prose of each element, not in its indexes. */
#include "lint/validity/element.h"

/* The element must have one of `needed`. The finding names `name`. */
static void require_one(const tw_visit *v, uint64_t needed, tw_term name)
{
    if (!(v->present & needed))
        tw_report_missing(v, TW_RULE_MISSING_ATTRIBUTE, TW_USUAL_WORDS, name);
}

/* Each of `dependents` is of no use without the attribute `name`. */
static void require_for(const tw_visit *v, uint64_t dependents, tw_term name)
{
    if (v->present & dependents && !(v->present >> name & 1) && !tw_may_have_more_attributes(v))
        tw_report_attribute(v, TW_RULE_MISSING_ATTRIBUTE, TW_NEEDED_BY_ATTRIBUTE,
                            tw_first_term(v->present & dependents), name);
}

/* None of `excluded` may be there, given what the attribute `cause` says. */
static void exclude(const tw_visit *v, uint64_t excluded, tw_term cause)
{
    tw_attribute attribute = tw_attribute_named(v, cause);
    for (uint64_t left = v->present & excluded; left; left &= left - 1)
        if (!tw_value_is_generated(v, &attribute))
            tw_report_attribute(v, TW_RULE_CONFLICTING_ATTRIBUTE, TW_USUAL_WORDS,
                                tw_first_term(left), cause);
}

static bool has_link_type(const tw_visit *v, const char *types)
{
    tw_string rest = tw_attribute_named(v, TW_TERM_REL).value;
    for (tw_string word; (word = tw_take_word(&rest)).len > 0;)
        if (tw_is_listed(word, types))
            return true;
    return false;
}

/* Whether a source set has a candidate such as "rain.png 640w". */
static bool has_widths(const tw_visit *v, tw_term name)
{
    tw_string set = tw_attribute_named(v, name).value;
    size_t end = set.len;
    while (end > 0 && (tw_is_space(set.data[end - 1]) || set.data[end - 1] == ','))
        end--;
    size_t at = end - (end > 0);
    while (tw_is_digit(tw_byte_at(set, at - 1)))
        at--;
    return tw_byte_at(set, end - 1) == 'w' && at + 1 < end && tw_is_space(tw_byte_at(set, at - 1));
}

static void check_link_attributes(const tw_visit *v)
{
    require_one(v, TW_HAS(HREF) | TW_HAS(IMAGESRCSET) | TW_HAS(RESOURCE), TW_TERM_HREF);
    require_one(v, TW_HAS(REL) | TW_HAS(ITEMPROP) | TW_HAS(PROPERTY), TW_TERM_REL);
    if (!(v->present & TW_HAS(REL)))
        return;
    exclude(v, TW_HAS(ITEMPROP), TW_TERM_REL);
    if (has_link_type(v, "preload"))
        require_one(v, TW_HAS(AS), TW_TERM_AS);
    else if (v->present & (TW_HAS(AS) | TW_HAS(IMAGESRCSET)) && !has_link_type(v, "modulepreload"))
        exclude(v, TW_HAS(AS) | TW_HAS(IMAGESRCSET), TW_TERM_REL);
    if (v->present & TW_HAS(SIZES) &&
        !has_link_type(v, "icon apple-touch-icon apple-touch-icon-precomposed"))
        exclude(v, TW_HAS(SIZES), TW_TERM_REL);
    if (v->present & TW_HAS(INTEGRITY) && !has_link_type(v, "stylesheet preload modulepreload"))
        exclude(v, TW_HAS(INTEGRITY), TW_TERM_REL);
    if (v->present & TW_HAS(COLOR) && !has_link_type(v, "mask-icon"))
        exclude(v, TW_HAS(COLOR), TW_TERM_REL);
    require_for(v, TW_HAS(IMAGESIZES), TW_TERM_IMAGESRCSET);
    if (v->present & TW_HAS(IMAGESRCSET) && has_widths(v, TW_TERM_IMAGESRCSET))
        require_for(v, TW_HAS(IMAGESRCSET), TW_TERM_IMAGESIZES);
}

static void check_meta_attributes(tw_visit *v)
{
    const uint64_t kinds = TW_HAS(NAME) | TW_HAS(HTTP_EQUIV) | TW_HAS(CHARSET) | TW_HAS(ITEMPROP);
    uint64_t its = v->present & kinds;
    if (its & (its - 1))
        exclude(v, its & (its - 1), tw_first_term(its));
    else if (its == TW_HAS(CHARSET))
        exclude(v, TW_HAS(CONTENT), TW_TERM_CHARSET);
    else if (its || v->present & TW_HAS(PROPERTY))
        require_one(v, TW_HAS(CONTENT), TW_TERM_CONTENT);
    else
        require_one(v, kinds, TW_TERM_NAME);
    if (its == TW_HAS(HTTP_EQUIV) && tw_value_is(v, TW_TERM_HTTP_EQUIV, "x-ua-compatible")) {
        tw_attribute content = tw_attribute_named(v, TW_TERM_CONTENT);
        if (!tw_is_listed(content.value, "ie=edge") && !tw_value_is_generated(v, &content))
            tw_report_attribute(v, TW_RULE_INVALID_VALUE, TW_NEEDS_EDGE, TW_TERM_CONTENT, 0);
    }
    if (its == TW_HAS(CHARSET) ||
        (its == TW_HAS(HTTP_EQUIV) && tw_value_is(v, TW_TERM_HTTP_EQUIV, "content-type"))) {
        if (v->charset && v->check->language == TW_TEMPLATE_NONE)
            tw_report_element(v, TW_RULE_MISPLACED_ELEMENT, TW_ONE_TOO_MANY, v->charset);
        v->charset = v->node;
    }
}

static void check_script_attributes(const tw_visit *v)
{
    const uint64_t loading = TW_HAS(ASYNC) | TW_HAS(DEFER) | TW_HAS(INTEGRITY) |
                             TW_HAS(FETCHPRIORITY) | TW_HAS(BLOCKING);
    const uint64_t others = TW_HAS(SRC) | TW_HAS(NOMODULE) | TW_HAS(CROSSORIGIN);
    tw_attribute attribute = tw_attribute_named(v, TW_TERM_TYPE);
    tw_string type = attribute.value;
    tw_string subtype = tw_cut_at(&type, '/');
    if (type.len > 0 && !subtype.data && !tw_is_listed(type, "module importmap speculationrules") &&
        !tw_value_is_generated(v, &attribute) && !tw_has_compiler(v->check))
        tw_report_invalid(v, TW_RULE_INVALID_VALUE, TW_NEEDS_MIME_TYPE,
                          tw_range_of(attribute.name_span), tw_range_of(attribute.value_span), 0);
    if (!(v->present & (loading | others)))
        return;
    bool is_classic = tw_is_listed(type, "text application") &&
                      tw_is_listed(subtype, "javascript ecmascript x-javascript");
    if (tw_is_listed(type, "module")) {
        exclude(v, TW_HAS(DEFER) | TW_HAS(NOMODULE), TW_TERM_TYPE);
        require_for(v, loading & ~(TW_HAS(ASYNC) | TW_HAS(DEFER)), TW_TERM_SRC);
    } else if (type.len == 0 || is_classic) {
        require_for(v, loading, TW_TERM_SRC);
    } else {
        exclude(v, loading | others, TW_TERM_TYPE);
    }
}

/* The sources of a picture need no sizes if its image leaves them to the layout. */
static bool has_automatic_sizes(const tw_visit *v)
{
    tw_node last = tw_view_last_child(v->document, tw_view_parent(v->document, v->node));
    if (tw_view_type(v->document, last) != TW_NODE_ELEMENT)
        last = tw_view_previous(v->document, last);
    return !tw_view_is_html(v->document, last, TW_TAG_IMG) ||
           tw_stands_at(tw_view_get(v->document, last, TW_LITERAL("sizes")), 0, "auto");
}

/* A source with no condition is always chosen, so nothing after it could be. */
static void check_source_condition(const tw_visit *v)
{
    enum { REACH = 4 }; /* past white space and comments */
    const tw_document *document = v->document;
    tw_node next = tw_view_next(document, v->node);
    for (size_t i = 0; i < REACH && tw_view_type(document, next) != TW_NODE_ELEMENT; i++)
        next = tw_view_next(document, next);
    if (tw_view_is_html(document, next, TW_TAG_SOURCE) ||
        (tw_view_is_html(document, next, TW_TAG_IMG) &&
         tw_view_get(document, next, TW_LITERAL("srcset")).data))
        require_one(v, TW_HAS(MEDIA) | TW_HAS(TYPE), TW_TERM_MEDIA);
}

static void check_sizes(const tw_visit *v)
{
    if ((v->present & (TW_HAS(SRCSET) | TW_HAS(SIZES))) == TW_HAS(SRCSET) &&
        has_widths(v, TW_TERM_SRCSET) && !(v->id == TW_TAG_SOURCE && has_automatic_sizes(v)))
        require_for(v, TW_HAS(SRCSET), TW_TERM_SIZES);
}

static void check_selected_option(tw_visit *v)
{
    if (v->selected && v->check->language == TW_TEMPLATE_NONE)
        tw_report_invalid(v, TW_RULE_CONFLICTING_ATTRIBUTE, TW_ALSO_SELECTED,
                          tw_range_of(tw_attribute_named(v, TW_TERM_SELECTED).name_span),
                          tw_head_of(v, v->selected), 0);
    v->selected = v->node;
}

static void check_microdata(const tw_visit *v)
{
    require_for(v, TW_HAS(ITEMTYPE) | TW_HAS(ITEMREF) | TW_HAS(ITEMID), TW_TERM_ITEMSCOPE);
    if (v->present & TW_HAS(ITEMSCOPE))
        require_for(v, TW_HAS(ITEMID), TW_TERM_ITEMTYPE);
    /* `itemref` may bring an element with an id, and what it holds, into any item. */
    if (v->present & TW_HAS(ITEMPROP) && !(v->outside.within & (TW_IN_ITEM | TW_IN_UNKNOWN)) &&
        !v->has_item_references && v->check->language == TW_TEMPLATE_NONE)
        tw_report_attribute(v, TW_RULE_MISSING_ATTRIBUTE, TW_OUTSIDE_ITEM, TW_TERM_ITEMPROP, 0);
}

void tw_check_combinations(tw_visit *v)
{
    const uint64_t of_links = TW_HAS(TARGET) | TW_HAS(DOWNLOAD) | TW_HAS(PING) | TW_HAS(HREFLANG) |
                              TW_HAS(REL) | TW_HAS(TYPE) | TW_HAS(REFERRERPOLICY);
    if (v->present & (TW_HAS(ITEMPROP) | TW_HAS(ITEMTYPE) | TW_HAS(ITEMREF) | TW_HAS(ITEMID)))
        check_microdata(v);
    v->has_item_references |= (v->present & TW_HAS(ITEMREF)) != 0;
    if (v->id != TW_TAG_SVG)
        require_for(v, TW_HAS(XML_LANG), TW_TERM_LANG);
    switch (v->id) {
    case TW_TAG_A:
        require_for(v, of_links | TW_HAS(ITEMPROP), TW_TERM_HREF);
        break;
    case TW_TAG_AREA:
        require_for(v, of_links | TW_HAS(ALT), TW_TERM_HREF);
        break;
    case TW_TAG_IMG:
        require_one(v, TW_HAS(SRC) | TW_HAS(SRCSET), TW_TERM_SRC);
        require_for(v, TW_HAS(SIZES), TW_TERM_SRCSET);
        check_sizes(v);
        break;
    case TW_TAG_SOURCE:
        if (v->outside.parent == TW_TAG_PICTURE) {
            require_one(v, TW_HAS(SRCSET), TW_TERM_SRCSET);
            check_sizes(v);
            check_source_condition(v);
        } else if (v->outside.parent == TW_TAG_AUDIO || v->outside.parent == TW_TAG_VIDEO) {
            require_one(v, TW_HAS(SRC), TW_TERM_SRC);
        }
        break;
    case TW_TAG_LINK:
        check_link_attributes(v);
        break;
    case TW_TAG_META:
        check_meta_attributes(v);
        break;
    case TW_TAG_SCRIPT:
        check_script_attributes(v);
        break;
    case TW_TAG_SELECT:
        v->selects_one = !(v->present & TW_HAS(MULTIPLE));
        v->selected = TW_NO_NODE;
        break;
    case TW_TAG_OPTION:
        if (v->present & TW_HAS(SELECTED) && v->selects_one &&
            v->outside.parent != TW_TAG_DATALIST && v->outside.content != TW_ALL_ELEMENTS)
            check_selected_option(v);
        break;
    case TW_TAG_BASE:
        require_one(v, TW_HAS(HREF) | TW_HAS(TARGET), TW_TERM_HREF);
        break;
    case TW_TAG_BDO:
        require_one(v, TW_HAS(DIR), TW_TERM_DIR);
        break;
    case TW_TAG_MAP:
        require_one(v, TW_HAS(NAME), TW_TERM_NAME);
        break;
    case TW_TAG_OBJECT:
        require_one(v, TW_HAS(DATA), TW_TERM_DATA);
        break;
    case TW_TAG_TRACK:
    case TW_ELEMENT_INPUT_IMAGE:
        require_one(v, TW_HAS(SRC), TW_TERM_SRC);
        break;
    case TW_TAG_DATA:
    case TW_TAG_METER:
    case TW_ELEMENT_INPUT_BUTTON:
        require_one(v, TW_HAS(VALUE), TW_TERM_VALUE);
        break;
    case TW_ELEMENT_INPUT_HIDDEN:
        if (v->present & TW_HAS(AUTOCOMPLETE) && tw_value_is(v, TW_TERM_AUTOCOMPLETE, "on off"))
            exclude(v, TW_HAS(AUTOCOMPLETE), TW_TERM_TYPE);
        break;
    default:
        break;
    }
}
