/*
 * The timing between former and table: when each path is taken, and which are dropped.
 *
 * It holds no paths and steps through no cycles. When a path arrives, all that can delay it has
 * already happened, so the cycle in which it will leave the queue is worked out at once. The queue
 * is full if the path that came queue_depth earlier has not left yet.
 *
 * With queue_depth=2 and update_cycles=4, take latches that arrive in cycles 1, 2 and 3. Their
 * paths are written in cycles 3, 4 and 5, and the table takes them in cycles 5, 9 and 13. A path
 * that is written in cycle 6 finds the second and the third still waiting, and is dropped.
 */
#ifndef HL_MODELS_DETECTOR_QUEUE_H
#define HL_MODELS_DETECTOR_QUEUE_H

#include <stdbool.h>

#include "models/config/config.h"

typedef struct hl_queue hl_queue;

/* An empty queue before an idle table. The caller frees *out, which is NULL on failure. */
hl_status hl_queue_create(hl_queue **out, const hl_config *config, hl_error *err);

/*
 * Offers a path whose last branch reached the former in this cycle. Cycles must rise, but up to
 * `retire_width` paths may share one. False if it is dropped.
 */
bool hl_queue_offer(hl_queue *queue, uint64_t cycle);

/* Delays later paths, because the last one accepted made the counters halve this many times. */
void hl_queue_stall(hl_queue *queue, unsigned halvings);

/*
 * Whether the table takes every path without a wait, until the next stall. While it does, the
 * caller may leave out the offers of all but the last path.
 */
bool hl_queue_keeps_up(const hl_queue *queue);

/* The last cycle in which the detector is busy, if the last branch arrived in this one. */
uint64_t hl_queue_last_cycle(const hl_queue *queue, uint64_t cycle);

/* Gives it the state of a queue with the same timing. */
void hl_queue_copy(hl_queue *to, const hl_queue *from);

void hl_queue_free(hl_queue *queue); /* accepts NULL */

#endif
