/* tagwise lint: what a browser silently forgave. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/search.h"
#include "lint/formats.h"
#include "parse.h"
#include "sink.h"
#include "terminal.h"

#include <inttypes.h>

enum { FORMAT, TEMPLATE, IGNORE, ENABLE, EXPLAIN, MAX_ERRORS };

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

static const cli_option options[] = {
    [FORMAT] = {"format", "text|gnu|jsonl|sarif",
                "text shows each finding in its source line; gnu gives it one line, for editors"},
    [TEMPLATE] = CLI_TEMPLATE_OPTION,
    [IGNORE] = {"ignore", "CODE", "turn rules off: codes with commas between them, or style or all",
                .vocabulary = &codes},
    [ENABLE] = {"enable", "CODE",
                "turn rules on, named in the same way; a later option overrides an earlier one",
                .vocabulary = &codes},
    [EXPLAIN] = {"explain", "CODE", "describe the named rules, and read no input",
                 .vocabulary = &codes},
    [MAX_ERRORS] = {"max-errors", "N",
                    "the most errors in one input, beyond one for each 16 bytes (default 1000000)",
                    .most = UINT32_MAX},
};

enum { TEXT, GNU, JSONL, SARIF };
enum { COLUMNS_IN_A_FILE = 120 };

static lint_writer *const writers[] = {lint_put_text, lint_put_gnu, lint_put_jsonl, lint_put_sarif};

typedef struct settings {
    tw_lint_options lint;
    int format;
    size_t columns;
    tw_lint_options explained; /* enables the rules to explain */
} settings;

/* ---- Options ---- */

static bool set_rules(const cli_run *run, const cli_argument *argument, settings *chosen)
{
    bool *rules = argument->id == EXPLAIN ? chosen->explained.enabled : chosen->lint.enabled;
    tw_string list = tw_string_of(argument->values[0]);
    for (size_t start = 0, end; start <= list.len; start = end + 1) {
        end = tw_find_text(list, start, ",");
        tw_string word = tw_between(list, tw_skip_spaces(list, start), end);
        while (tw_is_space(tw_byte_at(word, word.len - 1)))
            word.len--;
        if (!tw_lint_set_rules(rules, word, argument->id != IGNORE)) {
            cli_usage_error(run, "there is no rule '%.*s'; --explain all lists them", (int)word.len,
                            word.data);
            return false;
        }
    }
    return true;
}

/* ---- Inputs ---- */

static bool was_named(const cli_job *job)
{
    for (size_t i = 0; i < job->run->input_count; i++)
        if (strcmp(job->run->inputs[i], job->path) == 0)
            return true;
    return false;
}

static void lint_one(cli_job *job)
{
    const settings *chosen = job->context;
    tw_linter **linter = job->state;
    tw_chunk page;
    if (!cli_read_all(job, &page))
        return;
    tw_string text = page.text;
    if (!tw_template_makes_html(job->path, text.data, text.len) && !was_named(job))
        return;
    tw_page_kind kind = cli_page_kind(job, TEMPLATE);
    tw_template_language language =
        kind.is_known ? kind.language : tw_template_detect(NULL, text.data, text.len);
    if (!*linter) {
        tw_lint_options own = chosen->lint;
        own.parser.xhtml = job->run->xhtml;
        *linter = tw_linter_new(&own);
    }
    tw_status status =
        *linter ? tw_linter_check(*linter, text.data, text.len, language) : TW_NO_MEMORY;
    if (status == TW_LIMIT)
        cli_fail_at_limit(job, tw_linter_limit(*linter), tw_linter_message(*linter));
    if (status == TW_LIMIT || !cli_check(job, status))
        return;

    lint_input input = {job->run, job->path, text, *linter, chosen->columns};
    for (const tw_finding *finding; cli_flush(job) && (finding = tw_linter_next(*linter));) {
        if (job->found++ > 0 && chosen->format == SARIF)
            tw_put_text(job->out, ",\n");
        writers[chosen->format](job->out, &input, finding);
    }
}

static void free_linter(void *state)
{
    tw_linter_free(*(tw_linter **)state);
}

/* ---- Running ---- */

static int explain(cli_run *run, settings *chosen)
{
    if (run->input_count > 0 || (chosen->format != TEXT && chosen->format != JSONL))
        return cli_usage_error(run, "--explain reads no input, and writes text or jsonl");
    lint_input example = {run, "example", .linter = tw_linter_new(&chosen->explained),
                          .columns = chosen->columns};
    tw_status status = example.linter ? TW_OK : TW_NO_MEMORY;
    tw_buffer out = {0};
    for (tw_lint_rule rule = 0; rule < TW_RULE_COUNT && status == TW_OK; rule++) {
        if (chosen->explained.enabled[rule] && chosen->format == JSONL)
            lint_put_rule_jsonl(&out, rule);
        else if (chosen->explained.enabled[rule])
            status = lint_put_explanation(&out, &example, rule);
    }
    tw_linter_free(example.linter);
    status = status != TW_OK ? status : out.status;
    if (status == TW_OK)
        cli_write(run, tw_buffer_string(&out));
    tw_buffer_free(&out);
    return status == TW_OK ? CLI_SUCCESS : cli_error("%s", tw_status_message(status));
}

static int run_lint(cli_run *run)
{
    size_t columns = cli_terminal_columns(run);
    settings chosen = {tw_lint_defaults(), (int)run->given[FORMAT].number,
                       columns > 0 ? columns : COLUMNS_IN_A_FILE};
    chosen.lint.max_errors = (size_t)run->given[MAX_ERRORS].number;
    chosen.lint.parser = cli_parser_options(run);
    for (size_t i = 0; i < run->argument_count; i++)
        if (run->arguments[i].option->vocabulary && !set_rules(run, &run->arguments[i], &chosen))
            return CLI_FAILURE;
    if (run->given[EXPLAIN].option)
        return explain(run, &chosen);

    if (chosen.format == SARIF)
        lint_put_sarif_start(&run->sink->pending);
    cli_totals totals =
        cli_process(run, &(cli_batch){.process = lint_one,
                                      .context = &chosen,
                                      .state_size = sizeof(tw_linter *),
                                      .free_state = free_linter,
                                      .separator = chosen.format == SARIF ? ",\n" : NULL});
    if (chosen.format == SARIF)
        lint_put_sarif_end(&run->sink->pending, totals.failed == 0);
    if (chosen.format == TEXT && run->terminal && totals.failed < totals.inputs)
        cli_note("%" PRIu64 " finding%s", totals.found, totals.found == 1 ? "" : "s");
    return totals.found > 0 ? CLI_NEGATIVE : CLI_SUCCESS;
}

const cli_command lint_command = {
    .name = "lint",
    .summary = "Show the mistakes in pages and templates that a browser silently forgives",
    .description =
        "Reports each mistake once, with its place, what a browser does instead and how\n"
        "to fix it. Valid HTML gives nothing, and a partial needs no doctype. Templates\n"
        "are checked in each of their branches, and a folder is searched for them too.\n"
        "Exits with 1 if there is a finding.\n"
        "\n"
        "A comment in the file can silence findings, of all rules or of those it names:\n"
        "  <!-- tagwise-disable-next-line duplicate-id -->\n"
        "There are also tagwise-disable-line, tagwise-disable-file, and tagwise-disable\n"
        "with tagwise-enable.\n",
    .examples = "tagwise lint templates/\n"
                "tagwise lint --enable style --ignore shipped-comment index.html\n"
                "tagwise lint --format sarif -o lint.sarif site/\n"
                "tagwise lint --explain stray-end-tag\n",
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .reads_templates = true,
    .run = run_lint,
};
