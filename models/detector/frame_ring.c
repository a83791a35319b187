/* What happens when a return does not go to the top frame. */
#include "models/detector/frame_ring.h"

/*
 * A signal's handler ends with a plain return that follows no call. That one must not search, or it
 * might match some frame by chance.
 */
static bool is_in_handler(const hl_frame_ring *ring)
{
    uint32_t top = (ring->next ? ring->next : ring->depth) - 1;
    return ring->trapped && top < ring->used && ring->slots[top].by == HL_BY_TRAP;
}

bool hl_frame_ring_search(hl_frame_ring *ring, uint64_t next, hl_suspension by)
{
    if (by == HL_BY_CALL && is_in_handler(ring))
        return false;
    hl_resumption wanted = hl_resumption_at(next, by);
    uint32_t slot = ring->next;
    for (uint32_t i = 0; i < ring->used && i < HL_MAX_SEARCHED_FRAMES; i++) {
        slot = (slot ? slot : ring->used) - 1;
        if (hl_frame_ring_matches(ring, slot, wanted)) {
            ring->next = slot + 1;
            return true;
        }
    }
    return false;
}
