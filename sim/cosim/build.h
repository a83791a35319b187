/* Compiles the RTL for a configuration, or finds it in the cache, and loads it. */
#ifndef HL_SIM_COSIM_BUILD_H
#define HL_SIM_COSIM_BUILD_H

#include "models/config/config.h"
#include "sim/cosim/harness.h"

/* Told in one line of work that will keep the user waiting. */
typedef void hl_notify(const char *message);

/* The code stays loaded for the life of the process. `notify` may be NULL. */
hl_status hl_build_load(const hl_harness_api **out, const hl_config *config, hl_notify *notify,
                        hl_error *err);

#endif
