/* Which of the first rows are titles, and which name the columns. */
#include "base/search.h"
#include "tables/figures.h"
#include "tables/grid.h"

/* Counts of the cells that reach into one row. */
typedef struct row_shape {
    size_t cells;
    size_t filled;
    bool only_first_filled;
    bool only_headers;   /* it has a `th`, and no `td` with text */
    bool blank_after_th; /* it has an empty `td` to the right of a `th` with text */
    bool is_labelled;    /* its first cell is a `th` with text, and a `td` has text too */
    bool spans_down;     /* its first cell goes on into the next row */
    bool starts_here;    /* its first cell does not come from an earlier row */
    bool full_width;     /* one cell covers it */
    tw_string first_text;
} row_shape;

static row_shape read_shape(const tw_table_reader *reader)
{
    const tw_tables *store = reader->table->store;
    row_shape shape = {.cells = reader->row.count, .first_text = {"", 0}};
    size_t headers = 0;
    size_t filled_data = 0;
    for (size_t i = 0; i < shape.cells; i++) {
        tw_stored_cell cell = store->cells.items[reader->row.items[i].cell];
        bool is_header = cell.size & TW_CELL_IS_HEADER;
        headers += is_header;
        filled_data += !is_header && tw_cell_len(cell) > 0;
        shape.blank_after_th |= !is_header && shape.filled > 0;
        shape.filled += tw_cell_len(cell) > 0;
    }
    shape.only_headers = headers > 0 && filled_data == 0;
    if (shape.cells > 0) {
        const tw_placed_cell *first = &reader->row.items[0];
        tw_text_range text = tw_cell_range(store, store->cells.items[first->cell]);
        size_t columns = reader->table->info.columns;
        shape.first_text = tw_range_string(&store->text, text);
        shape.only_first_filled = shape.filled == 1 && text.len > 0;
        shape.is_labelled = store->cells.items[first->cell].size & TW_CELL_IS_HEADER &&
                            text.len > 0 && filled_data > 0;
        shape.starts_here = first->row + 1 == reader->rows_read;
        shape.spans_down = first->end_row > reader->rows_read;
        shape.full_width = columns > 1 && first->end_column - first->column == columns;
    }
    return shape;
}

typedef enum title_kind {
    NO_TITLE,
    TITLE,
    POSSIBLE_TITLE /* a title if a blank row or a row of `th` follows */
} title_kind;

/* Spreadsheets save a title as a first cell with blanks beside it. A header can look like that
 * too, when it is marked as one or has just one blank. */
static title_kind title_kind_of(const tw_table *table, const row_shape *shape, size_t row)
{
    bool is_marked = shape->only_headers || (row < table->head_rows && shape->cells > 0);
    if (shape->full_width)
        return TITLE;
    if (shape->filled == 0) /* it counts with the titles, unless it is a blank header */
        return is_marked && row + 1 >= table->head_rows ? NO_TITLE : TITLE;
    if (table->info.columns < 2 || !shape->only_first_filled || shape->spans_down)
        return NO_TITLE;
    if (shape->cells == 1)
        return TITLE;
    return is_marked ? NO_TITLE : table->info.columns > 2 ? TITLE : POSSIBLE_TITLE;
}

static size_t count_title_rows(tw_table *table, tw_table_reader *reader)
{
    tw_string title = table->info.title;
    size_t certain = 0; /* the rows that are sure to be titles */
    for (size_t row = 0; tw_table_reader_next_row(reader); row++) {
        row_shape shape = read_shape(reader);
        title_kind kind = title_kind_of(table, &shape, row);
        if (kind != NO_TITLE && title.len == 0)
            title = shape.first_text;
        if (kind == TITLE || shape.only_headers) {
            certain = row + (kind == TITLE);
            table->info.title = title;
        }
        if (kind == NO_TITLE)
            return certain;
    }
    table->info.title.len = 0;
    return 0; /* titles above nothing are ordinary rows */
}

/* Where the rows of `th` end that start at the current row, `first`. A full-width row starts a part
 * of the body, and so does a `th` with blanks or nothing after it. */
static size_t end_of_header_cells(tw_table_reader *reader, size_t first)
{
    size_t columns = reader->table->info.columns;
    for (size_t row = first + 1; tw_table_reader_next_row(reader); row++) {
        row_shape shape = read_shape(reader);
        bool labels_rows =
            shape.starts_here && reader->width < columns && (shape.cells == 1 || shape.spans_down);
        if (!shape.only_headers || shape.full_width || shape.blank_after_th || labels_rows)
            return row;
    }
    return first + 1; /* every row is of `th`, so the tag does not mark a header */
}

/* ---- Tables whose markup shows no header ---- */

typedef enum text_kind { TEXT_BLANK, TEXT_WORDS, TEXT_YEAR, TEXT_DATE, TEXT_FIGURE } text_kind;

/* Looser than the rules for values: "9 m", "4:10" and "(842" are figures here. */
static text_kind kind_of_text(tw_string text)
{
    enum { LONGEST_FIGURE = 24, MOST_LETTERS = 2 };
    text = tw_without_padding(text);
    if (text.len > LONGEST_FIGURE)
        return TEXT_WORDS;
    size_t at = 0;
    while (at < text.len && !tw_is_alnum(text.data[at]))
        at++;
    if (at == text.len || tw_is_alpha(text.data[at]) || at > strlen("−€("))
        return text.len == 0 || tw_is_placeholder(text) ||
                       tw_currency_length(text, 0) == text.len || tw_is_listed(text, ") % )%")
                   ? TEXT_BLANK
                   : TEXT_WORDS;
    size_t letters = 0, dashes = 0;
    for (; at < text.len; at++) {
        letters += tw_is_alpha(text.data[at]) || (unsigned char)text.data[at] >= 0xC3;
        dashes += text.data[at] == '-' || text.data[at] == '/';
    }
    if (letters > MOST_LETTERS)
        return TEXT_WORDS;
    bool is_year = text.len >= 4 && tw_is_year(tw_between(text, 0, 4)) &&
                   (text.data[0] == '2' || text.data[1] == '9') &&
                   !tw_is_one_of(tw_byte_at(text, 4), "0123456789.,");
    return dashes == 2 ? TEXT_DATE : is_year ? TEXT_YEAR : TEXT_FIGURE;
}

static text_kind kind_in_slot(tw_table_reader *reader, size_t column)
{
    const tw_tables *store = reader->table->store;
    const tw_placed_cell *placed = tw_cell_in_slot(reader, column);
    return placed ? kind_of_text(tw_range_string(
                        &store->text, tw_cell_range(store, store->cells.items[placed->cell])))
                  : TEXT_BLANK;
}

enum { SAMPLED_COLUMNS = 32, SAMPLED_ROWS = 8 };

/* Whether the current row can be a further line of a statement's header, such as the years under
 * "Years ended". It has no figures. With a label it must have years, unless the line above needs
 * it. */
static bool continues_header(tw_table_reader *reader, size_t columns, bool is_needed)
{
    size_t counts[TEXT_FIGURE + 1] = {0};
    const tw_placed_cell *label = tw_cell_in_slot(reader, 0);
    bool has_label =
        label && label->row + 1 == reader->rows_read && kind_in_slot(reader, 0) != TEXT_BLANK;
    for (size_t column = label ? label->end_column : 1; column < columns; column++)
        counts[kind_in_slot(reader, column)]++;
    size_t names = counts[TEXT_WORDS] + counts[TEXT_YEAR] + counts[TEXT_DATE];
    return counts[TEXT_FIGURE] == 0 && names > 0 &&
           (!has_label ||
            (kind_in_slot(reader, 0) == TEXT_WORDS && (counts[TEXT_YEAR] > 0 || is_needed)));
}

/* Whether a cell of the current row stands over several columns, which the next may tell apart. */
static bool spans_across(const tw_table_reader *reader)
{
    const tw_tables *store = reader->table->store;
    for (size_t i = 1; i < reader->row.count; i++) {
        const tw_placed_cell *placed = &reader->row.items[i];
        if (placed->end_column > placed->column + 1 &&
            tw_cell_len(store->cells.items[placed->cell]) > 0)
            return true;
    }
    return false;
}

/* Where the lines of the header end that start at the current row, `first`. */
static size_t end_of_header_lines(tw_table_reader *reader, size_t first, size_t columns)
{
    enum { MOST_LINES = 5 };
    size_t end = first + 1;
    for (size_t row = first; row < first + MOST_LINES;) {
        bool is_needed = spans_across(reader);
        if (!is_needed && !reader->spans_down && kind_in_slot(reader, 0) != TEXT_BLANK)
            break;
        bool has_row;
        do {
            row++;
            has_row = tw_table_reader_next_row(reader);
        } while (has_row && row < first + MOST_LINES && read_shape(reader).filled == 0);
        if (!has_row || !continues_header(reader, columns, is_needed))
            break;
        end = row + 1;
    }
    return end;
}

/* How the first row compares with the next few. */
typedef struct header_evidence {
    size_t rows;           /* that it was compared with */
    size_t named_columns;  /* words above figures or dates */
    size_t dated_columns;  /* a year or a date above other figures */
    size_t like_columns;   /* a figure above its like */
    bool has_figures;      /* below the first row */
    bool has_empty_corner; /* above a column of labels */
    bool all_labelled;     /* each row starts with a label, as in a form */
    bool is_bold;          /* and the next row is not */
    bool spans_both_ways;  /* its cells are words, and span both down and across */
    bool stands_out;       /* it is styled differently */
} header_evidence;

static void compare_column(header_evidence *evidence, text_kind first, const uint8_t *below)
{
    size_t figures = (size_t)below[TEXT_YEAR] + below[TEXT_DATE] + below[TEXT_FIGURE];
    evidence->has_figures |= below[TEXT_FIGURE] > 0;
    if (first == TEXT_BLANK || figures <= 2 * (size_t)below[TEXT_WORDS])
        return;
    if (first == TEXT_WORDS) {
        evidence->named_columns++;
    } else if (first != TEXT_FIGURE && 2 * (size_t)below[first] < figures) {
        evidence->dated_columns++;
    } else {
        evidence->like_columns++;
    }
}

static bool starts_with_label(const row_shape *shape)
{
    return shape->is_labelled ||
           (shape->filled > 1 && tw_byte_at(shape->first_text, shape->first_text.len - 1) == ':');
}

static header_evidence gather_evidence(tw_table_reader *reader, size_t columns)
{
    text_kind first[SAMPLED_COLUMNS];
    uint8_t below[SAMPLED_COLUMNS][TEXT_FIGURE + 1] = {{0}};
    bool has_figure = false;
    for (size_t column = 0; column < columns; column++) {
        first[column] = kind_in_slot(reader, column);
        has_figure |= first[column] == TEXT_FIGURE;
    }
    row_shape shape = read_shape(reader);
    header_evidence evidence = {.all_labelled = starts_with_label(&shape),
                                .spans_both_ways =
                                    shape.spans_down && spans_across(reader) && !has_figure};
    uint32_t looks[3] = {reader->look};
    for (size_t row = 0; row < 3 * (size_t)SAMPLED_ROWS && evidence.rows < SAMPLED_ROWS &&
                         tw_table_reader_next_row(reader);
         row++) {
        shape = read_shape(reader);
        if (shape.filled == 0 || shape.full_width)
            continue;
        if (++evidence.rows < TW_COUNT_OF(looks))
            looks[evidence.rows] = reader->look;
        evidence.all_labelled &= shape.filled == 1 || starts_with_label(&shape);
        for (size_t column = 0; column < columns; column++)
            below[column][kind_in_slot(reader, column)]++;
    }
    for (size_t column = 0; column < columns; column++)
        compare_column(&evidence, first[column], below[column]);
    evidence.has_empty_corner =
        columns > 1 && first[0] == TEXT_BLANK && below[0][TEXT_BLANK] < evidence.rows;
    evidence.is_bold = looks[0] % 2 > looks[1] % 2;
    /* In a striped table the third row looks like the first. */
    evidence.stands_out = looks[0] != looks[1] && (evidence.rows < 2 || looks[0] != looks[2]);
    return evidence;
}

/* Where nothing speaks for a header the first row is data, since that loses nothing. */
static bool has_unmarked_header(const header_evidence *evidence, size_t columns, bool *unsure)
{
    size_t headed = evidence->named_columns + evidence->dated_columns;
    if (evidence->rows == 0 || (evidence->all_labelled && (columns == 2 || headed == 0)))
        return false;
    if ((evidence->has_empty_corner && (headed > 0 || evidence->like_columns == 0)) ||
        (evidence->spans_both_ways && evidence->has_figures))
        return true;
    if (evidence->named_columns > 0) {
        /* "Colour, Red" above "Size, 9" looks the same as a header above its rows. */
        *unsure = !evidence->stands_out && (evidence->like_columns > 0 || columns == 2);
        return true;
    }
    if (evidence->like_columns > 0) {
        *unsure = evidence->stands_out || evidence->has_empty_corner || headed > 0;
        return evidence->has_empty_corner;
    }
    *unsure = headed < 2 && !(evidence->stands_out && (headed == 1 || evidence->is_bold));
    return headed > 0 || evidence->stands_out;
}

static void go_to_row(tw_table_reader *reader, size_t row)
{
    tw_table_reader_rewind(reader);
    for (size_t i = 0; i <= row; i++)
        tw_table_reader_next_row(reader);
}

static size_t guess_header_end(tw_table *table, tw_table_reader *reader)
{
    tw_table_info *info = &table->info;
    size_t first = info->title_rows;
    /* A thead that holds the whole table does not mark a header. */
    if (table->head_rows > first && (table->head_rows < info->rows || info->rows == first + 1))
        return table->head_rows;
    go_to_row(reader, first);
    if (read_shape(reader).only_headers)
        return end_of_header_cells(reader, first);

    size_t columns = tw_min(info->columns, SAMPLED_COLUMNS);
    header_evidence evidence = gather_evidence(reader, columns);
    if (!has_unmarked_header(&evidence, columns, &info->header_is_unsure))
        return first;
    go_to_row(reader, first);
    size_t end = evidence.has_figures ? end_of_header_lines(reader, first, columns) : first + 1;
    return end < info->rows ? end : first + 1;
}

void tw_find_header(tw_table *table, tw_table_reader *reader, const tw_tables_options *options)
{
    tw_table_info *info = &table->info;
    if (info->columns == 0 || (options->sets_header && options->header == 0))
        return;
    tw_table_reader_rewind(reader);
    info->title_rows = count_title_rows(table, reader);
    info->header_rows =
        options->sets_header
            ? info->title_rows + tw_min(options->header, info->rows - info->title_rows)
            : guess_header_end(table, reader);
}

const char *tw_table_header_doubt(const tw_table *table)
{
    return table->info.header_rows > table->info.title_rows
               ? "its first row is taken as the header, but may be data"
               : "its first row is taken as data, but may be the header";
}
