/* Runs other programs, with no shell between: arguments may hold any character. */
#ifndef HL_COMMON_TOOL_H
#define HL_COMMON_TOOL_H

#include <stddef.h>

#include "common/error.h"

/* As argv[0], before words NAME=VALUE and then the program, which is what errors name. */
#define HL_TOOL_ENV "/usr/bin/env"

/* Runs argv in `folder` (NULL: here), with all its output going to the descriptor `log`. */
hl_status hl_tool_run(const char *const argv[], const char *folder, int log, hl_error *err);

/* Runs argv and keeps the last line that it prints. */
hl_status hl_tool_ask(const char *const argv[], char *line, size_t size, hl_error *err);

#endif
