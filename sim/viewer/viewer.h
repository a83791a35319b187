/* The files that the viewer shows, and the settings that they share. */
#ifndef HL_SIM_VIEWER_VIEWER_H
#define HL_SIM_VIEWER_VIEWER_H

#include "sim/viewer/input.h"

/* For one thread at a time. It must not move, since its inputs point to its configuration. */
typedef struct hl_viewer {
    hl_config config;                 /* of the detector to show beside each trace */
    const char *source_folder;        /* NULL, or where to look first for source files */
    bool hides_arguments;             /* of the recorded programs, in every answer */
    const char *process;              /* NULL, or what chose among each run's processes */
    const char *const *named;         /* the files as the user named them, and then NULL */
    HL_ARRAY(hl_viewer_input) inputs; /* those of the named files, and then any other processes */
    HL_ARRAY(hl_shown_run *) runs;
    uint64_t requests; /* how many have been about a lazy input */
} hl_viewer;

/*
 * Opens each file as an input; the event files of one run become one. `paths` ends in NULL, and
 * must outlive the viewer. Close the viewer even if this fails.
 */
hl_status hl_viewer_open(hl_viewer *viewer, const char *const *paths, const hl_config *config,
                         hl_error *err);

/* Closes its inputs, and leaves it zeroed. */
void hl_viewer_close(hl_viewer *viewer);

#endif
