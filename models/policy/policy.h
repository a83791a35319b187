/*
 * Replacement policies: what happens when a path is not in its set.
 *
 * A new policy is a file in this folder and a line in policy.c. One that is meant for hardware also
 * gets a branch of rtl/hl_policy.sv.
 */
#ifndef HL_MODELS_POLICY_POLICY_H
#define HL_MODELS_POLICY_POLICY_H

#include "models/detector/detection.h"

typedef struct hl_miss {
    hl_entry *const *ways; /* where the path may go */
    uint32_t way_count;
    hl_entry *least; /* the first of those with the least count, which is 0 if it is free */
    uint64_t step;   /* the path's weight in the counters' units; never 0 */
    uint64_t random; /* uniform bits, fresh for each miss */
} hl_miss;

/* The path takes `entry`, with the count base + step. With no entry, it stays out. */
typedef struct hl_choice {
    hl_entry *entry;
    uint64_t base, step;
} hl_choice;

typedef struct hl_counting hl_counting; /* see counting_loop.h */

typedef struct hl_policy {
    const char *name;
    hl_choice (*choose)(const hl_miss *miss);
    bool in_rtl;        /* rtl/hl_policy.sv has it too */
    bool needs_sets;    /* it orders the ways of a set, so they cannot be skewed */
    bool lowers_counts; /* of the ways, as it chooses */

    /* For a policy that uses the entries' policy_state. Each may be NULL. */
    void (*used)(hl_entry *entry, uint64_t tick);      /* after a hit or an admission; ticks rise */
    void (*halved)(hl_entry *entry);                   /* after its count has halved */
    uint64_t (*storage_bits)(const hl_config *config); /* of that state, in hardware */

    /* Counts picks until one may overflow, and returns its block. If NULL, sweeps are slower. */
    size_t (*count)(const hl_counting *counting);
} hl_policy;

/* The first of the ways with the least count. */
static inline hl_entry *hl_least_of_ways(hl_entry *const *ways, uint32_t way_count)
{
    hl_entry *least = ways[0];
    uint64_t least_count = least->count;
#pragma GCC unroll 8
    for (uint32_t way = 1; way < way_count; way++) {
        uint64_t count = ways[way]->count;
        least = count < least_count ? ways[way] : least;
        least_count = count < least_count ? count : least_count;
    }
    return least;
}

/* The newcomer replaces the least entry, and adds to its count. */
static inline hl_choice hl_miss_inherit(const hl_miss *miss)
{
    return (hl_choice){miss->least, miss->least->count, miss->step};
}

/* The policy for a value of the key `policy`, and of the RTL's Policy; NULL past the last. */
const hl_policy *hl_policy_at(uint32_t number);

#endif
