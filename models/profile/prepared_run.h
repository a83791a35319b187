/* What a run does to an open path of the exact profile, worked out once per dictionary. */
#ifndef HL_MODELS_PROFILE_PREPARED_RUN_H
#define HL_MODELS_PROFILE_PREPARED_RUN_H

#include "models/profile/path_table.h"
#include "traces/format/dictionary_version.h"

/* What a run's last branch does, besides extending the path. */
typedef enum hl_run_effect {
    HL_RUN_UNPREPARED,
    HL_RUN_GOES_ON,
    HL_RUN_LATCHES,  /* ends the open path, and opens one at its target */
    HL_RUN_CUTS,     /* the same, but does nothing if no path is open */
    HL_RUN_SUSPENDS, /* a call or a trap */
    HL_RUN_RESUMES,  /* a return from either */
} hl_run_effect;

/* Zeroed, it is unprepared. Its size is a power of two, which makes it quick to find. */
typedef struct hl_prepared_run {
    uint64_t hash, shift; /* a path's hash becomes its hash * shift + hash */
    uint64_t insns;
    uint64_t pc, next; /* of the last branch */

    /* Most paths are one run. This one was last a whole path with this head. */
    uint64_t whole_head;
    uint32_t whole_path; /* plus one; 0 if it never was */

    uint32_t outcomes; /* or more than any path has, if an indirect jump cuts the run */
    uint8_t length;    /* of steps */
    uint8_t effect;    /* an hl_run_effect */
    uint8_t end;       /* an hl_path_end */
    uint32_t by;       /* an hl_suspension, if it suspends or resumes a frame */
    uint32_t steps[HL_MAX_RUN];
} hl_prepared_run;

/* A run that ends with this branch, as yet with no steps or instructions. */
hl_prepared_run hl_prepared_run_ending_with(hl_path_rule rule, const hl_branch *last, bool is_full);

/* Appends the step of that number in the path table. */
void hl_prepared_run_add_step(hl_prepared_run *run, uint32_t step);

/*
 * Prepares the batch's run of that number, and numbers its steps in the table. The version must
 * have followed the batch. False when memory runs out.
 */
bool hl_prepared_run_make(hl_prepared_run *out, hl_path_table *table, hl_path_rule rule,
                          const hl_dictionary_version *version, const hl_batch *batch,
                          uint32_t number);

#endif
