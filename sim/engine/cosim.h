/* The RTL under Verilator, with the same interface as the C model. */
#ifndef HL_SIM_ENGINE_COSIM_H
#define HL_SIM_ENGINE_COSIM_H

#include "models/detector/detection.h"
#include "sim/engine/rtl_build.h"
#include "traces/format/batch.h"

typedef struct hl_cosim hl_cosim;

/* The top module as it is. Checks use this. */
extern const hl_rtl_recipe hl_whole_recipe;

/* Its two halves, each clocked only while it has work. The results are the same, and come sooner.
 */
extern const hl_rtl_recipe hl_split_recipe;

/*
 * Loads the RTL by one of those recipes, and resets it. A configuration that is not in the cache
 * takes some seconds to build, which it tells `notify` unless that is NULL. The caller frees *out,
 * which is NULL on failure.
 */
hl_status hl_cosim_create(hl_cosim **out, const hl_rtl_recipe *recipe, const hl_config *config,
                          hl_notify *notify, hl_error *err);

/* Lets the halves run side by side, the back end on a thread of its own. */
void hl_cosim_allow_second_core(hl_cosim *cosim);

/* Clocks the trace's next batch into the RTL. Fails if the RTL stops responding. */
hl_status hl_cosim_add(hl_cosim *cosim, const hl_batch *batch, hl_error *err);

/*
 * Reads the table through the read-out port, without disturbing the run. The entries belong to
 * `cosim`, and are valid until the next read.
 */
hl_status hl_cosim_read(hl_cosim *cosim, hl_detection *detection, hl_error *err);

void hl_cosim_free(hl_cosim *cosim); /* accepts NULL */

#endif
