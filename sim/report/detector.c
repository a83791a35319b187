/* The fields of scores and of keys, which come from the model's own lists of them. */
#include "sim/report/detector.h"

#include <math.h>

#include "models/config/keys.h"
#include "models/config/storage.h"
#include "sim/report/field_table.h"

// clang-format off
#define SCORE_RATIO(F, name)        F(name, REAL,  NULLABLE SHOW(1, NULL), scores->name)
#define SCORE_FLAG(F, name)         F(name, FLAG,  SHOW(1, NULL), scores->name > 0)
#define SCORE_INSTRUCTIONS(F, name) F(name, COUNT, SHOW(1, NULL), \
                                      IF(!isnan(scores->name), (uint64_t)scores->name))
#define SCORE_BYTES(F, name)        F(name, COUNT, JSON, (uint64_t)scores->name)
#define SCORE(F, name, unit, less_is_better) SCORE_##unit(F, name)
#define SCORES(F) HL_EACH_SCORE(SCORE, F)
HL_FIELDS(hl_score_fields, SCORES, .name = "Scores");

#define CONFIG_KEY(F) \
    F(key,     TEXT, CSV SHOW(1, NULL), key->name) \
    F(value,   TEXT, CSV SHOW(2, NULL), hl_config_key_text(key, config).text) \
    F(range,   TEXT, CSV SHOW(3, NULL), hl_config_key_range(key).text) \
    F(meaning, TEXT, CSV SHOW(4, NULL), key->help)
HL_FIELDS(hl_config_key_fields, CONFIG_KEY, .name = "ConfigKey", .csv = "*");

#define CONFIG_KEYS(F) \
    F(config,       ANY(HL_CONFIG_TYPE), JSON, hl_json_config(config)) \
    F(storage_bits, COUNT, JSON, hl_config_storage(config).total) \
    F(keys,         LIST(hl_config_key_fields), JSON, rows)
static HL_FIELDS(config_keys_fields, CONFIG_KEYS, .name = "ConfigKeys");
// clang-format on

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

json_t *hl_json_config_keys(const hl_config *config)
{
    json_t *result = json_object(), *rows = json_array();
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        HL_SET_FIELDS(hl_json_new_row(rows), CONFIG_KEY);
    HL_SET_FIELDS(result, CONFIG_KEYS);
    return result;
}

json_t *hl_json_scores(const hl_scores *scores)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, SCORES);
    return row;
}
