/* The figures of a chart's legend: how the time in view divides among the chart's keys. */
#ifndef HL_SIM_VIEWER_TIMELINE_SHARES_H
#define HL_SIM_VIEWER_TIMELINE_SHARES_H

#include "sim/viewer/timeline/legend.h"

enum {
    HL_CHART_COLOURS = 8 /* that the page has for loops or paths */
};

/* Time is summed over threads. It has fractions where a range's edge cuts a bin. */
typedef struct hl_key_times {
    uint64_t from, to;
    double all, by_key[HL_KEY_LIMIT];
} hl_key_times;

extern const hl_fields hl_shares_fields;

/* A new row of hl_shares_fields. It names the `most_named` heaviest keys, and sums the others. */
json_t *hl_json_shares(const hl_key_times *times, size_t most_named);

/* How much of the time from `start` to `end` lies in the range. */
static inline uint64_t hl_key_times_overlap(const hl_key_times *times, uint64_t start, uint64_t end)
{
    start = start > times->from ? start : times->from;
    end = end < times->to ? end : times->to;
    return end > start ? end - start : 0;
}

#endif
