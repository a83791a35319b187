/* The stacks in Valgrind's reports. */
#ifndef HL_SIM_THREADS_RACES_STACK_H
#define HL_SIM_THREADS_RACES_STACK_H

#include "sim/threads/races/races.h"
#include "sim/threads/races/xml.h"

#define HL_RACE_ANNOTATIONS "hotloop-annotations.so" /* made from preload/ */

/* A <frame>, whose texts the races own. */
hl_race_frame hl_race_frame_read(hl_races *races, const hl_xml_node *frame);

/* The frames of a <stack>, which the races own. Empty if the node is NULL. */
hl_race_stack hl_race_stack_read(hl_races *races, const hl_xml_node *stack);

/* Whether the frame is in HL_RACE_ANNOTATIONS. */
bool hl_race_frame_is_annotation(const hl_race_frame *frame);

/* Takes such frames out, in place. */
void hl_race_stack_drop_annotations(hl_race_stack *stack);

/* "main (a.c:17)", or what is known of that. The races own the text. */
const char *hl_race_frame_label(hl_races *races, hl_race_frame frame);

#endif
