/* The table `syntheses`: what designs cost on an FPGA. */
#ifndef HL_SIM_STUDY_SYNTHESES_H
#define HL_SIM_STUDY_SYNTHESES_H

#include "sim/hardware/synth.h"
#include "sim/study/sql.h"

/* Its columns as SQL lists: those that say how a design was built, and what came of that. */
#define HL_FLOW_COLUMNS ", flow, target, part, adapter, bus, parameters, yosys"
#define HL_FIGURE_COLUMNS                                                                          \
    ", luts, flip_flops, block_rams, logic_cells, fmax_mhz, nextpnr, placement_seed, placements"

/* Whether one of those lists, or both joined, holds the name. */
bool hl_syntheses_has_column(const char *list, const char *name);

/* Adds the table if the file lacks it. */
hl_status hl_syntheses_create(hl_database *db, hl_error *err);

/* Counts the table's rows in a schema, such as "main"; 0 if that has no such table. */
hl_status hl_syntheses_count(hl_database *db, const char *schema, int64_t *count, hl_error *err);

/* Stores a synthesis, in one transaction, in place of any of the same design and flow. */
hl_status hl_syntheses_store(hl_database *db, const hl_synthesis *synthesis,
                             const hl_instance *block, const hl_part *part, hl_error *err);

#endif
