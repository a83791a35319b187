/*
 * The state of a call frame is a list of visits: one for the function's code outside loops, and one
 * for each loop that the frame is in, innermost last.
 *
 * A trace may not fit its graph, as where it starts, or where generated code was rewritten. So each
 * run first checks that the frame is in the loop where the run starts, and moves it there if not.
 */
#include "models/loops/walker.h"

#include <stdlib.h>

#include "common/search.h"
#include "models/frames/stack_cursor.h"
#include "models/loops/run_actions.h"
#include "traces/format/per_thread.h"

typedef struct visit {
    uint64_t route, callees; /* of the trip that is under way, as in hl_trip */
    uint32_t loop, visitor;
    uint64_t trips;      /* that have ended; UINT64_MAX while the first pass is no trip */
    uint64_t trip_start; /* on the thread's clock */
} visit;

/* A frame gets room for all the loops that it can be in at once. */
#define FRAME_BYTES ((HL_MAX_LOOP_DEPTH + 1) * sizeof(visit))

/* One thread's dealings with one loop. */
typedef struct visitor {
    uint64_t since;
    uint64_t visits; /* under way; several under recursion */
} visitor;

typedef struct loop_state {
    uint32_t thread, visitor; /* the latest thread that entered it, and its visitor */
    hl_loop_visits visits;
} loop_state;

typedef struct thread {
    hl_call_stack stack;
    uint64_t clock; /* instructions retired */
} thread;

struct hl_loop_walker {
    hl_run_actions actions;
    hl_actions detour;

    HL_ARRAY(loop_state) loops;
    hl_numbering visitor_numbers; /* loop, thread */
    HL_ARRAY(visitor) visitors;
    HL_PER_THREAD(thread) threads;
    uint32_t thread; /* the trace's number for the one that runs */
    uint64_t now;    /* on its clock, for the stack's listener */

    hl_iterations *iterations;
    bool follows_calls;     /* or else every trip's `callees` is 0 */
    hl_trip *log, *log_end; /* the room that is left for trips */
};

hl_loop_walker *hl_loop_walker_create(hl_loop_model model, hl_iterations *iterations)
{
    hl_loop_walker *walker = calloc(1, sizeof *walker);
    if (!walker)
        return NULL;
    walker->actions.of_branches.model = walker->detour.model = model;
    walker->iterations = iterations;
    walker->follows_calls = hl_iterations_are_in_full(iterations);
    walker->log = hl_iterations_take(iterations, NULL, &walker->log_end);
    if (hl_array_extend(&walker->loops, model.forest->loops.count))
        return walker;
    free(walker);
    return NULL;
}

static inline visit *innermost(const hl_stack_cursor *frames)
{
    return (visit *)frames->end - 1;
}

static inline void end_trip(hl_loop_walker *walker, visit *in)
{
    *walker->log = (hl_trip){in->route, in->callees, in->loop, in->visitor};
    walker->log += ++in->trips != 0;
    if (HL_SELDOM(walker->log == walker->log_end))
        walker->log = hl_iterations_take(walker->iterations, walker->log, &walker->log_end);
}

static inline void start_clock(hl_loop_walker *walker, const visit *in, uint64_t now)
{
    visitor *by = &walker->visitors.items[in->visitor];
    by->since = by->visits++ ? by->since : now;
}

static inline void stop_clock(hl_loop_walker *walker, const visit *in, uint64_t now)
{
    visitor *by = &walker->visitors.items[in->visitor];
    if (!--by->visits)
        walker->loops.items[in->loop].visits.inclusive += hl_excess(now, by->since);
}

static inline void count_entry(hl_loop_walker *walker, const visit *in)
{
    hl_trips_add(&walker->loops.items[in->loop].visits.trips,
                 in->trips + (in->trips == UINT64_MAX));
}

/* Actions look ahead, so a trip may have been started that the trace holds nothing of. */
static void cut_short(hl_loop_walker *walker, visit *in)
{
    if (in->trip_start < walker->now)
        end_trip(walker, in);
    if (in->trips || in->trip_start < walker->now)
        count_entry(walker, in);
}

static void listen(void *context, hl_frame_fate fate, void *state, size_t size)
{
    hl_loop_walker *walker = context;
    for (visit *in = (visit *)state + size / sizeof(visit) - 1; in > (visit *)state; in--) {
        if (fate == HL_SET_ASIDE)
            stop_clock(walker, in, walker->now);
        else if (fate == HL_BROUGHT_BACK)
            start_clock(walker, in, walker->now);
        else
            cut_short(walker, in);
    }
}

static void end_frame(hl_loop_walker *walker, hl_call_stack *stack)
{
    size_t size = stack->states.count - stack->start;
    if (!size)
        return;
    listen(walker, HL_SET_ASIDE, stack->states.items + stack->start, size);
    listen(walker, HL_FORGOTTEN, stack->states.items + stack->start, size);
}

static HL_HOT visit *add_visit(hl_stack_cursor *frames, visit added)
{
    frames->end += sizeof added;
    *innermost(frames) = added;
    return innermost(frames);
}

/* A running frame that has no state is given one. */
static HL_HOT bool open_frames(hl_stack_cursor *frames, hl_call_stack *stack)
{
    if (!hl_stack_cursor_open(frames, stack, FRAME_BYTES))
        return false;
    if (frames->start == frames->end)
        add_visit(frames, (visit){.loop = HL_OUTSIDE_LOOPS});
    return true;
}

static bool change_visitor(hl_loop_walker *walker, uint32_t loop)
{
    loop_state *state = &walker->loops.items[loop];
    state->thread = walker->thread;
    return hl_numbering_get(&walker->visitor_numbers, (hl_triple){loop, walker->thread, 0},
                            &state->visitor) &&
           hl_array_extend(&walker->visitors, (size_t)state->visitor + 1);
}

/* These are false when memory runs out. */

static HL_HOT bool enter(hl_loop_walker *walker, hl_stack_cursor *frames, const hl_action *action,
                         uint64_t now)
{
    const loop_state *state = &walker->loops.items[action->loop];
    if (HL_SELDOM(state->thread != walker->thread) && !change_visitor(walker, action->loop))
        return false;
    visit *in = add_visit(frames, (visit){.loop = action->loop,
                                          .visitor = state->visitor,
                                          .trips = action->kind == HL_ENTER ? 0 : UINT64_MAX,
                                          .trip_start = now});
    start_clock(walker, in, now);
    return true;
}

static HL_HOT bool act_on_loops(hl_loop_walker *walker, hl_stack_cursor *frames,
                                const hl_action *action, uint64_t now)
{
    visit *in = innermost(frames);
    in->route += action->increment;
    if (action->kind == HL_NEXT_TRIP) {
        end_trip(walker, in);
        in->route = in->callees = 0;
        in->trip_start = now;
        return true;
    }
    if (action->kind <= HL_ENTER_BEFORE_TRIP)
        return enter(walker, frames, action, now);
    if (action->kind == HL_LEAVE)
        end_trip(walker, in);
    count_entry(walker, in);
    stop_clock(walker, in, now);
    frames->end -= sizeof *in;
    return true;
}

/* For a move that could not be worked out beforehand. */
static bool detour(hl_loop_walker *walker, hl_stack_cursor *frames, uint32_t from, uint32_t to,
                   uint64_t now)
{
    hl_actions *actions = &walker->detour;
    actions->list.count = actions->increment = 0;
    hl_actions_add_detour(actions, innermost(frames)->loop, from, to);
    for (size_t i = 0; i < actions->list.count; i++)
        if (!act_on_loops(walker, frames, &actions->list.items[i], now))
            return false;
    innermost(frames)->route += actions->increment;
    return !actions->out_of_memory;
}

/* What a call that ends with this action adds to its caller's `callees`. */
static inline uint64_t route_of_call(const visit *in, const hl_action *action)
{
    return hl_hash(hl_hash(action->location, in->route + action->increment), in->callees);
}

static bool resume(hl_loop_walker *walker, hl_stack_cursor *frames, const hl_action *action)
{
    uint64_t route = route_of_call(innermost(frames), action);
    innermost(frames)->route += action->increment;
    hl_call_stack *stack = hl_stack_cursor_close(frames);
    end_frame(walker, stack);
    hl_call_stack_resume(stack, hl_resumption_at(action->location, action->by));
    if (!open_frames(frames, stack))
        return false;
    visit *in = innermost(frames);
    in->callees += walker->follows_calls && action->by == HL_BY_CALL ? route : 0;
    return in->loop == action->loop || action->block == HL_NONE ||
           detour(walker, frames, HL_NONE, action->block, walker->now);
}

/* With no frame to land in, it is the return or the tail call that it looks like. */
static bool escape(hl_loop_walker *walker, hl_stack_cursor *frames, const hl_action *action)
{
    const hl_loop_model *model = &walker->detour.model;
    innermost(frames)->route += action->increment;
    hl_call_stack *stack = hl_stack_cursor_close(frames);
    end_frame(walker, stack);
    bool found =
        hl_call_stack_resume(stack, hl_function_map_landing(model->functions, action->location));
    uint32_t from =
        found ? hl_graph_block_at(model->graph, hl_call_stack_resumed_pc(stack)) : HL_NONE;
    return open_frames(frames, stack) && detour(walker, frames, from, action->block, walker->now);
}

/* Kept out of the loop, which gives it a copy of its cursor. */
static HL_APART bool act_slowly(hl_loop_walker *walker, hl_stack_cursor *frames,
                                const hl_action *action, uint64_t now)
{
    walker->now = now;
    if (action->kind == HL_RESUME)
        return resume(walker, frames, action);
    if (action->kind == HL_ESCAPE)
        return escape(walker, frames, action);
    innermost(frames)->route += action->increment;
    return detour(walker, frames, HL_NONE, action->block, now);
}

/* Takes a return from outside any loop to the newest frame, where the graph expects it to be. */
static HL_HOT bool resume_quickly(const hl_loop_walker *walker, hl_stack_cursor *frames,
                                  const hl_action *action)
{
    const visit *in = innermost(frames);
    hl_stack_cursor caller = *frames;
    if (in->loop != HL_OUTSIDE_LOOPS || action->by != HL_BY_CALL ||
        !hl_stack_cursor_resume(&caller, hl_resumption_at(action->location, HL_BY_CALL)) ||
        innermost(&caller)->loop != action->loop)
        return false;
    if (walker->follows_calls)
        innermost(&caller)->callees += route_of_call(in, action);
    *frames = caller;
    return true;
}

static HL_HOT bool act(hl_loop_walker *walker, hl_stack_cursor *frames, const hl_action *action,
                       uint64_t clock)
{
    if (action->kind < HL_SUSPEND)
        return act_on_loops(walker, frames, action, clock + action->offset);
    if (action->kind == HL_SUSPEND) {
        innermost(frames)->route += action->increment;
        walker->now = clock + action->offset;
        return hl_stack_cursor_suspend(frames, action->location, action->by, FRAME_BYTES) &&
               add_visit(frames, (visit){.loop = HL_OUTSIDE_LOOPS});
    }
    if (action->kind == HL_RESUME && resume_quickly(walker, frames, action))
        return true;
    hl_stack_cursor copy = *frames;
    bool fits = act_slowly(walker, &copy, action, clock + action->offset);
    *frames = copy;
    return fits;
}

/*
 * Learns the run if it is new, and moves the frame to where it starts. Its first branch's count may
 * reach back beyond its block, to code that is in no known loop.
 */
static HL_APART hl_status get_ready(hl_loop_walker *walker, hl_stack_cursor *frames,
                                    const hl_batch *batch, uint32_t number, uint64_t clock,
                                    hl_error *err)
{
    const hl_effect *run = &walker->actions.runs.items[number];
    if (!hl_effect_is_known(run))
        HL_TRY(hl_run_actions_learn(&walker->actions, batch, number, err));
    if (innermost(frames)->loop == run->loop || run->block == HL_NONE)
        return HL_OK;
    uint32_t length = walker->detour.model.graph->blocks.items[run->block].length;
    uint64_t before = length ? hl_excess(batch->runs[number].branches->insns, length) : 0;
    return detour(walker, frames, HL_NONE, run->block, clock + before) ? HL_OK
                                                                       : hl_fail_memory(err);
}

static hl_status take_runs(hl_loop_walker *walker, thread *t, const hl_batch *batch, hl_error *err)
{
    hl_stack_cursor frames;
    if (!open_frames(&frames, &t->stack))
        return hl_fail_memory(err);
    const hl_effect *runs = walker->actions.runs.items;
    uint64_t clock = t->clock;
    for (const uint32_t *at = batch->order, *end = at + batch->length; at < end; at++) {
        const hl_effect *run = &runs[*at];
        if (HL_SELDOM(innermost(&frames)->loop != run->loop)) {
            hl_stack_cursor copy = frames;
            HL_TRY(get_ready(walker, &copy, batch, *at, clock, err));
            frames = copy;
        }
        const hl_action *action = walker->actions.list.items + run->first;
        for (uint32_t left = run->count; left; left--)
            if (!act(walker, &frames, action++, clock))
                return hl_fail_memory(err);
        innermost(&frames)->route += run->increment;
        clock += run->insns;
    }
    t->clock = clock;
    return hl_stack_cursor_close(&frames)->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

static void end_threads(hl_loop_walker *walker)
{
    for (size_t i = 0; i < walker->threads.count; i++) {
        thread *t = &walker->threads.items[i];
        walker->now = t->clock;
        end_frame(walker, &t->stack);
        hl_call_stack_clear(&t->stack);
    }
}

hl_status hl_loop_walker_add(hl_loop_walker *walker, const hl_batch *batch, hl_error *err)
{
    if (batch->after_gap)
        end_threads(walker);
    thread *t = hl_per_thread_get(&walker->threads, batch->thread);
    if (!t || !hl_run_actions_follow(&walker->actions, batch))
        return hl_fail_memory(err);
    t->stack.listener = listen;
    t->stack.context = walker;
    walker->thread = batch->thread;
    return take_runs(walker, t, batch, err);
}

bool hl_loop_walker_finish(hl_loop_walker *walker)
{
    end_threads(walker);
    return hl_iterations_finish(walker->iterations, walker->log);
}

const hl_loop_visits *hl_loop_walker_visits(const hl_loop_walker *walker, uint32_t loop)
{
    return &walker->loops.items[loop].visits;
}

void hl_loop_walker_free(hl_loop_walker *walker)
{
    if (!walker)
        return;
    hl_run_actions_free(&walker->actions);
    free(walker->detour.list.items);
    free(walker->loops.items);
    hl_numbering_free(&walker->visitor_numbers);
    free(walker->visitors.items);
    for (size_t i = 0; i < walker->threads.count; i++)
        hl_call_stack_free(&walker->threads.items[i].stack);
    hl_per_thread_free(&walker->threads);
    free(walker);
}
