/* If the table drains, software keeps what leaves it, so an estimate only rises. */
#include "sim/engine/estimate_log.h"

#include <stdlib.h>

enum {
    MOST_CHANGES = 1 << 20,

    /*
     * Under weight=instructions a loop may get only a part of a key's estimate, so keys close this
     * many times later. The reader of the log can tell when that was too soon.
     */
    MARGIN_FOR_PARTS = 256,
};

/* False if the key is closed, or the log has stopped. */
static bool find_open_key(hl_estimate_log *log, const hl_key *key, uint32_t *number)
{
    log->is_complete =
        log->is_complete && log->changes.count < log->most_changes &&
        hl_numbering_get(&log->keys, (hl_triple){key->head, key->signature, key->folded}, number) &&
        hl_array_extend(&log->estimates, (size_t)*number + 1);
    return log->is_complete && log->estimates.items[*number] < log->closes_at;
}

static void note(hl_estimate_log *log, hl_estimate_change change)
{
    change.closes = change.estimate >= log->closes_at;
    log->estimates.items[change.key] = change.estimate;
    log->is_complete = hl_array_push(&log->changes, change);
}

static void on_raise(void *context, const hl_raise *raise)
{
    hl_estimate_log *log = context;
    uint32_t key;
    if (!find_open_key(log, &raise->entry->key, &key))
        return;
    uint64_t estimate = log->is_summed ? log->estimates.items[key] + raise->step * log->unit
                                       : (raise->entry->count << raise->scale) * log->unit;
    note(log, (hl_estimate_change){estimate, raise->time, key, .rises = true});
}

static void on_fall(void *context, const hl_key *key, uint64_t estimate)
{
    hl_estimate_log *log = context;
    uint32_t number;
    if (find_open_key(log, key, &number) && estimate != log->estimates.items[number])
        note(log, (hl_estimate_change){estimate, .key = number});
}

hl_observer hl_estimate_log_start_whole(hl_estimate_log *log, const hl_config *config)
{
    *log = (hl_estimate_log){
        .is_complete = true,
        .closes_at = UINT64_MAX,
        .most_changes = SIZE_MAX,
        .unit = hl_config_unit(config),
        .is_summed = hl_config_is_summed(config),
    };
    return (hl_observer){
        .context = log, .on_raise = on_raise, .on_fall = log->is_summed ? NULL : on_fall};
}

hl_observer hl_estimate_log_start(hl_estimate_log *log, const hl_config *config, uint64_t threshold)
{
    hl_observer observer = hl_estimate_log_start_whole(log, config);
    uint64_t margin = config->weight == HL_WEIGHT_COUNT ? 1 : MARGIN_FOR_PARTS;
    log->closes_at = threshold < UINT64_MAX / margin ? threshold * margin : UINT64_MAX;
    log->most_changes = MOST_CHANGES;
    return observer;
}

void hl_estimate_log_free(hl_estimate_log *log)
{
    free(log->changes.items);
    hl_numbering_free(&log->keys);
    free(log->estimates.items);
}
