/* One instance of hl_block: its sources, and a value for each of its parameters. */
#ifndef HL_SIM_HARDWARE_INSTANCE_H
#define HL_SIM_HARDWARE_INSTANCE_H

#include "models/config/keys.h"
#include "sim/hardware/folder.h"
#include "sim/hardware/module_header.h"

/* Numbered as in rtl/hl_block_pkg.sv. */
typedef enum hl_adapter {
    HL_ADAPTER_RVFI,
    HL_ADAPTER_ETRACE,
    HL_ADAPTER_NONE,
} hl_adapter;

typedef enum hl_bus {
    HL_BUS_AXI_LITE,
    HL_BUS_WISHBONE,
} hl_bus;

/* As users write them. Each list ends in NULL. */
extern const char *const hl_adapter_names[];
extern const char *const hl_bus_names[];

/* The value of one of the module's parameters. */
typedef struct hl_parameter_setting {
    const hl_header_item *parameter;
    const hl_config_key *key; /* NULL if the parameter is the block's own */
    uint32_t value;
    bool changed; /* by hl_instance_set, from its default */
} hl_parameter_setting;

typedef struct hl_instance {
    hl_config config;
    hl_adapter adapter;
    hl_bus bus;
    hl_folder sources; /* "rtl/...", in the order in which tools must read them */
    hl_module_header module;
    HL_ARRAY(hl_parameter_setting) settings; /* one for each parameter of the module */
} hl_instance;

/*
 * Reads the shipped RTL, and sets its parameters from the configuration. Refuses a configuration
 * that only the model can run. The caller frees the instance, even if this fails.
 */
hl_status hl_instance_load(hl_instance *block, const hl_config *config, hl_adapter adapter,
                           hl_bus bus, hl_error *err);

/*
 * Sets a parameter that is not a configuration key, from "PcBits=64". HL_MISUSE for any other name,
 * or a value out of range.
 */
hl_status hl_instance_set(hl_instance *block, const char *assignment, hl_error *err);

/* Finds a parameter, ignoring case. NULL if the block has none of that name. */
const hl_parameter_setting *hl_instance_setting(const hl_instance *block, const char *name);

/* Whether the setting is one that hl_instance_set can change. */
bool hl_parameter_setting_is_free(const hl_parameter_setting *setting);

/* False for a port of an adapter or bus that this instance does not have. */
bool hl_instance_uses(const hl_instance *block, const hl_header_item *port);

/* The port's width in bits. Its range must be absent, "[N:0]" or "[A*B...-1:0]", where each
 * factor is a parameter or a number. */
unsigned hl_instance_width(const hl_instance *block, const hl_header_item *port);

/* The width of its stream port's data. */
unsigned hl_instance_record_bits(const hl_instance *block);

/* Whether hl_top declares the port with a range. A bit for each lane has none if there is one lane.
 */
bool hl_instance_is_vector(const hl_instance *block, const hl_header_item *port);

/* Adds a copy of each source to `files`. */
hl_status hl_instance_copy_sources(const hl_instance *block, hl_folder *files, hl_error *err);

void hl_instance_free(hl_instance *block); /* accepts a zeroed one */

#endif
