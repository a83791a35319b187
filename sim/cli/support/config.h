/* The options by which every command chooses a detector's configuration. */
#ifndef HL_SIM_CLI_SUPPORT_CONFIG_H
#define HL_SIM_CLI_SUPPORT_CONFIG_H

#include "sim/cli/support/command.h"
#include "sim/report/detector.h"

/* Zeroed, it is the default. */
typedef struct cli_config {
    const char *preset;
    const char *changes; /* the command's own, to the preset; may be NULL */
    cli_list files, assignments;
} cli_config;

// clang-format off
#define CLI_CONFIG_OPTIONS(config)                                                                 \
    {"preset", "NAME", "start from tiny, 4k, default, 16k, drained, layout, large or wide",        \
     cli_take_text, &(config)->preset, 0},                                                         \
    {"config", "FILE", "then take the keys in this INI file", cli_take_list, &(config)->files, 0}, \
    {"set", "KEY=VALUE", "then set this key; 'hotloop config --keys' lists them", cli_take_list,   \
     &(config)->assignments, 0}
// clang-format on

/* Applies the preset, then the files, then the assignments, and checks the result. */
hl_status cli_config_resolve(const cli_config *chosen, hl_config *config, hl_error *err);

/*
 * Parses the command line, whose options include those of `chosen`, and resolves them. Frees and
 * zeroes `chosen` either way.
 */
hl_status cli_parse_with_config(cli_call *call, const cli_option *options, cli_config *chosen,
                                hl_config *config, hl_error *err);

#endif
