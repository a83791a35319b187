/* Runs the model's clock and lanes, a branch at a time. */
#include "sim/engine/timestamper.h"

hl_timestamper hl_timestamper_for(const hl_config *config)
{
    return (hl_timestamper){hl_lanes_for(config), hl_config_path_rule(config)};
}

/*
 * If each of the processor's slots has a lane, a branch comes in that of its slot, as it would from
 * an adapter. Otherwise the lanes are filled from the lowest.
 */
static uint8_t lane_of_latest(const hl_lanes *lanes)
{
    const hl_clock *clock = &lanes->clock;
    if (clock->ipc > lanes->width * HL_IPC_UNIT)
        return (uint8_t)(lanes->filled - 1);
    return (uint8_t)((clock->arrived - 1 - (lanes->cycle - 1) * clock->ipc) / HL_IPC_UNIT);
}

static hl_harness_branch add_timestamp(hl_timestamper *timestamper, const hl_branch *branch)
{
    bool flush, fits = hl_lanes_admit(&timestamper->lanes, branch, &flush);
    return (hl_harness_branch){
        .cycle = timestamper->lanes.cycle,
        .pc = branch->pc,
        .next = branch->next,
        .insns = branch->insns,
        .kind = (uint8_t)branch->kind,
        .flush = flush,
        .may_end_path = hl_path_may_end_at(timestamper->rule, branch),
        .is_lost = !fits,
        .lane = lane_of_latest(&timestamper->lanes),
    };
}

size_t hl_timestamper_take(hl_timestamper *timestamper, hl_batch *rest, hl_harness_branch *timed,
                           size_t room)
{
    hl_lanes_begin_batch(&timestamper->lanes, rest);
    size_t count = 0, taken = 0;
    for (; taken < rest->length && count + HL_MAX_RUN <= room; taken++) {
        const hl_run *run = &rest->runs[rest->order[taken]];
        for (uint32_t i = 0; i < run->count; i++)
            timed[count++] = add_timestamp(timestamper, &run->branches[i]);
    }
    hl_batch_take(rest, taken);
    return count;
}

/* Twice the time to empty a full queue while the counters halve as often as they ever can. */
uint64_t hl_rtl_timeout_cycles(const hl_config *config)
{
    uint64_t buffered = config->retire_width > 1 ? config->buffer_depth : 0;
    uint64_t paths = config->queue_depth + buffered + 8, sweep = hl_config_sets(config) + 8;
    uint64_t halvings = 32 + (config->ageing ? paths / config->ageing + 1 : 0);
    return 2 * (paths * config->update_cycles + halvings * sweep + config->filter_entries);
}
