/* Describes each leading path once. A top_entry is [key, estimate, share, true share]. */
#include "sim/viewer/timeline/chart.h"

#include <math.h>
#include <stdlib.h>

#include "sim/report/values.h"

typedef struct builder {
    const hl_profile *profile;
    const hl_path *paths;
    const hl_namer *namer;
    size_t *key_of; /* by hl_top_entry.place, plus one */
    json_t *keys;
} builder;

/* In ten-thousandths, since reals are printed at length. */
static json_t *brief_share(double share)
{
    return isnan(share) ? json_null() : json_integer(lround(share * 10000));
}

static json_t *describe_top_entry(builder *b, const hl_top_entry *top_entry)
{
    if (top_entry->place && !b->key_of[top_entry->place]) {
        json_array_append_new(
            b->keys,
            hl_legend_describe(b->profile, &b->paths[top_entry->place - 1], true, b->namer));
        b->key_of[top_entry->place] = json_array_size(b->keys);
    }
    return json_pack("[Iooo]", (json_int_t)b->key_of[top_entry->place] - 1,
                     hl_json_count(top_entry->estimate), brief_share(top_entry->share),
                     brief_share(top_entry->true_share));
}

static json_t *describe_epoch(builder *b, const hl_epoch *epoch)
{
    json_t *top_entries = json_array();
    for (size_t i = 0; i < epoch->top_count; i++)
        json_array_append_new(top_entries, describe_top_entry(b, &epoch->top_entries[i]));
    return json_pack("{so so so so so si ss so}", "overlap", brief_share(epoch->overlap), "recent",
                     brief_share(epoch->recent_overlap), "admissions",
                     hl_json_count(epoch->admissions), "evictions", hl_json_count(epoch->evictions),
                     "drops", hl_json_count(epoch->drops), "used", (int)epoch->used, "sketch",
                     epoch->tiles, "leaders", top_entries);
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
        json_array_append_new(epochs, describe_epoch(&b, &history->epochs.items[i]));
    free(b.key_of);
    *chart = hl_chart_start(history->grid);
    json_object_set_new(*chart, "keys", b.keys);
    json_object_set_new(*chart, "epochs", epochs);
    return HL_OK;
}
