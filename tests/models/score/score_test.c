/* Scores of tables written out here, against loops whose counts are known. */
#include "models/score/score.h"

#include "tests/support/configs.h"
#include "tests/support/scenarios.h"

typedef struct scene {
    hl_profile *profile;
    uint64_t batches, top_k;
    hl_truth truth;
    hl_score score;
} scene;

static void add(scene *s, hl_branch branch, unsigned times)
{
    hl_error err;
    if (!s->profile)
        assert_ok(hl_profile_create(&s->profile, &err));
    hl_run run = {&branch, 1, branch.insns};
    hl_batch batch = batch_of_run(&run, 1, ++s->batches);
    while (times--)
        assert_ok(hl_profile_add(s->profile, &batch, &err));
}

/* A closed path "T" of `insns` instructions. The return keeps it apart from the next loop. */
static void loop(scene *s, uint64_t head, unsigned count, uint32_t insns)
{
    add(s, (hl_branch){head + 8, head, insns, HL_TAKEN}, count + 1);
    add(s, (hl_branch){head + 9, 0, 1, HL_RET}, 1);
}

static hl_entry entry(uint64_t head, uint64_t count)
{
    return (hl_entry){{head, 3, false}, count};
}

static void score(scene *s, const char *settings, const hl_entry *entries, size_t count)
{
    hl_config config = config_with(settings);
    hl_detection detection = {
        .entries = entries, .entry_count = count, .scale = 2, .unit = 1, .timed = true};
    hl_error err;
    assert_ok(hl_truth_build(&s->truth, s->profile, &config, &err));
    assert_ok(hl_score_compute(&s->score, &s->truth, &detection,
                               (hl_score_options){s->top_k ? s->top_k : 16}, &err));
}

static void finish(scene *s, double overlap, double ceiling, double top_weight, double aliased)
{
    assert_float_equal(s->score.values.overlap, overlap, 1e-6);
    assert_float_equal(s->score.values.ceiling, ceiling, 1e-6);
    assert_float_equal(s->score.values.top_weight, top_weight, 1e-6);
    assert_float_equal(s->score.values.aliased, aliased, 1e-6);
    hl_score_free(&s->score);
    hl_truth_free(&s->truth);
    hl_profile_free(s->profile);
}

static void three_loops(scene *s)
{
    loop(s, 0x100, 60, 1);
    loop(s, 0x200, 30, 2);
    loop(s, 0x1100, 10, 8);
}

static void overlap_sums_the_lesser_share_of_each_path(void **state)
{
    scene s = {0};
    three_loops(&s);
    score(&s, "seed=1", (hl_entry[]){entry(0x1100, 5), entry(0x100, 5)}, 2);
    assert_int_equal(s.score.credits[0].estimate, 20);
    finish(&s, 0.1 + 0.5, 0.9, 0.7, 0);
}

static void weighing_by_instructions_changes_the_truth(void **state)
{
    scene s = {0};
    three_loops(&s);
    score(&s, "weight=instructions", (hl_entry[]){entry(0x1100, 5), entry(0x100, 5)}, 2);
    finish(&s, 0.4 + 0.3, 0.7, 0.7, 0);
}

static void an_entry_for_no_path_dilutes_the_others(void **state)
{
    scene s = {0};
    three_loops(&s);
    score(&s, "seed=1", (hl_entry[]){entry(0x100, 1), entry(0x200, 0), entry(0x900, 3)}, 3);
    assert_int_equal(s.score.credit_count, 2);
    assert_null(s.score.credits[0].path);
    finish(&s, 0.25, 1, 0.6, 0);
}

static void the_heaviest_path_with_a_key_gets_the_credit(void **state)
{
    scene s = {0};
    three_loops(&s);
    score(&s, "address_bits=12", (hl_entry[]){entry(0x100, 7), entry(0x200, 3)}, 2);
    assert_int_equal(s.score.credits[0].path->path->head, 0x100);
    finish(&s, 0.6 + 0.3, 0.9, 0.9, 0.1);
}

static void a_shared_key_is_aliased_only_if_it_is_in_the_table(void **state)
{
    scene s = {0};
    three_loops(&s);
    score(&s, "address_bits=12", (hl_entry[]){entry(0x200, 3)}, 1);
    finish(&s, 0.3, 0.6, 0.3, 0);
}

static void closed_only_leaves_other_paths_out_of_the_truth(void **state)
{
    scene s = {0};
    add(&s, (hl_branch){0x908, 0x900, 1, HL_TAKEN}, 1);
    loop(&s, 0x100, 3, 1); /* its first back edge ends a path from 0x900 */
    score(&s, "closed_only=true", (hl_entry[]){entry(0x100, 9)}, 1);
    finish(&s, 1, 1, 1, 0);
}

/* Counts are 1 to 20, and the estimates rank them backwards. */
static void top_weight_looks_at_sixteen_entries(void **state)
{
    scene s = {0};
    hl_entry entries[20];
    for (unsigned i = 1; i <= 20; i++) {
        loop(&s, 0x100 * i, i, 1);
        entries[i - 1] = entry(0x100 * i, 21 - i);
    }
    score(&s, "seed=1", entries, 20);
    finish(&s, 2 * 55 / 210.0, 1, 136 / 200.0, 0);
}

static void a_trace_with_no_paths_scores_zero(void **state)
{
    scene s = {0};
    add(&s, (hl_branch){0x100, 0x200, 1, HL_JUMP}, 1);
    score(&s, "seed=1", (hl_entry[]){entry(0, 0)}, 1);
    finish(&s, 0, 0, 0, 0);
}

static hl_scores scores_of(uint64_t top_k, const hl_entry *entries, size_t count)
{
    scene s = {.top_k = top_k};
    for (unsigned i = 1; i <= 7; i++) /* counts 280, 240, ... 80, 80 */
        loop(&s, 0x100 * i, i < 7 ? 320 - 40 * i : 80, 1);
    score(&s, "seed=1", entries, count);
    hl_scores values = s.score.values;
    finish(&s, values.overlap, values.ceiling, values.top_weight, 0);
    return values;
}

static void precision_looks_at_ranks_and_recall_at_presence(void **state)
{
    hl_entry table[] = {entry(0x100, 9), entry(0x500, 8), entry(0x900, 7),
                        entry(0x600, 6), entry(0x200, 5), entry(0x300, 4)};
    hl_scores found = scores_of(4, table, 6);
    assert_float_equal(found.precision, 0.25, 1e-6);
    assert_float_equal(found.recall, 0.75, 1e-6);
    assert_float_equal(scores_of(4, table, 2).precision, 0.5, 1e-6);
}

static void a_path_as_heavy_as_the_last_hot_one_is_a_right_answer(void **state)
{
    assert_float_equal(scores_of(6, (hl_entry[]){entry(0x600, 1)}, 1).precision, 1, 1e-6);
    assert_float_equal(scores_of(6, (hl_entry[]){entry(0x700, 1)}, 1).precision, 1, 1e-6);
    assert_float_equal(scores_of(5, (hl_entry[]){entry(0x700, 1)}, 1).precision, 0, 1e-6);
}

static void the_top_five_must_all_be_there_and_in_order(void **state)
{
    hl_entry table[] = {entry(0x100, 9), entry(0x200, 8), entry(0x300, 7),
                        entry(0x400, 6), entry(0x500, 4), entry(0x700, 3)};
    assert_true(scores_of(16, table, 6).top_five_in_order > 0);
    assert_false(scores_of(16, table, 4).top_five_in_order > 0);
    table[5].count = 5;
    assert_false(scores_of(16, table, 6).top_five_in_order > 0);
}

/* Estimates are 4 times the counts: 300 for 280, 200 for 240, and none for 200. */
static void count_error_sums_both_ways_and_the_missing(void **state)
{
    hl_entry table[] = {entry(0x100, 75), entry(0x200, 50), entry(0x700, 999)};
    assert_float_equal(scores_of(3, table, 3).count_error, (20 + 40 + 200) / 720.0, 1e-6);
}

/* A loop of n takes n + 2 instructions, and its first path ends with the second. */
static void latency_runs_from_first_execution_to_admission_or_the_end(void **state)
{
    hl_entry table[] = {entry(0x100, 1)};
    table[0].since = 50;
    const double end = 1160 + 7 * 2, second_loops_first = 282 + 2;
    assert_float_equal(scores_of(1, table, 1).latency, 50 - 2, 1e-6);
    assert_float_equal(scores_of(2, table, 1).latency, (48 + end - second_loops_first) / 2, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_sums_the_lesser_share_of_each_path),
        cmocka_unit_test(weighing_by_instructions_changes_the_truth),
        cmocka_unit_test(an_entry_for_no_path_dilutes_the_others),
        cmocka_unit_test(the_heaviest_path_with_a_key_gets_the_credit),
        cmocka_unit_test(a_shared_key_is_aliased_only_if_it_is_in_the_table),
        cmocka_unit_test(closed_only_leaves_other_paths_out_of_the_truth),
        cmocka_unit_test(top_weight_looks_at_sixteen_entries),
        cmocka_unit_test(a_trace_with_no_paths_scores_zero),
        cmocka_unit_test(precision_looks_at_ranks_and_recall_at_presence),
        cmocka_unit_test(a_path_as_heavy_as_the_last_hot_one_is_a_right_answer),
        cmocka_unit_test(the_top_five_must_all_be_there_and_in_order),
        cmocka_unit_test(count_error_sums_both_ways_and_the_missing),
        cmocka_unit_test(latency_runs_from_first_execution_to_admission_or_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
