/* The tokenizer cases of html5lib-tests, and the project's own in the same format. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/utf8.h"
#include "tokenizer/transcript.h"

typedef struct totals {
    size_t passed;
    size_t failed;
    size_t outdated;
    size_t with_lone_surrogates;
} totals;

typedef struct runner {
    tw_buffer outdated; /* outdated.tsv, which a current copy of the cases does not need */
    setup variations[MAX_VARIATIONS];
    tw_tokenizer *tokenizers[MAX_VARIATIONS];
    size_t variation_count;
    totals upstream;
    totals own;
    /* The case at hand. */
    bool double_escaped;
    bool has_lone_surrogate;
    tw_buffer unescaped;
    tw_buffer input;
    transcript expected;
    transcript actual;
} runner;

/* A string of the case, valid until the next call. Its data is NULL for a JSON null. */
static tw_string text_of(runner *r, const json_t *value)
{
    tw_string text = {json_string_value(value), json_string_length(value)};
    if (!r->double_escaped || !text.data)
        return text;
    r->unescaped.len = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] != '\\' || text.data[i + 1] != 'u') {
            tw_put_byte(&r->unescaped, text.data[i]);
            continue;
        }
        char digits[5] = {0};
        memcpy(digits, text.data + i + 2, 4);
        uint32_t code_point = (uint32_t)strtoul(digits, NULL, 16);
        r->has_lone_surrogate |= code_point >= 0xD800 && code_point <= 0xDFFF;
        tw_put_code_point(&r->unescaped, code_point);
        i += 5;
    }
    return tw_buffer_string(&r->unescaped);
}

static void expect_start_tag(runner *r, const json_t *token)
{
    tw_buffer *out = &r->expected.tokens;
    tw_put_byte(out, '<');
    tw_put(out, text_of(r, json_array_get(token, 1)));
    json_t *attributes = json_array_get(token, 2);
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        append_format(out, " %s=", json_object_iter_key(at));
        put_braced(out, text_of(r, json_object_iter_value(at)));
    }
    tw_put_text(out, json_is_true(json_array_get(token, 3)) ? "/>" : ">");
}

static void expect_token(runner *r, const json_t *token)
{
    tw_buffer *out = &r->expected.tokens;
    tw_string type = text_of(r, json_array_get(token, 0));
    put_separator(out, " ");
    if (tw_string_is(type, "StartTag")) {
        expect_start_tag(r, token);
    } else if (tw_string_is(type, "EndTag")) {
        tw_put_text(out, "</");
        tw_put(out, text_of(r, json_array_get(token, 1)));
        tw_put_byte(out, '>');
    } else if (tw_string_is(type, "DOCTYPE")) {
        tw_put_text(out, "doctype");
        tw_string name = text_of(r, json_array_get(token, 1));
        put_braced(out, name.data ? name : TW_LITERAL(""));
        put_braced(out, text_of(r, json_array_get(token, 2)));
        put_braced(out, text_of(r, json_array_get(token, 3)));
        tw_put_text(out, json_is_true(json_array_get(token, 4)) ? "" : "quirks");
    } else {
        tw_put_text(out, tw_string_is(type, "Character") ? ""
                         : tw_string_is(type, "Comment") ? "comment"
                                                         : "pi");
        for (size_t i = 1; i < json_array_size(token); i++)
            put_braced(out, text_of(r, json_array_get(token, i)));
    }
}

/* The data counts columns in UTF-16 units, and we count code points. */
static json_int_t column_in_code_points(tw_string input, json_int_t line, json_int_t column)
{
    size_t i = 0;
    for (; line > 1 && i < input.len; i++) {
        bool before_lf = i + 1 < input.len && input.data[i + 1] == '\n';
        line -= input.data[i] == '\n' || (input.data[i] == '\r' && !before_lf);
    }
    for (json_int_t passed = 1; passed < column && i < input.len; passed++) {
        tw_utf8_char c = tw_utf8_decode(input.data + i, input.len - i);
        column -= c.code_point > 0xFFFF;
        i += c.len;
    }
    return column;
}

static void expect_error(runner *r, const json_t *error)
{
    json_int_t line = json_integer_value(json_object_get(error, "line"));
    json_int_t column = json_integer_value(json_object_get(error, "col"));
    put_separator(&r->expected.errors, "; ");
    append_format(&r->expected.errors, "%lld:%lld: %s", (long long)line,
                  (long long)column_in_code_points(tw_buffer_string(&r->input), line, column),
                  json_string_value(json_object_get(error, "code")));
}

static void read_case(runner *r, const json_t *test)
{
    r->double_escaped = json_is_true(json_object_get(test, "doubleEscaped"));
    r->has_lone_surrogate = false;
    r->input.len = r->expected.tokens.len = r->expected.errors.len = 0;
    tw_put(&r->input, text_of(r, json_object_get(test, "input")));

    const json_t *tokens = json_object_get(test, "output");
    for (size_t i = 0; i < json_array_size(tokens); i++)
        expect_token(r, json_array_get(tokens, i));
    const json_t *errors = json_object_get(test, "errors");
    for (size_t i = 0; i < json_array_size(errors); i++)
        expect_error(r, json_array_get(errors, i));
}

static bool same_or_print(const tw_buffer *actual, const tw_buffer *expected)
{
    if (tw_equal(tw_buffer_string(actual), tw_buffer_string(expected)))
        return true;
    print_bytes("actual  ", tw_buffer_string(actual));
    print_bytes("expected", tw_buffer_string(expected));
    return false;
}

static bool passes_in_state(runner *r, const char *state, const char *last_start_tag)
{
    tw_string input = tw_buffer_string(&r->input);
    tw_state initial;
    assert_true(tw_state_from_name(state, &initial));
    for (size_t i = 0; i < r->variation_count; i++) {
        setup *how = &r->variations[i];
        how->state = initial;
        how->last_start_tag = last_start_tag;
        how->seed += r->variation_count;
        transcribe_with(r->tokenizers[i], input, how, &r->actual);
        assert_int_equal(r->actual.status, TW_OK);
        if (!same_or_print(&r->actual.tokens, &r->expected.tokens) ||
            (how->options.collect_errors &&
             !same_or_print(&r->actual.errors, &r->expected.errors))) {
            print_setup(input, how);
            return false;
        }
    }
    return true;
}

static bool passes(runner *r, const json_t *test)
{
    const char *last_start_tag = json_string_value(json_object_get(test, "lastStartTag"));
    const json_t *states = json_object_get(test, "initialStates");
    if (!states)
        return passes_in_state(r, "Data state", last_start_tag);
    for (size_t i = 0; i < json_array_size(states); i++)
        if (!passes_in_state(r, json_string_value(json_array_get(states, i)), last_start_tag))
            return false;
    return true;
}

static bool is_outdated(const runner *r, const char *file, size_t number)
{
    char row[PATH_SIZE];
    snprintf(row, sizeof row, "\ntokenizer/%s\t%zu\t", file, number);
    return r->outdated.data && strstr(r->outdated.data, row);
}

static void run_file(const char *path, void *context)
{
    runner *r = context;
    const char *file = strrchr(path, '/') + 1;
    if (strcmp(file, "xmlViolation.test") == 0)
        return; /* it tests the optional coercion to XML */
    totals *sum = strncmp(file, "own-", 4) == 0 ? &r->own : &r->upstream;

    json_error_t problem;
    json_t *root = json_load_file(path, JSON_ALLOW_NUL, &problem);
    if (!root)
        fail_msg("%s:%d: %s", path, problem.line, problem.text);
    const json_t *tests = json_object_get(root, "tests");
    assert_true(json_array_size(tests) > 0);
    for (size_t number = 1; number <= json_array_size(tests); number++) {
        const json_t *test = json_array_get(tests, number - 1);
        read_case(r, test);
        if (is_outdated(r, file, number)) {
            sum->outdated++;
        } else if (r->has_lone_surrogate) {
            sum->with_lone_surrogates++;
        } else if (passes(r, test)) {
            sum->passed++;
        } else {
            fprintf(stderr, "That was case %zu of %s\n\n", number, file);
            sum->failed++;
        }
    }
    json_decref(root);
}

static void print_totals(const char *label, totals sum)
{
    print_message("%s: %zu passed, %zu failed; exempt: %zu outdated, %zu with lone surrogates\n",
                  label, sum.passed, sum.failed, sum.outdated, sum.with_lone_surrogates);
}

static void every_case_passes_in_every_variation(void **state)
{
    (void)state;
    char folder[PATH_SIZE];
    char outdated[2 * PATH_SIZE];
    snprintf(outdated, sizeof outdated, "%s/../outdated.tsv",
             conformance_path("tokenizer", folder));
    runner r = {0};
    if (access(outdated, R_OK) == 0)
        r.outdated = read_file(outdated);

    setup base = default_setup();
    base.options.auto_content_state = false;
    base.options.keep_bom = true;
    r.variation_count = list_variations(&base, r.variations);
    for (size_t i = 0; i < r.variation_count; i++) {
        r.tokenizers[i] = tw_tokenizer_new(&r.variations[i].options);
        assert_non_null(r.tokenizers[i]);
    }

    for_each_file(folder, "*.test", run_file, &r);

    print_message("%zu variations of each case, on:", r.variation_count);
    for (tw_kernel kernel = TW_KERNEL_PORTABLE; kernel < TW_KERNEL_COUNT; kernel++)
        if (tw_kernel_available(kernel))
            print_message(" %s", tw_kernel_name(kernel));
    print_totals("\nupstream", r.upstream);
    print_totals("own", r.own);

    for (size_t i = 0; i < r.variation_count; i++)
        tw_tokenizer_free(r.tokenizers[i]);
    tw_buffer_free(&r.outdated);
    tw_buffer_free(&r.unescaped);
    tw_buffer_free(&r.input);
    transcript_free(&r.expected);
    transcript_free(&r.actual);
    assert_int_equal(r.upstream.failed + r.own.failed, 0);
    assert_true(r.upstream.passed > 6000); /* fewer would be an incomplete copy */
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_passes_in_every_variation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
