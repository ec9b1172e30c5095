#include "edits.h"

#include "base/ascii.h"
#include "selection.h"
#include "tagwise/kernel.h"

#include <stdlib.h>

/* One edit option. The edits of a rule are consecutive, and its context points to the first. */
typedef struct rewrite_edit {
    int id;
    bool is_last;
    char *name;
    tw_string value;
    tw_string replacement;
} rewrite_edit;

static tw_status make_edit(const rewrite_edit *edit, tw_edit *element)
{
    switch (edit->id) {
    case REWRITE_SET:
        return tw_edit_set_attribute(element, edit->name, edit->value);
    case REWRITE_REMOVE_ATTR:
        return tw_edit_remove_attribute(element, edit->name);
    case REWRITE_REPLACE_PREFIX:
        return tw_edit_replace_prefix(element, edit->name, edit->value, edit->replacement);
    case REWRITE_ADD_CLASS:
        return tw_edit_add_class(element, edit->name);
    case REWRITE_REMOVE_CLASS:
        return tw_edit_remove_class(element, edit->name);
    case REWRITE_REPLACE_CLASS:
        return tw_edit_replace_class(element, edit->name, edit->value.data);
    case REWRITE_ADD_TOKEN:
        return tw_edit_add_token(element, edit->name, edit->value.data);
    case REWRITE_REMOVE_TOKEN:
        return tw_edit_remove_token(element, edit->name, edit->value.data);
    case REWRITE_MOVE_URLS:
        return tw_edit_move_urls(element, edit->name, edit->value.data);
    case REWRITE_RENAME:
        return tw_edit_rename(element, edit->name);
    case REWRITE_SET_TEXT:
        return tw_edit_set_text(element, edit->value);
    case REWRITE_UNWRAP:
        return tw_edit_unwrap(element);
    case REWRITE_REMOVE:
        tw_edit_remove(element);
        return TW_OK;
    default:
        return tw_edit_insert_html(element, (tw_place)(edit->id - REWRITE_BEFORE), edit->value);
    }
}

static tw_status make_edits(void *context, tw_edit *element)
{
    for (const rewrite_edit *edit = context;; edit++) {
        tw_status status = make_edit(edit, element);
        if (status != TW_OK || edit->is_last)
            return status;
    }
}

/* ---- Reading the options ---- */

static bool is_one_word(const char *text)
{
    return text && text[0] && !strpbrk(text, " \t\n\f\r");
}

/* If the option's arguments are invalid, a description of what they should be; otherwise NULL. */
static const char *fault_in_name(const rewrite_edit *edit)
{
    switch (edit->id) {
    case REWRITE_SET:
        return edit->value.data && tw_is_attribute_name(edit->name)
                   ? NULL
                   : "NAME=VALUE, with no space, quote, <, > or / in the name";
    case REWRITE_REMOVE_ATTR:
    case REWRITE_REPLACE_PREFIX:
        return edit->name[0] ? NULL : "an attribute's name";
    case REWRITE_ADD_CLASS:
    case REWRITE_REMOVE_CLASS:
        return is_one_word(edit->name) ? NULL : "one class";
    case REWRITE_REPLACE_CLASS:
        return is_one_word(edit->name) && is_one_word(edit->value.data)
                   ? NULL
                   : "one old class and one new";
    case REWRITE_ADD_TOKEN:
    case REWRITE_REMOVE_TOKEN:
        return tw_is_attribute_name(edit->name) && is_one_word(edit->value.data)
                   ? NULL
                   : "an attribute's name and one word";
    case REWRITE_MOVE_URLS:
        return edit->name[0] ? NULL : "the start of an address";
    case REWRITE_RENAME:
        return tw_is_element_name(edit->name) ? NULL : "an element's name, such as strong";
    default:
        return NULL;
    }
}

static bool read_edit(const cli_run *run, const cli_argument *argument, rewrite_edit *edit)
{
    const char *values[CLI_MAX_VALUES];
    for (size_t i = 0; i < CLI_MAX_VALUES; i++) {
        values[i] = argument->values[i] ? argument->values[i] : "";
        if (tw_utf8_valid_prefix(values[i], strlen(values[i])) < strlen(values[i])) {
            cli_usage_error(run, "the value of --%s is not UTF-8", argument->option->name);
            return false;
        }
    }
    const char *first = values[0];
    *edit = (rewrite_edit){argument->id, true, strdup(first), tw_string_of(first)};
    if (!edit->name) {
        cli_error("%s", tw_status_message(TW_NO_MEMORY));
        return false;
    }
    if (edit->id == REWRITE_SET) {
        char *equals = strchr(edit->name, '=');
        edit->value = equals ? tw_string_of(equals + 1) : (tw_string){NULL, 0};
        if (equals)
            *equals = '\0';
    } else if (argument->values[1]) {
        edit->value = tw_string_of(values[1]);
        edit->replacement = tw_string_of(values[2]);
    }
    const char *wanted = fault_in_name(edit);
    if (wanted)
        cli_usage_error(run, "--%s takes %s, not '%s%s%s'", argument->option->name, wanted, first,
                        values[1][0] ? "' '" : "", values[1]);
    return !wanted;
}

static bool read_selector(tw_string text, bool streams, tw_rule *rule)
{
    tw_selector *selector = NULL;
    tw_selector_error reason;
    if (!cli_compile_selector(text, NULL, &selector))
        return false;
    *rule = (tw_rule){.selector = selector, .element = make_edits};
    if (!streams || !tw_selector_looks_ahead(selector, &reason))
        return true;
    cli_show_selector_error("leave out --stream to use this selector", text, reason);
    return false;
}

static bool add_edit(const cli_run *run, const cli_argument *argument, rewrite_rules *rules)
{
    if (rules->count == 0) {
        cli_usage_error(run, "--%s must follow a selector, as in: -s 'a[href]' --%s ...",
                        argument->option->name, argument->option->name);
        return false;
    }
    tw_rule *rule = &rules->rules[rules->count - 1];
    rewrite_edit *edit = &rules->edits[rules->edit_count++];
    if (rule->context)
        edit[-1].is_last = false;
    else
        rule->context = edit;
    return read_edit(run, argument, edit);
}

static bool last_rule_has_edits(const cli_run *run, const rewrite_rules *rules,
                                const char *selector)
{
    if (rules->count == 0 || rules->rules[rules->count - 1].context)
        return true;
    cli_usage_error(run, "no edit follows -s '%s'", selector);
    return false;
}

bool rewrite_read_rules(const cli_run *run, bool streams, rewrite_rules *rules)
{
    *rules = (rewrite_rules){.rules = calloc(run->argument_count + 1, sizeof *rules->rules),
                             .edits = calloc(run->argument_count + 1, sizeof *rules->edits)};
    if (!rules->rules || !rules->edits) {
        cli_error("%s", tw_status_message(TW_NO_MEMORY));
        return false;
    }
    const char *selector = NULL;
    for (size_t i = 0; i < run->argument_count; i++) {
        const cli_argument *argument = &run->arguments[i];
        if (argument->id == REWRITE_SELECT) {
            if (!last_rule_has_edits(run, rules, selector))
                return false;
            selector = argument->values[0];
            if (!read_selector(tw_string_of(selector), streams, &rules->rules[rules->count++]))
                return false;
        } else if (argument->id < REWRITE_IN_PLACE && !add_edit(run, argument, rules)) {
            return false;
        }
    }
    if (!selector)
        cli_usage_error(run, "give a selector and an edit, as in: -s 'a[href]' --set rel=nofollow");
    return selector && last_rule_has_edits(run, rules, selector);
}

void rewrite_free_rules(rewrite_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        tw_selector_free((tw_selector *)rules->rules[i].selector);
    for (size_t i = 0; i < rules->edit_count; i++)
        free(rules->edits[i].name);
    free(rules->rules);
    free(rules->edits);
}
