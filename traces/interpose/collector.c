/*
 * One loop answers calls, notices ends and empties the rings. Threads never wake it, which would
 * cost them a system call; it looks every few milliseconds.
 */
#include "traces/interpose/collector.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/output.h"
#include "common/socket.h"
#include "traces/interpose/family.h"
#include "traces/interpose/preload.h"

enum {
    POLL_SIGNALS,
    POLL_LISTENER,
    POLL_LINES, /* and after them, the subjects */

    BUSY_US = 200,
    USUAL_US = 2000,
    PATIENCE_NS = 1000000000,
};

typedef struct collector {
    const hl_collect_request *request;
    hl_family family;
    int signals, listener;
    HL_ARRAY(int) lines; /* calls that have not been heard yet */
    HL_ARRAY(struct pollfd) polls;

    pid_t program; /* 0 once it has ended */
    bool descendants_left, abandoned;
    uint64_t note_time; /* when to say that we wait for descendants; 0 for never */
    uint64_t kill_time; /* after a deadlock, when to stop waiting for the other processes */
} collector;

static hl_status reap(collector *c, hl_error *err)
{
    int status;
    pid_t id;
    while ((id = waitpid(-1, &status, WNOHANG)) > 0) {
        if (id == c->program) {
            c->family.collection->wait_status = status;
            c->program = 0;
            c->note_time = hl_clock_read(CLOCK_MONOTONIC) + PATIENCE_NS;
        }
        HL_TRY(hl_family_note_reaped(&c->family, id, status, err));
    }
    c->descendants_left = id == 0;
    return HL_OK;
}

static hl_status take_signal(collector *c, hl_error *err)
{
    if (hl_guardian_take_signal(c->signals, c->program) && !c->program)
        c->abandoned = true;
    return reap(c, err);
}

/* The caller goes on when the line is closed. One that has been killed meanwhile is no failure. */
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
        if (!c->polls.items[POLL_LINES + i].revents)
            continue;
        int line = c->lines.items[i];
        c->lines.items[i] = c->lines.items[--c->lines.count];
        hl_status status = hear(c, line, err);
        close(line);
        HL_TRY(status);
    }
    if (!c->polls.items[POLL_LISTENER].revents)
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
        if (c->family.subjects.items[i].writer && c->family.subjects.items[i].id != c->program)
            kill(c->family.subjects.items[i].id, signal);
    if (c->program)
        kill(c->program, signal);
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
        c->kill_time = hl_clock_read(CLOCK_MONOTONIC) + 3ULL * PATIENCE_NS;
    }
    return status;
}

static hl_status serve_subject(collector *c, hl_subject *subject, bool gone, hl_error *err)
{
    if (gone) {
        HL_TRY(reap(c, err));
        return hl_family_finish(&c->family, subject, hl_family_ending(&c->family, subject), err);
    }
    HL_TRY(hl_subject_serve(subject, err));
    return subject->process.deadlock.count ? end_deadlock(c, subject, err) : HL_OK;
}

static hl_status wait_for_news(collector *c, hl_error *err)
{
    c->polls.count = 0;
    if (!hl_array_extend(&c->polls, POLL_LINES + c->lines.count + c->family.subjects.count))
        return hl_fail_memory(err);
    struct pollfd *next = c->polls.items;
    *next++ = (struct pollfd){.fd = c->signals, .events = POLLIN};
    *next++ = (struct pollfd){.fd = c->listener, .events = POLLIN};
    for (size_t i = 0; i < c->lines.count; i++)
        *next++ = (struct pollfd){.fd = c->lines.items[i], .events = POLLIN};
    bool busy = false;
    for (size_t i = 0; i < c->family.subjects.count; i++) {
        *next++ = (struct pollfd){.fd = c->family.subjects.items[i].pidfd, .events = POLLIN};
        busy |= c->family.subjects.items[i].drain.backlog > HL_EVENT_RING_SIZE / 8;
    }
    struct timespec pause = {.tv_nsec = 1000L * (busy ? BUSY_US : USUAL_US)};
    if (ppoll(c->polls.items, c->polls.count, &pause, NULL) < 0 && errno != EINTR)
        return hl_fail_errno(err, "cannot wait for the program");
    return HL_OK;
}

static void mind_the_time(collector *c)
{
    uint64_t now = hl_clock_read(CLOCK_MONOTONIC);
    if (c->kill_time && now > c->kill_time) {
        signal_all(c, SIGKILL);
        c->abandoned = true;
    } else if (!c->kill_time && c->note_time && now > c->note_time) {
        c->request->on_note(c->request->context, "the program has left processes running; "
                                                 "waiting for them (Ctrl-C stops)");
        c->note_time = 0;
    }
}

static hl_status serve_once(collector *c, hl_error *err)
{
    mind_the_time(c);
    HL_TRY(wait_for_news(c, err));
    if (c->polls.items[POLL_SIGNALS].revents)
        HL_TRY(take_signal(c, err));
    const struct pollfd *ends = c->polls.items + POLL_LINES + c->lines.count;
    for (size_t i = 0; i < c->family.subjects.count; i++)
        HL_TRY(serve_subject(c, &c->family.subjects.items[i], ends[i].revents, err));
    HL_TRY(hear_calls(c, err));
    hl_family_tidy(&c->family);
    return HL_OK;
}

static hl_status serve(collector *c, hl_error *err)
{
    hl_call launch = {.kind = HL_CALL_LAUNCH, .time = hl_clock_read(CLOCK_MONOTONIC)};
    snprintf(launch.program, sizeof launch.program, "%s", c->request->command[0]);
    int none;
    HL_TRY(hl_family_hear(&c->family, c->program, &launch, &none, err));
    while ((c->descendants_left || c->family.subjects.count) && !c->abandoned)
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
    c->listener = -1;
    while (c->lines.count)
        close(c->lines.items[--c->lines.count]);
}

/* The program is the user's: a failure of ours does not end it. */
static void let_program_finish(collector *c, const hl_error *cause)
{
    hang_up(c);
    struct pollfd signals = {.fd = c->signals, .events = POLLIN};
    hl_error message = *cause;
    hl_error_prefix(&message, "the program runs on unobserved");
    hl_error ignored;
    for (bool told = false; c->program;) {
        if (poll(&signals, 1, PATIENCE_NS / 1000000) > 0) {
            take_signal(c, &ignored);
        } else if (!told) {
            c->request->on_note(c->request->context, message.message);
            told = true;
        }
    }
}

static hl_status check_output(const hl_series *series, hl_error *err)
{
    char *path = hl_series_path(series, 0);
    hl_status status = path ? hl_output_check(path, err) : hl_fail_memory(err);
    free(path);
    return status;
}

static hl_status run(collector *c, const hl_inheritance *inheritance, hl_error *err)
{
    char socket_name[HL_SOCKET_NAME_SIZE];
    HL_TRY(hl_series_open(&c->family.series, c->request->output, err));
    HL_TRY(check_output(&c->family.series, err));
    HL_TRY(hl_socket_listen(&c->listener, socket_name, err));
    hl_preload preload;
    hl_status status =
        hl_preload_start(&preload, c->request->command, socket_name, inheritance, err);
    if (status == HL_OK) {
        hl_guardian_allow_many_descriptors();
        c->program = c->family.program = preload.program;
        c->family.has_mpi = preload.has_mpi;
        c->descendants_left = true;
        status = serve(c, err);
        if (status != HL_OK)
            let_program_finish(c, err);
    }
    if (preload.library >= 0)
        close(preload.library);
    return status;
}

hl_status hl_collect(const hl_collect_request *request, hl_collection *collection, hl_error *err)
{
    *collection = (hl_collection){0};
    hl_inheritance inheritance;
    collector c = {
        .request = request,
        .family.collection = collection,
        .signals = hl_guardian_begin(&inheritance),
        .listener = -1,
    };
    hl_status status = c.signals >= 0 ? run(&c, &inheritance, err)
                                      : hl_fail_errno(err, "cannot watch over the program");
    hang_up(&c);
    hl_family_free(&c.family);
    hl_guardian_end(c.signals, &inheritance);
    free(c.lines.items);
    free(c.polls.items);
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
