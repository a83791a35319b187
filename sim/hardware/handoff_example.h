/* The example system, which a handoff may hold: a processor and firmware around its hl_top. */
#ifndef HL_SIM_HARDWARE_HANDOFF_EXAMPLE_H
#define HL_SIM_HARDWARE_HANDOFF_EXAMPLE_H

#include "sim/hardware/instance.h"

/* The preset that fits both of the example's boards beside its processor. */
#define HL_EXAMPLE_PRESET "tiny"

/* HL_MISUSE unless the block has the ports that the example connects. */
hl_status hl_example_check(const hl_instance *block, hl_error *err);

/* Adds the files of example/. */
hl_status hl_example_add(hl_folder *files, hl_error *err);

#endif
