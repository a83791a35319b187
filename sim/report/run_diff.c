/* All programs are profiled before any is compared, as --min-share is of the whole run. */
#include "sim/report/run_diff.h"

#include <stdlib.h>

#include "sim/report/processes.h"
#include "sim/report/trace.h"

static const double PROFILING = 0.3; /* roughly its share of the work; the rest is measuring */

/* One program of each run. A side that lacks it stays zeroed. */
typedef struct hl_program_reading {
    hl_reader *readers[HL_SIDES];
    hl_symbols *symbols[HL_SIDES];
    hl_window windows[HL_SIDES];
    hl_profile *profiles[HL_SIDES];
    uint64_t instructions[HL_SIDES];
    hl_measures measures[HL_SIDES];
} reading;

/* Profiling or measuring one side of one program. */
typedef struct step {
    hl_run_diff *diff;
    double start, share; /* of all the work */
    hl_loop_profile *loops;
} step;

static step begin_step(hl_run_diff *diff, const hl_program *program, double share)
{
    double work = (double)hl_processes_work(diff->runs[HL_BEFORE]) +
                  (double)hl_processes_work(diff->runs[HL_AFTER]);
    step begun = {diff, diff->done, work > 0 ? share * (double)program->work / work : 0, NULL};
    diff->done += begun.share;
    return begun;
}

static bool goes_on(const step *now, double done)
{
    return now->diff->progress(now->diff->context, now->start + now->share * done);
}

static hl_status open_side(hl_run_diff *diff, const hl_program *program, reading *into, int side,
                           hl_error *err)
{
    hl_reader **reader = &into->readers[side];
    HL_TRY(hl_setup_window(&diff->window, program->processes.items[0]->path, diff->binaries,
                           &into->windows[side], err));
    HL_TRY(hl_processes_open(reader, diff->runs[side], program, &into->windows[side], err));
    if (hl_reader_flaw(*reader))
        hl_error_set(&diff->flaws[side], "%s", hl_reader_flaw(*reader));
    HL_TRY(hl_symbols_create(&into->symbols[side], &hl_reader_meta(*reader)->modules, err));
    hl_symbols_offer(into->symbols[side], diff->binaries);
    return hl_profile_create_under(&into->profiles[side], diff->rule, err);
}

static hl_status profile_side(const step *now, reading *into, int side, hl_trace_counts *counts,
                              hl_error *err)
{
    hl_reader *reader = into->readers[side];
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(reader, &batch, err)) == HL_OK) {
        HL_TRY(hl_trace_counts_add(counts, &batch, err));
        HL_TRY(hl_profile_add(into->profiles[side], &batch, err));
        if (!goes_on(now, hl_reader_progress(reader)))
            return hl_fail(err, "the reading was abandoned");
    }
    return status == HL_END ? hl_trace_counts_finish(counts, reader, &into->windows[side], err)
                            : status;
}

static hl_status read_side(hl_run_diff *diff, const hl_program *program, reading *into, int side,
                           hl_error *err)
{
    HL_TRY(open_side(diff, program, into, side, err));
    step now = begin_step(diff, program, PROFILING);
    hl_trace_counts counts = {0};
    hl_status status = profile_side(&now, into, side, &counts, err);
    into->instructions[side] = counts.total.insns;
    hl_trace_counts_free(&counts);
    return status;
}

hl_status hl_run_diff_read(hl_run_diff *diff, hl_error *err)
{
    HL_TRY(hl_diff_programs(diff->runs[HL_BEFORE], diff->runs[HL_AFTER], &diff->programs, err));
    if (!hl_array_extend(&diff->readings, diff->programs.count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < diff->readings.count; i++)
        for (int side = 0; side < HL_SIDES; side++)
            if (diff->programs.items[i].sides[side])
                HL_TRY(read_side(diff, diff->programs.items[i].sides[side],
                                 &diff->readings.items[i], side, err));
    return HL_OK;
}

static void note_measuring(void *context, double done)
{
    step *now = context;
    now->loops->is_abandoned = !goes_on(now, done);
}

static hl_status measure_program(hl_run_diff *diff, hl_program_pair program, reading *read,
                                 hl_error *err)
{
    for (int side = 0; side < HL_SIDES; side++) {
        if (!program.sides[side])
            continue;
        hl_measures *measures = &read->measures[side];
        measures->symbols = read->symbols[side];
        measures->other_modules =
            hl_symbols_modules(read->symbols[program.sides[!side] ? !side : side]);
        step now = begin_step(diff, program.sides[side], 1 - PROFILING);
        now.loops = &measures->loop_profile;
        HL_TRY(hl_measures_read(measures, read->readers[side], &read->windows[side], note_measuring,
                                &now, err));
    }
    return HL_OK;
}

hl_status hl_run_diff_measure(hl_run_diff *diff, hl_error *err)
{
    for (size_t i = 0; i < diff->readings.count; i++)
        HL_TRY(measure_program(diff, diff->programs.items[i], &diff->readings.items[i], err));
    diff->is_measured = true;
    return HL_OK;
}

static void close_reading(reading *read)
{
    for (int side = 0; side < HL_SIDES; side++) {
        hl_measures_free(&read->measures[side]);
        hl_profile_free(read->profiles[side]);
        hl_symbols_free(read->symbols[side]);
        hl_reader_close(read->readers[side]);
    }
    *read = (reading){0};
}

static void warn_of_names(const hl_run_diff *diff, const reading *read)
{
    const char *warning;
    for (int side = 0; diff->warn && side < HL_SIDES; side++)
        for (size_t i = 0;
             read->symbols[side] && (warning = hl_symbols_warning(read->symbols[side], i)); i++)
            diff->warn(warning);
}

static uint64_t total_of(const hl_run_diff *diff, int side, hl_path_order weight)
{
    uint64_t total = 0;
    for (size_t i = 0; i < diff->readings.count; i++) {
        const reading *read = &diff->readings.items[i];
        if (weight == HL_BY_INSTRUCTIONS || !read->profiles[side]) {
            total += read->instructions[side];
            continue;
        }
        size_t count;
        const hl_path *paths = hl_profile_paths(read->profiles[side], &count);
        for (size_t j = 0; j < count; j++)
            total += paths[j].count;
    }
    return total;
}

/* What one call of hl_json_run_diff asks for, and gathers. */
typedef struct comparison {
    const hl_diff_request *asked;
    hl_diff_summary *summary;
    hl_measure_diff *measures;
    json_t *paths;
} comparison;

static hl_status compare_program(const comparison *c, hl_program_pair program, reading *read,
                                 hl_error *err)
{
    /* The filter's record is left to the paths, as its warning speaks of them. */
    hl_code_filter filter = {.function = c->asked->filter.function,
                             .module = c->asked->filter.module};
    hl_diff_side sides[HL_SIDES] = {0};
    for (int side = 0; side < HL_SIDES; side++) {
        if (!program.sides[side])
            continue;
        sides[side] = (hl_diff_side){read->profiles[side], read->symbols[side],
                                     &hl_reader_meta(read->readers[side])->modules, NULL};
        HL_TRY(hl_measures_group(&read->measures[side], &filter, err));
    }
    HL_TRY(hl_json_diff_program(c->paths, c->summary, c->asked, program, sides, err));
    return hl_measure_diff_add(c->measures, program, read->measures, err);
}

static hl_status compare_programs(hl_run_diff *diff, const comparison *c, hl_error *err)
{
    for (size_t i = 0; i < diff->readings.count; i++) {
        reading *read = &diff->readings.items[i];
        if (!diff->is_measured)
            HL_TRY(measure_program(diff, diff->programs.items[i], read, err));
        HL_TRY(compare_program(c, diff->programs.items[i], read, err));
        warn_of_names(diff, read);
        if (!diff->is_measured)
            close_reading(read);
    }
    return HL_OK;
}

static json_t *describe_side(const hl_run_diff *diff, int side)
{
    const hl_processes *run = diff->runs[side];
    const char *flaw = diff->flaws[side].message;
    json_t *result = hl_json_trace_with_flaw(run->count == 1 ? run->items[0]->path : run->run->path,
                                             *flaw ? flaw : NULL);
    hl_json_add_processes(result, run);
    return result;
}

hl_status hl_json_run_diff(json_t **out, hl_run_diff *diff, hl_diff_request *asked,
                           hl_diff_summary *summary, hl_measure_diff *measures, hl_error *err)
{
    for (int side = 0; side < HL_SIDES; side++)
        asked->totals[side] = total_of(diff, side, asked->weight);
    comparison c = {asked, summary, measures, json_array()};
    hl_status status = compare_programs(diff, &c, err);
    if (status == HL_OK) {
        *out = hl_json_diff(describe_side(diff, HL_BEFORE), describe_side(diff, HL_AFTER), c.paths,
                            summary, asked);
        hl_json_add_measure_diff(*out, measures, asked->top, asked->min_share);
    }
    json_decref(c.paths);
    return status;
}

void hl_run_diff_free(hl_run_diff *diff)
{
    for (size_t i = 0; i < diff->readings.count; i++)
        close_reading(&diff->readings.items[i]);
    free(diff->readings.items);
    free(diff->programs.items);
    *diff = (hl_run_diff){0};
}
