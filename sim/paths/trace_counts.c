/*
 * Counts only how often each run of branches is used. When the dictionary of runs changes, those
 * counts are multiplied by each run's branches of each kind.
 */
#include "sim/paths/trace_counts.h"

#include <stdlib.h>

struct hl_run_kinds {
    uint64_t uses;
    uint8_t kinds[HL_KIND_COUNT];
};

static void multiply_out(hl_trace_counts *counts)
{
    for (size_t i = 0; i < counts->runs.count; i++)
        for (size_t kind = 0; kind < HL_KIND_COUNT; kind++)
            counts->kinds[kind] += counts->runs.items[i].uses * counts->runs.items[i].kinds[kind];
    counts->runs.count = 0;
}

static bool follow_dictionary(hl_trace_counts *counts, const hl_batch *batch)
{
    if (counts->dictionary == batch->dictionary)
        return true;
    counts->dictionary = batch->dictionary;
    multiply_out(counts);
    if (!hl_array_extend(&counts->runs, batch->run_count))
        return false;
    for (size_t i = 0; i < batch->run_count; i++)
        for (size_t j = 0; j < batch->runs[i].count; j++)
            counts->runs.items[i].kinds[batch->runs[i].branches[j].kind]++;
    return true;
}

static bool add_to_thread(hl_trace_counts *counts, uint32_t thread, hl_position length)
{
    hl_position *sum = hl_per_thread_get(&counts->threads, thread);
    if (!sum)
        return false;
    *sum = hl_position_sum(*sum, length);
    counts->total = hl_position_sum(counts->total, length);
    return true;
}

hl_status hl_trace_counts_add(hl_trace_counts *counts, const hl_batch *batch, hl_error *err)
{
    if (!follow_dictionary(counts, batch))
        return hl_fail_memory(err);
    hl_position length = {0};
    for (size_t i = 0; i < batch->length; i++) {
        counts->runs.items[batch->order[i]].uses++;
        length = hl_position_after(length, &batch->runs[batch->order[i]]);
    }
    return hl_trace_counts_add_length(counts, batch, length, err);
}

hl_status hl_trace_counts_add_length(hl_trace_counts *counts, const hl_batch *batch,
                                     hl_position length, hl_error *err)
{
    if (!counts->threads.count)
        counts->first = batch->start;
    counts->gaps += batch->after_gap;
    /* The parts of a batch that was cut all have its start. */
    bool goes_on = batch->start.branches < counts->last.branches;
    counts->last = hl_position_sum(goes_on ? counts->last : batch->start, length);
    return add_to_thread(counts, batch->thread, length) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_trace_counts_finish(hl_trace_counts *counts, const hl_reader *reader,
                                 const hl_window *window, hl_error *err)
{
    multiply_out(counts);
    bool from_start = !window->skip && !window->origin.branches;
    bool has_batches = counts->threads.count;
    bool to_end = hl_reader_reaches_end(reader);
    const hl_meta *meta = hl_reader_meta(reader);
    for (size_t i = 0; i < meta->threads.count; i++) {
        hl_thread_end end = meta->threads.items[i];
        bool inside = (from_start || (has_batches && end.time > counts->first.branches)) &&
                      (to_end || end.time < counts->last.branches) &&
                      (!window->thread || window->thread == end.thread);
        if (inside && !add_to_thread(counts, end.thread, (hl_position){0, end.insns}))
            return hl_fail_memory(err);
    }
    return hl_per_thread_sort(&counts->threads) ? HL_OK : hl_fail_memory(err);
}

void hl_trace_counts_free(hl_trace_counts *counts)
{
    hl_per_thread_free(&counts->threads);
    free(counts->runs.items);
}
