/* The example system, which a handoff may hold: a processor and firmware around its hl_top. */
#ifndef HL_SIM_HARDWARE_HANDOFF_EXAMPLE_H
#define HL_SIM_HARDWARE_HANDOFF_EXAMPLE_H

#include "sim/hardware/instance.h"

/*
 * What fits both of the example's boards beside its processor. The preset's block RAMs have room
 * for four times its entries, and the processor is too slow to need a path counted in every cycle.
 */
#define HL_EXAMPLE_PRESET "tiny"
#define HL_EXAMPLE_CHANGES "entries=256, update_cycles=3"

/* Turns on what the example's firmware shows: the FIFO of hot entries, and multitasking. */
hl_status hl_example_equip(hl_instance *block, hl_error *err);

/* HL_MISUSE unless the block has the ports that the example connects. */
hl_status hl_example_check(const hl_instance *block, hl_error *err);

/* Adds the files of example/. */
hl_status hl_example_add(hl_folder *files, hl_error *err);

#endif
