/*
 * Where an OTF2 archive goes. An archive is NAME.otf2, NAME.def and the folder NAME. It is written
 * in a hidden folder beside them, and replaces an older one only once it is whole.
 */
#ifndef HL_SIM_REPORT_EXPORT_OTF2_OUTPUT_H
#define HL_SIM_REPORT_EXPORT_OTF2_OUTPUT_H

#include <stdbool.h>

#include "common/error.h"

typedef struct hl_otf2_output {
    char *folder, *name;
    char *draft; /* the folder in which to write it */
    bool made_folder;
} hl_otf2_output;

/*
 * `path` is the anchor file, NAME.otf2, or else a folder for traces.otf2. Makes the draft folder.
 * Refuses to replace anything but an archive. Close the output even if this fails.
 */
hl_status hl_otf2_output_open(hl_otf2_output *output, const char *path, hl_error *err);

/* Moves the finished archive from the draft folder into place. On failure the old one stays. */
hl_status hl_otf2_output_commit(hl_otf2_output *output, hl_error *err);

/* Removes the draft folder, with any archive that a commit replaced, and frees the names. */
void hl_otf2_output_close(hl_otf2_output *output);

#endif
