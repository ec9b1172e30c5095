/* "Determining the character encoding".
 *
 * A browser takes the prescan's answer as tentative, and starts again if the tree builder meets a
 * `meta` that disagrees. The same end is reached here in the other order: the tokenizer looks for
 * that element, and the prescan answers if there is none. */
#include "base/ascii.h"
#include "base/memory.h"
#include "encoding/prescan.h"
#include "tagwise/tokenizer.h"

enum {
    PRESCAN_BYTES = 1024,
    /* Most pages declare within the first piece, and reading on would be wasted. */
    FIRST_PIECE_BYTES = 512,
    PIECE_BYTES = 16384
};

struct tw_sniffer {
    tw_sniffer_options options;
    tw_tokenizer *tokenizer;
    bool has_tokenized; /* short inputs seldom need it, and resetting it would show in their time */
    tw_sniffed result;
    size_t head_len;
    char head[PRESCAN_BYTES];
};

tw_sniffer *tw_sniffer_new(const tw_sniffer_options *options)
{
    tw_sniffer_options chosen = options ? *options : (tw_sniffer_options){0};
    tw_sniffer *sniffer = tw_allocate_zeroed(chosen.allocator, 1, sizeof *sniffer);
    if (!sniffer)
        return NULL;
    sniffer->options = chosen;

    tw_tokenizer_options tokenizing = tw_tokenizer_defaults();
    tokenizing.scripting = chosen.scripting;
    tokenizing.xhtml = chosen.xhtml;
    tokenizing.text_piece_bytes = PIECE_BYTES;
    tokenizing.allocator = chosen.allocator;
    sniffer->tokenizer = tw_tokenizer_new(&tokenizing);
    if (!sniffer->tokenizer) {
        tw_sniffer_free(sniffer);
        return NULL;
    }
    return sniffer;
}

void tw_sniffer_free(tw_sniffer *sniffer)
{
    if (!sniffer)
        return;
    tw_tokenizer_free(sniffer->tokenizer);
    tw_release(sniffer->options.allocator, sniffer);
}

void tw_sniffer_reset(tw_sniffer *sniffer)
{
    if (sniffer->has_tokenized)
        tw_tokenizer_reset(sniffer->tokenizer);
    sniffer->has_tokenized = false;
    sniffer->result = (tw_sniffed){0};
    sniffer->head_len = 0;
}

/* Decides by the first few bytes or the caller's encoding, if it can. False while too few bytes
 * have come. */
static bool read_signature(tw_sniffer *sniffer, bool is_last)
{
    static const struct {
        char bytes[7];
        uint8_t len;
        tw_encoding encoding;
        tw_evidence evidence;
    } signatures[] = {
        {"\xEF\xBB\xBF", 3, TW_ENCODING_UTF_8, TW_EVIDENCE_BOM},
        {"\xFE\xFF", 2, TW_ENCODING_UTF_16BE, TW_EVIDENCE_BOM},
        {"\xFF\xFE", 2, TW_ENCODING_UTF_16LE, TW_EVIDENCE_BOM},
        {"<\0?\0x\0", 6, TW_ENCODING_UTF_16LE, TW_EVIDENCE_XML_DECLARATION},
        {"\0<\0?\0x", 6, TW_ENCODING_UTF_16BE, TW_EVIDENCE_XML_DECLARATION},
    };
    tw_encoding given = sniffer->options.encoding;
    bool is_plain_markup = sniffer->head_len > 1 && sniffer->head[0] == '<' && sniffer->head[1];
    for (size_t i = 0; i < TW_COUNT_OF(signatures) && !is_plain_markup; i++) {
        size_t len = signatures[i].len;
        bool is_bom = signatures[i].evidence == TW_EVIDENCE_BOM;
        if ((!is_bom && given != TW_ENCODING_NONE) ||
            memcmp(sniffer->head, signatures[i].bytes, tw_min(len, sniffer->head_len)) != 0)
            continue;
        if (sniffer->head_len >= len) {
            sniffer->result = (tw_sniffed){signatures[i].encoding, signatures[i].evidence,
                                           is_bom ? len : 0, true};
            return true;
        }
        if (!is_last)
            return false;
    }
    if (given != TW_ENCODING_NONE)
        sniffer->result = (tw_sniffed){given, TW_EVIDENCE_CALLER, 0, true};
    return true;
}

/* The "in head" insertion mode: a start tag whose tag name is "meta". */
static tw_encoding declared_by(const tw_token *token)
{
    if (token->type != TW_TOKEN_START_TAG || !tw_equal(token->name, TW_LITERAL("meta")))
        return TW_ENCODING_NONE;
    const tw_attribute *charset = tw_token_attribute(token, "charset");
    tw_encoding encoding = charset ? tw_meta_charset_encoding(charset->value) : TW_ENCODING_NONE;
    if (encoding != TW_ENCODING_NONE)
        return encoding;
    const tw_attribute *pragma = tw_token_attribute(token, "http-equiv");
    const tw_attribute *content = tw_token_attribute(token, "content");
    if (pragma && content && tw_equal_ignoring_case(pragma->value, TW_LITERAL("content-type")))
        return tw_meta_content_encoding(content->value);
    return TW_ENCODING_NONE;
}

/* Tokenizes one piece, up to a declaration. Moves `*reached` to the end of the last token. */
static void tokenize_piece(tw_sniffer *sniffer, tw_string piece, uint64_t *reached)
{
    sniffer->has_tokenized = true;
    tw_tokenizer_feed(sniffer->tokenizer, piece.data, piece.len);
    const tw_token *tokens;
    for (size_t count; (count = tw_tokenizer_next_batch(sniffer->tokenizer, &tokens)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            tw_encoding encoding = declared_by(&tokens[i]);
            if (encoding != TW_ENCODING_NONE) {
                sniffer->result = (tw_sniffed){encoding, TW_EVIDENCE_META, 0, true};
                return;
            }
        }
        *reached = tokens[count - 1].span.end;
    }
}

/* The offset of the first "<meta", in any case, at or after `from`; or the length. */
static size_t find_meta(tw_string bytes, size_t from)
{
    enum { BLOCK = 64 };
    const tw_string wanted = TW_LITERAL("<meta");
    while (bytes.len - from >= wanted.len) {
        /* Compilers turn this loop into vector instructions. */
        unsigned char may_match = bytes.len - from < BLOCK + wanted.len;
        const char *block = bytes.data + from;
        if (!may_match)
            for (size_t i = 0; i < BLOCK; i++)
                may_match |= (block[i] == '<') & ((block[i + 1] | 0x20) == 'm');
        size_t end = tw_min(from + BLOCK, bytes.len - wanted.len + 1);
        for (size_t i = from; may_match && i < end; i++)
            if (bytes.data[i] == '<' &&
                tw_equal_ignoring_case((tw_string){bytes.data + i, wanted.len}, wanted))
                return i;
        from = end;
    }
    return bytes.len;
}

/* With the whole document at hand, tokenizing stops after the last place where a `meta` could be,
 * so that a page with no declaration is not tokenized twice. */
static tw_status find_declaration(tw_sniffer *sniffer, tw_string bytes, bool is_whole,
                                  size_t candidate)
{
    uint64_t reached = 0;
    for (size_t fed = 0; fed < bytes.len && candidate < bytes.len;) {
        size_t len = tw_min(bytes.len - fed, tw_min(fed + FIRST_PIECE_BYTES, PIECE_BYTES));
        tokenize_piece(sniffer, (tw_string){bytes.data + fed, len}, &reached);
        fed += len;
        if (sniffer->result.certain || tw_tokenizer_status(sniffer->tokenizer) != TW_OK)
            break;
        if (is_whole && reached > candidate)
            candidate = find_meta(bytes, (size_t)reached);
    }
    return tw_tokenizer_status(sniffer->tokenizer);
}

/* There is no "<meta" before `first_meta`. */
static tw_sniffed prescan(tw_string head, size_t first_meta)
{
    tw_encoding encoding = first_meta < head.len ? tw_prescan_meta(head) : TW_ENCODING_NONE;
    if (encoding != TW_ENCODING_NONE)
        return (tw_sniffed){encoding, TW_EVIDENCE_META};
    encoding = tw_prescan_xml_declaration(head);
    return (tw_sniffed){encoding, encoding ? TW_EVIDENCE_XML_DECLARATION : TW_EVIDENCE_NONE};
}

static tw_status read_chunk(tw_sniffer *sniffer, tw_string bytes, bool is_last)
{
    bool is_whole = is_last && sniffer->head_len == 0;
    size_t for_head = tw_min(bytes.len, PRESCAN_BYTES - sniffer->head_len);
    if (for_head > 0)
        memcpy(sniffer->head + sniffer->head_len, bytes.data, for_head);
    sniffer->head_len += for_head;

    bool signature_known = read_signature(sniffer, is_last);
    if (!sniffer->result.certain && sniffer->options.xhtml) {
        tw_encoding declared =
            tw_prescan_xml_declaration((tw_string){sniffer->head, sniffer->head_len});
        if (declared != TW_ENCODING_NONE)
            sniffer->result = (tw_sniffed){declared, TW_EVIDENCE_XML_DECLARATION, 0, true};
    }
    if (sniffer->result.certain)
        return TW_OK;
    size_t first_meta = is_whole ? find_meta(bytes, 0) : 0;
    tw_status status = find_declaration(sniffer, bytes, is_whole, first_meta);
    if (status != TW_OK || sniffer->result.certain || !signature_known)
        return status;
    if (for_head > 0)
        sniffer->result = prescan((tw_string){sniffer->head, sniffer->head_len}, first_meta);
    sniffer->result.certain = is_last;
    return TW_OK;
}

tw_status tw_sniffer_feed(tw_sniffer *sniffer, const char *bytes, size_t len, bool is_last,
                          tw_sniffed *result)
{
    tw_status status =
        sniffer->result.certain ? TW_OK : read_chunk(sniffer, (tw_string){bytes, len}, is_last);
    *result = sniffer->result;
    return status;
}
