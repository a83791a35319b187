/* hotloop diff: compares two runs or builds: in all, and by path, function and loop. */
#include <math.h>
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/diff/dumps.h"
#include "sim/cli/diff/limits.h"
#include "sim/cli/diff/screen.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/percent.h"
#include "sim/cli/support/run.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/diff.h"

enum {
    NOT_GIVEN = 255
};

/* One program of each run. A side that lacks it stays zeroed. */
typedef struct reading {
    cli_trace traces[HL_SIDES];
    hl_profile *profiles[HL_SIDES];
} reading;

typedef struct job {
    cli_window window;
    cli_format format;
    hl_diff_request asked;
    hl_path_rule rule;
    cli_dump dumps[HL_SIDES];
    cli_limits limits;
    cli_choice table;

    cli_run runs[HL_SIDES];
    hl_program_pairs programs;
    HL_ARRAY(reading) readings; /* one for each of those */
    json_t *rows;
    hl_diff_summary summary;
    hl_measure_diff measures;
} job;

static hl_status read_side(job *j, const hl_program *program, reading *into, int side,
                           hl_error *err)
{
    HL_TRY(cli_run_open_program(&j->runs[side], program, &into->traces[side], err));
    hl_trace_counts counts = {0};
    hl_status status =
        cli_profile_and_count(&into->traces[side], j->rule, &into->profiles[side], &counts, err);
    size_t count = 0;
    const hl_path *paths = status == HL_OK ? hl_profile_paths(into->profiles[side], &count) : NULL;
    for (size_t i = 0; j->asked.weight == HL_BY_COUNT && i < count; i++)
        j->asked.totals[side] += paths[i].count;
    if (j->asked.weight == HL_BY_INSTRUCTIONS)
        j->asked.totals[side] += counts.total.insns;
    hl_trace_counts_free(&counts);
    return status;
}

static hl_status close_reading(reading *done, hl_status status)
{
    for (int side = 0; side < HL_SIDES; side++) {
        hl_profile_free(done->profiles[side]);
        if (done->traces[side].path)
            cli_trace_release(&done->traces[side], status);
    }
    *done = (reading){0};
    return status;
}

static void show_progress(void *context, double done)
{
    (void)context;
    cli_progress("measuring: %.0f%%", 100 * done);
}

/* The filter's record is left to the paths, as its warning speaks of them. */
static hl_status compare_measures(job *j, hl_program_pair program, reading *read, hl_error *err)
{
    hl_measures sides[HL_SIDES] = {0};
    hl_status status = HL_OK;
    for (int side = 0; status == HL_OK && side < HL_SIDES; side++) {
        if (!program.sides[side])
            continue;
        cli_trace *trace = &read->traces[side];
        const cli_trace *other = program.sides[!side] ? &read->traces[!side] : trace;
        sides[side] = (hl_measures){
            .symbols = trace->symbols,
            .other_modules = hl_symbols_modules(other->symbols),
            .filter = {.function = j->asked.filter.function, .module = j->asked.filter.module}};
        status = hl_measures_read(&sides[side], trace->reader, &trace->window, show_progress, err);
    }
    cli_progress_end();
    if (status == HL_OK)
        status = hl_measure_diff_add(&j->measures, program, sides, err);
    for (int side = 0; side < HL_SIDES; side++)
        hl_measures_free(&sides[side]);
    return status;
}

/* Closes the program's files too, so that only one program's symbols are in memory at a time. */
static hl_status compare_program(job *j, hl_program_pair program, reading *read, hl_error *err)
{
    hl_diff_side sides[HL_SIDES] = {0};
    for (int side = 0; side < HL_SIDES; side++)
        if (program.sides[side])
            sides[side] = (hl_diff_side){read->profiles[side], read->traces[side].symbols,
                                         &hl_reader_meta(read->traces[side].reader)->modules, NULL};
    hl_status status = hl_json_diff_program(j->rows, &j->summary, &j->asked, program, sides, err);
    return close_reading(read, status == HL_OK ? compare_measures(j, program, read, err) : status);
}

/* All are read before any is compared, as --min-share is of the whole run. */
static hl_status compare_programs(job *j, hl_error *err)
{
    HL_TRY(
        hl_diff_programs(&j->runs[HL_BEFORE].chosen, &j->runs[HL_AFTER].chosen, &j->programs, err));
    if (!hl_array_extend(&j->readings, j->programs.count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < j->readings.count; i++)
        for (int side = 0; side < HL_SIDES; side++)
            if (j->programs.items[i].sides[side])
                HL_TRY(read_side(j, j->programs.items[i].sides[side], &j->readings.items[i], side,
                                 err));
    for (size_t i = 0; i < j->readings.count; i++)
        HL_TRY(compare_program(j, j->programs.items[i], &j->readings.items[i], err));
    return HL_OK;
}

static hl_status report(const char *const *paths, job *j, hl_error *err)
{
    cli_run *before = &j->runs[HL_BEFORE], *after = &j->runs[HL_AFTER];
    HL_TRY(cli_run_open_one_of_many(before, paths[HL_BEFORE], &j->window, NULL, err));
    HL_TRY(cli_run_open_one_of_many(after, paths[HL_AFTER], &j->window,
                                    before->chosen.programs.items[0].name, err));
    HL_TRY(hl_binaries_check_used(j->window.binaries, err));
    HL_TRY(compare_programs(j, err));
    json_t *document =
        hl_json_diff(cli_run_result(before, json_object()), cli_run_result(after, json_object()),
                     j->rows, &j->summary, &j->asked);
    hl_json_add_measure_diff(document, &j->measures, j->asked.top, j->asked.min_share);
    for (int side = 0; j->format == CLI_TEXT && side < HL_SIDES; side++)
        cli_run_print_heading(&j->runs[side]);
    if (j->table.chosen != CLI_DIFF_PATHS)
        cli_diff_print_csv(document, j->table.chosen);
    else
        cli_diff_print(document, j->format, &j->asked, &j->summary,
                       j->asked.weight == HL_BY_COUNT ? "Path executions" : "Instructions",
                       cli_run_screen(before) | cli_run_screen(after));
    json_decref(document);
    return HL_OK;
}

static hl_status judge_paths(const hl_diff_request *asked, const hl_diff_summary *summary,
                             hl_error *err)
{
    uint64_t passed = 0;
    for (size_t i = 0; i < HL_PATH_CHANGE_COUNT; i++)
        passed += summary->changes[i];
    if (!passed && (asked->filter.function || asked->filter.module))
        return hl_fail(err, "--fail-over has nothing to judge: no path passes the filter");
    if (summary->over)
        return hl_fail(err, "%s%s grew by more than %g%%", hl_counted(summary->over, "path").text,
                       summary->total_is_over ? " and the total" : "", asked->limit);
    if (summary->total_is_over)
        return hl_fail(err, "the total grew by more than %g%%", asked->limit);
    return HL_OK;
}

/*
 * The verdict of --fail-over. An incomplete trace fails, or an early crash would pass as a great
 * improvement. So does a filter that passes nothing, or a misspelt name would always pass, and a
 * trace that may be only the wrapper of the program that was meant.
 */
static hl_status judge(const job *j, hl_error *err)
{
    const hl_diff_request *asked = &j->asked;
    if (cli_run_flaw(&j->runs[HL_BEFORE]) || cli_run_flaw(&j->runs[HL_AFTER]))
        return hl_fail(err, "--fail-over cannot pass an incomplete trace");
    for (int side = 0; side < HL_SIDES; side++)
        if (j->runs[side].chosen.run->note && !j->window.process)
            return hl_fail(err,
                           "--fail-over cannot pass %s, whose other processes were not compared; "
                           "record it again, name the program's own NAME.N.hlt, or add --process 0 "
                           "to judge this process alone",
                           j->runs[side].path);
    const uint64_t(*totals)[HL_MEASURE_COUNT] = j->measures.totals;
    if (j->limits.watches_measures && (asked->filter.function || asked->filter.module) &&
        !(totals[HL_BEFORE][HL_INSTRUCTIONS] | totals[HL_AFTER][HL_INSTRUCTIONS]))
        return hl_fail(err, "--fail-over has nothing to judge: no code passes the filter");
    HL_TRY(cli_judge_measures(&j->measures, err));
    return isfinite(asked->limit) ? judge_paths(asked, &j->summary, err) : HL_OK;
}

static hl_status compare(const char *const *paths, job *j, hl_error *err)
{
    j->rows = json_array();
    hl_status status = report(paths, j, err);
    bool judges = status == HL_OK && (isfinite(j->asked.limit) || j->limits.watches_measures);
    hl_status verdict = judges ? judge(j, err) : status;
    for (size_t i = 0; i < j->readings.count; i++)
        close_reading(&j->readings.items[i], status);
    for (int side = 0; side < HL_SIDES; side++)
        cli_run_close(&j->runs[side], status);
    free(j->readings.items);
    free(j->programs.items);
    json_decref(j->rows);
    hl_measure_diff_free(&j->measures);
    return verdict;
}

static hl_status compare_either(const char *const *paths, job *j, bool weight_is_given,
                                hl_error *err)
{
    bool are_dumps;
    HL_TRY(cli_diff_are_dumps(paths, &are_dumps, err));
    for (int side = 0; !are_dumps && side < HL_SIDES; side++)
        HL_TRY(cli_dump_check(&j->dumps[side], paths, NULL, err));
    if (!are_dumps)
        return compare(paths, j, err);
    if (j->limits.watches_measures || j->table.chosen != CLI_DIFF_PATHS)
        return hl_misuse(err,
                         "a dump has only paths, so --table and limits on measures are for traces");
    if (cli_window_has_bounds(&j->window) || j->window.process || j->window.binaries ||
        !hl_path_rule_equals(j->rule, (hl_path_rule){0}))
        return hl_misuse(err, "windows, --process, --binary, --scope and --cut are for traces");
    return cli_diff_dumps(paths, j->dumps, &j->asked, weight_is_given, j->format, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    job j = {.asked = {.top = 20, .limit = INFINITY, .min_share = 1}};
    j.asked.filter.record = &(hl_filter_record){0};
    j.limits = (cli_limits){&j.asked, &j.measures, false};
    j.table = (cli_choice){cli_diff_table_names, CLI_DIFF_PATHS};
    cli_choice weight = {hl_path_order_names, NOT_GIVEN};
    const cli_option options[] = {
        {"top", "N", "how many rows in each list; 20 unless given, 0 for all", cli_take_count,
         &j.asked.top, 0},
        {"by", "WEIGHT", "compare instructions (the default) or count", cli_take_choice, &weight,
         0},
        {"fail-over", "LIMIT",
         "exit 1 on more growth than 5%, taken=5%, loop.taken=5%...; repeatable", cli_take_limits,
         &j.limits, 0},
        {"min-share", "PERCENT", "a row that holds less of AFTER never fails; 1% unless given",
         cli_take_share, &j.asked.min_share, 0},
        CLI_PATH_RULE_OPTIONS(&j.rule),
        CLI_FILTER_OPTIONS(&j.asked.filter),
        CLI_WINDOW_OPTIONS(&j.window),
        CLI_DUMP_OPTIONS(&j.dumps[HL_AFTER]),
        {"before-elf", "FILE", "as --elf, if BEFORE is a dump of another build", cli_take_list,
         &j.dumps[HL_BEFORE].programs, 0},
        {"before-records", "FILE", "as --records, which is for AFTER", cli_take_text,
         &j.dumps[HL_BEFORE].records, 0},
        {"before-dump", "N", "as --dump, for BEFORE alone", cli_take_positive,
         &j.dumps[HL_BEFORE].number, 0},
        CLI_FORMAT_OPTIONS(&j.format),
        {"table", "WHICH", "what --csv prints: paths (the default), measures, functions or loops",
         cli_take_choice, &j.table, 0},
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    j.asked.weight = weight.chosen == NOT_GIVEN ? HL_BY_INSTRUCTIONS : weight.chosen;
    if (status == HL_OK && j.table.chosen != CLI_DIFF_PATHS && j.format != CLI_CSV)
        status = hl_misuse(err, "--table is for --csv; the screen and --json have all the tables");
    if (status == HL_OK)
        status = compare_either(call->operands, &j, weight.chosen != NOT_GIVEN, err);
    for (int side = 0; side < HL_SIDES; side++)
        free(j.dumps[side].programs.items);
    return status;
}

const cli_command cli_diff_command = {
    .name = "diff",
    .summary = "compare two runs or builds, in all and by path, function and loop",
    .operands = "BEFORE AFTER",
    .about = "It measures instructions, taken, mispredictions, cache_lines and pages. A limit\n"
             "such as taken=5% is for the whole run; function.taken=5% and loop.taken=5% are\n"
             "for each one; and a plain 5% is for each path and their total.\n"
             "Across a rebuild, paths are matched by their place in the source, so keep the old\n"
             "binary. Processes are paired by program. The window applies to each run.\n"
             "Two table dumps can be compared too, with --elf.",
    .example = "hotloop diff old.hlt new.hlt --fail-over 5%",
    .operand_count = 2,
    .run = run,
};
