/* A process's live threads as /proc shows them: their times, and what their events leave out. */
#ifndef HL_TRACES_INTERPOSE_THREAD_TABLE_H
#define HL_TRACES_INTERPOSE_THREAD_TABLE_H

#include "traces/interpose/proc.h"
#include "traces/interpose/ring_merge.h"
#include "traces/interpose/wait_graph.h"

typedef struct hl_thread_entry {
    uint32_t thread;
    pid_t task;
    bool in_runtime;             /* a runtime library made it for its own use */
    bool sampled;                /* `first` is set */
    hl_task_times first, latest; /* the kernel's figures */
    uint64_t last_ran;           /* when `latest.running` last grew, or it left a wait */
} hl_thread_entry;

/* Set `process`, and zero the rest. */
typedef struct hl_thread_table {
    pid_t process;
    HL_ARRAY(hl_thread_entry) entries; /* by rising thread */
    pid_t unknown_task;                /* a task that had no ring at the last inspection */
    uint64_t unknown_task_time;        /* its running time when it was first seen */
} hl_thread_table;

/*
 * Takes each event in turn, to follow threads' starts and ends. Rewrites a sample to count from its
 * thread's first; one of an ended thread gets the kind HL_EVENT_KINDS, to be dropped. False when
 * memory runs out.
 */
bool hl_thread_table_add(hl_thread_table *table, hl_event *event);

/*
 * Reads the times of one of `entries` from /proc, as an event for hl_thread_table_add. False if
 * there are none to be had.
 */
bool hl_thread_table_sample(const hl_thread_table *table, size_t entry, uint64_t time,
                            hl_event *sample);

/* Looks for threads that block, or exist, without events. Returns HL_BLIND_ bits. */
uint32_t hl_thread_table_inspect(hl_thread_table *table, const hl_ring_merge *merge,
                                 const hl_wait_graph *graph, const hl_module_map *modules);

/*
 * After an inspection: whether every thread has been blocked since `since`, in a wait that neither
 * a timeout, a signal nor another process can end.
 */
bool hl_thread_table_is_at_standstill(const hl_thread_table *table, const hl_wait_graph *graph,
                                      uint64_t since);

/*
 * Whether the cycle has threads, and each is blocked or spinning rather than stopped or runnable.
 */
bool hl_thread_table_confirms_cycle(const hl_thread_table *table, hl_cycle cycle);

/* Frees what the table holds. */
void hl_thread_table_free(hl_thread_table *table);

#endif
