/*
 * How the answers about threads are described; docs/commands/ lists the keys. Times are seconds
 * from the start of the run. On the instruction clock, all that would tell of contention is null.
 */
#ifndef HL_SIM_REPORT_THREADS_H
#define HL_SIM_REPORT_THREADS_H

#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "sim/threads/sum_heap.h"
#include "sim/threads/sum_locks.h"
#include "sim/threads/sum_messages.h"
#include "sim/threads/sum_path.h"
#include "sim/threads/sum_regions.h"
#include "sim/threads/sum_waits.h"

/* A new result: `file`, `command`, `clock`, `complete`, `not_observable` and the range. */
json_t *hl_json_thread_run(const hl_thread_run *run, const hl_selection *selection);

/* Each of these adds to a result. `top` bounds its ranked lists; 0 for no bound. */
typedef hl_status hl_json_answer(json_t *result, hl_thread_run *run, const hl_selection *selection,
                                 size_t top, hl_error *err);

hl_json_answer hl_json_add_locks;         /* `locks`, each with its `holders`, and their totals */
hl_json_answer hl_json_add_deadlocks;     /* `deadlocks`, each with its `threads` and `steps` */
hl_json_answer hl_json_add_threads;       /* `threads`, with their time in each state */
hl_json_answer hl_json_add_waits;         /* `waits` by site, and their `tree` */
hl_json_answer hl_json_add_regions;       /* `regions` */
hl_json_answer hl_json_add_critical_path; /* `critical_path` */
hl_json_answer hl_json_add_messages;      /* `messages` and `late_senders` */
hl_json_answer hl_json_add_heap;          /* `heap`: totals, with `threads` and `sites` */

extern const hl_fields hl_lock_fields, hl_holder_fields, hl_deadlock_step_fields;
extern const hl_fields hl_process_fields, hl_extent_fields, hl_thread_fields, hl_site_fields;

/* The variants of the tables on the screen, by the run's clock. */
enum {
    HL_TIMED = 1,
    HL_COUNTED = 2,
};

/* The parts of which those are made. */

/* Null on the instruction clock. */
json_t *hl_json_seconds(const hl_thread_run *run, uint64_t time);

/* Adds `process` and `rank`. */
void hl_json_add_process(json_t *row, const hl_thread_run *run, uint32_t number);

/* Adds `start_seconds` and `end_seconds`. */
void hl_json_add_extent(json_t *row, const hl_thread_run *run, hl_extent extent);

/* Adds `process`, `rank`, `thread`, and for people, `who`. */
void hl_json_add_thread(json_t *row, const hl_thread_run *run, uint32_t thread_row);

/* Adds `function`, `module`, `file`, `line` and `where`. */
void hl_json_add_site(json_t *row, const hl_code_site *site);

/* A new list of all that the rows have under `key`. */
json_t *hl_json_flatten(const json_t *rows, const char *key);

/* A list of sites, innermost first. */
json_t *hl_json_stack(hl_thread_run *run, uint32_t stack);

#endif
