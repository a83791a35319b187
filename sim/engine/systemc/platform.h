/*
 * The Verilated block on the SystemC kernel, from plain C. A process can have only one kernel, and
 * only once, so each platform is a child process. One thread at a time.
 */
#ifndef HL_SIM_ENGINE_SYSTEMC_PLATFORM_H
#define HL_SIM_ENGINE_SYSTEMC_PLATFORM_H

#include "rtl/driver/hl_block.h"
#include "sim/engine/rtl_build.h"
#include "sim/engine/systemc/protocol.h"

typedef struct hl_platform hl_platform;

/* Builds it if need be. The block is as after reset. Free it even if this fails. */
hl_status hl_platform_create(hl_platform **out, const hl_config *config, hl_notify *notify,
                             hl_error *err);

/*
 * The calls below cannot fail by themselves, since the driver's cannot. Once the child has gone
 * they do nothing, and this says why.
 */
hl_status hl_platform_check(const hl_platform *platform, hl_error *err);

/* The child works on them while the caller goes on. */
void hl_platform_send_branches(hl_platform *platform, const hl_harness_branch *branches,
                               size_t count);

/* Any order but HL_REQUEST_BRANCHES. Restoring undoes all since the latest save. */
hl_platform_reply hl_platform_ask(hl_platform *platform, hl_platform_request request);

/* For hl_block_open_bus. */
hl_block_bus hl_platform_bus(hl_platform *platform);

void hl_platform_free(hl_platform *platform); /* accepts NULL */

#endif
