/* What the filter and the sampler pass on. Each letter is a path. */
#include "models/detector/filter.h"

#include <string.h>

#include "models/baseline/sampler.h"
#include "tests/support/configs.h"

static hl_finished_path paths[64];

static size_t make_paths(const char *letters, uint64_t weight)
{
    for (size_t i = 0; letters[i]; i++)
        paths[i] = (hl_finished_path){.key = {(uint64_t)letters[i], 1, false}, .weight = weight};
    return strlen(letters);
}

/* Such as "a1b2": letters with their weights. */
static void assert_kept(size_t count, const char *expected)
{
    char kept[129] = "";
    for (size_t i = 0; i < count; i++)
        snprintf(kept + 2 * i, 3, "%c%c", (char)paths[i].key.head, (char)('0' + paths[i].weight));
    assert_string_equal(kept, expected);
}

static void assert_filters(const char *settings, const char *letters, uint64_t weight,
                           const char *expected)
{
    hl_config config = config_with(settings);
    hl_filter *filter;
    hl_error err;
    assert_ok(hl_filter_create(&filter, &config, NULL, &err));
    assert_kept(hl_filter_apply(filter, paths, make_paths(letters, weight)), expected);
    hl_filter_free(filter);
}

static void a_path_passes_as_its_counters_carry(void **state)
{
    assert_filters("filter_entries=1,filter_bits=2", "aaaaaaaaaaa", 1, "a1a1");
    assert_filters("filter_entries=1,filter_bits=2", "aaa", 9, "a3a2");
}

static void paths_that_take_turns_pass_only_with_a_slot_each(void **state)
{
    assert_filters("filter_entries=1,filter_bits=2", "abababab", 1, "");
    assert_filters("filter_entries=4,filter_bits=2", "abababab", 1, "a1b1");
}

static void the_first_path_to_repeat_takes_what_misses_left(void **state)
{
    assert_filters("filter_entries=1,filter_bits=2", "abcdeff", 1, "f1");
}

static void the_sampler_keeps_the_paths_in_which_periods_end(void **state)
{
    hl_sampler sampler = {.period = 3};
    assert_kept(hl_sampler_apply(&sampler, paths, make_paths("abcdefg", 1)), "c1f1");
    assert_kept(hl_sampler_apply(&sampler, paths, make_paths("hi", 7)), "h2i3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_passes_as_its_counters_carry),
        cmocka_unit_test(paths_that_take_turns_pass_only_with_a_slot_each),
        cmocka_unit_test(the_first_path_to_repeat_takes_what_misses_left),
        cmocka_unit_test(the_sampler_keeps_the_paths_in_which_periods_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
