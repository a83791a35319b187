/*
 * Joins the parts of the model:
 *
 *     batch --+-- former -- finished paths --+-- table
 *             |                              |     | halvings
 *             +-- clock ---- cycles ------- queue -+
 */
#include "models/detector/detector.h"

#include <stdlib.h>

#include "models/detector/clock.h"
#include "models/detector/queue.h"
#include "models/detector/table.h"

enum {
    SLICE = 512 /* runs taken at once: few enough that their paths stay in the first-level cache */
};

struct hl_detector {
    hl_former *former;
    hl_clock clock;
    hl_queue *queue;
    hl_table *table;
    uint64_t dropped;
    hl_finished paths[SLICE];
};

static hl_status create_parts(hl_detector *detector, const hl_config *config, hl_error *err)
{
    detector->clock.ipc = config->ipc;
    HL_TRY(hl_former_create(&detector->former, config, err));
    HL_TRY(hl_queue_create(&detector->queue, config, err));
    return hl_table_create(&detector->table, config, err);
}

hl_status hl_detector_create(hl_detector **out, const hl_config *config, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    hl_status status = create_parts(*out, config, err);
    if (status != HL_OK) {
        hl_detector_free(*out);
        *out = NULL;
    }
    return status;
}

/* Brings the clock, which has passed *timed runs of the slice, up to a path, and offers it. */
static bool offer(hl_detector *detector, const hl_batch *slice, size_t *timed,
                  const hl_finished *path)
{
    hl_clock_pass_runs(&detector->clock, slice->order + *timed, path->run + 1 - *timed);
    *timed = path->run + 1;
    return hl_queue_offer(detector->queue, hl_clock_cycle(&detector->clock));
}

/* While the queue flows, paths go to the table in bulk. Otherwise each takes its chance. */
static void deliver(hl_detector *detector, const hl_batch *slice, size_t count)
{
    size_t timed = 0;
    for (const hl_finished *path = detector->paths, *end = path + count; path < end;) {
        unsigned halvings = 0;
        if (hl_queue_flows(detector->queue)) {
            path += hl_table_count(detector->table, path, (size_t)(end - path), &halvings);
            offer(detector, slice, &timed, path - 1);
        } else if (offer(detector, slice, &timed, path)) {
            path += hl_table_count(detector->table, path, 1, &halvings);
        } else {
            detector->dropped++;
            path++;
        }
        if (halvings)
            hl_queue_stall(detector->queue, halvings);
    }
    hl_clock_pass_runs(&detector->clock, slice->order + timed, slice->length - timed);
}

hl_status hl_detector_add(hl_detector *detector, const hl_batch *batch, hl_error *err)
{
    HL_TRY(hl_clock_prepare(&detector->clock, batch, err));
    hl_batch slice = *batch;
    for (size_t done = 0; done < batch->length; done += SLICE) {
        slice.order = batch->order + done;
        slice.length = batch->length - done < SLICE ? batch->length - done : SLICE;
        size_t count;
        HL_TRY(hl_former_take(detector->former, &slice, detector->paths, &count, err));
        deliver(detector, &slice, count);
        slice.after_gap = false;
    }
    return HL_OK;
}

hl_detection hl_detector_read(const hl_detector *detector)
{
    hl_detection detection = {
        .cycles = hl_queue_last_cycle(detector->queue, hl_clock_cycle(&detector->clock)),
        .dropped = detector->dropped,
    };
    hl_table_read(detector->table, &detection);
    return detection;
}

void hl_detector_free(hl_detector *detector)
{
    if (!detector)
        return;
    hl_former_free(detector->former);
    hl_clock_free(&detector->clock);
    hl_queue_free(detector->queue);
    hl_table_free(detector->table);
    free(detector);
}
