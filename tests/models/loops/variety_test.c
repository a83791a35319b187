/* Counts of iterations: exact while they fit, and estimates that keep the commonest after that. */
#include "models/loops/variety.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/unit.h"

static void entropy_and_ranks_are_those_of_the_counts(void **state)
{
    hl_variety_counter counter = {0};
    const uint64_t counts[] = {1, 4, 1, 2};
    for (uint64_t i = 0; i < 4; i++)
        assert_true(hl_variety_count(&counter, i, counts[i]));
    hl_variety variety = hl_variety_of(&counter);
    assert_true(fabs(variety.entropy - 1.75) < 1e-12);
    assert_int_equal(variety.commonest[0].key, 1);
    assert_int_equal(hl_variety_top(&variety, 2), 6);
    assert_int_equal(hl_variety_top(&variety, HL_COMMONEST), 8);
    free(counter.counts.slots);
}

static void thousands_of_iterations_are_counted_exactly(void **state)
{
    hl_variety_counter counter = {0};
    for (uint64_t i = 0; i < 3 * 4096; i++)
        assert_true(hl_variety_count(&counter, hl_hash(1, i % 4096), 1));
    hl_variety variety = hl_variety_of(&counter);
    assert_false(variety.is_estimate);
    assert_int_equal(variety.distinct, 4096);
    assert_true(fabs(variety.entropy - 12) < 1e-9);
    free(counter.counts.slots);
}

/* Half of the later trips take one route, and all others a route of their own. */
static void past_the_cap_a_common_iteration_that_comes_late_is_still_found(void **state)
{
    hl_variety_counter counter = {0};
    for (uint64_t i = 1; i <= 400000; i++)
        assert_true(hl_variety_count(&counter, i > 200000 && i % 2 ? 0 : hl_hash(1, i), 1));
    hl_variety variety = hl_variety_of(&counter);
    assert_true(variety.is_estimate);
    assert_int_equal(counter.counts.size, HL_CAPPED_TABLE_SLOTS);
    assert_int_equal(variety.commonest[0].key, 0);
    assert_in_range(variety.commonest[0].value, 99990, 100000);
    assert_true(fabs(variety.entropy - (0.25 * 2 + 0.75 * log2(400000))) < 0.01);
    free(counter.counts.slots);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entropy_and_ranks_are_those_of_the_counts),
        cmocka_unit_test(thousands_of_iterations_are_counted_exactly),
        cmocka_unit_test(past_the_cap_a_common_iteration_that_comes_late_is_still_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
