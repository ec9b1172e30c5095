/* Tables as GitHub Flavored Markdown. */
#include "io/percent.h"
#include "io/tables/fields.h"

static bool needs_backslash(tw_string text, size_t at)
{
    bool word_before = at > 0 && tw_is_alnum(text.data[at - 1]);
    bool word_after = at + 1 < text.len && tw_is_alnum(text.data[at + 1]);
    switch (text.data[at]) {
    case '\\':
    case '|':
    case '*':
    case '`':
    case '~':
    case '[':
    case ']':
    case '<':
        return true;
    case '_':
        return !word_before || !word_after;
    case '&':
        return word_after || (at + 1 < text.len && text.data[at + 1] == '#');
    default:
        return false;
    }
}

static void put_escaped(tw_buffer *out, tw_string text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] == '\n' || text.data[i] == '\r') {
            tw_put_text(out, "<br>");
            continue;
        }
        if (needs_backslash(text, i))
            tw_put_byte(out, '\\');
        tw_put_byte(out, text.data[i]);
    }
}

/* A renderer decodes character references in an address, which could spell another scheme. */
static void put_address(tw_buffer *out, tw_string link)
{
    for (size_t i = 0; i < link.len; i++) {
        unsigned char byte = (unsigned char)link.data[i];
        if (byte <= ' ' || strchr("\"()<>\\|`", byte)) {
            tw_put_percent_encoded(out, byte);
        } else {
            if (byte == '&' && memchr(link.data + i, ';', tw_min(link.len - i, 34)))
                tw_put_byte(out, '\\');
            tw_put_byte(out, (char)byte);
        }
    }
}

static void put_cell(const tw_table_output *output, const tw_cell *cell, bool bold)
{
    tw_buffer *out = output->out;
    bool linked = output->links && (tw_is_web_link(cell->link) || tw_is_relative_link(cell->link));
    const char *emphasis = bold && cell->text.len > 0 ? "**" : "";
    tw_put_text(out, emphasis);
    if (linked)
        tw_put_byte(out, '[');
    put_escaped(out, cell->text);
    if (linked) {
        tw_put_text(out, "](");
        put_address(out, cell->link);
        tw_put_byte(out, ')');
    }
    tw_put_text(out, emphasis);
}

static void put_title(const tw_table_output *output, const tw_cell *title)
{
    if (title->text.len > 0) {
        put_cell(output, title, true);
        tw_put_text(output->out, "\n\n");
    }
}

/* Markdown has one header row. Any others go in the body, in bold. */
static void put_row(tw_fields *fields)
{
    tw_buffer *out = fields->output->out;
    bool is_first = fields->row == fields->info->title_rows;
    bool bold = !is_first && fields->row < fields->info->header_rows;
    for (size_t column = 0; column < fields->count && tw_fields_flush(fields); column++) {
        tw_put_text(out, "| ");
        put_cell(fields->output, tw_fields_cell(fields, column), bold);
        tw_put_byte(out, ' ');
    }
    tw_put_text(out, "|\n");
    if (is_first) {
        for (size_t column = 0; column < fields->count && tw_fields_flush(fields); column++)
            tw_put_text(out, "| --- ");
        tw_put_text(out, "|\n");
    }
}

tw_status tw_table_write_markdown(const tw_table *table, const tw_table_output *output)
{
    tw_fields fields;
    tw_fields_open(&fields, table, output, false);
    if (fields.status == TW_OK)
        put_title(output, &(tw_cell){.text = fields.info->caption});
    while (fields.count > 0 && tw_fields_next_row(&fields)) {
        const tw_cell *first = tw_fields_cell(&fields, 0);
        if (fields.row >= fields.info->title_rows)
            put_row(&fields);
        else if (first->row == fields.row)
            put_title(output, first);
    }
    return tw_fields_close(&fields);
}
