#include "lint/settings.h"

#include "base/buffer.h"
#include "base/search.h"
#include "parse.h"
#include "paths.h"
#include "project/glob.h"

static cli_word rule_at(size_t index)
{
    if (index >= TW_RULE_COUNT) {
        tw_lint_group group = tw_lint_group_describe(index - TW_RULE_COUNT);
        return (cli_word){group.name, group.summary};
    }
    tw_lint_rule_info rule = tw_lint_rule_describe((tw_lint_rule)index);
    return (cli_word){rule.code, rule.summary};
}

static const cli_vocabulary codes = {rule_at, TW_RULE_COUNT + TW_LINT_GROUP_COUNT, .is_list = true};

const cli_option lint_options[LINT_OPTION_COUNT] = {
    [LINT_FORMAT] =
        {"format", "text|gnu|jsonl|sarif",
         "text shows each finding in its source line; gnu gives it one line, for editors",
         .scope = CLI_WHOLE_RUN},
    [LINT_TEMPLATE] = CLI_TEMPLATE_OPTION,
    [LINT_IGNORE] = {"ignore", "CODE",
                     "turn rules off: codes, or the groups typos, validity, a11y, style and all, "
                     "with commas between them",
                     .vocabulary = &codes, .scope = CLI_EACH_FILE},
    [LINT_ENABLE] =
        {"enable", "CODE",
         "turn rules on, named in the same way; a later option overrides an earlier one",
         .vocabulary = &codes, .scope = CLI_EACH_FILE},
    [LINT_EXPLAIN] = {"explain", "CODE", "describe the named rules, and read no input",
                      .vocabulary = &codes},
    [LINT_MAX_ERRORS] =
        {"max-errors", "N",
         "the most errors in one input, beyond one for each 16 bytes (default 1000000)",
         .most = UINT32_MAX, .scope = CLI_EACH_FILE},
    [LINT_FIX] = {"fix", NULL,
                  "mend, in place, what has one right answer and leaves the page as it is"},
    [LINT_DRY_RUN] = {"dry-run", NULL, "show what --fix would change, and write no file"},
    [LINT_FAIL_ON] = {"fail-on", "error|warning|style",
                      "the mildest finding that makes the exit status 1 (default style, so any)",
                      .scope = CLI_EACH_FILE},
    [LINT_BASELINE] = {"baseline", "FILE", "report only the findings that FILE does not record",
                       .scope = CLI_EACH_FILE},
    [LINT_WRITE_BASELINE] = {"write-baseline", "FILE",
                             "record the inputs' findings in FILE, instead of reporting them"},
    [LINT_NO_BASELINE] = {"no-baseline", NULL, "report the findings that a baseline records too"},
    [LINT_EXCLUDE] = CLI_EXCLUDE_OPTION,
    [LINT_NO_IGNORE] = CLI_NO_IGNORE_OPTION,
    [LINT_NO_CONFIG] = CLI_NO_CONFIG_OPTION,
};

bool lint_set_rules(const cli_run *run, const cli_argument *argument, bool *rules_on)
{
    if (argument->option->vocabulary != &codes)
        return true;
    tw_string list = tw_string_of(argument->values[0]);
    for (size_t start = 0, end; start <= list.len; start = end + 1) {
        end = tw_find_text(list, start, ",");
        tw_string word = tw_between(list, tw_skip_spaces(list, start), end);
        while (tw_is_space(tw_byte_at(word, word.len - 1)))
            word.len--;
        if (!tw_lint_set_rules(rules_on, word, argument->id != LINT_IGNORE)) {
            cli_usage_error(run, "there is no rule '%.*s'; --explain all lists them", (int)word.len,
                            word.data);
            return false;
        }
    }
    return true;
}

/* The argument has been checked. */
static void apply(const cli_run *run, const cli_argument *argument, lint_settings *values)
{
    if (argument->option->scope != CLI_EACH_FILE)
        return;
    lint_set_rules(run, argument, values->lint.enabled);
    if (argument->id == LINT_TEMPLATE)
        values->template = argument->values[0];
    else if (argument->id == LINT_MAX_ERRORS)
        values->lint.max_errors = (size_t)argument->number;
    else if (argument->id == LINT_FAIL_ON)
        values->fail_on = (tw_severity)argument->number;
    else if (argument->id == LINT_BASELINE)
        values->baseline = argument->values[0];
}

/* Returns whether other settings of the config apply than did to the last file. */
static bool match_sections(const cli_path *file, tw_buffer *sections)
{
    const cli_config *config = file->config;
    size_t count = config ? config->settings.count : 0;
    bool has_changed = false;
    const char *glob = NULL;
    bool applies = true;
    for (size_t i = 0; i < count; i++) {
        if (config->settings.items[i].glob != glob) {
            glob = config->settings.items[i].glob;
            applies =
                file->absolute && cli_glob_matches(glob, config->folder, file->absolute, false);
        }
        if (i == sections->len && tw_buffer_append(sections, "", 1) != TW_OK)
            break;
        has_changed |= sections->data[i] != (char)applies;
        sections->data[i] = (char)applies;
    }
    return has_changed;
}

bool lint_update_settings(const cli_job *job, lint_current_settings *current)
{
    const cli_run *run = job->run;
    const cli_config *config = job->file->config;
    if (!match_sections(job->file, &current->sections) && current->is_set &&
        current->config == config)
        return false;
    current->is_set = true;
    current->config = config;
    current->values = (lint_settings){tw_lint_defaults(), .fail_on = TW_SEVERITY_STYLE};
    current->values.lint.parser = cli_parser_options(run);
    for (size_t i = 0; config && i < tw_min(config->settings.count, current->sections.len); i++)
        if (current->sections.data[i])
            apply(run, &config->settings.items[i].argument, &current->values);
    for (size_t i = 0; i < run->argument_count; i++)
        apply(run, &run->arguments[i], &current->values);
    return true;
}
