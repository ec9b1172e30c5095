/* Loads ICU and libxlsxwriter when they are first called.
 *
 * With the C++ and OpenSSL libraries that they bring, loading them takes longer than all the rest
 * of a run on one page, and most runs use neither. The functions here carry the symbols of the
 * real ones, so the linker finds no need for the libraries. A function that is missing from the
 * lists is no fault: its library is then linked in the usual way, and a test notices. */
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ustring.h>
#include <xlsxwriter.h>

#if defined(TAGWISE_LOAD_ON_DEMAND) && defined(LXW_SOVERSION)

#include "command.h"
#include "replace.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

#define ICU "libicuuc.so." U_ICU_VERSION_SHORT
#define XLSXWRITER "libxlsxwriter.so." LXW_SOVERSION

typedef void (*function)(void);

/* The caller cannot be told of a failure, so the program ends, as it would have at its start. */
static function find(_Atomic function *known, const char *library, const char *symbol)
{
    if (*known)
        return *known;
    void *handle = dlopen(library, RTLD_LAZY);
    union {
        void *object;
        function code;
    } address = {handle ? dlsym(handle, symbol) : NULL};
    if (!address.object) {
        cli_error("this needs a library that cannot be loaded: %s", dlerror());
        cli_abandon_replacements();
        _exit(CLI_FAILURE);
    }
    *known = address.code;
    return address.code;
}

/* ICU's names are macros that add its version. A stand-in has another name in C, so that it does
 * not clash with a declaration that has gained a `const` in some release. */
#define QUOTED(name) #name
/* NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own */
#define STAND_IN(library, type, maybe_return, name, parameters, arguments)                         \
    type on_demand_##name parameters __asm__(QUOTED(name));                                        \
    type on_demand_##name parameters                                                               \
    {                                                                                              \
        static _Atomic function known;                                                             \
        maybe_return((__typeof__(name) *)find(&known, library, QUOTED(name))) arguments;           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define FUNCTION(library, type, ...) STAND_IN(library, type, return, __VA_ARGS__)
#define PROCEDURE(library, ...) STAND_IN(library, void, , __VA_ARGS__)

/* clang-format off */
FUNCTION(ICU, UConverter *, ucnv_open, (const char *name, UErrorCode *error), (name, error))
PROCEDURE(ICU, ucnv_close, (UConverter *converter), (converter))
FUNCTION(ICU, int8_t, ucnv_getMaxCharSize, (const UConverter *converter), (converter))
PROCEDURE(ICU, ucnv_setToUCallBack,
    (UConverter *converter, UConverterToUCallback action, const void *context,
     UConverterToUCallback *old_action, const void **old_context, UErrorCode *error),
    (converter, action, context, old_action, old_context, error))
PROCEDURE(ICU, ucnv_cbToUWriteUChars,
    (UConverterToUnicodeArgs *to, const UChar *units, int32_t len, int32_t at, UErrorCode *error),
    (to, units, len, at, error))
PROCEDURE(ICU, ucnv_toUnicode,
    (UConverter *converter, UChar **to, const UChar *to_end, const char **from,
     const char *from_end, int32_t *offsets, UBool flush, UErrorCode *error),
    (converter, to, to_end, from, from_end, offsets, flush, error))
FUNCTION(ICU, int32_t, ucnv_toUCountPending, (const UConverter *converter, UErrorCode *error),
    (converter, error))
FUNCTION(ICU, int32_t, ucnv_toUChars,
    (UConverter *converter, UChar *to, int32_t room, const char *from, int32_t len,
     UErrorCode *error),
    (converter, to, room, from, len, error))
FUNCTION(ICU, int32_t, ucnv_fromUChars,
    (UConverter *converter, char *to, int32_t room, const UChar *from, int32_t len,
     UErrorCode *error),
    (converter, to, room, from, len, error))
FUNCTION(ICU, char *, u_strToUTF8WithSub,
    (char *to, int32_t room, int32_t *written, const UChar *from, int32_t len, UChar32 substitute,
     int32_t *substituted, UErrorCode *error),
    (to, room, written, from, len, substitute, substituted, error))
FUNCTION(ICU, int8_t, u_charType, (UChar32 c), (c))
FUNCTION(ICU, UChar32, u_foldCase, (UChar32 c, uint32_t options), (c, options))
FUNCTION(ICU, int32_t, u_getIntPropertyValue, (UChar32 c, UProperty which), (c, which))
FUNCTION(ICU, UBool, u_isUWhiteSpace, (UChar32 c), (c))
FUNCTION(ICU, UChar32, u_toupper, (UChar32 c), (c))

FUNCTION(XLSXWRITER, const char *, lxw_strerror, (lxw_error error), (error))
FUNCTION(XLSXWRITER, lxw_workbook *, workbook_new_opt,
    (const char *path, lxw_workbook_options *options), (path, options))
FUNCTION(XLSXWRITER, lxw_worksheet *, workbook_add_worksheet,
    (lxw_workbook *book, const char *name), (book, name))
FUNCTION(XLSXWRITER, lxw_format *, workbook_add_format, (lxw_workbook *book), (book))
FUNCTION(XLSXWRITER, lxw_error, workbook_close, (lxw_workbook *book), (book))
PROCEDURE(XLSXWRITER, lxw_workbook_free, (lxw_workbook *book), (book))
PROCEDURE(XLSXWRITER, format_set_align, (lxw_format *format, uint8_t how), (format, how))
PROCEDURE(XLSXWRITER, format_set_bold, (lxw_format *format), (format))
PROCEDURE(XLSXWRITER, format_set_font_color,
    (lxw_format *format, lxw_color_t color), (format, color))
PROCEDURE(XLSXWRITER, format_set_indent, (lxw_format *format, uint8_t level), (format, level))
PROCEDURE(XLSXWRITER, format_set_num_format,
    (lxw_format *format, const char *pattern), (format, pattern))
PROCEDURE(XLSXWRITER, format_set_text_wrap, (lxw_format *format), (format))
PROCEDURE(XLSXWRITER, format_set_underline, (lxw_format *format, uint8_t style), (format, style))
PROCEDURE(XLSXWRITER, worksheet_freeze_panes,
    (lxw_worksheet *sheet, lxw_row_t row, lxw_col_t column), (sheet, row, column))
FUNCTION(XLSXWRITER, lxw_error, worksheet_merge_range,
    (lxw_worksheet *sheet, lxw_row_t top, lxw_col_t left, lxw_row_t bottom, lxw_col_t right,
     const char *text, lxw_format *format),
    (sheet, top, left, bottom, right, text, format))
FUNCTION(XLSXWRITER, lxw_error, worksheet_set_column,
    (lxw_worksheet *sheet, lxw_col_t first, lxw_col_t last, double width, lxw_format *format),
    (sheet, first, last, width, format))
FUNCTION(XLSXWRITER, lxw_error, worksheet_set_row,
    (lxw_worksheet *sheet, lxw_row_t row, double height, lxw_format *format),
    (sheet, row, height, format))
FUNCTION(XLSXWRITER, lxw_error, worksheet_write_blank,
    (lxw_worksheet *sheet, lxw_row_t row, lxw_col_t column, lxw_format *format),
    (sheet, row, column, format))
FUNCTION(XLSXWRITER, lxw_error, worksheet_write_number,
    (lxw_worksheet *sheet, lxw_row_t row, lxw_col_t column, double number, lxw_format *format),
    (sheet, row, column, number, format))
FUNCTION(XLSXWRITER, lxw_error, worksheet_write_string,
    (lxw_worksheet *sheet, lxw_row_t row, lxw_col_t column, const char *text, lxw_format *format),
    (sheet, row, column, text, format))
FUNCTION(XLSXWRITER, lxw_error, worksheet_write_url_opt,
    (lxw_worksheet *sheet, lxw_row_t row, lxw_col_t column, const char *url, lxw_format *format,
     const char *text, const char *tip),
    (sheet, row, column, url, format, text, tip))
/* clang-format on */

#endif
