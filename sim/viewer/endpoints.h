/* The table of all endpoints. */
#ifndef HL_SIM_VIEWER_ENDPOINTS_H
#define HL_SIM_VIEWER_ENDPOINTS_H

#include "sim/viewer/endpoint.h"

// clang-format off
#define HL_ENDPOINTS(X)                                                                               \
    X(inputs)                                                                                      \
    X(outline)                                                                                     \
    X(study)                                                                                       \
    X(designs)                                                                                     \
    X(runs)                                                                                        \
    X(loops)                                                                                       \
    X(loop)                                                                                        \
    X(accuracy)                                                                                    \
    X(timeline)                                                                                    \
    X(history)                                                                                     \
    X(range_paths)                                                                                 \
    X(range_loops)                                                                                 \
    X(range_calls)                                                                                 \
    X(states)                                                                                      \
    X(range_threads)                                                                               \
    X(dump)                                                                                        \
    X(entry)                                                                                       \
    X(races)                                                                                       \
    X(processes)                                                                                   \
    X(diff)                                                                                        \
    X(findings)                                                                                    \
    /* X(name) stands for hl_name_endpoint */
// clang-format on

#define HL_DECLARE_ENDPOINT(name) extern const hl_endpoint hl_##name##_endpoint;
HL_ENDPOINTS(HL_DECLARE_ENDPOINT)

extern const hl_endpoint *const hl_endpoints[]; /* ends in NULL */

/* hl_endpoint_ask for the endpoint of that name. HL_MISUSE if there is none. */
hl_status hl_viewer_ask(hl_viewer *viewer, const char *name, const json_t *parameters,
                        json_t **answer, hl_error *err);

#endif
