/*
 * posix_spawn cannot give a user's program the signal state that hotloop itself was given: it has
 * no way to ignore SIGCHLD, and glibc's leaves two real-time signals ignored. fork would copy the
 * page tables of a large sweep. So this uses vfork, and the child allocates nothing.
 */
#include "common/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/array.h"
#include "common/locate.h"
#include "common/text.h"

typedef HL_ARRAY(char *) environment;

/* As with setenv, a variable keeps its place and a new one goes last. */
static bool apply(environment *env, const hl_env_change *change)
{
    size_t at = 0, length = strlen(change->name);
    while (at < env->count &&
           (strncmp(env->items[at], change->name, length) != 0 || env->items[at][length] != '='))
        at++;
    if (!hl_array_extend(env, at + 1))
        return false;
    char *old = env->items[at];
    env->items[at] = old && change->prepend
                         ? hl_text_format("%s=%s:%s", change->name, change->value, old + length + 1)
                         : hl_text_format("%s=%s", change->name, change->value);
    free(old);
    return env->items[at] != NULL;
}

static bool build_environment(environment *env, const hl_env_change *changes)
{
    for (char **variable = environ; *variable; variable++)
        if (!hl_array_push(env, strdup(*variable)) || !env->items[env->count - 1])
            return false;
    for (; changes && changes->name; changes++)
        if (changes->value && !apply(env, changes))
            return false;
    return hl_array_push(env, NULL);
}

/* In two passes: if hotloop began with a standard stream closed, a source may be 0, 1 or 2. */
static bool redirect(const int streams[3])
{
    for (int fd = 0; fd < 3; fd++) {
        if (streams[fd] == fd)
            fcntl(fd, F_SETFD, 0); /* dup2 would leave it to be closed by exec */
        else if (streams[fd] >= 0 && dup2(streams[fd], fd) < 0)
            return false;
    }
    for (int fd = 0; fd < 3; fd++) {
        if (streams[fd] != HL_DEV_NULL)
            continue;
        close(fd);
        if (open("/dev/null", O_RDWR) != fd)
            return false;
    }
    return true;
}

/* Runs in the child, and returns only on failure. */
static void exec_child(const hl_spawn_request *request, char *const env[])
{
    if ((request->streams && !redirect(request->streams)) ||
        (request->folder && chdir(request->folder) != 0) || (request->new_session && setsid() < 0))
        return;
    if (request->ignore_sigchld)
        signal(SIGCHLD, SIG_IGN);
    if (request->blocked)
        sigprocmask(SIG_SETMASK, request->blocked, NULL);
    char *const *argv = (char *const *)request->argv;
    char path[PATH_MAX];
    hl_error ignored;
    if (!request->shell_fallback && hl_locate_program(argv[0], path, &ignored) == HL_OK)
        execve(path, argv, env);
    else
        execvpe(argv[0], argv, env); /* which also sets errno for a program that is missing */
}

static pid_t start_child(const hl_spawn_request *request, char *const env[])
{
    volatile int error = 0; /* the child shares our memory until it execs */
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (child == 0) {
        exec_child(request, env);
        error = errno;
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (!error || request->exit_127)
        return child;
    waitpid(child, NULL, 0);
    errno = error;
    return -1;
}

pid_t hl_spawn(const hl_spawn_request *request)
{
    environment env = {0};
    pid_t child = build_environment(&env, request->env) ? start_child(request, env.items) : -1;
    for (size_t i = 0; i < env.count; i++)
        free(env.items[i]);
    free(env.items);
    return child;
}
