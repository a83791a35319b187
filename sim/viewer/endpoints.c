/* Finds an endpoint by its name. */
#include "sim/viewer/endpoints.h"

#include <string.h>

#define ADDRESS_OF(name) &hl_##name##_endpoint,
const hl_endpoint *const hl_endpoints[] = {HL_ENDPOINTS(ADDRESS_OF) NULL};

hl_status hl_viewer_ask(hl_viewer *viewer, const char *name, const json_t *parameters,
                        json_t **answer, hl_error *err)
{
    for (const hl_endpoint *const *endpoint = hl_endpoints; *endpoint; endpoint++)
        if (strcmp((*endpoint)->name, name) == 0)
            return hl_endpoint_ask(*endpoint, viewer, parameters, answer, err);
    *answer = NULL;
    return hl_misuse(err, "there is no such topic");
}
