/*
 * Model against RTL, entry for entry and cycle for cycle, on every scenario. The RTL runs as two
 * halves, and some tests also run its whole top module, which those must equal.
 */
/* Slow suite: about 80 s. */
#include "sim/engine/cosim.h"

#include "models/detector/detector.h"
#include "tests/support/configs.h"
#include "tests/support/scenarios.h"

typedef struct pair {
    const char *settings, *scenario;
    hl_detector *model;
    hl_cosim *rtl;
    hl_cosim *whole;        /* NULL unless the halves are to be compared with it */
    uint64_t next_look;     /* the branch after which to compare again */
    uint64_t between_looks; /* branches */
    bool has_second_core;
} pair;

/* What the runs of one test went through, so that it can show that it was not idle. */
typedef struct tally {
    uint64_t dropped, halvings, used, records;
} tally;

/* Cycles and drops need only be close, but the model does have them exactly. */
static void assert_same(const pair *p, const char *whose, const hl_detection *expected,
                        const hl_detection *rtl)
{
    size_t entry;
    if (!hl_detection_agrees(expected, rtl, &entry))
        fail_msg("%s, %s: entry %zu differs from %s", p->settings, p->scenario, entry, whose);
    assert_int_equal(expected->cycles, rtl->cycles);
    assert_int_equal(expected->dropped, rtl->dropped);
}

static hl_detection compare(pair *p)
{
    hl_detection model = hl_detector_read(p->model), rtl, whole;
    hl_error err;
    assert_ok(hl_cosim_read(p->rtl, &rtl, &err));
    if (p->whole) {
        assert_ok(hl_cosim_read(p->whole, &whole, &err));
        assert_same(p, "the top module's", &whole, &rtl);
    }
    assert_same(p, "the model's", &model, &rtl);
    return rtl;
}

static void give_to_all(void *context, const hl_batch *batch)
{
    pair *p = context;
    hl_error err;
    assert_ok(hl_detector_add(p->model, batch, &err));
    assert_ok(hl_cosim_add(p->rtl, batch, &err));
    if (p->whole)
        assert_ok(hl_cosim_add(p->whole, batch, &err));
    if (batch->start.branches >= p->next_look) {
        compare(p);
        p->next_look += p->between_looks;
    }
}

/* Adds the two detectors to the pair, plays the scenario, and frees all. */
static void play(tally *sum, pair *p, const hl_config *config, const scenario *kind, uint64_t seed,
                 size_t branches)
{
    hl_error err;
    p->scenario = kind->name;
    assert_ok(hl_detector_create(&p->model, config, &err));
    assert_ok(hl_cosim_create(&p->rtl, &hl_split_recipe, config, NULL, &err));
    if (p->has_second_core)
        hl_cosim_allow_second_core(p->rtl);
    scenario_play(kind, seed, branches, give_to_all, p);
    hl_detection end = compare(p);
    sum->dropped += end.dropped;
    sum->halvings += end.scale;
    sum->records += end.drained.records;
    for (size_t i = 0; i < end.entry_count; i++)
        sum->used += end.entries[i].count > 0;
    hl_cosim_free(p->whole);
    hl_cosim_free(p->rtl);
    hl_detector_free(p->model);
}

static void run_pair(tally *sum, const char *settings, uint32_t ipc, const scenario *kind,
                     uint64_t seed)
{
    hl_config config = config_with(settings);
    config.ipc = ipc;
    play(sum, &(pair){.settings = settings, .between_looks = 2000}, &config, kind, seed, 30000);
}

enum {
    BACK_TO_BACK = 0 /* for an ipc: it is 1, and short blocks shrink to their branch */
};

static tally on_every_scenario(const char *settings, uint32_t ipc, uint64_t seeds)
{
    tally sum = {0};
    for (const scenario *kind = scenarios; kind->name; kind++) {
        scenario played = *kind;
        if (ipc == BACK_TO_BACK && kind->max_insns < 10)
            played.max_insns = 1;
        for (uint64_t seed = 0; seed < seeds; seed++)
            run_pair(&sum, settings, ipc == BACK_TO_BACK ? HL_IPC_UNIT : ipc, &played, ipc + seed);
    }
    assert_true(sum.used > 0);
    return sum;
}

static tally agree(const char *settings)
{
    return on_every_scenario(settings, BACK_TO_BACK, test_rounds(1, 4));
}

static void the_default_agrees(void **state)
{
    agree("seed=1");
}

static void one_set_hammered_with_8_bit_counters_agrees(void **state)
{
    tally sum = agree("entries=4,ways=4,counter_bits=8,queue_depth=128,seed=4294967295,"
                      "key_bits=3,ageing=3000");
    assert_true(sum.halvings > 20);
    assert_int_equal(sum.dropped, 0);
}

static void the_narrowest_fields_agree(void **state)
{
    tally sum = agree(
        "entries=16,ways=1,policy=lfu,weight=instructions,address_bits=4,"
        "signature_bits=2,counter_bits=4,stack_depth=1,return_bits=4,queue_depth=1,hash=head");
    assert_true(sum.halvings > 31);
}

static void the_widest_fields_agree(void **state)
{
    full_only();
    agree("entries=1024,ways=8,weight=instructions,address_bits=64,signature_bits=64,"
          "counter_bits=64,stack_depth=150,return_bits=64,hash=skewed,"
          "filter_entries=64,filter_bits=3,ageing=1000");
}

static void odd_sizes_agree(void **state)
{
    full_only();
    agree("entries=24,ways=3,policy=space-saving,closed_only=true,address_bits=13,"
          "signature_bits=7,counter_bits=5,stack_depth=5,queue_depth=7,update_cycles=2,"
          "hash=skewed,key_bits=15,filter_entries=4,filter_bits=1,ageing=401");
}

/* The table is slow, so that drops show whether a path cut inside a run is timed rightly. */
static void all_paths_cut_short_agree(void **state)
{
    tally sum = on_every_scenario("scope=all,cut_paths=true,signature_bits=4,weight=instructions,"
                                  "stack_depth=5,queue_depth=3,update_cycles=3",
                                  1000, test_rounds(1, 4));
    assert_true(sum.dropped > 0);
    if (test_rounds(0, 1)) {
        agree("scope=all,signature_bits=5");
        agree("cut_paths=true,signature_bits=3,weight=instructions");
        agree("scope=all,cut_paths=true,closed_only=true,address_bits=6,signature_bits=5");
    }
}

static void a_slow_table_and_a_short_queue_drop_alike_at_any_ipc(void **state)
{
    static const uint32_t rates[] = {250, 700, 1000, 2500, 8000};
    uint64_t dropped[5];
    for (size_t i = 0; i < 5; i++)
        dropped[i] = on_every_scenario("entries=32,ways=2,counter_bits=8,weight=instructions,"
                                       "update_cycles=3,queue_depth=2,ageing=50",
                                       rates[i], 1)
                         .dropped;
    assert_true(dropped[0] > 0);
    assert_true(dropped[4] > 10 * dropped[0]);
}

/* The block's bench has two that drain, so only the full run builds more. */
static void tables_that_drain_agree_record_for_record(void **state)
{
    static const char *const settings[] = {
        "entries=8,ways=2,counter_bits=6,drain_period=4,fifo_depth=2,scope=all,cut_paths=true",
        ("entries=12,ways=3,counter_bits=5,drain_period=8,weight=instructions,hash=skewed,"
         "key_bits=11,update_cycles=3,queue_depth=3"),
        "entries=1,ways=1,counter_bits=4,drain_period=1,filter_entries=4,filter_bits=1",
    };
    full_only();
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        tally sum = on_every_scenario(settings[i], BACK_TO_BACK, 1);
        assert_true(sum.records > 1000);
        assert_int_equal(sum.halvings, 0);
    }
}

/* One build serves every ipc: below the lanes, at them, between whole numbers, and above them. */
static void assert_lanes_agree(const char *settings)
{
    static const uint32_t rates[] = {4000, 2500, 8000, 700, 2000, 3000};
    uint64_t dropped = 0;
    for (size_t i = 0; i < test_rounds(3, HL_LENGTH(rates)); i++)
        dropped += on_every_scenario(settings, rates[i], 1).dropped;
    assert_true(dropped > 0);
}

#define LANES_THAT_DRAIN                                                                           \
    "retire_width=4,buffer_depth=14,scope=all,cut_paths=true,signature_bits=4,"                    \
    "stack_depth=5,entries=16,ways=2,queue_depth=6,drain_period=4"

static void several_lanes_agree_and_lose_the_same_branches(void **state)
{
    assert_lanes_agree(LANES_THAT_DRAIN);
    if (test_rounds(0, 1)) {
        assert_lanes_agree("retire_width=3,buffer_depth=5,weight=instructions,signature_bits=3,"
                           "key_bits=12,return_bits=40,queue_depth=1,counter_bits=8");
        assert_lanes_agree("retire_width=2,buffer_depth=4,cut_paths=true,closed_only=true,"
                           "address_bits=6,signature_bits=5,update_cycles=3,queue_depth=3");
    }
}

enum {
    SETTINGS_SIZE = 200
};

/* Each pair of ways and size meets every policy; the other keys rotate. */
static void describe_table(char settings[SETTINGS_SIZE], unsigned n)
{
    static const char *const policies[] = {"admit", "lfu", "space-saving"};
    snprintf(settings, SETTINGS_SIZE,
             "policy=%s,ways=%u,entries=%u,weight=%s,closed_only=%d,counter_bits=%u,seed=%u,"
             "queue_depth=4096,retire_width=%u",
             policies[n % 3], 1U << n / 3 % 4, 16U << n / 12 * 2,
             (n + n / 12) % 2 ? "instructions" : "count", n % 5 == 4, n % 7 ? 8 : 12, n, 1 + n % 4);
}

static void a_matrix_of_configurations_agrees(void **state)
{
    full_only();
    for (unsigned n = 0; n < 48; n++) {
        char settings[SETTINGS_SIZE];
        describe_table(settings, n);
        assert_true(on_every_scenario(settings, 1000 + n % 4 * 1000, 1).halvings > 0);
    }
}

/* Several marked paths are inside the table at once if the period is short. */
static void describe_extras(char settings[SETTINGS_SIZE], unsigned n)
{
    static const char *const hashes[] = {"xor", "head", "skewed"};
    static const unsigned periods[] = {2, 1, 3, 0, 97}, filters[] = {0, 1, 16, 0, 512, 0, 2};
    static const unsigned keys[] = {0, 10, 0, 32};
    snprintf(settings, SETTINGS_SIZE,
             "hash=%s,ageing=%u,filter_entries=%u,filter_bits=%u,key_bits=%u,ways=%u,"
             "entries=%u,weight=%s,update_cycles=%u,counter_bits=4,queue_depth=%u",
             hashes[n % 3], periods[n % 5], filters[n % 7], 1 + n % 4, keys[n % 4], 2 + n / 4,
             (2 + n / 4) << (2 + n) % 6, n / 2 % 2 ? "count" : "instructions",
             n % 11 < 7 ? 1 : n % 11 - 5, 8 + 9 * n);
}

/* A sample unless full. */
static void hashes_short_keys_filters_and_ageing_agree(void **state)
{
    for (unsigned n = 0; n < 24; n += test_rounds(24, 1)) {
        char settings[SETTINGS_SIZE];
        describe_extras(settings, n);
        on_every_scenario(settings, n % 4 ? BACK_TO_BACK : 1000, 1);
    }
}

static tally equals_the_whole(const char *preset, const char *settings)
{
    static const uint32_t rates[] = {1000, 4000, 300};
    hl_config config = preset_with(preset, settings);
    tally sum = {0};
    for (size_t i = 0; scenarios[i].name; i++) {
        pair p = {.settings = settings ? settings : preset, .between_looks = 2000};
        hl_error err;
        config.ipc = rates[i % HL_LENGTH(rates)];
        assert_ok(hl_cosim_create(&p.whole, &hl_whole_recipe, &config, NULL, &err));
        play(&sum, &p, &config, &scenarios[i], i, 20000);
    }
    assert_true(sum.used > 0);
    return sum;
}

static void the_halves_equal_the_whole_in_each_preset(void **state)
{
    equals_the_whole("default", NULL);
    if (!test_rounds(0, 1))
        return;
    static const char *const presets[] = {"tiny", "4k", "16k", "layout", "large"};
    for (size_t i = 0; i < HL_LENGTH(presets); i++)
        equals_the_whole(presets[i], NULL);
    assert_true(equals_the_whole("drained", NULL).records > 0);
    assert_true(equals_the_whole("wide", NULL).dropped > 0);
}

/* The tests above have built these halves already. */
static void the_halves_equal_the_whole_with_lanes_filters_and_ageing(void **state)
{
    full_only();
    char settings[SETTINGS_SIZE];
    describe_table(settings, 14);
    assert_true(equals_the_whole("default", settings).halvings > 0);
    describe_extras(settings, 9);
    assert_true(equals_the_whole("default", settings).dropped > 0);
}

/* Only tens of thousands of paths between two reads fill a batch for the back end. */
static void the_halves_agree_over_full_batches_on_one_core_or_two(void **state)
{
    hl_config config = config_with(LANES_THAT_DRAIN);
    config.ipc = 2500;
    for (int cores = 1; cores <= 2; cores++) {
        tally sum = {0};
        pair p = {
            .settings = LANES_THAT_DRAIN, .between_looks = 200000, .has_second_core = cores == 2};
        play(&sum, &p, &config, &scenarios[0], 1, 300000);
        assert_true(sum.records > 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_agrees),
        cmocka_unit_test(one_set_hammered_with_8_bit_counters_agrees),
        cmocka_unit_test(the_narrowest_fields_agree),
        cmocka_unit_test(the_widest_fields_agree),
        cmocka_unit_test(odd_sizes_agree),
        cmocka_unit_test(all_paths_cut_short_agree),
        cmocka_unit_test(a_slow_table_and_a_short_queue_drop_alike_at_any_ipc),
        cmocka_unit_test(tables_that_drain_agree_record_for_record),
        cmocka_unit_test(several_lanes_agree_and_lose_the_same_branches),
        cmocka_unit_test(a_matrix_of_configurations_agrees),
        cmocka_unit_test(hashes_short_keys_filters_and_ageing_agree),
        cmocka_unit_test(the_halves_equal_the_whole_in_each_preset),
        cmocka_unit_test(the_halves_equal_the_whole_with_lanes_filters_and_ageing),
        cmocka_unit_test(the_halves_agree_over_full_batches_on_one_core_or_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
