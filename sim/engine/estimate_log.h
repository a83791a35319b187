/*
 * Notes how a table's estimates change during a run, so that crossings can be found afterwards,
 * when it is known which keys belong to which loop.
 *
 * Once a key's own estimate has reached the threshold, so have those of its loops. The log then
 * closes the key, and notes no more of it. That leaves out nearly all of a long run.
 */
#ifndef HL_SIM_ENGINE_ESTIMATE_LOG_H
#define HL_SIM_ENGINE_ESTIMATE_LOG_H

#include "common/numbering.h"
#include "models/detector/observer.h"

typedef struct hl_estimate_change {
    uint64_t estimate; /* from now on */
    uint64_t time;     /* of a rise: the instruction at which the path ended */
    uint32_t key;      /* its number */
    bool rises, closes;
} hl_estimate_change;

/* Zeroed, it holds nothing, and is not complete. */
typedef struct hl_estimate_log {
    HL_ARRAY(hl_estimate_change) changes; /* in order of time */
    bool is_complete;                     /* no change was left out for lack of room */
    hl_numbering keys;
    HL_ARRAY(uint64_t) estimates; /* by key: the latest that was noted */

    uint64_t closes_at; /* an estimate */
    size_t most_changes;
    uint64_t unit;
    bool is_summed;
} hl_estimate_log;

/*
 * Starts a log for crossings of this threshold, which stops when it holds some tens of megabytes.
 * Give the observer to a table of this configuration, before its first path.
 */
hl_observer hl_estimate_log_start(hl_estimate_log *log, const hl_config *config,
                                  uint64_t threshold);

/* The same, but it closes no key, and stops only when memory runs out. */
hl_observer hl_estimate_log_start_whole(hl_estimate_log *log, const hl_config *config);

static inline hl_key hl_estimate_log_key(const hl_estimate_log *log, uint32_t number)
{
    hl_triple key = log->keys.keys.items[number];
    return (hl_key){key.a, key.b, key.c != 0};
}

/* Frees what it holds, but not the struct itself. */
void hl_estimate_log_free(hl_estimate_log *log);

#endif
