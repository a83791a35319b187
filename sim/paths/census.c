/* Counts each run's uses, and multiplies out when the dictionary changes. */
#include "sim/paths/census.h"

#include <stdlib.h>

struct hl_run_kinds {
    uint64_t uses;
    uint8_t kinds[HL_KIND_COUNT];
};

static void multiply_out(hl_census *census)
{
    for (size_t i = 0; i < census->runs.count; i++)
        for (size_t kind = 0; kind < HL_KIND_COUNT; kind++)
            census->kinds[kind] += census->runs.items[i].uses * census->runs.items[i].kinds[kind];
    census->runs.count = 0;
}

static bool follow_dictionary(hl_census *census, const hl_batch *batch)
{
    if (census->dictionary == batch->dictionary)
        return true;
    if (!census->dictionary)
        census->first = batch->start;
    census->dictionary = batch->dictionary;
    multiply_out(census);
    if (!hl_array_extend(&census->runs, batch->run_count))
        return false;
    for (size_t i = 0; i < batch->run_count; i++)
        for (size_t j = 0; j < batch->runs[i].count; j++)
            census->runs.items[i].kinds[batch->runs[i].branches[j].kind]++;
    return true;
}

static bool credit(hl_census *census, uint32_t thread, hl_position length)
{
    if (!hl_array_extend(&census->threads, (size_t)thread + 1))
        return false;
    hl_thread_count *count = &census->threads.items[thread];
    *count = (hl_thread_count){hl_position_sum(count->length, length), true};
    census->total = hl_position_sum(census->total, length);
    return true;
}

hl_status hl_census_add(hl_census *census, const hl_batch *batch, hl_error *err)
{
    if (!follow_dictionary(census, batch))
        return hl_fail_memory(err);
    hl_position length = {0};
    for (size_t i = 0; i < batch->length; i++) {
        census->runs.items[batch->order[i]].uses++;
        length = hl_position_after(length, &batch->runs[batch->order[i]]);
    }
    census->gaps += batch->after_gap;
    census->last = hl_position_sum(batch->start, length);
    return credit(census, batch->thread, length) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_census_finish(hl_census *census, const hl_reader *reader, const hl_window *window,
                           hl_error *err)
{
    multiply_out(census);
    bool from_start = !window->skip && !window->origin.branches;
    bool to_end = hl_reader_reaches_end(reader);
    const hl_meta *meta = hl_reader_meta(reader);
    for (size_t i = 0; i < meta->threads.count; i++) {
        hl_thread_end end = meta->threads.items[i];
        bool inside = (from_start || (census->dictionary && end.time > census->first.branches)) &&
                      (to_end || end.time < census->last.branches) &&
                      (!window->thread || window->thread == end.thread);
        if (inside && !credit(census, end.thread, (hl_position){0, end.insns}))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

void hl_census_free(hl_census *census)
{
    free(census->threads.items);
    free(census->runs.items);
}
