/*
 * One thread's call frames, as far as its branches tell them. A trace has no stack pointer, so a
 * return finds its frame by address: it resumes the newest frame whose call it follows.
 *
 *     main -> outer -> handle -> parse -> throw      the exception is caught in handle,
 *     main -> outer                                  which returns into outer
 *
 * The frames that it passes over were unwound, or belong to a coroutine that may come back. So they
 * are set aside, and a later return into one of them brings it back, with the frames that called
 * it. A return that follows no known call pops nothing.
 *
 * Whoever follows the frames keeps bytes of their own in each, its state. The states lie end to
 * end, and that of the running frame comes last, where it can grow. A state may be moved, so it
 * must hold no pointer or offset into the stack.
 */
#ifndef HL_MODELS_FRAMES_CALL_STACK_H
#define HL_MODELS_FRAMES_CALL_STACK_H

#include "common/array.h"
#include "traces/format/branch.h"

enum {
    HL_MAX_INSTRUCTION_SIZE = 15,
    /* A stack that is too deep loses its middle, and keeps at least so many frames at each end. */
    HL_OLDEST_FRAMES = 1 << 10,
    HL_NEWEST_FRAMES = 1 << 20,
    HL_MAX_FRAMES = HL_OLDEST_FRAMES + HL_NEWEST_FRAMES + HL_NEWEST_FRAMES / 4,
    HL_MAX_FRAMES_ASIDE = 1 << 10,
};

/* What suspended a frame. */
typedef enum hl_suspension {
    HL_BY_CALL = 1,
    HL_BY_TRAP = 2,
    HL_BY_EITHER = HL_BY_CALL | HL_BY_TRAP,
} hl_suspension;

/* The frames that a transfer of control may resume: those suspended at first .. first + span. */
typedef struct hl_resumption {
    uint64_t first, span;
    hl_suspension by;
} hl_resumption;

/* What a call or a trap starts, and a return or a trap's return ends. */
static inline hl_suspension hl_suspension_of(hl_kind kind)
{
    return kind == HL_TRAP || kind == HL_TRAP_RET ? HL_BY_TRAP : HL_BY_CALL;
}

/*
 * A return goes 1 to 15 bytes past its call. A handler may also go back to the very instruction
 * that it interrupted.
 */
static inline hl_resumption hl_resumption_at(uint64_t next, hl_suspension by)
{
    return (hl_resumption){next - HL_MAX_INSTRUCTION_SIZE,
                           HL_MAX_INSTRUCTION_SIZE - (by == HL_BY_CALL), by};
}

/* A catch or a longjmp lands anywhere in the function from `start` up to `end`. */
static inline hl_resumption hl_resumption_of_landing(uint64_t start, uint64_t end)
{
    return (hl_resumption){start, end - start - 1, HL_BY_EITHER};
}

/* Whether a frame that was suspended at `pc`, in that way, is a wanted one. */
static inline bool hl_resumption_matches(hl_resumption wanted, uint64_t pc, hl_suspension by)
{
    return pc - wanted.first <= wanted.span && (by & wanted.by);
}

typedef struct hl_suspended_frame {
    uint64_t pc;  /* of its call or trap */
    size_t start; /* of its state */
    hl_suspension by;
    bool indexed; /* `sites` accounts for it */
} hl_suspended_frame;

/* What can befall a suspended frame, other than to be resumed in the usual way. */
typedef enum hl_frame_fate {
    HL_SET_ASIDE,
    HL_BROUGHT_BACK,
    HL_FORGOTTEN, /* only ever after it was set aside */
} hl_frame_fate;

/* Frames leave newest first, and come back oldest first. The state may be changed in place. */
typedef void hl_frame_listener(void *context, hl_frame_fate fate, void *state, size_t size);

/* Zeroed, it has only a running frame, with no state. */
typedef struct hl_call_stack {
    HL_ARRAY(char) states;               /* the running frame's owner pushes and pops at the end */
    size_t start;                        /* of the running frame's state */
    HL_ARRAY(hl_suspended_frame) frames; /* oldest first */

    hl_frame_listener *listener; /* may be NULL */
    void *context;
    bool out_of_memory; /* frames were lost for that reason; check it after each batch */

    HL_ARRAY(size_t) sites; /* the oldest of `frames` that was suspended at each address */
    HL_ARRAY(struct hl_frame_aside) aside;
} hl_call_stack;

/* The slow halves of suspending and resuming, and for this folder only. */
bool hl_call_stack_make_room(hl_call_stack *stack);
bool hl_call_stack_search(hl_call_stack *stack, hl_resumption wanted);

/* Suspends the running frame at `pc`, and starts one with no state. False without memory. */
static inline bool hl_call_stack_suspend(hl_call_stack *stack, uint64_t pc, hl_suspension by)
{
    if ((stack->frames.count == stack->frames.capacity || stack->frames.count == HL_MAX_FRAMES) &&
        !hl_call_stack_make_room(stack))
        return false;
    stack->frames.items[stack->frames.count++] = (hl_suspended_frame){pc, stack->start, by, false};
    stack->start = stack->states.count;
    return true;
}

/* Whether the newest suspended frame is the wanted one, as it is after an ordinary call. */
static inline bool hl_call_stack_expects(const hl_call_stack *stack, hl_resumption wanted)
{
    if (!stack->frames.count)
        return false;
    const hl_suspended_frame *top = &stack->frames.items[stack->frames.count - 1];
    return hl_resumption_matches(wanted, top->pc, top->by);
}

/* The address at which the frame that was resumed last had been suspended. */
static inline uint64_t hl_call_stack_resumed_pc(const hl_call_stack *stack)
{
    return stack->frames.items[stack->frames.count].pc;
}

/*
 * Discards the running frame's state, and makes the wanted frame the running one. If there is none,
 * returns false, and the running frame goes on with no state. States may move.
 */
static inline bool hl_call_stack_resume(hl_call_stack *stack, hl_resumption wanted)
{
    stack->states.count = stack->start;
    if (!hl_call_stack_expects(stack, wanted) && !hl_call_stack_search(stack, wanted))
        return false;
    stack->start = stack->frames.items[--stack->frames.count].start;
    return true;
}

/* Whether hl_call_stack_resume would find a frame. */
bool hl_call_stack_holds(hl_call_stack *stack, hl_resumption wanted);

/* Discards the running frame's state and forgets all other frames, as after a gap in the trace. */
void hl_call_stack_clear(hl_call_stack *stack);

/* Frees the stack's memory, without telling the listener of the frames that it held. */
void hl_call_stack_free(hl_call_stack *stack);

#endif
