#include "tables/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "tagwise/values.h"
#include "terminal.h"

enum { GAP = 2, WIDEST_COLUMN = 100, NARROWEST_WRAPPED = 12, ROWS_SAMPLED = 200 };

typedef struct column {
    tw_string rest; /* what the current row has still to show */
    size_t width;
    tw_column values;
    bool has_text; /* otherwise it holds figures, and is aligned right */
} column;

typedef struct view {
    const cli_run *run;
    const tw_table_info *info;
    const tw_table_output *output;
    tw_table_reader *reader;
    bool stopped;
    size_t count; /* of columns, with those for links */
    column *columns;
    tw_buffer *out;
    size_t spaces; /* held back, so that no line ends with any */
} view;

/* Passes the output on if it has grown large. Returns whether to go on. */
static bool flush(view *v)
{
    enum { FLUSH_BYTES = 1 << 16 };
    if (v->out->len >= FLUSH_BYTES && !v->stopped)
        v->stopped = !v->output->flush(v->output->context);
    return !v->stopped;
}

/* Takes from `*text` the next line that fits in `width`, breaking between words if it can. */
static tw_string take_line(tw_string *text, size_t width)
{
    tw_string line = cli_fit(*text, width);
    const char *line_break = memchr(text->data, '\n', tw_min(line.len + 1, text->len));
    size_t skipped = 0;
    if (line_break) {
        line.len = (size_t)(line_break - text->data);
        skipped = 1;
    } else if (line.len < text->len) {
        size_t space = line.len;
        while (space > 0 && text->data[space] != ' ')
            space--;
        skipped = space > 0;
        line.len = space > 0 ? space : tw_max(line.len, tw_utf8_decode(text->data, text->len).len);
    }
    *text = (tw_string){text->data + line.len + skipped, text->len - line.len - skipped};
    return line;
}

/* A nested table's cells are set apart by tabs, which would break the alignment. */
static void put_on_one_line(tw_buffer *out, tw_string text)
{
    size_t start = 0;
    for (size_t i = 0; i <= text.len; i++) {
        if (i < text.len && text.data[i] != '\t' && text.data[i] != '\n')
            continue;
        tw_put_visible(out, (tw_string){text.data + start, i - start});
        if (i < text.len)
            tw_put_byte(out, ' ');
        start = i + 1;
    }
}

static void measure(view *v)
{
    for (size_t row = 0; tw_table_reader_next_row(v->reader); row++) {
        for (size_t i = 0; row >= v->info->title_rows && i < v->count; i++) {
            column *c = &v->columns[i];
            tw_string text = tw_table_reader_field(v->reader, i);
            if (row >= v->info->header_rows && row < v->info->header_rows + ROWS_SAMPLED)
                tw_column_add(&c->values, &(tw_cell){.text = text});
            while (text.len > 0 && c->width < WIDEST_COLUMN)
                c->width = tw_max(c->width, cli_display_width(take_line(&text, WIDEST_COLUMN)));
        }
    }
    for (size_t i = 0; i < v->count; i++) {
        v->columns[i].width = tw_max(v->columns[i].width, 1);
        tw_column *values = &v->columns[i].values;
        tw_column_settle(values, (tw_notation){0}, 0);
        v->columns[i].has_text = !values->has_values && values->doubt != TW_COLUMN_DECIMAL_MARK;
    }
    tw_table_reader_rewind(v->reader);
}

static size_t total_width(const view *v, size_t limit)
{
    size_t total = 0;
    for (size_t i = 0; i < v->count; i++) {
        const column *c = &v->columns[i];
        total += (c->has_text ? tw_min(c->width, limit) : c->width) + (i > 0 ? GAP : 0);
    }
    return total;
}

/* Narrows the widest columns of text, if that lets the table fit. */
static void fit_to(view *v, size_t available)
{
    if (total_width(v, NARROWEST_WRAPPED) > available)
        return;
    size_t limit = WIDEST_COLUMN;
    while (total_width(v, limit) > available)
        limit--;
    for (size_t i = 0; i < v->count; i++)
        if (v->columns[i].has_text)
            v->columns[i].width = tw_min(v->columns[i].width, limit);
}

/* Shows a line of the first `count` columns. Returns how many must be shown in the next. */
static size_t put_line(view *v, size_t count, bool is_header)
{
    size_t unfinished = 0;
    v->spaces = 0;
    cli_put_style(v->run, v->out, is_header ? CLI_BOLD : CLI_PLAIN);
    for (size_t i = 0; i < count && flush(v); i++) {
        column *c = &v->columns[i];
        v->spaces += i > 0 ? GAP : 0;
        tw_string line = c->rest.len > 0 ? take_line(&c->rest, c->width) : c->rest;
        size_t padding = c->width - tw_min(c->width, cli_display_width(line));
        unfinished = c->rest.len > 0 ? i + 1 : unfinished;
        if (line.len > 0) {
            cli_put_repeated(v->out, ' ', v->spaces + (c->has_text ? 0 : padding));
            put_on_one_line(v->out, line);
            v->spaces = 0;
        }
        v->spaces += c->has_text || line.len == 0 ? padding : 0;
    }
    if (is_header)
        cli_put_style(v->run, v->out, CLI_PLAIN);
    tw_put_byte(v->out, '\n');
    return v->stopped ? 0 : unfinished;
}

static void put_rule(view *v)
{
    cli_put_style(v->run, v->out, CLI_DIM);
    for (size_t i = 0; i < v->count && flush(v); i++) {
        cli_put_repeated(v->out, ' ', i > 0 ? GAP : 0);
        cli_put_repeated(v->out, '-', v->columns[i].width);
    }
    cli_put_style(v->run, v->out, CLI_PLAIN);
    tw_put_byte(v->out, '\n');
}

static void put_row(view *v, size_t row)
{
    if (row < v->info->title_rows) {
        const tw_cell *title = tw_table_reader_cell(v->reader, 0);
        if (title->row == row && title->text.len > 0) {
            put_on_one_line(v->out, title->text);
            tw_put_byte(v->out, '\n');
        }
        return;
    }
    for (size_t i = 0; i < v->count; i++)
        v->columns[i].rest = tw_table_reader_field(v->reader, i);
    for (size_t count = v->count; count > 0;)
        count = put_line(v, count, row < v->info->header_rows);
    if (row + 1 == v->info->header_rows && row + 1 < v->info->rows)
        put_rule(v);
}

static void put_heading(view *v, const char *path)
{
    tw_string caption = v->info->caption;
    if (!path && caption.len == 0)
        return;
    cli_put_style(v->run, v->out, CLI_CYAN);
    if (path) {
        tw_put_text(v->out, "Table ");
        tw_put_number(v->out, v->info->index);
        if (v->run->many_inputs) {
            tw_put_text(v->out, " of ");
            tw_put_visible(v->out, tw_string_of(path));
        }
        tw_put_text(v->out, ", line ");
        tw_put_number(v->out, v->info->line);
        tw_put_text(v->out, caption.len > 0 ? ": " : "");
    }
    put_on_one_line(v->out, caption);
    cli_put_style(v->run, v->out, CLI_PLAIN);
    tw_put_byte(v->out, '\n');
}

tw_status cli_view_table(const cli_run *run, const tw_table *table, const char *path,
                         const tw_table_output *output)
{
    view v = {.run = run, .info = tw_table_describe(table), .output = output, .out = output->out};
    tw_table_reader_options options = {output->blank_spans, output->links};
    tw_status status = tw_table_reader_open(table, &options, &v.reader);
    if (status != TW_OK)
        return status;
    v.count = tw_table_reader_field_count(v.reader);
    v.columns = calloc(v.count + 1, sizeof *v.columns);
    if (v.columns) {
        measure(&v);
        fit_to(&v, cli_terminal_columns(run));
        put_heading(&v, path);
        for (size_t row = 0; v.count > 0 && flush(&v) && tw_table_reader_next_row(v.reader); row++)
            put_row(&v, row);
    }
    status = !v.columns ? TW_NO_MEMORY : v.stopped ? TW_STOPPED : v.out->status;
    free(v.columns);
    tw_table_reader_free(v.reader);
    return status;
}

/* ---- The list ---- */

enum { NUMBERS_WIDTH = 29, CAPTION_WIDTH = 32, LIST_WIDTH = 120, LEAST_PREVIEW = 20 };

void cli_list_heading(const cli_run *run, tw_string file, tw_buffer *out)
{
    if (run->many_inputs) {
        cli_put_style(run, out, CLI_CYAN);
        tw_put_visible(out, file);
        cli_put_style(run, out, CLI_PLAIN);
        tw_put_byte(out, '\n');
    }
    char heading[LIST_WIDTH];
    (void)snprintf(heading, sizeof heading, "%5s  %6s  %-12s  %-*s  first row", "index", "line",
                   "size", CAPTION_WIDTH, "caption");
    cli_put_styled(run, out, CLI_BOLD, tw_string_of(heading));
    tw_put_byte(out, '\n');
}

/* Appends as much as fits in `*room`, and takes that from it. Returns whether all did. */
static bool put_clipped(tw_buffer *out, tw_string text, size_t *room)
{
    tw_string shown = cli_fit(text, *room);
    put_on_one_line(out, shown);
    *room -= cli_display_width(shown);
    return shown.len == text.len;
}

static void put_first_row(tw_table_reader *reader, const tw_table_info *info, size_t room,
                          tw_buffer *out)
{
    for (size_t row = 0; row <= info->title_rows; row++)
        tw_table_reader_next_row(reader);
    bool fits = true;
    for (size_t at = 0; fits && at < info->columns;) {
        const tw_cell *cell = tw_table_reader_cell(reader, at);
        fits = put_clipped(out, tw_string_of(at > 0 ? " | " : ""), &room) &&
               put_clipped(out, cell->text, &room);
        at = cell->column + cell->colspan;
    }
    tw_put_text(out, fits ? "" : "…");
}

tw_status cli_list_table(const cli_run *run, const tw_table *table, tw_buffer *out)
{
    const tw_table_info *info = tw_table_describe(table);
    char size[48];
    char numbers[LIST_WIDTH];
    (void)snprintf(size, sizeof size, "%zu x %zu%s", info->rows, info->columns,
                   info->too_large ? "+" : "");
    (void)snprintf(numbers, sizeof numbers, "%5zu  %6" PRIu64 "  %-12s  ", info->index, info->line,
                   size);
    tw_put_text(out, numbers);

    size_t room = CAPTION_WIDTH - 1;
    bool fits = put_clipped(out, tw_table_name(table), &room);
    tw_put_text(out, fits ? " " : "…");
    cli_put_repeated(out, ' ', room + GAP);

    size_t used = NUMBERS_WIDTH + CAPTION_WIDTH + GAP + 1;
    size_t width = run->terminal ? cli_terminal_columns(run) : LIST_WIDTH;
    tw_table_reader *reader;
    tw_status status = tw_table_reader_new(table, &reader);
    if (status == TW_OK)
        put_first_row(reader, info, tw_max(width, used + LEAST_PREVIEW) - used, out);
    tw_table_reader_free(reader);
    if (status == TW_LIMIT)
        tw_put_text(out, "(too large to read)");
    while (out->len > 0 && out->data[out->len - 1] == ' ')
        out->len--;
    tw_put_byte(out, '\n');
    return status == TW_NO_MEMORY ? status : out->status;
}
