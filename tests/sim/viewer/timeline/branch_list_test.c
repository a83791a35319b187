/* Which path each single branch is given to. */
#include "sim/viewer/timeline/branch_list.h"

#include <stdlib.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"

static const char *const example = "1 0x120 taken 0x100 1\n"  /* 1: opens the outer path */
                                   "1 0x108 call  0x500 2\n"  /* 3 */
                                   "1 0x510 taken 0x500 2\n"  /* 5: opens the inner one */
                                   "1 0x510 taken 0x500 2\n"  /* 7: path 0 */
                                   "1 0x514 ret   0x10d 3\n"  /* 10 */
                                   "1 0x120 taken 0x100 4\n"  /* 14: path 1 */
                                   "1 0x104 taken 0x900 1\n"; /* 15: never finished */

static hl_branch_list listed_of(const char *trace, uint64_t from, uint64_t to)
{
    hl_branch_list listed;
    hl_error err;
    assert_ok(hl_branch_list_read(&listed, trace, from, to, &err));
    return listed;
}

static void a_call_belongs_to_the_callers_path_and_the_callee_does_not(void **state)
{
    const uint64_t times[] = {1, 3, 5, 7, 10, 14, 15};
    const uint32_t paths[] = {HL_NO_PATH, 1, HL_NO_PATH, 0, HL_NO_PATH, 1, HL_NO_PATH};
    hl_branch_list listed = listed_of(trace_of_text(example), 0, 15);
    assert_int_equal(listed.branches.count, HL_LENGTH(times));
    for (size_t i = 0; i < HL_LENGTH(times); i++) {
        assert_int_equal(listed.branches.items[i].time, times[i]);
        assert_int_equal(listed.branches.items[i].path, paths[i]);
    }
    hl_branch_list_free(&listed);
}

static void a_path_that_reaches_past_both_ends_is_known(void **state)
{
    hl_branch_list listed = listed_of(trace_of_text(example), 1, 4);
    assert_int_equal(listed.branches.count, 2);
    assert_int_equal(listed.branches.items[0].branch.pc, 0x108);
    assert_int_equal(listed.branches.items[0].path, 1);
    assert_int_equal(listed.branches.items[1].time, 5);
    hl_branch_list_free(&listed);
}

static void the_branches_of_each_path_add_up_to_its_instructions(void **state)
{
    for (uint64_t seed = 1; seed <= test_rounds(10, 200); seed++) {
        trace_lines lines = random_lines(seed, 5000, 3);
        hl_branch_list listed = listed_of(trace_of_lines(&lines), 0, UINT32_MAX);
        assert_int_equal(listed.branches.count, lines.count);
        size_t count;
        const hl_path *paths = hl_profile_paths(listed.profile, &count);
        uint64_t *sums = calloc(count, sizeof *sums);
        for (size_t i = 0; i < lines.count; i++)
            if (listed.branches.items[i].path != HL_NO_PATH)
                sums[listed.branches.items[i].path] += lines.items[i].branch.insns;
        for (size_t i = 0; i < count; i++)
            assert_int_equal(sums[i], paths[i].instructions);
        free(sums);
        hl_branch_list_free(&listed);
        free(lines.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_belongs_to_the_callers_path_and_the_callee_does_not),
        cmocka_unit_test(a_path_that_reaches_past_both_ends_is_known),
        cmocka_unit_test(the_branches_of_each_path_add_up_to_its_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
