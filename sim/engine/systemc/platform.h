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

/* How the RTL is built for this engine. */
extern const hl_rtl_recipe hl_platform_recipe;

/*
 * Builds the simulation if need be, and starts it, with the block just out of reset. The caller
 * frees *out, even if this fails.
 */
hl_status hl_platform_create(hl_platform **out, const hl_config *config, hl_notify *notify,
                             hl_error *err);

/*
 * Fails, saying why, if the child has ended. The calls below then do nothing. They report no errors
 * themselves, because the driver that uses them has no way to.
 */
hl_status hl_platform_check(const hl_platform *platform, hl_error *err);

/* Sends branches for the block to take. Does not wait: the child works while the caller goes on. */
void hl_platform_send_branches(hl_platform *platform, const hl_harness_branch *branches,
                               size_t count);

/* Sends any request but HL_REQUEST_BRANCHES, and waits for the reply. */
hl_platform_reply hl_platform_ask(hl_platform *platform, hl_platform_request request);

/* The block's registers, for hl_block_open_bus. Valid for the life of the platform. */
hl_block_bus hl_platform_bus(hl_platform *platform);

void hl_platform_free(hl_platform *platform); /* accepts NULL */

#endif
