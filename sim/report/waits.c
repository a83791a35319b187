/* The fields that tell where threads' time went; see threads.h. */
#include <stdlib.h>

#include "sim/report/thread_field_table.h"
#include "sim/report/threads.h"
#include "sim/threads/sum_path.h"
#include "sim/threads/sum_regions.h"
#include "sim/threads/sum_waits.h"

// clang-format off
#define TIMES(F) \
    F(thread,            THREAD, CSV SQL SHOW(1, NULL),         number) \
    F(name,              TEXT,   NULLABLE CSV SQL,              thread->name) \
    F(runtime,           FLAG,   CSV SQL,                       thread->runtime) \
    F(life,              EXTENT, CSV SQL,                       life) \
    F(waits,             COUNT,  CSV SQL SHOW(4, NULL),         times.waits) \
    F(seconds,           TIME,   CSV SQL SHOW(2, "alive"),      times.alive) \
    F(running_seconds,   TIME,   CSV SQL SHOW(3, "running"),    IF(all, in[HL_STATE_RUNNING])) \
    F(ready_seconds,     TIME,   CSV SQL SHOW(3, "ready"),      IF(queued, in[HL_STATE_READY])) \
    F(blocked_seconds,   TIME,   CSV SQL SHOW(3, "blocked"),    IF(sampled, in[HL_STATE_BLOCKED])) \
    F(lock_seconds,      TIME,   CSV SQL SHOW(3, "lock"),       in[HL_STATE_LOCK]) \
    F(condition_seconds, TIME,   CSV SQL SHOW(3, "condition"),  in[HL_STATE_CONDITION]) \
    F(join_seconds,      TIME,   CSV SQL SHOW(3, "join"),       in[HL_STATE_JOIN]) \
    F(barrier_seconds,   TIME,   CSV SQL SHOW(3, "barrier"),    in[HL_STATE_BARRIER]) \
    F(mpi_seconds,       TIME,   CSV SQL SHOW(3, "mpi"),        in[HL_STATE_MPI]) \
    F(asleep_seconds,    TIME,   CSV SQL SHOW(3, "asleep"),     in[HL_STATE_ASLEEP]) \
    F(idle_seconds,      TIME,   CSV SQL SHOW(3, "idle"),       in[HL_STATE_IDLE]) \
    F(spinning_seconds,  TIME,   CSV SQL SHOW(3, "(spinning)"), times.spinning)
HL_FIELDS(hl_thread_time_fields, TIMES, .name = "ThreadTimes",
          .csv = "*, start_seconds, end_seconds, complete");
_Static_assert(HL_STATES == 10, "each state needs a line above");

#define THREADS(F) \
    F(threads,       LIST(hl_thread_time_fields),   JSON, rows) \
    F(state_seconds, ANY("Record<string, number>"), JSON, describe_states(run, sums))
static HL_FIELDS(threads_fields, THREADS, .name = "ThreadsPart");
// clang-format on

/* Without samples of the kernel's accounts, all the time between waits passes for running. */
static void add_times(json_t *row, hl_thread_run *run, uint32_t number,
                      const hl_selection *selection, uint64_t sums[HL_STATES])
{
    const hl_thread *thread = &run->threads.items[number];
    hl_thread_times times = hl_sum_thread_times(run, thread, selection);
    const uint64_t *in = times.in;
    hl_extent life = {thread->start, thread->end};
    bool all = !selection->sites, sampled = all && thread->slices.count;
    bool queued = sampled && !(hl_thread_process(run, number)->blind_spots & HL_BLIND_SCHEDULER);
    HL_SET_FIELDS(row, TIMES);
    for (int state = 0; state < HL_STATES && !thread->runtime; state++)
        sums[state] += in[state];
}

static json_t *describe_states(const hl_thread_run *run, const uint64_t sums[HL_STATES])
{
    json_t *states = json_object();
    for (int state = 0; state < HL_STATES && hl_run_is_timed(run); state++)
        if (sums[state])
            json_object_set_new(states, hl_thread_state_name((hl_thread_state)state),
                                json_real((double)sums[state] / 1e9));
    return states;
}

hl_status hl_json_add_threads(json_t *result, hl_thread_run *run, const hl_selection *selection,
                              size_t top, hl_error *err)
{
    (void)top;
    (void)err;
    json_t *rows = json_array();
    uint64_t sums[HL_STATES] = {0};
    for (uint32_t i = 0; i < run->threads.count; i++)
        if (hl_selects_thread(selection, i) && run->threads.items[i].start < selection->end &&
            run->threads.items[i].end >= selection->start)
            add_times(hl_json_new_row(rows), run, i, selection, sums);
    HL_SET_FIELDS(result, THREADS);
    return HL_OK;
}

// clang-format off
#define AWAITED(F) \
    F(type,   TEXT, CSV SQL, IF(object, hl_object_type_name(run->objects.items[object].type))) \
    F(object, TEXT, CSV SQL SHOW(1, "for"), IF(object, name_awaited(run, object, mixed)))
static HL_FIELDS(awaited_fields, AWAITED, .name = "Awaited");

#define WAIT(F) \
    F(state,            TEXT,    CSV SQL SHOW(3, NULL),     hl_thread_state_name(site->state)) \
    F(awaited, GROUP(awaited_fields), CSV SQL SHOW(4, NULL), \
      add_awaited(row, run, site->object, site->mixed)) \
    F(site,             SITE_NO, CSV SQL SHOW(5, NULL),     site->site) \
    F(waits,            COUNT,   CSV SQL SHOW(2, NULL),     site->count) \
    F(seconds,          TIME,    CSV SQL SHOW(1, "waited"), site->time) \
    F(spinning_seconds, TIME,    CSV SQL,                   site->spinning) \
    F(extent,           EXTENT,  CSV SQL,                   site->extent)
HL_FIELDS(hl_wait_fields, WAIT, .name = "Wait");

#define NODE(F) \
    F(node,    COUNT,   CSV, i) \
    F(parent,  COUNT,   CSV, IF(node->depth, node->parent)) \
    F(depth,   COUNT,   CSV, node->depth) \
    F(state,   TEXT,    CSV, IF(node->object, hl_thread_state_name(node->state))) \
    F(awaited, GROUP(awaited_fields), CSV, add_awaited(row, run, node->object, node->mixed)) \
    F(site,    SITE_NO, CSV,                   node->site) \
    F(waits,   COUNT,   CSV SHOW(2, NULL),     node->count) \
    F(seconds, TIME,    CSV SHOW(1, "waited"), node->time) \
    F(drawing, TEXT,    SHOW(3, "in"),         NOT_IN_JSON)
HL_FIELDS(hl_wait_node_fields, NODE, .name = "WaitNode");

#define WAITS(F) \
    F(waits, LIST(hl_wait_fields),      JSON, rows) \
    F(tree,  LIST(hl_wait_node_fields), JSON, nodes)
static HL_FIELDS(waits_fields, WAITS, .name = "WaitsPart");
// clang-format on

/* Several objects of a kind go by the name of the kind. */
static const char *name_awaited(hl_thread_run *run, uint32_t object, bool mixed)
{
    return mixed ? hl_run_object_noun(run, object) : hl_run_object_label(run, object);
}

static void add_awaited(json_t *row, hl_thread_run *run, uint32_t object, bool mixed)
{
    HL_SET_FIELDS(row, AWAITED);
}

hl_status hl_json_add_waits(json_t *result, hl_thread_run *run, const hl_selection *selection,
                            size_t top, hl_error *err)
{
    hl_wait_sites sites;
    hl_wait_tree tree = {0};
    hl_status status = hl_sum_wait_sites(&sites, run, selection, err);
    if (status == HL_OK)
        status = hl_sum_wait_tree(&tree, run, selection, err);
    json_t *rows = json_array(), *nodes = json_array();
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(sites.count, top); i++) {
        const hl_wait_site *site = &sites.items[i];
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, WAIT);
    }
    for (size_t i = 0; status == HL_OK && i < tree.count; i++) {
        const hl_wait_node *node = &tree.items[i];
        json_t *row = hl_json_new_row(nodes);
        HL_SET_FIELDS(row, NODE);
    }
    HL_SET_FIELDS(result, WAITS);
    free(sites.items);
    free(tree.items);
    return status;
}

// clang-format off
#define REGION(F) \
    F(kind, ONE_OF("openmp, barrier, join"), CSV SQL SHOW(8, NULL), kinds[region->kind]) \
    F(site,            SITE_NO, CSV SQL SHOW(9, NULL),      region->site) \
    F(phases,          COUNT,   CSV SQL SHOW(5, NULL),      region->phases) \
    F(threads,         COUNT,   CSV SQL SHOW(6, NULL),      region->threads) \
    F(longest_seconds, TIME,    CSV SQL SHOW(1, "longest"), region->longest) \
    F(mean_seconds,    TIME,    CSV SQL SHOW(2, "mean"),    region->mean) \
    F(imbalance,       SHARE,   CSV SQL SHOW(3, NULL),      imbalance) \
    F(lost_seconds,    TIME,    CSV SQL SHOW(4, "lost"),    region->lost) \
    F(slowest,         TEXT,    CSV SQL SHOW(7, NULL),      slowest->label) \
    F(extent,          EXTENT,  CSV SQL,                    region->extent)
HL_FIELDS(hl_region_fields, REGION, .name = "Region");

#define REGIONS(F) F(regions, LIST(hl_region_fields), JSON, rows)
static HL_FIELDS(regions_fields, REGIONS, .name = "RegionsPart");
// clang-format on

hl_status hl_json_add_regions(json_t *result, hl_thread_run *run, const hl_selection *selection,
                              size_t top, hl_error *err)
{
    static const char *const kinds[] = {"openmp", "barrier", "join"};
    hl_region_totals regions = {0};
    hl_status status = hl_run_is_timed(run) ? hl_sum_regions(&regions, run, selection, err) : HL_OK;
    json_t *rows = json_array();
    for (size_t i = 0;
         status == HL_OK && i < regions.count && (!top || json_array_size(rows) < top); i++) {
        const hl_region_total *region = &regions.items[i];
        if (!hl_selects_site(selection, run, region->site))
            continue;
        const hl_thread *slowest = &run->threads.items[region->slowest];
        json_t *imbalance =
            hl_json_share(hl_excess(region->longest, region->mean), region->longest);
        HL_SET_FIELDS(hl_json_new_row(rows), REGION);
    }
    HL_SET_FIELDS(result, REGIONS);
    free(regions.items);
    return status;
}

// clang-format off
#define STRETCH(F) \
    F(thread,         THREAD,  CSV SQL SHOW(3, NULL),    total->thread) \
    F(state,          TEXT,    CSV SQL,                  hl_thread_state_name(total->state)) \
    F(awaited, GROUP(awaited_fields), CSV SQL, add_awaited(row, run, total->object, false)) \
    F(site,           SITE_NO, CSV SQL,                  total->site) \
    F(seconds,        TIME,    CSV SQL SHOW(1, "time"),  total->time) \
    F(serial_seconds, TIME,    CSV SQL SHOW(2, "alone"), total->serial) \
    F(longest,        EXTENT,  CSV SQL,                  total->longest) \
    F(doing,          TEXT,    SHOW(4, NULL),            NOT_IN_JSON)
HL_FIELDS(hl_critical_path_fields, STRETCH, .name = "CriticalStretch");

#define CRITICAL_PATH(F) \
    F(critical_seconds, TIME,                          JSON, time) \
    F(serial_seconds,   TIME,                          JSON, serial) \
    F(critical_path,    LIST(hl_critical_path_fields), JSON, rows)
static HL_FIELDS(critical_path_fields, CRITICAL_PATH, .name = "CriticalPathPart");
// clang-format on

hl_status hl_json_add_critical_path(json_t *result, hl_thread_run *run,
                                    const hl_selection *selection, size_t top, hl_error *err)
{
    hl_path_totals totals;
    hl_status status = hl_sum_critical_path(&totals, run, selection, err);
    uint64_t time = 0, serial = 0;
    json_t *rows = json_array();
    for (size_t i = 0; status == HL_OK && i < totals.count; i++) {
        const hl_path_total *total = &totals.items[i];
        if (!hl_selects_site(selection, run, total->site))
            continue;
        time += total->time;
        serial += total->serial;
        if (!top || json_array_size(rows) < top) {
            json_t *row = hl_json_new_row(rows);
            HL_SET_FIELDS(row, STRETCH);
        }
    }
    HL_SET_FIELDS(result, CRITICAL_PATH);
    free(totals.items);
    return status;
}
