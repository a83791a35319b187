/* Starts a child process. No shell comes between, so arguments may hold any character. */
#ifndef HL_COMMON_SPAWN_H
#define HL_COMMON_SPAWN_H

#include <signal.h>
#include <stdbool.h>

#include "common/error.h"

/* A change to the child's environment. One without a value changes nothing. */
typedef struct hl_env_change {
    const char *name, *value;
    bool prepend; /* if the variable is set already, its old value follows after a colon */
} hl_env_change;

/* In place of a descriptor, as one of a child's standard streams. */
enum {
    HL_DEV_NULL = -1,
    HL_INHERITED = -2
};

/* Only argv is required. Whatever is left zero, the child inherits. */
typedef struct hl_spawn_request {
    const char *const *argv;  /* ends in NULL; argv[0] is looked up in PATH */
    const hl_env_change *env; /* ends in one without a name */
    const int *streams;       /* three descriptors, to be its standard input, output and error */
    const char *folder;       /* its working folder */
    const sigset_t *blocked;  /* its signal mask */
    bool ignore_sigchld;
    bool new_session;    /* so that the terminal's signals do not reach it */
    bool shell_fallback; /* a script with no "#!" line is given to /bin/sh, as a shell does */
    bool exit_127;       /* if exec fails, the call succeeds and the child exits with 127 */
} hl_spawn_request;

/*
 * Returns the child's id once it runs its program; the caller must reap it. On failure it returns
 * -1, errno says why, and no child is left. Any thread may call it.
 */
pid_t hl_spawn(const hl_spawn_request *request);

#endif
