/* The presets' sizes. */
#include "models/config/preset.h"

#include "models/config/storage.h"
#include "tests/support/configs.h"

static void presets_are_possible_and_grow(void **state)
{
    static const char *const names[] = {"tiny", "4k", "default", "drained", "16k", "large"};
    uint64_t smaller = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        hl_config config = preset_with(names[i], NULL);
        uint64_t bits = hl_config_storage(&config).total;
        assert_true(bits > smaller);
        smaller = bits;
    }
}

static void the_default_has_256_entries_in_4_ways_within_16384_bits(void **state)
{
    hl_config config = config_with("seed=1");
    assert_int_equal(config.entries, 256);
    assert_int_equal(config.ways, 4);
    assert_in_range(hl_config_storage(&config).total, 1, 16384);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_are_possible_and_grow),
        cmocka_unit_test(the_default_has_256_entries_in_4_ways_within_16384_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
