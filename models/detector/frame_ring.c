/* The ring's memory, and what happens when a return does not go to the top frame. */
#include "models/detector/frame_ring.h"

#include <stdlib.h>

bool hl_frame_ring_init(hl_frame_ring *ring, uint32_t depth, uint64_t return_mask)
{
    hl_ring_frame *slots = calloc((size_t)depth + 1, sizeof *slots);
    if (!slots)
        return false;
    *ring = (hl_frame_ring){slots + 1, slots + 1 + depth, .return_mask = return_mask};
    hl_frame_ring_clear(ring);
    return true;
}

void hl_frame_ring_free(hl_frame_ring *ring)
{
    free(ring->first - 1);
}

/*
 * A signal's handler ends with a plain return that follows no call. That one must not search, or it
 * might match some frame by chance.
 */
static bool is_in_handler(const hl_frame_ring *ring)
{
    const hl_ring_frame *top = (ring->next > ring->first ? ring->next : ring->end) - 1;
    return ring->trapped && top < ring->unused && top->by == HL_BY_TRAP;
}

hl_ring_frame *hl_frame_ring_search(const hl_frame_ring *ring, uint64_t next, hl_suspension by)
{
    if (by == HL_BY_CALL && is_in_handler(ring))
        return NULL;
    hl_resumption wanted = hl_resumption_at(next, by);
    hl_ring_frame *frame = ring->next;
    for (ptrdiff_t i = 0; i < ring->unused - ring->first && i < HL_MAX_SEARCHED_FRAMES; i++) {
        frame = (frame > ring->first ? frame : ring->unused) - 1;
        if (hl_frame_ring_matches(ring, frame, wanted))
            return frame;
    }
    return NULL;
}
