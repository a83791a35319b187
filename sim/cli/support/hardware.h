/* What synth and handoff share: the options that choose a block and a flow. */
#ifndef HL_SIM_CLI_SUPPORT_HARDWARE_H
#define HL_SIM_CLI_SUPPORT_HARDWARE_H

#include "sim/cli/support/config.h"
#include "sim/cli/support/sweep.h"
#include "sim/hardware/synth.h"

typedef struct cli_hardware {
    cli_config config;
    cli_choice adapter, bus;
    cli_list parameters;
    const char *target, *part;
    uint64_t mhz, seed, seeds;
    bool no_route;
    unsigned jobs;
} cli_hardware;

// clang-format off
#define CLI_HARDWARE_OPTIONS(chosen)                                                               \
    CLI_CONFIG_OPTIONS(&(chosen)->config),                                                         \
    {"adapter", "NAME", "the processor's port: rvfi (unless given), etrace or none",               \
     cli_take_choice, &(chosen)->adapter, 0},                                                      \
    {"bus", "NAME", "axi-lite (unless given) or wishbone", cli_take_choice, &(chosen)->bus, 0},    \
    {"parameter", "NAME=VALUE", "set one of the block's own, such as PcBits=64", cli_take_list,    \
     &(chosen)->parameters, 0},                                                                    \
    {"target", "FAMILY", "ice40 (unless given), ecp5 or xilinx", cli_take_text,                    \
     &(chosen)->target, 0},                                                                        \
    {"part", "NAME", "for ice40: hx8k (unless given), hx1k, lp8k or up5k", cli_take_text,          \
     &(chosen)->part, 0},                                                                          \
    {"mhz", "N", "the clock to aim for; 75 unless given", cli_take_positive, &(chosen)->mhz, 0},   \
    {"seeds", "N", "place and route N times, and take the median", cli_take_positive,              \
     &(chosen)->seeds, 0},                                                                         \
    {"seed", "N", "the first seed for placement; 1 unless given", cli_take_positive,               \
     &(chosen)->seed, 0},                                                                          \
    {"no-route", NULL, "stop after Yosys", cli_take_flag, &(chosen)->no_route, 0},                 \
    {"jobs", "N", "use N cores rather than all", cli_take_jobs, &(chosen)->jobs, 'j'}
// clang-format on

/* The choices before any option is given. */
cli_hardware cli_hardware_blank(void);

/*
 * Call after parsing. Loads the block and fills in the flow. The caller frees the block, even if
 * this fails.
 */
hl_status cli_hardware_resolve(const cli_hardware *chosen, hl_instance *block,
                               hl_flow_request *flow, hl_error *err);

/*
 * Ctrl-C ends the tool that is running. Between these two calls it ends hotloop only at the second,
 * so that the tools' folders are removed first.
 */
void cli_hardware_defer_interrupt(hl_flow_request *flow);
void cli_hardware_allow_interrupt(void);

/* Frees the lists that parsing made. */
void cli_hardware_free(cli_hardware *chosen);

#endif
