/* The single branches of a short stretch of a trace, each with the path that it was part of. */
#ifndef HL_SIM_VIEWER_TIMELINE_CLOSEUP_H
#define HL_SIM_VIEWER_TIMELINE_CLOSEUP_H

#include "common/array.h"
#include "models/profile/profile.h"

#define HL_NO_PATH UINT32_MAX

typedef struct hl_timed_branch {
    hl_branch branch;
    uint64_t time;    /* the instructions of all threads, up to and with this branch */
    uint64_t seen_at; /* a branch number at which its code was mapped, for naming it */
    uint32_t thread;
    uint32_t path; /* its place in the profile, or HL_NO_PATH */
} hl_timed_branch;

typedef struct hl_closeup {
    hl_profile *profile;
    HL_ARRAY(hl_timed_branch) branches;
} hl_closeup;

/*
 * Lists the branches after `from`, through the first that ends at `to` or later. A path that began
 * long before or ends long after is not seen. Free the close-up even if this fails.
 */
hl_status hl_closeup_take(hl_closeup *closeup, const char *trace, uint64_t from, uint64_t to,
                          hl_error *err);

void hl_closeup_free(hl_closeup *closeup);

#endif
