/* A name that is too long is refused, never cut short. */
#include "common/path.h"

#include <stdio.h>

hl_status hl_path_join(char path[PATH_MAX], const char *folder, const char *name, hl_error *err)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        return hl_fail(err, "%.200s...: path too long", folder);
    return HL_OK;
}
