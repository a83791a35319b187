/* Fits the C model and the Verilated RTL to hl_engine. */
#include "sim/engine/engine.h"

#include "models/config/check.h"
#include "models/detector/detector.h"
#include "sim/engine/cosim.h"
#include "sim/engine/rtl_limits.h"

static hl_status create_model(void **out, const hl_engine *engine, const hl_config *configs,
                              size_t count, hl_notify *notify, hl_error *err)
{
    (void)engine, (void)notify;
    hl_detector *detector;
    HL_TRY(hl_detector_create(&detector, configs, err));
    *out = detector;
    for (size_t i = 1; i < count; i++)
        HL_TRY(hl_detector_attach(detector, &configs[i], err));
    return HL_OK;
}

static void watch_model(void *detector, hl_observer observer)
{
    hl_detector_watch_table(detector, observer);
}

static hl_status add_to_model(void *detector, const hl_batch *batch, hl_error *err)
{
    return hl_detector_add(detector, batch, err);
}

static hl_status read_model(void *detector, size_t which, hl_detection *detection, hl_error *err)
{
    (void)err;
    *detection = hl_detector_read_table(detector, which);
    return HL_OK;
}

static void free_model(void *detector)
{
    hl_detector_free(detector);
}

const hl_engine hl_model_engine = {
    .name = "model",
    .shares = hl_detector_can_share,
    .create = create_model,
    .watch = watch_model,
    .add = add_to_model,
    .read = read_model,
    .free = free_model,
};

static hl_status create_rtl(void **out, const hl_engine *engine, const hl_config *configs,
                            size_t count, hl_notify *notify, hl_error *err)
{
    (void)count;
    hl_cosim *cosim;
    hl_status status = hl_cosim_create(&cosim, engine->recipe, configs, notify, err);
    *out = cosim;
    return status;
}

static void allow_rtl_second_core(void *cosim)
{
    hl_cosim_allow_second_core(cosim);
}

static hl_status add_to_rtl(void *cosim, const hl_batch *batch, hl_error *err)
{
    return hl_cosim_add(cosim, batch, err);
}

static hl_status read_rtl(void *cosim, size_t which, hl_detection *detection, hl_error *err)
{
    (void)which;
    return hl_cosim_read(cosim, detection, err);
}

static void free_rtl(void *cosim)
{
    hl_cosim_free(cosim);
}

const hl_engine hl_rtl_engine = {
    .name = "rtl",
    .recipe = &hl_split_recipe,
    .check = hl_rtl_check,
    .create = create_rtl,
    .allow_second_core = allow_rtl_second_core,
    .add = add_to_rtl,
    .read = read_rtl,
    .free = free_rtl,
};

const hl_engine hl_whole_rtl_engine = {
    .name = "rtl",
    .recipe = &hl_whole_recipe,
    .check = hl_rtl_check,
    .create = create_rtl,
    .add = add_to_rtl,
    .read = read_rtl,
    .free = free_rtl,
};

const hl_engine *const hl_engines[] = {&hl_model_engine, &hl_rtl_engine, &hl_systemc_engine, NULL};

hl_status hl_engine_check(const hl_engine *engine, const hl_config *config, hl_error *err)
{
    HL_TRY(hl_config_check(config, err));
    return engine->check ? engine->check(config, err) : HL_OK;
}
