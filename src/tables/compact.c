/* Compacting. A financial statement is laid out with a cell for each "$" and ")", and with empty
 * rows and columns for space. Those signs are joined to their figures, and the table is stored
 * again on as few columns as keep the cells of each row apart. */
#include "base/search.h"
#include "tables/figures.h"
#include "tables/grid.h"

/* A cell with something in it. */
typedef struct table_piece {
    tw_placed_cell place;
    tw_text_range text;
    uint32_t first_column, end_column; /* with the signs that were joined to it */
    uint32_t look;                     /* of its row */
    bool is_figure;
} table_piece;

typedef struct compacted_column {
    uint32_t latest_start; /* 1 + the last first column of the pieces that end in this one, or 0 */
    uint32_t before;       /* how many columns before this one are kept */
    /* The rest is by kept column. */
    bool shares_figure, shares_row; /* with the next */
    uint32_t merged;                /* its number once those that share a figure are one */
    uint32_t busy_until;            /* by merged column: the row after a cell that spans down */
} compacted_column;

typedef struct compactor {
    tw_tables *store;
    tw_table *table;
    TW_ARRAY(table_piece) pieces;
    compacted_column *columns;
    uint32_t *rows_before; /* by row: how many rows before it are kept */
} compactor;

/* ---- Signs ---- */

static tw_string piece_text(const tw_tables *store, const table_piece *piece)
{
    return tw_range_string(&store->text, piece->text);
}

static bool is_currency_cell(tw_string text)
{
    return text.len > 0 && tw_currency_length(text, 0) == text.len;
}

static bool is_opening_cell(tw_string text)
{
    return is_currency_cell(text) || tw_is_listed(text, "( $( ($");
}

static bool is_closing_cell(tw_string text)
{
    return tw_byte_at(text, 0) == ')' || tw_is_listed(text, "% %)");
}

/* It may lack its closing bracket, or have a footnote mark. */
static bool is_figure_cell(tw_string text)
{
    size_t at = 0;
    while (at < 4 && at < text.len && !tw_is_alnum(text.data[at]))
        at++;
    if (!tw_is_digit(tw_byte_at(text, at)))
        return tw_is_placeholder(text);
    for (; at < text.len && !tw_is_one_of(text.data[at], "^[("); at++)
        if (tw_is_alpha(text.data[at]))
            return false;
    return true;
}

static bool join_pieces(tw_tables *store, table_piece *figure, const table_piece *sign)
{
    bool leads = sign->first_column < figure->first_column;
    tw_text_range parts[] = {leads ? sign->text : figure->text, leads ? figure->text : sign->text};
    if (!tw_buffer_room(&store->text, (size_t)parts[0].len + parts[1].len))
        return false;
    figure->text = (tw_text_range){(uint32_t)store->text.len, parts[0].len + parts[1].len};
    tw_put(&store->text, tw_range_string(&store->text, parts[0]));
    tw_put(&store->text, tw_range_string(&store->text, parts[1]));
    *(leads ? &figure->first_column : &figure->end_column) =
        leads ? sign->first_column : sign->end_column;
    return true;
}

static bool belongs_after(const tw_tables *store, const table_piece *figure,
                          const table_piece *sign, bool currency_trails)
{
    tw_string text = piece_text(store, figure);
    tw_string mark = piece_text(store, sign);
    if (tw_byte_at(mark, 0) == ')')
        return memchr(text.data, '(', text.len) && !memchr(text.data, ')', text.len);
    /* In a header, a column of per cents may follow a year. */
    return figure->end_column == sign->first_column && text.data[text.len - 1] != '%' &&
           (is_closing_cell(mark) ? !tw_is_year(text) : currency_trails && is_currency_cell(mark));
}

/* Joins the signs among the pieces from `first` on, which are those of one row. */
static bool join_signs(compactor *c, size_t first)
{
    enum { LONGEST_FIGURE = 64 };
    tw_tables *store = c->store;
    table_piece *pieces = c->pieces.items;
    size_t end = c->pieces.count;
    bool currency_trails = end - first > 1 && pieces[end - 2].is_figure &&
                           is_currency_cell(piece_text(store, &pieces[end - 1]));
    c->pieces.count = first;
    for (size_t i = first; i < end; i++) {
        table_piece piece = pieces[i];
        table_piece *last = c->pieces.count > first ? &pieces[c->pieces.count - 1] : NULL;
        if (last && last->is_figure && last->text.len < LONGEST_FIGURE &&
            belongs_after(store, last, &piece, currency_trails)) {
            if (!join_pieces(store, last, &piece))
                return false;
            continue;
        }
        while (piece.is_figure && piece.text.len < LONGEST_FIGURE && c->pieces.count > first &&
               is_opening_cell(piece_text(store, &pieces[c->pieces.count - 1])) &&
               piece.first_column - pieces[c->pieces.count - 1].end_column <= 1)
            if (!join_pieces(store, &piece, &pieces[--c->pieces.count]))
                return false;
        pieces[c->pieces.count++] = piece;
    }
    return true;
}

/* Sets `*overlaps` if cells do, since no smaller grid shows that. */
static bool gather_pieces(compactor *c, tw_table_reader *reader, bool *overlaps)
{
    tw_tables *store = c->store;
    tw_table_reader_rewind(reader);
    for (uint32_t row = 0; !*overlaps && tw_table_reader_next_row(reader); row++) {
        size_t first = c->pieces.count;
        for (size_t i = 0; i < reader->row.count; i++) {
            tw_placed_cell place = reader->row.items[i];
            tw_stored_cell cell = store->cells.items[place.cell];
            table_piece piece = {place, tw_cell_range(store, cell), place.column, place.end_column,
                                 reader->look};
            tw_string padded = piece_text(store, &piece);
            tw_string text = tw_without_padding(padded);
            piece.text = (tw_text_range){piece.text.start + (uint32_t)(text.data - padded.data),
                                         (uint32_t)text.len};
            *overlaps |= place.overlaps;
            if (place.row < row || (text.len == 0 && !tw_details_of(store, cell).link.len))
                continue;
            piece.is_figure = is_figure_cell(text);
            if (!TW_ARRAY_PUSH(store->allocator, &c->pieces, piece))
                return false;
        }
        if (!join_signs(c, first))
            return false;
        c->rows_before[row + 1] = c->rows_before[row] + (c->pieces.count > first);
    }
    return true;
}

/* ---- Columns ---- */

/* Keeps the fewest columns such that every piece has one: going right, a column is kept when a
 * piece ends in it that has none yet. Returns how many. */
static uint32_t choose_kept_columns(compactor *c)
{
    compacted_column *columns = c->columns;
    for (size_t i = 0; i < c->pieces.count; i++) {
        tw_placed_cell place = c->pieces.items[i].place;
        uint32_t *latest = &columns[place.end_column - 1].latest_start;
        *latest = (uint32_t)tw_max(*latest, place.column + 1);
    }
    uint32_t after_kept = 0;
    for (uint32_t i = 0; i < c->table->info.columns; i++) {
        bool keeps = columns[i].latest_start > after_kept;
        after_kept = keeps ? i + 1 : after_kept;
        columns[i + 1].before = columns[i].before + keeps;
    }
    return columns[c->table->info.columns].before;
}

/* A heading or a figure without a sign may stand in the column of the "$" above it. Two kept
 * columns become one if a figure with its signs covers both, and no row needs them apart. */
static void merge_kept_columns(compactor *c, uint32_t kept)
{
    compacted_column *columns = c->columns;
    for (size_t i = 0; i < c->pieces.count; i++) {
        const table_piece *piece = &c->pieces.items[i];
        uint32_t start = columns[piece->place.column].before;
        uint32_t end = columns[piece->place.end_column].before;
        uint32_t joined_start = columns[piece->first_column].before;
        if (piece->is_figure && columns[piece->end_column].before == joined_start + 2 &&
            end == start + 1)
            columns[joined_start].shares_figure = true;
        if (piece->place.end_row > piece->place.row + 1) { /* its neighbours are not at hand */
            columns[end - 1].shares_row = true;
            columns[start - (start > 0)].shares_row = true;
        }
        if (i > 0 && piece[-1].place.row == piece->place.row &&
            columns[piece[-1].place.end_column].before == start)
            columns[start - 1].shares_row = true;
    }
    bool was_merged = false;
    for (uint32_t i = 0; i < kept; i++) {
        was_merged = !was_merged && columns[i].shares_figure && !columns[i].shares_row;
        columns[i + 1].merged = columns[i].merged + !was_merged;
    }
}

/* ---- Storing ---- */

/* Fills the slots from `*column` up to `end` that no cell from above covers. */
static bool fill_compacted_gap(compactor *c, uint32_t row, uint32_t *column, uint32_t end)
{
    size_t free_slots = 0;
    for (; *column < end; ++*column) {
        bool is_free = c->columns[*column].busy_until <= row;
        free_slots += is_free;
        if (is_free && *column + 1 < end)
            continue;
        if (!tw_store_empty_cells(c->store, free_slots))
            return false;
        free_slots = 0;
    }
    return true;
}

static bool store_piece(compactor *c, const table_piece *piece, uint32_t *column)
{
    compacted_column *columns = c->columns;
    uint32_t row = c->rows_before[piece->place.row];
    uint32_t start = columns[columns[piece->place.column].before].merged;
    uint32_t end = columns[columns[piece->place.end_column].before - 1].merged + 1;
    if (!fill_compacted_gap(c, row, column, start))
        return false;
    tw_stored_cell cell = c->store->cells.items[piece->place.cell];
    tw_cell_details details = tw_details_of(c->store, cell);
    if (piece->text.len > tw_cell_len(cell)) /* Excel's value was for the digits alone */
        details.number.len = 0;
    uint32_t end_row = c->rows_before[piece->place.end_row];
    details.start = piece->text.start;
    details.colspan = (uint16_t)(end - start);
    details.rowspan = (uint16_t)(end_row - row <= TW_MAX_ROWSPAN ? end_row - row : 0);
    for (; *column < end; ++*column)
        columns[*column].busy_until = end_row;
    return tw_store_cell(c->store, piece->text.len | (cell.size & TW_CELL_IS_HEADER), details);
}

static bool store_pieces(compactor *c)
{
    tw_tables *store = c->store;
    uint32_t group = (uint32_t)store->groups.count;
    if (!tw_store_group(store))
        return false;
    for (size_t i = 0; i < c->pieces.count;) {
        size_t first_cell = store->cells.count;
        uint32_t row = c->pieces.items[i].place.row;
        for (uint32_t column = 0; i < c->pieces.count && c->pieces.items[i].place.row == row; i++)
            if (!store_piece(c, &c->pieces.items[i], &column))
                return false;
        if (!tw_store_row(store, group, first_cell, c->pieces.items[i - 1].look))
            return false;
    }
    c->table->head_rows = c->rows_before[c->table->head_rows];
    tw_set_table_rows(c->table, store, group);
    return true;
}

tw_status tw_compact_table(tw_tables *store, tw_table *table, tw_table_reader *reader)
{
    const tw_allocator *allocator = store->allocator;
    compactor c = {
        .store = store,
        .table = table,
        .columns = tw_allocate_zeroed(allocator, table->info.columns + 1, sizeof *c.columns),
        .rows_before = tw_allocate_zeroed(allocator, table->info.rows + 1, sizeof(uint32_t))};
    bool overlaps = false;
    bool ok = c.columns && c.rows_before && gather_pieces(&c, reader, &overlaps);
    if (ok && !overlaps) {
        merge_kept_columns(&c, choose_kept_columns(&c));
        ok = store_pieces(&c);
        table->is_compact = true;
    }
    tw_release(allocator, c.pieces.items);
    tw_release(allocator, c.columns);
    tw_release(allocator, c.rows_before);
    return ok ? TW_OK : TW_NO_MEMORY;
}

bool tw_table_has_split_figures(const tw_table *table)
{
    enum { ENOUGH_ROWS = 30, LONGEST_SIGN = 3 };
    const tw_tables *store = table->store;
    tw_row_walk walk = tw_walk_rows(table);
    for (size_t row = 0; !table->is_compact && row < ENOUGH_ROWS && tw_next_stored_row(&walk);
         row++) {
        const tw_stored_cell *cells = store->cells.items;
        for (uint32_t i = walk.row->first_cell + 1; i < walk.row->first_cell + walk.row->cell_count;
             i++) {
            if (tw_cell_len(cells[i - 1]) > LONGEST_SIGN && tw_cell_len(cells[i]) > LONGEST_SIGN)
                continue;
            tw_string left = tw_range_string(&store->text, tw_cell_range(store, cells[i - 1]));
            tw_string right = tw_range_string(&store->text, tw_cell_range(store, cells[i]));
            /* A currency's code is more often a column of its own. */
            bool is_sign = is_currency_cell(left) && !tw_is_alpha(left.data[left.len - 1]);
            if (is_sign ? is_figure_cell(right)
                        : is_closing_cell(right) && is_figure_cell(left) && !tw_is_year(left))
                return true;
        }
    }
    return false;
}
