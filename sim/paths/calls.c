/*
 * models/frames/call_stack.h says which frame a return resumes. The state of one of its frames is
 * the functions that are active in it: the one that was called, and then its tail calls. A call to
 * a stub has none until the stub jumps on.
 */
#include "sim/paths/calls.h"

#include <stdlib.h>

#include "models/frames/call_stack.h"
#include "sim/paths/trace_counts.h"
#include "traces/format/dictionary_version.h"

typedef enum origin {
    CALLED,
    TRAPPED,
    FOUND,    /* the thread turned up in it; its caller is unknown */
    JUMPED,   /* a tail call */
    RESOLVER, /* likewise, but it binds a stub and then makes way for the real callee */
} origin;

/* A function that is active. */
typedef struct activation {
    uint64_t pc; /* of the branch that made it */
    uint32_t node;
    origin origin;
    uint64_t start; /* in instructions of all threads */
} activation;

typedef struct thread {
    hl_call_stack stack; /* its states are activations */
    uint32_t root, node; /* `node` is the newest activation's, or else the root */
    uint64_t clock;      /* instructions retired */
    uint64_t others;     /* those of other threads, before its latest batch */
    uint64_t gaps;       /* as counted when it last ran */
    bool binding;        /* it has jumped from stub to stub, as only lazy binding does */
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
    thread *running; /* for the stack's listener */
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

/* The activation that starts at this offset in the stack's states. */
static inline activation *activation_at(const thread *t, size_t offset)
{
    return (activation *)(void *)(t->stack.states.items + offset);
}

/* NULL if the running frame has none. */
static inline const activation *newest_in_frame(const thread *t)
{
    size_t end = t->stack.states.count;
    return end > t->stack.start ? activation_at(t, end - sizeof(activation)) : NULL;
}

static inline void update_node(thread *t)
{
    size_t end = t->stack.states.count;
    t->node = end ? activation_at(t, end - sizeof(activation))->node : t->root;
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
static inline void begin(hl_call_tree *tree, thread *t, uint32_t link, bool is_call)
{
    t->node = tree->links.items[link].to;
    tree->links.items[link].calls += is_call;
    hl_call_total *total = total_of(tree, t->node);
    if (total->depth++) {
        total->cost.recursive = true;
        total->recursive_calls += is_call;
        total->deepest = total->depth > total->deepest ? total->depth : total->deepest;
    } else {
        total->since = t->clock;
        total->link = link;
    }
}

static void tell_watcher(const hl_calls *calls, const thread *t, const activation *ended)
{
    const hl_call_node *node = &calls->tree.nodes.items[ended->node];
    hl_call_span call = {ended->start, t->clock + t->others, node->thread, node->function};
    if (call.end - call.start >= *calls->least)
        calls->watcher(calls->context, &call);
}

static inline void end(hl_calls *calls, const thread *t, const activation *ended)
{
    hl_call_tree *tree = &calls->tree;
    if (calls->watcher)
        tell_watcher(calls, t, ended);
    hl_call_total *total = total_of(tree, ended->node);
    if (!--total->depth) {
        total->cost.inclusive += t->clock - total->since;
        tree->links.items[total->link].inclusive += t->clock - total->since;
    }
}

/* A coroutine that comes back goes under the function that resumes it, with no call counted. */
static void listen(void *context, hl_frame_fate fate, void *state, size_t size)
{
    hl_calls *calls = context;
    thread *t = calls->running;
    activation *first = state, *past = first + size / sizeof *first;
    while (fate == HL_SET_ASIDE && past > first)
        end(calls, t, --past);
    for (activation *each = first; fate == HL_BROUGHT_BACK && each < past; each++) {
        uint32_t link;
        t->stack.out_of_memory |= !hl_call_tree_link(
            &calls->tree, t->node, each->pc, function_of(calls, each->node), calls->time, &link);
        if (t->stack.out_of_memory)
            return;
        begin(&calls->tree, t, link, false);
        *each = (activation){each->pc, t->node, each->origin, t->clock + t->others};
    }
}

/* Ends the running frame's activations from this offset on. */
static inline void unwind(hl_calls *calls, thread *t, size_t offset)
{
    while (t->stack.states.count > offset)
        end(calls, t, activation_at(t, t->stack.states.count -= sizeof(activation)));
    update_node(t);
}

static inline bool resume(hl_calls *calls, thread *t, hl_resumption wanted)
{
    unwind(calls, t, t->stack.start);
    bool found = hl_call_stack_resume(&t->stack, wanted);
    update_node(t);
    return found;
}

static inline bool enter(hl_calls *calls, thread *t, step *by, hl_address_info to, origin how)
{
    hl_call_tree *tree = &calls->tree;
    hl_call_stack *stack = &t->stack;
    bool from_stub = how >= JUMPED && !newest_in_frame(t) && stack->frames.count;
    uint64_t pc = from_stub ? stack->frames.items[stack->frames.count - 1].pc : by->branch.pc;
    const hl_call_link *link = by->link ? &tree->links.items[by->link - 1] : NULL;
    if (!link || link->from != t->node || link->pc != pc ||
        function_of(calls, link->to) != to.function) {
        if (!hl_call_tree_link(tree, t->node, pc, to.function, calls->time, &by->link))
            return false;
        by->link++;
    }
    if (!hl_array_reserve(&stack->states, sizeof(activation)))
        return false;
    begin(tree, t, by->link - 1, how != FOUND && (how != JUMPED || to.is_entry));
    *activation_at(t, stack->states.count) = (activation){pc, t->node, how, t->clock + t->others};
    stack->states.count += sizeof(activation);
    return true;
}

/*
 * Unwinds to the newest activation of a function, if one lies at offset `least` or later. It is
 * sought by function rather than by address, as a catch may land in a cold part.
 */
static bool unwind_to(hl_calls *calls, thread *t, uint32_t function, size_t least)
{
    const hl_call_stack *stack = &t->stack;
    size_t past = stack->states.count, depth = stack->frames.count;
    if (past - least > sizeof(activation) && /* or else it is quicker to look than to ask */
        !hl_call_tree_is_on_stack(&calls->tree, calls->tree.nodes.items[t->node].thread, function))
        return false;
    while (past > least && function_of(calls, activation_at(t, past)[-1].node) != function)
        past -= sizeof(activation);
    if (past == least)
        return false;
    while (stack->start >= past) {
        while (stack->frames.items[depth - 1].start >= past)
            depth--;
        uint64_t pc = stack->frames.items[depth - 1].pc;
        resume(calls, t, hl_resumption_of_landing(pc, pc + 1));
    }
    unwind(calls, t, past);
    return true;
}

/* After a return that finds no frame: a new coroutine, or the start of a window. */
static bool turn_up(hl_calls *calls, thread *t, step *by, hl_address_info in)
{
    if (in.function == HL_NO_FUNCTION || in.is_stub) {
        in.function = HL_NO_FUNCTION;
        return t->stack.states.count || enter(calls, t, by, in, FOUND);
    }
    return (!in.is_entry && unwind_to(calls, t, in.function, 0)) || enter(calls, t, by, in, FOUND);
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
    if (newest_in_frame(t) && newest_in_frame(t)->origin == RESOLVER)
        unwind(calls, t, t->stack.states.count - sizeof(activation));
    /* Into the middle of a function, it is a longjmp or a catch; to its start, a tail call. */
    if (!unwind_to(calls, t, to.function, to.is_entry ? t->stack.start : 0))
        return enter(calls, t, jump, to, binding ? RESOLVER : JUMPED);
    if (to.is_entry && !to.is_guess) {
        /* Tail calls that go round in a circle take no stack, in the program or here. */
        hl_call_cost *cost = &calls->tree.nodes.items[t->node].cost;
        cost->calls++;
        cost->recursive = true;
    }
    return true;
}

static inline bool take_return(hl_calls *calls, thread *t, step *ret, hl_address_info *to)
{
    hl_call_stack *stack = &t->stack;
    hl_resumption wanted = hl_resumption_at(ret->branch.next, hl_suspension_of(ret->branch.kind));
    if (wanted.by == HL_BY_CALL && !hl_call_stack_expects(stack, wanted) && newest_in_frame(t) &&
        activation_at(t, stack->start)->origin == TRAPPED && !hl_call_stack_holds(stack, wanted)) {
        unwind(calls, t, stack->start + sizeof(activation)); /* the way out is the handler's too */
        return true;
    }
    if (!resume(calls, t, wanted))
        return turn_up(calls, t, ret, *to);
    if (to->function == HL_NO_FUNCTION) /* so that a longjmp to here will be understood */
        to->function = function_of(calls, t->node);
    return true;
}

static inline bool move(hl_calls *calls, thread *t, step *by)
{
    hl_address_info *to = &calls->tree.functions.address_info.items[by->target];
    hl_kind kind = by->branch.kind;
    if (hl_kind_returns(kind))
        return take_return(calls, t, by, to);
    if (hl_kind_stays_in_frame(kind))
        return take_jump(calls, t, by, *to);
    return hl_call_stack_suspend(&t->stack, by->branch.pc, hl_suspension_of(kind)) &&
           (to->is_stub || enter(calls, t, by, *to, kind == HL_TRAP ? TRAPPED : CALLED));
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

static thread *switch_to(hl_calls *calls, uint32_t number)
{
    thread *t = calls->running = hl_per_thread_get(&calls->threads, number);
    if (!t || t->stack.listener)
        return t;
    t->stack = (hl_call_stack){.listener = listen, .context = calls};
    if (!hl_call_tree_root(&calls->tree, number, &t->root))
        return NULL;
    t->node = t->root;
    return t;
}

static void end_all(hl_calls *calls, thread *t)
{
    unwind(calls, t, t->stack.start);
    hl_call_stack_clear(&t->stack);
    t->node = t->root;
}

/* At its start and after a gap, a thread is found in the function of its next branch. */
static bool start(hl_calls *calls, thread *t, const hl_batch *batch)
{
    if (t->stack.states.count && t->gaps == calls->counts.gaps)
        return true;
    end_all(calls, t);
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
    thread *t = switch_to(calls, batch->thread);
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
    return t->stack.out_of_memory ? hl_fail_memory(err) : HL_OK;
}

/* What it retired after its last branch goes to the function that it was in. */
static bool end_thread(hl_calls *calls, uint32_t number, uint64_t instructions)
{
    thread *t = switch_to(calls, number);
    step none = {0};
    if (!t || !turn_up(calls, t, &none, (hl_address_info){0}) ||
        (calls->with_sites && !spend_at_site(calls, t, &none, instructions - t->clock)))
        return false;
    spend(calls, t, instructions - t->clock);
    end_all(calls, t);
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
        hl_call_stack_free(&calls->threads.items[i].stack);
    hl_per_thread_free(&calls->threads);
    free(calls->runs.items);
    free(calls->steps.items);
    hl_trace_counts_free(&calls->counts);
    hl_call_tree_free(&calls->tree);
    free(calls);
}
