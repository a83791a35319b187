/* Scores a trial's points: after the warm-up, after each interval, and at the end. */
#ifndef HL_SIM_ENGINE_JURY_H
#define HL_SIM_ENGINE_JURY_H

#include "common/pool.h"
#include "sim/engine/bank.h"

typedef struct hl_jury hl_jury;

/* It writes to the trial's outcomes, and restarts its profile. The details in them are its own. */
hl_status hl_jury_create(hl_jury **out, hl_trial *trial, const hl_trial_request *request,
                         const hl_banks *banks, hl_error *err);

/* Profile and banks have had all that comes before this mark, and nothing else. */
hl_status hl_jury_pass_mark(hl_jury *jury, hl_pool *pool, uint64_t mark, hl_error *err);

/* They have had everything. */
hl_status hl_jury_finish(hl_jury *jury, hl_pool *pool, hl_error *err);

/* Every bank has failed: only notes why. */
hl_status hl_jury_dismiss(hl_jury *jury, hl_pool *pool, hl_error *err);

void hl_jury_free(hl_jury *jury); /* accepts NULL */

#endif
