/* A histogram of trip counts: one bucket for each count up to 16, then one for each doubling. */
#ifndef HL_MODELS_LOOPS_TRIPS_H
#define HL_MODELS_LOOPS_TRIPS_H

#include "common/search.h"

enum {
    HL_EXACT_TRIP_BITS = 4,
    HL_EXACT_TRIPS = 1 << HL_EXACT_TRIP_BITS,
    HL_TRIP_BUCKETS = HL_EXACT_TRIPS + 1 + 64 - HL_EXACT_TRIP_BITS,
};

/* Zeroed, it is empty. */
typedef struct hl_trips {
    uint64_t entries, total, least, most;
    uint64_t buckets[HL_TRIP_BUCKETS]; /* entries */
} hl_trips;

/* The bucket for an entry of `count` trips: 16 for 16, 17 for 17 to 32, 18 for 33 to 64. */
static inline unsigned hl_trips_bucket(uint64_t count)
{
    if (count <= HL_EXACT_TRIPS)
        return (unsigned)count;
    return HL_EXACT_TRIPS + 64 - HL_EXACT_TRIP_BITS - (unsigned)__builtin_clzll(count - 1);
}

/* The highest count in a bucket. */
static inline uint64_t hl_trips_bucket_end(unsigned bucket)
{
    if (bucket <= HL_EXACT_TRIPS)
        return bucket;
    unsigned bits = bucket - HL_EXACT_TRIPS + HL_EXACT_TRIP_BITS;
    return bits < 64 ? (uint64_t)1 << bits : UINT64_MAX;
}

/* Notes one entry of `count` trips. */
static inline void hl_trips_add(hl_trips *trips, uint64_t count)
{
    trips->least = trips->entries++ ? hl_least(trips->least, count) : count;
    trips->most = hl_most(trips->most, count);
    trips->total += count;
    trips->buckets[hl_trips_bucket(count)]++;
}

#endif
