/* Parse errors: mistakes in the markup that a browser silently forgives. None is fatal, and they
 * cost nothing unless an option asks for them. */
#ifndef TAGWISE_ERRORS_H
#define TAGWISE_ERRORS_H

#include "base.h"

/* The errors that the standard names. */
#define TW_STANDARD_ERRORS(X)                                                                      \
    X(ABRUPT_CLOSING_OF_EMPTY_COMMENT, "abrupt-closing-of-empty-comment")                          \
    X(ABRUPT_DOCTYPE_PUBLIC_IDENTIFIER, "abrupt-doctype-public-identifier")                        \
    X(ABRUPT_DOCTYPE_SYSTEM_IDENTIFIER, "abrupt-doctype-system-identifier")                        \
    X(ABSENCE_OF_DIGITS_IN_NUMERIC_CHARACTER_REFERENCE,                                            \
      "absence-of-digits-in-numeric-character-reference")                                          \
    X(CDATA_IN_HTML_CONTENT, "cdata-in-html-content")                                              \
    X(CHARACTER_REFERENCE_OUTSIDE_UNICODE_RANGE, "character-reference-outside-unicode-range")      \
    X(CONTROL_CHARACTER_IN_INPUT_STREAM, "control-character-in-input-stream")                      \
    X(CONTROL_CHARACTER_REFERENCE, "control-character-reference")                                  \
    X(DISALLOWED_PROCESSING_INSTRUCTION_TARGET, "disallowed-processing-instruction-target")        \
    X(DUPLICATE_ATTRIBUTE, "duplicate-attribute")                                                  \
    X(END_TAG_WITH_ATTRIBUTES, "end-tag-with-attributes")                                          \
    X(END_TAG_WITH_TRAILING_SOLIDUS, "end-tag-with-trailing-solidus")                              \
    X(EOF_BEFORE_TAG_NAME, "eof-before-tag-name")                                                  \
    X(EOF_IN_CDATA, "eof-in-cdata")                                                                \
    X(EOF_IN_COMMENT, "eof-in-comment")                                                            \
    X(EOF_IN_DOCTYPE, "eof-in-doctype")                                                            \
    X(EOF_IN_PROCESSING_INSTRUCTION, "eof-in-processing-instruction")                              \
    X(EOF_IN_SCRIPT_HTML_COMMENT_LIKE_TEXT, "eof-in-script-html-comment-like-text")                \
    X(EOF_IN_TAG, "eof-in-tag")                                                                    \
    X(INCORRECTLY_CLOSED_COMMENT, "incorrectly-closed-comment")                                    \
    X(INCORRECTLY_OPENED_COMMENT, "incorrectly-opened-comment")                                    \
    X(INVALID_CHARACTER_SEQUENCE_AFTER_DOCTYPE_NAME,                                               \
      "invalid-character-sequence-after-doctype-name")                                             \
    X(INVALID_FIRST_CHARACTER_OF_PROCESSING_INSTRUCTION_TARGET,                                    \
      "invalid-first-character-of-processing-instruction-target")                                  \
    X(INVALID_FIRST_CHARACTER_OF_TAG_NAME, "invalid-first-character-of-tag-name")                  \
    X(INVALID_PROCESSING_INSTRUCTION_TARGET, "invalid-processing-instruction-target")              \
    X(MISSING_ATTRIBUTE_VALUE, "missing-attribute-value")                                          \
    X(MISSING_DOCTYPE_NAME, "missing-doctype-name")                                                \
    X(MISSING_DOCTYPE_PUBLIC_IDENTIFIER, "missing-doctype-public-identifier")                      \
    X(MISSING_DOCTYPE_SYSTEM_IDENTIFIER, "missing-doctype-system-identifier")                      \
    X(MISSING_END_TAG_NAME, "missing-end-tag-name")                                                \
    X(MISSING_QUOTE_BEFORE_DOCTYPE_PUBLIC_IDENTIFIER,                                              \
      "missing-quote-before-doctype-public-identifier")                                            \
    X(MISSING_QUOTE_BEFORE_DOCTYPE_SYSTEM_IDENTIFIER,                                              \
      "missing-quote-before-doctype-system-identifier")                                            \
    X(MISSING_SEMICOLON_AFTER_CHARACTER_REFERENCE, "missing-semicolon-after-character-reference")  \
    X(MISSING_WHITESPACE_AFTER_DOCTYPE_PUBLIC_KEYWORD,                                             \
      "missing-whitespace-after-doctype-public-keyword")                                           \
    X(MISSING_WHITESPACE_AFTER_DOCTYPE_SYSTEM_KEYWORD,                                             \
      "missing-whitespace-after-doctype-system-keyword")                                           \
    X(MISSING_WHITESPACE_BEFORE_DOCTYPE_NAME, "missing-whitespace-before-doctype-name")            \
    X(MISSING_WHITESPACE_BETWEEN_ATTRIBUTES, "missing-whitespace-between-attributes")              \
    X(MISSING_WHITESPACE_BETWEEN_DOCTYPE_PUBLIC_AND_SYSTEM_IDENTIFIERS,                            \
      "missing-whitespace-between-doctype-public-and-system-identifiers")                          \
    X(NESTED_COMMENT, "nested-comment")                                                            \
    X(NONCHARACTER_CHARACTER_REFERENCE, "noncharacter-character-reference")                        \
    X(NONCHARACTER_IN_INPUT_STREAM, "noncharacter-in-input-stream")                                \
    X(NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS,                                       \
      "non-void-html-element-start-tag-with-trailing-solidus")                                     \
    X(NULL_CHARACTER_REFERENCE, "null-character-reference")                                        \
    X(SURROGATE_CHARACTER_REFERENCE, "surrogate-character-reference")                              \
    X(SURROGATE_IN_INPUT_STREAM, "surrogate-in-input-stream")                                      \
    X(UNEXPECTED_CHARACTER_AFTER_DOCTYPE_SYSTEM_IDENTIFIER,                                        \
      "unexpected-character-after-doctype-system-identifier")                                      \
    X(UNEXPECTED_CHARACTER_IN_ATTRIBUTE_NAME, "unexpected-character-in-attribute-name")            \
    X(UNEXPECTED_CHARACTER_IN_UNQUOTED_ATTRIBUTE_VALUE,                                            \
      "unexpected-character-in-unquoted-attribute-value")                                          \
    X(UNEXPECTED_EQUALS_SIGN_BEFORE_ATTRIBUTE_NAME,                                                \
      "unexpected-equals-sign-before-attribute-name")                                              \
    X(UNEXPECTED_NULL_CHARACTER, "unexpected-null-character")                                      \
    X(UNEXPECTED_SOLIDUS_IN_TAG, "unexpected-solidus-in-tag")                                      \
    X(UNKNOWN_NAMED_CHARACTER_REFERENCE, "unknown-named-character-reference")

/* The tree builder's errors, for which the standard has no names. In brackets is the element
 * involved, whose start tag is the error's related position.
 *
 *   missing-doctype: the document does not begin with a doctype
 *   obsolete-doctype: a doctype other than `<!DOCTYPE html>`
 *   misplaced-doctype: a doctype after the start; ignored
 *   misplaced-start-tag: not allowed here; ignored (the current element)
 *   misplaced-text: in a frameset or column group; ignored
 *   repeated-start-tag: `html` or `body` again; attributes are merged (the first)
 *   stray-end-tag: nothing to close; ignored (one of that name, open but out of reach)
 *   stray-p-end-tag: `</p>` with no `p` to close, which makes an empty one
 *   br-end-tag: `</br>`, read as `<br>`
 *   image-start-tag: `<image>`, read as `<img>`
 *   mismatched-heading-end-tag: it closes a heading of another level (that heading)
 *   unclosed-element: closed by another tag, though it needs its own (that element)
 *   unclosed-element-at-eof: the same, by the end of the input (that element)
 *   misnested-end-tag: of formatting or a `form`, with another element open inside (the inner)
 *   end-tag-of-closed-element: of formatting that another tag has closed (that element)
 *   nested-link: `a` in `a` (the outer)
 *   nested-form: `form` in `form`; ignored (the outer)
 *   nested-heading: a heading directly in a heading (the outer)
 *   nested-table: `table` directly in `table` (the outer)
 *   nested-element: `button`, `nobr` or `select` in another, or `option`, `optgroup` or `hr` in an
 *       option that it cannot close (the outer)
 *   input-in-select: it closes the `select` (the `select`)
 *   misplaced-ruby-part: `rb`, `rp`, `rt` or `rtc` not directly in its `ruby` (the current element)
 *   head-content-after-head: moved back into `head` (`head`)
 *   body-content-in-head-noscript: it closes a `noscript` in `head` (the `noscript`)
 *   content-after-body: after `</body>` or `</html>`; moved back in (`body`)
 *   frameset-after-body: it replaces an empty `body`, or is ignored (`body`)
 *   text-in-table: outside any cell; moved before the table (the table)
 *   tag-in-table: a start or end tag outside any cell, handled as if before the table (the table)
 *   cell-outside-row: a `tr` is implied
 *   form-in-table: outside any cell; closed at once, or ignored (the table)
 *   hidden-input-in-table: outside any cell; left there (the table)
 *   html-in-foreign-content: an HTML tag that closes SVG or MathML (the innermost it closes)
 */
#define TW_TREE_ERRORS(X)                                                                          \
    X(MISSING_DOCTYPE, "missing-doctype")                                                          \
    X(OBSOLETE_DOCTYPE, "obsolete-doctype")                                                        \
    X(MISPLACED_DOCTYPE, "misplaced-doctype")                                                      \
    X(MISPLACED_START_TAG, "misplaced-start-tag")                                                  \
    X(MISPLACED_TEXT, "misplaced-text")                                                            \
    X(REPEATED_START_TAG, "repeated-start-tag")                                                    \
    X(STRAY_END_TAG, "stray-end-tag")                                                              \
    X(STRAY_P_END_TAG, "stray-p-end-tag")                                                          \
    X(BR_END_TAG, "br-end-tag")                                                                    \
    X(IMAGE_START_TAG, "image-start-tag")                                                          \
    X(MISMATCHED_HEADING_END_TAG, "mismatched-heading-end-tag")                                    \
    X(UNCLOSED_ELEMENT, "unclosed-element")                                                        \
    X(UNCLOSED_ELEMENT_AT_EOF, "unclosed-element-at-eof")                                          \
    X(MISNESTED_END_TAG, "misnested-end-tag")                                                      \
    X(END_TAG_OF_CLOSED_ELEMENT, "end-tag-of-closed-element")                                      \
    X(NESTED_LINK, "nested-link")                                                                  \
    X(NESTED_FORM, "nested-form")                                                                  \
    X(NESTED_HEADING, "nested-heading")                                                            \
    X(NESTED_TABLE, "nested-table")                                                                \
    X(NESTED_ELEMENT, "nested-element")                                                            \
    X(INPUT_IN_SELECT, "input-in-select")                                                          \
    X(MISPLACED_RUBY_PART, "misplaced-ruby-part")                                                  \
    X(HEAD_CONTENT_AFTER_HEAD, "head-content-after-head")                                          \
    X(BODY_CONTENT_IN_HEAD_NOSCRIPT, "body-content-in-head-noscript")                              \
    X(CONTENT_AFTER_BODY, "content-after-body")                                                    \
    X(FRAMESET_AFTER_BODY, "frameset-after-body")                                                  \
    X(TEXT_IN_TABLE, "text-in-table")                                                              \
    X(TAG_IN_TABLE, "tag-in-table")                                                                \
    X(CELL_OUTSIDE_ROW, "cell-outside-row")                                                        \
    X(FORM_IN_TABLE, "form-in-table")                                                              \
    X(HIDDEN_INPUT_IN_TABLE, "hidden-input-in-table")                                              \
    X(HTML_IN_FOREIGN_CONTENT, "html-in-foreign-content")

#define TW_ERRORS(X) TW_STANDARD_ERRORS(X) TW_TREE_ERRORS(X)

/* A code's number never changes. The two lists above are therefore closed, and the linter's rules
 * take the numbers from TW_ERROR_CODE_COUNT to 255. A later release numbers its new parse errors
 * from 256, so check a code before using it as an index. */
typedef enum tw_error_code {
#define TW_ERROR_ENUMERATOR(id, name) TW_ERR_##id,
    TW_ERRORS(TW_ERROR_ENUMERATOR)
#undef TW_ERROR_ENUMERATOR
        TW_ERROR_CODE_COUNT
} tw_error_code;

typedef struct tw_error {
    tw_error_code code;
    tw_position position; /* the offending character or token, or the end of the input */
    tw_position related;  /* an earlier tag that is involved; its line is 0 if there is none */
} tw_error;

/* The static name of a code, such as "duplicate-attribute". */
TW_API const char *tw_error_name(tw_error_code code);

/* Appends a rendering such as "2:13: duplicate-attribute". Returns the buffer's status. */
TW_API tw_status tw_error_to_string(const tw_error *error, tw_buffer *out);

#endif
