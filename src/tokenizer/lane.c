/* Places are counted from the start of the window. The window's index lists its "stops", so the end
 * of a text or a quoted value is usually just the next entry, and no search waits on the last one.
 * Its padding is NUL, which the lane never accepts, so running out needs no check of its own.
 *
 * Time goes mostly to mispredicted branches. The loop therefore has none for whether there is text
 * before a tag, or whether the tag is an end tag. Rarer shapes go to functions out of line, which
 * return the stop at which to go on, or NULL to decline the token. */
#include "tokenizer/lane.h"

#include "base/ascii.h"

typedef const uint16_t *stops;

/* The end of the run of a-z, 0-9, `-` and `:` at `at`. A run of over 56 bytes is cut short, which
 * the caller notices as it does any character that cannot end a name. */
TW_INLINE size_t plain_name_end(const tw_window *window, size_t at)
{
    uint64_t ends = tw_load64(window->name_ends + at / 8) >> at % 8;
    return at + (unsigned)__builtin_ctzll(ends | 1ULL << 56);
}

TW_INLINE bool is_pair(const char *bytes, const char *pair)
{
    return memcmp(bytes, pair, 2) == 0;
}

TW_INLINE stops first_stop_from(stops stop, size_t at)
{
    while (*stop < at)
        stop++;
    return stop;
}

/* ---- Strings that are not just their bytes ---- */

/* Copies in whole blocks, for which the window and the lane's text both leave room. */
TW_INLINE char *copy(char *out, const char *bytes, size_t len)
{
    size_t at = 0;
    do
        memcpy(out + at, bytes + at, TW_BLOCK_BYTES);
    while ((at += TW_BLOCK_BYTES) < len);
    return out + len;
}

/* Reads a string that ends at the stop `closer`, or if that is NUL, at `to`. Returns the first
 * stop at or after its end. A parse error in it declines the token, if errors are wanted. */
TW_INLINE stops read_string(tw_lane *lane, size_t from, size_t to, stops stop, char closer,
                            unsigned rules, tw_string *string)
{
    const char *bytes = lane->window.bytes;
    tw_error_log *log = lane->decoder.log;
    char *out = lane->unused_text;
    if (*stop == from && from + 1 < to && is_pair(bytes + from, "\r\n")) {
        from++; /* so that most indentation needs no copy */
        stop++;
    }
    for (; closer ? bytes[*stop] != closer : *stop < to; stop++) {
        size_t at = *stop;
        if (bytes[at] == '\0') {
            lane->stop = stop;
            return NULL;
        }
        if (bytes[at] == '\r' || (bytes[at] == '&' && rules & TW_DECODE_REFERENCES)) {
            out = copy(out, bytes + from, at - from);
            tw_reference decoded =
                tw_decode_stop((tw_string){bytes + at, to - at}, rules, out, log, 0);
            if (TW_UNLIKELY(log) && (log->entries.count > 0 || log->out_of_memory)) {
                log->entries.count = 0;
                return NULL;
            }
            from = at + decoded.consumed;
            out += decoded.written;
        }
    }
    to = closer ? *stop : to;
    if (out == lane->unused_text) {
        *string = (tw_string){lane->source + from, to - from};
    } else {
        out = copy(out, bytes + from, to - from);
        *string = (tw_string){lane->unused_text, (size_t)(out - lane->unused_text)};
        lane->unused_text = out;
    }
    return stop;
}

TW_NOINLINE static stops read_text(tw_lane *lane, size_t from, stops stop, tw_string *text)
{
    return read_string(lane, from, sizeof lane->window.bytes, stop, '<', TW_RULES_DATA, text);
}

TW_NOINLINE static stops read_double_quoted(tw_lane *lane, size_t from, stops stop,
                                            tw_string *value)
{
    return read_string(lane, from, sizeof lane->window.bytes, stop, '"', TW_RULES_ATTRIBUTE, value);
}

static stops read_span(tw_lane *lane, size_t from, size_t to, stops stop, unsigned rules,
                       tw_string *string)
{
    return read_string(lane, from, to, first_stop_from(stop, from), '\0', rules, string);
}

/* Whether a byte ends a name, is an error in one, or is a stop. */
TW_INLINE bool interrupts_name(unsigned char c)
{
    const uint64_t controls_and_space = (1ULL << (' ' + 1)) - 1;
    const uint64_t marks = 1ULL << '"' | 1ULL << '&' | 1ULL << '\'' | 1ULL << '/' | 1ULL << '<' |
                           1ULL << '=' | 1ULL << '>';
    return (c < 64) & (controls_and_space | marks) >> c % 64;
}

/* Reads a name that is not plain, and returns its end. */
static size_t read_name(tw_lane *lane, size_t from, tw_string *name)
{
    const char *bytes = lane->window.bytes + from;
    char *lower = lane->unused_text;
    size_t len = 0;
    char changed = 0;
    for (char c; !interrupts_name(c = bytes[len]); len++) {
        char case_bit = (char)(tw_is_upper(c) << 5);
        lower[len] = (char)(c | case_bit);
        changed |= case_bit;
    }
    *name = (tw_string){changed ? lower : lane->source + from, len};
    lane->unused_text += changed ? len : 0;
    return from + len;
}

/* ---- Comments ---- */

TW_NOINLINE static stops read_comment(tw_lane *lane, stops stop, tw_token *token)
{
    const char *bytes = lane->window.bytes;
    size_t open = *stop;
    size_t from = open + 4;
    size_t len = (size_t)(lane->end - lane->start);
    if (bytes[from] == '>' || is_pair(bytes + from, "->"))
        return NULL;
    size_t to = from + lane->decoder.scanner->find_pair(bytes + from, len - from, '-', '-', '-');
    if (memcmp(bytes + to, "-->", 3) != 0)
        return NULL;
    *token = (tw_token){.type = TW_TOKEN_COMMENT,
                        .name = {"", 0},
                        .span = {lane->start + open, lane->start + to + 3}};
    return read_span(lane, from, to, stop, TW_RULES_RAW, &token->data);
}

/* ---- Attributes ---- */

TW_INLINE size_t skip_spaces(const char *bytes, size_t at)
{
    while (tw_is_space(bytes[at]))
        at++;
    return at;
}

static bool ends_unquoted_value(char c)
{
    return (unsigned char)c <= ' ' || c == '>' || c == '"' || c == '\'' || c == '<' || c == '=' ||
           c == '`';
}

/* Reads an attribute in any correct form. */
TW_NOINLINE static stops read_any_attribute(tw_lane *lane, size_t at, stops stop,
                                            tw_attribute *attribute)
{
    const char *bytes = lane->window.bytes;
    size_t name_end = read_name(lane, at, &attribute->name);
    if (name_end == at)
        return NULL;
    attribute->name_span = (tw_span){lane->start + at, lane->start + name_end};

    size_t from = name_end;
    size_t to = name_end;
    size_t equals = skip_spaces(bytes, name_end);
    attribute->quote = TW_QUOTE_NO_VALUE;
    if (bytes[equals] == '=') {
        from = to = skip_spaces(bytes, equals + 1);
        char quote = bytes[from];
        if (quote == '"' || quote == '\'') {
            attribute->quote = quote == '"' ? TW_QUOTE_DOUBLE : TW_QUOTE_SINGLE;
            size_t left = (size_t)(lane->end - lane->start) - ++from;
            to = from + lane->decoder.scanner->find_either(bytes + from, left, quote, quote);
            if (bytes[to] != quote)
                return NULL;
        } else {
            attribute->quote = TW_QUOTE_UNQUOTED;
            while (!ends_unquoted_value(bytes[to]))
                to++;
            if (to == from)
                return NULL;
        }
    }
    attribute->value_span = (tw_span){lane->start + from, lane->start + to};
    stop = read_span(lane, from, to, stop, TW_RULES_ATTRIBUTE, &attribute->value);
    return stop ? stop + (attribute->quote == TW_QUOTE_DOUBLE) : NULL;
}

/* One of 64 bits for a name. Only names that share a bit need to be compared. */
TW_INLINE uint64_t name_bit(const char *name, size_t len)
{
    return 1ULL << ((unsigned char)name[0] + 4 * len) % 64;
}

TW_NOINLINE static bool is_repeated(const tw_attribute *first, const tw_attribute *last)
{
    for (; first < last; first++)
        if (tw_equal(first->name, last->name))
            return true;
    return false;
}

/* ---- The loop ---- */

/* The loop writes each field once: a compound literal would first clear them all. */
TW_INLINE void begin_token(tw_token *token, tw_token_type type)
{
    tw_store64(token, type);
}
_Static_assert(offsetof(tw_token, type) == 0 && offsetof(tw_token, attributes) == 8,
               "one store sets the type and clears the flags and the count");

typedef struct cursor {
    size_t at;
    stops stop; /* the first at or after `at` */
    tw_attribute *attribute;
} cursor;

/* Reads ` name="value"` with a plain name, or returns false. */
TW_INLINE bool read_usual_attribute(tw_lane *lane, cursor *in, uint64_t *bit)
{
    const char *bytes = lane->window.bytes;
    size_t name = in->at + 1;
    size_t name_end = plain_name_end(&lane->window, name);
    if (TW_UNLIKELY(bytes[in->at] != ' ' || !is_pair(bytes + name_end, "=\"") || name_end == name))
        return false;

    tw_attribute *attribute = in->attribute;
    size_t value = name_end + 2;
    stops close = in->stop + 1;
    size_t value_end = *close;
    attribute->value = (tw_string){lane->source + value, value_end - value};
    if (TW_UNLIKELY(bytes[value_end] != '"')) {
        close = read_double_quoted(lane, value, close, &attribute->value);
        if (!close) {
            in->stop = NULL;
            return false;
        }
        value_end = *close;
    }
    attribute->name = (tw_string){lane->source + name, name_end - name};
    attribute->name_span = (tw_span){lane->start + name, lane->start + name_end};
    attribute->value_span = (tw_span){lane->start + value, lane->start + value_end};
    attribute->quote = TW_QUOTE_DOUBLE;
    *bit = name_bit(bytes + name, name_end - name);
    in->at = value_end + 1;
    in->stop = close + 1;
    return true;
}

/* Reads from the end of a start tag's name up to its `>`. */
TW_INLINE bool read_attributes(tw_lane *lane, cursor *in, tw_token *tag)
{
    const char *bytes = lane->window.bytes;
    uint64_t names = 0;
    do {
        uint64_t bit;
        if (TW_UNLIKELY(in->attribute == lane->attributes + TW_BATCH_ATTRIBUTES))
            return false;
        if (TW_UNLIKELY(!read_usual_attribute(lane, in, &bit))) {
            if (!in->stop)
                return false;
            size_t next = skip_spaces(bytes, in->at);
            tag->self_closing = is_pair(bytes + next, "/>");
            if (tag->self_closing || bytes[next] == '>') {
                in->at = next + tag->self_closing;
                in->stop = first_stop_from(in->stop, next);
                break;
            }
            in->stop =
                next > in->at ? read_any_attribute(lane, next, in->stop, in->attribute) : NULL;
            if (!in->stop)
                return false;
            in->at = (size_t)(in->attribute->value_span.end - lane->start) +
                     (in->attribute->quote <= TW_QUOTE_SINGLE);
            bit = name_bit(in->attribute->name.data, in->attribute->name.len);
        }
        if (TW_UNLIKELY(names & bit) && is_repeated(tag->attributes, in->attribute))
            return false;
        names |= bit;
        in->attribute++;
        tag->attribute_count++;
    } while (bytes[in->at] != '>');
    return true;
}

/* For long, unknown and capitalized names, and those that may end the batch. Returns the end of
 * the name, or 0 if there is none. */
TW_NOINLINE static size_t read_any_tag_name(tw_lane *lane, size_t at, tw_token *tag, bool is_known)
{
    size_t end = at + tag->name.len;
    if (!is_known) {
        if (!tw_is_alpha(lane->window.bytes[at]))
            return 0;
        end = read_name(lane, at, &tag->name);
        tag->tag = (uint8_t)tw_tag_lookup(tag->name);
    }
    if (tag->type == TW_TOKEN_START_TAG && tw_tag_traits[tag->tag] & lane->final_traits)
        lane->enough = tag;
    return end;
}

/* Reads the tag or comment that opens at the cursor's stop. */
TW_INLINE bool read_markup(tw_lane *lane, cursor *in, size_t open, tw_token *token)
{
    const char *bytes = lane->window.bytes;
    size_t is_end = bytes[open + 1] == '/';
    size_t name = open + 1 + is_end;
    /* Starting at a fixed place spares the search a wait; the key checks the byte skipped. */
    in->at = plain_name_end(&lane->window, open + 2);
    size_t len = in->at - name;
    uint64_t key = tw_load64(bytes + name) & tw_tag_hash.key_mask[len];
    size_t tag = tw_tag_candidate(key);
    begin_token(token, (tw_token_type)(TW_TOKEN_START_TAG + is_end));
    token->tag = (uint8_t)tag;
    token->attributes = in->attribute;
    token->name = (tw_string){lane->source + name, len};
    token->data = (tw_string){lane->source, 0};
    token->span.start = lane->start + open;

    bool is_known = tw_tag_hash.short_key[tag] == key;
    if (TW_UNLIKELY(!is_known || tw_tag_traits[tag] & TW_TRAITS_OF_CONTENT)) {
        if (memcmp(bytes + open, "<!--", 4) == 0) {
            in->stop = read_comment(lane, in->stop, token);
            in->at = (size_t)(token->span.end - lane->start);
            return in->stop != NULL;
        }
        in->at = read_any_tag_name(lane, name, token, is_known);
        if (in->at == 0)
            return false;
    }
    in->stop++;
    if (bytes[in->at] != '>') {
        if (!read_attributes(lane, in, token))
            return false;
        if (TW_UNLIKELY(token->type == TW_TOKEN_END_TAG) &&
            (token->attribute_count > 0 || token->self_closing))
            return false;
    }
    token->span.end = lane->start + ++in->at;
    return true;
}

/* Ends a batch at markup that the lane has declined, and returns the end of its tokens. */
TW_NOINLINE static tw_token *stop_at(tw_lane *lane, tw_token *markup, const tw_token *first)
{
    uint64_t open = markup->span.start;
    if (open == lane->end) { /* the `<` that marks the end of the input */
        *markup = (tw_token){
            .type = TW_TOKEN_EOF, .name = {"", 0}, .data = {"", 0}, .span = {open, open}};
        return markup + 1;
    }
    const char *after = lane->window.bytes + (open - lane->start) + 1;
    bool ends_text = tw_is_alpha(after[*after == '/']) || is_pair(after, "!-");
    if (!ends_text && markup > first && markup[-1].type == TW_TOKEN_CHARACTER)
        markup--;
    lane->declined_at = markup->span.start;
    return markup;
}

/* Returns the end of the tokens. */
static tw_token *read_batch(tw_lane *lane, size_t at, tw_token *first)
{
    const char *bytes = lane->window.bytes;
    cursor in = {at, lane->stop, lane->attributes};
    tw_token *token = first;
    do {
        size_t from = in.at;
        size_t open = *in.stop;
        begin_token(token, TW_TOKEN_CHARACTER);
        token->attributes = NULL;
        token->name = (tw_string){lane->source, 0};
        token->data = (tw_string){lane->source + from, open - from};
        token->span.start = lane->start + from;
        if (TW_UNLIKELY(bytes[open] != '<')) {
            in.stop = read_text(lane, from, in.stop, &token->data);
            if (!in.stop) {
                lane->declined_at = token->span.start;
                return token;
            }
            open = *in.stop;
        }
        token->span.end = lane->start + open;
        token += open != from;

        if (TW_UNLIKELY(!read_markup(lane, &in, open, token))) {
            token = stop_at(lane, token, first);
            if (in.attribute == lane->attributes + TW_BATCH_ATTRIBUTES)
                lane->declined_at = UINT64_MAX; /* a new batch may have room */
            break;
        }
    } while (++token < lane->enough);
    if (in.stop)
        lane->stop = in.stop;
    return token;
}

/* ---- Windows ---- */

/* The window ends before any character that needs repair or, if errors are wanted, is one. */
static void index_from(tw_lane *lane, const tw_view *view, uint64_t offset)
{
    const tw_scanner *scanner = lane->decoder.scanner;
    tw_string rest = tw_view_span(view, offset, view->end);
    size_t len = scanner->index(rest.data, tw_min(rest.len, lane->window_bytes),
                                lane->decoder.log != NULL, &lane->window);
    if (view->is_last && len == rest.len)
        lane->window.bytes[len] = '<'; /* ends the last text as a tag would */
    lane->source = rest.data;
    lane->start = offset;
    lane->end = offset + len;
    lane->is_full = rest.len > lane->window_bytes && len + 4 > lane->window_bytes;
    lane->stop = lane->window.stops;
    lane->declined_at = UINT64_MAX;
    lane->indexed += len;
}

static size_t read_from(tw_lane *lane, uint64_t offset, tw_token *tokens, size_t wanted)
{
    if (offset == lane->declined_at)
        return 0;
    size_t at = (size_t)(offset - lane->start);
    while (lane->stop > lane->window.stops && lane->stop[-1] >= at)
        lane->stop--;
    lane->stop = first_stop_from(lane->stop, at);
    lane->unused_text = lane->text;
    lane->enough = tokens + wanted;
    return (size_t)(read_batch(lane, at, tokens) - tokens);
}

size_t tw_lane_read(tw_lane *lane, const tw_view *view, uint64_t offset, tw_token *tokens,
                    size_t wanted)
{
    if (offset == view->end)
        return 0;
    if (offset >= lane->start && offset < lane->end) {
        size_t count = read_from(lane, offset, tokens, wanted);
        /* Near the window's end, the likely trouble with a token is that it is cut off. */
        if (count > 0 || !lane->is_full || lane->end - offset > lane->window_bytes / 4)
            return count;
    }
    index_from(lane, view, offset);
    return read_from(lane, offset, tokens, wanted);
}
