/* Picks that are found ahead, against the scaler as it tries one path after another. */
#include "models/detector/picks.h"

#include "tests/support/unit.h"

static void compare(hl_scaler *scaler, size_t most)
{
    hl_picks picks;
    hl_picks_find(&picks, scaler, most);
    assert_true(picks.paths <= most && (picks.paths || !most));
    hl_scaler ahead = *scaler;
    size_t block = picks.first;
    for (size_t path = 0; path < picks.paths; path++) {
        uint64_t random;
        if (!hl_scaler_try(scaler, 1, &random))
            continue;
        assert_int_equal(hl_picks_path(&picks, block), path);
        assert_int_equal(hl_scaler_policy_random(hl_picks_random(&picks, block++)), random);
    }
    assert_int_equal(block, picks.end);
    hl_picks_advance(&picks, &ahead, picks.paths);
    assert_int_equal(ahead.tries, scaler->tries);
    assert_int_equal(ahead.random, scaler->random);
}

static void picks_are_the_tries_that_give_a_step(void **state)
{
    uint64_t seed = 1;
    hl_scaler scaler = {.random = hl_random_constant(7)};
    while (scaler.scale < 7) {
        for (int i = 0; i < 200; i++)
            compare(&scaler,
                    random_below(&seed, i % 50 ? 100 : 2 * HL_MOST_BLOCKS << scaler.scale));
        hl_scaler_rescale(&scaler, 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(picks_are_the_tries_that_give_a_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
