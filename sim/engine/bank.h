/* Shares a trial's points out among instances of their engines. */
#ifndef HL_SIM_ENGINE_BANK_H
#define HL_SIM_ENGINE_BANK_H

#include "sim/engine/trial.h"

/* Points that one instance runs together, and so one thread at a time. */
typedef struct hl_bank {
    const hl_engine *engine;
    HL_ARRAY(hl_config) configs;
    void *instance;
    hl_status status; /* once it has failed, it rests */
    hl_error err;
} hl_bank;

/* Where a point runs. */
typedef struct hl_seat {
    size_t bank, place;
} hl_seat;

/* Zeroed, it is empty. */
typedef struct hl_banks {
    HL_ARRAY(hl_bank) all;
    hl_seat *seats; /* by point */
} hl_banks;

/* A point that its engine refuses gets a bank of its own, which has failed. */
hl_status hl_banks_plan(hl_banks *banks, const hl_point *points, size_t count, unsigned jobs,
                        hl_error *err);

void hl_bank_start(hl_bank *bank, hl_notify *notify);
void hl_bank_add(hl_bank *bank, const hl_batch *batches, size_t count);

/* Points of one bank may be read at the same time. */
hl_status hl_banks_read(const hl_banks *banks, size_t point, hl_detection *detection,
                        hl_error *err);

void hl_banks_free(hl_banks *banks);

#endif
