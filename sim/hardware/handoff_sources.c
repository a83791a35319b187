/* The placeholders of the files that tools read: the top module, its testbench, lists and
 * constraints. */
#include <inttypes.h>
#include <string.h>

#include "sim/hardware/handoff_state.h"

static bool is_input(const hl_header_item *port)
{
    return strcmp(port->role, "input") == 0;
}

static void write_version(const hl_handoff *handoff, FILE *out)
{
    (void)handoff;
    fputs(HL_VERSION, out);
}

static void list_sources(const hl_handoff *handoff, const char *lead, FILE *out)
{
    for (size_t i = 0; i < handoff->block->sources.count; i++)
        fprintf(out, "%s%s\n", lead, handoff->block->sources.items[i].name);
    fprintf(out, "%srtl/hl_top.sv\n", lead);
}

static void write_file_list(const hl_handoff *handoff, FILE *out)
{
    list_sources(handoff, "", out);
}

static void write_core_files(const hl_handoff *handoff, FILE *out)
{
    list_sources(handoff, "      - ", out);
}

static void write_parameters(const hl_handoff *handoff, FILE *out)
{
    const hl_instance *block = handoff->block;
    for (size_t i = 0; i < block->settings.count; i++) {
        const hl_parameter_setting *setting = &block->settings.items[i];
        const hl_config_key *key = setting->key;
        fprintf(out, "    .%s(%s%" PRIu32 ")%s", setting->parameter->name,
                setting->value > INT32_MAX ? "32'd" : "", setting->value,
                i + 1 < block->settings.count ? "," : "");
        if (key && key->type == HL_CONFIG_CHOICE)
            fprintf(out, "  // %s", hl_config_key_text(key, &block->config).text);
        fputc('\n', out);
    }
}

/* "logic [31:0] name", with the names in a column. */
static void declare(const hl_instance *block, const hl_header_item *port, FILE *out)
{
    char range[16] = "";
    if (hl_instance_is_vector(block, port))
        snprintf(range, sizeof range, "[%u:0]", hl_instance_width(block, port) - 1);
    fprintf(out, "logic %-6s %s", range, port->name);
}

static void write_ports(const hl_handoff *handoff, FILE *out)
{
    const hl_instance *block = handoff->block;
    const hl_header_item *previous = NULL;
    for (size_t i = 0; i < block->module.ports.count; i++) {
        const hl_header_item *port = &block->module.ports.items[i];
        if (!hl_instance_uses(block, port))
            continue;
        if (previous)
            fputs(strcmp(previous->group, port->group) != 0 ? ",\n\n" : ",\n", out);
        fprintf(out, "  %-6s ", port->role);
        declare(block, port, out);
        previous = port;
    }
    fputc('\n', out);
}

static void write_connections(const hl_handoff *handoff, FILE *out)
{
    const hl_instance *block = handoff->block;
    for (size_t i = 0; i < block->module.ports.count; i++) {
        const hl_header_item *port = &block->module.ports.items[i];
        fprintf(out, "    .%s", port->name);
        if (!hl_instance_uses(block, port) && is_input(port))
            fprintf(out, "(%u'd0)", hl_instance_width(block, port));
        else if (!hl_instance_uses(block, port))
            fputs("()", out);
        fputs(i + 1 < block->module.ports.count ? ",\n" : "\n", out);
    }
}

static void write_signals(const hl_handoff *handoff, FILE *out)
{
    const hl_instance *block = handoff->block;
    for (size_t i = 0; i < block->module.ports.count; i++) {
        const hl_header_item *port = &block->module.ports.items[i];
        if (hl_instance_uses(block, port)) {
            fputs("  ", out);
            declare(block, port, out);
            fputs(is_input(port) ? " = '0;\n" : ";\n", out);
        }
    }
}

/* As get_ports takes them, one to a line; all but the clock. */
static void list_ports(const hl_instance *block, bool inputs, FILE *out)
{
    for (size_t i = 0; i < block->module.ports.count; i++) {
        const hl_header_item *port = &block->module.ports.items[i];
        if (hl_instance_uses(block, port) && is_input(port) == inputs &&
            strcmp(port->name, "clk_i") != 0)
            fprintf(out, "  %s%s\n", port->name, hl_instance_is_vector(block, port) ? "[*]" : "");
    }
}

static void write_inputs(const hl_handoff *handoff, FILE *out)
{
    list_ports(handoff->block, true, out);
}

static void write_outputs(const hl_handoff *handoff, FILE *out)
{
    list_ports(handoff->block, false, out);
}

static void write_mhz(const hl_handoff *handoff, FILE *out)
{
    fprintf(out, "%u", handoff->flow.mhz);
}

static void write_period(const hl_handoff *handoff, FILE *out)
{
    fprintf(out, "%.3f", 1000.0 / handoff->flow.mhz);
}

static void write_quarter(const hl_handoff *handoff, FILE *out)
{
    fprintf(out, "%.3f", 250.0 / handoff->flow.mhz);
}

/* The testbench's timeout is twice what a full queue needs if counters halve after every path. */
static void write_constants(const hl_handoff *handoff, FILE *out)
{
    const hl_config *config = &handoff->block->config;
    uint64_t timeout = 2 * (config->queue_depth + UINT64_C(64)) *
                       (config->update_cycles + UINT64_C(16) + config->entries);
    fprintf(out,
            "  localparam int Sets = %" PRIu32 ", Ways = %" PRIu32 ", Branches = %zu;\n"
            "  localparam logic [63:0] Timeout = 64'd%" PRIu64 ";  // cycles, for any one step\n",
            hl_config_sets(config), hl_config_ways(config), handoff->vectors->list.count, timeout);
    fprintf(out, "  localparam int Lanes = %" PRIu32 ", PcBits = %" PRIu32 ";\n",
            config->retire_width, hl_instance_setting(handoff->block, "PcBits")->value);
}

/* One for each parameter that a register shows. */
static void write_parameter_checks(const hl_handoff *handoff, FILE *out)
{
    const hl_instance *block = handoff->block;
    const char *registers = hl_folder_text(&block->sources, "rtl/bus/hl_regs_pkg.sv");
    for (size_t i = 0; registers && i < block->settings.count; i++) {
        const hl_parameter_setting *setting = &block->settings.items[i];
        const char *name = setting->parameter->name;
        char declared[64];
        snprintf(declared, sizeof declared, " Reg%s =", name);
        if (strstr(registers, declared))
            fprintf(out, "    check_register(\"%s\", hl_regs_pkg::Reg%s, 32'd%" PRIu32 ");\n", name,
                    name, setting->value);
    }
}

const hl_placeholder hl_source_placeholders[] = {
    {"VERSION", write_version},
    {"FILE_LIST", write_file_list},
    {"CORE_FILES", write_core_files},
    {"PARAMETERS", write_parameters},
    {"PORTS", write_ports},
    {"CONNECTIONS", write_connections},
    {"SIGNALS", write_signals},
    {"INPUTS", write_inputs},
    {"OUTPUTS", write_outputs},
    {"MHZ", write_mhz},
    {"PERIOD", write_period},
    {"QUARTER", write_quarter},
    {"CONSTANTS", write_constants},
    {"PARAMETER_CHECKS", write_parameter_checks},
    {0},
};
