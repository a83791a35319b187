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
    hl_loop_profile_free(&overview->loops);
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

/* The bins and the loops each read the trace, on a thread of their own. */
typedef struct readings {
    hl_overview *overview;
    const hl_viewer_input *input;
} readings;

static hl_status read_one(void *context, size_t which, hl_error *err)
{
    readings *r = context;
    hl_time_grid grid = hl_time_grid_over(0, hl_reader_length(r->input->reader).insns, BINS);
    hl_loop_detail detail = r->overview->has_figures ? HL_LOOP_FIGURES : HL_LOOP_NESTING;
    return which ? hl_loop_profile_of_file(&r->overview->loops, r->input->path, r->input->symbols,
                                           detail, err)
                 : hl_bins_fill(&r->overview->bins, r->input->path, grid, AMOUNTS, err);
}

static hl_status read_both(hl_overview *overview, const hl_viewer_input *input, hl_error *err)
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
    overview->has_figures = input->is_reported; /* so that it never changes under other threads */
    hl_status status = read_both(overview, input, err);
    overview->namer = (hl_namer){input->symbols, overview->loops.loops};
    if (status == HL_OK)
        open_notable_modules(&overview->bins, input->symbols);
    else
        free_overview(overview);
    return status;
}

static const hl_cache_kind kind = {make_overview, free_overview};

hl_status hl_overview_of(hl_viewer_input *input, const hl_overview **overview, hl_error *err)
{
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    *overview = made;
    return HL_OK;
}

hl_status hl_overview_with_figures(hl_viewer_input *input, const hl_overview **overview,
                                   hl_error *err)
{
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    hl_overview *own = made;
    if (!own->has_figures) {
        HL_TRY(hl_loop_profile_add_detail(&own->loops, input->path, HL_LOOP_FIGURES, err));
        own->has_figures = true;
    }
    *overview = own;
    return HL_OK;
}
