/* The whole model: against the exact profile, and at each of its limits. */
#include "models/detector/detector.h"

#include "models/score/score.h"
#include "tests/support/configs.h"
#include "tests/support/scenarios.h"

static const char ample[] = "entries=262144,ways=16,address_bits=64,signature_bits=64,"
                            "counter_bits=64,stack_depth=1048576,return_bits=64";

typedef struct pair {
    hl_detector *model;
    hl_profile *profile;
} pair;

static void give_to_both(void *context, const hl_batch *batch)
{
    pair *both = context;
    hl_error err;
    assert_ok(hl_detector_add(both->model, batch, &err));
    assert_ok(hl_profile_add(both->profile, batch, &err));
}

/* Every true key has an entry with the sum of its paths' weights, and there is no other entry. */
static void assert_exact(const hl_config *config, const scenario *kind, bool keys_are_unique)
{
    pair both;
    hl_truth truth;
    hl_error err;
    assert_ok(hl_detector_create(&both.model, config, &err));
    assert_ok(hl_profile_create_under(&both.profile, hl_config_path_rule(config), &err));
    scenario_play(kind, 1, 40000, give_to_both, &both);
    assert_ok(hl_truth_build(&truth, both.profile, config, &err));
    assert_true(truth.total > 0 || config->closed_only);

    hl_detection found = hl_detector_read(both.model);
    uint64_t total = 0;
    for (const hl_entry *entry = found.entries; entry < found.entries + config->entries; entry++) {
        if (!entry->count)
            continue;
        const hl_true_path *path = hl_truth_find(&truth, &entry->key);
        assert_non_null(path);
        assert_int_equal(entry->count, path->weight + (keys_are_unique ? 0 : path->aliased_weight));
        total += entry->count;
    }
    assert_int_equal(total, truth.total);
    hl_truth_free(&truth);
    hl_profile_free(both.profile);
    hl_detector_free(both.model);
}

/*
 * No stack is ample for a return into a frame that was passed over and then overwritten. Strays and
 * coroutines make those, so here each becomes an unwind.
 */
static void with_ample_resources_it_equals_the_exact_profile(void **state)
{
    hl_config config = config_with(ample);
    for (const scenario *kind = scenarios; kind->name; kind++) {
        scenario nesting = *kind;
        nesting.unwinds += kind->strays + kind->yields;
        nesting.strays = nesting.yields = 0;
        for (unsigned variant = 0; variant < 4 && !kind->switches; variant++) {
            config.weight = variant & 1 ? HL_WEIGHT_INSTRUCTIONS : HL_WEIGHT_COUNT;
            config.closed_only = variant >> 1;
            assert_exact(&config, &nesting, true);
        }
    }
}

static void it_equals_the_exact_profile_under_every_rule_of_paths(void **state)
{
    static const unsigned widths[] = {3, 4, 7, 18, 64};
    hl_config config = config_with(ample);
    config.entries = 65536;
    config.stack_depth = 65536;
    unsigned turn = 0;
    for (const scenario *kind = scenarios; kind->name; kind++) {
        scenario nesting = *kind;
        nesting.unwinds += kind->strays + kind->yields;
        nesting.strays = nesting.yields = 0;
        for (unsigned rule = 1; rule < 4 && !kind->switches; rule++, turn++) {
            config.scope = rule & 1;
            config.cut_paths = rule >> 1;
            config.signature_bits = config.cut_paths ? widths[turn % 5] : 64;
            config.weight = turn % 2 ? HL_WEIGHT_INSTRUCTIONS : HL_WEIGHT_COUNT;
            config.closed_only = turn % 7 == 6;
            /* Unlike real code, a scenario may return from any block, which no key can tell. */
            assert_exact(&config, &nesting, config.scope == HL_SCOPE_LOOPS);
        }
    }
}

static void whole_runs_fold_as_single_branches_do_at_every_width(void **state)
{
    hl_config config = config_with(ample);
    config.entries = 16384;
    const scenario long_runs = {"long runs", 400, 25, 10, 10, 10, .max_insns = 3};
    for (config.signature_bits = 2; config.signature_bits < 64; config.signature_bits++)
        assert_exact(&config, &long_runs, false);
}

/* Runs the branches, the last `switched` of them on another thread. The sum of all counts. */
static uint64_t run(const char *settings, const hl_branch *branches, size_t count, size_t switched,
                    uint64_t *cycles)
{
    hl_config config = config_with(settings);
    hl_detector *model;
    hl_error err;
    assert_ok(hl_detector_create(&model, &config, &err));
    for (size_t i = 0; i < count; i++) {
        hl_run one = {&branches[i], 1, branches[i].insns};
        hl_batch batch = batch_of_run(&one, i < count - switched ? 1 : 2, i + 1);
        assert_ok(hl_detector_add(model, &batch, &err));
    }
    hl_detection found = hl_detector_read(model);
    uint64_t total = 0;
    for (size_t i = 0; i < found.entry_count; i++)
        total += found.entries[i].count;
    *cycles = found.cycles;
    hl_detector_free(model);
    return total;
}

#define COUNTED(settings, branches, switched)                                                      \
    run(settings, branches, sizeof(branches) / sizeof(hl_branch), switched, &(uint64_t){0})

/* One iteration, of 15 instructions of its own, around two nested calls. */
static const hl_branch nested[] = {
    {0x120, 0x100, 1, HL_TAKEN}, {0x108, 0x500, 7, HL_CALL}, {0x508, 0x600, 2, HL_CALL},
    {0x608, 0x50d, 2, HL_RET},   {0x510, 0x10d, 2, HL_RET},  {0x120, 0x100, 8, HL_TAKEN},
};

static void a_full_stack_loses_its_oldest_frame(void **state)
{
    assert_int_equal(COUNTED("stack_depth=2,weight=instructions", nested, 0), 15);
    assert_int_equal(COUNTED("stack_depth=1,weight=instructions", nested, 0), 0);
}

static void a_thread_switch_empties_the_open_path_and_the_stack(void **state)
{
    assert_int_equal(COUNTED("seed=1", nested, 0), 1);
    assert_int_equal(COUNTED("seed=1", nested, 1), 0);
    assert_int_equal(COUNTED("seed=1", nested, 2), 0);
}

static void a_return_is_matched_on_return_bits_alone(void **state)
{
    static const hl_branch stray[] = {{0x920, 0x100, 1, HL_TAKEN},
                                      {0x1fe, 0x500, 1, HL_CALL},
                                      {0x510, 0x303, 1, HL_RET},
                                      {0x920, 0x100, 1, HL_TAKEN}};
    assert_int_equal(COUNTED("return_bits=8", stray, 0), 1);
    assert_int_equal(COUNTED("return_bits=9", stray, 0), 0);
}

static void a_return_passes_over_the_frames_that_were_unwound(void **state)
{
    static const hl_branch caught[] = {{0x120, 0x100, 1, HL_TAKEN}, {0x108, 0x500, 7, HL_CALL},
                                       {0x508, 0x600, 2, HL_CALL},  {0x608, 0x700, 2, HL_CALL},
                                       {0x708, 0x10d, 2, HL_RET},   {0x120, 0x100, 8, HL_TAKEN}};
    assert_int_equal(COUNTED("stack_depth=3,weight=instructions", caught, 0), 15);
    assert_int_equal(COUNTED("stack_depth=2,weight=instructions", caught, 0), 0);
}

/* Two loops, of 10 and of 300 instructions, each call 0x900 to switch to the other. */
static void a_frame_that_was_passed_over_is_found_until_it_is_overwritten(void **state)
{
    hl_branch turns[] = {
        {0x120, 0x100, 1, HL_TAKEN}, {0x108, 0x900, 4, HL_CALL},   {0x910, 0x200, 1, HL_RET},
        {0x220, 0x200, 1, HL_TAKEN}, {0x208, 0x900, 100, HL_CALL}, {0x910, 0x10d, 1, HL_RET},
        {0x120, 0x100, 6, HL_TAKEN}, {0x108, 0x900, 4, HL_CALL},   {0x904, 0x908, 1, HL_JUMP},
        {0x910, 0x20d, 1, HL_RET},   {0x220, 0x200, 200, HL_TAKEN}};
    assert_int_equal(COUNTED("weight=instructions", turns, 0), 310);
    turns[8].kind = HL_CALL;
    assert_int_equal(COUNTED("weight=instructions", turns, 0), 10);
}

/* The handler's own return, to 0x80d, looks like one to the call at 0x108. */
static void a_signal_changes_no_path_even_with_few_return_bits(void **state)
{
    static const hl_branch signalled[] = {
        {0x120, 0x100, 1, HL_TAKEN}, {0x108, 0x500, 7, HL_CALL},     {0x540, 0x700, 0, HL_TRAP},
        {0x710, 0x80d, 2, HL_RET},   {0x810, 0x540, 2, HL_TRAP_RET}, {0x550, 0x10d, 2, HL_RET},
        {0x120, 0x100, 8, HL_TAKEN}};
    assert_int_equal(COUNTED("return_bits=8,weight=instructions", signalled, 0), 15);
}

static void a_trap_that_returns_elsewhere_hides_no_frame(void **state)
{
    static const hl_branch diverted[] = {
        {0x120, 0x100, 1, HL_TAKEN},    {0x108, 0x500, 7, HL_CALL}, {0x540, 0x700, 0, HL_TRAP},
        {0x710, 0x580, 2, HL_TRAP_RET}, {0x590, 0x10d, 2, HL_RET},  {0x120, 0x100, 8, HL_TAKEN}};
    assert_int_equal(COUNTED("weight=instructions", diverted, 0), 15);
}

static void back_edges_are_judged_on_full_addresses(void **state)
{
    static const hl_branch straddling[] = {
        {0x210, 0x1f0, 1, HL_TAKEN}, {0x1f8, 0x208, 1, HL_TAKEN}, {0x210, 0x1f0, 1, HL_TAKEN}};
    assert_int_equal(COUNTED("address_bits=8,weight=instructions", straddling, 0), 2);
}

static void a_paths_weight_saturates(void **state)
{
    static const hl_branch heavy[] = {{0x120, 0x100, 1, HL_TAKEN},
                                      {0x108, 0x110, UINT32_MAX, HL_JUMP},
                                      {0x120, 0x100, 9, HL_TAKEN}};
    assert_int_equal(COUNTED("counter_bits=32,weight=instructions", heavy, 0), UINT32_MAX);
    assert_int_equal(COUNTED("counter_bits=33,weight=instructions", heavy, 0),
                     UINT64_C(9) + UINT32_MAX);
}

/*
 * The last latch is instruction 22, and its path is counted 6 cycles after it reaches the former.
 * A buffer takes 3 cycles. At ipc=4 the calls and returns arrive in cycles 2, 3, 3 and 4, and the
 * latch in 6, by when they have passed the stack.
 */
static void branches_arrive_at_the_processors_pace(void **state)
{
    static const struct {
        const char *settings;
        uint64_t arrival;
    } cases[] = {{"ipc=1", 22}, {"ipc=0.25", 88}, {"ipc=2", 11}, {"ipc=4,retire_width=2", 6 + 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint64_t cycles;
        run(cases[i].settings, nested, 6, 0, &cycles);
        assert_int_equal(cycles, cases[i].arrival + 6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_ample_resources_it_equals_the_exact_profile),
        cmocka_unit_test(it_equals_the_exact_profile_under_every_rule_of_paths),
        cmocka_unit_test(whole_runs_fold_as_single_branches_do_at_every_width),
        cmocka_unit_test(a_full_stack_loses_its_oldest_frame),
        cmocka_unit_test(a_thread_switch_empties_the_open_path_and_the_stack),
        cmocka_unit_test(a_return_is_matched_on_return_bits_alone),
        cmocka_unit_test(a_return_passes_over_the_frames_that_were_unwound),
        cmocka_unit_test(a_frame_that_was_passed_over_is_found_until_it_is_overwritten),
        cmocka_unit_test(a_signal_changes_no_path_even_with_few_return_bits),
        cmocka_unit_test(a_trap_that_returns_elsewhere_hides_no_frame),
        cmocka_unit_test(back_edges_are_judged_on_full_addresses),
        cmocka_unit_test(a_paths_weight_saturates),
        cmocka_unit_test(branches_arrive_at_the_processors_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
