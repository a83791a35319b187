/* Drops and cycles, worked out from the pipeline: a latch in cycle c can be taken in c + 4. */
#include "models/detector/queue.h"

#include "tests/support/configs.h"

static hl_queue *queue_with(const char *settings)
{
    hl_config config = config_with(settings);
    hl_queue *queue;
    hl_error err;
    assert_ok(hl_queue_create(&queue, &config, &err));
    return queue;
}

static unsigned drops(hl_queue *queue, uint64_t first, uint64_t last, uint64_t step)
{
    unsigned dropped = 0;
    for (uint64_t cycle = first; cycle <= last; cycle += step)
        dropped += !hl_queue_offer(queue, cycle);
    return dropped;
}

static void a_table_that_keeps_pace_needs_only_two_places(void **state)
{
    hl_queue *queue = queue_with("queue_depth=2");
    assert_int_equal(drops(queue, 1, 100, 1), 0);
    assert_int_equal(hl_queue_last_cycle(queue, 100), 106);
    hl_queue_free(queue);

    queue = queue_with("queue_depth=1,update_cycles=4");
    assert_int_equal(drops(queue, 4, 400, 4), 0);
    hl_queue_free(queue);
}

/* The table takes paths in cycles 5, 9 ... 401, and 3 more wait when the last is written. */
static void a_slow_table_drops_what_it_cannot_take(void **state)
{
    hl_queue *queue = queue_with("queue_depth=3,update_cycles=4");
    assert_int_equal(drops(queue, 1, 400, 1), 400 - 100 - 3);
    assert_int_equal(hl_queue_last_cycle(queue, 400), 413 + 3);
    hl_queue_free(queue);
}

/*
 * 16 sets halve in 20 cycles. Of the 20 paths that come meanwhile, 4 find room beside the next 2.
 */
static void a_halving_drops_what_overflows_the_queue(void **state)
{
    hl_queue *queue = queue_with("entries=64,queue_depth=6");
    assert_true(hl_queue_offer(queue, 1));
    hl_queue_stall(queue, 1);
    assert_false(hl_queue_keeps_up(queue));
    assert_int_equal(drops(queue, 2, 100, 1), 20 - 4);
    assert_int_equal(drops(queue, 200, 200, 1), 0);
    assert_true(hl_queue_keeps_up(queue));
    hl_queue_free(queue);
}

/* Four paths are written in cycle 3. The first is taken in cycle 5, and its place is free in 6. */
static void paths_that_come_together_leave_one_by_one(void **state)
{
    hl_queue *queue = queue_with("retire_width=4,queue_depth=3");
    for (int lane = 0; lane < 4; lane++)
        assert_int_equal(hl_queue_offer(queue, 1), lane < 3);
    assert_false(hl_queue_offer(queue, 3));
    assert_true(hl_queue_offer(queue, 4));
    assert_false(hl_queue_offer(queue, 4));
    assert_int_equal(hl_queue_last_cycle(queue, 4), 8 + 2);
    hl_queue_free(queue);
}

static void halvings_by_the_last_path_are_waited_for(void **state)
{
    hl_queue *queue = queue_with("entries=64");
    assert_int_equal(hl_queue_last_cycle(queue, 0), 0);
    assert_true(hl_queue_offer(queue, 10));
    hl_queue_stall(queue, 2);
    assert_int_equal(hl_queue_last_cycle(queue, 10), 16 + 2 * 20);
    hl_queue_free(queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_that_keeps_pace_needs_only_two_places),
        cmocka_unit_test(a_slow_table_drops_what_it_cannot_take),
        cmocka_unit_test(a_halving_drops_what_overflows_the_queue),
        cmocka_unit_test(paths_that_come_together_leave_one_by_one),
        cmocka_unit_test(halvings_by_the_last_path_are_waited_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
