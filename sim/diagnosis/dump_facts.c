/* Databases outlive builds: add columns, but never change one. */
#include "sim/diagnosis/dump_facts.h"

#include <math.h>

#include "models/config/line.h"
#include "sim/report/field_table.h"
#include "sim/report/naming.h"
#include "sim/report/sql_table.h"

#define SHARE_OF(result) hl_json_share(coverage.weights[result], opened->decoding.total)
#define OF_LOOP(key) json_incref(json_object_get(loop, key))

// clang-format off
#define DUMP(F) \
    F(config,          TEXT,  SQL, hl_json_text(hl_config_line_of(&dump->config).text)) \
    F(entries,         COUNT, SQL, dump->config.entries) \
    F(retire_width,    COUNT, SQL, dump->config.retire_width) \
    F(used,            COUNT, SQL, opened->decoding.score.credit_count) \
    F(sets,            COUNT, SQL, coverage.sets) \
    F(full_sets,       COUNT, SQL, coverage.full_sets) \
    F(branches,        COUNT, SQL, IF(!dump->wrapped, dump->branches)) \
    F(formed,          COUNT, SQL, IF(!dump->wrapped, dump->paths)) \
    F(dropped,         COUNT, SQL, IF(!dump->wrapped, dump->drops)) \
    F(accounted,       SHARE, SQL, IF(!isnan(coverage.accounted), coverage.accounted)) \
    F(records,         COUNT, SQL, IF(dump->tally, dump->records)) \
    F(lost_records,    COUNT, SQL, dump->lost) \
    F(missing_records, COUNT, SQL, dump->taken - dump->records) \
    F(decoded,         SHARE, SQL, SHARE_OF(HL_WALK_PATH)) \
    F(folded,          SHARE, SQL, SHARE_OF(HL_WALK_HEAD)) \
    F(ambiguous,       SHARE, SQL, SHARE_OF(HL_WALK_AMBIGUOUS)) \
    F(misfit,          SHARE, SQL, SHARE_OF(HL_WALK_MISFIT)) \
    F(outside,         SHARE, SQL, SHARE_OF(HL_WALK_OUTSIDE)) \
    F(hashed,          SHARE, SQL, SHARE_OF(HL_WALK_HASHED))
static HL_FIELDS(dump_fields, DUMP, .name = NULL);

#define LOOP(F) \
    F(head,         ADDRESS, SQL, OF_LOOP("head")) \
    F(function,     TEXT,    SQL, OF_LOOP("label")) \
    F(module,       TEXT,    SQL, OF_LOOP("module")) \
    F(file,         TEXT,    SQL, OF_LOOP("file")) \
    F(line,         COUNT,   SQL, OF_LOOP("line")) \
    F(place,        TEXT,    SQL, OF_LOOP("where")) \
    F(instructions, COUNT,   SQL, OF_LOOP("instructions")) \
    F(share,        SHARE,   SQL, OF_LOOP("share")) \
    F(trips,        COUNT,   SQL, OF_LOOP("trips")) \
    F(top_one,      SHARE,   SQL, share_of_top(loop, 1)) \
    F(top_two,      SHARE,   SQL, share_of_top(loop, 2))
static HL_FIELDS(loop_fields, LOOP, .name = NULL);
// clang-format on

static const hl_sql_table dumps = {"dumps", "subject TEXT NOT NULL", .fields = &dump_fields},
                          loops = {"dump_loops", "subject TEXT NOT NULL", .fields = &loop_fields};

static json_t *describe_dump(const hl_decoded_dump *opened)
{
    const hl_table_dump *dump = &opened->dump;
    hl_dump_coverage coverage = hl_decoded_dump_coverage(opened);
    json_t *rows = json_array();
    HL_SET_FIELDS(hl_json_new_row(rows), DUMP);
    return rows;
}

static double share_of_top(const json_t *loop, size_t top)
{
    const json_t *iterations = json_object_get(loop, "top_iterations");
    double sum = 0;
    for (size_t i = 0; i < top; i++)
        sum += json_number_value(json_object_get(json_array_get(iterations, i), "share"));
    return fmin(1, sum);
}

static json_t *describe_loops(const hl_decoding *decoding)
{
    json_t *named = hl_json_named_loops(&decoding->naming, 0, decoding->loop_symbols);
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(named); i++) {
        const json_t *loop = json_array_get(named, i);
        HL_SET_FIELDS(hl_json_new_row(rows), LOOP);
    }
    json_decref(named);
    return rows;
}

hl_status hl_dump_facts_create(hl_database *db, hl_error *err)
{
    HL_TRY(hl_sql_table_create(db, &dumps, err));
    return hl_sql_table_create(db, &loops, err);
}

/* Takes over the rows. */
static hl_status replace(hl_database *db, const hl_sql_table *table, json_t *rows,
                         const char *subject, hl_error *err)
{
    json_t *owner = json_pack("{so}", "subject", json_string_nocheck(subject));
    hl_status status =
        hl_database_run(db, err, "DELETE FROM %s WHERE subject = %Q", table->name, subject);
    if (status == HL_OK)
        status = hl_sql_table_insert(db, table, rows, owner, err);
    json_decref(owner);
    json_decref(rows);
    return status;
}

static hl_status store(hl_database *db, const hl_decoded_dump *opened, const char *subject,
                       hl_error *err)
{
    HL_TRY(hl_dump_facts_create(db, err));
    HL_TRY(replace(db, &dumps, describe_dump(opened), subject, err));
    return replace(db, &loops, describe_loops(&opened->decoding), subject, err);
}

hl_status hl_dump_facts_store(hl_database *db, const hl_decoded_dump *opened, const char *subject,
                              hl_error *err)
{
    HL_TRY(hl_database_begin(db, err));
    return hl_database_end(db, store(db, opened, subject, err), err);
}

hl_status hl_dump_facts_copy(hl_database *db, hl_error *err)
{
    static const char new_subject[] = "subject NOT IN (SELECT subject FROM main.dumps)";
    HL_TRY(hl_sql_table_copy(db, &loops, new_subject, "", 0, err));
    return hl_sql_table_copy(db, &dumps, new_subject, "", 0, err);
}
