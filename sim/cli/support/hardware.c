/* Turns options into a block and a flow, and a synthesis into JSON. */
#include "sim/cli/support/hardware.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/pool.h"
#include "models/config/storage.h"
#include "sim/cli/support/terminal.h"

enum {
    MAX_MHZ = 2000
};

cli_hardware cli_hardware_blank(void)
{
    return (cli_hardware){.adapter.names = hl_adapter_names, .bus.names = hl_bus_names, .mhz = 75};
}

/* Each step is long and gives no sign of life, so it gets a line, but only for people to see. */
static void show_step(const char *step)
{
    if (isatty(STDERR_FILENO))
        cli_say("%s", step);
}

static hl_status choose_flow(const cli_hardware *chosen, hl_flow_request *flow, hl_error *err)
{
    *flow = (hl_flow_request){
        .mhz = (unsigned)chosen->mhz,
        .first_seed = chosen->seed ? (unsigned)chosen->seed : 1,
        .seeds = chosen->seeds ? (unsigned)chosen->seeds : 1,
        .jobs = chosen->jobs ? chosen->jobs : hl_core_count(),
        .progress = show_step,
    };
    HL_TRY(hl_part_find(&flow->part, chosen->target, chosen->part, err));
    flow->routes = flow->part->device && !chosen->no_route;
    if (chosen->mhz > MAX_MHZ)
        return hl_misuse(err, "--mhz: can be at most %d", MAX_MHZ);
    if (chosen->seeds > HL_MAX_SEEDS)
        return hl_misuse(err, "--seeds: can be at most %d", HL_MAX_SEEDS);
    if (chosen->seed > HL_MAX_SEED)
        return hl_misuse(err, "--seed: can be at most %d", HL_MAX_SEED);
    if (!flow->routes && (chosen->seed || chosen->seeds))
        cli_say("warning: nothing is placed and routed here, so seeds have no effect");
    return HL_OK;
}

hl_status cli_hardware_resolve(const cli_hardware *chosen, hl_instance *block,
                               hl_flow_request *flow, hl_error *err)
{
    hl_config config;
    *block = (hl_instance){0};
    HL_TRY(cli_config_resolve(&chosen->config, &config, err));
    HL_TRY(hl_instance_load(block, &config, chosen->adapter.chosen, chosen->bus.chosen, err));
    for (size_t i = 0; i < chosen->parameters.count; i++)
        HL_TRY(hl_instance_set(block, chosen->parameters.items[i], err));
    return choose_flow(chosen, flow, err);
}

static _Atomic bool interrupted;
static struct sigaction usual;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

void cli_hardware_defer_interrupt(hl_flow_request *flow)
{
    struct sigaction once = {.sa_handler = note_interrupt,
                             .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    flow->stop = &interrupted;
    if (sigaction(SIGINT, NULL, &usual) == 0 && usual.sa_handler != SIG_IGN)
        sigaction(SIGINT, &once, NULL);
}

void cli_hardware_allow_interrupt(void)
{
    sigaction(SIGINT, &usual, NULL);
    if (interrupted)
        raise(SIGINT);
}

void cli_hardware_free(cli_hardware *chosen)
{
    free(chosen->config.files.items);
    free(chosen->config.assignments.items);
    free(chosen->parameters.items);
}

static double hundredths(double value)
{
    return round(100 * value) / 100;
}

static json_t *json_parameters(const hl_instance *block)
{
    json_t *object = json_object();
    for (size_t i = 0; i < block->settings.count; i++) {
        const hl_parameter_setting *setting = &block->settings.items[i];
        if (hl_parameter_setting_is_free(setting))
            json_object_set_new(object, setting->parameter->name, json_integer(setting->value));
    }
    return object;
}

static void add_resources(json_t *document, const hl_synthesis *synthesis)
{
    static const char *const keys[HL_RESOURCE_COUNT] = {"luts", "flip_flops", "block_rams"};
    for (size_t i = 0; i < HL_RESOURCE_COUNT; i++)
        json_object_set_new(document, keys[i],
                            *synthesis->yosys.text ? hl_json_count(synthesis->used[i])
                                                   : json_null());
    json_t *cells = json_object();
    for (size_t i = 0; i < synthesis->cells.count; i++)
        json_object_set_new(cells, synthesis->cells.items[i].type,
                            hl_json_count(synthesis->cells.items[i].count));
    json_object_set_new(document, "cells", cells);
}

static json_t *json_routing(const hl_synthesis *synthesis, const hl_flow_request *flow)
{
    const hl_routing *median = synthesis->median;
    if (!median)
        return json_pack("{sn sn s[] sn sn sn sn}", "fmax_mhz", "seed", "seeds", "target_mhz",
                         "logic_cells", "critical_path", "bitstream_bytes");
    json_t *seeds = json_array();
    for (size_t i = 0; i < synthesis->routings.count; i++) {
        const hl_routing *run = &synthesis->routings.items[i];
        json_array_append_new(seeds, json_pack("{si sf}", "seed", (int)run->seed, "fmax_mhz",
                                               hundredths(run->fmax_mhz)));
    }
    json_t *path = json_pack("{so so sf sf}", "from", hl_json_text(median->from), "to",
                             hl_json_text(median->to), "logic_ns", hundredths(median->logic_ns),
                             "wire_ns", hundredths(median->wire_ns));
    return json_pack("{sf si so si so so so}", "fmax_mhz", hundredths(median->fmax_mhz), "seed",
                     (int)median->seed, "seeds", seeds, "target_mhz", (int)flow->mhz, "logic_cells",
                     hl_json_count(median->logic_cells), "critical_path", path, "bitstream_bytes",
                     hl_json_count(synthesis->bitstream_bytes));
}

/* icepack cannot be asked for its version. */
static json_t *json_tools(const hl_synthesis *synthesis)
{
    json_t *tools = json_object();
    if (*synthesis->yosys.text)
        json_object_set_new(tools, "yosys", hl_json_text(synthesis->yosys.text));
    if (synthesis->median) {
        json_object_set_new(tools, "nextpnr-ice40", hl_json_text(synthesis->nextpnr.text));
        json_object_set_new(tools, "icepack", json_null());
    }
    return tools;
}

json_t *cli_json_synthesis(const hl_synthesis *synthesis, const hl_instance *block,
                           const hl_flow_request *flow)
{
    json_t *document = json_pack(
        "{ss ss ss ss so so so}", "target", flow->part->family->name, "part", flow->part->title,
        "adapter", hl_adapter_names[block->adapter], "bus", hl_bus_names[block->bus], "parameters",
        json_parameters(block), "config", hl_json_config(&block->config), "storage_bits",
        hl_json_count(hl_config_storage(&block->config).total));
    add_resources(document, synthesis);
    json_object_update_new(document, json_routing(synthesis, flow));
    json_object_set_new(document, "tools", json_tools(synthesis));
    return document;
}
