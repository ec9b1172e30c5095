/* What the listings of `tokens`, `tree`, `trace` and `lint` have in common. */
#ifndef TW_CLI_RECORDS_H
#define TW_CLI_RECORDS_H

#include "base/buffer.h"
#include "batch.h"
#include "tagwise/format.h"
#include "tagwise/token.h"

/* ---- For people ---- */

/* The width of what cli_put_place() writes, unless the numbers are very large. */
enum { CLI_PLACE_COLUMNS = 11 };

/* Names the input on a line of its own, if there are many. */
void cli_put_heading(cli_job *job);

/* "line:column" with the colon always in one column, and then a space. */
void cli_put_line_and_column(cli_job *job, uint64_t line, uint64_t column);

/* GCC would copy a position through memory, and stall on reading it back. */
TW_INLINE void cli_put_place(cli_job *job, tw_position position)
{
    cli_put_line_and_column(job, position.line, position.column);
}

/* A space, the name, and the value in quotes with backslash escapes, if it was written with one. */
void cli_put_attribute(cli_job *job, const tw_attribute *attribute);

/* ` public "..." system "..."`, leaving out an identifier whose `data` is NULL. */
void cli_put_identifiers(cli_job *job, tw_string public_id, tw_string system_id);

/* ---- JSON ----
 *
 * A `key` is written as it is, with its comma, quotes and colon: see CLI_KEY. */

#define CLI_KEY(name) ",\"" name "\":"

/* Opens an object, with the member "file" and a comma if there are many inputs. */
void cli_open_record(cli_job *job);

TW_INLINE void cli_put_number_member(tw_buffer *out, const char *key, uint64_t number)
{
    tw_put_text(out, key);
    tw_put_number(out, number);
}

TW_INLINE void cli_put_flag_member(tw_buffer *out, const char *key, bool flag)
{
    tw_put_text(out, key);
    if (flag)
        tw_put_text(out, "true");
    else
        tw_put_text(out, "false");
}

/* Writes null if the string's `data` is NULL. */
TW_INLINE void cli_put_string_member(tw_buffer *out, const char *key, tw_string string)
{
    tw_put_text(out, key);
    if (string.data)
        tw_json_string(out, string);
    else
        tw_put_text(out, "null");
}

TW_INLINE void cli_put_position_members(tw_buffer *out, tw_position position)
{
    cli_put_number_member(out, CLI_KEY("line"), position.line);
    cli_put_number_member(out, CLI_KEY("column"), position.column);
}

/* One member of an "attributes" object. */
TW_INLINE void cli_put_attribute_member(tw_buffer *out, const tw_attribute *attribute, size_t index)
{
    if (index > 0)
        tw_put_byte(out, ',');
    tw_json_string(out, attribute->name);
    cli_put_string_member(out, ":", attribute->value);
}

#endif
