/*
 * Where an OTF2 archive goes. An archive is NAME.otf2, NAME.def and the folder NAME. It is written
 * in a hidden folder beside them, and replaces an older one only once it is whole.
 */
#ifndef HL_SIM_REPORT_EXPORT_OTF2_PLACE_H
#define HL_SIM_REPORT_EXPORT_OTF2_PLACE_H

#include <stdbool.h>

#include "common/error.h"

typedef struct hl_otf2_place {
    char *folder, *name;
    char *draft; /* the folder in which to write it */
    bool made_folder;
} hl_otf2_place;

/*
 * `path` is an anchor, NAME.otf2, or else a folder for traces.otf2. Refuses to replace anything but
 * an archive. Close it even if this fails.
 */
hl_status hl_otf2_place_open(hl_otf2_place *place, const char *path, hl_error *err);

hl_status hl_otf2_place_commit(hl_otf2_place *place, hl_error *err);

/* Removes the draft, and whatever a commit replaced. */
void hl_otf2_place_close(hl_otf2_place *place);

#endif
