#include "tokenizer/tracker.h"

#include "base/hash.h"

typedef tw_tracked_element element;

enum { HTML, SVG, MATHML };
enum { AS_HTML, AS_HTML_BUT_GLYPHS, AS_FOREIGN_BUT_SVG, AS_FOREIGN };

/* Searches of the stack may take this many steps for each tag read so far. That keeps stray end
 * tags in deep SVG linear, and still lets `</svg>` close any number of elements. */
enum { STEPS_PER_TAG = 256 };

static uint32_t name_key(const tw_token *tag)
{
    return tag->tag != TW_TAG_UNKNOWN ? tag->tag : (uint32_t)tw_hash(0, tag->name) | 1U << 31;
}

static const element *current(const tw_tracker *tracker)
{
    static const element outside = {TW_TAG_UNKNOWN, HTML, AS_HTML};
    return tracker->open.count > 0 ? &tracker->open.items[tracker->open.count - 1] : &outside;
}

static bool reads_as_html(const element *parent, tw_tag child)
{
    if (parent->children == AS_HTML_BUT_GLYPHS)
        return child != TW_TAG_MGLYPH && child != TW_TAG_MALIGNMARK;
    return parent->children == AS_HTML ||
           (parent->children == AS_FOREIGN_BUT_SVG && child == TW_TAG_SVG);
}

static uint8_t children_of(const tw_token *tag, uint8_t space)
{
    unsigned traits = tw_tag_traits[tag->tag];
    if (space != MATHML)
        return space == HTML || traits & TW_TRAIT_SVG_INTEGRATION ? AS_HTML : AS_FOREIGN;
    if (tag->tag != TW_TAG_ANNOTATION_XML)
        return traits & TW_TRAIT_MATHML_INTEGRATION ? AS_HTML_BUT_GLYPHS : AS_FOREIGN;
    const tw_attribute *encoding = tw_token_attribute(tag, "encoding");
    return encoding && tw_is_html_annotation(encoding->value) ? AS_HTML : AS_FOREIGN_BUT_SVG;
}

static bool push(tw_tracker *tracker, const tw_token *tag, uint8_t space)
{
    if (space == HTML ? tw_tag_traits[tag->tag] & TW_TRAIT_VOID : tag->self_closing)
        return true;
    return TW_ARRAY_PUSH(tracker->allocator, &tracker->open,
                         (element){name_key(tag), space, children_of(tag, space)});
}

static void leave_foreign(tw_tracker *tracker)
{
    while (current(tracker)->children >= AS_FOREIGN_BUT_SVG)
        tracker->open.count--;
}

static bool is_closed_by_its_sibling(tw_tag tag)
{
    return tag == TW_TAG_P || tag == TW_TAG_LI || tag == TW_TAG_DD || tag == TW_TAG_DT ||
           tag == TW_TAG_OPTION;
}

/* Guesses from the next start tag whether an unmatched end tag closed the SVG or MathML: an HTML
 * tag says that it did, and a foreign tag that it did not. Returns false if it could be either. */
static bool guess_if_closed(tw_tracker *tracker, const tw_token *start_tag)
{
    tw_tag tag = start_tag->tag;
    unsigned traits = tw_tag_traits[tag];
    bool goes_on = (tag >= TW_TAG_MATH && !(traits & TW_TRAIT_FOREIGN_ROOT)) ||
                   (start_tag->self_closing && (tag == TW_TAG_TITLE || tag == TW_TAG_STYLE));
    if (!goes_on && (tag == TW_TAG_UNKNOWN || tag == TW_TAG_A || traits & TW_TRAIT_TEXT_CONTENT))
        return false;
    if (!goes_on)
        tracker->open.count = 0;
    tracker->is_in_doubt = false;
    return true;
}

static bool note_start_tag(tw_tracker *tracker, const tw_token *tag, tw_state *state)
{
    if (tracker->xhtml && tag->self_closing && reads_as_html(current(tracker), tag->tag))
        return true;
    if (tracker->is_in_doubt && !guess_if_closed(tracker, tag)) {
        *state = tw_tag_content_state(tag->tag, tracker->scripting);
        return true;
    }
    if (!reads_as_html(current(tracker), tag->tag)) {
        if (!tw_token_leaves_foreign(tag))
            return push(tracker, tag, current(tracker)->space);
        leave_foreign(tracker);
    }
    if (tw_tag_traits[tag->tag] & TW_TRAIT_FOREIGN_ROOT)
        return push(tracker, tag, tag->tag == TW_TAG_SVG ? SVG : MATHML);
    *state = tw_tag_content_state(tag->tag, tracker->scripting);
    bool replaces_current =
        current(tracker)->name == tag->tag && is_closed_by_its_sibling(tag->tag);
    return tracker->open.count == 0 || replaces_current || push(tracker, tag, HTML);
}

/* Integration points do not stop these end tags. */
static bool closes_table_part(tw_tag tag)
{
    return tag == TW_TAG_TABLE || tag == TW_TAG_TBODY || tag == TW_TAG_THEAD ||
           tag == TW_TAG_TFOOT || tag == TW_TAG_TR || tag == TW_TAG_TD || tag == TW_TAG_TH ||
           tag == TW_TAG_CAPTION || tag == TW_TAG_TEMPLATE;
}

/* Whether an end tag that matches no tracked element could name an HTML ancestor. */
static bool may_close_outer_element(const tw_token *end_tag)
{
    tw_tag tag = end_tag->tag;
    if (tag == TW_TAG_UNKNOWN) /* custom elements have a hyphen, and few SVG elements do */
        return memchr(end_tag->name.data, '-', end_tag->name.len) != NULL;
    return tag < TW_TAG_MATH && tag != TW_TAG_HTML && tag != TW_TAG_HEAD && tag != TW_TAG_BODY &&
           tag != TW_TAG_FORM && tag != TW_TAG_IMAGE &&
           !(tw_tag_traits[tag] & (TW_TRAIT_VOID | TW_TRAIT_TEXT_CONTENT));
}

static void note_end_tag(tw_tracker *tracker, const tw_token *tag)
{
    if (tw_token_leaves_foreign(tag))
        leave_foreign(tracker);
    uint32_t name = name_key(tag);
    bool passed_html = false;
    bool passed_boundary = false;
    for (size_t depth = tracker->open.count; depth > 0; depth--) {
        const element *open = &tracker->open.items[depth - 1];
        if (open->name == name && !(open->space == HTML ? passed_boundary : passed_html)) {
            tracker->open.count = depth - 1;
            tracker->is_in_doubt = false;
            return;
        }
        if (++tracker->steps > tracker->tags * STEPS_PER_TAG)
            return;
        if (open->space == HTML)
            passed_html = true;
        else if (open->children != AS_FOREIGN && !closes_table_part(tag->tag))
            passed_boundary = true;
    }
    if (!passed_boundary && may_close_outer_element(tag))
        tracker->is_in_doubt = true;
}

bool tw_tracker_note(tw_tracker *tracker, const tw_token *tag, tw_state *state, tw_cdata *cdata)
{
    bool noted = true;
    tracker->tags++;
    if (tag->type == TW_TOKEN_START_TAG)
        noted = note_start_tag(tracker, tag, state);
    else if (tracker->open.count > 0)
        note_end_tag(tracker, tag);
    tracker->is_in_doubt &= tracker->open.count > 0;
    *cdata =
        tracker->is_in_doubt || current(tracker)->space == HTML ? TW_CDATA_NEVER : TW_CDATA_ALWAYS;
    return noted;
}
