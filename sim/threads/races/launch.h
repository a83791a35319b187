/* Starts Helgrind or DRD. */
#ifndef HL_SIM_THREADS_RACES_LAUNCH_H
#define HL_SIM_THREADS_RACES_LAUNCH_H

#include "common/supervisor.h"

typedef struct hl_race_check {
    const char *tool;           /* "helgrind" or "drd" */
    const char *const *command; /* these three end in NULL, and the next two may be NULL */
    const char *const *suppressions;
    const char *const *valgrind_options;
    const char *save;      /* NULL, or where to keep the XML: NAME.xml, NAME.1.xml, ... */
    bool output_to_stderr; /* the program's standard output */
    void (*notify)(const char *message);
} hl_race_check;

/*
 * A pipe that all processes share. With a log for each, a forked child would write the start of its
 * XML into its parent's.
 */
#define HL_RACE_LOG "log"

/*
 * Starts Valgrind as the supervisor's program. Each process will write PID.xml in `folder`, where
 * the pipe HL_RACE_LOG must exist. Fails for a statically linked program.
 */
hl_status hl_races_launch(hl_supervisor *supervisor, const hl_race_check *check, const char *folder,
                          hl_error *err);

#endif
