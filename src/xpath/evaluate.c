/* Evaluating expressions: operators, conversions between the four types, and the public calls. */
#include "xpath/evaluator.h"

#include <math.h>
#include <stdio.h>

enum { FREE_XPATH_WORK = 250000000, XPATH_WORK_PER_NODE = 100, XPATH_WORK_PER_BYTE = 4 };

void tw_xpath_fail(tw_xpath_evaluator *e, tw_status status, const char *message)
{
    if (e->status != TW_OK)
        return;
    e->status = status;
    if (status == TW_LIMIT && !message)
        (void)snprintf(e->message, sizeof e->message,
                       "the expression visits more than %llu nodes (the work limit)",
                       (unsigned long long)e->max_work);
    else
        (void)snprintf(e->message, sizeof e->message, "%s",
                       message ? message : tw_status_message(status));
}

bool tw_xpath_reserve(tw_xpath_evaluator *e, size_t len)
{
    if (tw_xpath_spend(e, len / TW_XPATH_BYTES_PER_WORK) && !tw_buffer_room(&e->text, len))
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
    return e->status == TW_OK;
}

tw_node tw_xpath_root(tw_xpath_evaluator *e)
{
    if (!e->root)
        for (tw_node node = e->input->context.node; node; node = tw_view_parent(e->document, node))
            e->root = node;
    return e->root;
}

/* ---- Conversions ---- */

tw_xstring tw_xpath_string_value(tw_xpath_evaluator *e, tw_item item)
{
    const tw_document *document = e->document;
    if (item.attribute)
        return tw_xpath_borrow(tw_view_attribute_value(document, item.node, item.attribute - 1));
    if (!tw_view_first_child(document, item.node))
        return tw_xpath_borrow(tw_node_data(document, item.node));
    /* The first text is borrowed, and copied only if there is a second. */
    tw_xstring value = {0};
    for (tw_node node = item.node; node; node = tw_view_following(document, node, item.node)) {
        e->work++;
        if (tw_view_type(document, node) != TW_NODE_TEXT)
            continue;
        tw_string data = tw_view_data(document, node);
        if (value.len == 0) {
            value = tw_xpath_borrow(data);
            continue;
        }
        if (!tw_xpath_reserve(e, data.len + (value.borrowed ? value.len : 0)))
            return (tw_xstring){0};
        if (value.borrowed) {
            tw_put(&e->text, tw_xpath_chars(e, value));
            value = (tw_xstring){NULL, e->text.len - value.len, value.len};
        }
        tw_put(&e->text, data);
        value.len += data.len;
    }
    return value;
}

bool tw_xpath_as_boolean(tw_xvalue value)
{
    return value.type == TW_XPATH_NODES    ? value.set.count > 0
           : value.type == TW_XPATH_STRING ? value.string.len > 0
           : value.type == TW_XPATH_NUMBER ? value.number != 0 && !isnan(value.number)
                                           : value.boolean;
}

tw_xstring tw_xpath_as_string(tw_xpath_evaluator *e, tw_xvalue value)
{
    enum { LONGEST_NUMBER = 400 };
    if (value.type == TW_XPATH_STRING)
        return value.string;
    if (value.type == TW_XPATH_BOOLEAN)
        return tw_xpath_borrow(value.boolean ? TW_LITERAL("true") : TW_LITERAL("false"));
    if (value.type == TW_XPATH_NODES)
        return value.set.count > 0 ? tw_xpath_string_value(e, e->items.items[value.set.start])
                                   : (tw_xstring){0};
    size_t start = e->text.len;
    if (tw_xpath_reserve(e, LONGEST_NUMBER))
        tw_xpath_put_number(&e->text, value.number);
    return (tw_xstring){NULL, start, e->text.len - start};
}

double tw_xpath_as_number(tw_xpath_evaluator *e, tw_xvalue value)
{
    if (value.type == TW_XPATH_NUMBER)
        return value.number;
    if (value.type == TW_XPATH_BOOLEAN)
        return value.boolean;
    tw_string text = tw_xpath_chars(e, tw_xpath_as_string(e, value));
    return tw_xpath_spend(e, text.len / TW_XPATH_BYTES_PER_WORK) ? tw_xpath_parse_number(text) : 0;
}

/* ---- Values that come from the caller, and go to it ---- */

static tw_xvalue empty_xpath_value(const tw_xpath_evaluator *e)
{
    return (tw_xvalue){TW_XPATH_NODES, .set = {e->items.count, 0}};
}

static tw_xpath_value export_xpath_value(const tw_xpath_evaluator *e, tw_xvalue value)
{
    tw_xpath_value out = {.type = value.type};
    if (value.type == TW_XPATH_BOOLEAN) {
        out.boolean = value.boolean;
    } else if (value.type == TW_XPATH_NUMBER) {
        out.number = value.number;
    } else if (value.type == TW_XPATH_STRING) {
        out.string = tw_xpath_chars(e, value.string);
    } else if (value.set.count > 0) {
        out.items = e->items.items + value.set.start;
        out.count = value.set.count;
    }
    return out;
}

/* A string is borrowed. Nodes are pushed as they come. */
static tw_xvalue import_xpath_value(tw_xpath_evaluator *e, const tw_xpath_value *value)
{
    if (value->type == TW_XPATH_BOOLEAN)
        return (tw_xvalue){TW_XPATH_BOOLEAN, .boolean = value->boolean};
    if (value->type == TW_XPATH_NUMBER)
        return (tw_xvalue){TW_XPATH_NUMBER, .number = value->number};
    if (value->type == TW_XPATH_STRING)
        return (tw_xvalue){TW_XPATH_STRING, .string = tw_xpath_borrow(value->string)};
    tw_xvalue nodes = empty_xpath_value(e);
    for (size_t i = 0; i < value->count && tw_xpath_spend(e, 1); i++)
        tw_xpath_push(e, value->items[i]);
    nodes.set.count = e->items.count - nodes.set.start;
    return nodes;
}

/* Moves what a value points to into memory that lasts for the evaluation. */
static void keep_xpath_value(tw_xpath_evaluator *e, tw_xpath_value *value)
{
    bool is_kept = true;
    if (value->type == TW_XPATH_STRING && value->string.len > 0)
        is_kept = (value->string.data =
                       tw_arena_copy(&e->slot_memory, value->string.data, value->string.len));
    else if (value->type == TW_XPATH_NODES && value->count > 0)
        is_kept = (value->items = tw_arena_copy(&e->slot_memory, value->items,
                                                value->count * sizeof *value->items));
    if (!is_kept) {
        *value = (tw_xpath_value){TW_XPATH_NODES};
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
    }
}

static bool is_valid_item(const tw_document *document, tw_item item)
{
    return item.node < tw_view_node_count(document) &&
           tw_view_type(document, item.node) != TW_NODE_NONE &&
           item.attribute <= tw_element_attribute_count(document, item.node);
}

static tw_xvalue import_callers_value(tw_xpath_evaluator *e, const tw_xpath_value *value)
{
    for (size_t i = 0; value->type == TW_XPATH_NODES && i < value->count; i++) {
        tw_node top = is_valid_item(e->document, value->items[i]) ? value->items[i].node : 0;
        while (tw_view_parent(e->document, top) && tw_xpath_spend(e, 1))
            top = tw_view_parent(e->document, top);
        if (top != tw_xpath_root(e))
            tw_xpath_fail(e, TW_INVALID_ARGUMENT, "a node is not in the tree that is searched");
    }
    if (value->type == TW_XPATH_ANY)
        tw_xpath_fail(e, TW_INVALID_ARGUMENT, "a value has no type");
    tw_xvalue imported = e->status == TW_OK ? import_xpath_value(e, value) : empty_xpath_value(e);
    if (imported.type == TW_XPATH_NODES)
        imported.set = tw_xpath_order(e, imported.set.start);
    return imported;
}

static const tw_xpath_value *find_xpath_variable(tw_xpath_evaluator *e, tw_string name)
{
    for (size_t i = 0; i < e->input->variable_count; i++)
        if (tw_equal(e->input->variables[i].name, name))
            return &e->input->variables[i].value;
    char message[sizeof e->message];
    (void)snprintf(message, sizeof message, "the variable $%.*s has no value",
                   (int)tw_min(name.len, 100), name.data);
    tw_xpath_fail(e, TW_INVALID_ARGUMENT, message);
    return NULL;
}

static tw_xvalue call_xpath_extension(tw_xpath_evaluator *e, const tw_expr *expr,
                                      const tw_xcontext *context)
{
    size_t items_before = e->items.count;
    size_t count = 0;
    for (const tw_expr *operand = expr->operands; operand; operand = operand->next)
        count++;
    /* The stacks may move until the last argument is ready, so pointers are taken afterwards. */
    struct {
        tw_xvalue value;
        tw_xstring string;
    } *held = tw_allocate(e->allocator, count * (sizeof *held + sizeof(tw_xpath_value)));
    if (!held) {
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
        return empty_xpath_value(e);
    }
    tw_xpath_value *arguments = (void *)(held + count);
    const tw_expr *operand = expr->operands;
    for (size_t i = 0; i < count; i++, operand = operand->next) {
        held[i].value = tw_xpath_to_value(e, operand, context);
        held[i].string = tw_xpath_as_string(e, held[i].value);
    }
    for (size_t i = 0; i < count; i++) {
        arguments[i] = export_xpath_value(e, held[i].value);
        arguments[i].string = tw_xpath_chars(e, held[i].string);
        tw_xpath_spend(e, 1 + arguments[i].string.len / TW_XPATH_BYTES_PER_WORK);
    }
    tw_xpath_call call = {e->document, context->item, arguments, count};
    tw_status status =
        e->status == TW_OK ? expr->extension->call(expr->extension->context, &call) : e->status;
    tw_release(e->allocator, held);
    if (status != TW_OK)
        tw_xpath_fail(e, status, call.error ? call.error : tw_status_message(status));
    else if (expr->type != TW_XPATH_ANY && call.result.type != expr->type)
        tw_xpath_fail(e, TW_INVALID_ARGUMENT, "a function gave another type than it declares");
    else
        keep_xpath_value(e, &call.result);
    e->items.count = items_before;
    return e->status == TW_OK ? import_callers_value(e, &call.result) : empty_xpath_value(e);
}

/* ---- Operators ---- */

static bool compare_xpath_values(tw_xpath_evaluator *e, tw_expr_kind op, tw_xvalue a, tw_xvalue b);

/* A node-set compares as true if any of its nodes does. */
static bool compare_each_node(tw_xpath_evaluator *e, tw_expr_kind op, tw_xvalue a, tw_xvalue b)
{
    tw_xvalue *side = a.type == TW_XPATH_NODES ? &a : &b;
    tw_xset set = side->set;
    if (a.type == TW_XPATH_BOOLEAN || b.type == TW_XPATH_BOOLEAN) {
        *side = (tw_xvalue){TW_XPATH_BOOLEAN, .boolean = set.count > 0};
        return compare_xpath_values(e, op, a, b);
    }
    size_t text = e->text.len;
    bool holds = false;
    for (size_t i = 0; i < set.count && !holds && tw_xpath_spend(e, 1); i++) {
        tw_xstring value = tw_xpath_string_value(e, e->items.items[set.start + i]);
        *side = (tw_xvalue){TW_XPATH_STRING, .string = value};
        holds = compare_xpath_values(e, op, a, b);
        e->text.len = text;
    }
    return holds;
}

static bool compare_xpath_values(tw_xpath_evaluator *e, tw_expr_kind op, tw_xvalue a, tw_xvalue b)
{
    if (a.type == TW_XPATH_NODES || b.type == TW_XPATH_NODES)
        return compare_each_node(e, op, a, b);
    if (op == TW_EXPR_EQUAL || op == TW_EXPR_NOT_EQUAL) {
        bool is_equal;
        if (a.type == TW_XPATH_BOOLEAN || b.type == TW_XPATH_BOOLEAN) {
            is_equal = tw_xpath_as_boolean(a) == tw_xpath_as_boolean(b);
        } else if (a.type == TW_XPATH_NUMBER || b.type == TW_XPATH_NUMBER) {
            is_equal = tw_xpath_as_number(e, a) == tw_xpath_as_number(e, b);
        } else {
            e->work += a.string.len == b.string.len ? a.string.len / TW_XPATH_BYTES_PER_WORK : 0;
            is_equal = tw_equal(tw_xpath_chars(e, a.string), tw_xpath_chars(e, b.string));
        }
        return is_equal == (op == TW_EXPR_EQUAL);
    }
    double left = tw_xpath_as_number(e, a);
    double right = tw_xpath_as_number(e, b);
    return op == TW_EXPR_LESS            ? left < right
           : op == TW_EXPR_LESS_OR_EQUAL ? left <= right
           : op == TW_EXPR_GREATER       ? left > right
                                         : left >= right;
}

/* The value of `@name`. `data` is NULL if there is none. */
static tw_string context_attribute(tw_xpath_evaluator *e, const tw_expr *expr, tw_item item)
{
    const tw_document *document = e->document;
    tw_string name = expr->steps->name;
    bool is_element = !item.attribute && tw_view_type(document, item.node) == TW_NODE_ELEMENT;
    uint32_t count = is_element ? tw_view_attribute_count(document, item.node) : 0;
    e->work += count;
    for (uint32_t i = 0; i < count; i++) {
        if (tw_view_attribute_name_len(document, item.node, i) != name.len)
            continue;
        tw_string written = tw_view_attribute_name(document, item.node, i);
        if (tw_equal(written, name) || tw_equal_ignoring_case(written, name))
            return tw_view_attribute_value(document, item.node, i);
    }
    return (tw_string){NULL, 0};
}

static bool evaluate_comparison(tw_xpath_evaluator *e, const tw_expr *expr,
                                const tw_xcontext *context)
{
    const tw_expr *left = expr->operands;
    const tw_expr *right = left->next;
    if (expr->kind == TW_EXPR_EQUAL && left->kind == TW_EXPR_ATTRIBUTE &&
        right->kind == TW_EXPR_STRING) {
        tw_string value = context_attribute(e, left, context->item);
        return value.data && tw_equal(value, right->string);
    }
    tw_xvalue a = tw_xpath_to_value(e, left, context);
    return compare_xpath_values(e, expr->kind, a, tw_xpath_to_value(e, right, context));
}

static double evaluate_arithmetic(tw_xpath_evaluator *e, const tw_expr *expr,
                                  const tw_xcontext *context)
{
    double left = tw_xpath_to_number(e, expr->operands, context);
    if (expr->kind == TW_EXPR_NEGATE)
        return -left;
    double right = tw_xpath_to_number(e, expr->operands->next, context);
    return expr->kind == TW_EXPR_ADD        ? left + right
           : expr->kind == TW_EXPR_SUBTRACT ? left - right
           : expr->kind == TW_EXPR_MULTIPLY ? left * right
           : expr->kind == TW_EXPR_DIVIDE   ? left / right
                                            : tw_xpath_modulo(left, right);
}

/* `and` and `or` end at the first operand that decides them. */
static bool evaluate_logic(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context)
{
    bool decisive = expr->kind == TW_EXPR_OR;
    for (const tw_expr *operand = expr->operands; operand; operand = operand->next, e->work++)
        if (tw_xpath_to_boolean(e, operand, context) == decisive)
            return decisive;
    return !decisive;
}

static tw_xset evaluate_nodes(tw_xpath_evaluator *e, const tw_expr *expr,
                              const tw_xcontext *context, size_t wanted)
{
    size_t start = e->items.count;
    if (expr->kind == TW_EXPR_UNION) {
        tw_xset set = {start, 0};
        for (const tw_expr *operand = expr->operands; operand; operand = operand->next) {
            tw_xset more = tw_xpath_to_set(e, operand, context, wanted);
            set = set.count == 0 ? more : more.count > 0 ? tw_xpath_order(e, start) : set;
        }
        return set;
    }
    if (expr->kind == TW_EXPR_FILTER) {
        size_t needed = tw_xpath_items_needed(expr->predicates);
        return tw_xpath_filter(e, expr->predicates,
                               tw_xpath_to_set(e, expr->operands, context, needed));
    }
    if (expr->operands)
        return tw_xpath_follow(e, expr->steps,
                               tw_xpath_to_set(e, expr->operands, context, SIZE_MAX), wanted);
    bool is_root = expr->kind == TW_EXPR_ROOT;
    tw_xpath_push(e, is_root ? (tw_item){tw_xpath_root(e)} : context->item);
    tw_xset set = {start, e->items.count - start};
    return is_root ? set : tw_xpath_follow(e, expr->steps, set, wanted);
}

/* ---- Expressions ---- */

static tw_xvalue evaluate_expr(tw_xpath_evaluator *e, const tw_expr *expr,
                               const tw_xcontext *context, size_t wanted)
{
    if (!tw_xpath_spend(e, 1))
        return empty_xpath_value(e);
    switch (expr->kind) {
    case TW_EXPR_STRING:
        return (tw_xvalue){TW_XPATH_STRING, .string = tw_xpath_borrow(expr->string)};
    case TW_EXPR_NUMBER:
        return (tw_xvalue){TW_XPATH_NUMBER, .number = expr->number};
    case TW_EXPR_VARIABLE: {
        const tw_xpath_value *value = find_xpath_variable(e, expr->string);
        return value ? import_callers_value(e, value) : empty_xpath_value(e);
    }
    case TW_EXPR_BUILTIN:
        return expr->builtin->call(e, expr->operands, context);
    case TW_EXPR_EXTENSION:
        return call_xpath_extension(e, expr, context);
    case TW_EXPR_OR:
    case TW_EXPR_AND:
        return (tw_xvalue){TW_XPATH_BOOLEAN, .boolean = evaluate_logic(e, expr, context)};
    default:
        break;
    }
    if (expr->type == TW_XPATH_BOOLEAN)
        return (tw_xvalue){TW_XPATH_BOOLEAN, .boolean = evaluate_comparison(e, expr, context)};
    if (expr->type == TW_XPATH_NUMBER)
        return (tw_xvalue){TW_XPATH_NUMBER, .number = evaluate_arithmetic(e, expr, context)};
    return (tw_xvalue){TW_XPATH_NODES, .set = evaluate_nodes(e, expr, context, wanted)};
}

/* Only the first `wanted` nodes of a cached value are copied back. */
static tw_xvalue evaluate_or_recall(tw_xpath_evaluator *e, const tw_expr *expr,
                                    const tw_xcontext *context, size_t wanted)
{
    if (!expr->is_cached)
        return evaluate_expr(e, expr, context, wanted);
    tw_xpath_value *cached = &e->slots.items[expr->slot].value;
    if (cached->type == TW_XPATH_ANY) {
        size_t items_before = e->items.count;
        *cached = export_xpath_value(e, evaluate_expr(e, expr, context, SIZE_MAX));
        keep_xpath_value(e, cached);
        e->items.count = items_before;
    }
    tw_xpath_value value = *cached;
    value.count = tw_min(value.count, wanted);
    return import_xpath_value(e, &value);
}

tw_xvalue tw_xpath_to_value(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context)
{
    return evaluate_or_recall(e, expr, context, SIZE_MAX);
}

tw_xset tw_xpath_to_set(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context,
                        size_t wanted)
{
    size_t start = e->items.count;
    tw_xvalue value = evaluate_or_recall(e, expr, context, wanted);
    if (value.type != TW_XPATH_NODES)
        tw_xpath_fail(e, TW_INVALID_ARGUMENT, "a variable or a function's result is not nodes");
    size_t count = e->status == TW_OK ? tw_min(value.set.count, wanted) : 0;
    /* The arguments of a function may still lie below its result. */
    if (count > 0 && value.set.start != start)
        memmove(e->items.items + start, e->items.items + value.set.start, count * sizeof(tw_item));
    e->items.count = start + count;
    return (tw_xset){start, count};
}

bool tw_xpath_to_boolean(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context)
{
    if (expr->kind == TW_EXPR_ATTRIBUTE)
        return context_attribute(e, expr, context->item).data != NULL;
    /* The commonest predicates skip the general dispatch. */
    if (expr->kind == TW_EXPR_EQUAL && !expr->is_cached)
        return tw_xpath_spend(e, 1) && evaluate_comparison(e, expr, context);
    if (expr->kind == TW_EXPR_BUILTIN && expr->type == TW_XPATH_BOOLEAN && !expr->is_cached)
        return tw_xpath_spend(e, 1) && expr->builtin->call(e, expr->operands, context).boolean;
    if (expr->kind == TW_EXPR_PATH && !expr->operands)
        return tw_xpath_exists(e, expr->steps, context->item);
    if (expr->kind == TW_EXPR_UNION && !expr->is_cached) {
        const tw_expr *operand = expr->operands;
        while (operand && !(operand->type == TW_XPATH_NODES
                                ? tw_xpath_to_boolean(e, operand, context)
                                : tw_xpath_to_set(e, operand, context, 1).count > 0))
            operand = operand->next;
        return operand != NULL;
    }
    return tw_xpath_as_boolean(evaluate_or_recall(e, expr, context, 1));
}

tw_xstring tw_xpath_to_string(tw_xpath_evaluator *e, const tw_expr *expr,
                              const tw_xcontext *context)
{
    if (expr->kind == TW_EXPR_STRING)
        return tw_xpath_borrow(expr->string);
    if (expr->kind == TW_EXPR_ATTRIBUTE)
        return tw_xpath_borrow(context_attribute(e, expr, context->item));
    return tw_xpath_as_string(e, evaluate_or_recall(e, expr, context, 1));
}

double tw_xpath_to_number(tw_xpath_evaluator *e, const tw_expr *expr, const tw_xcontext *context)
{
    return tw_xpath_as_number(e, evaluate_or_recall(e, expr, context, 1));
}

/* ---- The public calls ---- */

tw_xpath_evaluator *tw_xpath_evaluator_new(const tw_allocator *allocator)
{
    tw_xpath_evaluator *e = tw_allocate_zeroed(allocator, 1, sizeof *e);
    if (e)
        e->allocator = e->text.allocator = e->slot_memory.allocator = allocator;
    return e;
}

void tw_xpath_evaluator_free(tw_xpath_evaluator *evaluator)
{
    if (!evaluator)
        return;
    tw_release(evaluator->allocator, evaluator->items.items);
    tw_release(evaluator->allocator, evaluator->slots.items);
    tw_release(evaluator->allocator, evaluator->marks.items);
    tw_release(evaluator->allocator, evaluator->nodes.items);
    tw_release(evaluator->allocator, evaluator->tags.items);
    tw_buffer_free(&evaluator->text);
    tw_arena_free(&evaluator->slot_memory);
    tw_release(evaluator->allocator, evaluator);
}

static void begin_evaluation(tw_xpath_evaluator *e, const tw_xpath *xpath,
                             const tw_xpath_input *input)
{
    e->input = input;
    e->document = input->document;
    e->root = TW_NO_NODE;
    e->status = e->text.status = TW_OK;
    e->message[0] = '\0';
    e->work = e->items.count = e->text.len = 0;
    tw_arena_reset(&e->slot_memory);
    if (!input->is_unchanged)
        e->nodes.count = 0;
    if (!input->document || !is_valid_item(input->document, input->context)) {
        tw_xpath_fail(e, TW_INVALID_ARGUMENT, "the context is not a node of the document");
        return;
    }
    e->max_work = input->max_work;
    if (e->max_work == 0)
        e->max_work = FREE_XPATH_WORK +
                      (uint64_t)XPATH_WORK_PER_NODE * tw_view_node_count(e->document) +
                      (uint64_t)XPATH_WORK_PER_BYTE * tw_document_source(e->document).len;
    if (!TW_ARRAY_RESERVE(e->allocator, &e->slots, xpath->slot_count))
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
    else if (xpath->slot_count > 0)
        memset(e->slots.items, 0, xpath->slot_count * sizeof(tw_xslot));
    /* A missing variable is an error even where no node leads to it. */
    for (const tw_variable_use *use = xpath->variables; use; use = use->next)
        find_xpath_variable(e, use->name);
}

tw_status tw_xpath_evaluate(tw_xpath_evaluator *evaluator, const tw_xpath *xpath,
                            const tw_xpath_input *input, tw_xpath_value *result)
{
    *result = (tw_xpath_value){TW_XPATH_NODES};
    begin_evaluation(evaluator, xpath, input);
    if (evaluator->status != TW_OK)
        return evaluator->status;
    size_t wanted =
        input->max_items > 0 && input->max_items < UINT32_MAX ? input->max_items : SIZE_MAX;
    tw_xcontext context = {input->context, 1, 1};
    tw_xvalue value = evaluate_expr(evaluator, xpath->expr, &context, wanted);
    if (tw_xpath_spend(evaluator, 0)) {
        *result = export_xpath_value(evaluator, value);
        result->count = tw_min(result->count, wanted);
    }
    return evaluator->status;
}

const char *tw_xpath_message(const tw_xpath_evaluator *evaluator)
{
    return evaluator->message;
}

tw_status tw_xpath_value_string(const tw_document *document, const tw_xpath_value *value,
                                tw_buffer *out)
{
    const tw_item *first = value->type == TW_XPATH_NODES && value->count ? value->items : NULL;
    if (value->type == TW_XPATH_STRING)
        tw_put(out, value->string);
    else if (value->type == TW_XPATH_NUMBER)
        tw_xpath_put_number(out, value->number);
    else if (value->type == TW_XPATH_BOOLEAN)
        tw_put_text(out, value->boolean ? "true" : "false");
    else if (first && first->attribute)
        tw_put(out, tw_element_attribute(document, first->node, first->attribute - 1).value);
    else if (first)
        tw_node_text_content(document, first->node, out);
    return out->status;
}
