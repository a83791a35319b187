/*
 * Runs model and RTL side by side, twice. The first run compares their tables every STRIDE
 * branches. The second compares them after every branch, from the last comparison that agreed. If
 * they agree at branch 2048 and differ at 3072, it checks 2048, 2049 and so on, up to the first
 * difference.
 *
 * A comparison winds the RTL back afterwards, so branches keep their timing. Merely pausing to read
 * would hide the faults that matter most: those between paths that are in the pipeline together.
 */
#include "sim/engine/divergence.h"

#include "models/detector/detector.h"
#include "sim/engine/cosim.h"

enum {
    STRIDE = 1024
};

typedef struct search {
    uint64_t first, stride; /* compare after `first` branches, and then after every `stride` */

    hl_reader *reader;
    hl_detector *model;
    hl_cosim *rtl;
    uint64_t fed, agreed; /* branches so far, and at the last comparison that went well */
    bool found;
    hl_divergence at;
} search;

/* HL_END at a difference. */
static hl_status compare(search *s, hl_error *err)
{
    hl_detection model = hl_detector_read(s->model), rtl;
    HL_TRY(hl_cosim_read(s->rtl, &rtl, err));
    s->found = !hl_detection_agrees(&model, &rtl, &s->at.entry);
    if (!s->found) {
        s->agreed = s->fed;
        return HL_OK;
    }
    s->at.model = hl_detection_table(&model).entries[s->at.entry];
    s->at.rtl = hl_detection_table(&rtl).entries[s->at.entry];
    s->at.records_differ = model.drained.digest != rtl.drained.digest;
    s->at.model_scale = model.scale;
    s->at.rtl_scale = rtl.scale;
    uint64_t lost = hl_detector_lost(s->model); /* no depth of queue would bring those back */
    s->at.after_drops = model.dropped > lost || rtl.dropped > lost;
    return HL_END;
}

/* Feeds the branch in s->at, as a batch with a dictionary of its own. */
static hl_status feed_branch(search *s, bool after_gap, hl_error *err)
{
    const uint32_t order = 0;
    hl_run run = {&s->at.branch, 1, s->at.branch.insns};
    hl_batch alone = {.thread = s->at.thread,
                      .after_gap = after_gap,
                      .order = &order,
                      .length = 1,
                      .runs = &run,
                      .run_count = 1,
                      .dictionary = ++s->fed};
    HL_TRY(hl_detector_add(s->model, &alone, err));
    HL_TRY(hl_cosim_add(s->rtl, &alone, err));
    return s->fed >= s->first && s->fed % s->stride == 0 ? compare(s, err) : HL_OK;
}

static hl_status feed_batch(search *s, const hl_batch *batch, hl_error *err)
{
    uint64_t number = batch->start.branches;
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        for (uint32_t j = 0; j < run->count; j++) {
            s->at = (hl_divergence){
                .number = number++, .thread = batch->thread, .branch = run->branches[j]};
            HL_TRY(feed_branch(s, batch->after_gap && !i && !j, err));
        }
    }
    return HL_OK;
}

static hl_status feed_trace(search *s, const char *trace, const hl_window *window,
                            const hl_config *config, hl_error *err)
{
    HL_TRY(hl_reader_open(&s->reader, trace, window, err));
    HL_TRY(hl_detector_create(&s->model, config, err));
    HL_TRY(hl_cosim_create(&s->rtl, &hl_whole_recipe, config, NULL, err));
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(s->reader, &batch, err)) == HL_OK)
        HL_TRY(feed_batch(s, &batch, err));
    return status == HL_END ? compare(s, err) : status;
}

static hl_status run_search(search *s, const char *trace, const hl_window *window,
                            const hl_config *config, hl_error *err)
{
    hl_status status = feed_trace(s, trace, window, config, err);
    hl_cosim_free(s->rtl);
    hl_detector_free(s->model);
    hl_reader_close(s->reader);
    if (status == HL_OK)
        return HL_END;
    return s->found ? HL_OK : status;
}

hl_status hl_divergence_find(hl_divergence *out, const char *trace, const hl_window *window,
                             const hl_config *config, hl_error *err)
{
    search coarse = {.stride = STRIDE};
    HL_TRY(run_search(&coarse, trace, window, config, err));
    search fine = {.first = coarse.agreed, .stride = 1};
    HL_TRY(run_search(&fine, trace, window, config, err));
    *out = fine.at;
    return HL_OK;
}
