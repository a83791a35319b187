/* The designs of a study: each a configuration and an engine, to be tried on every trace. */
#ifndef HL_SIM_STUDY_GRID_H
#define HL_SIM_STUDY_GRID_H

#include "sim/study/engine_set.h"
#include "sim/study/study.h"

typedef struct hl_grid_design {
    hl_point point;
    const char *variant; /* or NULL */
} hl_grid_design;

/* Designs in which a key is varied, but another key turns off what it configures. */
typedef struct hl_idle_designs {
    size_t count;
    hl_config example;
} hl_idle_designs;

/* Zeroed, it is empty. It holds the impossible designs too, and may hold one twice. */
typedef struct hl_grid {
    HL_ARRAY(hl_grid_design) designs;
    hl_engine_set engines;
    const char *study; /* the path under which its variants are kept, or NULL */
    hl_idle_designs idle[HL_KEY_COUNT];
} hl_grid;

/*
 * Lists the study's designs. HL_MISUSE, before making any, if they would come to more than
 * HL_MAX_POINTS. The grid borrows names from the study, and the caller frees it either way.
 */
hl_status hl_grid_build(hl_grid *grid, const hl_study *study, hl_error *err);

/* Frees the designs, unloads the engines, and zeroes the grid. */
void hl_grid_free(hl_grid *grid);

#endif
