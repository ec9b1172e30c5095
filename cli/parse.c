#include "parse.h"

#include "base/ascii.h"
#include "tagwise/io/memory.h"

tw_parser_options cli_parser_options(const cli_run *run)
{
    tw_parser_options options = tw_parser_defaults();
    options.scripting = run->scripting;
    options.xhtml = run->xhtml;
    options.allocator = tw_large_page_allocator();
    options.keep_bom = true; /* reading removed the BOM, so a second U+FEFF is text */
    options.max_input_bytes = (size_t)run->limits.input_bytes;
    options.max_depth = (size_t)run->limits.depth;
    options.max_copied_nodes = (size_t)run->limits.copied_nodes;
    return options;
}

void cli_fail_at_limit(cli_job *job, tw_limit limit, const char *message)
{
    const char *option = limit == TW_LIMIT_INPUT    ? "--max-input"
                         : limit == TW_LIMIT_DEPTH  ? "--max-depth"
                         : limit == TW_LIMIT_COPIES ? "--max-copies"
                         : limit == TW_LIMIT_ERRORS ? "--max-errors"
                                                    : NULL;
    if (option)
        cli_fail(job, "%s; %s raises it", message, option);
    else
        cli_fail(job, "%s", message);
}

bool cli_check_parser(cli_job *job, tw_parser *parser, tw_status status)
{
    if (status != TW_LIMIT)
        return cli_check(job, status);
    cli_fail_at_limit(job, tw_parser_limit(parser), tw_parser_message(parser));
    return false;
}

bool cli_check_context(const cli_run *run, const char *context)
{
    tw_document *document = NULL;
    tw_status status = context ? tw_parse_fragment("", 0, context, NULL, &document) : TW_OK;
    tw_document_free(document);
    if (status == TW_INVALID_ARGUMENT)
        cli_usage_error(run, "--fragment takes an element, such as td or \"svg g\", not '%s'",
                        context);
    else if (status != TW_OK)
        cli_error("%s", tw_status_message(status));
    return status == TW_OK;
}

bool cli_prepare_parser(cli_job *job, const char *context)
{
    if (!job->parser) {
        tw_parser_options options = cli_parser_options(job->run);
        job->parser = tw_parser_new(&options);
    }
    return cli_check(job, job->parser ? tw_parser_set_context(job->parser, context) : TW_NO_MEMORY);
}

tw_document *cli_parse_text(cli_job *job, tw_string text, const char *context)
{
    bool ok = cli_prepare_parser(job, context) &&
              cli_check_parser(job, job->parser, tw_parser_parse(job->parser, text.data, text.len));
    return ok ? tw_parser_document(job->parser) : NULL;
}

tw_document *cli_parse(cli_job *job, const char *context)
{
    tw_chunk page;
    return cli_read_all(job, &page) ? cli_parse_text(job, page.text, context) : NULL;
}

tw_page_kind cli_page_kind(const cli_job *job, int option)
{
    const char *name = job->run->given[option].values[0];
    tw_page_kind kind = tw_page_kind_of(job->path);
    kind.is_known |= name && tw_template_from_name(tw_string_of(name), &kind.language);
    return kind;
}
