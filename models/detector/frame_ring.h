/*
 * The former's call stack: the rule of models/frames/call_stack.h, as far as rtl/hl_stack.sv can
 * afford it.
 *
 * The frames lie in a ring of slots, so a push onto a full stack overwrites the oldest. A return
 * searches down from the top, and all the way round. The top then moves to just below the frame
 * that it found. The frames that it passed over stay until pushes overwrite them, so a coroutine
 * that is resumed before then is found too, last of all.
 */
#ifndef HL_MODELS_DETECTOR_FRAME_RING_H
#define HL_MODELS_DETECTOR_FRAME_RING_H

#include "models/frames/call_stack.h"

enum {
    HL_MAX_SEARCHED_FRAMES = 1024 /* by one return; the RTL, which searches all, has no more */
};

typedef struct hl_open_path {
    uint64_t head, signature, insns;
    bool folded;
    bool open; /* if not, the other fields are still updated, but mean nothing */
} hl_open_path;

typedef struct hl_ring_frame {
    hl_open_path path;
    uint64_t pc;
    hl_suspension by; /* 0 once it has been resumed */
} hl_ring_frame;

/* The owner allocates `depth` slots, and sets the mask. The rest starts as 0. */
typedef struct hl_frame_ring {
    hl_ring_frame *slots;
    uint32_t depth;
    uint32_t used; /* slots from here on have held no frame since the ring was cleared */
    uint32_t next; /* the slot above the top; `depth` stands for 0 */
    bool trapped;  /* there has been a trap since the last return from one */
    uint64_t return_mask;
} hl_frame_ring;

/* Forgets every frame. */
static inline void hl_frame_ring_clear(hl_frame_ring *ring)
{
    ring->used = ring->next = 0;
    ring->trapped = false;
}

/* Overwrites whatever lies above the top. */
static inline void hl_frame_ring_push(hl_frame_ring *ring, hl_ring_frame frame)
{
    if (ring->next == ring->used) {
        if (ring->used < ring->depth)
            ring->used++;
        else
            ring->next = 0;
    }
    ring->slots[ring->next++] = frame;
    if (frame.by == HL_BY_TRAP)
        ring->trapped = true;
}

/* Whether a slot holds a wanted frame, as far as the low bits of its address tell. */
static inline bool hl_frame_ring_matches(const hl_frame_ring *ring, uint32_t slot,
                                         hl_resumption wanted)
{
    const hl_ring_frame *frame = &ring->slots[slot];
    return ((frame->pc - wanted.first) & ring->return_mask) <= wanted.span &&
           frame->by == wanted.by;
}

/* The slow half of the function below. Moves the top to the wanted frame, if there is one. */
__attribute__((cold)) bool hl_frame_ring_search(hl_frame_ring *ring, uint64_t next,
                                                hl_suspension by);

/* The path of the frame that a return to `next` resumes, or NULL if it finds none. */
static inline const hl_open_path *hl_frame_ring_pop(hl_frame_ring *ring, uint64_t next,
                                                    hl_suspension by)
{
    if (by == HL_BY_TRAP)
        ring->trapped = false;
    bool on_top =
        ring->next && hl_frame_ring_matches(ring, ring->next - 1, hl_resumption_at(next, by));
    if (!on_top && !hl_frame_ring_search(ring, next, by))
        return NULL;
    hl_ring_frame *frame = &ring->slots[--ring->next];
    frame->by = 0;
    return &frame->path;
}

#endif
