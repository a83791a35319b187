/* The fields of a run, and the groups of fields that all results about threads share. */
#include "sim/report/threads.h"
#include "sim/report/thread_field_table.h"

// clang-format off
#define EXTENT(F) \
    F(start_seconds, TIME, CSV SQL, IF(extent.end, extent.start)) \
    F(end_seconds,   TIME, CSV SQL, IF(extent.end, extent.end))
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

#define RUN(F) \
    F(file,               TEXT,   JSON, run->path) \
    F(command,            TEXT,   SQL,  run->command) \
    F(clock, ONE_OF("real, instructions"), SQL, hl_run_is_timed(run) ? "real" : "instructions") \
    F(complete,           FLAG,   SQL,  !run->flaw) \
    F(incomplete_because, TEXT,   JSON, ONLY_IF(run->flaw, run->flaw)) \
    F(not_observable, ANY("string[]"), SQL, list_blind_spots(run->blind_spots)) \
    F(processes,          COUNT,  SQL,  run->processes.count) \
    F(ranks,              COUNT,  SQL,  run->ranks) \
    F(seconds,            TIME,   SQL,  hl_selected_time(selection, 0, run->length)) \
    F(range,              EXTENT, JSON, range)
HL_FIELDS(hl_thread_run_fields, RUN, .name = "ThreadRun");
// clang-format on

json_t *hl_json_seconds(const hl_thread_run *run, uint64_t time)
{
    return hl_run_is_timed(run) ? json_real((double)time / 1e9) : json_null();
}

void hl_json_add_extent(json_t *row, const hl_thread_run *run, hl_extent extent)
{
    HL_SET_FIELDS(row, EXTENT);
}

void hl_json_add_process(json_t *row, const hl_thread_run *run, uint32_t number)
{
    const hl_run_process *process = &run->processes.items[number];
    HL_SET_FIELDS(row, PROCESS);
}

void hl_json_add_thread(json_t *row, const hl_thread_run *run, uint32_t number)
{
    const hl_thread *thread = &run->threads.items[number];
    HL_SET_FIELDS(row, THREAD);
}

void hl_json_add_site(json_t *row, const hl_code_site *site)
{
    HL_SET_FIELDS(row, SITE);
}

static json_t *list_blind_spots(uint32_t spots)
{
    json_t *texts = json_array();
    for (uint32_t bit = 1; bit; bit <<= 1)
        if (spots & bit)
            json_array_append_new(texts, json_string(hl_blind_spot_text(bit)));
    return texts;
}

json_t *hl_json_thread_run(const hl_thread_run *run, const hl_selection *selection)
{
    hl_extent range = {selection->start, hl_least(selection->end, run->length)};
    json_t *result = json_object();
    HL_SET_FIELDS(result, RUN);
    return result;
}
