/* The fronts that rivals give under every filter, against the definition of a front. */
#include "common/array.h"
#include "sim/viewer/rivals.h"
#include "tests/support/unit.h"

enum {
    DESIGNS = 40,
    PARAMETERS = 4,
    FILTERS = 1 << PARAMETERS, /* each is a set of parameters that are held fixed */
};

static void note_where_beaten(void *context, size_t item, const uint64_t *sets, size_t count)
{
    bool(*beaten)[FILTERS] = context;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++)
            assert_true(i == j || (sets[i] & ~sets[j]));
        for (unsigned fixed = 0; fixed < FILTERS; fixed++)
            beaten[item][fixed] |= !(sets[i] & fixed);
    }
}

static bool beats(const hl_pareto_point *a, const hl_pareto_point *b, bool less_is_better)
{
    bool as_good = less_is_better ? a->score <= b->score : a->score >= b->score;
    bool equal = a->cost == b->cost && a->score == b->score;
    return a->cost <= b->cost && as_good && (!equal || a->item < b->item);
}

static bool are_alike(const uint32_t *values, size_t a, size_t b, unsigned fixed)
{
    for (size_t i = 0; i < PARAMETERS; i++)
        if (fixed >> i & 1 && values[a * PARAMETERS + i] != values[b * PARAMETERS + i])
            return false;
    return true;
}

static void a_design_is_beaten_just_where_a_like_design_beats_it(void **state)
{
    for (uint64_t round = 1; round <= 200; round++) {
        uint64_t seed = round;
        hl_pareto_point points[DESIGNS];
        uint32_t values[DESIGNS * PARAMETERS];
        size_t count = random_below(&seed, DESIGNS + 1);
        for (size_t i = 0; i < HL_LENGTH(values); i++)
            values[i] = (uint32_t)random_below(&seed, 3);
        for (size_t i = 0; i < count; i++)
            points[i] = (hl_pareto_point){.cost = (double)random_below(&seed, 8),
                                          .score = (double)random_below(&seed, 8),
                                          .item = i};
        bool beaten[DESIGNS][FILTERS] = {0};
        hl_rivals_query query = {values, PARAMETERS, round % 2, note_where_beaten, beaten};
        hl_error err;
        assert_ok(hl_rivals_find(points, count, &query, &err));
        for (unsigned fixed = 0; fixed < FILTERS; fixed++)
            for (const hl_pareto_point *point = points; point < points + count; point++) {
                bool expected = false;
                for (const hl_pareto_point *other = points; other < points + count; other++)
                    expected |= are_alike(values, point->item, other->item, fixed) &&
                                beats(other, point, round % 2);
                assert_int_equal(beaten[point->item][fixed], expected);
            }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_design_is_beaten_just_where_a_like_design_beats_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
