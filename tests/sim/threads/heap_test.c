/* The sums for the heap. */
#include "tests/sim/threads/runs.h"

/* In use, in turn: 100, 130, 30, 80, 50 and, after a realloc at one instant, 60. */
static const char events[] = "10 1 allocate 0x1000 value=100 at=0x10\n"
                             "20 2 allocate 0x2000 value=30 at=0x20\n"
                             "30 2 free 0x1000\n"
                             "35 2 free 0x9000\n"
                             "40 1 allocate 0x1000 value=50 at=0x20\n"
                             "45 1 allocate 0x5000 value=272 runtime\n"
                             "50 2 free 0x2000\n"
                             "60 1 free 0x1000\n"
                             "60 1 allocate 0x3000 value=60 at=0x20\n";

static void assert_total(hl_heap_total total, uint64_t allocations, uint64_t bytes, uint64_t peak,
                         uint64_t live)
{
    assert_int_equal(total.allocations, allocations);
    assert_int_equal(total.bytes, bytes);
    assert_int_equal(total.peak, peak);
    assert_int_equal(total.live, live);
}

static hl_heap_total total_of(hl_thread_run *run, hl_selection selection)
{
    hl_error err;
    hl_heap_summary summary;
    assert_ok(hl_sum_heap(&summary, run, &selection, &err));
    hl_heap_total total = summary.all;
    hl_heap_summary_free(&summary);
    return total;
}

static void each_thread_and_site_has_a_peak_of_its_own(void **state)
{
    hl_error err;
    hl_thread_run *run = run_of(events);
    hl_heap_summary summary;
    assert_ok(hl_sum_heap(&summary, run, &HL_WHOLE_RUN, &err));
    assert_total(summary.all, 4, 240, 130, 60);
    assert_total(summary.threads.items[0], 3, 210, 100, 60);
    assert_total(summary.threads.items[1], 1, 30, 30, 0);
    assert_string_equal(where(run, summary.sites.items[0].owner), "0x20");
    assert_total(summary.sites.items[0], 3, 140, 80, 60);
    assert_total(summary.sites.items[1], 1, 100, 100, 0);
    hl_heap_summary_free(&summary);
    hl_thread_run_free(run);
}

static void a_range_starts_with_the_blocks_then_in_use(void **state)
{
    hl_thread_run *run = run_of(events);
    assert_total(total_of(run, (hl_selection){35, 45}), 1, 50, 80, 80);
    assert_total(total_of(run, (hl_selection){21, 29}), 0, 0, 130, 130);
    assert_total(total_of(run, (hl_selection){0, 99, (bool[]){false, true}}), 1, 30, 30, 0);
    hl_thread_run_free(run);
}

static void processes_do_not_share_a_peak(void **state)
{
    hl_thread_run *run =
        load_run((const char *[]){write_events("a.hle", (hl_process){0}, 1, events),
                                  write_events("b.hle", (hl_process){0}, 1, events), NULL});
    assert_total(total_of(run, HL_WHOLE_RUN), 8, 480, 130, 120);
    hl_thread_run_free(run);
}

/* Block i has i bytes, and the odd ones are freed in a scattered order: 2 + 4 + ... + 1000 stay. */
static void every_block_is_found_however_others_came_and_went(void **state)
{
    static char text[1500 * 40];
    char *end = text;
    for (int i = 1; i <= 1000; i++)
        end += sprintf(end, "1 1 allocate %d value=%d\n", i * 1024, i);
    for (int i = 0; i < 500; i++)
        end += sprintf(end, "2 1 free %d\n", (i * 37 % 500 * 2 + 1) * 1024);
    hl_thread_run *run = run_of(text);
    assert_total(total_of(run, HL_WHOLE_RUN), 1000, 500500, 500500, 250500);
    hl_thread_run_free(run);
}

static void a_range_has_what_is_allocated_at_its_start_but_not_what_is_freed(void **state)
{
    hl_thread_run *run = run_of(events);
    assert_total(total_of(run, (hl_selection){30, 40}), 0, 0, 30, 30);
    assert_total(total_of(run, (hl_selection){60, 61}), 1, 60, 60, 60);
    assert_total(total_of(run, (hl_selection){70, 80}), 0, 0, 60, 60);
    hl_thread_run_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_and_site_has_a_peak_of_its_own),
        cmocka_unit_test(a_range_starts_with_the_blocks_then_in_use),
        cmocka_unit_test(processes_do_not_share_a_peak),
        cmocka_unit_test(every_block_is_found_however_others_came_and_went),
        cmocka_unit_test(a_range_has_what_is_allocated_at_its_start_but_not_what_is_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
