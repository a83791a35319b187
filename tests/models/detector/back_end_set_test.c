/* Back ends in a set, against each one alone, which runs throughout and searches for every path. */
#include "models/detector/back_end_set.h"

#include <stdlib.h>

#include "models/detector/back_end.h"
#include "tests/support/configs.h"

enum {
    MOST_TABLES = 32,
    BATCH = 3000,
};

typedef struct rivals {
    hl_front_end *front_end;
    hl_back_end_set *set;
    hl_back_end alone[MOST_TABLES];
    size_t count;
    uint64_t seed, time;
} rivals;

static rivals start(void)
{
    rivals r = {.seed = 1};
    hl_config config = config_with("seed=1");
    hl_error err;
    assert_ok(hl_front_end_create(&r.front_end, &config, &err));
    assert_ok(hl_back_end_set_create(&r.set, r.front_end, &err));
    return r;
}

static void attach(rivals *r, const char *keys, const char *more)
{
    hl_config config = config_with(keys);
    hl_error err;
    assert_ok(hl_config_assign(&config, more, &err));
    assert_ok(hl_back_end_set_attach(r->set, &config, &err));
    assert_ok(hl_back_end_init(&r->alone[r->count++], &config, r->front_end, &err));
}

static void assert_same(hl_detection found, hl_detection expected)
{
    assert_true(hl_detection_agrees(&expected, &found, &(size_t){0}));
    assert_int_equal(found.cycles, expected.cycles);
    assert_int_equal(found.dropped, expected.dropped);
    assert_int_equal(found.storage_bits, expected.storage_bits);
    for (size_t i = 0; i < expected.entry_count; i++) {
        assert_int_equal(found.entries[i].since, expected.entries[i].since);
        assert_int_equal(found.entries[i].policy_state, expected.entries[i].policy_state);
    }
}

/* Every other path is one of a few hot ones, and the rest are any of `cold`. */
static void take_batch(rivals *r, uint64_t cold)
{
    static hl_finished_path paths[BATCH];
    static hl_branch_time times[BATCH];
    hl_path_batch batch = {paths, 1 + random_below(&r->seed, BATCH), times};
    for (uint32_t i = 0; i < batch.count; i++) {
        uint64_t key = random_below(&r->seed, i % 2 ? cold : 5);
        r->time += (1 + random_below(&r->seed, 3)) * HL_IPC_UNIT;
        times[i] = (hl_branch_time){r->time, r->time};
        paths[i] = (hl_finished_path){{key * 0x24, 1 + key % 7, false}, .weight = 1, .run = i};
    }
    hl_error err;
    assert_ok(hl_back_end_set_take(r->set, &batch, &err));
    for (size_t i = 0; i < r->count; i++) {
        hl_back_end_take(&r->alone[i], batch);
        assert_same(hl_back_end_set_read(r->set, i), hl_back_end_read(&r->alone[i]));
    }
}

static void finish(rivals *r)
{
    for (size_t i = 0; i < r->count; i++)
        hl_back_end_free(&r->alone[i]);
    hl_back_end_set_free(r->set);
    hl_front_end_free(r->front_end);
}

static void following_changes_no_table(void **state)
{
    static const char *const designs[] = {
        "entries=8,ways=1,policy=lfu",
        "entries=16,ways=2,policy=admit",
        "entries=16,ways=4,policy=misra-gries,ageing=5000",
        "entries=8,ways=8,policy=lru",
        "entries=12,ways=3,policy=vote,key_bits=7",
        "entries=16,ways=8,policy=space-saving",
        "entries=512,ways=8,policy=lfu", /* these hold all the keys, and so can add sums */
        "entries=512,ways=8,policy=admit,ageing=2000",
        "entries=4,ways=1,queue_depth=2,update_cycles=3",
        "entries=4,ways=1,gate=count-min",
        "entries=4,ways=1,drain_period=4",
    };
    static const char *const variants[] = {
        "counter_bits=9", "counter_bits=4",  "counter_bits=6,hash=skewed",  "counter_bits=64",
        "counter_bits=6", "counter_bits=11", "counter_bits=11,hash=skewed", "counter_bits=9",
    };
    for (size_t d = 0; d < HL_LENGTH(designs); d++) {
        rivals r = start();
        for (size_t v = 0; v < HL_LENGTH(variants); v++)
            attach(&r, designs[d], variants[v]);
        for (int i = 0; i < 30; i++)
            take_batch(&r, 100);
        finish(&r);
    }
}

static void count_raise(void *raises, const hl_raise *raise)
{
    ++*(uint64_t *)raises;
}

static void a_follower_can_be_watched(void **state)
{
    rivals r = start();
    attach(&r, "entries=8", "counter_bits=8");
    attach(&r, "entries=8", "counter_bits=20");
    uint64_t found = 0, expected = 0;
    hl_back_end_set_watch_first(r.set, (hl_observer){.on_raise = count_raise, .context = &found});
    hl_table_watch(r.alone[0].table, (hl_observer){.on_raise = count_raise, .context = &expected});
    for (int i = 0; i < 5; i++)
        take_batch(&r, 100);
    assert_int_not_equal(expected, 0);
    assert_int_equal(found, expected);
    finish(&r);
}

static void tables_keep_their_keys_when_the_numbers_start_afresh(void **state)
{
    rivals r = start();
    attach(&r, "entries=64,counter_bits=20", "policy=admit");
    attach(&r, "entries=64,counter_bits=20", "policy=lfu,hash=skewed");
    attach(&r, "entries=64,counter_bits=12", "policy=admit");
    for (int i = 0; i < 120; i++) /* some 80,000 distinct keys */
        take_batch(&r, 400000);
    finish(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(following_changes_no_table),
        cmocka_unit_test(a_follower_can_be_watched),
        cmocka_unit_test(tables_keep_their_keys_when_the_numbers_start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
