/* The grammar of Selectors Level 4, apart from pseudo-classes. */
#include "select/parser.h"

#include "base/buffer.h"
#include "base/search.h"
#include "tokenizer/tags.h"

/* Parsing recurses once per nested list, and matching once per compound, so these bound the stack.
 */
enum { MAX_NESTING = 32, MAX_HEIGHT = 256, MAX_SELECTOR_BYTES = 1 << 24 };

/* HTML, "Case-sensitivity of selectors": attributes whose values ignore ASCII case. */
static const char caseless_attributes[] =
    "accept accept-charset align alink axis bgcolor charset checked clear codetype color compact "
    "declare defer dir direction disabled enctype face frame hreflang http-equiv lang language "
    "link media method multiple nohref noresize noshade nowrap readonly rel rev rules scope "
    "scrolling selected shape target text type valign valuetype vlink";

static bool add_slot(tw_selector_parser *p, bool uses_scope)
{
    tw_selector *selector = p->selector;
    return tw_css_allocated(
        p, TW_ARRAY_PUSH(selector->arena.allocator, &selector->slots, (tw_slot_info){uses_scope}));
}

bool tw_css_add_test(tw_selector_parser *p, tw_test test)
{
    test.slot = (uint32_t)p->selector->slots.count;
    bool needs_slot = test.kind == TW_TEST_POSITION || test.kind == TW_TEST_INHERITED ||
                      test.kind == TW_TEST_FORM_STATE || test.kind == TW_TEST_CONTAINS;
    p->scope_count += test.kind == TW_TEST_SCOPE;
    test.uses_scope |= test.kind == TW_TEST_SCOPE;
    bool needs_two = test.kind == TW_TEST_POSITION || test.kind == TW_TEST_INHERITED;
    return (!needs_slot || add_slot(p, test.uses_scope)) &&
           (!needs_two || add_slot(p, test.uses_scope)) &&
           tw_css_allocated(p, TW_ARRAY_PUSH(p->selector->arena.allocator, &p->tests, test));
}

static bool at_namespace_bar(const tw_selector_parser *p, size_t ahead)
{
    int after = tw_css_peek(p, ahead + 1);
    return tw_css_peek(p, ahead) == '|' && after != '=' && after != '|';
}

/* Consumes the prefix that stands for any namespace. */
static bool accept_any_namespace(tw_selector_parser *p)
{
    bool is_next = tw_css_peek(p, 0) == '*' && at_namespace_bar(p, 1);
    p->at += is_next ? 2 : 0;
    return is_next;
}

static bool fail_on_prefix(tw_selector_parser *p, size_t offset)
{
    return tw_css_fail(p, offset, "no namespace prefix is declared; write *| for any namespace");
}

/* Gives the name in lower case, once any renaming has seen its capitals. */
static bool read_type_name(tw_selector_parser *p, tw_string *name, const char *missing)
{
    if (!tw_css_identifier(p, name, missing))
        return false;
    char *bytes = (char *)name->data; /* a copy in the selector's arena */
    bool is_capitalized = tw_is_upper(bytes[0]);
    p->has_capitalized_type |= is_capitalized;
    if (is_capitalized && p->rename_type)
        p->rename_type(p->rename_context, bytes, name->len);
    for (size_t i = 0; i < name->len; i++)
        bytes[i] = tw_to_lower(bytes[i]);
    return true;
}

/* A name or `*`, if one is next. In a definition it means an HTML element unless it has svg|. */
static bool read_type(tw_selector_parser *p, tw_compound *compound)
{
    const char *expected = "expected an element name or * after |";
    bool any_namespace = accept_any_namespace(p);
    if (!any_namespace && at_namespace_bar(p, 0)) {
        p->at++; /* no namespace, and every element has one */
        if (!tw_css_add_test(p, (tw_test){.kind = TW_TEST_NEVER}))
            return false;
    } else if (!any_namespace && !tw_css_at_identifier(p) && tw_css_peek(p, 0) != '*') {
        return true;
    }
    tw_test in_namespace = {.kind = TW_TEST_NAMESPACE, .name_space = TW_NS_HTML};
    size_t start = p->at;
    tw_string name = {0};
    if (!tw_css_accept(p, '*') && !read_type_name(p, &name, expected))
        return false;
    if (at_namespace_bar(p, 0)) {
        if (!p->in_definition)
            return fail_on_prefix(p, start);
        p->at++;
        in_namespace.name_space = TW_NS_SVG;
        if (!tw_css_lower_identifier(p, &name, expected))
            return false;
    }
    if (p->in_definition && !tw_css_add_test(p, in_namespace))
        return false;
    if (name.len == 0)
        return true;
    compound->tag = tw_tag_lookup(name);
    return compound->tag != TW_TAG_UNKNOWN ||
           tw_css_add_test(p, (tw_test){.kind = TW_TEST_NAME, .name = name});
}

static bool add_attribute_test(tw_selector_parser *p, tw_attribute_test test)
{
    bool has_space = false;
    for (size_t i = 0; i < test.value.len; i++)
        has_space |= tw_is_space(test.value.data[i]);
    bool allows_empty = test.operation == TW_OPERATOR_PRESENT ||
                        test.operation == TW_OPERATOR_EQUALS || test.operation == TW_OPERATOR_DASH;
    if ((test.value.len == 0 && !allows_empty) || (has_space && test.operation == TW_OPERATOR_WORD))
        return tw_css_add_test(p, (tw_test){.kind = TW_TEST_NEVER});

    for (size_t i = 0; i < test.name.len; i++)
        test.name_word = test.name_word >> 8 | (uint64_t)(unsigned char)test.name.data[i] << 56;
    test.max_extra_len = test.operation == TW_OPERATOR_EQUALS ? 0 : SIZE_MAX / 2;
    if (test.operation == TW_OPERATOR_SUBSTRING &&
        !(tw_css_needle(p, test.value, TW_NEEDLE_EXACT, &test.exact) &&
          tw_css_needle(p, test.value, TW_NEEDLE_LOWER_CASE, &test.lower_case)))
        return false;
    return tw_css_add_test(p, (tw_test){.kind = TW_TEST_ATTRIBUTE, .attribute = test});
}

static bool read_id_or_class(tw_selector_parser *p)
{
    bool is_id = p->text.data[p->at++] == '#';
    tw_attribute_test test = {.name = is_id ? TW_LITERAL("id") : TW_LITERAL("class"),
                              .operation = is_id ? TW_OPERATOR_EQUALS : TW_OPERATOR_WORD,
                              .case_rule = TW_IGNORE_CASE_IN_QUIRKS};
    const char *missing = is_id ? "expected an id after #" : "expected a class name after the dot";
    if (tw_is_digit(tw_css_peek(p, 0)))
        missing = is_id ? "an id cannot begin with a digit here; write [id=\"...\"]"
                        : "a class name cannot begin with a digit here; write [class~=\"...\"]";
    return tw_css_identifier(p, &test.value, missing) && add_attribute_test(p, test);
}

static tw_operator read_operator(tw_selector_parser *p)
{
    static const char signs[] = "~|^$*"; /* in the order of tw_operator */
    if (tw_css_accept(p, '='))
        return TW_OPERATOR_EQUALS;
    const char *sign = memchr(signs, tw_css_peek(p, 0), strlen(signs));
    if (!sign || tw_css_peek(p, 1) != '=')
        return TW_OPERATOR_PRESENT;
    p->at += 2;
    return (tw_operator)(TW_OPERATOR_WORD + (sign - signs));
}

static bool read_value_and_flag(tw_selector_parser *p, tw_attribute_test *test)
{
    tw_css_skip_space(p);
    if (!tw_css_identifier_or_string(p, &test->value,
                                     "expected a value; quote it unless it is a plain name"))
        return false;
    test->case_rule = tw_is_listed(test->name, caseless_attributes) ? TW_IGNORE_CASE_IN_HTML
                                                                    : TW_IGNORE_CASE_NEVER;
    tw_css_skip_space(p);
    if (!tw_css_at_identifier(p))
        return true;

    const char *expected = "expected ] or the flag i or s; quote a value that has spaces";
    size_t start = p->at;
    tw_string flag;
    if (!tw_css_lower_identifier(p, &flag, expected))
        return false;
    if (!tw_string_is(flag, "i") && !tw_string_is(flag, "s"))
        return tw_css_fail(p, start, expected);
    test->case_rule = flag.data[0] == 'i' ? TW_IGNORE_CASE_ALWAYS : TW_IGNORE_CASE_NEVER;
    tw_css_skip_space(p);
    return true;
}

static bool read_attribute(tw_selector_parser *p)
{
    size_t bracket = p->at++;
    tw_css_skip_space(p);
    tw_attribute_test test = {.any_namespace = accept_any_namespace(p)};
    if (!test.any_namespace && at_namespace_bar(p, 0))
        p->at++;
    size_t name_start = p->at;
    if (!tw_css_lower_identifier(p, &test.name, "expected an attribute name"))
        return false;
    if (at_namespace_bar(p, 0))
        return fail_on_prefix(p, name_start);
    tw_css_skip_space(p);
    test.operation = read_operator(p);
    if (test.operation != TW_OPERATOR_PRESENT && !read_value_and_flag(p, &test))
        return false;

    if (tw_css_accept(p, ']'))
        return add_attribute_test(p, test);
    if (tw_css_peek(p, 0) == TW_END_OF_SELECTOR)
        return tw_css_fail(p, bracket, "this [ is never closed");
    if (test.operation != TW_OPERATOR_PRESENT)
        return tw_css_fail(p, p->at, "expected ]; quote the value unless it is a plain name");
    if (tw_css_peek(p, 0) == ':')
        return tw_css_fail(p, p->at, "write a colon in a name as \\:, or xlink:href as *|href");
    return tw_css_fail(p, p->at, "expected ] or one of = ~= |= ^= $= *=");
}

static bool at_pseudo_element(const tw_selector_parser *p)
{
    return p->takes_pseudo_elements && p->nesting == 1 && tw_css_peek(p, 0) == ':' &&
           tw_css_peek(p, 1) == ':';
}

static bool read_simple_selectors(tw_selector_parser *p, tw_compound *compound)
{
    size_t start = p->at;
    for (bool ok = read_type(p, compound); ok;) {
        tw_css_skip_comments(p);
        int c = tw_css_peek(p, 0);
        if (at_pseudo_element(p))
            return true;
        if (p->at == start && tw_css_peek(p, c == '.' ? 1 : 0) == '/')
            return tw_css_fail(p, p->at, "expected a CSS selector, not XPath");
        if (c == '#' || c == '.')
            ok = read_id_or_class(p);
        else if (c == '[')
            ok = read_attribute(p);
        else if (c == ':')
            ok = tw_css_pseudo_class(p);
        else if (p->at > start)
            return true;
        else
            return tw_css_fail(p, p->at, "expected a selector, such as p, .class, #id or [name]");
    }
    return false;
}

/* A chain of compounds being read. */
typedef struct chain {
    tw_compound *first;
    tw_compound *last;
    size_t length;
    size_t scopes_before; /* the parser's `scope_count` when the chain began */
    tw_selected selects;
    tw_string attribute;
} chain;

/* Moves the tests from `first_test` on into a copy of `model`, at the end of the chain. */
static bool add_compound(tw_selector_parser *p, chain *to, tw_compound model, size_t first_test)
{
    tw_selector *selector = p->selector;
    tw_test *tests =
        tw_arena_allocate(&selector->arena, (p->tests.count - first_test) * sizeof *tests);
    tw_compound *compound = tw_arena_copy(&selector->arena, &model, sizeof model);
    if (!tests || !compound)
        return tw_css_allocated(p, false);

    for (unsigned kind = 0; kind < TW_TEST_KIND_COUNT; kind++) {
        if (kind == TW_TEST_FIRST_CONTEXTUAL)
            compound->local_count = compound->test_count;
        for (size_t i = first_test; i < p->tests.count; i++)
            if (p->tests.items[i].kind == kind)
                tests[compound->test_count++] = p->tests.items[i];
    }
    p->tests.count = first_test;
    compound->tests = tests;
    compound->index = (uint32_t)selector->compounds.count;
    compound->slot = (uint32_t)selector->slots.count;
    compound->previous = to->last;
    if (to->last)
        to->last->next = compound;
    else
        to->first = compound;
    to->last = compound;

    /* The second slot depends on the compounds still to come: see mark_forward_slots(). */
    return add_slot(p, p->scope_count > to->scopes_before) && add_slot(p, false) &&
           tw_css_allocated(
               p, TW_ARRAY_PUSH(selector->arena.allocator, &selector->compounds, compound));
}

static bool compound_uses_scope(const tw_compound *compound)
{
    for (size_t i = 0; i < compound->test_count; i++)
        if (compound->tests[i].uses_scope)
            return true;
    return false;
}

static void mark_forward_slots(tw_selector *selector, const tw_compound *last)
{
    bool uses_scope = false;
    for (const tw_compound *compound = last; compound; compound = compound->previous) {
        uses_scope |= compound_uses_scope(compound);
        selector->slots.items[compound->slot + 1].uses_scope = uses_scope;
    }
}

static bool accept_combinator(tw_selector_parser *p, tw_combinator *out)
{
    if (tw_css_accept(p, '>'))
        *out = TW_COMBINATOR_CHILD;
    else if (tw_css_accept(p, '+'))
        *out = TW_COMBINATOR_NEXT_SIBLING;
    else if (tw_css_accept(p, '~'))
        *out = TW_COMBINATOR_LATER_SIBLING;
    else
        return false;
    tw_css_skip_space(p);
    return true;
}

static bool at_end_of_alternative(const tw_selector_parser *p)
{
    int c = tw_css_peek(p, 0);
    return c == ',' || c == ')' || c == TW_END_OF_SELECTOR;
}

static bool fail_on_limit(tw_selector_parser *p, const char *message)
{
    tw_css_fail(p, p->at, message);
    p->status = TW_LIMIT;
    p->is_fatal = true;
    return false;
}

/* Reads Scrapy's ::text or ::attr(name), which must end the alternative. */
static bool read_pseudo_element(tw_selector_parser *p, chain *out)
{
    const char *expected = "expected ::text or ::attr(name), the only pseudo-elements here";
    size_t start = p->at;
    tw_string name;
    p->at += 2;
    if (!tw_css_lower_identifier(p, &name, expected))
        return false;
    out->selects = tw_string_is(name, "text") ? TW_SELECTS_TEXT : TW_SELECTS_ATTRIBUTE;
    if (out->selects == TW_SELECTS_ATTRIBUTE) {
        if (!tw_string_is(name, "attr") || !tw_css_accept(p, '('))
            return tw_css_fail(p, start, expected);
        tw_css_skip_space(p);
        if (!tw_css_identifier_or_string(p, &out->attribute, "expected an attribute name"))
            return false;
        tw_css_skip_space(p);
        if (!tw_css_accept(p, ')'))
            return tw_css_fail(p, p->at, "expected ); write a colon in a name as \\:");
    }
    p->selector->has_pseudo_elements = true;
    tw_css_skip_space(p);
    return at_end_of_alternative(p) || tw_css_fail(p, p->at, "nothing can follow a pseudo-element");
}

static bool read_chain(tw_selector_parser *p, tw_list_kind kind, chain *out)
{
    size_t first_test = p->tests.count;
    tw_combinator combinator = TW_COMBINATOR_DESCENDANT;
    bool may_lead = kind == TW_LIST_HAS || kind == TW_LIST_RELATIVE;
    bool leads = may_lead && accept_combinator(p, &combinator);
    if (kind == TW_LIST_RELATIVE &&
        (leads || (p->anchor_all && !tw_stands_at(p->text, p->at, ":scope"))) &&
        !(tw_css_add_test(p, (tw_test){.kind = TW_TEST_SCOPE}) &&
          add_compound(p, out, (tw_compound){0}, first_test)))
        return false;

    for (;;) {
        tw_compound compound = {.combinator = combinator};
        if (!read_simple_selectors(p, &compound) || !add_compound(p, out, compound, first_test))
            return false;
        if (++out->length + p->height > MAX_HEIGHT && !p->in_definition)
            return fail_on_limit(p, "more than 256 selectors are chained");

        if (at_pseudo_element(p))
            return read_pseudo_element(p, out);
        bool spaced = tw_css_skip_space(p);
        if (at_end_of_alternative(p))
            return true;
        if (tw_css_peek(p, 0) == '|' && tw_css_peek(p, 1) == '|')
            return tw_css_fail(p, p->at, "the column combinator || is not supported");
        combinator = TW_COMBINATOR_DESCENDANT;
        if (!accept_combinator(p, &combinator) && !spaced)
            return tw_css_fail(p, p->at, "unexpected character; in a name, write \\ before it");
    }
}

/* Drops the alternative that failed, and restores the state from before it. */
static bool forgive(tw_selector_parser *p, const tw_selector_parser *before,
                    const tw_selector *selector_before)
{
    if (p->is_fatal)
        return false;
    if (!p->dropped_error.message)
        p->dropped_error = p->error;
    p->status = TW_OK;
    p->tests.count = before->tests.count;
    p->scope_count = before->scope_count;
    p->nesting = before->nesting;
    p->selector->compounds.count = selector_before->compounds.count;
    p->selector->slots.count = selector_before->slots.count;
    p->selector->looks_ahead = selector_before->looks_ahead;
    tw_css_skip_alternative(p, before->at);
    return true;
}

/* Appends the chain, as far as `last`, to the list that ends at `*tail`. */
static bool add_alternative(tw_selector_parser *p, const tw_complex ***tail, const chain *read,
                            const tw_compound *last)
{
    tw_complex *complex = tw_arena_allocate(&p->selector->arena, sizeof *complex);
    if (complex) {
        *complex = (tw_complex){read->first, last, NULL, read->selects, read->attribute};
        **tail = complex;
        *tail = &complex->next;
    }
    return tw_css_allocated(p, complex != NULL);
}

bool tw_css_list(tw_selector_parser *p, tw_list_kind kind, const tw_complex **out)
{
    if (p->nesting > MAX_NESTING && !p->in_definition)
        return fail_on_limit(p, "parentheses are nested more than 32 deep");
    p->nesting++;
    size_t highest = p->height;
    *out = NULL;
    do {
        tw_css_skip_space(p);
        p->height = 0;
        const tw_selector_parser before = *p;
        const tw_selector selector_before = *p->selector;
        chain read = {.scopes_before = p->scope_count};
        if (!read_chain(p, kind, &read)) {
            if (kind != TW_LIST_FORGIVING || !forgive(p, &before, &selector_before))
                return false;
            continue;
        }
        highest = tw_max(highest, read.length + p->height);
        mark_forward_slots(p->selector, read.last);
        if (!add_alternative(p, &out, &read, read.last))
            return false;
        /* "a ::text" is "a *::text, a::text". */
        if (read.selects && read.last->previous && tw_compound_is_universal(read.last) &&
            read.last->combinator == TW_COMBINATOR_DESCENDANT &&
            !add_alternative(p, &out, &read, read.last->previous))
            return false;
    } while (tw_css_accept(p, ','));
    p->height = highest;
    p->nesting--;
    return true;
}

/* Taking the first candidate at each step gives the first match in document order, except where a
 * descendant step leads to another kind: a later candidate, nested in the first, may do better. */
static bool can_follow_from_scope(const tw_selector_parser *p)
{
    const tw_complex *list = p->selector->list;
    if (list->next || p->scope_count != 1 || !tw_compound_is_bare_scope(list->first) ||
        !list->first->next)
        return false;
    for (const tw_compound *step = list->first->next; step->next; step = step->next)
        if (step->combinator == TW_COMBINATOR_DESCENDANT &&
            step->next->combinator != TW_COMBINATOR_DESCENDANT)
            return false;
    return true;
}

static bool has_test(const tw_compound *compound, tw_test_kind kind)
{
    for (size_t i = 0; i < compound->test_count; i++)
        if (compound->tests[i].kind == kind)
            return true;
    return false;
}

/* Works out which tags can match, and where matches can lie relative to the scope. */
static void summarize(const tw_selector_parser *p, bool relative)
{
    tw_selector *selector = p->selector;
    size_t for_any_tag = TW_CANNOT_MATCH;
    for (const tw_complex *complex = selector->list; complex; complex = complex->next) {
        tw_tag tag = complex->last->tag;
        tw_tag_match match = has_test(complex->last, TW_TEST_ATTRIBUTE)
                                 ? TW_MAY_MATCH_WITH_ATTRIBUTES
                                 : TW_MAY_MATCH;
        selector->tag_filter[tag] = (uint8_t)tw_max(selector->tag_filter[tag], match);
        if (tag == TW_TAG_UNKNOWN && !has_test(complex->last, TW_TEST_NAME))
            for_any_tag = tw_max(for_any_tag, match);
        const tw_compound *second = complex->first->next;
        if (relative && has_test(complex->first, TW_TEST_SCOPE)) {
            selector->reaches_scope |= !second;
            selector->reaches_siblings |= second && tw_combinator_is_sibling(second->combinator);
        }
    }
    for (size_t tag = 0; tag < TW_TAG_COUNT; tag++)
        selector->tag_filter[tag] = (uint8_t)tw_max(selector->tag_filter[tag], for_any_tag);
    selector->slots.items[0].uses_scope = p->scope_count > 0;
    tw_find_dependencies(selector);
    selector->follows_from_scope =
        can_follow_from_scope(p) &&
        (relative || !tw_combinator_is_sibling(selector->list->first->next->combinator));
}

static bool read_selector(tw_selector_parser *p, bool relative)
{
    if (p->text.len > MAX_SELECTOR_BYTES)
        return fail_on_limit(p, "the selector is longer than 16 MiB");
    if (!add_slot(p, false) ||
        !tw_css_list(p, relative ? TW_LIST_RELATIVE : TW_LIST_PLAIN, &p->selector->list))
        return false;
    if (p->at < p->text.len)
        return tw_css_fail(p, p->at, "this ) closes nothing");
    summarize(p, relative);
    return true;
}

static bool keep_source(tw_selector_parser *p, const tw_selector_options *options)
{
    if (!p->has_capitalized_type)
        return true;
    tw_selector *selector = p->selector;
    selector->options = *options;
    selector->source.data = tw_arena_copy(&selector->arena, p->text.data, p->text.len);
    selector->source.len = p->text.len;
    return tw_css_allocated(p, selector->source.data != NULL);
}

/* `p` has only its text, `anchor_all` and renaming set. */
static tw_status compile(tw_selector_parser p, const tw_selector_options *options,
                         tw_selector **out, tw_selector_error *error)
{
    const tw_allocator *allocator = options->allocator;
    p.word.allocator = allocator;
    p.takes_pseudo_elements = options->pseudo_elements;
    p.selector = tw_allocate_zeroed(allocator, 1, sizeof *p.selector);
    if (p.selector)
        p.selector->arena.allocator = allocator;
    if (!tw_css_allocated(&p, p.selector != NULL) || !read_selector(&p, options->relative) ||
        !keep_source(&p, options)) {
        tw_selector_free(p.selector);
        p.selector = NULL;
    }
    tw_release(allocator, p.tests.items);
    tw_buffer_free(&p.word);
    *out = p.selector;
    if (error)
        *error = p.selector ? p.dropped_error : p.error;
    return p.status;
}

static bool leads_to_siblings(const tw_selector *selector)
{
    for (const tw_complex *complex = selector->list; complex; complex = complex->next)
        if (has_test(complex->first, TW_TEST_SCOPE) && complex->first->next &&
            tw_combinator_is_sibling(complex->first->next->combinator))
            return true;
    return false;
}

static tw_status compile_anchored_as_needed(tw_selector_parser p, tw_selector_options own,
                                            tw_selector **out, tw_selector_error *error)
{
    const tw_selector_options *options = &own;
    tw_status status = compile(p, options, out, error);
    if (own.relative_if_needed && !own.relative &&
        (*out ? leads_to_siblings(*out) : status == TW_INVALID_ARGUMENT)) {
        own.relative = true;
        tw_selector_free(*out);
        status = compile(p, options, out, error);
    }
    const tw_selector *selector = *out;
    if (!selector || !selector->list->next ||
        !(selector->reaches_siblings || selector->reaches_scope))
        return status;
    /* In "+ dd, b" the search leaves the scope, but must not match a `b` outside it. */
    tw_selector_free(*out);
    p.anchor_all = true;
    return compile(p, options, out, error);
}

tw_status tw_selector_compile(const char *text, size_t len, const tw_selector_options *given,
                              tw_selector **out, tw_selector_error *error)
{
    tw_selector_parser p = {.text = {len > 0 ? text : "", len}};
    return compile_anchored_as_needed(p, given ? *given : (tw_selector_options){0}, out, error);
}

tw_status tw_selector_rename_types(const tw_selector *selector, tw_rename_type_fn *rename_type,
                                   void *context, const tw_allocator *allocator, tw_selector **out)
{
    *out = NULL;
    if (!selector->source.data)
        return TW_OK;
    tw_selector_parser p = {
        .text = selector->source, .rename_type = rename_type, .rename_context = context};
    tw_selector_options options = selector->options;
    options.allocator = allocator;
    return compile_anchored_as_needed(p, options, out, NULL);
}

void tw_selector_free(tw_selector *selector)
{
    if (!selector)
        return;
    const tw_allocator *allocator = selector->arena.allocator;
    tw_release(allocator, (void *)selector->compounds.items);
    tw_release(allocator, selector->slots.items);
    tw_arena_free(&selector->arena);
    tw_release(allocator, selector);
}

bool tw_selector_looks_ahead(const tw_selector *selector, tw_selector_error *reason)
{
    if (reason)
        *reason = selector->looks_ahead;
    return selector->looks_ahead.message != NULL;
}

bool tw_selector_has_pseudo_elements(const tw_selector *selector)
{
    return selector->has_pseudo_elements;
}
