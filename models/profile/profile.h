/* The exact profile: every distinct path, and how often it ran. docs/paths.md defines a path. */
#ifndef HL_MODELS_PROFILE_PROFILE_H
#define HL_MODELS_PROFILE_PROFILE_H

#include "common/error.h"
#include "models/profile/path.h"
#include "traces/format/batch.h"

enum {
    HL_MAX_PATH = 1 << 25 /* branches */
};

typedef struct hl_profile hl_profile;

/* Makes an empty profile of loops' paths, uncut. It fails only when memory runs out. */
hl_status hl_profile_create(hl_profile **out, hl_error *err);

/* The same, for paths that follow any rule. */
hl_status hl_profile_create_under(hl_profile **out, hl_path_rule rule, hl_error *err);

/* The rule that it was made with. */
hl_path_rule hl_profile_rule(const hl_profile *profile);

/* Counts the paths that end in the trace's next batch. Fails on a path longer than HL_MAX_PATH. */
hl_status hl_profile_add(hl_profile *profile, const hl_batch *batch, hl_error *err);

/* One execution of a path. */
typedef struct hl_execution {
    uint64_t ended_at; /* on hl_profile_clock */
    uint64_t instructions;
    uint32_t path; /* its place in hl_profile_paths */
} hl_execution;

/*
 * Adds the batch, and lists the executions that end in it. `ended` needs room for batch->length
 * times hl_paths_per_run.
 */
hl_status hl_profile_add_noting(hl_profile *profile, const hl_batch *batch, hl_execution *ended,
                                size_t *count, hl_error *err);

/* The paths so far, in order of first completion. Valid until the next hl_profile_add. */
const hl_path *hl_profile_paths(const hl_profile *profile, size_t *count);

/*
 * Branch `step` of a path, from 0 to length - 1. Its `insns` is 0: counts are kept per path. The
 * last one's `next` is 0 unless hl_path_knows_target.
 */
const hl_branch *hl_profile_step(const hl_profile *profile, const hl_path *path, size_t step);

/* The instructions added so far, up to the latest branch. */
uint64_t hl_profile_clock(const hl_profile *profile);

/*
 * Sets all counts to 0, so as to profile the next stretch by itself. Open paths go on. With `keep`
 * the counts are first saved, for hl_profile_gather.
 */
hl_status hl_profile_restart(hl_profile *profile, bool keep, hl_error *err);

/* Adds all the saved counts to the current ones, and forgets them. */
void hl_profile_gather(hl_profile *profile);

void hl_profile_free(hl_profile *profile); /* accepts NULL */

#endif
