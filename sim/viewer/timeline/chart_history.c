/* Describes each leading path once. A leader is [key, estimate, share, true share]. */
#include "sim/viewer/timeline/chart.h"

#include <math.h>
#include <stdlib.h>

#include "sim/report/values.h"

typedef struct narrator {
    const hl_profile *profile;
    const hl_path *paths;
    const hl_namer *namer;
    size_t *key_of; /* by hl_leader.place, plus one */
    json_t *keys;
} narrator;

/* In ten-thousandths, since reals are printed at length. */
static json_t *brief_share(double share)
{
    return isnan(share) ? json_null() : json_integer(lround(share * 10000));
}

static json_t *describe_leader(narrator *n, const hl_leader *leader)
{
    if (leader->place && !n->key_of[leader->place]) {
        json_array_append_new(
            n->keys, hl_legend_describe(n->profile, &n->paths[leader->place - 1], true, n->namer));
        n->key_of[leader->place] = json_array_size(n->keys);
    }
    return json_pack("[Iooo]", (json_int_t)n->key_of[leader->place] - 1,
                     hl_json_count(leader->estimate), brief_share(leader->share),
                     brief_share(leader->true_share));
}

static json_t *describe_epoch(narrator *n, const hl_epoch *epoch)
{
    json_t *leaders = json_array();
    for (size_t i = 0; i < epoch->leader_count; i++)
        json_array_append_new(leaders, describe_leader(n, &epoch->leaders[i]));
    return json_pack("{so so so so so si ss so}", "overlap", brief_share(epoch->overlap), "recent",
                     brief_share(epoch->recent_overlap), "admissions",
                     hl_json_count(epoch->admissions), "evictions", hl_json_count(epoch->evictions),
                     "drops", hl_json_count(epoch->drops), "used", (int)epoch->used, "sketch",
                     epoch->sketch, "leaders", leaders);
}

hl_status hl_chart_history(const hl_history *history, const hl_namer *namer, json_t **chart,
                           hl_error *err)
{
    size_t paths;
    narrator n = {history->profile, hl_profile_paths(history->profile, &paths), namer, NULL, NULL};
    if (!(n.key_of = calloc(paths + 1, sizeof *n.key_of)))
        return hl_fail_memory(err);
    n.keys = json_array();
    json_t *epochs = json_array();
    for (size_t i = 0; i < history->epochs.count; i++)
        json_array_append_new(epochs, describe_epoch(&n, &history->epochs.items[i]));
    free(n.key_of);
    *chart = hl_chart_start(history->ruler);
    json_object_set_new(*chart, "keys", n.keys);
    json_object_set_new(*chart, "epochs", epochs);
    return HL_OK;
}
