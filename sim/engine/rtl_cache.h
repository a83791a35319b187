/*
 * The folder that keeps RTL builds: $HOTLOOP_CACHE, $XDG_CACHE_HOME/hotloop or ~/.cache/hotloop.
 *
 * Files are named by a hash of all that went into them. Each is made in a private workshop and
 * renamed into place, so commands can share the cache with no lock and never see half a file.
 */
#ifndef HL_SIM_ENGINE_RTL_CACHE_H
#define HL_SIM_ENGINE_RTL_CACHE_H

#include <linux/limits.h>

#include "common/error.h"

/* Finds the cache and creates it if need be. The result is absolute. */
hl_status hl_cache_open(char cache[PATH_MAX], hl_error *err);

/* Also removes those that killed commands have left. */
hl_status hl_cache_open_workshop(const char *cache, char workshop[PATH_MAX], hl_error *err);

/* Moves the workshop's file `name` to `path`, replacing whatever is there. */
hl_status hl_cache_publish(const char *workshop, const char *name, const char *path, hl_error *err);

/* Removes a workshop and the files in it. */
void hl_cache_close_workshop(const char *workshop);

/* folder/name */
hl_status hl_cache_join(char path[PATH_MAX], const char *folder, const char *name, hl_error *err);

#endif
