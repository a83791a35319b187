/* What the files of this folder share. When memory runs out, these set `exhausted` and carry on. */
#ifndef HL_SIM_THREADS_RACES_PARTS_H
#define HL_SIM_THREADS_RACES_PARTS_H

#include "sim/threads/races/races.h"
#include "sim/threads/races/xml.h"

#define HL_RACE_ANNOTATIONS "hotloop-openmp.so" /* made from openmp/ */

/* Has the memory freed with the races, and returns it. NULL counts as running out. */
void *hl_races_own(hl_races *races, void *memory);

/* Owned text, or "" without memory. */
const char *hl_races_format(hl_races *races, const char *format, ...) HL_PRINTF(2, 3);
const char *hl_races_copy(hl_races *races, const char *text); /* NULL gives NULL */

/* These give the number of the group that the report joins or begins. */
size_t hl_races_add(hl_races *races, hl_race report);
size_t hl_races_add_problem(hl_races *races, hl_race_problem report);

/* From a <stack>, which may be NULL. */
hl_race_stack hl_race_stack_read(hl_races *races, const hl_xml_node *stack);

bool hl_race_frame_is_annotation(const hl_race_frame *frame);

/* Takes out the frames of our own annotations. */
void hl_race_stack_tidy(hl_race_stack *stack);

/* "main (a.c:17)", or what is known of that. */
const char *hl_race_frame_label(hl_races *races, hl_race_frame frame);

/* What follows the last '/'; "" for NULL. */
const char *hl_race_file_name(const char *path);

/* From an <error> that is a race. */
hl_race hl_race_read(hl_races *races, const hl_xml_node *error);
hl_race_variable hl_race_variable_read(hl_races *races, const hl_xml_node *error);

/* The words of a <what>, <xwhat>, <auxwhat> or <xauxwhat>; "" for anything else. */
const char *hl_race_words(const hl_xml_node *node);

/* Once the accesses have their source. */
hl_race_doubt hl_race_judge(const hl_race *race);

const char *hl_race_suppression(hl_races *races, const hl_race *race);

#endif
