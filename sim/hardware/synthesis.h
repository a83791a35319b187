/* What the FPGA flow is asked to do, and what it measures. synth.h runs it. */
#ifndef HL_SIM_HARDWARE_SYNTHESIS_H
#define HL_SIM_HARDWARE_SYNTHESIS_H

#include <stdint.h>

#include "sim/hardware/fpga_parts.h"
#include "sim/hardware/workdir.h"

enum {
    HL_MAX_SEEDS = 99,        /* runs of place and route */
    HL_MAX_SEED = 1000000000, /* the value of the first seed */
};

typedef struct hl_flow_request {
    const hl_part *part;
    bool routes;                        /* go on after Yosys; only if the part has a `device` */
    unsigned mhz;                       /* the clock that nextpnr aims for */
    unsigned first_seed, seeds;         /* one run for each of `seeds` consecutive seeds */
    unsigned jobs;                      /* how many of those run at once */
    void (*progress)(const char *step); /* called as each long step starts; may be NULL */
    const _Atomic bool *stop;           /* as in hl_workdir */
} hl_flow_request;

/* How many cells of one type the netlist has. */
typedef struct hl_cell_count {
    char type[48];
    uint64_t count;
} hl_cell_count;

/* One run of place and route. */
typedef struct hl_routing {
    unsigned seed;
    double fmax_mhz;
    uint64_t logic_cells;
    char from[128], to[128];  /* the critical path's ends, as nearly as the netlist names them */
    double logic_ns, wire_ns; /* and its delay */
} hl_routing;

typedef struct hl_synthesis {
    uint64_t used[HL_RESOURCE_COUNT];
    HL_ARRAY(hl_cell_count) cells;
    HL_ARRAY(hl_routing) routings; /* by seed */
    const hl_routing *median;      /* by Fmax: of two middle ones, the slower; NULL if none ran */
    size_t bitstream_bytes;
    bool too_big;      /* it failed as the block does not fit; `used` is still valid if Yosys ran */
    uint64_t rtl_hash; /* of the sources that Yosys read */
    hl_version yosys, nextpnr;
    hl_folder files; /* sources, script, logs, netlist and bitstream */
} hl_synthesis;

#endif
