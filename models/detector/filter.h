/*
 * The first level of a two-level detector: a small direct-mapped table of narrow counters. A path
 * passes only as the carry out of its counter, so it must recur before another takes its place.
 */
#ifndef HL_MODELS_DETECTOR_FILTER_H
#define HL_MODELS_DETECTOR_FILTER_H

#include "models/detector/former.h"

typedef struct hl_filter hl_filter;

/* Needs filter_entries above 0, and a shortener that outlives the filter. The caller frees *out. */
hl_status hl_filter_create(hl_filter **out, const hl_config *config, const hl_shortener *shortener,
                           hl_error *err);

/*
 * Keeps only the paths that pass, moving them to the start of `paths`, and returns how many those
 * are. Each one's weight becomes the carry out of its counter.
 */
size_t hl_filter_apply(hl_filter *filter, hl_finished_path *paths, size_t count);

void hl_filter_free(hl_filter *filter); /* accepts NULL */

#endif
