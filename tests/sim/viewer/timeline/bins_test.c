/* Bins against worked examples, and against the profile of the same trace. */
#include "sim/viewer/timeline/bins.h"

#include <stdlib.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"

enum {
    AMPLE = 1 << 20
};

static hl_bins bins_of(const char *trace, hl_time_grid grid, size_t budget)
{
    hl_bins bins;
    hl_error err;
    assert_ok(hl_bins_fill(&bins, trace, grid, budget, &err));
    assert_int_equal(bins.starts.count, grid.columns + 1);
    return bins;
}

/* Thread 0 stands for all. */
static uint64_t amount(const hl_bins *bins, size_t bin, uint32_t thread, uint32_t of)
{
    uint64_t sum = 0;
    for (size_t i = bins->starts.items[bin]; i < bins->starts.items[bin + 1]; i++) {
        hl_bin_amount each = bins->amounts.items[i];
        sum += each.of == of && (!thread || each.thread == thread) ? each.instructions : 0;
    }
    return sum;
}

static uint64_t total(const hl_bins *bins, uint32_t thread, uint32_t of)
{
    uint64_t sum = 0;
    for (size_t bin = 0; bin < bins->grid.columns; bin++)
        sum += amount(bins, bin, thread, of);
    return sum;
}

static void a_grid_is_the_finest_that_covers_its_stretch(void **state)
{
    hl_time_grid grid = hl_time_grid_over(100, 200, 16); /* a step of 4 would take 25 columns */
    assert_int_equal(grid.step, 8);
    assert_int_equal(grid.from, 96);
    assert_int_equal(grid.columns, 13);
    assert_int_equal(hl_time_grid_over(0, 16, 16).step, 1);
    assert_int_equal(hl_time_grid_over(0, 17, 16).step, 2);
    assert_int_equal(hl_time_grid_over(0, 0, 16).columns, 1);
    assert_int_equal(hl_time_grid_over(0, UINT64_MAX, 2).columns, 2);
}

static void a_path_is_laid_across_the_bins_before_its_latch(void **state)
{
    const char *trace = trace_of_text("1 0x120 taken 0x100 3\n"  /* opens it at 3 */
                                      "1 0x120 taken 0x100 18\n" /* 3 to 21 */
                                      "2 0x220 ret   0x300 5\n");
    hl_bins bins = bins_of(trace, (hl_time_grid){0, 8, 4}, AMPLE);
    const uint64_t in_path[] = {5, 8, 5, 0}, first[] = {8, 8, 5, 0}, second[] = {0, 0, 3, 2};
    for (size_t bin = 0; bin < 4; bin++) {
        assert_int_equal(amount(&bins, bin, 1, HL_BIN_FIRST_PATH), in_path[bin]);
        assert_int_equal(amount(&bins, bin, 1, HL_BIN_ALL), first[bin]);
        assert_int_equal(amount(&bins, bin, 2, HL_BIN_ALL), second[bin]);
    }
    hl_bins_free(&bins);
}

static void a_late_stretch_knows_the_path_that_is_open_at_its_start(void **state)
{
    trace_lines lines = {0};
    for (int i = 0; i < 100000; i++)
        add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 7);
    hl_bins bins = bins_of(trace_of_lines(&lines), (hl_time_grid){640000, 16, 10}, AMPLE);
    for (size_t bin = 0; bin < 10; bin++) {
        assert_int_equal(amount(&bins, bin, 1, HL_BIN_ALL), 16);
        assert_int_equal(amount(&bins, bin, 1, HL_BIN_FIRST_PATH), 16);
    }
    hl_bins_free(&bins);
    free(lines.items);
}

static uint64_t instructions_of(const trace_lines *lines, uint32_t thread)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < lines->count; i++)
        sum += !thread || lines->items[i].thread == thread ? lines->items[i].branch.insns : 0;
    return sum;
}

static void bins_add_up_to_the_profile(void **state)
{
    for (uint64_t seed = 1; seed <= test_rounds(5, 100); seed++) {
        trace_lines lines = random_lines(seed, 20000, 3);
        const char *trace = trace_of_lines(&lines);
        hl_bins bins = bins_of(trace, hl_time_grid_over(0, instructions_of(&lines, 0), 64), AMPLE);
        for (uint32_t thread = 1; thread <= 3; thread++)
            assert_int_equal(total(&bins, thread, HL_BIN_ALL), instructions_of(&lines, thread));
        for (size_t bin = 0; bin + 1 < bins.grid.columns; bin++)
            assert_int_equal(amount(&bins, bin, 0, HL_BIN_ALL), bins.grid.step);
        hl_profile *profile = profile_of_trace(trace, NULL);
        size_t count;
        const hl_path *paths = hl_profile_paths(profile, &count);
        assert_true(count > 10);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(total(&bins, 0, HL_BIN_FIRST_PATH + i), paths[i].instructions);
        hl_profile_free(profile);
        hl_bins_free(&bins);
        free(lines.items);
    }
}

static void over_budget_rare_paths_merge_and_heavy_ones_stay(void **state)
{
    trace_lines lines = {0};
    add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 1);
    add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 500);
    for (int i = 1; i <= 500; i++)
        add_line(&lines, 1, 0x120 + i, HL_TAKEN, 0x100, 1);
    hl_bins bins = bins_of(trace_of_lines(&lines), (hl_time_grid){0, 1024, 1}, 8);
    assert_int_equal(bins.amounts.count, 3);
    assert_int_equal(amount(&bins, 0, 1, HL_BIN_FIRST_PATH), 500);
    assert_int_equal(amount(&bins, 0, 1, HL_BIN_RARE), 500);
    assert_int_equal(amount(&bins, 0, 1, HL_BIN_ALL), 1001);
    hl_bins_free(&bins);
    free(lines.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_the_finest_that_covers_its_stretch),
        cmocka_unit_test(a_path_is_laid_across_the_bins_before_its_latch),
        cmocka_unit_test(a_late_stretch_knows_the_path_that_is_open_at_its_start),
        cmocka_unit_test(bins_add_up_to_the_profile),
        cmocka_unit_test(over_budget_rare_paths_merge_and_heavy_ones_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
