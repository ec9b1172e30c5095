/* An allocator for memory that can grow very large. */
#ifndef TAGWISE_IO_MEMORY_H
#define TAGWISE_IO_MEMORY_H

#include "../base.h"

/* The C library's, except that it asks the system to back large blocks with huge pages. On a
 * large input, faulting in ordinary pages takes as long as parsing. */
TW_API const tw_allocator *tw_large_page_allocator(void);

#endif
