/* Places and routes a netlist for iCE40, and packs the result into a bitstream. */
#ifndef HL_SIM_HARDWARE_PLACE_ROUTE_H
#define HL_SIM_HARDWARE_PLACE_ROUTE_H

#include "sim/hardware/synthesis.h"

/*
 * Needs netlist.json in the scratch folder. Runs nextpnr once for each seed, and icepack on the
 * median. Sets the synthesis's `routings`, `median`, `nextpnr` and `bitstream_bytes`, or `too_big`,
 * and adds the logs and the bitstream to its files.
 */
hl_status hl_place_and_route(hl_synthesis *synthesis, hl_workdir *workdir,
                             const hl_flow_request *request, hl_error *err);

#endif
