/* Passes each call on to the kind of detector that the configuration asks for. */
#include "models/detector/detector.h"

#include <assert.h>
#include <stdlib.h>

#include "models/config/keys.h"
#include "models/detector/kind.h"

struct hl_detector {
    const hl_detector_kind *kind;
    void *self;
};

static const hl_detector_kind *kind_of(const hl_config *config)
{
    return config->lbr_entries ? &hl_lbr_kind : &hl_pipeline_kind;
}

hl_status hl_detector_create(hl_detector **out, const hl_config *config, hl_error *err)
{
    hl_detector *detector = *out = calloc(1, sizeof *detector);
    if (!detector)
        return hl_fail_memory(err);
    detector->kind = kind_of(config);
    hl_status status = detector->kind->create(&detector->self, config, err);
    if (status != HL_OK) {
        hl_detector_free(detector);
        *out = NULL;
    }
    return status;
}

bool hl_detector_can_share(const hl_config *a, const hl_config *b)
{
    return kind_of(a)->attach && hl_config_same_front_end(a, b);
}

hl_status hl_detector_attach(hl_detector *detector, const hl_config *config, hl_error *err)
{
    assert(detector->kind->attach);
    return detector->kind->attach(detector->self, config, err);
}

void hl_detector_watch(hl_detector *detector, hl_observer observer)
{
    if (detector->kind->watch_front_end)
        detector->kind->watch_front_end(detector->self, observer);
    hl_detector_watch_table(detector, observer);
}

void hl_detector_watch_table(hl_detector *detector, hl_observer observer)
{
    detector->kind->watch_table(detector->self, observer);
}

hl_status hl_detector_add(hl_detector *detector, const hl_batch *batch, hl_error *err)
{
    return detector->kind->add(detector->self, batch, err);
}

hl_detection hl_detector_read_table(const hl_detector *detector, size_t which)
{
    return detector->kind->read(detector->self, which);
}

hl_detection hl_detector_read(const hl_detector *detector)
{
    return hl_detector_read_table(detector, 0);
}

uint64_t hl_detector_lost(const hl_detector *detector)
{
    return detector->kind->lost ? detector->kind->lost(detector->self) : 0;
}

void hl_detector_free(hl_detector *detector)
{
    if (detector)
        detector->kind->free(detector->self);
    free(detector);
}
