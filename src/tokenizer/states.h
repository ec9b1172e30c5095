/* Helpers for the states_*.c files: looking ahead, consuming input, reporting and emitting. */
#ifndef TW_TOKENIZER_STATES_H
#define TW_TOKENIZER_STATES_H

#include "base/search.h"
#include "tokenizer/machine.h"

typedef tw_machine_state state;

/* Converted to bytes, these are outside ASCII, so the tests of base/ascii.h are false for them. */
enum { END_OF_INPUT = -1, NOT_YET_KNOWN = -2 };

/* Each runs the current state once and returns the next. A state is only run when its first
 * character is known: a byte, or END_OF_INPUT. */
state tw_step_text(tw_machine *m);
state tw_step_tag(tw_machine *m, int c);
state tw_step_comment(tw_machine *m, int c);
state tw_step_doctype(tw_machine *m, int c);

/* The string that a span stands for: borrowed if it can be, else valid until the next token. */
tw_string tw_machine_string(tw_machine *m, tw_span span, unsigned rules);
tw_string tw_machine_name(tw_machine *m, tw_span span);

/* Discards the unfinished token, and emits the eof token. */
state tw_machine_emit_eof(tw_machine *m);

TW_INLINE tw_string remaining(const tw_machine *m)
{
    return tw_region_span(&m->view, m->at, m->view.end);
}

TW_INLINE tw_raw_span written(const tw_machine *m, tw_span span)
{
    return (tw_raw_span){tw_region_at(&m->view, span.start), (size_t)(span.end - span.start),
                         (size_t)(m->view.end - span.start), span.start};
}

TW_INLINE int byte_at(const tw_machine *m, uint64_t offset)
{
    if (TW_LIKELY(offset < m->view.end))
        return (unsigned char)*tw_region_at(&m->view, offset);
    return m->view.is_last ? END_OF_INPUT : NOT_YET_KNOWN;
}

TW_INLINE int peek(const tw_machine *m, size_t ahead)
{
    return byte_at(m, m->at + ahead);
}

TW_INLINE bool ends_tag_name(int c)
{
    return c == '>' || c == '/' || tw_is_space(c);
}

typedef enum match { NO_MATCH, MATCH, MAY_MATCH } match;
typedef enum letter_case { EXACT_CASE, ANY_CASE } letter_case;

/* Whether `word` occurs at `offset`. For ANY_CASE it is given in lower case. */
TW_INLINE match match_at(const tw_machine *m, uint64_t offset, tw_string word, letter_case rule)
{
    for (size_t i = 0; i < word.len; i++) {
        int c = byte_at(m, offset + i);
        if (c < 0)
            return c == NOT_YET_KNOWN ? MAY_MATCH : NO_MATCH;
        if ((rule == ANY_CASE ? tw_to_lower((char)c) : (char)c) != word.data[i])
            return NO_MATCH;
    }
    return MATCH;
}

/* Moves to the next `byte` and returns true, or to the end of the view. */
TW_INLINE bool skip_to(tw_machine *m, char byte)
{
    tw_string rest = remaining(m);
    size_t found = m->decoder.scanner->find_either(rest.data, rest.len, byte, byte);
    m->at += found;
    return found < rest.len;
}

TW_INLINE state consume(tw_machine *m, size_t len, state next)
{
    m->at += len;
    return next;
}

TW_INLINE void report_at(tw_machine *m, tw_error_code code, uint64_t offset)
{
    tw_log_error(m->log, code, offset);
}

TW_INLINE void report(tw_machine *m, tw_error_code code)
{
    report_at(m, code, m->at);
}

/* Ends a token other than text at the cursor. */
TW_INLINE state emit(tw_machine *m, tw_token_type type)
{
    m->token.type = (uint8_t)type;
    m->token.span.end = m->at;
    m->content = TW_STATE_DATA;
    m->is_busy = false;
    return TOKEN_IS_READY;
}

#endif
