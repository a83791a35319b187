/* The endpoint "findings": what `diagnose` finds in one input, with the source of each place. */
#include <sys/stat.h>

#include "sim/diagnosis/diagnose.h"
#include "sim/diagnosis/findings.h"
#include "sim/report/excerpts.h"
#include "sim/report/field_table.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/endpoints/accuracy.h"
#include "sim/viewer/sources.h"

enum {
    MOST_FINDINGS = 200
};

// clang-format off
/* Of the rule's row, the page needs only the module, and a line of source that was stored. */
#define FINDING(F) \
    F(finding,       GROUP(hl_finding_fields), JSON, BY_CALLER) \
    F(values,        TEXT,  JSON,     NOT_IN_JSON) \
    F(module,        TEXT,  NULLABLE, json_string_value(json_object_get(values, "module"))) \
    F(source,        TEXT,  NULLABLE, json_string_value(json_object_get(values, "source"))) \
    F(subject_input, COUNT, NULLABLE, input_of_subject(finding, request))
static HL_FIELDS(finding_fields, FINDING, .name = "ShownFinding");

#define FINDINGS(F) \
    F(diagnosis,     GROUP(hl_diagnosis_fields), JSON, BY_CALLER) \
    F(findings,      LIST(finding_fields), JSON, rows) \
    F(finding_count, COUNT, JSON, json_array_size(all)) \
    F(sources,       ANY(HL_EXCERPTS_TYPE), JSON, BY_CALLER)
static HL_FIELDS(findings_fields, FINDINGS, .name = "FindingsAnswer");
// clang-format on

static hl_status diagnose(void **out, hl_viewer_input *input, bool hides_arguments, hl_error *err)
{
    json_t *result;
    hl_diagnosis_request request = {.inputs = input->paths.items,
                                    .hides_arguments = hides_arguments,
                                    .binaries = input->binaries,
                                    .dumps = input->dump_options,
                                    .symbols = input->symbols};
    if (input->kind == HL_INPUT_TRACE)
        HL_TRY(hl_detector_facts_of(input, &request.detector_facts, err));
    HL_TRY(hl_diagnose(&result, &request, err));
    *out = result;
    return HL_OK;
}

static hl_status diagnose_whole(void **out, hl_viewer_input *input, hl_error *err)
{
    return diagnose(out, input, false, err);
}

static hl_status diagnose_without_arguments(void **out, hl_viewer_input *input, hl_error *err)
{
    return diagnose(out, input, true, err);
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

static json_t *describe(json_t *finding, const hl_api_request *request)
{
    const json_t *values = json_object_get(finding, "values");
    json_t *row = json_copy(finding);
    json_object_del(row, "values");
    HL_SET_FIELDS(row, FINDING);
    return row;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_cache_kind whole = {diagnose_whole, free_result},
                               without_arguments = {diagnose_without_arguments, free_result};
    const hl_cache_kind *kind = request->viewer->hides_arguments ? &without_arguments : &whole;
    void *result;
    HL_TRY(hl_viewer_input_cached(request->input, kind, &result, err));
    const json_t *all = json_object_get(result, "findings");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(all) && i < MOST_FINDINGS; i++)
        json_array_append_new(rows, describe(json_array_get(all, i), request));
    HL_SET_FIELDS(*out = json_copy(result), FINDINGS);
    return hl_viewer_add_sources(*out, rows, request, err);
}

const hl_endpoint hl_findings_endpoint = {
    .name = "findings",
    .kinds = HL_INPUT_TRACE | HL_INPUT_EVENTS | HL_INPUT_DATABASE | HL_INPUT_DUMP,
    .answer = answer,
};
