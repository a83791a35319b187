/* Signatures, a branch at a time. */
#include "models/detector/key.h"

#include <string.h>

#include "tests/support/configs.h"

/*
 * T and N are outcomes, j is a direct jump, and a digit is an indirect jump to one of ten targets.
 */
static hl_key key_of(const char *settings, const char *steps)
{
    hl_config config = config_with(settings);
    hl_key key = hl_key_open(&config, 0x12345678);
    for (; *steps; steps++) {
        hl_branch branch = {.pc = 0x100, .next = 0x200 + (uint64_t)*steps, .kind = HL_IJUMP};
        if (strchr("TNj", *steps))
            branch.kind = *steps == 'T' ? HL_TAKEN : *steps == 'N' ? HL_NOT_TAKEN : HL_JUMP;
        hl_key_extend(&key, &config, &branch);
    }
    return key;
}

static void a_short_path_is_a_1_and_then_its_outcomes(void **state)
{
    hl_key key = key_of("address_bits=12", "TjNN");
    assert_int_equal(key.head, 0x678);
    assert_int_equal(key.signature, 0xc);
    assert_false(key.folded);
}

static void outcomes_read_back_until_the_signature_is_full(void **state)
{
    static const char *const paths[] = {"", "N", "T", "NT", "NNNNNNN", "TNTTNNT"};
    char outcomes[64];
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        hl_key key = key_of("signature_bits=8", paths[i]);
        assert_true(hl_key_outcomes(&key, outcomes));
        assert_string_equal(outcomes, paths[i]);
    }
    hl_key key = key_of("signature_bits=8", "NNNNNNNN");
    assert_true(key.folded);
    assert_false(hl_key_outcomes(&key, outcomes));
}

static void the_widest_signature_spells_63_outcomes(void **state)
{
    char path[64] = {0}, outcomes[64];
    memset(path, 'T', 63);
    path[5] = 'N';
    hl_key key = key_of("signature_bits=64", path);
    assert_true(hl_key_outcomes(&key, outcomes));
    assert_string_equal(outcomes, path);
}

/* A CRC detects any single error, however long ago it was. */
static void a_long_path_remembers_every_outcome(void **state)
{
    char path[201] = {0};
    memset(path, 'N', 200);
    uint64_t plain = key_of("signature_bits=8", path).signature;
    for (size_t i = 0; i < 200; i++) {
        path[i] = 'T';
        assert_int_not_equal(key_of("signature_bits=8", path).signature, plain);
        path[i] = 'N';
    }
}

/* With a primitive polynomial of degree 8, the register takes all 255 values before it repeats. */
static void lengths_alone_tell_255_paths_apart_in_8_bits(void **state)
{
    char path[256] = {0};
    bool seen[256] = {false};
    for (size_t length = 0; length < 255; path[length++] = 'N') {
        uint64_t signature = key_of("signature_bits=8", path).signature;
        assert_false(seen[signature]);
        seen[signature] = true;
    }
}

static void neighbouring_targets_cancel_neither_outcomes_nor_each_other(void **state)
{
    hl_key keys[200];
    for (int i = 0; i < 200; i++) {
        char path[] = {i < 100 ? 'T' : 'N', (char)('0' + i / 10 % 10), (char)('0' + i % 10), '\0'};
        keys[i] = key_of("signature_bits=32", path);
        assert_true(keys[i].folded);
        for (int j = 0; j < i; j++)
            assert_false(hl_key_equals(&keys[i], &keys[j]));
    }
}

static void short_keys_by_bytes_equal_those_by_bits(void **state)
{
    static hl_shortener shortener;
    hl_shortener_init(&shortener);
    uint64_t seed = 1;
    for (unsigned i = 0; i < 2000; i++) {
        hl_key key = {random_below(&seed, 0) >> i % 64, random_below(&seed, 0) >> i % 61, i & 1};
        hl_key slow = hl_key_shorten(&key, i % 33);
        hl_key quick = hl_shortener_apply(&shortener, &key, i % 33);
        assert_true(hl_key_equals(&slow, &quick));
    }
}

/* 4,096 keys in 2^16 places meet 128 times on average. Linear hashes meet in bunches. */
static void neighbouring_keys_seldom_share_a_short_key(void **state)
{
    static bool taken[1 << 16];
    unsigned met = 0;
    for (uint64_t i = 0; i < 4096; i++) {
        hl_key key = hl_key_shorten(&(hl_key){0x401000 + 37 * (i / 16), 16 + i % 16, false}, 16);
        met += taken[key.head];
        taken[key.head] = true;
    }
    assert_in_range(met, 0, 3 * 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_path_is_a_1_and_then_its_outcomes),
        cmocka_unit_test(outcomes_read_back_until_the_signature_is_full),
        cmocka_unit_test(the_widest_signature_spells_63_outcomes),
        cmocka_unit_test(a_long_path_remembers_every_outcome),
        cmocka_unit_test(lengths_alone_tell_255_paths_apart_in_8_bits),
        cmocka_unit_test(neighbouring_targets_cancel_neither_outcomes_nor_each_other),
        cmocka_unit_test(short_keys_by_bytes_equal_those_by_bits),
        cmocka_unit_test(neighbouring_keys_seldom_share_a_short_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
