/*
 * Each input is judged in a private database of its own: a blank one that takes its facts, or a
 * copy of the one given. All tables exist in each, so any rule can run on any input.
 * A run of several processes takes one such database for each program, and one for its threads.
 */
#include "sim/diagnosis/diagnose.h"

#include <inttypes.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/input_kind.h"
#include "common/text.h"
#include "sim/diagnosis/dump_facts.h"
#include "sim/diagnosis/findings.h"
#include "sim/diagnosis/gather.h"
#include "sim/diagnosis/notes.h"
#include "sim/report/field_table.h"
#include "sim/report/processes.h"
#include "sim/report/race_tables.h"
#include "sim/report/thread_tables.h"
#include "sim/study/trace_file.h"
#include "sim/threads/load.h"

// clang-format off
#define DIAGNOSIS(F) \
    F(complete, FLAG, JSON, true) \
    F(several_processes, FLAG, JSON, false) \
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
    hl_processes chosen;       /* zeroed unless it is a trace */
    const hl_program *program; /* that is being judged; NULL while its run's threads are */
} diagnosis;

/* A trace, open for the modules that its symbols name. Zeroed, it can be closed. */
typedef struct named_trace {
    hl_reader *reader;
    hl_symbols *symbols;
} named_trace;

static void show_progress(void *context, double fraction)
{
    const diagnosis *d = context;
    if (d->request->progress)
        d->request->progress(d->request->context, d->input, fraction);
}

static bool is_new(diagnosis *d, const char *key)
{
    return !json_object_get(d->seen, key) &&
           json_object_set_new_nocheck(d->seen, key, json_true()) == 0;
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
    if (d->request->detector_facts) {
        json_t *lent;
        HL_TRY(d->request->detector_facts(d->request->context, &lent, err));
        json_object_update(trace->facts, lent);
    } else if (d->request->config && d->program->busiest == hl_processes_busiest(&d->chosen)) {
        HL_TRY(hl_gather_detector(trace, d->request->config, NULL, err));
    }
    note_missing_names(d, trace->program_symbols);
    HL_TRY(hl_facts_store(&d->db, trace->facts, file->path, err));
    return d->kept.sql ? hl_facts_store(&d->kept, trace->facts, file->path, err) : HL_OK;
}

static hl_status open_named(const diagnosis *d, const hl_program *program, named_trace *trace,
                            hl_error *err)
{
    HL_TRY(hl_processes_open(&trace->reader, &d->chosen, program, NULL, err));
    HL_TRY(hl_symbols_create(&trace->symbols, &hl_reader_meta(trace->reader)->modules, err));
    hl_symbols_offer(trace->symbols, d->request->binaries);
    return HL_OK;
}

static void close_named(named_trace *trace)
{
    hl_symbols_free(trace->symbols);
    hl_reader_close(trace->reader);
}

static hl_status gather_branches(diagnosis *d, const hl_trace_file *file, hl_error *err)
{
    const hl_run_file *process = d->program->busiest;
    hl_fact_source trace = {process->path,
                            .progress = show_progress,
                            .context = d,
                            .chosen = &d->chosen,
                            .program = d->program,
                            .loops = d->request->loops,
                            .calls = d->request->calls};
    HL_TRY(
        hl_setup_window(&d->request->window, trace.path, d->request->binaries, &trace.window, err));
    named_trace all = {0}, busiest = {0};
    hl_status status = open_named(d, d->program, &all, err);
    if (status == HL_OK && d->program->processes.count > 1)
        status = open_named(d, &(hl_program){.processes = {.items = &process, .count = 1}},
                            &busiest, err);
    trace.program_symbols = d->request->symbols ? d->request->symbols : all.symbols;
    trace.symbols = busiest.symbols ? busiest.symbols : trace.program_symbols;
    trace.facts = json_object();
    if (status == HL_OK)
        status = gather_and_store(d, &trace, file, err);
    json_decref(trace.facts);
    close_named(&busiest);
    close_named(&all);
    return status;
}

static hl_status gather_program(diagnosis *d, hl_error *err)
{
    hl_trace_file file;
    hl_status status = hl_trace_file_identify(&file, d->program->busiest->path, err);
    if (status == HL_OK)
        status = gather_branches(d, &file, err);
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

static hl_status store_dump(diagnosis *d, const hl_decoded_dump *opened, const char *subject,
                            hl_error *err)
{
    HL_TRY(hl_dump_facts_store(&d->db, opened, subject, err));
    for (size_t i = 0; i < opened->warnings.count; i++)
        hl_notes_add_text(d->result, d->input,
                          hl_text_format("Warning: %s", opened->warnings.items[i]));
    note_missing_names(d, opened->decoding.code_symbols);
    if (!d->kept.sql)
        return HL_OK;
    HL_TRY(hl_facts_create(&d->kept, err));
    return hl_dump_facts_store(&d->kept, opened, subject, err);
}

/* HL_END if the same file was given before. */
static hl_status gather_dump(diagnosis *d, hl_error *err)
{
    char subject[PATH_MAX];
    if (!realpath(d->input, subject))
        return hl_fail_errno(err, "%s", d->input);
    if (!is_new(d, subject))
        return HL_END;
    hl_decoded_dump opened;
    hl_status status = hl_decoded_dump_open(&opened, d->input, &d->request->dumps, err);
    if (status == HL_OK)
        status = store_dump(d, &opened, subject, err);
    hl_decoded_dump_free(&opened);
    return status;
}

static hl_status gather(diagnosis *d, hl_input_kind kind, hl_error *err)
{
    if (kind == HL_INPUT_DUMP)
        return gather_dump(d, err);
    if (kind == HL_INPUT_DATABASE)
        return hl_gather_sweeps(&d->db, err);
    if (kind == HL_INPUT_EVENTS)
        return gather_event_files(d, err);
    if (d->program)
        HL_TRY(gather_program(d, err));
    const char *path = d->chosen.count == 1 ? d->chosen.items[0]->path : d->input;
    bool has_events =
        (!d->program || d->chosen.count == 1) && hl_event_source_of(path) == HL_EVENTS_IN_TRACE;
    return has_events ? gather_run(d, (const char *[]){path, NULL}, err) : HL_OK;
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

static hl_status run_rules(diagnosis *d, const char *subject, hl_error *err)
{
    json_t *found = json_array();
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < d->rules.count; i++)
        status = hl_rule_run(&d->rules.items[i], &d->db, d->input, subject, found, err);
    if (d->program)
        hl_json_mark_rows(found, d->program->busiest);
    json_array_extend(json_object_get(d->result, "findings"), found);
    json_decref(found);
    return status;
}

/* The rules are checked first, so that a bad one does not waste the gathering. */
static hl_status judge_in_database(diagnosis *d, hl_input_kind kind, hl_error *err)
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
    HL_TRY(run_rules(d,
                     is_database  ? NULL
                     : d->program ? d->program->busiest->path
                                  : d->input,
                     err));
    bool is_further = d->program && d->program != d->chosen.programs.items;
    return hl_notes_add(d->result, &d->db, d->input,
                        is_database  ? HL_NOTES_ON_DATABASE
                        : is_further ? HL_NOTES_ON_PROGRAM
                                     : HL_NOTES_ON_INPUT,
                        err);
}

static hl_status judge(diagnosis *d, hl_input_kind kind, const hl_program *program, hl_error *err)
{
    d->program = program;
    hl_status status = judge_in_database(d, kind, err);
    hl_database_close(&d->db);
    return status;
}

/* HL_END if a copy of the trace was given before. */
static hl_status check_is_new(diagnosis *d, hl_error *err)
{
    hl_trace_file file;
    hl_status status = hl_trace_file_identify(&file, d->input, err);
    free(file.path);
    return status == HL_OK && !is_new(d, file.hash) ? HL_END : status;
}

static hl_status choose_processes(diagnosis *d, hl_error *err)
{
    const hl_diagnosis_request *request = d->request;
    HL_TRY(request->symbols ? hl_processes_choose_own(&d->chosen, d->input, err)
                            : hl_processes_choose(&d->chosen, d->input, request->process, err));
    const hl_setup *window = &request->window;
    hl_process_needs needs = {.function = window->start_at ? window->start_at : window->stop_at,
                              .binaries = request->binaries};
    if (hl_setup_has_bounds(window))
        HL_TRY(hl_processes_keep_one(&d->chosen, &needs, err));
    if (d->chosen.run->files.count > 1)
        json_object_set_new(d->result, "several_processes", json_true());
    if (d->chosen.run->note)
        hl_notes_add_text(d->result, d->input, hl_text_format("%s.", d->chosen.run->note));
    if (d->chosen.remark)
        hl_notes_add_text(d->result, d->input,
                          hl_text_format("A window is of one process; %s.", d->chosen.remark));
    const hl_run_file *busiest = hl_processes_busiest(&d->chosen);
    if (d->chosen.count > 1 && request->config)
        hl_notes_add_text(d->result, d->input,
                          hl_text_format("Of its %s, the detector was judged on the one that did "
                                         "most work: process %s (%s).",
                                         hl_counted(d->chosen.count, "process").text,
                                         hl_process_number(busiest).text,
                                         hl_process_program(busiest)));
    return HL_OK;
}

static hl_status judge_run(diagnosis *d, hl_error *err)
{
    HL_TRY(check_is_new(d, err));
    HL_TRY(choose_processes(d, err));
    for (size_t i = 0; i < d->chosen.programs.count; i++)
        HL_TRY(judge(d, HL_INPUT_TRACE, &d->chosen.programs.items[i], err));
    bool has_events = d->chosen.count > 1 && hl_event_source_of(d->input) == HL_EVENTS_IN_TRACE;
    return has_events ? judge(d, HL_INPUT_TRACE, NULL, err) : HL_OK;
}

static hl_status judge_input(diagnosis *d, const char *input, hl_error *err)
{
    hl_input_kind kind;
    HL_TRY(hl_input_kind_or_dump(input, &kind, err));
    d->input = input;
    hl_status status = kind == HL_INPUT_TRACE ? judge_run(d, err) : judge(d, kind, NULL, err);
    hl_processes_free(&d->chosen);
    return status == HL_END ? HL_OK : status;
}

/* Makes a run's later files count as judged, so that *.hlt gives each process once. */
static hl_status pass_over_members(diagnosis *d, const char *input, hl_error *err)
{
    hl_processes all;
    hl_status status = hl_processes_choose(&all, input, NULL, err);
    for (size_t i = 1; status == HL_OK && i < all.count; i++) {
        hl_trace_file file;
        status = hl_trace_file_identify(&file, all.items[i]->path, err);
        if (status == HL_OK)
            is_new(d, file.hash);
        free(file.path);
    }
    hl_processes_free(&all);
    return status;
}

static hl_status check_inputs(diagnosis *d, hl_error *err)
{
    for (const char *const *input = d->request->inputs; *input; input++) {
        hl_input_kind kind;
        HL_TRY(hl_input_kind_or_dump(*input, &kind, err));
        if ((*d->setup || d->request->process) && kind != HL_INPUT_TRACE)
            return hl_misuse(err, "%s: it is judged whole; windows are for traces", *input);
        if (kind == HL_INPUT_TRACE && d->request->inputs[1])
            HL_TRY(pass_over_members(d, *input, err));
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
