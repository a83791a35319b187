/* Each event goes from the drain through the roster and the wait-for graph to the writer. */
#include "traces/interpose/subject.h"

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
    KEEPING_PERIOD = 1000000000,
    FRESH = 1000000, /* a horizon this recent can be a sample's time */
    DEADLOCK_AGE = 1000000000,
};

static hl_status add_module(hl_subject *subject, hl_module *module, uint64_t time, hl_error *err)
{
    int fd = hl_identity_open(module->path);
    if (fd >= 0) {
        module->id = hl_identity_of(fd);
        close(fd);
    }
    HL_TRY(hl_module_map_add(&subject->modules, module, time, err));
    return hl_event_writer_add_module(subject->writer, module, time, err);
}

hl_status hl_subject_read_modules(hl_subject *subject, hl_error *err)
{
    uint64_t time = subject->modules.modules.count ? hl_clock_read(CLOCK_MONOTONIC) : 0;
    hl_numbering before = subject->mappings;
    subject->mappings = (hl_numbering){0};
    hl_maps maps = {.stream = hl_proc_open_maps(subject->id)};
    hl_status status = HL_OK;
    hl_module module;
    for (uint64_t inode; status == HL_OK && hl_maps_next(&maps, &module, &inode);) {
        hl_triple key = {module.start, module.end, inode};
        uint32_t number;
        if (!hl_numbering_get(&subject->mappings, key, &number))
            status = hl_fail_memory(err);
        else if (!hl_numbering_find(&before, key, &number))
            status = add_module(subject, &module, time, err);
    }
    hl_maps_close(&maps);
    hl_numbering_free(&before);
    return status;
}

hl_status hl_subject_open(hl_subject *subject, const char *path, const hl_origin *origin,
                          int *board, hl_error *err)
{
    *board = -1;
    subject->roster.process = subject->id;
    subject->pidfd = (int)syscall(SYS_pidfd_open, subject->id, 0);
    if (subject->pidfd < 0)
        return hl_fail_errno(err, "cannot watch process %d", subject->id);
    hl_task_times times;
    if (!hl_task_read_times((hl_task){subject->id, subject->id}, &times))
        subject->process.blind_spots |= HL_BLIND_SCHEDULER;
    subject->process.start = hl_clock_read(CLOCK_MONOTONIC);
    subject->next_keeping = subject->process.start + KEEPING_PERIOD;
    HL_TRY(hl_event_writer_create(&subject->writer, path, origin, &subject->process, err));
    HL_TRY(hl_subject_read_modules(subject, err));
    HL_TRY(hl_wait_graph_create(&subject->graph, err));
    return hl_drain_create(&subject->drain, board, err);
}

static hl_status take(hl_subject *subject, hl_event *event, hl_error *err)
{
    if (!hl_roster_add(&subject->roster, event))
        return hl_fail_memory(err);
    if (event->kind >= HL_EVENT_KINDS)
        return HL_OK;
    if (!subject->events++)
        subject->process.start = event->time; /* it has waited for us until now */
    subject->threads += event->kind == HL_EVENT_START;
    HL_TRY(hl_event_writer_add(subject->writer, event, err));
    return hl_wait_graph_add(subject->graph, event, err);
}

static hl_status take_round(hl_subject *subject, uint64_t now, bool last, hl_error *err)
{
    HL_TRY(hl_drain_begin(&subject->drain, now, last, err));
    hl_event event;
    hl_status status;
    while ((status = hl_drain_next(&subject->drain, &event, err)) == HL_OK)
        HL_TRY(take(subject, &event, err));
    const hl_board *board = subject->drain.board;
    subject->process.blind_spots |= board->blind_spots;
    uint32_t ranks = board->ranks;
    if (board->rank < ranks) {
        subject->process.rank = board->rank;
        subject->process.ranks = ranks;
    }
    return status == HL_END ? HL_OK : status;
}

static uint64_t sample_period(const hl_subject *subject)
{
    uint64_t period = subject->roster.members.count * SAMPLE_PERIOD_PER_THREAD;
    return period > SAMPLE_PERIOD ? period : SAMPLE_PERIOD;
}

static hl_status sample(hl_subject *subject, hl_error *err)
{
    hl_drain *drain = &subject->drain;
    subject->next_sample = drain->horizon + sample_period(subject);
    drain->latest = drain->horizon;
    hl_event event;
    for (size_t i = 0; i < subject->roster.members.count; i++)
        if (hl_roster_sample(&subject->roster, i, drain->horizon, &event))
            HL_TRY(take(subject, &event, err));
    return HL_OK;
}

/* The graph is as of the horizon, so a cycle in it that is old is no accident of timing. */
static hl_status inspect(hl_subject *subject, hl_error *err)
{
    uint64_t now = subject->drain.horizon;
    uint64_t period = SAMPLES_PER_INSPECTION * sample_period(subject);
    subject->next_inspection = now + (period < DEADLOCK_AGE ? period : DEADLOCK_AGE);
    subject->process.blind_spots |=
        hl_roster_inspect(&subject->roster, &subject->drain, subject->graph, &subject->modules);
    hl_cycle cycle;
    uint64_t since = now - DEADLOCK_AGE;
    HL_TRY(hl_wait_graph_find_cycle(subject->graph, since, false, &cycle, err));
    if (!cycle.count && hl_roster_is_at_standstill(&subject->roster, subject->graph, since))
        HL_TRY(hl_wait_graph_find_cycle(subject->graph, since, true, &cycle, err));
    if (hl_roster_confirms(&subject->roster, cycle)) {
        subject->process.deadlock.items = cycle.steps;
        subject->process.deadlock.count = cycle.count;
    }
    return HL_OK;
}

hl_status hl_subject_serve(hl_subject *subject, hl_error *err)
{
    uint64_t now = hl_clock_read(CLOCK_MONOTONIC);
    HL_TRY(take_round(subject, now, false, err));
    uint64_t horizon = subject->drain.horizon;
    bool fresh = hl_clock_read(CLOCK_MONOTONIC) - horizon < FRESH;
    bool overdue = horizon >= subject->next_sample + 2 * sample_period(subject);
    if (!subject->launching && horizon >= subject->next_sample && (fresh || overdue))
        HL_TRY(sample(subject, err));
    if (!subject->launching && horizon >= subject->next_inspection)
        HL_TRY(inspect(subject, err));
    if (now < subject->next_keeping)
        return HL_OK;
    subject->next_keeping = now + KEEPING_PERIOD;
    return hl_event_writer_keep(subject->writer, &subject->process, err);
}

bool hl_subject_uses(const hl_subject *subject, const char *library)
{
    for (size_t i = 0; i < subject->modules.modules.count; i++) {
        const char *name = strrchr(subject->modules.modules.items[i].module.path, '/') + 1;
        if (strncmp(name, library, strlen(library)) == 0)
            return true;
    }
    return false;
}

hl_status hl_subject_finish(hl_subject *subject, hl_ending ending, hl_error *err)
{
    uint64_t now = hl_clock_read(CLOCK_MONOTONIC);
    HL_TRY(take_round(subject, now, true, err));
    uint64_t exit_time = subject->drain.board->exit_time;
    uint64_t end = exit_time && exit_time < now ? exit_time : now;
    subject->process.end = end > subject->drain.latest ? end : subject->drain.latest;
    if (!subject->events)
        subject->process.blind_spots |= HL_BLIND_PROGRAM;
    if (hl_subject_uses(subject, "libomp.") || hl_subject_uses(subject, "libiomp"))
        subject->process.blind_spots |= HL_BLIND_OPENMP;
    return hl_event_writer_finish(subject->writer, &subject->process, ending, err);
}

void hl_subject_free(hl_subject *subject)
{
    if (subject->pidfd >= 0)
        close(subject->pidfd);
    hl_drain_free(&subject->drain);
    hl_event_writer_free(subject->writer);
    hl_wait_graph_free(subject->graph);
    hl_roster_free(&subject->roster);
    hl_module_map_free(&subject->modules);
    hl_numbering_free(&subject->mappings);
    *subject = (hl_subject){.pidfd = -1};
}
