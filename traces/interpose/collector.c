/*
 * One loop answers the processes' notices, sees them end, and empties their rings. Threads never
 * wake it, which would cost them a system call; it looks every few milliseconds.
 */
#include "traces/interpose/collector.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/socket.h"
#include "traces/interpose/preload.h"
#include "traces/interpose/process_table.h"

enum {
    BUSY_US = 200, /* between looks, while a ring is filling up */
    USUAL_US = 2000,
};

/* After a deadlock, how long the other processes have between SIGTERM and SIGKILL. */
static const uint64_t grace_ns = 3000000000;

typedef struct collector {
    const hl_collect_request *request;
    hl_supervisor supervisor;
    hl_process_table processes;
    int listener;
    HL_ARRAY(int) connections; /* accepted, with a notice still to be read */
    uint64_t kill_time;        /* when the grace ends; 0 if there has been no deadlock */
    bool killed;               /* it has ended */
} collector;

static void pass_on_note(void *context, const char *text)
{
    const collector *c = context;
    c->request->on_note(c->request->context, text);
}

static hl_status note_reaped(void *context, pid_t child, int wait_status, hl_error *err)
{
    collector *c = context;
    return hl_process_table_note_reaped(&c->processes, child, wait_status, err);
}

/* The sender waits until the connection is closed. If it has been killed, that is no failure. */
static hl_status read_notice(collector *c, int connection, hl_error *err)
{
    hl_notice notice;
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (recv(connection, &notice, sizeof notice, 0) != sizeof notice ||
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return HL_OK;
    int area;
    hl_status status = hl_process_table_take_notice(&c->processes, peer.pid, &notice, &area, err);
    if (status == HL_OK && area >= 0)
        hl_socket_send(connection, "", 1, area);
    if (area >= 0)
        close(area);
    return status != HL_OK && kill(peer.pid, 0) != 0 && errno == ESRCH ? HL_OK : status;
}

static hl_status serve_connections(collector *c, hl_error *err)
{
    for (size_t i = c->connections.count; i--;) {
        if (!hl_supervisor_is_ready(&c->supervisor, 1 + i))
            continue;
        int connection = c->connections.items[i];
        c->connections.items[i] = c->connections.items[--c->connections.count];
        hl_status status = read_notice(c, connection, err);
        close(connection);
        HL_TRY(status);
    }
    if (!hl_supervisor_is_ready(&c->supervisor, 0))
        return HL_OK;
    if (!hl_array_reserve(&c->connections, 1))
        return hl_fail_memory(err);
    hl_status status =
        hl_socket_accept(&c->connections.items[c->connections.count], c->listener, err);
    c->connections.count += status == HL_OK;
    return status == HL_END ? HL_OK : status;
}

static void signal_all(const collector *c, int signal)
{
    for (size_t i = 0; i < c->processes.tracees.count; i++)
        if (c->processes.tracees.items[i].writer &&
            c->processes.tracees.items[i].id != c->supervisor.program)
            kill(c->processes.tracees.items[i].id, signal);
    if (c->supervisor.program)
        kill(c->supervisor.program, signal);
}

static void tell_deadlock(const collector *c, hl_tracee *tracee)
{
    c->request->on_deadlock(c->request->context,
                            &c->processes.collection->files.items[tracee->file], &tracee->process,
                            &tracee->modules, tracee->doomed);
    tracee->cycle_told = true;
}

/* The other processes get a moment to tidy up: mpirun has ranks and folders to remove. */
static hl_status end_deadlock(collector *c, hl_tracee *tracee, hl_error *err)
{
    tell_deadlock(c, tracee);
    c->processes.collection->deadlocked = true;
    kill(tracee->id, SIGKILL);
    hl_status status =
        hl_process_table_finish(&c->processes, tracee, (hl_ending){.kind = HL_ENDED_DEADLOCK}, err);
    if (!c->kill_time) {
        signal_all(c, SIGTERM);
        c->kill_time = hl_clock_read(CLOCK_MONOTONIC) + grace_ns;
    }
    return status;
}

static hl_status serve_tracee(collector *c, hl_tracee *tracee, bool gone, hl_error *err)
{
    if (gone) {
        HL_TRY(hl_supervisor_reap(&c->supervisor, err));
        return hl_process_table_finish(&c->processes, tracee,
                                       hl_process_table_ending(&c->processes, tracee), err);
    }
    HL_TRY(hl_tracee_update(tracee, err));
    if (tracee->doomed)
        return end_deadlock(c, tracee, err);
    if (tracee->process.deadlock.count && !tracee->cycle_told)
        tell_deadlock(c, tracee);
    return HL_OK;
}

/* Watches the listener, then each connection, then each process's pidfd. */
static hl_status wait_for_input(collector *c, hl_error *err)
{
    HL_TRY(hl_supervisor_watch(&c->supervisor, c->listener, err));
    for (size_t i = 0; i < c->connections.count; i++)
        HL_TRY(hl_supervisor_watch(&c->supervisor, c->connections.items[i], err));
    bool busy = false;
    for (size_t i = 0; i < c->processes.tracees.count; i++) {
        const hl_tracee *tracee = &c->processes.tracees.items[i];
        HL_TRY(hl_supervisor_watch(&c->supervisor, tracee->pidfd, err));
        busy |= tracee->merge.backlog > HL_EVENT_RING_SIZE / 8;
    }
    return hl_supervisor_wait(&c->supervisor, busy ? BUSY_US : USUAL_US, err);
}

static hl_status serve_once(collector *c, hl_error *err)
{
    if (!c->kill_time) {
        hl_supervisor_note_orphans(&c->supervisor);
    } else if (hl_clock_read(CLOCK_MONOTONIC) > c->kill_time) {
        signal_all(c, SIGKILL);
        c->killed = true;
    }
    HL_TRY(wait_for_input(c, err));
    for (size_t i = 0; i < c->processes.tracees.count; i++) {
        bool gone = hl_supervisor_is_ready(&c->supervisor, 1 + c->connections.count + i);
        HL_TRY(serve_tracee(c, &c->processes.tracees.items[i], gone, err));
    }
    HL_TRY(serve_connections(c, err));
    hl_process_table_drop_finished(&c->processes);
    return HL_OK;
}

static hl_status serve(collector *c, hl_error *err)
{
    hl_notice launch = {.kind = HL_NOTICE_LAUNCH, .time = hl_clock_read(CLOCK_MONOTONIC)};
    snprintf(launch.program, sizeof launch.program, "%s", c->request->command[0]);
    int none;
    HL_TRY(hl_process_table_take_notice(&c->processes, c->supervisor.program, &launch, &none, err));
    while ((c->supervisor.has_children || c->processes.tracees.count) && !c->supervisor.abandoned &&
           !c->killed)
        HL_TRY(serve_once(c, err));
    for (size_t i = 0; i < c->processes.tracees.count; i++)
        HL_TRY(hl_process_table_finish(&c->processes, &c->processes.tracees.items[i],
                                       (hl_ending){.kind = HL_ENDED_INTERRUPTED}, err));
    return hl_process_table_finish_run(&c->processes, c->request->command, err);
}

/* Threads that wait for room in their rings find nobody listening, and run on. */
static void close_sockets(collector *c)
{
    if (c->listener >= 0)
        close(c->listener);
    while (c->connections.count)
        close(c->connections.items[--c->connections.count]);
}

static hl_status run(collector *c, hl_error *err)
{
    char socket_name[HL_SOCKET_NAME_SIZE];
    HL_TRY(hl_supervisor_open(&c->supervisor, err));
    HL_TRY(hl_run_output_prepare(&c->processes.output, c->request->output, HL_EVENTS_SUFFIX, err));
    gethostname(c->processes.host, sizeof c->processes.host - 1);
    HL_TRY(hl_socket_listen(&c->listener, socket_name, err));
    HL_TRY(hl_preload_start(&c->supervisor, c->request->command, socket_name, &c->processes.has_mpi,
                            err));
    c->processes.program = c->supervisor.program;
    return serve(c, err);
}

hl_status hl_collect(const hl_collect_request *request, hl_collection *collection, hl_error *err)
{
    *collection = (hl_collection){0};
    collector c = {
        .request = request,
        .supervisor = {.on_note = pass_on_note, .on_reaped = note_reaped, .context = &c},
        .processes.collection = collection,
        .listener = -1,
    };
    hl_status status = run(&c, err);
    close_sockets(&c);
    if (status != HL_OK)
        hl_supervisor_let_finish(&c.supervisor, "the program runs on unobserved", err);
    collection->wait_status = c.supervisor.wait_status;
    hl_process_table_free(&c.processes);
    hl_supervisor_close(&c.supervisor);
    free(c.connections.items);
    return status;
}

void hl_collection_free(hl_collection *collection)
{
    for (size_t i = 0; i < collection->files.count; i++) {
        free(collection->files.items[i].path);
        free(collection->files.items[i].program);
    }
    free(collection->files.items);
    *collection = (hl_collection){0};
}
