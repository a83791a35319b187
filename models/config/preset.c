/* The named configurations that --preset offers. */
#include "models/config/preset.h"

#include <strings.h>

#include "common/array.h"
#include "models/config/line.h"

/* Each preset is what it changes in the defaults. */
static const struct {
    const char *name, *changes;
} presets[] = {
    {"tiny", "entries=64, ways=1, address_bits=16, signature_bits=12, stack_depth=8,"
             "return_bits=8"},
    {"4k", "entries=128, ways=8, hash=skewed, address_bits=20, signature_bits=12, key_bits=16,"
           "counter_bits=17, stack_depth=8, return_bits=6, queue_depth=2"},
    {"default", NULL},
    {"16k", "entries=512, ways=8, hash=xor, address_bits=24, signature_bits=16, key_bits=17,"
            "counter_bits=18, stack_depth=16, return_bits=12, queue_depth=38"},
    {"drained", "queue_depth=8, drain_period=32"},
    {"layout", "queue_depth=8, drain_period=32, scope=all, cut_paths=true"},
    {"large", "entries=2048, ways=8, address_bits=32, signature_bits=24, counter_bits=32,"
              "stack_depth=64, return_bits=16, queue_depth=256"},
    {"wide", "ipc=4, retire_width=4, queue_depth=80"},
};

hl_status hl_config_preset(hl_config *config, const char *name, hl_error *err)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        HL_TRY(hl_config_key_parse(key, key->initial, config, err));
    for (size_t i = 0; i < HL_LENGTH(presets); i++)
        if (strcasecmp(presets[i].name, name) == 0)
            return presets[i].changes ? hl_config_assign(config, presets[i].changes, err) : HL_OK;
    return hl_misuse(
        err,
        "the preset must be tiny, 4k, default, 16k, drained, layout, large or wide, not '%.100s'",
        name);
}
