/*
 * A process's start and end, and the programs that it launches. Each launch is reported,
 * so that it can tell when a program never loads this library.
 */
#include <alloca.h>
#include <errno.h>
#include <stdarg.h>

#include "traces/interpose/library/emit.h"
#include "traces/interpose/library/observe.h"

static void note_exit(int status, void *unused)
{
    (void)unused;
    hl_note_exit(status);
}

/* Exit handlers run in reverse, so this one runs after the program's. */
__attribute__((constructor)) static void start_process(void)
{
    int saved_errno;
    if (hl_enter(&saved_errno)) {
        hl_leave(saved_errno);
        on_exit(note_exit, NULL);
    }
}

WRAPPER void _exit(int status)
{
    hl_note_exit(status);
    REAL(_exit)(status);
    __builtin_unreachable();
}

WRAPPER void _Exit(int status)
{
    _exit(status);
}

WRAPPER int dlclose(void *library)
{
    int result = REAL(dlclose)(library);
    hl_unwind_forget_unloaded();
    return result;
}

static void report_launch(pid_t process, const char *program, uint64_t time)
{
    int saved_errno = errno;
    if (hl_process_is_observed())
        hl_emit_launch(process, program, time);
    errno = saved_errno;
}

#define EXEC(program, call)                                                                        \
    (report_launch(0, program, hl_emit_time()), (call), report_launch(0, NULL, 0), -1)

WRAPPER int execve(const char *path, char *const arguments[], char *const environment[])
{
    return EXEC(path, REAL(execve)(path, arguments, environment));
}

WRAPPER int execvpe(const char *name, char *const arguments[], char *const environment[])
{
    return EXEC(name, REAL(execvpe)(name, arguments, environment));
}

WRAPPER int fexecve(int fd, char *const arguments[], char *const environment[])
{
    return EXEC(arguments[0] ? arguments[0] : "", REAL(fexecve)(fd, arguments, environment));
}

WRAPPER int execv(const char *path, char *const arguments[])
{
    return execve(path, arguments, environ);
}

WRAPPER int execvp(const char *name, char *const arguments[])
{
    return execvpe(name, arguments, environ);
}

/* On the stack, since a child of vfork must not allocate. */
static int exec_list(__typeof__(execve) *exec, const char *program, const char *first, va_list rest,
                     bool has_environment)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = 1;
    while (va_arg(counting, char *))
        count++;
    va_end(counting);
    char **arguments = alloca((count + 1) * sizeof *arguments);
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, char *);
    return exec(program, arguments, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST_WRAPPER(name, exec, has_environment)                                             \
    WRAPPER int name(const char *program, const char *first, ...)                                  \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(exec, program, first, rest, has_environment);                       \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

EXEC_LIST_WRAPPER(execl, execve, false)
EXEC_LIST_WRAPPER(execle, execve, true)
EXEC_LIST_WRAPPER(execlp, execvpe, false)

#define SPAWN_WRAPPER(name)                                                                        \
    WRAPPER int name(pid_t *out, const char *program, const posix_spawn_file_actions_t *actions,   \
                     const posix_spawnattr_t *attributes, char *const arguments[],                 \
                     char *const environment[])                                                    \
    {                                                                                              \
        pid_t child;                                                                               \
        uint64_t time = hl_emit_time();                                                            \
        int error = REAL(name)(&child, program, actions, attributes, arguments, environment);      \
        if (!error)                                                                                \
            report_launch(child, program, time);                                                   \
        if (!error && out)                                                                         \
            *out = child;                                                                          \
        return error;                                                                              \
    }

SPAWN_WRAPPER(posix_spawn)
SPAWN_WRAPPER(posix_spawnp)
