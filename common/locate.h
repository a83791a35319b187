/* Finds other programs, and the files that hotloop ships beside its executable. */
#ifndef HL_COMMON_LOCATE_H
#define HL_COMMON_LOCATE_H

#include <linux/limits.h>

#include "common/error.h"

/* Searches PATH as a shell does. The message is "<name>: command not found", or says what else. */
hl_status hl_locate_program(const char *name, char path[PATH_MAX], hl_error *err);

/* The same for a tool, with a message that names its Debian package. `path` may be NULL. */
hl_status hl_locate_tool(const char *name, const char *package, char *path, hl_error *err);

/*
 * Finds lib/hotloop/<name> in the executable's folder (a build tree) or in the one above it (an
 * installed prefix), so that either can be moved. The result is absolute.
 */
hl_status hl_locate_resource(const char *name, char path[PATH_MAX], hl_error *err);

#endif
