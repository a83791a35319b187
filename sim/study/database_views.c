/* Writes the views, with a column for each key, option and score that the file has. */
#include "sim/study/database_views.h"

#include <stdlib.h>

#include "common/text.h"
#include "sim/study/syntheses.h"

enum {
    KEYS,
    KEYS_OF_DESIGN,
    OPTIONS,
    SCORES,
    KEYS_BUT_SEED,
    OVER_TRACES,
    OVER_SEEDS,
    IF_WHOLE,
    SAME_HARDWARE,
    LIST_COUNT
};

static const struct {
    const char *condition, *pattern;
} list_formats[LIST_COUNT] = {
    [KEYS] = {"role = 'key'", ", \"@\""},
    [KEYS_OF_DESIGN] = {"role = 'key'", ", d.\"@\" AS \"@\""}, /* traces have a `hash` too */
    [OPTIONS] = {"role = 'option'", ", \"@\""},
    [SCORES] = {"role = 'score'", ", \"@\""},
    [KEYS_BUT_SEED] = {"role = 'key' AND name != 'seed'", ", \"@\""},
    /* avg() would pass over a score that is unknown on some traces. */
    [OVER_TRACES] = {"role = 'score'",
                     ",\n  iif(count(\"@\") = count(*), avg(\"@\"), NULL) AS \"@\""},
    [OVER_SEEDS] = {"role = 'score'",
                    ",\n  iif(count(\"@\") = count(*), avg(\"@\"), NULL) AS \"@\",\n"
                    "  sqrt(max(0, sum(\"@\" * \"@\") - sum(\"@\") * avg(\"@\")) / (count(*) - 1))"
                    " AS \"@_sd\""},
    [IF_WHOLE] = {"role = 'score'",
                  ",\n  iif(done = traces * seeds, \"@\", NULL) AS \"@\","
                  " iif(done = traces * seeds AND \"@\" NOTNULL, \"@_sd\", NULL) AS \"@_sd\""},
    [SAME_HARDWARE] = {"role = 'key' AND name NOT IN ('seed', 'ipc')", " AND s.\"@\" IS p.\"@\""},
};

typedef struct lists {
    char *of[LIST_COUNT];
} lists;

static hl_status make_lists(lists *list, hl_database *db, hl_error *err)
{
    *list = (lists){0};
    for (size_t i = 0; i < LIST_COUNT; i++)
        HL_TRY(hl_database_list_columns(db, &list->of[i], list_formats[i].condition,
                                        list_formats[i].pattern, err));
    return HL_OK;
}

static void free_lists(lists *list)
{
    for (size_t i = 0; i < LIST_COUNT; i++)
        free(list->of[i]);
}

/*
 * Averages over traces, and then over seeds. A design is held to every trace that any design of its
 * setup and version was given, so all the means that are not NULL can be compared.
 */
static char *select_means(const lists *list, const char *points, const char *condition)
{
    const char *keys = list->of[KEYS_BUT_SEED], *options = list->of[OPTIONS];
    return hl_text_format(
        "WITH chosen AS (\n"
        " SELECT * FROM %s WHERE status != 'impossible' AND NOT replaced AND (%s\n)),\n"
        "expected AS (\n"
        " SELECT version, setup, count(DISTINCT trace_hash) AS traces FROM chosen GROUP BY 1, 2),\n"
        "per_seed AS (\n"
        " SELECT variant, engine, engine_hash, version, setup, config%s%s,\n"
        "  sum(status = 'done') AS done, sum(status = 'failed') AS failed,\n"
        "  min(complete) AS complete, sum(never_filled) AS never_filled,\n"
        "  max(storage_bits) AS storage_bits, avg(cycles) AS cycles, avg(dropped) AS dropped%s\n"
        " FROM chosen GROUP BY variant, engine, engine_hash, version, setup, config%s),\n"
        "per_design AS (\n"
        " SELECT variant, engine, engine_hash, version, setup, min(config) AS config%s%s,\n"
        "  count(*) AS seeds, sum(done) AS done, sum(failed) AS failed,\n"
        "  min(complete) AS complete, sum(never_filled) AS never_filled,\n"
        "  max(storage_bits) AS storage_bits, avg(cycles) AS cycles, avg(dropped) AS dropped%s\n"
        " FROM per_seed GROUP BY variant, engine, engine_hash, version, setup%s)\n"
        "SELECT variant, engine%s, storage_bits%s,\n"
        "  iif(done = traces * seeds, cycles, NULL) AS cycles,\n"
        "  iif(done = traces * seeds, dropped, NULL) AS dropped,\n"
        "  traces, seeds, failed, traces * seeds - done - failed AS missing, complete,\n"
        "  never_filled%s, setup, config, engine_hash, version\n"
        "FROM per_design JOIN expected USING (version, setup)",
        points, condition, keys, options, list->of[OVER_TRACES], keys, keys, options,
        list->of[OVER_SEEDS], keys, keys, list->of[IF_WHOLE], options);
}

hl_status hl_views_means(hl_database *db, char **out, const char *condition, hl_error *err)
{
    lists list;
    hl_status status = make_lists(&list, db, err);
    *out = status == HL_OK ? select_means(&list, "all_points", condition) : NULL;
    free_lists(&list);
    return status == HL_OK && !*out ? hl_fail_memory(err) : status;
}

/* The figures are carried and grouped as if they were keys. */
static char *select_means_with_figures(lists *list, const char *condition)
{
    char *points =
        hl_text_format("(SELECT p.*" HL_FLOW_COLUMNS HL_FIGURE_COLUMNS " FROM all_points p\n"
                       " LEFT JOIN (SELECT * FROM syntheses JOIN designs ON id = design) s\n"
                       " ON s.version = p.version AND p.engine IN ('model', 'rtl', 'systemc')%s)",
                       list->of[SAME_HARDWARE]);
    char *keys = hl_text_format("%s" HL_FLOW_COLUMNS HL_FIGURE_COLUMNS, list->of[KEYS_BUT_SEED]);
    free(list->of[KEYS_BUT_SEED]);
    list->of[KEYS_BUT_SEED] = keys;
    char *means = points && keys ? select_means(list, points, condition) : NULL;
    free(points);
    return means;
}

hl_status hl_views_means_with_figures(hl_database *db, char **out, const char *condition,
                                      hl_error *err)
{
    lists list;
    hl_status status = make_lists(&list, db, err);
    *out = status == HL_OK ? select_means_with_figures(&list, condition) : NULL;
    free_lists(&list);
    return status == HL_OK && !*out ? hl_fail_memory(err) : status;
}

static hl_status create_point_views(hl_database *db, const lists *list, hl_error *err)
{
    const char *keys = list->of[KEYS], *options = list->of[OPTIONS], *scores = list->of[SCORES];
    return hl_database_run(
        db, err,
        "CREATE VIEW main.all_points AS\n"
        "SELECT t.name AS trace, v.name AS variant, engine%s, storage_bits%s,\n"
        "  cycles, dropped, distinct_paths, never_filled, complete, status, reason%s,\n"
        "  s.options AS setup, config, nullif(engine_hash, '') AS engine_hash,\n"
        "  t.hash AS trace_hash, t.path AS trace_path,\n"
        "  t.id IN (SELECT old.id FROM traces old JOIN traces new USING (path)\n"
        "           WHERE new.swept > old.swept)\n"
        "   OR engine_hash != '' AND engine_path ISNULL AS replaced,\n"
        "  version, p.id AS point\n"
        "FROM points p JOIN traces t ON t.id = p.trace JOIN designs d ON d.id = p.design\n"
        "  JOIN setups s ON s.id = p.setup\n"
        "  LEFT JOIN (SELECT DISTINCT design, name FROM variants) v ON v.design = p.design;\n"
        "CREATE VIEW main.results AS\n"
        "SELECT * FROM all_points WHERE status IN ('done', 'failed');\n"
        "CREATE VIEW main.interval_results AS\n"
        "SELECT trace, variant, engine%s, storage_bits, i.*, complete%s,\n"
        "  setup, config, engine_hash, trace_hash, replaced, version\n"
        "FROM intervals i JOIN all_points USING (point)",
        list->of[KEYS_OF_DESIGN], scores, options, keys, options);
}

hl_status hl_views_create(hl_database *db, hl_error *err)
{
    HL_TRY(hl_database_run(db, err,
                           "DROP VIEW IF EXISTS main.means; DROP VIEW IF EXISTS main.results;"
                           "DROP VIEW IF EXISTS main.interval_results;"
                           "DROP VIEW IF EXISTS main.all_points"));
    lists list;
    hl_status status = make_lists(&list, db, err);
    if (status == HL_OK)
        status = create_point_views(db, &list, err);
    free_lists(&list);
    HL_TRY(status);
    char *means;
    status = hl_views_means(db, &means, "true", err);
    if (status == HL_OK)
        status = hl_database_run(db, err, "CREATE VIEW main.means AS\n%s", means);
    free(means);
    return status;
}
