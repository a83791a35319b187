/*
 * Measures the block with the open FPGA tools:
 *
 *     sources -- Yosys -- netlist -+- nextpnr, seed 1 -+- the median -- icepack -- bitstream
 *                                  +- nextpnr, seed 2 -+
 *
 * The top module is a wrapper, rtl/synth/hl_block_fenced.sv, that puts a register on every port of
 * the block. Fmax is then the block's own, whatever the pins of the part.
 */
#ifndef HL_SIM_HARDWARE_SYNTH_H
#define HL_SIM_HARDWARE_SYNTH_H

#include "sim/hardware/instance.h"
#include "sim/hardware/synthesis.h"

/* Fails, naming the package to install, if a tool that the request needs is missing. */
hl_status hl_synthesis_check_tools(const hl_flow_request *request, hl_error *err);

/*
 * Adds to `files` the block's sources, the wrapper, and the script synth.ys, from which Yosys makes
 * netlist.json and cells.json. Runs nothing.
 */
hl_status hl_synthesis_prepare(hl_folder *files, const hl_instance *block, const hl_part *part,
                               hl_error *err);

/* Runs the flow in a scratch folder. The caller frees the synthesis, even if this fails. */
hl_status hl_synthesis_run(hl_synthesis *synthesis, const hl_instance *block,
                           const hl_flow_request *request, hl_error *err);

void hl_synthesis_free(hl_synthesis *synthesis); /* accepts a zeroed one */

#endif
