/*
 * The calls that a table's entries do not hold, but that follow from them and from the code.
 *
 * A direct call is read off the code of the range that runs through it. Indirect ones show as a
 * surplus: if 90 ranges start at a function's entry and only 60 known branches arrive there, 30
 * came from somewhere unknown.
 *
 * Where a `switch` led is not guessed in that way. BOLT discards a function's whole profile for one
 * edge that its graph lacks, and the ranges of each case say enough.
 */
#ifndef HL_SIM_OPTIMISERS_IMPLIED_H
#define HL_SIM_OPTIMISERS_IMPLIED_H

#include "models/ranges/range_profile.h"
#include "traces/import/elf_code.h"
#include "traces/symbols/functions.h"

/* All three must use the same addresses. False when memory runs out. */
bool hl_implied_add(hl_module_ranges *counts, const hl_elf_code *code, hl_functions *functions);

#endif
