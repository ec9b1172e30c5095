/* What the sniffer's tests and its fuzzer share. */
#ifndef TESTS_SNIFF_SNIFFING_H
#define TESTS_SNIFF_SNIFFING_H

#include "support/support.h"
#include "tagwise/sniff.h"

/* Resets the sniffer and gives it the whole page. An answer must not change once it is certain. */
tw_sniffed sniff_in_chunks(tw_sniffer *sniffer, tw_string page, size_t chunk_len);

void check_same_answer(tw_sniffed actual, tw_sniffed expected, tw_string page);

#endif
