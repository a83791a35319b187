/*
 * The source that goes with a result: {PATH: {"problem": null or why it is withheld, "lines":
 * {"12": TEXT}}}. It holds each line once, however many places lie near it.
 */
#ifndef HL_SIM_REPORT_EXCERPTS_H
#define HL_SIM_REPORT_EXCERPTS_H

#include "sim/report/values.h"
#include "traces/symbols/sources.h"

/* Adds a line and `context` lines on either side. Every frame must have been checked before. */
void hl_json_add_excerpt(json_t *excerpts, const hl_sources *sources, hl_source_line at,
                         unsigned context);

#endif
