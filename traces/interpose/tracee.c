/* Each event goes from the ring merge to the thread table, the writer and the wait-for graph. */
#include "traces/interpose/tracee.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "traces/symbols/identity.h"

/* Nanoseconds. */
enum {
    SAMPLE_PERIOD = 10000000,
    SAMPLE_PERIOD_PER_THREAD = 400000, /* so that many threads cost no more than a few */
    SAMPLES_PER_INSPECTION = 5,
    CHECKPOINT_PERIOD = 1000000000,
    FRESH = 1000000, /* a horizon this recent can be a sample's time */
    DEADLOCK_AGE = 1000000000,
};

static hl_status add_module(hl_tracee *tracee, hl_module *module, uint64_t time, hl_error *err)
{
    int fd = hl_identity_open(module->path);
    if (fd >= 0) {
        module->id = hl_identity_of(fd);
        close(fd);
    }
    HL_TRY(hl_module_map_add(&tracee->modules, module, time, err));
    return hl_event_writer_add_module(tracee->writer, module, time, err);
}

hl_status hl_tracee_read_modules(hl_tracee *tracee, hl_error *err)
{
    uint64_t time = tracee->modules.modules.count ? hl_clock_read(CLOCK_MONOTONIC) : 0;
    hl_numbering before = tracee->mappings;
    tracee->mappings = (hl_numbering){0};
    hl_maps_reader maps = {.stream = hl_proc_open_maps(tracee->id)};
    hl_status status = HL_OK;
    hl_module module;
    for (uint64_t inode; status == HL_OK && hl_maps_next(&maps, &module, &inode);) {
        hl_triple key = {module.start, module.end, inode};
        uint32_t number;
        if (!hl_numbering_get(&tracee->mappings, key, &number))
            status = hl_fail_memory(err);
        else if (!hl_numbering_find(&before, key, &number))
            status = add_module(tracee, &module, time, err);
    }
    hl_maps_close(&maps);
    hl_numbering_free(&before);
    return status;
}

hl_status hl_tracee_open(hl_tracee *tracee, const char *path, const hl_origin *origin, int *area,
                         hl_error *err)
{
    *area = -1;
    tracee->thread_table.process = tracee->id;
    tracee->pidfd = (int)syscall(SYS_pidfd_open, tracee->id, 0);
    if (tracee->pidfd < 0)
        return hl_fail_errno(err, "cannot watch process %d", tracee->id);
    hl_task_times times;
    if (!hl_task_read_times((hl_task_id){tracee->id, tracee->id}, &times))
        tracee->process.blind_spots |= HL_BLIND_SCHEDULER;
    tracee->process.start = hl_clock_read(CLOCK_MONOTONIC);
    tracee->next_checkpoint = tracee->process.start + CHECKPOINT_PERIOD;
    HL_TRY(hl_event_writer_create(&tracee->writer, path, origin, &tracee->process, err));
    HL_TRY(hl_tracee_read_modules(tracee, err));
    HL_TRY(hl_wait_graph_create(&tracee->graph, err));
    return hl_ring_merge_create(&tracee->merge, area, err);
}

static hl_status take(hl_tracee *tracee, hl_event *event, hl_error *err)
{
    if (!hl_thread_table_add(&tracee->thread_table, event))
        return hl_fail_memory(err);
    if (event->kind >= HL_EVENT_KINDS)
        return HL_OK;
    if (!tracee->events++)
        tracee->process.start = event->time; /* it has waited for us until now */
    tracee->threads += event->kind == HL_EVENT_START;
    HL_TRY(hl_event_writer_add(tracee->writer, event, err));
    return hl_wait_graph_add(tracee->graph, event, err);
}

static hl_status take_round(hl_tracee *tracee, uint64_t now, bool last, hl_error *err)
{
    HL_TRY(hl_ring_merge_begin(&tracee->merge, now, last, err));
    hl_event event;
    hl_status status;
    while ((status = hl_ring_merge_next(&tracee->merge, &event, err)) == HL_OK)
        HL_TRY(take(tracee, &event, err));
    const hl_shared_area *area = tracee->merge.area;
    tracee->process.blind_spots |= area->blind_spots;
    uint32_t ranks = area->ranks;
    if (area->rank < ranks) {
        tracee->process.rank = area->rank;
        tracee->process.ranks = ranks;
    }
    return status == HL_END ? HL_OK : status;
}

static uint64_t sample_period(const hl_tracee *tracee)
{
    uint64_t period = tracee->thread_table.entries.count * SAMPLE_PERIOD_PER_THREAD;
    return period > SAMPLE_PERIOD ? period : SAMPLE_PERIOD;
}

static hl_status sample(hl_tracee *tracee, hl_error *err)
{
    hl_ring_merge *merge = &tracee->merge;
    tracee->next_sample = merge->horizon + sample_period(tracee);
    merge->latest = merge->horizon;
    tracee->cut_off |= hl_proc_has_other_network(tracee->id);
    hl_event event;
    for (size_t i = 0; i < tracee->thread_table.entries.count; i++)
        if (hl_thread_table_sample(&tracee->thread_table, i, merge->horizon, &event))
            HL_TRY(take(tracee, &event, err));
    return HL_OK;
}

static void set_deadlock(hl_tracee *tracee, hl_cycle cycle)
{
    tracee->process.deadlock.items = cycle.steps;
    tracee->process.deadlock.count = cycle.count;
}

/*
 * The graph is as of the horizon, so a cycle in it that is old is no accident of timing. But a
 * thread outside the cycle can unlock what another has locked, or finish the work and exit. A
 * thread that waits for its own mutex is often waiting for just that.
 */
static hl_status find_deadlock(hl_tracee *tracee, uint64_t since, hl_error *err)
{
    hl_cycle cycle;
    HL_TRY(hl_wait_graph_find_cycle(tracee->graph, since, false, &cycle, err));
    bool standstill = hl_thread_table_is_at_standstill(&tracee->thread_table, tracee->graph, since);
    if (!cycle.count && standstill)
        HL_TRY(hl_wait_graph_find_cycle(tracee->graph, since, true, &cycle, err));
    bool confirmed = hl_thread_table_confirms_cycle(&tracee->thread_table, cycle);
    bool known = tracee->process.deadlock.count; /* its threads may be dying of Ctrl-C */
    tracee->doomed = confirmed && standstill;
    bool stands = tracee->doomed || (cycle.count > 1 && (confirmed || known));
    set_deadlock(tracee, stands ? cycle : (hl_cycle){0});
    return HL_OK;
}

static hl_status inspect(hl_tracee *tracee, hl_error *err)
{
    uint64_t now = tracee->merge.horizon;
    uint64_t period = SAMPLES_PER_INSPECTION * sample_period(tracee);
    tracee->next_inspection = now + (period < DEADLOCK_AGE ? period : DEADLOCK_AGE);
    tracee->process.blind_spots |= hl_thread_table_inspect(&tracee->thread_table, &tracee->merge,
                                                           tracee->graph, &tracee->modules);
    return find_deadlock(tracee, now - DEADLOCK_AGE, err);
}

hl_status hl_tracee_update(hl_tracee *tracee, hl_error *err)
{
    uint64_t now = hl_clock_read(CLOCK_MONOTONIC);
    HL_TRY(take_round(tracee, now, false, err));
    uint64_t horizon = tracee->merge.horizon;
    bool fresh = hl_clock_read(CLOCK_MONOTONIC) - horizon < FRESH;
    bool overdue = horizon >= tracee->next_sample + 2 * sample_period(tracee);
    if (!tracee->launching && horizon >= tracee->next_sample && (fresh || overdue))
        HL_TRY(sample(tracee, err));
    if (!tracee->launching && horizon >= tracee->next_inspection)
        HL_TRY(inspect(tracee, err));
    if (now < tracee->next_checkpoint)
        return HL_OK;
    tracee->next_checkpoint = now + CHECKPOINT_PERIOD;
    return hl_event_writer_keep(tracee->writer, &tracee->process, err);
}

bool hl_tracee_uses(const hl_tracee *tracee, const char *library)
{
    for (size_t i = 0; i < tracee->modules.modules.count; i++) {
        const char *name = strrchr(tracee->modules.modules.items[i].module.path, '/') + 1;
        if (strncmp(name, library, strlen(library)) == 0)
            return true;
    }
    return false;
}

hl_status hl_tracee_finish(hl_tracee *tracee, hl_error *err)
{
    uint64_t now = hl_clock_read(CLOCK_MONOTONIC);
    HL_TRY(take_round(tracee, now, true, err));
    if (tracee->process.deadlock.count && !tracee->doomed)
        HL_TRY(find_deadlock(tracee, now - DEADLOCK_AGE, err)); /* it may just have been ended */
    uint64_t exit_time = tracee->merge.area->exit_time;
    uint64_t end = exit_time && exit_time < now ? exit_time : now;
    tracee->process.end = end > tracee->merge.latest ? end : tracee->merge.latest;
    if (!tracee->events)
        tracee->process.blind_spots |= HL_BLIND_PROGRAM;
    if (hl_tracee_uses(tracee, "libomp.") || hl_tracee_uses(tracee, "libiomp"))
        tracee->process.blind_spots |= HL_BLIND_OPENMP;
    return hl_event_writer_keep(tracee->writer, &tracee->process, err);
}

void hl_tracee_free(hl_tracee *tracee)
{
    if (tracee->pidfd >= 0)
        close(tracee->pidfd);
    hl_ring_merge_free(&tracee->merge);
    hl_event_writer_free(tracee->writer);
    hl_wait_graph_free(tracee->graph);
    hl_thread_table_free(&tracee->thread_table);
    hl_module_map_free(&tracee->modules);
    hl_numbering_free(&tracee->mappings);
    *tracee = (hl_tracee){.pidfd = -1};
}
