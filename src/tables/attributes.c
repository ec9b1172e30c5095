/* What a cell's attributes say: its spans, and its value and format in Excel. */
#include "base/microsyntax.h"
#include "base/search.h"
#include "tables/extract.h"

tw_text_range tw_store_attribute(tw_extractor *extractor, tw_buffer *buffer, tw_string value)
{
    while (value.len > 0 && tw_is_space(value.data[0]))
        value = (tw_string){value.data + 1, value.len - 1};
    while (value.len > 0 && tw_is_space(value.data[value.len - 1]))
        value.len--;
    tw_text_range range = {(uint32_t)buffer->len, (uint32_t)value.len};
    tw_put(buffer, value);
    if (buffer->len > UINT32_MAX)
        extractor->status = TW_LIMIT;
    if (buffer->status != TW_OK)
        extractor->status = TW_NO_MEMORY;
    return range;
}

/* Only for such text does Excel's format matter. */
static bool may_be_value(const tw_tables *store, tw_text_range range)
{
    tw_string text = tw_range_string(&store->text, range);
    return text.len > 0 && store->text.status == TW_OK &&
           (tw_is_digit(text.data[0]) || tw_is_digit(text.data[text.len - 1]) ||
            tw_is_one_of(text.data[text.len - 1], "%)"));
}

void tw_read_cell_attributes(tw_extractor *extractor, tw_node element, tw_text_range text,
                             tw_cell_details *details)
{
    const tw_document *document = extractor->reader.document;
    tw_string style = {0}, classes = {0};
    for (uint32_t i = tw_view_attribute_count(document, element); i-- > 0;) {
        tw_string name = tw_view_attribute_name(document, element, i);
        if ((name.len != strlen("style") && name.len != strlen("colspan")) ||
            !tw_is_one_of(name.data[0], "crsx"))
            continue;
        tw_string value = tw_view_attribute_value(document, element, i);
        if (tw_equal(name, TW_LITERAL("class"))) {
            classes = value;
        } else if (tw_equal(name, TW_LITERAL("style"))) {
            style = value;
        } else if (tw_equal(name, TW_LITERAL("colspan"))) {
            details->colspan = (uint16_t)tw_max(tw_parse_count(value, TW_MAX_COLSPAN), 1);
        } else if (tw_equal(name, TW_LITERAL("rowspan"))) {
            details->rowspan = tw_parse_count(value, TW_MAX_ROWSPAN);
        } else if (tw_equal(name, TW_LITERAL("x:str"))) {
            details->format = TW_FORMAT_TEXT;
        } else if (tw_equal(name, TW_LITERAL("x:num")) || tw_equal(name, TW_LITERAL("sdval"))) {
            details->format = TW_FORMAT_NUMBER;
            details->number = tw_store_attribute(extractor, &extractor->store->numbers, value);
        }
    }
    if ((style.len == 0 && extractor->excel->classes.count == 0) ||
        details->format == TW_FORMAT_TEXT ||
        !(details->format || may_be_value(extractor->store, text)))
        return;
    tw_cell_format format = tw_excel_format(extractor->excel, style, classes);
    details->format = (uint8_t)(format ? format : details->format);
}
