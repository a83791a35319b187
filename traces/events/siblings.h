/* Finds all the files of a run from the name of its first: NAME.hle, NAME.1.hle, NAME.2.1.hle. */
#ifndef HL_TRACES_EVENTS_SIBLINGS_H
#define HL_TRACES_EVENTS_SIBLINGS_H

#include <stdint.h>

#include "common/array.h"
#include "common/error.h"

typedef struct hl_sibling {
    char *path;
    uint32_t rank, ranks; /* `ranks` is 0 for a process that is no rank, such as mpirun */
} hl_sibling;

typedef struct hl_siblings {
    HL_ARRAY(hl_sibling) files; /* MPI ranks in order, then the rest in the order of their names */
    HL_ARRAY(char *) stale;     /* named like them, but from another run */
} hl_siblings;

/* `files` includes `path` itself. Fails if any of them cannot be opened. Free it either way. */
hl_status hl_siblings_find(hl_siblings *siblings, const char *path, hl_error *err);

void hl_siblings_free(hl_siblings *siblings);

#endif
