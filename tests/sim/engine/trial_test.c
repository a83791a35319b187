/* Many detectors on one trace: each must come out as it would alone. */
#include "sim/engine/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "models/config/keys.h"
#include "models/detector/detector.h"
#include "tests/support/configs.h"
#include "tests/support/traces.h"

/* Small enough that every limit bites. */
#define TIGHT                                                                                      \
    "entries=16,ways=2,hash=xor,counter_bits=7,signature_bits=5,stack_depth=2,queue_depth=2,"      \
    "return_bits=12,address_bits=24"

/* For each key: a change of it, what else must be on for that to matter, and why it cannot. */
static const char *const changes[][3] = {
    {"entries=32"},
    {"ways=4"},
    {"policy=lfu"},
    {"hash=skewed"},
    {"weight=instructions"},
    {"closed_only=true"},
    {"scope=all"},
    {"cut_paths=true"},
    {"address_bits=7"},
    {"signature_bits=2"},
    {"key_bits=6"},
    {"counter_bits=10"},
    {"stack_depth=1"},
    {"return_bits=4"},
    {"filter_entries=4"},
    {"filter_bits=1", "filter_entries=4"},
    {"ageing=500"},
    {"sample_period=7"},
    {"gate=count-min"},
    {"gate_entries=4", "gate=count-min,counter_bits=16"},
    {"gate_threshold=3", "gate=next-tail,counter_bits=16"},
    {"seed=2"},
    {"ipc=8", "update_cycles=8"},
    {"queue_depth=64", "update_cycles=16"},
    {"update_cycles=64"},
    {"retire_width=2", "ipc=4"},
    {"buffer_depth=4", "ipc=8,retire_width=4"},
    {"drain_period=4"},
    {"fifo_depth=2", "drain_period=4", "the reader takes each record at once"},
    {"lbr_entries=8", "lbr_period=100"},
    {"lbr_period=100", "lbr_entries=8"},
};

enum {
    CHANGES = HL_LENGTH(changes),
    POINTS = 2 * CHANGES, /* before and after each change */
};

static hl_point points[POINTS];
static const char *trace;

static int set_up(void **state)
{
    hl_error err;
    for (size_t i = 0; i < POINTS; i++) {
        points[i] = (hl_point){config_with(TIGHT), &hl_model_engine};
        if (changes[i / 2][1])
            assert_ok(hl_config_assign(&points[i].config, changes[i / 2][1], &err));
        if (i % 2)
            assert_ok(hl_config_assign(&points[i].config, changes[i / 2][0], &err));
    }
    trace_lines lines = random_lines(3, 300000, 1);
    trace = trace_of_lines(&lines);
    free(lines.items);
    return 0;
}

static hl_trial try_out(const hl_point *which, size_t count, unsigned jobs, hl_scoring scoring)
{
    hl_trial_request request = {.points = which,
                                .point_count = count,
                                .scoring = scoring,
                                .jobs = jobs,
                                .keep_details = true};
    hl_trial trial;
    hl_error err;
    assert_ok(hl_reader_open(&request.reader, trace, NULL, &err));
    assert_ok(hl_trial_run(&trial, &request, &err));
    hl_reader_close(request.reader);
    return trial;
}

static void assert_same_scores(const hl_scores *a, const hl_scores *b)
{
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++)
        assert_true(hl_score_value(kind, a) == hl_score_value(kind, b) ||
                    (isnan(hl_score_value(kind, a)) && isnan(hl_score_value(kind, b))));
}

static void every_key_changes_the_overlap(void **state)
{
    hl_trial trial = try_out(points, POINTS, 0, (hl_scoring){.top_k = 16});
    size_t i = 0;
    for (const hl_config_key *key = hl_config_keys; key->name; key++, i++) {
        assert_in_range(i, 0, CHANGES - 1);
        assert_memory_equal(changes[i][0], key->name, strlen(key->name));
        assert_null(trial.outcomes[2 * i + 1].failure);
        bool same =
            trial.outcomes[2 * i].scores.overlap == trial.outcomes[2 * i + 1].scores.overlap;
        if (same != (changes[i][2] != NULL))
            fail_msg("%s changes %s", key->name, same ? "nothing" : "the overlap");
    }
    hl_trial_free(&trial);
}

static hl_detector *run_alone(const hl_config *config)
{
    hl_detector *detector;
    hl_reader *reader;
    hl_batch batch;
    hl_error err;
    assert_ok(hl_detector_create(&detector, config, &err));
    assert_ok(hl_reader_open(&reader, trace, NULL, &err));
    while (hl_reader_next(reader, &batch, &err) == HL_OK)
        assert_ok(hl_detector_add(detector, &batch, &err));
    hl_reader_close(reader);
    return detector;
}

static void a_point_in_company_ends_with_the_table_that_it_has_alone(void **state)
{
    hl_scoring scoring = {.top_k = 4, .warmup = 10007, .interval = 99991};
    hl_trial few = try_out(points, POINTS, 1, scoring), many = try_out(points, POINTS, 7, scoring);
    for (size_t i = 0; i < POINTS; i++) {
        hl_detector *alone = run_alone(&points[i].config);
        hl_detection expected = hl_detector_read(alone);
        for (const hl_trial *trial = &few; trial; trial = trial == &few ? &many : NULL) {
            const hl_outcome *outcome = &trial->outcomes[i];
            assert_true(hl_detection_agrees(&expected, &outcome->detection, &(size_t){0}));
            assert_int_equal(outcome->cycles, expected.cycles);
            assert_int_equal(outcome->dropped, expected.dropped);
        }
        hl_trial single = try_out(&points[i], 1, 2, scoring);
        assert_same_scores(&single.outcomes->scores, &many.outcomes[i].scores);
        assert_true(single.outcomes->intervals.count > 2);
        assert_same_scores(&single.outcomes->intervals.items[2].scores,
                           &many.outcomes[i].intervals.items[2].scores);
        hl_trial_free(&single);
        hl_detector_free(alone);
    }
    hl_trial_free(&few);
    hl_trial_free(&many);
}

static void intervals_leave_the_overall_scores_as_they_are(void **state)
{
    hl_trial whole = try_out(points, 1, 0, (hl_scoring){.top_k = 16});
    hl_trial cut = try_out(points, 1, 0, (hl_scoring){.top_k = 16, .interval = 1009});
    assert_same_scores(&whole.outcomes->scores, &cut.outcomes->scores);
    hl_trial_free(&whole);
    hl_trial_free(&cut);
}

static void a_point_that_cannot_run_fails_alone(void **state)
{
    hl_point three[] = {points[0], points[0], {points[0].config, &hl_rtl_engine}};
    three[0].config.entries = 17;
    three[2].config.sample_period = 2;
    hl_trial trial = try_out(three, 3, 0, (hl_scoring){.top_k = 16});
    assert_non_null(strstr(trial.outcomes[0].failure, "entries=17"));
    assert_null(trial.outcomes[1].failure);
    assert_true(trial.outcomes[1].scores.overlap > 0);
    assert_string_equal(trial.outcomes[2].failure, "sample_period=2 runs only in the model");
    hl_trial_free(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_changes_the_overlap),
        cmocka_unit_test(a_point_in_company_ends_with_the_table_that_it_has_alone),
        cmocka_unit_test(intervals_leave_the_overall_scores_as_they_are),
        cmocka_unit_test(a_point_that_cannot_run_fails_alone),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
