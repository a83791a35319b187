/* Reads one report of a race. */
#ifndef HL_SIM_THREADS_RACES_REPORT_H
#define HL_SIM_THREADS_RACES_REPORT_H

#include "sim/threads/races/machine_code.h"
#include "sim/threads/races/xml.h"

/* The variable and both accesses of an <error> that is a race. The races own its texts and stacks.
 */
hl_race hl_race_read(hl_machine_code *code, const hl_xml_node *error);

#endif
