/* What the table makes of the kernel's figures for a thread. */
#include "traces/interpose/thread_table.h"

#include "tests/support/unit.h"

static hl_event add(hl_thread_table *table, uint64_t time, hl_event_kind kind, uint64_t running,
                    uint64_t ready)
{
    hl_event event = {.time = time, .thread = 1, .kind = kind, .value = running, .extra = ready};
    assert_true(hl_thread_table_add(table, &event));
    return event;
}

static void samples_count_from_the_first_and_never_go_back(void **state)
{
    hl_thread_table table = {0};
    add(&table, 0, HL_EVENT_START, 0, 0);
    assert_int_equal(add(&table, 10, HL_EVENT_SAMPLE, 500, 40).value, 0);
    assert_int_equal(add(&table, 20, HL_EVENT_SAMPLE, 507, 41).value, 7);
    hl_event stale = add(&table, 30, HL_EVENT_SAMPLE, 503, 44);
    assert_int_equal(stale.value, 7);
    assert_int_equal(stale.extra, 4);
    hl_thread_table_free(&table);
}

/* Or else the wait that it told of would count as time blocked unseen, in a raw futex. */
static void a_thread_that_leaves_a_wait_has_run_before_any_sample_says_so(void **state)
{
    hl_thread_table table = {0};
    add(&table, 0, HL_EVENT_START, 0, 0);
    add(&table, 10, HL_EVENT_SAMPLE, 5, 0);
    add(&table, 900, HL_EVENT_SAMPLE, 5, 0);
    assert_int_equal(table.entries.items[0].last_ran, 10);
    add(&table, 950, HL_EVENT_RESUME, 0, 0);
    add(&table, 960, HL_EVENT_SAMPLE, 5, 0);
    assert_int_equal(table.entries.items[0].last_ran, 950);
    hl_thread_table_free(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_count_from_the_first_and_never_go_back),
        cmocka_unit_test(a_thread_that_leaves_a_wait_has_run_before_any_sample_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
