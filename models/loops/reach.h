/*
 * Counts how often control reaches each address. No branch marks a fall into a loop's head, but
 * every stretch from a branch's target to the next branch was executed from end to end.
 */
#ifndef HL_MODELS_LOOPS_REACH_H
#define HL_MODELS_LOOPS_REACH_H

#include "common/numbering.h"
#include "traces/format/dictionary_version.h"

/* Zeroed, it is empty. */
typedef struct hl_reach {
    hl_numbering stretches;    /* first address, the address after the last, layer */
    HL_ARRAY(uint64_t) counts; /* by stretch */
    HL_ARRAY(struct hl_reach_run) runs;
    HL_ARRAY(uint32_t) inner;       /* the runs' stretches after their first branch */
    HL_ARRAY(uint64_t) resumptions; /* by thread: where it goes on; 0 if unknown */
    hl_dictionary_version version;
    HL_ARRAY(struct hl_reach_level) levels;
} hl_reach;

/* Both are false when memory runs out. */
bool hl_reach_add(hl_reach *reach, const hl_batch *batch);
bool hl_reach_finish(hl_reach *reach);

/* Only once finished. */
uint64_t hl_reach_count(const hl_reach *reach, uint64_t address, uint32_t layer);

void hl_reach_free(hl_reach *reach);

#endif
