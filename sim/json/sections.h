/* Critical sections with their hottest paths, as `locks --json` gives them for a trace. */
#ifndef HL_SIM_JSON_SECTIONS_H
#define HL_SIM_JSON_SECTIONS_H

#include "sim/json/values.h"
#include "sim/threads/run.h"

/* An array of at most `top` sections, each with at most as many paths; 0 is all. */
hl_status hl_json_sections(json_t **out, hl_thread_run *run, uint64_t top, hl_error *err);

#endif
