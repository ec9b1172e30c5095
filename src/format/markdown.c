/* Tables as GitHub Flavored Markdown. */
#include "base/search.h"
#include "format/writer.h"

tw_link_kind tw_link_kind_of(tw_string link)
{
    static const char *const starts[] = {"http://", "https://", "ftp://", "mailto:"};
    for (size_t i = 0; i < TW_COUNT_OF(starts); i++)
        if (link.len > strlen(starts[i]) && tw_stands_at(link, 0, starts[i]))
            return TW_LINK_WEB;
    size_t at = 0;
    while (at < link.len && !tw_is_one_of(link.data[at], ":/?#"))
        at++;
    return link.len == 0 || tw_byte_at(link, at) == ':' ? TW_LINK_OTHER : TW_LINK_RELATIVE;
}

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

static void put_markdown_text(tw_buffer *out, tw_string text)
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
static void put_markdown_address(tw_buffer *out, tw_string link)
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

static void put_markdown_cell(const tw_table_output *output, const tw_cell *cell, bool bold)
{
    tw_buffer *out = output->out;
    bool linked = output->links && tw_link_kind_of(cell->link) != TW_LINK_OTHER;
    const char *emphasis = bold && cell->text.len > 0 ? "**" : "";
    tw_put_text(out, emphasis);
    if (linked)
        tw_put_byte(out, '[');
    put_markdown_text(out, cell->text);
    if (linked) {
        tw_put_text(out, "](");
        put_markdown_address(out, cell->link);
        tw_put_byte(out, ')');
    }
    tw_put_text(out, emphasis);
}

static void put_markdown_title(const tw_table_output *output, const tw_cell *title)
{
    if (title->text.len > 0) {
        put_markdown_cell(output, title, true);
        tw_put_text(output->out, "\n\n");
    }
}

/* Markdown has one header row. Any others go in the body, in bold. */
static void put_markdown_row(tw_table_writer *writer)
{
    tw_buffer *out = writer->output->out;
    bool is_first = writer->row == writer->info->title_rows;
    bool bold = !is_first && writer->row < writer->info->header_rows;
    for (size_t column = 0; column < writer->fields && tw_writer_flush(writer); column++) {
        tw_put_text(out, "| ");
        put_markdown_cell(writer->output, tw_table_reader_cell(writer->reader, column), bold);
        tw_put_byte(out, ' ');
    }
    tw_put_text(out, "|\n");
    if (is_first) {
        for (size_t column = 0; column < writer->fields && tw_writer_flush(writer); column++)
            tw_put_text(out, "| --- ");
        tw_put_text(out, "|\n");
    }
}

tw_status tw_table_write_markdown(const tw_table *table, const tw_table_output *output)
{
    tw_table_writer writer = tw_writer_open(table, output, false);
    if (writer.status == TW_OK)
        put_markdown_title(output, &(tw_cell){.text = writer.info->caption});
    while (writer.fields > 0 && tw_writer_next_row(&writer)) {
        const tw_cell *first = tw_table_reader_cell(writer.reader, 0);
        if (writer.row >= writer.info->title_rows)
            put_markdown_row(&writer);
        else if (first->row == writer.row)
            put_markdown_title(output, first);
    }
    return tw_writer_close(&writer);
}
