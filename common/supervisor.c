/* Signals are blocked and read from a descriptor, so that one poll can wait for everything. */
#include "common/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    SECOND_US = 1000000
};

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

hl_status hl_supervisor_open(hl_supervisor *supervisor, hl_error *err)
{
    static const int taken[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM, SIGHUP,
                                SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ};
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &supervisor->old_sigchld);
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < HL_LENGTH(taken); i++) {
        struct sigaction now;
        if (sigaction(taken[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&set, taken[i]);
    }
    sigprocmask(SIG_BLOCK, &set, &supervisor->old_mask);
    supervisor->library = -1;
    supervisor->signals =
        prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 ? signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK) : -1;
    return supervisor->signals >= 0 ? HL_OK : hl_fail_errno(err, "cannot watch over the program");
}

hl_status hl_supervisor_alias(hl_supervisor *supervisor, char path[PATH_MAX], hl_error *err)
{
    supervisor->library = open(path, O_RDONLY | O_CLOEXEC);
    if (supervisor->library < 0)
        return hl_fail_errno(err, "cannot read %s", path);
    snprintf(path, PATH_MAX, "/proc/%d/fd/%d", getpid(), supervisor->library);
    return HL_OK;
}

static bool is_foreground(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

hl_status hl_supervisor_start(hl_supervisor *supervisor, hl_spawn_request request, const char *name,
                              hl_error *err)
{
    siginfo_t any;
    if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0)
        hl_own_children(&supervisor->strangers);
    supervisor->has_terminal =
        is_foreground() && tcgetattr(STDIN_FILENO, &supervisor->terminal) == 0;
    request.blocked = &supervisor->old_mask;
    request.ignore_sigchld = supervisor->old_sigchld.sa_handler == SIG_IGN;
    pid_t child = hl_spawn(&request);
    if (child < 0)
        return hl_fail_errno(err, "cannot start %s", name);
    supervisor->program = child;
    supervisor->has_children = true;
    struct rlimit limit; /* each process that we observe costs us descriptors */
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    return HL_OK;
}

hl_status hl_supervisor_reap(hl_supervisor *supervisor, hl_error *err)
{
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (child == supervisor->program) {
            supervisor->program = 0;
            supervisor->wait_status = status;
            supervisor->orphans_note_due = seconds_now() + 1;
        }
        if (supervisor->on_reaped)
            HL_TRY(supervisor->on_reaped(supervisor->context, child, status, err));
    }
    supervisor->has_children &= child == 0;
    return HL_OK;
}

static bool is_stranger(const hl_supervisor *supervisor, pid_t child)
{
    for (size_t i = 0; i < supervisor->strangers.count; i++)
        if (supervisor->strangers.items[i] == child)
            return true;
    return false;
}

/* Only our own children, whose numbers cannot pass to others meanwhile. Theirs then become ours. */
static size_t kill_children(const hl_supervisor *supervisor)
{
    hl_pids children = {0};
    if (!hl_own_children(&children) && supervisor->program)
        (void)hl_array_push(&children, supervisor->program);
    size_t killed = 0;
    for (size_t i = 0; i < children.count; i++)
        if (!is_stranger(supervisor, children.items[i]) && kill(children.items[i], SIGKILL) == 0)
            children.items[killed++] = children.items[i];
    for (size_t i = 0; i < killed; i++)
        waitpid(children.items[i], NULL, 0);
    free(children.items);
    return killed;
}

size_t hl_supervisor_kill_all(hl_supervisor *supervisor)
{
    size_t total = 0;
    for (size_t killed = 1; killed; supervisor->program = 0) {
        killed = kill_children(supervisor);
        total += killed;
    }
    supervisor->has_children = false;
    if (total && supervisor->has_terminal && is_foreground())
        tcsetattr(STDIN_FILENO, TCSANOW, &supervisor->terminal);
    return total;
}

/*
 * SIGCHLD, SIGPIPE and SIGXFSZ are about this process, and are not passed on. Nor is a signal from
 * the terminal, which reaches the program by itself.
 */
static void take_signal(hl_supervisor *supervisor)
{
    struct signalfd_siginfo signal;
    if (read(supervisor->signals, &signal, sizeof signal) != sizeof signal)
        return;
    int number = (int)signal.ssi_signo;
    if (number == SIGCHLD || number == SIGPIPE || number == SIGXFSZ)
        return;
    if (supervisor->program && signal.ssi_code != SI_KERNEL)
        kill(supervisor->program, number);
    if (number != SIGUSR1 && number != SIGUSR2)
        *(supervisor->program ? &supervisor->interrupted : &supervisor->abandoned) = true;
}

hl_status hl_supervisor_watch(hl_supervisor *supervisor, int fd, hl_error *err)
{
    if (!hl_array_extend(&supervisor->polls, supervisor->watched + 1))
        return hl_fail_memory(err);
    supervisor->polls.items[supervisor->watched++] = (struct pollfd){.fd = fd, .events = POLLIN};
    return HL_OK;
}

hl_status hl_supervisor_wait(hl_supervisor *supervisor, long timeout_us, hl_error *err)
{
    HL_TRY(hl_supervisor_watch(supervisor, supervisor->signals, err));
    size_t count = supervisor->watched;
    supervisor->watched = 0;
    struct timespec timeout = {timeout_us / SECOND_US, timeout_us % SECOND_US * 1000};
    int ready = ppoll(supervisor->polls.items, count, &timeout, NULL);
    if (ready < 0 && errno != EINTR)
        return hl_fail_errno(err, "cannot wait for the program");
    supervisor->timed_out = ready == 0;
    if (!hl_supervisor_is_ready(supervisor, count - 1))
        return HL_OK;
    take_signal(supervisor);
    return hl_supervisor_reap(supervisor, err);
}

bool hl_supervisor_is_ready(const hl_supervisor *supervisor, size_t nth)
{
    return supervisor->polls.items[nth].revents != 0;
}

void hl_supervisor_note_orphans(hl_supervisor *supervisor)
{
    if (supervisor->orphans_note_due == 0 || seconds_now() < supervisor->orphans_note_due)
        return;
    supervisor->orphans_note_due = 0;
    supervisor->on_note(supervisor->context,
                        "the program has left processes running; waiting for them (Ctrl-C stops)");
}

void hl_supervisor_let_finish(hl_supervisor *supervisor, const char *what, const hl_error *cause)
{
    hl_error note = *cause, ignored;
    hl_error_prefix(&note, "%s", what);
    supervisor->watched = 0;
    for (bool told = false; supervisor->program;) {
        if (hl_supervisor_wait(supervisor, SECOND_US, &ignored) == HL_OK && supervisor->timed_out &&
            !told) {
            supervisor->on_note(supervisor->context, note.message);
            told = true;
        }
    }
}

void hl_supervisor_close(hl_supervisor *supervisor)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    if (supervisor->signals >= 0) {
        struct signalfd_siginfo pending; /* which would end this process once unblocked */
        while (read(supervisor->signals, &pending, sizeof pending) > 0)
            continue;
        close(supervisor->signals);
    }
    if (supervisor->library >= 0)
        close(supervisor->library);
    free(supervisor->polls.items);
    free(supervisor->strangers.items);
    sigaction(SIGCHLD, &supervisor->old_sigchld, NULL);
    sigprocmask(SIG_SETMASK, &supervisor->old_mask, NULL);
}
