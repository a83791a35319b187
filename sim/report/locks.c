/* Describes locks, their holders and deadlocks; see threads.h. */
#include "sim/report/threads.h"

static void add_held(json_t *row, const hl_thread_run *run, uint32_t object, uint64_t held)
{
    bool has_holders = hl_object_is_lock(run->objects.items[object].type);
    json_object_set_new(row, "held_seconds",
                        has_holders ? hl_json_seconds(run, held) : json_null());
    json_object_set_new(row, "held_instructions",
                        has_holders && run->clock == HL_CLOCK_INSTRUCTIONS ? hl_json_count(held)
                                                                           : json_null());
}

static json_t *describe_holder(const hl_thread_run *run, const hl_lock_holder *holder)
{
    json_t *row = json_pack("{sI}", "lock", (json_int_t)holder->object);
    hl_json_add_thread(row, run, holder->thread);
    hl_json_add_site(row, "", hl_run_site_numbered(run, holder->site));
    json_object_set_new(row, "acquisitions", hl_json_count(holder->acquisitions));
    add_held(row, run, holder->object, holder->held);
    json_object_set_new(row, "blocking_seconds", hl_json_seconds(run, holder->blocking));
    return row;
}

static json_t *describe_lock(hl_thread_run *run, const hl_lock_total *total)
{
    const hl_sync_object *object = &run->objects.items[total->object];
    json_t *row =
        json_pack("{sI so so ss so}", "lock", (json_int_t)total->object, "name",
                  hl_json_text(hl_run_object_label(run, total->object)), "variable",
                  hl_json_text(hl_run_variable(run, total->object)), "type",
                  hl_object_type_name(object->type), "address", hl_json_address(object->address));
    hl_json_add_process(row, run, object->process);
    hl_json_add_site(row, "", hl_run_site(run, object->stack));
    json_object_set_new(row, "threads", json_integer(total->threads));
    json_object_set_new(row, "acquisitions", hl_json_count(total->acquisitions));
    json_object_set_new(row, "contended",
                        run->clock == HL_CLOCK_NANOSECONDS ? hl_json_count(total->contended)
                                                           : json_null());
    add_held(row, run, total->object, total->held);
    json_object_set_new(row, "wait_seconds", hl_json_seconds(run, total->waited));
    json_object_set_new(row, "longest_wait_seconds", hl_json_seconds(run, total->longest_wait));
    hl_json_add_extent(row, run, total->waiting);
    return row;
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
        if (i >= hl_json_bound(summary.locks.count, top))
            continue;
        json_t *row = describe_lock(run, total), *holders = json_array();
        for (size_t j = 0; j < total->holders; j++)
            json_array_append_new(
                holders, describe_holder(run, &summary.holders.items[total->first_holder + j]));
        json_object_set_new(row, "holders", holders);
        json_array_append_new(rows, row);
    }
    bool unseen = run->blind_spots & HL_BLIND_PROGRAM && !summary.locks.count;
    json_object_set_new(result, "distinct_locks", hl_json_count(summary.locks.count));
    json_object_set_new(result, "acquisitions", unseen ? json_null() : hl_json_count(acquisitions));
    json_object_set_new(result, "wait_seconds",
                        unseen ? json_null() : hl_json_seconds(run, waited));
    json_object_set_new(result, "locks", rows);
    hl_lock_summary_free(&summary);
    return status;
}

static json_t *describe_step(hl_thread_run *run, const hl_cycle_step *step)
{
    json_t *row = json_object();
    hl_json_add_thread(row, run, step->thread);
    json_object_set_new(row, "holds",
                        hl_json_text(step->held ? hl_run_object_label(run, step->held) : NULL));
    json_object_set_new(row, "wants", hl_json_text(hl_run_object_label(run, step->wanted)));
    hl_json_add_site(row, "", hl_run_site(run, step->wanted_stack));
    json_object_set_new(row, "at_seconds", hl_json_seconds(run, step->time));
    json_object_set_new(row, "stack", hl_json_stack(run, step->wanted_stack));
    json_object_set_new(row, "held_stack", hl_json_stack(run, step->held_stack));
    return row;
}

static json_t *describe_deadlock(hl_thread_run *run, size_t number)
{
    const hl_deadlock *deadlock = &run->deadlocks.items[number];
    json_t *row = json_pack("{sI ss}", "deadlock", (json_int_t)number + 1, "kind",
                            deadlock->actual ? "actual" : "potential");
    json_t *threads = json_array(), *steps = json_array();
    for (size_t i = 0; i < deadlock->steps.count; i++) {
        const hl_cycle_step *step = &deadlock->steps.items[i];
        json_t *described = json_copy(row);
        json_object_set_new(described, "step", hl_json_count(i + 1));
        json_object_update_new(described, describe_step(run, step));
        json_array_append_new(steps, described);
        json_array_append_new(threads, json_integer(run->threads.items[step->thread].id));
    }
    json_object_set_new(row, "threads", threads);
    json_object_set_new(row, "steps", steps);
    return row;
}

hl_status hl_json_add_deadlocks(json_t *result, hl_thread_run *run, const hl_selection *selection,
                                size_t top, hl_error *err)
{
    (void)top;
    (void)err;
    json_t *rows = json_array();
    for (size_t i = 0; i < run->deadlocks.count; i++)
        if (hl_selects_deadlock(selection, &run->deadlocks.items[i]))
            json_array_append_new(rows, describe_deadlock(run, i));
    json_object_set_new(result, "deadlocks", rows);
    json_object_set_new(result, "all_orders_searched", json_boolean(!run->orders_unsearched));
    return HL_OK;
}
