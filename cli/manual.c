/* The manual page. `make manual` saves it as tagwise.1. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "describe.h"
#include "options.h"
#include "tagwise/kernel.h"

/* The date of TW_VERSION. That of the build would make the page differ each time. */
#define RELEASE_DATE "2027-01-02"

/* Unescaped, these would be typeset as other marks, which a shell does not accept. */
static const char *const roff_escapes[UINT8_MAX + 1] = {
    ['-'] = "\\-",   ['\\'] = "\\e",  ['\''] = "\\(aq", ['"'] = "\\(dq",
    ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti"};

static void put_roff(tw_buffer *out, tw_string text)
{
    if (text.len > 0 && text.data[0] == '.') /* it could start a request */
        tw_put_text(out, "\\&");
    for (size_t i = 0; i < text.len; i++) {
        const char *escape = roff_escapes[(uint8_t)text.data[i]];
        tw_put(out, escape ? tw_string_of(escape) : (tw_string){text.data + i, 1});
    }
}

static void put_between(tw_buffer *out, const char *before, const char *text, const char *after)
{
    tw_put_text(out, before);
    put_roff(out, tw_string_of(text));
    tw_put_text(out, after);
}

/* Lines as --help shows them. An empty one ends a paragraph, and an indented one is an example. */
static void put_lines(tw_buffer *out, const char *lines)
{
    while (*lines) {
        tw_string line = {lines, strcspn(lines, "\n")};
        lines += line.len + (lines[line.len] == '\n');
        if (line.len == 0)
            tw_put_text(out, ".PP");
        tw_put_text(out, line.data[0] == ' ' ? ".EX\n" : "");
        put_roff(out, line);
        tw_put_text(out, line.data[0] == ' ' ? "\n.EE\n" : "\n");
    }
}

static void put_vocabulary(tw_buffer *out, const cli_option *option)
{
    put_between(out, ".IP\n\\fI", option->values, "\\fR may be:\n.RS\n");
    const char *separator = "";
    for (size_t i = 0; i < option->vocabulary->count; i++) {
        cli_word word = option->vocabulary->word_at(i);
        if (!word.text)
            continue;
        if (word.meaning) {
            put_between(out, ".TP\n.B ", word.text, "\n");
            put_lines(out, word.meaning);
        } else {
            put_between(out, separator, word.text, "");
            separator = ",\n";
        }
    }
    tw_put_text(out, *separator ? "\n.RE\n" : ".RE\n");
}

static void put_options(tw_buffer *out, const cli_option *options, size_t count)
{
    for (const cli_option *option = options; option < options + count; option++) {
        tw_put_text(out, ".TP\n");
        if (option->letter)
            put_between(out, "\\fB\\-", (char[]){option->letter, '\0'}, "\\fR, ");
        put_between(out, "\\fB\\-\\-", option->name, "\\fR");
        if (option->values)
            put_between(out, " \\fI", option->values, "\\fR");
        put_between(out, "\n", option->help, "\n");
        /* Neighbours that share a vocabulary have it once, after the last. */
        if (option->values && option->vocabulary &&
            (option + 1 == options + count || option[1].vocabulary != option->vocabulary))
            put_vocabulary(out, option);
    }
}

/* A section for each group of common options, headed by the commands that lack it. */
static void put_common_options(tw_buffer *out)
{
    static const cli_command kinds[] = {{.plain_text = true}, {.no_tree = true}, {0}};
    for (size_t kind = 0, done = 0, end; kind < TW_COUNT_OF(kinds); kind++, done = end) {
        const cli_option *common = cli_common_options(&kinds[kind], &end);
        const char *separator = " but ";
        tw_put_text(out, done > 0 ? ".SS For all" : ".SS For all commands");
        for (size_t i = 0, count; i < cli_command_count; i++) {
            cli_common_options(cli_commands[i], &count);
            if (count <= done) {
                put_between(out, separator, cli_commands[i]->name, "");
                separator = ", ";
            }
        }
        tw_put_byte(out, '\n');
        put_options(out, common + done, end - done);
    }
}

static void put_command(tw_buffer *out, const cli_command *command)
{
    put_between(out, ".SS tagwise ", command->name, " [OPTIONS] ");
    if (command->operand)
        put_between(out, "", command->operand, " ");
    tw_put_text(out, "[INPUT...]\n");
    put_lines(out, command->description);
    put_options(out, command->options, command->option_count);
    tw_put_text(out, ".PP\nExamples:\n.IP\n.EX\n");
    put_lines(out, command->examples);
    tw_put_text(out, ".EE\n");
}

static void put_environment(tw_buffer *out)
{
    tw_put_text(out, ".SH ENVIRONMENT\n.TP\n.B TAGWISE_KERNEL\nThe instruction set to scan with");
    for (tw_kernel kernel = TW_KERNEL_AUTO; kernel < TW_KERNEL_COUNT; kernel++)
        put_between(out, kernel == TW_KERNEL_AUTO ? ": " : ", ", tw_kernel_name(kernel), "");
    tw_put_text(out,
                ".\nOne that the processor lacks is an error.\n"
                ".TP\n.B NO_COLOR\nIf it is set and not empty, there is no colour by default.\n");
}

void cli_put_manual(tw_buffer *out)
{
    tw_put_text(out, ".\\\" Made by `make manual` from the commands' declarations: do not edit.\n"
                     ".TH TAGWISE 1 " RELEASE_DATE " \"tagwise " TW_VERSION "\"\n"
                     ".nr HY 0\n.nh\n.ad l\n"
                     ".SH NAME\ntagwise \\- " CLI_PURPOSE "\n"
                     ".SH SYNOPSIS\n"
                     "\\fBtagwise\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR] [\\fIINPUT\\fR...]\n.br\n"
                     "\\fBtagwise help\\fR [\\fICOMMAND\\fR]\n.br\n"
                     "\\fBtagwise \\-\\-version\\fR\n"
                     ".SH DESCRIPTION\n");
    put_lines(out,
              CLI_ABOUT_INPUTS "Options may stand before or after the inputs; -- ends them.\n");
    for (size_t i = 0; i < cli_command_count; i++) {
        put_between(out, ".TP\n.B ", cli_commands[i]->name, "\n");
        put_between(out, "", cli_commands[i]->summary, ".\n");
    }
    tw_put_text(out, ".SH COMMON OPTIONS\n");
    put_common_options(out);
    tw_put_text(out, ".SH COMMANDS\n");
    for (size_t i = 0; i < cli_command_count; i++)
        put_command(out, cli_commands[i]);
    put_environment(out);
    tw_put_text(out, ".SH EXIT STATUS\n");
    put_lines(out, CLI_ABOUT_STATUSES);
    tw_put_text(out,
                ".SH SEE ALSO\nThe guides in \\fIshare/doc/tagwise\\fR, under the prefix where "
                "tagwise is installed.\n");
}
