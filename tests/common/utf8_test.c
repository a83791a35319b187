/* Counting, cutting and repairing UTF-8. */
#include "common/utf8.h"

#include <stdlib.h>

#include "tests/support/unit.h"

#define BAD "\xef\xbf\xbd"

static const char mixed[] = "a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80"; /* of 1, 2, 3 and 4 bytes */

static void width_counts_characters_of_every_length(void **state)
{
    assert_int_equal(hl_utf8_width(""), 0);
    assert_int_equal(hl_utf8_width(mixed), 4);
    assert_int_equal(hl_utf8_width("a\xe2\x82"), 2);
}

static void a_prefix_ends_between_characters_and_within_the_text(void **state)
{
    static const size_t bytes[] = {0, 1, 3, 6, 10, 10};
    for (size_t width = 0; width < sizeof bytes / sizeof *bytes; width++)
        assert_int_equal(hl_utf8_prefix(mixed, width), bytes[width]);
}

static void repair_replaces_each_stray_byte(void **state)
{
    static const char *const cases[][2] = {
        {mixed, mixed},
        {"caf\xe9!", "caf" BAD "!"},           /* Latin-1 */
        {"\xe2\x82", BAD BAD},                 /* cut short */
        {"\xc0\x80", BAD BAD},                 /* overlong */
        {"\xed\xa0\x80", BAD BAD BAD},         /* a surrogate */
        {"\xf4\x90\x80\x80", BAD BAD BAD BAD}, /* past U+10FFFF */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *repaired = hl_utf8_repair(cases[i][0]);
        assert_string_equal(repaired, cases[i][1]);
        free(repaired);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(width_counts_characters_of_every_length),
        cmocka_unit_test(a_prefix_ends_between_characters_and_within_the_text),
        cmocka_unit_test(repair_replaces_each_stray_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
