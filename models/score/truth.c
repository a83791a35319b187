/* Ranks the true paths, and works out the key that each would have in the detector. */
#include "models/score/truth.h"

#include <stdlib.h>

hl_key hl_truth_key(const hl_profile *profile, const hl_path *path, const hl_config *config)
{
    hl_key key = hl_key_open(config, path->head);
    for (size_t step = 0; step < path->length; step++)
        hl_key_extend(&key, config, hl_profile_step(profile, path, step));
    return hl_key_shorten(&key, config->key_bits);
}

static hl_true_path weigh(const hl_profile *profile, const hl_path *path, const hl_config *config)
{
    return (hl_true_path){
        .path = path,
        .weight = config->weight == HL_WEIGHT_COUNT ? path->count : path->instructions,
        .key = hl_truth_key(profile, path, config),
    };
}

static int heaviest_first(const void *left, const void *right)
{
    const hl_true_path *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->path->id > b->path->id) - (a->path->id < b->path->id);
}

static bool index_keys(hl_truth *truth)
{
    for (size_t i = 0; i < truth->count; i++) {
        const hl_true_path *path = &truth->paths[i], *heavier = hl_truth_find(truth, &path->key);
        truth->total += path->weight;
        if (heavier)
            truth->paths[heavier - truth->paths].aliased_weight += path->weight;
        else if (!hl_index_add(&truth->by_key, hl_key_hash(&path->key), i))
            return false;
    }
    return true;
}

hl_status hl_truth_build(hl_truth *truth, const hl_profile *profile, const hl_config *config,
                         hl_error *err)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    *truth = (hl_truth){.paths = calloc(count + 1, sizeof *truth->paths),
                        .end = hl_profile_clock(profile)};
    if (!truth->paths)
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        if (paths[i].count && (paths[i].closed || !config->closed_only))
            truth->paths[truth->count++] = weigh(profile, &paths[i], config);
    qsort(truth->paths, truth->count, sizeof *truth->paths, heaviest_first);
    if (index_keys(truth))
        return HL_OK;
    hl_truth_free(truth);
    return hl_fail_memory(err);
}

const hl_true_path *hl_truth_find(const hl_truth *truth, const hl_key *key)
{
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&truth->by_key, hl_key_hash(key));
         hl_probe_next(&probe, &item);)
        if (hl_key_equals(&truth->paths[item].key, key))
            return &truth->paths[item];
    return NULL;
}

double hl_truth_share(const hl_truth *truth, uint64_t weight)
{
    return truth->total ? (double)weight / (double)truth->total : 0;
}

void hl_truth_free(hl_truth *truth)
{
    free(truth->paths);
    hl_index_free(&truth->by_key);
    *truth = (hl_truth){0};
}
