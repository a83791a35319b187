/* Pareto fronts, against their definition. */
#include "sim/study/pareto.h"
#include "tests/support/unit.h"

static bool beats(const hl_pareto_point *a, const hl_pareto_point *b, bool less_is_better)
{
    bool as_good = less_is_better ? a->score <= b->score : a->score >= b->score;
    bool equal = a->cost == b->cost && a->score == b->score;
    return a->series == b->series && a->cost <= b->cost && as_good && (!equal || a->item < b->item);
}

static void the_front_is_what_nothing_in_its_series_beats(void **state)
{
    for (uint64_t round = 1; round <= 200; round++) {
        uint64_t seed = round;
        hl_pareto_point points[40];
        size_t count = random_below(&seed, 41);
        for (size_t i = 0; i < count; i++)
            points[i] = (hl_pareto_point){.series = random_below(&seed, 3),
                                          .cost = (double)random_below(&seed, 8),
                                          .score = (double)random_below(&seed, 8) / 8.0,
                                          .item = i};
        hl_pareto_find_front(points, count, round % 2);
        for (size_t i = 0; i < count; i++) {
            bool beaten = false;
            for (size_t j = 0; j < count; j++)
                beaten |= beats(&points[j], &points[i], round % 2);
            assert_int_equal(points[i].on_front, !beaten);
            assert_true(!i || points[i - 1].series < points[i].series ||
                        points[i - 1].cost <= points[i].cost);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_front_is_what_nothing_in_its_series_beats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
