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

/*
 * What has left a table that drains. Zeroed for any other. For a sampled branch record the table is
 * empty, and a record is a path in a sample.
 */
typedef struct hl_drained {
    const hl_entry *table; /* the table itself, set by set and way by way */
    size_t table_size;
    uint64_t records;
    uint64_t digest;         /* of the records, in their order */
    uint64_t streamed_bytes; /* of the records */
    uint64_t bytes;          /* of those, and of one read-out of the table */
} hl_drained;

/*
 * The state in which a detector comes to rest if no more branches arrive. If it drains, `entries`
 * is not its table, but the sum of its records and its table: one entry for each key.
 */
typedef struct hl_detection {
    const hl_entry *entries; /* set by set, way by way; they belong to the detector */
    size_t entry_count;
    unsigned scale; /* how often overflow has halved the counters */
    uint64_t unit;  /* the weight that a count of 1 stands for at scale 0 */
    bool timed;     /* whether the entries know their `since` */
    uint64_t storage_bits;
    uint64_t cycles;
    uint64_t dropped; /* paths that found the queue full */
    hl_drained drained;
} hl_detection;

/* An entry's count in the units of the exact profile: count * 2^scale * unit. */
static inline uint64_t hl_detection_estimate(const hl_detection *detection, size_t entry)
{
    return (detection->entries[entry].count << detection->scale) * detection->unit;
}

/* The same detection with the table itself for its entries, whether or not it drains. */
hl_detection hl_detection_table(const hl_detection *detection);

/* The most paths that it could name: one for each entry of its table, and for each record. */
uint64_t hl_detection_capacity(const hl_detection *detection);

/*
 * Whether two tables of one size are identical, and have drained the same records. If not, *entry
 * is the first entry of the tables that differs, or 0.
 */
bool hl_detection_agrees(const hl_detection *a, const hl_detection *b, size_t *entry);

#endif
