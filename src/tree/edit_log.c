/* The log of edits, by which a cache can tell what it must forget. */
#include "tree/storage.h"

/* An edit like one in the log takes its place, and any other that of the oldest. So the log needs
 * no memory, and a loop's rounds seldom overflow it. */
static void log_edit(tw_document *document, uint32_t kinds, uint32_t subject)
{
    tw_edit_log *log = &document->edits;
    tw_logged_edit *entry = log->entries;
    tw_logged_edit *oldest = entry;
    for (;
         entry < log->entries + log->count && (entry->kinds != kinds || entry->subject != subject);
         entry++)
        oldest = entry->number < oldest->number ? entry : oldest;
    if (entry == log->entries + TW_COUNT_OF(log->entries)) {
        log->latest_lost = oldest->number;
        entry = oldest;
    }
    log->count += entry == log->entries + log->count;
    *entry = (tw_logged_edit){++log->latest, kinds, subject};
}

/* A large subtree is taken to have one, so that moving it stays quick. */
static bool may_have_forms_or_meta(const tw_document *document, tw_node top)
{
    enum { MOST_SEARCHED = 512 };
    size_t seen = 0;
    for (tw_node node = top; node; node = tw_view_following(document, node, top)) {
        tw_tag tag = tw_view_tag(document, node);
        if (++seen > MOST_SEARCHED || tag == TW_TAG_META || tag == TW_TAG_FORM ||
            tag == TW_TAG_INPUT || tag == TW_TAG_BUTTON || tag == TW_TAG_SELECT ||
            tag == TW_TAG_OPTION || tag == TW_TAG_OPTGROUP)
            return true;
    }
    return false;
}

void tw_log_child_edit(tw_document *document, tw_node parent, tw_node child)
{
    if (tw_view_type(document, child) != TW_NODE_ELEMENT)
        log_edit(document, TW_EDITED_TEXT, 0);
    else if (may_have_forms_or_meta(document, child))
        log_edit(document, TW_EDITED_TEXT | TW_EDITED_ELEMENTS | TW_EDITED_FORMS_OR_META, parent);
    else
        log_edit(document, TW_EDITED_TEXT | TW_EDITED_ELEMENTS, parent);
}

void tw_log_attribute_edit(tw_document *document, const char *name)
{
    log_edit(document, 0, tw_attribute_name_hash(tw_string_of(name)));
}
