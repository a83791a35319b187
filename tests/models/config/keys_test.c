/* The table of keys, what is derived from it, and values as text. */
#include "models/config/keys.h"

#include "common/array.h"
#include "tests/support/configs.h"

static void every_field_has_exactly_one_key(void **state)
{
    size_t count = 0;
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        assert_int_equal(key->offset, sizeof(uint32_t) * count++);
    assert_int_equal(count * sizeof(uint32_t), sizeof(hl_config));
}

static const hl_config_key *key_named(const char *name)
{
    const hl_config_key *key;
    hl_error err;
    assert_ok(hl_config_key_find(&key, name, &err));
    return key;
}

static void every_row_is_consistent(void **state)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        hl_config config = config_with(NULL);
        hl_error err;
        assert_int_equal(__builtin_popcount(key->part), 1);
        assert_string_equal(hl_config_key_text(key, &config).text, key->initial);
        assert_true(hl_config_key_is_in_rtl(key, &config));
        for (size_t i = 0; i < HL_LENGTH(key->remedy.values) && key->remedy.values[i]; i++)
            assert_ok(hl_config_key_parse(key, key->remedy.values[i], &config, &err));
        const uint32_t *steps = key->tuning.steps;
        for (size_t i = 0; i < HL_LENGTH(key->tuning.steps) && steps[i]; i++)
            assert_in_range(steps[i], i ? steps[i - 1] + 1 : key->least, key->most);
        assert_in_range(key->tuning.order, 0, HL_KEY_COUNT);
        assert_int_equal(key->tuning.order && !key->choice, steps[0] != 0);
    }
}

static void the_keys_of_a_part_that_is_off_have_no_effect(void **state)
{
    hl_config off = config_with(NULL), on = config_with("filter_entries=4,gate=count-min");
    static const char *const names[] = {"filter_bits", "gate_entries", "gate_threshold"};
    for (size_t i = 0; i < HL_LENGTH(names); i++) {
        assert_false(hl_config_key_has_effect(key_named(names[i]), &off));
        assert_true(hl_config_key_has_effect(key_named(names[i]), &on));
    }
    assert_true(hl_config_key_has_effect(key_named("filter_entries"), &off));
}

static void the_rtl_lacks_only_the_baselines(void **state)
{
    static const struct {
        const char *key, *settings;
        bool in_rtl;
    } cases[] = {
        {"policy", "policy=lfu", true},
        {"policy", "policy=lru", false},
        {"gate", "gate=count-min", false},
        {"gate_entries", "gate_entries=8", true},
        {"sample_period", "sample_period=2", false},
        {"ipc", "ipc=4", true},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        hl_config config = config_with(cases[i].settings);
        assert_int_equal(hl_config_key_is_in_rtl(key_named(cases[i].key), &config),
                         cases[i].in_rtl);
    }
}

static void configurations_share_what_their_differences_do_not_touch(void **state)
{
    static const struct {
        const char *a, *b;
        bool front_end, truth;
    } cases[] = {
        {NULL, "entries=8,policy=lru,counter_bits=40,gate=count-min,queue_depth=1,seed=2", true,
         true},
        {NULL, "filter_bits=2", true, true},
        {NULL, "key_bits=12", true, false},
        {NULL, "stack_depth=2", false, true},
        {NULL, "sample_period=2", false, true},
        {NULL, "ipc=2", false, true},
        {NULL, "filter_entries=4", false, true},
        {NULL, "closed_only=true", false, false},
        {NULL, "signature_bits=8", false, false},
        {"filter_entries=4", "filter_entries=4,filter_bits=2", false, true},
        {"filter_entries=4", "filter_entries=4,key_bits=12", false, false},
        {"weight=instructions", "weight=instructions,counter_bits=32", true, true},
        {"weight=instructions", "weight=instructions,counter_bits=33", false, true},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        hl_config a = config_with(cases[i].a), b = config_with(cases[i].b);
        assert_int_equal(hl_config_same_front_end(&a, &b), cases[i].front_end);
        assert_int_equal(hl_config_same_front_end(&b, &a), cases[i].front_end);
        assert_int_equal(hl_config_same_truth(&a, &b), cases[i].truth);
    }
}

static void names_and_values_may_be_spelt_loosely(void **state)
{
    hl_config config = config_with(" Closed-Only = YES ,WEIGHT=Instructions,policy=space_saving,"
                                   "seed=0x10");
    assert_true(config.closed_only);
    assert_int_equal(config.weight, HL_WEIGHT_INSTRUCTIONS);
    assert_int_equal(config.policy, 2);
    assert_int_equal(config.seed, 16);
}

static void ipc_is_exact_in_thousandths(void **state)
{
    assert_int_equal(config_with("ipc=8").ipc, 8000);
    assert_int_equal(config_with("ipc=.25").ipc, 250);
    assert_int_equal(config_with("ipc=12.34500").ipc, 12345);
    assert_config_refused("ipc=1.0005", "ipc must be 0.01 to 64 in steps of 0.001, not '1.0005'");
    assert_config_refused("ipc=1,5", "ipc must be 0.01 to 64 in steps of 0.001, not '1,5'");
    assert_config_refused("ipc=1.2.3", "ipc must be 0.01 to 64 in steps of 0.001, not '1.2.3'");
    assert_config_refused("ipc=0", "ipc must be 0.01 to 64 in steps of 0.001, not '0'");
}

static void a_bad_value_is_told_its_range(void **state)
{
    assert_config_refused("counter_bits=65",
                          "counter_bits must be a whole number from 4 to 64, not '65'");
    assert_config_refused("entries=0", "entries must be a whole number from 1 to 4194304, not '0'");
    assert_config_refused("ways=", "ways must be a whole number from 0 to 4096, not ''");
    assert_config_refused("seed=-1", "seed must be a whole number from 0 to 4294967295, not '-1'");
    assert_config_refused("hash=crc", "hash must be xor, head or skewed, not 'crc'");
    assert_config_refused("closed_only=2", "closed_only must be true or false, not '2'");
    assert_config_refused("ways", "expected key=value, not 'ways'");
}

static void an_unknown_key_gets_the_nearest(void **state)
{
    assert_config_refused("entires=64", "unknown key 'entires'; did you mean 'entries'?");
    assert_config_refused("zzz=1", "unknown key 'zzz'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_has_exactly_one_key),
        cmocka_unit_test(every_row_is_consistent),
        cmocka_unit_test(the_keys_of_a_part_that_is_off_have_no_effect),
        cmocka_unit_test(the_rtl_lacks_only_the_baselines),
        cmocka_unit_test(configurations_share_what_their_differences_do_not_touch),
        cmocka_unit_test(names_and_values_may_be_spelt_loosely),
        cmocka_unit_test(ipc_is_exact_in_thousandths),
        cmocka_unit_test(a_bad_value_is_told_its_range),
        cmocka_unit_test(an_unknown_key_gets_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
