/* What a configuration costs, in bits of memory. */
#ifndef HL_MODELS_CONFIG_STORAGE_H
#define HL_MODELS_CONFIG_STORAGE_H

#include "models/config/config.h"

/* The size of each of the detector's memories. `filter` includes the sampler and the gate. */
typedef struct hl_storage {
    uint64_t table, stack, buffer, queue, filter, fifo, lbr, total;
} hl_storage;

/* The configuration must have passed hl_config_check. */
hl_storage hl_config_storage(const hl_config *config);

#endif
