/* What the model can run and the RTL cannot. */
#ifndef HL_SIM_ENGINE_RTL_LIMITS_H
#define HL_SIM_ENGINE_RTL_LIMITS_H

#include "models/config/config.h"

enum {
    HL_MAX_HOT_DEPTH = 65536 /* the block's parameter HotDepth */
};

/* HL_MISUSE, naming the key, if the RTL lacks something that the configuration asks for. */
hl_status hl_rtl_check(const hl_config *config, hl_error *err);

#endif
