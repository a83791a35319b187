/*
 * The first level of a two-level detector: a small direct-mapped table of narrow counters. A path
 * passes only as the carry out of its counter, so it must recur before another takes its place.
 */
#ifndef HL_MODELS_DETECTOR_FILTER_H
#define HL_MODELS_DETECTOR_FILTER_H

#include "models/detector/former.h"

typedef struct hl_filter hl_filter;

/* The shortener must outlive the filter. */
hl_status hl_filter_create(hl_filter **out, const hl_config *config, const hl_shortener *shortener,
                           hl_error *err);

/* Keeps the paths that pass, each weighing its carry. Returns how many those are. */
size_t hl_filter_apply(hl_filter *filter, hl_finished_path *paths, size_t count);

void hl_filter_free(hl_filter *filter); /* accepts NULL */

#endif
