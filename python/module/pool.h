/* Trees, parsers and tokenizers that are kept from one call for the next. Fresh memory comes from
 * the system a page at a time, which on a large document takes about as long as parsing it.
 *
 * These calls need the GIL, and never set an exception. */
#ifndef TW_PYTHON_POOL_H
#define TW_PYTHON_POOL_H

#include "source.h"

/* A used tree for an input of that length, or NULL. Keeping one may free it instead. */
tw_document *py_take_tree(size_t input_len);
void py_keep_tree(tw_document *tree, size_t input_len);

/* Whether two sets of options agree in all that the module ever sets. */
bool py_parse_alike(const tw_parser_options *a, const tw_parser_options *b);

/* A used or new parser with no context, or NULL if memory runs out. */
tw_parser *py_take_parser(const tw_parser_options *options);
void py_keep_parser(tw_parser *parser, const tw_parser_options *options);

/* The same for a tokenizer. `input_len` is the most text that it may have held. */
tw_tokenizer *py_take_tokenizer(const tw_tokenizer_options *options);
void py_keep_tokenizer(tw_tokenizer *tokenizer, const tw_tokenizer_options *options,
                       size_t input_len);

#endif
