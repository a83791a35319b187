/* Whether a configuration's keys fit together. */
#ifndef HL_MODELS_CONFIG_CHECK_H
#define HL_MODELS_CONFIG_CHECK_H

#include "models/config/config.h"

/*
 * HL_MISUSE, with the reason, if they do not. Code that builds or prices a detector expects its
 * configuration to have passed this check.
 */
hl_status hl_config_check(const hl_config *config, hl_error *err);

#endif
