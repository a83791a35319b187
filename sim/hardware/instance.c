/* Matches the parameters in hl_block.sv with the table of configuration keys. */
#include "sim/hardware/instance.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "models/detector/record.h"
#include "sim/engine/rtl_limits.h"

const char *const hl_adapter_names[] = {"rvfi", "etrace", "none", NULL};
const char *const hl_bus_names[] = {"axi-lite", "wishbone", NULL};

/* The comments above their groups of ports. */
static const char *const adapter_groups[] = {"AdapterRvfi", "AdapterEtrace", "AdapterNone"};
static const char *const bus_groups[] = {"BusAxiLite", "BusWishbone"};

/* Any other parameter takes 32 bits, and the RTL judges it. */
static const struct {
    const char *name;
    uint32_t least, most;
} ranges[] = {{"PcBits", 8, 64},
              {"RetireBits", 1, 32},
              {"Zcm", 0, 1},
              {"HotDepth", 0, HL_MAX_HOT_DEPTH},
              {"Multitasking", 0, 1}};

static hl_status load_list(hl_folder *sources, const char *list, hl_error *err)
{
    hl_file file;
    hl_status status = hl_file_read_shipped(&file, list, err);
    const char *rest = file.bytes;
    char name[80] = "rtl/";
    for (int used; status == HL_OK && sscanf(rest, "%63s%n", name + 4, &used) == 1; rest += used)
        status = hl_folder_read_shipped(sources, name, err);
    free(file.bytes);
    return status;
}

static const hl_config_key *key_of(const char *parameter)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (key->parameter && strcmp(key->parameter, parameter) == 0)
            return key;
    return NULL;
}

static hl_status add_setting(hl_instance *block, const hl_header_item *parameter, hl_error *err)
{
    hl_config spelt_out = block->config;
    spelt_out.ways = hl_config_ways(&spelt_out);
    const hl_config_key *key = key_of(parameter->name);
    uint64_t value;
    if (key)
        value = hl_config_key_value(key, &spelt_out);
    else if (!strcmp(parameter->name, "Adapter"))
        value = block->adapter;
    else if (!strcmp(parameter->name, "Bus"))
        value = block->bus;
    else if (!hl_text_digits(parameter->initial, 10, &value))
        return hl_fail(err, "hl_block.sv: the default of %s is not a number", parameter->name);
    hl_parameter_setting setting = {.parameter = parameter, .key = key, .value = (uint32_t)value};
    return hl_array_push(&block->settings, setting) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_instance_load(hl_instance *block, const hl_config *config, hl_adapter adapter,
                           hl_bus bus, hl_error *err)
{
    *block = (hl_instance){.config = *config, .adapter = adapter, .bus = bus};
    HL_TRY(hl_rtl_check(config, err));
    HL_TRY(load_list(&block->sources, "rtl/sources.f", err));
    HL_TRY(load_list(&block->sources, "rtl/block.f", err));
    const char *top = hl_folder_text(&block->sources, "rtl/hl_block.sv");
    HL_TRY(hl_module_header_parse(&block->module, top ? top : "", "hl_block.sv", err));
    for (size_t i = 0; i < block->module.parameters.count; i++)
        HL_TRY(add_setting(block, &block->module.parameters.items[i], err));
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (key->parameter && !hl_instance_setting(block, key->parameter))
            return hl_fail(err, "hl_block.sv lacks the parameter %s; run make", key->parameter);
    return HL_OK;
}

const hl_parameter_setting *hl_instance_setting(const hl_instance *block, const char *name)
{
    for (size_t i = 0; i < block->settings.count; i++)
        if (strcasecmp(block->settings.items[i].parameter->name, name) == 0)
            return &block->settings.items[i];
    return NULL;
}

bool hl_parameter_setting_is_free(const hl_parameter_setting *setting)
{
    const char *name = setting->parameter->name;
    return !setting->key && strcmp(name, "Adapter") != 0 && strcmp(name, "Bus") != 0;
}

static hl_status refuse_name(const hl_instance *block, const char *name, hl_error *err)
{
    const hl_parameter_setting *setting = hl_instance_setting(block, name);
    if (setting && setting->key)
        return hl_misuse(err, "%s is a configuration key; use --set %s=VALUE", name,
                         setting->key->name);
    if (setting)
        return hl_misuse(err, "choose %s with --adapter or --bus", name);
    hl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < block->settings.count; i++)
        if (hl_parameter_setting_is_free(&block->settings.items[i]))
            hl_suggestion_offer(&suggestion, block->settings.items[i].parameter->name);
    return hl_suggestion_refuse(&suggestion, "parameter", err);
}

static hl_status assign(hl_parameter_setting *setting, const char *text, hl_error *err)
{
    const char *name = setting->parameter->name;
    uint64_t value, initial = 0, least = 0, most = UINT32_MAX;
    for (size_t i = 0; i < HL_LENGTH(ranges); i++)
        if (!strcmp(ranges[i].name, name))
            least = ranges[i].least, most = ranges[i].most;
    if (!hl_text_count(text, &value) || value < least || value > most)
        return hl_misuse(err, "%s must be %u to %u, not '%.100s'", name, (unsigned)least,
                         (unsigned)most, text);
    hl_text_digits(setting->parameter->initial, 10, &initial);
    setting->value = (uint32_t)value;
    setting->changed = value != initial;
    return HL_OK;
}

hl_status hl_instance_set(hl_instance *block, const char *assignment, hl_error *err)
{
    char name[100];
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return hl_misuse(err, "'%.100s' is not NAME=VALUE, such as PcBits=64", assignment);
    snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    const hl_parameter_setting *found = hl_instance_setting(block, name);
    if (!found || !hl_parameter_setting_is_free(found))
        return refuse_name(block, name, err);
    return assign(&block->settings.items[found - block->settings.items], equals + 1, err);
}

static bool is_another(const char *group, const char *const *groups, size_t count, size_t chosen)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(group, groups[i]) == 0)
            return i != chosen;
    return false;
}

bool hl_instance_uses(const hl_instance *block, const hl_header_item *port)
{
    if (strcmp(port->group, "Multitasking") == 0)
        return hl_instance_setting(block, "Multitasking")->value != 0;
    if (strcmp(port->group, "Draining") == 0)
        return block->config.drain_period != 0;
    return !is_another(port->group, adapter_groups, HL_LENGTH(adapter_groups), block->adapter) &&
           !is_another(port->group, bus_groups, HL_LENGTH(bus_groups), block->bus);
}

static unsigned value_of(const hl_instance *block, const char *factor)
{
    uint64_t number;
    if (hl_text_digits(factor, 10, &number))
        return (unsigned)number;
    const hl_parameter_setting *setting = hl_instance_setting(block, factor);
    assert(setting);
    return setting->value;
}

unsigned hl_instance_record_bits(const hl_instance *block)
{
    return 32 * (block->config.drain_period ? hl_record_words(&block->config) : 1);
}

unsigned hl_instance_width(const hl_instance *block, const hl_header_item *port)
{
    const char *rest = strchr(port->type, '[');
    char factor[sizeof port->name];
    unsigned product = 1;
    if (!rest)
        return 1;
    if (strstr(rest, "RecordBits"))
        return hl_instance_record_bits(block);
    for (int used; sscanf(rest, "%*[[*]%47[A-Za-z0-9]%n", factor, &used) == 1; rest += used)
        product *= value_of(block, factor);
    return *rest == '-' ? product : product + 1;
}

bool hl_instance_is_vector(const hl_instance *block, const hl_header_item *port)
{
    return strstr(port->type, "[RetireWidth-") ? block->config.retire_width > 1
                                               : strchr(port->type, '[') != NULL;
}

hl_status hl_instance_copy_sources(const hl_instance *block, hl_folder *files, hl_error *err)
{
    for (size_t i = 0; i < block->sources.count; i++) {
        const hl_file *source = &block->sources.items[i];
        HL_TRY(hl_folder_add(files, source->name, source->bytes, err));
    }
    return HL_OK;
}

void hl_instance_free(hl_instance *block)
{
    hl_folder_free(&block->sources);
    hl_module_header_free(&block->module);
    free(block->settings.items);
    *block = (hl_instance){0};
}
