/* The detector's history against a worked example, and against the scores that `detect` gives. */
#include "sim/viewer/timeline/history.h"

#include <math.h>
#include <stdlib.h>

#include "sim/engine/trial.h"
#include "tests/support/configs.h"
#include "tests/support/traces.h"

static void take(hl_history *history, const char *trace, const char *settings, hl_time_grid grid)
{
    hl_config config = config_with(settings);
    hl_window window = {.count = hl_time_grid_edge(grid, grid.columns)};
    hl_reader *reader;
    hl_error err;
    assert_ok(hl_reader_open(&reader, trace, &window, &err));
    assert_ok(hl_history_start(history, &config, grid, &err));
    for (hl_batch batch; hl_reader_next(reader, &batch, &err) == HL_OK;)
        assert_ok(hl_history_add(history, &batch, &err));
    assert_ok(hl_history_finish(history, &err));
    assert_int_equal(history->epochs.count, grid.columns);
    hl_reader_close(reader);
}

/* Three paths of 4 instructions run four times each: in 16 to 32, 32 to 48, and 48 to 64. */
static const char *three_phases(void)
{
    trace_lines lines = {0};
    add_line(&lines, 1, 0x130, HL_TAKEN, 0x100, 16);
    for (int i = 0; i < 12; i++) {
        int phase = i / 4;
        for (int passed = 0; passed < phase; passed++)
            add_line(&lines, 1, 0x110 + passed, HL_NOT_TAKEN, 0, 1);
        add_line(&lines, 1, 0x110 + phase, HL_TAKEN, 0x100, 4 - phase);
    }
    const char *trace = trace_of_lines(&lines);
    free(lines.items);
    return trace;
}

static const char *const two_entries = "entries=2,ways=2,policy=lru,weight=count";

static void a_third_path_evicts_the_first_from_a_table_of_two(void **state)
{
    hl_history history;
    take(&history, three_phases(), two_entries, (hl_time_grid){0, 16, 4});
    const hl_epoch *epochs = history.epochs.items;
    assert_true(isnan(epochs[0].overlap));
    assert_string_equal(epochs[0].tiles, "00");
    for (size_t i = 1; i < 4; i++) {
        assert_int_equal(epochs[i].admissions, 1);
        assert_int_equal(epochs[i].evictions, i == 3);
        assert_int_equal(epochs[i].drops, 0);
    }
    assert_string_equal(epochs[2].tiles, "9i");
    assert_string_equal(epochs[3].tiles, "i9");
    assert_float_equal(epochs[2].overlap, 1, 1e-6);
    assert_float_equal(epochs[2].recent_overlap, 0.5, 1e-6);
    assert_float_equal(epochs[3].overlap, 2.0 / 3, 1e-6);
    assert_int_equal(epochs[3].top_entries[0].path_number, 3);
    assert_int_equal(epochs[3].top_entries[0].estimate, 4);
    hl_history_free(&history);
}

static void a_table_that_drains_is_drawn_as_it_is_and_scored_by_its_sum(void **state)
{
    hl_history history;
    take(&history, three_phases(), "entries=1,ways=1,drain_period=1", (hl_time_grid){0, 16, 4});
    const hl_epoch *last = &history.epochs.items[3];
    assert_string_equal(last->tiles, "i");
    assert_int_equal(last->used, 1);
    assert_int_equal(last->top_count, 3);
    assert_float_equal(last->overlap, 1, 1e-6);
    hl_history_free(&history);
}

static void a_late_stretch_finds_the_table_as_the_earlier_run_left_it(void **state)
{
    hl_history history;
    take(&history, three_phases(), two_entries, (hl_time_grid){48, 4, 4});
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(history.epochs.items[i].used, 2);
        assert_int_equal(history.epochs.items[i].evictions, i == 0);
    }
    hl_history_free(&history);
}

static void assert_scores_as_a_trial_does(const char *trace, const char *settings)
{
    hl_error err;
    hl_point point = {config_with(settings), &hl_model_engine};
    hl_trial_request request = {
        .points = &point, .point_count = 1, .scoring = {.top_k = 16, .interval = 2048}, .jobs = 1};
    assert_ok(hl_reader_open(&request.reader, trace, NULL, &err));
    hl_time_grid grid = {0, 2048, (hl_reader_length(request.reader).insns + 2047) / 2048};
    hl_trial trial;
    assert_ok(hl_trial_run(&trial, &request, &err));
    const hl_outcome *outcome = trial.outcomes;
    hl_history history;
    take(&history, trace, settings, grid);
    assert_true(outcome->intervals.count > 4);
    for (size_t i = 0; i < outcome->intervals.count; i++) {
        const hl_interval *interval = &outcome->intervals.items[i];
        assert_float_equal(history.epochs.items[interval->start / 2048].recent_overlap,
                           interval->scores.overlap, 1e-6);
    }
    assert_float_equal(history.epochs.items[grid.columns - 1].overlap, outcome->scores.overlap,
                       1e-6);
    uint64_t drops = 0;
    for (size_t i = 0; i < grid.columns; i++)
        drops += history.epochs.items[i].drops;
    assert_int_equal(drops, outcome->dropped);
    hl_history_free(&history);
    hl_trial_free(&trial);
    hl_reader_close(request.reader);
}

static void overlaps_and_drops_are_those_of_detect(void **state)
{
    static const char *const settings[] = {
        "entries=16",
        "entries=16,signature_bits=4,weight=instructions",
        "entries=8,closed_only=1,update_cycles=16,queue_depth=2",
    };
    for (uint64_t seed = 1; seed <= test_rounds(3, 50); seed++) {
        trace_lines lines = random_lines(seed, 20000, 2);
        for (size_t i = 0; i < HL_LENGTH(settings); i++)
            assert_scores_as_a_trial_does(trace_of_lines(&lines), settings[i]);
        free(lines.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_third_path_evicts_the_first_from_a_table_of_two),
        cmocka_unit_test(a_table_that_drains_is_drawn_as_it_is_and_scored_by_its_sum),
        cmocka_unit_test(a_late_stretch_finds_the_table_as_the_earlier_run_left_it),
        cmocka_unit_test(overlaps_and_drops_are_those_of_detect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
