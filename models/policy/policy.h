/*
 * Replacement policies: what happens when a path is not in its set.
 *
 * The table offers the policy one victim, the entry with the least count. A new policy is a file in
 * this folder, a line in policy.c, and a branch of rtl/hl_policy.sv.
 */
#ifndef HL_MODELS_POLICY_POLICY_H
#define HL_MODELS_POLICY_POLICY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct hl_miss {
    uint64_t least;  /* the victim's count; 0 if the entry is free */
    uint64_t step;   /* the path's weight in the counters' units; never 0 */
    uint64_t random; /* uniform bits, fresh for each path */
} hl_miss;

typedef struct hl_policy {
    const char *name;
    bool (*admits)(const hl_miss *miss); /* NULL admits every path */
    bool inherits;                       /* whether a newcomer adds to its victim's count */
} hl_policy;

/* NULL past the last. A policy's number is also the value of the RTL's parameter Policy. */
const hl_policy *hl_policy_at(uint32_t number);

#endif
