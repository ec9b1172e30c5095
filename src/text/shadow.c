#include "text/shadow.h"

#include "base/search.h"
#include "base/sort.h"

bool tw_is_shadow_template(const tw_document *document, tw_node node)
{
    if (!tw_view_is_html(document, node, TW_TAG_TEMPLATE) ||
        !tw_is_listed(tw_view_get(document, node, TW_LITERAL("shadowrootmode")), "open closed"))
        return false;
    tw_node host = tw_view_parent(document, node);
    if (tw_view_type(document, host) != TW_NODE_ELEMENT ||
        tw_view_namespace(document, host) != TW_NS_HTML)
        return false;
    tw_string name = tw_view_name(document, host);
    return memchr(name.data, '-', name.len) ||
           tw_is_listed(name, "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header "
                              "main nav p section span");
}

static void note_innermost_detour(tw_shadows *shadows)
{
    size_t count = shadows->detours.count;
    tw_detour innermost = count > 0 ? shadows->detours.items[count - 1] : (tw_detour){0};
    shadows->parent = innermost.parent;
    shadows->stop = innermost.stop;
    shadows->scope = innermost.scope;
}

static bool start_detour(tw_shadows *shadows, const tw_allocator *allocator, tw_detour detour)
{
    bool pushed = TW_ARRAY_PUSH(allocator, &shadows->detours, detour);
    note_innermost_detour(shadows);
    return pushed;
}

static int compare_slot_names(tw_string a, tw_string b)
{
    if (a.len != b.len)
        return a.len < b.len ? -1 : 1;
    return a.len > 0 ? memcmp(a.data, b.data, a.len) : 0;
}

static bool precedes_by_slot(const void *context, uint32_t a, uint32_t b)
{
    const tw_light_child *children = context;
    int order = compare_slot_names(children[a].slot, children[b].slot);
    return order != 0 ? order < 0 : a < b;
}

static bool list_light_children(tw_shadows *shadows, const tw_allocator *allocator,
                                const tw_document *document, tw_node template, tw_node first)
{
    for (tw_node node = first; node; node = tw_view_next(document, node)) {
        tw_light_child child = {.node = node};
        if (tw_view_type(document, node) == TW_NODE_ELEMENT && node != template)
            child.slot = tw_view_get(document, node, TW_LITERAL("slot"));
        else if (tw_view_type(document, node) != TW_NODE_TEXT)
            continue;
        if (!TW_ARRAY_PUSH(allocator, &shadows->children, child))
            return false;
    }
    return true;
}

bool tw_shadows_enter_host(tw_shadows *shadows, const tw_allocator *allocator,
                           const tw_document *document, tw_node template, tw_node first)
{
    size_t start = shadows->by_slot.count = shadows->children.count;
    if (!list_light_children(shadows, allocator, document, template, first) ||
        !TW_ARRAY_RESERVE(allocator, &shadows->by_slot, shadows->children.count - start)) {
        shadows->children.count = start;
        return false;
    }
    size_t end = shadows->by_slot.count = shadows->children.count;
    if (end > start)
        tw_sort_indices(shadows->by_slot.items + start, end - start, precedes_by_slot,
                        shadows->children.items + start);

    tw_node host = tw_view_parent(document, template);
    return start_detour(shadows, allocator,
                        (tw_detour){.element = host,
                                    .parent = host,
                                    .stop = first,
                                    .shadow_root = tw_view_contents(document, template),
                                    .is_host = true,
                                    .scope = shadows->scope,
                                    .outer_scope = shadows->scope,
                                    .first = start,
                                    .next = start,
                                    .end = end});
}

static tw_light_child *child_by_slot(const tw_shadows *shadows, size_t first, size_t place)
{
    return &shadows->children.items[first + shadows->by_slot.items[place]];
}

bool tw_shadows_enter_slot(tw_shadows *shadows, const tw_allocator *allocator,
                           const tw_document *document, tw_node slot)
{
    if (shadows->scope == 0)
        return true;
    const tw_detour *host = &shadows->detours.items[shadows->scope - 1];
    tw_string name = tw_view_get(document, slot, TW_LITERAL("name"));
    size_t low = host->first;
    for (size_t high = host->end; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_slot_names(child_by_slot(shadows, host->first, middle)->slot, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    /* The first slot of a name takes all its children. */
    size_t end = low;
    for (; end < host->end; end++) {
        tw_light_child *child = child_by_slot(shadows, host->first, end);
        if (child->is_assigned || compare_slot_names(child->slot, name) != 0)
            break;
        child->is_assigned = true;
    }
    return end == low || start_detour(shadows, allocator,
                                      (tw_detour){.element = slot,
                                                  .parent = slot,
                                                  .stop = tw_view_first_child(document, slot),
                                                  .scope = host->outer_scope,
                                                  .first = host->first,
                                                  .next = low,
                                                  .end = end});
}

static tw_node next_light_child(const tw_shadows *shadows, tw_detour *detour)
{
    while (detour->next < detour->end) {
        size_t place = detour->next++;
        if (!detour->is_host)
            return child_by_slot(shadows, detour->first, place)->node;
        if (!shadows->children.items[place].is_assigned)
            return shadows->children.items[place].node;
    }
    return TW_NO_NODE;
}

tw_node tw_shadows_next(tw_shadows *shadows, const tw_document *document, tw_node *parent)
{
    tw_detour *detour = &shadows->detours.items[shadows->detours.count - 1];
    tw_node node = detour->shadow_root ? tw_view_first_child(document, detour->shadow_root) : 0;
    bool in_shadow_tree = node != TW_NO_NODE;
    detour->shadow_root = TW_NO_NODE;
    if (!in_shadow_tree)
        node = next_light_child(shadows, detour);
    if (detour->is_host)
        detour->scope = in_shadow_tree ? (uint32_t)shadows->detours.count : detour->outer_scope;
    shadows->in_unassigned = node && detour->is_host && !in_shadow_tree;
    detour->stop = in_shadow_tree ? TW_NO_NODE : tw_view_next(document, node);
    *parent = detour->parent = node ? tw_view_parent(document, node) : detour->element;
    if (!node && detour->is_host)
        shadows->children.count = detour->first;
    shadows->detours.count -= !node;
    note_innermost_detour(shadows);
    return node;
}

void tw_shadows_free(tw_shadows *shadows, const tw_allocator *allocator)
{
    tw_release(allocator, shadows->detours.items);
    tw_release(allocator, shadows->children.items);
    tw_release(allocator, shadows->by_slot.items);
}
