/* Which decimal mark a table uses, from its own cells, the tables around it and its language. */
#include "base/search.h"
#include "tables/context.h"
#include "tables/figures.h"

/* The lists follow the Unicode CLDR. Where a language has both marks, the region must decide. */
char tw_mark_of_language(tw_string tag)
{
    tw_string language = tw_word_at(tag, 0);
    tw_string region = tw_word_at(tag, tw_min(language.len + 1, tag.len));
    if (tw_is_listed(region, "ch li za"))
        return 0;
    if (tw_is_listed(language, "en zh ja ko th he hi bn ta te ur ms fil sw ga cy mt"))
        return '.';
    if (tw_is_listed(language, "es"))
        return tw_is_listed(region, "es ar bo cl co ec py uy ve")   ? ','
               : tw_is_listed(region, "mx us do gt hn ni pa pr sv") ? '.'
                                                                    : '\0';
    return tw_is_listed(language, "de fr ru pt it pl nl tr af az be bg bs ca cs da el et eu fi fo "
                                  "gl hr hu hy id is ka kk ky lb lt lv mk nb nn no ro sk sl sq sr "
                                  "sv uk uz vi")
               ? ','
               : '\0';
}

/* The cells that are numbers with only one of the marks. */
typedef struct mark_votes {
    size_t points, commas;
    size_t filled_cells; /* that were read, whether they voted or not */
    bool is_far;         /* the cells now being read are of other tables */
    bool has_ambiguous;
    bool has_money;
} mark_votes;

static void vote_on_mark(mark_votes *votes, const tw_tables *store, size_t cell)
{
    tw_string text = tw_range_string(&store->text, tw_cell_range(store, store->cells.items[cell]));
    tw_figure figure;
    tw_cell_value value;
    if (text.len == 0)
        return;
    votes->filled_cells++;
    if (!tw_split_figure(text, &figure)) {
        votes->has_money |= tw_currency_length(text, 0) == text.len;
        return;
    }
    tw_marks marks = tw_figure_marks(&figure, &value);
    votes->points += marks == TW_MARKS_POINT;
    /* Lists of footnotes, such as 1,4, must not speak for a whole page. */
    votes->commas += marks == TW_MARKS_COMMA && !(votes->is_far && text.len == strlen("1,4"));
    votes->has_ambiguous |= marks == TW_MARKS_AMBIGUOUS;
    votes->has_money |= figure.currency.len > 0;
}

static mark_votes votes_of_table(const tw_table *table)
{
    enum { ENOUGH_CELLS = 100000 };
    const tw_tables *store = table->store;
    mark_votes votes = {0};
    size_t read = 0;
    for (tw_row_walk walk = tw_walk_rows(table); read < ENOUGH_CELLS && tw_next_stored_row(&walk);)
        for (uint32_t i = 0; i < walk.row->cell_count; i++, read++)
            vote_on_mark(&votes, store, walk.row->first_cell + i);
    return votes;
}

/* The nearest cells count. The bound keeps a page of many tables from taking quadratic time. */
static void add_votes_around(mark_votes *votes, const tw_table *table)
{
    enum { ENOUGH_VOTES = 20, ENOUGH_FILLED_CELLS = 1000, FURTHEST_CELL = 5000 };
    size_t most_filled = votes->filled_cells + ENOUGH_FILLED_CELLS;
    const tw_tables *store = table->store;
    votes->is_far = true;
    size_t before = table->first_cell;
    size_t after = before + table->cell_count;
    for (size_t i = 0; i < FURTHEST_CELL && votes->filled_cells < most_filled &&
                       votes->points + votes->commas < ENOUGH_VOTES;
         i++) {
        if (before > 0)
            vote_on_mark(votes, store, --before);
        if (after < store->cells.count)
            vote_on_mark(votes, store, after++);
    }
}

tw_notation tw_table_notation(const tw_table *table)
{
    enum { CLEAR_MAJORITY = 4, STRAY_VOTES = 2 };
    mark_votes votes = votes_of_table(table);
    tw_notation notation = {.is_statement = votes.has_money || table->is_compact};
    if (votes.points + votes.commas <= STRAY_VOTES && votes.has_ambiguous)
        add_votes_around(&votes, table);

    /* Templates leave lang="en" on pages in any language, so the cells can dispute it. */
    if (table->language_mark) {
        notation.is_disputed =
            table->language_mark == '.' ? votes.commas > votes.points : votes.points > votes.commas;
        notation.mark = (char)(notation.is_disputed ? 0 : table->language_mark);
    } else if (votes.points > CLEAR_MAJORITY * votes.commas) {
        notation.mark = '.';
    } else if (votes.commas > CLEAR_MAJORITY * votes.points) {
        notation.mark = ',';
    }
    return notation;
}
