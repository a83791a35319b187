/* A new part is one line. LUTs that serve as adders or as memory count as LUTs. */
#include "sim/hardware/fpga_parts.h"

#include <stdio.h>
#include <string.h>

#include "common/array.h"

static const hl_cell_cost ice40_costs[] = {
    {"SB_LUT4", HL_LUTS, 1},
    {"SB_DFF*", HL_FLIP_FLOPS, 1},
    {"SB_RAM40_4K*", HL_BLOCK_RAMS, 1},
    {0},
};

/* A distributed RAM fills two slices, and its write port a third. */
static const hl_cell_cost ecp5_costs[] = {
    {"LUT4", HL_LUTS, 1},
    {"CCU2C", HL_LUTS, 2},
    {"TRELLIS_DPR16X4", HL_LUTS, 6},
    {"TRELLIS_FF", HL_FLIP_FLOPS, 1},
    {"DP16KD", HL_BLOCK_RAMS, 1},
    {"PDPW16KD", HL_BLOCK_RAMS, 1},
    {0},
};

/* Yosys gives each flip-flop its own inverter for the reset. Those take no LUTs once placed. */
static const hl_cell_cost xilinx_costs[] = {
    {"LUT[1-6]", HL_LUTS, 1},         {"SRL*", HL_LUTS, 1},
    {"RAM[36][24]X1S", HL_LUTS, 1},   {"RAM[36][24]X1D", HL_LUTS, 2},
    {"RAM128X1S", HL_LUTS, 2},        {"RAM[36][24]M", HL_LUTS, 4},
    {"RAM128X1D", HL_LUTS, 4},        {"RAM256X1S", HL_LUTS, 4},
    {"FD[RSCP]E*", HL_FLIP_FLOPS, 1}, {"RAMB18E1", HL_BLOCK_RAMS, 1},
    {"RAMB36E1", HL_BLOCK_RAMS, 2},   {0},
};

static const hl_family ice40 = {"ice40", 4, 4096, ice40_costs};
static const hl_family ecp5 = {"ecp5", 4, 18432, ecp5_costs};
static const hl_family xilinx = {"xilinx", 6, 18432, xilinx_costs};

/* Each family's usual part comes first. Unlike the default mapper, abc9 knows carries' delays. */
static const hl_part parts[] = {
    {&ice40, "hx8k", "iCE40HX8K-CT256", "synth_ice40 -abc9", "--hx8k", "ct256", 7680, 32},
    {&ice40, "hx1k", "iCE40HX1K-TQ144", "synth_ice40 -abc9", "--hx1k", "tq144", 1280, 16},
    {&ice40, "lp8k", "iCE40LP8K-CM81", "synth_ice40 -abc9 -device lp", "--lp8k", "cm81", 7680, 32},
    {&ice40, "up5k", "iCE40UP5K-SG48", "synth_ice40 -abc9 -device u", "--up5k", "sg48", 5280, 30},
    {&ecp5, "ecp5", "ECP5", .command = "synth_ecp5 -abc9 -nowidelut"},
    {&xilinx, "xc7", "Xilinx 7 series", .command = "synth_xilinx -family xc7 -flatten -noiopad"},
};

hl_status hl_part_find(const hl_part **out, const char *family, const char *name, hl_error *err)
{
    char names[128] = "";
    family = family ? family : ice40.name;
    for (size_t i = 0; i < HL_LENGTH(parts); i++) {
        if (strcasecmp(parts[i].family->name, family) != 0)
            continue;
        *out = &parts[i];
        if (!name || strcasecmp(parts[i].name, name) == 0)
            return HL_OK;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", parts[i].name);
    }
    if (!*names)
        return hl_misuse(err, "the target must be ice40, ecp5 or xilinx, not '%.100s'", family);
    return hl_misuse(err, "%s has no part '%.100s' here, only %s", family, name, names);
}
