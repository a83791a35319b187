/* What hotloop needs from the machine, and whether it is there. */
#ifndef HL_SIM_REPORT_DEPENDENCIES_H
#define HL_SIM_REPORT_DEPENDENCIES_H

#include <linux/limits.h>
#include <stdbool.h>

#include "common/error.h"

typedef struct hl_dependency hl_dependency;

struct hl_dependency {
    const char *name;
    const char *use;    /* the commands that dependency it */
    const char *remedy; /* on Debian */
    bool essential;     /* without it, nothing can be recorded */

    /* Says where it is, or why it is not. */
    hl_status (*find)(const hl_dependency *dependency, char place[PATH_MAX], hl_error *err);
    const char *file; /* for `find`, if that is not the name */
};

/* Ends with one that has no name. */
extern const hl_dependency hl_dependencies[];

#endif
