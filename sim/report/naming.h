/* How the loops that were named from a table are described. docs/naming.md defines the keys. */
#ifndef HL_SIM_REPORT_NAMING_H
#define HL_SIM_REPORT_NAMING_H

#include "models/naming/naming.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

extern const hl_fields hl_named_loop_fields;

/* A new row for one of the naming's loops. */
json_t *hl_json_named_loop(const hl_naming *naming, const hl_named_loop *named,
                           hl_symbols *symbols);

/* A new array of its `top` heaviest, or all for 0. */
json_t *hl_json_named_loops(const hl_naming *naming, uint64_t top, hl_symbols *symbols);

#endif
