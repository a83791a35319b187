/* The endpoint "processes": what `info` says of a run's processes, without reading any of them. */
#include "sim/report/processes.h"
#include "sim/report/field_table.h"
#include "sim/report/trace.h"
#include "sim/viewer/report_part.h"

// clang-format off
#define PROCESS(F) \
    F(process, GROUP(hl_process_info_fields), JSON, BY_CALLER) \
    F(threads, COUNT, JSON, NOT_IN_JSON)
static HL_FIELDS(process_fields, PROCESS, .name = "ShownProcess");

#define OF_INFO(key) json_incref(json_object_get(info, key))
#define PROCESSES(F) \
    F(instructions, COUNT, JSON, OF_INFO("instructions")) \
    F(branches,     COUNT, JSON, OF_INFO("branches")) \
    F(ending,       TEXT,  NULLABLE, OF_INFO("ending")) \
    F(command,      ANY("string[]"), JSON, OF_INFO("command")) \
    F(processes,    LIST(process_fields), JSON, OF_INFO("processes")) \
    F(programs,     LIST(hl_program_info_fields), JSON, OF_INFO("programs"))
static HL_FIELDS(processes_fields, PROCESSES, .name = "RunProcesses");
// clang-format on

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    const hl_shown_run *run = request->input->run;
    if (!run)
        return hl_misuse(err, "%s is shown as one process", request->input->path);
    json_t *info = hl_json_run_info(run->chosen->run->path, NULL, run->chosen, run->outlines);
    if (!info)
        return hl_fail_memory(err);
    HL_SET_FIELDS(*out = json_object(), PROCESSES);
    json_decref(info);
    return HL_OK;
}

static hl_status embed(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    if (!input->run || input->run->input != input->number)
        return HL_OK;
    size_t held = 0, all = input->run->chosen->count;
    for (size_t i = 0; i < part->viewer->inputs.count; i++)
        held += part->viewer->inputs.items[i].run == input->run;
    if (held < all)
        hl_report_part_note(part, "Only the heaviest %s of its %s can be opened.",
                            hl_grouped(held).text, hl_counted(all, "process").text);
    return hl_embed(part, NULL, err);
}

/* It weighs more than most, since its one answer is of no use in part. */
const hl_endpoint hl_processes_endpoint = {
    .name = "processes", .kinds = HL_INPUT_TRACE, .answer = answer, .embed = embed, .weight = 4};
