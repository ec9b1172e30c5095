#include "edits.h"

#include "base/buffer.h"
#include "tagwise/serialize.h"
#include "tree/view.h"

/* Copies can double the tree, so they stop at this size. */
enum { MOST_NODES = 2000 };

typedef struct editor {
    tw_document *document;
    random_source *random;
    tw_buffer wanted; /* a copy of the string last picked, which an edit may move */
} editor;

/* Any node that was ever made, or none. */
static tw_node pick_node(editor *e)
{
    return (tw_node)random_below(e->random, e->document->nodes.count);
}

static const char *pick_name(editor *e)
{
    static const char *const names[] = {"a",    "template", "x-Y",        "script", "br", "viewbox",
                                        "html", "noscript", "xlink:href", "a b",    ""};
    return RANDOM_ITEM(e->random, names);
}

static tw_string pick_string(editor *e)
{
    tw_node node = pick_node(e);
    tw_string strings[] = {tw_node_data(e->document, node), tw_node_name(e->document, node),
                           tw_element_attribute(e->document, node, 0).value,
                           TW_LITERAL("<a>&\"\xC2\xA0-->")};
    tw_string string = RANDOM_ITEM(e->random, strings);
    e->wanted.len = 0;
    tw_put(&e->wanted, string);
    return string;
}

static bool succeeded(tw_status status)
{
    assert_true(status == TW_OK || status == TW_INVALID_ARGUMENT);
    return status == TW_OK;
}

static void insert_somewhere(editor *e, tw_node node)
{
    tw_document *d = e->document;
    tw_node before = pick_node(e);
    tw_node parent = before % 2 ? tw_node_parent(d, before) : pick_node(e);
    before = before % 4 ? before : TW_NO_NODE;
    tw_node old_parent = tw_node_parent(d, node);
    if (!succeeded(tw_node_insert(d, parent, node, before))) {
        assert_int_equal(tw_node_parent(d, node), old_parent);
    } else if (tw_node_type(d, node) == TW_NODE_FRAGMENT) {
        assert_int_equal(tw_node_first_child(d, node), TW_NO_NODE);
    } else {
        tw_node contents = tw_template_contents(d, parent);
        assert_int_equal(tw_node_parent(d, node), contents ? contents : parent);
        assert_true(node == before || tw_node_next_sibling(d, node) == before);
    }
}

static void make_node(editor *e)
{
    tw_document *d = e->document;
    tw_node node = TW_NO_NODE;
    tw_string data = pick_string(e);
    size_t kind = random_below(e->random, 5);
    if (kind == 0 && d->nodes.count < MOST_NODES)
        succeeded(tw_node_copy(d, d, pick_node(e), &node));
    else if (kind <= 1)
        succeeded(tw_element_new(d, (tw_namespace)(data.len % TW_NS_XLINK), pick_name(e), &node));
    else if (succeeded(kind == 2   ? tw_text_new(d, data, &node)
                       : kind == 3 ? tw_comment_new(d, data, &node)
                                   : tw_processing_instruction_new(d, pick_name(e), data, &node)))
        assert_same_bytes(tw_node_data(d, node), e->wanted);
    insert_somewhere(e, node);
}

static void change_attribute(editor *e, tw_node node)
{
    tw_document *d = e->document;
    const char *name = pick_name(e);
    size_t count = tw_element_attribute_count(d, node);
    bool had_it = tw_element_get(d, node, name).data != NULL;
    if (random_below(e->random, 3) == 0) {
        assert_int_equal(tw_element_unset(d, node, name), had_it);
        assert_null(tw_element_get(d, node, name).data);
        count -= had_it;
    } else if (succeeded(tw_element_set(d, node, name, pick_string(e)))) {
        assert_same_bytes(tw_element_get(d, node, name), e->wanted);
        count += !had_it;
    }
    assert_int_equal(tw_element_attribute_count(d, node), count);
}

/* The attributes of all elements but one, which an edit of that one must leave alone. */
static void list_other_attributes(const tw_document *d, tw_node edited, tw_buffer *out)
{
    for (tw_node node = 0; node < d->nodes.count; node++) {
        for (size_t i = 0; node != edited && i < tw_element_attribute_count(d, node); i++) {
            tw_put(out, tw_element_attribute(d, node, i).name);
            tw_put(out, tw_element_attribute(d, node, i).value);
        }
    }
}

static void edit_once(editor *e)
{
    tw_document *d = e->document;
    tw_node node = pick_node(e);
    tw_buffer before = {0}, after = {0};
    switch (random_below(e->random, 6)) {
    case 0:
        make_node(e);
        break;
    case 1:
        insert_somewhere(e, node);
        break;
    case 2:
        tw_node_remove(d, node);
        assert_int_equal(tw_node_parent(d, node), TW_NO_NODE);
        break;
    case 3:
        if (succeeded(tw_node_set_data(d, node, pick_string(e))))
            assert_same_bytes(tw_node_data(d, node), e->wanted);
        break;
    default:
        list_other_attributes(d, node, &before);
        change_attribute(e, node);
        list_other_attributes(d, node, &after);
        assert_same_bytes(after, before);
    }
    tw_buffer_free(&before);
    tw_buffer_free(&after);
}

static void check_copy(const tw_document *document)
{
    tw_document *other = tw_document_new(NULL);
    tw_node root = tw_document_root(document);
    tw_node copy;
    assert_int_equal(tw_node_copy(other, document, root, &copy), TW_OK);
    tw_buffer ours = {0}, theirs = {0};
    assert_int_equal(tw_node_outer_html(document, root, &ours), TW_OK);
    assert_int_equal(tw_node_inner_html(other, copy, &theirs), TW_OK);
    assert_int_equal(tw_node_dump(document, root, &ours), TW_OK);
    assert_int_equal(tw_node_dump(other, copy, &theirs), TW_OK);
    assert_same_bytes(theirs, ours);
    tw_buffer_free(&ours);
    tw_buffer_free(&theirs);
    tw_document_free(other);
}

void check_random_edits(tw_document *document, random_source *random, size_t count)
{
    editor e = {document, random};
    for (; count > 0; count--)
        edit_once(&e);
    tw_buffer_free(&e.wanted);
    assert_well_linked(document);
    check_copy(document);
}
