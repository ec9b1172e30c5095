/* The functions that io takes from large libraries, as a table for each.
 *
 * With the C++ and OpenSSL libraries that they bring, loading ICU and libxlsxwriter takes longer
 * than all the rest of a run on one page, and most runs use neither. So the command fills each
 * table on first use, while libtagwise-io links the libraries in the usual way. */
#ifndef TW_IO_LIBRARIES_H
#define TW_IO_LIBRARIES_H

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
/* clang-format on */

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define TW_FUNCTION_POINTER(name) __typeof__(name) *name;

typedef struct tw_icu_table {
    TW_ICU_FUNCTIONS(TW_FUNCTION_POINTER)
} tw_icu_table;

typedef struct tw_xlsx_table {
    TW_XLSX_FUNCTIONS(TW_FUNCTION_POINTER)
} tw_xlsx_table;

/* Each gives NULL if its library cannot be loaded, and always the same answer, so one check where
 * a job begins is enough. Any thread may call them. */
const tw_icu_table *tw_icu(void);
const tw_xlsx_table *tw_xlsx(void);

#endif
