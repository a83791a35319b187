/* Loops and their iterations, on small traces whose figures can be worked out by hand. */
#include <stdlib.h>

#include "models/frames/call_stack.h"
#include "tests/models/loops/found_loops.h"

static trace_lines lines;

static void add(uint64_t pc, hl_kind kind, uint64_t next, uint32_t insns)
{
    add_line(&lines, 1, pc, kind, next, insns);
}

/* Taken to `target` if `taken`. */
static void add_test(uint64_t pc, bool taken, uint64_t target, uint32_t insns)
{
    add(pc, taken ? HL_TAKEN : HL_NOT_TAKEN, taken ? target : pc + 2, insns);
}

static found loops_of_lines(const hl_window *window)
{
    found all = loops_of(trace_of_lines(&lines), window);
    free(lines.items);
    lines = (trace_lines){0};
    return all;
}

static void assert_trips(found all, uint64_t head, uint64_t entries, uint64_t trips)
{
    assert_int_equal(loop_at(all, head)->trips.entries, entries);
    assert_int_equal(loop_at(all, head)->trips.total, trips);
}

static uint64_t assert_iteration(found all, uint64_t head, size_t rank, const char *outcomes,
                                 uint64_t count)
{
    hl_error err;
    hl_iteration iteration = {0};
    const hl_loop *loop = loop_at(all, head);
    assert_ok(hl_loops_iteration(all.loops, loop, loop->iterations.own.commonest[rank], &iteration,
                                 &err));
    char *spelt = hl_iteration_outcomes(&iteration);
    assert_string_equal(spelt, outcomes);
    assert_int_equal(iteration.count, count);
    free(spelt);
    free(iteration.steps.items);
    return iteration.id;
}

/* Two instructions at 0x100 fall into a loop of three at 0x108. */
static void add_function_with_loop(unsigned trips)
{
    add(0x10, HL_CALL, 0x100, 1);
    for (unsigned i = 1; i <= trips; i++)
        add_test(0x110, i < trips, 0x108, i == 1 ? 5 : 3);
    add(0x112, HL_RET, 0x15, 1);
}

static void the_first_and_last_trips_are_iterations_like_the_others(void **state)
{
    add_function_with_loop(10);
    found all = loops_of_lines(NULL);
    assert_int_equal(all.count, 1);
    assert_trips(all, 0x108, 1, 10);
    assert_iteration(all, 0x108, 0, "T", 10);
    assert_int_equal(all.list[0].instructions, 30);
    assert_int_equal(all.list[0].inclusive, 30);
    hl_loops_free(all.loops);
}

static void an_iteration_that_is_one_path_has_its_id(void **state)
{
    add_function_with_loop(10);
    hl_profile *profile = profile_of_trace(trace_of_lines(&lines), NULL);
    found all = loops_of_lines(NULL);
    size_t count;
    const hl_path *path = hl_profile_paths(profile, &count);
    assert_int_equal(assert_iteration(all, 0x108, 0, "T", 10), path->id);
    assert_ptr_equal(hl_loops_find_path(all.loops, path), all.list);
    assert_null(hl_loops_find(all.loops, 0x104, 0));
    assert_null(hl_loops_find(all.loops, 0x200, 0));
    hl_profile_free(profile);
    hl_loops_free(all.loops);
}

static void an_arm_above_the_header_is_no_loop(void **state)
{
    add(0x10, HL_CALL, 0x100, 1);
    add(0x100, HL_JUMP, 0x120, 1);
    for (unsigned i = 1; i <= 100; i++) {
        add_test(0x124, i % 4 == 0, 0x110, 2);
        if (i % 4 == 0)
            add(0x114, HL_JUMP, 0x126, 2);
        add_test(0x130, i < 100, 0x120, 3);
    }
    add(0x132, HL_RET, 0x15, 1);
    found all = loops_of_lines(NULL);
    assert_int_equal(all.count, 1);
    assert_trips(all, 0x120, 1, 100);
    assert_iteration(all, 0x120, 0, "NT", 75);
    assert_iteration(all, 0x120, 1, "TT", 25);
    hl_loops_free(all.loops);
}

static void the_failing_test_at_the_top_is_no_trip(void **state)
{
    for (unsigned trips = 0; trips < 4; trips++) {
        add(0x10 + 0x20 * trips, HL_CALL, 0x100, 1);
        for (unsigned i = 0; i < trips; i++) {
            add_test(0x108, false, 0, i ? 2 : 3);
            add(0x118, HL_JUMP, 0x104, 6);
        }
        add_test(0x108, true, 0x120, trips ? 2 : 3);
        add(0x120, HL_RET, 0x15 + 0x20 * trips, 1);
    }
    found all = loops_of_lines(NULL);
    assert_trips(all, 0x104, 4, 0 + 1 + 2 + 3);
    assert_int_equal(all.list[0].trips.least, 0);
    assert_iteration(all, 0x104, 0, "N", 6);
    hl_loops_free(all.loops);
}

/* Each of two blocks leads to itself or to the other, and either may come first. */
static void an_irreducible_loop_has_a_trip_for_each_header_that_runs(void **state)
{
    for (unsigned first = 0; first < 2; first++) {
        add(0x10 + 0x20 * first, HL_CALL, 0x100, 1);
        add(0x100, HL_IJUMP, first ? 0x140 : 0x120, 1);
        for (unsigned i = 0; i < 12; i++) {
            uint64_t at = (i / 3 + first) % 2 ? 0x140 : 0x120;
            add_test(at + 4, i == 11, 0x160, 30);
            if (i < 11)
                add_test(at + 8, i % 3 < 2, at, 1);
            if (i < 11 && i % 3 == 2)
                add(at + 10, HL_JUMP, at ^ 0x60, 1);
        }
        add(0x160, HL_RET, 0x15 + 0x20 * first, 1);
    }
    found all = loops_of_lines(NULL);
    assert_int_equal(all.count, 1);
    assert_int_equal(all.list[0].headers, 2);
    assert_trips(all, all.list[0].head, 2, 24);
    hl_loops_free(all.loops);
}

static void add_nest(void)
{
    add(0x10, HL_CALL, 0x100, 1);
    for (unsigned trips = 3; trips <= 300; trips *= 10) {
        for (unsigned i = 1; i <= trips; i++)
            add_test(0x120, i < trips, 0x110, i == 1 ? 3 : 2);
        add_test(0x140, trips < 300, 0x100, 4);
    }
    add(0x142, HL_RET, 0x15, 1);
}

static void an_outer_iteration_is_the_same_however_long_its_inner_loop_runs(void **state)
{
    add_nest();
    found all = loops_of_lines(NULL);
    assert_iteration(all, 0x100, 0, "T", 3);
    assert_int_equal(loop_at(all, 0x100)->instructions, 3 * 5);
    assert_int_equal(loop_at(all, 0x100)->inclusive, 3 * 5 + 2 * 333);
    assert_iteration(all, 0x110, 0, "T", 333);
    assert_ptr_equal(loop_at(all, 0x110)->parent, loop_at(all, 0x100));
    assert_int_equal(loop_at(all, 0x110)->trips.least, 3);
    assert_int_equal(loop_at(all, 0x110)->trips.most, 300);
    hl_loops_free(all.loops);
}

/* It holds the last two inner trips of the first outer one, and the first 64 of the last. */
static void a_window_that_starts_and_ends_in_a_nest_keeps_its_shape(void **state)
{
    add_nest();
    found all =
        loops_of_lines(&(hl_window){.skip = 2, .count = 2 + 1 + 30 + 1 + 64, .by_branch = true});
    assert_trips(all, 0x100, 1, 3);
    assert_trips(all, 0x110, 3, 2 + 30 + 64);
    hl_loops_free(all.loops);
}

static void a_gap_ends_the_entries_that_it_cuts(void **state)
{
    add_function_with_loop(10);
    lines.items[5].after_gap = true;
    found all = loops_of_lines(NULL);
    assert_trips(all, 0x108, 2, 10);
    assert_int_equal(all.list[0].trips.least, 4);
    hl_loops_free(all.loops);
}

/* The second `switch` lies in a case of the first, and both lead to the loop's test. */
static void two_switches_that_share_a_target_are_no_interpreter(void **state)
{
    add(0x10, HL_CALL, 0x100, 1);
    for (unsigned i = 1; i <= 30; i++) {
        add(0x108, HL_IJUMP, i % 2 ? 0x110 : 0x130, 3);
        if (i % 2)
            add(0x118, HL_IJUMP, i % 3 ? 0x120 : 0x130, 3);
        add_test(0x134, i < 30, 0x100, i % 2 && i % 3 ? 4 : 2);
    }
    add(0x136, HL_RET, 0x15, 1);
    found all = loops_of_lines(NULL);
    assert_int_equal(all.count, 1);
    assert_trips(all, 0x100, 1, 30);
    assert_int_equal(all.list[0].iterations.own.distinct, 3);
    hl_loops_free(all.loops);
}

/* Two of the four handlers go back to 0x104, and two skip that instruction. */
static void an_interpreter_whose_handlers_share_one_jump_is_one_loop(void **state)
{
    add(0x10, HL_CALL, 0x100, 1);
    for (unsigned i = 0; i < 40; i++) {
        uint64_t handler = 0x200 + i % 4 * 0x10;
        add(0x110, HL_IJUMP, handler, i ? 4 - (i - 1) % 4 / 2 : 5);
        add(handler + 8, HL_JUMP, 0x104 + i % 4 / 2 * 4, 3);
    }
    add(0x110, HL_IJUMP, 0x300, 3);
    add(0x300, HL_RET, 0x15, 1);
    found all = loops_of_lines(NULL);
    assert_int_equal(all.count, 1);
    assert_trips(all, all.list[0].head, 1, 41);
    hl_loops_free(all.loops);
}

/* Seventy tests in a row, which all go the same way in any one trip. */
static void a_loop_with_too_many_routes_to_number_is_still_counted(void **state)
{
    add(0x10, HL_CALL, 0x100, 1);
    for (unsigned i = 1; i <= 12; i++) {
        for (uint64_t pc = 0x100; pc < 0x100 + 70 * 4; pc += 4)
            add_test(pc, i % 3, pc + 4, 1);
        add_test(0x300, i < 12, 0x100, 1);
    }
    found all = loops_of_lines(NULL);
    assert_int_equal(all.list[0].iterations.own.distinct, 2);
    assert_iteration(all, 0x100, 0, "", 8);
    assert_iteration(all, 0x100, 1, "", 4);
    hl_loops_free(all.loops);
}

/* Each frame makes one trip on the way down. One that is lost is entered anew on the way up. */
static void a_stack_that_is_too_deep_loses_no_trip(void **state)
{
    const unsigned depth = HL_MAX_FRAMES + 1;
    for (unsigned i = 0; i < depth; i++) {
        add_test(0x104, false, 0, 1);
        add(0x110, HL_CALL, 0x100, 1);
    }
    for (unsigned i = 0; i < depth; i++) {
        add_test(0x104, true, 0x130, 1);
        add(0x130, HL_RET, 0x115, 1);
        add(0x120, HL_JUMP, 0x100, 4);
    }
    found all = loops_of_lines(NULL);
    assert_int_equal(loop_at(all, 0x100)->trips.total,
                     depth + depth - HL_OLDEST_FRAMES - HL_NEWEST_FRAMES - 1);
    hl_loops_free(all.loops);
}

static void every_trip_count_lies_in_its_bucket(void **state)
{
    for (unsigned bucket = 0; bucket < HL_TRIP_BUCKETS; bucket++) {
        assert_int_equal(hl_trips_bucket(hl_trips_bucket_end(bucket)), bucket);
        assert_int_equal(hl_trips_bucket(hl_trips_bucket_end(bucket) + 1),
                         (bucket + 1) % HL_TRIP_BUCKETS);
    }
    assert_int_equal(hl_trips_bucket_end(17), 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_and_last_trips_are_iterations_like_the_others),
        cmocka_unit_test(an_iteration_that_is_one_path_has_its_id),
        cmocka_unit_test(an_arm_above_the_header_is_no_loop),
        cmocka_unit_test(the_failing_test_at_the_top_is_no_trip),
        cmocka_unit_test(an_irreducible_loop_has_a_trip_for_each_header_that_runs),
        cmocka_unit_test(an_outer_iteration_is_the_same_however_long_its_inner_loop_runs),
        cmocka_unit_test(a_window_that_starts_and_ends_in_a_nest_keeps_its_shape),
        cmocka_unit_test(a_gap_ends_the_entries_that_it_cuts),
        cmocka_unit_test(two_switches_that_share_a_target_are_no_interpreter),
        cmocka_unit_test(an_interpreter_whose_handlers_share_one_jump_is_one_loop),
        cmocka_unit_test(a_loop_with_too_many_routes_to_number_is_still_counted),
        cmocka_unit_test(a_stack_that_is_too_deep_loses_no_trip),
        cmocka_unit_test(every_trip_count_lies_in_its_bucket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
