/* Pseudo-classes. Most that HTML defines are written here as selectors, so that both matchers get
 * them from a few primitives. */
#include "select/parser.h"

typedef enum form {
    PRIMITIVE,  /* one test of `kind`, with `detail` */
    DEFINITION, /* the selector in `text` */
    FUNCTION,   /* as PRIMITIVE, with an argument in parentheses */
    REFUSED     /* valid or well known, but not supported; `text` says what to do */
} form;

enum { FROM_END = 1, OF_TYPE = 2 };

typedef struct pseudo_class {
    const char *name; /* with a leading dash, for definitions only */
    form form;
    tw_test_kind kind;
    unsigned detail;
    const char *text;
    const char *looks_ahead; /* why a start tag cannot decide it, or NULL */
} pseudo_class;

#define LATER(name) .looks_ahead = ":" name " depends on what follows the start tag"
#define NO_VALIDATION "form validation is not supported"
#define NO_POSITION "this is jQuery's, not CSS; try :nth-child(), :first-child or :last-child"
#define NO_PSEUDO_ELEMENT "pseudo-elements are not part of the document; select their element"

static const pseudo_class pseudo_classes[] = {
    {"is", FUNCTION, .kind = TW_TEST_IS},
    {"where", FUNCTION, .kind = TW_TEST_IS},
    {"not", FUNCTION, .kind = TW_TEST_NOT},
    {"has", FUNCTION, TW_TEST_HAS, LATER("has()")},
    {"contains", FUNCTION, TW_TEST_CONTAINS, LATER("contains()")},
    {"lang", FUNCTION, TW_TEST_INHERITED, .detail = TW_INHERIT_LANGUAGE},
    {"dir", FUNCTION, TW_TEST_NEVER, LATER("dir()")},
    {"-right-to-left", PRIMITIVE, TW_TEST_INHERITED, .detail = TW_INHERIT_RIGHT_TO_LEFT},
    {"root", PRIMITIVE, .kind = TW_TEST_ROOT},
    {"scope", PRIMITIVE, .kind = TW_TEST_SCOPE},
    {"defined", PRIMITIVE, .kind = TW_TEST_DEFINED},
    {"empty", PRIMITIVE, TW_TEST_EMPTY, LATER("empty")},

    {"nth-child", FUNCTION, .kind = TW_TEST_POSITION},
    {"nth-of-type", FUNCTION, TW_TEST_POSITION, .detail = OF_TYPE},
    {"nth-last-child", FUNCTION, TW_TEST_POSITION, FROM_END, LATER("nth-last-child()")},
    {"nth-last-of-type", FUNCTION, TW_TEST_POSITION, FROM_END | OF_TYPE,
     LATER("nth-last-of-type()")},
    {"first-child", PRIMITIVE, .kind = TW_TEST_POSITION},
    {"first-of-type", PRIMITIVE, TW_TEST_POSITION, .detail = OF_TYPE},
    {"last-child", PRIMITIVE, TW_TEST_POSITION, FROM_END, LATER("last-child")},
    {"last-of-type", PRIMITIVE, TW_TEST_POSITION, FROM_END | OF_TYPE, LATER("last-of-type")},
    {"only-child", DEFINITION, .text = ":first-child:last-child", LATER("only-child")},
    {"only-of-type", DEFINITION, .text = ":first-of-type:last-of-type", LATER("only-of-type")},

    {"any-link", DEFINITION, .text = "a[href], area[href], svg|a[*|href]"},
    {"link", DEFINITION, .text = ":any-link"},
    {"open", DEFINITION, .text = "details[open], dialog[open]"},

    {"-control", DEFINITION, .text = "button, input, select, textarea, fieldset"},
    {"-in-disabled-fieldset", DEFINITION,
     .text = "fieldset[disabled] > :not(legend:first-of-type),"
             "fieldset[disabled] > :not(legend:first-of-type) *"},
    {"-disabled-control", DEFINITION, .text = ":-control:is([disabled], :-in-disabled-fieldset)"},
    {"-disabled-group", PRIMITIVE, TW_TEST_INHERITED, .detail = TW_INHERIT_DISABLED_GROUP},
    {"-outside-select", PRIMITIVE, TW_TEST_INHERITED, .detail = TW_INHERIT_OUTSIDE_SELECT},
    {"disabled", DEFINITION,
     .text = ":-disabled-control, optgroup[disabled], option[disabled], :-disabled-group > option,"
             "select:-disabled-control :is(optgroup, option):not(:-outside-select > *)"},
    {"enabled", DEFINITION, .text = ":is(:-control, optgroup, option):not(:disabled)"},

    {"-chosen", PRIMITIVE, TW_TEST_FORM_STATE, .detail = TW_FORM_CHECKED},
    {"-undecided", PRIMITIVE, TW_TEST_FORM_STATE, .detail = TW_FORM_INDETERMINATE},
    {"-default-button", PRIMITIVE, TW_TEST_FORM_STATE, .detail = TW_FORM_DEFAULT_BUTTON},
    {"checked", DEFINITION,
     .text = "input[type=checkbox][checked], :is(input[type=radio][checked], option):-chosen",
     LATER("checked")},
    {"indeterminate", DEFINITION, .text = "input[type=radio]:-undecided, progress:not([value])",
     LATER("indeterminate")},
    {"default", DEFINITION,
     .text = "input[checked]:is([type=checkbox], [type=radio]), option[selected],"
             ":is(button, input):-default-button",
     LATER("default")},

    /* An unknown type means text, so text inputs are defined by exclusion. */
    {"-fillable-input", DEFINITION,
     .text = "input:not([type=hidden], [type=range], [type=color], [type=submit], [type=image],"
             "[type=reset], [type=button])"},
    {"-typed-input", DEFINITION,
     .text = ":-fillable-input:not([type=checkbox], [type=radio], [type=file])"},
    {"-text-input", DEFINITION,
     .text = ":-typed-input:not([type=date], [type=month], [type=week], [type=time],"
             "[type=datetime-local])"},
    {"-editable", PRIMITIVE, TW_TEST_INHERITED, .detail = TW_INHERIT_EDITABLE},
    {"required", DEFINITION, .text = "[required]:is(:-fillable-input, select, textarea)"},
    {"optional", DEFINITION, .text = ":is(button, input, select, textarea):not(:required)"},
    {"read-write", DEFINITION,
     .text = ":is(:-typed-input, textarea):not([readonly], :-disabled-control),"
             "*:-editable:not(input, textarea)"},
    {"read-only", DEFINITION, .text = "*:not(:read-write)"},
    {"placeholder-shown", DEFINITION,
     .text = "input[placeholder]:-text-input:is(:not([value]), [value='']),"
             "textarea[placeholder]:empty",
     LATER("placeholder-shown")},

    /* Nobody points at, focuses, visits or plays anything in a static document. */
    {"active", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"autofill", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"focus", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"focus-visible", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"focus-within", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"fullscreen", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"host", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"hover", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"modal", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"picture-in-picture", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"playing", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"popover-open", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"target", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"user-invalid", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"user-valid", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"visited", PRIMITIVE, .kind = TW_TEST_NEVER},
    {"paused", DEFINITION, .text = "audio, video"},

    {"valid", REFUSED, .text = NO_VALIDATION},
    {"invalid", REFUSED, .text = NO_VALIDATION},
    {"in-range", REFUSED, .text = NO_VALIDATION},
    {"out-of-range", REFUSED, .text = NO_VALIDATION},
    {"eq", REFUSED, .text = NO_POSITION},
    {"first", REFUSED, .text = NO_POSITION},
    {"last", REFUSED, .text = NO_POSITION},
    {"before", REFUSED, .text = NO_PSEUDO_ELEMENT},
    {"after", REFUSED, .text = NO_PSEUDO_ELEMENT},
    {"first-line", REFUSED, .text = NO_PSEUDO_ELEMENT},
    {"first-letter", REFUSED, .text = NO_PSEUDO_ELEMENT},
};

static const pseudo_class *find_pseudo_class(const tw_selector_parser *p, tw_string name)
{
    if (name.data[0] == '-' && !p->in_definition)
        return NULL;
    for (size_t i = 0; i < TW_COUNT_OF(pseudo_classes); i++)
        if (tw_string_is(name, pseudo_classes[i].name))
            return &pseudo_classes[i];
    return NULL;
}

static bool read_definition(tw_selector_parser *p, const char *definition, tw_test *test)
{
    const tw_selector_parser outer = *p;
    p->text = tw_string_of(definition);
    p->at = 0;
    p->in_definition = true;
    test->kind = TW_TEST_IS;
    bool ok = tw_css_list(p, TW_LIST_PLAIN, &test->list);
    p->text = outer.text;
    p->at = outer.at;
    p->in_definition = outer.in_definition;
    p->height = outer.height; /* a definition does not count towards the caller's limit */
    return ok;
}

static bool read_position(tw_selector_parser *p, tw_position_test *position)
{
    position->offset = 0;
    if (!tw_css_step_and_offset(p, position))
        return false;
    tw_css_skip_space(p);
    if (position->of_type || !tw_css_at_identifier(p))
        return true;

    const char *expected = "expected ) or \"of\" and a selector";
    size_t start = p->at;
    tw_string word;
    if (!tw_css_lower_identifier(p, &word, expected))
        return false;
    if (!tw_string_is(word, "of"))
        return tw_css_fail(p, start, expected);
    return tw_css_list(p, TW_LIST_PLAIN, &position->of);
}

/* The ranges are kept as one string, with NUL between them, which no CSS string can hold. */
static bool read_language_ranges(tw_selector_parser *p, tw_string *out)
{
    tw_buffer ranges = {.allocator = p->selector->arena.allocator};
    bool ok;
    do {
        tw_css_skip_space(p);
        tw_string range;
        ok = tw_css_identifier_or_string(p, &range, "expected a language, such as en or \"*-CH\"");
        if (ok) {
            tw_buffer_append(&ranges, range.data, range.len);
            tw_buffer_append(&ranges, "", 1);
        }
        tw_css_skip_space(p);
    } while (ok && tw_css_accept(p, ','));
    *out = (tw_string){tw_arena_copy(&p->selector->arena, ranges.data, ranges.len), ranges.len};
    ok = ok && tw_css_allocated(p, out->data && ranges.status == TW_OK);
    tw_buffer_free(&ranges);
    return ok;
}

/* Any other word is valid, and never matches. */
static bool read_direction(tw_selector_parser *p, tw_test *test)
{
    tw_string word;
    if (!tw_css_lower_identifier(p, &word, "expected ltr or rtl"))
        return false;
    if (tw_string_is(word, "ltr"))
        return read_definition(p, ":not(:-right-to-left)", test);
    return !tw_string_is(word, "rtl") || read_definition(p, ":-right-to-left", test);
}

static bool read_argument(tw_selector_parser *p, size_t colon, tw_test *test)
{
    switch (test->kind) {
    case TW_TEST_IS:
        return tw_css_list(p, p->in_definition ? TW_LIST_PLAIN : TW_LIST_FORGIVING, &test->list);
    case TW_TEST_NOT:
        return tw_css_list(p, TW_LIST_PLAIN, &test->list);
    case TW_TEST_HAS: {
        if (p->in_has)
            return tw_css_fail(p, colon, ":has() cannot stand inside :has()");
        p->in_has = true;
        bool ok = tw_css_list(p, TW_LIST_HAS, &test->list);
        p->in_has = false;
        return ok;
    }
    case TW_TEST_NEVER:
        return read_direction(p, test);
    case TW_TEST_POSITION:
        return read_position(p, &test->position);
    case TW_TEST_INHERITED:
        return read_language_ranges(p, &test->inherited.language_ranges);
    default: {
        tw_string text;
        return tw_css_identifier_or_string(p, &text, "expected the text to look for, in quotes") &&
               tw_css_needle(p, text, TW_NEEDLE_COLLAPSED, &test->needle);
    }
    }
}

static bool read_parentheses(tw_selector_parser *p, size_t colon, tw_test *test)
{
    size_t parenthesis = p->at;
    if (!tw_css_accept(p, '('))
        return tw_css_fail(p, p->at, "expected ( and an argument");
    size_t scopes_before = p->scope_count;
    tw_css_skip_space(p);
    if (!read_argument(p, colon, test))
        return false;
    test->uses_scope = p->scope_count > scopes_before;
    tw_css_skip_space(p);
    if (tw_css_peek(p, 0) == TW_END_OF_SELECTOR)
        return tw_css_fail(p, parenthesis, "this ( is never closed");
    return tw_css_accept(p, ')') ||
           tw_css_fail(p, p->at,
                       test->kind == TW_TEST_CONTAINS ? "expected ); put the text in quotes"
                                                      : "expected )");
}

bool tw_css_pseudo_class(tw_selector_parser *p)
{
    size_t colon = p->at++;
    if (tw_css_peek(p, 0) == ':')
        return tw_css_fail(p, colon, NO_PSEUDO_ELEMENT);
    tw_string name;
    if (!tw_css_lower_identifier(p, &name, "expected a pseudo-class after the colon"))
        return false;
    const pseudo_class *pseudo = find_pseudo_class(p, name);
    if (!pseudo)
        return tw_css_fail(p, colon, "unknown pseudo-class; in a name, write a colon as \\:");
    if (pseudo->form == REFUSED) {
        p->is_fatal = true; /* a browser might match it, so dropping it could lose matches */
        return tw_css_fail(p, colon, pseudo->text);
    }
    if (pseudo->form != FUNCTION && tw_css_peek(p, 0) == '(')
        return tw_css_fail(p, p->at, "this pseudo-class takes no argument");
    if (pseudo->looks_ahead && !p->selector->looks_ahead.message)
        p->selector->looks_ahead = (tw_selector_error){colon, pseudo->looks_ahead};

    tw_test test = {.kind = pseudo->kind};
    if (test.kind == TW_TEST_FORM_STATE)
        test.form_state = pseudo->detail;
    if (test.kind == TW_TEST_INHERITED)
        test.inherited = (tw_inherited_test){.property = pseudo->detail};
    if (test.kind == TW_TEST_POSITION)
        test.position = (tw_position_test){.offset = 1,
                                           .from_end = pseudo->detail & FROM_END,
                                           .of_type = pseudo->detail & OF_TYPE};
    if (pseudo->form == DEFINITION && !read_definition(p, pseudo->text, &test))
        return false;
    if (pseudo->form == FUNCTION && !read_parentheses(p, colon, &test))
        return false;
    return tw_css_add_test(p, test);
}
