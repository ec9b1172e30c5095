/* The standard's step "attempt to autodetect the character encoding". */
#ifndef TW_ENCODING_GUESS_H
#define TW_ENCODING_GUESS_H

#include "tagwise/convert.h"

/* For bytes that declare nothing and are not valid UTF-8.
 * Returns TW_OK or the detector's failure. */
tw_status tw_guess_encoding(const tw_codecs *codecs, tw_string bytes, tw_encoding *encoding);

#endif
