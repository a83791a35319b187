/* Critical sections with their hottest paths, as `locks --json` gives them. */
#ifndef HL_SIM_REPORT_SECTIONS_H
#define HL_SIM_REPORT_SECTIONS_H

#include "sim/report/threads.h"

/* `critical_sections`, each with its `paths`; null unless the run is a trace. */
hl_json_answer hl_json_add_sections;

#endif
