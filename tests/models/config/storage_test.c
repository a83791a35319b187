/* Bits of storage, against sums worked out by hand. */
#include "models/config/storage.h"

#include "tests/support/configs.h"

static void storage_counts_every_field_of_every_memory(void **state)
{
    hl_config config = config_with("entries=32, ways=2, address_bits=20, signature_bits=10,"
                                   "counter_bits=8, stack_depth=3, return_bits=6, queue_depth=5");
    /* A key is 20 + 10 + 1 bits, of which 16 sets imply 4. */
    assert_int_equal(hl_config_storage(&config).table, 32 * (27 + 8));
    assert_int_equal(hl_config_storage(&config).total, 1120 + 3 * (31 + 6 + 2) + 5 * 31);
    config.weight = HL_WEIGHT_INSTRUCTIONS;
    assert_int_equal(hl_config_storage(&config).total, 1392 + (3 + 5) * 32);
    /* A record's count can be a whole weight. */
    config.drain_period = 2;
    config.fifo_depth = 7;
    assert_int_equal(hl_config_storage(&config).total, 1648 + 7 * (31 + 32));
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
    assert_int_equal(bits_more("gate=next-tail,gate_entries=128,gate_threshold=50,key_bits=17") -
                         bits_more("key_bits=17"),
                     128 * (17 + 6) + 40 * 24);
    assert_int_equal(bits_more("filter_entries=16,filter_bits=3"), 16 * (37 + 3));
    assert_int_equal(-bits_more("key_bits=17"), (256 + 40) * (41 - 17));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(storage_counts_every_field_of_every_memory),
        cmocka_unit_test(baselines_pay_for_all_that_they_keep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
