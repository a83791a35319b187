/*
 * The folder that keeps RTL builds: $HOTLOOP_CACHE, $XDG_CACHE_HOME/hotloop or ~/.cache/hotloop.
 *
 * Files are named by a hash of all that went into them. Each is made in a scratch folder and
 * renamed into place, so commands can share the cache with no lock and never see half a file.
 */
#ifndef HL_SIM_ENGINE_RTL_CACHE_H
#define HL_SIM_ENGINE_RTL_CACHE_H

#include "common/scratch.h"

/* Finds the cache and creates it if need be. The result is absolute. */
hl_status hl_cache_open(char cache[PATH_MAX], hl_error *err);

/*
 * Makes a scratch folder in the cache, for the caller to remove with hl_scratch_remove. First it
 * removes those that killed commands have left on this host.
 */
hl_status hl_cache_make_scratch(const char *cache, char scratch[PATH_MAX], hl_error *err);

/* Moves the scratch folder's file `name` to `path`, replacing whatever is there. */
hl_status hl_cache_publish(const char *scratch, const char *name, const char *path, hl_error *err);

#endif
