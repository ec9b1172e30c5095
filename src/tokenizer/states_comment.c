/* The states that read a comment or a processing instruction. */
#include "tokenizer/states.h"

/* The data ends at `data_end`, and the token `closer_len` bytes after the cursor. */
static state emit_comment(tw_machine *m, uint64_t data_end, size_t closer_len)
{
    m->token.data = tw_machine_string(m, (tw_span){m->data.start, data_end}, TW_RULES_RAW);
    m->at += closer_len;
    return emit(m, TW_TOKEN_COMMENT);
}

/* "Markup declaration open state". A CDATA section that is allowed never gets this far. */
static state at_markup_declaration(tw_machine *m)
{
    const tw_string doctype = TW_LITERAL("doctype");
    const tw_string cdata = TW_LITERAL("[CDATA[");
    match is_comment = match_at(m, m->at, TW_LITERAL("--"), EXACT_CASE);
    match is_doctype = match_at(m, m->at, doctype, ANY_CASE);
    match is_cdata = match_at(m, m->at, cdata, EXACT_CASE);
    if (is_comment == MAY_MATCH || is_doctype == MAY_MATCH || is_cdata == MAY_MATCH)
        return NEEDS_INPUT;
    if (is_comment == MATCH) {
        m->data.start += 2;
        return consume(m, 2, AT_COMMENT_START);
    }
    if (is_doctype == MATCH)
        return consume(m, doctype.len, IN_DOCTYPE);
    m->met_bogus_cdata |= is_cdata == MATCH;
    if (is_cdata == MATCH)
        report_at(m, TW_ERR_CDATA_IN_HTML_CONTENT, m->at + cdata.len - 1);
    else
        report(m, TW_ERR_INCORRECTLY_OPENED_COMMENT);
    return IN_BOGUS_COMMENT;
}

/* "Bogus comment state". */
static state in_bogus_comment(tw_machine *m, int c)
{
    if (c == END_OF_INPUT)
        return emit_comment(m, m->at, 0);
    return skip_to(m, '>') ? emit_comment(m, m->at, 1) : IN_BOGUS_COMMENT;
}

/* "Comment start state" and "comment start dash state". */
static state at_comment_start(tw_machine *m, int c)
{
    size_t dashes = c == '-';
    int after = peek(m, dashes);
    if (after != '>')
        return after == NOT_YET_KNOWN ? NEEDS_INPUT : IN_COMMENT;
    report_at(m, TW_ERR_ABRUPT_CLOSING_OF_EMPTY_COMMENT, m->at + dashes);
    return emit_comment(m, m->at, dashes + 1);
}

static bool data_ends_with(const tw_machine *m, tw_string ending)
{
    return m->at - m->data.start >= ending.len &&
           match_at(m, m->at - ending.len, ending, EXACT_CASE) == MATCH;
}

/* A `-->` or `--!>` that the end of the input cuts short is not part of the data. */
static state at_eof_in_comment(tw_machine *m)
{
    report(m, TW_ERR_EOF_IN_COMMENT);
    tw_string closer = TW_LITERAL("--!");
    while (!data_ends_with(m, closer))
        closer.len--;
    return emit_comment(m, m->at - closer.len, 0);
}

/* "Comment state", the four "comment less-than sign" states and the three "comment end" states.
 * All of them depend only on the characters around a `--`. */
static state in_comment(tw_machine *m, int c)
{
    if (c == END_OF_INPUT)
        return at_eof_in_comment(m);
    tw_string rest = remaining(m);
    m->at += m->decoder.scanner->find_pair(rest.data, rest.len, '-', '-', '-');

    match dashes = match_at(m, m->at, TW_LITERAL("--"), EXACT_CASE);
    if (dashes == NO_MATCH) /* the input ends, perhaps after one dash */
        return consume(m, remaining(m).len, IN_COMMENT);
    int after = peek(m, 2);
    match bang = match_at(m, m->at + 2, TW_LITERAL("!>"), EXACT_CASE);
    if (dashes == MAY_MATCH || bang == MAY_MATCH)
        return NEEDS_INPUT;
    if (after == '>')
        return emit_comment(m, m->at, 3);
    if (after != END_OF_INPUT && data_ends_with(m, TW_LITERAL("<!")))
        report_at(m, TW_ERR_NESTED_COMMENT, m->at + 2);
    if (bang == NO_MATCH)
        return consume(m, 1, IN_COMMENT);
    report_at(m, TW_ERR_INCORRECTLY_CLOSED_COMMENT, m->at + 3);
    return emit_comment(m, m->at, 4);
}

/* What began as a processing instruction is a comment whose data starts at the `?`. */
static state fall_back_to_comment(tw_machine *m, tw_error_code code)
{
    if (!m->xhtml || code != TW_ERR_DISALLOWED_PROCESSING_INSTRUCTION_TARGET)
        report(m, code);
    m->data.start = m->name.start - 1;
    return IN_BOGUS_COMMENT;
}

/* "Processing instruction open state". */
static state at_instruction_open(tw_machine *m, int c)
{
    if (tw_is_alpha(c) || c == '_')
        return IN_INSTRUCTION_TARGET;
    return fall_back_to_comment(m, TW_ERR_INVALID_FIRST_CHARACTER_OF_PROCESSING_INSTRUCTION_TARGET);
}

/* "Processing instruction target state". */
static state in_instruction_target(tw_machine *m, int c)
{
    if (tw_is_alnum((unsigned char)c) || c == '-' || c == '_')
        return consume(m, 1, IN_INSTRUCTION_TARGET);
    if (!tw_is_space(c) && c != '?' && c != '>')
        return fall_back_to_comment(m, TW_ERR_INVALID_PROCESSING_INSTRUCTION_TARGET);
    m->name.end = m->at;
    tw_string target = tw_region_span(&m->view, m->name.start, m->name.end);
    if (tw_equal_ignoring_case(target, TW_LITERAL("xml")) ||
        tw_equal_ignoring_case(target, TW_LITERAL("xml-stylesheet")))
        return fall_back_to_comment(m, TW_ERR_DISALLOWED_PROCESSING_INSTRUCTION_TARGET);
    return AFTER_INSTRUCTION_TARGET;
}

/* "After processing instruction target state". */
static state after_instruction_target(tw_machine *m, int c)
{
    m->data.start = m->at;
    return tw_is_space(c) ? consume(m, 1, AFTER_INSTRUCTION_TARGET) : IN_INSTRUCTION_DATA;
}

/* "Processing instruction data state" and "processing instruction questionable state". */
static state in_instruction_data(tw_machine *m)
{
    if (!skip_to(m, '>'))
        return IN_INSTRUCTION_DATA;
    m->data.end = m->at - data_ends_with(m, TW_LITERAL("?"));
    m->token.name = tw_region_span(&m->view, m->name.start, m->name.end);
    m->token.data = tw_machine_string(m, m->data, TW_RULES_VERBATIM);
    m->at++;
    return emit(m, TW_TOKEN_PROCESSING_INSTRUCTION);
}

state tw_step_comment(tw_machine *m, int c)
{
    if (c == END_OF_INPUT && m->state >= AT_INSTRUCTION_OPEN) {
        report(m, TW_ERR_EOF_IN_PROCESSING_INSTRUCTION);
        return tw_machine_emit_eof(m);
    }
    switch (m->state) {
    case AT_MARKUP_DECLARATION:
        return at_markup_declaration(m);
    case IN_BOGUS_COMMENT:
        return in_bogus_comment(m, c);
    case AT_COMMENT_START:
        return at_comment_start(m, c);
    case IN_COMMENT:
        return in_comment(m, c);
    case AT_INSTRUCTION_OPEN:
        return at_instruction_open(m, c);
    case IN_INSTRUCTION_TARGET:
        return in_instruction_target(m, c);
    case AFTER_INSTRUCTION_TARGET:
        return after_instruction_target(m, c);
    default:
        return in_instruction_data(m);
    }
}
