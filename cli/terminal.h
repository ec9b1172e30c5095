/* Text for people to read: colour, width, and control characters.
 *
 * Whatever a command writes is made safe on its way to a terminal: each control character other
 * than a tab or a line break is shown as a symbol one column wide, and so are ill-formed UTF-8 and
 * the controls of writing direction. Escape sequences of the command's own are no exception, so
 * colour must come from here. */
#ifndef TW_CLI_TERMINAL_H
#define TW_CLI_TERMINAL_H

#include "base/visible.h"
#include "command.h"

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_RED,
    CLI_GREEN,
    CLI_YELLOW,
    CLI_BLUE,
    CLI_MAGENTA,
    CLI_CYAN,
    CLI_STYLE_COUNT
} cli_style;

/* For cli_put_style(), which is inline because most output has no colour. */
void cli_put_color(const cli_run *run, tw_buffer *out, cli_style style);

/* Starts a style, adding to those in force; CLI_PLAIN ends them all. Without colour, nothing. */
static inline void cli_put_style(const cli_run *run, tw_buffer *out, cli_style style)
{
    if (run->color)
        cli_put_color(run, out, style);
}

/* The style, the text as it is, and CLI_PLAIN. */
void cli_put_styled(const cli_run *run, tw_buffer *out, cli_style style, tw_string text);

/* As cli_put_styled(), but the text goes through tw_put_visible(). */
static inline void cli_put_styled_visible(const cli_run *run, tw_buffer *out, cli_style style,
                                          tw_string text)
{
    cli_put_style(run, out, style);
    tw_put_visible(out, text);
    cli_put_style(run, out, CLI_PLAIN);
}

/* Appends `count` copies of a byte, such as spaces. */
void cli_put_repeated(tw_buffer *out, char byte, size_t count);

/* The columns that tw_put_visible() takes for `text`: two for a wide character, none for a
 * combining one. */
size_t cli_display_width(tw_string text);

/* The longest prefix of `text` that fits in `columns`. */
tw_string cli_fit(tw_string text, size_t columns);

/* As tw_put_visible(), but cut with an ellipsis if it is wider than `columns`, which is not 0.
 * Returns the width. */
size_t cli_put_fitted(tw_buffer *out, tw_string text, size_t columns);

/* The width of the terminal that results go to, or 0 if they go elsewhere. */
size_t cli_terminal_columns(const cli_run *run);

/* For the sink and for messages: appends `text` as it may be sent to a terminal. `styled` says
 * that it may hold styles from cli_put_style(). */
void cli_put_for_terminal(tw_buffer *out, tw_string text, bool styled);

#endif
