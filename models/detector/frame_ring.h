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

#include "common/hot.h"
#include "models/frames/call_stack.h"

enum {
    HL_MAX_SEARCHED_FRAMES = 1024 /* by one return; the RTL, which searches all, has no more */
};

typedef struct hl_open_path {
    uint64_t head, signature, insns;
    uint32_t folded; /* a truth value, as wide as a register likes it */
    uint32_t open;   /* likewise. If not, the other fields may be updated, but mean nothing. */
} hl_open_path;

typedef struct hl_ring_frame {
    hl_open_path path;
    uint64_t pc;
    hl_suspension by; /* 0 once it has been resumed */
} hl_ring_frame;

typedef struct hl_frame_ring {
    hl_ring_frame *first, *end; /* the slots. One more lies before them, and never matches. */
    hl_ring_frame *unused; /* slots from here on have held no frame since the ring was cleared */
    hl_ring_frame *next;   /* the slot above the top; `end` stands for `first` */
    bool trapped;          /* there has been a trap since the last return from one */
    uint64_t return_mask;
} hl_frame_ring;

/* Makes an empty ring. False when memory runs out. */
bool hl_frame_ring_init(hl_frame_ring *ring, uint32_t depth, uint64_t return_mask);

/* Frees the slots of a ring that was made. */
void hl_frame_ring_free(hl_frame_ring *ring);

/* Forgets every frame. */
static inline void hl_frame_ring_clear(hl_frame_ring *ring)
{
    ring->unused = ring->next = ring->first;
    ring->trapped = false;
}

/* Overwrites whatever lies above the top. Returns the place for the frame's path. */
static inline hl_open_path *hl_frame_ring_push(hl_frame_ring *ring, uint64_t pc, hl_suspension by)
{
    hl_ring_frame *frame = ring->next;
    if (frame == ring->end)
        frame = ring->first;
    else if (HL_SELDOM(frame == ring->unused))
        ring->unused++;
    ring->next = frame + 1;
    frame->pc = pc;
    frame->by = by;
    if (by == HL_BY_TRAP)
        ring->trapped = true;
    return &frame->path;
}

/* Whether it is a wanted frame, as far as the low bits of its address tell. */
static inline bool hl_frame_ring_matches(const hl_frame_ring *ring, const hl_ring_frame *frame,
                                         hl_resumption wanted)
{
    return ((frame->pc - wanted.first) & ring->return_mask) <= wanted.span &&
           frame->by == wanted.by;
}

/* The slow half of the function below. Gives the wanted frame, or NULL. */
hl_ring_frame *hl_frame_ring_search(const hl_frame_ring *ring, uint64_t next, hl_suspension by);

/* The path of the frame that a return to `next` resumes, or NULL if it finds none. */
static inline const hl_open_path *hl_frame_ring_pop(hl_frame_ring *ring, uint64_t next,
                                                    hl_suspension by)
{
    if (by == HL_BY_TRAP)
        ring->trapped = false;
    hl_ring_frame *frame = ring->next - 1;
    if (HL_SELDOM(!hl_frame_ring_matches(ring, frame, hl_resumption_at(next, by))) &&
        !(frame = hl_frame_ring_search(ring, next, by)))
        return NULL;
    ring->next = frame;
    frame->by = 0;
    return &frame->path;
}

#endif
