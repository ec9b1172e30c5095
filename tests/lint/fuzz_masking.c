/* The first byte picks a template language. Masking must change template tags alone, and the
 * linter's findings must lie within the input and not depend on the fast paths. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "fuzz/fuzz.h"
#include "soundness.h"
#include "template/template.h"

static void check_mask(const tw_template *outline)
{
    tw_string text = outline->text;
    tw_buffer masked = {0};
    assert_int_equal(tw_template_mask(outline, &masked), TW_OK);
    assert_int_equal(masked.len, text.len);
    size_t at = 0;
    for (size_t i = 0; i <= outline->tags.count; i++) {
        tw_template_tag tag = i < outline->tags.count
                                  ? outline->tags.items[i]
                                  : (tw_template_tag){(uint32_t)text.len, (uint32_t)text.len};
        assert_true(at <= tag.start && tag.start <= tag.end && tag.end <= text.len);
        assert_true(tag.branch < outline->branches.count);
        if (at < tag.start) {
            assert_memory_equal(masked.data + at, text.data + at, tag.start - at);
            assert_false(tw_template_overlaps(outline, (tw_span){at, tag.start}));
        }
        for (at = tag.start; at < tag.end; at++)
            assert_true(masked.data[at] == ' ' ||
                        (masked.data[at] == 'x' && tag.kind == TW_PRINTS));
    }
    /* No tag begins or ends inside a character. */
    if (tw_utf8_valid_prefix(text.data, text.len) == text.len)
        check_utf8(tw_buffer_string(&masked));
    tw_buffer_free(&masked);
}

static void check_branches(const tw_template *outline)
{
    for (size_t i = 1; i < outline->branches.count; i++) {
        const tw_branch *branch = &outline->branches.items[i];
        assert_true(branch->parent < i && branch->choice <= i && branch->scope <= i &&
                    branch->guard <= i && branch->next_alternative < outline->branches.count);
        assert_true(branch->first_tag <= branch->last_tag);
        assert_true(branch->first_tag < outline->tags.count);
        assert_true(branch->last_tag <= outline->branches.items[branch->parent].last_tag);
    }
}

static void check_findings(tw_string text, tw_template_language language)
{
    tw_lint_options options[] = {with_every_rule(), with_every_rule()};
    options[1].parser.fast_lane = false;
    tw_buffer lists[2] = {{0}};
    for (size_t i = 0; i < 2; i++) {
        tw_linter *linter = tw_linter_new(&options[i]);
        list_findings(linter, text, language, &lists[i]);
        tw_linter_free(linter);
    }
    assert_same_bytes(lists[0], lists[1]);
    tw_buffer_free(&lists[0]);
    tw_buffer_free(&lists[1]);
}

void check_case(fuzz_case *fuzz)
{
    if (fuzz->input.len == 0)
        return;
    tw_template_language language = (unsigned char)fuzz->input.data[0] % TW_TEMPLATE_JSX;
    tw_string text = {fuzz->input.data + 1, fuzz->input.len - 1};
    assert_in_range(tw_template_detect(NULL, text.data, text.len), 0, TW_TEMPLATE_THYMELEAF);

    tw_template outline = {0};
    assert_int_equal(tw_template_scan(&outline, text, language), TW_OK);
    check_mask(&outline);
    check_branches(&outline);
    tw_template_free(&outline);
    if (!(recoveries_in(text) & TOO_COSTLY))
        check_findings(text, language);
}
