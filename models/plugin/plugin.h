/* Runs users' own detectors behind our front end. They have no queue, and so drop nothing. */
#ifndef HL_MODELS_PLUGIN_PLUGIN_H
#define HL_MODELS_PLUGIN_PLUGIN_H

#include "models/detector/detection.h"
#include "models/plugin/model.h"
#include "traces/format/batch.h"

typedef struct hl_plugin hl_plugin;

/*
 * Makes one detector for each configuration. There must be at least one, and
 * hl_config_same_front_end must hold among them. The model must outlive *out, which the caller
 * frees even if this fails.
 */
hl_status hl_plugin_create(hl_plugin **out, const struct hotloop_model *model,
                           const hl_config *configs, size_t count, hl_error *err);

/* Gives the paths of the trace's next batch to every detector. Fails only when memory runs out. */
hl_status hl_plugin_add(hl_plugin *plugin, const hl_batch *batch, hl_error *err);

/*
 * The table of detector number `which`. Its entries belong to the plugin, and are valid until that
 * detector is read again. Fails if the detector refused its configuration.
 */
hl_status hl_plugin_read(hl_plugin *plugin, size_t which, hl_detection *detection, hl_error *err);

void hl_plugin_free(hl_plugin *plugin); /* accepts NULL */

#endif
