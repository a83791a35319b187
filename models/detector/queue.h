/*
 * The timing between former and table: when each path is taken, and which are dropped.
 *
 * It holds no paths and steps through no cycles. When a path arrives, all that can delay it has
 * already happened, so the cycle in which it will leave the queue is worked out at once.
 */
#ifndef HL_MODELS_DETECTOR_QUEUE_H
#define HL_MODELS_DETECTOR_QUEUE_H

#include <stdbool.h>

#include "models/config/config.h"

typedef struct hl_queue hl_queue;

hl_status hl_queue_create(hl_queue **out, const hl_config *config, hl_error *err);

/* Offers a path whose latch arrived in this cycle. False if the queue is full and drops it. */
bool hl_queue_offer(hl_queue *queue, uint64_t cycle);

/* Says that the latest path to get in made the counters halve this many times. */
void hl_queue_stall(hl_queue *queue, unsigned halvings);

/* Whether no path will wait until the next stall. Only the last such path need be offered. */
bool hl_queue_keeps_up(const hl_queue *queue);

/* The last cycle in which the detector is busy, if the last branch arrived in this one. */
uint64_t hl_queue_last_cycle(const hl_queue *queue, uint64_t cycle);

void hl_queue_free(hl_queue *queue); /* accepts NULL */

#endif
