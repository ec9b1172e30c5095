/* All of libtagwise. Each header may also be included alone. */
#ifndef TAGWISE_TAGWISE_H
#define TAGWISE_TAGWISE_H

#include "archive.h"
#include "base.h"
#include "baseline.h"
#include "convert.h"
#include "document.h"
#include "entities.h"
#include "errors.h"
#include "fix.h"
#include "format.h"
#include "kernel.h"
#include "lint.h"
#include "parser.h"
#include "patch.h"
#include "reader.h"
#include "rewrite.h"
#include "select.h"
#include "serialize.h"
#include "sniff.h"
#include "splice.h"
#include "tables.h"
#include "template.h"
#include "text.h"
#include "token.h"
#include "tokenizer.h"
#include "trace.h"
#include "url.h"
#include "values.h"
#include "xpath.h"

#endif
