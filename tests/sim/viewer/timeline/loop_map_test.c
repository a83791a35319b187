/* Which loop each path is given to. */
#include "sim/viewer/timeline/loop_map.h"

#include <stdlib.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"

/*
 * Takes back edges to these heads, ten times over. Each path then has the loop of its first head.
 */
static void assert_loops(const uint64_t *heads, const uint64_t *loops, size_t count)
{
    trace_lines lines = {0};
    for (size_t i = 0; i <= 10 * count; i++)
        add_line(&lines, 1, 0x900 + i % count, HL_TAKEN, heads[i % count], 1);
    hl_profile *profile = profile_of_trace(trace_of_lines(&lines), NULL);
    hl_loop_map map = {0};
    hl_error err;
    assert_ok(hl_loop_map_learn(&map, profile, &err));
    size_t distinct;
    const hl_path *paths = hl_profile_paths(profile, &distinct);
    assert_int_equal(distinct, count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(hl_loop_map_find(&map, profile, &paths[i]), loops[i]);
    hl_loop_map_free(&map);
    hl_profile_free(profile);
    free(lines.items);
}

static void all_parts_of_an_iteration_belong_to_its_lowest_head(void **state)
{
    assert_loops((uint64_t[]){0x100, 0x120, 0x140}, (uint64_t[]){0x100, 0x100, 0x100}, 3);
}

static void an_inner_loop_keeps_its_iterations_but_not_the_ways_in_and_out(void **state)
{
    assert_loops((uint64_t[]){0x100, 0x200, 0x200}, (uint64_t[]){0x100, 0x200, 0x100}, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_parts_of_an_iteration_belong_to_its_lowest_head),
        cmocka_unit_test(an_inner_loop_keeps_its_iterations_but_not_the_ways_in_and_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
