/*
 * Runs a user's program for a command that observes it. The supervisor passes signals on to the
 * program and reaps it. As a subreaper it also inherits and reaps the program's orphans, and so
 * knows when the last of them has ended. After opening it and starting the program, a caller loops:
 *
 *     while (supervisor.has_children && !supervisor.abandoned) {
 *         HL_TRY(hl_supervisor_watch(&supervisor, socket, err));
 *         HL_TRY(hl_supervisor_wait(&supervisor, timeout_us, err));
 *         if (hl_supervisor_is_ready(&supervisor, 0))
 *             read_from(socket);
 *     }
 *
 * It takes over the signals and all the children of the calling process, so there can be only one
 * at a time, in a process with one thread.
 */
#ifndef HL_COMMON_SUPERVISOR_H
#define HL_COMMON_SUPERVISOR_H

#include <linux/limits.h>
#include <poll.h>
#include <termios.h>

#include "common/array.h"
#include "common/parent.h"
#include "common/spawn.h"

typedef struct hl_supervisor {
    /* The caller sets these, and zeroes the rest. Both functions are called with `context`. */
    void (*on_note)(void *context, const char *line); /* a line for the user */
    hl_status (*on_reaped)(void *context, pid_t child, int wait_status,
                           hl_error *err); /* or NULL */
    void *context;

    /* The caller reads these. */
    pid_t program;     /* 0 before it starts and once it has been reaped */
    int wait_status;   /* the program's, as from waitpid */
    bool has_children; /* the program or one of its orphans has not been reaped */
    bool interrupted;  /* a signal asked us to stop while the program ran */
    bool abandoned;    /* one did so after its end: stop waiting for the orphans */
    bool timed_out;    /* nothing happened during the last wait */

    int signals; /* a signalfd */
    int library; /* see hl_supervisor_alias; -1 if there is none */
    sigset_t old_mask;
    struct sigaction old_sigchld;
    hl_pids strangers; /* children from before the program, as of a shell that exec'd us */
    bool has_terminal;
    struct termios terminal; /* of standard input, before the program */
    double orphans_note_due; /* in seconds; 0 for never */
    HL_ARRAY(struct pollfd) polls;
    size_t watched; /* how many of `polls` are for the next wait */
} hl_supervisor;

/* Blocks the signals that it is to pass on, and becomes a subreaper. Close it even on failure. */
hl_status hl_supervisor_open(hl_supervisor *supervisor, hl_error *err);

/*
 * LD_PRELOAD is split at spaces and colons, and has no quoting. This opens the library at `path`,
 * and replaces that by /proc/PID/fd/N, which names it until the supervisor is closed. Call it at
 * most once.
 */
hl_status hl_supervisor_alias(hl_supervisor *supervisor, char path[PATH_MAX], hl_error *err);

/*
 * Starts the program, with the signal state and limits that this process had. Then raises our own
 * limit on open files. On failure the message is "cannot start <name>: <cause>".
 */
hl_status hl_supervisor_start(hl_supervisor *supervisor, hl_spawn_request request, const char *name,
                              hl_error *err);

/* Makes the next wait, and only that one, end when `fd` can be read. */
hl_status hl_supervisor_watch(hl_supervisor *supervisor, int fd, hl_error *err);

/*
 * Waits for a watched descriptor, a signal or the timeout. If a signal has come, passes it on and
 * reaps the children that have ended.
 */
hl_status hl_supervisor_wait(hl_supervisor *supervisor, long timeout_us, hl_error *err);

/* After a wait: whether the nth descriptor watched for it, from 0, can be read or has hung up. */
bool hl_supervisor_is_ready(const hl_supervisor *supervisor, size_t nth);

/* Reaps the children that have ended, without waiting. Fails only if on_reaped does. */
hl_status hl_supervisor_reap(hl_supervisor *supervisor, hl_error *err);

/*
 * Kills and reaps the program and all its descendants, parents first so that none acts on a child's
 * death, and returns how many. Restores the terminal's modes. Any that it may not kill, as after
 * sudo, are left, and `has_children` is false from then on. on_reaped is not called.
 */
size_t hl_supervisor_kill_all(hl_supervisor *supervisor);

/* Tells the user that we are waiting for orphans: once, and not within a second of the program. */
void hl_supervisor_note_orphans(hl_supervisor *supervisor);

/*
 * For a caller that has failed, which is no reason to end the user's program. Waits for the
 * program's end, and after a quiet second gives the note "<what>: <cause>".
 */
void hl_supervisor_let_finish(hl_supervisor *supervisor, const char *what, const hl_error *cause);

/* Gives the process its signal state back. Children that still run are left running. */
void hl_supervisor_close(hl_supervisor *supervisor);

#endif
