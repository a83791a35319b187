/* Loops that the first point does not name have no estimate, and so are not waited for. */
#include "sim/engine/hot_rows.h"

#include <stdlib.h>

hl_observer hl_hot_rows_observer(hl_hot_rows *rows, const hl_config *config)
{
    return hl_estimate_log_start(&rows->log, config, rows->threshold);
}

hl_status hl_hot_rows_judge(hl_hot_rows *rows, const hl_trial *trial, size_t points,
                            const hl_loop_truth *truth, uint64_t top, hl_error *err)
{
    if (truth->code)
        hl_loops_list(truth->loops, &rows->loops);
    rows->loops = hl_least(rows->loops, top ? top : SIZE_MAX);
    rows->paths = hl_least(trial->outcomes->truth->count, top ? top : SIZE_MAX);
    if (!hl_array_extend(&rows->verdicts, points * rows->loops + 1))
        return hl_fail_memory(err);
    for (size_t i = 0; rows->loops && i < points; i++)
        HL_TRY(hl_loop_verdicts_find(rows->verdicts.items + i * rows->loops, rows->loops,
                                     truth->loops, &trial->outcomes[i].naming, err));
    return HL_OK;
}

hl_status hl_hot_rows_time(hl_hot_rows *rows, const hl_trial *trial, const hl_loop_truth *truth,
                           const hl_config *config, hl_reader *reader, hl_error *err)
{
    const hl_outcome *first = trial->outcomes;
    if (!hl_array_reserve(&rows->crossings, rows->paths + rows->loops))
        return hl_fail_memory(err);
    hl_crossing *all = rows->crossings.items;
    for (size_t i = 0; i < rows->paths; i++)
        all[rows->crossings.count++] = (hl_crossing){.key = first->truth->paths[i].key};
    for (size_t i = 0; i < rows->loops; i++)
        if (rows->verdicts.items[i].named)
            all[rows->crossings.count++] = (hl_crossing){.loop = rows->verdicts.items[i].named};
    hl_speller speller;
    hl_crossing_request request = {&rows->log,  reader,   config,        rows->threshold,
                                   truth->code, &speller, &first->naming};
    hl_status status = hl_speller_of_truth(&speller, trial->profile, first->truth, err);
    if (status == HL_OK)
        status = hl_crossings_find(all, rows->crossings.count, &request, err);
    hl_speller_free(&speller);
    return status;
}

const hl_crossing *hl_hot_rows_path_crossing(const hl_hot_rows *rows, size_t rank)
{
    return rows->crossings.count && rows->crossings.items[rank].has_crossed
               ? &rows->crossings.items[rank]
               : NULL;
}

const hl_crossing *hl_hot_rows_loop_crossing(const hl_hot_rows *rows, size_t rank)
{
    for (size_t i = rows->paths; i < rows->crossings.count; i++)
        if (rows->crossings.items[i].loop == rows->verdicts.items[rank].named)
            return rows->crossings.items[i].has_crossed ? &rows->crossings.items[i] : NULL;
    return NULL;
}

void hl_hot_rows_free(hl_hot_rows *rows)
{
    free(rows->verdicts.items);
    free(rows->crossings.items);
    hl_estimate_log_free(&rows->log);
}
