/* One distinct path and its counts. docs/paths.md defines a path. */
#ifndef HL_MODELS_PROFILE_PATH_H
#define HL_MODELS_PROFILE_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "models/config/path_rule.h"

typedef struct hl_path {
    uint64_t id; /* a hash of the path's contents; shown as 16 hexadecimal digits */
    uint64_t head;
    uint64_t latch; /* the address of the branch at which it ends */
    uint64_t count;
    uint64_t instructions; /* summed over executions */
    uint64_t seen_at;      /* a branch number at which its code was mapped, for naming it */
    uint64_t first_at;     /* hl_profile_clock when the first of `count` ended */
    size_t first_step;     /* see hl_profile_step */
    uint32_t length;       /* branches, the latch included unless it ends before that */
    hl_path_end end;
    bool closed;
} hl_path;

/* Whether where this step leads is a part of the path. */
static inline bool hl_path_knows_target(const hl_path *path, size_t step)
{
    return step + 1 < path->length ||
           (path->end != HL_END_RETURN && path->end != HL_END_INDIRECT_JUMP);
}

#endif
