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
#include "traces/interpose/family.h"
#include "traces/interpose/preload.h"

enum {
    BUSY_US = 200, /* between looks, while a ring is filling up */
    USUAL_US = 2000,
};

/* After a deadlock, how long the other processes have between SIGTERM and SIGKILL. */
static const uint64_t grace_ns = 3000000000;

typedef struct collector {
    const hl_collect_request *request;
    hl_supervisor supervisor;
    hl_family family;
    int listener;
    HL_ARRAY(int) lines; /* accepted, with a notice still to be read */
    uint64_t kill_time;  /* when the grace ends; 0 if there has been no deadlock */
    bool killed;         /* it has ended */
} collector;

static void pass_on_note(void *context, const char *text)
{
    const collector *c = context;
    c->request->on_note(c->request->context, text);
}

static hl_status note_reaped(void *context, pid_t child, int wait_status, hl_error *err)
{
    collector *c = context;
    return hl_family_note_reaped(&c->family, child, wait_status, err);
}

/* The sender waits until the connection is closed. If it has been killed, that is no failure. */
static hl_status hear(collector *c, int line, hl_error *err)
{
    hl_call call;
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (recv(line, &call, sizeof call, 0) != sizeof call ||
        getsockopt(line, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return HL_OK;
    int board;
    hl_status status = hl_family_hear(&c->family, peer.pid, &call, &board, err);
    if (status == HL_OK && board >= 0)
        hl_socket_send(line, "", 1, board);
    if (board >= 0)
        close(board);
    return status != HL_OK && kill(peer.pid, 0) != 0 && errno == ESRCH ? HL_OK : status;
}

static hl_status hear_calls(collector *c, hl_error *err)
{
    for (size_t i = c->lines.count; i--;) {
        if (!hl_supervisor_is_ready(&c->supervisor, 1 + i))
            continue;
        int line = c->lines.items[i];
        c->lines.items[i] = c->lines.items[--c->lines.count];
        hl_status status = hear(c, line, err);
        close(line);
        HL_TRY(status);
    }
    if (!hl_supervisor_is_ready(&c->supervisor, 0))
        return HL_OK;
    if (!hl_array_reserve(&c->lines, 1))
        return hl_fail_memory(err);
    hl_status status = hl_socket_accept(&c->lines.items[c->lines.count], c->listener, err);
    c->lines.count += status == HL_OK;
    return status == HL_END ? HL_OK : status;
}

static void signal_all(const collector *c, int signal)
{
    for (size_t i = 0; i < c->family.subjects.count; i++)
        if (c->family.subjects.items[i].writer &&
            c->family.subjects.items[i].id != c->supervisor.program)
            kill(c->family.subjects.items[i].id, signal);
    if (c->supervisor.program)
        kill(c->supervisor.program, signal);
}

/* The other processes get a moment to tidy up: mpirun has ranks and folders to remove. */
static hl_status end_deadlock(collector *c, hl_subject *subject, hl_error *err)
{
    hl_collection *collection = c->family.collection;
    c->request->on_deadlock(c->request->context, &collection->files.items[subject->file],
                            &subject->process, &subject->modules);
    collection->deadlocked = true;
    kill(subject->id, SIGKILL);
    hl_status status =
        hl_family_finish(&c->family, subject, (hl_ending){.kind = HL_ENDED_DEADLOCK}, err);
    if (!c->kill_time) {
        signal_all(c, SIGTERM);
        c->kill_time = hl_clock_read(CLOCK_MONOTONIC) + grace_ns;
    }
    return status;
}

static hl_status serve_subject(collector *c, hl_subject *subject, bool gone, hl_error *err)
{
    if (gone) {
        HL_TRY(hl_supervisor_reap(&c->supervisor, err));
        return hl_family_finish(&c->family, subject, hl_family_ending(&c->family, subject), err);
    }
    HL_TRY(hl_subject_serve(subject, err));
    return subject->process.deadlock.count ? end_deadlock(c, subject, err) : HL_OK;
}

/* Watches the listener, then each connection, then each process's pidfd. */
static hl_status wait_for_input(collector *c, hl_error *err)
{
    HL_TRY(hl_supervisor_watch(&c->supervisor, c->listener, err));
    for (size_t i = 0; i < c->lines.count; i++)
        HL_TRY(hl_supervisor_watch(&c->supervisor, c->lines.items[i], err));
    bool busy = false;
    for (size_t i = 0; i < c->family.subjects.count; i++) {
        const hl_subject *subject = &c->family.subjects.items[i];
        HL_TRY(hl_supervisor_watch(&c->supervisor, subject->pidfd, err));
        busy |= subject->drain.backlog > HL_EVENT_RING_SIZE / 8;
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
    for (size_t i = 0; i < c->family.subjects.count; i++) {
        bool gone = hl_supervisor_is_ready(&c->supervisor, 1 + c->lines.count + i);
        HL_TRY(serve_subject(c, &c->family.subjects.items[i], gone, err));
    }
    HL_TRY(hear_calls(c, err));
    hl_family_tidy(&c->family);
    return HL_OK;
}

static hl_status serve(collector *c, hl_error *err)
{
    hl_call launch = {.kind = HL_CALL_LAUNCH, .time = hl_clock_read(CLOCK_MONOTONIC)};
    snprintf(launch.program, sizeof launch.program, "%s", c->request->command[0]);
    int none;
    HL_TRY(hl_family_hear(&c->family, c->supervisor.program, &launch, &none, err));
    while ((c->supervisor.has_children || c->family.subjects.count) && !c->supervisor.abandoned &&
           !c->killed)
        HL_TRY(serve_once(c, err));
    for (size_t i = 0; i < c->family.subjects.count; i++)
        HL_TRY(hl_family_finish(&c->family, &c->family.subjects.items[i],
                                (hl_ending){.kind = HL_ENDED_INTERRUPTED}, err));
    return hl_family_write_unobserved(&c->family, c->request->command, err);
}

/* Threads that wait for room in their rings find nobody listening, and run on. */
static void hang_up(collector *c)
{
    if (c->listener >= 0)
        close(c->listener);
    while (c->lines.count)
        close(c->lines.items[--c->lines.count]);
}

static hl_status run(collector *c, hl_error *err)
{
    char socket_name[HL_SOCKET_NAME_SIZE];
    HL_TRY(hl_supervisor_open(&c->supervisor, err));
    HL_TRY(hl_run_output_prepare(&c->family.output, c->request->output, HL_EVENTS_SUFFIX, err));
    gethostname(c->family.host, sizeof c->family.host - 1);
    HL_TRY(hl_socket_listen(&c->listener, socket_name, err));
    HL_TRY(hl_preload_start(&c->supervisor, c->request->command, socket_name, &c->family.has_mpi,
                            err));
    c->family.program = c->supervisor.program;
    return serve(c, err);
}

hl_status hl_collect(const hl_collect_request *request, hl_collection *collection, hl_error *err)
{
    *collection = (hl_collection){0};
    collector c = {
        .request = request,
        .supervisor = {.on_note = pass_on_note, .on_reaped = note_reaped, .context = &c},
        .family.collection = collection,
        .listener = -1,
    };
    hl_status status = run(&c, err);
    hang_up(&c);
    if (status != HL_OK)
        hl_supervisor_let_finish(&c.supervisor, "the program runs on unobserved", err);
    collection->wait_status = c.supervisor.wait_status;
    hl_family_free(&c.family);
    hl_supervisor_close(&c.supervisor);
    free(c.lines.items);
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
