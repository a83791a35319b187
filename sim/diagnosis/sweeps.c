/*
 * Gathers the detector's facts from sweeps. A sweep holds poor designs on purpose, so each trace
 * gets one audit, of its best design. The others are changes to that; and one that differs from it
 * in a single key, and does worse, has a loss whose cause that key cures.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/diagnosis/facts.h"
#include "sim/study/spelling.h"

/* Scores are comparable only where all of these are equal. */
#define ALIKE "trace_hash, setup, engine, engine_hash, version, weight, closed_only, ipc"

static const char ranked_points[] =
    "SELECT row_number() OVER ranking = 1, trace_path, config, entries, storage_bits, overlap,"
    "  ceiling, top_weight, aliased, dropped, distinct_paths, seed = first_value(seed) OVER ranking"
    " FROM (SELECT * FROM results GROUP BY point)"
    " WHERE status = 'done' AND NOT replaced AND distinct_paths"
    " WINDOW ranking AS (PARTITION BY " ALIKE " ORDER BY overlap DESC, storage_bits, point)"
    " ORDER BY " ALIKE ", overlap DESC, storage_bits, point";

enum {
    IS_BEST,
    SUBJECT,
    CONFIG,
    ENTRIES,
    BITS,
    OVERLAP,
    CEILING,
    TOP_WEIGHT,
    ALIASED,
    DROPPED,
    DISTINCT_PATHS,
    SAME_SEED
};

typedef struct gatherer {
    hl_database *db;
    json_t *facts; /* of the latest best design; NULL before the first */
    char *subject;
    hl_config config;
    double overlap;
    json_int_t bits;
} gatherer;

static hl_status store_latest(gatherer *g, hl_error *err)
{
    hl_status status = g->facts ? hl_facts_store_audit(g->db, g->facts, g->subject, err) : HL_OK;
    json_decref(g->facts);
    free(g->subject);
    *g = (gatherer){.db = g->db};
    return status;
}

static json_t *add_loss(gatherer *g, hl_cause cause, double lost, sqlite3_stmt *row)
{
    json_t *loss = json_pack("{ss sf sf sI}", "cause", hl_cause_name(cause), "lost", lost,
                             "overlap", sqlite3_column_double(row, OVERLAP), "storage_bits",
                             sqlite3_column_int64(row, BITS));
    hl_facts_add(g->facts, "losses", loss);
    return loss;
}

static hl_status take_best(gatherer *g, sqlite3_stmt *row, hl_error *err)
{
    HL_TRY(store_latest(g, err));
    hl_error unknown_key; /* a later release made it, and its designs cannot be compared here */
    if (hl_spelling_parse(&g->config, hl_row_text(row, CONFIG), &unknown_key) != HL_OK)
        return HL_OK;
    g->subject = strdup(hl_row_text(row, SUBJECT));
    if (!g->subject)
        return hl_fail_memory(err);
    g->facts = json_object();
    g->overlap = sqlite3_column_double(row, OVERLAP);
    g->bits = sqlite3_column_int64(row, BITS);
    json_t *audit =
        json_pack("{sb so}", "swept", true, "config", hl_json_text(hl_row_text(row, CONFIG)));
    for (int i = ENTRIES; i <= DISTINCT_PATHS; i++)
        json_object_set_new(audit, sqlite3_column_name(row, i),
                            json_real(sqlite3_column_double(row, i)));
    hl_facts_add(g->facts, "audits", audit);
    json_object_set_new(add_loss(g, HL_CAPACITY, 1 - sqlite3_column_double(row, CEILING), row),
                        "setting", json_sprintf("entries=%u", g->config.entries));
    add_loss(g, HL_ALIASING, sqlite3_column_double(row, ALIASED), row);
    return HL_OK;
}

/* False unless the setting is of one key, and that one cures a loss. */
static bool cause_of(hl_spelling setting, hl_cause *cause)
{
    if (strchr(setting.text, ','))
        return false;
    setting.text[strcspn(setting.text, "=")] = '\0';
    return hl_key_cures(setting.text, cause);
}

static void take_other(gatherer *g, const hl_config *config, sqlite3_stmt *row)
{
    double overlap = sqlite3_column_double(row, OVERLAP);
    hl_spelling setting = hl_spelling_between(&g->config, config);
    hl_facts_add(g->facts, "changes",
                 json_pack("{ss sf sf sI}", "setting", setting.text, "overlap", overlap, "gain",
                           overlap - g->overlap, "storage_bits", sqlite3_column_int64(row, BITS)));
    hl_cause cause;
    if (overlap < g->overlap && config->entries <= g->config.entries && cause_of(setting, &cause))
        json_object_update_new(add_loss(g, cause, g->overlap - overlap, row),
                               json_pack("{ss ss sf sI}", "setting", setting.text, "remedy",
                                         hl_spelling_between(config, &g->config).text,
                                         "remedy_overlap", g->overlap, "remedy_bits", g->bits));
}

static hl_status take_point(void *context, sqlite3_stmt *row, hl_error *err)
{
    gatherer *g = context;
    if (sqlite3_column_int(row, IS_BEST))
        return take_best(g, row, err);
    hl_config config;
    hl_error unknown_key;
    if (g->facts && sqlite3_column_int(row, SAME_SEED) &&
        hl_spelling_parse(&config, hl_row_text(row, CONFIG), &unknown_key) == HL_OK)
        take_other(g, &config, row);
    return HL_OK;
}

hl_status hl_gather_sweeps(hl_database *db, hl_error *err)
{
    gatherer g = {.db = db};
    HL_TRY(hl_database_begin(db, err));
    hl_status status = hl_database_each(db, take_point, &g, err, "%s", ranked_points);
    if (status == HL_OK)
        status = store_latest(&g, err);
    json_decref(g.facts);
    free(g.subject);
    return hl_database_end(db, status, err);
}
