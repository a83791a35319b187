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
#include "sim/report/run_diff.h"

enum {
    NOT_GIVEN = 255
};

typedef struct job {
    cli_window window;
    const char *processes[HL_SIDES]; /* in place of the window's */
    cli_format format;
    hl_diff_request asked;
    hl_path_rule rule;
    cli_dump dumps[HL_SIDES];
    cli_limits limits;
    cli_choice table;

    cli_window windows[HL_SIDES];
    cli_run runs[HL_SIDES];
    hl_run_diff diff;
    hl_diff_summary summary;
    hl_measure_diff measures;
} job;

static bool show_progress(void *context, double done)
{
    (void)context;
    cli_progress("comparing: %.0f%%", 100 * done);
    return true;
}

static void warn_of_names(const char *file_and_why)
{
    cli_progress_end();
    cli_say("warning: no names or lines for %s", file_and_why);
}

static hl_status open_runs(const char *const *paths, job *j, hl_error *err)
{
    for (int side = 0; side < HL_SIDES; side++) {
        const char *preferred = side ? j->runs[HL_BEFORE].chosen.programs.items[0].name : NULL;
        j->windows[side] = j->window;
        if (j->processes[side])
            j->windows[side].process = j->processes[side];
        HL_TRY(cli_run_open_one_of_many(&j->runs[side], paths[side], &j->windows[side], preferred,
                                        err));
    }
    return hl_binaries_check_used(j->window.binaries, err);
}

static hl_status compare_runs(json_t **document, job *j, hl_error *err)
{
    j->diff = (hl_run_diff){.runs = {&j->runs[HL_BEFORE].chosen, &j->runs[HL_AFTER].chosen},
                            .window = cli_window_setup(&j->window),
                            .binaries = j->window.binaries,
                            .rule = j->rule,
                            .progress = show_progress,
                            .warn = warn_of_names};
    hl_status status = hl_run_diff_read(&j->diff, err);
    if (status == HL_OK)
        status = hl_json_run_diff(document, &j->diff, &j->asked, &j->summary, &j->measures, err);
    cli_progress_end();
    for (int side = 0; side < HL_SIDES; side++)
        j->runs[side].flaw = j->diff.flaws[side];
    return status;
}

static hl_status report(const char *const *paths, job *j, hl_error *err)
{
    json_t *document;
    HL_TRY(open_runs(paths, j, err));
    HL_TRY(compare_runs(&document, j, err));
    for (int side = 0; j->format == CLI_TEXT && side < HL_SIDES; side++)
        cli_run_print_heading(&j->runs[side]);
    if (j->table.chosen != CLI_DIFF_PATHS)
        cli_diff_print_csv(document, j->table.chosen);
    else
        cli_diff_print(document, j->format, &j->asked, &j->summary,
                       j->asked.weight == HL_BY_COUNT ? "Path executions" : "Instructions",
                       cli_run_screen(&j->runs[HL_BEFORE]) | cli_run_screen(&j->runs[HL_AFTER]));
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
        if (j->runs[side].chosen.run->note && !j->windows[side].process)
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
    hl_status status = report(paths, j, err);
    bool judges = status == HL_OK && (isfinite(j->asked.limit) || j->limits.watches_measures);
    hl_status verdict = judges ? judge(j, err) : status;
    hl_run_diff_free(&j->diff);
    for (int side = 0; side < HL_SIDES; side++)
        cli_run_close(&j->runs[side], status);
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
    if (cli_window_has_bounds(&j->window) || j->window.process || j->processes[HL_BEFORE] ||
        j->processes[HL_AFTER] || j->window.binaries ||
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
        {"before-process", "WHICH", "as --process, for BEFORE alone", cli_take_text,
         &j.processes[HL_BEFORE], 0},
        {"after-process", "WHICH", "as --process, for AFTER alone", cli_take_text,
         &j.processes[HL_AFTER], 0},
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
