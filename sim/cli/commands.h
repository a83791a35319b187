/* The commands, grouped by task as --help lists them. Each is defined in the file of its name. */
#ifndef HL_SIM_CLI_COMMANDS_H
#define HL_SIM_CLI_COMMANDS_H

#include "sim/cli/support/command.h"

#define CLI_COMMANDS(GROUP, COMMAND)                                                               \
    GROUP("Get a trace of branches")                                                               \
    COMMAND(record)                                                                                \
    COMMAND(import)                                                                                \
    COMMAND(info)                                                                                  \
    COMMAND(dump)                                                                                  \
    GROUP("Find a program's hot paths")                                                            \
    COMMAND(profile)                                                                               \
    COMMAND(show)                                                                                  \
    COMMAND(loops)                                                                                 \
    COMMAND(calltree)                                                                              \
    COMMAND(diff)                                                                                  \
    GROUP("Study threads and MPI")                                                                 \
    COMMAND(threads)                                                                               \
    COMMAND(waits)                                                                                 \
    COMMAND(locks)                                                                                 \
    COMMAND(heap)                                                                                  \
    COMMAND(races)                                                                                 \
    GROUP("See results, and find what is wrong")                                                   \
    COMMAND(view)                                                                                  \
    COMMAND(report)                                                                                \
    COMMAND(diagnose)                                                                              \
    COMMAND(export)                                                                                \
    GROUP("Try a detector")                                                                        \
    COMMAND(detect)                                                                                \
    COMMAND(explain)                                                                               \
    COMMAND(config)                                                                                \
    GROUP("Compare many detectors")                                                                \
    COMMAND(sweep)                                                                                 \
    COMMAND(merge)                                                                                 \
    COMMAND(query)                                                                                 \
    COMMAND(pareto)                                                                                \
    COMMAND(tune)                                                                                  \
    GROUP("Build the hardware")                                                                    \
    COMMAND(wave)                                                                                  \
    COMMAND(synth)                                                                                 \
    COMMAND(handoff)                                                                               \
    COMMAND(decode)                                                                                \
    GROUP("Check this machine")                                                                    \
    COMMAND(doctor)

#define CLI_NO_HEADING(text)
#define CLI_DECLARE(name) extern const cli_command cli_##name##_command;
CLI_COMMANDS(CLI_NO_HEADING, CLI_DECLARE)

#endif
