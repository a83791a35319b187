/* Only runs are counted while a dictionary lasts. Their branches' counts are multiplied out later.
 */
#include "models/loops/branch_set.h"

#include <stdlib.h>
#include <string.h>

typedef struct hl_run_branch {
    uint32_t branch, insns;
} run_branch;

typedef struct hl_counted_run {
    uint64_t uses;
    uint32_t first, length; /* in `members` */
    uint32_t last;          /* its last branch */
    int8_t deepens;         /* the call stack: by 1, 0 or -1 */
    bool is_measured;       /* the last branch needs no `insns_after`, or has it */
} counted_run;

typedef struct hl_counted_thread {
    uint32_t last; /* its latest branch, or HL_NONE */
    uint8_t depth;
    uint32_t calls[UINT8_MAX + 1]; /* by depth, as a ring: the pending ones, or HL_NONE */
} counted_thread;

static uint64_t target_of(const hl_branch *branch)
{
    return branch->kind == HL_NOT_TAKEN && !branch->next ? branch->pc + 1 : branch->next;
}

static hl_triple key_of(const hl_dictionary_version *version, const hl_batch *batch,
                        const hl_branch *branch)
{
    uint64_t next = target_of(branch);
    return (hl_triple){
        hl_location_of(branch->pc, hl_dictionary_version_layer(version, batch, branch->pc)),
        hl_location_of(next, hl_dictionary_version_layer(version, batch, next)), branch->kind};
}

/* `previous` is the branch before it in its run, or HL_NONE. */
static inline bool find_branch(const hl_branch_set *set, const hl_dictionary_version *version,
                               const hl_batch *batch, uint32_t previous, const hl_branch *branch,
                               uint32_t *number)
{
    if (previous != HL_NONE && !version->epoch) {
        *number = set->branches.items[previous].followers[branch->kind == HL_NOT_TAKEN];
        const hl_branch *guess = &set->branches.items[*number].branch;
        if (guess->pc == branch->pc && guess->next == target_of(branch) &&
            guess->kind == branch->kind)
            return true;
    }
    return hl_numbering_find(&set->numbers, key_of(version, batch, branch), number);
}

bool hl_branch_set_find(const hl_branch_set *set, const hl_dictionary_version *version,
                        const hl_batch *batch, const hl_run *run, uint32_t numbers[HL_MAX_RUN])
{
    for (uint32_t i = 0; i < run->count; i++)
        if (!find_branch(set, version, batch, i ? numbers[i - 1] : HL_NONE, &run->branches[i],
                         &numbers[i]))
            return false;
    return true;
}

static bool add_branch(hl_branch_set *set, const hl_batch *batch, const counted_thread *thread,
                       const hl_branch *branch, uint32_t *number)
{
    hl_triple key = key_of(&set->version, batch, branch);
    hl_executed_branch added = {
        .branch = {branch->pc, target_of(branch), branch->insns, branch->kind},
        .from = key.a,
        .to = key.b,
        .seen_at = batch->start.branches,
        .latest_call = thread->calls[(uint8_t)(thread->depth - 1)],
    };
    const hl_mapped_module *mapped =
        batch->modules ? hl_module_map_find(batch->modules, branch->pc, added.seen_at) : NULL;
    if (mapped) {
        added.module = added.from - (branch->pc - mapped->module.start);
        added.leaves_module =
            added.branch.next < mapped->module.start || added.branch.next >= mapped->module.end;
    }
    return hl_array_push(&set->branches, added) && hl_numbering_add(&set->numbers, key, number);
}

/* A trap cuts the stretch that it interrupts in two, so neither part tells its length. */
static bool measure(hl_branch_set *set, uint32_t number, const hl_branch *following)
{
    if (following->kind != HL_TRAP)
        set->branches.items[number].insns_after = following->insns;
    return following->kind != HL_TRAP;
}

static bool prepare(hl_branch_set *set, const hl_batch *batch, const counted_thread *thread,
                    const hl_run *run, counted_run *counted)
{
    *counted = (counted_run){.first = (uint32_t)set->members.count, .length = run->count};
    for (uint32_t i = 0; i < run->count; i++) {
        const hl_branch *branch = &run->branches[i];
        uint32_t previous = i ? counted->last : HL_NONE;
        if ((!find_branch(set, &set->version, batch, previous, branch, &counted->last) &&
             !add_branch(set, batch, thread, branch, &counted->last)) ||
            !hl_array_push(&set->members, (run_branch){counted->last, branch->insns}))
            return false;
        if (i) {
            measure(set, previous, branch);
            set->branches.items[previous].followers[branch->kind == HL_NOT_TAKEN] = counted->last;
        }
    }
    hl_kind kind = run->branches[run->count - 1].kind;
    counted->deepens = (int8_t)(hl_kind_stays_in_frame(kind) ? 0 : hl_kind_returns(kind) ? -1 : 1);
    counted->is_measured = kind == HL_TRAP_RET || set->branches.items[counted->last].insns_after;
    return true;
}

static void multiply_out(hl_branch_set *set)
{
    for (size_t i = 0; i < set->runs.count; i++) {
        const counted_run *run = &set->runs.items[i];
        for (uint32_t j = 0; j < run->length; j++) {
            run_branch member = set->members.items[run->first + j];
            hl_executed_branch *branch = &set->branches.items[member.branch];
            branch->count += run->uses;
            branch->followed += run->uses;
            branch->instructions += run->uses * member.insns;
        }
    }
    set->runs.count = set->members.count = 0;
}

static void end_threads(hl_branch_set *set)
{
    for (size_t i = 0; i < set->threads.count; i++)
        if (set->threads.items[i].last != HL_NONE)
            set->branches.items[set->threads.items[i].last].followed--;
    hl_per_thread_free(&set->threads);
}

static counted_thread *thread_of(hl_branch_set *set, const hl_batch *batch)
{
    if (batch->after_gap)
        end_threads(set);
    size_t known = set->threads.count;
    counted_thread *thread = hl_per_thread_get(&set->threads, batch->thread);
    if (thread && set->threads.count > known) {
        thread->last = HL_NONE;
        memset(thread->calls, UINT8_MAX, sizeof thread->calls);
    }
    return thread;
}

static inline void count(counted_thread *thread, counted_run *run, uint8_t *depth)
{
    run->uses++;
    thread->calls[*depth] = run->last;
    *depth = (uint8_t)(*depth + run->deepens);
}

/*
 * Stops at a run that is not yet prepared and measured. Nothing in the loop depends on the kind of
 * a run, so that the processor has nothing to guess.
 */
static const uint32_t *count_known(counted_run *runs, counted_thread *thread, const uint32_t *at,
                                   const uint32_t *end)
{
    uint8_t depth = thread->depth;
    for (; at < end && runs[*at].is_measured; at++)
        count(thread, &runs[*at], &depth);
    thread->depth = depth;
    return at;
}

bool hl_branch_set_add(hl_branch_set *set, const hl_batch *batch)
{
    if (hl_dictionary_version_follow(&set->version, batch))
        multiply_out(set);
    counted_thread *thread = thread_of(set, batch);
    if (!thread || !hl_array_extend(&set->runs, batch->run_count))
        return false;
    counted_run before = {.last = thread->last, .is_measured = thread->last == HL_NONE};
    counted_run *runs = set->runs.items, *previous = &before;
    for (const uint32_t *at = batch->order, *end = at + batch->length; at < end;) {
        counted_run *run = &runs[*at];
        if (!run->uses && !prepare(set, batch, thread, &batch->runs[*at], run))
            return false;
        if (!previous->is_measured)
            previous->is_measured = measure(set, previous->last, batch->runs[*at].branches);
        count(thread, run, &thread->depth);
        at = run->is_measured ? count_known(runs, thread, at + 1, end) : at + 1;
        previous = &runs[at[-1]];
    }
    if (thread->last == HL_NONE && batch->length) {
        run_branch first = set->members.items[runs[batch->order[0]].first];
        set->branches.items[first.branch].openings++;
        set->branches.items[first.branch].opening_insns += first.insns;
    }
    thread->last = previous->last;
    return true;
}

void hl_branch_set_finish(hl_branch_set *set)
{
    multiply_out(set);
    end_threads(set);
}

void hl_branch_set_free(hl_branch_set *set)
{
    free(set->branches.items);
    hl_numbering_free(&set->numbers);
    free(set->runs.items);
    free(set->members.items);
    hl_per_thread_free(&set->threads);
}
