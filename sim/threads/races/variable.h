/* Finds out which memory a race is on. */
#ifndef HL_SIM_THREADS_RACES_VARIABLE_H
#define HL_SIM_THREADS_RACES_VARIABLE_H

#include "sim/threads/races/machine_code.h"
#include "sim/threads/races/xml.h"

/* What an <error> that is a race says of its memory. The races own its texts and its stack. */
hl_race_variable hl_race_variable_read(hl_machine_code *code, const hl_xml_node *error);

#endif
