/* A setup as text. */
#include "sim/study/setup.h"

#include <stdlib.h>

#include "tests/support/unit.h"

static hl_error err;

static void a_setup_is_read_back_from_its_text(void **state)
{
    hl_setup setup = {.start_at = "f<a,skip=1>", .skip_branches = UINT64_MAX, .scoring.top_k = 2},
             back;
    char *text = hl_setup_format(&setup);
    assert_string_equal(text, "skip_branches=18446744073709551615,top_k=2,start_at=f<a,skip=1>");
    assert_ok(hl_setup_parse(&back, text, &err));
    assert_string_equal(back.start_at, setup.start_at);
    back.start_at = setup.start_at;
    assert_memory_equal(&back, &setup, sizeof setup);
    free(text);
    assert_fails(hl_setup_parse(&back, (char[]){"top_k=2,later=1"}, &err),
                 "unknown option 'later=1'");
}

static void both_functions_may_hold_commas(void **state)
{
    hl_setup setup = {.start_at = "f<a,b>", .stop_at = "g<c,d>", .scoring.top_k = 2}, back;
    char *text = hl_setup_format(&setup);
    assert_string_equal(text, "top_k=2,stop_at=g<c,d>,start_at=f<a,b>");
    assert_ok(hl_setup_parse(&back, text, &err));
    assert_string_equal(back.start_at, setup.start_at);
    assert_string_equal(back.stop_at, setup.stop_at);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setup_is_read_back_from_its_text),
        cmocka_unit_test(both_functions_may_hold_commas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
