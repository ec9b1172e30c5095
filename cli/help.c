/* The text of --help. */
#include "base/buffer.h"
#include "describe.h"
#include "options.h"
#include "terminal.h"

enum { HELP_COLUMN = 28, PAGE_COLUMNS = 80, SUMMARY_COLUMN = 11 };

/* Pads the line that began at `line_start` out to `column`, on a new line if it is too long. */
static void move_to(tw_buffer *out, size_t line_start, size_t column)
{
    size_t used = out->len - line_start;
    if (used + 2 > column) {
        tw_put_byte(out, '\n');
        used = 0;
    }
    cli_put_repeated(out, ' ', column - used);
}

static void put_wrapped(tw_buffer *out, const char *text, size_t indent)
{
    for (size_t column = indent; *text; text += strspn(text, " \n")) {
        size_t len = strcspn(text, " \n");
        if (column > indent && column + 1 + len > PAGE_COLUMNS) {
            tw_put_byte(out, '\n');
            cli_put_repeated(out, ' ', indent);
            column = indent;
        } else if (column > indent) {
            tw_put_byte(out, ' ');
            column++;
        }
        tw_put(out, (tw_string){text, len});
        text += len;
        column += len;
    }
    tw_put_byte(out, '\n');
}

static void put_options(tw_buffer *out, const char *heading, const cli_option *options,
                        size_t count)
{
    if (count > 0)
        tw_put_text(out, heading);
    for (const cli_option *option = options; count > 0; option++, count--) {
        size_t line_start = out->len;
        if (option->letter)
            cli_put_format(out, "  -%c, --%s", option->letter, option->name);
        else
            cli_put_format(out, "      --%s", option->name);
        if (option->values)
            cli_put_format(out, " %s", option->values);
        move_to(out, line_start, HELP_COLUMN);
        put_wrapped(out, option->help, HELP_COLUMN);
    }
}

static void put_indented(tw_buffer *out, const char *lines)
{
    while (*lines) {
        size_t len = strcspn(lines, "\n");
        cli_put_format(out, "%s%.*s\n", len > 0 ? "  " : "", (int)len, lines);
        lines += len + (lines[len] == '\n');
    }
}

static const char inputs_and_statuses[] = "\n" CLI_ABOUT_INPUTS CLI_ABOUT_STATUSES;

void cli_put_command_help(tw_buffer *out, const cli_command *command)
{
    cli_put_format(out, "Usage: tagwise %s [OPTIONS] ", command->name);
    if (command->operand)
        cli_put_format(out, "%s ", command->operand);
    cli_put_format(out, "[INPUT...]\n\n%s\nExamples:\n", command->description);
    put_indented(out, command->examples);
    put_options(out, "\nOptions:\n", command->options, command->option_count);

    size_t count;
    const cli_option *common = cli_common_options(command, &count);
    put_options(out, "\nCommon options:\n", common, count);
    tw_put_text(out, inputs_and_statuses);
}

void cli_put_overview(tw_buffer *out)
{
    tw_put_text(out, "Usage: tagwise COMMAND [OPTIONS] [INPUT...]\n\n" CLI_PURPOSE ".\n\n"
                     "Commands:\n");
    for (size_t i = 0; i < cli_command_count; i++) {
        size_t line_start = out->len;
        cli_put_format(out, "  %s", cli_commands[i]->name);
        move_to(out, line_start, SUMMARY_COLUMN);
        put_wrapped(out, cli_commands[i]->summary, SUMMARY_COLUMN);
    }
    tw_put_text(out, "\nExamples:\n");
    put_indented(out, "tagwise tokens page.html\n"
                      "tagwise select 'a[href]' --attr href site/\n"
                      "tagwise tables page.html -o tables.xlsx\n"
                      "echo '<ul><li>first<li>second</ul>' | tagwise trace\n");
    tw_put_text(out, inputs_and_statuses);
    tw_put_text(
        out, "\n'tagwise COMMAND --help' describes a command, and 'tagwise --version' names the\n"
             "kernel in use, which the variable TAGWISE_KERNEL can choose.\n");
}
