/* Writes the text form of a trace. traces/import/text.c reads it. */
#ifndef HL_TRACES_FORMAT_TEXT_H
#define HL_TRACES_FORMAT_TEXT_H

#include <stddef.h>

#include "traces/format/branch.h"

#define HL_TEXT_HEADER "# thread pc kind next insns"

/* The two comments that mean something: recording paused here; the trace is not whole, and why. */
#define HL_TEXT_GAP "# gap"
#define HL_TEXT_INCOMPLETE "# incomplete: "

enum {
    HL_MAX_TEXT_LINE = 80
};

/*
 * Writes one branch as a line, and returns its length with the newline. There is no terminating
 * zero.
 */
size_t hl_text_line(char line[HL_MAX_TEXT_LINE], uint32_t thread, const hl_branch *branch);

#endif
