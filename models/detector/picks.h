/*
 * The paths that a table counts when every weight is 1: the scaler picks one in each block of
 * 2^scale, and its step is 1. Here they are worked out for many blocks at once, so that the table
 * can go from one to the next.
 *
 * The scaler's shift register moves a byte at a time. So its states are overlapping words in one
 * string of bytes, and no pick has to wait for the one before.
 */
#ifndef HL_MODELS_DETECTOR_PICKS_H
#define HL_MODELS_DETECTOR_PICKS_H

#include <endian.h>
#include <stddef.h>
#include <string.h>

#include "models/detector/scaler.h"

enum {
    HL_MOST_BLOCKS = 4096
};

/* Block 0 is the one that the scaler is in. Paths count from the next that it will try. */
typedef struct hl_picks {
    size_t paths;      /* that these cover */
    size_t first, end; /* the blocks whose picks are among those */
    size_t tried;      /* paths of block 0 that are past */
    unsigned scale;
    uint8_t random[HL_MOST_BLOCKS + 64];
} hl_picks;

/* Finds the picks among the next `most` paths, or among fewer if they are too many. */
void hl_picks_find(hl_picks *picks, const hl_scaler *scaler, size_t most);

/* The scaler's random number during that block. */
static inline uint64_t hl_picks_random(const hl_picks *picks, size_t block)
{
    uint64_t word;
    memcpy(&word, picks->random + block, sizeof word);
    return le64toh(word);
}

/* The path that is picked in that block. */
static inline size_t hl_picks_path(const hl_picks *picks, size_t block)
{
    size_t fraction = ((size_t)1 << picks->scale) - 1;
    return (block << picks->scale) + (hl_picks_random(picks, block) & fraction) - picks->tried;
}

/* Leaves the scaler from which the picks were found as if it had tried so many of their paths. */
void hl_picks_advance(const hl_picks *picks, hl_scaler *scaler, size_t paths);

#endif
