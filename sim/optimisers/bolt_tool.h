/* Finds BOLT, and runs its converter. */
#ifndef HL_SIM_OPTIMISERS_BOLT_TOOL_H
#define HL_SIM_OPTIMISERS_BOLT_TOOL_H

#include <linux/limits.h>
#include <stdint.h>

#include "common/error.h"

#define HL_BOLT_PACKAGE "bolt-19"

/* Finds llvm-bolt on PATH, or else the newest llvm-bolt-N, which is all that Debian installs. */
hl_status hl_bolt_tool_locate(char path[PATH_MAX], hl_error *err);

/*
 * Turns a pre-aggregated profile of `binary` into what `llvm-bolt -data` reads. *rejected is the
 * sum of the counts of the ranges that BOLT could not use.
 */
hl_status hl_bolt_tool_convert(const char *binary, const char *input, const char *output,
                               uint64_t *rejected, hl_error *err);

#endif
