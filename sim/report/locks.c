/* The fields of locks, their holders and deadlocks; see threads.h. */
#include "sim/report/thread_field_table.h"
#include "sim/report/threads.h"
#include "sim/threads/sum_locks.h"

/* A semaphore is listed too, but nobody holds one: `is_lock` is false for it. */
// clang-format off
#define HOLDER(F) \
    F(lock,              COUNT,   CSV SQL,                 holder->object) \
    F(name,              TEXT,    CSV,                     NOT_IN_JSON) \
    F(thread,            THREAD,  CSV SQL SHOW(4, NULL),   holder->thread) \
    F(site,              SITE_NO, CSV SQL SHOW(5, NULL),   holder->site) \
    F(acquisitions,      COUNT,   CSV SQL SHOW(3, NULL),   holder->acquisitions) \
    F(held_seconds,      TIME,    CSV SQL SHOW(2, "held"), IF(is_lock, holder->held)) \
    F(held_instructions, COUNT,   CSV SQL SHOW(2, "instructions held") ONLY(HL_COUNTED), \
      IF(is_lock && !timed, holder->held)) \
    F(blocking_seconds,  TIME,    CSV SQL SHOW(1, "others waited"), holder->blocking)
HL_FIELDS(hl_holder_fields, HOLDER, .name = "Holder");

#define LOCK(F) \
    F(lock,              COUNT,   CSV SQL,                 total->object) \
    F(name,              TEXT,    CSV SQL,                 label) \
    F(title,             TEXT,    SHOW(8, "lock"),         NOT_IN_JSON) \
    F(variable,          TEXT,    NULLABLE CSV SQL,        hl_run_variable(run, total->object)) \
    F(type,              TEXT,    CSV SQL SHOW(7, NULL),   hl_object_type_name(object->type)) \
    F(address,           ADDRESS, CSV,                     object->address) \
    F(process, GROUP(hl_process_fields), CSV SQL, hl_json_add_process(row, run, object->process)) \
    F(site,              SITE,    CSV SQL,                 hl_run_site(run, object->stack)) \
    F(threads,           COUNT,   CSV SQL SHOW(6, NULL),   total->threads) \
    F(acquisitions,      COUNT,   CSV SQL SHOW(4, NULL),   total->acquisitions) \
    F(contended,         COUNT,   CSV SQL SHOW(5, NULL) ONLY(HL_TIMED), \
      IF(timed, total->contended)) \
    F(held_seconds,      TIME,    CSV SQL SHOW(3, "held"), IF(is_lock, total->held)) \
    F(held_instructions, COUNT,   CSV SQL SHOW(3, "instructions held") ONLY(HL_COUNTED), \
      IF(is_lock && !timed, total->held)) \
    F(wait_seconds,         TIME,   CSV SQL SHOW(1, "waited"),  total->waited) \
    F(longest_wait_seconds, TIME,   CSV SQL SHOW(2, "longest"), total->longest_wait) \
    F(waiting,              EXTENT, SQL,                        total->waiting) \
    F(holders, LIST(hl_holder_fields), JSON,                    holders)
HL_FIELDS(hl_lock_fields, LOCK, .name = "Lock");

#define LOCKS(F) \
    F(distinct_locks, COUNT,                JSON, summary.locks.count) \
    F(acquisitions,   COUNT,                JSON, IF(seen, acquisitions)) \
    F(wait_seconds,   TIME,                 JSON, IF(seen, waited)) \
    F(locks,          LIST(hl_lock_fields), JSON, rows)
static HL_FIELDS(locks_fields, LOCKS, .name = "LocksPart");
// clang-format on

static void add_lock(json_t *row, hl_thread_run *run, const hl_lock_summary *summary,
                     const hl_lock_total *total)
{
    const hl_sync_object *object = &run->objects.items[total->object];
    const char *label = hl_run_object_label(run, total->object);
    bool is_lock = hl_object_is_lock(object->type), timed = hl_run_is_timed(run);
    json_t *holders = json_array();
    for (size_t i = 0; i < total->holders; i++) {
        const hl_lock_holder *holder = &summary->holders.items[total->first_holder + i];
        HL_SET_FIELDS(hl_json_new_row(holders), HOLDER);
    }
    HL_SET_FIELDS(row, LOCK);
}

hl_status hl_json_add_locks(json_t *result, hl_thread_run *run, const hl_selection *selection,
                            size_t top, hl_error *err)
{
    hl_lock_summary summary;
    hl_status status = hl_sum_locks(&summary, run, selection, err);
    uint64_t acquisitions = 0, waited = 0;
    json_t *rows = json_array();
    for (size_t i = 0; status == HL_OK && i < summary.locks.count; i++) {
        const hl_lock_total *total = &summary.locks.items[i];
        acquisitions += total->acquisitions;
        waited += total->waited;
        if (i < hl_json_bound(summary.locks.count, top))
            add_lock(hl_json_new_row(rows), run, &summary, total);
    }
    bool seen = summary.locks.count || !(run->blind_spots & HL_BLIND_PROGRAM);
    HL_SET_FIELDS(result, LOCKS);
    hl_lock_summary_free(&summary);
    return status;
}

// clang-format off
#define CYCLE(F) \
    F(deadlock, COUNT,                       CSV SQL, number + 1) \
    F(kind,     ONE_OF("actual, potential"), CSV SQL, deadlock->actual ? "actual" : "potential")

/* `holds` is null where another thread waits for this one to end. */
#define STEP(F) \
    CYCLE(F) \
    F(step,       COUNT,  CSV SQL, i + 1) \
    F(thread,     THREAD, CSV SQL, step->thread) \
    F(holds,      TEXT,   CSV SQL, IF(step->held, hl_run_object_label(run, step->held))) \
    F(wants,      TEXT,   CSV SQL, hl_run_object_label(run, step->wanted)) \
    F(site,       SITE,   CSV SQL, hl_run_site(run, step->wanted_stack)) \
    F(at_seconds, TIME,   CSV SQL, step->time) \
    F(stack,      LIST(hl_site_fields), SQL, describe_stack(run, step->wanted_stack)) \
    F(held_stack, LIST(hl_site_fields), SQL, describe_stack(run, step->held_stack))
HL_FIELDS(hl_deadlock_step_fields, STEP, .name = "DeadlockStep");

#define DEADLOCK(F) \
    CYCLE(F) \
    F(threads, ANY("number[]"),               JSON, threads) \
    F(steps,   LIST(hl_deadlock_step_fields), JSON, steps)
static HL_FIELDS(deadlock_fields, DEADLOCK, .name = "Deadlock");

#define DEADLOCKS(F) \
    F(deadlocks,           LIST(deadlock_fields), JSON, rows) \
    F(all_orders_searched, FLAG,                  SQL,  !run->orders_unsearched)
HL_FIELDS(hl_deadlocks_fields, DEADLOCKS, .name = "DeadlocksPart");
// clang-format on

/* Innermost first. */
static json_t *describe_stack(hl_thread_run *run, uint32_t stack)
{
    hl_code_sites callers;
    hl_run_callers(run, stack, &callers);
    json_t *frames = json_array();
    for (size_t i = 0; i < callers.count; i++)
        hl_json_add_site(hl_json_new_row(frames), callers.items[i]);
    return frames;
}

static void add_deadlock(json_t *row, hl_thread_run *run, size_t number)
{
    const hl_deadlock *deadlock = &run->deadlocks.items[number];
    json_t *threads = json_array(), *steps = json_array();
    for (size_t i = 0; i < deadlock->steps.count; i++) {
        const hl_cycle_step *step = &deadlock->steps.items[i];
        HL_SET_FIELDS(hl_json_new_row(steps), STEP);
        json_array_append_new(threads, json_integer(run->threads.items[step->thread].id));
    }
    HL_SET_FIELDS(row, DEADLOCK);
}

hl_status hl_json_add_deadlocks(json_t *result, hl_thread_run *run, const hl_selection *selection,
                                size_t top, hl_error *err)
{
    (void)top;
    (void)err;
    json_t *rows = json_array();
    for (size_t i = 0; i < run->deadlocks.count; i++)
        if (hl_selects_deadlock(selection, &run->deadlocks.items[i]))
            add_deadlock(hl_json_new_row(rows), run, i);
    HL_SET_FIELDS(result, DEADLOCKS);
    return HL_OK;
}
