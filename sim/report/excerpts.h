/*
 * The source that goes with a result: {PATH: {"problem": null or why it is withheld, "lines":
 * {"12": TEXT}}}. It holds each line once, however many places lie near it.
 */
#ifndef HL_SIM_REPORT_EXCERPTS_H
#define HL_SIM_REPORT_EXCERPTS_H

#include "sim/report/values.h"
#include "traces/symbols/sources.h"

/* Their type in a table of fields. */
#define HL_EXCERPTS_TYPE "Record<string, { problem: string | null; lines: Record<string, string> }>"

/*
 * Adds to the object `excerpts` a line and `context` lines on either side. Adds nothing for a file
 * that `sources` has not checked, so check every frame first.
 */
void hl_json_add_excerpt(json_t *excerpts, const hl_sources *sources, hl_source_line at,
                         unsigned context);

#endif
