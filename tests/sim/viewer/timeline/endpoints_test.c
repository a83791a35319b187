/* The timeline's endpoints, asked as the page asks them. */
#include <stdlib.h>

#include "sim/viewer/endpoints.h"
#include "tests/support/configs.h"
#include "tests/support/traces.h"

static const char *const endpoints[] = {"outline",     "timeline",    "history",
                                        "range_paths", "range_loops", "range_calls"};

static void open_trace(hl_viewer *viewer, const char *trace)
{
    static const char *paths[2];
    paths[0] = trace;
    hl_config config = config_with("entries=16");
    hl_error err;
    assert_ok(hl_viewer_open(viewer, paths, &config, &err));
}

/* Takes over the parameters. */
static hl_status try(hl_viewer *viewer, const char *endpoint, json_t *parameters, json_t **answer,
                     hl_error *err)
{
    hl_status status = hl_viewer_ask(viewer, endpoint, parameters, answer, err);
    json_decref(parameters);
    return status;
}

static json_t *ask(hl_viewer *viewer, const char *endpoint, json_t *parameters)
{
    json_t *answer;
    hl_error err;
    assert_ok(try(viewer, endpoint, parameters, &answer, &err));
    return answer;
}

static json_int_t number_at(const json_t *object, const char *key)
{
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

static const char *long_loop(size_t iterations)
{
    trace_lines lines = {0};
    for (size_t i = 0; i < iterations; i++)
        add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 4);
    const char *trace = trace_of_lines(&lines);
    free(lines.items);
    return trace;
}

static void jobs_that_take_turns_end_with_their_own_answers(void **state)
{
    static const char *const starts[] = {"0", "400"};
    hl_viewer viewer;
    open_trace(&viewer, long_loop(1500000));
    json_t *answers[2] = {0};
    int turn = 0;
    for (; !answers[0] || !answers[1]; turn++) {
        for (size_t i = 0; i < 2; i++) {
            if (answers[i])
                continue;
            json_t *answer =
                ask(&viewer, "range_paths",
                    json_pack("{ss so}", "from", starts[i], "turn", json_sprintf("%d", turn)));
            answers[i] = json_object_get(answer, "progress") ? NULL : json_incref(answer);
            json_decref(answer);
        }
    }
    assert_in_range(turn, 2, 4);
    assert_int_equal(number_at(answers[0], "path_executions"), 1500000 - 1);
    assert_int_equal(number_at(answers[1], "path_executions"), 1500000 - 100 - 1);
    json_decref(answers[0]);
    json_decref(answers[1]);
    json_decref(ask(&viewer, "history", json_pack("{ss}", "turn", "0"))); /* left unfinished */
    hl_viewer_close(&viewer);
}

/* The overview has bins of 64 instructions, so the second picture is read afresh. */
static void pictures_of_a_steady_loop_are_full_at_every_zoom(void **state)
{
    static const char *const ends[] = {"1524288", "1020000"};
    hl_viewer viewer;
    open_trace(&viewer, long_loop(500000));
    for (size_t i = 0; i < HL_LENGTH(ends); i++) {
        json_t *chart =
            ask(&viewer, "timeline", json_pack("{ss ss}", "from", "1000000", "to", ends[i]));
        const json_t *cells = json_object_get(chart, "cells");
        assert_int_equal(number_at(chart, "step"), i ? 32 : 1024);
        assert_int_equal(json_array_size(cells), number_at(chart, "columns"));
        for (size_t column = 0; column < json_array_size(cells); column++) {
            int step = (int)number_at(chart, "step");
            json_t *expected = json_pack("[iiiiii]", (int)column, 1, 1, step, 0, step);
            assert_true(json_equal(json_array_get(cells, column), expected));
            json_decref(expected);
        }
        json_decref(chart);
    }
    hl_viewer_close(&viewer);
}

static void a_thread_that_is_absent_from_a_range_has_done_nothing(void **state)
{
    hl_viewer viewer;
    open_trace(&viewer, trace_of_text("1 0x120 taken 0x100 5\n2 0x120 taken 0x100 5\n"));
    json_t *answer = ask(&viewer, "range_paths", json_pack("{ss ss}", "to", "5", "thread", "2"));
    assert_int_equal(number_at(answer, "instructions"), 0);
    json_decref(answer);
    hl_viewer_close(&viewer);
}

static void a_trace_without_branches_has_every_answer(void **state)
{
    hl_viewer viewer;
    open_trace(&viewer, trace_of_lines(&(trace_lines){0}));
    for (size_t i = 0; i < HL_LENGTH(endpoints); i++) {
        json_t *answer = ask(&viewer, endpoints[i], json_object());
        assert_true(json_is_object(answer));
        json_decref(answer);
    }
    hl_viewer_close(&viewer);
}

static void a_legends_shares_are_of_the_range_at_every_zoom(void **state)
{
    /* Thread 1 loops up to instruction 400,000, and then thread 2 up to 800,000. */
    trace_lines lines = {0};
    for (uint32_t i = 0; i < 200000; i++)
        add_line(&lines, 1 + i / 100000, i < 100000 ? 0x120 : 0x220, HL_TAKEN,
                 i < 100000 ? 0x100 : 0x200, 4);
    hl_viewer viewer;
    open_trace(&viewer, trace_of_lines(&lines));
    free(lines.items);
    /* Listed as branches, binned afresh, and summed from the overview's bins. */
    static const int quarters[] = {101, 4099, 100003};
    for (size_t i = 0; i < HL_LENGTH(quarters); i++) {
        int quarter = quarters[i], heavier, lighter;
        json_t *chart = ask(&viewer, "timeline",
                            json_pack("{so so}", "from", json_sprintf("%d", 400000 - 3 * quarter),
                                      "to", json_sprintf("%d", 400000 + quarter)));
        double first, second, other, rest;
        assert_int_equal(json_unpack(chart, "{s{s[[iF][iF]!] sF sF}}", "shares", "named", &heavier,
                                     &first, &lighter, &second, "other", &other, "rest", &rest),
                         0);
        /* Thread 2's first 4 instructions are in no path. */
        double in_no_path = 1.0 / quarter;
        assert_float_equal(first, 0.75, 1e-7);
        assert_float_equal(second, 0.25 - in_no_path, 1e-7);
        assert_float_equal(rest, in_no_path, 1e-7);
        assert_true(other == 0);
        json_decref(chart);
    }
    hl_viewer_close(&viewer);
}

static void requests_that_make_no_sense_are_refused(void **state)
{
    hl_viewer viewer;
    open_trace(&viewer, long_loop(10));
    json_t *answer;
    hl_error err;
    for (size_t i = 1; i < HL_LENGTH(endpoints); i++) {
        assert_fails(try(&viewer, endpoints[i], json_pack("{ss}", "from", "40"), &answer, &err),
                     "past the end");
        assert_fails(try(&viewer, endpoints[i], json_pack("{ss}", "to", "0"), &answer, &err),
                     "must start before");
        assert_fails(try(&viewer, endpoints[i], json_pack("{ss}", "loop", "main"), &answer, &err),
                     "loop: 'main'");
    }
    assert_fails(try(&viewer, "states", json_object(), &answer, &err), "without --sync");
    hl_viewer_close(&viewer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_that_take_turns_end_with_their_own_answers),
        cmocka_unit_test(pictures_of_a_steady_loop_are_full_at_every_zoom),
        cmocka_unit_test(a_thread_that_is_absent_from_a_range_has_done_nothing),
        cmocka_unit_test(a_trace_without_branches_has_every_answer),
        cmocka_unit_test(a_legends_shares_are_of_the_range_at_every_zoom),
        cmocka_unit_test(requests_that_make_no_sense_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
