/* tagwise tree: the document that a browser builds. */
#include "base/bytes.h"
#include "base/search.h"
#include "base/utf8.h"
#include "parse.h"
#include "records.h"
#include "tagwise/serialize.h"
#include "terminal.h"

enum { FORMAT, FRAGMENT, KEEP_BLANK };
enum format { OUTLINE, HTML5LIB, HTML, JSON };

/* Deeper levels are numbered, since drawing them would make the output quadratic in the depth. */
enum { DRAWN_LEVELS = 40 };

#define GUIDE "│  "
#define NO_GUIDE "   "

static const cli_option options[] = {
    [FORMAT] = {"format", "outline|html5lib|html|json",
                "a drawing of the tree (default), the dump that the standard's tests use, markup "
                "with every tag written out, or one line of JSON for each input"},
    [FRAGMENT] =
        {"fragment", "CONTEXT",
         "read the input as the content of this element, as innerHTML does: td, or \"svg g\""},
    [KEEP_BLANK] = {"keep-blank", NULL,
                    "in the outline, also show text that is only line breaks and indentation"},
};

typedef struct view {
    cli_job *job;
    const tw_document *document;
    tw_line_index lines;
    size_t depth; /* of the current node; the root's is 0 */
    /* What the outline draws to the left of a branch, and its length at each depth. */
    char guides[DRAWN_LEVELS * sizeof GUIDE];
    size_t guides_len[DRAWN_LEVELS + 1];
} view;

static bool is_implied(unsigned origin)
{
    return !(origin & (TW_START_TAG_WRITTEN | TW_CLONED));
}

static tw_string or_missing(tw_string identifier)
{
    return identifier.len > 0 ? identifier : (tw_string){0};
}

/* ---- The outline ---- */

static bool is_shown(const view *v, tw_node node)
{
    if (v->job->run->given[KEEP_BLANK].option || tw_node_type(v->document, node) != TW_NODE_TEXT)
        return true;
    tw_string text = tw_node_data(v->document, node);
    return tw_skip_spaces(text, 0) < text.len || !memchr(text.data, '\n', text.len);
}

static bool has_shown_sibling_after(const view *v, tw_node node)
{
    do
        node = tw_node_next_sibling(v->document, node);
    while (node && !is_shown(v, node));
    return node != TW_NO_NODE;
}

static void put_branch(view *v, tw_node node)
{
    tw_buffer *out = v->job->out;
    cli_put_style(v->job->run, out, CLI_DIM);
    size_t drawn = v->depth > 0 ? v->guides_len[tw_min(v->depth - 1, DRAWN_LEVELS)] : 0;
    tw_put(out, (tw_string){v->guides, drawn});
    if (v->depth > DRAWN_LEVELS) {
        tw_put_text(out, "[depth ");
        tw_put_number(out, v->depth);
        tw_put_text(out, "] ");
    } else if (v->depth > 0) {
        bool more_below = has_shown_sibling_after(v, node);
        tw_put_text(out, more_below ? "├─ " : "└─ ");
        tw_string guide = more_below ? TW_LITERAL(GUIDE) : TW_LITERAL(NO_GUIDE);
        memcpy(v->guides + drawn, guide.data, guide.len);
        v->guides_len[v->depth] = drawn + guide.len;
    }
    cli_put_style(v->job->run, out, CLI_PLAIN);
}

static void put_remark(view *v, const char *remark)
{
    tw_put_text(v->job->out, "  ");
    cli_put_styled(v->job->run, v->job->out, CLI_YELLOW, tw_string_of(remark));
}

static void put_outline_element(view *v, tw_node node)
{
    cli_job *job = v->job;
    tw_namespace ns = tw_node_namespace(v->document, node);
    cli_put_style(job->run, job->out, CLI_BLUE);
    cli_put_styled_visible(job->run, job->out, CLI_BOLD, tw_node_name(v->document, node));
    size_t count = tw_element_attribute_count(v->document, node);
    for (size_t i = 0; i < count; i++) {
        tw_attribute attribute = tw_element_attribute(v->document, node, i);
        cli_put_attribute(job, &attribute);
    }

    tw_namespace parent_ns = tw_node_namespace(v->document, tw_node_parent(v->document, node));
    if (ns != (parent_ns == TW_NS_NONE ? TW_NS_HTML : parent_ns))
        put_remark(v, ns == TW_NS_HTML ? "(HTML)" : ns == TW_NS_SVG ? "(SVG)" : "(MathML)");
    unsigned origin = tw_node_origin(v->document, node);
    if (is_implied(origin))
        put_remark(v, "(implied)");
    else if (origin & TW_CLONED)
        put_remark(v, "(a copy)");
}

static void put_outline_node(view *v, tw_node node)
{
    const tw_document *document = v->document;
    tw_buffer *out = v->job->out;
    switch (tw_node_type(document, node)) {
    case TW_NODE_ELEMENT:
        put_outline_element(v, node);
        break;
    case TW_NODE_TEXT:
        tw_json_string(out, tw_node_data(document, node));
        break;
    case TW_NODE_COMMENT:
        cli_put_style(v->job->run, out, CLI_GREEN);
        tw_put_text(out, "<!--");
        tw_json_escape(out, tw_node_data(document, node));
        tw_put_text(out, "-->");
        cli_put_style(v->job->run, out, CLI_PLAIN);
        break;
    case TW_NODE_PROCESSING_INSTRUCTION:
        tw_put_text(out, "<?");
        tw_put_visible(out, tw_node_name(document, node));
        tw_put_byte(out, ' ');
        tw_json_escape(out, tw_node_data(document, node));
        tw_put_text(out, "?>");
        break;
    case TW_NODE_DOCTYPE:
        tw_put_text(out, "<!DOCTYPE ");
        tw_put_visible(out, tw_node_name(document, node));
        cli_put_identifiers(v->job, or_missing(tw_doctype_public_id(document, node)),
                            or_missing(tw_doctype_system_id(document, node)));
        tw_put_byte(out, '>');
        break;
    case TW_NODE_DOCUMENT:
        tw_put_text(out, "#document");
        if (tw_document_quirks(document) != TW_NO_QUIRKS)
            put_remark(v, tw_document_quirks(document) == TW_QUIRKS ? "(quirks mode)"
                                                                    : "(limited-quirks mode)");
        break;
    default:
        tw_put_text(out, v->depth == 0 ? "#fragment" : "#contents");
        break;
    }
}

static void visit_for_outline(view *v, const tw_walk *walk)
{
    tw_node node = walk->node;
    if (walk->leaving || !is_shown(v, node))
        return;
    tw_node_kind type = tw_node_type(v->document, node);
    unsigned origin = tw_node_origin(v->document, node);
    if (type == TW_NODE_DOCUMENT || type == TW_NODE_FRAGMENT ||
        (type == TW_NODE_ELEMENT && is_implied(origin)))
        cli_put_repeated(v->job->out, ' ', CLI_PLACE_COLUMNS);
    else
        cli_put_place(v->job,
                      tw_line_index_locate(&v->lines, tw_node_span(v->document, node).start));
    put_branch(v, node);
    put_outline_node(v, node);
    if (origin & TW_FOSTER_PARENTED)
        put_remark(v, "(moved out of a table)");
    tw_put_byte(v->job->out, '\n');
}

/* ---- JSON ---- */

static void put_json_element(view *v, tw_node node)
{
    const tw_document *document = v->document;
    tw_buffer *out = v->job->out;
    cli_put_string_member(out, CLI_KEY("name"), tw_node_name(document, node));
    cli_put_string_member(out, CLI_KEY("namespace"),
                          tw_string_of(tw_namespace_name(tw_node_namespace(document, node))));
    tw_put_text(out, CLI_KEY("attributes") "{");
    size_t count = tw_element_attribute_count(document, node);
    for (size_t i = 0; i < count; i++) {
        tw_attribute attribute = tw_element_attribute(document, node, i);
        cli_put_attribute_member(out, &attribute, i);
    }
    cli_put_flag_member(out, "}" CLI_KEY("implied"), is_implied(tw_node_origin(document, node)));
}

static void put_json_members(view *v, tw_node node, tw_node_kind type)
{
    const tw_document *document = v->document;
    tw_buffer *out = v->job->out;
    if (type == TW_NODE_DOCUMENT)
        cli_put_string_member(out, CLI_KEY("mode"),
                              tw_string_of(tw_quirks_name(tw_document_quirks(document))));
    if (type == TW_NODE_DOCUMENT || type == TW_NODE_FRAGMENT)
        return;

    if (type == TW_NODE_ELEMENT)
        put_json_element(v, node);
    if (type == TW_NODE_DOCTYPE || type == TW_NODE_PROCESSING_INSTRUCTION)
        cli_put_string_member(out, CLI_KEY("name"), tw_node_name(document, node));
    if (type == TW_NODE_DOCTYPE) {
        cli_put_string_member(out, CLI_KEY("public_id"), tw_doctype_public_id(document, node));
        cli_put_string_member(out, CLI_KEY("system_id"), tw_doctype_system_id(document, node));
    } else if (type != TW_NODE_ELEMENT) {
        cli_put_string_member(out, CLI_KEY("data"), tw_node_data(document, node));
    }
    tw_span span = tw_node_span(document, node);
    cli_put_position_members(out, tw_line_index_locate(&v->lines, span.start));
    cli_put_number_member(out, CLI_KEY("start"), span.start);
    cli_put_number_member(out, CLI_KEY("end"), span.end);
}

static void visit_for_json(view *v, const tw_walk *walk)
{
    tw_buffer *out = v->job->out;
    tw_node_kind type = tw_node_type(v->document, walk->node);
    bool is_parent =
        type == TW_NODE_ELEMENT || type == TW_NODE_DOCUMENT || type == TW_NODE_FRAGMENT;
    if (walk->leaving) {
        tw_put_text(out, is_parent ? "]}" : "}");
        if (v->depth == 0)
            tw_put_byte(out, '\n');
        else if (tw_node_next_sibling(v->document, walk->node))
            tw_put_byte(out, ',');
        return;
    }
    if (v->depth == 0)
        cli_open_record(v->job);
    else
        tw_put_byte(out, '{');
    cli_put_string_member(out, "\"type\":", tw_string_of(tw_node_kind_name(type)));
    put_json_members(v, walk->node, type);
    if (is_parent)
        tw_put_text(out, CLI_KEY("children") "[");
}

/* ---- Markup ---- */

/* Whether a browser would misread this UTF-8, because the page's own `meta` says otherwise. */
static bool needs_bom(cli_job *job, tw_string html)
{
    tw_sniffer *sniffer = tw_sniffer_new(NULL);
    tw_sniffed sniffed = {0};
    cli_check(job, sniffer ? tw_sniffer_feed(sniffer, html.data, html.len, true, &sniffed)
                           : TW_NO_MEMORY);
    tw_sniffer_free(sniffer);
    return sniffed.encoding != TW_ENCODING_NONE && sniffed.encoding != TW_ENCODING_UTF_8 &&
           tw_ascii_prefix(html) < html.len;
}

static void put_html(cli_job *job, const tw_document *document)
{
    tw_buffer *out = job->out;
    tw_node_outer_html(document, tw_document_root(document), out);
    /* In a saved page, a final line break would be read back as part of the body. */
    if (job->run->terminal || job->run->many_inputs) {
        tw_put_byte(out, '\n');
    } else if (needs_bom(job, tw_buffer_string(out)) && tw_buffer_room(out, TW_BOM_BYTES)) {
        memmove(out->data + TW_BOM_BYTES, out->data, out->len);
        memcpy(out->data, TW_BOM, TW_BOM_BYTES);
        out->len += TW_BOM_BYTES;
    }
}

/* ---- Showing an input ---- */

static void show_tree(cli_job *job)
{
    uint64_t format = job->run->given[FORMAT].number;
    const tw_document *document = cli_parse(job, job->run->given[FRAGMENT].values[0]);
    if (!document)
        return;
    if (format != JSON)
        cli_put_heading(job);
    if (format == HTML) {
        put_html(job, document);
        return;
    }
    view v = {job, document, {.text = tw_document_source(document)}};
    tw_walk walk = tw_walk_from(tw_document_root(document));
    walk.into_templates = true;
    for (; walk.node && cli_flush(job); tw_walk_next(document, &walk)) {
        v.depth -= walk.leaving;
        if (format == OUTLINE)
            visit_for_outline(&v, &walk);
        else if (format == JSON)
            visit_for_json(&v, &walk);
        else if (!walk.leaving && v.depth > 0)
            tw_node_dump_one(document, walk.node, v.depth - 1, job->out);
        v.depth += !walk.leaving;
    }
    tw_buffer_free(&v.lines.checkpoints);
}

static int run_tree(cli_run *run)
{
    if (!cli_check_context(run, run->given[FRAGMENT].values[0]))
        return CLI_FAILURE;
    cli_process(run, &(cli_batch){.process = show_tree});
    return CLI_SUCCESS;
}

static bool writes_html_like(const cli_run *run, tw_string start)
{
    (void)start;
    return run->given[FORMAT].number == HTML;
}

const cli_command tree_command = {
    .name = "tree",
    .summary = "Show the tree that a browser builds",
    .description = "Parses HTML as a browser does and shows the tree, with the line and column of\n"
                   "each node. The outline marks what the parser implied, copied or moved;\n"
                   "'tagwise trace' tells why.\n",
    .examples = "tagwise tree page.html\n"
                "echo '<ul><li>first<li>second</ul>' | tagwise tree --format html\n"
                "echo '<td>21<td>22' | tagwise tree --fragment tr --format json\n",
    .options = options,
    .option_count = TW_COUNT_OF(options),
    .writes_html_like = writes_html_like,
    .run = run_tree,
};
