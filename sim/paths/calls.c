/*
 * A trace has no stack pointer, so the stack is kept by calls and returns, and set right by the
 * function that each jump or stray return lands in.
 */
#include "sim/paths/calls.h"

#include <stdlib.h>
#include <string.h>

#include "models/frames/call_stack.h"
#include "sim/paths/trace_counts.h"
#include "traces/format/dictionary_version.h"

enum {
    KEPT_OLDEST = 1024, /* a stack that is too deep loses its middle, so that main stays */
    MAX_DEPTH = KEPT_OLDEST + HL_NEWEST_FRAMES + HL_NEWEST_FRAMES / 4,
    MAX_SKIPPED = 64, /* frames that a return into unnamed code may pass over */
};

typedef enum origin {
    CALLED,
    CALLED_STUB, /* stands for the return address only; its node is the caller's */
    TRAPPED,
    FOUND,    /* the thread turned up in it; its caller is unknown */
    JUMPED,   /* a tail call: it returns when the frame below does */
    RESOLVER, /* likewise, but it binds a stub and then makes way for the real callee */
} origin;

typedef struct frame {
    uint64_t pc; /* of the branch that made it */
    uint32_t node;
    origin origin;
    uint64_t start; /* in instructions of all threads */
} frame;

typedef struct thread {
    HL_ARRAY(frame) frames; /* empty until it runs; the first holds its root */
    uint32_t node;          /* the top frame's */
    uint64_t clock;         /* instructions retired */
    uint64_t others;        /* those of other threads, before its latest batch */
    uint64_t gaps;          /* as counted when it last ran */
    size_t traps;           /* among its frames */
    bool binding;           /* it has jumped from stub to stub, as only lazy binding does */
} thread;

/* A branch of a run, and what it led to when it last ran. */
typedef struct step {
    hl_branch branch;
    uint32_t source, target; /* in address_info; `target` only if it moves */
    bool moves;              /* it may change the stack */
    uint32_t link, site;     /* plus one */
} step;

typedef struct prepared_run {
    uint32_t first, count; /* steps */
    bool moves_early;      /* before its last step */
} prepared_run;

struct hl_calls {
    hl_call_tree tree;
    hl_trace_counts counts;
    bool with_sites;
    HL_PER_THREAD(thread) threads;
    HL_ARRAY(prepared_run) runs;
    HL_ARRAY(step) steps;
    hl_dictionary_version version;
    uint64_t time; /* of the latest batch */

    hl_call_watcher *watcher; /* may be NULL */
    void *context;
    const uint64_t *least;
};

hl_status hl_calls_create(hl_calls **out, hl_symbols *symbols, bool with_sites, hl_error *err)
{
    hl_calls *calls = *out = calloc(1, sizeof *calls);
    if (!calls)
        return hl_fail_memory(err);
    calls->tree.functions.symbols = symbols;
    calls->with_sites = with_sites;
    return hl_function_table_start(&calls->tree.functions) ? HL_OK : hl_fail_memory(err);
}

void hl_calls_watch(hl_calls *calls, hl_call_watcher *watcher, void *context, const uint64_t *least)
{
    calls->watcher = watcher;
    calls->context = context;
    calls->least = least;
}

static inline frame *top_of(const thread *t)
{
    return &t->frames.items[t->frames.count - 1];
}

static inline uint32_t function_of(const hl_calls *calls, uint32_t node)
{
    return calls->tree.nodes.items[node].function;
}

static inline hl_call_total *total_of(const hl_call_tree *tree, uint32_t node)
{
    return &tree->totals.items[tree->nodes.items[node].total];
}

/* Only a function's outermost call is timed, as it holds all the others. */
static inline void open_frame(hl_call_tree *tree, const thread *t, uint32_t link)
{
    hl_call_total *total = total_of(tree, tree->links.items[link].to);
    if (total->depth++) {
        total->cost.recursive = true;
    } else {
        total->since = t->clock;
        total->link = link;
    }
}

static void tell_watcher(const hl_calls *calls, const thread *t, const frame *closed)
{
    const hl_call_node *node = &calls->tree.nodes.items[closed->node];
    hl_call_span call = {closed->start, t->clock + t->others, node->thread, node->function};
    if (closed->origin != CALLED_STUB && call.end - call.start >= *calls->least)
        calls->watcher(calls->context, &call);
}

static inline void close_frame(hl_calls *calls, thread *t, const frame *closed)
{
    hl_call_tree *tree = &calls->tree;
    if (calls->watcher)
        tell_watcher(calls, t, closed);
    t->traps -= closed->origin == TRAPPED;
    hl_call_total *total = closed->origin == CALLED_STUB ? NULL : total_of(tree, closed->node);
    if (total && !--total->depth) {
        total->cost.inclusive += t->clock - total->since;
        tree->links.items[total->link].inclusive += t->clock - total->since;
    }
}

/* Leaves `depth` frames, at least 1. */
static inline void unwind(hl_calls *calls, thread *t, size_t depth)
{
    while (t->frames.count > depth)
        close_frame(calls, t, &t->frames.items[--t->frames.count]);
    t->node = top_of(t)->node;
}

static void lose_frames(hl_calls *calls, thread *t)
{
    frame *lost = t->frames.items + KEPT_OLDEST;
    size_t count = MAX_DEPTH - KEPT_OLDEST - HL_NEWEST_FRAMES;
    for (size_t i = 0; i < count; i++)
        close_frame(calls, t, &lost[i]);
    memmove(lost, lost + count, HL_NEWEST_FRAMES * sizeof *lost);
    t->frames.count -= count;
}

static inline bool push(hl_calls *calls, thread *t, frame pushed)
{
    if (t->frames.count == MAX_DEPTH)
        lose_frames(calls, t);
    t->traps += pushed.origin == TRAPPED;
    t->node = pushed.node;
    return hl_array_push(&t->frames, pushed);
}

static inline bool enter(hl_calls *calls, thread *t, step *by, hl_address_info to, origin how)
{
    hl_call_tree *tree = &calls->tree;
    bool from_stub = how >= JUMPED && top_of(t)->origin == CALLED_STUB;
    uint64_t pc = from_stub ? top_of(t)->pc : by->branch.pc;
    hl_call_link *link = by->link ? &tree->links.items[by->link - 1] : NULL;
    if (!link || link->from != t->node || link->pc != pc ||
        function_of(calls, link->to) != to.function) {
        if (!hl_call_tree_link(tree, t->node, pc, to.function, calls->time, &by->link))
            return false;
        link = &tree->links.items[by->link++];
    }
    link->calls += how != FOUND && (how != JUMPED || to.is_entry);
    open_frame(tree, t, by->link - 1);
    return push(calls, t, (frame){pc, link->to, how, t->clock + t->others});
}

/* The depth of the newest frame that no jump made. */
static inline size_t depth_of_call(const thread *t)
{
    size_t depth = t->frames.count;
    while (t->frames.items[depth - 1].origin >= JUMPED)
        depth--;
    return depth;
}

/* Unwinds to the newest frame of a function, if one is at depth `least` or deeper. */
static bool unwind_to(hl_calls *calls, thread *t, uint32_t function, size_t least)
{
    if (!hl_call_tree_is_on_stack(&calls->tree, calls->tree.nodes.items[t->node].thread, function))
        return false;
    for (size_t depth = t->frames.count; depth >= least && depth > 1; depth--) {
        const frame *each = &t->frames.items[depth - 1];
        if (each->origin != CALLED_STUB && function_of(calls, each->node) == function) {
            unwind(calls, t, depth);
            return true;
        }
    }
    return false;
}

/* After a return that matches no call: a switch of context, or the start of a window. */
static bool turn_up(hl_calls *calls, thread *t, step *by, hl_address_info in)
{
    if (in.function == HL_NO_FUNCTION || in.is_stub) {
        in.function = HL_NO_FUNCTION;
        return t->frames.count > 1 || enter(calls, t, by, in, FOUND);
    }
    return unwind_to(calls, t, in.function, 1) || enter(calls, t, by, in, FOUND);
}

static bool take_jump(hl_calls *calls, thread *t, step *jump, hl_address_info to)
{
    if (to.is_stub) {
        t->binding |= calls->tree.functions.address_info.items[jump->source].is_stub;
        return true;
    }
    bool binding = t->binding;
    t->binding = false;
    if (to.function == HL_NO_FUNCTION)
        return true;
    if (top_of(t)->origin == RESOLVER)
        unwind(calls, t, t->frames.count - 1);
    /* Into the middle of a function, it is a longjmp or a catch; to its start, a tail call. */
    if (!unwind_to(calls, t, to.function, to.is_entry ? depth_of_call(t) : 1))
        return enter(calls, t, jump, to, binding ? RESOLVER : JUMPED);
    if (to.is_entry && !to.is_guess) {
        /* Tail calls that go round in a circle take no stack, in the program or here. */
        hl_call_cost *cost = &calls->tree.nodes.items[t->node].cost;
        cost->calls++;
        cost->recursive = true;
    }
    return true;
}

static inline bool returns_from(const frame *made, uint64_t next)
{
    return made->origin <= CALLED_STUB &&
           hl_resumption_matches(hl_resumption_at(next, HL_BY_CALL), made->pc, HL_BY_CALL);
}

static inline bool take_return(hl_calls *calls, thread *t, step *ret, hl_address_info *to)
{
    size_t depth = depth_of_call(t);
    const frame *frames = t->frames.items;
    if (returns_from(&frames[depth - 1], ret->branch.next)) {
        unwind(calls, t, depth - 1);
        if (to->function == HL_NO_FUNCTION) /* so that a longjmp to here will be understood */
            to->function = function_of(calls, t->node);
        return true;
    }
    if (frames[depth - 1].origin == TRAPPED) { /* the way out counts as part of the handler */
        unwind(calls, t, depth);
        return true;
    }
    for (size_t i = 1; to->is_guess && i < MAX_SKIPPED && i < depth; i++) {
        if (returns_from(&frames[depth - 1 - i], ret->branch.next)) {
            unwind(calls, t, depth - 1 - i);
            return true;
        }
    }
    unwind(calls, t, depth > 1 ? depth - 1 : 1);
    return turn_up(calls, t, ret, *to);
}

static bool take_trap_return(hl_calls *calls, thread *t, step *ret, hl_address_info to)
{
    bool resumes = false;
    for (size_t traps = t->traps; traps && t->traps == traps;) {
        resumes = hl_resumption_matches(hl_resumption_at(ret->branch.next, HL_BY_TRAP),
                                        top_of(t)->pc, HL_BY_TRAP);
        unwind(calls, t, t->frames.count - 1);
    }
    return resumes || turn_up(calls, t, ret, to);
}

static inline bool move(hl_calls *calls, thread *t, step *by)
{
    hl_address_info *to = &calls->tree.functions.address_info.items[by->target];
    switch (by->branch.kind) {
    case HL_CALL:
    case HL_ICALL:
        return to->is_stub ? push(calls, t, (frame){by->branch.pc, t->node, CALLED_STUB, 0})
                           : enter(calls, t, by, *to, CALLED);
    case HL_TRAP:
        return enter(calls, t, by, *to, TRAPPED);
    case HL_RET:
        return take_return(calls, t, by, to);
    case HL_TRAP_RET:
        return take_trap_return(calls, t, by, *to);
    default:
        return take_jump(calls, t, by, *to);
    }
}

static inline void spend(hl_calls *calls, thread *t, uint64_t instructions)
{
    calls->tree.nodes.items[t->node].cost.exclusive += instructions;
    t->clock += instructions;
}

static inline bool spend_at_site(hl_calls *calls, const thread *t, step *at, uint64_t instructions)
{
    hl_call_tree *tree = &calls->tree;
    uint32_t function = function_of(calls, t->node);
    if (!at->site || tree->sites.items[at->site - 1].function != function) {
        if (!hl_call_tree_site(tree, function, at->branch.pc, calls->time, &at->site))
            return false;
        at->site++;
    }
    tree->sites.items[at->site - 1].instructions += instructions;
    return true;
}

static inline bool take_run(hl_calls *calls, thread *t, prepared_run run, uint64_t instructions)
{
    step *last = &calls->steps.items[run.first + run.count - 1];
    if (!run.moves_early && !calls->with_sites) {
        spend(calls, t, instructions);
        return !last->moves || move(calls, t, last);
    }
    for (step *each = &calls->steps.items[run.first]; each <= last; each++) {
        spend(calls, t, each->branch.insns);
        if ((calls->with_sites && !spend_at_site(calls, t, each, each->branch.insns)) ||
            (each->moves && !move(calls, t, each)))
            return false;
    }
    return true;
}

static bool locate(hl_calls *calls, const hl_batch *batch, uint64_t address, bool called,
                   uint32_t *number)
{
    return hl_function_table_locate(&calls->tree.functions, address,
                                    hl_dictionary_version_layer(&calls->version, batch, address),
                                    calls->time, called, number);
}

static bool prepare_step(hl_calls *calls, const hl_batch *batch, step *made)
{
    hl_kind kind = made->branch.kind;
    if (!locate(calls, batch, made->branch.pc, false, &made->source))
        return false;
    if (kind == HL_NOT_TAKEN)
        return true;
    if (!locate(calls, batch, made->branch.next,
                kind == HL_CALL || kind == HL_ICALL || kind == HL_TRAP, &made->target))
        return false;
    hl_address_info from = calls->tree.functions.address_info.items[made->source];
    hl_address_info to = calls->tree.functions.address_info.items[made->target];
    /* In unnamed code, only an indirect jump is taken to be able to leave its function. */
    made->moves = !hl_kind_stays_in_frame(kind) || to.is_stub ||
                  (to.is_guess ? kind == HL_IJUMP : from.function != to.function);
    return true;
}

static bool prepare(hl_calls *calls, const hl_batch *batch, const hl_run *run,
                    prepared_run *prepared)
{
    *prepared = (prepared_run){(uint32_t)calls->steps.count, run->count, false};
    for (uint32_t i = 0; i < run->count; i++) {
        step made = {.branch = run->branches[i]};
        if (!prepare_step(calls, batch, &made) || !hl_array_push(&calls->steps, made))
            return false;
        prepared->moves_early |= made.moves && i + 1 < run->count;
    }
    return true;
}

static thread *thread_of(hl_calls *calls, uint32_t number)
{
    thread *t = hl_per_thread_get(&calls->threads, number);
    if (t && !t->frames.count &&
        (!hl_call_tree_root(&calls->tree, number, &t->node) ||
         !hl_array_push(&t->frames, (frame){0, t->node, FOUND, 0})))
        return NULL;
    return t;
}

/* At its start and after a gap, a thread is found in the function of its next branch. */
static bool start(hl_calls *calls, thread *t, const hl_batch *batch)
{
    if (t->frames.count > 1 && t->gaps == calls->counts.gaps)
        return true;
    unwind(calls, t, 1);
    t->gaps = calls->counts.gaps;
    step first = {.branch = batch->runs[batch->order[0]].branches[0]};
    return locate(calls, batch, first.branch.pc, false, &first.source) &&
           turn_up(calls, t, &first, calls->tree.functions.address_info.items[first.source]);
}

hl_status hl_calls_add(hl_calls *calls, const hl_batch *batch, hl_error *err)
{
    HL_TRY(hl_trace_counts_add(&calls->counts, batch, err));
    if (hl_dictionary_version_follow(&calls->version, batch))
        calls->runs.count = calls->steps.count = 0;
    calls->time = batch->start.branches;
    thread *t = thread_of(calls, batch->thread);
    if (t)
        t->others = batch->start.insns - t->clock;
    if (!t || !hl_array_extend(&calls->runs, batch->run_count) ||
        (batch->length && !start(calls, t, batch)))
        return hl_fail_memory(err);
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        prepared_run *prepared = &calls->runs.items[batch->order[i]];
        if ((!prepared->count && !prepare(calls, batch, run, prepared)) ||
            !take_run(calls, t, *prepared, run->insns))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

/* What it retired after its last branch goes to the function that it was in. */
static bool end_thread(hl_calls *calls, uint32_t number, uint64_t instructions)
{
    thread *t = thread_of(calls, number);
    step none = {0};
    if (!t || !turn_up(calls, t, &none, (hl_address_info){0}) ||
        (calls->with_sites && !spend_at_site(calls, t, &none, instructions - t->clock)))
        return false;
    spend(calls, t, instructions - t->clock);
    unwind(calls, t, 1);
    return true;
}

hl_status hl_calls_finish(hl_calls *calls, const hl_reader *reader, const hl_window *window,
                          const hl_call_tree **tree, hl_error *err)
{
    HL_TRY(hl_trace_counts_finish(&calls->counts, reader, window, err));
    for (uint32_t i = 0; i < calls->counts.threads.count; i++) {
        uint32_t number = hl_per_thread_owner(&calls->counts.threads, i);
        if (!end_thread(calls, number, calls->counts.threads.items[i].insns))
            return hl_fail_memory(err);
    }
    hl_call_tree_finish(&calls->tree);
    *tree = &calls->tree;
    return HL_OK;
}

uint64_t hl_calls_instructions(const hl_calls *calls)
{
    return calls->counts.total.insns;
}

void hl_calls_free(hl_calls *calls)
{
    if (!calls)
        return;
    for (size_t i = 0; i < calls->threads.count; i++)
        free(calls->threads.items[i].frames.items);
    hl_per_thread_free(&calls->threads);
    free(calls->runs.items);
    free(calls->steps.items);
    hl_trace_counts_free(&calls->counts);
    hl_call_tree_free(&calls->tree);
    free(calls);
}
