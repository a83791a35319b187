/* The endpoint "inputs": what is being looked at, and with which detector. */
#include "models/config/line.h"
#include "sim/viewer/endpoint.h"

static json_t *words_of(const char *const *words)
{
    json_t *list = json_array();
    for (; words && *words; words++)
        json_array_append_new(list, hl_json_text(*words));
    return list;
}

static json_t *describe(const hl_viewer_input *input)
{
    json_t *object =
        json_pack("{so ss so so so}", "number", hl_json_count(input->number), "kind",
                  hl_input_kind_name(input->kind), "path", hl_json_text(input->path), "paths",
                  words_of(input->paths.items), "flaw", hl_json_text(hl_viewer_input_flaw(input)));
    const hl_meta *meta = input->reader   ? hl_reader_meta(input->reader)
                          : input->events ? hl_event_reader_meta(input->events)
                                          : NULL;
    if (meta)
        json_object_set_new(object, "command", words_of(meta->origin.command));
    if (input->reader) {
        hl_position length = hl_reader_length(input->reader);
        json_object_set_new(object, "branches", hl_json_count(length.branches));
        json_object_set_new(object, "instructions", hl_json_count(length.insns));
    }
    return object;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    (void)err;
    const hl_viewer *viewer = request->viewer;
    json_t *inputs = json_array();
    for (size_t i = 0; i < viewer->inputs.count; i++)
        json_array_append_new(inputs, describe(&viewer->inputs.items[i]));
    *out = json_pack("{ss ss so}", "version", HL_VERSION, "config",
                     hl_config_line_of(&viewer->config).text, "inputs", inputs);
    return HL_OK;
}

const hl_endpoint hl_inputs_endpoint = {.name = "inputs", .answer = answer};
