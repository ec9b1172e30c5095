/* An allocator for memory that can grow very large. */
#ifndef TW_IO_LARGE_PAGES_H
#define TW_IO_LARGE_PAGES_H

#include "tagwise/base.h"

/* The C library's, except that it asks the system to back large blocks with huge pages. On a
 * large input, faulting in ordinary pages takes as long as parsing. */
const tw_allocator *tw_large_page_allocator(void);

#endif
