/* Policies and scaling, on paths handed straight to the table. */
#include "models/detector/table.h"

#include "tests/support/configs.h"

static hl_table *table_with(const char *settings)
{
    hl_config config = config_with("weight=instructions,hash=xor");
    hl_table *table;
    hl_error err;
    assert_ok(hl_config_assign(&config, settings, &err));
    assert_ok(hl_table_create(&table, &config, NULL, &err));
    return table;
}

/* Each letter is a path, with that letter as its head. Returns the halvings. */
static unsigned feed(hl_table *table, const char *letters, uint64_t weight, unsigned times)
{
    unsigned total = 0, halvings;
    while (times--) {
        for (const char *letter = letters; *letter; letter++) {
            hl_finished path = {.key = {(uint64_t)*letter, 1, false}, .weight = weight};
            assert_int_equal(
                hl_table_count(table, &(hl_flow){&path, 1, &(hl_moment){0}}, &halvings), 1);
            total += halvings;
        }
    }
    return total;
}

static uint64_t estimate(const hl_table *table, char letter)
{
    hl_detection detection;
    hl_table_read(table, &detection);
    for (size_t i = 0; i < detection.entry_count; i++)
        if (detection.entries[i].key.head == (uint64_t)letter)
            return hl_detection_estimate(&detection, i);
    return 0;
}

static void lfu_replaces_the_least_and_starts_afresh(void **state)
{
    hl_table *table = table_with("entries=2,ways=2,policy=lfu");
    feed(table, "aaabbc", 1, 1);
    assert_int_equal(estimate(table, 'a'), 3);
    assert_int_equal(estimate(table, 'b'), 0);
    assert_int_equal(estimate(table, 'c'), 1);
    hl_table_free(table);
}

static void space_saving_takes_over_the_first_least_count(void **state)
{
    hl_table *table = table_with("entries=2,ways=2,policy=space-saving");
    feed(table, "aabbc", 5, 1);
    assert_int_equal(estimate(table, 'a'), 0);
    assert_int_equal(estimate(table, 'b'), 10);
    assert_int_equal(estimate(table, 'c'), 15);
    hl_table_free(table);
}

static unsigned admissions_in_4000_seeds(uint64_t least, uint64_t weight)
{
    unsigned admitted = 0;
    for (unsigned seed = 0; seed < 4000; seed++) {
        char settings[64];
        snprintf(settings, sizeof settings, "entries=1,ways=1,policy=admit,seed=%u", seed);
        hl_table *table = table_with(settings);
        feed(table, "a", least, 1);
        feed(table, "b", weight, 1);
        bool got_in = estimate(table, 'b') != 0;
        assert_int_equal(estimate(table, got_in ? 'b' : 'a'), least + got_in * weight);
        admitted += got_in;
        hl_table_free(table);
    }
    return admitted;
}

/* Each range is the binomial mean, give or take four standard deviations. */
static void admit_lets_in_weight_over_the_next_power_of_two(void **state)
{
    assert_in_range(admissions_in_4000_seeds(4, 1), 500 - 84, 500 + 84);
    assert_in_range(admissions_in_4000_seeds(7, 1), 500 - 84, 500 + 84);
    assert_in_range(admissions_in_4000_seeds(8, 4), 1000 - 110, 1000 + 110);
    assert_int_equal(admissions_in_4000_seeds(8, 16), 4000);
}

static void a_full_counter_halves_all_instead_of_wrapping(void **state)
{
    hl_table *table = table_with("entries=2,ways=2,counter_bits=8");
    feed(table, "b", 101, 1);
    assert_int_equal(feed(table, "a", 1, 255), 0);
    assert_int_equal(estimate(table, 'a'), 255);
    assert_int_equal(feed(table, "a", 2, 1), 1);
    assert_int_equal(estimate(table, 'a'), (127 + 1) * 2);
    assert_int_equal(estimate(table, 'b'), 50 * 2);
    hl_table_free(table);
}

static void one_heavy_path_halves_as_often_as_it_must(void **state)
{
    hl_table *table = table_with("entries=1,ways=1,counter_bits=8");
    assert_int_equal(feed(table, "a", 200 << 12, 1), 12);
    assert_int_equal(estimate(table, 'a'), 200 << 12);
    hl_table_free(table);
}

static void the_scale_stops_at_31_and_the_counter_stays(void **state)
{
    hl_table *table = table_with("entries=1,ways=1,counter_bits=4");
    assert_int_equal(feed(table, "a", UINT32_MAX, 100), 31);
    assert_in_range(estimate(table, 'a'), UINT64_C(14) << 31, UINT64_C(15) << 31);
    hl_table_free(table);
}

/* The scale ends at 8, where rounding adds a standard deviation of under 1% to these counts. */
static void paths_that_alternate_are_scaled_without_bias(void **state)
{
    hl_table *table = table_with("entries=4,ways=4,counter_bits=14");
    feed(table, "abac", 1, 1500000);
    assert_in_range(estimate(table, 'a'), 2910000, 3090000);
    assert_in_range(estimate(table, 'b'), 1440000, 1560000);
    assert_in_range(estimate(table, 'c'), 1440000, 1560000);
    hl_table_free(table);
}

static void a_step_of_zero_evicts_nothing(void **state)
{
    hl_table *table = table_with("entries=1,ways=1,policy=lfu");
    feed(table, "a", 9, 1);
    feed(table, "b", 0, 1);
    assert_int_equal(estimate(table, 'a'), 9);
    hl_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lfu_replaces_the_least_and_starts_afresh),
        cmocka_unit_test(space_saving_takes_over_the_first_least_count),
        cmocka_unit_test(admit_lets_in_weight_over_the_next_power_of_two),
        cmocka_unit_test(a_full_counter_halves_all_instead_of_wrapping),
        cmocka_unit_test(one_heavy_path_halves_as_often_as_it_must),
        cmocka_unit_test(the_scale_stops_at_31_and_the_counter_stays),
        cmocka_unit_test(paths_that_alternate_are_scaled_without_bias),
        cmocka_unit_test(a_step_of_zero_evicts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
