/* Reads two runs and compares them, program by program: all that `diff` says of traces. */
#ifndef HL_SIM_REPORT_RUN_DIFF_H
#define HL_SIM_REPORT_RUN_DIFF_H

#include "sim/report/diff.h"
#include "sim/report/measure_diff.h"
#include "sim/study/setup.h"

/* Set the members above the gap, and zero the rest. What they point to must outlive it. */
typedef struct hl_run_diff {
    const hl_processes *runs[HL_SIDES];
    hl_setup window; /* of each run, which must then be one process */
    hl_binaries *binaries;
    hl_path_rule rule;
    bool (*progress)(void *context, double done); /* from 0 to 1; false abandons the reading */
    void (*warn)(const char *file_and_why);       /* of a file that gave no names; or NULL */
    void *context;

    hl_program_pairs programs;
    HL_ARRAY(struct hl_program_reading) readings; /* one for each of those */
    hl_error flaws[HL_SIDES];                     /* empty if there is none */
    bool is_measured;
    double done;
} hl_run_diff;

/* Pairs the programs, and profiles each. Free the diff even if this fails. */
hl_status hl_run_diff_read(hl_run_diff *diff, hl_error *err);

/*
 * Reads on for the measures of all programs, and keeps them. After that hl_json_run_diff reads no
 * trace, and may be called again and again.
 */
hl_status hl_run_diff_measure(hl_run_diff *diff, hl_error *err);

/*
 * Sets asked->totals, fills the summary and the measures, which start as their headers say, and
 * gives a new object. Without hl_run_diff_measure it can be called only once: it measures and
 * closes each program in turn, so that only one's symbols are in memory at a time.
 */
hl_status hl_json_run_diff(json_t **out, hl_run_diff *diff, hl_diff_request *asked,
                           hl_diff_summary *summary, hl_measure_diff *measures, hl_error *err);

void hl_run_diff_free(hl_run_diff *diff); /* accepts a zeroed one */

#endif
