/*
 * One loop serves every process's link, the listening socket and our own signals. As a subreaper
 * this process inherits the program's orphans, so it knows when the last of them has ended.
 */
#include "traces/recorder/record.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/output.h"
#include "common/text.h"
#include "traces/events/naming.h"
#include "traces/recorder/launch.h"
#include "traces/recorder/link.h"

enum {
    POLL_SIGNALS,
    POLL_LISTENER,
    POLL_LINKS
};
enum {
    PATIENCE_MS = 1000,
    MAX_LOG = 16 << 10
};

typedef struct collector {
    const hl_record_request *request;
    hl_captures captures;
    int signals, listener;
    int library; /* -1 without --sync */
    HL_ARRAY(hl_link) links;
    HL_ARRAY(struct pollfd) polls;
    uint32_t welcomed;

    pid_t program; /* 0 once it has ended */
    bool descendants_left, told_of_descendants;
    bool interrupted, abandoned; /* asked to stop while the program ran, and after it */
    hl_error fault;              /* why Valgrind could not run a process to its end, if so */
} collector;

static void note(const collector *c, const char *line)
{
    c->request->on_note(c->request->context, line);
}

/*
 * Valgrind's stack traces have no names here, and after a fatal signal they are all that it says.
 */
static void pass_on_log(collector *c, const hl_link *link, hl_ending ending)
{
    char log[MAX_LOG];
    hl_link_read_log(link, log, ending.kind == HL_ENDED_SIGNAL ? 1 : sizeof log);
    char *stacks = strstr(log, "host stacktrace:");
    if (stacks)
        *stacks = '\0';
    bool gave_up = stacks || strcasestr(log, "out of memory") || strstr(log, "EXEC FAILED");
    if (gave_up && !*c->fault.message)
        hl_error_set(&c->fault,
                     "Valgrind gave up; --valgrind-option passes it any option it names");
    char *rest = log;
    for (const char *line; (line = strtok_r(rest, "\n", &rest));)
        note(c, line);
}

static hl_status finish_link(collector *c, hl_link *link, hl_error *err)
{
    if (link->stream) {
        HL_TRY(hl_link_read_rest(link, err));
        hl_ending ending = hl_stream_ending(link->stream);
        pass_on_log(c, link, ending);
        if (c->abandoned || (c->interrupted && ending.kind == HL_ENDED_EXIT))
            ending = (hl_ending){.kind = HL_ENDED_INTERRUPTED};
        if (!*c->fault.message)
            hl_stream_check_instructions(link->stream, &c->fault);
        HL_TRY(hl_stream_finish(link->stream, ending, err));
    }
    hl_link_close(link);
    return HL_OK;
}

static hl_status welcome(collector *c, hl_link *link, hl_error *err)
{
    hl_hello hello;
    HL_TRY(hl_link_read_hello(link, &hello));
    const hl_stream *parent = NULL;
    for (size_t i = 0; i < c->links.count; i++)
        if (c->links.items[i].number == hello.parent)
            parent = c->links.items[i].stream;
    link->number = ++c->welcomed;
    HL_TRY(hl_stream_create(&link->stream, &c->captures, parent, err));
    return hl_link_welcome(link, err);
}

static hl_status serve_link(collector *c, hl_link *link, hl_error *err)
{
    hl_status status = link->stream ? hl_link_read_buffers(link, err) : welcome(c, link, err);
    return status == HL_END ? finish_link(c, link, err) : status;
}

static hl_status accept_link(collector *c, hl_error *err)
{
    if (!hl_array_reserve(&c->links, 1))
        return hl_fail_memory(err);
    hl_status status = hl_link_accept(&c->links.items[c->links.count], c->listener, err);
    c->links.count += status == HL_OK;
    return status == HL_END ? HL_OK : status;
}

static void forget_closed_links(collector *c)
{
    size_t kept = 0;
    for (size_t i = 0; i < c->links.count; i++)
        if (c->links.items[i].socket >= 0)
            c->links.items[kept++] = c->links.items[i];
    c->links.count = kept;
}

static void reap(collector *c)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == c->program) {
            c->captures.recording->wait_status = status;
            c->program = 0;
        }
    }
    c->descendants_left = pid == 0;
}

static void take_signal(collector *c)
{
    if (hl_guardian_take_signal(c->signals, c->program))
        *(c->program ? &c->interrupted : &c->abandoned) = true;
    reap(c);
}

static hl_status wait_for_events(collector *c, hl_error *err)
{
    c->polls.count = 0;
    if (!hl_array_extend(&c->polls, POLL_LINKS + c->links.count))
        return hl_fail_memory(err);
    struct pollfd *polls = c->polls.items;
    polls[POLL_SIGNALS] = (struct pollfd){.fd = c->signals, .events = POLLIN};
    polls[POLL_LISTENER] = (struct pollfd){.fd = c->listener, .events = POLLIN};
    for (size_t i = 0; i < c->links.count; i++)
        polls[POLL_LINKS + i] = (struct pollfd){.fd = c->links.items[i].socket, .events = POLLIN};
    int ready = poll(polls, c->polls.count, PATIENCE_MS);
    if (ready < 0 && errno != EINTR)
        return hl_fail_errno(err, "cannot wait for the program");
    if (!ready && !c->program && !c->told_of_descendants) {
        note(c, "the program has left processes running; waiting for them (Ctrl-C stops)");
        c->told_of_descendants = true;
    }
    return HL_OK;
}

static hl_status serve_once(collector *c, hl_error *err)
{
    HL_TRY(wait_for_events(c, err));
    if (c->polls.items[POLL_SIGNALS].revents)
        take_signal(c);
    for (size_t i = 0; i < c->links.count; i++)
        if (c->polls.items[POLL_LINKS + i].revents)
            HL_TRY(serve_link(c, &c->links.items[i], err));
    forget_closed_links(c);
    c->request->on_progress(c->request->context, c->captures.branches);
    return c->polls.items[POLL_LISTENER].revents ? accept_link(c, err) : HL_OK;
}

static hl_status serve(collector *c, hl_error *err)
{
    while ((c->descendants_left || c->links.count) && !c->abandoned)
        HL_TRY(serve_once(c, err));
    for (size_t i = 0; i < c->links.count; i++)
        HL_TRY(finish_link(c, &c->links.items[i], err));
    return HL_OK;
}

static void hang_up(collector *c)
{
    for (size_t i = 0; i < c->links.count; i++)
        if (c->links.items[i].socket >= 0)
            hl_link_close(&c->links.items[i]);
    c->links.count = 0;
    if (c->listener >= 0)
        close(c->listener);
    c->listener = -1;
}

/* The program is the user's: a failure of ours does not end it. */
static void let_program_finish(collector *c, const hl_error *cause)
{
    hang_up(c);
    struct pollfd signals = {.fd = c->signals, .events = POLLIN};
    for (bool told = false; c->program;) {
        if (poll(&signals, 1, PATIENCE_MS) > 0) {
            take_signal(c);
        } else if (!told) {
            hl_error message = *cause;
            hl_error_prefix(&message, "the program runs on unrecorded");
            note(c, message.message);
            told = true;
        }
    }
}

static hl_status explain_nothing_recorded(const collector *c, hl_error *err)
{
    const hl_record_window *window = &c->request->window;
    const char *program = c->request->command[0];
    if (!c->welcomed)
        return hl_fail(err, "Valgrind could not start %s", program);
    if (window->start_at && !c->captures.function_found)
        return hl_fail(err, "%s has no function named '%s'", program, window->start_at);
    if (window->start_at && !c->captures.function_entered)
        return hl_fail(err, "%s never entered '%s'; was it inlined?", program, window->start_at);
    if (window->skip)
        return hl_fail(err, "the window starts past the end: only %s ran, with %s to skip",
                       hl_counted(c->captures.most_insns, "instruction").text,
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

static hl_status check_output(const hl_captures *captures, hl_error *err)
{
    char *path = hl_captures_next_path(captures);
    hl_status status = path ? hl_output_check(path, err) : hl_fail_memory(err);
    free(path);
    return status;
}

static hl_status run(collector *c, const hl_inheritance *inheritance, hl_error *err)
{
    char socket_name[HL_SOCKET_NAME_SIZE];
    HL_TRY(check_output(&c->captures, err));
    HL_TRY(hl_socket_listen(&c->listener, socket_name, err));
    if (c->request->sync)
        HL_TRY(hl_launch_open_library(&c->library, err));
    if (!hl_naming_find_job(&c->captures.run))
        c->captures.run = XXH3_64bits(socket_name, strlen(socket_name));
    HL_TRY(hl_launch(c->request, socket_name, c->library, inheritance, &c->program, err));
    hl_guardian_allow_many_descriptors();
    c->descendants_left = true;

    hl_status status = serve(c, err);
    if (status != HL_OK)
        let_program_finish(c, err);
    hl_captures_find_leftover(&c->captures);
    list_finished_traces(c->captures.recording);
    if (status == HL_OK && *c->fault.message)
        return hl_fail(err, "%s", c->fault.message);
    if (status == HL_OK && !c->captures.recording->traces.count)
        return explain_nothing_recorded(c, err);
    return status;
}

hl_status hl_record(const hl_record_request *request, hl_recording *recording, hl_error *err)
{
    *recording = (hl_recording){0};
    hl_inheritance inheritance;
    collector c = {
        .request = request,
        .captures = {.request = request, .recording = recording},
        .signals = hl_guardian_begin(&inheritance),
        .listener = -1,
        .library = -1,
    };
    hl_status status = c.signals >= 0 ? run(&c, &inheritance, err)
                                      : hl_fail_errno(err, "cannot watch over the program");
    hang_up(&c);
    if (c.library >= 0)
        close(c.library);
    hl_guardian_end(c.signals, &inheritance);
    free(c.links.items);
    free(c.polls.items);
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
