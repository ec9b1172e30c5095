#include "selection.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "parse.h"
#include "tagwise/tables.h"
#include "terminal.h"

void cli_show_selector_error(const char *lead, tw_string text, tw_selector_error error)
{
    /* A long selector is shown around the fault, so that the line does not wrap. */
    enum { BYTES_BEFORE = 50, COLUMNS = 72 };
    size_t start = 0;
    if (cli_display_width(text) > COLUMNS && error.offset > BYTES_BEFORE)
        start = error.offset - BYTES_BEFORE;
    while (start > 0 && tw_utf8_is_continuation(text.data[start]))
        start--;
    tw_string shown = cli_fit((tw_string){text.data + start, text.len - start}, COLUMNS);
    const char *cut = start > 0 ? "..." : "";

    tw_buffer lines = {0};
    tw_put_text(&lines, cut);
    tw_put_visible(&lines, shown);
    tw_put_text(&lines, start + shown.len < text.len ? "...\n  " : "\n  ");
    size_t width = cli_display_width((tw_string){shown.data, error.offset - start});
    cli_put_repeated(&lines, ' ', strlen(cut) + width);
    cli_note("%s: %s\n  %.*s^", lead, error.message, (int)lines.len, tw_buffer_string(&lines).data);
    tw_buffer_free(&lines);
}

bool cli_compile_selector(tw_string text, const tw_selector_options *options,
                          tw_selector **selector)
{
    tw_selector_error error;
    tw_status status = tw_selector_compile(text.data, text.len, options, selector, &error);
    if (status == TW_NO_MEMORY)
        cli_error("%s", error.message);
    else if (error.message)
        cli_show_selector_error(status == TW_OK ? "ignoring part of a selector" : "bad selector",
                                text, error);
    return status == TW_OK;
}

bool cli_selector_option(const cli_run *run, int id, tw_selector **selector)
{
    *selector = NULL;
    tw_buffer list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < run->argument_count; i++) {
        if (run->arguments[i].id != id)
            continue;
        /* Each alone first, so that the caret points into what the user typed. */
        tw_string text = tw_string_of(run->arguments[i].values[0]);
        tw_selector_free(*selector);
        ok = cli_compile_selector(text, NULL, selector);
        /* The one before may end in an open comment or a backslash, which would take the comma. */
        tw_put_text(&list, list.len > 0 ? " /**/," : "");
        tw_put(&list, text);
    }
    if (ok && *selector) {
        tw_selector_free(*selector);
        *selector = NULL;
        tw_status status = list.status;
        if (status == TW_OK)
            status = tw_selector_compile(list.data, list.len, NULL, selector, NULL);
        if (status != TW_OK)
            cli_error("cannot combine the selectors: %s", tw_status_message(status));
        ok = status == TW_OK;
    }
    tw_buffer_free(&list);
    return ok;
}

bool cli_url_option(const cli_run *run, const cli_argument *argument, tw_url **url)
{
    tw_url_free(*url);
    tw_status status = tw_url_new(tw_string_of(argument->values[0]), url);
    if (status == TW_INVALID_ARGUMENT)
        cli_usage_error(
            run, "--%s needs the page's whole address, such as https://example.org/a/, not '%s'",
            argument->option->name, argument->values[0]);
    else if (status != TW_OK)
        cli_error("%s", tw_status_message(status));
    return status == TW_OK;
}

tw_document *cli_parse_piped(cli_job *job, const char *context)
{
    tw_chunk input;
    if (!cli_read_all(job, &input))
        return NULL;
    /* A template takes any part of a table, and implies nothing around it. */
    if (!context && tw_begins_with_table_part(input.text))
        context = "template";
    return cli_parse_text(job, input.text, context);
}

bool cli_use_query(cli_job *job, const tw_selector *selector, tw_query **query,
                   const tw_document *document)
{
    if (!*query)
        *query = tw_query_new(selector, NULL);
    if (!*query)
        return cli_check(job, TW_NO_MEMORY);
    tw_query_use(*query, document);
    return true;
}

bool cli_select(cli_job *job, const tw_selector *selector, tw_query **query,
                const tw_document *document, tw_nodes *matches)
{
    return cli_use_query(job, selector, query, document) &&
           cli_check(job, tw_query_all(*query, tw_document_root(document), matches));
}

bool cli_drop(cli_job *job, const tw_selector *selector, tw_query **query, tw_document *document)
{
    return !selector || (cli_use_query(job, selector, query, document) &&
                         cli_check(job, tw_query_remove(*query, document)));
}
