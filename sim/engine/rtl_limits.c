/* It needs nothing of Verilator, so that libhotloop-device can link it too. */
#include "sim/engine/rtl_limits.h"

#include "models/config/keys.h"
#include "models/detector/frame_ring.h"

enum {
    MAX_WAYS = 32 /* the RTL compares every pair of ways */
};

/* Of several such keys, the one whose part is nearest to the table. NULL if there is none. */
static const hl_config_key *key_only_in_model(const hl_config *config)
{
    const hl_config_key *found = NULL;
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if ((!found || key->part > found->part) && !hl_config_key_is_in_rtl(key, config))
            found = key;
    return found;
}

hl_status hl_rtl_check(const hl_config *config, hl_error *err)
{
    if (hl_config_ways(config) > MAX_WAYS)
        return hl_misuse(err, "the RTL has at most %d ways; ways=%u runs only in the model",
                         MAX_WAYS, config->ways);
    if (config->stack_depth > HL_MAX_SEARCHED_FRAMES)
        return hl_misuse(err,
                         "the RTL has at most %d frames; stack_depth=%u runs only in the model",
                         HL_MAX_SEARCHED_FRAMES, config->stack_depth);
    const hl_config_key *key = key_only_in_model(config);
    if (key)
        return hl_misuse(err, "%s=%s runs only in the model", key->name,
                         hl_config_key_text(key, config).text);
    return HL_OK;
}
