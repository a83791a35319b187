/* What goes into one build of the RTL: its source files, and the top module's parameters. */
#ifndef HL_SIM_ENGINE_RTL_DESIGN_H
#define HL_SIM_ENGINE_RTL_DESIGN_H

#include "common/array.h"
#include "models/config/config.h"
#include "sim/engine/rtl_flavour.h"

typedef struct hl_design_file {
    char name[64];
    char *text;
} hl_design_file;

/*
 * The files are read once and kept in memory, so that what is built is what was hashed. Two of them
 * are Verilator argument files: sources.f lists the RTL and parameters.f holds the configuration.
 */
typedef struct hl_design {
    HL_ARRAY(hl_design_file) files;
} hl_design;

/* Refuses what only the model has. */
hl_status hl_design_check(const hl_config *config, hl_error *err);

/* Free the design whether or not this succeeds. */
hl_status hl_design_load(hl_design *design, const hl_flavour *flavour, const hl_config *config,
                         hl_error *err);

uint64_t hl_design_hash(const hl_design *design, uint64_t seed);

hl_status hl_design_write(const hl_design *design, const char *folder, hl_error *err);

void hl_design_free(hl_design *design);

#endif
