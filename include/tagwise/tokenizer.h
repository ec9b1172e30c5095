/* The tokenizer of the HTML standard.
 *
 *     tw_tokenizer *tokenizer = tw_tokenizer_new(NULL);
 *     tw_tokenizer_feed(tokenizer, html, len);
 *     tw_tokenizer_finish(tokenizer);
 *     for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));)
 *         ...
 *     tw_status status = tw_tokenizer_status(tokenizer);
 *     tw_tokenizer_free(tokenizer);
 *
 * For a stream, alternate: feed a chunk, then take tokens until there is none. */
#ifndef TAGWISE_TOKENIZER_H
#define TAGWISE_TOKENIZER_H

#include "errors.h"
#include "kernel.h"
#include "token.h"

typedef struct tw_tokenizer tw_tokenizer;

/* A field that is 0 has its default, so {0} and {.scripting = true} are complete. To turn off a
 * switch that is on by default, start from tw_tokenizer_defaults() and set it to false. */
typedef struct tw_tokenizer_options {
    /* Switch state after `script`, `style`, `title` and the like, following SVG and MathML, as a
     * tree builder would. Default on. Off, the caller calls tw_tokenizer_set_state(). */
    bool auto_content_state;
    /* With auto_content_state, read `noscript` as raw text. Default off. */
    bool scripting;
    /* Keep parse errors for tw_tokenizer_errors(). It implies track_lines. Default off. */
    bool collect_errors;
    /* Count lines, for tw_tokenizer_locate(). Default off. */
    bool track_lines;
    /* Treat a leading U+FEFF as text, for input whose byte order mark is gone. Default off. */
    bool keep_bom;
    /* Use the fast path for common markup. The tokens are the same either way. Default on. */
    bool fast_lane;
    /* Set by tw_tokenizer_defaults(), to tell a switch that was turned off from one left unset. */
    bool from_defaults;
    /* Keep every attribute of a start tag, even if its name repeats. Default off. */
    bool keep_repeated_attributes;
    /* If not 0, a run of text longer than this many bytes comes in pieces of about that length,
     * all but the last marked `continues`, so it need not be held whole. Default 0. */
    size_t text_piece_bytes;
    /* A token, or piece, that is longer in the source fails with TW_LIMIT. Default 2 GiB. With
     * `collect_errors`, so does one with over 2 million errors of one kind. */
    size_t max_token_bytes;
    tw_kernel kernel;
    const tw_allocator *allocator;
    /* Read XHTML: a CDATA section is text, also in RCDATA; a doctype may have an internal subset,
     * which is skipped; and no state is switched after a tag that closes itself. Default off. */
    bool xhtml;
} tw_tokenizer_options;

TW_API tw_tokenizer_options tw_tokenizer_defaults(void);

/* `options` is copied; NULL means the defaults. Returns NULL if memory runs out or the options
 * name a kernel that is not available. */
TW_API tw_tokenizer *tw_tokenizer_new(const tw_tokenizer_options *options);

/* Accepts NULL. */
TW_API void tw_tokenizer_free(tw_tokenizer *tokenizer);

/* Starts another document with the same options and memory. It clears a failure. */
TW_API void tw_tokenizer_reset(tw_tokenizer *tokenizer);

/* Gives the next `len` bytes. A chunk may end anywhere, even inside a character: the tokens do
 * not depend on where the input was cut. Ill-formed UTF-8 becomes U+FFFD.
 *
 * `bytes` is borrowed until the tokenizer next reports that it has no token. Feeding before that,
 * or after tw_tokenizer_finish(), fails with TW_INVALID_ARGUMENT. Returns the status. */
TW_API tw_status tw_tokenizer_feed(tw_tokenizer *tokenizer, const char *bytes, size_t len);

/* Says that no more will be fed. Calling it straight after the last feed saves copying. */
TW_API void tw_tokenizer_finish(tw_tokenizer *tokenizer);

/* The next token, or NULL if the tokenizer needs more input, has failed, or has given the eof
 * token, which comes exactly once. The token and its strings are valid until the next call that
 * takes tokens. */
TW_API const tw_token *tw_tokenizer_next_token(tw_tokenizer *tokenizer);

/* The same, for all the tokens that are ready: points `tokens` at them and returns how many, or 0
 * where tw_tokenizer_next_token() gives NULL. A start tag after which the standard may change
 * the state is always the last of its batch. */
TW_API size_t tw_tokenizer_next_batch(tw_tokenizer *tokenizer, const tw_token **tokens);

/* TW_OK, or the first failure, which stays until tw_tokenizer_reset(). */
TW_API tw_status tw_tokenizer_status(const tw_tokenizer *tokenizer);

/* Whether any of the input that it has read was ill-formed UTF-8. */
TW_API bool tw_tokenizer_met_bad_utf8(const tw_tokenizer *tokenizer);

/* The bytes as written. `span` must lie within the tokens last taken, or between them and the
 * token before; otherwise `data` may be NULL. They are valid as long as those tokens. */
TW_API tw_string tw_tokenizer_source(const tw_tokenizer *tokenizer, tw_span span);

/* The line and column of an offset within the tokens last taken; cheapest when asked in order.
 * The line is 0 without the option track_lines, or if the tokenizer no longer has those bytes. */
TW_API tw_position tw_tokenizer_locate(tw_tokenizer *tokenizer, uint64_t offset);

/* The parse errors up to the last token taken, in source order. The array is valid until the next
 * call that takes tokens. Empty without the option collect_errors. */
TW_API const tw_error *tw_tokenizer_errors(const tw_tokenizer *tokenizer, size_t *count);

/* Forgets the errors so far, which keeps memory bounded on a stream. */
TW_API void tw_tokenizer_clear_errors(tw_tokenizer *tokenizer);

/* ---- Driving the tokenizer, as a tree builder does ----
 *
 * These calls apply to the input that follows the last token taken. They leave that token valid.
 * A value outside its enum makes the tokenizer fail with TW_INVALID_ARGUMENT. */

/* The states in which content begins. */
typedef enum tw_state {
    TW_STATE_DATA,
    TW_STATE_RCDATA,
    TW_STATE_RAWTEXT,
    TW_STATE_SCRIPT_DATA,
    TW_STATE_PLAINTEXT,
    TW_STATE_CDATA_SECTION
} tw_state;

/* "data", "rcdata", "rawtext", "script-data", "plaintext" or "cdata-section". */
TW_API const char *tw_state_name(tw_state state);

/* Looks a state up by name. Case does not matter, `_` or a space may stand for `-`, and " state"
 * may follow, as the standard writes it. Returns false if there is none. */
TW_API bool tw_state_from_name(const char *name, tw_state *state);

/* The state in which the input after the last token taken begins. */
TW_API tw_state tw_tokenizer_state(tw_tokenizer *tokenizer);

TW_API void tw_tokenizer_set_state(tw_tokenizer *tokenizer, tw_state state);

/* Sets the name whose end tag closes RCDATA, raw text and script data; NULL means none. Every
 * start tag sets it too. `name` is copied. Returns the status. */
TW_API tw_status tw_tokenizer_set_last_start_tag(tw_tokenizer *tokenizer, const char *name);

/* What `<![CDATA[` opens. auto_content_state sets this itself. */
typedef enum tw_cdata {
    TW_CDATA_NEVER,  /* a bogus comment, as in HTML; the initial value */
    TW_CDATA_ALWAYS, /* a section, as in SVG and MathML */
    /* A section, but text before it is delivered first, since that text may change the answer. */
    TW_CDATA_AFTER_TEXT
} tw_cdata;

/* It may be called for each token of a batch: `<![CDATA[` is only read once all are taken. */
TW_API void tw_tokenizer_set_cdata(tw_tokenizer *tokenizer, tw_cdata cdata);

/* The state in which the content of an HTML element is read, for the `tag` of its start tag. */
TW_API tw_state tw_content_state(uint8_t tag, bool scripting);

/* The HTML elements whose content is RCDATA, and raw text; each list ends with NULL. `script` and
 * `plaintext` have states of their own, and `noscript` is raw text only with scripting. */
TW_API const char *const *tw_rcdata_elements(void);
TW_API const char *const *tw_rawtext_elements(void);

/* ---- A whole document at once ---- */

typedef struct tw_token_list {
    const tw_token *tokens; /* the last is eof */
    size_t count;
    const tw_error *errors; /* with the option collect_errors */
    size_t error_count;
} tw_token_list;

/* Sets `*list` to all the tokens of `html`, or to NULL on failure. Their strings borrow from
 * `html`, which must outlive the list. `options` may be NULL. */
TW_API tw_status tw_tokenize(const char *html, size_t len, const tw_tokenizer_options *options,
                             tw_token_list **list);

/* Accepts NULL. */
TW_API void tw_token_list_free(tw_token_list *list);

#endif
