/*
 * Measures the block with the open FPGA tools, inside rtl/synth/hl_block_fenced.sv:
 *
 *     sources -- Yosys -- netlist -+- nextpnr, seed 1 -+- the median -- icepack -- bitstream
 *                                  +- nextpnr, seed 2 -+
 */
#ifndef HL_SIM_HARDWARE_SYNTH_H
#define HL_SIM_HARDWARE_SYNTH_H

#include "sim/hardware/instance.h"
#include "sim/hardware/scratch.h"
#include "sim/hardware/target.h"

enum {
    HL_MAX_SEEDS = 99,
    HL_MAX_SEED = 1000000000,
};

typedef struct hl_flow_request {
    const hl_part *part;
    bool routes;  /* only where the part has a `device` */
    unsigned mhz; /* what nextpnr aims for */
    unsigned first_seed, seeds;
    unsigned jobs;
    void (*progress)(const char *step); /* may be NULL */
    const _Atomic bool *stop;           /* as in hl_scratch */
} hl_flow_request;

typedef struct hl_cell_count {
    char type[48];
    uint64_t count;
} hl_cell_count;

typedef struct hl_routing {
    unsigned seed;
    double fmax_mhz;
    uint64_t logic_cells;
    char from[128], to[128]; /* the critical path's ends, as nearly as the netlist names them */
    double logic_ns, wire_ns;
} hl_routing;

typedef struct hl_synthesis {
    uint64_t used[HL_RESOURCE_COUNT];
    HL_ARRAY(hl_cell_count) cells;
    HL_ARRAY(hl_routing) routings; /* by seed */
    const hl_routing *median;      /* of two middle ones, the slower; NULL if none */
    size_t bitstream_bytes;
    bool too_big; /* why it failed; the figures of Yosys are there if its version is */
    hl_version yosys, nextpnr;
    hl_folder files; /* sources, script, logs, netlist and bitstream */
} hl_synthesis;

/* Fails if a tool that the request needs is missing. */
hl_status hl_synthesis_check_tools(const hl_flow_request *request, hl_error *err);

/* Adds the block's sources, the fence, and synth.ys, which makes netlist.json and cells.json. */
hl_status hl_synthesis_prepare(hl_folder *files, const hl_instance *block, const hl_part *part,
                               hl_error *err);

/* Free the synthesis either way. */
hl_status hl_synthesis_run(hl_synthesis *synthesis, const hl_instance *block,
                           const hl_flow_request *request, hl_error *err);

void hl_synthesis_free(hl_synthesis *synthesis); /* accepts a zeroed one */

#endif
