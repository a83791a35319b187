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
            hl_finished_path path = {.key = {(uint64_t)*letter, 1, false}, .weight = weight};
            assert_int_equal(
                hl_table_count(table, &(hl_path_batch){&path, 1, &(hl_branch_time){0}}, &halvings),
                1);
            total += halvings;
        }
    }
    return total;
}

static uint64_t estimate(const hl_table *table, uint64_t head)
{
    hl_detection detection;
    hl_table_read(table, &detection);
    for (size_t i = 0; i < detection.entry_count; i++)
        if (detection.entries[i].key.head == head)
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

static void lru_replaces_the_oldest_however_hot(void **state)
{
    hl_table *table = table_with("entries=2,ways=2,policy=lru");
    feed(table, "aaaabc", 1, 1);
    assert_int_equal(estimate(table, 'a'), 0);
    feed(table, "bd", 1, 1);
    assert_int_equal(estimate(table, 'b'), 2);
    assert_int_equal(estimate(table, 'c'), 0);
    assert_int_equal(estimate(table, 'd'), 1);
    hl_table_free(table);
}

static void misra_gries_cancels_a_miss_against_the_whole_set(void **state)
{
    hl_table *table = table_with("entries=2,ways=2,policy=misra-gries");
    feed(table, "aaabbc", 10, 1);
    assert_int_equal(estimate(table, 'a'), 20);
    assert_int_equal(estimate(table, 'b'), 10);
    feed(table, "c", 14, 1);
    assert_int_equal(estimate(table, 'a'), 10);
    assert_int_equal(estimate(table, 'b'), 0);
    assert_int_equal(estimate(table, 'c'), 4);
    hl_table_free(table);
}

static void the_vote_that_passes_the_least_count_gets_in(void **state)
{
    hl_table *table = table_with("entries=1,ways=1,policy=vote");
    feed(table, "aaabcd", 1, 1);
    assert_int_equal(estimate(table, 'a'), 3);
    feed(table, "ef", 1, 1);
    assert_int_equal(estimate(table, 'e'), 4);
    hl_table_free(table);
}

static void count_min_holds_a_path_until_the_threshold_and_loses_nothing(void **state)
{
    hl_table *table = table_with("entries=1,ways=1,policy=lfu,gate=count-min,gate_threshold=5");
    feed(table, "a", 1, 4);
    assert_int_equal(estimate(table, 'a'), 0);
    feed(table, "aabbbb", 1, 1);
    assert_int_equal(estimate(table, 'a'), 6);
    hl_table_free(table);
}

static void next_tail_picks_whichever_path_runs_when_its_head_grows_hot(void **state)
{
    hl_table *table = table_with("entries=2,ways=2,policy=lfu,gate=next-tail,gate_threshold=5");
    hl_finished_path paths[5];
    for (size_t i = 0; i < 5; i++)
        paths[i] = (hl_finished_path){.key = {'a', i < 4 ? 2 : 3, false}, .weight = 1};
    unsigned halvings;
    hl_table_count(table, &(hl_path_batch){paths, 5, &(hl_branch_time){0}}, &halvings);
    hl_detection found;
    hl_table_read(table, &found);
    assert_int_equal(found.entries[0].key.signature, 3);
    assert_int_equal(found.entries[0].count, 1);
    assert_int_equal(found.entries[1].count, 0);
    hl_table_free(table);
}

static void next_tail_counts_heads_under_short_keys_too(void **state)
{
    hl_config config = config_with("policy=lfu,gate=next-tail,gate_threshold=5,key_bits=16");
    static hl_shortener shortener;
    hl_shortener_init(&shortener);
    hl_table *table;
    hl_error err;
    assert_ok(hl_table_create(&table, &config, &shortener, &err));
    hl_finished_path paths[5];
    for (size_t i = 0; i < 5; i++)
        paths[i] = (hl_finished_path){.key = {'a', 8 + i, false}, .weight = 1};
    unsigned halvings;
    hl_table_count(table, &(hl_path_batch){paths, 5, &(hl_branch_time){0}}, &halvings);
    assert_int_equal(estimate(table, hl_key_shorten(&paths[3].key, 16).head), 0);
    assert_int_equal(estimate(table, hl_key_shorten(&paths[4].key, 16).head), 1);
    hl_table_free(table);
}

static void ageing_halves_every_so_many_paths_and_keeps_the_scale(void **state)
{
    hl_table *table = table_with("entries=2,ways=2,weight=count,ageing=100");
    assert_int_equal(feed(table, "a", 1, 100), 0);
    assert_int_equal(feed(table, "b", 1, 201), 3);
    assert_int_equal(estimate(table, 'a'), 100 / 8);
    assert_int_equal(estimate(table, 'b'), (100 / 2 + 100) / 2 + 1);
    hl_table_free(table);
}

/* Each of 10 halvings can lose or gain a step or two; a draw for each path would stray by 6%. */
static void counting_takes_exactly_one_path_from_each_block(void **state)
{
    hl_table *table = table_with("entries=1,ways=1,weight=count,counter_bits=8");
    assert_int_equal(feed(table, "a", 1, 200 << 10), 10);
    assert_in_range(estimate(table, 'a') >> 10, 197, 202);
    hl_table_free(table);
}

static void counted_paths_that_alternate_are_scaled_without_bias(void **state)
{
    hl_table *table = table_with("entries=4,ways=4,weight=count,counter_bits=14");
    feed(table, "abac", 1, 1500000);
    assert_in_range(estimate(table, 'b'), 1440000, 1560000);
    assert_in_range(estimate(table, 'c'), 1440000, 1560000);
    hl_table_free(table);
}

/* Each is two equal octal digits, which cancel. With one turned by a bit, they leave 0, 3, 6, 5. */
static void skewed_ways_part_keys_that_share_a_set(void **state)
{
    for (unsigned skewed = 0; skewed < 2; skewed++) {
        hl_table *table = table_with(skewed ? "entries=16,ways=2,policy=lfu,hash=skewed"
                                            : "entries=16,ways=2,policy=lfu");
        const char *const letters = "\77\11\22\44";
        feed(table, letters, 1, 10);
        unsigned whole = 0;
        for (const char *letter = letters; *letter; letter++)
            whole += estimate(table, *letter) == 10;
        assert_true(skewed ? whole == 4 : whole < 2);
        hl_table_free(table);
    }
}

static void skipping_uncounted_paths_equals_taking_them_one_by_one(void **state)
{
    enum {
        PATHS = 60000
    };
    static hl_finished_path paths[PATHS];
    const hl_branch_time time = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < PATHS; i++)
        paths[i] =
            (hl_finished_path){.key = {random_below(&seed, 1 + i % 40), 1, false}, .weight = 1};
    static const char *const settings[] = {"weight=count,entries=8,counter_bits=5",
                                           "weight=count,entries=8,counter_bits=6,ageing=3001"};
    for (size_t s = 0; s < 2; s++) {
        hl_table *tables[2] = {table_with(settings[s]), table_with(settings[s])};
        hl_detection found[2];
        for (size_t t = 0; t < 2; t++) {
            unsigned halvings;
            for (size_t done = 0; done < PATHS;) {
                size_t most = t ? 1 + random_below(&seed, PATHS - done) % 999 : 1;
                done += hl_table_count(tables[t], &(hl_path_batch){paths + done, most, &time},
                                       &halvings);
            }
            hl_table_read(tables[t], &found[t]);
        }
        assert_true(found[0].scale >= 4);
        assert_true(hl_detection_agrees(&found[0], &found[1], &(size_t){0}));
        hl_table_free(tables[0]);
        hl_table_free(tables[1]);
    }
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
        cmocka_unit_test(lru_replaces_the_oldest_however_hot),
        cmocka_unit_test(misra_gries_cancels_a_miss_against_the_whole_set),
        cmocka_unit_test(the_vote_that_passes_the_least_count_gets_in),
        cmocka_unit_test(count_min_holds_a_path_until_the_threshold_and_loses_nothing),
        cmocka_unit_test(next_tail_picks_whichever_path_runs_when_its_head_grows_hot),
        cmocka_unit_test(next_tail_counts_heads_under_short_keys_too),
        cmocka_unit_test(ageing_halves_every_so_many_paths_and_keeps_the_scale),
        cmocka_unit_test(counting_takes_exactly_one_path_from_each_block),
        cmocka_unit_test(counted_paths_that_alternate_are_scaled_without_bias),
        cmocka_unit_test(skewed_ways_part_keys_that_share_a_set),
        cmocka_unit_test(skipping_uncounted_paths_equals_taking_them_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
