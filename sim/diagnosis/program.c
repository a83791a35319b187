/* Gathers a trace's loops, its recursions, and last its phases, for which its length must be known.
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

static hl_status add_to_phases(void *phases, const hl_batch *batch, hl_error *err)
{
    return hl_phases_add(phases, batch, err);
}

static hl_status gather_loops(const hl_fact_source *trace, hl_loop_profile *loops, const char *hash,
                              const char *setup, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_processes_open(&reader, trace->chosen, trace->program, &trace->window, err));
    hl_status status =
        hl_loop_profile_read(loops, reader, &trace->window, trace->progress, trace->context, err);
    if (status == HL_OK)
        hl_facts_add_profile(trace->facts, &loops->counts, hash, setup, hl_reader_flaw(reader));
    for (size_t i = 0; status == HL_OK && i < loops->count; i++)
        hl_facts_add_loop(trace->facts, loops, &loops->list[i], trace->program_symbols);
    hl_reader_close(reader);
    return status;
}

static hl_status add_to_calls(void *calls, const hl_batch *batch, hl_error *err)
{
    return hl_calls_add(calls, batch, err);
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

static hl_status gather_recursions(const hl_fact_source *trace, hl_error *err)
{
    hl_reader *reader;
    hl_calls *calls;
    const hl_call_tree *tree;
    HL_TRY(hl_processes_open(&reader, trace->chosen, trace->program, &trace->window, err));
    hl_status status = hl_calls_create(&calls, trace->program_symbols, false, err);
    if (status == HL_OK)
        status = read_all(trace, reader, add_to_calls, calls, err);
    if (status == HL_OK)
        status = hl_calls_finish(calls, reader, &trace->window, &tree, err);
    if (status == HL_OK)
        status = add_recursions(trace->facts, tree, hl_calls_instructions(calls), err);
    hl_calls_free(calls);
    hl_reader_close(reader);
    return status;
}

/* Only of the busiest thread: the turns that threads take under Valgrind would look like phases. */
static hl_status gather_phases(const hl_fact_source *trace, const hl_trace_counts *counts,
                               hl_error *err)
{
    hl_window busiest = trace->window;
    uint64_t most = 0;
    for (uint32_t i = 0; i < counts->threads.count; i++) {
        if (counts->threads.items[i].insns > most) {
            most = counts->threads.items[i].insns;
            busiest.thread = hl_per_thread_owner(&counts->threads, i);
        }
    }
    hl_reader *reader;
    hl_phases *phases;
    const hl_program_phase *list;
    size_t count;
    HL_TRY(hl_reader_open(&reader, trace->path, &busiest, err));
    hl_status status = hl_phases_create(&phases, most, err);
    if (status == HL_OK)
        status = read_all(trace, reader, add_to_phases, phases, err);
    if (status == HL_OK)
        status = hl_phases_finish(phases, &list, &count, err);
    if (status == HL_OK)
        hl_facts_add_phases(trace->facts, list, count, busiest.thread, counts->total.insns,
                            trace->symbols);
    hl_phases_free(phases);
    hl_reader_close(reader);
    return status;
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
    HL_TRY(hl_reader_open(&reader, trace->path, NULL, err));
    hl_status status = read_all(trace, reader, add_to_counts, &counts, err);
    if (status == HL_OK)
        status = hl_trace_counts_finish(&counts, reader, &trace->window, err);
    if (status == HL_OK)
        status = gather_phases(trace, &counts, err);
    hl_trace_counts_free(&counts);
    hl_reader_close(reader);
    return status;
}

hl_status hl_gather_program(const hl_fact_source *trace, const char *hash, const char *setup,
                            hl_error *err)
{
    hl_loop_profile loops;
    hl_status status = hl_loop_profile_start(&loops, trace->program_symbols, HL_LOOP_FIGURES, err);
    if (status == HL_OK)
        status = gather_loops(trace, &loops, hash, setup, err);
    if (status == HL_OK)
        status = gather_recursions(trace, err);
    if (status == HL_OK)
        status = trace->program->processes.count > 1 ? gather_phases_of_one(trace, err)
                                                     : gather_phases(trace, &loops.counts, err);
    if (status == HL_OK && trace->chosen->count > 1)
        hl_facts_set_shares(trace->facts, hl_processes_work(trace->chosen));
    hl_loop_profile_free(&loops);
    return status;
}
