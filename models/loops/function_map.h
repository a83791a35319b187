/*
 * Where functions start, and which jumps leave them, as far as the branches alone tell.
 *
 * A function starts wherever a call, a trap or a jump from another module leads, and is taken to
 * reach up to the next such place. An "escape" is the indirect jump, or on Arm and RISC-V the
 * return, by which `throw` or `longjmp` lands in a function that has a call pending. What tells it
 * from a tail call or a switch of coroutines is that the routine which makes it never returns to
 * its caller.
 */
#ifndef HL_MODELS_LOOPS_FUNCTION_MAP_H
#define HL_MODELS_LOOPS_FUNCTION_MAP_H

#include "models/frames/call_stack.h"
#include "models/loops/branch_set.h"

/* What a branch of the set means for functions. */
typedef struct hl_branch_role {
    uint32_t call;     /* of a return: the call that it follows, or HL_NONE */
    bool has_returned; /* of a call */
    bool escapes;
} hl_branch_role;

/* Zeroed, it is empty. */
typedef struct hl_function_map {
    HL_ARRAY(hl_location) entries;  /* ascending; the starts of modules are among them */
    HL_ARRAY(hl_branch_role) roles; /* by branch */
    size_t escapes;                 /* how many branches look like one */
} hl_function_map;

/* The set must be finished. False when memory runs out; free the map even then. */
bool hl_function_map_build(hl_function_map *map, const hl_branch_set *set);

/* Whether a function starts exactly here. */
bool hl_function_map_is_entry(const hl_function_map *map, hl_location location);

/* Whether the two locations lie in the same function. */
bool hl_function_map_holds_both(const hl_function_map *map, hl_location a, hl_location b);

/* The frames that an escape to this location may resume. */
hl_resumption hl_function_map_landing(const hl_function_map *map, hl_location location);

void hl_function_map_free(hl_function_map *map);

#endif
