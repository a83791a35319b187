/* The RTL under Verilator, with the same interface as the C model. */
#ifndef HL_SIM_ENGINE_COSIM_H
#define HL_SIM_ENGINE_COSIM_H

#include "models/detector/detection.h"
#include "sim/engine/rtl_build.h"
#include "traces/format/batch.h"

typedef struct hl_cosim hl_cosim;

/* Takes some seconds the first time that it meets a configuration, and tells `notify` so. */
hl_status hl_cosim_create(hl_cosim **out, const hl_config *config, hl_notify *notify,
                          hl_error *err);

hl_status hl_cosim_add(hl_cosim *cosim, const hl_batch *batch, hl_error *err);

/* Uses the read-out port. Valid until the next read. Reading does not disturb the run. */
hl_status hl_cosim_read(hl_cosim *cosim, hl_detection *detection, hl_error *err);

void hl_cosim_free(hl_cosim *cosim); /* accepts NULL */

#endif
