/* What a detector found, in a form that model and RTL share. */
#ifndef HL_MODELS_DETECTOR_DETECTION_H
#define HL_MODELS_DETECTOR_DETECTION_H

#include <stddef.h>

#include "models/detector/key.h"

typedef struct hl_entry {
    hl_key key;
    uint64_t count;        /* 0 marks a free entry, whose key means nothing */
    uint64_t since;        /* the instruction at which the key came in; for scoring, not hardware */
    uint64_t policy_state; /* such as the time of its last use, for LRU */
} hl_entry;

/* The state in which a detector comes to rest if no more branches arrive. */
typedef struct hl_detection {
    const hl_entry *entries; /* set by set, way by way; they belong to the detector */
    size_t entry_count;
    unsigned scale; /* how often overflow has halved the counters */
    uint64_t unit;  /* the weight that a count of 1 stands for at scale 0 */
    bool timed;     /* whether the entries know their `since` */
    uint64_t storage_bits;
    uint64_t cycles;
    uint64_t dropped; /* paths that found the queue full */
} hl_detection;

/* An entry's count in the units of the exact profile: count * 2^scale * unit. */
static inline uint64_t hl_detection_estimate(const hl_detection *detection, size_t entry)
{
    return (detection->entries[entry].count << detection->scale) * detection->unit;
}

/* Whether two tables of one size are identical. If not, *entry is the first that differs. */
bool hl_detection_agrees(const hl_detection *a, const hl_detection *b, size_t *entry);

#endif
