/* How the difference between two traces is described. docs/commands/diff.md defines the keys. */
#ifndef HL_SIM_REPORT_DIFF_H
#define HL_SIM_REPORT_DIFF_H

#include "sim/paths/diff.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "traces/format/reader.h"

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
    hl_diff_side sides[HL_SIDES];
    const char *paths[HL_SIDES]; /* of the traces */
    const hl_reader *readers[HL_SIDES];
    uint64_t totals[HL_SIDES]; /* the whole window's instructions, or its paths' executions */
    hl_path_order weight;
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

extern const hl_fields hl_changed_path_fields;

/* Pairs the paths, and gives a new object and its summary. *result is NULL on failure. */
hl_status hl_json_diff(json_t **result, hl_diff_summary *summary, const hl_diff_request *asked,
                       hl_error *err);

#endif
