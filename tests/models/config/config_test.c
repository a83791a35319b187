/* Keys, presets, the rules between keys, and storage. */
#include "models/config/config.h"

#include <string.h>

#include "models/config/keys.h"
#include "models/config/storage.h"
#include "tests/support/configs.h"

static void assert_refused(const char *assignments, const char *message)
{
    hl_error err;
    hl_config config = config_with("seed=1");
    hl_status status = hl_config_assign(&config, assignments, &err);
    if (status == HL_OK)
        status = hl_config_check(&config, &err);
    assert_int_equal(status, HL_MISUSE);
    assert_string_equal(err.message, message);
}

static void every_field_has_exactly_one_key(void **state)
{
    size_t count = 0;
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        assert_int_equal(key->offset, sizeof(uint32_t) * count++);
    assert_int_equal(count * sizeof(uint32_t), sizeof(hl_config));
}

static void presets_are_possible_and_grow(void **state)
{
    static const char *const names[] = {"4k", "default", "16k", "large"};
    uint64_t smaller = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        hl_config config = preset_with(names[i], NULL);
        uint64_t bits = hl_config_storage(&config).total;
        assert_true(bits > smaller);
        smaller = bits;
    }
    /* It is least in logic, not in bits, and must fit eight of an iCE40's block RAMs. */
    hl_config tiny = preset_with("tiny", NULL);
    assert_in_range(hl_config_storage(&tiny).total, 1, 8 * 4096);
}

static void the_default_has_256_entries_in_4_ways_within_16384_bits(void **state)
{
    hl_config config = config_with("seed=1");
    assert_int_equal(config.entries, 256);
    assert_int_equal(config.ways, 4);
    assert_in_range(hl_config_storage(&config).total, 1, 16384);
}

static void storage_counts_every_field_of_every_memory(void **state)
{
    hl_config config = config_with("entries=32, ways=2, address_bits=20, signature_bits=10,"
                                   "counter_bits=8, stack_depth=3, return_bits=6, queue_depth=5");
    /* A key is 20 + 10 + 1 bits, of which 16 sets imply 4. */
    assert_int_equal(hl_config_storage(&config).table, 32 * (27 + 8));
    assert_int_equal(hl_config_storage(&config).total, 1120 + 3 * (31 + 6 + 2) + 5 * 31);
    config.weight = HL_WEIGHT_INSTRUCTIONS;
    assert_int_equal(hl_config_storage(&config).total, 1392 + (3 + 5) * 32);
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
    assert_refused("ipc=1.0005", "ipc must be 0.01 to 64 in steps of 0.001, not '1.0005'");
    assert_refused("ipc=1,5", "ipc must be 0.01 to 64 in steps of 0.001, not '1,5'");
    assert_refused("ipc=1.2.3", "ipc must be 0.01 to 64 in steps of 0.001, not '1.2.3'");
    assert_refused("ipc=0", "ipc must be 0.01 to 64 in steps of 0.001, not '0'");
}

static void a_bad_value_is_told_its_range(void **state)
{
    assert_refused("counter_bits=65", "counter_bits must be a whole number from 4 to 64, not '65'");
    assert_refused("entries=0", "entries must be a whole number from 1 to 4194304, not '0'");
    assert_refused("ways=", "ways must be a whole number from 0 to 4096, not ''");
    assert_refused("seed=-1", "seed must be a whole number from 0 to 4294967295, not '-1'");
    assert_refused("hash=crc", "hash must be xor, head or skewed, not 'crc'");
    assert_refused("closed_only=2", "closed_only must be true or false, not '2'");
    assert_refused("ways", "expected key=value, not 'ways'");
}

static void an_unknown_key_gets_the_nearest(void **state)
{
    assert_refused("entires=64", "unknown key 'entires'; did you mean 'entries'?");
    assert_refused("zzz=1", "unknown key 'zzz'");
}

static void keys_that_do_not_fit_together_are_refused(void **state)
{
    assert_refused("entries=2,ways=4", "ways=4 is more than entries=2");
    assert_refused("entries=100",
                   "entries=100 is not ways=4 times a power of two, as 64 and 128 are");
    assert_refused("entries=65",
                   "entries=65 is not ways=4 times a power of two, as 64 and 128 are");
    assert_refused("address_bits=5", "address_bits=5 is too few to index 64 sets; that takes 6");
    assert_int_equal(config_with("entries=48,ways=3").ways, 3);
}

static uint64_t bits_more(const char *settings)
{
    hl_config plain = config_with("entries=256,ways=4,hash=xor,address_bits=24,signature_bits=16,"
                                  "counter_bits=16,queue_depth=40");
    hl_config changed = plain;
    hl_error err;
    assert_ok(hl_config_assign(&changed, settings, &err));
    return hl_config_storage(&changed).total - hl_config_storage(&plain).total;
}

/* A whole key has 41 bits, and there are 64 sets. */
static void baselines_pay_for_all_that_they_keep(void **state)
{
    assert_int_equal(bits_more("policy=lru"), 256 * 2);
    assert_int_equal(bits_more("policy=misra-gries"), 0);
    assert_int_equal(bits_more("policy=vote"), 64 * 16);
    assert_int_equal(bits_more("ways=0"), 256 * 6);
    assert_int_equal(bits_more("sample_period=1000"), 10);
    assert_int_equal(bits_more("gate=count-min,gate_entries=128,gate_threshold=32"), 128 * 5);
    assert_int_equal(bits_more("gate=next-tail,gate_entries=128,gate_threshold=50"),
                     128 * (17 + 6));
    assert_int_equal(bits_more("filter_entries=16,filter_bits=3"), 16 * (37 + 3));
    assert_int_equal(-bits_more("key_bits=17"), (256 + 40) * (41 - 17));
}

static void parts_that_cannot_work_together_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"policy=lru,hash=skewed", "hash cannot be skewed"},
        {"gate=next-tail,key_bits=16", "key_bits must be 0"},
        {"entries=256,key_bits=8", "key_bits=8 is too few for 256 entries; they take at least 9"},
        {"filter_entries=24", "filter_entries=24 is not a power of two"},
        {"filter_entries=4096,address_bits=11", "too few to index 4096 sets"},
        {"gate_entries=6", "gate_entries=6 is not a power of two"},
        {"ways=0,entries=4097", "at most 4096 entries"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        hl_config config = config_with("seed=1");
        hl_error err;
        assert_ok(hl_config_assign(&config, cases[i][0], &err));
        assert_int_equal(hl_config_check(&config, &err), HL_MISUSE);
        assert_non_null(strstr(err.message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_has_exactly_one_key),
        cmocka_unit_test(presets_are_possible_and_grow),
        cmocka_unit_test(the_default_has_256_entries_in_4_ways_within_16384_bits),
        cmocka_unit_test(storage_counts_every_field_of_every_memory),
        cmocka_unit_test(names_and_values_may_be_spelt_loosely),
        cmocka_unit_test(ipc_is_exact_in_thousandths),
        cmocka_unit_test(a_bad_value_is_told_its_range),
        cmocka_unit_test(an_unknown_key_gets_the_nearest),
        cmocka_unit_test(keys_that_do_not_fit_together_are_refused),
        cmocka_unit_test(baselines_pay_for_all_that_they_keep),
        cmocka_unit_test(parts_that_cannot_work_together_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
