/*
 * More types for the tables of fields about threads; field_table.h has the rest. Each reads `run`,
 * which must be in scope where the values are computed, and needs threads.h to be included.
 *   TIME      ticks of the run's clock, as seconds; null, and not shown, on the instruction clock
 *   THREAD    an index into run->threads, as the group `process`, `rank`, `thread` and `who`
 *   SITE      a const hl_code_site *, as `function`, `module`, `file`, `line` and `where`
 *   SITE_NO   the same, from a site's number
 *   EXTENT    an hl_extent, as `start_seconds` and `end_seconds`; null if it is empty
 */
#ifndef HL_SIM_REPORT_THREAD_FIELD_TABLE_H
#define HL_SIM_REPORT_THREAD_FIELD_TABLE_H

#include "sim/report/field_table.h"
#include "sim/report/values.h"
#include "sim/threads/summary.h"

// clang-format off
#define HL_IS_TIME       .type = HL_FIELD_SECONDS, .nullable = true, .variants = HL_TIMED
#define HL_TO_TIME(v)    hl_json_seconds(run, v)
#define HL_IS_THREAD     HL_IS_GROUP(hl_thread_fields)
#define HL_TO_THREAD(v)  HL_SPLICE(hl_json_add_thread(hl_object, run, v))
#define HL_IS_SITE       HL_IS_GROUP(hl_site_fields)
#define HL_TO_SITE(v)    HL_SPLICE(hl_json_add_site(hl_object, v))
#define HL_IS_SITE_NO    HL_IS_SITE
#define HL_TO_SITE_NO(v) HL_TO_SITE(hl_run_site_numbered(run, v))
#define HL_IS_EXTENT     HL_IS_GROUP(hl_extent_fields)
#define HL_TO_EXTENT(v)  HL_SPLICE(hl_json_add_extent(hl_object, run, v))
// clang-format on

extern const hl_fields hl_process_fields, hl_thread_fields, hl_site_fields, hl_extent_fields;

/* A new value: `time` in seconds, or null on the instruction clock. */
json_t *hl_json_seconds(const hl_thread_run *run, uint64_t time);

/* Each of these sets the fields of its group in `row`. `number` indexes run->processes. */
void hl_json_add_process(json_t *row, const hl_thread_run *run, uint32_t number);
void hl_json_add_site(json_t *row, const hl_code_site *site);
void hl_json_add_extent(json_t *row, const hl_thread_run *run, hl_extent extent);

static inline bool hl_run_is_timed(const hl_thread_run *run)
{
    return run->clock == HL_CLOCK_NANOSECONDS;
}

#endif
