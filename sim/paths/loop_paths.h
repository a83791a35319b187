/* Finds a path by its id, and the other paths of its loop. */
#ifndef HL_SIM_PATHS_LOOP_PATHS_H
#define HL_SIM_PATHS_LOOP_PATHS_H

#include "sim/paths/hot_paths.h"

/* The ids that start with some digits. */
typedef struct hl_id_prefix {
    uint64_t value; /* of those digits */
    int digits;
} hl_id_prefix;

/* HL_MISUSE unless the text is 4 to 16 hexadecimal digits. */
hl_status hl_id_prefix_parse(const char *text, hl_id_prefix *prefix, hl_error *err);

/* Fails unless exactly one path has such an id. */
hl_status hl_find_path(const hl_profile *profile, hl_id_prefix prefix, const hl_path **path,
                       hl_error *err);

/*
 * Keeps only the paths of the innermost loop that `path` lies in, inner loops included, and sums
 * the ranking anew. That loop has the highest head from which paths lead through `path` and back
 * with no lower head between: common paths if possible. If there is none, only `path` is kept.
 */
hl_status hl_keep_loop_of(hl_ranking *ranking, const hl_profile *profile, const hl_path *path,
                          hl_symbols *symbols, hl_error *err);

/*
 * The same for the loop at `head`: the paths that lead from it and back with no lower head between.
 */
hl_status hl_keep_loop_at(hl_ranking *ranking, const hl_profile *profile, uint64_t head,
                          uint64_t time, hl_symbols *symbols, hl_error *err);

#endif
