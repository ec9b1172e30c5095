/* XPath's re:test(text, pattern, flags), as EXSLT defines it, on PCRE2's regular expressions. */
#ifndef TAGWISE_IO_REGEX_H
#define TAGWISE_IO_REGEX_H

#include "../xpath.h"

/* The patterns that have been compiled so far. Any number of threads may share one. */
typedef struct tw_regex_cache tw_regex_cache;

/* Returns NULL if memory runs out. */
TW_API tw_regex_cache *tw_regex_cache_new(void);

/* Accepts NULL. */
TW_API void tw_regex_cache_free(tw_regex_cache *cache);

/* The function, for tw_xpath_options. `cache` must outlive the expression. A call fails with
 * TW_INVALID_ARGUMENT for a bad pattern, TW_LIMIT past PCRE2's limit on backtracking, and
 * TW_IO_ERROR if the library cannot be loaded. */
TW_API tw_xpath_function tw_regex_test_function(tw_regex_cache *cache);

#endif
