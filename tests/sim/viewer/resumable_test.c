/* A long call that runs in turns. */
#include "sim/viewer/resumable.h"

#include "tests/support/unit.h"

static int steps, wanted;

/* Goes on until `wanted` is set, however long a turn is. Fails if that is negative. */
static hl_status count(void **out, hl_viewer_input *input, hl_resumable *self, hl_error *err)
{
    for (; !wanted; steps++)
        hl_resumable_progress(self, steps ? 0.25 : 0.5);
    *out = &steps;
    return wanted > 0 ? HL_OK : hl_fail(err, "it broke");
}

static void keep(void *made)
{
}

static void a_call_pauses_between_turns_and_can_be_tried_again(void **state)
{
    static const hl_resumable_kind kind = {HL_RESUMABLE_CACHE, count, keep};
    hl_viewer_input input = {0};
    json_t *parameters = json_pack("{ss}", "turn", "0");
    hl_api_request request = {.input = &input, .parameters = parameters};
    hl_error err;
    void *made;
    double done;
    for (int turn = 0; turn < 2; turn++) {
        assert_int_equal(hl_resumable_run(&kind, &request, &made, &done, &err), HL_OK);
        assert_null(made);
        assert_true(done == 0.5);
    }
    int paused_at = steps;
    wanted = -1;
    assert_int_not_equal(hl_resumable_run(&kind, &request, &made, &done, &err), HL_OK);
    assert_string_equal(err.message, "it broke");
    assert_int_equal(steps, paused_at + 1);

    wanted = 1;
    assert_int_equal(hl_resumable_run(&kind, &request, &made, &done, &err), HL_OK);
    assert_ptr_equal(made, &steps);
    wanted = -1;
    assert_int_equal(hl_resumable_run(&kind, &request, &made, &done, &err), HL_OK);
    json_decref(parameters);
    hl_viewer_input_close(&input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_pauses_between_turns_and_can_be_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
