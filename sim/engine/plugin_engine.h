/* A user's detector, a shared object written against <hotloop/model.h>, as an engine. */
#ifndef HL_SIM_ENGINE_PLUGIN_ENGINE_H
#define HL_SIM_ENGINE_PLUGIN_ENGINE_H

#include "sim/engine/engine.h"

/* Loads the file and checks its hotloop_model. The caller unloads *out, which is NULL on failure.
 */
hl_status hl_engine_load(hl_engine **out, const char *path, hl_error *err);

/* No instance of the engine may be left. Accepts NULL. */
void hl_engine_unload(hl_engine *engine);

#endif
