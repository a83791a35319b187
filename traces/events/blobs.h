/* Keeps one copy of each distinct stack or text, and numbers them from 1. Zeroed, it is empty. */
#ifndef HL_TRACES_EVENTS_BLOBS_H
#define HL_TRACES_EVENTS_BLOBS_H

#include "common/array.h"
#include "common/index.h"
#include "traces/events/event.h"

typedef struct hl_blob {
    void *data; /* never moves */
    size_t size;
} hl_blob;

typedef struct hl_blobs {
    HL_ARRAY(hl_blob) all; /* number n is item n - 1 */
    hl_index index;
} hl_blobs;

/*
 * Gives the data's number, and copies the data if it is new. Empty data has the number 0. False
 * when memory runs out.
 */
bool hl_blobs_number(hl_blobs *blobs, const void *data, size_t size, uint32_t *number);

/* Points the stack at the copy of its frames, and sets its number. False when memory runs out. */
bool hl_blobs_keep_stack(hl_blobs *blobs, hl_stack *stack);

/* The stack with this number, whose frames the blobs own. Empty if there is no such number. */
hl_stack hl_blobs_stack(const hl_blobs *blobs, uint32_t number);

/* Frees every copy. */
void hl_blobs_free(hl_blobs *blobs);

#endif
