/* Runs a tool, such as Verilator or Yosys, to its end. Its standard input is empty. */
#ifndef HL_COMMON_TOOL_H
#define HL_COMMON_TOOL_H

#include <stddef.h>

#include "common/spawn.h"

/* To set variables for a tool, begin argv with this and words NAME=VALUE. Errors name the tool. */
#define HL_TOOL_ENV "/usr/bin/env"

/*
 * Runs argv in `folder` (NULL: here), with all its output going to the descriptor `log`, which may
 * be HL_DEV_NULL. Fails unless it exits with 0.
 */
hl_status hl_tool_run(const char *const argv[], const char *folder, int log, hl_error *err);

/* Runs argv and copies the last line that it prints to `line`. Fails if there is none that fits. */
hl_status hl_tool_ask(const char *const argv[], char *line, size_t size, hl_error *err);

#endif
