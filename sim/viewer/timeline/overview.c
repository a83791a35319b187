/* Bins the whole trace once, finely enough for most zooms. Only the profile's size is unbounded. */
#include "sim/viewer/timeline/overview.h"

#include <stdlib.h>

#include "common/pool.h"
#include "sim/viewer/timeline/scope.h"

enum {
    BINS = 32 * HL_CHART_COLUMNS, /* so a finer chart is of at most a 32nd of the trace */
    AMOUNTS = 4 << 20,            /* 64 MB */
    NOTABLE = 1000000,            /* a path with one in so many instructions */
};

static void free_overview(void *made)
{
    hl_overview *overview = made;
    hl_bins_free(&overview->bins);
    hl_calls_free(overview->calls);
    hl_history_free(&overview->history);
    free(overview);
}

/* Opening a module's line tables takes longer than a zoom may, so it is not left for one. */
static void open_notable_modules(const hl_bins *bins, hl_symbols *symbols)
{
    const hl_module_map *map = hl_symbols_modules(symbols);
    bool *opened = calloc(map->modules.count + 1, sizeof *opened);
    size_t count;
    const hl_path *paths = hl_profile_paths(bins->profile, &count);
    uint64_t least = hl_time_grid_edge(bins->grid, bins->grid.columns) / NOTABLE;
    for (const hl_path *path = paths; opened && path < paths + count; path++) {
        const hl_mapped_module *module =
            path->instructions > least ? hl_module_map_find(map, path->head, path->seen_at) : NULL;
        if (module && !opened[module - map->modules.items]) {
            opened[module - map->modules.items] = true;
            hl_symbols_source(symbols, path->head, path->seen_at);
        }
    }
    free(opened);
}

/* A history that fails must not fail the overview. It is tried again by itself, and says why. */
static hl_status share_chunk(void *context, const hl_replay_chunk *chunk, hl_error *err)
{
    hl_overview *overview = context;
    if (overview->history.tracker && hl_history_take(&overview->history, chunk, err) != HL_OK)
        hl_history_free(&overview->history);
    return hl_calls_add(overview->calls, chunk->batch, err);
}

static hl_status read_bins(hl_overview *overview, const hl_viewer_input *input, hl_error *err)
{
    uint64_t length = hl_reader_length(input->reader).insns;
    hl_time_grid grid = hl_time_grid_over(0, length, BINS);
    if (!input->is_reported)
        return hl_bins_fill(&overview->bins, input->path, grid, AMOUNTS, err);
    hl_history *history = &overview->history;
    if (input->history_columns &&
        hl_path_rule_equals(hl_config_path_rule(input->config), (hl_path_rule){0}) &&
        hl_history_start(history, input->config,
                         hl_time_grid_over(0, length, input->history_columns), err) != HL_OK)
        hl_history_free(history);
    HL_TRY(hl_calls_create(&overview->calls, input->symbols, false, err));
    HL_TRY(hl_bins_fill_sharing(&overview->bins, input->path, grid, AMOUNTS, share_chunk, overview,
                                err));
    if (history->tracker)
        HL_TRY(hl_history_finish(history, err));
    return hl_calls_finish(overview->calls, input->reader, &(hl_window){0}, &overview->call_tree,
                           err);
}

/* The bins and the loops each read the trace, on a thread of their own. */
typedef struct readings {
    hl_overview *overview;
    hl_viewer_input *input;
} readings;

static hl_status read_one(void *context, size_t which, hl_error *err)
{
    readings *r = context;
    return which ? hl_whole_loops_of(r->input, &r->overview->loops, err)
                 : read_bins(r->overview, r->input, err);
}

static hl_status read_both(hl_overview *overview, hl_viewer_input *input, hl_error *err)
{
    hl_pool *pool;
    HL_TRY(hl_pool_create(&pool, 2, err));
    hl_status status = hl_pool_try(pool, 2, read_one, &(readings){overview, input}, err);
    hl_pool_free(pool);
    return status;
}

static hl_status make_overview(void **out, hl_viewer_input *input, hl_error *err)
{
    hl_overview *overview = *out = calloc(1, sizeof *overview);
    if (!overview)
        return hl_fail_memory(err);
    hl_status status = read_both(overview, input, err);
    if (status != HL_OK) {
        free_overview(overview);
        return status;
    }
    overview->namer = (hl_namer){input->symbols, overview->loops->loops};
    open_notable_modules(&overview->bins, input->symbols);
    return HL_OK;
}

hl_status hl_overview_of(hl_viewer_input *input, const hl_overview **overview, hl_error *err)
{
    static const hl_cache_kind kind = {make_overview, free_overview};
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    *overview = made;
    return HL_OK;
}
