/* Threads' times, the tree of waits, regions and the critical path. Thread n has row n - 1. */
#include "tests/sim/threads/runs.h"

enum {
    MS = 1000 * 1000
};

/* Main works alone, makes two threads that work for 20 and 60, joins them, and sleeps. */
static const char fork_join[] = "0 1 start\n"
                                "100 1 create 2 value=0x500 at=0x10\n"
                                "100 1 create 3 value=0x500 at=0x10\n"
                                "100 1 wait thread 2 at=0x20,0x90\n"
                                "100 2 start\n"
                                "105 3 start\n"
                                "120 2 end\n"
                                "121 1 resume thread 2\n"
                                "121 1 wait thread 3 at=0x20,0x90\n"
                                "165 3 end\n"
                                "167 1 resume thread 3\n"
                                "170 1 wait sleep at=0x30,0x90\n"
                                "190 1 resume sleep\n"
                                "200 1 end\n";

static hl_thread_run *run_in_ms(const char *text)
{
    return load_run((const char *[]){write_events("run.hle", (hl_process){0}, MS, text), NULL});
}

static void a_threads_states_add_up_to_its_life_in_any_range(void **state)
{
    hl_thread_run *run = run_of(fork_join);
    hl_thread_times times = hl_thread_times_of(&run->threads.items[0], 0, UINT64_MAX);
    assert_int_equal(times.alive, 200);
    assert_int_equal(times.waits, 3);
    assert_int_equal(times.in[HL_STATE_JOIN], 67);
    assert_int_equal(times.in[HL_STATE_ASLEEP], 20);
    assert_int_equal(times.in[HL_STATE_RUNNING], 113);
    times = hl_thread_times_of(&run->threads.items[0], 160, 175);
    assert_int_equal(times.waits, 1);
    assert_int_equal(times.in[HL_STATE_JOIN], 7);
    assert_int_equal(times.in[HL_STATE_RUNNING], 3);
    assert_int_equal(times.in[HL_STATE_ASLEEP], 5);
    hl_thread_run_free(run);
}

static void assert_divided(const char *text, uint64_t running, uint64_t ready, uint64_t blocked,
                           uint64_t spinning)
{
    hl_thread_run *run = run_in_ms(text);
    hl_thread_times times = hl_thread_times_of(&run->threads.items[0], 0, UINT64_MAX);
    assert_int_equal(times.in[HL_STATE_RUNNING], running * MS);
    assert_int_equal(times.in[HL_STATE_READY], ready * MS);
    assert_int_equal(times.in[HL_STATE_BLOCKED], blocked * MS);
    assert_int_equal(times.spinning, spinning * MS);
    hl_thread_run_free(run);
}

static void samples_divide_the_time_between_waits(void **state)
{
    assert_divided("0 1 start\n100 1 sample value=50 extra=20\n100 1 end", 50, 20, 30, 0);
}

static void a_wait_for_a_processor_that_is_booked_late_is_not_blocking(void **state)
{
    assert_divided("0 1 start\n20 1 sample value=5\n40 1 sample value=10 extra=30\n40 1 end", 10,
                   30, 0, 0);
}

static void the_run_queue_at_the_end_of_a_wait_is_part_of_the_wait(void **state)
{
    assert_divided("0 1 start\n10 1 wait mutex 0xa\n100 1 resume mutex 0xa\n"
                   "100 1 sample value=10 extra=40\n100 1 end",
                   10, 0, 0, 0);
}

static void processor_time_within_a_spin_lock_is_spinning(void **state)
{
    assert_divided("0 1 start\n40 1 wait spin-lock 0xa\n100 1 resume spin-lock 0xa\n"
                   "100 1 sample value=50 extra=50\n100 1 end",
                   20, 20, 0, 30);
}

static void waits_form_a_tree_heaviest_first(void **state)
{
    hl_error err;
    hl_thread_run *run = run_of(fork_join);
    hl_wait_tree tree;
    assert_ok(hl_sum_wait_tree(&tree, run, &HL_WHOLE_RUN, &err));
    char text[256] = "";
    for (const hl_wait_node *node = tree.items; node < tree.items + tree.count; node++)
        sprintf(strchr(text, '\0'), "%u<%u %s %lu/%lu; ", node->depth, node->parent,
                node->object ? hl_thread_state_name(node->state) : where(run, node->site),
                node->time, node->count);
    assert_string_equal(text, "0<0 0x90 87/3; 1<0 0x20 67/2; 2<1 join 67/2; "
                              "1<0 0x30 20/1; 2<3 asleep 20/1; ");
    free(tree.items);
    hl_thread_run_free(run);
}

/* Each stretch as its thread, state and end, with '!' if it is serial. */
static void assert_path(const char *events, const char *expected)
{
    hl_thread_run *run = run_of(events);
    char text[512] = "";
    for (size_t i = 0; i < run->critical_path.count; i++) {
        const hl_critical_interval *s = &run->critical_path.items[i];
        assert_int_equal(s->start, i ? s[-1].end : 0);
        sprintf(strchr(text, '\0'), "%u %s %lu%s; ", run->threads.items[s->thread].id,
                hl_thread_state_name(s->state), s->end, s->serial ? "!" : "");
    }
    assert_string_equal(text, expected);
    hl_thread_run_free(run);
}

static void the_critical_path_goes_through_the_thread_that_ends_last(void **state)
{
    assert_path(fork_join,
                "1 running 100!; 3 ready 105; 3 running 121; 3 running 165!; 1 join 167; "
                "1 running 170!; 1 asleep 190!; 1 running 200!; ");
}

static void the_critical_path_crosses_at_locks_and_signals_but_not_at_timeouts(void **state)
{
    assert_path("0 1 acquire mutex 0xa\n"
                "0 2 wait mutex 0xa\n"
                "0 3 wait condition 0xc\n"
                "30 1 release mutex 0xa\n"
                "30 1 end\n"
                "32 2 resume mutex 0xa\n"
                "50 2 signal condition 0xc\n"
                "50 2 end\n"
                "55 3 resume condition 0xc\n"
                "60 3 wait condition 0xc timed\n"
                "70 4 signal condition 0xc\n"
                "70 4 end\n"
                "80 3 resume condition 0xc failed\n"
                "90 3 end\n",
                "1 running 30!; 2 lock 32; 2 running 50!; 3 condition 55; 3 running 60!; "
                "3 condition 80; 3 running 90!; ");
}

static hl_region_total only_region(hl_thread_run *run, const char *site)
{
    hl_error err;
    hl_region_totals regions;
    assert_ok(hl_sum_regions(&regions, run, &HL_WHOLE_RUN, &err));
    assert_int_equal(regions.count, 1);
    hl_region_total region = regions.items[0];
    assert_string_equal(where(run, region.site), site);
    free(regions.items);
    hl_thread_run_free(run);
    return region;
}

static void threads_made_and_joined_together_are_a_region(void **state)
{
    hl_region_total region = only_region(run_of(fork_join), "0x10");
    assert_int_equal(region.kind, HL_REGION_JOIN);
    assert_int_equal(region.longest, 60);
    assert_int_equal(region.mean, 40);
    assert_int_equal(region.lost, 40);
    assert_int_equal(region.slowest, 2);
}

static void threads_of_different_functions_are_not_compared(void **state)
{
    hl_thread_run *run = run_of("0 1 create 2 value=0x500\n0 1 create 3 value=0x600\n"
                                "0 2 start\n0 3 start\n10 2 end\n90 3 end\n"
                                "90 1 wait thread 2\n90 1 resume thread 2\n"
                                "90 1 wait thread 3\n90 1 resume thread 3\n");
    assert_int_equal(run->phases.count, 0);
    hl_thread_run_free(run);
}

/* Thread 2 is back at the barrier before thread 1 has left it. */
static void threads_that_take_turns_at_being_slow_do_not_cancel_out(void **state)
{
    hl_region_total region = only_region(run_of("0 1 start\n0 2 start\n"
                                                "10 1 wait barrier 0xb at=0x40\n"
                                                "30 2 wait barrier 0xb at=0x40\n"
                                                "30 2 resume barrier 0xb\n"
                                                "40 2 wait barrier 0xb at=0x40\n"
                                                "45 1 resume barrier 0xb\n"
                                                "75 1 wait barrier 0xb at=0x40\n"
                                                "75 1 resume barrier 0xb\n"
                                                "76 2 resume barrier 0xb\n"),
                                         "0x40");
    assert_int_equal(region.kind, HL_REGION_BARRIER);
    assert_int_equal(region.phases, 2);
    assert_int_equal(region.longest, 30 + 30);
    assert_int_equal(region.mean, 20 + 20);
}

static void an_openmp_threads_work_leaves_out_its_wait_for_a_processor(void **state)
{
    hl_region_total region = only_region(run_in_ms("0 1 region-begin 1 at=0x50\n"
                                                   "0 1 work-begin 1 extra=2\n"
                                                   "0 2 work-begin 1 extra=2\n"
                                                   "40 1 sample value=40\n"
                                                   "40 1 wait omp-barrier 1 implicit\n"
                                                   "100 2 sample value=20 extra=80\n"
                                                   "100 2 wait omp-barrier 1 implicit\n"
                                                   "100 1 resume omp-barrier 1\n"
                                                   "100 2 resume omp-barrier 1\n"),
                                         "0x50");
    assert_int_equal(region.kind, HL_REGION_OPENMP);
    assert_int_equal(region.longest, 40 * MS);
    assert_int_equal(region.mean, 30 * MS);
    assert_int_equal(region.slowest, 0);
}

static void a_barrier_is_opened_by_the_thread_that_comes_back_from_a_task_last(void **state)
{
    hl_thread_run *run = run_of("10 1 wait omp-barrier 1\n"
                                "11 1 resume omp-barrier 1 failed\n"
                                "20 2 wait omp-barrier 1\n"
                                "90 1 wait omp-barrier 1\n"
                                "91 1 resume omp-barrier 1\n"
                                "92 2 resume omp-barrier 1\n");
    assert_int_equal(run->threads.items[1].waits.items[0].by, 0);
    assert_int_equal(run->threads.items[1].waits.items[0].woken, 90);
    hl_thread_run_free(run);
}

static void the_threads_of_a_team_are_made_at_the_region_and_no_others_are(void **state)
{
    hl_thread_run *run = run_of("10 1 region-begin 1 value=0x500 at=0x100\n"
                                "11 1 create 2 at=0x100\n"
                                "12 1 work-begin 1 extra=2\n"
                                "13 1 create 3 at=0x510\n");
    assert_string_equal(hl_run_site(run, run->threads.items[1].made_at)->where, "0x500");
    assert_string_equal(hl_run_site(run, run->threads.items[2].made_at)->where, "0x510");
    hl_thread_run_free(run);
}

/* A shell is blocked throughout, a tool sleeps twice but soon ends, and a solver never waits. */
static void without_mpi_the_path_is_in_the_process_that_took_longest(void **state)
{
    hl_thread_run *run = load_run((const char *[]){
        write_events("shell.hle", (hl_process){0}, 1000000,
                     "0 1 start\n0 1 sample\n100 1 sample value=1\n100 1 end"),
        write_events("tool.hle", (hl_process){0}, 1000000,
                     "1 1 wait sleep\n2 1 resume sleep\n3 1 wait sleep\n4 1 resume sleep"),
        write_events("solver.hle", (hl_process){0}, 1000000,
                     "5 1 start\n5 1 sample\n95 1 sample value=90\n95 1 end"),
        NULL});
    assert_int_equal(run->critical_path.items[0].thread, 2);
    assert_int_equal(run->critical_path.items[run->critical_path.count - 1].end, 95000000);
    hl_thread_run_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threads_states_add_up_to_its_life_in_any_range),
        cmocka_unit_test(samples_divide_the_time_between_waits),
        cmocka_unit_test(a_wait_for_a_processor_that_is_booked_late_is_not_blocking),
        cmocka_unit_test(the_run_queue_at_the_end_of_a_wait_is_part_of_the_wait),
        cmocka_unit_test(processor_time_within_a_spin_lock_is_spinning),
        cmocka_unit_test(waits_form_a_tree_heaviest_first),
        cmocka_unit_test(the_critical_path_goes_through_the_thread_that_ends_last),
        cmocka_unit_test(the_critical_path_crosses_at_locks_and_signals_but_not_at_timeouts),
        cmocka_unit_test(threads_made_and_joined_together_are_a_region),
        cmocka_unit_test(threads_of_different_functions_are_not_compared),
        cmocka_unit_test(threads_that_take_turns_at_being_slow_do_not_cancel_out),
        cmocka_unit_test(an_openmp_threads_work_leaves_out_its_wait_for_a_processor),
        cmocka_unit_test(a_barrier_is_opened_by_the_thread_that_comes_back_from_a_task_last),
        cmocka_unit_test(the_threads_of_a_team_are_made_at_the_region_and_no_others_are),
        cmocka_unit_test(without_mpi_the_path_is_in_the_process_that_took_longest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
