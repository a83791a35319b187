/* Builds file names in buffers of PATH_MAX bytes. */
#ifndef HL_COMMON_PATH_H
#define HL_COMMON_PATH_H

#include <linux/limits.h>

#include "common/error.h"

/* Writes "folder/name" to `path`. Fails if that does not fit. */
hl_status hl_path_join(char path[PATH_MAX], const char *folder, const char *name, hl_error *err);

#endif
