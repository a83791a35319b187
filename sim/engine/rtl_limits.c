/* What the model has and the RTL lacks. It stands apart so that the device can link it alone. */
#include "models/config/keys.h"
#include "models/policy/policy.h"
#include "sim/engine/rtl_design.h"

enum {
    MAX_WAYS = 32 /* the RTL compares every pair of ways */
};

static hl_status only_in_model(const char *name, const hl_config *config, hl_error *err)
{
    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, name, err));
    return hl_misuse(err, "%s=%s runs only in the model", name,
                     hl_config_key_text(key, config).text);
}

hl_status hl_design_check(const hl_config *config, hl_error *err)
{
    if (hl_config_ways(config) > MAX_WAYS)
        return hl_misuse(err, "the RTL has at most %d ways; ways=%u runs only in the model",
                         MAX_WAYS, config->ways);
    const char *baseline = !hl_policy_at(config->policy)->in_rtl ? "policy"
                           : config->gate                        ? "gate"
                           : config->sample_period > 1           ? "sample_period"
                                                                 : NULL;
    return baseline ? only_in_model(baseline, config, err) : HL_OK;
}
