/* Choosing, ranking and describing the paths of an exact profile. */
#ifndef HL_SIM_PATHS_HOT_PATHS_H
#define HL_SIM_PATHS_HOT_PATHS_H

#include "models/profile/profile.h"
#include "sim/paths/code_filter.h"

typedef enum hl_path_order {
    HL_BY_COUNT,
    HL_BY_INSTRUCTIONS
} hl_path_order;

/* As users write them. Ends in NULL. */
extern const char *const hl_path_order_names[];

typedef struct hl_ranking {
    HL_ARRAY(const hl_path *) paths; /* those whose heads pass the filter, heaviest first */
    uint64_t count, instructions;    /* summed over all paths, whatever the filter */
    uint64_t waiting; /* instructions of busy waiting (spinning.h); such paths come last */
} hl_ranking;

/* The ranking points into the profile. The caller frees ranking->paths.items. */
hl_status hl_rank_paths(const hl_profile *profile, hl_path_order order,
                        const hl_code_filter *filter, hl_symbols *symbols, hl_ranking *ranking,
                        hl_error *err);

/* "TNN": its conditional branches. The caller frees it; NULL when memory runs out. */
char *hl_path_outcomes(const hl_profile *profile, const hl_path *path);

/* Whether it leaves the function of its head, as by a tail call. */
bool hl_path_crosses_functions(const hl_profile *profile, const hl_path *path, hl_symbols *symbols);

/* As JSON has it: "back-edge", "return", ... */
const char *hl_path_end_name(hl_path_end end);

#endif
