/* The block's FIFO of newly hot entries, with no delay. */
#ifndef HL_SIM_ENGINE_SYSTEMC_HOT_FIFO_H
#define HL_SIM_ENGINE_SYSTEMC_HOT_FIFO_H

#include "models/detector/key.h"

typedef struct hl_hot_entry {
    hl_key key;
    uint32_t set, way;
} hl_hot_entry;

/* Set `ring` to room for `depth` entries, and zero the rest. */
typedef struct hl_hot_fifo {
    hl_hot_entry *ring;
    uint32_t depth, front, used;
    bool lost; /* an entry has found it full */
} hl_hot_fifo;

static inline void hl_hot_fifo_push(hl_hot_fifo *fifo, hl_hot_entry entry)
{
    if (fifo->used == fifo->depth)
        fifo->lost = true;
    else
        fifo->ring[(fifo->front + fifo->used++) % fifo->depth] = entry;
}

/* All zeros if it is empty. */
static inline hl_hot_entry hl_hot_fifo_oldest(const hl_hot_fifo *fifo)
{
    return fifo->used ? fifo->ring[fifo->front] : (hl_hot_entry){0};
}

/* Does nothing if it is empty. */
static inline void hl_hot_fifo_pop(hl_hot_fifo *fifo)
{
    if (!fifo->used)
        return;
    fifo->front = (fifo->front + 1) % fifo->depth;
    fifo->used--;
}

#endif
