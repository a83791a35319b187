/* The sampled branch record, on loops whose counts and lengths are known. */
#include "models/detector/detector.h"

#include <stdlib.h>

#include "tests/support/configs.h"
#include "tests/support/traces.h"

enum {
    TRIPS = 30000
};

/* Each trip takes `jumps` forward jumps, calls a function that takes `in_callee`, and goes back. */
static void add_loop(trace_lines *lines, uint64_t head, unsigned jumps, unsigned in_callee)
{
    for (int trip = 0; trip <= TRIPS; trip++) {
        for (uint64_t i = 0; i < jumps; i++)
            add_line(lines, 1, head + 8 * i, HL_JUMP, head + 8 * i + 8, 1);
        add_line(lines, 1, head + 0x100, HL_NOT_TAKEN, head + 0x104, 1);
        if (in_callee) {
            add_line(lines, 1, head + 0x104, HL_CALL, 0x9000, 1);
            for (uint64_t i = 0; i < in_callee; i++)
                add_line(lines, 1, 0x9000 + 8 * i, HL_JUMP, 0x9008 + 8 * i, 1);
            add_line(lines, 1, 0x9100, HL_RET, head + 0x108, 1);
        }
        add_line(lines, 1, head + 0x110, HL_TAKEN, head, 1);
    }
}

static hl_detector *sample(trace_lines *lines, const char *changes)
{
    hl_config config = config_with(changes);
    hl_error err;
    hl_detector *lbr;
    hl_reader *reader;
    assert_ok(hl_detector_create(&lbr, &config, &err));
    assert_ok(hl_reader_open(&reader, trace_of_lines(lines), NULL, &err));
    for (hl_batch batch; hl_reader_next(reader, &batch, &err) == HL_OK;)
        assert_ok(hl_detector_add(lbr, &batch, &err));
    hl_reader_close(reader);
    free(lines->items);
    return lbr;
}

static uint64_t estimate_at(hl_detector *lbr, uint64_t head)
{
    hl_detection found = hl_detector_read(lbr);
    uint64_t sum = 0;
    for (size_t i = 0; i < found.entry_count; i++)
        sum += found.entries[i].key.head == head ? hl_detection_estimate(&found, i) : 0;
    return sum;
}

#define assert_near(value, expected) assert_in_range(value, (expected)*9 / 10, (expected)*11 / 10)

/* Counted as they are seen, the three would be found 7, 3 and 1 times in 8. */
static void short_and_long_paths_are_estimated_alike(void **state)
{
    trace_lines lines = {0};
    add_loop(&lines, 0x1000, 0, 0);
    add_loop(&lines, 0x2000, 4, 0);
    add_loop(&lines, 0x3000, 0, 4);
    hl_detector *lbr = sample(&lines, "lbr_entries=8,lbr_period=20");
    assert_near(estimate_at(lbr, 0x1000), TRIPS);
    assert_near(estimate_at(lbr, 0x2000), TRIPS);
    assert_near(estimate_at(lbr, 0x3000), TRIPS);
    hl_detector_free(lbr);
}

static void a_path_of_as_many_taken_branches_as_entries_is_never_seen(void **state)
{
    trace_lines lines = {0};
    add_loop(&lines, 0x2000, 7, 0);
    add_loop(&lines, 0x3000, 0, 5);
    hl_detector *lbr = sample(&lines, "lbr_entries=8,lbr_period=20");
    assert_int_equal(estimate_at(lbr, 0x2000) + estimate_at(lbr, 0x3000), 0);
    hl_detector_free(lbr);
}

static void with_all_the_code_in_scope_a_callee_counts_though_its_caller_cannot(void **state)
{
    trace_lines lines = {0};
    add_loop(&lines, 0x3000, 6, 2);
    hl_detector *lbr = sample(&lines, "lbr_entries=8,lbr_period=20,scope=all");
    assert_near(estimate_at(lbr, 0x9000), TRIPS);
    assert_int_equal(hl_detector_read(lbr).entry_count, 1);
    hl_detector_free(lbr);
}

static void it_is_charged_two_addresses_for_each_entry_of_each_sample(void **state)
{
    trace_lines lines = {0};
    add_loop(&lines, 0x1000, 0, 0);
    hl_detector *lbr = sample(&lines, "lbr_entries=32,lbr_period=60");
    hl_detection found = hl_detector_read(lbr);
    assert_int_equal(found.storage_bits, 32 * 2 * 24 + 7);
    assert_int_equal(found.drained.bytes % 192, 0);
    assert_near(found.drained.bytes / 192, TRIPS / 60);
    hl_detector_free(lbr);
}

static void a_record_that_can_hold_no_path_or_would_overlap_the_next_is_refused(void **state)
{
    assert_config_refused("lbr_entries=1", "no path fits in lbr_entries=1; the shortest takes 2");
    assert_config_refused("lbr_entries=32,lbr_period=31",
                          "samples cannot overlap, so lbr_period must be at least 32");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_and_long_paths_are_estimated_alike),
        cmocka_unit_test(a_path_of_as_many_taken_branches_as_entries_is_never_seen),
        cmocka_unit_test(with_all_the_code_in_scope_a_callee_counts_though_its_caller_cannot),
        cmocka_unit_test(it_is_charged_two_addresses_for_each_entry_of_each_sample),
        cmocka_unit_test(a_record_that_can_hold_no_path_or_would_overlap_the_next_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
