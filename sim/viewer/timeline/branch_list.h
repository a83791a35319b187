/* The single branches of a short range of a trace, each with the path that it was part of. */
#ifndef HL_SIM_VIEWER_TIMELINE_BRANCH_LIST_H
#define HL_SIM_VIEWER_TIMELINE_BRANCH_LIST_H

#include "common/array.h"
#include "models/profile/profile.h"

#define HL_NO_PATH UINT32_MAX

typedef struct hl_timed_branch {
    hl_branch branch;
    uint64_t time;    /* the instructions of all threads, up to and with this branch */
    uint64_t seen_at; /* a branch number at which its code was mapped, for naming it */
    uint32_t thread;
    uint32_t path; /* its index in the profile, or HL_NO_PATH */
} hl_timed_branch;

typedef struct hl_branch_list {
    hl_profile *profile;
    HL_ARRAY(hl_timed_branch) branches;
} hl_branch_list;

/*
 * Lists the branches after `from`, through the first that ends at `to` or later. A path that starts
 * or ends far outside that range is not recognised. Free the list even if this fails.
 */
hl_status hl_branch_list_read(hl_branch_list *listed, const char *trace, uint64_t from, uint64_t to,
                              hl_error *err);

/* Frees what it holds, and leaves it zeroed. */
void hl_branch_list_free(hl_branch_list *listed);

#endif
