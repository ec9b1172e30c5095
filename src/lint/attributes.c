/* Traps in attributes: markup that parses, but not as its author meant.
 *
 * Few attributes are of interest, so the document's list of them is scanned without regard to
 * elements, and an element is looked up only when it is needed. */
#include "base/hash.h"
#include "lint/linter.h"

enum { CONDITION_REACH = 32, NODE_STRIDE = 32 };

typedef struct attribute_scan {
    tw_linter *linter;
    const tw_document *document;
    tw_node element;
    size_t next_markup;
} attribute_scan;

static tw_string scanned_attribute_name(const attribute_scan *scan,
                                        const tw_attribute_record *attribute)
{
    return tw_slice_string(scan->document, attribute->name);
}

static void leave_templates(tw_linter *linter, uint32_t offset)
{
    while (linter->templates.count > 0 &&
           tw_record(linter->document, linter->templates.items[linter->templates.count - 1])->end <=
               offset)
        linter->templates.count--;
}

/* Passes over nodes in strides. Elements are numbered in the order of their start tags. */
static void hurry_towards(attribute_scan *scan, uint32_t offset)
{
    for (size_t node = scan->element + NODE_STRIDE; node < scan->document->nodes.count; node++) {
        const tw_node_record *element = tw_record(scan->document, (tw_node)node);
        if (!(element->flags & TW_START_TAG_WRITTEN) &&
            node < scan->element + (size_t)2 * NODE_STRIDE)
            continue;
        if (!(element->flags & TW_START_TAG_WRITTEN) || element->start > offset)
            break;
        scan->element = (tw_node)node;
        node += NODE_STRIDE;
    }
}

/* The element of an attribute; NULL for those of a tag that was dropped. Ask in source order. */
static const tw_node_record *find_element(attribute_scan *scan,
                                          const tw_attribute_record *attribute)
{
    tw_linter *linter = scan->linter;
    if (!linter->pass.has_templates)
        hurry_towards(scan, attribute->name_start);
    for (; scan->element < scan->document->nodes.count; scan->element++) {
        const tw_node_record *element = tw_record(scan->document, scan->element);
        if (!(element->flags & TW_START_TAG_WRITTEN))
            continue;
        if (element->content_start > attribute->name_start) {
            leave_templates(linter, element->start);
            return element->start < attribute->name_start ? element : NULL;
        }
        if (tw_is_html(element, TW_TAG_TEMPLATE)) {
            leave_templates(linter, element->start);
            TW_LINT_PUSH(linter, &linter->templates, scan->element);
        }
    }
    return NULL;
}

/* ---- Boolean attributes ---- */

typedef struct attribute_group {
    const char *names;
    const char *elements; /* that have them; NULL for any */
} attribute_group;

static bool belongs_on(const attribute_group *group, tw_tag tag)
{
    return !group->elements || tw_is_listed(tw_tag_name(tag), group->elements);
}

/* On other elements a plug-in or a script may read the value. */
static const attribute_group booleans[] = {
    {"autofocus hidden inert itemscope", NULL},
    {"disabled", "button fieldset input link optgroup option select textarea"},
    {"checked multiple readonly required formnovalidate alpha", "button input select textarea"},
    {"selected", "option"},
    {"autoplay controls loop muted playsinline", "audio video"},
    {"async defer nomodule", "script"},
    {"open", "details dialog"},
    {"allowfullscreen", "iframe"},
    {"default", "track"},
    {"ismap", "img"},
    {"novalidate", "form"},
    {"reversed", "ol"},
    {"nowrap", "td th"},
    {"noshade", "hr"},
    {"noresize", "frame"},
    {"shadowrootclonable shadowrootdelegatesfocus shadowrootserializable", "template"},
};

static const attribute_group *find_boolean(tw_string name)
{
    /* These are what is most often 0, and ruling them out first is measurably quicker. */
    if (tw_is_listed(name, "border cellpadding cellspacing tabindex value frameborder"))
        return NULL;
    for (size_t i = 0; i < TW_COUNT_OF(booleans); i++)
        if (tw_is_listed(name, booleans[i].names))
            return &booleans[i];
    return NULL;
}

/* Whether the attribute may be an id, false, or cut. It has no branches to mispredict. */
TW_INLINE bool is_of_interest(const char *source, const tw_attribute_record *attribute)
{
    /* For the first character of a false-looking value, a bit for each length that it can have. */
    static const uint16_t false_lengths[128] = {
        ['0'] = 1 << 1, ['f'] = 1 << 5, ['n'] = 1 << 2 | 1 << 4, ['o'] = 1 << 3, ['u'] = 1 << 9};
    /* The byte at the start of even an empty value lies within the tag. */
    unsigned lengths = false_lengths[(source[attribute->value_start] | ' ') & 0x7F];
    size_t len = tw_min(attribute->value_end - attribute->value_start, 15);
    return (lengths >> len & 1) | (attribute->quote == TW_QUOTE_UNQUOTED) |
           (attribute->name_end - attribute->name_start == strlen("id"));
}

static void check_boolean(attribute_scan *scan, const tw_attribute_record *attribute)
{
    if (!tw_is_listed(tw_slice_string(scan->document, attribute->value),
                      "0 false no none null off undefined"))
        return;
    const attribute_group *boolean = find_boolean(scanned_attribute_name(scan, attribute));
    const tw_node_record *element = boolean ? find_element(scan, attribute) : NULL;
    if (!element || !tw_is_standard_tag(scan->linter, element->tag) ||
        element->tag == TW_TAG_EMBED || !belongs_on(boolean, element->tag))
        return;
    uint32_t end = attribute->value_end + (attribute->quote != TW_QUOTE_UNQUOTED);
    tw_lint_report_at(scan->linter, TW_RULE_FALSE_BOOLEAN_ATTRIBUTE,
                      (tw_range){attribute->name_start, end});
}

/* ---- Values cut at a space ---- */

/* Minifiers write an empty value as none, as do frameworks and people. */
static const attribute_group may_be_empty[] = {
    {"accesskey amp autocapitalize autocorrect class contenteditable dir draggable id itemprop "
     "lang nonce part popover role slot spellcheck style tabindex title translate",
     NULL},
    {"accept alt autocomplete capture cols form list max maxlength min minlength name pattern "
     "placeholder popovertarget rows size src step switch type value webkitdirectory wrap",
     "button fieldset input meter option output progress select textarea"},
    {"name", "iframe object"},
    {"allow alt border credentialless crossorigin decoding height integrity ismap loading media "
     "mozallowfullscreen poster preload referrerpolicy sandbox seamless sizes src srcdoc "
     "srcset type usemap webkitallowfullscreen width",
     "audio canvas embed iframe img object script source track video"},
    {"alt as crossorigin download href hreflang integrity media name ping referrerpolicy rel sizes "
     "target type",
     "a area base link"},
    {"action autocomplete enctype method name target", "form"},
    {"content name value", "li meta param"},
    {"border compact height width", "dl ol table td th ul"},
    {"for label", "label optgroup option output"},
    {"media scoped type", "style"},
};

/* Whether a name, as written, reads as an attribute of the element and not as one more word. */
static bool may_stand_alone(const tw_linter *linter, tw_tag tag, tw_string name)
{
    static const char *const prefixes[] = {"data-", "aria-", "v-", "x-", "ng-", "hx-", "astro-"};
    for (size_t i = 0; i < TW_COUNT_OF(prefixes); i++)
        if (tw_stands_at(name, 0, prefixes[i]))
            return true;
    if (tw_is_one_of(name.data[0], "_#:@*[(<|.\"'"))
        return true;
    bool takes_any = !tw_is_standard_tag(linter, tag);
    const attribute_group *boolean = find_boolean(name);
    if (boolean && (takes_any || belongs_on(boolean, tag)))
        return true;
    bool is_capitalized = tw_is_upper(name.data[0]) && !tw_is_upper(name.data[name.len - 1]);
    for (size_t i = 0; i < TW_COUNT_OF(may_be_empty) && !is_capitalized; i++)
        if (tw_is_listed(name, may_be_empty[i].names) &&
            (takes_any || belongs_on(&may_be_empty[i], tag)))
            return true;
    return false;
}

/* The other faults of the tag are likely to be in the rest of the value. */
static void explain_tag(attribute_scan *scan, const tw_node_record *element)
{
    tw_linter *linter = scan->linter;
    for (; scan->next_markup < linter->markup.count; scan->next_markup++) {
        tw_markup *markup = &linter->markup.items[scan->next_markup];
        if (markup->span.start > element->start)
            break;
        markup->explained |= markup->span.start == element->start;
    }
}

static void check_cut_value(attribute_scan *scan, const tw_attribute_record *first)
{
    tw_linter *linter = scan->linter;
    const tw_attribute_record *next = first + 1;
    const tw_node_record *element = find_element(scan, first);
    tw_range rest = {next->name_start, next->name_end};
    if (!element || rest.start < first->value_end || rest.start >= element->content_start)
        return;
    bool takes_words =
        tw_is_listed(scanned_attribute_name(scan, first), "class style title aria-label") ||
        (tw_is_standard_tag(linter, element->tag) &&
         tw_is_listed(scanned_attribute_name(scan, first),
                      "alt content face href label name placeholder rel src "
                      "summary value onclick onchange onload"));
    if (!takes_words ||
        may_stand_alone(linter, element->tag,
                        tw_between(linter->pass.text, rest.start, rest.end)) ||
        tw_lint_is_printed(linter, rest) ||
        !linter->options.enabled[TW_RULE_UNQUOTED_VALUE_WITH_SPACE])
        return;
    tw_lint_report(linter, (tw_lint_record){.rule = TW_RULE_UNQUOTED_VALUE_WITH_SPACE,
                                            .offset = rest.start,
                                            .span = rest,
                                            .related = {first->value_start, first->value_end}});
    explain_tag(scan, element);
}

/* ---- Ids ---- */

static bool is_condition(tw_string attribute_name)
{
    return tw_stands_at(attribute_name, 0, "v-") &&
           tw_is_listed(attribute_name, "v-if v-else-if v-else");
}

/* Where in the source the innermost element starts that Vue may leave out; otherwise 0. */
static uint32_t find_condition(attribute_scan *scan, const tw_attribute_record *attribute)
{
    const tw_node_record *element = find_element(scan, attribute);
    for (size_t up = 0; element && element->type == TW_NODE_ELEMENT && up < CONDITION_REACH; up++) {
        const tw_attribute_record *attributes = tw_attributes(scan->document, element);
        for (size_t i = 0; i < tw_min(element->attribute_count, CONDITION_REACH); i++)
            if (is_condition(scanned_attribute_name(scan, &attributes[i])))
                return tw_lint_origin(scan->linter, element->start);
        element = tw_record(scan->document, element->parent);
    }
    return 0;
}

/* The contents of each `template` have ids of their own. */
static uint32_t find_id_scope(attribute_scan *scan, const tw_attribute_record *attribute)
{
    tw_linter *linter = scan->linter;
    if (!linter->pass.has_templates || !find_element(scan, attribute) ||
        linter->templates.count == 0)
        return 0;
    tw_node innermost = linter->templates.items[linter->templates.count - 1];
    return tw_lint_origin(linter, tw_record(scan->document, innermost)->start) + 1;
}

static tw_string id_text(const tw_linter *linter, tw_lint_id id)
{
    return tw_between(linter->source, id.value.start, id.value.end);
}

/* The ids are kept from pass to pass, so the one met first may be the later in the source. */
static void report_duplicate_id(tw_linter *linter, tw_range a, tw_range b)
{
    tw_range later = a.start > b.start ? a : b;
    tw_lint_keep(linter, (tw_lint_record){.rule = TW_RULE_DUPLICATE_ID,
                                          .offset = later.start,
                                          .span = later,
                                          .related = a.start > b.start ? b : a});
}

static void check_id(attribute_scan *scan, const tw_attribute_record *attribute)
{
    tw_linter *linter = scan->linter;
    tw_lint_id id = {
        tw_lint_origin_of(linter, (tw_range){attribute->value_start, attribute->value_end}),
        find_id_scope(scan, attribute)};
    if (tw_is_empty(id.value) || tw_template_overlaps(&linter->outline, tw_span_of(id.value)))
        return;
    uint32_t hash = (uint32_t)tw_hash((uintptr_t)linter + id.scope, id_text(linter, id));
    uint32_t probes = 0;
    for (uint32_t found; (found = tw_hash_index_next(&linter->id_index, hash, &probes));) {
        tw_lint_id *first = &linter->ids.items[found - 1];
        if (first->scope != id.scope || !tw_equal(id_text(linter, *first), id_text(linter, id)))
            continue;
        /* One finding tells of all its uses. */
        if (first->value.start == id.value.start || first->is_told)
            return;
        if (tw_template_renders_both(&linter->outline, first->value.start, id.value.start) &&
            find_condition(scan, attribute) <= first->value.start) {
            first->is_told = true;
            report_duplicate_id(linter, first->value, id.value);
        } else {
            *first = id;
        }
        return;
    }
    if (linter->outline.tags.count > 0)
        id.is_told = tw_lint_id_in_loop(linter, id.value);
    if (TW_LINT_PUSH(linter, &linter->ids, id))
        tw_lint_allocated(linter, tw_hash_index_add(&linter->id_index, linter->allocator, hash,
                                                    (uint32_t)linter->ids.count));
}

void tw_lint_attributes(tw_linter *linter)
{
    const tw_document *document = linter->document;
    attribute_scan scan = {linter, document};
    linter->templates.count = 0;
    const char *source = document->bases[0];
    const tw_attribute_record *attributes = document->attributes.items;
    size_t count = document->attributes.count;
    uint32_t reached = 0;
    for (size_t i = 0; i < count; i++) {
        const tw_attribute_record *attribute = &attributes[i];
        if (TW_LIKELY(!is_of_interest(source, attribute)) || attribute->name_start <= reached)
            continue; /* the second is a copy, or spare room */
        reached = attribute->name_start;
        if (tw_equal(scanned_attribute_name(&scan, attribute), TW_LITERAL("id")))
            check_id(&scan, attribute);
        else
            check_boolean(&scan, attribute);
        if (TW_UNLIKELY(attribute->quote == TW_QUOTE_UNQUOTED) && i + 1 < count &&
            attribute[1].quote == TW_QUOTE_NO_VALUE)
            check_cut_value(&scan, attribute);
    }
}
