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
#include "models/loops/run_actions.h"
#include "traces/format/per_thread.h"

typedef struct visit {
    uint64_t route, callees; /* of the trip that is under way, as in hl_trip */
    uint32_t loop, visitor;
    uint64_t trips;      /* that have ended; UINT64_MAX while the first pass is no trip */
    uint64_t trip_start; /* on the thread's clock */
} visit;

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
    hl_trip *log, *log_end; /* the room that is left for trips */
};

hl_loop_walker *hl_loop_walker_create(hl_loop_model model, hl_iterations *iterations)
{
    hl_loop_walker *walker = calloc(1, sizeof *walker);
    if (!walker)
        return NULL;
    walker->actions.of_branches.model = walker->detour.model = model;
    walker->iterations = iterations;
    walker->log = hl_iterations_take(iterations, NULL, &walker->log_end);
    if (hl_array_extend(&walker->loops, model.forest->loops.count))
        return walker;
    free(walker);
    return NULL;
}

static inline visit *innermost(const hl_call_stack *stack)
{
    return (visit *)(stack->states.items + stack->states.count) - 1;
}

static inline void end_trip(hl_loop_walker *walker, visit *in)
{
    *walker->log = (hl_trip){in->route, in->callees, in->loop, in->visitor};
    walker->log += ++in->trips != 0;
    if (walker->log == walker->log_end)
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

static inline visit *add_visit(hl_call_stack *stack, visit added)
{
    stack->states.count += sizeof added;
    *innermost(stack) = added;
    return innermost(stack);
}

/* A frame gets room for all the loops that it can be in at once. */
static inline bool make_room(hl_call_stack *stack)
{
    return hl_array_reserve(&stack->states, (HL_MAX_LOOP_DEPTH + 1) * sizeof(visit));
}

static inline bool start_frame(hl_call_stack *stack)
{
    return make_room(stack) && add_visit(stack, (visit){.loop = HL_OUTSIDE_LOOPS});
}

static bool change_visitor(hl_loop_walker *walker, uint32_t loop)
{
    loop_state *state = &walker->loops.items[loop];
    state->thread = walker->thread;
    return hl_numbering_get(&walker->visitor_numbers, (hl_triple){loop, walker->thread, 0},
                            &state->visitor) &&
           hl_array_extend(&walker->visitors, (size_t)state->visitor + 1);
}

/* These return the innermost visit afterwards, or NULL when memory runs out. */

static inline visit *enter(hl_loop_walker *walker, hl_call_stack *stack, const hl_action *action,
                           uint64_t now)
{
    const loop_state *state = &walker->loops.items[action->loop];
    if (state->thread != walker->thread && !change_visitor(walker, action->loop))
        return NULL;
    visit *in = add_visit(stack, (visit){.loop = action->loop,
                                         .visitor = state->visitor,
                                         .trips = action->kind == HL_ENTER ? 0 : UINT64_MAX,
                                         .trip_start = now});
    start_clock(walker, in, now);
    return in;
}

static inline __attribute__((always_inline)) visit *act_on_loops(hl_loop_walker *walker,
                                                                 hl_call_stack *stack, visit *in,
                                                                 const hl_action *action,
                                                                 uint64_t now)
{
    if (action->kind == HL_NEXT_TRIP) {
        end_trip(walker, in);
        in->route = in->callees = 0;
        in->trip_start = now;
        return in;
    }
    if (action->kind <= HL_ENTER_BEFORE_TRIP)
        return enter(walker, stack, action, now);
    if (action->kind == HL_LEAVE)
        end_trip(walker, in);
    count_entry(walker, in);
    stop_clock(walker, in, now);
    stack->states.count -= sizeof *in;
    return in - 1;
}

/* For a move that could not be worked out beforehand. */
static __attribute__((noinline)) visit *detour(hl_loop_walker *walker, hl_call_stack *stack,
                                               uint32_t from, uint32_t to, uint64_t now)
{
    hl_actions *actions = &walker->detour;
    visit *in = innermost(stack);
    actions->list.count = actions->increment = 0;
    hl_actions_add_detour(actions, in->loop, from, to);
    for (size_t i = 0; in && i < actions->list.count; i++) {
        in->route += actions->list.items[i].increment;
        in = act_on_loops(walker, stack, in, &actions->list.items[i], now);
    }
    if (!in || actions->out_of_memory)
        return NULL;
    in->route += actions->increment;
    return in;
}

static inline visit *resume(hl_loop_walker *walker, hl_call_stack *stack, visit *in,
                            const hl_action *action)
{
    uint64_t route = hl_hash(hl_hash(action->location, in->route), in->callees);
    if (in->loop != HL_OUTSIDE_LOOPS)
        end_frame(walker, stack);
    bool found = hl_call_stack_resume(stack, hl_resumption_at(action->location, action->by));
    if (found ? !make_room(stack) : !start_frame(stack))
        return NULL;
    in = innermost(stack);
    in->callees += action->by == HL_BY_CALL ? route : 0;
    if (in->loop != action->loop && action->block != HL_NONE)
        return detour(walker, stack, HL_NONE, action->block, walker->now);
    return in;
}

/* With no frame to land in, it is the return or the tail call that it looks like. */
static __attribute__((noinline)) visit *escape(hl_loop_walker *walker, hl_call_stack *stack,
                                               const hl_action *action)
{
    const hl_loop_model *model = &walker->detour.model;
    end_frame(walker, stack);
    bool found =
        hl_call_stack_resume(stack, hl_function_map_landing(model->functions, action->location));
    if (found ? !make_room(stack) : !start_frame(stack))
        return NULL;
    uint32_t from =
        found ? hl_graph_block_at(model->graph, hl_call_stack_resumed_pc(stack)) : HL_NONE;
    return detour(walker, stack, from, action->block, walker->now);
}

static inline visit *act(hl_loop_walker *walker, hl_call_stack *stack, visit *in,
                         const hl_action *action, uint64_t now)
{
    in->route += action->increment;
    if (action->kind < HL_SUSPEND)
        return act_on_loops(walker, stack, in, action, now);
    walker->now = now;
    if (action->kind == HL_RESUME)
        return resume(walker, stack, in, action);
    if (action->kind == HL_ESCAPE)
        return escape(walker, stack, action);
    if (action->kind == HL_TURN_UP)
        return detour(walker, stack, HL_NONE, action->block, now);
    return hl_call_stack_suspend(stack, action->location, action->by) && start_frame(stack)
               ? innermost(stack)
               : NULL;
}

/* The first branch's count may reach back beyond its block, to code that is in no known loop. */
static visit *turn_up(hl_loop_walker *walker, hl_call_stack *stack, uint32_t block,
                      const hl_branch *first, uint64_t clock)
{
    uint32_t length = walker->detour.model.graph->blocks.items[block].length;
    return detour(walker, stack, HL_NONE, block,
                  clock + (length ? hl_excess(first->insns, length) : 0));
}

static hl_status take_runs(hl_loop_walker *walker, thread *t, const hl_batch *batch, hl_error *err)
{
    hl_call_stack *stack = &t->stack;
    visit *in = innermost(stack);
    const hl_effect *runs = walker->actions.runs.items;
    uint64_t clock = t->clock;
    for (const uint32_t *at = batch->order, *end = at + batch->length; at < end; at++) {
        const hl_effect *run = &runs[*at];
        if (!hl_effect_is_known(run))
            HL_TRY(hl_run_actions_learn(&walker->actions, batch, *at, err));
        if (in->loop != run->loop && run->block != HL_NONE)
            in = turn_up(walker, stack, run->block, batch->runs[*at].branches, clock);
        for (uint32_t i = 0; in && i < run->count; i++) {
            const hl_action *action = &walker->actions.list.items[run->first + i];
            in = act(walker, stack, in, action, clock + action->offset);
        }
        if (!in)
            return hl_fail_memory(err);
        in->route += run->increment;
        clock += run->insns;
    }
    t->clock = clock;
    return stack->out_of_memory ? hl_fail_memory(err) : HL_OK;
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
    if (!t->stack.states.count && !start_frame(&t->stack))
        return hl_fail_memory(err);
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
