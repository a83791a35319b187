/*
 * A process's live threads as the kernel sees them: their times, and what their events leave out.
 */
#ifndef HL_TRACES_INTERPOSE_ROSTER_H
#define HL_TRACES_INTERPOSE_ROSTER_H

#include "traces/interpose/drain.h"
#include "traces/interpose/proc.h"
#include "traces/interpose/wait_graph.h"

typedef struct hl_header_item {
    uint32_t thread;
    pid_t task;
    bool in_runtime, sampled;
    hl_task_times first, latest; /* the kernel's figures */
    uint64_t last_ran;           /* when `latest.running` last grew, or it left a wait */
} hl_header_item;

/* Set `process`, and zero the rest. */
typedef struct hl_roster {
    pid_t process;
    HL_ARRAY(hl_header_item) members; /* by rising thread */
    pid_t stranger;                   /* a task that had no ring at the last inspection */
    uint64_t strangers_time;
} hl_roster;

/*
 * Follows starts and ends, and makes a sample count from its thread's start. False without memory.
 */
bool hl_roster_add(hl_roster *roster, hl_event *event);

/* A sample of one member, for hl_roster_add. False if there is none to be had. */
bool hl_roster_sample(const hl_roster *roster, size_t member, uint64_t time, hl_event *sample);

/* Looks for threads that block, or exist, without events. Returns HL_BLIND_ bits. */
uint32_t hl_roster_inspect(hl_roster *roster, const hl_drain *drain, const hl_wait_graph *graph,
                           const hl_module_map *modules);

/* After an inspection: whether all have waited since then, for what only they could bring about. */
bool hl_roster_is_at_standstill(const hl_roster *roster, const hl_wait_graph *graph,
                                uint64_t since);

/* Whether each of the threads is blocked or spinning, rather than stopped or about to run on. */
bool hl_roster_confirms(const hl_roster *roster, hl_cycle cycle);

void hl_roster_free(hl_roster *roster);

#endif
