/* What is cut out of a reader's batches is what a reader of that window gives. */
#include "traces/format/clipper.h"

#include <stdlib.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"

static void assert_comes_next(hl_reader *narrow, const hl_batch *got, hl_position length)
{
    hl_error err;
    hl_batch expected;
    assert_ok(hl_reader_next(narrow, &expected, &err));
    assert_int_equal(got->thread, expected.thread);
    assert_int_equal(got->start.insns, expected.start.insns);
    assert_int_equal(got->start.branches, expected.start.branches);
    assert_int_equal(got->length, expected.length);
    for (size_t i = 0; i < got->length; i++) {
        const hl_run *a = &got->runs[got->order[i]], *b = &expected.runs[expected.order[i]];
        assert_true(a->count == b->count && a->insns == b->insns);
        for (uint32_t j = 0; j < a->count; j++)
            assert_true(hl_branch_equal(&a->branches[j], &b->branches[j]));
        length = (hl_position){length.branches - b->count, length.insns - b->insns};
    }
    assert_true(!length.branches && !length.insns);
}

static void assert_clips(const char *path, uint64_t from, uint64_t to)
{
    hl_error err;
    hl_reader *wide, *narrow;
    assert_ok(hl_reader_open(&wide, path, NULL, &err));
    assert_ok(hl_reader_open(&narrow, path, &(hl_window){.skip = from, .count = to - from}, &err));
    hl_clipper clipper = {0};
    hl_batch batch;
    while (hl_reader_next(wide, &batch, &err) == HL_OK) {
        hl_clipped share;
        assert_true(hl_clipper_take(&clipper, &batch));
        hl_clipper_clip(&clipper, from, to, &share);
        for (size_t i = 0; i < share.count; i++)
            assert_comes_next(narrow, &share.batches[i], share.lengths[i]);
    }
    assert_int_equal(hl_reader_next(narrow, &batch, &err), HL_END);
    hl_clipper_free(&clipper);
    hl_reader_close(wide);
    hl_reader_close(narrow);
}

static void any_window_gets_the_batches_of_its_own_reader(void **state)
{
    for (unsigned round = 0; round < test_rounds(2, 20); round++) {
        uint64_t seed = round, length = 0;
        trace_lines lines = random_lines(round, 40000, 1 + round % 3);
        const char *path = trace_of_lines(&lines);
        for (size_t i = 0; i < lines.count; i++)
            length += lines.items[i].branch.insns;
        for (unsigned window = 0; window < 40; window++) {
            uint64_t from = window < 4 ? 0 : random_below(&seed, length);
            assert_clips(path, from, from + 1 + random_below(&seed, window % 2 ? 40 : length));
        }
        free(lines.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_window_gets_the_batches_of_its_own_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
