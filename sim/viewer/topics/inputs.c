/* The topic "inputs": what is being looked at, and with which detector. */
#include "sim/results/spelling.h"
#include "sim/viewer/topics.h"

static void describe_trace(json_t *object, const hl_viewer_input *input)
{
    const hl_origin *origin = &hl_reader_meta(input->reader)->origin;
    hl_position length = hl_reader_length(input->reader);
    json_t *command = json_array();
    for (const char *const *word = origin->command; word && *word; word++)
        json_array_append_new(command, hl_json_text(*word));
    json_object_set_new(object, "command", command);
    json_object_set_new(object, "branches", hl_json_count(length.branches));
    json_object_set_new(object, "instructions", hl_json_count(length.insns));
    json_object_set_new(object, "flaw", hl_json_text(hl_reader_flaw(input->reader)));
}

static hl_status answer(const hl_question *question, json_t **out, hl_error *err)
{
    (void)err;
    const hl_viewer *viewer = question->viewer;
    json_t *inputs = json_array();
    for (size_t i = 0; i < viewer->inputs.count; i++) {
        const hl_viewer_input *input = &viewer->inputs.items[i];
        json_t *object =
            json_pack("{so ss so}", "number", hl_json_count(i), "kind",
                      hl_input_kind_name(input->kind), "path", hl_json_text(input->path));
        if (input->kind == HL_INPUT_TRACE)
            describe_trace(object, input);
        json_array_append_new(inputs, object);
    }
    *out = json_pack("{ss ss so}", "version", HL_VERSION, "config",
                     hl_spelling_of(&viewer->config).text, "inputs", inputs);
    return HL_OK;
}

const hl_topic hl_inputs_topic = {.name = "inputs", .answer = answer};
