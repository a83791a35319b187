/* How the difference between two runs is described. docs/commands/diff.md defines the keys. */
#ifndef HL_SIM_REPORT_DIFF_H
#define HL_SIM_REPORT_DIFF_H

#include "sim/hardware/decoded_dump.h"
#include "sim/paths/diff.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

typedef enum hl_path_change {
    HL_PATH_GREW,
    HL_PATH_SHRANK,
    HL_PATH_CAME,
    HL_PATH_WENT,
    HL_PATH_SAME,
    HL_PATH_CHANGE_COUNT
} hl_path_change;

extern const char *const hl_path_change_names[HL_PATH_CHANGE_COUNT];

typedef struct hl_diff_request {
    uint64_t totals[HL_SIDES]; /* each whole run's instructions, or its paths' executions */
    hl_path_order weight;
    bool estimated; /* by two tables, so a path that one lacks has no known weight there */
    hl_code_filter filter;
    uint64_t top;     /* how many paths to list; 0 for all */
    double limit;     /* percent that a path or the total may grow by; INFINITY for no limit */
    double min_share; /* percent of the later total, below which no path is over the limit */
} hl_diff_request;

/* Of the paths that pass the filter, whether or not they are listed. */
typedef struct hl_diff_summary {
    uint64_t changes[HL_PATH_CHANGE_COUNT], over;
    uint64_t without_source; /* the weight of those that lack source lines */
    bool total_is_over;      /* never with a filter */
} hl_diff_summary;

extern const hl_fields hl_changed_path_fields, hl_diff_fields;

/* Whether so many paths were matched by their machine code alone that the user should know. */
bool hl_diff_lacks_source(const hl_diff_summary *summary, const hl_diff_request *asked);

/* Whether it grew by more than that. Any growth from 0 is, unless the limit is INFINITY. */
bool hl_grew_over(double percent, uint64_t before, uint64_t after);

/*
 * Pairs the paths of one program, counts them in the summary, which starts zeroed, and appends to
 * `rows` those that may be listed. A side that lacks the program is not looked at.
 */
hl_status hl_json_diff_program(json_t *rows, hl_diff_summary *summary, const hl_diff_request *asked,
                               hl_program_pair program, const hl_diff_side sides[HL_SIDES],
                               hl_error *err);

/* The same for the entries of two dumps that were decoded without a trace. */
hl_status hl_json_diff_dumps(json_t *rows, hl_diff_summary *summary, const hl_diff_request *asked,
                             const hl_decoded_dump dumps[HL_SIDES], hl_error *err);

/*
 * Finishes the summary, and gives a new object with those of the rows that are listed. Takes the
 * references to `before` and `after`, which have hl_trace_fields.
 */
json_t *hl_json_diff(json_t *before, json_t *after, json_t *rows, hl_diff_summary *summary,
                     const hl_diff_request *asked);

#endif
