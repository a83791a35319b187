/*
 * Tells which loop a path is drawn as part of. Following whole iterations would take longer than a
 * picture may, so this goes by the paths' counts alone.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_LOOP_MAP_H
#define HL_SIM_VIEWER_TIMELINE_LOOP_MAP_H

#include "common/numbering.h"
#include "models/profile/profile.h"

/* Zeroed, it is empty. */
typedef struct hl_loop_map {
    hl_numbering heads; /* of paths that are not closed */
    HL_ARRAY(struct hl_way_on) ways;
} hl_loop_map;

/* Free the map even if this fails. */
hl_status hl_loop_map_learn(hl_loop_map *map, const hl_profile *profile, hl_error *err);

/* The loop's head. The path may be of another profile of the same trace. */
uint64_t hl_loop_map_find(const hl_loop_map *map, const hl_profile *profile, const hl_path *path);

void hl_loop_map_free(hl_loop_map *map);

#endif
