/* Tables that share a numbering of keys, against each one alone, which searches for every path. */
#include <stdlib.h>

#include "models/detector/detector.h"
#include "tests/support/configs.h"
#include "tests/support/traces.h"

enum {
    TABLES = 48
};

static const char *const choices[][7] = {
    {"entries=4,ways=1", "entries=8,ways=4", "entries=32,ways=2", "entries=32,ways=32"},
    {"policy=admit", "policy=lfu", "policy=space-saving", "policy=misra-gries", "policy=vote",
     "policy=lru"},
    {"hash=xor", "hash=head", "hash=skewed"},
    {"key_bits=0", "key_bits=6", "key_bits=32"},
    {"counter_bits=4", "counter_bits=8", "counter_bits=24"},
    {"ageing=0", "ageing=300"},
    {"gate=none", "gate=count-min"},
    {"queue_depth=40,update_cycles=1", "queue_depth=2,update_cycles=9"},
};

static hl_config draw_config(uint64_t *seed, const char *shared)
{
    hl_config config = config_with(shared);
    hl_error err;
    do {
        for (size_t i = 0; i < HL_LENGTH(choices); i++) {
            size_t count = 1;
            while (choices[i][count])
                count++;
            assert_ok(hl_config_assign(&config, choices[i][random_below(seed, count)], &err));
        }
    } while (hl_config_check(&config, &err) != HL_OK);
    return config;
}

static hl_detector *run(const char *trace, const hl_config *configs, size_t count)
{
    hl_detector *detector;
    hl_reader *reader;
    hl_batch batch;
    hl_error err;
    assert_ok(hl_detector_create(&detector, configs, &err));
    for (size_t i = 1; i < count; i++)
        assert_ok(hl_detector_attach(detector, &configs[i], &err));
    assert_ok(hl_reader_open(&reader, trace, NULL, &err));
    while (hl_reader_next(reader, &batch, &err) == HL_OK)
        assert_ok(hl_detector_add(detector, &batch, &err));
    hl_reader_close(reader);
    return detector;
}

static void compare(uint64_t seed, const char *shared)
{
    trace_lines lines = random_lines(seed, 100000, 2);
    const char *trace = trace_of_lines(&lines);
    free(lines.items);
    hl_config configs[TABLES];
    for (size_t i = 0; i < TABLES; i++)
        configs[i] = draw_config(&seed, shared);

    hl_detector *all = run(trace, configs, TABLES);
    for (size_t i = 0; i < TABLES; i++) {
        hl_detector *alone = run(trace, &configs[i], 1);
        hl_detection expected = hl_detector_read(alone), found = hl_detector_read_table(all, i);
        assert_true(hl_detection_agrees(&expected, &found, &(size_t){0}));
        assert_int_equal(found.cycles, expected.cycles);
        assert_int_equal(found.dropped, expected.dropped);
        for (size_t e = 0; e < expected.entry_count; e++)
            assert_int_equal(found.entries[e].since, expected.entries[e].since);
        hl_detector_free(alone);
    }
    hl_detector_free(all);
}

static void numbering_changes_no_table_that_counts_paths(void **state)
{
    compare(1, "weight=count");
}

static void numbering_changes_no_table_that_counts_instructions(void **state)
{
    compare(2, "weight=instructions");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbering_changes_no_table_that_counts_paths),
        cmocka_unit_test(numbering_changes_no_table_that_counts_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
