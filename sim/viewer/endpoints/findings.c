/* The endpoint "findings": what `diagnose` finds in one input, with the source of each place. */
#include <sys/stat.h>

#include "models/config/line.h"
#include "sim/diagnosis/diagnose.h"
#include "sim/diagnosis/findings.h"
#include "sim/report/excerpts.h"
#include "sim/report/field_table.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/endpoints/accuracy.h"
#include "sim/viewer/resumable.h"
#include "sim/viewer/sources.h"
#include "sim/viewer/stored_facts.h"
#include "sim/viewer/timeline/overview.h"

enum {
    MOST_FINDINGS = 200 /* of each rule, since the page filters by rule */
};

static const double SIMULATION = 0.7; /* roughly its share of the work on a trace */

// clang-format off
/* Of the rule's row, the page needs only the module, and a line of source that was stored.
 * `detector` is set if the finding is of another than the viewer shows. */
#define FINDING(F) \
    F(finding,       GROUP(hl_finding_fields), JSON, BY_CALLER) \
    F(values,        TEXT,  JSON,     NOT_IN_JSON) \
    F(module,        TEXT,  NULLABLE, json_string_value(json_object_get(values, "module"))) \
    F(source,        TEXT,  NULLABLE, json_string_value(json_object_get(values, "source"))) \
    F(detector,      TEXT,  NULLABLE, other_detector(values, request->input->config)) \
    F(subject_input, COUNT, NULLABLE, input_of_subject(finding, request)) \
    F(stored,        OBJECT(hl_stored_facts_fields), JSON, \
      IF(request->input->kind == HL_INPUT_DATABASE, stored_facts(row, request)))
static HL_FIELDS(finding_fields, FINDING, .name = "ShownFinding");

#define FINDINGS(F) \
    F(diagnosis,     GROUP(hl_diagnosis_fields), JSON, BY_CALLER) \
    F(findings,      LIST(finding_fields), JSON, rows) \
    F(finding_count, COUNT, JSON, json_array_size(all)) \
    F(sources,       ANY(HL_EXCERPTS_TYPE), JSON, BY_CALLER)
static HL_FIELDS(findings_fields, FINDINGS, .name = "FindingsAnswer");
// clang-format on

typedef struct diagnosing {
    hl_viewer_input *input;
    hl_resumable *turns;
} diagnosing;

static void take_progress(void *context, const char *input, double done)
{
    (void)input;
    hl_resumable_progress(((diagnosing *)context)->turns, done);
}

/* A server's simulation has ended by now. A report's may still run on other threads. */
static hl_status lend_detector_facts(void *context, json_t **facts, hl_error *err)
{
    double done;
    return hl_detector_facts_of(&(hl_api_request){.input = ((diagnosing *)context)->input}, facts,
                                &done, err);
}

/* These cannot be made in turns, so only a report, which needs them anyway, shares them. */
static hl_status share_loops_and_calls(hl_diagnosis_request *request, hl_viewer_input *input,
                                       hl_error *err)
{
    const hl_overview *overview;
    HL_TRY(hl_overview_of(input, &overview, err));
    request->calls = overview->call_tree;
    return hl_whole_loops_with_figures(input, &request->loops, err);
}

static hl_status diagnose(void **out, hl_viewer_input *input, hl_resumable *turns,
                          bool hides_arguments, hl_error *err)
{
    json_t *result;
    hl_diagnosis_request request = {.inputs = input->paths.items,
                                    .hides_arguments = hides_arguments,
                                    .binaries = input->binaries,
                                    .dumps = input->dump_options,
                                    .symbols = input->symbols,
                                    .progress = take_progress,
                                    .context = &(diagnosing){input, turns}};
    if (input->kind == HL_INPUT_TRACE)
        request.detector_facts = lend_detector_facts;
    if (input->kind == HL_INPUT_TRACE && input->is_reported)
        HL_TRY(share_loops_and_calls(&request, input, err));
    HL_TRY(hl_diagnose(&result, &request, err));
    *out = result;
    return HL_OK;
}

static hl_status diagnose_whole(void **out, hl_viewer_input *input, hl_resumable *turns,
                                hl_error *err)
{
    return diagnose(out, input, turns, false, err);
}

static hl_status diagnose_without_arguments(void **out, hl_viewer_input *input, hl_resumable *turns,
                                            hl_error *err)
{
    return diagnose(out, input, turns, true, err);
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

static json_t *other_detector(const json_t *values, const hl_config *shown)
{
    const char *line = json_string_value(json_object_get(values, "config"));
    hl_config config;
    hl_error unknown_key;
    if (!line)
        return json_null();
    if (hl_config_line_parse(&config, line, &unknown_key) != HL_OK)
        return hl_json_text(line);
    return *hl_config_line_diff(shown, &config).text ? hl_json_text(line) : json_null();
}

static json_t *stored_facts(const json_t *row, const hl_api_request *request)
{
    const json_t *open = json_object_get(row, "subject_input");
    hl_viewer_input *trace =
        json_is_integer(open) ? &request->viewer->inputs.items[json_integer_value(open)] : NULL;
    return hl_json_stored_facts(&request->input->db,
                                json_string_value(json_object_get(row, "subject")), trace);
}

static json_t *describe(json_t *finding, const hl_api_request *request)
{
    const json_t *values = json_object_get(finding, "values");
    json_t *row = json_copy(finding);
    json_object_del(row, "values");
    HL_SET_FIELDS(row, FINDING);
    return row;
}

static json_t *list_findings(const json_t *all, const hl_api_request *request)
{
    json_t *rows = json_array(), *counts = json_object();
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *finding = json_array_get(all, i);
        const char *rule = json_string_value(json_object_get(finding, "rule"));
        json_int_t count = json_integer_value(json_object_get(counts, rule));
        json_object_set_new(counts, rule, json_integer(count + 1));
        if (count < MOST_FINDINGS)
            json_array_append_new(rows, describe(finding, request));
    }
    json_decref(counts);
    return rows;
}

/* Leaves *result NULL until all is done. */
static hl_status take_turn(const hl_api_request *request, void **result, double *done,
                           hl_error *err)
{
    static const hl_resumable_kind whole = {HL_RESUMABLE_CACHE, diagnose_whole, free_result},
                                   without_arguments = {HL_RESUMABLE_CACHE,
                                                        diagnose_without_arguments, free_result};
    double before = 0;
    if (request->input->kind == HL_INPUT_TRACE && !request->input->is_reported) {
        json_t *facts;
        HL_TRY(hl_detector_facts_of(request, &facts, done, err));
        before = SIMULATION;
        *done *= SIMULATION;
        if (!facts)
            return HL_OK;
    }
    HL_TRY(hl_resumable_run(request->viewer->hides_arguments ? &without_arguments : &whole, request,
                            result, done, err));
    *done = before + (1 - before) * *done;
    return HL_OK;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    void *result = NULL;
    double done;
    HL_TRY(take_turn(request, &result, &done, err));
    if (!result) {
        *out = json_pack("{sf}", "progress", done);
        return HL_OK;
    }
    const json_t *all = json_object_get(result, "findings");
    json_t *rows = list_findings(all, request);
    HL_SET_FIELDS(*out = json_copy(result), FINDINGS);
    return hl_viewer_add_sources(*out, rows, request, err);
}

const hl_endpoint hl_findings_endpoint = {
    .name = "findings",
    .kinds = HL_INPUT_TRACE | HL_INPUT_EVENTS | HL_INPUT_DATABASE | HL_INPUT_DUMP,
    .answer = answer,
    .is_concurrent = true,
};
