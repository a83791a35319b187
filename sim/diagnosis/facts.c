/* Databases outlive builds: add columns, but never change one. */
#include "sim/diagnosis/facts.h"

#include "sim/diagnosis/dump_facts.h"
#include "sim/engine/results_version.h"
#include "sim/report/field_table.h"
#include "sim/report/loops.h"
#include "sim/report/paths.h"
#include "sim/report/processes.h"
#include "sim/report/sql_table.h"

// clang-format off
/* A place as rules know it. Its `function` is never null. */
#define PLACE(F) \
    F(function, TEXT,  SQL, json_incref(json_object_get(full, "label"))) \
    F(module,   TEXT,  SQL, json_incref(json_object_get(full, "module"))) \
    F(file,     TEXT,  SQL, json_incref(json_object_get(full, "file"))) \
    F(line,     COUNT, SQL, json_incref(json_object_get(full, "line"))) \
    F(place,    TEXT,  SQL, json_incref(json_object_get(full, "where")))
static HL_FIELDS(place_fields, PLACE, .name = NULL);

#define PROFILE(F) \
    F(trace_hash,   TEXT,  SQL, hash) \
    F(version,      TEXT,  SQL, hl_results_version) \
    F(instructions, COUNT, SQL, counts->total.insns) \
    F(branches,     COUNT, SQL, counts->total.branches) \
    F(threads,      COUNT, SQL, counts->threads.count) \
    F(complete,     FLAG,  SQL, !flaw) \
    F(flaw,         TEXT,  SQL, flaw) \
    F(setup,        TEXT,  SQL, setup) \
    F(processes,    COUNT, SQL, processes)
static HL_FIELDS(profile_fields, PROFILE, .name = NULL);

#define LOOP(F) \
    F(at,        GROUP(place_fields), SQL, add_loop_place(row)) \
    F(loop,      GROUP(hl_loop_fields), JSON, BY_CALLER) \
    F(top_eight, SHARE, SQL, \
      hl_json_share(hl_variety_top(&loop->iterations.own, HL_COMMONEST), loop->trips.total)) \
    F(top_eight_with_calls, SHARE, SQL, \
      hl_json_share(hl_variety_top(with_calls, HL_COMMONEST), loop->trips.total)) \
    F(distinct_with_calls, COUNT, SQL, with_calls->distinct)
static HL_FIELDS(loop_fields, LOOP, .name = NULL);

#define RECURSION(F) \
    F(at,              GROUP(place_fields), SQL, \
      add_place(row, tree->functions.symbols, function->entry, function->seen_at)) \
    F(instructions,    COUNT, SQL, sum->cost.exclusive) \
    F(share,           SHARE, SQL, hl_json_share(sum->cost.exclusive, total)) \
    F(inclusive,       COUNT, SQL, sum->cost.inclusive) \
    F(inclusive_share, SHARE, SQL, hl_json_share(sum->cost.inclusive, total)) \
    F(calls,           COUNT, SQL, sum->cost.calls) \
    F(recursive_calls, COUNT, SQL, sum->recursive_calls) \
    F(max_depth,       COUNT, SQL, sum->deepest)
static HL_FIELDS(recursion_fields, RECURSION, .name = NULL);

#define PHASE(F) \
    F(phase,        COUNT, SQL, i + 1) \
    F(thread,       COUNT, SQL, thread) \
    F(start,        COUNT, SQL, phase->start) \
    F(end,          COUNT, SQL, phase->end) \
    F(instructions, COUNT, SQL, phase->instructions) \
    F(share,        SHARE, SQL, hl_json_share(phase->instructions, total)) \
    F(similarity,   REAL,  SQL, IF(i, phase->similarity)) \
    F(at,           GROUP(place_fields), SQL, add_place(row, symbols, phase->pc, phase->seen_at))
static HL_FIELDS(phase_fields, PHASE, .name = NULL);

#define AUDIT(F) \
    F(swept,          FLAG,  SQL, audit->swept) \
    F(config,         TEXT,  SQL, audit->config) \
    F(entries,        COUNT, SQL, audit->entries) \
    F(storage_bits,   COUNT, SQL, audit->storage_bits) \
    F(overlap,        REAL,  SQL, audit->scores.overlap) \
    F(ceiling,        REAL,  SQL, audit->scores.ceiling) \
    F(top_weight,     REAL,  SQL, audit->scores.top_weight) \
    F(aliased,        REAL,  SQL, audit->scores.aliased) \
    F(dropped,        COUNT, SQL, audit->dropped) \
    F(distinct_paths, COUNT, SQL, audit->distinct_paths) \
    F(drain_rate,     REAL,  SQL, audit->scores.drain_rate) \
    F(point,          COUNT, SQL, IF(audit->point, audit->point)) \
    F(sweep_setup,    TEXT,  SQL, audit->sweep_setup)
static HL_FIELDS(audit_fields, AUDIT, .name = NULL);

#define LOSS(F) \
    F(cause,          TEXT,  SQL, loss->cause) \
    F(lost,           REAL,  SQL, loss->lost) \
    F(setting,        TEXT,  SQL, loss->setting) \
    F(overlap,        REAL,  SQL, loss->overlap) \
    F(storage_bits,   COUNT, SQL, loss->storage_bits) \
    F(remedy,         TEXT,  SQL, loss->remedy) \
    F(remedy_overlap, REAL,  SQL, IF(loss->remedy, loss->remedy_overlap)) \
    F(remedy_bits,    COUNT, SQL, IF(loss->remedy, loss->remedy_bits)) \
    F(path,           ID,    SQL, IF(path, path->id)) \
    F(at,             GROUP(place_fields), SQL, \
      ONLY_IF(path, add_place(row, loss->symbols, path->head, path->seen_at))) \
    F(point,          COUNT, SQL, IF(loss->point, loss->point))
static HL_FIELDS(loss_fields, LOSS, .name = NULL);

#define CHANGE(F) \
    F(setting,      TEXT,  SQL, setting) \
    F(overlap,      REAL,  SQL, overlap) \
    F(gain,         REAL,  SQL, gain) \
    F(storage_bits, COUNT, SQL, storage_bits) \
    F(drain_rate,   REAL,  SQL, drain_rate) \
    F(point,        COUNT, SQL, IF(point, point))
static HL_FIELDS(change_fields, CHANGE, .name = NULL);
// clang-format on

#define SUBJECT "subject TEXT NOT NULL"

enum {
    PROFILES,
    LOOPS,
    RECURSIONS,
    PHASES,
    AUDITS,
    LOSSES,
    CHANGES,
    TABLES
};

static const hl_sql_table tables[TABLES] = {
    [PROFILES] = {"profiles", SUBJECT, .fields = &profile_fields},
    [LOOPS] =
        {"loops", SUBJECT, &loop_fields,
         .layout =
             "head, *, instructions, share, inclusive, inclusive_share, entries, trips, min_trips, "
             "mean_trips, max_trips, iterations, distinct_iterations, top_one, top_two, top_eight, "
             "entropy, repeat, waiting, parent, depth, headers, own_share, top_one_with_calls, "
             "top_two_with_calls, top_eight_with_calls, entropy_with_calls, distinct_with_calls, "
             "predicted_from_1, predicted_from_2, predicted_from_4, predicted_from_8, estimated, "
             "with_calls_estimated, predicted_estimated_from"},
    [RECURSIONS] = {"recursions", SUBJECT, .fields = &recursion_fields},
    [PHASES] = {"phases", SUBJECT, .fields = &phase_fields},
    [AUDITS] = {"audits", SUBJECT ", audit INTEGER PRIMARY KEY", .fields = &audit_fields},
    [LOSSES] = {"losses", SUBJECT ", audit INTEGER", .fields = &loss_fields},
    [CHANGES] = {"changes", SUBJECT ", audit INTEGER", .fields = &change_fields},
};

static json_t *rows_of(json_t *facts, int table)
{
    if (!json_object_get(facts, tables[table].name))
        json_object_set_new(facts, tables[table].name, json_array());
    return json_object_get(facts, tables[table].name);
}

static void add_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time)
{
    json_t *full = json_object();
    hl_json_add_place(full, symbols, address, time);
    HL_SET_FIELDS(row, PLACE);
    json_decref(full);
}

/* The row has the place that `loops` gives it. */
static void add_loop_place(json_t *row)
{
    const json_t *full = row;
    HL_SET_FIELDS(row, PLACE);
}

void hl_facts_add_profile(json_t *facts, const hl_trace_counts *counts, const char *hash,
                          const char *setup, const char *flaw, size_t processes)
{
    HL_SET_FIELDS(hl_json_new_row(rows_of(facts, PROFILES)), PROFILE);
}

void hl_facts_add_loop(json_t *facts, const hl_loop_profile *loops, const hl_loop *loop,
                       hl_symbols *symbols)
{
    json_t *row = hl_json_loop(loops, loop, symbols);
    const hl_variety *with_calls = &loop->iterations.through_calls;
    HL_SET_FIELDS(row, LOOP);
    json_array_append_new(rows_of(facts, LOOPS), row);
}

void hl_facts_add_recursion(json_t *facts, const hl_call_tree *tree, const hl_call_total *sum,
                            uint64_t total)
{
    const hl_function_info *function = &tree->functions.functions.items[sum->function];
    json_t *row = hl_json_new_row(rows_of(facts, RECURSIONS));
    HL_SET_FIELDS(row, RECURSION);
    json_object_set_new(row, "function", hl_json_text(function->label)); /* as `calltree` has it */
}

void hl_facts_add_phases(json_t *facts, const hl_program_phase *phases, size_t count,
                         uint32_t thread, uint64_t total, hl_symbols *symbols)
{
    for (size_t i = 0; i < count; i++) {
        const hl_program_phase *phase = &phases[i];
        json_t *row = hl_json_new_row(rows_of(facts, PHASES));
        HL_SET_FIELDS(row, PHASE);
    }
}

void hl_facts_set_shares(json_t *facts, uint64_t total)
{
    hl_json_set_shares(rows_of(facts, LOOPS), "share", "instructions", total);
    hl_json_set_shares(rows_of(facts, LOOPS), "inclusive_share", "inclusive", total);
    hl_json_set_shares(rows_of(facts, RECURSIONS), "share", "instructions", total);
    hl_json_set_shares(rows_of(facts, RECURSIONS), "inclusive_share", "inclusive", total);
    hl_json_set_shares(rows_of(facts, PHASES), "share", "instructions", total);
}

void hl_facts_add_audit(json_t *facts, const hl_audit_fact *audit)
{
    HL_SET_FIELDS(hl_json_new_row(rows_of(facts, AUDITS)), AUDIT);
}

void hl_facts_add_loss(json_t *facts, const hl_loss_fact *loss)
{
    const hl_path *path = loss->path;
    json_t *row = hl_json_new_row(rows_of(facts, LOSSES));
    HL_SET_FIELDS(row, LOSS);
}

void hl_facts_add_change(json_t *facts, const char *setting, double overlap, double gain,
                         uint64_t storage_bits, double drain_rate, uint64_t point)
{
    HL_SET_FIELDS(hl_json_new_row(rows_of(facts, CHANGES)), CHANGE);
}

hl_status hl_facts_create(hl_database *db, hl_error *err)
{
    for (int table = 0; table < TABLES; table++)
        HL_TRY(hl_sql_table_create(db, &tables[table], err));
    return hl_dump_facts_create(db, err);
}

/* An `audit` of 0 is NULL, for SQLite to number. The subject keeps its bytes, being a file's path.
 */
static hl_status insert(hl_database *db, const json_t *facts, int table, const char *subject,
                        int64_t audit, hl_error *err)
{
    json_t *owner = json_pack("{so so*}", "subject", json_string_nocheck(subject), "audit",
                              audit ? json_integer(audit) : NULL);
    hl_status status = hl_sql_table_insert(db, &tables[table],
                                           json_object_get(facts, tables[table].name), owner, err);
    json_decref(owner);
    return status;
}

hl_status hl_facts_store_audit(hl_database *db, const json_t *facts, const char *subject,
                               hl_error *err)
{
    HL_TRY(insert(db, facts, AUDITS, subject, 0, err));
    int64_t audit = sqlite3_last_insert_rowid(db->sql);
    HL_TRY(insert(db, facts, LOSSES, subject, audit, err));
    return insert(db, facts, CHANGES, subject, audit, err);
}

static const char *first_text(const json_t *facts, const char *table, const char *column)
{
    const json_t *row = json_array_get(json_object_get(facts, table), 0);
    return json_string_value(json_object_get(row, column));
}

/* Audits of other configurations stay, unless the trace, the window or the version differs. */
static hl_status delete_outdated(hl_database *db, const json_t *facts, const char *subject,
                                 hl_error *err)
{
    return hl_database_run(
        db, err,
        "DELETE FROM audits WHERE subject = %Q AND (config = %Q OR"
        " subject NOT IN (SELECT subject FROM profiles "
        "  WHERE trace_hash = %Q AND setup IS %Q AND version = %Q));"
        "DELETE FROM losses WHERE audit NOT IN (SELECT audit FROM audits);"
        "DELETE FROM changes WHERE audit NOT IN (SELECT audit FROM audits);"
        "DELETE FROM profiles WHERE subject = %Q;"
        "DELETE FROM loops WHERE subject NOT IN (SELECT subject FROM profiles);"
        "DELETE FROM recursions WHERE subject NOT IN (SELECT subject FROM profiles);"
        "DELETE FROM phases WHERE subject NOT IN (SELECT subject FROM profiles)",
        subject, first_text(facts, "audits", "config"), first_text(facts, "profiles", "trace_hash"),
        first_text(facts, "profiles", "setup"), first_text(facts, "profiles", "version"), subject);
}

static hl_status store(hl_database *db, const json_t *facts, const char *subject, hl_error *err)
{
    HL_TRY(hl_facts_create(db, err));
    HL_TRY(delete_outdated(db, facts, subject, err));
    HL_TRY(insert(db, facts, PROFILES, subject, 0, err));
    HL_TRY(insert(db, facts, LOOPS, subject, 0, err));
    HL_TRY(insert(db, facts, RECURSIONS, subject, 0, err));
    HL_TRY(insert(db, facts, PHASES, subject, 0, err));
    return hl_facts_store_audit(db, facts, subject, err);
}

hl_status hl_facts_store(hl_database *db, const json_t *facts, const char *subject, hl_error *err)
{
    HL_TRY(hl_database_begin(db, err));
    return hl_database_end(db, store(db, facts, subject, err), err);
}

/* A table that a condition reads is copied after the others that share the condition. */
static hl_status copy_facts(hl_database *db, hl_error *err)
{
    static const char new_subject[] = "subject NOT IN (SELECT subject FROM main.profiles)";
    static const char new_audit[] =
        "audit IN (SELECT audit FROM other.audits JOIN other.profiles a USING (subject)"
        " JOIN main.profiles b USING (subject, trace_hash, version) WHERE a.setup IS b.setup"
        " AND (subject, config) NOT IN (SELECT subject, config FROM main.audits))";
    int64_t last;
    HL_TRY(hl_facts_create(db, err));
    HL_TRY(hl_database_number(db, &last, err, "SELECT ifnull(max(audit), 0) FROM main.audits"));
    HL_TRY(hl_dump_facts_copy(db, err));
    HL_TRY(hl_sql_table_copy(db, &tables[LOOPS], new_subject, "", 0, err));
    HL_TRY(hl_sql_table_copy(db, &tables[RECURSIONS], new_subject, "", 0, err));
    HL_TRY(hl_sql_table_copy(db, &tables[PHASES], new_subject, "", 0, err));
    HL_TRY(hl_sql_table_copy(db, &tables[PROFILES], new_subject, "", 0, err));
    HL_TRY(hl_sql_table_copy(db, &tables[LOSSES], new_audit, "'audit'", last, err));
    HL_TRY(hl_sql_table_copy(db, &tables[CHANGES], new_audit, "'audit'", last, err));
    return hl_sql_table_copy(db, &tables[AUDITS], new_audit, "'audit'", last, err);
}

static hl_status has_facts(const char *path, int64_t *has, hl_error *err)
{
    hl_database db;
    hl_status status = hl_database_open(&db, path, HL_DATABASE_SNAPSHOT, err);
    if (status == HL_OK)
        status = hl_database_number(&db, has, err,
                                    "SELECT count(*) FROM pragma_table_info('profiles', 'main')");
    hl_database_close(&db);
    return status;
}

hl_status hl_facts_merge(hl_database *db, const char *path, hl_error *err)
{
    int64_t has;
    HL_TRY(has_facts(path, &has, err));
    if (!has)
        return HL_OK;
    hl_status status = hl_database_attach(db, path, err);
    if (status == HL_OK)
        status = hl_database_begin(db, err);
    if (status == HL_OK)
        status = hl_database_end(db, copy_facts(db, err), err);
    hl_database_detach(db);
    return status;
}
