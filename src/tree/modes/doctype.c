/* The "initial" insertion mode, and the quirks mode that a doctype chooses. */
#include "base/search.h"
#include "tree/modes/modes.h"

static const char *const quirks_prefixes[] = {
    "+//Silmaril//dtd html Pro v0r11 19970101//",
    "-//AS//DTD HTML 3.0 asWedit + extensions//",
    "-//AdvaSoft Ltd//DTD HTML 3.0 asWedit + extensions//",
    "-//IETF//DTD HTML 2.0 Level 1//",
    "-//IETF//DTD HTML 2.0 Level 2//",
    "-//IETF//DTD HTML 2.0 Strict Level 1//",
    "-//IETF//DTD HTML 2.0 Strict Level 2//",
    "-//IETF//DTD HTML 2.0 Strict//",
    "-//IETF//DTD HTML 2.0//",
    "-//IETF//DTD HTML 2.1E//",
    "-//IETF//DTD HTML 3.0//",
    "-//IETF//DTD HTML 3.2 Final//",
    "-//IETF//DTD HTML 3.2//",
    "-//IETF//DTD HTML 3//",
    "-//IETF//DTD HTML Level 0//",
    "-//IETF//DTD HTML Level 1//",
    "-//IETF//DTD HTML Level 2//",
    "-//IETF//DTD HTML Level 3//",
    "-//IETF//DTD HTML Strict Level 0//",
    "-//IETF//DTD HTML Strict Level 1//",
    "-//IETF//DTD HTML Strict Level 2//",
    "-//IETF//DTD HTML Strict Level 3//",
    "-//IETF//DTD HTML Strict//",
    "-//IETF//DTD HTML//",
    "-//Metrius//DTD Metrius Presentational//",
    "-//Microsoft//DTD Internet Explorer 2.0 HTML Strict//",
    "-//Microsoft//DTD Internet Explorer 2.0 HTML//",
    "-//Microsoft//DTD Internet Explorer 2.0 Tables//",
    "-//Microsoft//DTD Internet Explorer 3.0 HTML Strict//",
    "-//Microsoft//DTD Internet Explorer 3.0 HTML//",
    "-//Microsoft//DTD Internet Explorer 3.0 Tables//",
    "-//Netscape Comm. Corp.//DTD HTML//",
    "-//Netscape Comm. Corp.//DTD Strict HTML//",
    "-//O'Reilly and Associates//DTD HTML 2.0//",
    "-//O'Reilly and Associates//DTD HTML Extended 1.0//",
    "-//O'Reilly and Associates//DTD HTML Extended Relaxed 1.0//",
    "-//SQ//DTD HTML 2.0 HoTMetaL + extensions//",
    "-//SoftQuad Software//DTD HoTMetaL PRO 6.0::19990601::extensions to HTML 4.0//",
    "-//SoftQuad//DTD HoTMetaL PRO 4.0::19971010::extensions to HTML 4.0//",
    "-//Spyglass//DTD HTML 2.0 Extended//",
    "-//Sun Microsystems Corp.//DTD HotJava HTML//",
    "-//Sun Microsystems Corp.//DTD HotJava Strict HTML//",
    "-//W3C//DTD HTML 3 1995-03-24//",
    "-//W3C//DTD HTML 3.2 Draft//",
    "-//W3C//DTD HTML 3.2 Final//",
    "-//W3C//DTD HTML 3.2//",
    "-//W3C//DTD HTML 3.2S Draft//",
    "-//W3C//DTD HTML 4.0 Frameset//",
    "-//W3C//DTD HTML 4.0 Transitional//",
    "-//W3C//DTD HTML Experimental 19960712//",
    "-//W3C//DTD HTML Experimental 970421//",
    "-//W3C//DTD W3 HTML//",
    "-//W3O//DTD W3 HTML 3.0//",
    "-//WebTechs//DTD Mozilla HTML 2.0//",
    "-//WebTechs//DTD Mozilla HTML//",
};

static bool id_is(tw_string id, const char *text)
{
    return tw_equal_ignoring_case(id, tw_string_of(text));
}

static tw_quirks quirks_of(const tw_token *doctype)
{
    tw_string public_id = tw_token_public_id(doctype);
    tw_string system_id = tw_token_system_id(doctype);
    if (doctype->force_quirks || !tw_equal(doctype->name, TW_LITERAL("html")) ||
        id_is(system_id, "http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd"))
        return TW_QUIRKS;
    if (public_id.len == 0)
        return TW_NO_QUIRKS;
    if (tw_stands_at(public_id, 0, "-//W3C//DTD XHTML 1.0 Frameset//") ||
        tw_stands_at(public_id, 0, "-//W3C//DTD XHTML 1.0 Transitional//"))
        return TW_LIMITED_QUIRKS;
    if (tw_stands_at(public_id, 0, "-//W3C//DTD HTML 4.01 Frameset//") ||
        tw_stands_at(public_id, 0, "-//W3C//DTD HTML 4.01 Transitional//"))
        return system_id.len > 0 ? TW_LIMITED_QUIRKS : TW_QUIRKS;
    if (id_is(public_id, "-//W3O//DTD W3 HTML Strict 3.0//EN//") ||
        id_is(public_id, "-/W3C/DTD HTML 4.0 Transitional/EN") || id_is(public_id, "HTML"))
        return TW_QUIRKS;
    for (size_t i = 0; i < TW_COUNT_OF(quirks_prefixes); i++)
        if (tw_stands_at(public_id, 0, quirks_prefixes[i]))
            return TW_QUIRKS;
    return TW_NO_QUIRKS;
}

static bool is_current_doctype(const tw_token *doctype)
{
    tw_string system_id = tw_token_system_id(doctype);
    return tw_equal(doctype->name, TW_LITERAL("html")) && !tw_token_public_id(doctype).data &&
           (!system_id.data || tw_equal(system_id, TW_LITERAL("about:legacy-compat")));
}

static void set_quirks(tw_builder *b, tw_quirks quirks)
{
    b->document->quirks = b->options.xhtml ? TW_NO_QUIRKS : quirks;
    if (b->document->quirks != TW_NO_QUIRKS)
        tw_recover(b, TW_RECOVERY_QUIRKS, TW_NO_NODE, TW_NO_NODE);
    b->mode = TW_MODE_BEFORE_HTML;
}

tw_step tw_initial(tw_builder *b)
{
    switch (b->token->type) {
    case TW_TOKEN_CHARACTER:
        if (tw_consume_leading_spaces(b, TW_IGNORE_SPACES))
            return TW_DONE;
        break;
    case TW_TOKEN_COMMENT:
    case TW_TOKEN_PROCESSING_INSTRUCTION:
        return tw_insert_comment(b);
    case TW_TOKEN_DOCTYPE:
        if (!is_current_doctype(b->token) && !b->options.xhtml)
            tw_report(b, TW_ERR_OBSOLETE_DOCTYPE, TW_NO_NODE);
        tw_append_leaf(b, TW_ROOT);
        set_quirks(b, quirks_of(b->token));
        return TW_DONE;
    default:
        break;
    }
    if (!b->options.xhtml)
        tw_report(b, TW_ERR_MISSING_DOCTYPE, TW_NO_NODE);
    set_quirks(b, TW_QUIRKS);
    return TW_REPROCESS;
}
