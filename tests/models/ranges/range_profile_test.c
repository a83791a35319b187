/* Ranges and taken branches, from traces and from entries. */
#include "models/ranges/range_profile.h"

#include <stdlib.h>

#include "models/ranges/range_counter.h"
#include "models/ranges/table_ranges.h"
#include "tests/support/traces.h"
#include "tests/support/unit.h"

static hl_range_profile count_trace(const char *path)
{
    hl_error err;
    hl_reader *reader;
    hl_batch batch;
    hl_range_profile profile = {0};
    hl_range_counter counter = {.profile = &profile};
    assert_ok(hl_reader_open(&reader, path, NULL, &err));
    while (hl_reader_next(reader, &batch, &err) == HL_OK)
        assert_ok(hl_range_counter_add(&counter, &batch, &err));
    assert_ok(hl_range_counter_finish(&counter, &err));
    hl_range_counter_free(&counter);
    hl_reader_close(reader);
    return profile;
}

static uint64_t range_count(const hl_module_ranges *module, hl_counted_range wanted)
{
    for (size_t i = 0; i < module->ranges.count; i++) {
        const hl_counted_range *each = &module->ranges.items[i];
        if (each->first == wanted.first && each->last == wanted.last &&
            each->after_return == wanted.after_return && each->stops_short == wanted.stops_short)
            return each->count;
    }
    return 0;
}

static uint64_t branch_count(const hl_module_ranges *module, uint64_t from, uint64_t to,
                             hl_kind kind)
{
    for (size_t i = 0; i < module->branches.count; i++) {
        const hl_taken_branch *each = &module->branches.items[i];
        if (each->from == from && each->to == to && each->kind == kind)
            return each->count;
    }
    return 0;
}

#define assert_range(module, count, ...)                                                           \
    assert_int_equal(range_count(module, (hl_counted_range){__VA_ARGS__}), count)

static void a_range_runs_from_a_target_to_the_next_taken_branch(void **state)
{
    hl_range_profile profile = count_trace(trace_of_text("1 0x120 taken     0x100 1\n"
                                                         "1 0x104 not-taken 0x106 2\n"
                                                         "1 0x108 call      0x500 2\n"
                                                         "2 0x700 jump      0x710 1\n"
                                                         "1 0x514 ret       0x10d 2\n"
                                                         "1 0x110 trap      0x900 1\n"
                                                         "1 0x904 trap-ret  0x110 2\n"
                                                         "1 0x120 taken     0x100 3\n"));
    const hl_module_ranges *code = profile.items;
    assert_range(code, 1, 0x100, 0x108);
    assert_range(code, 1, 0x500, 0x514);
    assert_range(code, 1, 0x10d, 0x110, .after_return = true, .stops_short = true);
    assert_range(code, 1, 0x900, 0x904);
    assert_range(code, 1, 0x110, 0x120);
    assert_int_equal(code->ranges.count, 7); /* and each thread's first branch, by itself */
    assert_int_equal(branch_count(code, 0x120, 0x100, HL_TAKEN), 2);
    assert_int_equal(code->branches.count, 6);
    hl_range_profile_free(&profile);
}

static hl_range_profile count_naively(const trace_lines *lines)
{
    enum {
        THREADS = 8
    };
    hl_range_profile profile = {0};
    hl_counted_range open[THREADS] = {0};
    for (const trace_line *line = lines->items; line < lines->items + lines->count; line++) {
        const hl_branch *branch = &line->branch;
        hl_counted_range *range = &open[line->thread];
        for (size_t i = 0; line->after_gap && i < THREADS; i++)
            open[i].count = 0;
        if (!range->count)
            *range = (hl_counted_range){.first = branch->pc, .count = 1};
        if (branch->kind == HL_NOT_TAKEN)
            continue;
        range->last = branch->pc;
        range->stops_short = branch->kind == HL_TRAP;
        assert_true(hl_range_profile_add_range(&profile, NULL, 0, *range));
        assert_true(hl_range_profile_add_branch(
            &profile, NULL, 0, (hl_taken_branch){branch->pc, branch->next, 1, branch->kind}));
        *range = (hl_counted_range){branch->next, 0, 1, branch->kind == HL_RET};
    }
    return profile;
}

static void counting_runs_equals_counting_each_branch(void **state)
{
    for (unsigned seed = 1; seed <= test_rounds(3, 30); seed++) {
        trace_lines lines = random_lines(seed, 20000, 3);
        for (size_t i = 1000; i < lines.count; i += 1000)
            lines.items[i].after_gap = true;
        hl_range_profile found = count_trace(trace_of_lines(&lines)), naive = count_naively(&lines);
        assert_true(naive.items->ranges.count > 20);
        assert_int_equal(found.items->ranges.count, naive.items->ranges.count);
        assert_int_equal(found.items->branches.count, naive.items->branches.count);
        for (size_t i = 0; i < naive.items->ranges.count; i++) {
            hl_counted_range range = naive.items->ranges.items[i];
            assert_int_equal(range_count(found.items, range), range.count);
        }
        for (size_t i = 0; i < naive.items->branches.count; i++) {
            hl_taken_branch taken = naive.items->branches.items[i];
            assert_int_equal(branch_count(found.items, taken.from, taken.to, taken.kind),
                             taken.count);
        }
        hl_range_profile_free(&found);
        hl_range_profile_free(&naive);
        free(lines.items);
    }
}

static void a_file_adds_up_wherever_it_lay_and_whatever_lay_there_before(void **state)
{
    hl_error err;
    const hl_module a = {"a", 0x1000, 0x2000, 0x400, {HL_ID_BUILD, 1, {1}}};
    const hl_module b = {"b", 0x1000, 0x2000, 0, {HL_ID_BUILD, 1, {2}}};
    const hl_module moved_a = {"copy of a", 0x8000, 0x9000, 0x400, a.id};
    hl_module_map map = {0};
    assert_ok(hl_module_map_add(&map, &a, 0, &err));
    assert_ok(hl_module_map_add(&map, &b, 10, &err));
    assert_ok(hl_module_map_add(&map, &moved_a, 10, &err));

    hl_range_profile profile = {0};
    hl_range_profile_add_range(&profile, &map, 5, (hl_counted_range){0x1010, 0x1020, 1});
    hl_range_profile_add_range(&profile, &map, 15, (hl_counted_range){0x1010, 0x1020, 2});
    hl_range_profile_add_range(&profile, &map, 15, (hl_counted_range){0x8010, 0x8020, 4});
    hl_range_profile_add_range(&profile, &map, 15, (hl_counted_range){0x1010, 0x8020, 8});
    hl_range_profile_add_branch(&profile, &map, 15, (hl_taken_branch){0x1020, 0x8010, 3, HL_CALL});
    const hl_module_ranges *of_a = hl_range_profile_find(&profile, &a);
    const hl_module_ranges *of_b = hl_range_profile_find(&profile, &b);
    assert_range(of_a, 5, 0x410, 0x420);
    assert_range(of_b, 2, 0x10, 0x20);
    assert_int_equal(of_a->ranges.count + of_b->ranges.count, 2);
    assert_int_equal(branch_count(of_a, HL_IN_OTHER_MODULE, 0x410, HL_CALL), 3);
    assert_int_equal(branch_count(of_b, 0x20, HL_IN_OTHER_MODULE, HL_CALL), 3);
    hl_range_profile_free(&profile);
    hl_module_map_free(&map);
}

static void entries_run_through_calls_and_count_the_branch_at_a_cut_once(void **state)
{
    const char *trace = trace_of_text("1 0x050 call      0x100 1\n"
                                      "1 0x104 taken     0x110 2\n"
                                      "1 0x114 call      0x500 2\n"
                                      "1 0x504 ret       0x119 2\n"
                                      "1 0x120 not-taken 0x122 2\n"
                                      "1 0x130 ijump     0x140 2\n"
                                      "1 0x144 ret       0x055 2\n");
    hl_spelled_table table = {.rule = {HL_SCOPE_ALL, .most_outcomes = 2}};
    hl_profile *paths = profile_under(table.rule, trace, NULL);
    size_t count;
    const hl_path *path = hl_profile_paths(paths, &count);
    for (size_t i = 0; i < count; i++)
        assert_true(hl_spelled_table_add(&table, paths, &path[i], 7));

    hl_range_profile profile = {0};
    assert_true(hl_range_profile_add_table(&profile, &table, NULL));
    const hl_module_ranges *code = profile.items;
    assert_range(code, 7, 0x100, 0x104);
    assert_range(code, 7, 0x110, 0x120, .stops_short = true);
    assert_range(code, 7, 0x120, 0x130);
    assert_range(code, 7, 0x140, 0x144);
    assert_range(code, 7, 0x500, 0x504);
    assert_int_equal(code->ranges.count, 5);
    assert_int_equal(branch_count(code, 0x104, 0x110, HL_TAKEN), 7);
    assert_int_equal(branch_count(code, 0x130, HL_UNKNOWN_TARGET, HL_IJUMP), 7);
    assert_int_equal(branch_count(code, 0x144, HL_UNKNOWN_TARGET, HL_RET), 7);
    hl_range_profile_free(&profile);
    hl_spelled_table_free(&table);
    hl_profile_free(paths);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_runs_from_a_target_to_the_next_taken_branch),
        cmocka_unit_test(counting_runs_equals_counting_each_branch),
        cmocka_unit_test(a_file_adds_up_wherever_it_lay_and_whatever_lay_there_before),
        cmocka_unit_test(entries_run_through_calls_and_count_the_branch_at_a_cut_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
