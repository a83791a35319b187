/*
 * The collector: one loop accepts a connection from each process under a recorder, and reads its
 * buffers as they fill. A process's branches then pass through these, in order:
 *
 *     connection -> stream (with run_finder) -> wrapper_filter -> capture -> trace file
 */
#include "traces/recorder/record.h"

#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/text.h"
#include "traces/recorder/connection.h"
#include "traces/recorder/launch.h"
#include "traces/recorder/qemu_launch.h"

enum {
    QUIET_US =
        1000000,     /* the note on orphans waits until no process has sent anything for so long */
    DYING_MS = 5000, /* for a process to end, once its socket has closed */
};

typedef struct collector {
    const hl_record_request *request;
    hl_supervisor supervisor;
    hl_capture_context shared;
    const char *recorder; /* of the first process, for messages */
    pid_t program;        /* that process, also once it has been reaped */
    int listener;
    HL_ARRAY(hl_connection) connections;
    uint32_t processes; /* that have connected so far */
    bool has_run;       /* any code, in one that has ended */
    int64_t unfollowed; /* execs, less the programs that have connected after one */
    bool window_filled, killed, told_of_mark; /* only with `then_kill` */
    hl_error fault; /* why Valgrind could not run a process to its end, if so */
} collector;

/*
 * Valgrind's stack traces have no names here, and after a fatal signal they are all that it says.
 */
static void pass_on_log(collector *c, const hl_connection *connection, hl_ending ending)
{
    char log[HL_MAX_LOG];
    hl_connection_read_log(connection, log, ending.kind == HL_ENDED_SIGNAL ? 1 : sizeof log);
    char *stacks = strstr(log, "host stacktrace:");
    if (stacks)
        *stacks = '\0';
    bool gave_up = stacks || strcasestr(log, "out of memory") || strstr(log, "EXEC FAILED");
    if (gave_up && !*c->fault.message)
        hl_error_set(&c->fault,
                     "Valgrind gave up; --valgrind-option passes it any option it names");
    char *rest = log;
    for (const char *line; (line = strtok_r(rest, "\n", &rest));)
        c->request->on_note(c->request->context, line);
}

/* The signal that has killed a child of ours, or 0. It is left to be reaped. */
static int peek_at_signal(pid_t process)
{
    siginfo_t end = {0};
    struct pollfd ended = {.fd = pidfd_open(process, 0), .events = POLLIN};
    if (ended.fd < 0)
        return 0;
    if (waitid(P_PID, (id_t)process, &end, WEXITED | WNOWAIT | WNOHANG) == 0 &&
        poll(&ended, 1, DYING_MS) > 0)
        waitid(P_PID, (id_t)process, &end, WEXITED | WNOWAIT | WNOHANG);
    close(ended.fd);
    return end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED ? end.si_status : 0;
}

/* QEMU does not tell its plug-in of a fatal signal, so only the process's parent can know. */
static hl_ending find_ending(const collector *c, const hl_connection *connection)
{
    hl_ending ending = hl_stream_ending(connection->stream);
    const hl_begin_message *begin = hl_stream_process(connection->stream);
    if (ending.kind != HL_ENDED_VANISHED || !connection->hung_up ||
        begin->recorder == HL_BY_VALGRIND)
        return ending;
    int status = c->supervisor.wait_status;
    bool is_reaped = (pid_t)begin->process == c->program && !c->supervisor.program;
    int signal = !is_reaped            ? peek_at_signal((pid_t)begin->process)
                 : WIFSIGNALED(status) ? WTERMSIG(status)
                                       : 0;
    return signal && signal != SIGKILL ? (hl_ending){HL_ENDED_SIGNAL, (uint32_t)signal} : ending;
}

static void check_window(collector *c, const hl_stream *stream)
{
    c->window_filled |= c->request->then_kill && hl_capture_is_full(hl_stream_capture(stream));
}

static hl_status finish_stream(collector *c, hl_connection *connection, hl_error *err)
{
    hl_stream *stream = connection->stream;
    HL_TRY(hl_connection_read_rest(connection, err));
    check_window(c, stream);
    c->has_run |= hl_stream_has_run(stream);
    hl_ending ending = find_ending(c, connection);
    pass_on_log(c, connection, ending);
    if (c->killed && ending.kind == HL_ENDED_VANISHED) {
        c->unfollowed += hl_stream_process(stream)->process != 0; /* see kill_run */
        return hl_stream_finish(stream, (hl_ending){.kind = HL_ENDED_WINDOW}, err);
    }
    if (c->supervisor.abandoned || (c->supervisor.interrupted && ending.kind == HL_ENDED_EXIT))
        ending = (hl_ending){.kind = HL_ENDED_INTERRUPTED};
    if (!*c->fault.message)
        hl_stream_check_instructions(stream, &c->fault);
    if (!*c->fault.message)
        hl_stream_check_sanitizers(stream, &c->fault);
    c->unfollowed += ending.kind == HL_ENDED_EXEC;
    return hl_stream_finish(stream, ending, err);
}

static hl_status finish_connection(collector *c, hl_connection *connection, hl_error *err)
{
    if (connection->stream)
        HL_TRY(finish_stream(c, connection, err));
    hl_connection_close(connection);
    return HL_OK;
}

static hl_status open_stream(collector *c, hl_connection *connection, hl_error *err)
{
    hl_connect_request request;
    HL_TRY(hl_connection_read_request(connection, &request));
    const hl_stream *parent = NULL;
    for (size_t i = 0; i < c->connections.count; i++)
        if (c->connections.items[i].number == request.parent)
            parent = c->connections.items[i].stream;
    c->unfollowed -= c->processes && !request.parent;
    connection->number = ++c->processes;
    HL_TRY(hl_stream_create(&connection->stream, &c->shared, parent, err));
    return hl_connection_reply(connection, err);
}

static hl_status serve_connection(collector *c, hl_connection *connection, hl_error *err)
{
    hl_status status = connection->stream ? hl_connection_read_buffers(connection, err)
                                          : open_stream(c, connection, err);
    return status == HL_END ? finish_connection(c, connection, err) : status;
}

static hl_status accept_connection(collector *c, hl_error *err)
{
    if (!hl_array_reserve(&c->connections, 1))
        return hl_fail_memory(err);
    hl_status status =
        hl_connection_accept(&c->connections.items[c->connections.count], c->listener, err);
    c->connections.count += status == HL_OK;
    return status == HL_END ? HL_OK : status;
}

static void forget_closed_connections(collector *c)
{
    size_t kept = 0;
    for (size_t i = 0; i < c->connections.count; i++)
        if (c->connections.items[i].socket >= 0)
            c->connections.items[kept++] = c->connections.items[i];
    c->connections.count = kept;
}

static hl_status serve_once(collector *c, hl_error *err)
{
    for (size_t i = 0; i < c->connections.count; i++)
        HL_TRY(hl_supervisor_watch(&c->supervisor, c->connections.items[i].socket, err));
    HL_TRY(hl_supervisor_watch(&c->supervisor, c->listener, err));
    HL_TRY(hl_supervisor_wait(&c->supervisor, QUIET_US, err));
    if (c->supervisor.timed_out)
        hl_supervisor_note_orphans(&c->supervisor);
    bool can_accept = hl_supervisor_is_ready(&c->supervisor, c->connections.count);
    for (size_t i = 0; i < c->connections.count; i++)
        if (hl_supervisor_is_ready(&c->supervisor, i))
            HL_TRY(serve_connection(c, &c->connections.items[i], err));
    forget_closed_connections(c);
    c->request->on_progress(c->request->context, c->shared.branches);
    return can_accept ? accept_connection(c, err) : HL_OK;
}

/* A process that fills its window and then blocks, as a server does, may never fill its buffer. */
static hl_status look_for_full_window(collector *c, hl_error *err)
{
    for (size_t i = 0; i < c->connections.count; i++) {
        hl_connection *connection = &c->connections.items[i];
        if (!connection->ring)
            continue;
        HL_TRY(hl_connection_read_early(connection, err));
        check_window(c, connection->stream);
        if (c->told_of_mark || !hl_capture_awaits_mark(hl_stream_capture(connection->stream)))
            continue;
        c->told_of_mark = true;
        c->request->on_note(
            c->request->context,
            "the program has a HOTLOOP_START, so it runs on until it reaches a mark");
    }
    return HL_OK;
}

/*
 * A process that is killed during an exec has not escaped us. Those are the killed ones that have
 * no stream, so all are taken off `unfollowed` here, and each that has one is put back.
 */
static void kill_run(collector *c)
{
    c->unfollowed -= (int64_t)hl_supervisor_kill_all(&c->supervisor);
    c->killed = true;
}

static hl_status serve(collector *c, hl_error *err)
{
    while ((c->supervisor.has_children || c->connections.count) && !c->supervisor.abandoned) {
        HL_TRY(serve_once(c, err));
        if (c->request->then_kill && !c->killed)
            HL_TRY(look_for_full_window(c, err));
        if (c->window_filled && !c->killed)
            kill_run(c);
    }
    for (size_t i = 0; i < c->connections.count; i++)
        HL_TRY(finish_connection(c, &c->connections.items[i], err));
    return HL_OK;
}

static void close_sockets(collector *c)
{
    for (size_t i = 0; i < c->connections.count; i++)
        if (c->connections.items[i].socket >= 0)
            hl_connection_close(&c->connections.items[i]);
    c->connections.count = 0;
    if (c->listener >= 0)
        close(c->listener);
    c->listener = -1;
}

static hl_status explain_nothing_recorded(const collector *c, hl_error *err)
{
    const hl_record_window *window = &c->request->window;
    const char *program = c->request->command[0];
    if (!c->has_run)
        return hl_fail(err, "%s could not start %s", c->recorder,
                       hl_qemu_system_of(program) ? "the firmware" : program);
    if (window->start_at && !c->shared.function_found)
        return hl_fail(err, "%s has no function named '%s'", program, window->start_at);
    if (window->start_at && !c->shared.function_entered)
        return hl_fail(err, "%s never entered '%s'; was it inlined?", program, window->start_at);
    if (window->skip)
        return hl_fail(err, "the window starts past the end: only %s ran, with %s to skip",
                       hl_counted(c->shared.most_insns, "instruction").text,
                       hl_grouped(window->skip).text);
    return hl_fail(err, "%s ended before anything was recorded", program);
}

/* Drops the entries of files that were named but never finished. */
static void list_finished_traces(hl_recording *recording)
{
    size_t kept = 0;
    for (size_t i = 0; i < recording->traces.count; i++) {
        if (recording->traces.items[i].program)
            recording->traces.items[kept++] = recording->traces.items[i];
        else
            free(recording->traces.items[i].path);
    }
    recording->traces.count = kept;
}

/* Looks for a file that a user could take for part of this recording. */
static void find_leftover(const hl_run_output *output, hl_recording *recording)
{
    hl_run_place next = output->place;
    next.number++;
    char *path = output->passed_over ? strdup(output->passed_over)
                                     : hl_naming_path(output->path, output->suffix, next);
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        recording->leftover = path;
    else
        free(path);
}

static hl_status run(collector *c, hl_error *err)
{
    char socket_name[HL_SOCKET_NAME_SIZE];
    HL_TRY(hl_supervisor_open(&c->supervisor, err));
    HL_TRY(hl_run_output_prepare(&c->shared.output, c->request->output, HL_TRACE_SUFFIX, err));
    HL_TRY(hl_socket_listen(&c->listener, socket_name, err));
    HL_TRY(hl_launch(&c->supervisor, c->request, socket_name, &c->recorder, err));
    c->program = c->supervisor.program;

    hl_status status = serve(c, err);
    if (status != HL_OK) {
        close_sockets(c);
        if (c->request->then_kill)
            kill_run(c);
        hl_supervisor_let_finish(&c->supervisor, "the program runs on unrecorded", err);
        return status;
    }
    if (c->unfollowed > 0)
        c->shared.output.member_list.unrecorded += (uint64_t)c->unfollowed;
    c->shared.recording->unrecorded = c->shared.output.member_list.unrecorded;
    status = c->has_run ? hl_capture_finish_run(&c->shared, err) : HL_END;
    find_leftover(&c->shared.output, c->shared.recording);
    list_finished_traces(c->shared.recording);
    if (status != HL_FAILED && *c->fault.message)
        return hl_fail(err, "%s", c->fault.message);
    return status == HL_END ? explain_nothing_recorded(c, err) : status;
}

hl_status hl_record(const hl_record_request *request, hl_recording *recording, hl_error *err)
{
    *recording = (hl_recording){0};
    collector c = {
        .request = request,
        .supervisor = {.on_note = request->on_note, .context = request->context},
        .shared = {.request = request, .recording = recording},
        .listener = -1,
    };
    hl_status status = run(&c, err);
    recording->wait_status = c.killed ? 0 : c.supervisor.wait_status;
    close_sockets(&c);
    hl_writer_free(c.shared.first);
    hl_run_output_free(&c.shared.output);
    hl_supervisor_close(&c.supervisor);
    free(c.connections.items);
    return status;
}

void hl_recording_free(hl_recording *recording)
{
    for (size_t i = 0; i < recording->traces.count; i++) {
        free(recording->traces.items[i].path);
        free(recording->traces.items[i].program);
    }
    free(recording->traces.items);
    free(recording->leftover);
    *recording = (hl_recording){0};
}
