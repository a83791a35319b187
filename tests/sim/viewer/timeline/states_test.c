/* Pictures of a run that is made by hand. */
#include "sim/viewer/timeline/states.h"

#include "tests/sim/threads/runs.h"

/* Thread 2 lives from 4 to 64, and waits from 12 to 44 for a lock that thread 1 gives up at 40. */
static const char *const hand_over = "0 1 start\n"
                                     "2 1 acquire mutex 0xa\n"
                                     "4 2 start 1\n"
                                     "12 2 wait mutex 0xa\n"
                                     "40 1 release mutex 0xa\n"
                                     "44 2 resume mutex 0xa\n"
                                     "44 2 acquire mutex 0xa\n"
                                     "64 2 end\n"
                                     "64 1 end\n";

static void assert_picture(const char *events, hl_states_options request, const char *member,
                           const char *expected)
{
    hl_thread_run *run = run_of(events);
    json_t *chart;
    hl_error err;
    assert_ok(hl_chart_states(run, &request, &chart, &err));
    char *text = json_dumps(json_object_get(chart, member), JSON_COMPACT | JSON_ENCODE_ANY);
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
    json_decref(chart);
    hl_thread_run_free(run);
}

/* Running is key 0, and waiting for a lock key 3. */
static void columns_share_out_a_threads_life_and_join_where_alike(void **state)
{
    assert_picture(
        hand_over, (hl_states_options){{0, 8, 8}, .most_arrows = 9}, "cells",
        "[[0,8,1,8,0,8],"
        "[0,1,2,4,0,4],[1,1,2,8,0,4,3,4],[2,3,2,8,3,8],[5,1,2,8,0,4,3,4],[6,2,2,8,0,8]]");
}

static void few_waits_are_listed_whole(void **state)
{
    hl_states_options request = {
        {32, 4, 4}, (bool[]){false, true}, .most_waits = 1, .most_arrows = 9};
    assert_picture(hand_over, request, "spans", "[[44,32,2,3,0],[48,4,2,0,-1]]");
}

/* Of 20 ms, it runs for 5 and is ready for 3. Those states are keys 0, 1 and 2. */
static void time_between_waits_is_divided_as_the_samples_say(void **state)
{
    const char *events =
        "0 1 start\n20000000 1 sample value=5000000 extra=3000000\n20000000 1 end\n";
    hl_states_options request = {{0, 1 << 25, 1}, .most_waits = 9, .most_arrows = 9};
    assert_picture(events, request, "spans", "[[20000000,20000000,1,0,-1,1,3000000,2,12000000]]");
    request.most_waits = 0;
    assert_picture(events, request, "cells", "[[0,1,1,20000000,0,5000000,1,3000000,2,12000000]]");
}

static void a_filter_on_code_hides_all_else(void **state)
{
    hl_states_options request = {{0, 32, 2}, (bool[]){false, true}, {"elsewhere"}, 0, 9};
    assert_picture(hand_over, request, "cells", "[[0,1,2,28],[1,1,2,32]]");
}

static void a_hand_over_is_an_arrow_from_the_release_to_the_resumption(void **state)
{
    hl_thread_run *run = run_of(hand_over);
    json_t *chart;
    hl_error err;
    assert_ok(
        hl_chart_states(run, &(hl_states_options){{0, 8, 8}, .most_arrows = 9}, &chart, &err));
    int start, end, from, to, key;
    assert_int_equal(json_unpack(chart, "{s[[iiiii]!]}", "arrows", &start, &end, &from, &to, &key),
                     0);
    assert_memory_equal(((int[]){start, end, from, to, key}),
                        ((int[]){40, 44, 1, 2, HL_STATE_LOCK}), 5 * sizeof(int));
    json_decref(chart);
    hl_thread_run_free(run);
    assert_picture(hand_over, (hl_states_options){{48, 8, 2}, .most_arrows = 9}, "arrows", "[]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_share_out_a_threads_life_and_join_where_alike),
        cmocka_unit_test(few_waits_are_listed_whole),
        cmocka_unit_test(time_between_waits_is_divided_as_the_samples_say),
        cmocka_unit_test(a_filter_on_code_hides_all_else),
        cmocka_unit_test(a_hand_over_is_an_arrow_from_the_release_to_the_resumption),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
