/*
 * A segment is a part of a trace that can be decoded alone: a dictionary of runs, the order in
 * which they ran, and which thread ran them. A BRAN chunk stores one; docs/trace-format.md has it
 * byte for byte. A loop around an `if` might have these two runs:
 *
 *     run 0   0x108 not-taken,  0x120 taken to 0x100
 *     run 1   0x108 taken to 0x118,  0x120 taken to 0x100
 *     order   0 0 1 0 0 1 ...
 *
 * The stored tables are sorted by address. Execution goes on from a branch's target to the nearest
 * branch above it, so "the first entry at or above the target" is a good guess at what comes next,
 * and only the small distance from that guess is stored. Here the guess after either run is run 0,
 * wherever the two stand in the table, so the order takes a byte a run. Loops make those bytes
 * repeat, and zstd removes the repeats.
 */
#ifndef HL_TRACES_FORMAT_SEGMENT_H
#define HL_TRACES_FORMAT_SEGMENT_H

#include "common/error.h"
#include "traces/format/batch.h"
#include "traces/format/bytes.h"

enum {
    HL_MAX_SEGMENT_ORDER = 1 << 22,      /* runs executed */
    HL_MAX_SEGMENT_DICTIONARY = 1 << 20, /* branches, summed over the dictionary's runs */
    HL_SEGMENT_PARTS = 5,
    HL_KIND_BITS = 4,
    HL_FAR_RUN = 255, /* in the order: the distance does not fit a byte, and follows */
};

/* Consecutive runs of one thread. */
typedef struct hl_slice {
    uint32_t thread;
    uint32_t length;
    bool after_gap;
} hl_slice;

/* Zeroed, it is empty. */
typedef struct hl_segment {
    HL_ARRAY(hl_branch) branches; /* the dictionary's runs, one after another */
    HL_ARRAY(hl_run) runs;
    HL_ARRAY(uint32_t) order;
    HL_ARRAY(hl_slice) slices;
    hl_position length; /* of all the order; only decoding sets it */
} hl_segment;

/* Replaces the parts' contents. Together they are the chunk; apart they compress better. */
hl_status hl_segment_encode(const hl_segment *segment, hl_bytes parts[HL_SEGMENT_PARTS],
                            hl_error *err);

/* Replaces the segment's contents with those of a chunk. It keeps no pointer into the bytes. */
hl_status hl_segment_decode(hl_segment *segment, hl_cursor bytes, hl_error *err);

/* Empties the segment, and keeps its memory for use again. */
void hl_segment_clear(hl_segment *segment);

/* Frees its memory, and leaves it empty. */
void hl_segment_free(hl_segment *segment);

/*
 * The index of the first of the ascending addresses that execution can reach after the branch;
 * `count` if there is none.
 */
uint32_t hl_segment_guess(const hl_branch *branch, const uint64_t *addresses, size_t count);

/* What a branch's target is stored relative to. `previous` is the entry before it, or NULL. */
uint64_t hl_segment_target_base(const hl_branch *branch, const hl_branch *previous);

#endif
