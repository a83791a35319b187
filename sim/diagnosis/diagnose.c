/*
 * Each input is judged in a private database of its own: a blank one that takes its facts, or a
 * copy of the one given. All tables exist in each, so any rule can run on any input.
 */
#include "sim/diagnosis/diagnose.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/input_kind.h"
#include "common/text.h"
#include "sim/diagnosis/findings.h"
#include "sim/diagnosis/gather.h"
#include "sim/diagnosis/notes.h"
#include "sim/report/field_table.h"
#include "sim/report/race_tables.h"
#include "sim/report/thread_tables.h"
#include "sim/study/trace_file.h"
#include "sim/threads/load.h"

// clang-format off
#define DIAGNOSIS(F) \
    F(complete, FLAG, JSON, true) \
    F(notes,    LIST(hl_note_fields), JSON, json_array()) \
    F(findings, LIST(hl_finding_fields), JSON, json_array())
HL_FIELDS(hl_diagnosis_fields, DIAGNOSIS, .name = "Diagnosis");
// clang-format on

typedef struct diagnosis {
    const hl_diagnosis_request *request;
    hl_rules rules;
    hl_database kept; /* zeroed unless the request names one */
    char *setup;      /* spells the window; empty for none */
    json_t *result;
    json_t *seen; /* an object whose keys tell the traces and runs that have been judged */

    /* Of the present input. */
    const char *input;
    hl_database db;
} diagnosis;

static void show_progress(void *context, double fraction)
{
    const diagnosis *d = context;
    if (d->request->progress)
        d->request->progress(d->request->context, d->input, fraction);
}

static bool is_new(diagnosis *d, const char *key)
{
    return !json_object_get(d->seen, key) && json_object_set_new(d->seen, key, json_true()) == 0;
}

static void note_missing_names(diagnosis *d, const hl_symbols *symbols)
{
    const char *warning;
    for (size_t i = 0; (warning = hl_symbols_warning(symbols, i)); i++)
        hl_notes_add_text(d->result, d->input,
                          hl_text_format("No names or lines for %s.", warning));
}

static hl_status gather_and_store(diagnosis *d, const hl_fact_source *trace,
                                  const hl_trace_file *file, hl_error *err)
{
    const char *setup = d->setup + strspn(d->setup, ",");
    HL_TRY(hl_gather_program(trace, file->hash, *setup ? setup : NULL, err));
    if (d->request->detector_facts)
        json_object_update(trace->facts, d->request->detector_facts);
    else if (d->request->config)
        HL_TRY(hl_gather_detector(trace, d->request->config, NULL, err));
    note_missing_names(d, trace->symbols);
    HL_TRY(hl_facts_store(&d->db, trace->facts, file->path, err));
    return d->kept.sql ? hl_facts_store(&d->kept, trace->facts, file->path, err) : HL_OK;
}

static hl_status gather_branches(diagnosis *d, const hl_trace_file *file, hl_error *err)
{
    hl_fact_source trace = {d->input, .progress = show_progress, .context = d};
    HL_TRY(
        hl_setup_window(&d->request->window, d->input, d->request->binaries, &trace.window, err));
    hl_reader *reader; /* holds the modules that the symbols name */
    HL_TRY(hl_reader_open(&reader, d->input, NULL, err));
    hl_symbols *own = NULL;
    hl_status status = hl_symbols_create(&own, &hl_reader_meta(reader)->modules, err);
    if (own)
        hl_symbols_offer(own, d->request->binaries);
    trace.symbols = d->request->symbols ? d->request->symbols : own;
    trace.facts = json_object();
    if (status == HL_OK)
        status = gather_and_store(d, &trace, file, err);
    json_decref(trace.facts);
    hl_symbols_free(own);
    hl_reader_close(reader);
    return status;
}

/* HL_END if it was given before. */
static hl_status gather_trace(diagnosis *d, hl_error *err)
{
    hl_trace_file file;
    hl_status status = hl_trace_file_identify(&file, d->input, err);
    if (status == HL_OK)
        status = is_new(d, file.hash) ? gather_branches(d, &file, err) : HL_END;
    free(file.path);
    return status;
}

/* What all the files of one run have in common. */
static hl_status find_run(const char *path, uint64_t *run, hl_error *err)
{
    hl_event_reader *reader;
    HL_TRY(hl_event_reader_open(&reader, path, err));
    *run = hl_event_reader_process(reader)->run;
    hl_event_reader_close(reader);
    return HL_OK;
}

typedef HL_ARRAY(const char *) path_list;

/* The event files among the inputs that are of this run, and then NULL. */
static hl_status list_run(const diagnosis *d, uint64_t run, path_list *paths, hl_error *err)
{
    for (const char *const *input = d->request->inputs; *input; input++) {
        uint64_t other;
        if (hl_event_source_of(*input) != HL_EVENTS_IN_FILE)
            continue;
        HL_TRY(find_run(*input, &other, err));
        if (other == run && !hl_array_push(paths, *input))
            return hl_fail_memory(err);
    }
    return hl_array_push(paths, NULL) ? HL_OK : hl_fail_memory(err);
}

static hl_status store_run(diagnosis *d, hl_thread_run *run, hl_error *err)
{
    hl_run_hash hash;
    HL_TRY(hl_thread_run_store(&d->db, run, &hash, err));
    if (run->orders_unsearched)
        hl_notes_add_text(d->result, d->input,
                          strdup("It takes locks in too many orders for all to be searched."));
    for (size_t i = 0; i < run->processes.count && run->clock == HL_CLOCK_NANOSECONDS; i++)
        note_missing_names(d, run->processes.items[i].symbols);
    return d->kept.sql ? hl_thread_run_store(&d->kept, run, &hash, err) : HL_OK;
}

static hl_status gather_run(diagnosis *d, const char *const *paths, hl_error *err)
{
    hl_thread_run *run;
    HL_TRY(hl_thread_run_load(&run, paths, d->request->binaries, HL_KEEP_ALL, err));
    hl_status status = store_run(d, run, err);
    hl_thread_run_free(run);
    return status;
}

/* HL_END if a file of the same run was given before. */
static hl_status gather_event_files(diagnosis *d, hl_error *err)
{
    uint64_t number;
    char key[32];
    HL_TRY(find_run(d->input, &number, err));
    snprintf(key, sizeof key, "run %" PRIx64, number);
    if (!is_new(d, key))
        return HL_END;
    path_list paths = {0};
    hl_status status = list_run(d, number, &paths, err);
    if (status == HL_OK)
        status = gather_run(d, paths.items, err);
    free(paths.items);
    return status;
}

static hl_status gather(diagnosis *d, hl_input_kind kind, hl_error *err)
{
    if (kind == HL_INPUT_DATABASE)
        return hl_gather_sweeps(&d->db, err);
    if (kind == HL_INPUT_EVENTS)
        return gather_event_files(d, err);
    HL_TRY(gather_trace(d, err));
    bool has_events = hl_event_source_of(d->input) == HL_EVENTS_IN_TRACE;
    return has_events ? gather_run(d, (const char *[]){d->input, NULL}, err) : HL_OK;
}

/* Checks of one program must still differ, so they get numbers. */
static hl_status hide_arguments(hl_database *db, hl_error *err)
{
#define PROGRAM_ALONE "command = substr(command, 1, instr(command, ' '))"
    return hl_database_run(db, err,
                           "UPDATE thread_runs SET " PROGRAM_ALONE
                           " || '...' WHERE instr(command, ' ');"
                           "UPDATE race_checks SET " PROGRAM_ALONE " || '... (check ' || id || ')'"
                           " WHERE instr(command, ' ')");
}

/* The rules are checked first, so that a bad one does not waste the gathering. */
static hl_status judge(diagnosis *d, hl_input_kind kind, hl_error *err)
{
    bool is_database = kind == HL_INPUT_DATABASE;
    HL_TRY(hl_database_open(&d->db, is_database ? d->input : NULL, HL_DATABASE_SCRATCH, err));
    HL_TRY(hl_facts_create(&d->db, err));
    HL_TRY(hl_thread_tables_create(&d->db, err));
    HL_TRY(hl_race_tables_create(&d->db, err));
    for (size_t i = 0; i < d->rules.count; i++)
        HL_TRY(hl_rule_check(&d->rules.items[i], &d->db, err));
    HL_TRY(gather(d, kind, err));
    if (d->request->hides_arguments)
        HL_TRY(hide_arguments(&d->db, err));
    for (size_t i = 0; i < d->rules.count; i++)
        HL_TRY(hl_rule_run(&d->rules.items[i], &d->db, d->input, is_database ? NULL : d->input,
                           json_object_get(d->result, "findings"), err));
    return hl_notes_add(d->result, &d->db, d->input, is_database, err);
}

static hl_status judge_input(diagnosis *d, const char *input, hl_error *err)
{
    hl_input_kind kind;
    HL_TRY(hl_input_kind_of(input, &kind, err));
    d->input = input;
    hl_status status = judge(d, kind, err);
    hl_database_close(&d->db);
    return status == HL_END ? HL_OK : status;
}

static hl_status check_inputs(const diagnosis *d, hl_error *err)
{
    for (const char *const *input = d->request->inputs; *input; input++) {
        hl_input_kind kind;
        HL_TRY(hl_input_kind_of(*input, &kind, err));
        if (*d->setup && kind != HL_INPUT_TRACE)
            return hl_misuse(err, "%s: it is judged whole; windows are for traces", *input);
    }
    return hl_setup_check(&d->request->window, err);
}

static hl_status diagnose(diagnosis *d, hl_error *err)
{
    const hl_diagnosis_request *request = d->request;
    HL_TRY(check_inputs(d, err));
    HL_TRY(hl_rules_load(&d->rules, request->rules, err));
    if (request->database)
        HL_TRY(hl_database_open(&d->kept, request->database, HL_DATABASE_WRITE, err));
    for (const char *const *input = request->inputs; *input; input++)
        HL_TRY(judge_input(d, *input, err));
    return hl_findings_rank(json_object_get(d->result, "findings"), err);
}

hl_status hl_diagnose(json_t **out, const hl_diagnosis_request *request, hl_error *err)
{
    diagnosis d = {
        .request = request,
        .setup = hl_setup_format(&request->window),
        .result = json_object(),
        .seen = json_object(),
    };
    HL_SET_FIELDS(d.result, DIAGNOSIS);
    hl_status status = d.setup ? diagnose(&d, err) : hl_fail_memory(err);
    *out = status == HL_OK ? json_incref(d.result) : NULL;
    json_decref(d.result);
    json_decref(d.seen);
    free(d.setup);
    hl_database_close(&d.kept);
    hl_rules_free(&d.rules);
    return status;
}
