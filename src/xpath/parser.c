/* XPath's grammar, by recursive descent. It also works out each part's type and what it depends on,
 * and rewrites `//` into one pass where it can.
 *
 * After a fault the parser jumps to the end of the text and builds on a spare record, so that only
 * the first fault is told and no caller has to check. */
#include "base/search.h"
#include "base/utf8.h"
#include "xpath/evaluator.h"

enum { MAX_XPATH_DEPTH = 200 };

enum {
    XPATH_ATTRIBUTES = 1 << TW_NODE_NONE,
    XPATH_ELEMENTS = 1 << TW_NODE_ELEMENT,
    XPATH_PARENTS = XPATH_ELEMENTS | 1 << TW_NODE_DOCUMENT | 1 << TW_NODE_FRAGMENT,
    XPATH_ALL_NODES = 0xFF & ~(1 << TW_NODE_DOCTYPE) /* XPath's tree has no doctype */
};

typedef struct xpath_parser {
    tw_string text;
    size_t at; /* never at whitespace */
    size_t nesting;
    const tw_xpath_options *options;
    tw_xpath *xpath;
    tw_status status;
    tw_selector_error error;
    tw_expr spare_expr;
} xpath_parser;

static tw_expr *parse_xpath_expr(xpath_parser *p);

static void reject_xpath(xpath_parser *p, tw_status status, size_t offset, const char *message)
{
    if (p->status == TW_OK) {
        p->status = status;
        p->error = (tw_selector_error){offset, message};
    }
    p->at = p->text.len;
}

static void xpath_syntax_error(xpath_parser *p, size_t offset, const char *message)
{
    reject_xpath(p, TW_INVALID_ARGUMENT, offset, message);
}

/* A copy of `size` bytes in the expression's memory, or NULL after a fault. */
static void *copy_into_xpath(xpath_parser *p, const void *bytes, size_t size)
{
    void *copy = p->status == TW_OK ? tw_arena_copy(&p->xpath->arena, bytes, size) : NULL;
    if (!copy)
        reject_xpath(p, TW_NO_MEMORY, p->at, tw_status_message(TW_NO_MEMORY));
    return copy;
}

static tw_string keep_xpath_string(xpath_parser *p, tw_string text, bool in_lower_case)
{
    char *copy = text.len > 0 ? copy_into_xpath(p, text.data, text.len) : NULL;
    for (size_t i = 0; copy && in_lower_case && i < text.len; i++)
        copy[i] = tw_to_lower(copy[i]);
    return copy ? (tw_string){copy, text.len} : TW_LITERAL("");
}

/* ---- Tokens ---- */

static char peek_xpath(const xpath_parser *p)
{
    return tw_byte_at(p->text, p->at);
}

static void skip_xpath(xpath_parser *p, size_t len)
{
    p->at = tw_skip_spaces(p->text, tw_min(p->at + len, p->text.len));
}

static bool accept_xpath(xpath_parser *p, const char *token)
{
    bool is_there = tw_has_at(p->text, p->at, tw_string_of(token));
    skip_xpath(p, is_there ? strlen(token) : 0);
    return is_there;
}

static void expect_xpath(xpath_parser *p, const char *token, const char *message)
{
    if (!accept_xpath(p, token))
        xpath_syntax_error(p, p->at, message);
}

/* Where a name without a colon ends. Punctuation such as curly quotes and no-break spaces, which
 * comes with pasted text, is in no XML name. */
static size_t end_of_xpath_name(tw_string text, size_t start)
{
    size_t at = start;
    while (at < text.len) {
        tw_utf8_char c = tw_utf8_decode(text.data + at, text.len - at);
        char byte = text.data[at];
        bool is_letter = c.valid && c.code_point >= 0xC0 &&
                         (c.code_point < 0x2000 || c.code_point >= 0x2070) &&
                         c.code_point != 0x3000;
        if (!is_letter && !tw_is_alpha(byte) && byte != '_' &&
            !(at > start && (tw_is_digit(byte) || byte == '-' || byte == '.')))
            break;
        at += c.len;
    }
    return at;
}

/* The name that comes next, with its prefix if it has one. It is empty if there is none. */
static tw_string peek_xpath_name(const xpath_parser *p)
{
    size_t end = end_of_xpath_name(p->text, p->at);
    if (end > p->at && tw_byte_at(p->text, end) == ':') {
        size_t local_end = end_of_xpath_name(p->text, end + 1);
        end = local_end > end + 1 ? local_end : end;
    }
    return tw_between(p->text, p->at, end);
}

static bool xpath_name_is_followed_by(const xpath_parser *p, tw_string name, const char *token)
{
    return name.len > 0 &&
           tw_has_at(p->text, tw_skip_spaces(p->text, p->at + name.len), tw_string_of(token));
}

static tw_string parse_xpath_literal(xpath_parser *p)
{
    tw_string literal = tw_between(p->text, p->at + 1, p->text.len);
    if (!tw_cut_at(&literal, peek_xpath(p)).data)
        xpath_syntax_error(p, p->at, "this string has no closing quote");
    skip_xpath(p, literal.len + 2);
    return keep_xpath_string(p, literal, false);
}

/* ---- Building ---- */

static tw_expr *new_expr(xpath_parser *p, tw_expr_kind kind, tw_xpath_type type)
{
    p->spare_expr = (tw_expr){.kind = kind, .type = type, .depth = 1};
    tw_expr *expr = copy_into_xpath(p, &p->spare_expr, sizeof *expr);
    return expr ? expr : &p->spare_expr;
}

static void deepen_expr(xpath_parser *p, tw_expr *expr, size_t depth)
{
    expr->depth = (uint32_t)tw_max(expr->depth, depth);
    if (depth > MAX_XPATH_DEPTH)
        reject_xpath(p, TW_LIMIT, p->at, "steps and operations are nested more than 200 deep");
}

/* Appends an operand at `tail`, and returns the new tail. */
static tw_expr **add_operand(xpath_parser *p, tw_expr *expr, tw_expr **tail, tw_expr *operand)
{
    expr->uses |= operand->uses;
    deepen_expr(p, expr, operand->depth + 1);
    *tail = operand;
    return &operand->next;
}

static void require_nodes(xpath_parser *p, const tw_expr *expr, size_t offset)
{
    if (expr->type != TW_XPATH_NODES && expr->type != TW_XPATH_ANY)
        xpath_syntax_error(p, offset, "expected nodes, but this gives a string, number or boolean");
}

/* Marks the largest parts of a predicate that are the same for every node. */
static void cache_constant_parts(xpath_parser *p, tw_expr *expr)
{
    if (expr->uses) {
        for (tw_expr *operand = expr->operands; operand; operand = operand->next)
            cache_constant_parts(p, operand);
    } else if (expr->kind != TW_EXPR_STRING && expr->kind != TW_EXPR_NUMBER) {
        expr->is_cached = true;
        expr->slot = p->xpath->slot_count++;
    }
}

/* Parses any predicates into `list`, and returns the first that may depend on a position. They
 * are evaluated at `depth` within `owner`. */
static tw_expr *parse_predicates(xpath_parser *p, tw_expr *owner, size_t depth, tw_expr **list)
{
    tw_expr *positional = NULL;
    while (accept_xpath(p, "[")) {
        tw_expr *predicate = parse_xpath_expr(p);
        expect_xpath(p, "]", "expected ] or an operator");
        deepen_expr(p, owner, depth + predicate->depth);
        if (p->status != TW_OK)
            break;
        cache_constant_parts(p, predicate);
        if (!positional && (predicate->uses & TW_USES_POSITION ||
                            predicate->type == TW_XPATH_NUMBER || predicate->type == TW_XPATH_ANY))
            positional = predicate;
        *list = predicate;
        list = &predicate->next;
    }
    return positional;
}

/* ---- Location paths ---- */

static void parse_axis(xpath_parser *p, tw_xstep *step)
{
    static const struct {
        const char *name;
        tw_axis axis;
        bool includes_self;
    } axes[] = {
        {"ancestor", TW_AXIS_ANCESTOR},     {"ancestor-or-self", TW_AXIS_ANCESTOR, true},
        {"attribute", TW_AXIS_ATTRIBUTE},   {"child", TW_AXIS_CHILD},
        {"descendant", TW_AXIS_DESCENDANT}, {"descendant-or-self", TW_AXIS_DESCENDANT, true},
        {"following", TW_AXIS_FOLLOWING},   {"following-sibling", TW_AXIS_FOLLOWING_SIBLING},
        {"namespace", TW_AXIS_NONE},        {"parent", TW_AXIS_PARENT},
        {"preceding", TW_AXIS_PRECEDING},   {"preceding-sibling", TW_AXIS_PRECEDING_SIBLING},
        {"self", TW_AXIS_NONE, true},
    };
    step->axis = accept_xpath(p, "@") ? TW_AXIS_ATTRIBUTE : TW_AXIS_CHILD;
    tw_string name = peek_xpath_name(p);
    if (step->axis == TW_AXIS_ATTRIBUTE || !xpath_name_is_followed_by(p, name, "::"))
        return;
    for (size_t i = 0; i < TW_COUNT_OF(axes); i++) {
        if (tw_string_is(name, axes[i].name)) {
            step->axis = axes[i].axis;
            step->includes_self = axes[i].includes_self;
            skip_xpath(p, name.len);
            accept_xpath(p, "::");
            return;
        }
    }
    xpath_syntax_error(p, p->at, "unknown axis; they include following-sibling and ancestor");
}

/* The types that a test such as text() matches, or 0 if the name is that of no such test. */
static unsigned node_types_named(tw_string name)
{
    return tw_string_is(name, "node")                     ? XPATH_ALL_NODES
           : tw_string_is(name, "text")                   ? 1 << TW_NODE_TEXT
           : tw_string_is(name, "comment")                ? 1 << TW_NODE_COMMENT
           : tw_string_is(name, "processing-instruction") ? 1 << TW_NODE_PROCESSING_INSTRUCTION
                                                          : 0;
}

static void parse_node_test(xpath_parser *p, tw_xstep *step)
{
    tw_string name = peek_xpath_name(p);
    if (xpath_name_is_followed_by(p, name, "(")) {
        step->types = node_types_named(name);
        if (!step->types)
            xpath_syntax_error(p, p->at, "a function cannot be a step; give it the path instead");
        skip_xpath(p, name.len);
        accept_xpath(p, "(");
        if (step->types == 1 << TW_NODE_PROCESSING_INSTRUCTION && tw_is_quote(peek_xpath(p))) {
            step->test = TW_NODE_TEST_TARGET;
            step->name = parse_xpath_literal(p);
        }
        expect_xpath(p, ")", "expected )");
        return;
    }
    name.len += name.len > 0 && tw_has_at(p->text, p->at + name.len, TW_LITERAL(":*"));
    bool is_wildcard = name.len > 0 ? name.data[name.len - 1] == ':' : peek_xpath(p) == '*';
    if (name.len == 0 && !is_wildcard)
        xpath_syntax_error(p, p->at, "expected a step, such as p, *, @href or text()");
    skip_xpath(p, name.len + is_wildcard);
    step->types = step->axis == TW_AXIS_ATTRIBUTE ? XPATH_ATTRIBUTES : XPATH_ELEMENTS;
    step->test = is_wildcard ? TW_NODE_TEST_PREFIX : TW_NODE_TEST_NAME;
    step->name = keep_xpath_string(p, name, true);
    if (!is_wildcard && step->types == XPATH_ELEMENTS && p->status == TW_OK)
        step->tag = tw_tag_lookup(step->name);
}

static tw_xstep **add_step(xpath_parser *p, tw_xstep **tail, tw_xstep step)
{
    step.slot = p->xpath->slot_count++;
    *tail = copy_into_xpath(p, &step, sizeof step);
    return *tail ? &(*tail)->next : tail;
}

/* Parses steps with slashes between them. `after_two_slashes` says what came before the first. */
static void parse_steps(xpath_parser *p, tw_expr *path, bool after_two_slashes)
{
    tw_xstep **tail = &path->steps;
    size_t depth = path->depth;
    do {
        tw_xstep step = {.test = TW_NODE_TEST_TYPES, .types = XPATH_ALL_NODES};
        deepen_expr(p, path, depth += 1 + after_two_slashes);
        if (accept_xpath(p, "..")) {
            step.axis = TW_AXIS_PARENT;
        } else if (accept_xpath(p, ".")) {
            step.includes_self = true;
        } else {
            parse_axis(p, &step);
            parse_node_test(p, &step);
        }
        step.positional = parse_predicates(p, path, depth, &step.predicates);

        /* `//a[@x]` is `descendant::a[@x]`. But `//a[1]` counts among each node's children. */
        bool goes_down = step.axis == TW_AXIS_CHILD || step.axis == TW_AXIS_ATTRIBUTE;
        if (after_two_slashes && step.axis == TW_AXIS_CHILD && !step.positional)
            step.axis = TW_AXIS_DESCENDANT;
        else if (after_two_slashes)
            tail = add_step(p, tail,
                            (tw_xstep){TW_AXIS_DESCENDANT, true, TW_NODE_TEST_TYPES,
                                       goes_down ? XPATH_PARENTS : XPATH_ALL_NODES});
        bool stays_put = step.axis == TW_AXIS_NONE && step.includes_self &&
                         step.types == XPATH_ALL_NODES && !step.predicates;
        if (!stays_put)
            tail = add_step(p, tail, step);
        after_two_slashes = accept_xpath(p, "//");
    } while (after_two_slashes || accept_xpath(p, "/"));
}

/* A path from `start`, or from the context node if that is NULL, with no steps yet. */
static tw_expr *new_path(xpath_parser *p, tw_expr *start)
{
    tw_expr *path = new_expr(p, TW_EXPR_PATH, TW_XPATH_NODES);
    if (start)
        add_operand(p, path, &path->operands, start);
    else
        path->uses = TW_USES_NODE;
    return path;
}

static tw_expr *parse_location_path(xpath_parser *p)
{
    /* libxml2 reads three slashes as two, and some scrapers count on it. */
    bool has_two_slashes = accept_xpath(p, "///") || accept_xpath(p, "//");
    bool is_absolute = has_two_slashes || accept_xpath(p, "/");
    tw_expr *root = is_absolute ? new_expr(p, TW_EXPR_ROOT, TW_XPATH_NODES) : NULL;
    if (root && !has_two_slashes && !tw_is_one_of(peek_xpath(p), ".@*") &&
        peek_xpath_name(p).len == 0)
        return root;
    tw_expr *path = new_path(p, root);
    parse_steps(p, path, has_two_slashes);
    const tw_xstep *step = p->status == TW_OK && !root ? path->steps : NULL;
    if (step && step->axis == TW_AXIS_ATTRIBUTE && step->test == TW_NODE_TEST_NAME &&
        !step->predicates && !step->next)
        path->kind = TW_EXPR_ATTRIBUTE;
    return path;
}

/* ---- Expressions ---- */

static tw_expr *parse_xpath_call(xpath_parser *p, tw_string name)
{
    size_t start = p->at;
    const tw_xpath_function *extension = NULL;
    for (size_t i = 0; i < p->options->function_count; i++)
        if (tw_string_is(name, p->options->functions[i].name))
            extension = &p->options->functions[i];
    const tw_builtin *builtin = extension ? NULL : tw_xpath_find_builtin(name);
    tw_expr *call = new_expr(p, builtin ? TW_EXPR_BUILTIN : TW_EXPR_EXTENSION, TW_XPATH_ANY);
    size_t least;
    size_t most;
    if (builtin) {
        call->builtin = builtin;
        call->type = builtin->type;
        call->uses = builtin->uses;
        least = builtin->min_arguments;
        most = builtin->max_arguments == UINT8_MAX ? SIZE_MAX : builtin->max_arguments;
    } else if (extension) {
        call->extension = copy_into_xpath(p, extension, sizeof *extension);
        call->type = extension->type;
        call->uses = TW_USES_NODE;
        least = extension->min_arguments;
        most = extension->max_arguments;
    } else {
        xpath_syntax_error(p, start, "unknown function; only those of XPath 1.0 are built in");
        return call;
    }

    skip_xpath(p, name.len);
    accept_xpath(p, "(");
    size_t count = 0;
    for (tw_expr **tail = &call->operands; count == 0 ? peek_xpath(p) != ')' : accept_xpath(p, ",");
         count++) {
        size_t offset = p->at;
        tw_expr *argument = parse_xpath_expr(p);
        if (builtin && builtin->takes_nodes)
            require_nodes(p, argument, offset);
        tail = add_operand(p, call, tail, argument);
    }
    expect_xpath(p, ")", "expected ), a comma or an operator");
    if (count < least || count > most)
        xpath_syntax_error(p, start,
                           count < least ? "this function needs more arguments"
                                         : "this function takes fewer arguments");
    if (builtin && count < most && count == 0)
        add_operand(p, call, &call->operands, new_path(p, NULL));
    return call;
}

static tw_expr *parse_xpath_variable(xpath_parser *p)
{
    tw_expr *variable = new_expr(p, TW_EXPR_VARIABLE, TW_XPATH_ANY);
    tw_string name = peek_xpath_name(p);
    if (name.len == 0)
        xpath_syntax_error(p, p->at, "expected the name of a variable");
    skip_xpath(p, name.len);
    variable->string = keep_xpath_string(p, name, false);
    tw_variable_use use = {variable->string, p->xpath->variables};
    p->xpath->variables = copy_into_xpath(p, &use, sizeof use);
    return variable;
}

static tw_expr *parse_xpath_number(xpath_parser *p)
{
    size_t end = p->at;
    for (bool has_point = false;
         tw_is_digit(tw_byte_at(p->text, end)) || (tw_byte_at(p->text, end) == '.' && !has_point);
         end++)
        has_point |= p->text.data[end] == '.';
    double value = tw_xpath_parse_number(tw_between(p->text, p->at, end));
    skip_xpath(p, end - p->at);
    tw_expr *number = new_expr(p, TW_EXPR_NUMBER, TW_XPATH_NUMBER);
    number->number = value;
    return number;
}

/* NULL if a location path comes next instead. */
static tw_expr *parse_primary_expr(xpath_parser *p)
{
    char next = peek_xpath(p);
    if (accept_xpath(p, "(")) {
        tw_expr *inner = parse_xpath_expr(p);
        expect_xpath(p, ")", "expected ) or an operator");
        return inner;
    }
    if (accept_xpath(p, "$"))
        return parse_xpath_variable(p);
    if (tw_is_quote(next)) {
        tw_string value = parse_xpath_literal(p);
        tw_expr *literal = new_expr(p, TW_EXPR_STRING, TW_XPATH_STRING);
        literal->string = value;
        return literal;
    }
    if (tw_is_digit(next) || (next == '.' && tw_is_digit(tw_byte_at(p->text, p->at + 1))))
        return parse_xpath_number(p);
    tw_string name = peek_xpath_name(p);
    bool is_call = xpath_name_is_followed_by(p, name, "(") && !node_types_named(name);
    return is_call ? parse_xpath_call(p, name) : NULL;
}

static tw_expr *parse_path_expr(xpath_parser *p)
{
    size_t start = p->at;
    tw_expr *expr = parse_primary_expr(p);
    if (!expr)
        return parse_location_path(p);
    if (tw_is_one_of(peek_xpath(p), "[/"))
        require_nodes(p, expr, start);
    if (peek_xpath(p) == '[') {
        tw_expr *filter = new_expr(p, TW_EXPR_FILTER, TW_XPATH_NODES);
        add_operand(p, filter, &filter->operands, expr);
        parse_predicates(p, filter, 1, &filter->predicates);
        expr = filter;
    }
    bool has_two_slashes = accept_xpath(p, "//");
    if (has_two_slashes || accept_xpath(p, "/")) {
        expr = new_path(p, expr);
        parse_steps(p, expr, has_two_slashes);
    }
    return expr;
}

enum { XPATH_UNARY_LEVEL = 6 };

/* In the order of tw_expr_kind. Those of a higher level bind tighter. */
static const struct {
    const char *token;
    int level;
    tw_xpath_type type;
} xpath_operators[] = {
    {"or", 0, TW_XPATH_BOOLEAN}, {"and", 1, TW_XPATH_BOOLEAN}, {"=", 2, TW_XPATH_BOOLEAN},
    {"!=", 2, TW_XPATH_BOOLEAN}, {"<=", 3, TW_XPATH_BOOLEAN},  {"<", 3, TW_XPATH_BOOLEAN},
    {">=", 3, TW_XPATH_BOOLEAN}, {">", 3, TW_XPATH_BOOLEAN},   {"+", 4, TW_XPATH_NUMBER},
    {"-", 4, TW_XPATH_NUMBER},   {"*", 5, TW_XPATH_NUMBER},    {"div", 5, TW_XPATH_NUMBER},
    {"mod", 5, TW_XPATH_NUMBER}, {"|", 7, TW_XPATH_NODES},
};

/* Takes an operator of at least that level, if one comes next. As in libxml2, a word needs no
 * space after it. */
static bool accept_operator(xpath_parser *p, int least_level, tw_expr_kind *kind)
{
    for (*kind = TW_EXPR_OR; *kind <= TW_EXPR_UNION; ++*kind)
        if (xpath_operators[*kind].level >= least_level &&
            accept_xpath(p, xpath_operators[*kind].token))
            return true;
    return false;
}

static tw_expr *parse_operations(xpath_parser *p, int least_level)
{
    size_t start = p->at;
    if (++p->nesting > MAX_XPATH_DEPTH)
        deepen_expr(p, &p->spare_expr, p->nesting);
    tw_expr *left;
    if (least_level <= XPATH_UNARY_LEVEL && accept_xpath(p, "-")) {
        left = new_expr(p, TW_EXPR_NEGATE, TW_XPATH_NUMBER);
        add_operand(p, left, &left->operands, parse_operations(p, XPATH_UNARY_LEVEL));
    } else {
        left = parse_path_expr(p);
    }
    tw_expr **tail = NULL;
    for (tw_expr_kind kind; accept_operator(p, least_level, &kind);) {
        size_t right_start = p->at;
        tw_expr *right = parse_operations(p, xpath_operators[kind].level + 1);
        if (kind == TW_EXPR_UNION) {
            require_nodes(p, left, start);
            require_nodes(p, right, right_start);
        }
        bool extends_list =
            tail && left->kind == kind && (kind <= TW_EXPR_AND || kind == TW_EXPR_UNION);
        if (!extends_list) {
            tw_expr *operation = new_expr(p, kind, xpath_operators[kind].type);
            tail = add_operand(p, operation, &operation->operands, left);
            left = operation;
        }
        tail = add_operand(p, left, tail, right);
    }
    p->nesting--;
    return left;
}

static tw_expr *parse_xpath_expr(xpath_parser *p)
{
    return parse_operations(p, 0);
}

/* Text after a whole expression often comes from the habits of CSS, as in a@href or .price. */
static const char *explain_xpath_remainder(const xpath_parser *p)
{
    if (p->text.data[p->at] == '@')
        return "expected a slash before the @, as in a/@href";
    if (p->at == 1 && p->text.data[0] == '.' && end_of_xpath_name(p->text, 1) > 1)
        return "expected XPath, not a CSS selector; for a class write .//*[has-class('name')]";
    return "expected an operator, a slash or the end";
}

tw_status tw_xpath_compile(const char *text, size_t len, const tw_xpath_options *options,
                           tw_xpath **xpath, tw_selector_error *error)
{
    xpath_parser p = {.text = {len > 0 ? text : "", len},
                      .options = options ? options : &(tw_xpath_options){0}};
    p.xpath = tw_allocate_zeroed(p.options->allocator, 1, sizeof *p.xpath);
    if (p.xpath) {
        p.xpath->arena.allocator = p.options->allocator;
        skip_xpath(&p, 0);
        p.xpath->expr = parse_xpath_expr(&p);
        if (p.at < len)
            xpath_syntax_error(&p, p.at, explain_xpath_remainder(&p));
    } else {
        reject_xpath(&p, TW_NO_MEMORY, 0, tw_status_message(TW_NO_MEMORY));
    }
    if (error)
        *error = p.error;
    *xpath = p.status == TW_OK ? p.xpath : NULL;
    if (p.status != TW_OK)
        tw_xpath_free(p.xpath);
    return p.status;
}

void tw_xpath_free(tw_xpath *xpath)
{
    if (!xpath)
        return;
    const tw_allocator *allocator = xpath->arena.allocator;
    tw_arena_free(&xpath->arena);
    tw_release(allocator, xpath);
}

tw_xpath_type tw_xpath_result_type(const tw_xpath *xpath)
{
    return xpath->expr->type;
}
