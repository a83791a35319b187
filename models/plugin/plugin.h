/* Runs users' own detectors behind our front. They have no queue, and so drop nothing. */
#ifndef HL_MODELS_PLUGIN_PLUGIN_H
#define HL_MODELS_PLUGIN_PLUGIN_H

#include "models/detector/detection.h"
#include "models/plugin/model.h"
#include "traces/format/batch.h"

typedef struct hl_plugin hl_plugin;

/* One detector for each configuration; they must share a front. Free it even if this fails. */
hl_status hl_plugin_create(hl_plugin **out, const struct hotloop_model *model,
                           const hl_config *configs, size_t count, hl_error *err);
hl_status hl_plugin_add(hl_plugin *plugin, const hl_batch *batch, hl_error *err);

/* Fails if that detector refused its configuration. */
hl_status hl_plugin_read(hl_plugin *plugin, size_t which, hl_detection *detection, hl_error *err);

void hl_plugin_free(hl_plugin *plugin); /* accepts NULL */

#endif
