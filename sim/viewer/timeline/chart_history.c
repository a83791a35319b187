/* Describes each column of a history, and each path among the top entries once, as a key. */
#include "sim/viewer/timeline/chart.h"

#include <math.h>
#include <stdlib.h>

#include "sim/report/field_table.h"

typedef struct builder {
    const hl_profile *profile;
    const hl_path *paths;
    const hl_namer *namer;
    size_t *key_of; /* by hl_top_entry.path_number, plus one */
    json_t *keys;
} builder;

#define TOP_ENTRY "[key: number, estimate: number, share: number]"

// clang-format off
/* history.h explains these. Shares are in millionths. A `key` of -1 is no path's. */
#define EPOCH(F) \
    F(overlap,        COUNT, NULLABLE, brief_share(epoch->overlap)) \
    F(recent_overlap, COUNT, NULLABLE, brief_share(epoch->recent_overlap)) \
    F(admissions,     COUNT, JSON,     epoch->admissions) \
    F(evictions,      COUNT, JSON,     epoch->evictions) \
    F(drops,          COUNT, JSON,     epoch->drops) \
    F(used,           COUNT, JSON,     epoch->used) \
    F(tiles,          TEXT,  JSON,     epoch->tiles) \
    F(top_entries,    ANY(TOP_ENTRY "[]"), JSON, top_entries)
static HL_FIELDS(epoch_fields, EPOCH, .name = "Epoch");

#define HISTORY(F) \
    F(grid,    GROUP(hl_time_grid_fields), JSON, hl_json_add_time_grid(*chart, history->grid)) \
    F(keys,    LIST(hl_legend_key_fields), JSON, b.keys) \
    F(epochs,  LIST(epoch_fields), JSON, epochs) \
    F(entries, COUNT, JSON, history->config->entries)
static HL_FIELDS(history_fields, HISTORY, .name = "History");
// clang-format on

/* In millionths, since reals are printed at length. */
static json_t *brief_share(double share)
{
    return isnan(share) ? json_null() : json_integer(lround(share * 1e6));
}

static json_t *describe_top_entry(builder *b, const hl_top_entry *top_entry)
{
    if (top_entry->path_number && !b->key_of[top_entry->path_number]) {
        hl_legend_append_key(
            b->keys,
            hl_legend_key_of(b->profile, &b->paths[top_entry->path_number - 1], true, b->namer));
        b->key_of[top_entry->path_number] = json_array_size(b->keys);
    }
    return json_pack("[Ioo]", (json_int_t)b->key_of[top_entry->path_number] - 1,
                     hl_json_count(top_entry->estimate), brief_share(top_entry->share));
}

static void add_epoch(json_t *epochs, builder *b, const hl_epoch *epoch)
{
    json_t *top_entries = json_array();
    for (size_t i = 0; i < epoch->top_count; i++)
        json_array_append_new(top_entries, describe_top_entry(b, &epoch->top_entries[i]));
    HL_SET_FIELDS(hl_json_new_row(epochs), EPOCH);
}

hl_status hl_chart_history(const hl_history *history, const hl_namer *namer, json_t **chart,
                           hl_error *err)
{
    size_t paths;
    builder b = {history->profile, hl_profile_paths(history->profile, &paths), namer, NULL, NULL};
    if (!(b.key_of = calloc(paths + 1, sizeof *b.key_of)))
        return hl_fail_memory(err);
    b.keys = json_array();
    json_t *epochs = json_array();
    for (size_t i = 0; i < history->epochs.count; i++)
        add_epoch(epochs, &b, &history->epochs.items[i]);
    free(b.key_of);
    HL_SET_FIELDS(*chart = json_object(), HISTORY);
    return HL_OK;
}
