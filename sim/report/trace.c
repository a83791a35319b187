/* The fields of a trace, its threads and its modules. */
#include "sim/report/trace.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "sim/paths/process_tree.h"
#include "sim/report/field_table.h"
#include "sim/report/processes.h"
#include "traces/symbols/symbols.h"

// clang-format off
#define TRACE(F) \
    F(trace,              TEXT, NULLABLE CSV, path) \
    F(complete,           FLAG, CSV,  !flaw) \
    F(incomplete_because, TEXT, JSON, ONLY_IF(flaw, flaw))
HL_FIELDS(hl_trace_fields, TRACE, .name = "TraceResult", .csv = "*");

#define THREAD_COUNT(F) \
    F(thread,       COUNT, SHOW(1, NULL), hl_per_thread_owner(&counts->threads, i)) \
    F(instructions, COUNT, SHOW(2, NULL), counts->threads.items[i].insns) \
    F(branches,     COUNT, SHOW(3, NULL), counts->threads.items[i].branches)
HL_FIELDS(hl_thread_count_fields, THREAD_COUNT, .name = "ThreadCount");

#define MODULE(F) \
    F(path,         TEXT, SHOW(4, "module"), *module->path ? module->path : HL_GENERATED_CODE) \
    F(start,        ADDRESS, SHOW(2, NULL),          module->start) \
    F(end,          ADDRESS, JSON,                   module->end) \
    F(build_id,     ID, SHOW(3, "build id"), \
      IF(module->id.kind == HL_ID_BUILD, hex_of(&module->id))) \
    F(first_branch, COUNT,   SHOW(1, "from branch"), map->modules.items[i].times.items[0])
HL_FIELDS(hl_module_fields, MODULE, .name = "Module");

#define INFO(F) \
    F(trace,        GROUP(hl_trace_fields), CSV, \
      json_object_update_new(info, hl_json_trace(path, reader))) \
    F(command,      ANY("string[]"), JSON, list_words(origin->command)) \
    F(architecture, TEXT,    CSV,  IF(*origin->architecture, origin->architecture)) \
    F(source,       TEXT,    CSV,  origin->source) \
    F(ending,       TEXT,    JSON, IF(meta->ended, ending)) \
    F(bytes,        INTEGER, CSV,  file.st_size) \
    F(instructions, COUNT,   CSV,  counts->total.insns) \
    F(branches,     COUNT,   CSV,  counts->total.branches) \
    F(threads,      COUNT,   CSV,  json_array_size(threads)) \
    F(gaps,         COUNT,   CSV,  counts->gaps) \
    F(kinds,        ANY("Record<string, number>"), JSON, count_kinds(counts)) \
    F(per_thread,   LIST(hl_thread_count_fields), JSON, threads) \
    F(modules,      LIST(hl_module_fields), JSON, list_modules(&meta->modules))
HL_FIELDS(hl_trace_info_fields, INFO, .name = "TraceInfo", .csv = "*");

#define OF_INFO(key) json_incref(json_object_get(info, key))
#define PROCESS_INFO(F) \
    F(process,  GROUP(hl_process_brief_fields), SHOW(1, NULL), hl_json_add_brief_process(row, process)) \
    F(share,    SHARE, SHOW(2, NULL), hl_json_share(hl_json_count_at(info, "instructions"), total)) \
    F(parent,   TEXT,  SHOW(4, NULL), \
      IF(node->parent, json_string(hl_process_number(node->parent).text))) \
    F(started_by, ONE_OF("fork, exec"), JSON, IF(node->parent, node->by_exec ? "exec" : "fork")) \
    F(inclusive_instructions, COUNT, JSON, inclusive) \
    F(inclusive_share, SHARE, JSON,   hl_json_share(inclusive, total)) \
    F(branches, COUNT, JSON,          OF_INFO("branches")) \
    F(threads,  COUNT, SHOW(3, NULL), OF_INFO("threads")) \
    F(pid,      COUNT, SHOW(5, NULL), IF(process->process, process->process)) \
    F(trace,    TEXT,  JSON,          process->path) \
    F(command,  ANY("string[]"), JSON, OF_INFO("command")) \
    F(ending,   TEXT,  NULLABLE SHOW(6, NULL), OF_INFO("ending"))
HL_FIELDS(hl_process_info_fields, PROCESS_INFO, .name = "ProcessInfo");

#define PROGRAM_INFO(F) \
    F(program,      TEXT,  NULLABLE, hl_json_program(program->busiest)) \
    F(processes,    COUNT, JSON,     program->processes.count) \
    F(busiest,      TEXT,  JSON,     json_string(hl_process_number(program->busiest).text)) \
    F(instructions, COUNT, JSON,     instructions) \
    F(share,        SHARE, JSON,     hl_json_share(instructions, total))
HL_FIELDS(hl_program_info_fields, PROGRAM_INFO, .name = "ProgramInfo");
// clang-format on

json_t *hl_json_trace(const char *path, const hl_reader *reader)
{
    return hl_json_trace_with_flaw(path, reader ? hl_reader_flaw(reader) : NULL);
}

json_t *hl_json_trace_with_flaw(const char *path, const char *flaw)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, TRACE);
    return result;
}

static json_t *list_threads(const hl_trace_counts *counts)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < counts->threads.count; i++)
        HL_SET_FIELDS(hl_json_new_row(rows), THREAD_COUNT);
    return rows;
}

static json_t *hex_of(const hl_file_id *id)
{
    char digits[2 * HL_MAX_FILE_ID + 1] = "";
    for (size_t i = 0; i < id->size; i++)
        snprintf(digits + 2 * i, 3, "%02x", id->bytes[i]);
    return json_string(digits);
}

static json_t *list_modules(const hl_module_map *map)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < map->modules.count; i++) {
        const hl_module *module = &map->modules.items[i].module;
        HL_SET_FIELDS(hl_json_new_row(rows), MODULE);
    }
    return rows;
}

static json_t *list_words(const char *const *words)
{
    json_t *list = json_array();
    for (; *words; words++)
        json_array_append_new(list, hl_json_text(*words));
    return list;
}

static json_t *count_kinds(const hl_trace_counts *counts)
{
    json_t *kinds = json_object();
    for (hl_kind kind = 0; kind <= HL_TRAP_RET; kind++)
        json_object_set_new(kinds, hl_kind_name(kind), hl_json_count(counts->kinds[kind]));
    return kinds;
}

json_t *hl_json_trace_info(const char *path, const hl_reader *reader, const hl_trace_counts *counts)
{
    const hl_meta *meta = hl_reader_meta(reader);
    const hl_origin *origin = &meta->origin;
    char ending[128];
    hl_ending_describe(meta->ending, ending, sizeof ending);
    struct stat file = {0};
    stat(path, &file);
    json_t *info = json_object(), *threads = list_threads(counts);
    HL_SET_FIELDS(info, INFO);
    return info;
}

json_t *hl_json_trace_outline(const hl_run_file *process, const hl_reader *reader)
{
    const hl_meta *meta = hl_reader_meta(reader);
    char ending[128];
    hl_ending_describe(meta->ending, ending, sizeof ending);
    return json_pack("{so so so so}", "command", list_words(meta->origin.command), "ending",
                     hl_json_text(meta->ended ? ending : NULL), "instructions",
                     hl_json_count(process->insns), "branches",
                     hl_json_count(hl_reader_length(reader).branches));
}

/* Only one process by itself can have been read through a window, and then it is the total. */
static json_t *list_programs(const hl_processes *chosen, uint64_t total)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < chosen->programs.count; i++) {
        const hl_program *program = &chosen->programs.items[i];
        uint64_t instructions = chosen->count == 1 ? total : program->work;
        HL_SET_FIELDS(hl_json_new_row(rows), PROGRAM_INFO);
    }
    return rows;
}

static void mark_with_process(json_t *rows, const json_t *process)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_object_set(json_array_get(rows, i), "process", json_object_get(process, "process"));
        json_object_set(json_array_get(rows, i), "program", json_object_get(process, "program"));
    }
}

/* The command is the first process's, and the ending that of the last program that it became. */
json_t *hl_json_run_info(const char *path, const char *flaw, const hl_processes *chosen,
                         const json_t *infos)
{
    hl_process_node *tree = hl_process_tree(chosen);
    if (!tree)
        return NULL;
    json_t *sum = hl_json_sum(infos), *rows = json_array();
    uint64_t total = hl_json_count_at(sum, "instructions");
    const hl_run_file *first = chosen->items[0];
    for (size_t i = 0; i < chosen->count; i++) {
        const hl_run_file *process = chosen->items[i];
        const hl_process_node *node = &tree[i];
        json_t *info = json_array_get(infos, i), *row = hl_json_new_row(rows);
        uint64_t inclusive = hl_json_count_at(info, "instructions") + node->descendants_work;
        HL_SET_FIELDS(row, PROCESS_INFO);
        json_object_set(row, "instructions", json_object_get(info, "instructions"));
        mark_with_process(json_object_get(info, "per_thread"), row);
        mark_with_process(json_object_get(info, "modules"), row);
        if (process->process == first->process && process->place.rank == first->place.rank)
            json_object_set(sum, "ending", json_object_get(info, "ending"));
    }
    json_object_set(sum, "command", json_object_get(json_array_get(infos, 0), "command"));
    json_object_update_new(sum, hl_json_trace_with_flaw(path, flaw));
    hl_json_add_processes(sum, chosen);
    json_object_set_new(sum, "processes", rows);
    json_object_set_new(sum, "programs", list_programs(chosen, total));
    free(tree);
    return sum;
}
