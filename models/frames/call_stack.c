/*
 * What happens when a return does not go to the newest frame.
 *
 * A search that succeeds is paid for by the frames that it removes. One that fails must not walk
 * the whole stack, for a program can fail a million times on a stack of a million frames. However
 * deep a stack is, its frames were suspended at few different addresses, so a list of those tells
 * whether a search will succeed. The list is brought up to date only when it is needed.
 */
#include "models/frames/call_stack.h"

#include <stdlib.h>
#include <string.h>

enum {
    NEARBY = 16 /* frames that are searched without asking the list of sites */
};

/* Those that left the stack together stand together, oldest first. */
typedef struct hl_frame_aside {
    uint64_t pc;
    hl_suspension by;
    bool is_oldest; /* of those that left together */
    size_t size;
    void *state;
} frame_aside;

static bool matches(hl_resumption wanted, const hl_suspended_frame *frame)
{
    return hl_resumption_matches(wanted, frame->pc, frame->by);
}

static void tell(const hl_call_stack *stack, hl_frame_fate fate, void *state, size_t size)
{
    if (stack->listener && size)
        stack->listener(stack->context, fate, state, size);
}

static size_t state_size(const hl_call_stack *stack, size_t depth)
{
    const hl_suspended_frame *frame = &stack->frames.items[depth];
    return (depth + 1 < stack->frames.count ? frame[1].start : stack->start) - frame->start;
}

static void tell_of_frame(const hl_call_stack *stack, hl_frame_fate fate, size_t depth)
{
    size_t size = state_size(stack, depth);
    if (size)
        tell(stack, fate, stack->states.items + stack->frames.items[depth].start, size);
}

/* Tells of the loss of the frames from `first` up to `end`, without removing them. */
static void tell_of_loss(const hl_call_stack *stack, size_t first, size_t end)
{
    while (end-- > first) {
        tell_of_frame(stack, HL_SET_ASIDE, end);
        tell_of_frame(stack, HL_FORGOTTEN, end);
    }
}

static void keep_oldest(hl_call_stack *stack, size_t count)
{
    if (count < stack->frames.count)
        stack->start = stack->states.count = stack->frames.items[count].start;
    stack->frames.count = count;
}

static void lose_middle(hl_call_stack *stack)
{
    size_t end = stack->frames.count - HL_NEWEST_FRAMES;
    tell_of_loss(stack, HL_OLDEST_FRAMES, end);
    hl_suspended_frame *frames = stack->frames.items;
    size_t from = frames[end].start, to = frames[HL_OLDEST_FRAMES].start;
    if (from > to)
        memmove(stack->states.items + to, stack->states.items + from, stack->states.count - from);
    stack->states.count -= from - to;
    stack->start -= from - to;
    for (size_t i = 0; i < HL_NEWEST_FRAMES; i++) {
        const hl_suspended_frame *kept = &frames[end + i];
        frames[HL_OLDEST_FRAMES + i] =
            (hl_suspended_frame){kept->pc, kept->start - (from - to), kept->by, false};
    }
    stack->frames.count = HL_OLDEST_FRAMES + HL_NEWEST_FRAMES;
}

bool hl_call_stack_make_room(hl_call_stack *stack)
{
    if (stack->frames.count == HL_MAX_FRAMES)
        lose_middle(stack);
    return hl_array_reserve(&stack->frames, 1);
}

static bool has_site(const hl_call_stack *stack, hl_resumption wanted)
{
    for (size_t i = stack->sites.count; i--;)
        if (matches(wanted, &stack->frames.items[stack->sites.items[i]]))
            return true;
    return false;
}

static void update_sites(hl_call_stack *stack)
{
    size_t depth = stack->frames.count;
    while (depth && !stack->frames.items[depth - 1].indexed)
        depth--;
    while (stack->sites.count && stack->sites.items[stack->sites.count - 1] >= depth)
        stack->sites.count--;
    for (; depth < stack->frames.count; depth++) {
        hl_suspended_frame *frame = &stack->frames.items[depth];
        frame->indexed = true;
        if (!has_site(stack, (hl_resumption){frame->pc, 0, frame->by}))
            stack->out_of_memory |= !hl_array_push(&stack->sites, depth);
    }
}

/* How many frames there are up to and including the newest that is wanted; 0 if none is. */
static size_t find_on_stack(hl_call_stack *stack, hl_resumption wanted)
{
    size_t count = stack->frames.count;
    for (; count && !matches(wanted, &stack->frames.items[count - 1]); count--) {
        if (stack->frames.count - count != NEARBY)
            continue;
        update_sites(stack);
        if (!has_site(stack, wanted))
            return 0;
    }
    return count;
}

/*
 * The same among the frames set aside. Coroutines that run the same code cannot be told apart.
 * Schedulers mostly take them in turn, so the one that has waited longest is chosen.
 */
static size_t find_aside(const hl_call_stack *stack, hl_resumption wanted)
{
    size_t found = 0;
    for (size_t i = 0; i < stack->aside.count; i++) {
        const frame_aside *frame = &stack->aside.items[i];
        if (found && frame->is_oldest)
            break;
        if (hl_resumption_matches(wanted, frame->pc, frame->by))
            found = i + 1;
    }
    return found;
}

static void remove_aside(hl_call_stack *stack, size_t first, size_t end)
{
    frame_aside *frames = stack->aside.items;
    for (size_t i = first; i < end; i++)
        free(frames[i].state);
    if (end < stack->aside.count) {
        frames[end].is_oldest = true;
        memmove(frames + first, frames + end, (stack->aside.count - end) * sizeof *frames);
    }
    stack->aside.count -= end - first;
}

static void forget_aside(hl_call_stack *stack, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tell(stack, HL_FORGOTTEN, stack->aside.items[i].state, stack->aside.items[i].size);
    remove_aside(stack, 0, count);
}

static bool copy_aside(hl_call_stack *stack, size_t depth, bool is_oldest)
{
    const hl_suspended_frame *frame = &stack->frames.items[depth];
    frame_aside copy = {frame->pc, frame->by, is_oldest, state_size(stack, depth), NULL};
    if (!hl_array_reserve(&stack->aside, 1) || (copy.size && !(copy.state = malloc(copy.size))))
        return false;
    if (copy.size)
        memcpy(copy.state, stack->states.items + frame->start, copy.size);
    stack->aside.items[stack->aside.count++] = copy;
    return true;
}

/* Leaves `count` frames on the stack. Room is made in bulk, to spread its cost. */
static void set_aside(hl_call_stack *stack, size_t count)
{
    for (size_t depth = stack->frames.count; depth-- > count;)
        tell_of_frame(stack, HL_SET_ASIDE, depth);
    for (size_t depth = count; depth < stack->frames.count; depth++) {
        if (stack->aside.count == HL_MAX_FRAMES_ASIDE)
            forget_aside(stack, HL_MAX_FRAMES_ASIDE / 4);
        stack->out_of_memory |= !copy_aside(stack, depth, depth == count || !stack->aside.count);
    }
    keep_oldest(stack, count);
}

/* Puts the frame before `end` back on the stack, above the frames that called it. */
static bool bring_back(hl_call_stack *stack, size_t end)
{
    size_t first = end - 1;
    while (!stack->aside.items[first].is_oldest)
        first--;
    for (size_t i = first; i < end; i++) {
        const frame_aside *frame = &stack->aside.items[i];
        if (!hl_array_reserve(&stack->states, frame->size))
            return false;
        tell(stack, HL_BROUGHT_BACK, frame->state, frame->size);
        if (frame->size)
            memcpy(stack->states.items + stack->states.count, frame->state, frame->size);
        stack->states.count += frame->size;
        if (!hl_call_stack_suspend(stack, frame->pc, frame->by))
            return false;
    }
    remove_aside(stack, first, end);
    return true;
}

/* Makes the wanted frame the newest, if there is one. */
bool hl_call_stack_search(hl_call_stack *stack, hl_resumption wanted)
{
    size_t count = find_on_stack(stack, wanted);
    if (count) {
        set_aside(stack, count);
        return true;
    }
    count = find_aside(stack, wanted);
    if (!count || bring_back(stack, count))
        return count;
    stack->states.count = stack->start;
    stack->out_of_memory = true;
    return false;
}

bool hl_call_stack_holds(hl_call_stack *stack, hl_resumption wanted)
{
    return find_on_stack(stack, wanted) || find_aside(stack, wanted);
}

void hl_call_stack_clear(hl_call_stack *stack)
{
    tell_of_loss(stack, 0, stack->frames.count);
    forget_aside(stack, stack->aside.count);
    stack->frames.count = stack->start = stack->states.count = 0;
}

void hl_call_stack_free(hl_call_stack *stack)
{
    remove_aside(stack, 0, stack->aside.count);
    free(stack->aside.items);
    free(stack->sites.items);
    free(stack->frames.items);
    free(stack->states.items);
}
