/* How a synthesis and a handoff are described. docs/commands/synth.md defines the keys. */
#ifndef HL_SIM_REPORT_SYNTHESIS_H
#define HL_SIM_REPORT_SYNTHESIS_H

#include "sim/hardware/handoff_state.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

/* In CSV it is one row, which needs the members of `tools` copied into it. */
extern const hl_fields hl_synthesis_fields;

/* A new object with what was built, and its figures; null for each that no tool gave. */
json_t *hl_json_synthesis(const hl_synthesis *synthesis, const hl_instance *block,
                          const hl_flow_request *flow);

/* The same for a handoff that has been made. `complete` is that of its trace. */
json_t *hl_json_handoff(const hl_handoff *handoff, bool complete);

#endif
