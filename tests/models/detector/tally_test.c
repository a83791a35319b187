/* A table that drains, the records that it makes, and their sum. */
#include "models/detector/tally.h"

#include "models/detector/record.h"
#include "models/detector/table.h"
#include "tests/support/configs.h"

typedef struct drainer {
    hl_table *table;
    hl_tally *tally;
} drainer;

static drainer drainer_with(const char *settings, uint32_t seed)
{
    hl_config config = config_with(settings);
    config.seed = seed;
    drainer d;
    hl_error err;
    assert_ok(hl_table_create(&d.table, &config, NULL, &err));
    assert_ok(hl_tally_create(&d.tally, &config, &err));
    hl_table_drain_to(d.table, d.tally);
    return d;
}

static void drainer_free(drainer d)
{
    hl_table_free(d.table);
    hl_tally_free(d.tally);
}

static void feed(drainer d, uint64_t head, uint64_t weight, unsigned times)
{
    hl_finished_path path = {.key = {head, 1, false}, .weight = weight};
    while (times--) {
        unsigned halvings;
        hl_table_count(d.table, &(hl_path_batch){&path, 1, &(hl_branch_time){0}}, &halvings);
        assert_int_equal(halvings, 0);
    }
}

static hl_detection sum_of(drainer d)
{
    hl_detection sum;
    hl_table_read(d.table, &sum);
    hl_tally_read(d.tally, &sum);
    return sum;
}

static uint64_t estimate(drainer d, uint64_t head)
{
    hl_detection sum = sum_of(d);
    for (size_t i = 0; i < sum.entry_count; i++)
        if (sum.entries[i].key.head == head)
            return hl_detection_estimate(&sum, i);
    return 0;
}

static void a_full_counter_leaves_as_a_record_and_nothing_is_rounded(void **state)
{
    drainer d = drainer_with("entries=2,ways=2,counter_bits=4,drain_period=8", 1);
    feed(d, 'a', 1, 100);
    feed(d, 'b', 1, 1);
    assert_int_equal(estimate(d, 'a'), 100);
    assert_int_equal(estimate(d, 'b'), 1);
    assert_int_equal(sum_of(d).drained.records, 100 / 15);
    /* A record has 1 + 4 + 41 bits. Reading an entry takes a word each for info and 3 fields. */
    assert_int_equal(sum_of(d).drained.bytes, 6 * 8 + 2 * 16);
    drainer_free(d);
}

static void a_weight_too_large_for_a_counter_goes_straight_out(void **state)
{
    drainer d =
        drainer_with("entries=1,ways=1,counter_bits=4,drain_period=8,weight=instructions", 1);
    feed(d, 'a', 3, 1);
    feed(d, 'b', 1000, 2);
    assert_int_equal(estimate(d, 'b'), 2000);
    assert_int_equal(sum_of(d).drained.table[0].key.head, 'a');
    drainer_free(d);
}

static void with_a_period_of_1_the_sum_is_exact(void **state)
{
    drainer d = drainer_with("entries=4,ways=2,counter_bits=5,drain_period=1", 1);
    uint64_t counts[100] = {0}, seed = 1;
    for (unsigned i = 0; i < 20000; i++) {
        uint64_t head = random_below(&seed, 1 + i % 100);
        feed(d, head, 1, 1);
        counts[head]++;
    }
    for (uint64_t head = 0; head < 100; head++)
        assert_int_equal(estimate(d, head), counts[head]);
    drainer_free(d);
}

/*
 * Four loops take turns at one entry. An admission errs by 32 less a geometric wait, whose
 * deviation is under 32. So 4,000 bursts err by less than 32 * sqrt(4000) = 2,024, and 4 times
 * that is allowed. Picking one path in each block of 32 would add about 13 for each long burst.
 */
static void the_sum_is_right_on_average_however_long_the_bursts(void **state)
{
    static const unsigned bursts[] = {1, 7, 40, 100};
    for (unsigned weighted = 0; weighted < 2; weighted++) {
        drainer d = drainer_with(weighted ? "entries=1,ways=1,drain_period=32,weight=instructions"
                                          : "entries=1,ways=1,drain_period=32",
                                 7);
        uint64_t weight = weighted ? 5 : 1;
        for (unsigned round = 0; round < 4000; round++)
            for (uint64_t head = 0; head < 4; head++)
                feed(d, head, weight, bursts[head]);
        for (uint64_t head = 0; head < 4; head++)
            assert_in_range(estimate(d, head) + 8096, 4000 * weight * bursts[head],
                            4000 * weight * bursts[head] + 2 * 8096);
        drainer_free(d);
    }
}

static void a_record_is_a_1_then_the_count_and_the_key(void **state)
{
    hl_config config = preset_with("drained", NULL);
    hl_entry record = {{0xabcdef, 0x1234, true}, .count = 0x8001}, back;
    uint32_t words[HL_MAX_RECORD_WORDS];
    assert_int_equal(hl_record_words(&config), 2);
    hl_record_pack(words, &record, &config);
    assert_int_equal((uint64_t)words[1] << 32 | words[0],
                     1 | 0x8001 << 1 | 0xabcdefULL << 17 | 0x1234ULL << 41 | 1ULL << 57);
    assert_true(hl_record_unpack(&back, words, &config));
    assert_true(hl_key_equals(&back.key, &record.key) && back.count == record.count);

    /* Without the 1, without a count, and with a bit beyond the key. */
    static const uint32_t impossible[][2] = {{2, 0}, {1, 1}, {3, 1U << 26}};
    for (size_t i = 0; i < 3; i++)
        assert_false(hl_record_unpack(&back, impossible[i], &config));
}

static void what_cannot_drain_is_refused(void **state)
{
    assert_config_refused("drain_period=24", "drain_period=24 is not a power of two");
    assert_config_refused("drain_period=16,counter_bits=4",
                          "counter_bits=4 is too few for drain_period=16; that takes 5");
    assert_config_refused("drain_period=2,ageing=9",
                          "what has drained cannot be forgotten, so ageing must be 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_counter_leaves_as_a_record_and_nothing_is_rounded),
        cmocka_unit_test(a_weight_too_large_for_a_counter_goes_straight_out),
        cmocka_unit_test(with_a_period_of_1_the_sum_is_exact),
        cmocka_unit_test(the_sum_is_right_on_average_however_long_the_bursts),
        cmocka_unit_test(a_record_is_a_1_then_the_count_and_the_key),
        cmocka_unit_test(what_cannot_drain_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
