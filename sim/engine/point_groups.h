/* Shares a trial's points out among instances of their engines. */
#ifndef HL_SIM_ENGINE_POINT_GROUPS_H
#define HL_SIM_ENGINE_POINT_GROUPS_H

#include "common/array.h"
#include "sim/engine/engine.h"

/* Points that one instance runs together, and so one thread at a time. */
typedef struct hl_point_group {
    const hl_engine *engine;
    HL_ARRAY(hl_config) configs;
    void *instance;
    hl_status status; /* once it has failed, it rests */
    hl_error err;
} hl_point_group;

/* Where a point runs. */
typedef struct hl_point_location {
    size_t group, index;
} hl_point_location;

/* Zeroed, it is empty. */
typedef struct hl_point_groups {
    HL_ARRAY(hl_point_group) all;
    hl_point_location *locations; /* by point */
} hl_point_groups;

/* A point that its engine refuses gets a bank of its own, which has failed. */
hl_status hl_point_groups_plan(hl_point_groups *groups, const hl_point *points, size_t count,
                               unsigned jobs, hl_error *err);

void hl_point_group_start(hl_point_group *group, hl_notify *notify);
void hl_point_group_add(hl_point_group *group, const hl_batch *batches, size_t count);

/* Points of one bank may be read at the same time. */
hl_status hl_point_groups_read(const hl_point_groups *groups, size_t point, hl_detection *detection,
                               hl_error *err);

void hl_point_groups_free(hl_point_groups *groups);

#endif
