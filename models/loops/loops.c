/*
 * Forms iterations. Each frame has a stack of walks, one for each head that it may yet come back
 * to, in ascending order of address. A back edge ends the walks whose heads lie above its target.
 * It then completes the walk from that target, whose steps are counted and cut out, or starts one.
 *
 * A thread keeps the steps of all its walks on one stack, so those of a walk that ends unfinished
 * become part of the walk around it just by staying where they are.
 */
#include "models/loops/loops.h"

#include <stdlib.h>
#include <string.h>

#include "models/loops/loop_table.h"
#include "models/frames/call_stack.h"

/* Lost frames are cleared away in bulk. */
enum {
    MAX_LOST_FRAMES = HL_NEWEST_FRAMES / 4
};

typedef struct prepared_run {
    hl_branch last;
    uint64_t insns; /* never 0 once prepared, but for a lone trap */
    uint32_t length;
    uint32_t thread, tally; /* the tally of its target, in the thread that last needed it */
    uint32_t steps[HL_MAX_RUN];
} prepared_run;

/* One entry of a loop, and the pass through it that is under way. */
typedef struct walk {
    uint64_t head;
    uint64_t back_edges;
    hl_branch bottom;               /* the back edge with the highest address so far */
    size_t base;                    /* where the pass's steps start */
    uint64_t own, clock, inclusive; /* the frame's, the thread's and the tally's, when it began */
    uint32_t tally;
    bool through_head; /* the head was executed before the first back edge */
} walk;

typedef struct frame {
    uint64_t entry;      /* where it began; 0 if unknown */
    uint64_t own;        /* its instructions, less those of completed iterations */
    size_t steps, walks; /* where its own start on the stacks */
    uint64_t left_at;    /* once suspended: the pc of the call or trap */
    bool by_trap;
} frame;

typedef struct thread {
    frame frame;
    uint64_t clock; /* instructions retired */
    HL_ARRAY(uint32_t) steps;
    HL_ARRAY(walk) walks;
    HL_ARRAY(frame) suspended;
    size_t lost;   /* so many frames at the bottom no longer count */
    uint64_t gaps; /* as counted when it last ran */
} thread;

struct hl_loops {
    hl_loop_table table;
    hl_reach reach;
    HL_ARRAY(thread) threads; /* by number */
    HL_ARRAY(prepared_run) runs;
    hl_dictionary_version version;
    uint64_t gaps;
};

hl_status hl_loops_create(hl_loops **out, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? HL_OK : hl_fail_memory(err);
}

static const hl_branch *branch_at(const hl_loops *loops, const thread *t, size_t step)
{
    return &loops->table.iterations.steps.items[t->steps.items[step]].branch;
}

/* Whether the last pass, whose steps stop at `end`, was only the test of a while loop failing. */
static bool left_at_top(const hl_loops *loops, const thread *t, const walk *w, size_t end)
{
    if (w->bottom.kind != HL_JUMP || w->base == end)
        return false;
    const hl_branch *test = branch_at(loops, t, w->base);
    return test->kind == HL_TAKEN && test->next > w->bottom.pc;
}

static void count_entry(hl_loops *loops, const thread *t, const walk *w, size_t end)
{
    hl_head *head = &loops->table.heads.items[loops->table.tallies.items[w->tally].head];
    uint64_t passes = w->back_edges + w->through_head;
    bool at_top = w->through_head && left_at_top(loops, t, w, end);
    head->passes += passes;
    head->tests_at_top |= at_top;
    hl_trips_add(&head->loop.trips, passes - at_top, 1);
}

/* Ends the current frame's walks and forgets its steps. */
static inline void discard(hl_loops *loops, thread *t)
{
    while (t->walks.count > t->frame.walks)
        count_entry(loops, t, &t->walks.items[--t->walks.count], t->steps.count);
    t->steps.count = t->frame.steps;
    t->frame.entry = 0;
}

/* Whether the frame, when it last came from below `head`, did not jump over it. */
static bool came_through(const hl_loops *loops, const thread *t, const walk *outer, uint64_t head)
{
    for (size_t step = t->steps.count; step > (outer ? outer->base : t->frame.steps); step--) {
        const hl_branch *branch = branch_at(loops, t, step - 1);
        if (branch->pc < head)
            return branch->kind == HL_NOT_TAKEN || branch->next <= head;
    }
    return outer || t->frame.entry <= head;
}

static inline walk *innermost(const thread *t)
{
    return t->walks.count > t->frame.walks ? &t->walks.items[t->walks.count - 1] : NULL;
}

static walk *enter(hl_loops *loops, thread *t, const hl_batch *batch, prepared_run *run)
{
    uint64_t head = run->last.next;
    if (run->thread != batch->thread) {
        hl_triple key = {head, hl_dictionary_version_layer(&loops->version, batch, head),
                         batch->thread};
        if (!hl_loop_table_tally(&loops->table, key, batch->start.branches, &run->tally))
            return NULL;
        run->thread = batch->thread;
    }
    walk entered = {
        .head = head,
        .base = t->steps.count,
        .tally = run->tally,
        .through_head = came_through(loops, t, innermost(t), head),
    };
    return hl_array_push(&t->walks, entered) ? innermost(t) : NULL;
}

static inline bool complete(hl_loops *loops, thread *t, const walk *w)
{
    hl_tally *tally = &loops->table.tallies.items[w->tally];
    /* This replaces whatever recursive calls have added meanwhile, which it includes. */
    tally->inclusive = w->inclusive + t->clock - w->clock;
    bool counted = hl_loop_table_count(&loops->table, tally, t->steps.items + w->base,
                                       t->steps.count - w->base, t->frame.own - w->own);
    t->steps.count = w->base;
    t->frame.own = w->own;
    return counted;
}

static inline bool take_back_edge(hl_loops *loops, thread *t, const hl_batch *batch,
                                  prepared_run *run)
{
    walk *w;
    for (; (w = innermost(t)) && w->head > run->last.next; t->walks.count--)
        count_entry(loops, t, w, t->steps.count);
    if (w && w->head == run->last.next) {
        if (!complete(loops, t, w))
            return false;
    } else if (!(w = enter(loops, t, batch, run))) {
        return false;
    }
    if (run->last.pc > w->bottom.pc)
        w->bottom = run->last;
    w->back_edges++;
    w->own = t->frame.own;
    w->clock = t->clock;
    w->inclusive = loops->table.tallies.items[w->tally].inclusive;
    return true;
}

static void clear_lost_frames(hl_loops *loops, thread *t)
{
    const frame *frames = t->suspended.items;
    for (size_t i = 0; i < t->lost; i++)
        for (size_t w = frames[i].walks; w < frames[i + 1].walks; w++)
            count_entry(loops, t, &t->walks.items[w], frames[i + 1].steps);
    frame oldest = frames[t->lost];
    t->suspended.count -= t->lost;
    t->steps.count -= oldest.steps;
    t->walks.count -= oldest.walks;
    memmove(t->suspended.items, frames + t->lost, t->suspended.count * sizeof(frame));
    memmove(t->steps.items, t->steps.items + oldest.steps, t->steps.count * sizeof(uint32_t));
    for (size_t i = 0; i < t->suspended.count; i++) {
        t->suspended.items[i].steps -= oldest.steps;
        t->suspended.items[i].walks -= oldest.walks;
    }
    for (size_t i = 0; i < t->walks.count; i++) {
        t->walks.items[i] = t->walks.items[i + oldest.walks];
        t->walks.items[i].base -= oldest.steps;
    }
    t->lost = 0;
}

static inline bool push(hl_loops *loops, thread *t, const hl_branch *branch)
{
    t->frame.left_at = branch->pc;
    t->frame.by_trap = branch->kind == HL_TRAP;
    if (!hl_array_push(&t->suspended, t->frame))
        return false;
    if (t->suspended.count - t->lost > HL_NEWEST_FRAMES && ++t->lost == MAX_LOST_FRAMES)
        clear_lost_frames(loops, t);
    t->frame = (frame){.entry = branch->next, .steps = t->steps.count, .walks = t->walks.count};
    return true;
}

static inline void pop(hl_loops *loops, thread *t, const hl_branch *branch)
{
    bool ends_trap = branch->kind == HL_TRAP_RET;
    discard(loops, t);
    const frame *top =
        t->suspended.count > t->lost ? &t->suspended.items[t->suspended.count - 1] : NULL;
    if (top && (ends_trap || !top->by_trap)) {
        t->suspended.count--;
        t->frame = *top;
        if (hl_resumption_matches(hl_resumption_at(branch->next, hl_suspension_of(branch->kind)),
                                  top->left_at, top->by_trap ? HL_BY_TRAP : HL_BY_CALL))
            return;
        discard(loops, t);
    }
    t->frame.entry = branch->next;
}

static inline bool take_run(hl_loops *loops, thread *t, const hl_batch *batch, prepared_run *run)
{
    if (!hl_array_reserve(&t->steps, HL_MAX_RUN))
        return false;
    /* Copying all of them is quicker than a loop that has to be predicted. */
    memcpy(t->steps.items + t->steps.count, run->steps, sizeof run->steps);
    t->steps.count += run->length;
    t->frame.own += run->insns;
    t->clock += run->insns;
    if (hl_kind_stays_in_frame(run->last.kind))
        return !hl_branch_is_back_edge(&run->last) || take_back_edge(loops, t, batch, run);
    if (run->last.kind != HL_RET && run->last.kind != HL_TRAP_RET)
        return push(loops, t, &run->last);
    pop(loops, t, &run->last);
    return true;
}

static bool prepare(hl_loops *loops, const hl_batch *batch, const hl_run *run,
                    prepared_run *prepared)
{
    prepared->last = run->branches[run->count - 1];
    prepared->insns = run->insns;
    prepared->length = run->count - !hl_kind_stays_in_frame(prepared->last.kind);
    for (uint32_t i = 0; i < prepared->length; i++)
        if (!hl_path_table_number_step(
                &loops->table.iterations, &run->branches[i],
                hl_dictionary_version_layer(&loops->version, batch, run->branches[i].pc),
                &prepared->steps[i]))
            return false;
    return true;
}

static void start_afresh(hl_loops *loops, thread *t)
{
    for (discard(loops, t); t->suspended.count; discard(loops, t))
        t->frame = t->suspended.items[--t->suspended.count];
    t->lost = 0;
    t->gaps = loops->gaps;
}

hl_status hl_loops_add(hl_loops *loops, const hl_batch *batch, hl_error *err)
{
    if (hl_dictionary_version_follow(&loops->version, batch))
        loops->runs.count = 0;
    if (!hl_array_extend(&loops->runs, batch->run_count) ||
        !hl_array_extend(&loops->threads, (size_t)batch->thread + 1) ||
        !hl_reach_add(&loops->reach, batch))
        return hl_fail_memory(err);
    thread *t = &loops->threads.items[batch->thread];
    loops->gaps += batch->after_gap;
    if (t->gaps != loops->gaps)
        start_afresh(loops, t);
    for (size_t i = 0; i < batch->length; i++) {
        prepared_run *run = &loops->runs.items[batch->order[i]];
        if ((!run->insns && !prepare(loops, batch, &batch->runs[batch->order[i]], run)) ||
            !take_run(loops, t, batch, run))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

hl_status hl_loops_finish(hl_loops *loops, const hl_loop **list, size_t *count, hl_error *err)
{
    for (size_t i = 0; i < loops->threads.count; i++)
        start_afresh(loops, &loops->threads.items[i]);
    if (!hl_reach_finish(&loops->reach) || !hl_loop_table_finish(&loops->table, &loops->reach))
        return hl_fail_memory(err);
    *list = loops->table.loops.items;
    *count = loops->table.loops.count;
    return HL_OK;
}

const hl_branch *hl_loops_step(const hl_loops *loops, const hl_path *iteration, size_t step)
{
    const hl_path_table *table = &loops->table.iterations;
    return &table->steps.items[table->contents.items[iteration->first_step + step]].branch;
}

char *hl_loops_outcomes(const hl_loops *loops, const hl_path *iteration)
{
    char *outcomes = calloc((size_t)iteration->length + 1, 1);
    for (size_t step = 0, used = 0; outcomes && step < iteration->length; step++) {
        hl_kind kind = hl_loops_step(loops, iteration, step)->kind;
        if (hl_kind_is_conditional(kind))
            outcomes[used++] = kind == HL_TAKEN ? 'T' : 'N';
    }
    return outcomes;
}

void hl_loops_free(hl_loops *loops)
{
    if (!loops)
        return;
    for (size_t i = 0; i < loops->threads.count; i++) {
        free(loops->threads.items[i].steps.items);
        free(loops->threads.items[i].walks.items);
        free(loops->threads.items[i].suspended.items);
    }
    free(loops->threads.items);
    free(loops->runs.items);
    hl_reach_free(&loops->reach);
    hl_loop_table_free(&loops->table);
    free(loops);
}
