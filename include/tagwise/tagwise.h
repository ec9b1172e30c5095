/* All of libtagwise. Each header may also be included alone. */
#ifndef TAGWISE_TAGWISE_H
#define TAGWISE_TAGWISE_H

#include "document.h"
#include "entities.h"
#include "parser.h"
#include "tokenizer.h"

#endif
