/* Compiles the RTL for a configuration, or finds it in the cache, and loads it. */
#ifndef HL_SIM_ENGINE_RTL_BUILD_H
#define HL_SIM_ENGINE_RTL_BUILD_H

#include "models/config/config.h"
#include "sim/engine/harness.h"
#include "sim/engine/rtl_recipe.h"

/* Tells the user, in one line, of work that will keep them waiting. */
typedef void hl_notify(const char *message);

/* Loads or starts what was built. */
typedef hl_status hl_build_user(void *context, const char *path, hl_error *err);

/*
 * Calls `use` with the path of the built file, building it first if the cache lacks it. If `use`
 * refuses a cached file, that is built again and offered once more. `notify` may be NULL.
 */
hl_status hl_build_use(const hl_rtl_recipe *recipe, const hl_config *config, hl_build_user *use,
                       void *context, hl_notify *notify, hl_error *err);

/*
 * The same for a shared object: loads it, and sets *exports to its HL_HARNESS_SYMBOL. It stays
 * loaded for the life of the process.
 */
hl_status hl_build_load(const void **exports, const hl_rtl_recipe *recipe, const hl_config *config,
                        hl_notify *notify, hl_error *err);

#endif
