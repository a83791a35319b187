/*
 * models/frames/call_stack.h says which frame a return resumes. The state of one of its frames is
 * the functions that are active in it: the one that was called, and then its tail calls. A call to
 * a stub has none until the stub jumps on.
 */
#include "sim/paths/calls.h"

#include <stdlib.h>

#include "common/hot.h"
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
    uint64_t pc;    /* of the branch that made it */
    uint64_t start; /* in instructions of all threads */
    uint32_t node, total;
    origin origin;
} activation;

typedef struct thread {
    hl_call_stack stack; /* its states are activations */
    uint32_t root, node; /* `node` is the newest activation's, or else the root */
    uint64_t clock;      /* instructions retired */
    uint64_t others;     /* those of other threads, before its latest batch */
    uint64_t gaps;       /* as counted when it last ran */
    bool binding;        /* it has jumped from stub to stub, as only lazy binding does */
} thread;

/* A link of the tree, with what it is found by and what it leads to. */
typedef struct known_link {
    uint64_t pc;
    uint32_t from, function; /* `from` is the node plus one; 0 if nothing is known */
    uint32_t link, node, total;
} known_link;

/* A branch of a run, and what it led to when it last ran. */
typedef struct step {
    uint64_t instructions; /* since the step before */
    hl_branch branch;
    uint32_t source, target; /* in address_info; `target` only if it moves */
    bool moves;              /* it may change the stack */
    uint32_t site;           /* plus one */
    known_link latest;
} step;

/* Unless sites are wanted, only the branches that move become steps. */
typedef struct prepared_run {
    uint32_t first, end; /* of its steps */
    uint32_t branches;   /* 0 until it is prepared */
    uint64_t rest;       /* instructions after the last step */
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
    uint64_t gaps;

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

static bool find_link(hl_calls *calls, uint32_t from, uint64_t pc, uint32_t function,
                      known_link *found)
{
    hl_call_tree *tree = &calls->tree;
    uint32_t link;
    if (!hl_call_tree_link(tree, from, pc, function, calls->time, &link))
        return false;
    uint32_t node = tree->links.items[link].to;
    *found = (known_link){pc, from + 1, function, link, node, tree->nodes.items[node].total};
    return true;
}

/* Only a function's outermost call is timed, as it holds all the others. */
static HL_HOT activation begin(hl_call_tree *tree, thread *t, const known_link *by, origin how,
                               bool is_call)
{
    t->node = by->node;
    tree->links.items[by->link].calls += is_call;
    hl_call_total *total = &tree->totals.items[by->total];
    if (total->depth++) {
        total->cost.recursive = true;
        total->recursive_calls += is_call;
        total->deepest = total->depth > total->deepest ? total->depth : total->deepest;
    } else {
        total->since = t->clock;
        total->link = by->link;
    }
    return (activation){by->pc, t->clock + t->others, by->node, by->total, how};
}

static void tell_watcher(const hl_calls *calls, const thread *t, const activation *ended)
{
    const hl_call_node *node = &calls->tree.nodes.items[ended->node];
    hl_call_span call = {ended->start, t->clock + t->others, node->thread, node->function};
    if (call.end - call.start >= *calls->least)
        calls->watcher(calls->context, &call);
}

static HL_HOT void end(hl_calls *calls, const thread *t, const activation *ended)
{
    hl_call_tree *tree = &calls->tree;
    if (calls->watcher)
        tell_watcher(calls, t, ended);
    hl_call_total *total = &tree->totals.items[ended->total];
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
        known_link link;
        t->stack.out_of_memory |=
            !find_link(calls, t->node, each->pc, function_of(calls, each->node), &link);
        if (t->stack.out_of_memory)
            return;
        *each = begin(&calls->tree, t, &link, each->origin, false);
    }
}

/* Ends the running frame's activations from this offset on. */
static HL_HOT void end_from(hl_calls *calls, thread *t, size_t offset)
{
    for (size_t past = t->stack.states.count; past > offset; past -= sizeof(activation)) {
        t->stack.states.count = past - sizeof(activation);
        end(calls, t, activation_at(t, past - sizeof(activation)));
    }
}

static void unwind(hl_calls *calls, thread *t, size_t offset)
{
    end_from(calls, t, offset);
    update_node(t);
}

static bool resume(hl_calls *calls, thread *t, hl_resumption wanted)
{
    unwind(calls, t, t->stack.start);
    bool found = hl_call_stack_resume(&t->stack, wanted);
    update_node(t);
    return found;
}

static HL_HOT bool enter(hl_calls *calls, thread *t, step *by, const hl_address_info *to,
                         origin how)
{
    hl_call_stack *stack = &t->stack;
    bool from_stub = how >= JUMPED && !newest_in_frame(t) && stack->frames.count;
    uint64_t pc = from_stub ? stack->frames.items[stack->frames.count - 1].pc : by->branch.pc;
    known_link *link = &by->latest;
    bool is_as_before =
        link->from == t->node + 1 && link->pc == pc && link->function == to->function;
    if ((!is_as_before && !find_link(calls, t->node, pc, to->function, link)) ||
        !hl_array_reserve(&stack->states, sizeof(activation)))
        return false;
    activation *added = activation_at(t, stack->states.count);
    stack->states.count += sizeof *added;
    *added = begin(&calls->tree, t, link, how, how != FOUND && (how != JUMPED || to->is_entry));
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
    bool is_nameless = in.function == HL_NO_FUNCTION || in.is_stub;
    if (is_nameless ? t->stack.states.count : !in.is_entry && unwind_to(calls, t, in.function, 0))
        return true;
    in.function = is_nameless ? HL_NO_FUNCTION : in.function;
    return enter(calls, t, by, &in, FOUND);
}

static HL_HOT bool take_jump(hl_calls *calls, thread *t, step *jump, const hl_address_info *to)
{
    if (to->is_stub) {
        t->binding |= calls->tree.functions.address_info.items[jump->source].is_stub;
        return true;
    }
    bool binding = t->binding;
    t->binding = false;
    if (to->function == HL_NO_FUNCTION)
        return true;
    if (newest_in_frame(t) && newest_in_frame(t)->origin == RESOLVER)
        unwind(calls, t, t->stack.states.count - sizeof(activation));
    /* Into the middle of a function, it is a longjmp or a catch; to its start, a tail call. */
    size_t least = to->is_entry ? t->stack.start : 0;
    if (t->stack.states.count == least || !unwind_to(calls, t, to->function, least))
        return enter(calls, t, jump, to, binding ? RESOLVER : JUMPED);
    if (to->is_entry && !to->is_guess) {
        /* Tail calls that go round in a circle take no stack, in the program or here. */
        hl_call_cost *cost = &calls->tree.nodes.items[t->node].cost;
        cost->calls++;
        cost->recursive = true;
    }
    return true;
}

static HL_HOT bool take_return(hl_calls *calls, thread *t, step *ret, hl_address_info *to,
                               hl_suspension by)
{
    hl_call_stack *stack = &t->stack;
    hl_resumption wanted = hl_resumption_at(ret->branch.next, by);
    if (hl_call_stack_expects(stack, wanted)) {
        end_from(calls, t, stack->start);
        hl_call_stack_resume(stack, wanted);
        update_node(t);
    } else if (by == HL_BY_CALL && newest_in_frame(t) &&
               activation_at(t, stack->start)->origin == TRAPPED &&
               !hl_call_stack_holds(stack, wanted)) {
        unwind(calls, t, stack->start + sizeof(activation)); /* the way out is the handler's too */
        return true;
    } else if (!resume(calls, t, wanted)) {
        return turn_up(calls, t, ret, *to);
    }
    if (to->function == HL_NO_FUNCTION) /* so that a longjmp to here will be understood */
        to->function = function_of(calls, t->node);
    return true;
}

static HL_HOT bool take_call(hl_calls *calls, thread *t, step *call, const hl_address_info *to,
                             hl_suspension by)
{
    return hl_call_stack_suspend(&t->stack, call->branch.pc, by) &&
           (to->is_stub || enter(calls, t, call, to, by == HL_BY_TRAP ? TRAPPED : CALLED));
}

static HL_HOT bool move(hl_calls *calls, thread *t, step *by)
{
    hl_address_info *to = &calls->tree.functions.address_info.items[by->target];
    hl_kind kind = by->branch.kind;
    if (kind == HL_RET)
        return take_return(calls, t, by, to, HL_BY_CALL);
    if (kind == HL_CALL || kind == HL_ICALL)
        return take_call(calls, t, by, to, HL_BY_CALL);
    if (hl_kind_stays_in_frame(kind))
        return take_jump(calls, t, by, to);
    return kind == HL_TRAP ? take_call(calls, t, by, to, HL_BY_TRAP)
                           : take_return(calls, t, by, to, HL_BY_TRAP);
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
    *prepared = (prepared_run){.first = (uint32_t)calls->steps.count, .branches = run->count};
    for (uint32_t i = 0; i < run->count; i++) {
        prepared->rest += run->branches[i].insns;
        step made = {prepared->rest, .branch = run->branches[i]};
        if (!prepare_step(calls, batch, &made))
            return false;
        if (!made.moves && !calls->with_sites)
            continue;
        if (!hl_array_push(&calls->steps, made))
            return false;
        prepared->rest = 0;
    }
    prepared->end = (uint32_t)calls->steps.count;
    return true;
}

/* Sets *branches to how many the batch has. */
static HL_HOT bool take_runs(hl_calls *calls, thread *t, const hl_batch *batch, bool with_sites,
                             uint64_t *branches)
{
    uint64_t unspent = 0, taken = 0;
    for (const uint32_t *at = batch->order, *past = at + batch->length; at < past; at++) {
        prepared_run *run = &calls->runs.items[*at];
        if (!run->branches && !prepare(calls, batch, &batch->runs[*at], run))
            return false;
        for (uint32_t i = run->first; i < run->end; i++, unspent = 0) {
            step *each = &calls->steps.items[i];
            spend(calls, t, unspent + each->instructions);
            if ((with_sites && !spend_at_site(calls, t, each, each->instructions)) ||
                ((!with_sites || each->moves) && !move(calls, t, each)))
                return false;
        }
        unspent += run->rest;
        taken += run->branches;
    }
    spend(calls, t, unspent);
    *branches = taken;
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
    if (t->stack.states.count && t->gaps == calls->gaps)
        return true;
    end_all(calls, t);
    t->gaps = calls->gaps;
    step first = {.branch = batch->runs[batch->order[0]].branches[0]};
    return locate(calls, batch, first.branch.pc, false, &first.source) &&
           turn_up(calls, t, &first, calls->tree.functions.address_info.items[first.source]);
}

hl_status hl_calls_add(hl_calls *calls, const hl_batch *batch, hl_error *err)
{
    if (hl_dictionary_version_follow(&calls->version, batch))
        calls->runs.count = calls->steps.count = 0;
    calls->time = batch->start.branches;
    calls->gaps += batch->after_gap;
    thread *t = switch_to(calls, batch->thread);
    if (!t || !hl_array_extend(&calls->runs, batch->run_count))
        return hl_fail_memory(err);
    t->others = batch->start.insns - t->clock;
    uint64_t clock = t->clock, branches;
    if ((batch->length && !start(calls, t, batch)) ||
        !(calls->with_sites ? take_runs(calls, t, batch, true, &branches)
                            : take_runs(calls, t, batch, false, &branches)) ||
        t->stack.out_of_memory)
        return hl_fail_memory(err);
    return hl_trace_counts_add_length(&calls->counts, batch,
                                      (hl_position){branches, t->clock - clock}, err);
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
