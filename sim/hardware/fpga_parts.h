/* The FPGA families and parts that the block is synthesised for. */
#ifndef HL_SIM_HARDWARE_FPGA_PARTS_H
#define HL_SIM_HARDWARE_FPGA_PARTS_H

#include "common/error.h"

typedef enum hl_resource {
    HL_LUTS,
    HL_FLIP_FLOPS,
    HL_BLOCK_RAMS,
    HL_RESOURCE_COUNT,
} hl_resource;

/* How much of which resource one cell of a netlist takes. */
typedef struct hl_cell_cost {
    const char *pattern; /* of its type, with wildcards as in a shell */
    hl_resource resource;
    unsigned amount;
} hl_cell_cost;

typedef struct hl_family {
    const char *name;
    unsigned lut_inputs, ram_bits;
    const hl_cell_cost *costs; /* ends with a zeroed one */
} hl_family;

typedef struct hl_part {
    const hl_family *family;
    const char *name;             /* as users write it; the family's where no one part is meant */
    const char *title;            /* as its maker writes it */
    const char *command;          /* that synthesises for it in Yosys */
    const char *device, *package; /* nextpnr-ice40's; NULL if it is never placed */
    unsigned logic_cells, block_rams; /* that it has */
} hl_part;

/*
 * Gives a static part. A NULL family is iCE40, and a NULL name is the family's default part.
 * HL_MISUSE, with the choices, for an unknown name.
 */
hl_status hl_part_find(const hl_part **out, const char *family, const char *name, hl_error *err);

#endif
