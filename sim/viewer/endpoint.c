/* Reads a request's parameters, and runs its endpoint. */
#include "sim/viewer/endpoint.h"

#include <string.h>

#include "common/text.h"
#include "sim/report/short_names.h"
#include "sim/viewer/run_inputs.h"

const char *hl_api_request_text(const hl_api_request *request, const char *name)
{
    const char *text = json_string_value(json_object_get(request->parameters, name));
    return text && *text ? text : NULL;
}

hl_status hl_api_request_number(const hl_api_request *request, const char *name, uint64_t *value,
                                hl_error *err)
{
    const char *text = hl_api_request_text(request, name);
    if (!text)
        return HL_OK;
    bool is_hex = strncmp(text, "0x", 2) == 0;
    if (!hl_text_digits(is_hex ? text + 2 : text, is_hex ? 16 : 10, value))
        return hl_misuse(err, "%s: '%s' is not a whole number", name, text);
    return HL_OK;
}

static hl_status find_input(hl_api_request *request, const hl_endpoint *endpoint, hl_error *err)
{
    uint64_t number = 0;
    HL_TRY(hl_api_request_number(request, "input", &number, err));
    if (number >= request->viewer->inputs.count)
        return hl_misuse(err, "there is no such input");
    request->input = &request->viewer->inputs.items[number];
    if (!(request->input->kind & endpoint->kinds))
        return hl_misuse(err, "%s has no %s", request->input->path, endpoint->name);
    return hl_viewer_use(request->viewer, request->input, err);
}

/* A command is a list of words, or those joined by spaces. */
static void keep_program_alone(json_t *command)
{
    while (json_array_size(command) > 1)
        json_array_remove(command, json_array_size(command) - 1);
    const char *text = json_string_value(command), *space = text ? strchr(text, ' ') : NULL;
    if (space)
        json_string_setn(command, text, (size_t)(space - text));
}

/* By the key's name, so that no endpoint can forget it. */
static void hide_arguments(json_t *value) /* NOLINT(misc-no-recursion) */
{
    keep_program_alone(json_object_get(value, "command"));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        hide_arguments(json_object_iter_value(at));
    for (size_t i = 0; i < json_array_size(value); i++)
        hide_arguments(json_array_get(value, i));
}

json_t *hl_answer_as_shown(json_t *answer, const hl_viewer *viewer)
{
    if (viewer->hides_arguments)
        hide_arguments(answer);
    hl_json_shorten_names(answer);
    return answer;
}

hl_status hl_endpoint_ask(const hl_endpoint *endpoint, hl_viewer *viewer, const json_t *parameters,
                          json_t **answer, hl_error *err)
{
    hl_api_request request = {.viewer = viewer, .parameters = parameters};
    *answer = NULL;
    if (endpoint->kinds)
        HL_TRY(find_input(&request, endpoint, err));
    hl_status status = endpoint->answer(&request, answer, err);
    if (status == HL_OK && !*answer)
        return hl_fail(err, "%s: the answer could not be put as JSON", endpoint->name);
    if (status != HL_OK) {
        json_decref(*answer);
        *answer = NULL;
    }
    hl_answer_as_shown(*answer, viewer);
    return status;
}

char *hl_answer_text(const json_t *answer)
{
    return json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}
