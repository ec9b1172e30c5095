/* The order in which a browser draws declarative shadow roots: a host shows its shadow tree in
 * place of its children, and each `slot` there shows the children assigned to it.
 *
 * The reader follows the links of the tree. A detour sends it elsewhere when, among the children of
 * `parent`, it comes to `stop` or to their end. */
#ifndef TW_TEXT_SHADOW_H
#define TW_TEXT_SHADOW_H

#include "tree/view.h"

typedef struct tw_light_child {
    tw_node node;
    bool is_assigned;
    tw_string slot;
} tw_light_child;

typedef struct tw_detour {
    tw_node element; /* a host or a slot */
    tw_node parent;
    tw_node stop;
    tw_node shadow_root; /* a host's, until it has been entered */
    bool is_host;
    uint32_t scope;       /* 1 + the detour of the host whose shadow tree is being read, or 0 */
    uint32_t outer_scope; /* the same for a host's own children */
    size_t first;         /* a host's children, or the places in `by_slot` of a slot's */
    size_t next;
    size_t end;
} tw_detour;

/* Start from {0}. */
typedef struct tw_shadows {
    TW_ARRAY(tw_detour) detours;
    TW_ARRAY(tw_light_child) children; /* of the open hosts */
    TW_ARRAY(uint32_t) by_slot;        /* for each host, the order of its children by slot name */
    /* Those of the innermost detour, or 0. */
    tw_node parent;
    tw_node stop;
    uint32_t scope;
    bool in_unassigned; /* the node that it leads to is in no slot, so not drawn */
} tw_shadows;

/* Whether the node is a template that gives its parent a shadow root. */
bool tw_is_shadow_template(const tw_document *document, tw_node node);

/* These two return false if memory runs out. */

/* Takes over the children of the template's parent, from `first` on. */
bool tw_shadows_enter_host(tw_shadows *shadows, const tw_allocator *allocator,
                           const tw_document *document, tw_node template, tw_node first);

/* Starts a detour, unless nothing is assigned to the slot and so its own content shows. */
bool tw_shadows_enter_slot(tw_shadows *shadows, const tw_allocator *allocator,
                           const tw_document *document, tw_node slot);

/* Returns the node to read next, and sets `*parent` to its parent. When the detour is over, they
 * are TW_NO_NODE and the host or slot. */
tw_node tw_shadows_next(tw_shadows *shadows, const tw_document *document, tw_node *parent);

TW_INLINE void tw_shadows_clear(tw_shadows *shadows)
{
    shadows->detours.count = shadows->children.count = 0;
    shadows->parent = shadows->stop = shadows->scope = 0;
}

void tw_shadows_free(tw_shadows *shadows, const tw_allocator *allocator);

#endif
