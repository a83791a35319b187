/* Fills a source profile from a training's counts and its file's debug information. */
#ifndef HL_SIM_OPTIMISERS_LINE_COUNTER_H
#define HL_SIM_OPTIMISERS_LINE_COUNTER_H

#include "sim/optimisers/source_profile.h"
#include "sim/optimisers/training.h"

/* The compiler that is to read the profile. */
typedef struct hl_source_dialect {
    const char *compiler; /* for messages */
    const char *producer; /* a part of DW_AT_producer in what it compiles */
    const char *flags;    /* with which it writes all the debug information that is needed */
    const char *for_unique_names; /* what to do about static functions of one name */

    /*
     * Reduces a discriminator to what the compiler looks for, and returns how many runs of the line
     * one run of that code stands for. NULL if it looks for none.
     */
    uint32_t (*decode)(uint32_t *discriminator);
} hl_source_dialect;

/* Fails, and names the flags to add, if the file has no line tables. */
hl_status hl_line_counter_check(hl_training *training, const hl_source_dialect *dialect,
                                hl_error *err);

/* Call after that. It may add to the remarks. The caller frees the profile, even if this fails. */
hl_status hl_line_counter_run(hl_source_profile *profile, hl_training *training,
                              const hl_source_dialect *dialect, hl_error *err);

#endif
