/* What the roster makes of the kernel's figures for a thread. */
#include "traces/interpose/roster.h"

#include "tests/support/unit.h"

static hl_event add(hl_roster *roster, uint64_t time, hl_event_kind kind, uint64_t running,
                    uint64_t ready)
{
    hl_event event = {.time = time, .thread = 1, .kind = kind, .value = running, .extra = ready};
    assert_true(hl_roster_add(roster, &event));
    return event;
}

static void samples_count_from_the_first_and_never_go_back(void **state)
{
    hl_roster roster = {0};
    add(&roster, 0, HL_EVENT_START, 0, 0);
    assert_int_equal(add(&roster, 10, HL_EVENT_SAMPLE, 500, 40).value, 0);
    assert_int_equal(add(&roster, 20, HL_EVENT_SAMPLE, 507, 41).value, 7);
    hl_event stale = add(&roster, 30, HL_EVENT_SAMPLE, 503, 44);
    assert_int_equal(stale.value, 7);
    assert_int_equal(stale.extra, 4);
    hl_roster_free(&roster);
}

/* Or else the wait that it told of would count as time blocked unseen, in a raw futex. */
static void a_thread_that_leaves_a_wait_has_run_before_any_sample_says_so(void **state)
{
    hl_roster roster = {0};
    add(&roster, 0, HL_EVENT_START, 0, 0);
    add(&roster, 10, HL_EVENT_SAMPLE, 5, 0);
    add(&roster, 900, HL_EVENT_SAMPLE, 5, 0);
    assert_int_equal(roster.members.items[0].last_ran, 10);
    add(&roster, 950, HL_EVENT_RESUME, 0, 0);
    add(&roster, 960, HL_EVENT_SAMPLE, 5, 0);
    assert_int_equal(roster.members.items[0].last_ran, 950);
    hl_roster_free(&roster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_count_from_the_first_and_never_go_back),
        cmocka_unit_test(a_thread_that_leaves_a_wait_has_run_before_any_sample_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
