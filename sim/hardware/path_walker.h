/* Finds the path that a key stands for, by walking the code from its head along its outcomes. */
#ifndef HL_SIM_HARDWARE_PATH_WALKER_H
#define HL_SIM_HARDWARE_PATH_WALKER_H

#include "models/detector/key.h"
#include "models/profile/profile.h"
#include "sim/hardware/isa/instruction_set.h"
#include "sim/hardware/load_map.h"
#include "sim/hardware/range_filter.h"

typedef enum hl_walk_result {
    HL_WALK_PATH,      /* head and path are known */
    HL_WALK_HEAD,      /* only the head is: the key is folded, or the instruction set unknown */
    HL_WALK_AMBIGUOUS, /* several addresses end in the head's bits, and fit equally well */
    HL_WALK_MISFIT,    /* the code at the head cannot have these outcomes */
    HL_WALK_OUTSIDE,   /* it may lie in code that is not given, or was not watched */
    HL_WALK_HASHED,    /* the key is only a hash */
} hl_walk_result;

typedef struct hl_walk {
    hl_walk_result result;
    uint64_t head;
    bool confirmed; /* the code speaks for this head, as well as it can */
    size_t path;    /* its place among hl_profile_paths of the walker's profile */
} hl_walk;

/* Set the first two members, and the next two if known. They must outlive it. Zero the rest. */
typedef struct hl_walker {
    const hl_elf_code *code;
    const hl_config *config;
    const hl_load_map *loads;     /* all the code that ran, of which `code` may be a part */
    const hl_range_filter *range; /* to which the block was confined */

    const hl_instruction_set *isa;
    hl_profile *profile;       /* the paths found, with their true ids; its counts mean nothing */
    uint64_t batches;          /* given to that profile */
    HL_ARRAY(hl_branch) steps; /* of the latest walk, up to the branch that ended it */
    HL_ARRAY(uint64_t) loop_heads; /* sorted; made when first needed */
} hl_walker;

/*
 * Says in *walk what the code tells of the key. A path that is found is added to walker->profile,
 * whose paths may move. Fails only when memory runs out.
 */
hl_status hl_walker_find(hl_walker *walker, const hl_key *key, hl_walk *walk, hl_error *err);

void hl_walker_free(hl_walker *walker); /* accepts a zeroed one */

#endif
