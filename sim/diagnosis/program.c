/*
 * Gathers a trace's loops first, as its phases need its length. Then one more reading serves both
 * the recursions and the phases.
 */
#include <stdlib.h>

#include "sim/diagnosis/gather.h"
#include "sim/diagnosis/phases.h"
#include "sim/paths/calls.h"

typedef hl_status batch_taker(void *taker, const hl_batch *batch, hl_error *err);

static hl_status read_all(const hl_fact_source *trace, hl_reader *reader, batch_taker *take,
                          void *taker, hl_error *err)
{
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(reader, &batch, err)) == HL_OK) {
        HL_TRY(take(taker, &batch, err));
        trace->progress(trace->context, hl_reader_progress(reader));
    }
    return status == HL_END ? HL_OK : status;
}

/* Uses the caller's loops, or else fills in `own`. */
static hl_status gather_loops(const hl_fact_source *trace, hl_loop_profile *own, const char *hash,
                              const char *setup, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_processes_open(&reader, trace->chosen, trace->program, &trace->window, err));
    const hl_loop_profile *loops = trace->loops ? trace->loops : own;
    hl_status status = trace->loops ? HL_OK
                                    : hl_loop_profile_read(own, reader, &trace->window,
                                                           trace->progress, trace->context, err);
    if (status == HL_OK)
        hl_facts_add_profile(trace->facts, &loops->counts, hash, setup, hl_reader_flaw(reader),
                             trace->chosen->count);
    for (size_t i = 0; status == HL_OK && i < loops->count; i++)
        hl_facts_add_loop(trace->facts, loops, &loops->list[i], trace->program_symbols);
    hl_reader_close(reader);
    return status;
}

static hl_status add_recursions(json_t *facts, const hl_call_tree *tree, uint64_t total,
                                hl_error *err)
{
    hl_call_total *sums = calloc(tree->functions.functions.count, sizeof *sums);
    if (!sums)
        return hl_fail_memory(err);
    for (size_t i = 0; i < tree->totals.count; i++) {
        const hl_call_total *each = &tree->totals.items[i];
        hl_call_total *sum = &sums[each->function];
        sum->function = each->function;
        sum->cost.calls += each->cost.calls;
        sum->cost.exclusive += each->cost.exclusive;
        sum->cost.inclusive += each->cost.inclusive;
        sum->recursive_calls += each->recursive_calls;
        sum->deepest = each->deepest > sum->deepest ? each->deepest : sum->deepest;
    }
    for (size_t i = 0; i < tree->functions.functions.count; i++)
        if (i != HL_NO_FUNCTION && sums[i].recursive_calls)
            hl_facts_add_recursion(facts, tree, &sums[i], total);
    free(sums);
    return HL_OK;
}

/* What one reading is for. Either part may be NULL. */
typedef struct followers {
    hl_calls *calls;
    hl_phases *phases;
    uint32_t thread; /* of the phases */
    uint64_t total;  /* instructions, of which their shares are */
} followers;

static hl_status add_to_followers(void *context, const hl_batch *batch, hl_error *err)
{
    const followers *f = context;
    if (f->calls)
        HL_TRY(hl_calls_add(f->calls, batch, err));
    return f->phases && batch->thread == f->thread ? hl_phases_add(f->phases, batch, err) : HL_OK;
}

/* Only of the busiest thread: the turns that threads take under Valgrind would look like phases. */
static hl_status start_phases(followers *f, const hl_trace_counts *counts, hl_error *err)
{
    uint64_t most = 0;
    for (uint32_t i = 0; i < counts->threads.count; i++) {
        if (counts->threads.items[i].insns > most) {
            most = counts->threads.items[i].insns;
            f->thread = hl_per_thread_owner(&counts->threads, i);
        }
    }
    f->total = counts->total.insns;
    return hl_phases_create(&f->phases, most, err);
}

static hl_status follow(const hl_fact_source *trace, hl_reader *reader, followers *f, hl_error *err)
{
    HL_TRY(read_all(trace, reader, add_to_followers, f, err));
    if (f->calls) {
        const hl_call_tree *tree;
        HL_TRY(hl_calls_finish(f->calls, reader, &trace->window, &tree, err));
        HL_TRY(add_recursions(trace->facts, tree, hl_calls_instructions(f->calls), err));
    }
    if (f->phases) {
        const hl_program_phase *list;
        size_t count;
        HL_TRY(hl_phases_finish(f->phases, &list, &count, err));
        hl_facts_add_phases(trace->facts, list, count, f->thread, f->total, trace->symbols);
    }
    return HL_OK;
}

static hl_status add_to_counts(void *counts, const hl_batch *batch, hl_error *err)
{
    return hl_trace_counts_add(counts, batch, err);
}

/* Likewise only of the busiest process, whose threads must first be counted by themselves. */
static hl_status gather_phases_of_one(const hl_fact_source *trace, hl_error *err)
{
    hl_reader *reader;
    hl_trace_counts counts = {0};
    followers f = {0};
    HL_TRY(hl_reader_open(&reader, trace->path, &trace->window, err));
    hl_status status = read_all(trace, reader, add_to_counts, &counts, err);
    if (status == HL_OK)
        status = hl_trace_counts_finish(&counts, reader, &trace->window, err);
    if (status == HL_OK)
        status = start_phases(&f, &counts, err);
    hl_reader_rewind(reader);
    if (status == HL_OK)
        status = follow(trace, reader, &f, err);
    hl_phases_free(f.phases);
    hl_trace_counts_free(&counts);
    hl_reader_close(reader);
    return status;
}

static hl_status gather_recursions_and_phases(const hl_fact_source *trace,
                                              const hl_trace_counts *counts, hl_error *err)
{
    bool is_one_process = trace->program->processes.count == 1;
    hl_reader *reader;
    followers f = {0};
    HL_TRY(hl_processes_open(&reader, trace->chosen, trace->program, &trace->window, err));
    hl_status status = trace->calls
                           ? add_recursions(trace->facts, trace->calls, counts->total.insns, err)
                           : hl_calls_create(&f.calls, trace->program_symbols, false, err);
    if (status == HL_OK && is_one_process)
        status = start_phases(&f, counts, err);
    if (status == HL_OK)
        status = follow(trace, reader, &f, err);
    hl_calls_free(f.calls);
    hl_phases_free(f.phases);
    hl_reader_close(reader);
    return status == HL_OK && !is_one_process ? gather_phases_of_one(trace, err) : status;
}

hl_status hl_gather_program(const hl_fact_source *trace, const char *hash, const char *setup,
                            hl_error *err)
{
    hl_loop_profile own;
    hl_status status = hl_loop_profile_start(&own, trace->program_symbols, HL_LOOP_FIGURES, err);
    if (status == HL_OK)
        status = gather_loops(trace, &own, hash, setup, err);
    if (status == HL_OK)
        status = gather_recursions_and_phases(
            trace, trace->loops ? &trace->loops->counts : &own.counts, err);
    if (status == HL_OK && trace->chosen->count > 1)
        hl_facts_set_shares(trace->facts, hl_processes_work(trace->chosen));
    hl_loop_profile_free(&own);
    return status;
}
