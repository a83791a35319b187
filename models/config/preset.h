/* Named configurations of the detector. */
#ifndef HL_MODELS_CONFIG_PRESET_H
#define HL_MODELS_CONFIG_PRESET_H

#include "models/config/config.h"

/* Sets every key as the preset, such as "default", has it. HL_MISUSE for an unknown name. */
hl_status hl_config_preset(hl_config *config, const char *name, hl_error *err);

#endif
