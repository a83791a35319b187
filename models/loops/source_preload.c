/* The symbols keep what they have read, so it is enough to ask for one line of each module. */
#include "models/loops/source_preload.h"

static void *ask(void *context)
{
    const hl_source_preload *preload = context;
    for (const hl_executed_branch *at = preload->latches; at < preload->latches + preload->count;
         at++)
        hl_symbols_source(preload->symbols, at->branch.pc, at->seen_at);
    return NULL;
}

static bool has_module(const hl_source_preload *preload, hl_location module)
{
    for (size_t i = 0; i < preload->count; i++)
        if (preload->latches[i].module == module)
            return true;
    return false;
}

void hl_source_preload_start(hl_source_preload *preload, hl_symbols *symbols,
                             const hl_branch_set *set)
{
    if (preload->symbols || !symbols)
        return;
    preload->symbols = symbols;
    for (size_t i = 0; i < set->branches.count && preload->count < HL_PRELOADED_MODULES; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        if (each->branch.kind == HL_TAKEN && hl_branch_is_back_edge(&each->branch) &&
            !has_module(preload, each->module))
            preload->latches[preload->count++] = *each;
    }
    preload->is_running = pthread_create(&preload->thread, NULL, ask, preload) == 0;
}

void hl_source_preload_finish(hl_source_preload *preload)
{
    if (preload->is_running)
        pthread_join(preload->thread, NULL);
    preload->is_running = false;
}
