/* The functions that io takes from large libraries, as a table for each.
 *
 * With the C++, GLib and OpenSSL libraries that they bring, loading any of them takes longer than
 * all the rest of a run on one page, and most runs use none. So the command fills each table on
 * first use, while libtagwise-io links the libraries in the usual way. */
#ifndef TW_IO_LIBRARIES_H
#define TW_IO_LIBRARIES_H

#define PCRE2_CODE_UNIT_WIDTH 8

#include <gmime/gmime.h>
#include <pcre2.h>
#include <uchardet.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/uidna.h>
#include <xlsxwriter.h>

/* clang-format off */
#define TW_ICU_FUNCTIONS(X) \
    X(u_charType) X(u_foldCase) X(u_getIntPropertyValue) X(u_isUWhiteSpace) X(u_toupper) \
    X(ucnv_close) X(ucnv_fromAlgorithmic) X(ucnv_open) X(ucnv_toAlgorithmic) X(uidna_close) \
    X(uidna_nameToASCII_UTF8) X(uidna_openUTS46)

#define TW_XLSX_FUNCTIONS(X) \
    X(format_set_align) X(format_set_bold) X(format_set_font_color) X(format_set_indent) \
    X(format_set_num_format) X(format_set_text_wrap) X(format_set_underline) \
    X(lxw_strerror) X(lxw_workbook_free) \
    X(workbook_add_format) X(workbook_add_worksheet) X(workbook_close) X(workbook_new_opt) \
    X(worksheet_freeze_panes) X(worksheet_merge_range) X(worksheet_set_column) \
    X(worksheet_set_row) X(worksheet_write_blank) X(worksheet_write_number) \
    X(worksheet_write_string) X(worksheet_write_url_opt)

#define TW_UCHARDET_FUNCTIONS(X) \
    X(uchardet_data_end) X(uchardet_delete) X(uchardet_get_charset) X(uchardet_handle_data) \
    X(uchardet_new)

#define TW_GMIME_FUNCTIONS(X) \
    X(g_mime_content_type_get_media_subtype) X(g_mime_content_type_get_parameter) \
    X(g_mime_content_type_is_type) X(g_mime_data_wrapper_write_to_stream) X(g_mime_init) \
    X(g_mime_object_get_content_type) X(g_mime_parser_construct_part) \
    X(g_mime_parser_new_with_stream) X(g_mime_part_get_content) \
    X(g_mime_part_get_content_location) X(g_mime_part_iter_free) X(g_mime_part_iter_get_current) \
    X(g_mime_part_iter_new) X(g_mime_part_iter_next) X(g_mime_stream_mem_get_byte_array) \
    X(g_mime_stream_mem_new) X(g_mime_stream_reset) X(g_mime_stream_write) X(g_object_unref)

#define TW_PCRE2_FUNCTIONS(X) \
    X(pcre2_code_free) X(pcre2_compile) X(pcre2_get_error_message) X(pcre2_match) \
    X(pcre2_match_data_create) X(pcre2_match_data_free)
/* clang-format on */

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define TW_FUNCTION_POINTER(name) __typeof__(name) *name;

typedef struct tw_icu_table {
    TW_ICU_FUNCTIONS(TW_FUNCTION_POINTER)
} tw_icu_table;

typedef struct tw_xlsx_table {
    TW_XLSX_FUNCTIONS(TW_FUNCTION_POINTER)
} tw_xlsx_table;

typedef struct tw_uchardet_table {
    TW_UCHARDET_FUNCTIONS(TW_FUNCTION_POINTER)
} tw_uchardet_table;

typedef struct tw_gmime_table {
    TW_GMIME_FUNCTIONS(TW_FUNCTION_POINTER)
} tw_gmime_table;

typedef struct tw_pcre2_table {
    TW_PCRE2_FUNCTIONS(TW_FUNCTION_POINTER)
} tw_pcre2_table;

/* Each gives NULL if its library cannot be loaded, and always the same answer, so one check where
 * a job begins is enough. Any thread may call them. */
const tw_icu_table *tw_icu(void);
const tw_xlsx_table *tw_xlsx(void);
const tw_uchardet_table *tw_uchardet(void);
const tw_gmime_table *tw_gmime(void);
const tw_pcre2_table *tw_pcre2(void);

#endif
