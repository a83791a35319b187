/*
 * Gathers the detector's facts from sweeps. A sweep holds poor designs on purpose, so each trace
 * gets one audit, of its best design. The others are changes to that; and one that differs from it
 * in a single key, and does worse, has a loss whose cause that key cures.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "models/config/line.h"
#include "sim/diagnosis/facts.h"

/* Each %s is the list that comparable_columns makes. */
static const char ranked_points[] =
    "SELECT row_number() OVER ranking = 1, trace_path, config, entries, storage_bits, overlap,"
    "  ceiling, top_weight, aliased, dropped, distinct_paths, seed = first_value(seed) OVER ranking"
    " FROM (SELECT * FROM results GROUP BY point)"
    " WHERE status = 'done' AND NOT replaced AND distinct_paths"
    " WINDOW ranking AS (PARTITION BY %s ORDER BY overlap DESC, storage_bits, point)"
    " ORDER BY %s, overlap DESC, storage_bits, point";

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
    if (hl_config_line_parse(&g->config, hl_row_text(row, CONFIG), &unknown_key) != HL_OK)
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

/* The one key in which two configurations differ; NULL if they differ in none, or in several. */
static const hl_config_key *only_difference(const hl_config *a, const hl_config *b)
{
    const hl_config_key *found = NULL;
    size_t count = 0;
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        if (hl_config_key_value(key, a) != hl_config_key_value(key, b)) {
            found = key;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static void take_other(gatherer *g, const hl_config *config, sqlite3_stmt *row)
{
    double overlap = sqlite3_column_double(row, OVERLAP);
    hl_config_line setting = hl_config_line_diff(&g->config, config);
    hl_facts_add(g->facts, "changes",
                 json_pack("{ss sf sf sI}", "setting", setting.text, "overlap", overlap, "gain",
                           overlap - g->overlap, "storage_bits", sqlite3_column_int64(row, BITS)));
    const hl_config_key *key = only_difference(&g->config, config);
    if (overlap < g->overlap && config->entries <= g->config.entries && key &&
        hl_config_key_is_remedy(key))
        json_object_update_new(add_loss(g, key->remedy.cause, g->overlap - overlap, row),
                               json_pack("{ss ss sf sI}", "setting", setting.text, "remedy",
                                         hl_config_line_diff(config, &g->config).text,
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
        hl_config_line_parse(&config, hl_row_text(row, CONFIG), &unknown_key) == HL_OK)
        take_other(g, &config, row);
    return HL_OK;
}

/* Scores are comparable only where all of these columns are equal. */
static hl_config_line comparable_columns(void)
{
    hl_config_line list = {"trace_hash, setup, engine, engine_hash, version"};
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        size_t used = strlen(list.text);
        if (key->part & (HL_PART_MEASURE | HL_PART_PROCESSOR))
            snprintf(list.text + used, sizeof list.text - used, ", %s", key->name);
    }
    return list;
}

hl_status hl_gather_sweeps(hl_database *db, hl_error *err)
{
    gatherer g = {.db = db};
    HL_TRY(hl_database_begin(db, err));
    hl_config_line alike = comparable_columns();
    hl_status status =
        hl_database_each(db, take_point, &g, err, ranked_points, alike.text, alike.text);
    if (status == HL_OK)
        status = store_latest(&g, err);
    json_decref(g.facts);
    free(g.subject);
    return hl_database_end(db, status, err);
}
