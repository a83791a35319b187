/* Keeps a second dictionary, which has a run for each branch of each run of the trace's. */
#include "models/detector/intake.h"

#include <stdlib.h>

#include "models/detector/buffer.h"
#include "models/detector/lanes.h"

struct hl_intake {
    hl_lanes lanes;
    hl_buffer buffer;

    uint64_t dictionary;       /* the trace's, from which the next two were made */
    HL_ARRAY(hl_run) singles;  /* the second dictionary */
    HL_ARRAY(uint32_t) firsts; /* by the trace's run: where its branches start in `singles` */

    HL_ARRAY(uint32_t) order;
    HL_ARRAY(hl_branch_time) times;
    HL_ARRAY(hl_batch) stretches;
};

hl_status hl_intake_create(hl_intake **out, const hl_config *config, hl_error *err)
{
    hl_intake *intake = *out = calloc(1, sizeof *intake);
    if (!intake)
        return hl_fail_memory(err);
    intake->lanes = hl_lanes_for(config);
    hl_buffer_init(&intake->buffer, config);
    return HL_OK;
}

static bool learn_dictionary(hl_intake *intake, const hl_batch *batch)
{
    if (!hl_array_extend(&intake->firsts, batch->run_count))
        return false;
    intake->singles.count = 0;
    for (size_t i = 0; i < batch->run_count; i++) {
        const hl_run *run = &batch->runs[i];
        intake->firsts.items[i] = (uint32_t)intake->singles.count;
        for (const hl_branch *branch = run->branches; branch < run->branches + run->count; branch++)
            if (!hl_array_push(&intake->singles, (hl_run){branch, 1, branch->insns}))
                return false;
    }
    intake->dictionary = batch->dictionary;
    return true;
}

/* Ends the latest stretch, if there is one, just before this place in `order`. */
static void end_stretch(hl_intake *intake, size_t place)
{
    if (!intake->stretches.count)
        return;
    hl_batch *latest = &intake->stretches.items[intake->stretches.count - 1];
    latest->length = (size_t)(intake->order.items + place - latest->order);
}

/* The lanes have turned every switch of threads into a flush. */
static bool begin_stretch(hl_intake *intake, size_t place, bool flush)
{
    end_stretch(intake, place);
    return hl_array_push(&intake->stretches, (hl_batch){.thread = 1,
                                                        .after_gap = flush,
                                                        .order = intake->order.items + place,
                                                        .runs = intake->singles.items,
                                                        .run_count = intake->singles.count,
                                                        .dictionary = intake->dictionary});
}

/* Fills `order`, `times` and `stretches`. False if memory runs out. */
static bool admit(hl_intake *intake, const hl_batch *batch, size_t *length)
{
    hl_lanes lanes = intake->lanes; /* a copy, which can live in registers */
    hl_buffer *buffer = &intake->buffer;
    size_t count = 0;
    hl_lanes_begin_batch(&lanes, batch);
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        uint32_t first = intake->firsts.items[batch->order[i]];
        for (uint32_t j = 0; j < run->count; j++) {
            bool flush;
            if (!hl_lanes_admit(&lanes, &run->branches[j], &flush) ||
                !hl_buffer_offer(buffer, run->branches[j].kind, lanes.cycle, &flush))
                continue;
            if ((flush || !count) && !begin_stretch(intake, count, flush))
                return false;
            intake->order.items[count] = first + j;
            intake->times.items[count++] =
                (hl_branch_time){lanes.clock.retired, buffer->latest * lanes.clock.ipc};
        }
    }
    end_stretch(intake, count);
    intake->lanes = lanes;
    *length = count;
    return true;
}

hl_status hl_intake_take(hl_intake *intake, const hl_batch *batch, hl_admitted *admitted,
                         hl_error *err)
{
    size_t most = batch->length * HL_MAX_RUN, length;
    intake->stretches.count = 0;
    if ((batch->dictionary != intake->dictionary && !learn_dictionary(intake, batch)) ||
        !hl_array_reserve(&intake->order, most) || !hl_array_reserve(&intake->times, most) ||
        !admit(intake, batch, &length))
        return hl_fail_memory(err);
    *admitted = (hl_admitted){intake->stretches.items, intake->stretches.count, length,
                              intake->times.items};
    return HL_OK;
}

uint64_t hl_intake_last_cycle(const hl_intake *intake)
{
    return intake->buffer.latest;
}

uint64_t hl_intake_lost(const hl_intake *intake)
{
    return intake->lanes.lost + intake->buffer.lost;
}

void hl_intake_free(hl_intake *intake)
{
    if (!intake)
        return;
    free(intake->singles.items);
    free(intake->firsts.items);
    free(intake->order.items);
    free(intake->times.items);
    free(intake->stretches.items);
    free(intake);
}
