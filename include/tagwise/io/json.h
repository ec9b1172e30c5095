/* Strings for JSON output. */
#ifndef TAGWISE_IO_JSON_H
#define TAGWISE_IO_JSON_H

#include "../base.h"

/* Appends `text` as a JSON string, quotes included. Every control character is escaped, DEL and
 * C1 and the controls of writing direction too, and ill-formed UTF-8 becomes U+FFFD. Returns the
 * buffer's status. */
TW_API tw_status tw_json_string(tw_buffer *out, tw_string text);

/* The same without the quotes, for a string that is written in parts. */
TW_API tw_status tw_json_escape(tw_buffer *out, tw_string text);

#endif
