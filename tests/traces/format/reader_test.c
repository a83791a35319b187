/* What is written comes back, whole or through any window. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"
#include "traces/format/segment.h"
#include "traces/format/writer.h"

/* The window's definition, applied a line at a time. */
static trace_lines cut(const trace_lines *all, hl_window window)
{
    trace_lines inside = {0};
    uint64_t measure = 0;
    for (size_t i = window.origin.branches; i < all->count; i++) {
        measure += window.by_branch ? 1 : all->items[i].branch.insns;
        if ((!window.skip || measure > window.skip) &&
            (!window.count || measure <= window.skip + window.count) &&
            (!window.thread || all->items[i].thread == window.thread))
            assert_true(hl_array_push(&inside, all->items[i]));
    }
    return inside;
}

static void assert_reads(const char *path, const trace_lines *all, hl_window window)
{
    trace_lines expected = cut(all, window);
    trace_lines got = lines_of_trace(path, &window);
    assert_int_equal(got.count, expected.count);
    for (size_t i = 0; i < expected.count && i < got.count; i++)
        if (got.items[i].thread != expected.items[i].thread ||
            !hl_branch_equal(&got.items[i].branch, &expected.items[i].branch))
            fail_msg("line %zu differs", i);
    free(expected.items);
    free(got.items);
}

static void assert_round_trip(trace_lines *lines)
{
    assert_reads(trace_of_lines(lines), lines, (hl_window){0});
    free(lines->items);
}

static void programs_come_back_line_for_line(void **state)
{
    for (unsigned seed = 0; seed < test_rounds(10, 200); seed++) {
        trace_lines lines = random_lines(seed, seed * seed * 997 % 200000, 1 + seed % 4);
        assert_round_trip(&lines);
    }
}

/* No run repeats, so the dictionary overflows; and the guesses are all wrong. */
static void noise_and_extremes_come_back(void **state)
{
    static const uint64_t extremes[] = {0, 1, UINT32_MAX, INT64_MAX, UINT64_MAX - 1, UINT64_MAX};
    uint64_t seed = 1;
    trace_lines lines = {0};
    while (lines.count < 50000) {
        uint64_t address[2];
        for (size_t i = 0; i < 2; i++)
            address[i] = random_below(&seed, 4)
                             ? random_below(&seed, 0)
                             : extremes[random_below(&seed, HL_LENGTH(extremes))];
        add_line(&lines, random_below(&seed, 50) ? 1 : HL_MAX_THREAD, address[0],
                 (hl_kind)random_below(&seed, HL_KIND_COUNT), address[1],
                 (uint32_t)extremes[random_below(&seed, 3)]);
    }
    for (uint64_t pc = 0; pc < 2 * HL_MAX_SEGMENT_DICTIONARY; pc++)
        add_line(&lines, 1, pc, HL_NOT_TAKEN, 0, 1);
    assert_round_trip(&lines);
}

static void how_branches_are_handed_over_does_not_change_the_file(void **state)
{
    hl_error err;
    trace_lines lines = random_lines(3, 60000, 1);
    size_t size;
    uint8_t *one_by_one = read_file(trace_of_lines(&lines), &size);

    hl_writer *writer;
    assert_ok(
        hl_writer_create(&writer, scratch_path("b.hlt"), &(hl_origin){.source = "test"}, &err));
    uint64_t seed = 4;
    for (size_t at = 0; at < lines.count;) {
        hl_branch branches[40];
        size_t count = 0;
        for (size_t wanted = random_below(&seed, 40); count < wanted && at < lines.count;)
            branches[count++] = lines.items[at++].branch;
        assert_ok(hl_writer_add(writer, 1, branches, count, &err));
    }
    assert_ok(hl_writer_finish(writer, (hl_ending){0}, &err));
    hl_writer_free(writer);

    size_t other_size;
    uint8_t *in_batches = read_file(scratch_path("b.hlt"), &other_size);
    assert_int_equal(other_size, size);
    assert_memory_equal(in_batches, one_by_one, size);
    free(in_batches);
    free(one_by_one);
    free(lines.items);
}

static hl_position position_of(const trace_lines *lines, size_t count)
{
    hl_position at = {.branches = count};
    for (size_t i = 0; i < count; i++)
        at.insns += lines->items[i].branch.insns;
    return at;
}

static void a_window_holds_exactly_its_lines(void **state)
{
    trace_lines lines = random_lines(5, 150000, 3);
    const char *path = trace_of_lines(&lines);
    uint64_t seed = 6;
    for (unsigned round = 0; round < test_rounds(150, 3000); round++) {
        hl_window window = {
            .origin = position_of(&lines, round % 5 ? 0 : random_below(&seed, 20000)),
            .skip = round % 7 ? random_below(&seed, 120000) : 0,
            .count = random_below(&seed, round % 3 ? 12 : 600000),
            .by_branch = round % 2,
        };
        window.thread = window.count > 50000 ? (uint32_t)random_below(&seed, 4) : 0;
        assert_reads(path, &lines, window);
    }
    free(lines.items);
}

static void every_batch_knows_its_position(void **state)
{
    hl_error err;
    trace_lines lines = random_lines(7, 100000, 2);
    hl_reader *reader;
    hl_window window = {.skip = 1001, .count = 250003};
    assert_ok(hl_reader_open(&reader, trace_of_lines(&lines), &window, &err));
    size_t batches = 0;
    for (hl_batch batch; hl_reader_next(reader, &batch, &err) == HL_OK; batches++) {
        assert_int_equal(batch.start.insns, position_of(&lines, batch.start.branches).insns);
        assert_true(hl_branch_equal(batch.runs[batch.order[0]].branches,
                                    &lines.items[batch.start.branches].branch));
    }
    assert_true(batches > 100);
    hl_reader_close(reader);
    free(lines.items);
}

static void a_gap_reaches_a_reader_of_another_thread(void **state)
{
    const char *path = trace_of_text("1 0x10 taken 0x8 1\n"
                                     "# gap\n"
                                     "2 0x10 taken 0x8 1\n"
                                     "1 0x10 taken 0x8 1\n"
                                     "1 0x10 taken 0x8 1\n");
    trace_lines lines = lines_of_trace(path, &(hl_window){.thread = 1});
    assert_int_equal(lines.count, 3);
    for (size_t i = 0; i < lines.count; i++)
        assert_int_equal(lines.items[i].after_gap, i == 1);
    free(lines.items);
}

static uint64_t sum_of_addresses(const hl_batch *batch)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < batch->length; i++)
        for (uint32_t j = 0; j < batch->runs[batch->order[i]].count; j++)
            sum += batch->runs[batch->order[i]].branches[j].pc;
    return sum;
}

/* No run repeats, so there are many segments. Thread 1 is in few of them, and both edges cut a run.
 */
static void a_batch_outlives_the_first_of_the_next_dictionary(void **state)
{
    trace_lines lines = {0};
    for (uint64_t pc = 1; pc < 3 * HL_MAX_SEGMENT_DICTIONARY; pc++)
        add_line(&lines, pc % (2 * HL_MAX_SEGMENT_DICTIONARY) < 999 ? 1 : 2, pc, HL_NOT_TAKEN, 0,
                 1);
    const char *path = trace_of_lines(&lines);
    for (uint32_t thread = 0; thread < 2; thread++) {
        hl_window window = {.skip = 5, .count = lines.count - 8, .thread = thread};
        hl_reader *reader;
        hl_error err;
        assert_ok(hl_reader_open(&reader, path, &window, &err));
        hl_batch batch, before = {0};
        uint64_t sum = 0, dictionaries = 0;
        for (; hl_reader_next(reader, &batch, &err) == HL_OK; before = batch) {
            assert_int_equal(sum_of_addresses(&before), sum);
            sum = sum_of_addresses(&batch);
            dictionaries += batch.dictionary != before.dictionary;
        }
        assert_int_equal(sum_of_addresses(&before), sum);
        assert_in_range(dictionaries, 3, UINT16_MAX);
        hl_reader_close(reader);
    }
    free(lines.items);
}

static void a_window_past_the_end_is_refused(void **state)
{
    hl_error err;
    hl_reader *reader;
    const char *path = trace_of_text("1 0x10 taken 0x8 4\n1 0x10 taken 0x8 4\n");
    assert_fails(hl_reader_open(&reader, path, &(hl_window){.skip = 8}, &err), "past the end");
    assert_fails(hl_reader_open(&reader, path, &(hl_window){.skip = 2, .by_branch = true}, &err),
                 "2 branches");
    assert_null(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_come_back_line_for_line),
        cmocka_unit_test(noise_and_extremes_come_back),
        cmocka_unit_test(how_branches_are_handed_over_does_not_change_the_file),
        cmocka_unit_test(a_window_holds_exactly_its_lines),
        cmocka_unit_test(every_batch_knows_its_position),
        cmocka_unit_test(a_gap_reaches_a_reader_of_another_thread),
        cmocka_unit_test(a_batch_outlives_the_first_of_the_next_dictionary),
        cmocka_unit_test(a_window_past_the_end_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
