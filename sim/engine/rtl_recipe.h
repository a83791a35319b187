/* One way to build the RTL into something that runs: plain, traced, or for SystemC. */
#ifndef HL_SIM_ENGINE_RTL_RECIPE_H
#define HL_SIM_ENGINE_RTL_RECIPE_H

#include "common/error.h"

/* Each list ends at its first NULL. */
typedef struct hl_rtl_recipe {
    const char *name, *extension; /* of the result, in the cache */
    const char *top;              /* the module that takes the configuration */

    /* Under lib/hotloop. A .f stands for the files that it lists. All land in one folder. */
    const char *files[12];

    const char *settings[3];  /* NAME=VALUE, for Verilator's environment */
    const char *verilate[12]; /* further options */
    const char *runtime;      /* a further source of Verilator's library, or NULL */
    const char *link[4];

    /* Before a build, says what else the machine lacks. May be NULL. */
    hl_status (*require)(hl_error *err);
} hl_rtl_recipe;

#endif
