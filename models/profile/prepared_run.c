/* A path's hash is a polynomial in its steps, so it is the same however they were divided into
 * runs. */
#include "models/profile/prepared_run.h"

#include "models/frames/call_stack.h"

#define HASH_BASE 0x9fb21c651e98df25U

hl_prepared_run hl_prepared_run_ending_with(hl_path_rule rule, const hl_branch *last, bool is_full)
{
    hl_prepared_run run = {.shift = 1,
                           .effect = HL_RUN_GOES_ON,
                           .pc = last->pc,
                           .next = last->next,
                           .end = (uint8_t)hl_path_end_at(rule, last, is_full),
                           .by = hl_suspension_of(last->kind)};
    if (!hl_kind_stays_in_frame(last->kind))
        run.effect = hl_kind_returns(last->kind) ? HL_RUN_RESUMES : HL_RUN_SUSPENDS;
    else if (run.end)
        run.effect = hl_path_always_starts_at(rule, last) ? HL_RUN_LATCHES : HL_RUN_CUTS;
    return run;
}

void hl_prepared_run_add_step(hl_prepared_run *run, uint32_t step)
{
    run->steps[run->length++] = step;
    run->hash = run->hash * HASH_BASE + hl_hash(1, step);
    run->shift *= HASH_BASE;
}

bool hl_prepared_run_make(hl_prepared_run *out, hl_path_table *table, hl_path_rule rule,
                          const hl_dictionary_version *version, const hl_batch *batch,
                          uint32_t number)
{
    const hl_run *run = &batch->runs[number];
    hl_prepared_run prepared =
        hl_prepared_run_ending_with(rule, &run->branches[run->count - 1], false);
    prepared.insns = run->insns;
    for (uint32_t i = 0, step; i < run->count; i++) {
        hl_branch branch = run->branches[i];
        hl_path_end end = hl_path_end_at(rule, &branch, false);
        if (!end && !hl_kind_stays_in_frame(branch.kind))
            break;
        if (end == HL_END_RETURN || end == HL_END_INDIRECT_JUMP)
            branch.next = 0;
        uint32_t layer = hl_dictionary_version_layer(version, batch, branch.pc);
        if (!hl_path_table_number_step(table, &branch, layer, &step))
            return false;
        hl_prepared_run_add_step(&prepared, step);
        prepared.outcomes +=
            end && i + 1 < run->count ? rule.most_outcomes : hl_kind_is_conditional(branch.kind);
    }
    *out = prepared;
    return true;
}
