/* Divides one thread's run into phases: long stretches that run different code. */
#ifndef HL_SIM_DIAGNOSIS_PHASES_H
#define HL_SIM_DIAGNOSIS_PHASES_H

#include "common/error.h"
#include "traces/format/batch.h"

typedef struct hl_phases hl_phases;

typedef struct hl_program_phase {
    uint64_t start, end;   /* in instructions of all threads */
    uint64_t instructions; /* of its own thread */
    double similarity;     /* to the phase before, from 0 to 1; 0 in the first */
    uint64_t pc, seen_at;  /* its hottest branch, and a branch number for naming that */
} hl_program_phase;

/* `instructions` is about how many the batches will hold. On failure *out is NULL. */
hl_status hl_phases_create(hl_phases **out, uint64_t instructions, hl_error *err);

/* Takes the thread's next batch. */
hl_status hl_phases_add(hl_phases *phases, const hl_batch *batch, hl_error *err);

/* Call once, after the last batch. Gives the phases in order of time; `phases` owns the list. */
hl_status hl_phases_finish(hl_phases *phases, const hl_program_phase **list, size_t *count,
                           hl_error *err);

/* Accepts NULL. */
void hl_phases_free(hl_phases *phases);

#endif
