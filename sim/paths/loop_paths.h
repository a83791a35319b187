/* Finds a path by its id, and the other paths of its loop. */
#ifndef HL_SIM_PATHS_LOOP_PATHS_H
#define HL_SIM_PATHS_LOOP_PATHS_H

#include "models/loops/loops.h"
#include "sim/paths/hot_paths.h"

/* The ids that start with some digits. */
typedef struct hl_id_prefix {
    uint64_t value; /* of those digits */
    int digits;
} hl_id_prefix;

/* HL_MISUSE unless the text is 4 to 16 hexadecimal digits. */
hl_status hl_id_prefix_parse(const char *text, hl_id_prefix *prefix, hl_error *err);

bool hl_id_prefix_matches(hl_id_prefix prefix, uint64_t id);

/* Fails unless exactly one path has such an id. */
hl_status hl_find_path(const hl_profile *profile, hl_id_prefix prefix, const hl_path **path,
                       hl_error *err);

/*
 * Fills `own` with the paths of `all` that start and end in the loop, or in its inner loops, and
 * with `also` if that is not NULL. A NULL loop has no paths. The caller frees own->paths.items.
 */
hl_status hl_paths_of_loop(hl_ranking *own, const hl_ranking *all, const hl_loops *loops,
                           const hl_loop *loop, const hl_path *also, hl_error *err);

#endif
