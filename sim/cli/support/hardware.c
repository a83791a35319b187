/* Turns options into a block and a flow, and defers Ctrl-C while the tools run. */
#include "sim/cli/support/hardware.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/pool.h"
#include "sim/cli/support/terminal.h"

enum {
    MAX_MHZ = 2000
};

cli_hardware cli_hardware_blank(void)
{
    return (cli_hardware){.adapter.names = hl_adapter_names, .bus.names = hl_bus_names, .mhz = 75};
}

/* Each step is long and silent, so on a terminal it is announced. */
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
