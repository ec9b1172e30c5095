/* Rendering a language's components as plain HTML. Its compiler differs from a browser: more
 * elements may close themselves, case matters, and a component may stand anywhere and hold
 * anything. The last is also true of `template`, so components are renamed to that. */
#include "lint/rendering.h"
#include "template/language.h"
#include "template/markup.h"

enum { PAIRING_REACH = 16 };

typedef struct written_tag {
    uint32_t start, end;
    uint32_t name_end;
    uint32_t content_end; /* of a block that holds no HTML; otherwise 0 */
    bool is_end;
    bool closes_itself;
    bool is_component;
    bool is_paired;
} written_tag;

typedef struct component_scan {
    tw_string text;
    tw_template_language language;
    const tw_allocator *allocator;
    TW_ARRAY(written_tag) tags;
    TW_ARRAY(uint32_t) open; /* components */
    size_t template_depth;
    bool is_in_blocks; /* the text begins with one of the blocks of a Vue file */
} component_scan;

static tw_string written_tag_name(const component_scan *scan, const written_tag *tag)
{
    return tw_between(scan->text, tag->start + 1 + tag->is_end, tag->name_end);
}

bool tw_may_have_components(tw_string text, tw_template_language language)
{
    const tw_language *row = tw_language_of(language);
    if (row->component_names || row->filling_attributes)
        return true;
    const tw_scanner *scanner = row->components ? tw_scanner_for(TW_KERNEL_AUTO) : NULL;
    /* Only tags that begin like a listed name are read. */
    for (const char *name = row->components; name && *name; name += strcspn(name, " ")) {
        name += *name == ' ';
        char upper = (char)(*name ^ ' ');
        for (size_t at = 0;
             at < text.len && (at += scanner->find_pair(text.data + at, text.len - at, '<', *name,
                                                        upper)) < text.len;
             at++)
            if (tw_to_lower(tw_byte_at(text, at + 2)) == name[1] &&
                tw_template_is_component(language, tw_written_name(text, at)))
                return true;
    }
    return false;
}

/* A component left without a partner keeps a name of its own, for the parser to report. */
static bool pair_component(component_scan *scan, written_tag *tag)
{
    if (!tag->is_end)
        return TW_ARRAY_PUSH(scan->allocator, &scan->open, (uint32_t)scan->tags.count);
    for (size_t i = scan->open.count; i-- > 0 && scan->open.count - i <= PAIRING_REACH;) {
        written_tag *opener = &scan->tags.items[scan->open.items[i]];
        tw_string name = written_tag_name(scan, opener);
        tw_string ended = written_tag_name(scan, tag);
        /* Blade's `</x-slot>` ends `<x-slot:title>`. */
        if (tw_byte_at(name, ended.len) == ':')
            name.len = ended.len;
        if (tw_equal_ignoring_case(name, ended)) {
            opener->is_paired = tag->is_paired = true;
            scan->open.count = i;
            break;
        }
    }
    return true;
}

/* Beside its template a Vue file has blocks in other languages, such as `i18n` and `docs`. */
static bool opens_foreign_block(const component_scan *scan, const tw_token *token)
{
    if (!tw_language_of(scan->language)->has_blocks || scan->template_depth > 0)
        return false;
    const tw_attribute *lang = tw_token_attribute(token, "lang");
    if (token->tag == TW_TAG_TEMPLATE)
        return lang && !tw_string_is(lang->value, "html");
    return tw_is_listed(token->name,
                        "script style i18n docs route config page-query static-query") ||
           (token->tag == TW_TAG_UNKNOWN && scan->is_in_blocks);
}

static bool read_tag(component_scan *scan, tw_tokenizer *tokenizer, const tw_token *token)
{
    written_tag tag = {.start = (uint32_t)token->span.start,
                       .end = (uint32_t)token->span.end,
                       .is_end = token->type == TW_TOKEN_END_TAG};
    tw_string name = tw_written_name(scan->text, tag.start);
    tag.name_end = tag.start + 1 + tag.is_end + (uint32_t)name.len;
    /* Masking has made `<xname />` of Ember's `<@name />`. */
    tag.is_component = tw_template_is_component(scan->language, name) ||
                       (scan->language == TW_TEMPLATE_HANDLEBARS && token->self_closing &&
                        token->tag == TW_TAG_UNKNOWN && name.data[0] == 'x');
    tag.closes_itself =
        token->self_closing &&
        (tag.is_component ||
         (!(tw_tag_traits[token->tag] & TW_TRAIT_VOID) &&
          tw_template_closes_itself(scan->language, tw_between(scan->text, tag.start, tag.end))));

    bool opens = !tag.is_end && !token->self_closing;
    if (scan->tags.count == 0)
        scan->is_in_blocks = token->tag == TW_TAG_TEMPLATE || token->tag == TW_TAG_SCRIPT;
    if (opens && opens_foreign_block(scan, token)) {
        tw_tokenizer_set_state(tokenizer, TW_STATE_RAWTEXT);
        tag.content_end = tag.end;
    } else if (opens && !tag.is_component && tw_tag_traits[token->tag] & TW_TRAIT_TEXT_CONTENT) {
        tw_tokenizer_set_state(tokenizer, tw_tag_content_state(token->tag, false));
    } else if (token->tag == TW_TAG_TEMPLATE && !token->self_closing) {
        scan->template_depth += opens ? 1 : -(scan->template_depth > 0);
    }
    tag.is_paired = tag.closes_itself;
    return (!tag.is_component || tag.closes_itself || pair_component(scan, &tag)) &&
           TW_ARRAY_PUSH(scan->allocator, &scan->tags, tag);
}

static tw_status read_tags(component_scan *scan, tw_tokenizer *tokenizer)
{
    tw_tokenizer_reset(tokenizer);
    tw_tokenizer_feed(tokenizer, scan->text.data, scan->text.len);
    tw_tokenizer_finish(tokenizer);
    for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));) {
        written_tag *last = scan->tags.count ? &scan->tags.items[scan->tags.count - 1] : NULL;
        if (token->type == TW_TOKEN_CHARACTER && last && last->content_end)
            last->content_end = (uint32_t)token->span.end;
        if ((token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG) &&
            !read_tag(scan, tokenizer, token))
            return TW_NO_MEMORY;
    }
    return tw_tokenizer_status(tokenizer);
}

/* Copies from `at` through the tag, and returns where to go on. */
static size_t write_tag(tw_rendering *out, const component_scan *scan, const written_tag *tag,
                        size_t at)
{
    tw_string name = written_tag_name(scan, tag);
    if (tag->is_component && (tag->is_paired || tw_written_tag(name) != TW_TAG_UNKNOWN)) {
        size_t name_start = tag->name_end - name.len;
        tw_rendering_copy(out, scan->text, at, name_start);
        name = tag->is_paired ? TW_LITERAL("template") : TW_LITERAL("component-");
        tw_rendering_add(out, name, name_start, true);
        at = tag->is_paired ? tag->name_end : name_start;
    }
    if (tag->closes_itself) {
        tw_rendering_copy(out, scan->text, at, tag->end - strlen("/>"));
        tw_rendering_add(out, TW_LITERAL("></"), tag->end - 1, true);
        tw_rendering_add(out, name, tag->end - 1, true);
        at = tag->end - 1;
    }
    if (tag->content_end) {
        tw_rendering_copy(out, scan->text, at, tag->end);
        at = tag->content_end;
    }
    return at;
}

void tw_render_components(tw_rendering *out, tw_string text, tw_template_language language,
                          tw_tokenizer *tokenizer)
{
    component_scan scan = {.text = text, .language = language, .allocator = out->text.allocator};
    tw_rendering_clear(out);
    out->text.status = read_tags(&scan, tokenizer);
    size_t at = 0;
    for (size_t i = 0; i < scan.tags.count; i++)
        at = write_tag(out, &scan, &scan.tags.items[i], at);
    tw_rendering_copy(out, text, at, text.len);
    tw_release(scan.allocator, scan.tags.items);
    tw_release(scan.allocator, scan.open.items);
}
