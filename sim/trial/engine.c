/* Fits the C model and the Verilated RTL to hl_engine. */
#include "sim/trial/engine.h"

#include "models/detector/detector.h"
#include "sim/cosim/cosim.h"

static hl_status create_model(void **out, const hl_config *config, hl_notify *notify, hl_error *err)
{
    (void)notify;
    hl_detector *detector;
    hl_status status = hl_detector_create(&detector, config, err);
    *out = detector;
    return status;
}

static hl_status add_to_model(void *detector, const hl_batch *batch, hl_error *err)
{
    return hl_detector_add(detector, batch, err);
}

static hl_status read_model(void *detector, hl_detection *detection, hl_error *err)
{
    (void)err;
    *detection = hl_detector_read(detector);
    return HL_OK;
}

static void free_model(void *detector)
{
    hl_detector_free(detector);
}

const hl_engine hl_model_engine = {"model", create_model, add_to_model, read_model, free_model};

static hl_status create_rtl(void **out, const hl_config *config, hl_notify *notify, hl_error *err)
{
    hl_cosim *cosim;
    hl_status status = hl_cosim_create(&cosim, config, notify, err);
    *out = cosim;
    return status;
}

static hl_status add_to_rtl(void *cosim, const hl_batch *batch, hl_error *err)
{
    return hl_cosim_add(cosim, batch, err);
}

static hl_status read_rtl(void *cosim, hl_detection *detection, hl_error *err)
{
    return hl_cosim_read(cosim, detection, err);
}

static void free_rtl(void *cosim)
{
    hl_cosim_free(cosim);
}

const hl_engine hl_rtl_engine = {"rtl", create_rtl, add_to_rtl, read_rtl, free_rtl};
