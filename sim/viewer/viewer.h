/* The files that someone is looking at, and the answers to their page's questions. */
#ifndef HL_SIM_VIEWER_VIEWER_H
#define HL_SIM_VIEWER_VIEWER_H

#include <jansson.h>

#include "sim/viewer/input.h"

/* One thread at a time. It must not move, since its inputs point to its configuration. */
typedef struct hl_viewer {
    hl_config config;
    const char *source_folder; /* NULL, or where to look first for source files */
    HL_ARRAY(hl_viewer_input) inputs;
} hl_viewer;

/* The paths end in NULL, and must outlive the viewer. Close it even if this fails. */
hl_status hl_viewer_open(hl_viewer *viewer, const char *const *paths, const hl_config *config,
                         hl_error *err);

/* `parameters` is an object of strings. HL_MISUSE if there is no such topic or input. */
hl_status hl_viewer_ask(hl_viewer *viewer, const char *topic, const json_t *parameters,
                        json_t **answer, hl_error *err);

/* Compact JSON text, which the caller frees. NULL when memory runs out. */
char *hl_viewer_spell(const json_t *answer);

void hl_viewer_close(hl_viewer *viewer);

#endif
