/* What the shells offer when Tab is pressed. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "describe.h"
#include "options.h"

static void put_heading(tw_buffer *out, bool wants_files, const char *typed, const char *rest)
{
    cli_put_format(out, "%s\n%.*s\n", wants_files ? "files" : "words", (int)(rest - typed), typed);
}

/* Values ignore case, but shells do not, and people type lower case. */
static void offer(tw_buffer *out, const char *dashes, tw_string word, const char *meaning)
{
    tw_put_text(out, dashes);
    for (size_t i = 0; i < word.len; i++)
        tw_put_byte(out, tw_to_lower(word.data[i]));
    if (meaning)
        cli_put_format(out, "\t%s", meaning);
    tw_put_byte(out, '\n');
}

static void offer_options(tw_buffer *out, const cli_option *options, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        offer(out, "--", tw_string_of(options[i].name), options[i].help);
        if (options[i].letter)
            offer(out, "-", (tw_string){&options[i].letter, 1}, options[i].help);
    }
}

/* `value` lies within `typed`. */
static void offer_values(tw_buffer *out, const cli_option *option, const char *typed,
                         const char *value)
{
    const cli_vocabulary *vocabulary = option->vocabulary;
    const char *comma = vocabulary && vocabulary->is_list ? strrchr(value, ',') : NULL;
    put_heading(out, strcmp(option->values, "FILE") == 0, typed, comma ? comma + 1 : value);
    for (size_t i = 0; vocabulary && i < vocabulary->count; i++) {
        cli_word word = vocabulary->word_at(i);
        if (word.text)
            offer(out, "", tw_string_of(word.text), word.meaning);
    }
    if (!strchr(option->values, '|'))
        return;
    for (const char *choice = option->values; *choice; choice += *choice == '|') {
        size_t len = strcspn(choice, "|");
        offer(out, "", (tw_string){choice, len}, NULL);
        choice += len;
    }
}

static void complete_argument(tw_buffer *out, const cli_command *command, int argc, char **argv)
{
    char *typed = argv[argc - 1];
    /* "--name=value" is read as the two words that it stands for. */
    char *equals = strncmp(typed, "--", 2) == 0 ? strchr(typed, '=') : NULL;
    if (equals)
        *equals = '\0';
    cli_expectation next = cli_expect(command, equals ? argc : argc - 1, argv);
    if (equals)
        *equals = '=';

    if (next.option) {
        offer_values(out, next.option, typed, equals ? equals + 1 : typed);
    } else if (typed[0] == '-' && !next.options_ended) {
        size_t count;
        const cli_option *common = cli_common_options(command, &count);
        put_heading(out, false, typed, typed);
        offer_options(out, command->options, command->option_count);
        offer_options(out, common, count);
    } else {
        put_heading(out, !command->operand || next.word_count > 0, typed, typed);
    }
}

void cli_put_completions(tw_buffer *out, int argc, char **argv)
{
    const cli_command *command = argc > 1 ? cli_find_command(argv[0]) : NULL;
    if (command) {
        complete_argument(out, command, argc, argv);
        return;
    }
    put_heading(out, false, argv[0], argv[0]);
    if (argc == 1 && argv[0][0] == '-') {
        offer(out, "--", TW_LITERAL("help"), "list the commands");
        offer(out, "--", TW_LITERAL("version"), "show the version");
    } else if (argc == 1 || (argc == 2 && strcmp(argv[0], "help") == 0)) {
        for (size_t i = 0; i < cli_command_count; i++)
            offer(out, "", tw_string_of(cli_commands[i]->name), cli_commands[i]->summary);
        if (argc == 1)
            offer(out, "", TW_LITERAL("help"), "Describe a command");
    }
}
