/* What people read: messages and progress on standard error, and text made safe and legible. */
#ifndef HL_SIM_CLI_SUPPORT_TERMINAL_H
#define HL_SIM_CLI_SUPPORT_TERMINAL_H

#include <stdint.h>
#include <stdio.h>

#include "common/text.h"

/* One line on standard error, after "hotloop: ". */
void cli_say(const char *format, ...) HL_PRINTF(1, 2);

/* The same, as an hl_notify. */
void cli_notify(const char *message);

/*
 * Shows work that has gone on for a while, if standard error is a terminal. Call it as often as is
 * convenient, from one thread at a time. Any message, and cli_progress_end, wipe it away.
 */
void cli_progress(const char *format, ...) HL_PRINTF(1, 2);
void cli_progress_end(void);

/* Prints text from a user's files with '?' for each control character. */
void cli_put_safely(const char *text, FILE *stream);

/* The same for a function's name, which it shortens. */
void cli_put_name(const char *name, FILE *stream);

/* Gives "12.3 ms": three digits, in the unit that suits. */
hl_digits cli_duration(double seconds);

#endif
