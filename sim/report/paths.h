/* How an address, a path and a profile are described. docs/commands/profile.md defines the keys. */
#ifndef HL_SIM_REPORT_PATHS_H
#define HL_SIM_REPORT_PATHS_H

#include "models/loops/loops.h"
#include "sim/paths/hot_paths.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

extern const hl_fields hl_place_fields, hl_brief_place_fields, hl_loop_inlining_fields;
extern const hl_fields hl_path_fields, hl_uncounted_path_fields, hl_hot_path_fields;

/*
 * Adds hl_place_fields for the code that lay at `address` at branch `time`. Two are for people:
 * `label`, which is never null, and `where`: "deflate.c:412", or else "gzip+0x4308".
 */
void hl_json_add_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time);

/*
 * The same for a loop: the address of its head, and the line of its condition. If that was inlined
 * from a library, it is the user's own line that leads there.
 */
void hl_json_add_loop_place(json_t *row, hl_symbols *symbols, const hl_loop *loop);

/* Adds hl_loop_inlining_fields: the function that has that line, and the calls inlined below it. */
void hl_json_add_loop_inlining(json_t *row, hl_symbols *symbols, const hl_loop *loop);

/* As hl_json_add_place, with hl_brief_place_fields, for results that name thousands of addresses.
 */
void hl_json_add_brief_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time);
void hl_json_add_brief_loop_place(json_t *row, hl_symbols *symbols, const hl_loop *loop);

/* Each adds the fields of that name for a path of the profile, with the place of its head. */
void hl_json_add_path(json_t *row, const hl_profile *profile, const hl_path *path,
                      hl_symbols *symbols);
void hl_json_add_uncounted_path(json_t *row, const hl_profile *profile, const hl_path *path,
                                hl_symbols *symbols);

/* A new row of hl_path_fields. */
json_t *hl_json_path(const hl_profile *profile, const hl_path *path, hl_symbols *symbols);

/*
 * A new object with the profile's totals, and under `paths` the ranking's first `top`, or all for
 * 0. `order` is the ranking's, and `instructions` those of the whole window.
 */
json_t *hl_json_profile(const hl_profile *profile, const hl_ranking *ranking, hl_path_order order,
                        uint64_t top, uint64_t instructions, hl_symbols *symbols);

/* Joins an array of those, one for each program of a run, into a new one for the whole run. */
json_t *hl_json_join_profiles(const json_t *profiles, hl_path_order order, uint64_t top);

#endif
