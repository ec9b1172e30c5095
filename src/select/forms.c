/* The states that form controls have once a page has loaded, where one control affects another:
 * of several radio buttons or options marked as chosen, only the last is. */
#include "select/query.h"

/* The counters are grouped by form. This further group maps each id to its first element. */
#define IDS UINT32_MAX

typedef struct form_search {
    tw_query *query;
    const tw_document *document;
    uint32_t slot;
    tw_node root;
} form_search;

static tw_string value_of(const form_search *s, tw_node element, const char *name)
{
    return tw_view_get(s->document, element, tw_string_of(name));
}

static bool has(const form_search *s, tw_node element, const char *name)
{
    return value_of(s, element, name).data != NULL;
}

static bool has_html_tag(const form_search *s, tw_node node, tw_tag tag)
{
    return tw_view_is_html(s->document, node, tag);
}

static bool has_type(const form_search *s, tw_node element, const char *type)
{
    return tw_equal_ignoring_case(value_of(s, element, "type"), tw_string_of(type));
}

static void set_state(const form_search *s, tw_node element, unsigned state)
{
    tw_memo_set(s->query, s->slot, element, TW_FORM_COMPUTED | state);
}

static uint32_t *entry(const form_search *s, uint32_t group, tw_string name)
{
    uint32_t *value = tw_counter_for(&s->query->counters, s->query->allocator, group, name);
    if (!value)
        s->query->status = TW_NO_MEMORY;
    return value;
}

static bool may_continue(const form_search *s, tw_node node)
{
    s->query->steps++;
    return node && s->query->status == TW_OK;
}

/* ---- Options ---- */

typedef struct choice {
    tw_node last_selected;
    tw_node first_enabled;
} choice;

/* The next option or group that belongs to `owner`, from `node` on. */
static tw_node find_item(const form_search *s, tw_node node, tw_node owner)
{
    while (may_continue(s, node)) {
        if (has_html_tag(s, node, TW_TAG_OPTION) || has_html_tag(s, node, TW_TAG_OPTGROUP))
            return node;
        bool hides = has_html_tag(s, node, TW_TAG_SELECT) || has_html_tag(s, node, TW_TAG_DATALIST);
        node = hides ? tw_view_after_subtree(s->document, node, owner)
                     : tw_view_following(s->document, node, owner);
    }
    return TW_NO_NODE;
}

static tw_node first_item(const form_search *s, tw_node owner)
{
    return find_item(s, tw_view_first_child(s->document, owner), owner);
}

static tw_node next_item(const form_search *s, tw_node item, tw_node owner)
{
    return find_item(s, tw_view_after_subtree(s->document, item, owner), owner);
}

static void consider_option(const form_search *s, choice *c, tw_node option, bool in_disabled_group)
{
    set_state(s, option, 0);
    if (has(s, option, "selected"))
        c->last_selected = option;
    if (!c->first_enabled && !in_disabled_group && !has(s, option, "disabled"))
        c->first_enabled = option;
}

static void choose_option(const form_search *s, tw_node select)
{
    choice c = {0};
    for (tw_node item = first_item(s, select); item; item = next_item(s, item, select)) {
        if (has_html_tag(s, item, TW_TAG_OPTION)) {
            consider_option(s, &c, item, false);
            continue;
        }
        bool disabled = has(s, item, "disabled");
        for (tw_node inner = first_item(s, item); inner; inner = next_item(s, inner, item))
            if (has_html_tag(s, inner, TW_TAG_OPTION))
                consider_option(s, &c, inner, disabled);
    }
    bool is_list_box = tw_parse_count(value_of(s, select, "size"), 2) > 1; /* it needs no choice */
    if (c.last_selected)
        set_state(s, c.last_selected, TW_FORM_CHECKED);
    else if (c.first_enabled && !is_list_box)
        set_state(s, c.first_enabled, TW_FORM_CHECKED);
}

/* ---- Radio buttons and submit buttons ---- */

static bool is_radio(const form_search *s, tw_node node)
{
    return has_html_tag(s, node, TW_TAG_INPUT) && has_type(s, node, "radio");
}

static bool submits(const form_search *s, tw_node node)
{
    if (has_html_tag(s, node, TW_TAG_INPUT))
        return has_type(s, node, "submit") || has_type(s, node, "image");
    return has_html_tag(s, node, TW_TAG_BUTTON) && !has_type(s, node, "button") &&
           !has_type(s, node, "reset");
}

/* Old pages open a form between a table's rows. It is left empty in the tree, yet the parser gives
 * it the controls that follow. */
static bool owns_what_follows(const form_search *s, tw_node form)
{
    tw_node parent = tw_view_parent(s->document, form);
    return has_html_tag(s, parent, TW_TAG_TABLE) || has_html_tag(s, parent, TW_TAG_TBODY) ||
           has_html_tag(s, parent, TW_TAG_THEAD) || has_html_tag(s, parent, TW_TAG_TFOOT) ||
           has_html_tag(s, parent, TW_TAG_TR);
}

static tw_node named_form(const form_search *s, tw_string id)
{
    s->query->follows_form_ids = true;
    const uint32_t *named = id.len > 0 ? entry(s, IDS, id) : NULL;
    return named && has_html_tag(s, *named, TW_TAG_FORM) ? *named : TW_NO_NODE;
}

/* Stores in the memo each element's enclosing form, or for a control, its form owner. */
static void find_forms(const form_search *s)
{
    tw_node form_in_table = TW_NO_NODE;
    for (tw_node node = s->root; may_continue(s, node);
         node = tw_view_following(s->document, node, s->root)) {
        if (tw_view_type(s->document, node) != TW_NODE_ELEMENT)
            continue;
        tw_node form = tw_memo_get(s->query, s->slot, tw_view_parent(s->document, node));
        if (has_html_tag(s, node, TW_TAG_FORM)) {
            form = node;
            form_in_table = owns_what_follows(s, node) ? node : TW_NO_NODE;
        } else if (form_in_table && (is_radio(s, node) || submits(s, node))) {
            form = form_in_table;
        }
        tw_memo_set(s->query, s->slot, node, form);

        tw_string id = value_of(s, node, "id");
        uint32_t *first_with_id = id.len > 0 ? entry(s, IDS, id) : NULL;
        if (first_with_id && !*first_with_id)
            *first_with_id = node;
    }
}

/* The entry for the checked button of a radio button's group, or for the first submit button of a
 * form, which has the empty name. NULL if the control is in no such group. */
static uint32_t *group_of(const form_search *s, tw_node control)
{
    bool radio = is_radio(s, control);
    if (!radio && !submits(s, control))
        return NULL;
    tw_string form_id = value_of(s, control, "form");
    tw_node form = form_id.data ? named_form(s, form_id) : tw_memo_get(s->query, s->slot, control);
    tw_string name = radio ? value_of(s, control, "name") : TW_LITERAL("");
    return (radio ? name.len > 0 : form != TW_NO_NODE) ? entry(s, form, name) : NULL;
}

static unsigned own_state(const form_search *s, tw_node element)
{
    if (has_html_tag(s, element, TW_TAG_OPTION))
        return has(s, element, "selected") ? TW_FORM_CHECKED : 0;
    const uint32_t *group = group_of(s, element);
    if (!is_radio(s, element))
        return group && *group == element ? TW_FORM_DEFAULT_BUTTON : 0;
    tw_node checked = has(s, element, "checked") ? element : TW_NO_NODE;
    if (group)
        checked = *group;
    if (!checked)
        return TW_FORM_INDETERMINATE;
    return checked == element ? TW_FORM_CHECKED : 0;
}

void tw_compute_option_state(tw_query *query, uint32_t slot, tw_node option)
{
    const form_search s = {query, query->document, slot};
    set_state(&s, option, own_state(&s, option));
    tw_node select = option;
    while (may_continue(&s, select) && !has_html_tag(&s, select, TW_TAG_SELECT))
        select = tw_view_parent(s.document, select);
    if (select && !has(&s, select, "multiple"))
        choose_option(&s, select);
}

void tw_compute_form_states(tw_query *query, uint32_t slot, tw_node root)
{
    const tw_document *document = query->document;
    const form_search s = {query, document, slot, root};
    tw_counters_clear(&query->counters, query->allocator);
    find_forms(&s);
    for (tw_node node = root; may_continue(&s, node);
         node = tw_view_following(document, node, root)) {
        uint32_t *group = group_of(&s, node);
        if (group && (is_radio(&s, node) ? has(&s, node, "checked") : !*group))
            *group = node;
    }
    for (tw_node node = root; may_continue(&s, node);
         node = tw_view_following(document, node, root))
        if (tw_view_type(document, node) == TW_NODE_ELEMENT)
            set_state(&s, node, own_state(&s, node));
    for (tw_node node = root; may_continue(&s, node);
         node = tw_view_following(document, node, root))
        if (has_html_tag(&s, node, TW_TAG_SELECT) && !has(&s, node, "multiple"))
            choose_option(&s, node);
}
