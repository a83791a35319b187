/* Numbers as people type them, and suggestions. */
#include "common/text.h"

#include "common/array.h"
#include "tests/support/unit.h"

static void counts_take_suffixes_in_powers_of_ten(void **state)
{
    static const struct {
        const char *text;
        uint64_t value;
    } cases[] = {
        {"0", 0},
        {"010", 10},
        {"0x5dc", 1500},
        {"1.5k", 1500},
        {"200M", 200000000},
        {"2g", 2000000000},
        {"1T", 1000000000000},
        {"18446744073709551615", UINT64_MAX},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        uint64_t value;
        assert_true(hl_text_count(cases[i].text, &value));
        assert_int_equal(value, cases[i].value);
    }
}

static void what_is_not_a_whole_number_is_refused(void **state)
{
    static const char *const cases[] = {
        "",          "-1",  "+1", " 1", "1 ",    "k",   "1.5", "1.0001k",
        "1..5k",     "1kk", "1x", "0x", "1,000", "1e6", "0xg", "18446744073709551616",
        "18446745T",
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        uint64_t value;
        assert_false(hl_text_count(cases[i], &value));
    }
}

static void times_take_units_and_round_to_nanoseconds(void **state)
{
    static const struct {
        const char *text;
        uint64_t value;
    } cases[] = {
        {"2", 2000000000}, {"1.5s", 1500000000}, {".2ms", 200000}, {"30us", 30000}, {"6.6ns", 7},
    };
    static const char *const refused[] = {
        "", "s", ".", "-1s", " 1s", "1 s", "1m", "1e3ms", "0x1s", "1.2.3s", "inf", "18446744074s",
    };
    uint64_t value;
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        assert_true(hl_text_nanoseconds(cases[i].text, &value));
        assert_int_equal(value, cases[i].value);
    }
    for (size_t i = 0; i < HL_LENGTH(refused); i++)
        assert_false(hl_text_nanoseconds(refused[i], &value));
}

static void a_noun_agrees_with_its_count(void **state)
{
    assert_string_equal(hl_counted(1, "branch").text, "1 branch");
    assert_string_equal(hl_counted(1001, "branch").text, "1,001 branches");
    assert_string_equal(hl_counted(0, "entry").text, "0 entries");
    assert_string_equal(hl_counted(1, "entry").text, "1 entry");
    assert_string_equal(hl_counted(2, "way").text, "2 ways");
    assert_string_equal(hl_counted(2, "process").text, "2 processes");
    assert_string_equal(hl_counted(UINT64_MAX, "distinct closed path").text,
                        "18,446,744,073,709,551,615 distinct closed paths");
}

static const char *nearest(const char *word)
{
    static const char *const keys[] = {"entries", "ways", "weight", "stack_depth", "queue_depth"};
    hl_suggestion suggestion = {.word = word};
    for (size_t i = 0; i < HL_LENGTH(keys); i++)
        hl_suggestion_offer(&suggestion, keys[i]);
    return suggestion.nearest;
}

static void the_nearest_word_is_suggested_if_it_is_near(void **state)
{
    assert_string_equal(nearest("entires"), "entries");
    assert_string_equal(nearest("WAY"), "ways");
    assert_string_equal(nearest("stack"), "stack_depth");
    assert_null(nearest("banana"));
    assert_null(nearest(""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_take_suffixes_in_powers_of_ten),
        cmocka_unit_test(what_is_not_a_whole_number_is_refused),
        cmocka_unit_test(times_take_units_and_round_to_nanoseconds),
        cmocka_unit_test(a_noun_agrees_with_its_count),
        cmocka_unit_test(the_nearest_word_is_suggested_if_it_is_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
