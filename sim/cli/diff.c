/* hotloop diff: lists the paths that grew, shrank, came or went between two runs. */
#include <math.h>
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/diff/dumps.h"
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

    cli_run runs[HL_SIDES];
    hl_program_pairs programs;
    HL_ARRAY(reading) readings; /* one for each of those */
    json_t *rows;
    hl_diff_summary summary;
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

/* Closes the program's files too, so that only one program's symbols are in memory at a time. */
static hl_status compare_program(job *j, hl_program_pair program, reading *read, hl_error *err)
{
    hl_diff_side sides[HL_SIDES] = {0};
    for (int side = 0; side < HL_SIDES; side++)
        if (program.sides[side])
            sides[side] = (hl_diff_side){read->profiles[side], read->traces[side].symbols,
                                         &hl_reader_meta(read->traces[side].reader)->modules, NULL};
    return close_reading(
        read, hl_json_diff_program(j->rows, &j->summary, &j->asked, program, sides, err));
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
    for (int side = 0; j->format == CLI_TEXT && side < HL_SIDES; side++)
        cli_run_print_heading(&j->runs[side]);
    cli_diff_print(document, j->format, &j->asked, &j->summary,
                   j->asked.weight == HL_BY_COUNT ? "Path executions" : "Instructions",
                   cli_run_screen(before) | cli_run_screen(after));
    json_decref(document);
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
    const hl_diff_summary *summary = &j->summary;
    if (cli_run_flaw(&j->runs[HL_BEFORE]) || cli_run_flaw(&j->runs[HL_AFTER]))
        return hl_fail(err, "--fail-over cannot pass an incomplete trace");
    for (int side = 0; side < HL_SIDES; side++)
        if (j->runs[side].chosen.run->note && !j->window.process)
            return hl_fail(err,
                           "--fail-over cannot pass %s, whose other processes were not compared; "
                           "record it again, name the program's own NAME.N.hlt, or add --process 0 "
                           "to judge this process alone",
                           j->runs[side].path);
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

static hl_status compare(const char *const *paths, job *j, hl_error *err)
{
    j->rows = json_array();
    hl_status status = report(paths, j, err);
    bool judges = status == HL_OK && isfinite(j->asked.limit);
    hl_status verdict = judges ? judge(j, err) : status;
    for (size_t i = 0; i < j->readings.count; i++)
        close_reading(&j->readings.items[i], status);
    for (int side = 0; side < HL_SIDES; side++)
        cli_run_close(&j->runs[side], status);
    free(j->readings.items);
    free(j->programs.items);
    json_decref(j->rows);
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
    if (cli_window_has_bounds(&j->window) || j->window.process || j->window.binaries ||
        !hl_path_rule_equals(j->rule, (hl_path_rule){0}))
        return hl_misuse(err, "windows, --process, --binary, --scope and --cut are for traces");
    return cli_diff_dumps(paths, j->dumps, &j->asked, weight_is_given, j->format, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    job j = {.asked = {.top = 20, .limit = INFINITY, .min_share = 1}};
    j.asked.filter.record = &(hl_filter_record){0};
    cli_choice weight = {hl_path_order_names, NOT_GIVEN};
    const cli_option options[] = {
        {"top", "N", "how many paths to list; 20 unless given, 0 for all", cli_take_count,
         &j.asked.top, 0},
        {"by", "WEIGHT", "compare instructions (the default) or count", cli_take_choice, &weight,
         0},
        {"fail-over", "PERCENT", "exit 1 if a path or the total grew by more, such as 5%",
         cli_take_percent, &j.asked.limit, 0},
        {"min-share", "PERCENT", "a path that holds less of AFTER never fails; 1% unless given",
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
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    j.asked.weight = weight.chosen == NOT_GIVEN ? HL_BY_INSTRUCTIONS : weight.chosen;
    if (status == HL_OK)
        status = compare_either(call->operands, &j, weight.chosen != NOT_GIVEN, err);
    for (int side = 0; side < HL_SIDES; side++)
        free(j.dumps[side].programs.items);
    return status;
}

const cli_command cli_diff_command = {
    .name = "diff",
    .summary = "list the paths that grew, shrank, came or went between two runs",
    .operands = "BEFORE AFTER",
    .about = "Across a rebuild, paths are matched by their place in the source, so keep the old\n"
             "binary. Processes are paired by program. The window applies to each run.\n"
             "Two table dumps can be compared too, with --elf.",
    .example = "hotloop diff old.hlt new.hlt --fail-over 5%",
    .operand_count = 2,
    .run = run,
};
