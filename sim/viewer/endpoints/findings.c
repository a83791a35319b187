/* The endpoint "findings": what `diagnose` finds in one input, with the source of each place. */
#include <sys/stat.h>

#include "sim/diagnosis/diagnose.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/endpoints/accuracy.h"
#include "sim/viewer/sources.h"

enum {
    MOST_FINDINGS = 200
};

static hl_status diagnose(void **out, hl_viewer_input *input, hl_error *err)
{
    json_t *result;
    hl_diagnosis_request request = {.inputs = input->paths.items, .symbols = input->symbols};
    if (input->kind == HL_INPUT_TRACE)
        HL_TRY(hl_detector_facts_of(input, &request.detector_facts, err));
    HL_TRY(hl_diagnose(&result, &request, err));
    *out = result;
    return HL_OK;
}

static void free_result(void *result)
{
    json_decref(result);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat one, other;
    return a && stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* A database's finding is about another file, which may be open too. */
static json_t *input_of_subject(const json_t *finding, const hl_api_request *request)
{
    if (request->input->kind != HL_INPUT_DATABASE)
        return hl_json_count(request->input->number);
    const char *subject = json_string_value(json_object_get(finding, "subject"));
    for (size_t i = 0; i < request->viewer->inputs.count; i++)
        if (is_same_file(subject, request->viewer->inputs.items[i].path))
            return hl_json_count(i);
    return json_null();
}

/* Of the rule's row, the page needs only the module, and a line of source that was stored. */
static json_t *describe(json_t *finding, const hl_api_request *request)
{
    const json_t *values = json_object_get(finding, "values");
    json_t *row = json_copy(finding);
    json_object_del(row, "values");
    json_object_set_new(row, "module",
                        hl_json_text(json_string_value(json_object_get(values, "module"))));
    json_object_set_new(row, "source",
                        hl_json_text(json_string_value(json_object_get(values, "source"))));
    json_object_set_new(row, "subject_input", input_of_subject(finding, request));
    return row;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_cache_kind kind = {diagnose, free_result};
    void *result;
    HL_TRY(hl_viewer_input_cached(request->input, &kind, &result, err));
    const json_t *all = json_object_get(result, "findings");
    json_t *described = json_copy(result), *rows = json_array();
    for (size_t i = 0; i < json_array_size(all) && i < MOST_FINDINGS; i++)
        json_array_append_new(rows, describe(json_array_get(all, i), request));
    json_object_set_new(described, "findings", rows);
    json_object_set_new(described, "finding_count", hl_json_count(json_array_size(all)));
    hl_status status = hl_viewer_add_sources(described, rows, request, err);
    if (status == HL_OK)
        *out = json_incref(described);
    json_decref(described);
    return status;
}

const hl_endpoint hl_findings_endpoint = {
    .name = "findings",
    .kinds = HL_INPUT_TRACE | HL_INPUT_EVENTS | HL_INPUT_DATABASE,
    .answer = answer,
};
