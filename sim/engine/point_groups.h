/* Divides a trial's points into groups, each of which one instance of an engine runs. */
#ifndef HL_SIM_ENGINE_POINT_GROUPS_H
#define HL_SIM_ENGINE_POINT_GROUPS_H

#include "common/array.h"
#include "sim/engine/engine.h"

/* Points that run together, on one thread at a time. */
typedef struct hl_point_group {
    const hl_engine *engine;
    HL_ARRAY(hl_config) configs;
    void *instance;
    bool has_second_core; /* there are cores enough for each group to have two */
    hl_status status;     /* once this is a failure, the group does no more work */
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

/*
 * Fills empty `groups`, so as to keep `jobs` cores busy. A point that its engine refuses gets a
 * group of its own, which has already failed. The caller frees the groups, even if memory runs out.
 */
hl_status hl_point_groups_plan(hl_point_groups *groups, const hl_point *points, size_t count,
                               unsigned jobs, hl_error *err);

/* Creates the group's instance. A failure is kept in the group. `notify` may be NULL. */
void hl_point_group_start(hl_point_group *group, hl_notify *notify);

/* Once the groups have started, tells the observer of the first point, if its engine can. */
void hl_point_groups_watch_first(const hl_point_groups *groups, hl_observer observer);

/* Runs the trace's next batches through a started group. A failure is kept in the group. */
void hl_point_group_add(hl_point_group *group, const hl_batch *batches, size_t count);

/*
 * A point's table, which belongs to its group; or else the group's failure. Different points may be
 * read at the same time, even of one group.
 */
hl_status hl_point_groups_read(const hl_point_groups *groups, size_t point, hl_detection *detection,
                               hl_error *err);

/* Frees the instances and all else that it holds, but not the struct itself. */
void hl_point_groups_free(hl_point_groups *groups);

#endif
