/* The sums for locks, on runs small enough to add up by hand. Thread n has row n - 1. */
#include "tests/sim/threads/runs.h"

#include "sim/threads/sync_edges.h"

/* Thread 1 holds from 10 to 50 and thread 2 from 52 to 60. Threads 2 and 3 queue from 20 and 30. */
static const char queue[] = "10 1 acquire mutex 0xa at=0x100\n"
                            "20 2 wait mutex 0xa at=0x200\n"
                            "30 3 wait mutex 0xa at=0x300\n"
                            "50 1 release mutex 0xa\n"
                            "52 2 resume mutex 0xa\n"
                            "52 2 acquire mutex 0xa at=0x200\n"
                            "60 2 release mutex 0xa\n"
                            "63 3 resume mutex 0xa\n"
                            "63 3 acquire mutex 0xa at=0x300\n"
                            "70 3 release mutex 0xa\n";

static hl_lock_summary sum(hl_thread_run *run, hl_selection selection)
{
    hl_error err;
    hl_lock_summary summary;
    assert_ok(hl_sum_locks(&summary, run, &selection, &err));
    return summary;
}

/* Of the heaviest lock. */
static hl_lock_total total_of(const char *text, hl_selection selection)
{
    hl_thread_run *run = run_of(text);
    hl_lock_summary summary = sum(run, selection);
    assert_true(summary.locks.count);
    hl_lock_total total = summary.locks.items[0];
    hl_lock_summary_free(&summary);
    hl_thread_run_free(run);
    return total;
}

static void a_lock_has_its_counts_and_times(void **state)
{
    hl_lock_total total = total_of(queue, HL_WHOLE_RUN);
    assert_int_equal(total.acquisitions, 3);
    assert_int_equal(total.contended, 2);
    assert_int_equal(total.threads, 3);
    assert_int_equal(total.held, 40 + 8 + 7);
    assert_int_equal(total.waited, 32 + 33);
    assert_int_equal(total.longest_wait, 33);
}

static void a_holder_is_blamed_for_each_thread_that_waits_meanwhile(void **state)
{
    hl_thread_run *run = run_of(queue);
    hl_lock_summary summary = sum(run, HL_WHOLE_RUN);
    const hl_lock_holder *holders = summary.holders.items;
    assert_int_equal(summary.holders.count, 3);
    assert_string_equal(where(run, holders[0].site), "0x100");
    assert_int_equal(holders[0].blocking, 30 + 20);
    assert_int_equal(holders[1].thread, 1);
    assert_int_equal(holders[1].blocking, 8);
    assert_int_equal(holders[2].blocking, 0);
    hl_lock_summary_free(&summary);

    summary = sum(run, (hl_selection){0, UINT64_MAX, (bool[]){false, false, true}});
    assert_int_equal(summary.locks.items[0].acquisitions, 1);
    assert_int_equal(summary.locks.items[0].waited, 33);
    assert_int_equal(summary.holders.items[0].thread, 0);
    assert_int_equal(summary.holders.items[0].blocking, 20);
    hl_lock_summary_free(&summary);
    hl_thread_run_free(run);
}

static void adjoining_ranges_add_up(void **state)
{
    for (uint64_t cut = 11; cut < 70; cut++) {
        hl_lock_total before = total_of(queue, (hl_selection){0, cut});
        hl_lock_total after = total_of(queue, (hl_selection){cut, UINT64_MAX});
        assert_int_equal(before.acquisitions + after.acquisitions, 3);
        assert_int_equal(before.held + after.held, 55);
        assert_int_equal(before.waited + after.waited, 65);
    }
}

static void overlapping_readers_share_the_blame(void **state)
{
    hl_thread_run *run = run_of("10 1 acquire rwlock 0xa shared\n"
                                "20 2 acquire rwlock 0xa shared\n"
                                "25 3 wait rwlock 0xa\n"
                                "40 1 release rwlock 0xa\n"
                                "50 2 release rwlock 0xa\n"
                                "50 3 resume rwlock 0xa\n");
    hl_lock_summary summary = sum(run, HL_WHOLE_RUN);
    assert_int_equal(summary.locks.items[0].held, 30 + 30);
    assert_int_equal(summary.holders.items[0].blocking, 15);
    assert_int_equal(summary.holders.items[1].blocking, 10);
    hl_lock_summary_free(&summary);
    hl_thread_run_free(run);
}

static void a_recursive_lock_is_held_once(void **state)
{
    hl_lock_total total = total_of("10 1 acquire mutex 0xa\n"
                                   "20 1 acquire mutex 0xa\n"
                                   "30 1 release mutex 0xa\n"
                                   "40 1 release mutex 0xa\n"
                                   "90 1 end\n",
                                   HL_WHOLE_RUN);
    assert_int_equal(total.acquisitions, 2);
    assert_int_equal(total.held, 30);
}

static void a_hold_ends_by_any_threads_release_or_with_the_process(void **state)
{
    assert_int_equal(
        total_of("10 1 acquire mutex 0xa\n25 2 release mutex 0xa\n90 1 end", HL_WHOLE_RUN).held,
        15);
    assert_int_equal(total_of("10 1 acquire mutex 0xa\n90 2 end", HL_WHOLE_RUN).held, 80);
}

static void a_timed_lock_that_fails_is_a_wait_and_no_acquisition(void **state)
{
    hl_lock_total total = total_of("10 1 acquire mutex 0xa\n"
                                   "15 2 refused mutex 0xa try\n"
                                   "20 2 wait mutex 0xa timed\n"
                                   "30 2 resume mutex 0xa failed\n"
                                   "40 1 release mutex 0xa\n"
                                   "50 2 acquire mutex 0xa\n",
                                   HL_WHOLE_RUN);
    assert_int_equal(total.acquisitions, 2);
    assert_int_equal(total.contended, 0);
    assert_int_equal(total.waited, 10);
}

static void an_address_used_again_is_another_lock_named_by_its_origin(void **state)
{
    hl_thread_run *run = run_of("1 1 allocate 0x1000 value=64 at=0x100\n"
                                "2 1 acquire mutex 0x1018 at=0x900\n"
                                "6 1 release mutex 0x1018\n"
                                "7 1 free 0x1000\n"
                                "8 1 allocate 0x800 value=4096 at=0x200\n"
                                "10 1 acquire mutex 0x1018 at=0x900\n"
                                "13 1 release mutex 0x1018\n"
                                "14 1 init mutex 0x1018 at=0x300\n"
                                "15 1 acquire mutex 0x1018 at=0x900\n"
                                "17 1 release mutex 0x1018\n"
                                "18 1 free 0x800\n"
                                "20 1 acquire mutex 0x1018 at=0x900\n"
                                "21 1 release mutex 0x1018\n");
    const char *labels[] = {"mutex allocated at 0x100", "mutex allocated at 0x200",
                            "mutex made at 0x300", "mutex first used at 0x900"};
    hl_lock_summary summary = sum(run, HL_WHOLE_RUN);
    assert_int_equal(summary.locks.count, 4);
    for (size_t i = 0; i < 4; i++)
        assert_string_equal(hl_run_object_label(run, summary.locks.items[i].object), labels[i]);
    hl_lock_summary_free(&summary);
    hl_thread_run_free(run);
}

static void locks_from_one_line_are_numbered(void **state)
{
    hl_thread_run *run = run_of("1 1 init mutex 0xb0 at=0x100\n"
                                "2 1 init rwlock 0xc0 at=0x100\n"
                                "3 1 init mutex 0xa0 at=0x100,0x500\n");
    assert_string_equal(hl_run_object_label(run, 3), "mutex #2 made at 0x100");
    assert_string_equal(hl_run_object_label(run, 2), "rwlock made at 0x100");
    assert_string_equal(hl_run_object_label(run, 1), "mutex #1 made at 0x100");
    hl_thread_run_free(run);
}

static bool note_arrow(void *text, const hl_sync_edge *arrow)
{
    sprintf(strchr(text, '\0'), "%u@%lu>%u@%lu ", arrow->from, arrow->start, arrow->to, arrow->end);
    return true;
}

static void each_hand_over_is_an_arrow(void **state)
{
    hl_thread_run *run = run_of(queue);
    char all[64] = "", late[64] = "";
    hl_sync_edges_visit(run, &HL_WHOLE_RUN, note_arrow, all);
    hl_sync_edges_visit(run, &(hl_selection){55, 61}, note_arrow, late);
    assert_string_equal(all, "0@50>1@52 1@60>2@63 ");
    assert_string_equal(late, "1@60>2@63 ");
    hl_thread_run_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lock_has_its_counts_and_times),
        cmocka_unit_test(a_holder_is_blamed_for_each_thread_that_waits_meanwhile),
        cmocka_unit_test(adjoining_ranges_add_up),
        cmocka_unit_test(overlapping_readers_share_the_blame),
        cmocka_unit_test(a_recursive_lock_is_held_once),
        cmocka_unit_test(a_hold_ends_by_any_threads_release_or_with_the_process),
        cmocka_unit_test(a_timed_lock_that_fails_is_a_wait_and_no_acquisition),
        cmocka_unit_test(locks_from_one_line_are_numbered),
        cmocka_unit_test(an_address_used_again_is_another_lock_named_by_its_origin),
        cmocka_unit_test(each_hand_over_is_an_arrow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
