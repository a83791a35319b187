/* The commands, in the order that --help lists them. Each is defined in the file of its name. */
#ifndef HL_SIM_CLI_COMMANDS_H
#define HL_SIM_CLI_COMMANDS_H

#include "sim/cli/support/command.h"

#define CLI_COMMANDS(X)                                                                            \
    X(record)                                                                                      \
    X(import)                                                                                      \
    X(info)                                                                                        \
    X(dump)                                                                                        \
    X(profile)                                                                                     \
    X(show)                                                                                        \
    X(loops)                                                                                       \
    X(calltree)                                                                                    \
    X(diff)                                                                                        \
    X(export)                                                                                      \
    X(locks)                                                                                       \
    X(waits)                                                                                       \
    X(heap)                                                                                        \
    X(races)                                                                                       \
    X(threads)                                                                                     \
    X(detect)                                                                                      \
    X(explain)                                                                                     \
    X(diagnose)                                                                                    \
    X(wave)                                                                                        \
    X(sweep)                                                                                       \
    X(merge)                                                                                       \
    X(query)                                                                                       \
    X(pareto)                                                                                      \
    X(tune)                                                                                        \
    X(synth)                                                                                       \
    X(decode)                                                                                      \
    X(handoff)                                                                                     \
    X(view)                                                                                        \
    X(report)                                                                                      \
    X(config)                                                                                      \
    X(doctor)

#define CLI_DECLARE(name) extern const cli_command cli_##name##_command;
CLI_COMMANDS(CLI_DECLARE)

#endif
