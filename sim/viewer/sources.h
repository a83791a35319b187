/* The source around places that an answer names by file and line. */
#ifndef HL_SIM_VIEWER_SOURCES_H
#define HL_SIM_VIEWER_SOURCES_H

#include "sim/viewer/endpoint.h"

/*
 * `places` is a list of objects with `file`, `line` and perhaps `module`. Adds `sources` to the
 * answer, as in sim/report/excerpts.h. A file is read only if the debug information of the
 * request's input names it, so a database, which anyone may have written, brings none.
 */
hl_status hl_viewer_add_sources(json_t *answer, const json_t *places, const hl_api_request *request,
                                hl_error *err);

#endif
