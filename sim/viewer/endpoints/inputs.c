/* The endpoint "inputs": what is being looked at, and with which detector. */
#include <inttypes.h>

#include "models/config/line.h"
#include "sim/report/field_table.h"
#include "sim/viewer/endpoint.h"

// clang-format off
/* `paths` has all the files that were given for it: the event files of one run are one input.
 * `options` are the words that a command needs to open it in the same way. */
#define INPUT(F) \
    F(number,       COUNT, JSON,     input->number) \
    F(kind,         ONE_OF("trace, events, database, dump"), JSON, hl_input_kind_name(input->kind)) \
    F(path,         TEXT,  JSON,     input->path) \
    F(paths,        ANY("string[]"), JSON, words_of(input->paths.items)) \
    F(options,      ANY("string[]"), JSON, options_of(&input->dump_options)) \
    F(process,      TEXT,  JSON,     ONLY_IF(*input->process.text, hl_json_text(input->process.text))) \
    F(flaw,         TEXT,  NULLABLE, hl_viewer_input_flaw(input)) \
    F(command,      ANY("string[]"), JSON, ONLY_IF(meta, words_of(meta->origin.command))) \
    F(branches,     COUNT, JSON,     ONLY_IF(trace, hl_reader_length(trace).branches)) \
    F(instructions, COUNT, JSON,     ONLY_IF(trace, hl_reader_length(trace).insns))
static HL_FIELDS(input_fields, INPUT, .name = "Input");

#define SESSION(F) \
    F(version, TEXT, JSON, HL_VERSION) \
    F(config,  TEXT, JSON, hl_json_text(hl_config_line_of(&viewer->config).text)) \
    F(inputs,  LIST(input_fields), JSON, inputs)
static HL_FIELDS(session_fields, SESSION, .name = "Session");
// clang-format on

static json_t *words_of(const char *const *words)
{
    json_t *list = json_array();
    for (; words && *words; words++)
        json_array_append_new(list, hl_json_text(*words));
    return list;
}

static json_t *options_of(const hl_dump_options *dump)
{
    json_t *list = json_array();
    for (const char *const *file = dump->programs; file && *file; file++) {
        json_array_append_new(list, json_string("--elf"));
        json_array_append_new(list, hl_json_text(*file));
    }
    if (dump->records) {
        json_array_append_new(list, json_string("--records"));
        json_array_append_new(list, hl_json_text(dump->records));
    }
    if (dump->number)
        json_array_append_new(list, json_sprintf("--dump=%" PRIu64, dump->number));
    return list;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    (void)err;
    const hl_viewer *viewer = request->viewer;
    json_t *inputs = json_array();
    for (size_t i = 0; i < viewer->inputs.count; i++) {
        const hl_viewer_input *input = &viewer->inputs.items[i];
        const hl_reader *trace = input->reader;
        const hl_meta *meta = trace           ? hl_reader_meta(trace)
                              : input->events ? hl_event_reader_meta(input->events)
                                              : NULL;
        HL_SET_FIELDS(hl_json_new_row(inputs), INPUT);
    }
    HL_SET_FIELDS(*out = json_object(), SESSION);
    return HL_OK;
}

const hl_endpoint hl_inputs_endpoint = {.name = "inputs", .answer = answer};
