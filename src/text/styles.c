#include "text/styles.h"

/* ---- Reading a sheet ---- */

enum { MAX_STYLE_BLOCKS = 16 };

typedef struct style_block {
    tw_string selectors; /* its own, or those of the rule around it; NULL `data` if there is none */
    bool is_rule;
    bool in_doubt;  /* it may not apply, or its place in the cascade is unknown */
    bool is_nested; /* in another rule */
    bool is_animated;
    unsigned shown_inside; /* the properties by which a nested block shows something */
    tw_declared declared;
} style_block;

static void add_showing_rule(tw_styles *styles, tw_string selectors, tw_style_rule rule)
{
    rule.start = styles->selectors.len;
    rule.len = selectors.len;
    styles->selectors.allocator = styles->allocator;
    tw_put(&styles->selectors, selectors);
    if (styles->selectors.status != TW_OK ||
        !TW_ARRAY_PUSH(styles->allocator, &styles->unindexed, rule))
        styles->status = TW_NO_MEMORY;
}

/* What a nested block shows is taken to be shown by the blocks around it too, since its subject may
 * be theirs, as with "&.open". */
static void close_style_block(tw_styles *styles, const style_block *block, style_block *outer)
{
    for (tw_property property = TW_DISPLAY; property <= TW_VISIBILITY; property++) {
        uint8_t value = block->declared.values.of[property];
        bool hides = value == (property == TW_DISPLAY ? TW_DISPLAY_NONE : TW_INVISIBLE);
        bool shown_inside = block->shown_inside >> property & 1;
        bool important = block->declared.important[property];
        if (!block->selectors.data || (!block->declared.is_set[property] && !shown_inside))
            continue;
        tw_style_rule rule = {
            .order = styles->rule_count++, .property = (uint8_t)property, .important = important};
        if (!hides || shown_inside) {
            /* Among important declarations, one in a layer beats those outside. */
            rule.overrides_all = shown_inside || block->is_nested || (block->in_doubt && important);
            outer->shown_inside |= 1U << property;
            if (block->is_rule)
                add_showing_rule(styles, block->selectors, rule);
        } else if (!block->in_doubt && !block->is_animated &&
                   !tw_style_index_add(&styles->hiding, styles->allocator, block->selectors, &rule,
                                       true)) {
            styles->status = TW_NO_MEMORY;
        }
    }
}

/* Whether a media query list is one of `types` and nothing else. */
static bool is_media(tw_string media, const char *types)
{
    return tw_css_is_one_of(tw_css_keyword(media), types);
}

/* Passes over the block just opened, if nothing in it can matter. */
static bool skip_idle_block(tw_css_reader *reader, const tw_css_item *item)
{
    bool is_idle = item->kind == TW_CSS_AT_RULE &&
                   (tw_css_is_one_of(item->name, "font-face keyframes -webkit-keyframes page") ||
                    (tw_css_is_one_of(item->name, "media") && is_media(item->value, "print")));
    if (item->kind == TW_CSS_AT_RULE && !is_idle)
        return false;
    tw_css_reader after = *reader;
    tw_css_skip_block(&after);
    is_idle = is_idle || after.too_deep ||
              !tw_may_change_appearance(tw_between(reader->css, reader->at, after.at));
    if (is_idle)
        *reader = after;
    return is_idle;
}

static style_block open_style_block(const style_block *outer, const tw_css_item *item)
{
    bool is_rule = item->kind == TW_CSS_RULE;
    bool is_nested = outer->selectors.data != NULL;
    bool always_applies =
        is_rule || (tw_css_is_one_of(item->name, "media") && is_media(item->value, "all screen"));
    return (style_block){.selectors = is_rule ? item->value : outer->selectors,
                         .is_rule = is_rule,
                         .in_doubt = outer->in_doubt || is_nested || !always_applies,
                         .is_nested = is_nested};
}

static void read_sheet(tw_styles *styles, tw_string css, bool in_doubt)
{
    style_block blocks[MAX_STYLE_BLOCKS + 1];
    blocks[0] = (style_block){.in_doubt = in_doubt};
    style_block *block = blocks;
    tw_css_reader reader = {.css = css, .is_sheet = true};
    for (tw_css_item item; styles->status == TW_OK && tw_css_next_item(&reader, &item);) {
        if (item.kind == TW_CSS_DECLARATION) {
            tw_declare(&block->declared, &item);
            block->is_animated |=
                tw_css_is_one_of(item.name, "animation animation-name transition");
        } else if (item.kind == TW_CSS_BLOCK_END) {
            close_style_block(styles, block, block - 1);
            block--;
        } else if (reader.depth > MAX_STYLE_BLOCKS) {
            reader.too_deep = true;
            break;
        } else if (item.kind != TW_CSS_STATEMENT && !skip_idle_block(&reader, &item)) {
            block[1] = open_style_block(block, &item);
            block++;
        }
    }
    for (; block > blocks; block--)
        close_style_block(styles, block, block - 1);
    styles->is_unreadable |= reader.too_deep;
}

void tw_styles_add(tw_styles *styles, const tw_document *document, tw_node style)
{
    tw_string type = tw_view_get(document, style, TW_LITERAL("type"));
    tw_string media = tw_view_get(document, style, TW_LITERAL("media"));
    if ((type.len > 0 && !tw_is_listed(type, "text/css")) || is_media(media, "print"))
        return;
    /* A sheet with a title can be switched off, and one in `noscript` is for few readers. */
    bool in_doubt = (media.len > 0 && !is_media(media, "all screen")) ||
                    tw_view_get(document, style, TW_LITERAL("title")).len > 0 ||
                    tw_view_tag(document, tw_view_parent(document, style)) == TW_TAG_NOSCRIPT;
    for (tw_node node = tw_view_first_child(document, style); node;
         node = tw_view_next(document, node))
        if (tw_view_type(document, node) == TW_NODE_TEXT)
            read_sheet(styles, tw_view_data(document, node), in_doubt);
}

void tw_styles_add_all(tw_styles *styles, const tw_document *document)
{
    /* Counting is far quicker than walking, and lets the walk end with the head on most pages. */
    size_t left = 0;
    size_t count = tw_view_node_count(document);
    for (size_t i = 0; i < count; i++)
        left += tw_view_tag(document, (tw_node)i) == TW_TAG_STYLE;
    for (tw_node node = TW_ROOT; node && left > 0;
         node = tw_view_following(document, node, TW_ROOT)) {
        left -= tw_view_tag(document, node) == TW_TAG_STYLE;
        if (tw_view_is_html(document, node, TW_TAG_STYLE))
            tw_styles_add(styles, document, node);
    }
}

void tw_styles_free(tw_styles *styles)
{
    tw_style_index_free(&styles->hiding, styles->allocator);
    tw_style_index_free(&styles->showing, styles->allocator);
    tw_release(styles->allocator, styles->unindexed.items);
    tw_buffer_free(&styles->selectors);
    *styles = (tw_styles){.allocator = styles->allocator};
}

/* ---- Matching ---- */

enum { STYLE_STEPS_PER_ELEMENT = 1000, STYLE_BYTES_PER_STEP = 16 };

typedef struct style_search {
    tw_styles *styles;
    const tw_document *document;
    tw_node element;
    unsigned properties;
    size_t steps_left;
    const tw_style_selector *hiding; /* the one that matched */
} style_search;

static bool take_style_steps(style_search *search, size_t steps)
{
    search->steps_left -= tw_min(steps, search->steps_left);
    return search->steps_left > 0;
}

/* Takes the first word off a list. It is empty at the end. */
static tw_string take_class(tw_string *classes)
{
    size_t start = tw_skip_spaces(*classes, 0);
    size_t end = start;
    while (end < classes->len && !tw_is_space(classes->data[end]))
        end++;
    tw_string word = tw_between(*classes, start, end);
    *classes = tw_between(*classes, end, classes->len);
    return word;
}

static bool has_style_part(style_search *search, const tw_style_index *index, tw_node element,
                           tw_style_part part)
{
    const tw_document *document = search->document;
    tw_string name = tw_style_part_name(index, part);
    if (!take_style_steps(search, 1 + name.len / STYLE_BYTES_PER_STEP +
                                      tw_view_attribute_count(document, element) / 4))
        return false;
    if (part.kind == TW_PART_TYPE)
        return tw_equal_ignoring_case(tw_view_name(document, element), name);
    if (part.kind == TW_PART_ATTRIBUTE)
        return tw_view_get(document, element, name).data != NULL;
    if (part.kind == TW_PART_ID)
        return tw_equal(tw_view_get(document, element, TW_LITERAL("id")), name);
    tw_string classes = tw_view_get(document, element, TW_LITERAL("class"));
    if (take_style_steps(search, classes.len / STYLE_BYTES_PER_STEP))
        while (classes.len > 0)
            if (tw_equal(take_class(&classes), name))
                return true;
    return false;
}

/* The element's parent, if that is an element and there are steps left. */
static tw_node styled_parent(style_search *search, tw_node element)
{
    tw_node parent = tw_view_parent(search->document, element);
    return take_style_steps(search, 1) && tw_view_type(search->document, parent) == TW_NODE_ELEMENT
               ? parent
               : TW_NO_NODE;
}

/* Matches the parts before `*end`, back to a descendant combinator, on the element and its parents.
 * Returns the topmost of those and moves `*end`, or returns TW_NO_NODE. */
static tw_node match_child_chain(style_search *search, uint32_t first, uint32_t *end,
                                 tw_node element)
{
    const tw_style_index *index = &search->styles->hiding;
    uint32_t at = *end;
    for (; element && at > first && index->parts.items[at - 1].kind != TW_PART_DESCENDANT; at--) {
        tw_style_part part = index->parts.items[at - 1];
        /* The classes of `html`, such as "dark", are there for scripts to change. */
        bool is_switch =
            part.kind == TW_PART_CLASS && tw_view_tag(search->document, element) == TW_TAG_HTML;
        if (part.kind == TW_PART_CHILD)
            element = styled_parent(search, element);
        else if (is_switch || !has_style_part(search, index, element, part))
            return TW_NO_NODE;
    }
    if (element)
        *end = at;
    return element;
}

/* The nearest ancestor that fits a chain leaves the most for the chains before it. */
static bool surely_matches(style_search *search, const tw_style_selector *selector)
{
    uint32_t end = selector->end;
    tw_node top = match_child_chain(search, selector->first, &end, search->element);
    while (top && end > selector->first) {
        end--;
        tw_node ancestor = top;
        for (top = TW_NO_NODE; !top && (ancestor = styled_parent(search, ancestor));)
            top = match_child_chain(search, selector->first, &end, ancestor);
    }
    return top != TW_NO_NODE;
}

/* Whether each compound before the subject that has an id or class shares one with an ancestor. */
static bool ancestors_may_match(style_search *search, const tw_style_selector *selector)
{
    const tw_style_index *index = &search->styles->showing;
    bool is_named = false;
    bool is_found = false;
    for (uint32_t i = selector->first; i < selector->subject && take_style_steps(search, 1); i++) {
        tw_style_part part = index->parts.items[i];
        if (part.kind >= TW_PART_DESCENDANT) {
            if (is_named && !is_found)
                return false;
            is_named = is_found = false;
        } else if (part.kind == TW_PART_ID || part.kind == TW_PART_CLASS) {
            is_named = true;
            for (tw_node node = search->element; !is_found && (node = styled_parent(search, node));)
                is_found = has_style_part(search, index, node, part);
        }
    }
    return true;
}

/* The selector has been found under one of the element's own keys. */
static bool may_show_again(style_search *search, const tw_style_selector *selector)
{
    const tw_style_index *index = &search->styles->showing;
    if (selector->property != search->hiding->property ||
        selector->priority < search->hiding->priority)
        return false;
    bool has_subject = selector->subject < selector->end;
    if (has_subject && index->parts.items[selector->subject].kind == TW_PART_TYPE &&
        !has_style_part(search, index, search->element, index->parts.items[selector->subject]))
        return false;
    /* Where two rules speak of the same thing, what sets them apart is likely a script's doing. */
    return selector->is_named || selector->has_siblings ||
           (has_subject && !search->hiding->is_named) || ancestors_may_match(search, selector);
}

typedef bool selector_test(style_search *search, const tw_style_selector *selector);

static bool any_under_key(style_search *search, const tw_style_index *index, selector_test *test,
                          tw_style_part_kind kind, tw_string name)
{
    if (!index->key_lengths[kind])
        return false;
    for (uint32_t entry = tw_style_index_find(index, kind, name);
         entry && take_style_steps(search, 1); entry = index->entries.items[entry - 1].next)
        if (test(search, &index->selectors.items[index->entries.items[entry - 1].selector]))
            return true;
    return false;
}

/* Whether a selector that is filed under any of the element's names passes the test. */
static bool any_for_element(style_search *search, const tw_style_index *index, selector_test *test)
{
    const tw_document *document = search->document;
    tw_node element = search->element;
    for (uint32_t i = 0; i < tw_view_attribute_count(document, element); i++) {
        tw_string name = tw_view_attribute_name(document, element, i);
        tw_string value = tw_view_attribute_value(document, element, i);
        if (any_under_key(search, index, test, TW_PART_ATTRIBUTE, name) ||
            (tw_equal(name, TW_LITERAL("id")) &&
             any_under_key(search, index, test, TW_PART_ID, value)))
            return true;
        if (index->key_lengths[TW_PART_CLASS] && tw_equal(name, TW_LITERAL("class")))
            while (value.len > 0)
                if (any_under_key(search, index, test, TW_PART_CLASS, take_class(&value)))
                    return true;
    }
    return any_under_key(search, index, test, TW_PART_TYPE, tw_view_name(document, element)) ||
           any_under_key(search, index, test, TW_PART_ANY, TW_LITERAL(""));
}

/* Notes the winner among the hiding selectors. It returns false, so that all are tried. */
static bool note_hiding(style_search *search, const tw_style_selector *selector)
{
    if (search->properties >> selector->property & 1 &&
        (!search->hiding || selector->priority > search->hiding->priority) &&
        surely_matches(search, selector))
        search->hiding = selector;
    return false;
}

static void index_showing_rules(tw_styles *styles)
{
    for (size_t i = 0; i < styles->unindexed.count && styles->status == TW_OK; i++) {
        const tw_style_rule *rule = &styles->unindexed.items[i];
        tw_string selectors =
            tw_between(tw_buffer_string(&styles->selectors), rule->start, rule->start + rule->len);
        if (!tw_style_index_add(&styles->showing, styles->allocator, selectors, rule, false))
            styles->status = TW_NO_MEMORY;
    }
    styles->unindexed.count = styles->selectors.len = 0;
}

unsigned tw_styles_hide(tw_styles *styles, const tw_document *document, tw_node element,
                        unsigned properties)
{
    style_search search = {styles, document, element, properties, STYLE_STEPS_PER_ELEMENT, NULL};
    any_for_element(&search, &styles->hiding, note_hiding);
    tw_tag tag = tw_view_tag(document, element);
    /* A whole page is hidden only until its script has run. */
    if (!search.hiding || tag == TW_TAG_HTML || tag == TW_TAG_BODY)
        return 0;
    index_showing_rules(styles);
    search.steps_left = STYLE_STEPS_PER_ELEMENT;
    bool is_sure = styles->status == TW_OK &&
                   !any_for_element(&search, &styles->showing, may_show_again) &&
                   search.steps_left > 0;
    return is_sure ? 1U << search.hiding->property : 0;
}
