/* Starts Helgrind or DRD. */
#ifndef HL_SIM_THREADS_RACES_LAUNCH_H
#define HL_SIM_THREADS_RACES_LAUNCH_H

#include <sys/types.h>

#include "common/guardian.h"
#include "sim/threads/races/check.h"

/*
 * A pipe that all processes share. With a log for each, a forked child would write the start of its
 * XML into its parent's.
 */
#define HL_RACE_LOG "log"

/* Each process will write PID.xml in the folder. */
hl_status hl_races_launch(const hl_race_check *check, const char *folder,
                          const hl_inheritance *before, int annotations, pid_t *pid, hl_error *err);

/*
 * The library to preload, or -1 if the program cannot have it. Keep it open while any process runs.
 */
int hl_races_open_annotations(const char *program);

#endif
