/* Gives each key and each score the JSON type of its unit. */
#include "sim/report/detector.h"

#include <math.h>

#include "models/config/keys.h"

static json_t *json_value(const hl_config_key *key, uint32_t value)
{
    switch (key->type) {
    case HL_CONFIG_THOUSANDTHS:
        return json_real((double)value / HL_IPC_UNIT);
    case HL_CONFIG_FLAG:
        return json_boolean(value);
    case HL_CONFIG_CHOICE:
        return json_string(key->choice(value));
    default:
        return json_integer(value);
    }
}

json_t *hl_json_config(const hl_config *config)
{
    json_t *object = json_object();
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        json_object_set_new(object, key->name, json_value(key, hl_config_key_value(key, config)));
    return object;
}

/* Null if it is unknown. */
static json_t *json_score(const hl_score_kind *kind, double value)
{
    if (isnan(value))
        return json_null();
    if (kind->unit == HL_SCORE_FLAG)
        return json_boolean(value > 0);
    return kind->unit == HL_SCORE_RATIO ? json_real(value) : hl_json_count((uint64_t)value);
}

json_t *hl_json_scores(const hl_scores *scores)
{
    json_t *object = json_object();
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++)
        json_object_set_new(object, kind->name, json_score(kind, hl_score_value(kind, scores)));
    return object;
}
