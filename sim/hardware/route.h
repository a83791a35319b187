/* Places and routes a netlist for iCE40, and packs the result. */
#ifndef HL_SIM_HARDWARE_ROUTE_H
#define HL_SIM_HARDWARE_ROUTE_H

#include "sim/hardware/synth.h"

/* Takes netlist.json through nextpnr once for each seed, and the median through icepack. */
hl_status hl_route(hl_synthesis *synthesis, hl_scratch *scratch, const hl_flow_request *request,
                   hl_error *err);

#endif
