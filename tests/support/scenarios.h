/*
 * Seeded runs of made-up programs, each hard on one part of a detector.
 *
 * The code is fixed, as a real program's is: a head, its outcomes and its indirect targets always
 * lead through the same branches.
 */
#ifndef HL_TESTS_SUPPORT_SCENARIOS_H
#define HL_TESTS_SUPPORT_SCENARIOS_H

#include "traces/format/batch.h"

typedef struct scenario {
    const char *name;
    unsigned blocks;
    unsigned backward, calls, returns, indirect; /* how many blocks in 1,000 end so */
    unsigned traps, strays, switches; /* per 1,000 steps; a stray return goes anywhere at all */
    unsigned max_insns;               /* in a block */
    bool gaps;
    unsigned unwinds; /* per 1,000 returns: it passes over up to 20 frames, as after a throw */
    unsigned yields;  /* per 1,000 calls: the callee returns into another coroutine */
} scenario;

/* Ends with one that has no name. */
extern const scenario scenarios[];

/* Hands `take` at least this many branches. */
void scenario_play(const scenario *kind, uint64_t seed, size_t branches,
                   void (*take)(void *context, const hl_batch *batch), void *context);

/* Give each call a new `dictionary`. */
hl_batch batch_of_run(const hl_run *run, uint32_t thread, uint64_t dictionary);

#endif
