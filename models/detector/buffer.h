/*
 * The timing of the buffer between the lanes and the former, which only a detector with several
 * lanes has: when each branch leaves it, and which are lost.
 *
 * In each cycle the former takes a *group* of the oldest branches, as many as there are lanes. The
 * stack does one thing in a cycle, so a group ends with its first call, return or trap. It also
 * ends before a branch that flushes.
 *
 * As in queue.h, no cycle is stepped through: the buffer is full if the branch that came
 * `buffer_depth` earlier has not left yet. Say a call, a return and a latch all arrive in cycle 1,
 * and a jump in cycle 2. The call leaves in cycle 4, the return in 5, and the other two in 6.
 */
#ifndef HL_MODELS_DETECTOR_BUFFER_H
#define HL_MODELS_DETECTOR_BUFFER_H

#include "models/config/config.h"
#include "traces/format/branch.h"

enum {
    HL_DECODER_CYCLES = 1, /* from a branch's arrival until it is written to the buffer */
    HL_BUFFER_CYCLES = 2,  /* from there until it can leave */
};

typedef struct hl_buffer {
    uint32_t depth; /* 0 if there is no buffer, and every branch goes straight on */
    uint32_t width;
    uint64_t latest; /* the cycle in which the latest branch leaves; 0 before the first */
    uint32_t room;   /* for more branches in its group */
    bool flush;      /* the next branch to be stored follows a lost one */
    uint64_t lost;   /* branches */
    uint32_t oldest; /* into `leaves` */
    uint64_t leaves[HL_MAX_BUFFER_DEPTH]; /* a ring: the cycle for each of the last `depth` */
} hl_buffer;

/* Makes it empty. It holds no memory. */
static inline void hl_buffer_init(hl_buffer *buffer, const hl_config *config)
{
    *buffer = (hl_buffer){.depth = config->retire_width > 1 ? config->buffer_depth : 0,
                          .width = config->retire_width};
}

/*
 * Offers a branch that arrived in this cycle; cycles must not fall. False if it is lost. Otherwise
 * it reaches the former in cycle buffer->latest, and *flush is also set if it follows a lost one.
 */
static inline bool hl_buffer_offer(hl_buffer *buffer, hl_kind kind, uint64_t cycle, bool *flush)
{
    if (!buffer->depth) {
        buffer->latest = cycle;
        return true;
    }
    uint64_t written = cycle + HL_DECODER_CYCLES, ready = written + HL_BUFFER_CYCLES;
    *flush |= buffer->flush;
    buffer->flush = buffer->leaves[buffer->oldest] >= written;
    if (buffer->flush) {
        buffer->lost++;
        return false;
    }
    bool joins = (ready <= buffer->latest) & (buffer->room != 0) & !*flush;
    uint64_t soonest = buffer->latest + !joins;
    uint32_t room = joins ? buffer->room : buffer->width;
    buffer->latest = buffer->leaves[buffer->oldest] = ready > soonest ? ready : soonest;
    buffer->room = hl_kind_stays_in_frame(kind) ? room - 1 : 0;
    buffer->oldest = buffer->oldest + 1 < buffer->depth ? buffer->oldest + 1 : 0;
    return true;
}

#endif
