/* The endpoint "inputs": what is being looked at, and with which detector. */
#include <inttypes.h>

#include "models/config/line.h"
#include "models/config/preset.h"
#include "sim/report/field_table.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/sides.h"

// clang-format off
/* `paths` has all the files that were given for it: the event files of one run are one input.
 * After those, `process` and `options` are what a command needs to read it in the same way. */
#define INPUT(F) \
    F(number,       COUNT, JSON,     input->number) \
    F(kind,         ONE_OF("trace, events, database, dump"), JSON, hl_input_kind_name(input->kind)) \
    F(path,         TEXT,  JSON,     input->path) \
    F(paths,        ANY("string[]"), JSON, words_of(input->paths.items)) \
    F(options,      ANY("string[]"), JSON, options_of(&input->own_binaries, &input->dump_options)) \
    F(process,      TEXT,  JSON,     ONLY_IF(*input->process.text, hl_json_text(input->process.text))) \
    F(run,          COUNT, JSON,     ONLY_IF(input->run, input->run->input)) \
    F(program,      TEXT,  JSON,     ONLY_IF(input->run, hl_process_program(input->file))) \
    F(flaw,         TEXT,  NULLABLE, hl_viewer_input_flaw(input)) \
    F(command,      ANY("string[]"), JSON, ONLY_IF(meta, words_of(meta->origin.command))) \
    F(branches,     COUNT, JSON,     ONLY_IF(input->kind == HL_INPUT_TRACE, input->length.branches)) \
    F(instructions, COUNT, JSON,     ONLY_IF(input->kind == HL_INPUT_TRACE, input->length.insns))
static HL_FIELDS(input_fields, INPUT, .name = "Input");

/* The same for all the processes of a run together. `processes` includes any that a report lacks. */
#define RUN(F) \
    F(input,     COUNT, JSON,     run->input) \
    F(path,      TEXT,  JSON,     run->chosen->run->path) \
    F(options,   ANY("string[]"), JSON, options_of(&run->own_binaries, &(hl_dump_options){0})) \
    F(process,   TEXT,  JSON,     ONLY_IF(viewer->process, viewer->process)) \
    F(flaw,      TEXT,  NULLABLE, run->chosen->flaw) \
    F(processes, COUNT, JSON,     run->chosen->count)
static HL_FIELDS(run_fields, RUN, .name = "ShownRun");

/* With `config` and `source_folder`, `files` and `options` make `view` open all this again.
 * `config` has the keys that differ from the default detector's, and may be empty.
 * `compared` names the two sides to compare at first; it is empty if there are no two. */
#define SESSION(F) \
    F(version,       TEXT, JSON, HL_VERSION) \
    F(config,        TEXT, JSON, hl_json_text(hl_config_line_diff(&usual, &viewer->config).text)) \
    F(source_folder, TEXT, JSON, ONLY_IF(viewer->source_folder, viewer->source_folder)) \
    F(files,         ANY("string[]"), JSON, words_of(viewer->named)) \
    F(options,       ANY("string[]"), JSON, options_of_all(viewer)) \
    F(inputs,        LIST(input_fields), JSON, inputs) \
    F(runs,          LIST(run_fields), JSON, runs) \
    F(compared,      ANY("string[]"), JSON, suggest_sides(viewer))
static HL_FIELDS(session_fields, SESSION, .name = "Session");
// clang-format on

static json_t *words_of(const char *const *words)
{
    json_t *list = json_array();
    for (; words && *words; words++)
        json_array_append_new(list, hl_json_text(*words));
    return list;
}

static void add_option(json_t *words, const char *name, const char *value)
{
    if (!value)
        return;
    json_array_append_new(words, json_string(name));
    json_array_append_new(words, hl_json_text(value));
}

/* A command refuses a --binary that is of no use to it. */
static json_t *options_of(const hl_binaries *binaries, const hl_dump_options *dump)
{
    json_t *list = json_array();
    for (size_t i = 0; binaries && i < binaries->count; i++)
        if (binaries->items[i].is_used)
            add_option(list, "--binary", binaries->items[i].path);
    for (const char *const *file = dump->programs; file && *file; file++)
        add_option(list, "--elf", *file);
    add_option(list, "--records", dump->records);
    if (dump->number)
        json_array_append_new(list, json_sprintf("--dump=%" PRIu64, dump->number));
    return list;
}

static json_t *options_of_all(const hl_viewer *viewer)
{
    const hl_viewer_input *inputs = viewer->inputs.items;
    const hl_dump_options *dump = &(hl_dump_options){0};
    for (size_t i = 0; i < viewer->inputs.count; i++)
        if (inputs[i].dump)
            dump = &inputs[i].dump_options;
    json_t *list = options_of(viewer->inputs.count ? inputs->binaries : NULL, dump);
    add_option(list, "--process", viewer->process);
    return list;
}

static json_t *suggest_sides(const hl_viewer *viewer)
{
    hl_side sides[HL_SIDES];
    if (!hl_sides_suggest(sides, viewer))
        return json_array();
    return json_pack("[ss]", hl_side_name(sides[HL_BEFORE]).text,
                     hl_side_name(sides[HL_AFTER]).text);
}

/* The commands of a run's processes are left to the endpoint "processes". */
static const hl_meta *meta_of(const hl_viewer_input *input)
{
    if (input->events)
        return hl_event_reader_meta(input->events);
    return input->reader && !input->run ? hl_reader_meta(input->reader) : NULL;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    const hl_viewer *viewer = request->viewer;
    hl_config usual;
    HL_TRY(hl_config_preset(&usual, "default", err));
    json_t *inputs = json_array(), *runs = json_array();
    for (size_t i = 0; i < viewer->inputs.count; i++) {
        const hl_viewer_input *input = &viewer->inputs.items[i];
        const hl_meta *meta = meta_of(input);
        HL_SET_FIELDS(hl_json_new_row(inputs), INPUT);
    }
    for (size_t i = 0; i < viewer->runs.count; i++) {
        const hl_shown_run *run = viewer->runs.items[i];
        HL_SET_FIELDS(hl_json_new_row(runs), RUN);
    }
    HL_SET_FIELDS(*out = json_object(), SESSION);
    return HL_OK;
}

const hl_endpoint hl_inputs_endpoint = {.name = "inputs", .answer = answer};
