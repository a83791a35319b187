/* Counts the ranges and taken branches of a trace, exactly. */
#ifndef HL_MODELS_RANGES_RANGE_COUNTER_H
#define HL_MODELS_RANGES_RANGE_COUNTER_H

#include "models/ranges/range_profile.h"
#include "traces/format/dictionary_version.h"
#include "traces/format/per_thread.h"

/* Set the first member, which must outlive it, and zero the rest. It serves one reader. */
typedef struct hl_range_counter {
    hl_range_profile *profile;

    const hl_module_map *modules;
    uint64_t time; /* a branch number at which the code of `runs` was mapped */
    hl_dictionary_version version;
    HL_ARRAY(struct hl_ranged_run) runs; /* one for each run of the dictionary */
    HL_ARRAY(hl_branch) taken;           /* of those that have run, run by run */
    hl_module_ranges arrivals;           /* the ranges that end at a run's first taken branch */
    HL_PER_THREAD(struct hl_open_range) threads;
} hl_range_counter;

/* Counts the trace's next batch. Fails only when memory runs out. */
hl_status hl_range_counter_add(hl_range_counter *counter, const hl_batch *batch, hl_error *err);

/* Call after the last batch, before the reader is closed. Only then does the profile have it all.
 */
hl_status hl_range_counter_finish(hl_range_counter *counter, hl_error *err);

void hl_range_counter_free(hl_range_counter *counter); /* accepts a zeroed one */

#endif
