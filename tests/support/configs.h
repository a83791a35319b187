/* Detector configurations for tests. */
#ifndef HL_TESTS_SUPPORT_CONFIGS_H
#define HL_TESTS_SUPPORT_CONFIGS_H

#include <stdio.h>

#include "models/config/check.h"
#include "models/config/config.h"
#include "models/config/line.h"
#include "models/config/preset.h"
#include "tests/support/unit.h"

/* A preset, changed by "key=value,key=value" unless NULL. Fails the test if that is refused. */
static inline hl_config preset_with(const char *preset, const char *assignments)
{
    hl_config config = {0};
    hl_error err;
    assert_ok(hl_config_preset(&config, preset, &err));
    if (assignments)
        assert_ok(hl_config_assign(&config, assignments, &err));
    assert_ok(hl_config_check(&config, &err));
    return config;
}

static inline hl_config config_with(const char *assignments)
{
    return preset_with("default", assignments);
}

/* Fails the test unless those changes to the default are refused with just this message. */
static inline void assert_config_refused(const char *assignments, const char *message)
{
    hl_error err;
    hl_config config = config_with("seed=1");
    hl_status status = hl_config_assign(&config, assignments, &err);
    if (status == HL_OK)
        status = hl_config_check(&config, &err);
    assert_int_equal(status, HL_MISUSE);
    assert_string_equal(err.message, message);
}

#endif
