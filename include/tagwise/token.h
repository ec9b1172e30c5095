/* Tokens: the markup as the standard reads it, and where and how it was written. */
#ifndef TAGWISE_TOKEN_H
#define TAGWISE_TOKEN_H

#include "base.h"

typedef enum tw_token_type {
    TW_TOKEN_CHARACTER,
    TW_TOKEN_START_TAG,
    TW_TOKEN_END_TAG,
    TW_TOKEN_COMMENT,
    TW_TOKEN_PROCESSING_INSTRUCTION,
    TW_TOKEN_DOCTYPE,
    TW_TOKEN_EOF
} tw_token_type;

/* How an attribute's value was written. */
typedef enum tw_quote {
    TW_QUOTE_DOUBLE,   /* a="b" */
    TW_QUOTE_SINGLE,   /* a='b' */
    TW_QUOTE_UNQUOTED, /* a=b, and a= with nothing before the `>` */
    TW_QUOTE_NO_VALUE  /* a */
} tw_quote;

typedef struct tw_attribute {
    tw_string name;  /* lower case */
    tw_string value; /* decoded */
    tw_span name_span;
    tw_span value_span; /* inside the quotes; with no value, empty and at the end of the name */
    tw_quote quote;
} tw_attribute;

/* One struct serves every type. Strings that mean nothing for a type are empty, and never NULL. */
typedef struct tw_token {
    uint8_t type;          /* a tw_token_type */
    uint8_t tag;           /* a number for a tag's name, or 0: see tw_known_tag_name() */
    bool self_closing;     /* start tags */
    bool force_quirks : 1; /* doctypes */
    bool continues : 1;    /* character tokens: a piece of a run, with more to follow */
    bool has_null : 1;     /* character tokens: the text contains U+0000 */
    /* Start tags only, in source order. By default a repeated name is here only once. */
    uint32_t attribute_count;
    const tw_attribute *attributes;
    /* A tag's or doctype's name in lower case, or a processing instruction's target as written.
     * A doctype's is empty only if it is missing. */
    tw_string name;
    /* Text, or the content of a comment or processing instruction. Newlines are normalized and
     * references decoded where the standard says so. Text may contain NUL. */
    tw_string data;
    /* The whole token, brackets included. Spans come in order, and leave out only bytes for which
     * the standard emits nothing: a byte order mark, `</>` or an empty CDATA section with no text
     * beside it, and a tag or processing instruction that the end of the input cuts off. */
    tw_span span;
} tw_token;

/* The static name that a `tag` stands for, or NULL. Common names have numbers, so a table can hold
 * a fact for each. The numbers may change between releases: fill the table at run time. */
TW_API const char *tw_known_tag_name(uint8_t tag);

/* Whether the token is a start tag, or an end tag, of that name, ignoring ASCII case. */
TW_API bool tw_token_is_start(const tw_token *token, const char *name);
TW_API bool tw_token_is_end(const tw_token *token, const char *name);

/* The attribute of that name, ignoring ASCII case, or NULL. */
TW_API const tw_attribute *tw_token_attribute(const tw_token *token, const char *name);

/* A doctype's identifiers. `data` is NULL if one is missing, which differs from empty. */
TW_API tw_string tw_token_public_id(const tw_token *token);
TW_API tw_string tw_token_system_id(const tw_token *token);

/* "character", "start-tag", "end-tag", "comment", "processing-instruction", "doctype" or "eof". */
TW_API const char *tw_token_type_name(tw_token_type type);

/* Appends a short rendering on one line: <start-tag b>, <character 'hi'>, <end-tag b>, <eof>.
 * Control characters are written as backslash escapes. Returns the buffer's status. */
TW_API tw_status tw_token_to_string(const tw_token *token, tw_buffer *out);

#endif
