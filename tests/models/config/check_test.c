/* The rules between keys. */
#include "models/config/check.h"

#include <string.h>

#include "tests/support/configs.h"

static void keys_that_do_not_fit_together_are_refused(void **state)
{
    assert_config_refused("entries=2,ways=4", "ways=4 is more than entries=2");
    assert_config_refused("entries=100",
                          "entries=100 is not ways=4 times a power of two, as 64 and 128 are");
    assert_config_refused("entries=65",
                          "entries=65 is not ways=4 times a power of two, as 64 and 128 are");
    assert_config_refused("address_bits=5",
                          "address_bits=5 is too few to index 64 sets; that takes 6");
    assert_int_equal(config_with("entries=48,ways=3").ways, 3);
}

static void parts_that_cannot_work_together_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"policy=lru,hash=skewed", "hash cannot be skewed"},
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
        cmocka_unit_test(keys_that_do_not_fit_together_are_refused),
        cmocka_unit_test(parts_that_cannot_work_together_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
