/* The exact profile as a detector should see it: weighed, filtered and keyed as configured. */
#ifndef HL_MODELS_SCORE_TRUTH_H
#define HL_MODELS_SCORE_TRUTH_H

#include "common/index.h"
#include "models/detector/key.h"
#include "models/profile/profile.h"

typedef struct hl_true_path {
    const hl_path *path;
    uint64_t weight;
    hl_key key;
    uint64_t
        aliased_weight; /* the weight of lighter paths with this key, if this is its heaviest */
} hl_true_path;

typedef struct hl_truth {
    hl_true_path *paths; /* heaviest first, then by id */
    size_t count;
    uint64_t total; /* of their weights */
    uint64_t end;   /* the profile's clock */
    hl_index by_key;
} hl_truth;

/* The key under which such a detector would store the path. */
hl_key hl_truth_key(const hl_profile *profile, const hl_path *path, const hl_config *config);

/*
 * The caller frees the truth, which is zeroed if memory runs out. It points into the profile, which
 * must stay unchanged for as long as the truth is used.
 */
hl_status hl_truth_build(hl_truth *truth, const hl_profile *profile, const hl_config *config,
                         hl_error *err);

/* The heaviest path with this key, or NULL. */
const hl_true_path *hl_truth_find(const hl_truth *truth, const hl_key *key);

/* A weight as a part of the total; 0 if there are no paths. */
double hl_truth_share(const hl_truth *truth, uint64_t weight);

void hl_truth_free(hl_truth *truth); /* accepts a zeroed one */

#endif
