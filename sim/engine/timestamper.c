/* Runs the model's clock, a branch at a time. */
#include "sim/engine/timestamper.h"

static hl_harness_branch add_timestamp(hl_timestamper *timestamper, uint32_t thread,
                                       const hl_branch *branch)
{
    bool switched = thread != timestamper->thread;
    timestamper->thread = thread;
    hl_clock_pass_branch(&timestamper->clock, branch);
    return (hl_harness_branch){
        .cycle = hl_clock_cycle(&timestamper->clock),
        .pc = branch->pc,
        .next = branch->next,
        .insns = branch->insns,
        .kind = (uint8_t)branch->kind,
        .flush = switched,
        .may_end_path = hl_path_may_end_at(timestamper->rule, branch),
    };
}

size_t hl_timestamper_take(hl_timestamper *timestamper, hl_batch *rest, hl_harness_branch *timed,
                           size_t room)
{
    if (rest->after_gap)
        timestamper->thread = 0; /* to the detector, a gap is a thread switch */
    size_t count = 0, taken = 0;
    for (; taken < rest->length && count + HL_MAX_RUN <= room; taken++) {
        const hl_run *run = &rest->runs[rest->order[taken]];
        for (uint32_t i = 0; i < run->count; i++)
            timed[count++] = add_timestamp(timestamper, rest->thread, &run->branches[i]);
    }
    hl_batch_take(rest, taken);
    return count;
}

/* Twice the time to empty a full queue while the counters halve as often as they ever can. */
uint64_t hl_rtl_timeout_cycles(const hl_config *config)
{
    uint64_t paths = (uint64_t)config->queue_depth + 8, sweep = hl_config_sets(config) + 8;
    uint64_t halvings = 32 + (config->ageing ? paths / config->ageing + 1 : 0);
    return 2 * (paths * config->update_cycles + halvings * sweep + config->filter_entries);
}
