/* Pairs the programs of two runs, and their paths. docs/commands/diff.md has the rules. */
#ifndef HL_SIM_PATHS_DIFF_H
#define HL_SIM_PATHS_DIFF_H

#include "sim/paths/hot_paths.h"
#include "sim/paths/processes.h"

enum {
    HL_BEFORE,
    HL_AFTER,
    HL_SIDES
};

/* One program, as each run has it; NULL on the side that lacks it. */
typedef struct hl_program_pair {
    const hl_program *sides[HL_SIDES];
} hl_program_pair;

typedef HL_ARRAY(hl_program_pair) hl_program_pairs;

/*
 * Puts every program into exactly one pair: by name, and the rest, which may be builds under two
 * names, in order of their work. `pairs` must be zeroed, and the caller frees pairs->items.
 */
hl_status hl_diff_programs(const hl_processes *before, const hl_processes *after,
                           hl_program_pairs *pairs, hl_error *err);

/* One of the two traces. */
typedef struct hl_diff_side {
    const hl_profile *profile;
    hl_symbols *symbols;
    const hl_module_map *modules;
    const uint64_t *weights; /* of the profile's paths, in place of its counts; or NULL */
} hl_diff_side;

typedef enum hl_match {
    HL_UNMATCHED,
    HL_MATCHED_BY_ADDRESS,
    HL_MATCHED_BY_SOURCE,
    HL_MATCHED_BY_CODE,
} hl_match;

/*
 * One path, as each trace has it. Where the compiler made several copies of one path in the source,
 * their weights are summed, and `paths` has the heaviest.
 */
typedef struct hl_path_pair {
    const hl_path *paths[HL_SIDES]; /* NULL on the side that lacks it */
    uint64_t weights[HL_SIDES];
    hl_match match;
    bool lacks_source; /* it was rebuilt, and there was only its machine code to go by */
} hl_path_pair;

typedef HL_ARRAY(hl_path_pair) hl_path_pairs;

/*
 * Puts every path of either profile into exactly one pair, the largest difference in weight first.
 * `pairs` must be zeroed. They point into the profiles, and the caller frees pairs->items.
 */
hl_status hl_diff_paths(const hl_diff_side sides[HL_SIDES], hl_path_order weight,
                        hl_path_pairs *pairs, hl_error *err);

#endif
