/* Answers a report's open questions on all cores. */
#ifndef HL_SIM_VIEWER_REPORT_ROUND_H
#define HL_SIM_VIEWER_REPORT_ROUND_H

#include "sim/viewer/report_part.h"

/*
 * Starts them in their order. A question that fails stays without an answer, and the call itself
 * fails only when memory runs out. `progress` is called on any thread, but on one at a time.
 */
hl_status hl_report_round_run(hl_viewer *viewer, hl_questions *questions,
                              hl_report_progress *progress, hl_error *err);

#endif
