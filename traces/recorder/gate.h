/*
 * Lets through the part of one process's run that the window and the program's marks ask for, into
 * a trace file that is created when the first of it arrives.
 */
#ifndef HL_TRACES_RECORDER_GATE_H
#define HL_TRACES_RECORDER_GATE_H

#include "traces/events/process.h"
#include "traces/recorder/record.h"

typedef struct hl_gate hl_gate;

/* What the gates of one recording share. */
typedef struct hl_gates {
    const hl_record_request *request;
    hl_recording *recording; /* a gate adds its trace here */
    uint64_t run;            /* tells this recording's events from another's */
    uint64_t branches;       /* that have reached any gate */

    /* For saying why no window opened. */
    bool function_found, function_entered;
    uint64_t most_insns;
} hl_gates;

/* The name that the next trace will take. The caller frees it. NULL when memory runs out. */
char *hl_gates_next_path(const hl_gates *gates);

/* Once all gates are finished, sets the recording's `leftover`. */
void hl_gates_find_leftover(const hl_gates *gates);

/* `parent` is the process that this one is forked from, or NULL. */
hl_status hl_gate_create(hl_gate **out, hl_gates *gates, const hl_gate *parent, hl_error *err);

/* Comes before all that follows. The origin must outlive the gate. */
hl_status hl_gate_begin(hl_gate *gate, const hl_origin *origin, hl_error *err);

hl_status hl_gate_add(hl_gate *gate, uint32_t thread, const hl_branch *branches, size_t count,
                      hl_error *err);

/* The same for whole runs; see hl_writer_add_batch. */
hl_status hl_gate_add_batch(hl_gate *gate, const hl_batch *batch, hl_error *err);

/* `first_pc` is the address in it that is about to run. */
hl_status hl_gate_add_module(hl_gate *gate, const hl_module *module, uint64_t first_pc,
                             hl_error *err);

/* These two are for --sync. Events are timed here, and are dropped where branches are. */
hl_status hl_gate_add_event(hl_gate *gate, const hl_event *event, hl_error *err);
hl_process *hl_gate_process(hl_gate *gate);

hl_status hl_gate_end_thread(hl_gate *gate, uint32_t thread, uint64_t insns, hl_error *err);
hl_status hl_gate_mark(hl_gate *gate, bool start, hl_error *err);
hl_status hl_gate_finish(hl_gate *gate, hl_ending ending, hl_error *err);

void hl_gate_free(hl_gate *gate); /* accepts NULL */

#endif
