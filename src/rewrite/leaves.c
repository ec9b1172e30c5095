/* Text and comments: keeping or cutting them, and the edits of their handlers. */
#include "rewrite/structure.h"

static bool ends_with(tw_string text, tw_string part)
{
    return text.len >= part.len &&
           memcmp(text.data + text.len - part.len, part.data, part.len) == 0;
}

/* ---- Tokens that the end of the input cuts off ---- */

static bool is_closed_comment(tw_string source)
{
    if (!tw_has_at(source, 0, TW_LITERAL("<!--")))
        return ends_with(source, TW_LITERAL(">"));
    tw_string inside = {source.data + 4, source.len - 4};
    return ends_with(source, TW_LITERAL("-->")) || ends_with(inside, TW_LITERAL("--!>"));
}

static void follow_cdata(tw_structure *s, tw_string source)
{
    for (const char *end = source.data + source.len; source.len > 0;) {
        tw_string delimiter = s->in_cdata ? TW_LITERAL("]]>") : TW_LITERAL("<![CDATA[");
        const char *found = memchr(source.data, delimiter.data[0], source.len);
        if (!found)
            return;
        s->in_cdata ^= tw_has_at((tw_string){found, (size_t)(end - found)}, 0, delimiter);
        source = (tw_string){found + 1, (size_t)(end - found) - 1};
    }
}

/* Notes, and says, whether markup put after the token would become part of it. */
static bool note_if_unfinished(tw_rewriter *r, const tw_node_record *parent, const tw_token *token)
{
    tw_structure *s = &r->structure;
    if (s->raw.element) {
        /* Only after `<!--` can a script go on past `</script>`. */
        tw_string text = token->data;
        if (s->raw.state == TW_STATE_SCRIPT_DATA &&
            r->splicer.scanner->find_pair(text.data, text.len, '<', '!', '!') < text.len)
            s->script_may_be_escaped = true;
        return false;
    }
    bool is_text = token->type == TW_TOKEN_CHARACTER;
    bool may_be_cdata = parent->type == TW_NODE_ELEMENT && parent->ns != TW_NS_HTML;
    if (is_text && !may_be_cdata && !ends_with(token->data, TW_LITERAL("</")))
        return false;

    tw_string source = tw_splicer_source(&r->splicer, token->span);
    if (is_text && may_be_cdata)
        follow_cdata(s, source);
    if (is_text ? s->in_cdata || token->continues || !ends_with(source, TW_LITERAL("</"))
                : is_closed_comment(source))
        return s->in_cdata;
    s->unfinished = is_text ? token->span.end - 2 : token->span.start;
    return true;
}

/* ---- Handlers ---- */

static bool run_leaf_handlers(tw_rewriter *r, uint64_t listeners)
{
    for (; listeners; listeners &= listeners - 1) {
        const tw_rule *rule = &r->rules[r->content_rules[__builtin_ctzll(listeners)]].rule;
        tw_handler handler = r->edit.subject == TW_SUBJECT_TEXT ? rule->text : rule->comment;
        if (handler && !tw_rewriter_check(r, handler(rule->context, &r->edit)))
            return false;
    }
    return true;
}

static void replace_comment(tw_splicer *splicer, const tw_edit *edit)
{
    tw_string source = tw_splicer_source(splicer, edit->span);
    if (source.len >= 7 && tw_has_at(source, 0, TW_LITERAL("<!--")) &&
        ends_with(source, TW_LITERAL("-->"))) {
        tw_splice_difference(splicer, (tw_span){edit->span.start + 4, edit->span.end - 3},
                             edit->old_text, tw_edit_text(edit), TW_SYNTAX_VERBATIM);
        return;
    }
    tw_put_text(&splicer->text, "<!--");
    tw_put(&splicer->text, tw_edit_text(edit));
    tw_put_text(&splicer->text, "-->");
    tw_splice_in_text(splicer, edit->span, TW_SPLICE_VERBATIM);
}

static void make_leaf_edits(tw_rewriter *r, bool is_unfinished)
{
    const tw_edit *edit = &r->edit;
    tw_splicer *splicer = &r->splicer;
    tw_syntax syntax = tw_syntax_in(edit->text_state);
    bool is_changed = !tw_equal(tw_edit_text(edit), edit->old_text);
    /* An unfinished token is written anew, so that something can follow it. */
    bool is_finished_here = is_unfinished && (is_changed || edit->insertions[TW_AFTER].len > 0);
    if (is_finished_here || edit->is_removed) {
        r->structure.unfinished = TW_NOWHERE;
        r->structure.in_cdata = false;
    }

    tw_insert_at(r, edit->span.start, tw_buffer_string(&edit->insertions[TW_BEFORE]),
                 edit->text_state);
    if (edit->is_removed) {
        tw_splice_in_text(splicer, edit->span, TW_SPLICE_ESCAPED);
    } else if (edit->subject == TW_SUBJECT_COMMENT) {
        if (is_changed || is_finished_here)
            replace_comment(splicer, edit);
    } else if (is_finished_here) {
        tw_put_escaped(splicer->scanner, &splicer->text, tw_edit_text(edit), syntax);
        tw_splice_in_text(splicer, edit->span, TW_SPLICE_ESCAPED);
    } else {
        tw_splice_difference(splicer, edit->span, edit->old_text, tw_edit_text(edit), syntax);
    }
    tw_insert_at(r, edit->span.end, tw_buffer_string(&edit->insertions[TW_AFTER]),
                 edit->text_state);
}

void tw_edit_leaf(tw_rewriter *r, tw_node parent, const tw_token *token)
{
    tw_structure *s = &r->structure;
    parent = tw_container(r->document, parent);
    s->delayed_text = TW_NOWHERE;
    bool in_epilogue = s->epilogue != TW_NOWHERE;
    if (s->opening.element && !in_epilogue && !tw_opening_takes(r, parent, token))
        tw_settle_opening(r, token->span.start, TW_NO_NODE);

    const tw_node_state *state = tw_state_of(r, parent);
    bool is_unfinished =
        !state->drops_content && note_if_unfinished(r, tw_record(r->document, parent), token);
    if (s->opening.has_text && parent == s->opening.element)
        return;
    if (!in_epilogue)
        tw_decide(r, token->span, !state->drops_content);

    uint64_t listeners = state->listeners | r->document_listeners;
    bool is_text = token->type == TW_TOKEN_CHARACTER;
    if (!listeners || state->drops_content || (!is_text && token->type != TW_TOKEN_COMMENT))
        return;
    tw_edit *edit = &r->edit;
    tw_edit_begin(edit, is_text ? TW_SUBJECT_TEXT : TW_SUBJECT_COMMENT,
                  r->tree ? r->tree : r->document, parent, token->span);
    edit->old_text = token->data;
    edit->text_state = s->raw.element ? s->raw.state : TW_STATE_DATA;
    if (run_leaf_handlers(r, listeners) && edit->is_structural)
        make_leaf_edits(r, is_unfinished);
}
