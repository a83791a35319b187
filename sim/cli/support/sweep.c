/* Options, and remarks on a sweep's points. */
#include "sim/cli/support/sweep.h"

#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "traces/import/simpoints.h"

enum {
    MAX_JOBS = 1024,
    MAX_REMARKS = 12, /* of one kind */
};

hl_status cli_take_jobs(void *unsigned_target, const char *text, hl_error *err)
{
    uint64_t jobs;
    HL_TRY(cli_take_positive(&jobs, text, err));
    *(unsigned *)unsigned_target = (unsigned)jobs;
    return jobs <= MAX_JOBS ? HL_OK : hl_misuse(err, "can be at most %d", MAX_JOBS);
}

hl_status cli_add_trace(hl_trace_files *traces, const char *path, const char *process,
                        const hl_setup *setup, hl_error *err)
{
    hl_processes chosen;
    const char *twin = NULL;
    const cli_window window = {
        .start_at = setup->start_at, .stop_at = setup->stop_at, .process = process};
    hl_simpoint_files files;
    bool is_sampled = hl_simpoint_files_of(path, &files);
    hl_window kind = {.by_branch = setup->skip_branches || setup->count_branches,
                      .thread = (uint32_t)setup->thread};
    HL_TRY(is_sampled ? hl_simpoints_check_window(&kind, setup->scoring.interval, err) : HL_OK);
    hl_status status = cli_choose_file(&chosen, is_sampled ? files.trace : path, &window, err);
    if (status == HL_OK && is_sampled)
        status = hl_simpoint_files_check(&files, chosen.items[0]->path, err);
    if (status == HL_OK) {
        cli_warn_of_flaw(path, chosen.flaw);
        status = hl_trace_files_add(traces, is_sampled ? path : chosen.items[0]->path, &twin, err);
    }
    if (twin)
        cli_say("warning: %s is the same trace as %s, and counts once", path, twin);
    hl_processes_free(&chosen);
    return status;
}

typedef struct remark {
    const char *condition, *groups, *message; /* SQL; one message for each group */
} remark;

#define POINTS                                                                                     \
    "format('%,d point%s', count(DISTINCT point), iif(count(DISTINCT point) = 1, '', 's'))"

static const remark remarks[] = {
    {"status = 'impossible'", "reason", "format('impossible (%s): %s', " POINTS ", reason)"},
    {"status = 'failed'", "trace_hash, reason",
     "format('failed on %s (%s): %s', trace, " POINTS ", reason)"},
    {"NOT complete", "trace_hash", "format('warning: %s is incomplete', trace)"},
    {"never_filled", "trace_hash",
     "format('note: %s has too few paths (%,d) to fill a table of %,d %s or more,"
     " so size and policy matter little there (%s)', trace, max(distinct_paths), "
     "min(entries), iif(min(entries) = 1, 'entry', 'entries'), " POINTS ")"},
};

static hl_status say_row(void *count, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    if (++*(size_t *)count <= MAX_REMARKS)
        cli_say("%s", hl_row_text(row, 0));
    return HL_OK;
}

hl_status cli_remark_on_points(hl_database *db, const char *among, hl_error *err)
{
    for (const remark *r = remarks; r < remarks + HL_LENGTH(remarks); r++) {
        size_t count = 0;
        HL_TRY(hl_database_each(db, say_row, &count, err,
                                "SELECT %s FROM all_points WHERE %s AND (%s) GROUP BY %s"
                                " ORDER BY min(point)",
                                r->message, r->condition, among, r->groups));
        if (count > MAX_REMARKS)
            cli_say("and %zu more like that: query all_points WHERE %s", count - MAX_REMARKS,
                    r->condition);
    }
    return HL_OK;
}
