/*
 * Gathers the detector's facts from sweeps. A sweep holds poor designs on purpose, so each trace
 * gets one audit, of its best design. The others are changes to that; and one that differs from it
 * in a single key, and does worse, has a loss whose cause that key cures.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "models/config/line.h"
#include "sim/diagnosis/gather.h"
#include "sim/engine/results_version.h"

/*
 * %Q is this build's version, whose points on a trace supersede those of others. Each %s is the
 * list that comparable_columns makes. Every setup has a `top_k`, which no finding depends on.
 */
static const char ranked_points[] =
    "WITH own AS (SELECT point, trace_hash FROM results"
    "  WHERE status = 'done' AND NOT replaced AND version = %Q)"
    " SELECT row_number() OVER ranking = 1, trace_path, config, storage_bits, overlap,"
    "  ceiling, top_weight, aliased, dropped, distinct_paths, drain_rate,"
    "  seed = first_value(seed) OVER ranking, point,"
    "  nullif(ltrim(replace(',' || setup, ',top_k=' || top_k, ''), ','), '')"
    " FROM (SELECT * FROM results GROUP BY point)"
    " WHERE status = 'done' AND NOT replaced AND distinct_paths"
    "  AND (point IN (SELECT point FROM own) OR trace_hash NOT IN (SELECT trace_hash FROM own))"
    " WINDOW ranking AS (PARTITION BY %s ORDER BY overlap DESC, storage_bits, point)"
    " ORDER BY %s, overlap DESC, storage_bits, point";

enum {
    IS_BEST,
    SUBJECT,
    CONFIG,
    BITS,
    OVERLAP,
    CEILING,
    TOP_WEIGHT,
    ALIASED,
    DROPPED,
    DISTINCT_PATHS,
    DRAIN_RATE,
    SAME_SEED,
    POINT,
    SETUP
};

typedef struct gatherer {
    hl_database *db;
    json_t *facts; /* of the latest best design; NULL before the first */
    char *subject;
    hl_config config;
    double overlap, ceiling;
    uint64_t bits;
} gatherer;

static hl_status store_latest(gatherer *g, hl_error *err)
{
    hl_status status = g->facts ? hl_facts_store_audit(g->db, g->facts, g->subject, err) : HL_OK;
    json_decref(g->facts);
    free(g->subject);
    *g = (gatherer){.db = g->db};
    return status;
}

static hl_loss_fact loss_of(sqlite3_stmt *row, hl_cause cause, double lost)
{
    return (hl_loss_fact){hl_cause_name(cause), lost, sqlite3_column_double(row, OVERLAP),
                          .storage_bits = (uint64_t)sqlite3_column_int64(row, BITS),
                          .point = (uint64_t)sqlite3_column_int64(row, POINT)};
}

static void add_audit(const gatherer *g, sqlite3_stmt *row)
{
    hl_audit_fact audit = {
        .swept = true,
        .point = (uint64_t)sqlite3_column_int64(row, POINT),
        .sweep_setup = (const char *)sqlite3_column_text(row, SETUP),
        .config = hl_row_text(row, CONFIG),
        .entries = g->config.entries,
        .storage_bits = g->bits,
        .dropped = (uint64_t)sqlite3_column_int64(row, DROPPED),
        .distinct_paths = (uint64_t)sqlite3_column_int64(row, DISTINCT_PATHS),
        .scores = {.overlap = g->overlap,
                   .ceiling = sqlite3_column_double(row, CEILING),
                   .top_weight = sqlite3_column_double(row, TOP_WEIGHT),
                   .aliased = sqlite3_column_double(row, ALIASED),
                   .drain_rate = sqlite3_column_double(row, DRAIN_RATE)},
    };
    hl_facts_add_audit(g->facts, &audit);

    char entries[32];
    snprintf(entries, sizeof entries, "entries=%u", g->config.entries);
    hl_loss_fact capacity = loss_of(row, HL_CAPACITY, 1 - audit.scores.ceiling);
    hl_loss_fact aliasing = loss_of(row, HL_ALIASING, audit.scores.aliased);
    capacity.setting = entries;
    hl_facts_add_loss(g->facts, &capacity);
    hl_facts_add_loss(g->facts, &aliasing);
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
    g->ceiling = sqlite3_column_double(row, CEILING);
    g->bits = (uint64_t)sqlite3_column_int64(row, BITS);
    add_audit(g, row);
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
    hl_facts_add_change(g->facts, setting.text, overlap, overlap - g->overlap,
                        (uint64_t)sqlite3_column_int64(row, BITS),
                        sqlite3_column_double(row, DRAIN_RATE),
                        (uint64_t)sqlite3_column_int64(row, POINT));
    const hl_config_key *key = only_difference(&g->config, config);
    if (overlap >= g->overlap || config->entries > g->config.entries || !key ||
        !hl_config_key_is_remedy(key))
        return;
    hl_config_line remedy = hl_config_line_diff(config, &g->config);
    double lost = g->overlap - overlap;
    /* Fewer entries are also fewer sets. Only what the ceiling loses is known to lack room. */
    if (key->remedy.cause == HL_CAPACITY)
        lost = fmin(lost, g->ceiling - sqlite3_column_double(row, CEILING));
    hl_loss_fact loss = loss_of(row, key->remedy.cause, lost);
    loss.setting = setting.text;
    loss.remedy = remedy.text;
    loss.remedy_overlap = g->overlap;
    loss.remedy_bits = g->bits;
    hl_facts_add_loss(g->facts, &loss);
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
    hl_status status = hl_database_each(db, take_point, &g, err, ranked_points, hl_results_version,
                                        alike.text, alike.text);
    if (status == HL_OK)
        status = store_latest(&g, err);
    json_decref(g.facts);
    free(g.subject);
    return hl_database_end(db, status, err);
}
