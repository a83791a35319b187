/* What hotloop needs from the machine, and whether it is there. */
#ifndef HL_SIM_REPORT_DEPENDENCIES_H
#define HL_SIM_REPORT_DEPENDENCIES_H

#include "sim/report/fields.h"
#include "sim/report/values.h"

extern const hl_fields hl_dependency_fields;

/*
 * Looks for everything that some command needs, and gives a new object with a row for each under
 * `needs`. *can_record is false if one is missing without which nothing can be recorded.
 */
json_t *hl_json_dependencies(bool *can_record);

#endif
