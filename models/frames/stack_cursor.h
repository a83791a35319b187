/*
 * A call stack's top as pointers, which a hot loop can keep in registers. While a cursor is open,
 * the stack itself is out of date, and nothing else may use it.
 */
#ifndef HL_MODELS_FRAMES_STACK_CURSOR_H
#define HL_MODELS_FRAMES_STACK_CURSOR_H

#include "common/hot.h"
#include "common/search.h"
#include "models/frames/call_stack.h"

typedef struct hl_stack_cursor {
    char *start, *end; /* the running frame's state. Its owner moves `end`. */
    char *last_start;  /* for a new frame to have the room that was asked for */
    hl_suspended_frame *next, *limit;
    hl_call_stack *stack;
} hl_stack_cursor;

/* The running frame's state may then grow by `bytes`. False when memory runs out. */
static HL_HOT bool hl_stack_cursor_open(hl_stack_cursor *c, hl_call_stack *stack, size_t bytes)
{
    if (!hl_array_reserve(&stack->states, bytes) || !hl_array_reserve(&stack->frames, 1))
        return false;
    char *states = stack->states.items;
    hl_suspended_frame *frames = stack->frames.items;
    *c = (hl_stack_cursor){states + stack->start,
                           states + stack->states.count,
                           states + stack->states.capacity - bytes,
                           frames + stack->frames.count,
                           frames + hl_least(stack->frames.capacity, HL_MAX_FRAMES),
                           stack};
    return true;
}

/* Brings the stack up to date, and returns it. */
static HL_HOT hl_call_stack *hl_stack_cursor_close(const hl_stack_cursor *c)
{
    hl_call_stack *stack = c->stack;
    stack->start = (size_t)(c->start - stack->states.items);
    stack->states.count = (size_t)(c->end - stack->states.items);
    stack->frames.count = (size_t)(c->next - stack->frames.items);
    return stack;
}

/* As hl_call_stack_suspend. The new frame has room for `bytes`, which must be as at the opening. */
static HL_HOT bool hl_stack_cursor_suspend(hl_stack_cursor *c, uint64_t pc, hl_suspension by,
                                           size_t bytes)
{
    if (HL_SELDOM(c->next == c->limit || c->end > c->last_start) &&
        !(hl_call_stack_make_room(hl_stack_cursor_close(c)) &&
          hl_stack_cursor_open(c, c->stack, bytes)))
        return false;
    *c->next++ = (hl_suspended_frame){pc, (size_t)(c->start - c->stack->states.items), by, false};
    c->start = c->end;
    return true;
}

/* As hl_call_stack_resume if the newest frame is the wanted one. If not, it does nothing. */
static HL_HOT bool hl_stack_cursor_resume(hl_stack_cursor *c, hl_resumption wanted)
{
    if (HL_SELDOM(c->next == c->stack->frames.items ||
                  !hl_resumption_matches(wanted, c->next[-1].pc, c->next[-1].by)))
        return false;
    c->end = c->start;
    c->start = c->stack->states.items + (--c->next)->start;
    return true;
}

#endif
