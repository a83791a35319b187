/* Tells a consumer of batches when what it has worked out about their runs no longer holds. */
#ifndef HL_MODELS_LOOPS_EDITION_H
#define HL_MODELS_LOOPS_EDITION_H

#include "traces/format/batch.h"

/* Zeroed, it matches no batch. */
typedef struct hl_edition {
    uint64_t dictionary;
    size_t epoch; /* of the module map */
} hl_edition;

/* Moves on to the batch's edition, and says whether that is a new one. */
static inline bool hl_edition_follow(hl_edition *edition, const hl_batch *batch)
{
    size_t epoch = batch->modules ? hl_module_map_epoch(batch->modules, batch->start.branches) : 0;
    bool changed = batch->dictionary != edition->dictionary || epoch != edition->epoch;
    *edition = (hl_edition){batch->dictionary, epoch};
    return changed;
}

/* What tells the code at an address from other code that lay there at another time. */
static inline uint32_t hl_edition_layer(const hl_edition *edition, const hl_batch *batch,
                                        uint64_t address)
{
    const hl_mapped_module *module =
        edition->epoch ? hl_module_map_find(batch->modules, address, batch->start.branches) : NULL;
    return module ? module->layer : 0;
}

#endif
