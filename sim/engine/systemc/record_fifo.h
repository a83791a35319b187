/* The block's FIFO of drained records, with no delay. */
#ifndef HL_SIM_ENGINE_SYSTEMC_RECORD_FIFO_H
#define HL_SIM_ENGINE_SYSTEMC_RECORD_FIFO_H

#include "models/detector/record.h"

typedef struct hl_packed_record {
    uint32_t words[HL_MAX_RECORD_WORDS];
} hl_packed_record;

/* Set `ring` to room for `depth` records, and zero the rest. */
typedef struct hl_record_fifo {
    hl_packed_record *ring;
    uint32_t depth, front, used;
    uint32_t taken, lost; /* as the registers count them */
} hl_record_fifo;

static inline void hl_record_fifo_push(hl_record_fifo *fifo, const hl_entry *record,
                                       const hl_config *config)
{
    if (fifo->used == fifo->depth)
        fifo->lost++;
    else
        hl_record_pack(fifo->ring[(fifo->front + fifo->used++) % fifo->depth].words, record,
                       config);
}

/* All zeros if it is empty. */
static inline hl_packed_record hl_record_fifo_oldest(const hl_record_fifo *fifo)
{
    return fifo->used ? fifo->ring[fifo->front] : (hl_packed_record){0};
}

/* Does nothing if it is empty. */
static inline void hl_record_fifo_pop(hl_record_fifo *fifo)
{
    if (!fifo->used)
        return;
    fifo->front = (fifo->front + 1) % fifo->depth;
    fifo->used--;
    fifo->taken++;
}

static inline bool hl_record_fifo_is_filling(const hl_record_fifo *fifo)
{
    return 2 * fifo->used >= fifo->depth;
}

#endif
