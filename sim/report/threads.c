/* Describes a run of threads, its heap, and the parts that all answers about it are made of. */
#include "sim/report/threads.h"

#include "sim/report/field_table.h"

json_t *hl_json_seconds(const hl_thread_run *run, uint64_t time)
{
    return run->clock == HL_CLOCK_NANOSECONDS ? json_real((double)time / 1e9) : json_null();
}

// clang-format off
#define EXTENT(F) \
    F(start_seconds, SECONDS, CSV SQL, IF(extent.end, hl_json_seconds(run, extent.start))) \
    F(end_seconds,   SECONDS, CSV SQL, IF(extent.end, hl_json_seconds(run, extent.end)))
HL_FIELDS(hl_extent_fields, EXTENT, .name = "Extent");

#define PROCESS(F) \
    F(process, COUNT, CSV SQL, process->meta->origin.process) \
    F(rank,    COUNT, CSV SQL, IF(process->process->ranks, process->process->rank))
HL_FIELDS(hl_process_fields, PROCESS, .name = "Process");

#define THREAD(F) \
    F(process, GROUP(hl_process_fields), CSV SQL, hl_json_add_process(row, run, thread->process)) \
    F(thread,  COUNT, CSV SQL,               thread->id) \
    F(who,     TEXT,  CSV SQL SHOW(1, NULL), thread->label)
HL_FIELDS(hl_thread_fields, THREAD, .name = "Thread");

#define SITE(F) \
    F(function, TEXT,  NULLABLE CSV SQL SHOW(2, NULL), site->function) \
    F(module,   TEXT,  NULLABLE CSV SQL,               site->module) \
    F(file,     TEXT,  NULLABLE CSV SQL,               site->file) \
    F(line,     COUNT, CSV SQL,                        IF(site->line, site->line)) \
    F(where,    TEXT,  NULLABLE SHOW(1, NULL),         site->where)
HL_FIELDS(hl_site_fields, SITE, .name = "Site");
// clang-format on

void hl_json_add_extent(json_t *row, const hl_thread_run *run, hl_extent extent)
{
    HL_SET_FIELDS(row, EXTENT);
}

void hl_json_add_process(json_t *row, const hl_thread_run *run, uint32_t number)
{
    const hl_run_process *process = &run->processes.items[number];
    HL_SET_FIELDS(row, PROCESS);
}

void hl_json_add_thread(json_t *row, const hl_thread_run *run, uint32_t thread_row)
{
    const hl_thread *thread = &run->threads.items[thread_row];
    HL_SET_FIELDS(row, THREAD);
}

void hl_json_add_site(json_t *row, const hl_code_site *site)
{
    HL_SET_FIELDS(row, SITE);
}

json_t *hl_json_stack(hl_thread_run *run, uint32_t stack)
{
    hl_code_sites callers;
    hl_run_callers(run, stack, &callers);
    json_t *frames = json_array();
    for (size_t i = 0; i < callers.count; i++) {
        json_t *frame = json_object();
        hl_json_add_site(frame, callers.items[i]);
        json_array_append_new(frames, frame);
    }
    return frames;
}

json_t *hl_json_flatten(const json_t *rows, const char *key)
{
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_extend(all, json_object_get(json_array_get(rows, i), key));
    return all;
}

json_t *hl_json_thread_run(const hl_thread_run *run, const hl_selection *selection)
{
    json_t *unseen = json_array();
    for (uint32_t bit = 1; bit; bit <<= 1)
        if (run->blind_spots & bit)
            json_array_append_new(unseen, json_string(hl_blind_spot_text(bit)));
    json_t *result = json_pack("{so so ss sb}", "file", hl_json_text(run->path), "command",
                               hl_json_text(run->command), "clock",
                               run->clock == HL_CLOCK_NANOSECONDS ? "real" : "instructions",
                               "complete", !run->flaw);
    if (run->flaw)
        json_object_set_new(result, "incomplete_because", hl_json_text(run->flaw));
    json_object_set_new(result, "not_observable", unseen);
    json_object_set_new(result, "processes", hl_json_count(run->processes.count));
    json_object_set_new(result, "ranks", hl_json_count(run->ranks));
    json_object_set_new(result, "seconds",
                        hl_json_seconds(run, hl_selected_time(selection, 0, run->length)));
    hl_json_add_extent(result, run,
                       (hl_extent){selection->start, hl_least(selection->end, run->length)});
    return result;
}

static json_t *add_heap_total(json_t *row, const hl_heap_total *total)
{
    json_object_set_new(row, "allocations", hl_json_count(total->allocations));
    json_object_set_new(row, "bytes", hl_json_count(total->bytes));
    json_object_set_new(row, "peak_bytes", hl_json_count(total->peak));
    json_object_set_new(row, "live_bytes", hl_json_count(total->live));
    return row;
}

hl_status hl_json_add_heap(json_t *result, hl_thread_run *run, const hl_selection *selection,
                           size_t top, hl_error *err)
{
    hl_heap_summary summary;
    hl_status status = hl_sum_heap(&summary, run, selection, err);
    json_t *threads = json_array(), *sites = json_array();
    for (size_t i = 0; status == HL_OK && i < summary.threads.count; i++) {
        json_t *row = json_object();
        hl_json_add_thread(row, run, summary.threads.items[i].owner);
        json_array_append_new(threads, add_heap_total(row, &summary.threads.items[i]));
    }
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(summary.sites.count, top); i++) {
        json_t *row = json_object();
        hl_json_add_site(row, hl_run_site_numbered(run, summary.sites.items[i].owner));
        json_array_append_new(sites, add_heap_total(row, &summary.sites.items[i]));
    }
    json_t *heap = add_heap_total(json_object(), &summary.all);
    if (run->blind_spots & (HL_BLIND_PROGRAM | HL_BLIND_HEAP) && !summary.sites.count)
        for (void *at = json_object_iter(heap); at; at = json_object_iter_next(heap, at))
            json_object_iter_set_new(heap, at, json_null());
    json_object_set_new(heap, "threads", threads);
    json_object_set_new(heap, "distinct_sites", hl_json_count(summary.sites.count));
    json_object_set_new(heap, "sites", sites);
    json_object_set_new(result, "heap", heap);
    hl_heap_summary_free(&summary);
    return status;
}
