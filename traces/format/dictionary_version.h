/*
 * Tells a consumer of batches when what it has worked out about their runs no longer holds: when
 * the reader has a new dictionary, or when other code has been mapped at the same addresses.
 */
#ifndef HL_TRACES_FORMAT_DICTIONARY_VERSION_H
#define HL_TRACES_FORMAT_DICTIONARY_VERSION_H

#include "traces/format/batch.h"

/* Zeroed, it matches no batch. */
typedef struct hl_dictionary_version {
    uint64_t dictionary;
    size_t epoch; /* of the module map */
} hl_dictionary_version;

/* Moves on to the batch's version, and returns whether that differs from the one before. */
static inline bool hl_dictionary_version_follow(hl_dictionary_version *version,
                                                const hl_batch *batch)
{
    size_t epoch = batch->modules ? hl_module_map_epoch(batch->modules, batch->start.branches) : 0;
    bool changed = batch->dictionary != version->dictionary || epoch != version->epoch;
    *version = (hl_dictionary_version){batch->dictionary, epoch};
    return changed;
}

/*
 * The layer of the code at an address, which tells it from other code that lay there at another
 * time. The version must have followed this batch.
 */
static inline uint32_t hl_dictionary_version_layer(const hl_dictionary_version *version,
                                                   const hl_batch *batch, uint64_t address)
{
    const hl_mapped_module *module =
        version->epoch ? hl_module_map_find(batch->modules, address, batch->start.branches) : NULL;
    return module ? module->layer : 0;
}

#endif
