/*
 * Keeps every call until there are too many; then doubles the least length that is kept, and drops
 * the calls below it. A caller lasts at least as long as its callees, so what remains is still a
 * tree, with exact times. With room for 3, calls of 1, 1, 3 and 8 instructions leave those of 3
 * and 8.
 */
#include "sim/report/export/call_timeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/paths/calls.h"
#include "traces/format/per_thread.h"

#define SUSPENDED UINT32_MAX /* in place of a function: other threads ran */

struct hl_call_log {
    hl_calls *calls;
    hl_symbols *symbols;
    HL_ARRAY(hl_call_span) kept;      /* in the order in which they ended */
    uint64_t min_length;              /* shorter calls are dropped */
    HL_PER_THREAD(uint64_t) last_ran; /* the end of its latest batch, or 0 */
    uint64_t start, end;              /* of all batches */
    bool out_of_memory;
};

static void drop_shortest(hl_call_log *log)
{
    size_t count = 0;
    log->min_length = log->min_length >> 63 ? UINT64_MAX : 2 * log->min_length;
    for (size_t i = 0; i < log->kept.count; i++)
        if (log->kept.items[i].end - log->kept.items[i].start >= log->min_length)
            log->kept.items[count++] = log->kept.items[i];
    log->kept.count = count;
}

static void keep(void *context, const hl_call_span *call)
{
    hl_call_log *log = context;
    log->out_of_memory |= !hl_array_push(&log->kept, *call);
    while (log->kept.count > HL_MAX_TIMELINE_CALLS && log->min_length < UINT64_MAX)
        drop_shortest(log);
}

hl_status hl_call_log_create(hl_call_log **out, hl_symbols *symbols, hl_error *err)
{
    hl_call_log *log = *out = calloc(1, sizeof *log);
    if (!log)
        return hl_fail_memory(err);
    log->symbols = symbols;
    log->min_length = 1;
    HL_TRY(hl_calls_create(&log->calls, symbols, false, err));
    hl_calls_watch(log->calls, keep, log, &log->min_length);
    return HL_OK;
}

hl_status hl_call_log_add(hl_call_log *log, const hl_batch *batch, hl_error *err)
{
    uint64_t *last = hl_per_thread_get(&log->last_ran, batch->thread), now = batch->start.insns;
    if (!last)
        return hl_fail_memory(err);
    if (*last && now > *last && now - *last >= log->min_length)
        keep(log, &(hl_call_span){*last, now, batch->thread, SUSPENDED});
    if (!log->end)
        log->start = now;
    for (size_t i = 0; i < batch->length; i++)
        now += batch->runs[batch->order[i]].insns;
    log->end = *last = now;
    return hl_calls_add(log->calls, batch, err);
}

static uint32_t name_function(hl_timeline *timeline, hl_symbols *symbols,
                              const hl_function_info *callee)
{
    uint32_t name = hl_timeline_intern(timeline, callee->label, HL_ROLE_FUNCTION);
    hl_source_line source = hl_symbols_source(symbols, callee->entry, callee->seen_at);
    uint32_t file = hl_timeline_intern(timeline, source.file, HL_ROLE_TEXT);
    if (file && !timeline->strings.items[name].file) {
        timeline->strings.items[name].file = file;
        timeline->strings.items[name].line = source.line;
    }
    return name;
}

typedef HL_PER_THREAD(size_t) lane_numbers;

/* `names` is by function, and 0 for one that has no string yet. */
static bool add_spans(const hl_call_log *log, const hl_call_tree *tree, lane_numbers *lanes,
                      uint32_t *names, hl_timeline *timeline)
{
    for (uint32_t i = 0; i < log->kept.count; i++) {
        hl_call_span call = log->kept.items[i];
        bool is_call = call.function != SUSPENDED;
        if (is_call && !names[call.function])
            names[call.function] = name_function(timeline, log->symbols,
                                                 &tree->functions.functions.items[call.function]);
        uint32_t name = is_call ? names[call.function]
                                : hl_timeline_intern(timeline, "[other threads]", HL_ROLE_STATE);
        const size_t *lane = hl_per_thread_get(lanes, call.thread);
        if (!lane || !hl_array_push(&timeline->lanes.items[*lane].spans,
                                    (hl_timeline_span){call.start, call.end, name, .serial = i}))
            return false;
    }
    return true;
}

static bool add_lanes(const hl_call_tree *tree, lane_numbers *lanes, hl_timeline *timeline)
{
    for (size_t i = 0; i < tree->nodes.count; i++)
        if (!hl_per_thread_get(lanes, tree->nodes.items[i].thread))
            return false;
    if (!hl_per_thread_sort(lanes))
        return false;
    for (size_t i = 0; i < lanes->count; i++) {
        lanes->items[i] = timeline->lanes.count;
        uint32_t name = hl_timeline_intern_format(timeline, HL_ROLE_TEXT, "thread %u",
                                                  hl_per_thread_owner(lanes, i));
        if (!hl_array_push(&timeline->lanes, (hl_timeline_lane){.name = name}))
            return false;
    }
    return true;
}

static bool fill_lanes(const hl_call_log *log, const hl_call_tree *tree, hl_timeline *timeline)
{
    lane_numbers lanes = {0};
    uint32_t *names = calloc(tree->functions.functions.count, sizeof *names);
    bool filled =
        names && add_lanes(tree, &lanes, timeline) && add_spans(log, tree, &lanes, names, timeline);
    hl_per_thread_free(&lanes);
    free(names);
    return filled;
}

static void add_notes(const hl_call_log *log, const hl_reader *reader, hl_timeline *timeline)
{
    char least[64];
    snprintf(least, sizeof least, "calls of under %" PRIu64 " instructions", log->min_length);
    hl_timeline_note(timeline, "Clock", "a nanosecond stands for an instruction");
    if (log->min_length > 1)
        hl_timeline_note(timeline, "Left out", least);
    if (hl_reader_flaw(reader))
        hl_timeline_note(timeline, "Incomplete", hl_reader_flaw(reader));
}

hl_status hl_call_log_finish(hl_call_log *log, const hl_reader *reader, const hl_window *window,
                             hl_timeline *timeline, hl_error *err)
{
    const hl_call_tree *tree;
    HL_TRY(hl_calls_finish(log->calls, reader, window, &tree, err));
    const char *program = hl_program_name(hl_reader_meta(reader), "program");
    hl_timeline_process process = {
        .name = hl_timeline_intern(timeline, program, HL_ROLE_TEXT),
        .host = hl_timeline_intern(timeline, "machine", HL_ROLE_TEXT),
    };
    if (log->out_of_memory || !hl_array_push(&timeline->processes, process) ||
        !fill_lanes(log, tree, timeline))
        return hl_fail_memory(err);
    add_notes(log, reader, timeline);
    return hl_timeline_finish(timeline, err);
}

void hl_call_log_range(const hl_call_log *log, uint64_t *start, uint64_t *end)
{
    *start = log->start;
    *end = log->end;
}

void hl_call_log_free(hl_call_log *log)
{
    if (!log)
        return;
    hl_calls_free(log->calls);
    free(log->kept.items);
    hl_per_thread_free(&log->last_ran);
    free(log);
}
