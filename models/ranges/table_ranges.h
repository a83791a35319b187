/* The ranges and taken branches that a detector's entries stand for. */
#ifndef HL_MODELS_RANGES_TABLE_RANGES_H
#define HL_MODELS_RANGES_TABLE_RANGES_H

#include "models/naming/spelled_table.h"
#include "models/ranges/range_profile.h"

/*
 * Adds each entry, as often as its estimate says, which must be of executions. A path does not
 * hold its calls, so these ranges run on through them, and the branches lack them. `modules` may be
 * NULL. False when memory runs out.
 */
bool hl_range_profile_add_table(hl_range_profile *profile, const hl_spelled_table *table,
                                const hl_module_map *modules);

#endif
