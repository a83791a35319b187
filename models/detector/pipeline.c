/*
 * The model of the block. One front end forms the paths for the back ends of all configurations.
 *
 *     batch -- front end --+-- back end
 *                          +-- back end ...
 */
#include <stdlib.h>

#include "models/detector/back_end_set.h"
#include "models/detector/kind.h"

/*
 * Runs taken at once. With one table, few enough that their paths stay in the first-level cache;
 * with many, enough that each has work to do while it is in that cache itself.
 */
enum {
    SLICE_PER_TABLE = 512,
    MAX_SLICE = 1 << 16,
};

typedef struct pipeline {
    hl_front_end *front_end;
    hl_back_end_set *back_ends;
    size_t slice;
} pipeline;

static hl_status attach(void *self, const hl_config *config, hl_error *err)
{
    pipeline *p = self;
    p->slice += p->slice < MAX_SLICE ? SLICE_PER_TABLE : 0;
    return hl_back_end_set_attach(p->back_ends, config, err);
}

static hl_status create(void **out, const hl_config *config, hl_error *err)
{
    pipeline *p = *out = calloc(1, sizeof *p);
    if (!p)
        return hl_fail_memory(err);
    HL_TRY(hl_front_end_create(&p->front_end, config, err));
    HL_TRY(hl_back_end_set_create(&p->back_ends, p->front_end, err));
    return attach(p, config, err);
}

static void watch_front_end(void *self, hl_observer observer)
{
    const pipeline *p = self;
    hl_front_end_watch(p->front_end, observer);
}

static void watch_table(void *self, hl_observer observer)
{
    const pipeline *p = self;
    hl_back_end_set_watch_first(p->back_ends, observer);
}

static hl_status add(void *self, const hl_batch *batch, hl_error *err)
{
    const pipeline *p = self;
    for (hl_batch rest = *batch; rest.length;) {
        hl_batch slice = hl_batch_take(&rest, p->slice);
        hl_path_batch finished;
        HL_TRY(hl_front_end_take(p->front_end, &slice, &finished, err));
        HL_TRY(hl_back_end_set_take(p->back_ends, &finished, err));
    }
    return HL_OK;
}

static hl_detection read_table(void *self, size_t which)
{
    const pipeline *p = self;
    return hl_back_end_set_read(p->back_ends, which);
}

static uint64_t lost(const void *self)
{
    const pipeline *p = self;
    return hl_front_end_lost(p->front_end);
}

static void free_pipeline(void *self)
{
    pipeline *p = self;
    if (!p)
        return;
    hl_back_end_set_free(p->back_ends);
    hl_front_end_free(p->front_end);
    free(p);
}

const hl_detector_kind hl_pipeline_kind = {
    .create = create,
    .watch_table = watch_table,
    .add = add,
    .read = read_table,
    .free = free_pipeline,
    .attach = attach,
    .watch_front_end = watch_front_end,
    .lost = lost,
};
