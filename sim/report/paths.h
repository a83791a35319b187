/* How a path, and any address, is described. */
#ifndef HL_SIM_REPORT_PATHS_H
#define HL_SIM_REPORT_PATHS_H

#include "models/profile/profile.h"
#include "sim/report/values.h"
#include "traces/symbols/symbols.h"

json_t *hl_json_path_id(uint64_t id);

/*
 * Adds `function`, `module`, `offset`, `file` and `line` for an address; and for people, `label`
 * (never null) and `where` ("deflate.c:412", or else "gzip+0x4308").
 */
void hl_json_add_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time);

/* Only `label`, `where` and `module`, for answers that name thousands of addresses. */
void hl_json_add_brief_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time);

/*
 * A row with `id`, `head`, `latch`, `outcomes`, `count`, `instructions`, `closed`,
 * `crosses_functions`, and the description of its head.
 */
json_t *hl_json_path(const hl_profile *profile, const hl_path *path, hl_symbols *symbols);

#endif
