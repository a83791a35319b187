/*
 * Points that can share an instance do, up to an even share of all the points for each core. A
 * larger family is dealt out in turn, so that its dear and its cheap members spread evenly.
 */
#include "sim/engine/bank.h"

#include <stdlib.h>

typedef struct family {
    const hl_point *founder;
    size_t size, dealt;
    size_t first_bank, bank_count;
} family;

typedef HL_ARRAY(family) families;

static bool belongs(const family *kin, const hl_point *point)
{
    const hl_engine *engine = point->engine;
    return kin->founder && kin->founder->engine == engine && engine->shares &&
           engine->shares(&kin->founder->config, &point->config);
}

/* Leaves each point's family in the place of its bank. A refused point founds none. */
static bool find_families(hl_banks *banks, families *found, const hl_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hl_error ignored;
        bool fit = hl_engine_check(points[i].engine, &points[i].config, &ignored) == HL_OK;
        size_t f = fit ? 0 : found->count;
        while (f < found->count && !belongs(&found->items[f], &points[i]))
            f++;
        if (f == found->count &&
            !hl_array_push(found, (family){.founder = fit ? &points[i] : NULL}))
            return false;
        found->items[f].size++;
        banks->seats[i].bank = f;
    }
    return true;
}

static bool seat(hl_banks *banks, family *kin, const hl_point *point, hl_seat *out)
{
    out->bank = kin->first_bank + kin->dealt++ % kin->bank_count;
    hl_bank *bank = &banks->all.items[out->bank];
    out->place = bank->configs.count;
    bank->engine = point->engine;
    bank->status = hl_engine_check(point->engine, &point->config, &bank->err);
    return hl_array_push(&bank->configs, point->config);
}

hl_status hl_banks_plan(hl_banks *banks, const hl_point *points, size_t count, unsigned jobs,
                        hl_error *err)
{
    families found = {0};
    banks->seats = calloc(count + 1, sizeof *banks->seats);
    bool ok = banks->seats && find_families(banks, &found, points, count);
    size_t share = (count + jobs - 1) / jobs;
    for (size_t f = 0; ok && f < found.count; f++) {
        family *kin = &found.items[f];
        kin->first_bank = banks->all.count;
        kin->bank_count = (kin->size + share - 1) / share;
        ok = hl_array_extend(&banks->all, kin->first_bank + kin->bank_count);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = seat(banks, &found.items[banks->seats[i].bank], &points[i], &banks->seats[i]);
    free(found.items);
    return ok ? HL_OK : hl_fail_memory(err);
}

void hl_bank_start(hl_bank *bank, hl_notify *notify)
{
    if (bank->status == HL_OK)
        bank->status = bank->engine->create(&bank->instance, bank->engine, bank->configs.items,
                                            bank->configs.count, notify, &bank->err);
}

void hl_bank_add(hl_bank *bank, const hl_batch *batches, size_t count)
{
    for (size_t i = 0; i < count && bank->status == HL_OK; i++)
        bank->status = bank->engine->add(bank->instance, &batches[i], &bank->err);
}

hl_status hl_banks_read(const hl_banks *banks, size_t point, hl_detection *detection, hl_error *err)
{
    hl_seat where = banks->seats[point];
    const hl_bank *bank = &banks->all.items[where.bank];
    if (bank->status == HL_OK)
        return bank->engine->read(bank->instance, where.place, detection, err);
    *err = bank->err;
    return bank->status;
}

void hl_banks_free(hl_banks *banks)
{
    for (size_t i = 0; i < banks->all.count; i++) {
        hl_bank *bank = &banks->all.items[i];
        if (bank->instance)
            bank->engine->free(bank->instance);
        free(bank->configs.items);
    }
    free(banks->all.items);
    free(banks->seats);
}
