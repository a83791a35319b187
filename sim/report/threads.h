/*
 * The results about a run of threads, as JSON; docs/commands/ explains the keys. A result starts
 * with hl_json_thread_run, and each part adds its own keys. Times are seconds from the start of the
 * run. On the instruction clock, all that would tell of contention is null.
 */
#ifndef HL_SIM_REPORT_THREADS_H
#define HL_SIM_REPORT_THREADS_H

#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "sim/threads/summary.h"

/* A new result that describes the run and the selected range. The caller owns it. */
json_t *hl_json_thread_run(const hl_thread_run *run, const hl_selection *selection);

/*
 * Sums up the selected threads and range, and adds keys to `result`. `top` bounds each ranked list;
 * 0 for no bound. The run must have been loaded with what the part needs, and it caches the names
 * that are looked up. After a failure, the result is only fit to be freed.
 */
typedef hl_status hl_json_part(json_t *result, hl_thread_run *run, const hl_selection *selection,
                               size_t top, hl_error *err);

hl_json_part hl_json_add_threads;           /* `threads`, with their time in each state */
hl_json_part hl_json_add_waits;             /* `waits` by site, and their `tree` */
hl_json_part hl_json_add_regions;           /* `regions` */
hl_json_part hl_json_add_critical_path;     /* `critical_path`; needs HL_KEEP_PATH */
hl_json_part hl_json_add_messages;          /* `messages` and `late_senders` */
hl_json_part hl_json_add_locks;             /* `locks` with `holders`; needs HL_KEEP_LOCKS */
hl_json_part hl_json_add_critical_sections; /* `critical_sections`; null unless it is a trace */
hl_json_part hl_json_add_deadlocks;         /* `deadlocks` with `steps` */
hl_json_part hl_json_add_heap;              /* `heap` */

/* The fields of the rows in those lists. */
extern const hl_fields hl_thread_time_fields, hl_wait_fields, hl_wait_node_fields, hl_region_fields,
    hl_critical_path_fields, hl_message_fields, hl_late_sender_fields, hl_lock_fields,
    hl_holder_fields, hl_critical_section_path_fields, hl_deadlock_step_fields,
    hl_heap_thread_fields, hl_heap_site_fields;

/* The fields that hl_json_thread_run and hl_json_add_deadlocks set in the result itself. */
extern const hl_fields hl_thread_run_fields, hl_deadlocks_fields;

/* The variants of the tables on the screen, by the run's clock. */
enum {
    HL_TIMED = 1,
    HL_COUNTED = 2,
};

/* Sets `process`, `rank`, `thread` and `who` in `row`. `number` indexes run->threads. */
void hl_json_add_thread(json_t *row, const hl_thread_run *run, uint32_t number);

#endif
