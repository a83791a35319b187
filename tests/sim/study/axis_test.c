/* Lists and ranges of a key's values. */
#include "sim/study/axis.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/unit.h"

static hl_error err;

static hl_status values_of(const char *name, const char *text, char out[256])
{
    const hl_config_key *key;
    hl_axis axis = {0};
    assert_ok(hl_config_key_find(&key, name, &err));
    hl_status status = hl_axis_parse(&axis, key, text, &err);
    *out = '\0';
    for (size_t i = 0; status == HL_OK && i < axis.count; i++)
        out += sprintf(out, "%s%u", i ? " " : "", axis.items[i]);
    free(axis.items);
    return status;
}

static void ranges_go_up_to_their_end(void **state)
{
    static const char *const cases[][3] = {
        {"seed", "1..4", "1 2 3 4"},
        {"seed", "7..7", "7"},
        {"seed", "8..21:4", "8 12 16 20"},
        {"seed", " 0, 24 .. 200 : x2 ", "0 24 48 96 192"},
        {"seed", "0x10..0x30:0x10", "16 32 48"},
        {"seed", "1k..1M:X10", "1000 10000 100000 1000000"},
        {"seed", "4294967294..4294967295", "4294967294 4294967295"},
        {"seed", "3..4294967295:x4294967295", "3"},
        {"counter_bits", "4..6:1", "4 5 6"},
        {"ipc", "0.5..1.5:0.5,4", "500 1000 1500 4000"},
        {"ipc", "1..2", "1000 2000"},
        {"closed_only", "'no', \"yes\"", "0 1"},
    };
    char values[256];
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        assert_ok(values_of(cases[i][0], cases[i][1], values));
        assert_string_equal(values, cases[i][2]);
    }
}

static void doubtful_values_are_refused(void **state)
{
    static const char *const cases[][3] = {
        {"seed", "", "not ''"},
        {"seed", "1,,2", "not ''"},
        {"seed", "1..", "not ''"},
        {"seed", "1-4", "not '1-4'"},
        {"seed", "1 2", "not '1 2'"},
        {"seed", "4..1", "from its least"},
        {"seed", "1..4:0", "not by '0'"},
        {"seed", "1..4:x1", "not by 'x1'"},
        {"seed", "0..4:x2", "nowhere from 0"},
        {"entries", "512,1,024", "rather than 1,024"},
        {"counter_bits", "8..65", "not '65'"},
        {"policy", "admit..lfu", "not a range"},
    };
    char values[256];
    for (size_t i = 0; i < HL_LENGTH(cases); i++)
        assert_fails(values_of(cases[i][0], cases[i][1], values), cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_go_up_to_their_end),
        cmocka_unit_test(doubtful_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
